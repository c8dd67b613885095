"""Taking a claimed part through its step of the analysis: split, compute or merge."""

import hashlib
import logging
import time
from collections.abc import Sequence
from typing import Any

import orjson

from sepset.analyses.definition import Analysis, Stored
from sepset.analyses.running import Prepared, admit
from sepset.encoding import to_json
from sepset.jobs.batches import batch_of_deferred
from sepset.jobs.claims import Claim, ClaimLost, description_name, result_name
from sepset.jobs.records import BATCH, MERGE, SPLIT, Answer, Job
from sepset.jobs.results import prepared_of, request_of
from sepset.jobs.sketches import sketch_of
from sepset.problems import InternalError, out_of_memory, problem_of
from sepset.repository.access import acting_as
from sepset.settings import SPARE_BYTES
from sepset.store.database import OUTAGES, Database
from sepset.store.packing import pack
from sepset_core.allowance import allowing
from sepset_core.errors import SepsetError
from sepset_workers.attempt import Attempt, Interrupted
from sepset_workers.events import Outcome

QUICK_SPLIT_SECONDS = 1
"""An only part follows a split in the same claim, unless the split is too slow to repeat after an interruption."""

log = logging.getLogger(__name__)


class RequestCache:
    """Remembers the last job's loaded request, since a worker often takes several of its parts in a row."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._last: tuple[str, Prepared] | None = None

    def of(self, job: Job) -> Prepared:
        if self._last is None or self._last[0] != job.id:
            self._last = None
            with allowing(job.memory_limit + SPARE_BYTES):
                self._last = job.id, prepared_of(self._database, job)
        return self._last[1]


def run_part(attempt: Attempt, requests: RequestCache) -> Outcome:
    """Do the part, hand it back or fail its job. Raises only `ClaimLost`, or if the database stays away."""
    claim = attempt.claim
    try:
        with acting_as(claim.job.caller):
            if claim.job.analysis == BATCH:
                attempt.retrying(lambda: _fill_batch(claim))
            else:
                _step(attempt, attempt.retrying(lambda: requests.of(claim.job)))
        return Outcome.DONE
    except Interrupted:
        attempt.retrying(claim.hand_back)
        return Outcome.HANDED_BACK
    except (ClaimLost, *OUTAGES):
        raise
    except SepsetError as refusal:
        error = refusal
    except MemoryError:
        error = out_of_memory(claim.job.memory_limit)
    except Exception:
        log.exception("A job's step raised")
        error = InternalError("The job failed, and the workers' log says why. This is a fault in Sepset.")
    attempt.retrying(lambda: claim.fail(orjson.loads(to_json(problem_of(error)))))
    return Outcome.FAILED


def _fill_batch(claim: Claim) -> None:
    claim.fill_batch(batch_of_deferred(claim.queue, request_of(claim.queue.database, claim.job)))


def _step(attempt: Attempt, prepared: Prepared) -> None:
    claim = attempt.claim
    analysis = type(prepared.analysis)(dict(prepared.analysis.request), prepared.analysis.limits)
    if claim.number == MERGE:
        return _merge(attempt, analysis, _PartResults(attempt, range(claim.job.parts)), prepared)
    if claim.number == SPLIT:
        if claim.job.estimate is None:
            admit(estimate := analysis.estimate(), analysis.limits)
            attempt.retrying(lambda: claim.set_estimate(estimate.seconds))
        start, parts = time.monotonic(), analysis.split(attempt)
        if len(parts) != 1 or time.monotonic() - start > QUICK_SPLIT_SECONDS:
            return attempt.retrying(lambda: claim.fan_out([pack(part) for part in parts]))
        attempt.step, part = 0, parts[0]
    else:
        part = attempt.load(description_name(claim.number))
    result = analysis.compute(part, attempt)
    if claim.job.parts == 1:
        return _merge(attempt, analysis, [result], prepared)
    return attempt.retrying(lambda: claim.finish_part(pack(result)))


def _merge(attempt: Attempt, analysis: Analysis, results: Sequence[Stored], prepared: Prepared) -> None:
    attempt.step, job = MERGE, attempt.claim.job
    merged = analysis.merge(results, attempt)
    answer = Answer(passed=analysis.passed(merged) if analysis.passed else None)
    if job.schedule_id:
        # Neither a new version nor a new job's links make it a different answer.
        text = to_json(merged).replace(job.id.encode(), b"")
        answer = answer._replace(digest=hashlib.sha256(text).hexdigest(), sketch=sketch_of(text))
    result = to_json(merged | prepared.sources)
    attempt.retrying(lambda: attempt.claim.finish_job([result], answer))


class _PartResults(Sequence[Stored]):
    def __init__(self, attempt: Attempt, numbers: range) -> None:
        self._attempt, self._numbers = attempt, numbers

    def __len__(self) -> int:
        return len(self._numbers)

    def __getitem__(self, index: Any) -> Stored:
        if isinstance(index, slice):
            return _PartResults(self._attempt, self._numbers[index])
        return self._attempt.load(result_name(self._numbers[index]))
