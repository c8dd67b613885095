// An enumeration, a page at a time.

import { get } from "../api.js";
import { fill, h } from "../dom.js";
import { modelPage, remember, urlOf } from "../urls.js";
import { card, empty, latestOnly, problem, table } from "../widgets.js";
import { counted, statement, whole } from "../wording.js";

const PAGE = 50;

export async function enumerationResult({ job, query, signal }) {
  const { count, counts_by_size: sizes } = await get(job.outputs.result, {}, signal);
  if (!count) return card(null, empty("The model implies no such statement."));
  const pages = Math.ceil(count / PAGE);
  const list = h("div", { "aria-live": "polite" });

  const turnTo = latestOnly(signal, async (signal, wanted) => {
    const page = (number.value = Math.min(Math.max(Math.floor(wanted) || 1, 1), pages));
    const offset = (page - 1) * PAGE;
    [previous.ariaDisabled, next.ariaDisabled] = [page === 1, page === pages];
    remember({ page: page > 1 && page });
    const item = (found) =>
      h("li", job.model ? h("a", { href: modelPage(job.model, found) }, statement(found)) : statement(found));
    try {
      const { statements } = await get(job.outputs.statements, { offset, limit: PAGE }, signal);
      fill(
        list,
        h("p.muted", `${whole(offset + 1)} to ${whole(offset + statements.length)}`),
        h("ul.statements", statements.map(item)),
      );
    } catch (error) {
      if (!signal.aborted) fill(list, problem(error));
    }
  });

  const number = h("input.page", {
    type: "number",
    min: 1,
    max: pages,
    "aria-label": "Page",
    onchange: () => turnTo(number.value),
  });
  const previous = h("button.small", { onclick: () => turnTo(Number(number.value) - 1) }, "Previous");
  const next = h("button.small", { onclick: () => turnTo(Number(number.value) + 1) }, "Next");
  const download = (name) =>
    h(
      "a.button.small",
      { href: urlOf(job.outputs[`statements.${name}`]), download: `statements.${name}` },
      name.toUpperCase(),
    );
  await turnTo(query.get("page"));
  return h(
    "div.enumeration",
    card(
      null,
      h(
        "div.row.spread",
        h("h2", counted(count, "statement")),
        h("div.row", previous, number, h("span.muted", `of ${whole(pages)}`), next),
      ),
      list,
    ),
    card(
      null,
      table(
        { Given: ([size]) => counted(size, "variable"), "#Statements": ([, count]) => whole(count) },
        Object.entries(sizes),
      ),
      h("div.row", "Download all", ["csv", "ndjson"].map(download)),
    ),
  );
}
