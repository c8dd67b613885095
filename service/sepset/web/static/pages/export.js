// Downloading a version in another tool's format.

import { send } from "../api.js";
import { h } from "../dom.js";
import { closeButton, dialog, field, prompt, select } from "../widgets.js";

const FORMATS = {
  json: "JSON",
  bif: "BIF",
  xmlbif: "XMLBIF",
  net: "Hugin NET",
  xdsl: "GeNIe XDSL",
  uai: "UAI",
  dagitty: "dagitty",
  dot: "DOT",
};

export function exportButton(model) {
  const choose = () =>
    prompt(`Export ${model.reference}`, "Download", field("Format", select({ name: "format" }, FORMATS)), (query) =>
      download(model, query),
    );
  return h("button", { onclick: choose }, "Export");
}

// A plain link would hide both a refusal and the warnings.
async function download(model, query) {
  const response = await send("GET", `${model.address}/export`, { query });
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: response.headers.get("Content-Disposition").match(/filename="?([^"]+)/)[1] }).click();
  URL.revokeObjectURL(href);
  const warnings = decodeURIComponent(response.headers.get("Sepset-Warnings") ?? "");
  if (!warnings) return;
  const list = h(
    "ul",
    warnings.split("\n").map((warning) => h("li", warning)),
  );
  dialog("The format cannot hold everything", list, h("div.row.buttons", closeButton("Close")));
}
