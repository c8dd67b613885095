"""Likelihoods of fitted documents and scores of graphs, by brute force."""

import math
from itertools import combinations, permutations, product

import numpy as np
from scipy.stats import multivariate_normal


def log_likelihood(document, columns, weights=None):
    """Sum over every state of what a row lacks. `columns` hold states' places or numbers, with -1 or NaN for gaps."""
    variables = [each if isinstance(each, dict) else {"name": each} for each in document["variables"]]
    sizes = {each["name"]: len(each["states"]) for each in variables if "states" in each}
    numbers = [each["name"] for each in variables if "states" not in each]
    rows = len(next(iter(columns.values())))
    values = np.array([columns.get(name, np.full(rows, np.nan)) for name in numbers]).reshape(-1, rows).T
    total, mass = np.zeros(rows), 0.0
    for states in product(*map(range, sizes.values())):
        state = dict(zip(sizes, states, strict=True))
        weight, mean, covariance = _given_states(document, sizes, state, numbers)
        agrees = np.ones(rows, bool)
        for name in sizes.keys() & columns.keys():
            agrees &= np.isin(columns[name], (-1, state[name]))
        densities = np.ones(rows)
        for seen in filter(any, {tuple(row) for row in ~np.isnan(values)}):
            own, at = (~np.isnan(values) == seen).all(axis=1), np.flatnonzero(seen)
            densities[own] = multivariate_normal(mean[at], covariance[np.ix_(at, at)]).pdf(values[own][:, at])
        total, mass = total + weight * agrees * densities, mass + weight
    return float(np.log(total / mass) @ (np.ones(rows) if weights is None else weights))


def _given_states(document, sizes, state, numbers):
    def place(names):
        return np.ravel_multi_index([state[n] for n in names], [sizes[n] for n in names]) if names else 0

    count, weight = len(numbers), 1.0
    if "precision" in document:
        precision = np.zeros((count, count))
        for a, b, value in document["precision"]:
            precision[numbers.index(a), numbers.index(b)] = precision[numbers.index(b), numbers.index(a)] = value
        return 1.0, np.array([document["means"].get(name, 0) for name in numbers]), np.linalg.inv(precision)
    slopes, intercepts, variances = np.zeros((count, count)), np.zeros(count), np.zeros(count)
    for factor in document.get("factors", ()):
        weight *= factor["values"][place(factor["variables"])]
    for table in document.get("tables", ()):
        if "probabilities" in table:
            weight *= table["probabilities"][place([*table["parents"], table["variable"]])]
            continue
        at, row = numbers.index(table["variable"]), place([name for name in table["parents"] if name in sizes])
        intercepts[at], variances[at] = (np.take(table[key], row, mode="clip") for key in ("intercept", "variance"))
        for parent, slope in table.get("coefficients", {}).items():
            slopes[at, numbers.index(parent)] = np.take(slope, row, mode="clip")
    effects = np.linalg.inv(np.eye(count) - slopes)
    return weight, effects @ intercepts, effects * variances @ effects.T


def family_bic(columns, child, parents, weights):
    """Whole numbers are states, and floats are measurements."""
    switches = [name for name in parents if columns[name].dtype.kind != "f"]
    lines, own = [name for name in parents if name not in switches], columns[child]
    if lines and own.dtype.kind != "f":
        return -math.inf
    score = 0.0
    for states in product(*(np.unique(columns[name]) for name in switches)):
        rows = np.ones(len(own), bool)
        for name, state in zip(switches, states, strict=True):
            rows &= columns[name] == state
        w, y = weights[rows], own[rows]
        if own.dtype.kind != "f":
            counts = np.bincount(y, w)[np.unique(y)]
            score += counts @ np.log(counts / max(w.sum(), 1e-9))
        elif 0 < rows.sum() <= len(lines) + 2:
            return -math.inf
        elif rows.any():
            x = np.column_stack([np.ones(len(y)), *(columns[name][rows] for name in lines)])
            errors = y - x @ np.linalg.lstsq(x * w[:, None] ** 0.5, y * w**0.5)[0]
            score -= w.sum() / 2 * (math.log(2 * math.pi * (w @ errors**2) / w.sum()) + 1)
        score -= math.log(weights.sum()) / 2 * (len(lines) + 2 if own.dtype.kind == "f" else len(np.unique(own)) - 1)
    return score


def best_bic(columns, weights, allowed=lambda child, parents: True):
    """Try every set of parents in every order."""
    scores = {
        (child, parents): family_bic(columns, child, parents, weights)
        for child in columns
        for size in range(len(columns))
        for parents in combinations([name for name in columns if name != child], size)
        if allowed(child, set(parents))
    }

    def best(child, before):
        own = [score for (name, parents), score in scores.items() if name == child and set(parents) <= set(before)]
        return max(own, default=-math.inf)

    return max(sum(best(child, order[:at]) for at, child in enumerate(order)) for order in permutations(columns))
