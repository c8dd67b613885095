// One dataset: its columns and its versions.

import { get } from "../api.js";
import { h } from "../dom.js";
import { path } from "../urls.js";
import { card, table } from "../widgets.js";
import { variable, variables, whole } from "../wording.js";
import { entryHeading, versionsCard } from "./entry.js";

const SHOWN_LEVELS = 12;

const COLUMNS = {
  Column: ({ name }) => variable(name),
  Type: ({ type }) => type,
  Levels: ({ levels = [], level_count }) =>
    h("span", variables(levels.slice(0, SHOWN_LEVELS)), level_count > SHOWN_LEVELS && `, … (${whole(level_count)})`),
  "#Missing": ({ missing }) => whole(missing),
};

export async function datasetPage({ parts: [, name], query }) {
  const entry = await get(path`/v1/datasets/${name}`);
  const version = await get(path`/v1/datasets/${name}/versions/${query.get("version") ?? entry.version}`);
  return [
    entryHeading("datasets", entry, version),
    card(`Columns of version ${version.version}`, table(COLUMNS, version.columns)),
    await versionsCard("datasets", entry),
  ];
}
