// Whether the data agree with the model, and where they do not.

import { get } from "../api.js";
import { h } from "../dom.js";
import { modelPage } from "../urls.js";
import { card, table, verdict } from "../widgets.js";
import { counted, decimal, statement, variable, whole } from "../wording.js";
import { plotCard } from "./plot.js";

const SHOWN_ROWS = 100;

export async function dataCheckResult({ job, signal }) {
  const [result, plot] = await Promise.all([
    get(job.outputs.result, {}, signal),
    plotCard("Effects", job, [{}], signal),
  ]);
  const linked = (row) =>
    job.model
      ? h("a", { href: modelPage(job.model, { x: row.x, y: row.y, given: row.given }) }, statement(row))
      : statement(row);
  const violations = {
    Statement: linked,
    "Missing edge": ({ missing_edge: [tail, head] }) => h("span", variable(tail), " — ", variable(head)),
    "#Effect": ({ effect }) => decimal(effect, 2),
    "#Adjusted p": (row) => (row.adjusted_p_value ? decimal(row.adjusted_p_value, 2) : "< 1e−300"),
  };
  const section = (title, columns, rows) =>
    rows.length > 0 &&
    card(
      rows.length > SHOWN_ROWS ? `${title}: the first ${SHOWN_ROWS}` : title,
      table(columns, rows.slice(0, SHOWN_ROWS)),
    );
  const rejected = section(
    "Violations",
    violations,
    result.results.filter(({ violated }) => violated),
  );
  const untested = result.results.filter(({ testable }) => !testable);
  return [
    verdictOf(result),
    h("div.columns.wide", result.tested > 0 && plot, rejected),
    section("Could not be tested", { Statement: linked, Reason: ({ reason }) => reason }, untested),
  ];
}

function verdictOf({ consistent, implied, tested, violations, dataset }) {
  const counts = `The model implies ${counted(implied, "statement")}; ${whole(tested)} could be tested on ${dataset.name}@${dataset.version}.`;
  if (consistent === null) return verdict("orange", "Nothing could be tested", h("p", counts));
  return consistent
    ? verdict("green", "The data agree with the model", h("p", counts))
    : verdict("red", `The data reject ${counted(violations, "statement")}`, h("p", counts));
}
