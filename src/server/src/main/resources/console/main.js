// Signing in, choosing the page from the address, and keeping it fresh.

import { clientName, isSignedIn, signIn, signOut } from './api.js';
import { byId, fill } from './dom.js';
import { closeEviction, onEvicted } from './evict.js';
import * as lockPage from './lock.js';
import * as overviewPage from './overview.js';

const REFRESH_MS = 2000;
const PAGES = ['sign-in', 'overview', 'lock'];

let latestRefresh = 0;
let timer;

const address = () => new URLSearchParams(location.hash.slice(1));
const page = () => (address().get('lock') ? lockPage : overviewPage);

/** Returns whether another page was showing. */
function reveal(id) {
  const wasHidden = byId(id).hidden;
  PAGES.forEach((each) => { byId(each).hidden = each !== id; });
  byId('account').hidden = id === 'sign-in';
  return wasHidden;
}

function navigate() {
  const parameters = address();
  if (parameters.has('token')) {
    const token = parameters.get('token');
    parameters.delete('token');
    history.replaceState(null, '', location.pathname + (parameters.size ? `#${parameters}` : ''));
    enter(token);
  } else if (isSignedIn()) {
    closeEviction();
    fill(byId('notice'));
    fill(byId('client'), clientName());
    page().open(parameters);
    if (reveal(page().id)) byId(page().id).querySelector('h1').focus();
    refresh();
  } else {
    leave();
  }
}

function enter(token) {
  try {
    signIn(token);
  } catch (problem) {
    leave(problem.message);
    return;
  }
  fill(byId('trouble'));
  navigate();
}

function leave(why) {
  signOut();
  latestRefresh++;
  clearTimeout(timer);
  closeEviction();
  overviewPage.clear();
  lockPage.clear();
  fill(byId('notice'));
  fill(byId('trouble'), why);
  document.title = 'Sign in · Holdfast';
  reveal('sign-in');
  byId('token').focus();
}

async function refresh() {
  clearTimeout(timer);
  const mine = ++latestRefresh;
  const shown = page();
  const [result] = await Promise.allSettled([shown.load(address())]);
  if (mine !== latestRefresh) return;
  const problem = result.reason;
  if (problem?.status === 401) {
    leave(problem.message);
    return;
  }
  const isOutage = problem && !(problem.status >= 400 && problem.status < 500);
  fill(byId('trouble'), problem?.message, isOutage && '. What you see may be out of date; trying again.');
  byId(shown.id).classList.toggle('stale', Boolean(problem));
  if (!document.hidden) timer = setTimeout(refresh, REFRESH_MS);
  if (!problem) shown.render(result.value);
}

byId('sign-in').addEventListener('submit', (event) => {
  event.preventDefault();
  const token = byId('token').value;
  event.target.reset();
  enter(token);
});
byId('sign-out').addEventListener('click', () => leave());
document.addEventListener('visibilitychange', () => {
  if (!document.hidden && isSignedIn()) refresh();
});
window.addEventListener('hashchange', navigate);
onEvicted((outcome) => {
  fill(byId('notice'), outcome);
  refresh();
});
navigate();
