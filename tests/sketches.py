"""Small models, written in a line."""


def arrows(edges, **marks):
    """Read "A>B B>C D" as a Bayesian network; `latent="A"` or `selected="C"` marks one-letter variables."""
    parts = [part.split(">") for part in edges.split()]
    names = dict.fromkeys(name for part in parts for name in part)
    variables = [{"name": name} | {mark: True for mark, marked in marks.items() if name in marked} for name in names]
    return {"kind": "bayesian_network", "variables": variables, "edges": [part for part in parts if len(part) == 2]}


def lines(edges, **marks):
    """Read "A-B B-C D" as a Markov network."""
    return arrows(edges.replace("-", ">"), **marks) | {"kind": "markov_network"}
