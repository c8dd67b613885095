"""Conditional Gaussian networks by brute force: a dense Gaussian for every assignment of the discrete variables."""

import itertools

import numpy as np


def network(**tables):
    """A list stands for a discrete root's probabilities, and a dictionary for the fields of a table."""
    entries = [
        {"variable": name} | ({"probabilities": table} if isinstance(table, list) else table)
        for name, table in tables.items()
    ]
    for entry in entries:
        entry["parents"] = [*entry.get("parents", ()), *entry.get("coefficients", ())]
    variables = [
        {"name": entry["variable"]} | ({"continuous": True} if "variance" in entry else {"states": ["off", "on"]})
        for entry in entries
    ]
    return {"kind": "bayesian_network", "variables": variables, "tables": entries}


def chain(count, coefficient, variance=1):
    later = {f"x{i}": {"coefficients": {f"x{i - 1}": coefficient}, "variance": variance} for i in range(1, count)}
    return network(x0={"variance": 1}, **later)


def random_network(seed, continuous=6, discrete=0, exact=0.0, zeros=0.0):
    """`exact` is the chance that a variable has no noise, and `zeros` that a row of probabilities has a zero."""
    random = np.random.default_rng(seed)
    sizes = {f"d{i}": int(random.integers(2, 4)) for i in range(discrete)}
    names, tables = [*sizes, *(f"x{i}" for i in range(continuous))], []
    for place, name in enumerate(names):
        parents = [str(other) for other in random.permutation(names[:place]) if random.random() < 0.35]
        rows = int(np.prod([sizes.get(parent, 1) for parent in parents]))
        if name in sizes:
            weights = random.random((rows, sizes[name])) + 0.1
            weights[random.random(rows) < zeros, 0] = 0
            fields = {"probabilities": (weights / weights.sum(axis=1, keepdims=True)).ravel().tolist()}
        else:
            fields = {
                "intercept": random.normal(size=rows).tolist(),
                "coefficients": {each: random.normal(size=rows).tolist() for each in parents if each not in sizes},
                "variance": 0 if random.random() < exact else random.uniform(0.3, 2, rows).tolist(),
            }
        tables.append({"variable": name, "parents": parents, **fields})
    variables = [
        {"name": name, "states": list("abc"[: sizes[name]])} if name in sizes else {"name": name, "continuous": True}
        for name in map(str, random.permutation(names))
    ]
    return {"kind": "bayesian_network", "variables": variables, "tables": tables}


def random_field(seed, count=8, density=0.3):
    """A Markov network whose precision is seldom diagonally dominant."""
    random = np.random.default_rng(seed)
    matrix = np.triu(random.normal(size=(count, count)) * (random.random((count, count)) < density), 1)
    matrix += matrix.T
    matrix += np.eye(count) * (0.3 - np.linalg.eigvalsh(matrix)[0])
    return {
        "kind": "markov_network",
        "variables": [{"name": f"x{i}", "continuous": True} for i in range(count)],
        "precision": [
            [f"x{i}", f"x{j}", float(matrix[i, j])] for i, j in zip(*np.nonzero(np.tril(matrix)), strict=True)
        ],
        "means": {f"x{i}": float(random.normal()) for i in range(count)},
    }


def continuous_names(document):
    return [entry["name"] for entry in document["variables"] if entry.get("continuous")]


def components(document):
    """Yield (assignment, probability, mean, covariance), with the continuous variables in declared order."""
    names = continuous_names(document)
    count, at = len(names), names.index
    if "precision" in document:
        matrix = np.zeros((count, count))
        for first, second, value in document["precision"]:
            matrix[at(first), at(second)] = matrix[at(second), at(first)] = value
        yield {}, 1.0, np.array([document.get("means", {}).get(name, 0) for name in names]), np.linalg.inv(matrix)
        return
    states = {entry["name"]: entry["states"] for entry in document["variables"] if "states" in entry}
    for chosen in itertools.product(*states.values()):
        assignment = dict(zip(states, chosen, strict=True))
        probability, weights, intercepts, noise = 1.0, np.zeros((count, count)), np.zeros(count), np.zeros(count)
        for table in document["tables"]:
            name, row = table["variable"], 0
            for member in [*table.get("parents", []), name]:
                if member in states:
                    row = row * len(states[member]) + states[member].index(assignment[member])
            if name in states:
                probability *= np.ravel(table["probabilities"])[row]
                continue
            intercepts[at(name)], noise[at(name)] = _pick(table.get("intercept", 0), row), _pick(table["variance"], row)
            for parent, coefficient in table.get("coefficients", {}).items():
                weights[at(name), at(parent)] = _pick(coefficient, row)
        spread = np.linalg.inv(np.eye(count) - weights)
        yield assignment, probability, spread @ intercepts, spread * noise @ spread.T


def _pick(value, row):
    return np.ravel(value)[row if np.ndim(value) else 0]


def conditioned(document, evidence):
    """Return the components given evidence, each weighed by its density; that is wrong if the evidence is redundant."""
    names, found = continuous_names(document), []
    seen = [place for place, name in enumerate(names) if name in evidence]
    for assignment, probability, mean, covariance in components(document):
        if not probability or any(evidence.get(name, state) != state for name, state in assignment.items()):
            continue
        offset, block = np.array([evidence[names[place]] for place in seen]) - mean[seen], covariance[seen][:, seen]
        inverse = np.linalg.pinv(block, rcond=1e-11, hermitian=True)
        spreads = np.linalg.eigvalsh(block)
        density = np.exp(-offset @ inverse @ offset / 2) / np.sqrt(np.prod(2 * np.pi * spreads[spreads > 1e-11]))
        gain = covariance[:, seen] @ inverse
        found.append((assignment, probability * density, mean + gain @ offset, covariance - gain @ covariance[seen]))
    return found


def posterior(document, evidence):
    """Return the log density of the evidence, the marginals by state, and the mixture's mean and covariance."""
    found = conditioned(document, evidence)
    total = sum(weight for _, weight, _, _ in found)
    marginals = {
        entry["name"]: dict.fromkeys(entry["states"], 0.0) for entry in document["variables"] if "states" in entry
    }
    for assignment, weight, _, _ in found:
        for name, state in assignment.items():
            marginals[name][state] += weight / total
    mean = sum(weight * own for _, weight, own, _ in found) / total
    covariance = sum(weight * (spread + np.outer(own - mean, own - mean)) for _, weight, own, spread in found) / total
    return np.log(total), marginals, mean, covariance


def draw(document, random):
    """Return one sample of every variable."""
    found = list(components(document))
    assignment, _, mean, covariance = found[random.choice(len(found), p=[each[1] for each in found])]
    spreads, axes = np.linalg.eigh(covariance)
    values = mean + axes @ (np.sqrt(np.where(spreads > 1e-11, spreads, 0)) * random.normal(size=len(mean)))
    return assignment | dict(zip(continuous_names(document), values.tolist(), strict=True))
