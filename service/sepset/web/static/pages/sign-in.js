// Signing in, through the identity provider, or with a pasted token or the code in a link.

import { call, get, session } from "../api.js";
import { h } from "../dom.js";
import { reload, urlOf } from "../urls.js";
import { field, form, problem } from "../widgets.js";

const REFUSALS = new Map([
  ["forbidden", "Your account has no access to Sepset; ask an admin."],
  ["conflict", "Another account already signs in under your name; ask an admin."],
  ["unavailable", "The provider cannot be reached; try again shortly."],
]);

/** The page that was asked for is kept in the tab while the browser is at the provider. */
function goToProvider() {
  sessionStorage.setItem("page", location.hash);
  location.assign(urlOf("/sign-in-start"));
}

async function signIn(credentials) {
  Object.assign(session, await call("POST", "/sign-in", { body: credentials }));
}

export async function signInPage({ parts, query }) {
  let failure;
  if (parts[0] === "sign-in") {
    history.replaceState(null, "", sessionStorage.getItem("page") || "#/models");
    sessionStorage.removeItem("page");
    if (query.has("refused")) failure = new Error(REFUSALS.get(query.get("refused")) ?? "Signing in failed; try again.");
    if (query.has("code")) await signIn({ code: query.get("code") }).catch((error) => (failure = error));
    if (session.name) reload();
  }
  const { has_provider } = await get("/sign-in");
  const token = h("input", { name: "token", type: "password", required: true, autofocus: true, autocomplete: "off" });
  const submit = h(has_provider ? "button" : "button.primary", "Sign in");
  return h(
    "section.card.sign-in",
    h("img", { src: "static/logo.svg", alt: "" }),
    h("h1", "Sign in to Sepset"),
    failure && problem(failure),
    has_provider && h("button.primary", { autofocus: true, onclick: goToProvider }, "Use single sign-on"),
    form((credentials) => signIn(credentials).then(reload), field("Token", token), submit),
    h(
      "p.muted",
      "An admin can issue you a token. If you run the service, follow the link that ",
      h("code", "sepset serve"),
      " prints.",
    ),
  );
}
