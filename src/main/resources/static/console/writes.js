// Sends each write under an idempotency key, and keeps the key until the write is known to have
// succeeded. Sending the same write again after a lost answer then cannot move money twice.

import { request } from './api.js';

const unconfirmed = new Map();

// crypto.randomUUID is missing on plain HTTP, other than on loopback.
const newKey = () => `console-${crypto.getRandomValues(new BigUint64Array(2)).join('-')}`;

export async function send({ method, path, json, headers }) {
  const identity = JSON.stringify([method, path, json, headers]);
  if (!unconfirmed.has(identity)) unconfirmed.set(identity, newKey());
  const answer = await request(method, path, {
    json,
    headers: { ...headers, 'Idempotency-Key': unconfirmed.get(identity) },
  });
  unconfirmed.delete(identity);
  return answer;
}
