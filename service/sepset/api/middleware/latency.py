"""A histogram of requests' latency, in memory that all of a service's API processes share."""

import mmap
import threading
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate

import numpy as np
from prometheus_client.core import HistogramMetricFamily, Metric

BUCKET_SECONDS = (0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30)
MAX_SERIES = 4096
"""For each process. The labels are a route's method, rule and status, so there are far fewer."""

_SERIES = np.dtype([("labels", "S160"), ("counts", np.int64, len(BUCKET_SECONDS) + 1), ("seconds", np.float64)])


class Latencies:
    """Make it before the fork. Each process writes only its own rows, so one that is killed leaves no lock held."""

    def __init__(self, processes: int = 1) -> None:
        memory = mmap.mmap(-1, processes * MAX_SERIES * _SERIES.itemsize)
        self._all = np.frombuffer(memory, _SERIES).reshape(processes, MAX_SERIES)
        self._lock = threading.Lock()
        self.join(0)

    def join(self, process: int) -> None:
        """Write as this process from now on, going on from whichever had its number before."""
        self._labels, self._counts, self._seconds = (self._all[process][name] for name in _SERIES.names or ())
        self._rows = {labels.decode(): row for row, labels in enumerate(self._labels.tolist()) if labels}

    def observe(self, method: str, route: str, status: int, seconds: float) -> None:
        labels = f"{method} {route} {status}"
        with self._lock:
            if (row := self._rows.get(labels)) is None:
                row = self._rows[labels] = len(self._rows)
                self._labels[row] = labels
            self._counts[row, bisect_left(BUCKET_SECONDS, seconds)] += 1
            self._seconds[row] += seconds

    def collect(self) -> Iterator[Metric]:
        meaning = "The time from a request's arrival to its answer's last byte."
        histogram = HistogramMetricFamily("sepset_request_seconds", meaning, labels=["method", "route", "status"])
        bounds = [*(str(float(bound)) for bound in BUCKET_SECONDS), "+Inf"]
        alike = defaultdict(list)
        for series in self._all[self._all["counts"].any(axis=-1)]:
            alike[series["labels"].decode()].append(series)
        for labels, rows in sorted(alike.items()):
            counts = accumulate(np.sum([row["counts"] for row in rows], axis=0).tolist())
            seconds = sum(row["seconds"] for row in rows)
            histogram.add_metric(labels.split(" "), list(zip(bounds, counts, strict=True)), seconds)
        yield histogram
