// A day's work through the client that openapi-typescript generates, with no cast and no narrowing of a result.

import createClient from "openapi-fetch";
import type { paths } from "./sepset.js";

function check(holds: boolean, what: string): void {
  if (!holds) throw new Error(what);
}

function answerOf<Answer>({ data, error }: { data?: Answer; error?: { detail: string } }): Answer {
  if (data === undefined) throw new Error(error?.detail);
  return data;
}

export async function work(baseUrl: string, token: string): Promise<void> {
  const client = createClient<paths>({ baseUrl, headers: { Authorization: `Bearer ${token}` } });
  const name = "typescript";

  const pushed = answerOf(
    await client.POST("/v1/models/{name}/versions", {
      params: { path: { name }, query: { message: "First version", private: true } },
      body: {
        kind: "bayesian_network",
        variables: [{ name: "rain", states: ["no", "yes"] }],
        tables: [{ variable: "rain", probabilities: [0.75, 0.25] }],
      },
    }),
  );
  check(pushed.message === "First version", "the message is kept");

  const moved = await client.PUT("/v1/models/{name}/aliases/{alias}", {
    params: { path: { name, alias: "prod" }, query: { message: "Released" } },
    body: { version: pushed.version },
  });
  check(answerOf(moved).digest === pushed.digest, "the alias points at the version");

  const body = { model: `${name}@prod` };
  const estimate = answerOf(await client.POST("/v1/analyses/marginals/estimate", { body }));
  check(estimate.runs === "inline", "the question is cheap");
  const { marginals } = answerOf(await client.POST("/v1/analyses/marginals/answer", { body }));
  check(marginals?.rain.yes === 0.25, "the marginal is the table's");

  let job = answerOf(await client.POST("/v1/analyses/blanket/jobs", { body: { ...body, variables: ["rain"] } }));
  const path = { id: job.id };
  while (job.finished === null)
    job = answerOf(await client.GET("/v1/jobs/{id}", { params: { path, header: { Prefer: "wait=10" } } }));
  const result = answerOf(await client.GET("/v1/analyses/blanket/jobs/{id}/result", { params: { path } }));
  check(result.model?.version === 1, "the job asked the version");

  const exported = await client.GET("/v1/models/{name}/versions/{ref}/export", {
    params: { path: { name, ref: "prod" }, query: { format: "bif" } },
    parseAs: "text",
  });
  check(answerOf(exported).includes("variable rain"), "the export is BIF");

  const schedule = await client.POST("/v1/schedules", { body: { cron: "@yearly", analysis: "marginals", request: body } });
  check(answerOf(schedule).time_zone === "UTC", "a field with a default may be left out");
}
