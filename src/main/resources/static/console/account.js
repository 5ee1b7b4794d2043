// The account on show, which is always the one that the id field names, as it was last read.
// @ts-nocheck: its callers are type-checked, but it lacks the annotations to be checked itself.

import { accountPath, request } from './api.js';
import { byId, onSubmit, say, typed } from './dom.js';
import { millis } from './format.js';

const field = byId('account-id');
const listeners = [];

/** The look-up that counts. The answer to any earlier one is dropped. */
let wanted = null;

/** Calls back with `{id, account}` after each read, where `account` is null for an id that has none. */
export function onAccount(listener) {
  listeners.push(listener);
}

async function read(id) {
  try {
    return await request('GET', accountPath(id));
  } catch (failure) {
    if (failure.code === 'account_not_found') return failure.answer;
    throw failure;
  }
}

function show(id, answer) {
  const account = answer.status === 200 ? { ...answer.body, etag: answer.header('ETag') } : null;
  const tier = answer.header('X-Cache');
  byId('account-name').textContent = account ? `${id} · version ${account.version}` : id;
  byId('balance').textContent = account?.balance ?? 'No such account';
  byId('currency').textContent = account?.currency ?? '';
  byId('frozen').hidden = !account?.frozen;
  byId('funds').hidden = !account;
  byId('available').textContent = account?.available ?? '';
  byId('held').textContent = account?.held ?? '';
  byId('credit-limit').textContent = account?.creditLimit ?? '';
  byId('tier').textContent = tier;
  byId('tier').dataset.tier = tier;
  byId('latency').textContent = millis(answer.millis);
  byId('account').hidden = false;
  byId('account-empty').hidden = true;
  say(byId('lookup-message'));
  for (const listener of listeners) listener({ id, account });
}

function hide(reason) {
  byId('account').hidden = true;
  byId('account-empty').hidden = Boolean(reason);
  say(byId('lookup-message'), reason, 'bad');
}

async function load(id) {
  const mine = { id };
  wanted = mine;
  try {
    const answer = await read(id);
    if (mine === wanted) show(id, answer);
  } catch (failure) {
    if (mine === wanted) hide(`${id} could not be read. ${failure.message}`);
  }
}

function followField() {
  if (typed('account-id') === wanted?.id) return;
  wanted = null;
  hide();
}

export function lookUp(id) {
  field.value = id;
  followField();
  field.scrollIntoView({ block: 'nearest' });
  return load(id);
}

/** Reads the account on show again. */
export async function refresh() {
  if (wanted) await load(wanted.id);
}

export function startAccount() {
  field.addEventListener('input', followField);
  onSubmit(byId('lookup-form'), () => lookUp(typed('account-id')));
}
