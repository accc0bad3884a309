// The database's clock, which alone decides expiry. The browser's own may be wrong, and is never read.

import { get } from './api.js';
import { h } from './dom.js';

let offsetMs = 0;

export async function synchronize() {
  const sent = performance.now();
  const reply = await get('time');
  offsetMs = Date.parse(reply.now) - (sent + performance.now()) / 2;
}

export function now() {
  return performance.now() + offsetMs;
}

/** Such as "40 ms", "7.5 s" or "2 h 05 min". */
export function duration(ms) {
  if (ms < 1000) return `${Math.max(0, Math.round(ms))} ms`;
  return ms < 9950 ? `${(ms / 1000).toFixed(1)} s` : wholeSeconds(ms);
}

function wholeSeconds(ms) {
  const seconds = Math.max(0, Math.round(ms / 1000));
  const pair = (size, unit, partSize, partUnit) =>
    `${Math.floor(seconds / size)} ${unit} ${String(Math.floor((seconds % size) / partSize)).padStart(2, '0')} ${partUnit}`;
  if (seconds < 60) return `${seconds} s`;
  if (seconds < 3600) return pair(60, 'min', 1, 's');
  return seconds < 86_400 ? pair(3600, 'h', 60, 'min') : pair(86_400, 'd', 3600, 'h');
}

/** An element that shows the time left until an RFC 3339 time. */
export function countdown(time) {
  return tick(h('time', { class: 'countdown', datetime: time, title: time }));
}

/** An element that shows the time gone since an RFC 3339 time. */
export function stopwatch(time) {
  return tick(h('time', { datetime: time, title: time }));
}

function tick(element) {
  const aheadMs = Date.parse(element.dateTime) - now();
  const text = wholeSeconds(element.classList.contains('countdown') ? aheadMs : -aheadMs);
  if (element.textContent !== text) element.textContent = text;
  return element;
}

setInterval(() => document.querySelectorAll('time').forEach(tick), 250);
