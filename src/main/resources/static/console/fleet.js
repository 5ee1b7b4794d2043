// What is known of the fleet. Behind a load balancer each status may come from another instance,
// so counters are kept, and rates taken, per instance, and only then added up.

/** An instance that has not answered for this long no longer counts towards rates or states. */
const SILENCE_MILLIS = 15_000;

const sum = (values) => values.reduce((total, value) => total + value, 0);

function ratesBetween(before, after) {
  const seconds = (after.at - before.at) / 1000;
  const of = (pick) => Math.max(0, pick(after.status) - pick(before.status)) / seconds;
  const tiers = Object.keys(after.status.reads).map((tier) => [tier, of((status) => status.reads[tier])]);
  return {
    ...Object.fromEntries(tiers),
    reads: sum(tiers.map(([, value]) => value)),
    writes: of((status) => status.writes.committed),
  };
}

export class Fleet {
  #samples = new Map();
  #now = 0;
  latest = null;

  record(status, at) {
    const id = status.members.find((member) => member.self)?.id;
    const before = this.#samples.get(id);
    const sample = { status, at };
    sample.rates = before ? ratesBetween(before, sample) : null;
    this.#samples.set(id, sample);
    this.#now = at;
    this.latest = status;
    // An instance that rejoined has a new id and its old counters, which must not count twice.
    for (const known of this.#samples.keys()) {
      if (known !== id && !status.members.some((member) => member.id === known)) this.#samples.delete(known);
    }
  }

  #isRecent = (sample) => this.#now - sample.at < SILENCE_MILLIS;

  get #recent() {
    return [...this.#samples.values()].filter(this.#isRecent);
  }

  /** The last status of each instance that answered lately. */
  get statuses() {
    return this.#recent.map((sample) => sample.status);
  }

  statusOf(memberId) {
    const sample = this.#samples.get(memberId);
    return sample && this.#isRecent(sample) ? sample.status : null;
  }

  get hasRates() {
    return this.#recent.some((sample) => sample.rates);
  }

  /** Events a second: `reads`, `writes`, or the reads of one tier. */
  rate(name) {
    return sum(this.#recent.map((sample) => sample.rates?.[name] ?? 0));
  }

  total(pick) {
    return sum(this.statuses.map(pick));
  }

  highest(pick) {
    return Math.max(...this.statuses.map(pick));
  }

  /** The first of `states`, which are listed worst first, that any instance is in. */
  worst(pick, states) {
    return states.find((state) => this.statuses.some((status) => pick(status) === state));
  }

  get leased() {
    return this.statuses.every((status) => status.lease.held);
  }

  get gate() {
    return this.worst((status) => status.gate.state, ['open', 'closed', 'off']);
  }

  get redis() {
    return this.worst((status) => status.redis.state, ['down', 'up', 'off']);
  }

  get kafka() {
    return this.worst((status) => status.retry.kafka, ['down', 'up', 'off']);
  }
}
