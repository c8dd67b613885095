// Which variables shield these from all the rest?

import { ask } from "../api.js";
import { fill, h, refill } from "../dom.js";
import { verdict } from "../widgets.js";
import { counted, variables } from "../wording.js";
import { chips, clearButton } from "./chips.js";

const ROLES = {
  parents: "Parents",
  children: "Children",
  co_parents: "Co-parents",
  neighbors: "Neighbours",
  through_hidden: "Through hidden variables",
};
const SHOWN_NAMES = 100;

export class BlanketQuestion {
  title = "Blanket";
  element = h("div.answer", { "aria-live": "polite" });

  constructor({ model, query, update }) {
    Object.assign(this, { model, update, targets: new Set(query.getAll("blanket")) });
  }

  get state() {
    return { blanket: [...this.targets] };
  }

  get marks() {
    return this.state;
  }

  pick(name, key) {
    if (key) return;
    if (!this.targets.delete(name)) this.targets.add(name);
    this.update();
  }

  async answer(signal) {
    if (!this.targets.size)
      return fill(this.element, h("p.muted", "Click one or more variables to see their Markov blanket."));
    const clear = () => {
      this.targets.clear();
      this.update();
    };
    const chosen = h(
      "div.row.spread",
      h(
        "div.row",
        chips(this.targets, (name) => this.pick(name)),
      ),
      clearButton(clear),
    );
    refill(this.element, chosen);
    const result = await ask("blanket", { model: this.model.reference, variables: [...this.targets] }, signal);
    const meaning = h("p", "Once these are observed, no other observed variable says anything more about the target.");
    const members = Object.entries(ROLES)
      .filter(([role]) => result[role]?.length)
      .map(([role, label]) => [
        h("dt", label),
        h("dd", variables(result[role].slice(0, SHOWN_NAMES)), result[role].length > SHOWN_NAMES && ", …"),
      ]);
    refill(
      this.element,
      chosen,
      verdict("green", `A blanket of ${counted(result.blanket.length, "variable")}`, meaning),
      h("dl", members),
    );
  }
}
