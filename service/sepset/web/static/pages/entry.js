// What the pages of a model and of a dataset share: the heading, the versions and their aliases.

import { call, canWrite, get } from "../api.js";
import { h } from "../dom.js";
import { path, reload } from "../urls.js";
import { card, field, heading, listing, prompt } from "../widgets.js";
import { capitalized, summary, when } from "../wording.js";
import { tagLinks } from "./catalog.js";
import { uploadButton } from "./upload.js";

export function entryHeading(collection, entry, version, ...actions) {
  const description = entry.description || version.message;
  return heading(entry.name, {
    above: h("a", { href: path`#/${collection}` }, capitalized(collection)),
    below: [
      h("div.row.muted", summary(version.summary), tagLinks(collection, entry.tags)),
      description && h("p.description.clamped", { title: description }, description),
    ],
    actions: [actions, canWrite() && [editButton(collection, entry), uploadButton(collection, entry.name)]],
  });
}

/** `links` gives a version's further links. */
export async function versionsCard(collection, entry, links = () => []) {
  const address = path`/v1/${collection}/${entry.name}`;
  const aliasesOf = (version) => Object.keys(entry.aliases).filter((alias) => entry.aliases[alias] === version);
  const columns = {
    Version: ({ version }) =>
      h("a.title", { href: path`#/${collection}/${entry.name}?version=${version}` }, `v${version}`),
    Message: ({ message, summary: facts }) => [message && h("p.clamped", message), h("p.muted", summary(facts))],
    Aliases: ({ version }) =>
      h(
        "div.row",
        aliasesOf(version).map((alias) => aliasChip(address, alias)),
      ),
    Digest: ({ digest }) => h("code", { title: digest }, digest.slice(0, 10)),
    Pushed: ({ created, author }) => [when(created), h("p.muted", author)],
    "": ({ version }) => h("div.row.end", links(version), canWrite() && aliasButton(address, version)),
  };
  return card(null, listing(columns, await get(`${address}/versions`)));
}

function editButton(collection, { name, description, tags }) {
  const fields = () => [
    field("Description", h("textarea", { name: "description", rows: 3 }, description)),
    field("Tags", h("input", { name: "tags", value: tags.join(" ") }), "Separated by spaces or commas."),
  ];
  const save = ({ description, tags }) =>
    call("PATCH", path`/v1/${collection}/${name}`, { body: { description, tags: tags.match(/[^\s,]+/g) ?? [] } }).then(
      reload,
    );
  return h("button", { onclick: () => prompt(`Describe ${name}`, "Save", fields(), save) }, "Edit");
}

function aliasButton(address, version) {
  const input = () =>
    field(
      "Alias",
      h("input", { name: "alias", required: true, placeholder: "prod" }),
      "One that exists is moved here.",
    );
  const move = ({ alias }) => call("PUT", address + path`/aliases/${alias.trim()}`, { body: { version } }).then(reload);
  return h(
    "button.small",
    { onclick: () => prompt(`Point an alias at version ${version}`, "Set alias", input(), move) },
    "Set alias",
  );
}

function aliasChip(address, alias) {
  const remove = () => call("DELETE", address + path`/aliases/${alias}`).then(reload);
  const onclick = () =>
    prompt(`Remove the alias ${alias}`, "Remove", h("p", "Requests that name it will fail."), remove);
  return h(
    "span.badge.blue",
    alias,
    canWrite() && h("button", { onclick, "aria-label": `Remove the alias ${alias}` }, "×"),
  );
}
