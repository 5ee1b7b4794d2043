// The one way that the console changes an account. It knows nothing of the page or of HTTP.
//
// A tab is in one state:
//
//   editing --propose--> reviewing --confirm--> sending --answer--> rereading --> editing
//   editing --retry---------------------------> sending
//   editing --proposeDismissal--> dismissing --confirm--> editing
//
// A change that was sent has one status, which all tabs share through the store:
//
//   sending --> applied | refused --acknowledge--> forgotten
//   sending --> unsettled --retry--> sending
//   sending | unsettled --dismiss--> dismissed, and forgotten
//
// - Only a change that was reviewed is sent, and exactly as it was reviewed.
// - It is stored before it is sent. Its outcome is stored too, until the person has seen it.
// - Meanwhile its accounts take no other change, which may be the same one typed again.
// - "Applied" is final. Any other status gives way to the answer to an attempt that ends later.

/**
 * @import { Answer, Write } from '../api.js'
 * @import { Change } from './changes.js'
 *
 * @typedef {'sending' | 'unsettled' | 'applied' | 'refused' | 'dismissed'} Status
 * @typedef {{ status: Status, detail: string }} Outcome
 *
 * @typedef {object} Attempts
 * @property {string} sentAt when the first attempt began
 * @property {string | null} caller who made it
 * @property {boolean} oneCaller whether that caller made all the others too
 *
 * @typedef {Change & Attempts & Outcome} Payment a change that was sent
 *
 * @typedef {{ name: 'editing' }
 *   | { name: 'reviewing' | 'dismissing' | 'sending' | 'rereading', change: Change }} State
 *
 * @typedef {{ kind: 'status', change: Payment, endedReview?: boolean }
 *   | { kind: 'blocked', change: Payment }
 *   | { kind: 'unstored', change: Change }} Notice the last thing that the person was told
 *
 * @typedef {object} Store
 * @property {() => Payment[]} all oldest first
 * @property {(payment: Payment) => boolean} save false if there is no room
 * @property {(payment: Payment) => void} remove
 *
 * @typedef {object} Surroundings
 * @property {Store} store
 * @property {string | null} caller the name under which this tab's requests are made
 * @property {(write: Write) => Promise<Answer>} deliver never rejects
 * @property {() => string | undefined} formAccount the account that the form describes a change to
 * @property {() => void} clearForm
 * @property {() => Promise<void>} reread reads the account on show again
 * @property {() => void} render
 */

import { outcomeOf } from './outcome.js';

/** @param {Payment} payment */
export const isSettled = ({ status }) => status === 'applied' || status === 'refused';

/** @type {(a: Change, b: Change) => boolean} */
const shareAnAccount = (a, b) => a.accounts.some((id) => b.accounts.includes(id));

export class PaymentMachine {
  /** @type {State} */
  state = { name: 'editing' };
  /** @type {Notice | null} */
  notice = null;

  #around;
  /** The name of the change that this tab sent last. */
  #sentHere = '';
  /** The names of the changes that this tab lists whichever account it shows. */
  #followed;
  /**
   * The changes that were seen applied. The store may have forgotten one when a late answer comes.
   * @type {Map<string, Payment>}
   */
  #applied = new Map();

  /** @param {Surroundings} surroundings */
  constructor(surroundings) {
    this.#around = surroundings;
    this.#followed = new Set(this.#stored().map(({ name }) => name));
  }

  /** The outcome in the notice, while it is yet to be acknowledged. */
  get outcomeOnShow() {
    const { notice } = this;
    if (notice?.kind !== 'status' || !isSettled(notice.change)) return undefined;
    return this.#find(notice.change)?.status === notice.change.status ? notice.change : undefined;
  }

  /** The other changes that wait for the person, but for one that this tab is sending. */
  get waiting() {
    const onShow = this.state.name === 'sending' ? this.state.change : this.outcomeOnShow;
    return this.#stored().filter(
      (payment) => payment.name !== onShow?.name && (this.#followed.has(payment.name) || this.#concernsForm(payment)),
    );
  }

  /** @param {Change} change */
  propose(change) {
    if (this.state.name !== 'editing') return;
    // Whoever sent a change from this tab, and now describes the next one below its outcome, has seen that.
    const outcome = this.outcomeOnShow;
    if (outcome?.name === this.#sentHere) this.#around.store.remove(outcome);
    this.#enter(this.#isBlocked(change) ? { name: 'editing' } : { name: 'reviewing', change });
  }

  /** @param {Payment} change */
  proposeDismissal(change) {
    if (this.state.name === 'editing') this.#enter({ name: 'dismissing', change });
  }

  cancel() {
    if (this.state.name === 'reviewing' || this.state.name === 'dismissing') this.#enter({ name: 'editing' });
  }

  // Each step from here on looks at the store again, since another tab's news may be on its way.

  async confirm() {
    const { state } = this;
    if (state.name === 'dismissing') {
      this.#dismiss(state.change);
    } else if (state.name === 'reviewing' && !this.#isBlocked(state.change)) {
      const first = { sentAt: new Date().toISOString(), caller: this.#around.caller, oneCaller: true };
      await this.#send({ ...state.change, ...first });
    }
    this.cancel();
  }

  /** @param {Change} change */
  async retry(change) {
    const payment = this.#find(change);
    if (this.state.name !== 'editing' || !payment || isSettled(payment)) return;
    await this.#send({ ...payment, oneCaller: payment.oneCaller && payment.caller === this.#around.caller });
  }

  /** @param {Change} change */
  acknowledge(change) {
    const payment = this.#find(change);
    if (!payment || !isSettled(payment)) return;
    this.#around.store.remove(payment);
    if (this.notice?.change.name === payment.name) this.notice = null;
    this.#around.render();
  }

  /**
   * Another tab has stored a change, or removed it.
   * @param {Payment} payment as it was last stored
   * @param {boolean} removed
   */
  hear(payment, removed) {
    const acknowledged = removed && isSettled(payment);
    if (!acknowledged && !this.#applied.has(payment.name)) {
      const news = removed ? dismissed(payment) : payment;
      this.#learn(news);
      this.#passOn(news);
    }
    this.#around.render();
  }

  /**
   * Tells the person another tab's news, unless it has nothing to do with what they do here.
   * @param {Payment} change
   */
  #passOn(change) {
    const { state } = this;
    const same = this.notice?.change.name === change.name;
    if (state.name === 'sending' || state.name === 'rereading') {
      if (same && (change.status === 'applied' || state.name === 'rereading')) this.notice = { kind: 'status', change };
    } else if (state.name !== 'editing' && shareAnAccount(state.change, change)) {
      this.state = { name: 'editing' };
      this.notice = { kind: 'status', change, endedReview: state.name === 'reviewing' };
    } else if (same || this.#concernsForm(change)) {
      const endedReview = same && this.notice?.kind === 'status' && this.notice.endedReview;
      this.notice = { kind: 'status', change, endedReview };
    }
    if (change.status !== 'sending' && this.#concernsForm(change)) this.#around.reread();
  }

  /** @param {Change & Attempts} change */
  async #send(change) {
    const { store, deliver, reread } = this.#around;
    /** @type {Payment} */
    const sent = { ...change, status: 'sending', detail: '' };
    if (!store.save(sent)) {
      this.notice = { kind: 'unstored', change };
      this.#enter({ name: 'editing' });
      return;
    }
    this.#sentHere = change.name;
    this.#followed.add(change.name);
    this.notice = { kind: 'status', change: sent };
    this.#enter({ name: 'sending', change });

    const answer = await deliver(change.write);

    let payment = this.#applied.get(change.name) ?? this.#find(change) ?? sent;
    if (payment.status !== 'applied') {
      payment = { ...payment, ...outcomeOf(payment, answer) };
      // With no room for the outcome the store still has the change as sent, which a retry settles.
      store.save(payment);
      this.#learn(payment);
    }
    this.notice = { kind: 'status', change: payment };
    this.#enter({ name: 'rereading', change });
    try {
      await reread();
    } finally {
      this.#enter({ name: 'editing' });
    }
  }

  /** @param {Change} change */
  #dismiss(change) {
    const payment = this.#find(change);
    if (!payment || isSettled(payment)) return;
    this.#around.store.remove(payment);
    this.#learn(dismissed(payment));
    this.notice = { kind: 'status', change: dismissed(payment) };
    this.#around.reread();
  }

  /** @param {Payment} payment */
  #learn(payment) {
    const { name, status } = payment;
    if (status === 'applied') this.#applied.set(name, payment);
    if (status === 'unsettled') this.#followed.add(name);
    // The form may still describe this very change, which nothing would now stop from being sent again.
    if ((status === 'applied' || status === 'dismissed') && this.#concernsForm(payment)) this.#around.clearForm();
  }

  /**
   * Whether an earlier change stands in the way of this one. If so, the notice names it.
   * @param {Change} change
   */
  #isBlocked(change) {
    const earlier = this.#stored().find((payment) => payment.status !== 'refused' && shareAnAccount(payment, change));
    if (!earlier) return false;
    this.#followed.add(earlier.name);
    this.notice = { kind: 'blocked', change: earlier };
    return true;
  }

  /** @param {Change} change */
  #concernsForm({ accounts }) {
    return accounts.some((id) => id === this.#around.formAccount());
  }

  #stored() {
    return this.#around.store.all().map((payment) => this.#applied.get(payment.name) ?? payment);
  }

  /** @param {Change} change */
  #find({ name }) {
    return this.#stored().find((payment) => payment.name === name);
  }

  /** @param {State} state */
  #enter(state) {
    this.state = state;
    this.#around.render();
  }
}

/** @type {(payment: Payment) => Payment} */
const dismissed = (payment) => ({ ...payment, status: 'dismissed', detail: '' });
