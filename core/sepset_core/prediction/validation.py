"""Refits of a model, each without one fold of the data."""

from dataclasses import replace

import numpy as np

from sepset_core.costs import Cost
from sepset_core.datasets import Column, Dataset
from sepset_core.datasets.matching import Matching
from sepset_core.learning.choice import fitting_of, fitting_to
from sepset_core.learning.fitting import FitSettings
from sepset_core.models import Model, build_model
from sepset_core.prediction.folds import Folds
from sepset_core.progress import Progress
from sepset_core.variables import Variables


class CrossValidation:
    """Every refit has the same `variables`: those of the model, with the types and states that all the data give them.

    A value that the model lacks is a gap to the fit.
    """

    def __init__(self, model: Model, matching: Matching, folds: Folds, settings: FitSettings) -> None:
        self._model, self.folds, self._settings = model, folds, settings
        matching.required(np.flatnonzero(~model.variables.latent))
        columns = [replace(match.recoded(), name=match.name) for match in matching.matches.values()]
        whole = fitting_of(model, Dataset(columns, matching.dataset.weight_column), settings)
        self._observed = whole.observed
        declared, origins = self._observed.declared, self._observed.origins.tolist()
        notes = {variable: declared.notes[at] for variable, at in enumerate(origins) if at in declared.notes}
        self.variables = Variables(model.variables.names, [declared.states[at] for at in origins], notes)
        self.cost = Cost(folds.count * whole.cost.seconds, whole.cost.memory_bytes + 2 * matching.dataset.nbytes)

    def refit(self, fold: int, progress: Progress) -> Model:
        observed = self._observed
        weights = observed.row_weights - self.folds.held_out(fold)
        rows = weights > 0
        columns = [Column(column.name, column.values[rows], column.levels) for column in observed.columns]
        rest = replace(observed, columns=columns, weights=None if observed.weights is None else weights[rows])
        return build_model(fitting_to(self._model, rest, self._settings).run(progress).document)
