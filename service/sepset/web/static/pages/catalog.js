// The models or the datasets: a list to search.

import { canWrite, get } from "../api.js";
import { fill, h } from "../dom.js";
import { path, remember, withQuery } from "../urls.js";
import { badge, card, heading, latestOnly, listing, problem, select } from "../widgets.js";
import { KINDS, capitalized, summary, when } from "../wording.js";
import { uploadButton } from "./upload.js";

export function tagLinks(collection, tags) {
  return tags.map((tag) => h("a.badge.plain", { href: withQuery(path`#/${collection}`, { tag }) }, tag));
}

export async function catalogPage({ parts: [collection], query, signal }) {
  const columns = {
    Name: ({ name, description, message, tags }) => [
      h("div.row", h("a.title", { href: path`#/${collection}/${name}` }, name), tagLinks(collection, tags)),
      h("p.muted.clamped", description || message),
    ],
    Content: (entry) => h("span.unbroken", summary(entry.summary)),
    Version: ({ version, aliases }) =>
      h(
        "div.row",
        `v${version}`,
        Object.entries(aliases).map(([alias, at]) => badge(`${alias} → v${at}`, "blue")),
      ),
    Updated: ({ created, author }) => [when(created), h("p.muted", author)],
  };
  const results = card(null);
  const search = latestOnly(signal, async (signal) => {
    const wanted = Object.fromEntries([...new FormData(filters)].map(([name, value]) => [name, value.trim()]));
    const hint = Object.values(wanted).some(Boolean) ? "Nothing matches." : `There are no ${collection} yet.`;
    remember(wanted);
    try {
      fill(results, listing(columns, await get(path`/v1/${collection}`, wanted, signal), hint));
    } catch (error) {
      if (!signal.aborted) fill(results, problem(error));
    }
  });
  const box = (name, label) =>
    h("input", { type: "search", name, value: query.get(name), placeholder: label, "aria-label": label });
  const filters = h(
    "form.filters",
    { role: "search", oninput: search, onsubmit: (event) => event.preventDefault() },
    box("q", "Search names and descriptions"),
    box("tag", "Tag"),
    collection === "models" && [
      box("variable", "Has the variable"),
      select({ name: "kind", "aria-label": "Kind" }, { "": "Any kind", ...KINDS }, query.get("kind")),
    ],
  );
  await search();
  return [heading(capitalized(collection), { actions: canWrite() && uploadButton(collection) }), filters, results];
}
