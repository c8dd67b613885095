// The schedules, and one schedule with its history.

import { call, get } from "../api.js";
import { h, refill } from "../dom.js";
import { stateOf } from "../progress.js";
import { go, path, reload } from "../urls.js";
import { action, badge, card, field, heading, listing, prompt } from "../widgets.js";
import { when } from "../wording.js";
import { modelLink } from "./jobs.js";

const REFRESH_MILLISECONDS = 1000;

const titleOf = ({ name, description, analysis }) => name || description || analysis || "batch";

const timingOf = ({ cron, time_zone }) => h("span", h("code.unbroken", cron), h("span.muted", ` (${time_zone})`));

const modelOf = ({ request }) => typeof request?.model === "string" && modelLink(request.model);

const outcomeOf = (run) => h("div.row", stateOf(run), run.changed && badge("answer changed", "orange"));

const SCHEDULE_COLUMNS = {
  Schedule: (schedule) => h("a.title", { href: path`#/schedules/${schedule.id}` }, titleOf(schedule)),
  Model: (schedule) => modelOf(schedule) || "—",
  When: timingOf,
  "Next run": ({ paused, next_run }) => (paused ? badge("paused") : when(next_run)),
  "Last run": ({ last_run }) => (last_run ? outcomeOf(last_run) : "—"),
  Owner: ({ owner }) => owner,
};

const RUN_COLUMNS = {
  Due: ({ due, job }) =>
    h(job ? "a.title" : "span", { href: job && path`#/jobs/${job}`, "data-key": due }, new Date(due).toLocaleString()),
  "Started by": ({ trigger }) => (trigger === "cron" ? "the clock" : "a request"),
  Model: ({ model }) => modelLink(model),
  Outcome: (run) => [outcomeOf(run), run.error && h("p.muted", run.error.detail)],
};

export async function schedulesPage() {
  const list = listing(SCHEDULE_COLUMNS, await get("/v1/schedules"), "No schedules. Make one from a model's Run tab.");
  return [heading("Schedules"), card(null, list)];
}

export async function schedulePage({ parts: [, id], signal }) {
  const address = path`/v1/schedules/${id}`;
  const schedule = await get(address);
  const history = card();

  async function showHistory() {
    const runs = await get(`${address}/runs`, {}, signal);
    refill(history, h("h2", "History"), listing(RUN_COLUMNS, runs, "It has not run yet."));
    if (runs.items.some(({ state }) => state === "running"))
      setTimeout(() => showHistory().catch(() => {}), REFRESH_MILLISECONDS);
  }

  const remove = () => call("DELETE", address).then(() => go("#/schedules"));
  const warning = () => h("p", "Its history goes with it. Its jobs stay until they expire.");
  const [label, change] = schedule.paused ? ["Resume", "resume"] : ["Pause", "pause"];
  const actions = [
    action("Run now", () => call("POST", `${address}/run`).then(showHistory), { class: "primary" }),
    action(label, () => call("POST", `${address}/${change}`).then(reload), { class: "" }),
    h("button", { onclick: () => prompt("Delete this schedule", "Delete", warning(), remove) }, "Delete"),
  ];
  const next = schedule.paused
    ? [badge("paused"), schedule.paused_because]
    : h("span", "· next run ", when(schedule.next_run));
  const below = h("div.row.muted", schedule.analysis, modelOf(schedule), timingOf(schedule), next);
  const request = h("pre", { tabindex: 0 }, JSON.stringify(schedule.request ?? schedule.batch, null, 2));
  await showHistory();
  return [
    heading(titleOf(schedule), { above: h("a", { href: "#/schedules" }, "Schedules"), below, actions }),
    history,
    card("Request", request),
  ];
}

export function askForSchedule(analysis, request) {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const fields = [
    field(
      "Cron line",
      h("input", { name: "cron", required: true, value: "0 2 * * *" }),
      "Minute, hour, day of the month, month, day of the week; or @hourly, @daily, @weekly, @monthly.",
    ),
    field("Time zone", h("input", { name: "time_zone", required: true, value: zone })),
    field("Name", h("input", { name: "name" }), "Optional. The command takes it in place of the id."),
    field("Description", h("input", { name: "description" })),
  ];
  prompt(`Schedule ${analysis} of ${request.model}`, "Schedule", fields, async ({ name, ...values }) => {
    const { id } = await call("POST", "/v1/schedules", { body: { ...values, name: name || null, analysis, request } });
    go(path`#/schedules/${id}`);
  });
}
