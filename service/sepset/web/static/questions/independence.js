// Is X independent of Y, given what is observed?

import { ask } from "../api.js";
import { fill, h, refill } from "../dom.js";
import { progressOf } from "../progress.js";
import { verdict } from "../widgets.js";
import { statement, variable } from "../wording.js";
import { chips, clearButton } from "./chips.js";

const SLOTS = { x: "X", y: "Y", given: "Observed" };
const KEYS = { x: "x", y: "y", o: "given" };
const PROMPTS = { x: "Click a variable to make it X.", y: "Now click Y." };
const SHOWN_STEPS = 30;

export class IndependenceQuestion {
  title = "Independence";
  #slots = h("div.slots");
  #answer = h("div.answer", { "aria-live": "polite" });
  element = [this.#slots, this.#answer];

  constructor({ model, query, update }) {
    Object.assign(this, { model, update });
    this.sets = Object.fromEntries(Object.keys(SLOTS).map((slot) => [slot, new Set(query.getAll(slot))]));
    this.active = this.#firstEmpty ?? "given";
  }

  get state() {
    return Object.fromEntries(Object.entries(this.sets).map(([slot, names]) => [slot, [...names]]));
  }

  get marks() {
    return this.state;
  }

  get #firstEmpty() {
    return ["x", "y"].find((slot) => !this.sets[slot].size);
  }

  /** A click takes a chosen variable out, and puts any other in the active slot. A key names the slot. */
  pick(name, key) {
    const slot = key ? KEYS[key] : this.active;
    if (!slot) return;
    const before = Object.keys(SLOTS).find((each) => this.sets[each].delete(name));
    if (key ? before !== slot : !before) this.sets[slot].add(name);
    if (before || this.sets[slot].size === 1) this.active = this.#firstEmpty ?? "given";
    this.update();
  }

  async answer(signal) {
    refill(
      this.#slots,
      Object.entries(SLOTS).map(([slot, label]) => this.#slot(slot, label)),
    );
    if (this.#firstEmpty) return fill(this.#answer, h("p.muted", PROMPTS[this.#firstEmpty]), keysHint());
    const request = { model: this.model.reference, statements: [this.state] };
    try {
      const { results } = await ask("independence", request, signal, (job) => fill(this.#answer, progressOf(job)));
      const invitation = h("p.muted", "Click other variables to observe them.");
      refill(
        this.#answer,
        h(
          "div.row.spread",
          invitation,
          clearButton(() => this.#clear()),
        ),
        proofOf(results[0]),
      );
    } catch (error) {
      if (!signal.aborted) fill(this.#answer);
      throw error;
    }
  }

  #slot(slot, label) {
    const onchange = () => (this.active = slot);
    const radio = h("input", {
      type: "radio",
      name: "slot",
      "data-key": slot,
      checked: slot === this.active,
      onchange,
    });
    return h(
      `div.slot.${slot}`,
      h("label", radio, label),
      h(
        "div.row",
        chips(this.sets[slot], (name) => this.pick(name)),
      ),
    );
  }

  #clear() {
    for (const names of Object.values(this.sets)) names.clear();
    this.active = "x";
    this.update();
  }
}

function keysHint() {
  const [x, y, o] = ["X", "Y", "O"].map((key) => h("kbd", key));
  return h("p.muted.keys", "By keyboard: move in the picture with the arrows, and press ", x, ", ", y, " or ", o, ".");
}

function proofOf(proof) {
  const [tone, title] = proof.independent ? ["green", "Independent"] : ["orange", "Not independent"];
  const steps =
    proof.path?.length <= SHOWN_STEPS && h("ol.steps", { "aria-label": "The open path" }, proof.path.map(stepOf));
  return [verdict(tone, title, statement(proof, proof.independent), h("p", proof.explanation)), steps];
}

function stepOf({ variable: name, junction, opened_by: opener }) {
  const opened = opener && (opener === name ? ", observed" : [", opened by ", variable(opener)]);
  return h("li", variable(name), junction && h("small", junction, opened));
}
