// A batch's items, each of which is a job.

import { get } from "../api.js";
import { JOB_COLUMNS } from "../pages/jobs.js";
import { path } from "../urls.js";
import { card, listing } from "../widgets.js";

export async function batchResult({ job, signal }) {
  return card(
    null,
    listing(JOB_COLUMNS, await get(path`/v1/batches/${job.id}/items`, {}, signal), "The batch has no items."),
  );
}
