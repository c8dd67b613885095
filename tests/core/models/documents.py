"""A small document of each kind, made anew for each use."""


def variables(*names):
    return [{"name": name, "states": ["no", "yes"]} for name in names]


def bayesian(**changes):
    tables = [
        {"variable": "rain", "parents": [], "probabilities": [0.8, 0.2]},
        {"variable": "wet", "parents": ["rain"], "probabilities": [[0.9, 0.1], [0.2, 0.8]]},
    ]
    return {"kind": "bayesian_network", "variables": variables("rain", "wet"), "tables": tables} | changes


def markov(**changes):
    factors = [
        {"variables": ["b", "a"], "values": [[2, 1], [3, 4]]},
        {"name": "f", "variables": ["c"], "values": [1, 0]},
    ]
    return {"kind": "markov_network", "variables": variables("a", "b", "c"), "factors": factors} | changes


def bare(names, **fields):
    return {"kind": "bayesian_network", "variables": list(names)} | fields


def named_edges(model):
    return {tuple(model.variables.named(edge)) for edge in model.graph.edges}
