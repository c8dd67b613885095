// Numbers, times and statements as people read them.

import { h } from "./dom.js";

export const KINDS = {
  bayesian_network: "Bayesian network",
  markov_network: "Markov network",
  factor_graph: "Factor graph",
  ising: "Ising model",
};

const UNITS = { year: 31_557_600, month: 2_629_800, day: 86_400, hour: 3600, minute: 60 };
const RELATIVE = new Intl.RelativeTimeFormat("en");

export const whole = (count) => BigInt(count).toLocaleString("en");

export const counted = (count, noun) => `${whole(count)} ${noun}${Number(count) === 1 ? "" : "s"}`;

export const capitalized = (text) => text[0].toUpperCase() + text.slice(1);

export function decimal(value, digits = 3) {
  if (value == null) return "—";
  const text = value && Math.abs(value) < 1e-4 ? value.toExponential(1) : String(Number(value.toPrecision(digits)));
  return text.replaceAll("-", "−");
}

export function duration(seconds) {
  if (seconds < 90) return `${decimal(seconds, 2)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${decimal(seconds / 3600, 2)} h`;
}

export function when(instant) {
  if (!instant) return "—";
  const date = new Date(instant);
  const seconds = (date - Date.now()) / 1000;
  const [unit, length] = Object.entries(UNITS).find(([, length]) => Math.abs(seconds) >= length) ?? [];
  const near = seconds > 5 ? "within a minute" : "just now";
  const text = unit ? RELATIVE.format(Math.round(seconds / length), unit) : near;
  return h("time", { datetime: instant, title: date.toLocaleString() }, text);
}

/** `bdi` keeps a right-to-left name from reordering its neighbours. */
export const variable = (name) => h("bdi.name", name);

export const variables = (names) => names.map((name, at) => [at > 0 && ", ", variable(name)]);

export function statement({ x, y, given = [] }, holds = true) {
  const sign = h(
    holds ? "span.sign" : "span.sign.denied",
    { role: "img", "aria-label": holds ? "independent of" : "not independent of" },
    "⊥",
  );
  const condition = given.length > 0 && [
    " ",
    h("span.sign", { role: "img", "aria-label": "given" }, "|"),
    " ",
    variables(given),
  ];
  return h("span.statement", variables(x), " ", sign, " ", variables(y), condition);
}

export function summary({ kind, variables, rows, columns }) {
  return kind
    ? `${KINDS[kind]} · ${counted(variables, "variable")}`
    : `${counted(rows, "row")} · ${counted(columns, "column")}`;
}
