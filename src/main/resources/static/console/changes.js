// The form that creates, credits, debits, sets or deletes the account on show.

import { accountPath } from './api.js';
import { byId, onSubmit, run, say } from './dom.js';
import { send } from './writes.js';

/** Refusals that an earlier attempt, had it gone through, would have turned into a replay. */
const VERDICTS = [404, 412, 422];

const form = byId('change-form');
const message = byId('change-message');
const retry = byId('retry');

let shown = null;
let unsettled = null;

const typed = (id) => byId(id).value.trim() || undefined;
const ifUnchanged = () => ({ 'If-Match': `"${shown.balance.version}"` });

const adjustment = (sign) => ({
  method: 'POST',
  path: `${accountPath(shown.id)}/adjustments`,
  json: { amount: sign + typed('amount'), reference: typed('reference') },
});

const put = (headers, currency) => ({
  method: 'PUT',
  path: accountPath(shown.id),
  json: { balance: typed('amount'), currency },
  headers,
});

const OPERATIONS = {
  create: {
    label: 'Create',
    done: 'Created',
    write: () => put({ 'If-None-Match': '*' }, typed('new-currency')?.toUpperCase()),
  },
  credit: { label: 'Credit', done: 'Credited', write: () => adjustment('') },
  debit: { label: 'Debit', done: 'Debited', write: () => adjustment('-') },
  set: { label: 'Set balance', done: 'Set the balance of', write: () => put(ifUnchanged()) },
  delete: {
    label: 'Delete account',
    done: 'Deleted',
    tone: 'bad',
    write: () => ({ method: 'DELETE', path: accountPath(shown.id), headers: ifUnchanged() }),
  },
};

const chosen = () => (shown.balance ? form.elements.operation.value : 'create');

function arrangeForm() {
  const name = chosen();
  byId('operations').hidden = name === 'create';
  say(byId('apply'), OPERATIONS[name].label, OPERATIONS[name].tone);
  for (const field of form.querySelectorAll('[data-for]')) {
    field.hidden = !field.dataset.for.split(' ').includes(name);
    field.querySelector('input')?.toggleAttribute('disabled', field.hidden);
  }
}

function confirm(change, answer) {
  const replayed = answer.header('Idempotent-Replayed') === 'true';
  say(message, `${change.done}.${replayed ? ' The earlier attempt had gone through, so it was not repeated.' : ''}`, 'good');
  for (const id of ['amount', 'reference', 'new-currency']) byId(id).value = '';
}

function settle(change) {
  if (JSON.stringify(unsettled?.write) === JSON.stringify(change.write)) unsettled = null;
}

async function apply(change) {
  try {
    confirm(change, await send(change.write));
    settle(change);
  } catch (failure) {
    if (failure.unsettled) {
      unsettled = change;
      say(message, `${failure.message} The change to ${change.id} may have been applied. A retry cannot apply it twice.`, 'warn');
      return;
    }
    if (VERDICTS.includes(failure.status)) settle(change);
    if (failure.status !== 412) throw failure;
    say(message, `${change.id} changed since you looked it up, so nothing was done. Check it and try again.`, 'warn');
  } finally {
    retry.hidden = !unsettled;
    retry.textContent = `Retry: ${unsettled?.summary}`;
  }
  if (shown.id === change.id) await shown.refresh();
}

function describe() {
  const operation = OPERATIONS[chosen()];
  const amount = byId('amount').disabled ? '' : ` ${typed('amount')}`;
  return {
    id: shown.id,
    write: operation.write(),
    summary: `${operation.label}${amount}, ${shown.id}`,
    done: `${operation.done} ${shown.id}`,
  };
}

/** Points the form at an account. `balance` is null for an id that has none. */
export function offerChanges(id, balance, refresh) {
  if (shown?.id !== id) {
    form.reset();
    say(message);
  }
  shown = { id, balance, refresh };
  arrangeForm();
}

export function startChanges() {
  byId('operations').addEventListener('change', arrangeForm);
  onSubmit(form, () => run(form, message, () => apply(describe())));
  retry.addEventListener('click', () => run(form, message, () => apply(unsettled)));
}
