// Paths and queries, with every value escaped.

/** A template tag: path`/v1/models/${name}`. */
export function path(parts, ...values) {
  return String.raw({ raw: parts }, ...values.map(encodeURIComponent));
}

/** The URL of one of the service's paths. It is relative to the page, which may be under a proxy's prefix. */
export const urlOf = (address) => `.${address}`;

/** A list repeats its name; empty values are left out. */
export function withQuery(base, values = {}) {
  const pairs = Object.entries(values).flatMap(([name, value]) => [value].flat().map((item) => [name, item]));
  const query = String(new URLSearchParams(pairs.filter(([, item]) => item != null && item !== "" && item !== false)));
  return query ? `${base}?${query}` : base;
}

/** Keep a page's state in its address, so that it can be reloaded or sent to someone, without drawing it again. */
export function remember(values) {
  history.replaceState(null, "", withQuery(location.hash.split("?")[0], values));
}

/** `reference` is `name` or `name@version`. */
export function modelPage(reference, query = {}) {
  const [name, version] = reference.split("@");
  return withQuery(path`#/models/${name}`, { version, ...query });
}

export function go(address) {
  if (location.hash === address) reload();
  else location.hash = address;
}

export function reload() {
  dispatchEvent(new HashChangeEvent("hashchange"));
}
