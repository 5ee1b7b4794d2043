// Starts a warm-up and follows it to its end.

import { pause, request } from './api.js';
import { byId, onSubmit, run, say, showProgress } from './dom.js';
import { count, counted } from './format.js';

const INTERVAL_MILLIS = 400;

const bar = byId('warm-progress');
const message = byId('warm-message');

async function warmUp(json) {
  bar.hidden = true;
  let job = (await request('POST', 'admin/warm-up', { json })).body;
  while (job.state === 'queued' || job.state === 'running') {
    showProgress(bar, job.done, job.total);
    say(message, job.state === 'queued' ? 'Queued' : `${count(job.done)} of ${count(job.total)}`);
    await pause(INTERVAL_MILLIS);
    job = (await request('GET', `admin/warm-up/${job.id}`)).body;
  }
  if (job.state === 'failed') throw new Error(`The warm-up failed after ${count(job.done)} of ${count(job.total)}.`);
  showProgress(bar, 1, 1);
  say(message, `Warmed ${counted(job.done, 'account')}.`, 'good');
}

export function startWarmUp() {
  const start = (json) => run(message.closest('section'), message, () => warmUp(json));
  onSubmit(byId('warm-recent-form'), () => start({ recent: byId('warm-recent').valueAsNumber }));
  onSubmit(byId('warm-ids-form'), () => start({ ids: byId('warm-ids').value.split(/[\s,]+/).filter(Boolean) }));
}
