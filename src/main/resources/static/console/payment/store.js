// The changes that were sent, and whose outcome the person has not seen yet. They are kept in the
// browser's storage, one entry each, so that they outlast a reload and every tab sees them.

/** @import { Payment, Store } from './machine.js' */

const PREFIX = `balance-console-change ${new URL('.', location.href).pathname} `;

/**
 * An entry that version 0.2.0 stored has no status, and does not name its caller.
 * @type {(text: string) => Payment}
 */
const parse = (text) => ({ status: 'unsettled', detail: '', caller: null, oneCaller: false, ...JSON.parse(text) });

/** @type {Store} */
export const store = {
  all: () =>
    Object.entries(localStorage)
      .filter(([key]) => key.startsWith(PREFIX))
      .map(([, text]) => parse(text))
      .sort((a, b) => a.sentAt.localeCompare(b.sentAt)),

  save(payment) {
    try {
      localStorage.setItem(PREFIX + payment.name, JSON.stringify(payment));
      return true;
    } catch {
      return false;
    }
  },

  remove: (payment) => localStorage.removeItem(PREFIX + payment.name),
};

/**
 * Calls back when another tab stores a change or removes one.
 * @param {(payment: Payment, removed: boolean) => void} listener
 */
export function onOtherTab(listener) {
  addEventListener('storage', ({ key, oldValue, newValue }) => {
    const text = newValue ?? oldValue;
    if (key?.startsWith(PREFIX) && text) listener(parse(text), newValue === null);
  });
}
