// What consumers rely on in a model, and whether it holds.

import { call, canWrite, get, session } from "../api.js";
import { h } from "../dom.js";
import { path, reload } from "../urls.js";
import { badge, card, empty, field, prompt, select } from "../widgets.js";
import { statement, variable, variables, when } from "../wording.js";

const SHOWN_CLAUSES = 50;
const either = (written) =>
  typeof written === "string" ? h("span.statement", written.replace("_||_", "⊥")) : statement(written);
const edge = ([tail, head]) => [variable(tail), " → ", variable(head)];
const CLAUSES = {
  independent: ["Must hold", either],
  dependent: ["Must not hold", either],
  required_edges: ["Required edges", edge],
  forbidden_edges: ["Forbidden edges", edge],
  states: ["States", ([name, states]) => [variable(name), ": ", variables(states)]],
  blankets: [
    "Blankets",
    ({ variable: name, within, max_size: most }) => [
      variable(name),
      within && [" within ", variables(within)],
      most !== undefined && `, at most ${most}`,
    ],
  ],
  adjustments: [
    "Adjustment sets",
    ({ exposure, outcome, given, effect = "total" }) => [
      `${effect} effect of `,
      edge([exposure, outcome]),
      ": ",
      given.length > 0 ? variables(given) : "nothing",
    ],
  ],
  posteriors: ["Posteriors", posterior],
};

export async function contractsTab({ entry }) {
  const address = path`/v1/models/${entry.name}/contracts`;
  const { items } = await get(address);
  const contracts = [];
  for (const { owner } of items) contracts.push(await get(address + path`/${owner}`));
  const isNew = canWrite() && !items.some(({ owner }) => owner === session.name);
  const register = h(
    "button.primary",
    { onclick: () => edit(entry, address, { owner: session.name, terms: {} }) },
    "Register a contract",
  );
  return [
    h(
      "div.row.spread",
      h("p.muted", "A push or an alias move that would break a contract is refused."),
      isNew && register,
    ),
    contracts.length
      ? contracts.map((contract) => contractCard(entry, address, contract))
      : card(null, empty("No contract guards this model yet.")),
  ];
}

function contractCard(entry, address, contract) {
  const { owner, guards, terms, passed, violations, updated } = contract;
  const withdraw = () =>
    prompt(`Withdraw the contract of ${owner}`, "Withdraw", h("p", "Its clauses will no longer guard the model."), () =>
      call("DELETE", address + path`/${owner}`).then(reload),
    );
  const isOwn = canWrite() && (session.role === "admin" || session.name === owner);
  const buttons =
    isOwn &&
    h(
      "div.row",
      h("button.small", { onclick: () => edit(entry, address, contract) }, "Edit"),
      h("button.small", { onclick: withdraw }, "Withdraw"),
    );
  const groups = Object.entries(CLAUSES).map(([kind, [label, show]]) => {
    const clauses = kind === "states" ? Object.entries(terms.states ?? {}) : (terms[kind] ?? []);
    const lines = clauses.slice(0, SHOWN_CLAUSES).map((clause) => h("div", show(clause)));
    return clauses.length > 0 && [h("dt", label), h("dd", lines, clauses.length > SHOWN_CLAUSES && "…")];
  });
  return card(
    null,
    h(
      "div.row.spread",
      h(
        "div.row",
        h("h2", owner),
        passed ? badge("holds", "green") : badge("broken", "red"),
        h("span.muted", `guards ${guards} · `, when(updated)),
      ),
      buttons,
    ),
    terms.description && h("p", terms.description),
    h("dl", groups),
    !passed &&
      h(
        "ul.problem",
        violations.map(({ detail }) => h("li", detail)),
      ),
  );
}

function posterior({ variable: name, state, evidence = {}, do: setting = {}, min, max }) {
  const equations = (values) => Object.entries(values).map((pair) => pair.join(" = "));
  const given = [...equations(setting).map((equation) => `do(${equation})`), ...equations(evidence)];
  const condition = given.length > 0 && [" | ", variables(given)];
  if (state === undefined) return [`${min ?? "−∞"} ≤ E(`, variable(name), condition, `) ≤ ${max ?? "∞"}`];
  return [`${min ?? 0} ≤ P(`, variable(`${name} = ${state}`), condition, `) ≤ ${max ?? 1}`];
}

/** The form edits the statements that are written as text. Every other clause is kept as it is. */
function edit(entry, address, { owner, guards, terms }) {
  const isText = (clause) => typeof clause === "string";
  const lines = (name) =>
    h("textarea", { name, rows: 3, placeholder: "A, B _||_ C | D" }, terms[name]?.filter(isText).join("\n"));
  const fields = [
    field("Guards", select({ name: "guards" }, ["latest", ...Object.keys(entry.aliases)], guards)),
    field("Statements that must hold", lines("independent"), "One to a line."),
    field("Statements that must not hold", lines("dependent")),
    field("Why it matters", h("input", { name: "description", value: terms.description })),
  ];
  prompt(`The contract of ${owner}`, "Register", fields, (values) => {
    const merged = (kind) => [
      ...values[kind].split("\n").filter((line) => line.trim()),
      ...(terms[kind] ?? []).filter((clause) => !isText(clause)),
    ];
    const body = { ...terms, ...values, independent: merged("independent"), dependent: merged("dependent") };
    return call("PUT", address + path`/${owner}`, { body }).then(reload);
  });
}
