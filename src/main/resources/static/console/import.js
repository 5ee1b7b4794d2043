// Imports a CSV file, and exports one.

import { NO_TIMEOUT, request, save, withQuery } from './api.js';
import { byId, cell, element, onSubmit, run, say, showProgress, showRows, typed } from './dom.js';
import { count, counted, time } from './format.js';

const PHASES = { receiving: 'Receiving', checking: 'Checking', applying: 'Applying', acknowledging: 'Telling every instance' };
const OUTCOMES = {
  imported: 'was applied',
  checked: 'was a dry run',
  rejected: 'was rejected, and changed nothing',
  failed: 'failed, and may have been applied: a dry run will tell',
};

// These refuse the file itself, so an attempt that the browser made unseen got the same answer.
const VERDICTS = new Set(['import_rejected', 'invalid_parameter', 'invalid_currency', 'too_large', 'unsupported_media_type']);

const form = byId('import-form');
const bar = byId('import-progress');
const activity = byId('import-activity');
const message = byId('import-message');

let uploading = false;

function summary({ dryRun, rows, created, updated, unchanged, totals, ignoredColumns }) {
  const sums = Object.entries(totals).map(([currency, total]) => `${total} ${currency}`).join(', ');
  const counts = dryRun
    ? `Dry run of ${counted(rows, 'row')}, nothing changed: ${count(created)} to create, ${count(updated)} to update`
    : `Imported ${counted(rows, 'row')}: ${count(created)} created, ${count(updated)} updated`;
  const ignored = ignoredColumns ? ` Ignored columns: ${ignoredColumns.join(', ')}.` : '';
  return `${counts}, ${count(unchanged)} unchanged.${sums && ` Total ${sums}.`}${ignored}`;
}

function showFaults({ faults = [], faultCount }) {
  showRows(byId('import-faults'), faults.map(({ line, cause }) => element('tr', {}, cell(String(line), 'number'), cell(cause, 'text'))));
  say(byId('fault-count'), faultCount > faults.length ? `The first ${faults.length} of ${count(faultCount)} faults:` : '');
}

function showUpload(sent, size) {
  uploading = sent < size;
  showProgress(bar, sent, uploading ? size : 0);
  say(activity, uploading ? 'Uploading' : 'Checking');
}

/** Shows the import that runs on any instance, whoever sent it, or else how the last one ended. */
export function showImports(fleet) {
  if (uploading) return;
  const running = fleet.statuses.find((status) => status.import);
  if (running) {
    const { phase, rows, totalRows } = running.import;
    showProgress(bar, rows, totalRows);
    say(activity, `${PHASES[phase]}: ${counted(rows, 'row')}, on ${running.name}`);
  } else if (!form.hasAttribute('aria-busy')) {
    const last = fleet.instances.flatMap(({ status }) => status.lastImport ?? [])
      .sort((a, b) => Date.parse(a.time) - Date.parse(b.time)).at(-1);
    bar.hidden = true;
    say(activity, last ? `The last import, at ${time(last.time)}, ${OUTCOMES[last.outcome]}.` : '');
  }
}

const options = (dryRun) => ({
  dryRun,
  overwrite: byId('overwrite').checked,
  idColumn: typed('id-column'),
  balanceColumn: typed('balance-column'),
  currencyColumn: typed('currency-column'),
  currency: typed('import-currency')?.toUpperCase(),
  decimalMark: typed('decimal-mark'),
});

async function importFile(dryRun) {
  const [file] = byId('import-file').files;
  showFaults({});
  // A browser refuses to send a file that was saved again after it was chosen.
  const start = await file.stream().getReader().read().catch(() => null);
  if (!start?.value) {
    byId('import-file').value = '';
    throw new Error(`${file.name} is empty, or has changed since you chose it. Choose it again.`);
  }
  try {
    const answer = await request('POST', withQuery('admin/import', options(dryRun)), {
      file,
      headers: { 'Content-Type': 'text/csv' },
      timeout: NO_TIMEOUT,
      onUpload: showUpload,
    });
    if (!answer.body?.totals) throw new Error('The answer was not from the service, but perhaps from a sign-in page.');
    say(message, summary(answer.body), 'good');
  } catch (failure) {
    showFaults(failure.answer?.body ?? {});
    if (dryRun || VERDICTS.has(failure.code)) throw failure;
    say(message, `${failure.message} The import may have been applied: a dry run will tell.`, 'warn');
  } finally {
    uploading = false;
    bar.hidden = true;
    say(activity);
  }
}

async function exportFile() {
  say(message, 'Exporting');
  await save('admin/export', 'balances.csv');
  say(message, 'Exported balances.csv.', 'good');
}

export function startImport() {
  // A quick import is over before the second click of a double click, which must not run it again.
  byId('import').addEventListener('click', (event) => event.detail > 1 && event.preventDefault());
  onSubmit(form, (event) => run(form, message, () => importFile(event.submitter !== byId('import'))));
  byId('export').addEventListener('click', () => run(byId('export'), message, exportFile));
}
