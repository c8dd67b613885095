// The parts that several pages are made of.

import { get } from "./api.js";
import { fill, h } from "./dom.js";

export function heading(title, { above, below, actions } = {}) {
  return h("div.heading", h("div", above && h("p.above", above), h("h1", title), below), h("div.row", actions));
}

export const card = (title, ...content) => h("section.card", title && h("h2", title), content);

export const badge = (text, tone = "plain") => h(`span.badge.${tone}`, text);

export const empty = (...content) => h("p.empty", content);

export const verdict = (tone, title, ...content) => h(`div.verdict.${tone}`, h("strong", title), content);

export function problem(error) {
  if (error.name === "AbortError") return null;
  const violations = error.violations?.map(({ owner, detail }) => h("li", owner && h("strong", owner, ": "), detail));
  return h(
    "div.problem",
    { role: "alert" },
    violations ? ["This would break a contract.", h("ul", violations)] : error.message,
  );
}

export function field(label, control, hint) {
  return h("label.field", h("span", label), control, hint && h("small", hint));
}

/** `choices` maps each value to its label, or lists values that are their own labels. */
export function select(properties, choices, chosen) {
  const pairs = Array.isArray(choices)
    ? choices.map((choice) => [choice, choice].flat().slice(0, 2))
    : Object.entries(choices);
  const options = pairs.map(([value, label]) =>
    h("option", { value, selected: String(value) === String(chosen) }, label),
  );
  return h("select", properties, options);
}

/** `send` gets the fields by name, and the button that was pressed. What it throws is shown above the buttons. */
export function form(send, fields, buttons) {
  const outcome = h("div");
  async function onsubmit(event) {
    event.preventDefault();
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    fill(outcome);
    try {
      await send(Object.fromEntries(new FormData(element)), event.submitter);
    } catch (error) {
      fill(outcome, problem(error));
    }
    element.ariaBusy = null;
  }
  const element = h("form", { onsubmit }, fields, outcome, h("div.row.buttons", buttons));
  return element;
}

/** Open a dialog, which closes with its page. Returns it. */
export function dialog(title, ...content) {
  const element = h("dialog", { "aria-label": title, onclose: () => element.remove() }, h("h2", title), content);
  document.querySelector("main").append(element);
  element.showModal();
  return element;
}

export function closeButton(label = "Cancel") {
  return h("button", { type: "button", onclick: ({ target }) => target.closest("dialog").close() }, label);
}

/** A form in a dialog, which closes once `send` has succeeded. */
export function prompt(title, action, fields, send) {
  const submit = async (values) => {
    await send(values);
    element.close();
  };
  const element = dialog(title, form(submit, fields, [closeButton(), h("button.primary", action)]));
}

/** A button whose failure is shown in a dialog. */
export function action(label, perform, properties = {}) {
  const onclick = () =>
    perform().catch((error) => dialog(label, problem(error), h("div.row.buttons", closeButton("Close"))));
  return h("button.small", { type: "button", onclick, ...properties }, label);
}

/** `columns` maps each heading to a function of the item. A heading that starts with "#" is over numbers. */
export function table(columns, items) {
  const headings = Object.keys(columns).map((name) => h(cellOf("th", name), name.replace("#", "")));
  return h("div.table", h("table", h("thead", h("tr", headings)), h("tbody", rows(columns, items))));
}

/** A table of one of the API's lists, with a button for its next page. */
export function listing(columns, page, whenEmpty) {
  if (!page.items.length) return empty(whenEmpty);
  const element = table(columns, page.items);
  const more = action("Show more", async () => {
    page = await get(page.next);
    element.querySelector("tbody").append(...rows(columns, page.items));
    more.parentElement.hidden = !page.next;
  });
  return [element, h("p.more", { hidden: !page.next }, more)];
}

/** Return a function that runs `work(signal)` and aborts the run before it. `pageSignal` aborts them all. */
export function latestOnly(pageSignal, work) {
  let controller;
  return (...values) => {
    if (pageSignal.aborted) return undefined;
    controller?.abort();
    controller = new AbortController();
    return work(AbortSignal.any([pageSignal, controller.signal]), ...values);
  };
}

function rows(columns, items) {
  const cells = (item) =>
    Object.entries(columns).map(([name, cell]) =>
      h(cellOf("td", name), { "data-label": name.replace("#", "") }, cell(item)),
    );
  return items.map((item) => h("tr", cells(item)));
}

const cellOf = (tag, name) => (name.startsWith("#") ? `${tag}.number` : tag);
