// The form that describes a change to the account on show. It sends nothing: the payment machine does.

import { onAccount } from './account.js';
import { byId, onSubmit, typed } from './dom.js';
import * as changes from './payment/changes.js';
import { amountFault, payeeFault, referenceFault } from './payment/fields.js';
import { propose } from './payment/view.js';

const form = byId('change-form');

let shown = null;

const chosen = () => (shown.account ? form.elements.operation.value : 'create');

/** Shows the fields of the chosen operation. The others are disabled, and so neither checked nor sent. */
function arrange() {
  const operation = chosen();
  const among = (names) => names?.split(' ').includes(operation) ?? false;
  byId('operations').hidden = operation === 'create';
  byId('freeze-label').textContent = shown.account?.frozen ? 'Unfreeze' : 'Freeze';
  for (const part of form.querySelectorAll('[data-for]')) {
    part.hidden = !among(part.dataset.for);
    const input = part.querySelector('input');
    input?.toggleAttribute('disabled', part.hidden);
    input?.toggleAttribute('required', among(part.dataset.required));
  }
  validate();
}

/** Gives the browser the faults that a field's attributes can't express. It then refuses to submit. */
function validate() {
  const check = (id, faultIn) => byId(id).setCustomValidity(typed(id) ? faultIn(typed(id)) : '');
  check('amount', (amount) => amountFault(amount, chosen()));
  check('payee', (payee) => payeeFault(payee, shown.id));
  check('reference', referenceFault);
}

function describe() {
  const value = (id) => (byId(id).disabled ? undefined : typed(id));
  const fields = {
    amount: value('amount'),
    to: value('payee'),
    minutes: value('minutes'),
    reference: value('reference'),
    currency: value('new-currency')?.toUpperCase(),
    holdId: value('hold-id'),
  };
  return changes[chosen()](shown.account ?? shown.id, fields);
}

/** Fills the form in to capture all of a hold. */
export function offerCapture(hold) {
  form.reset();
  form.elements.operation.value = 'capture';
  byId('hold-id').value = hold.holdId;
  byId('amount').value = hold.remaining;
  arrange();
  byId('amount').focus();
}

export function clearForm() {
  form.reset();
  arrange();
}

export function startChangeForm() {
  onAccount((next) => {
    // What was typed for one account, or for one that did not exist, is not meant for another.
    if (next.id !== shown?.id || next.account?.currency !== shown.account?.currency) form.reset();
    shown = next;
    arrange();
  });
  byId('operations').addEventListener('change', arrange);
  form.addEventListener('input', validate);
  onSubmit(form, () => propose(describe()));
}
