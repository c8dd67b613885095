// A model's picture beside a question about it.
//
// A question has a `title` and an `element`; `pick(name, key)` for a chosen variable; `state`, which the address keeps;
// `marks`, which the picture draws; and `answer(signal, drawn)`, where `drawn` promises the variables in the picture.

import { fill, h, refill } from "../dom.js";
import { Picture } from "../picture.js";
import { BlanketQuestion } from "../questions/blanket.js";
import { IndependenceQuestion } from "../questions/independence.js";
import { MarginalsQuestion } from "../questions/marginals.js";
import { remember } from "../urls.js";
import { latestOnly, problem, select } from "../widgets.js";

const LIMITS = [64, 150, 300];

export function exploreTab({ model, query, signal }) {
  const view = { around: query.get("around"), limit: query.get("limit"), unroll: query.has("unroll") };
  const failure = h("div");
  const modes = h("div.segments", { role: "group", "aria-label": "Question" });
  const panel = h("div.question");
  const names = h("datalist", { id: "variables" });

  const update = latestOnly(signal, async (signal) => {
    const question = questions[mode];
    remember({ version: query.get("version"), ask: mode !== "independence" && mode, ...question.state, ...view });
    const drawn = picture.show(model, { ...view, ...question.marks }, signal).then(() => picture.variables);
    const outcomes = await Promise.allSettled([drawn, question.answer(signal, drawn)]);
    if (signal.aborted) return;
    const error = outcomes.find(({ reason }) => reason)?.reason;
    fill(failure, error && problem(error));
    fill(
      names,
      picture.variables.map((value) => h("option", { value })),
    );
    unroll.hidden = !view.unroll && !picture.element.querySelector(".plate");
  });

  const shared = { model, query, update };
  const questions = {
    __proto__: null,
    independence: new IndependenceQuestion(shared),
    blanket: new BlanketQuestion(shared),
    marginals: new MarginalsQuestion(shared),
  };
  let mode;

  function choose(wanted) {
    mode = wanted in questions ? wanted : "independence";
    const button = ([key, { title }]) =>
      h("button", { "data-key": key, "aria-pressed": key === mode, onclick: () => choose(key) }, title);
    refill(modes, Object.entries(questions).map(button));
    fill(panel, questions[mode].element);
    update();
  }

  function look(change) {
    Object.assign(view, change);
    update();
  }

  /** A large model moves to the variable that is typed. A misspelt name changes nothing. */
  async function find(event) {
    event.preventDefault();
    const name = finder.value;
    try {
      if (!picture.variables.includes(name)) {
        await picture.show(model, { ...view, around: name }, signal);
        if (isLarge) view.around = name;
      }
      finder.value = "";
      questions[mode].pick(name);
    } catch (error) {
      fill(failure, problem(error));
    }
  }

  const isLarge = model.summary.variables > LIMITS[0];
  const finder = h("input", {
    list: "variables",
    required: true,
    autocomplete: "off",
    placeholder: "Find a variable",
    "aria-label": "Find a variable",
  });
  const unroll = h(
    "label.row",
    { hidden: true },
    h("input", { type: "checkbox", checked: view.unroll, onchange: ({ target }) => look({ unroll: target.checked }) }),
    "Unroll plates",
  );
  const limits = select(
    { "aria-label": "Most variables to draw", onchange: ({ target }) => look({ limit: target.value }) },
    LIMITS.map((limit) => [limit, `Up to ${limit}`]),
    view.limit,
  );
  const centering = h(
    "button.small",
    {
      "aria-pressed": false,
      title: "Then click a variable",
      onclick: () => (centering.ariaPressed = centering.ariaPressed !== "true"),
    },
    "Centre on…",
  );
  const picture = new Picture({
    tools: [h("form", { onsubmit: find }, finder, names), isLarge && [limits, centering], unroll],
    onPick(name, key) {
      if (centering.ariaPressed !== "true") return questions[mode].pick(name, key);
      centering.ariaPressed = false;
      look({ around: name });
    },
  });
  choose(query.get("ask"));
  return h("div.explore", picture.element, h("aside.card", modes, failure, panel));
}
