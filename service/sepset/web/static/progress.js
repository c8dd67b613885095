// A job's state and progress.

import { h } from "./dom.js";
import { badge } from "./widgets.js";
import { duration } from "./wording.js";

const TONES = { running: "blue", succeeded: "green", failed: "red" };

/** Work that has run to its end shows its verdict, if it has one: a check that the data reject has `succeeded` too. */
export function stateOf({ state, passed }) {
  if (state !== "succeeded" || passed === null) return badge(state, TONES[state]);
  return passed ? badge("passed", "green") : badge("did not pass", "red");
}

export function progressOf({ state, progress, seconds_left: left }) {
  const text =
    state === "queued"
      ? "Waiting for a worker"
      : `${Math.floor(100 * progress)}%${left ? ` · about ${duration(left)} left` : ""}`;
  return h("div.progress", h("progress", { value: progress, "aria-label": "Progress" }), h("small", text));
}
