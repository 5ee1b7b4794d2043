// Imports a CSV file, and exports one.

import { request } from './api.js';
import { byId, element, onSubmit, run, say, showProgress } from './dom.js';
import { count, counted } from './format.js';

const NO_TIMEOUT = 0;
const PHASES = { receiving: 'Receiving', checking: 'Checking', applying: 'Applying', acknowledging: 'Telling every instance' };

const form = byId('import-form');
const bar = byId('import-progress');
const message = byId('import-message');

let uploaded = false;

function summary({ dryRun, rows, created, updated, unchanged, totals }) {
  const sums = Object.entries(totals).map(([currency, total]) => `${total} ${currency}`).join(', ');
  const counts = dryRun
    ? `Dry run of ${counted(rows, 'row')}, nothing changed: ${count(created)} to create, ${count(updated)} to update`
    : `Imported ${counted(rows, 'row')}: ${count(created)} created, ${count(updated)} updated`;
  return `${counts}, ${count(unchanged)} unchanged.${sums && ` Total ${sums}.`}`;
}

function showFaults(faults = []) {
  byId('import-faults').hidden = faults.length === 0;
  byId('faults').replaceChildren(...faults.map(({ line, cause }) =>
    element('tr', {}, element('td', { class: 'number' }, String(line)), element('td', { class: 'text' }, cause))));
}

function showUpload(sent, size) {
  uploaded = sent === size;
  showProgress(bar, sent, uploaded ? 0 : size);
  say(message, uploaded ? 'Checking' : 'Uploading');
}

/** Shows how far the service is with the file that this page sent. */
export function showImportPhase(progress) {
  if (!uploaded || !progress) return;
  showProgress(bar, progress.rows, progress.totalRows);
  say(message, `${PHASES[progress.phase]}: ${counted(progress.rows, 'row')}`);
}

async function importFile(dryRun) {
  const [file] = byId('import-file').files;
  const query = new URLSearchParams({ dryRun, overwrite: byId('overwrite').checked });
  showFaults();
  // A browser refuses to send a file that was saved again after it was chosen.
  const start = await file.stream().getReader().read().catch(() => null);
  if (!start?.value) {
    byId('import-file').value = '';
    throw new Error(`${file.name} is empty, or has changed since you chose it. Choose it again.`);
  }
  try {
    const answer = await request('POST', `admin/import?${query}`, {
      file,
      headers: { 'Content-Type': 'text/csv' },
      timeout: NO_TIMEOUT,
      onUpload: showUpload,
    });
    say(message, summary(answer.body), 'good');
  } catch (failure) {
    showFaults(failure.answer?.body?.faults);
    if (dryRun || !failure.unsettled) throw failure;
    say(message, `${failure.message} The import may have been applied: a dry run will tell.`, 'warn');
  } finally {
    uploaded = false;
    bar.hidden = true;
  }
}

async function exportFile() {
  say(message, 'Exporting');
  const { body } = await request('GET', 'admin/export', { download: true, timeout: NO_TIMEOUT });
  const href = URL.createObjectURL(body);
  element('a', { href, download: 'balances.csv' }).click();
  URL.revokeObjectURL(href);
  say(message, 'Exported balances.csv.', 'good');
}

export function startImport() {
  onSubmit(form, (event) => run(form, message, () => importFile(event.submitter !== byId('import'))));
  byId('export').addEventListener('click', () => run(byId('export'), message, exportFile));
}
