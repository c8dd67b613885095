"""The files of a `predict` job: what its steps keep, and the table that is made from that a block at a time."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, TypedDict

import numpy as np

from sepset.analyses.definition import Analysis, Finished, Json, Output, Run
from sepset.encoding import spreadsheet_text
from sepset_core.arrays import Integers
from sepset_core.datasets import Column, Dataset, TextColumn
from sepset_core.datasets.dataset import code_type
from sepset_core.errors import InvalidRequest, listed
from sepset_core.prediction import Predictions
from sepset_core.variables import States


class Layout(TypedDict):
    """A table's columns: the dataset's that are `kept`, each with its name here, and then those of `names`.

    `states` has each target's, or none if it is continuous.
    """

    kept: dict[str, str]
    names: list[str]
    states: list[States]
    folds: int


def layout_of(kept: Sequence[str], targets: dict[str, States], folds: int) -> Layout:
    names = ["fold"] if folds > 1 else []
    for name, states in targets.items():
        names += [name, *(f"{name}={state}" for state in states)] if states else [name, f"{name} variance"]
    names.append("log_evidence")
    counts = Counter(names)
    if repeated := [name for name, count in counts.items() if count > 1]:
        raise InvalidRequest(f"The files would have two columns named {listed(repeated)}; rename the target.")
    taken, renamed = {*names, *kept}, {name: name for name in kept}
    for name in filter(counts.__contains__, kept):
        while renamed[name] in taken:
            renamed[name] += " (data)"
        taken.add(renamed[name])
    return Layout(kept=renamed, names=names, states=list(targets.values()), folds=folds)


def keep_layout(run: Run, layout: Layout, block_rows: int) -> None:
    run.keep("layout", [layout, block_rows])


def keep_block(run: Run, fold: int, block: int, rows: Integers, predictions: Predictions) -> None:
    run.keep(f"block-{block}-{fold}", [rows.astype(np.uint32), predictions.log_evidence, *predictions.answers])


def _csv(analysis: Analysis, job: Finished, _: Json) -> Iterator[bytes]:
    # pyarrow starts a thread as it loads, so it stays out of the process that forks the workers.
    from sepset_core.datasets.writing import csv_pieces

    return csv_pieces(_blocks(analysis.request["dataset"], job, *job.kept("layout")), spreadsheet_text)


def _parquet(analysis: Analysis, job: Finished, _: Json) -> Iterator[bytes]:
    from sepset_core.datasets.writing import parquet_pieces

    return parquet_pieces(_blocks(analysis.request["dataset"], job, *job.kept("layout")))


FILES = {
    "csv": Output("Each row's predictions, in the dataset's order", "text/csv", _csv, rehearsed=False),
    "parquet": Output("The same as `csv`", "application/vnd.apache.parquet", _parquet, rehearsed=False),
}


def _blocks(dataset: Dataset, job: Finished, layout: Layout, block_rows: int) -> Iterator[Dataset]:
    for block, start in enumerate(range(0, dataset.rows, block_rows)):
        kept = [_span(dataset.column(own), name, start, start + block_rows) for own, name in layout["kept"].items()]
        pieces = [job.kept(f"block-{block}-{fold}") for fold in range(layout["folds"])]
        yield Dataset([*kept, *_predicted(layout, pieces)])


def _predicted(layout: Layout, pieces: Sequence[Sequence[Any]]) -> Iterator[Column]:
    """Put the folds' rows back in their order."""
    rows, *tables = map(np.concatenate, zip(*pieces, strict=True))
    order, names = np.argsort(rows, kind="stable"), iter(layout["names"])
    log_evidence, *answers = (table[order] for table in tables)
    failed = ~np.isfinite(log_evidence)
    if len(pieces) > 1:
        folds = np.repeat(np.arange(1.0, len(pieces) + 1), [len(piece[0]) for piece in pieces])
        yield Column(next(names), folds[order])
    for states, table in zip(layout["states"], answers, strict=True):
        if states:
            best = np.where(failed, len(states), table.argmax(axis=1))
            yield Column(next(names), best.astype(code_type(len(states))), tuple(states))
        for numbers in np.ascontiguousarray(table.T):
            yield Column(next(names), numbers)
    yield Column(next(names), np.where(failed, np.nan, log_evidence))


def _span(column: Column | TextColumn, name: str, start: int, stop: int) -> Column | TextColumn:
    if isinstance(column, Column):
        return Column(name, column.values[start:stop], column.levels)
    starts = column.starts[start : stop + 1]
    return TextColumn(name, starts - starts[0], column.content[starts[0] : starts[-1]])
