// The one way to the service, and the only place that holds the key.

const TIMEOUT_MILLIS = 30_000;

let key = '';

export function useKey(typed) {
  key = typed;
}

export const hasKey = () => key !== '';

export const accountPath = (id) => `balance/${encodeURIComponent(id)}`;

/** A request that did not succeed. Its status is 0 when no answer came. */
export class Failure extends Error {
  constructor(answer) {
    const cause = answer.status === 0 ? 'The service did not answer.' : `The answer was HTTP ${answer.status}.`;
    super(answer.body?.detail ?? cause);
    this.answer = answer;
    this.status = answer.status;
    this.code = answer.body?.code;
  }

  /** Whether a write that failed like this may have committed all the same. */
  get unsettled() {
    return this.status === 0 || this.status >= 500;
  }
}

/**
 * Resolves to `{status, body, millis, header(name)}` on a 2xx, and rejects with a Failure otherwise.
 * It uses XMLHttpRequest because fetch reports no upload progress.
 */
export async function request(method, path, options = {}) {
  const { json, file, headers = {}, onUpload, download = false, timeout = TIMEOUT_MILLIS } = options;
  const call = new XMLHttpRequest();
  call.open(method, path);
  call.timeout = timeout;
  call.responseType = download ? 'blob' : 'json';
  // Without this the browser may turn a 304 into its own stored answer.
  call.setRequestHeader('Cache-Control', 'no-cache, no-store');
  if (hasKey()) call.setRequestHeader('Authorization', `Bearer ${key}`);
  if (json) call.setRequestHeader('Content-Type', 'application/json');
  for (const [name, value] of Object.entries(headers)) call.setRequestHeader(name, value);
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
    header: (name) => call.getResponseHeader(name),
  };
  if (answer.status >= 200 && answer.status < 300) return answer;
  if (download && answer.header('Content-Type')?.includes('json')) {
    answer.body = JSON.parse(await answer.body.text());
  }
  throw new Failure(answer);
}

export const pause = (millis) => new Promise((resolve) => setTimeout(resolve, millis));
