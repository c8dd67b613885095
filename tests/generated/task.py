"""A day's work through the client that openapi-python-client generates. It runs beside that client, without Sepset."""

import importlib
import io
import json
import sys
import typing

from sepset_client import AuthenticatedClient, models
from sepset_client.api.analyses import (
    analyses_ising_sample_result,
    analyses_ising_sample_submit,
    analyses_marginals,
    analyses_marginals_answer,
)
from sepset_client.api.datasets import datasets_push_version
from sepset_client.api.jobs import jobs_output_image, jobs_output_series, jobs_poll
from sepset_client.api.models import models_export_version, models_move_alias, models_push_version
from sepset_client.api.pictures import pictures_draw_model, pictures_plot_result
from sepset_client.types import File


def keep_and_ask(client):
    network = models.BayesianNetwork(
        kind=models.BayesianNetworkKind.BAYESIAN_NETWORK,
        variables=[models.Variable(name="rain", states=["no", "yes"])],
        tables=[models.ConditionalTable(variable="rain", probabilities=[0.75, 0.25])],
    )
    pushed = models_push_version.sync("python", client=client, body=network, message="First version")
    assert pushed.message == "First version"
    target = models.AliasTarget(version=pushed.version)
    assert models_move_alias.sync("python", "prod", client=client, body=target, message="Go").digest == pushed.digest

    request = models.MarginalsRequest(model="python@prod")
    assert analyses_marginals.sync(client=client, body=request, dry_run=True).runs == "inline"
    assert analyses_marginals_answer.sync(client=client, body=request).marginals["rain"]["yes"] == 0.25

    bif = models_export_version.sync("python", "prod", client=client, format_=models.ModelsExportVersionFormat.BIF)
    assert b"variable rain" in bif.payload.read()
    assert b"<svg" in pictures_draw_model.sync("python", "prod", client=client).payload.read()

    table = models.DatasetsPushVersionBody(file=File(io.BytesIO(b"a,b\nx,1\n?,2\n"), "table.csv"))
    data = datasets_push_version.sync("python", client=client, body=table, missing=["?"], type_=["b:discrete"])
    assert [(column.type_, column.missing) for column in data.columns] == [("discrete", 1), ("discrete", 0)]


def follow_a_job(client):
    request = models.IsingSampleRequest.from_dict({"model": "lattice", "sweeps": 200, "downloads": ["image", "series"]})
    job = analyses_ising_sample_submit.sync(client=client, body=request)
    while job.finished is None:
        job = jobs_poll.sync(job.id, client=client, prefer="wait=10")
    assert analyses_ising_sample_result.sync(job.id, client=client).points[0].energy.mean < 0
    assert jobs_output_image.sync(job.id, client=client).payload.read().startswith(b"\x89PNG")
    assert b"<svg" in pictures_plot_result.sync(job.id, client=client).payload.read()
    assert jobs_output_series.sync(job.id, client=client)


def ask_every_analysis(client, examples):
    for name, example in examples.items():
        route = importlib.import_module(f"sepset_client.api.analyses.analyses_{name.replace('-', '_')}_answer")
        types = typing.get_type_hints(route.sync)
        answer = route.sync_detailed(client=client, body=types["body"].from_dict(example))
        assert answer.status_code == 200, (name, answer.content)
        assert answer.parsed.to_dict() == json.loads(answer.content), name


if __name__ == "__main__":
    with AuthenticatedClient(*sys.argv[1:], raise_on_unexpected_status=True, httpx_args={"trust_env": False}) as client:
        keep_and_ask(client)
        follow_a_job(client)
        ask_every_analysis(client, json.load(sys.stdin))
