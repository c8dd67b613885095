// A picture that the service draws, with zoom, dragging, and variables that take clicks and keys.

import { send } from "./api.js";
import { fill, h } from "./dom.js";
import { urlOf, withQuery } from "./urls.js";

const SMALLEST_FIT = 0.55;
const LARGEST_FIT = 1.35;
const ZOOM_STEP = 1.3;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const rules = { createHTML: (text) => text };
const policy = globalThis.trustedTypes?.createPolicy("picture", rules) ?? rules;

export async function fetchSvg(address, query, signal) {
  const text = await (await send("GET", address, { query, signal })).text();
  const svg = new DOMParser().parseFromString(policy.createHTML(text), "image/svg+xml").documentElement;
  svg.setAttribute("role", "group");
  svg.setAttribute("aria-label", svg.querySelector("title").textContent);
  svg.querySelector("title").remove();
  return svg;
}

export function downloadLinks(address, query, filename) {
  const link = (format) =>
    h(
      "a.button.small",
      { href: withQuery(urlOf(address), { ...query, format }), download: `${filename}.${format}` },
      format.toUpperCase(),
    );
  return ["svg", "png"].map(link);
}

const nameOf = (node) => decodeURIComponent(node.dataset.variable);

const placeOf = (node) => node.transform.baseVal[0].matrix;

export class Picture {
  #viewport = h("div.viewport");
  #caption = h("p.muted");
  #downloads = h("span.row");
  #svg;
  #zoom = 1;
  #current;

  /** `onPick(name, key)` is called for a click on a variable, or a key pressed on it. */
  constructor({ tools, onPick } = {}) {
    this.onPick = onPick;
    const zoom = (label, text, factor) =>
      h("button.small", { "aria-label": label, onclick: () => this.#zoomBy(factor) }, text);
    const zooms = [zoom("Zoom out", "−", 1 / ZOOM_STEP), zoom("Zoom in", "+", ZOOM_STEP)];
    const footer = h("div.toolbar.footer", this.#caption);
    this.element = h(
      "section.card.picture",
      h("div.toolbar", h("div.row", tools), h("div.row", zooms, this.#downloads)),
      this.#viewport,
      footer,
    );
    this.#viewport.addEventListener("pointermove", (event) => this.#drag(event));
    new ResizeObserver(() => this.#fit()).observe(this.#viewport);
  }

  get variables() {
    return this.#nodes.map(nameOf);
  }

  get #nodes() {
    return [...this.#viewport.querySelectorAll("[data-variable]")];
  }

  async show(model, query, signal) {
    const address = `${model.address}/picture`;
    this.element.ariaBusy = "true";
    const svg = await fetchSvg(address, query, signal).finally(() => signal.aborted || (this.element.ariaBusy = null));
    const hadFocus = this.#viewport.contains(document.activeElement);
    this.#takeCaption(svg);
    const moved = svg.getAttribute("viewBox") !== this.#svg?.getAttribute("viewBox");
    this.#svg = svg;
    this.#fit();
    fill(this.#viewport, svg);
    fill(this.#downloads, downloadLinks(address, query, model.name));
    if (moved) this.#reveal([query.around].flat()[0]);
    if (this.onPick) this.#arm(hadFocus);
  }

  /** The page has its own place for the caption, so the picture keeps its size while the caption changes. */
  #takeCaption(svg) {
    fill(this.#caption, svg.querySelector(".extent")?.textContent);
    for (const part of svg.querySelectorAll(".caption, .paper")) part.remove();
    svg.querySelector(".scene").removeAttribute("transform");
    const frame = svg.querySelector(".frame");
    svg.setAttribute("viewBox", ["x", "y", "width", "height"].map((name) => frame.getAttribute(name)).join(" "));
  }

  #fit() {
    if (!this.#svg) return;
    const { width, height } = this.#svg.viewBox.baseVal;
    const room = Math.min((this.#viewport.offsetWidth - 2) / width, (this.#viewport.offsetHeight - 2) / height);
    const scale = this.#zoom * Math.min(Math.max(room, SMALLEST_FIT), LARGEST_FIT);
    this.#svg.setAttribute("width", Math.floor(width * scale));
    this.#svg.setAttribute("height", Math.floor(height * scale));
  }

  #zoomBy(factor) {
    const view = this.#viewport;
    const across = (view.scrollLeft + view.clientWidth / 2) / view.scrollWidth;
    const down = (view.scrollTop + view.clientHeight / 2) / view.scrollHeight;
    this.#zoom = Math.min(Math.max(this.#zoom * factor, 0.1), 6);
    this.#fit();
    this.#center(across, down);
  }

  /** Scroll to the named variable, or else to the one that the question starts from, or to the middle. */
  #reveal(name) {
    const node = this.#nodes.find((node) => nameOf(node) === name) ?? this.#svg.querySelector(".x, .target");
    const [frame, at] = [this.#svg.viewBox.baseVal, node && placeOf(node)];
    this.#center(at ? (at.e - frame.x) / frame.width : 0.5, at ? (at.f - frame.y) / frame.height : 0.5);
  }

  #center(across, down) {
    const view = this.#viewport;
    view.scrollTo(across * view.scrollWidth - view.clientWidth / 2, down * view.scrollHeight - view.clientHeight / 2);
  }

  #drag({ buttons, pointerType, target, movementX, movementY }) {
    const onBackground = target !== this.#viewport && !target.closest("[data-variable]");
    if (buttons === 1 && pointerType === "mouse" && onBackground) this.#viewport.scrollBy(-movementX, -movementY);
  }

  /** The picture is one stop for Tab, and the arrow keys move within it. */
  #arm(takeFocus) {
    const nodes = this.#nodes;
    const current = nodes.find((node) => nameOf(node) === this.#current) ?? nodes[0];
    for (const node of nodes) {
      const roles = [...node.classList].slice(1);
      node.setAttribute("role", "button");
      node.setAttribute("aria-label", [nameOf(node), ...roles].join(", "));
      node.tabIndex = node === current ? 0 : -1;
      node.addEventListener("click", () => this.onPick(nameOf(node)));
      node.addEventListener("keydown", (event) => this.#press(node, event));
      node.addEventListener("focus", () => {
        this.#current = nameOf(node);
        for (const other of nodes) other.tabIndex = other === node ? 0 : -1;
      });
    }
    if (takeFocus) current?.focus({ preventScroll: true });
  }

  #press(node, event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in ARROWS) nearest(node, this.#nodes, ARROWS[event.key])?.focus();
    else if (event.key === "Enter" || event.key === " ") this.onPick(nameOf(node));
    else if (event.key.length === 1) this.onPick(nameOf(node), event.key.toLowerCase());
    else return;
    event.preventDefault();
  }
}

/** Left and right go through the variables in reading order, so that they reach all; up and down go by distance. */
function nearest(from, nodes, [across, down]) {
  if (across) {
    const ordered = nodes.toSorted((a, b) => placeOf(a).f - placeOf(b).f || placeOf(a).e - placeOf(b).e);
    return ordered[ordered.indexOf(from) + across];
  }
  const distance = (node) => Math.hypot(placeOf(node).e - placeOf(from).e, placeOf(node).f - placeOf(from).f);
  return nodes
    .filter((node) => (placeOf(node).f - placeOf(from).f) * down > 1)
    .sort((a, b) => distance(a) - distance(b))[0];
}
