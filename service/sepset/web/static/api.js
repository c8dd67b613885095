// Calls to the same API that every client uses, with the session's cookie.

import { path, reload, urlOf, withQuery } from "./urls.js";

const LONGEST_PAUSE_MILLISECONDS = 500;
/** The deadline of a job that a mere click starts, since a tab that is closed cannot cancel it. */
const CLICK_SECONDS = 120;

/** Who is signed in: `name`, `role`, `by_provider` and `csrf`; or nothing. */
export const session = {};

export class Problem extends Error {
  constructor(body) {
    super(body.detail);
    Object.assign(this, body);
  }
}

export async function send(method, address, { body, query, headers, signal } = {}) {
  const isJson = body !== undefined && !(body instanceof FormData);
  const response = await fetch(withQuery(urlOf(address), query), {
    method,
    signal,
    body: isJson ? JSON.stringify(body) : body,
    headers: { "Sepset-CSRF": session.csrf ?? "", ...(isJson && { "Content-Type": "application/json" }), ...headers },
  }).catch((error) => {
    throw signal?.aborted ? error : new Problem({ detail: "The service cannot be reached; try again shortly." });
  });
  if (response.ok) return response;
  if (response.status === 401 && session.name) {
    session.name = undefined;
    reload();
  }
  const { status } = response;
  const detail = status === 413 ? "This is too large for the service's proxy." : `The service answered ${status}.`;
  throw new Problem(await response.json().catch(() => ({ status, detail })));
}

export async function call(method, address, options) {
  const response = await send(method, address, options);
  return response.status === 204 ? null : response.json();
}

export const get = (address, query, signal) => call("GET", address, { query, signal });

export const canWrite = () => session.role !== "reader";

export const hasEnded = (job) => job.finished !== null;

export const cancel = (job) => call("POST", path`/v1/jobs/${job.id}/cancel`);

export function submit(analysis, request) {
  return call("POST", path`/v1/analyses/${analysis}`, { body: request, headers: { Prefer: "respond-async" } });
}

/** Return an analysis's result. If it becomes a job, report on that as it runs, and cancel it once nobody waits. */
export async function ask(analysis, request, signal, report = () => {}) {
  // The request itself is not aborted, since only its answer would name the job to cancel.
  const response = await send("POST", path`/v1/analyses/${analysis}`, {
    body: request,
    query: { deadline: CLICK_SECONDS },
  });
  let answer = await response.json();
  if (response.status === 202) {
    const job = await follow(answer, signal, report).catch((error) => {
      cancel(answer).catch(() => {});
      throw error;
    });
    answer = await get(path`/v1/jobs/${job.id}/result`);
  }
  signal.throwIfAborted();
  return answer;
}

/** Report a job until it has ended, and return it then. */
export async function follow(job, signal, report) {
  for (let pause = 25; !hasEnded(job); pause = Math.min(2 * pause, LONGEST_PAUSE_MILLISECONDS)) {
    signal.throwIfAborted();
    report(job);
    await new Promise((resolve) => setTimeout(resolve, pause));
    job = await get(path`/v1/jobs/${job.id}`, {}, signal);
  }
  return job;
}
