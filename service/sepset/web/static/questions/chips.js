// The variables that a question is about, each of which can be taken out again.

import { h } from "../dom.js";
import { variable } from "../wording.js";

export function chips(names, remove) {
  return [...names].map((name) =>
    h("span.chip", variable(name), h("button", { "aria-label": `Remove ${name}`, onclick: () => remove(name) }, "×")),
  );
}

export function clearButton(onclick) {
  return h("button.small.quiet", { "data-key": "clear", onclick }, "Clear");
}
