// Who is at the console: asks for a key if the service wants one, and shows what its scope allows.

import { hasKey, pause, request, useKey, whenUnauthorized } from './api.js';
import { byId, onSubmit, say, typed } from './dom.js';

const SCOPES = ['monitor', 'read', 'adjust', 'write', 'admin'];
const RETRY_MILLIS = 1000;
const REVOKED = 'balance-console-revoked';

const form = byId('key-form');

let scope = null;
let onTyped = () => {};

export const may = (needed) => SCOPES.indexOf(scope) >= SCOPES.indexOf(needed);

async function askForKey(reason) {
  say(byId('connection'), 'Key needed', 'warn');
  say(byId('key-message'), reason, 'bad');
  form.hidden = false;
  byId('key').focus();
  useKey(await new Promise((resolve) => {
    onTyped = resolve;
  }));
  form.reset();
  form.hidden = true;
}

async function identify() {
  const revoked = sessionStorage.getItem(REVOKED) ? 'The service no longer accepts the key.' : '';
  sessionStorage.removeItem(REVOKED);
  for (;;) {
    try {
      return (await request('GET', 'caller')).body;
    } catch (failure) {
      if (failure.status === 401) {
        await askForKey(hasKey() ? 'The service does not accept that key.' : revoked);
      } else if (failure.code === 'insufficient_scope') {
        await askForKey(failure.message);
      } else {
        say(byId('notice'), `${failure.message} Trying again.`, 'bad');
        await pause(RETRY_MILLIS);
      }
    }
  }
}

/** Resolves to the caller, once the service knows who that is. */
export async function signIn() {
  onSubmit(form, () => onTyped(typed('key')));
  const caller = await identify();
  scope = caller.scope;
  for (const node of document.querySelectorAll('[data-scope]')) node.classList.toggle('denied', !may(node.dataset.scope));
  document.body.classList.remove('anonymous');
  // Reloading drops the key, and with it everything that the key was used to read.
  byId('forget-key').addEventListener('click', () => location.reload());
  whenUnauthorized(() => {
    if (hasKey()) sessionStorage.setItem(REVOKED, 'true');
    location.reload();
  });
  if (hasKey()) {
    say(byId('caller'), [caller.name, `scope ${scope}`].filter(Boolean).join(' · '));
    byId('forget-key').hidden = false;
    byId('account-id').focus();
  }
  return caller;
}
