// Draws the page that the address names. Each page is a function from `{parts, query, signal}` to its content.

import { call, get, session } from "./api.js";
import { fill, h } from "./dom.js";
import { catalogPage } from "./pages/catalog.js";
import { datasetPage } from "./pages/dataset.js";
import { jobPage } from "./pages/job.js";
import { jobsPage } from "./pages/jobs.js";
import { modelPage } from "./pages/model.js";
import { schedulePage, schedulesPage } from "./pages/schedules.js";
import { signInPage } from "./pages/sign-in.js";
import { tokensPage } from "./pages/tokens.js";
import { heading, latestOnly, problem } from "./widgets.js";

const SECTIONS = new Map([
  ["models", [catalogPage, modelPage]],
  ["datasets", [catalogPage, datasetPage]],
  ["jobs", [jobsPage, jobPage]],
  ["schedules", [schedulesPage, schedulePage]],
  ["tokens", [tokensPage]],
]);

const main = document.querySelector("main");
const masthead = document.querySelector(".masthead");

function pageFor([section, item]) {
  if (!session.name || section === "sign-in") return signInPage;
  return SECTIONS.get(section)?.[item ? 1 : 0] ?? (() => heading("There is no such page"));
}

const draw = latestOnly(new AbortController().signal, async (signal) => {
  const [, route, search] = location.hash.match(/^#?\/*([^?]*)(.*)/);
  const parts = (route || "models").split("/");
  main.ariaBusy = "true";
  const content = await Promise.resolve(pageFor(parts)({ parts, query: new URLSearchParams(search), signal })).catch(
    (error) => [heading(error.status === 404 ? "Not found" : "This page cannot be shown"), problem(error)],
  );
  if (signal.aborted) return;
  fill(main, content);
  main.ariaBusy = null;
  masthead.hidden = !session.name;
  masthead.querySelector("#tokens").hidden = !session.by_provider;
  fill(masthead.querySelector("#caller"), session.name, session.name !== session.role && h("small", session.role));
  for (const link of masthead.querySelectorAll("nav a"))
    link.ariaCurrent = link.hash === `#/${parts[0]}` ? "page" : null;
  document.title = `${main.querySelector("h1").textContent} · Sepset`;
  scrollTo(0, 0);
  (main.querySelector("[autofocus]") ?? main).focus({ preventScroll: true });
});

document.querySelector("#sign-out").addEventListener("click", async () => {
  await call("DELETE", "/session");
  location.assign(".");
});

Object.assign(session, await get("/session").catch(() => null));
addEventListener("hashchange", draw);
draw();
