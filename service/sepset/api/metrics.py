"""Metrics for Prometheus. Those of jobs come from SQL, so one API reports for the workers on every host."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from flask import Response, current_app
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector
from sqlalchemy import Connection, func, select

from sepset.api.framework.context import database
from sepset.api.framework.routing import Blueprint
from sepset.jobs.ending import BUCKET_SECONDS
from sepset.jobs.fairness import LANE_NAMES
from sepset.jobs.runs import IN_ALARM
from sepset.repository.access import READABLE_SCHEDULE
from sepset.store.database import Now
from sepset.store.tables.jobs import job_totals, owners, parts, schedules
from sepset.store.tables.webhooks import outbox

blueprint = Blueprint("metrics", __name__, description="Figures for Prometheus.")


class _Requests(Collector):
    def collect(self) -> list[Metric]:
        return list(current_app.extensions["latencies"].collect())


class _Jobs(Collector):
    def collect(self) -> list[Metric]:
        with database().reading() as connection:
            return [
                *_queue(connection),
                *_holdings(connection),
                _run_times(connection),
                _verdicts(connection),
                *_alarms(connection),
            ]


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


def _verdicts(connection: Connection) -> Metric:
    counter = CounterMetricFamily(
        "sepset_verdicts", "Jobs whose result passed or did not.", labels=["analysis", "passed"]
    )
    sums = select(job_totals.c.analysis, func.sum(job_totals.c.passed), func.sum(job_totals.c.not_passed))
    for analysis, passed, not_passed in connection.execute(sums.group_by(job_totals.c.analysis)):
        if passed or not_passed:
            counter.add_metric([analysis, "true"], int(passed))
            counter.add_metric([analysis, "false"], int(not_passed))
    return counter


def _alarms(connection: Connection) -> Iterator[Metric]:
    """Anyone may know how many schedules are in alarm, but only those who may read a schedule know which."""
    meaning = "Whether a schedule's last run did not pass or ended in an error."
    each = GaugeMetricFamily("sepset_schedule_alarm", meaning, labels=["schedule", "name", "owner"])
    total = 0
    query = select(schedules.c.id, schedules.c.name, schedules.c.owner, IN_ALARM, READABLE_SCHEDULE)
    for schedule_id, name, owner, in_alarm, is_readable in connection.execute(query):
        total += in_alarm
        if is_readable:
            each.add_metric([schedule_id, name or "", owner], in_alarm)
    yield each
    yield GaugeMetricFamily("sepset_schedules_in_alarm", "How many schedules' last runs are alarms.", total)
    pending = connection.scalar(select(func.count()).where(outbox.c.due.is_not(None)))
    yield GaugeMetricFamily("sepset_pending_webhook_messages", "Messages that are still to be delivered.", pending)


_REGISTRY = CollectorRegistry()
_REGISTRY.register(_Requests())
_REGISTRY.register(_Jobs())


@blueprint.get("/metrics")
@blueprint.response(200, {"type": "string"}, content_type="text/plain")
def read_metrics() -> Response:
    """Return the queue's depth and age, jobs' run times and verdicts, alarms, and request latency to any token."""
    return Response(generate_latest(_REGISTRY), content_type=CONTENT_TYPE_LATEST)
