// Every change that the console can make. Each is plain data, so that it can be shown for review,
// stored, and sent again exactly as it was.

/**
 * @import { Write } from '../api.js'
 *
 * @typedef {object} Change
 * @property {string} name its idempotency key, and the id of a transfer or hold that it makes
 * @property {string} summary
 * @property {string[]} accounts those that it touches, with the account on show first
 * @property {Write} write
 *
 * @typedef {object} Account as a read gave it
 * @property {string} accountId
 * @property {string} balance
 * @property {string} available
 * @property {string} creditLimit
 * @property {string} currency
 * @property {boolean} frozen
 * @property {string} etag
 *
 * @typedef {{ amount: string, reference?: string }} Entry
 */

import { accountPath } from '../api.js';

// crypto.randomUUID is missing on plain HTTP, other than on loopback.
const newName = () => `console-${crypto.getRandomValues(new BigUint64Array(2)).join('-')}`;

/** @type {(account: Account) => Record<string, string>} */
const unchanged = (account) => ({ 'If-Match': account.etag });

/** @type {(id: string) => string} */
const holdPath = (id) => `holds/${encodeURIComponent(id)}`;

/** @type {(summary: string, accounts: string[], write: Write, name?: string) => Change} */
function change(summary, accounts, write, name = newName()) {
  return { name, summary, accounts, write: { ...write, headers: { ...write.headers, 'Idempotency-Key': name } } };
}

/** @type {(summary: string, id: string, write: Omit<Write, 'path'>) => Change} */
const toAccount = (summary, id, write) => change(summary, [id], { ...write, path: accountPath(id) });

/**
 * The currency goes with the amount, in case the account was deleted and made again in another.
 * @type {(summary: string, account: Account, entry: Entry) => Change}
 */
function adjustment(summary, { accountId, currency }, { amount, reference }) {
  const path = `${accountPath(accountId)}/adjustments`;
  return change(summary, [accountId], { method: 'POST', path, json: { amount, currency, reference } });
}

/** @type {(summary: string, accounts: string[], collection: string, json: Write['json']) => Change} */
function newMember(summary, accounts, collection, json) {
  const name = newName();
  return change(summary, accounts, { method: 'PUT', path: `${collection}/${name}`, json }, name);
}

/** @type {(id: string, fields: { amount?: string, currency?: string }) => Change} */
export function create(id, { amount, currency }) {
  const unit = currency ?? 'the default currency';
  if (!amount) {
    const json = { accountId: id, currency };
    return change(`Open ${id}, empty, in ${unit}`, [id], { method: 'POST', path: 'balance', json });
  }
  return toAccount(`Create ${id} with ${amount} in ${unit}`, id, {
    method: 'PUT',
    json: { balance: amount, currency },
    headers: { 'If-None-Match': '*' },
  });
}

/** @type {(account: Account, fields: Entry) => Change} */
export function credit(account, { amount, reference }) {
  return adjustment(`Credit ${amount} ${account.currency} to ${account.accountId}`, account, { amount, reference });
}

/** @type {(account: Account, fields: Entry) => Change} */
export function debit(account, { amount, reference }) {
  const summary = `Debit ${amount} ${account.currency} from ${account.accountId}`;
  return adjustment(summary, account, { amount: `-${amount}`, reference });
}

/** @type {(account: Account, fields: Entry & { to: string }) => Change} */
export function transfer({ accountId, currency }, { amount, to, reference }) {
  const summary = `Transfer ${amount} ${currency} from ${accountId} to ${to}`;
  return newMember(summary, [accountId, to], 'transfers', { legs: [{ from: accountId, to, amount }], reference });
}

/** @type {(account: Account, fields: Entry & { minutes?: string }) => Change} */
export function hold({ accountId, currency }, { amount, minutes, reference }) {
  const summary = `Hold ${amount} ${currency} on ${accountId} for ${minutes ? `${minutes} min` : '7 days'}`;
  const expiresInSeconds = minutes && Number(minutes) * 60;
  return newMember(summary, [accountId], 'holds', { accountId, amount, expiresInSeconds, reference });
}

/** @type {(account: Account, fields: { holdId: string, amount: string, to?: string }) => Change} */
export function capture({ accountId, currency }, { holdId, amount, to }) {
  const summary = `Capture ${amount} ${currency} of hold ${holdId} from ${accountId}${to ? ` to ${to}` : ''}`;
  const write = { method: 'POST', path: `${holdPath(holdId)}/capture`, json: { amount, to } };
  return change(summary, to ? [accountId, to] : [accountId], write);
}

/** @type {(account: Account, hold: { holdId: string, remaining: string }) => Change} */
export function voidHold({ accountId, currency }, { holdId, remaining }) {
  const summary = `Void hold ${holdId} of ${remaining} ${currency} on ${accountId}`;
  return change(summary, [accountId], { method: 'POST', path: `${holdPath(holdId)}/void` });
}

/** @type {(account: Account, fields: Entry) => Change} */
export function set(account, { amount, reference }) {
  const { accountId, balance, currency } = account;
  return toAccount(`Set ${accountId} from ${balance} to ${amount} ${currency}`, accountId, {
    method: 'PUT',
    json: { balance: amount, reference },
    headers: unchanged(account),
  });
}

/** @type {(account: Account, fields: Entry) => Change} */
export function limit(account, { amount, reference }) {
  const { accountId, creditLimit, currency } = account;
  return toAccount(`Set the credit limit of ${accountId} from ${creditLimit} to ${amount} ${currency}`, accountId, {
    method: 'PATCH',
    json: { creditLimit: amount, reference },
    headers: unchanged(account),
  });
}

/**
 * It names no version, since a busy account could then never be frozen.
 * @type {(account: Account, fields: { reference?: string }) => Change}
 */
export function freeze({ accountId, frozen }, { reference }) {
  const summary = `${frozen ? 'Unfreeze' : 'Freeze'} ${accountId}`;
  return toAccount(summary, accountId, { method: 'PATCH', json: { frozen: !frozen, reference } });
}

/** @type {(account: Account) => Change} */
export function remove(account) {
  return toAccount(`Delete ${account.accountId}`, account.accountId, { method: 'DELETE', headers: unchanged(account) });
}
