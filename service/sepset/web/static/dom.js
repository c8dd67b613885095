// Building elements. Text is only ever appended as text, and never parsed.

/** `h("a.quiet", {href}, "text")`. Properties named `on…` are listeners; absent and false values are left out. */
export function h(selector, ...content) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const properties = content[0]?.constructor === Object ? content.shift() : {};
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...content);
}

export function fill(element, ...content) {
  element.replaceChildren(...content.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

/** Like `fill`, but whatever had the focus hands it to the new element with the same `data-key`. */
export function refill(element, ...content) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  fill(element, ...content);
  if (key) element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
  return element;
}
