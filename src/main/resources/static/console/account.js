// Looks an account up and shows it, with the tier that answered.

import { accountPath, request } from './api.js';
import { offerChanges } from './changes.js';
import { byId, onSubmit, say } from './dom.js';
import { millis } from './format.js';
import { showHistory } from './history.js';

let latestLookUp = 0;

async function read(id) {
  try {
    return await request('GET', accountPath(id));
  } catch (failure) {
    if (failure.code === 'account_not_found') return failure.answer;
    throw failure;
  }
}

function show(id, answer) {
  const balance = answer.status === 200 ? answer.body : null;
  const tier = answer.header('X-Cache');
  byId('account-name').textContent = balance ? `${id} · version ${balance.version}` : id;
  byId('balance').textContent = balance?.balance ?? 'No such account';
  byId('currency').textContent = balance?.currency ?? '';
  byId('tier').textContent = tier;
  byId('tier').dataset.tier = tier;
  byId('latency').textContent = millis(answer.millis);
  byId('account').hidden = false;
  byId('account-empty').hidden = true;
  offerChanges(id, balance, () => lookUp(id));
  showHistory(id);
}

async function lookUp(id) {
  const mine = ++latestLookUp;
  try {
    const answer = await read(id);
    if (mine !== latestLookUp) return;
    say(byId('lookup-message'));
    show(id, answer);
  } catch (failure) {
    if (mine !== latestLookUp) return;
    // What was on show may be another account, or out of date.
    byId('account').hidden = true;
    say(byId('lookup-message'), failure.message, 'bad');
  }
}

export function startAccount() {
  onSubmit(byId('lookup-form'), () => lookUp(byId('account-id').value.trim()));
}
