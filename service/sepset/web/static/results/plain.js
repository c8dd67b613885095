// A result that has no view of its own, as JSON.

import { send } from "../api.js";
import { h } from "../dom.js";
import { card, empty } from "../widgets.js";

const SHOWN_BYTES = 200_000;

export async function plainResult({ job, signal }) {
  const response = await send("GET", job.outputs.result, { signal });
  if (response.headers.get("Content-Length") <= SHOWN_BYTES) {
    return card("Result", h("pre", { tabindex: 0 }, JSON.stringify(await response.json(), null, 2)));
  }
  response.body.cancel();
  return card(null, empty("The result is too long to show here; download it instead."));
}
