// The REST API, with the bearer token that this tab signed in with.

const BASE = new URL('../v1/', document.baseURI);
const TOKEN_KEY = `holdfast-token ${BASE.pathname}`;
const PATIENCE_MS = 15_000;

/** A refusal, or no answer at all (status 0). */
export class Problem extends Error {
  constructor(status, code, detail) {
    super(detail);
    this.status = status;
    this.code = code;
  }
}

export function signIn(pasted) {
  const token = pasted.replace(/^\s*Bearer\s/i, '').replace(/\s/g, '');
  if (!/^[\w.-]+$/.test(token)) {
    throw new Problem(401, 'unauthenticated', 'That is not a bearer token. It should be a JWT, which starts with eyJ.');
  }
  sessionStorage.setItem(TOKEN_KEY, token);
}

export function signOut() {
  sessionStorage.removeItem(TOKEN_KEY);
}

export function isSignedIn() {
  return sessionStorage.getItem(TOKEN_KEY) !== null;
}

/** Whom the token names, for display only. Empty if it cannot be read here, as when it is encrypted. */
export function clientName() {
  try {
    const claims = sessionStorage.getItem(TOKEN_KEY).split('.')[1].replaceAll('-', '+').replaceAll('_', '/');
    const { upn, preferred_username: username, sub } =
      JSON.parse(new TextDecoder().decode(Uint8Array.from(atob(claims), (byte) => byte.charCodeAt(0))));
    return upn ?? username ?? sub;
  } catch {
    return '';
  }
}

/** A query string of the parameters that have a value. */
export function query(parameters) {
  return new URLSearchParams(Object.entries(parameters).filter(([, value]) => value)).toString();
}

export function get(path, parameters = {}) {
  const url = new URL(path, BASE);
  url.search = query(parameters);
  return send(url, { method: 'GET' });
}

export function post(path, body) {
  return send(new URL(path, BASE), { method: 'POST', body: JSON.stringify(body) });
}

async function send(url, request) {
  let response;
  let body;
  try {
    response = await fetch(url, {
      ...request,
      headers: { Authorization: `Bearer ${sessionStorage.getItem(TOKEN_KEY)}`, 'Content-Type': 'application/json' },
      cache: 'no-store',
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    body = await response.json();
  } catch {
    throw new Problem(0, 'unavailable', 'The service does not answer');
  }
  if (!response.ok) {
    throw new Problem(response.status, body.code, body.detail ?? `The service answered ${response.status}`);
  }
  return body;
}
