"""Which fit a model takes."""

from sepset_core.datasets import Dataset
from sepset_core.errors import InvalidRequest, UnsupportedModel
from sepset_core.learning.directed import DirectedFitting
from sepset_core.learning.fitting import FitSettings, Fitting
from sepset_core.learning.gaussian_markov import GaussianMarkovFitting
from sepset_core.learning.observations import Observations, observations_of
from sepset_core.learning.undirected import FactorFitting, IsingFitting
from sepset_core.models import BayesianNetwork, IsingModel, Model
from sepset_core.models.undirected import FactorModel


def fitting_of(model: Model, dataset: Dataset, settings: FitSettings) -> Fitting:
    """Check that a model can be fitted to a dataset, and return the fit, which says what it costs before it is run."""
    if len(model.graph.bidirected):
        raise UnsupportedModel(
            "The hidden causes of 'bidirected' edges have no states to fit; declare each as a latent variable."
        )
    if settings.experience and not model.graph.directed:
        raise InvalidRequest("'experience' weighs conditional tables, which only a bayesian_network has.")
    if isinstance(model, IsingModel) and settings.bins:
        raise InvalidRequest("An Ising model's spins have no cuts, so it takes no 'bins'; its columns hold -1 and +1.")
    observed = observations_of(model, dataset, settings.columns, settings.bins)
    return fitting_to(model, observed.without_gaps() if settings.drop_incomplete else observed, settings)


def fitting_to(model: Model, observed: Observations, settings: FitSettings) -> Fitting:
    if settings.pseudo_likelihood and (model.graph.directed or not observed.sizes.all()):
        raise InvalidRequest("Pseudo-likelihood is for undirected discrete models; leave 'method' out.")
    if isinstance(model, BayesianNetwork):
        return DirectedFitting(model, observed, settings)
    if isinstance(model, IsingModel):
        return IsingFitting(model, observed, settings)
    if isinstance(model, FactorModel) and observed.sizes.any():
        return FactorFitting(model, observed, settings)
    return GaussianMarkovFitting(model, observed, settings)
