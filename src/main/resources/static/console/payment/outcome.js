// What an answer proves about a change. Any attempt may have had an unseen one before it, the first
// too: a browser sends a request again by itself when its connection breaks. And any answer may be a
// proxy's. So only the service's verdict on this very change settles it.

/**
 * @import { Answer } from '../api.js'
 * @import { Outcome, Payment } from './machine.js'
 */

import { causeOf } from '../api.js';

/**
 * The refusals of the ledger's rules. The service applies those after it has looked for an earlier
 * attempt and found none. A few of these codes also turn away text that no account could take, before
 * that look, but the form sends no such text.
 */
const VERDICTS = new Set([
  'account_frozen',
  'account_not_found',
  'amount_too_large',
  'amount_too_precise',
  'balance_not_zero',
  'capture_exceeds_hold',
  'currency_mismatch',
  'hold_ended',
  'hold_not_found',
  'insufficient_funds',
  'invalid_currency',
  'negative_balance',
  'open_holds',
  'precondition_failed',
]);

/** @type {(payment: Payment, answer: Answer) => Outcome} */
export function outcomeOf(payment, answer) {
  if (answer.status >= 200 && answer.status < 300) {
    return isReceipt(payment, answer)
      ? { status: 'applied', detail: effect(payment, answer) }
      : { status: 'unsettled', detail: 'The answer was not from the service, but perhaps from a sign-in page.' };
  }
  const code = answer.body?.status === answer.status ? answer.body.code : undefined;
  // No other request has this change's key.
  if (code === 'idempotency_key_reused') {
    return { status: 'applied', detail: "The earlier attempt had gone through, under another caller's name." };
  }
  // The service says this also when the hold was ended by the same request from another caller.
  if (code === 'hold_ended' && !payment.oneCaller) {
    const doubt = 'An attempt by another caller may have ended it: look at the history.';
    return { status: 'unsettled', detail: `${causeOf(answer)} ${doubt}` };
  }
  if (code === 'precondition_failed') {
    return { status: 'refused', detail: 'The account has changed since you looked it up.' };
  }
  return { status: VERDICTS.has(code) ? 'refused' : 'unsettled', detail: causeOf(answer) };
}

/** @type {(answer: Answer) => boolean} */
const isReplay = (answer) => answer.header('Idempotent-Replayed') === 'true';

/**
 * Whether a success is the service's own, and is about this change.
 * @type {(payment: Payment, answer: Answer) => boolean}
 */
function isReceipt({ name, accounts, write }, answer) {
  // A deletion's answer has no body, which leaves the headers that the service adds.
  if (write.method === 'DELETE') {
    return answer.status === 204 && (answer.header('X-Request-Id') !== null || isReplay(answer));
  }
  const [collection, id] = write.path.split('/');
  if (collection === 'transfers') return answer.body?.transferId === name;
  if (collection === 'holds') return answer.body?.holdId === decodeURIComponent(id);
  return answer.body?.accountId === accounts[0] && typeof answer.body.balance === 'string';
}

/** @type {(payment: Payment, answer: Answer) => string} */
function effect({ write }, answer) {
  if (isReplay(answer)) return 'The earlier attempt had gone through, so it was not repeated.';
  if (write.path === 'balance' && answer.status === 200) return 'It was open already.';
  /** @type {{ accountId: string, balance?: string, currency: string }[]} */
  const accounts = answer.body?.balances ?? [answer.body];
  const left = accounts
    .filter((account) => account?.balance)
    .map(({ accountId, balance, currency }) => `${accountId} at ${balance} ${currency}`);
  return left.length > 0 ? `That left ${left.join(' and ')}.` : '';
}
