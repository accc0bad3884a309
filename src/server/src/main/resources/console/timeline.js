// Who waited and who held, one row each, on a common time axis that ends now.

import { duration, now } from './clock.js';
import { h, label, remark } from './dom.js';

const MOST_LIVE_ROWS = 15;

export function timeline(lock, finishedHolds) {
  const end = now();
  const spans = [
    ...finishedHolds.map(finished).reverse(),
    ...[...lock.holders, ...lock.queue].slice(0, MOST_LIVE_ROWS).map((entry) => live(entry, end)),
  ];
  if (spans.length === 0) return remark('Nothing has happened yet.');
  const length = Math.max(1, end - Math.min(...spans.map((span) => span.joined)));
  const percent = (ms) => `${(100 * ms) / length}%`;
  const bar = (kind, from, to) => {
    const element = h('span', { class: `bar ${kind}` });
    Object.assign(element.style, { right: percent(end - to), width: percent(to - from) });
    return element;
  };
  const row = (span) => h('li', {},
    h('span', { class: 'who', title: [span.clientId, span.owner, span.note].filter(Boolean).join('\n') },
      h('span', { class: 'quiet' }, `#${span.sequencer} `), label(span.clientId),
      span.owner && [' ', h('span', { class: 'quiet' }, label(span.owner))]),
    h('span', { class: 'track' },
      span.granted > span.joined && bar('wait', span.joined, span.granted),
      span.holdKind && bar(span.holdKind, span.granted, span.ended)),
    h('span', { class: 'quiet story' }, span.story));
  return [
    h('ol', { class: 'timeline' }, spans.map(row)),
    h('div', { class: 'axis quiet' }, h('span', {}, `${duration(length)} ago`), h('span', {}, 'now')),
    h('p', { class: 'facts legend' }, [['wait', 'waiting'], ['hold', 'holding'], ['lost', 'expired or evicted']]
      .map(([kind, meaning]) => h('span', {}, h('span', { class: `bar ${kind}` }), meaning))),
  ];
}

function finished(hold) {
  const waited = hold.waitedMs > 0 ? `waited ${duration(hold.waitedMs)}, ` : '';
  return {
    ...hold,
    joined: Date.parse(hold.joinedAt),
    granted: Date.parse(hold.grantedAt),
    ended: Date.parse(hold.endedAt),
    holdKind: ['expired', 'evicted'].includes(hold.ending) ? 'lost' : 'hold',
    story: [`${waited}held ${duration(hold.heldMs)}, ${hold.ending}`, hold.evictedBy && [' by ', label(hold.evictedBy)]],
  };
}

function live(entry, end) {
  const since = Math.min(Date.parse(entry.since), end);
  const holds = entry.state === 'held';
  return {
    ...entry,
    joined: since,
    granted: holds ? since : end,
    ended: end,
    holdKind: holds ? (entry.evicted ? 'lost' : 'hold') : null,
    story: `${holds ? 'holding' : entry.state} for ${duration(end - since)}`,
  };
}
