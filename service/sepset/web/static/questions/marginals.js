// How likely is each state of the variables in the picture, given some evidence?

import { ask } from "../api.js";
import { fill, h, refill } from "../dom.js";
import { progressOf } from "../progress.js";
import { decimal, variable } from "../wording.js";
import { chips, clearButton } from "./chips.js";

const SHOWN_STATES = 100;

export class MarginalsQuestion {
  title = "Marginals";
  #summary = h("div.answer", { "aria-live": "polite" });
  #list = h("div.marginals");
  #bars = new Map();
  element = [this.#summary, this.#list];

  constructor({ model, query, update }) {
    const states = query.getAll("state");
    const evidence = new Map(
      query
        .getAll("given")
        .slice(0, states.length)
        .map((name, at) => [name, states[at]]),
    );
    Object.assign(this, { model, update, evidence });
  }

  get state() {
    return { ...this.marks, state: [...this.evidence.values()] };
  }

  get marks() {
    return { given: [...this.evidence.keys()] };
  }

  /** A click in the picture steps through a variable's states, and then leaves it unobserved again. */
  pick(name, key) {
    if (key) return;
    const bars = this.#bars.get(name);
    bars?.element.scrollIntoView({ block: "nearest", container: "nearest" });
    this.#observe(name, bars?.states[bars.states.indexOf(this.evidence.get(name)) + 1]);
  }

  async answer(signal, drawn) {
    if (!this.model.summary.has_numbers)
      return fill(this.#summary, h("p.muted", "This model is a bare graph, so it has no probabilities."));
    const names = [...new Set(await drawn)];
    this.#summarize();
    const unknown = names.filter((name) => !this.#bars.has(name));
    if (unknown.length) {
      const { marginals, moments } = await this.#ask({ variables: unknown }, signal);
      for (const name of unknown) {
        const [Kind, priors] = Object.hasOwn(marginals, name) ? [Bars, marginals] : [Moments, moments];
        this.#bars.set(name, new Kind(name, priors[name], (state) => this.#observe(name, state)));
      }
    }
    const elements = names.map((name) => this.#bars.get(name).element);
    // Elements that stay in the page are the ones whose bars can be seen to move.
    if (elements.length !== this.#list.children.length || elements.some((element) => !element.isConnected))
      fill(this.#list, elements);
    this.#list.classList.add("stale");
    const result = this.evidence.size
      ? await this.#ask({ variables: names, evidence: Object.fromEntries(this.evidence) }, signal)
      : {};
    const posteriors = new Map(Object.entries({ ...result.marginals, ...result.moments }));
    for (const name of names) this.#bars.get(name).show(posteriors.get(name), this.evidence.get(name));
    this.#list.classList.remove("stale");
    this.#summarize(result.log_evidence);
  }

  async #ask(request, signal) {
    const report = (job) => fill(this.#summary, progressOf(job));
    try {
      return await ask("marginals", { model: this.model.reference, ...request }, signal, report);
    } catch (error) {
      // The bars cannot show evidence that was refused, so list it, to be taken back piece by piece.
      if (!signal.aborted)
        fill(
          this.#summary,
          h(
            "div.row",
            chips(this.evidence.keys(), (name) => this.#observe(name)),
          ),
        );
      throw error;
    }
  }

  #observe(name, state) {
    if (state === undefined || state === this.evidence.get(name)) this.evidence.delete(name);
    else this.evidence.set(name, state);
    this.update();
  }

  #summarize(logEvidence) {
    const clear = () => {
      this.evidence.clear();
      this.update();
    };
    const isNumber = (name) => this.#bars.get(name) instanceof Moments;
    const measure = [...this.evidence.keys()].some(isNumber) ? "density" : "probability";
    const chance = logEvidence === undefined ? "" : `The evidence has ${measure} ${decimal(Math.exp(logEvidence))}. `;
    const hint = [...this.#bars.keys()].some(isNumber) ? "Click a state, or type a number," : "Click a state";
    const hasBars = !this.#bars.size || ![...this.#bars.keys()].every(isNumber);
    const text = this.evidence.size ? `${chance}${hasBars ? "Ticks mark the priors." : ""}` : `${hint} to observe it.`;
    refill(this.#summary, h("div.row.spread.steady", h("p.muted", text), this.evidence.size > 0 && clearButton(clear)));
  }
}

/** One variable's bars, each a button that observes its state. */
class Bars {
  constructor(name, prior, observe) {
    this.prior = prior;
    this.states = Object.keys(prior).slice(0, SHOWN_STATES);
    this.buttons = this.states.map((state) => {
      const button = h(
        "button.bar",
        { onclick: () => observe(state) },
        h("bdi", { title: state }, state),
        h("span.track"),
        h("span.value"),
      );
      button.style.setProperty("--prior", prior[state]);
      return button;
    });
    const more = Object.keys(prior).length > SHOWN_STATES && h("p.muted", `The first ${SHOWN_STATES} states.`);
    this.element = h("div.marginal", { role: "group", "aria-label": name }, variable(name), this.buttons, more);
    this.show();
  }

  show(probabilities = this.prior, observed = undefined) {
    this.element.classList.toggle("observed", observed !== undefined);
    this.states.forEach((state, at) => {
      const [button, probability] = [this.buttons[at], probabilities[state]];
      button.ariaPressed = state === observed;
      button.style.setProperty("--share", probability);
      fill(button.lastChild, percentage(probability)).title = probability;
    });
  }
}

/** A continuous variable's mean and standard deviation, and a field that observes it. */
class Moments {
  states = [];
  #value = h("span.value");

  constructor(name, prior, observe) {
    this.prior = prior;
    this.field = h("input", {
      type: "number",
      step: "any",
      placeholder: "not observed",
      "aria-label": `The value of ${name}`,
      onchange: () => observe(this.field.value || undefined),
    });
    const row = h("div.row.spread.moments", this.#value, this.field);
    this.element = h("div.marginal", { role: "group", "aria-label": name }, variable(name), row);
    this.show();
  }

  show({ mean, variance } = this.prior, observed = undefined) {
    this.element.classList.toggle("observed", observed !== undefined);
    if (document.activeElement !== this.field) this.field.value = observed ?? "";
    fill(this.#value, `${decimal(mean, 4)} ± ${decimal(Math.sqrt(variance))}`).title = "Mean ± standard deviation";
  }
}

/** Only what is certain is shown as 0 or 100%. */
function percentage(probability) {
  if (probability > 0 && probability < 0.0005) return "<0.1%";
  return probability >= 0.9995 && probability < 1 ? ">99.9%" : `${(100 * probability).toFixed(1)}%`;
}
