// The tokens that someone who signed in through the provider issues for their own programs.

import { call, get, session } from "../api.js";
import { fill, h } from "../dom.js";
import { path } from "../urls.js";
import { action, badge, card, field, heading, listing, prompt, select } from "../widgets.js";
import { when } from "../wording.js";

const ROLES = ["reader", "writer", "admin"];
const DAY_MILLISECONDS = 86_400_000;

export async function tokensPage({ signal }) {
  const [secret, list] = [h("div"), card(null)];
  const revoke = ({ id }) => call("DELETE", path`/v1/tokens/${id}`).then(refresh);
  const columns = {
    Token: ({ id }) => h("code", id),
    Role: ({ role }) => role,
    Issued: ({ created }) => when(created),
    Expires: ({ valid, revoked, expires }) => (valid ? when(expires) : badge(revoked ? "revoked" : "expired")),
    "": (token) => h("div.row.end", token.valid && action("Revoke", () => revoke(token))),
  };

  async function refresh() {
    const page = await get("/v1/tokens", { name: session.name, kind: "personal" }, signal);
    fill(list, listing(columns, page, "No tokens. Issue one to use the command, the client or the API."));
  }

  async function issue({ role, days }) {
    const expires = new Date(Date.now() + days * DAY_MILLISECONDS).toISOString();
    const { token } = await call("POST", "/v1/tokens", { body: { name: session.name, role, expires } });
    const note = h("p.muted", "Copy it now, and set it as SEPSET_TOKEN. It cannot be shown again.");
    fill(secret, card("Your new token", h("pre", { tabindex: 0 }, token), note));
    await refresh();
  }

  const roles = ROLES.slice(0, ROLES.indexOf(session.role) + 1);
  const fields = () => [
    field("Role", select({ name: "role" }, roles, "reader")),
    field("Days", h("input", { name: "days", type: "number", min: 1, max: 90, value: 30, required: true })),
  ];
  const actions = h("button.primary", { onclick: () => prompt("Issue a token", "Issue", fields(), issue) }, "New token");
  await refresh();
  return [heading("Your tokens", { actions }), h("div.stack", secret, list)];
}
