// Evicting, after a confirmation. It always names the sequencer, so that it cannot hit a later holder.

import { post } from './api.js';
import { byId, fill, h, label } from './dom.js';

const dialog = byId('evict');
let target;
let announce;

/** Sets what to call, with a sentence for the user, once a sequencer is out. */
export function onEvicted(listener) {
  announce = listener;
}

export function askToEvict(lock, entry) {
  const holds = entry.state === 'held';
  target = { lock, sequencer: entry.sequencer, holds };
  byId('evict-form').reset();
  fill(byId('evict-title'), `Evict #${entry.sequencer}?`);
  fill(byId('evict-target'),
    h('strong', {}, label(entry.clientId)), entry.owner && [' (', label(entry.owner), ')'],
    holds ? ' holds ' : ' is in line for ', h('strong', { class: 'name' }, label(lock)), '.');
  fill(byId('evict-effect'), holds
    ? 'Its token turns invalid at once. It may still be working, so the next in line waits until it releases or expires.'
    : 'It loses its place in line.');
  fill(byId('evict-trouble'));
  byId('evict-now-choice').hidden = !holds;
  dialog.showModal();
}

export function closeEviction() {
  dialog.close();
}

async function evict({ lock, sequencer, holds }, now) {
  try {
    await post('evict', { lock, sequencer, now });
    return `Evicted #${sequencer}.${holds && !now ? ' The line moves on when it releases or expires.' : ''}`;
  } catch (problem) {
    if (problem.code === 'ended') return `#${sequencer} had already ended.`;
    throw problem;
  }
}

byId('evict-cancel').addEventListener('click', closeEviction);
byId('evict-form').addEventListener('submit', async (event) => {
  event.preventDefault();
  try {
    const outcome = await evict(target, byId('evict-now').checked);
    closeEviction();
    announce(outcome);
  } catch (problem) {
    fill(byId('evict-trouble'), problem.message);
  }
});
