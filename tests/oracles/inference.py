"""Random models, and their answers from the whole joint table, in logarithms."""

import itertools
import math

import numpy as np
from scipy.special import logsumexp


def markov(sizes, factors):
    """Variables and states are named by their numbers."""
    return {
        "kind": "markov_network",
        "variables": _variables(sizes),
        "factors": [
            {"variables": [str(each) for each in scope], "values": np.ravel(values).tolist()}
            for scope, values in factors
        ],
    }


def bayesian(sizes, families):
    """`families` has the parents and the table of each variable."""
    tables = [
        {"variable": str(child), "parents": [str(each) for each in parents], "probabilities": np.ravel(table).tolist()}
        for child, (parents, table) in enumerate(families)
    ]
    return {"kind": "bayesian_network", "variables": _variables(sizes), "tables": tables}


def random_model(seed):
    """Either kind, sparse or dense, with or without zeros, and now and then with weights that span 10^±150."""
    random = np.random.default_rng(seed)
    sizes = random.choice([1, 2, 2, 2, 3, 3, 4, 7, 37], 16).tolist()
    while math.prod(sizes) > 60_000:
        sizes.pop()
    zeros, spread = random.choice([0, 0.1, 0.4]), random.choice([1, 1, 30, 150])

    def table(scope):
        shape = [sizes[each] for each in scope]
        values = np.array(10.0 ** random.uniform(-spread, spread, shape) * (random.random(shape) >= zeros))
        values[(0,) * len(scope)] += 1
        return values[..., :1].repeat(shape[-1], axis=-1) if scope and random.random() < 0.1 else values

    def some(count, most):
        return random.permutation(count)[: random.integers(most + 1)].tolist()

    if seed % 2:
        scopes = [some(len(sizes), 4) for _ in range(random.integers(30))]
        return markov(sizes, [(scope, table(scope)) for scope in scopes])
    families = []
    for child in range(len(sizes)):
        parents = some(child, 4)
        values = table([*parents, child])
        values[..., 0] += values.sum(axis=-1) == 0
        families.append((parents, values / values.sum(axis=-1, keepdims=True)))
    return bayesian(sizes, families)


def random_case(document, random, most=3):
    sizes = state_counts(document)
    observed, weighted = (random.permutation(len(sizes))[: random.integers(most + 1)].tolist() for _ in range(2))
    return {
        "evidence": {str(each): str(random.integers(sizes[each])) for each in observed},
        "likelihoods": {
            str(each): {str(state): float(random.choice([0, 0.5, 3, 7])) for state in range(sizes[each])}
            for each in weighted[:2]
        },
    }


def state_counts(document):
    return [len(variable["states"]) for variable in document["variables"]]


def log_joint(document, evidence=None, likelihoods=None):
    """The logarithm of the weight of every assignment, with an axis for each variable."""
    sizes = state_counts(document)
    states = np.indices(sizes, sparse=True)
    factors = [(each["variables"], each["values"]) for each in document.get("factors", [])]
    factors += [([*each["parents"], each["variable"]], each["probabilities"]) for each in document.get("tables", [])]
    factors += [([name], np.arange(sizes[int(name)]) == int(state)) for name, state in (evidence or {}).items()]
    factors += [([name], list(weights.values())) for name, weights in (likelihoods or {}).items()]
    logs = np.zeros(sizes)
    for names, values in factors:
        table = np.array(values, float).reshape([sizes[int(name)] for name in names])
        with np.errstate(divide="ignore"):
            logs += np.log(table[tuple(states[int(name)] for name in names)])
    return logs


def marginal(logs, axes):
    """The distribution of some variables, with its axes in the order given."""
    table = np.exp(logs - logsumexp(logs))
    return np.einsum(table, range(logs.ndim), list(axes))


def entropy(logs, axes):
    table = marginal(logs, axes).ravel()
    return -sum(share * math.log(share) for share in table if share)


def glass(count, seed, temperature):
    """A complete graph of ±1 couplings, and the logarithm of the weight of each of its assignments."""
    random = np.random.default_rng(seed)
    bonds = [(*pair, int(random.choice([-1, 1]))) for pair in itertools.combinations(range(count), 2)]
    spins = [2 * axis - 1 for axis in np.indices([2] * count, sparse=True)]
    document = {
        "kind": "ising",
        "variables": [str(spin) for spin in range(count)],
        "couplings": [[str(first), str(second), coupling] for first, second, coupling in bonds],
        "fields": {"0": 1.0},
        "temperature": temperature,
    }
    return document, (spins[0] + sum(value * spins[one] * spins[other] for one, other, value in bonds)) / temperature


def _variables(sizes):
    return [{"name": str(name), "states": [str(state) for state in range(size)]} for name, size in enumerate(sizes)]
