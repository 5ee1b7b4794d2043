// Counts, rates and times as text. Amounts of money never pass through here: they stay strings.
// @ts-nocheck: its callers are type-checked, but it lacks the annotations to be checked itself.

const formatter = (options) => new Intl.NumberFormat('en', options).format;

export const count = formatter({ maximumFractionDigits: 0 });
export const compact = formatter({ notation: 'compact', maximumFractionDigits: 1 });
export const percent = formatter({ style: 'percent', maximumFractionDigits: 1 });
const tenths = formatter({ maximumFractionDigits: 1 });

export const rate = (value) => (value < 10 ? tenths(value) : count(value));
export const millis = (value) => `${rate(value)} ms`;
export const counted = (value, noun) => `${count(value)} ${noun}${value === 1 ? '' : 's'}`;

export function duration(seconds) {
  if (seconds < 120) return `${count(seconds)} s`;
  if (seconds < 7200) return `${count(seconds / 60)} min`;
  if (seconds < 172800) return `${count(seconds / 3600)} h`;
  return `${count(seconds / 86400)} days`;
}

/** Local time as 2027-01-31 14:05:09, which is how Swedish writes it. */
export const time = (iso) => new Date(iso).toLocaleString('sv-SE');

export const isZero = (amount) => !/[1-9]/.test(amount);
