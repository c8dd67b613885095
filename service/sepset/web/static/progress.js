// A job's state and progress.

import { h } from "./dom.js";
import { badge } from "./widgets.js";
import { duration } from "./wording.js";

const TONES = { running: "blue", succeeded: "green", failed: "red" };

export const stateOf = ({ state }) => badge(state, TONES[state]);

export function progressOf({ state, progress, seconds_left: left }) {
  const text =
    state === "queued"
      ? "Waiting for a worker"
      : `${Math.floor(100 * progress)}%${left ? ` · about ${duration(left)} left` : ""}`;
  return h("div.progress", h("progress", { value: progress, "aria-label": "Progress" }), h("small", text));
}
