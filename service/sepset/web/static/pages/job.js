// One job: its progress while it runs, and then its result.

import { follow, get } from "../api.js";
import { fill, h, refill } from "../dom.js";
import { progressOf, stateOf } from "../progress.js";
import { batchResult } from "../results/batch.js";
import { dataCheckResult } from "../results/data-check.js";
import { enumerationResult } from "../results/enumeration.js";
import { isingResult } from "../results/ising.js";
import { plainResult } from "../results/plain.js";
import { path, urlOf } from "../urls.js";
import { card, empty, heading, problem } from "../widgets.js";
import { duration, when } from "../wording.js";
import { cancelButton, modelLink } from "./jobs.js";

/** Each is a function from `{job, query, signal}` to its content. */
const RESULTS = new Map([
  ["data-check", dataCheckResult],
  ["enumeration", enumerationResult],
  ["ising-exact", isingResult],
  ["ising-sample", isingResult],
]);

export async function jobPage({ parts: [, id], query, signal }) {
  const first = await get(path`/v1/jobs/${id}`);
  const [facts, downloads, progress, body] = [h("div.row.muted"), h("div.row"), h("div.grow"), h("div.stack")];

  function describe(job) {
    const origin = job.schedule
      ? h("a", { href: path`#/schedules/${job.schedule}`, "data-key": "origin" }, "on a schedule")
      : `by ${job.owner}`;
    refill(
      facts,
      stateOf(job),
      job.model && modelLink(job.model),
      h("span", "submitted ", when(job.created), " ", origin),
      job.started && `· ${duration(job.worker_seconds)} of work`,
    );
    fill(progress, progressOf(job));
  }

  async function conclude(job) {
    describe(job);
    if (job.outputs.result) {
      const link = { href: urlOf(job.outputs.result), download: `${job.analysis}.json` };
      fill(downloads, h("a.button", link, "Download JSON"));
    }
    if (job.analysis === "batch") return fill(body, await batchResult({ job, query, signal }));
    if (job.state !== "succeeded")
      return fill(body, job.error ? problem(new Error(job.error.detail)) : card(null, empty("The job was cancelled.")));
    fill(body, await (RESULTS.get(job.analysis) ?? plainResult)({ job, query, signal }));
  }

  describe(first);
  fill(
    body,
    first.finished ? h("p.muted", "Loading the result…") : card(null, h("div.row", progress, cancelButton(first))),
  );
  follow(first, signal, describe)
    .then(conclude)
    .catch((error) => fill(body, problem(error)));
  return [
    heading(first.analysis, { above: h("a", { href: "#/jobs" }, "Jobs"), below: facts, actions: downloads }),
    body,
  ];
}
