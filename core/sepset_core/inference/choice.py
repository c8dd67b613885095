"""Which question answers for a model: the junction tree's alone, or one that also takes continuous variables."""

from collections.abc import Sequence

from sepset_core.arrays import Indices
from sepset_core.inference.evidence import Case
from sepset_core.inference.gaussian.information import MixedInformationQuestion
from sepset_core.inference.gaussian.marginal import MixedMarginalsQuestion
from sepset_core.inference.gaussian.most_probable import ModeQuestion
from sepset_core.inference.gaussian.observations import Observations
from sepset_core.inference.gaussian.sampling import MixedSamplesQuestion
from sepset_core.inference.information import InformationQuestion, Measure
from sepset_core.inference.marginal import MarginalsQuestion
from sepset_core.inference.most_probable import Best, MostProbableQuestion
from sepset_core.inference.planner import Planner
from sepset_core.inference.question import Admit, DividedQuestion
from sepset_core.inference.sampling import SamplesQuestion
from sepset_core.numbered import NumberedStatements

AnyMarginalsQuestion = MarginalsQuestion | MixedMarginalsQuestion
AnySamplesQuestion = SamplesQuestion | MixedSamplesQuestion


def marginals_question(
    planner: Planner, admit: Admit, cases: Sequence[Case], targets: Indices | None = None, joint: Indices | None = None
) -> AnyMarginalsQuestion:
    if planner.model.is_gaussian:
        return MixedMarginalsQuestion(planner, admit, Observations.of(cases), targets, joint)
    return MarginalsQuestion(planner, admit, cases, targets, joint)


def most_probable_question(planner: Planner, admit: Admit, case: Case) -> DividedQuestion[Best]:
    if planner.model.is_gaussian:
        return ModeQuestion(planner, admit, case)
    return MostProbableQuestion(planner, admit, case.states)


def samples_question(planner: Planner, admit: Admit, case: Case, count: int) -> AnySamplesQuestion:
    kind = MixedSamplesQuestion if planner.model.is_gaussian else SamplesQuestion
    return kind(planner, admit, case, count)


def information_question(
    planner: Planner, admit: Admit, statements: NumberedStatements, case: Case
) -> DividedQuestion[list[Measure]]:
    if planner.model.is_gaussian:
        return MixedInformationQuestion(planner, admit, statements, case)
    return InformationQuestion(planner, admit, statements, case.states)
