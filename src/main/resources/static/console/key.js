// Asks for the key when the service wants one.

import { hasKey, useKey } from './api.js';
import { byId, onSubmit, say } from './dom.js';

const form = byId('key-form');
const field = byId('key');
const forget = byId('forget-key');

let onTyped = () => {};

/** Resolves once a key has been typed. */
export function askForKey() {
  say(byId('key-message'), hasKey() ? 'The service does not accept that key.' : '', 'bad');
  useKey('');
  forget.hidden = true;
  form.hidden = false;
  field.focus();
  return new Promise((resolve) => {
    onTyped = resolve;
  });
}

export function startKey() {
  onSubmit(form, () => {
    useKey(field.value.trim());
    form.reset();
    form.hidden = true;
    forget.hidden = false;
    byId('account-id').focus();
    onTyped();
  });
  // Reloading also drops whatever the key was used to read.
  forget.addEventListener('click', () => location.reload());
}
