// The past of the account on show: its changes, a chart of its balance, and its statement.

import { onAccount } from './account.js';
import { accountPath, request, save, withQuery } from './api.js';
import { Chart } from './chart.js';
import { byId, cell, element, onSubmit, run, say, typed } from './dom.js';
import { compact, isZero, time } from './format.js';
import { Listing } from './listing.js';

const CHARTED = 200;

const listing = new Listing({ region: byId('history'), more: byId('older'), message: byId('history-message'), firstPage: 5, row });
const chart = new Chart(byId('balance-chart'), ['money'], compact);

let shown = null;

/** What a change that moved no money left, since its amount and balance tell nothing. */
function terms({ amount, held, creditLimit, frozen }) {
  const parts = [!isZero(held) && `held ${held}`, !isZero(creditLimit) && `limit ${creditLimit}`, frozen && 'frozen'];
  return isZero(amount) ? parts.filter(Boolean).join(', ') : '';
}

function row(change) {
  const credit = !change.amount.startsWith('-') && !isZero(change.amount);
  const name = change.transferId ?? change.holdId ?? change.idempotencyKey;
  return element('tr', {},
    cell(String(change.version), 'number'),
    element('td', { title: name }, change.kind),
    element('td', { class: 'number', 'data-tone': credit ? 'good' : null }, (credit ? '+' : '') + change.amount),
    cell(`${change.balance} ${change.currency}`, 'number'),
    element('td', { class: 'text' }, change.reference ?? '', element('div', { class: 'hint terms' }, terms(change))),
    element('td', { title: change.time }, time(change.time), element('p', { class: 'hint actor' }, change.actor ?? '')));
}

async function changesOf(id, limit, before) {
  try {
    return (await request('GET', withQuery(`${accountPath(id)}/history`, { limit, before }))).body.changes;
  } catch (failure) {
    if (failure.code === 'account_not_found') return [];
    throw failure;
  }
}

/** Draws the balance as steps, since it stays where a change left it until the next. */
function drawBalance(newestFirst) {
  const deletion = newestFirst.findIndex((change) => change.kind === 'delete');
  const changes = (deletion < 0 ? newestFirst : newestFirst.slice(0, deletion)).toReversed();
  byId('balance-chart').hidden = changes.length < 2;
  if (changes.length < 2) return;
  const now = Math.max(Date.now(), Date.parse(changes.at(-1).time));
  const points = changes.flatMap((change, index) => {
    const values = { money: Number(change.balance) };
    const next = changes[index + 1];
    return [{ at: Date.parse(change.time), values }, { at: next ? Date.parse(next.time) : now, values }];
  });
  chart.draw(points, points[0].at, now, time(changes[0].time));
}

async function show(next) {
  if (next.id !== shown?.id) {
    listing.clear();
    drawBalance([]);
    say(byId('statement-message'));
  }
  shown = next;
  const latest = changesOf(next.id, CHARTED);
  const page = await listing.show(async (limit, before) => {
    // One more than is shown tells whether there are older ones.
    const changes = await (before ? changesOf(next.id, limit + 1, before) : latest);
    return { items: changes.slice(0, limit), next: changes.length > limit ? changes[limit - 1].version : null };
  });
  if (shown === next) drawBalance(page ? await latest : []);
}

/** The start of a day in the browser's time zone, or of one that is some days later. */
function midnight(day, daysLater) {
  if (!day) return undefined;
  const start = new Date(`${day}T00:00`);
  start.setDate(start.getDate() + daysLater);
  return start.toISOString();
}

async function saveStatement() {
  const period = { from: midnight(typed('statement-from'), 0), to: midnight(typed('statement-until'), 1) };
  // The browser would replace these itself, and the message would then name another file.
  const name = `statement-${shown.id.replace(/[:|~]/g, '_')}.csv`;
  await save(withQuery(`${accountPath(shown.id)}/statement`, period), name);
  say(byId('statement-message'), `Saved ${name}.`, 'good');
}

export function startHistory() {
  onAccount(show);
  onSubmit(byId('statement-form'), () => run(byId('statement-form'), byId('statement-message'), saveStatement));
}
