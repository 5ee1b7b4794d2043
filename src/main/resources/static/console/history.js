// An account's changes, newest first, a page at a time.

import { accountPath, request } from './api.js';
import { byId, element, run, say } from './dom.js';
import { time } from './format.js';

const PAGE = 5;
const OLDER_PAGE = 50;

const rows = byId('changes');
const older = byId('older');
const message = byId('history-message');

let listing = null;

function row(change) {
  const credit = !change.amount.startsWith('-') && /[1-9]/.test(change.amount);
  return element('tr', {},
    element('td', { class: 'number' }, String(change.version)),
    element('td', { title: change.idempotencyKey && `Idempotency key: ${change.idempotencyKey}` }, change.kind),
    element('td', { class: 'number', 'data-tone': credit ? 'good' : null }, (credit ? '+' : '') + change.amount),
    element('td', { class: 'number' }, change.balance),
    element('td', { class: 'text' }, change.reference ?? ''),
    element('td', { title: change.time }, time(change.time)));
}

async function extend(mine, size) {
  // One more than is shown tells whether there are older ones.
  const query = new URLSearchParams({ limit: size + 1 });
  if (mine.oldest) query.set('before', mine.oldest);
  const { changes } = (await request('GET', `${accountPath(mine.id)}/history?${query}`)).body;
  if (mine !== listing) return;
  const page = changes.slice(0, size);
  if (!mine.oldest) rows.replaceChildren();
  rows.append(...page.map(row));
  mine.oldest = page.at(-1)?.version;
  byId('history').hidden = rows.childElementCount === 0;
  older.hidden = changes.length <= size;
}

function clear() {
  byId('history').hidden = true;
  older.hidden = true;
}

export async function showHistory(id) {
  if (listing?.id !== id) clear();
  const mine = { id };
  listing = mine;
  say(message);
  try {
    await extend(mine, PAGE);
  } catch (failure) {
    if (mine !== listing) return;
    clear();
    if (failure.code !== 'account_not_found') say(message, `No history: ${failure.message}`, 'bad');
  }
}

export function startHistory() {
  older.addEventListener('click', () => run(older, message, () => extend(listing, OLDER_PAGE)));
}
