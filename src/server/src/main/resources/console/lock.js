// One lock: its holders, its line and its timeline.

import { get } from './api.js';
import { countdown, duration, stopwatch, synchronize } from './clock.js';
import { badge, byId, fill, h, label, remark, table } from './dom.js';
import { askToEvict } from './evict.js';
import { timeline } from './timeline.js';

export const id = 'lock';

const MOST_ROWS = 100;
const PAST_HOLDS = 20;
const TIME_RULES = { lockDelayMs: 'lock delay', maxHoldMs: 'longest hold', recallGraceMs: 'recall grace' };

export function open(address) {
  const name = address.get('lock');
  clear();
  document.title = `${name} · Holdfast`;
  fill(byId('lock-name'), label(name));
}

export function clear() {
  ['lock-name', 'settings', 'holders', 'line', 'timeline'].forEach((part) => fill(byId(part)));
}

export async function load(address) {
  const name = address.get('lock');
  const [lock, history] = await Promise.all([
    // History outlives a lock that was deleted or cleaned up.
    get('lock', { name }).catch((problem) =>
      (problem.code === 'no-such-lock' ? { name, holders: [], queue: [] } : Promise.reject(problem))),
    get('history', { name, limit: PAST_HOLDS }),
    synchronize(),
  ]);
  return { lock, holds: history.holds };
}

export function render({ lock, holds }) {
  fill(byId('settings'), lock.state ? settings(lock) : remark('There is no such lock now.'));
  fill(byId('holders'), lock.holders.length > 0 ? entries(lock, lock.holders, 'Held for') : remark(whyFree(lock)));
  fill(byId('line'), lock.queue.length > 0 ? entries(lock, lock.queue, 'In line for') : remark('Nobody is in line.'));
  fill(byId('timeline'), timeline(lock, holds));
}

function settings(lock) {
  return h('p', { class: 'facts' },
    badge(lock.state),
    h('span', {}, `policy ${lock.policy}`),
    lock.permits > 1 && h('span', {}, `${lock.permits} permits`),
    Object.entries(TIME_RULES).map(([field, title]) => field in lock && h('span', {}, `${title} ${duration(lock[field])}`)));
}

function whyFree({ delayedUntil, policy, queue }) {
  if (delayedUntil) return ['Nobody holds it. A delay keeps it free for another ', countdown(delayedUntil), '.'];
  if (policy === 'fifo' && queue[0]?.state === 'queued') {
    return `Nobody holds it. It is reserved for #${queue[0].sequencer}, which is first in line but has not asked for it.`;
  }
  if (queue.some((entry) => entry.state === 'waiting')) {
    return 'Nobody holds it. The next in line needs other locks too, or an open transaction has called assert_held: '
      + 'the SQL view holdfast.blocking says which.';
  }
  return 'Nobody holds it.';
}

function entries(lock, all, sinceTitle) {
  const columns = [
    { title: '#', kind: 'index', cell: (entry) => entry.sequencer },
    { title: 'Who', kind: 'wide', cell: who },
    { title: 'State', kind: 'states', cell: states },
    { title: sinceTitle, kind: 'number time', cell: (entry) => stopwatch(entry.since) },
    { title: 'Expires in', kind: 'number time', cell: (entry) => countdown(entry.expiresAt) },
    { title: 'Action', kind: 'action', cell: (entry) => evictButton(lock.name, entry) },
  ];
  return [
    table(columns, all.slice(0, MOST_ROWS)),
    all.length > MOST_ROWS && remark(`And ${all.length - MOST_ROWS} more.`),
  ];
}

function who({ clientId, owner, note, fence }) {
  return [
    h('strong', {}, label(clientId)),
    owner && [' ', h('span', { class: 'quiet' }, label(owner))],
    note && h('div', { class: 'note' }, label(note)),
    fence && h('div', { class: 'quiet' }, `fence ${fence}`),
  ];
}

function states(entry) {
  return [entry.evicted ? 'evicted' : entry.state, entry.mode === 'shared' && 'shared', entry.cached && 'cached']
    .filter(Boolean).map(badge);
}

function evictButton(lock, entry) {
  return h('button', {
    type: 'button',
    class: 'danger',
    'data-key': `${entry.sequencer} ${entry.since}`,
    'aria-label': `Evict #${entry.sequencer}`,
    onclick: () => askToEvict(lock, entry),
  }, 'Evict');
}
