// The one way to the service, and the only place that holds the key.
// Every path is relative, so that the console works under a context path.

/**
 * @typedef {object} Answer
 * @property {number} status 0 when no answer came
 * @property {any} body null unless it is what was asked for: JSON, or a Blob for a download
 * @property {(name: string) => string | null} header
 *
 * @typedef {object} Write a request that changes accounts
 * @property {string} method
 * @property {string} path
 * @property {Record<string, unknown>} [json]
 * @property {Record<string, string>} [headers]
 *
 * @typedef {object} Options
 * @property {object} [json]
 * @property {File} [file]
 * @property {Record<string, string>} [headers]
 * @property {(sent: number, size: number) => void} [onUpload]
 * @property {boolean} [download]
 * @property {number} [timeout] in milliseconds
 */

import { element } from './dom.js';

const TIMEOUT_MILLIS = 30_000;
export const NO_TIMEOUT = 0;

let key = '';
let onUnauthorized = () => {};

/** @param {string} typed */
export function useKey(typed) {
  key = typed;
}

/**
 * Names what to do when any request gets a 401.
 * @param {() => void} handler
 */
export function whenUnauthorized(handler) {
  onUnauthorized = handler;
}

export const hasKey = () => key !== '';

/** @param {string} id */
export const accountPath = (id) => `balance/${encodeURIComponent(id)}`;

/** @type {(answer: Answer) => string} */
export function causeOf({ status, body }) {
  return body?.detail ?? (status === 0 ? 'The service did not answer.' : `The answer was HTTP ${status}.`);
}

/** A request that did not succeed. */
export class Failure extends Error {
  /** @param {Answer} answer */
  constructor(answer) {
    super(causeOf(answer));
    this.answer = answer;
    this.status = answer.status;
    this.code = answer.body?.code;
  }
}

/** @type {(parts: Pick<Options, 'json' | 'headers'>) => Record<string, string>} */
const headersFor = ({ json, headers }) => ({
  // Without this the browser may turn a 304 into its own stored answer.
  'Cache-Control': 'no-cache, no-store',
  ...(hasKey() && { Authorization: `Bearer ${key}` }),
  ...(json && { 'Content-Type': 'application/json' }),
  ...headers,
});

/**
 * Resolves on a 2xx, and rejects with a Failure otherwise.
 * It uses XMLHttpRequest because fetch reports no upload progress.
 * @type {(method: string, path: string, options?: Options) => Promise<Answer & { millis: number }>}
 */
export async function request(method, path, options = {}) {
  const { json, file, onUpload, download = false, timeout = TIMEOUT_MILLIS } = options;
  const call = new XMLHttpRequest();
  call.open(method, path);
  call.timeout = timeout;
  call.responseType = download ? 'blob' : 'json';
  for (const [name, value] of Object.entries(headersFor(options))) call.setRequestHeader(name, value);
  if (onUpload) call.upload.onprogress = (event) => onUpload(event.loaded, event.total);

  const start = performance.now();
  await new Promise((resolve) => {
    call.onloadend = resolve;
    call.send(json ? JSON.stringify(json) : file);
  });
  const answer = {
    status: call.status,
    body: call.response,
    millis: performance.now() - start,
    header: (/** @type {string} */ name) => call.getResponseHeader(name),
  };
  if (answer.status >= 200 && answer.status < 300) return answer;
  if (answer.status === 401) onUnauthorized();
  if (download && answer.header('Content-Type')?.includes('json')) {
    answer.body = JSON.parse(await answer.body.text());
  }
  throw new Failure(answer);
}

/**
 * Sends a write, and resolves to whatever came back. It uses fetch, which can refuse a redirect:
 * the browser would follow one with a GET, whose answer could pass for the write's.
 * @type {(write: Write) => Promise<Answer>}
 */
export async function deliver(write) {
  try {
    const response = await fetch(write.path, {
      method: write.method,
      headers: headersFor(write),
      body: JSON.stringify(write.json),
      redirect: 'error',
      signal: AbortSignal.timeout(TIMEOUT_MILLIS),
    });
    if (response.status === 401) onUnauthorized();
    const body = await response.json().catch(() => null);
    return { status: response.status, body, header: (name) => response.headers.get(name) };
  } catch {
    return { status: 0, body: null, header: () => null };
  }
}

/**
 * Saves what a path answers as a file. A plain link could not send the key.
 * @type {(path: string, name: string) => Promise<void>}
 */
export async function save(path, name) {
  const { body } = await request('GET', path, { download: true, timeout: NO_TIMEOUT });
  const href = URL.createObjectURL(body);
  element('a', { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/**
 * A path with a query of those parameters that have a value.
 * @type {(path: string, parameters: Record<string, any>) => string}
 */
export function withQuery(path, parameters) {
  return `${path}?${new URLSearchParams(Object.entries(parameters).filter(([, value]) => value != null))}`;
}

/** @param {number} millis */
export const pause = (millis) => new Promise((resolve) => setTimeout(resolve, millis));
