"""Iterated local search over orders, for the directed graph with the best score.

After BOSS (Andrews et al. 2023) and FLOP (Wienöbst et al. 2025): climb to an order that no move of one variable
improves, swap a few variables of the best order so far, and climb again.
"""

import math
from functools import partial
from typing import Any

import numpy as np

from sepset_core.arrays import Flags, Integers
from sepset_core.learning.structure._families import HALTED, TOLERANCE, Cache, Scorer
from sepset_core.learning.structure._gaussian import pivoted_order
from sepset_core.learning.structure._orders import Climb, reinsert_all, settle_all
from sepset_core.learning.structure.scores import Scores
from sepset_core.progress import Progress

_SWAPS = 3
_PATIENCE = 10
"""How many times the price of a usual edge a variable may lose on its way, before it is moved no further."""


def best_dag(scores: Scores, restarts: int, seed: list[int], progress: Progress) -> Flags:
    """Return each variable's parents, as a row of flags. It saves a checkpoint between climbs."""
    best: dict[str, Any] = progress.checkpoint() or {"climbs": 0, "score": -math.inf}
    for number in range(best["climbs"], restarts + 1):
        random = np.random.default_rng([*seed, number])
        if number:
            order, parents = _swapped(best["order"], random), best["parents"]
        else:
            order, parents = _first_order(scores, random), _first_parents(scores, progress)
        order = _parents_first(order, scores.knowledge.required)
        climb = start_climb(order, _kept(order, parents), random.permutation(len(order)))
        score = _climb(scores, climb, progress.within(number / (restarts + 1), 0))
        # Taking equals too lets the search drift across the orders of one equivalence class.
        if score > best["score"] - TOLERANCE:
            best |= {"score": score, "order": climb.order, "parents": climb.parents}
        best["climbs"] = number + 1
        progress.report((number + 1) / (restarts + 1), best.copy)
    return np.asarray(best["parents"])


def start_climb(order: Integers, parents: Flags, turns: Integers) -> Climb:
    families, tried = np.zeros((2, len(order)), np.int32)
    return Climb(order, parents, turns, np.zeros(2, np.int64), np.empty_like(order), families, tried)


def _climb(scores: Scores, climb: Climb, progress: Progress) -> float:
    states = max(float(scores.sizes.mean()), 1)
    patience = _PATIENCE * max(scores.price, 1) * states * max(states - 1, 1) ** 2

    def work(scorer: Scorer, cache: Cache) -> None:
        settle_all(scorer, cache, climb, True)
        if not cache.status[HALTED]:
            reinsert_all(scorer, cache, climb, patience)

    scores.run(work, partial(progress.report, 0))
    return scores.total(climb.families)


def _first_order(scores: Scores, random: np.random.Generator) -> Integers:
    """Discrete variables come before continuous ones, unless tiers or the start say otherwise."""
    continuous = np.flatnonzero(scores.sizes == 0)
    if len(continuous):
        continuous = continuous[pivoted_order(scores.moments.correlations)]
    order = np.concatenate([random.permutation(np.flatnonzero(scores.sizes)), continuous])
    return _parents_first(order[np.argsort(scores.knowledge.tiers[order], kind="stable")], scores.knowledge.start)


def _first_parents(scores: Scores, progress: Progress) -> Flags:
    """Return the parents in the start, for each variable that can have all of them."""
    knowledge = scores.knowledge
    parents = knowledge.start | knowledge.required
    for child in np.flatnonzero(parents.any(axis=1)).tolist():
        if parents[child].sum() > scores.max_parents or scores.of(child, parents[child], progress) == -math.inf:
            parents[child] = knowledge.required[child]
    return parents


def _swapped(order: Integers, random: np.random.Generator) -> Integers:
    swapped = order.copy()
    for one, other in random.integers(len(order), size=(_SWAPS, 2)).tolist():
        swapped[one], swapped[other] = swapped[other], swapped[one]
    return swapped


def _kept(order: Integers, parents: Flags) -> Flags:
    """Return the parents that come before their children."""
    ranks = np.argsort(order).astype(np.int16)
    kept: Flags = parents & (ranks < ranks[:, None])
    return kept


def _parents_first(order: Integers, parents: Flags) -> Integers:
    """Pull each variable's ancestors ahead of it, and otherwise keep the order. `parents` has no cycle."""
    if not parents.any():
        return order
    placed: dict[int, None] = {}
    waiting = order[::-1].tolist()
    while waiting:
        if missing := [parent for parent in np.flatnonzero(parents[waiting[-1]]).tolist() if parent not in placed]:
            waiting += missing
        else:
            placed[waiting.pop()] = None
    return np.array(list(placed))
