// Signing in, with a pasted token or the code in a link.

import { call, session } from "../api.js";
import { h } from "../dom.js";
import { reload } from "../urls.js";
import { field, form, problem } from "../widgets.js";

async function signIn(credentials) {
  Object.assign(session, await call("POST", "/sign-in", { body: credentials }));
}

export async function signInPage({ parts, query }) {
  let failure;
  if (parts[0] === "sign-in") {
    history.replaceState(null, "", "#/models");
    if (query.has("code")) await signIn({ code: query.get("code") }).catch((error) => (failure = error));
    if (session.name) reload();
  }
  const token = h("input", { name: "token", type: "password", required: true, autofocus: true, autocomplete: "off" });
  return h(
    "section.card.sign-in",
    h("img", { src: "static/logo.svg", alt: "" }),
    h("h1", "Sign in to Sepset"),
    failure && problem(failure),
    form((credentials) => signIn(credentials).then(reload), field("Token", token), h("button.primary", "Sign in")),
    h(
      "p.muted",
      "An admin can issue you a token. If you run the service, follow the link that ",
      h("code", "sepset serve"),
      " prints.",
    ),
  );
}
