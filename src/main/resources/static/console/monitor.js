// Polls the status and hands it to the live panels.

import { Failure, pause, request } from './api.js';
import { byId, say } from './dom.js';
import { Fleet } from './fleet.js';
import { showHealth } from './health.js';
import { showImportPhase } from './import.js';
import { askForKey } from './key.js';
import { showReadPath } from './read-path.js';
import { showTraffic } from './traffic.js';

const INTERVAL_MILLIS = 1000;
const TIMEOUT_MILLIS = 5000;

const fleet = new Fleet();

function show(status) {
  const now = performance.now();
  fleet.record(status, now);
  document.body.classList.remove('outdated');
  showReadPath(fleet);
  showTraffic(fleet, now);
  showHealth(fleet);
  showImportPhase(status.import);
}

function showNoStatus(state, notice, tone) {
  document.body.classList.add('outdated');
  showTraffic(null, performance.now());
  say(byId('connection'), state, tone);
  say(byId('notice'), notice, tone);
}

export async function monitor() {
  for (;;) {
    try {
      show((await request('GET', 'admin/status', { timeout: TIMEOUT_MILLIS })).body);
    } catch (failure) {
      if (failure.status === 401) {
        showNoStatus('Key needed', '', 'warn');
        await askForKey();
        continue;
      }
      if (!(failure instanceof Failure)) reportError(failure);
      showNoStatus('No status', `${failure.message} The figures below are out of date. Trying again.`, 'bad');
    }
    await pause(INTERVAL_MILLIS);
  }
}
