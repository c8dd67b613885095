"""Models from data: the numbers of a given graph, and the graph itself.

    observations   reads a dataset as a model's variables, and cuts numbers into bins
    directed       fits a Bayesian network; `gaussian_markov` and `undirected` fit the other kinds
    em             iterates where anything is missing, on what `counts`, `moments` and `mixtures` expect of the rows
    structure      searches for the graph

Beneath `fit` is a `Fitting`, and beneath `learn` a `Learner`. Each says what it costs before it runs.
"""

from dataclasses import replace

from sepset_core.datasets import Dataset
from sepset_core.learning.choice import fitting_of
from sepset_core.learning.fitting import FitSettings
from sepset_core.learning.structure.knowledge import Constraints
from sepset_core.learning.structure.learner import Learner, LearnSettings
from sepset_core.models import Model, build_model
from sepset_core.progress import UNWATCHED, Progress

__all__ = ["Constraints", "FitSettings", "LearnSettings", "fit", "learn"]


def fit(
    model: Model,
    dataset: Dataset,
    prior: float = 1.0,
    progress: Progress = UNWATCHED,
    settings: FitSettings | None = None,
) -> Model:
    """Return a model with its numbers estimated from the columns that have its variables' names.

    `prior` is added to every count of a table; 0 gives the maximum-likelihood estimate. Complete data take one pass for
    each family of a Bayesian network. Gaps and latent variables take EM, with a pass of the junction tree a step.

    >>> import numpy as np
    >>> from sepset_core.datasets import Column
    >>> tosses = Dataset([Column("coin", np.array([0, 0], np.uint8), ("heads", "tails"))])
    >>> fit(build_model({"kind": "bayesian_network", "variables": ["coin"]}), tosses).factors.values[0].tolist()
    [0.75, 0.25]
    """
    return build_model(
        fitting_of(model, dataset, replace(settings or FitSettings(), prior=prior)).run(progress).document
    )


def learn(dataset: Dataset, settings: LearnSettings | None = None, progress: Progress = UNWATCHED) -> Model:
    """Return the model with the best BIC that a search finds, with its numbers.

    >>> import numpy as np
    >>> from sepset_core.datasets import Column
    >>> a, b, noise = np.random.default_rng(0).normal(size=(3, 500))
    >>> model = learn(Dataset([Column("a", a), Column("sum", a + b + noise), Column("b", b)]))
    >>> model.variables.named_pairs(model.graph.edges)
    [['a', 'sum'], ['b', 'sum']]
    """
    return build_model(Learner(dataset, settings or LearnSettings()).learn(progress)["document"])
