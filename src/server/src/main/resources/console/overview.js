// The first page: a page of locks, and the hottest ones. The search is in the address, so it can be bookmarked.

import { get, query } from './api.js';
import { duration } from './clock.js';
import { badge, byId, fill, h, label, remark, table } from './dom.js';

export const id = 'overview';

const PAGE_SIZE = 25;
const HOTTEST_COUNT = 8;
const TYPING_PAUSE_MS = 250;

/** The API pages forwards only, so the way back is remembered: from a page's address to the one before. */
const previousPages = new Map();
let typingTimer;

const searchOf = (address) => ({ prefix: address.get('prefix'), state: address.get('state'), after: address.get('after') });

export function open(address) {
  const { prefix, state } = searchOf(address);
  document.title = 'Locks · Holdfast';
  if (!typingTimer) byId('prefix').value = prefix ?? '';
  byId('state').value = state ?? '';
  byId('back').href = `#${address}`;
}

export function clear() {
  ['locks', 'hottest'].forEach((part) => fill(byId(part)));
}

export async function load(address) {
  const search = searchOf(address);
  const [page, hottest] = await Promise.all([
    get('locks', { ...search, limit: PAGE_SIZE }),
    get('contention', { prefix: search.prefix, limit: HOTTEST_COUNT }),
  ]);
  return { search, page, hottest: hottest.locks };
}

export function render({ search, page, hottest }) {
  fill(byId('locks'), page.locks.length > 0 && table(COLUMNS, page.locks), shortfall(search, page), pager(search, page));
  fill(byId('hottest'), hottest.length > 0
    ? h('ol', { class: 'hottest' }, hottest.map((lock) => hotLock(lock, hottest[0].totalWaitMs)))
    : remark('No recent holds, and nobody waits.'));
}

const link = (name) => h('a', { class: 'name', href: `#${query({ lock: name })}`, 'data-key': name }, label(name));

const COLUMNS = [
  { title: 'Name', kind: 'wide', cell: (lock) => link(lock.name) },
  { title: 'State', cell: (lock) => badge(lock.state) },
  { title: 'Holders', kind: 'number', cell: (lock) => lock.holderCount + (lock.permits > 1 ? ` of ${lock.permits}` : '') },
  { title: 'In line', kind: 'number', cell: (lock) => lock.queueLength },
  { title: 'Policy', kind: 'minor', cell: (lock) => lock.policy },
];

function shortfall(search, page) {
  if (page.next && page.locks.length < PAGE_SIZE) {
    return remark('Searched as far as ', label(page.next), '. Next looks further.');
  }
  const isFiltered = search.prefix || search.state || search.after;
  return page.locks.length === 0 && remark(isFiltered ? 'No locks match.' : 'No locks yet. One appears when it is first used.');
}

function pager(search, page) {
  const here = query(search);
  const next = query({ ...search, after: page.next });
  if (page.next) previousPages.set(next, here);
  const back = previousPages.get(here);
  const step = (text, target, key) => h('a', { class: 'button', href: `#${target}`, 'data-key': key }, text);
  return (search.after || page.next) && h('nav', { class: 'actions', 'aria-label': 'Pages' },
    search.after && step(back === undefined ? 'First' : 'Previous', back ?? query({ ...search, after: null }), '\nback'),
    page.next && step('Next', next, '\nnext'));
}

function hotLock(lock, mostMs) {
  const bar = h('span', { class: 'bar wait' });
  bar.style.width = `${Math.round((100 * lock.totalWaitMs) / Math.max(1, mostMs))}%`;
  return h('li', {},
    link(lock.name),
    h('span', { class: 'number' }, duration(lock.totalWaitMs)),
    h('span', { class: 'track' }, lock.totalWaitMs > 0 && bar),
    h('span', { class: 'quiet' }, `${lock.waiters} in line · ${lock.contendedHolds} of ${lock.holds} holds waited`));
}

function search() {
  clearTimeout(typingTimer);
  typingTimer = undefined;
  if (!byId(id).hidden) location.replace(`#${query({ prefix: byId('prefix').value, state: byId('state').value })}`);
}

byId('prefix').addEventListener('input', () => {
  clearTimeout(typingTimer);
  typingTimer = setTimeout(search, TYPING_PAUSE_MS);
});
byId('state').addEventListener('change', search);
byId('search').addEventListener('submit', (event) => {
  event.preventDefault();
  search();
});
