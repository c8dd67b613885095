// An Ising result: the lattice, curves against temperature, and the numbers.

import { get } from "../api.js";
import { fill, h } from "../dom.js";
import { urlOf } from "../urls.js";
import { badge, card, table, verdict } from "../widgets.js";
import { counted, decimal, whole } from "../wording.js";
import { plotCard } from "./plot.js";

const OBSERVABLES = {
  energy: "Energy",
  abs_magnetization: "|m|",
  specific_heat: "Specific heat",
  susceptibility: "Susceptibility",
  binder: "Binder",
};
const FURTHER = ["correlation_length", "overlap", "overlap_binder"];

export async function isingResult({ job, signal }) {
  const result = await get(job.outputs.result, {}, signal);
  const points = result.points.toSorted((a, b) => (a.field ?? 0) - (b.field ?? 0) || a.temperature - b.temperature);
  const hasFields = "field" in points[0];
  const plotted = [...Object.keys(OBSERVABLES), "magnetization", ...FURTHER.filter((name) => name in points[0])];
  const curves = await plotCard(
    hasFields ? "Against temperature and field" : "Against temperature",
    job,
    plotted.map((observable) => ({ observable })),
    signal,
  );
  const doubtful = points.filter(({ converged }) => converged === false);
  const columns = {
    ...(hasFields && { "#h": ({ field }) => decimal(field, 5) }),
    "#T": ({ temperature }) => decimal(temperature, 5),
    ...Object.fromEntries(
      Object.entries(OBSERVABLES).map(([name, label]) => [`#${label}`, (point) => estimate(point[name])]),
    ),
    ...(result.algorithm && { Run: runOf }),
  };
  return [
    doubtful.length > 0 &&
      verdict(
        "orange",
        `${counted(doubtful.length, hasFields ? "point" : "temperature")} did not converge`,
        h("p", `At ${whereOf(doubtful[0])}: ${doubtful[0].reason}`),
      ),
    points[0].downloads?.image ? h("div.ising", latticeCard(points), curves) : curves,
    card(
      "Per spin",
      table(columns, points),
      result.algorithm &&
        h("p.muted", `${counted(result.spins, "spin")}, seed ${result.seed}. Each ± is one standard error.`),
    ),
  ];
}

function whereOf({ temperature, field }) {
  return `T = ${decimal(temperature, 5)}${field === undefined ? "" : `, h = ${decimal(field, 5)}`}`;
}

function latticeCard(points) {
  const [image, caption] = [h("img.lattice"), h("strong")];
  const slider = h("input", {
    type: "range",
    min: 0,
    max: points.length - 1,
    value: points.length >> 1,
    hidden: points.length < 2,
    "aria-label": "Temperature",
    oninput: show,
  });
  function show() {
    const { downloads } = points[slider.value];
    slider.ariaValueText = whereOf(points[slider.value]);
    Object.assign(image, { src: urlOf(downloads.image), alt: `The spins at ${slider.ariaValueText}` });
    fill(caption, slider.ariaValueText);
  }
  show();
  return card("The lattice", image, slider, h("div.row.spread", caption, h("span.muted", "Up spins are light")));
}

/** The mean has as many decimals as two digits of its error need. */
function estimate(value) {
  if (!value?.error) return decimal(value?.mean === undefined ? value : value.mean, 6);
  const decimals = Math.min(Math.max(1 - Math.floor(Math.log10(value.error)), 0), 12);
  return h(
    "span.unbroken",
    value.mean.toFixed(decimals).replace("-", "−"),
    h("span.muted", ` ± ${value.error.toFixed(decimals)}`),
  );
}

function runOf({ algorithm, sweeps, converged, reason }) {
  return h(
    "div.row",
    { title: reason },
    h("span.muted", `${algorithm}, ${whole(sweeps)} sweeps`),
    !converged && badge("not converged", "orange"),
  );
}
