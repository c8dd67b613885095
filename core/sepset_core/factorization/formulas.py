"""A model's factorization written out, as text and as LaTeX."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from sepset_core.models import BayesianNetwork, FactorGraph, IsingModel, Model
from sepset_core.statement import written_name

MOST_TERMS = 200
_MOST_NAMES = 40
_MOST_JOINT_NAMES = 12

_LOWER = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi"
_GREEK = {
    letter: f"\\{name}" for letter, name in zip("αβγδεζηθικλμνξπρστυφχψω", [*_LOWER.split(), "omega"], strict=True)
}
_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "{}$&#_%"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "\n": " ", "\r": " "}
)
_SYMBOL = re.compile(r"([A-Za-zα-ω])(?:_?([0-9]+(?:_[0-9]+)*))?")
_COPY = re.compile(r"(.+)\[([a-z0-9,]+)\]", re.DOTALL)


class Term(NamedTuple):
    """A factor. If it is a conditional, that is of the last variable. `plates` are those that it is repeated over."""

    variables: Sequence[str]
    name: str | None = None
    plates: Sequence[tuple[str, int]] = ()


class Formula(NamedTuple):
    text: str
    latex: str


def formula_of(model: Model, terms: Sequence[Term], count: int) -> Formula:
    """`terms` are the first of `count`."""
    if isinstance(model, IsingModel):
        return _ising("" if model.distribution.convention == "physics" else "-")
    if isinstance(model, BayesianNetwork) and model.plates.entries and not model.graph.bidirected.size:
        terms = _rolled_up(model)
        count = len(terms)
    written = [_term(model, term) for term in terms[:MOST_TERMS]]
    if count > len(written):
        written.append(Formula(f"… ({count:,} factors)", r"\cdots"))
    if not isinstance(model, BayesianNetwork):
        written.insert(0, Formula("(1/Z)", r"\frac{1}{Z}"))
    joint = _names(model.variables.names, _MOST_JOINT_NAMES)
    text, latex = " ".join(term.text for term in written), r" \, ".join(term.latex for term in written)
    return Formula(f"p({joint.text}) = {text}", f"p({joint.latex}) = {latex}")


def latex_name(name: str) -> str:
    """Set names such as x, μ, x2 and x[3] as symbols, and any other as text."""
    stem, copy = match.groups() if (match := _COPY.fullmatch(name)) else (name, None)
    if symbol := _SYMBOL.fullmatch(stem):
        stem = _GREEK.get(symbol[1], symbol[1]) + (f"_{{{symbol[2].replace('_', ',')}}}" if symbol[2] else "")
    else:
        stem = rf"\text{{{stem.translate(_ESCAPES)}}}"
    return f"{stem}^{{({copy})}}" if copy else stem


def _names(names: Sequence[str], most: int = _MOST_NAMES) -> Formula:
    shown = [*names[: most // 4], "…", names[-1]] if len(names) > most else names
    text = (name if _COPY.fullmatch(name) else written_name(name) for name in shown)
    return Formula(", ".join(text), ", ".join(r"\dots" if name == "…" else latex_name(name) for name in shown))


def _term(model: Model, term: Term) -> Formula:
    if isinstance(model, BayesianNetwork):
        child, parents = _names(term.variables[-1:]), _names(term.variables[:-1])
        text = f"p({child.text} | {parents.text})" if parents.text else f"p({child.text})"
        latex = rf"p({child.latex} \mid {parents.latex})" if parents.text else f"p({child.latex})"
        for index, size in reversed(term.plates):
            text, latex = f"∏[{index}=1…{size}] {text}", rf"\prod_{{{index}=1}}^{{{size}}} {latex}"
        return Formula(f"({text})", rf"\Big({latex}\Big)") if term.plates else Formula(text, latex)
    name, scope = _names([term.name or ("f" if isinstance(model, FactorGraph) else "ψ")]), _names(term.variables)
    return Formula(f"{name.text}({scope.text})", f"{name.latex}({scope.latex})")


def _rolled_up(model: BayesianNetwork) -> list[Term]:
    """Return one term for each declared variable, with a product over each plate that it is on."""
    plates, names = model.plates, model.declared.names
    indices = [*"ijklmn", *(f"i{number}" for number in range(len(plates.entries)))]
    parents: dict[str, list[int]] = {name: [] for name in names}
    for parent, child in model.document()["edges"]:
        parents[child].append(model.declared.index(parent))

    def copy(variable: int, within: Sequence[int]) -> list[str]:
        """A parent on a plate that its child is not on stands for all its copies."""
        around = plates.around([variable])
        ends = [
            [indices[at] if at in within else str(end or plates.entries[at]["size"]) for at in around] for end in (1, 0)
        ]
        first, last = (f"{names[variable]}[{','.join(end)}]" if around else names[variable] for end in ends)
        return [first] if first == last else [first, "…", last]

    terms = []
    for child, name in enumerate(names):
        around = plates.around([child])
        family = [member for variable in [*parents[name], child] for member in copy(variable, around)]
        terms.append(Term(family, None, [(indices[at], plates.entries[at]["size"]) for at in around]))
    return terms


def _ising(sign: str) -> Formula:
    return Formula(
        f"p(s) = (1/Z) ∏⟨ij⟩ exp({sign}Jᵢⱼ sᵢ sⱼ / T) ∏ᵢ exp({sign}hᵢ sᵢ / T)",
        rf"p(s) = \frac{{1}}{{Z}} \prod_{{\langle ij \rangle}} e^{{{sign}J_{{ij}} s_i s_j / T}} "
        rf"\prod_i e^{{{sign}h_i s_i / T}}",
    )
