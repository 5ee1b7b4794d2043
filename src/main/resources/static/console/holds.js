// The open holds of the account on show, each with the two ways to end it.

import { onAccount } from './account.js';
import { accountPath, request, withQuery } from './api.js';
import { offerCapture } from './change-form.js';
import { button, byId, cell, element } from './dom.js';
import { isZero, time } from './format.js';
import { may } from './key.js';
import { Listing } from './listing.js';
import { voidHold } from './payment/changes.js';
import { propose } from './payment/view.js';

const listing = new Listing({ region: byId('holds'), more: byId('more-holds'), message: byId('holds-message'), firstPage: 5, row });

let shown = null;

function row(hold) {
  const endings = [button('Capture', () => offerCapture(hold)), button('Void', () => propose(voidHold(shown, hold)))];
  return element('tr', {},
    element('td', { class: 'text', title: hold.holdId }, hold.reference ?? hold.holdId),
    cell(hold.remaining, 'number'),
    cell(time(hold.expiresAt)),
    element('td', { class: 'actions' }, ...(may('adjust') ? endings : [])));
}

export function startHolds() {
  onAccount(({ id, account }) => {
    shown = account;
    listing.clear();
    listing.show(async (limit, after) => {
      if (!account || isZero(account.held)) return { items: [] };
      const { holds, unreadable, next } = (await request('GET', withQuery(`${accountPath(id)}/holds`, { after, limit }))).body;
      return { items: holds, unreadable, next };
    });
  });
}
