// The list of jobs, which keeps itself up to date.

import { cancel, get, hasEnded } from "../api.js";
import { h, refill } from "../dom.js";
import { progressOf, stateOf } from "../progress.js";
import { go, modelPage, path, withQuery } from "../urls.js";
import { action, card, empty, heading, problem, select, table } from "../widgets.js";
import { capitalized, duration, when } from "../wording.js";

const PAGE = 50;
const BUSY_MILLISECONDS = 700;
const IDLE_MILLISECONDS = 3000;
const STATES = ["queued", "running", "succeeded", "failed", "cancelled"];

export const modelLink = (reference) =>
  reference ? h("a", { href: modelPage(reference), "data-key": reference }, reference) : "—";

export const cancelButton = (job) =>
  !hasEnded(job) && action("Cancel", () => cancel(job), { "data-key": `cancel ${job.id}` });

export const JOB_COLUMNS = {
  Analysis: (job) => h("a.title", { href: path`#/jobs/${job.id}`, "data-key": job.id }, job.analysis),
  Model: (job) => modelLink(job.model),
  State: (job) => (job.state === "running" ? progressOf(job) : stateOf(job)),
  Submitted: (job) => [when(job.created), h("p.muted", job.owner)],
  "#Work": (job) => (job.started ? duration(job.worker_seconds) : "—"),
  "": (job) => h("div.row.end", cancelButton(job)),
};

export async function jobsPage({ query, signal }) {
  const [state, before] = [query.get("state"), query.get("before")];
  const list = card(null);

  async function refresh() {
    let pause = IDLE_MILLISECONDS;
    try {
      const { items, next } = await get("/v1/jobs", { state, before, limit: PAGE }, signal);
      const older =
        next &&
        h(
          "p.more",
          h(
            "a.button.small",
            { href: withQuery("#/jobs", { state, before: items.at(-1).id }), "data-key": "older" },
            "Older jobs",
          ),
        );
      // Replacing a button between the press and the release would lose the click.
      if (!list.matches(":active"))
        refill(
          list,
          items.length ? [table(JOB_COLUMNS, items), older] : empty("No jobs. Start one from a model's Run tab."),
        );
      if (!items.every(hasEnded)) pause = BUSY_MILLISECONDS;
    } catch (error) {
      refill(list, problem(error));
    }
    if (!signal.aborted) setTimeout(refresh, pause);
  }

  await refresh();
  const choices = [["", "Any state"], ...STATES.map((state) => [state, capitalized(state)])];
  const filter = select(
    { "aria-label": "State", onchange: ({ target }) => go(withQuery("#/jobs", { state: target.value })) },
    choices,
    state,
  );
  return [heading("Jobs", { actions: filter }), list];
}
