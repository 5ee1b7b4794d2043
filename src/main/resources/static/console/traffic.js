// Throughput and hit rate.

import { Chart } from './chart.js';
import { byId } from './dom.js';
import { compact, percent, rate } from './format.js';

const throughput = new Chart(byId('throughput-chart'), ['reads', 'writes'], compact);
const hitRate = new Chart(byId('hit-chart'), ['hits'], percent);

function measure(fleet) {
  const spared = fleet.rate('bloom') + fleet.rate('near') + fleet.rate('redis');
  const answered = spared + fleet.rate('database');
  return { reads: fleet.rate('reads'), writes: fleet.rate('writes'), hits: answered > 0 ? spared / answered : null };
}

/** Adds a point to each chart, or a gap when there is no fleet to measure. */
export function showTraffic(fleet, at) {
  const values = fleet?.hasRates ? measure(fleet) : {};
  throughput.add(at, values);
  hitRate.add(at, values);
  const figure = (value, format) => (value == null ? '–' : format(value));
  byId('read-rate').textContent = figure(values.reads, rate);
  byId('write-rate').textContent = figure(values.writes, rate);
  byId('hit-rate').textContent = figure(values.hits, percent);
}
