// Draws the payment machine, and passes it what the person and other tabs do.

/**
 * @import { Account, Change } from './changes.js'
 * @import { Notice, Payment, Status } from './machine.js'
 */

import { onAccount, refresh } from '../account.js';
import { deliver } from '../api.js';
import { button, byId, element, onPress, say } from '../dom.js';
import { time } from '../format.js';
import { isSettled, PaymentMachine } from './machine.js';
import { onOtherTab, store } from './store.js';

const LOOK_FIRST = 'It may have been applied. Look at the history first: entered again, it would be applied again.';

/** @type {Record<Status, string>} */
const TONES = { sending: '', unsettled: 'warn', applied: 'good', refused: 'bad', dismissed: 'warn' };

const dialog = /** @type {HTMLDialogElement} */ (byId('review'));
const message = byId('change-message');

/** @type {PaymentMachine} */
let machine;
/** @type {{ id: string, account: Account | null } | undefined} */
let shown;

/** @type {(...parts: (string | false | undefined)[]) => string} */
const sentences = (...parts) => parts.filter(Boolean).join(' ');

/** @type {(payment: Payment) => string} */
function report({ status, summary, detail }) {
  switch (status) {
    case 'sending':
      return machine.state.name === 'sending'
        ? `Sending: ${summary}. The form is locked until the answer comes.`
        : `Sent from another tab, and not answered yet: ${summary}.`;
    case 'unsettled':
      return sentences(`${summary}: this may have been applied.`, detail, 'A retry cannot apply it twice.');
    case 'applied':
      return sentences(`Done: ${summary}.`, detail);
    case 'refused':
      return sentences(`Not done: ${summary}.`, detail);
    case 'dismissed':
      return `Dismissed: ${summary}. ${LOOK_FIRST}`;
  }
}

/** @type {(notice: Notice) => [text: string, tone: string]} */
function wording(notice) {
  const { summary } = notice.change;
  switch (notice.kind) {
    case 'status':
      return [
        sentences(report(notice.change), notice.endedReview && 'The change under review here was not sent.'),
        TONES[notice.change.status],
      ];
    case 'blocked':
      return isSettled(notice.change)
        ? [`Not sent. First press OK on this change, which was applied: ${summary}.`, 'warn']
        : [`Not sent. First retry the unsettled change: ${summary}.`, 'warn'];
    case 'unstored':
      return [`Not sent: ${summary}. The browser's storage has no room to keep track of it.`, 'bad'];
  }
}

/** @type {(question: string, notes: (string | null | undefined)[]) => void} */
function ask(question, notes) {
  byId('review-summary').textContent = question;
  byId('review-notes').replaceChildren(...notes.filter(Boolean).map((note) => element('li', {}, note)));
  if (!dialog.open) dialog.showModal();
}

function renderDialog() {
  const { state } = machine;
  if (state.name === 'reviewing') {
    const account = shown?.account;
    const reference = state.change.write.json?.reference;
    ask(`${state.change.summary}?`, [
      account &&
        `${account.accountId} has a balance of ${account.balance} ${account.currency}, and ${account.available} available.`,
      reference ? `Reference: ${reference}` : null,
    ]);
  } else if (state.name === 'dismissing') {
    ask('Dismiss this change without knowing its outcome?', [`${state.change.summary}.`, LOOK_FIRST]);
  } else {
    dialog.close();
  }
}

/** @type {(payment: Payment) => HTMLElement} */
function item(payment) {
  const sent = element('span', { class: 'hint' }, ` · sent ${time(payment.sentAt)}`);
  const text = element('span', { class: 'grow' }, isSettled(payment) ? report(payment) : payment.summary, sent);
  const buttons = isSettled(payment)
    ? [button('OK', () => machine.acknowledge(payment))]
    : [button('Retry', () => machine.retry(payment)), button('Dismiss', () => machine.proposeDismissal(payment))];
  return element('li', {}, text, ...buttons);
}

/** @type {(region: HTMLElement, payments: Payment[]) => void} */
function renderList(region, payments) {
  // Drawing the same list again would take the focus from its buttons.
  const content = JSON.stringify(payments.map(({ name, status }) => [name, status]));
  if (region.dataset.content === content) return;
  region.dataset.content = content;
  region.hidden = payments.length === 0;
  region.querySelector('ul')?.replaceChildren(...payments.map(item));
}

function render() {
  const { state, notice, waiting, outcomeOnShow } = machine;
  const locked = state.name === 'sending' || state.name === 'rereading';
  const justLocked = locked && !byId('payments').hasAttribute('disabled');
  renderDialog();
  byId('payments').toggleAttribute('disabled', locked);
  byId('payments').setAttribute('aria-busy', String(locked));
  const [text, tone] = notice ? wording(notice) : [];
  say(message, text, tone);
  if (justLocked) message.focus();
  byId('acknowledge').hidden = !outcomeOnShow;
  renderList(byId('outcomes'), waiting.filter(isSettled));
  renderList(
    byId('unsettled'),
    waiting.filter((payment) => !isSettled(payment)),
  );
}

/**
 * Asks the person to confirm a change to the account on show.
 * @param {Change} change
 */
export const propose = (change) => machine.propose(change);

/**
 * @param {string | null} caller the name under which this tab's requests are made
 * @param {() => void} clearForm
 */
export function startPayments(caller, clearForm) {
  const formAccount = () => shown?.id;
  machine = new PaymentMachine({ store, caller, deliver, formAccount, clearForm, reread: refresh, render });
  onAccount((/** @type {typeof shown} */ next) => {
    shown = next;
    render();
  });
  onOtherTab((payment, removed) => machine.hear(payment, removed));
  onPress(byId('confirm'), () => machine.confirm());
  onPress(byId('cancel'), () => machine.cancel());
  onPress(byId('acknowledge'), () => machine.outcomeOnShow && machine.acknowledge(machine.outcomeOnShow));
  dialog.addEventListener('close', () => dialog.open || machine.cancel());
  render();
}
