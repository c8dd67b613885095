// A plot that the service draws of a job's result.

import { h } from "../dom.js";
import { downloadLinks, fetchSvg } from "../picture.js";
import { path } from "../urls.js";
import { card } from "../widgets.js";

/** One panel for each query, so that a narrow window can stack them. */
export async function plotCard(title, job, queries, signal) {
  const address = path`/v1/jobs/${job.id}/plot`;
  const panels = await Promise.all(queries.map((query) => fetchSvg(address, query, signal)));
  for (const panel of panels) panel.querySelector(".paper").remove();
  const top = h("div.row.spread", h("h2", title), h("div.row", downloadLinks(address, {}, job.analysis)));
  return card(null, top, h(panels.length > 1 ? "div.plot.panels" : "div.plot", panels));
}
