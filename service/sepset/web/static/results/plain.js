// A result that has no view of its own, as JSON.

import { send } from "../api.js";
import { h } from "../dom.js";
import { card, empty } from "../widgets.js";

const SHOWN_BYTES = 200_000;

export async function plainResult({ job, signal }) {
  const text = await shortText(await send("GET", job.outputs.result, { signal }));
  if (text === null) return card(null, empty("The result is too long to show here; download it instead."));
  return card("Result", h("pre", { tabindex: 0 }, JSON.stringify(JSON.parse(text), null, 2)));
}

/** Null if the body is too long. It is counted as it comes, since a proxy that compresses it drops its length. */
async function shortText(response) {
  const reader = response.body.getReader();
  const chunks = [];
  for (let size = 0; size <= SHOWN_BYTES; size += chunks.at(-1).length) {
    const { done, value } = await reader.read();
    if (done) return new Blob(chunks).text();
    chunks.push(value);
  }
  reader.cancel();
  return null;
}
