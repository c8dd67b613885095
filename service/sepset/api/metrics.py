"""Metrics for Prometheus. Those of jobs come from SQL, so one API reports for the workers on every host."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from flask import Response
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client.core import GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector
from sqlalchemy import Connection, func, select

from sepset.api.framework.context import database
from sepset.api.framework.routing import Blueprint
from sepset.api.middleware.request_log import LATENCY
from sepset.jobs.ending import BUCKET_SECONDS
from sepset.jobs.fairness import LANE_NAMES
from sepset.store.database import Now
from sepset.store.tables.jobs import job_totals, owners, parts

blueprint = Blueprint("metrics", __name__, description="Figures for Prometheus.")


class _Jobs(Collector):
    def collect(self) -> list[Metric]:
        with database().reading() as connection:
            return [*_queue(connection), *_holdings(connection), _run_times(connection)]


def _queue(connection: Connection) -> Iterator[Metric]:
    waiting = parts.c.claim.is_(None)
    gauges: dict[tuple[str, str], Any] = {
        ("sepset_queued_parts", "Parts of jobs that wait for a worker."): func.count().filter(waiting),
        ("sepset_running_parts", "Parts of jobs that a worker holds."): func.count(parts.c.claim),
        ("sepset_queue_age_seconds", "The longest wait so far."): Now() - func.min(parts.c.queued).filter(waiting),
    }
    rows = {
        row[0]: row[1:] for row in connection.execute(select(parts.c.lane, *gauges.values()).group_by(parts.c.lane))
    }
    for column, (name, meaning) in enumerate(gauges):
        gauge = GaugeMetricFamily(name, meaning, labels=["lane"])
        for lane, label in enumerate(LANE_NAMES):
            value = rows[lane][column] if lane in rows else None
            gauge.add_metric([label], value or 0)
        yield gauge


def _holdings(connection: Connection) -> Iterator[Metric]:
    jobs, size = connection.execute(select(func.sum(owners.c.open_jobs), func.sum(owners.c.stored_bytes))).one()
    yield GaugeMetricFamily("sepset_open_jobs", "Jobs that are queued or running.", int(jobs or 0))
    yield GaugeMetricFamily("sepset_stored_job_bytes", "What jobs count for in their owners' quotas.", int(size or 0))


def _run_times(connection: Connection) -> Metric:
    bounds = [*(str(float(bound)) for bound in BUCKET_SECONDS), "+Inf"]
    counts: dict[tuple[str, str], list[int]] = defaultdict(lambda: [0] * len(bounds))
    seconds: dict[tuple[str, str], float] = defaultdict(float)
    for total in connection.execute(select(job_totals)):
        counts[total.analysis, total.state][total.bucket] += total.jobs
        seconds[total.analysis, total.state] += total.seconds
    histogram = HistogramMetricFamily(
        "sepset_job_seconds", "The workers' time that ended jobs took.", labels=["analysis", "state"]
    )
    for labels in sorted(counts):
        histogram.add_metric(labels, list(zip(bounds, accumulate(counts[labels]), strict=True)), seconds[labels])
    return histogram


_REGISTRY = CollectorRegistry()
_REGISTRY.register(LATENCY)
_REGISTRY.register(_Jobs())
ProcessCollector(registry=_REGISTRY)


@blueprint.get("/metrics")
@blueprint.response(200, {"type": "string"}, content_type="text/plain")
def read_metrics() -> Response:
    """Return the queue's depth and age, jobs' run times, and this server's request latency. Any token may read them."""
    return Response(generate_latest(_REGISTRY), content_type=CONTENT_TYPE_LATEST)
