// Uploading a file as a new model or dataset, or as the next version of one.

import { call } from "../api.js";
import { h } from "../dom.js";
import { go, path } from "../urls.js";
import { closeButton, dialog, field, prompt } from "../widgets.js";

const FILES = {
  models: "JSON, BIF, XMLBIF, NET, XDSL, DNE, DSC, UAI, dagitty, DOT, Tetrad, Gset or QUBO; gzipped or not.",
  datasets: "CSV, TSV or Parquet; gzipped or not.",
};

export function uploadButton(collection, name) {
  const label = name ? "Upload a version" : `Upload a ${collection.slice(0, -1)}`;
  return h(name ? "button" : "button.primary", { onclick: () => askForFile(label, collection, name) }, label);
}

function askForFile(title, collection, existing) {
  const name = h("input", { name: "name", required: true, value: existing, readonly: Boolean(existing) });
  const suggestName = ({ target }) =>
    (name.value ||= target.files[0]?.name.split(".")[0].replace(/[^\w-]+/g, "_") ?? "");
  const fields = [
    field("File", h("input", { name: "file", type: "file", required: true, onchange: suggestName }), FILES[collection]),
    field("Name", name, "Letters, digits, '.', '_' and '-'."),
    field("Message", h("input", { name: "message" }), "Why this version is made. Optional."),
  ];
  prompt(title, "Upload", fields, (values) => upload(collection, values, !existing));
}

async function upload(collection, { file, name, message }, mustBeNew) {
  const body = new FormData();
  body.append("file", file);
  const options = { body, query: { message }, headers: mustBeNew ? { "If-None-Match": "*" } : {} };
  const pushed = await call("POST", path`/v1/${collection}/${name.trim()}/versions`, options).catch((error) => {
    if (error.code === "stale")
      error.message = `The name ${name} is taken; choose another, or upload a version on its page.`;
    throw error;
  });
  const show = () => go(path`#/${collection}/${pushed.name}`);
  if (!pushed.warnings.length) return show();
  const warnings = h(
    "ul",
    pushed.warnings.map((warning) => h("li", warning)),
  );
  dialog(
    `Version ${pushed.version} is stored, with warnings`,
    warnings,
    h("div.row.buttons", closeButton("Continue")),
  ).addEventListener("close", show);
}
