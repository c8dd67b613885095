"""The `enumeration` analysis."""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import chain, islice, pairwise
from typing import TYPE_CHECKING, ClassVar

from marshmallow import Schema, fields, validate

from sepset.analyses.definition import JSON, Analysis, Estimate, Finished, Json, Output, Run, Stored
from sepset.analyses.fields import Choice, ModelRequest, ModelResult, Names, StatementSchema, Whole
from sepset.analyses.running import admit
from sepset.analyses.structure.refusals import check_observed, graph_cost
from sepset.analyses.structure.sprinkler import SPRINKLER
from sepset.encoding import csv_lines, to_json
from sepset_core.statement import Statement, written_name

if TYPE_CHECKING:
    from sepset_core.independence.enumeration.listing import Cost, Listing, Tally

MAX_PAGE = 10_000
"""A list of up to this many statements comes whole."""
PAGE = 1_000
MAX_PAGE_BYTES = 16_000_000
MAX_PAGE_SECONDS = 0.5
STREAM_CHUNK_NAMES = 20_000

SECONDS_PER_PAGE = 0.002
SECONDS_PER_PART = 2
SECONDS_PER_SLICE = 0.3
MAX_PARTS = 256
# A list this quick and this short is counted while estimating, since it needs no job if it fits one page.
QUICK_SECONDS, QUICK_STATEMENTS, QUICK_BYTES = 0.1, 1e6, 4_000_000


class EnumerationRequest(ModelRequest):
    """Which statements to list."""

    mode = Choice(
        "`all`: each pair with every set that separates it. `minimal`: only with the sets from which nothing can be "
        "dropped. `local` and `pairwise`: the local and the pairwise Markov property.",
        ("all", "minimal", "local", "pairwise"),
        load_default="all",
    )
    max_given = Whole("Lists only statements with at most this many given variables, the selected aside.")
    variables = Names("The variables that statements may name; by default all that are not latent.")


class StatementPageSchema(Schema):
    """Statements, in the list's fixed order."""

    count = fields.Integer(required=True, metadata={"description": "How many the whole list has, exactly."})
    statements = fields.List(fields.Nested(StatementSchema), required=True, metadata={"description": "This page."})
    next = fields.String(required=True, allow_none=True, metadata={"description": "The path of the next page."})


class EnumerationResult(ModelResult, StatementPageSchema):
    """The count and the first page, which is the whole list if that has at most 10,000 statements."""

    counts_by_size = fields.Dict(
        fields.String(),
        fields.Integer(),
        required=True,
        metadata={"description": "The count for each number of given variables that occurs, the selected aside."},
    )


class StatementStreamQuery(Schema):
    """A stretch of the list."""

    offset = fields.Integer(
        load_default=0, validate=validate.Range(0, 2**62), metadata={"description": "How many statements to skip."}
    )
    limit = fields.Integer(
        load_default=None, validate=validate.Range(1, 2**62), metadata={"description": "The most to send."}
    )


class StatementPageQuery(StatementStreamQuery):
    """A page of the list."""

    limit = fields.Integer(
        load_default=PAGE,
        validate=validate.Range(1, MAX_PAGE),
        metadata={"description": "The most to send. A page of long or costly statements may have fewer."},
    )


def _page(analysis: "Enumeration", job: Finished, query: Json) -> Json:
    tally, offset = job.kept("tally"), query["offset"]
    count = int(analysis.listing.counts_by_size(tally).sum())
    statements = analysis.listing.statements(tally, offset)
    # However long the first statement is, a page holds it, so that paging always moves on.
    page = _fitting(islice(statements, 1), math.inf)
    page += _fitting(islice(statements, analysis.page_length(query["limit"]) - 1), MAX_PAGE_BYTES - len(to_json(page)))
    following = offset + len(page)
    link = job.link("statements", offset=following, limit=query["limit"]) if following < count else None
    return {"count": count, "statements": page, "next": link}


def _ndjson(analysis: "Enumeration", job: Finished, query: Json) -> Iterable[bytes]:
    chunks = _in_chunks(_stretch(analysis, job, query))
    return (b"".join([to_json({"x": x, "y": y, "given": z}) + b"\n" for x, y, z in chunk]) for chunk in chunks)


def _csv(analysis: "Enumeration", job: Finished, query: Json) -> Iterable[bytes]:
    written = lru_cache(1 << 16)(written_name)
    rows = (
        [[", ".join(map(written, side)) for side in statement] for statement in chunk]
        for chunk in _in_chunks(_stretch(analysis, job, query))
    )
    return chain([csv_lines([Statement._fields])], map(csv_lines, rows))


def _stretch(analysis: "Enumeration", job: Finished, query: Json) -> Iterator[Statement]:
    return islice(analysis.listing.statements(job.kept("tally"), query["offset"]), query["limit"])


def _in_chunks(statements: Iterator[Statement]) -> Iterator[list[Statement]]:
    chunk, names = [], 0
    for statement in statements:
        chunk.append(statement)
        names += len(statement.y) + len(statement.given)
        if names > STREAM_CHUNK_NAMES:
            yield chunk
            chunk, names = [], 0
    yield chunk


def _fitting(statements: Iterable[Statement], room: float) -> list[Json]:
    """Return as many of the first statements as fit in `room` bytes."""
    page = []
    for x, y, given in statements:
        entry = {"x": x, "y": y, "given": given}
        if (room := room - len(to_json(entry))) < 0:
            break
        page.append(entry)
    return page


class _NotQuick(Exception):
    pass


class Enumeration(Analysis):
    """List the statements of independence that a model's graph implies, and count them exactly.

    A job serves any page of the list at once, and streams it as NDJSON or CSV.
    """

    name = "enumeration"
    request_schema = EnumerationRequest
    result_schema = EnumerationResult
    outputs: ClassVar[Mapping[str, Output]] = {
        "statements": Output("A page of the statements.", JSON, _page, StatementPageQuery, StatementPageSchema),
        "statements.ndjson": Output(
            "The statements, one a line.", "application/x-ndjson", _ndjson, StatementStreamQuery
        ),
        "statements.csv": Output("The statements, one a row.", "text/csv", _csv, StatementStreamQuery),
    }
    examples: ClassVar[Sequence[Json]] = [{"model": SPRINKLER, "mode": mode} for mode in ("all", "minimal", "pairwise")]

    _whole: tuple["Tally", list[Json]] | None = None
    """The count and the statements, if the estimate found that they fit one page."""

    def estimate(self) -> Estimate:
        check_observed(self.request, "variables")
        graph = graph_cost(self.request["model"])
        if graph.needs_job:
            return graph
        if self._cost.seconds <= QUICK_SECONDS and self._cost.statements <= QUICK_STATEMENTS:
            with suppress(_NotQuick):
                self._whole = self._whole_list()
        return self._figures(graph.seconds)

    def split(self, run: Run) -> Sequence[Stored]:
        # On a large lattice, the estimate has left this to the job.
        admit(self._figures(0), self.limits)
        units, seconds = self.listing.units, self._cost.seconds
        parts = max(int(min(seconds / SECONDS_PER_PART, MAX_PARTS, units)), 1) if self.listing.divisible else 1
        stride = max(int(units * SECONDS_PER_SLICE / max(seconds, SECONDS_PER_SLICE)), 1)
        bounds = [units * part // parts for part in range(parts + 1)]
        return [{"first": first, "stop": stop, "stride": stride} for first, stop in pairwise(bounds)]

    def compute(self, part: Stored, run: Run) -> Stored:
        from sepset_core.independence.enumeration.listing import joined

        if self._whole:
            return self._whole[0]
        first, stop = part["first"], part["stop"]
        saved = run.checkpoint() or {"done": first, "tally": self.listing.tally(first, first, lambda: None)}
        done, tallies = saved["done"], [saved["tally"]]
        held = sum(array.nbytes for array in saved["tally"].values())

        def report() -> None:
            run.report((done - first) / (stop - first), lambda: {"done": done, "tally": joined(tallies)})

        while done < stop:
            following = min(done + part["stride"], stop)
            tallies.append(self.listing.tally(done, following, report))
            done, held = following, held + sum(array.nbytes for array in tallies[-1].values())
            self.listing.check_room(held)
            report()
        return joined(tallies)

    def merge(self, results: Sequence[Stored], run: Run) -> Json:
        from sepset_core.independence.enumeration.listing import joined

        tally = joined(list(results))
        run.keep("tally", tally)
        by_size = self.listing.counts_by_size(tally).tolist()
        count = sum(by_size)
        first = islice(self.listing.statements(tally, 0), self.page_length(count if count <= MAX_PAGE else PAGE))
        page = self._whole[1] if self._whole else _fitting(first, MAX_PAGE_BYTES)
        return {
            "count": count,
            "counts_by_size": {str(size): number for size, number in enumerate(by_size) if number},
            "statements": page,
            "next": run.link("statements", offset=len(page), limit=PAGE) if len(page) < count else None,
        }

    def page_length(self, wanted: int) -> int:
        """Shorten a page whose statements each take a search of a large graph."""
        each = self.listing.seconds_per_statement
        return wanted if wanted * each <= MAX_PAGE_SECONDS else max(int(MAX_PAGE_SECONDS / each), 1)

    @cached_property
    def listing(self) -> "Listing":
        from sepset_core.independence.enumeration.bases import LocalListing, PairwiseListing
        from sepset_core.independence.enumeration.listing import Scope
        from sepset_core.independence.enumeration.minimal import minimal_listing
        from sepset_core.independence.enumeration.subsets import SubsetListing

        modes: dict[str, Callable[[Scope], Listing]] = {
            "all": SubsetListing,
            "minimal": minimal_listing,
            "local": LocalListing,
            "pairwise": PairwiseListing,
        }
        request = self.request
        return modes[request["mode"]](Scope(request["model"], request.get("variables"), request.get("max_given")))

    @cached_property
    def _cost(self) -> "Cost":
        return self.listing.cost()

    def _figures(self, graph_seconds: float) -> Estimate:
        seconds = graph_seconds + self._cost.seconds + SECONDS_PER_PAGE
        seconds += min(min(self._cost.statements, PAGE) * self.listing.seconds_per_statement, MAX_PAGE_SECONDS)
        way_out = self.listing.way_out(min(self.limits.seconds, 60))
        return Estimate(seconds, self._cost.memory_bytes, needs_job=not self._whole, way_out=way_out)

    def _whole_list(self) -> tuple["Tally", list[Json]]:
        deadline = time.monotonic() + 2 * QUICK_SECONDS

        def tick() -> None:
            if time.monotonic() > deadline:
                raise _NotQuick

        tally = self.listing.tally(0, self.listing.units, tick)
        count = self.listing.counts_by_size(tally).sum()
        if count > MAX_PAGE or len(page := _fitting(self.listing.statements(tally, 0), QUICK_BYTES)) < count:
            raise _NotQuick
        return tally, page
