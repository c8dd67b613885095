// One model: its heading, and a tab for each thing to do with it.

import { get } from "../api.js";
import { h } from "../dom.js";
import { go, path, withQuery } from "../urls.js";
import { select } from "../widgets.js";
import { compareTab } from "./compare.js";
import { contractsTab } from "./contracts.js";
import { entryHeading, versionsCard } from "./entry.js";
import { exploreTab } from "./explore.js";
import { exportButton } from "./export.js";
import { runTab } from "./run.js";

/** Each is a function from `{entry, model, choices, query, signal}` to its content. `model` is the chosen version. */
const TABS = new Map([
  ["", ["Explore", exploreTab]],
  ["run", ["Run", runTab]],
  ["versions", ["Versions", versionsTab]],
  ["compare", ["Compare", compareTab]],
  ["contracts", ["Contracts", contractsTab]],
]);

export async function modelPage({ parts: [, name, tab = ""], query, signal }) {
  const [entry, { items: history }] = await Promise.all([
    get(path`/v1/models/${name}`),
    get(path`/v1/models/${name}/versions`),
  ]);
  const model = await chosenVersion(entry, history, query.get("version"));
  const addressOf = (tab, version) => withQuery(path`#/models/${name}/${tab}`.replace(/\/$/, ""), { version });
  const choices = [...new Set([...history, model].map(({ version }) => version))].map((version) => [
    version,
    labelOf(entry, version),
  ]);
  const onchange = ({ target }) => go(addressOf(tab, target.value));
  const link = ([key, [label]]) =>
    h("a", { href: addressOf(key, query.get("version")), "aria-current": key === tab ? "page" : null }, label);
  const [, content] = TABS.get(tab) ?? TABS.get("");
  return [
    entryHeading(
      "models",
      entry,
      model,
      select({ "aria-label": "Version", onchange }, choices, model.version),
      exportButton(model),
    ),
    h("nav.tabs", { "aria-label": "Model" }, [...TABS].map(link)),
    await content({ entry, model, choices, query, signal }),
  ];
}

async function chosenVersion(entry, history, wanted) {
  const number = Number(Object.hasOwn(entry.aliases, wanted) ? entry.aliases[wanted] : (wanted ?? entry.version));
  const older = async () =>
    (await get(path`/v1/models/${entry.name}/versions`, { before: number + 1, limit: 1 })).items;
  const matches = ({ version }) => version === number;
  const found = history.find(matches) ?? (number >= 1 && (await older()).find(matches));
  if (!found)
    throw new Error(`${entry.name} has no version or alias ${wanted}; its latest version is ${entry.version}.`);
  const address = path`/v1/models/${entry.name}/versions/${number}`;
  return { ...found, address, reference: `${entry.name}@${number}` };
}

function labelOf(entry, version) {
  const aliases = Object.keys(entry.aliases).filter((alias) => entry.aliases[alias] === version);
  return [`v${version}`, ...(version === entry.version ? ["latest"] : []), ...aliases].join(" · ");
}

function versionsTab({ entry }) {
  const changes = (version) =>
    h("a.button.small", { href: path`#/models/${entry.name}/compare?version=${version}` }, "Changes");
  return versionsCard("models", entry, (version) => version > 1 && changes(version));
}
