"""A model's factorization written out, as text and as LaTeX."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from sepset_core.models import Model
from sepset_core.models.plates import Plates
from sepset_core.statement import written_name
from sepset_core.variables import Variables

MAX_WRITTEN_TERMS = 200
_MAX_NAMES = 40
_MAX_JOINT_NAMES = 12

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
    """A factor. If it is a conditional, that is of the last variable. It repeats over `plates`: (index, size)."""

    variables: Sequence[str]
    name: str | None = None
    plates: Sequence[tuple[str, int]] = ()


class Formula(NamedTuple):
    text: str
    latex: str


def product_formula(model: Model, terms: Sequence[Term], count: int) -> Formula:
    """Write the joint distribution as a product of `count` factors, of which `terms` are the first.

    A directed model's plates stay rolled up, each as a product sign. A long formula ends in an ellipsis.
    """
    graph = model.graph
    if graph.directed and model.declared and model.plates and model.plates.entries and not graph.bidirected.size:
        terms = _rolled_up(model.declared, model.document()["edges"], model.plates)
        count = len(terms)
    terms = terms[:MAX_WRITTEN_TERMS]
    if graph.directed:
        written = list(map(_conditional, terms))
    else:
        symbol = "ψ" if model.explicit_scopes is None else "f"
        written = [Formula("(1/Z)", r"\frac{1}{Z}"), *(_potential(term, symbol) for term in terms)]
    if count > len(terms):
        written.append(Formula(f"… ({count:,} factors)", r"\cdots"))
    joint = _names(model.variables.names, _MAX_JOINT_NAMES)
    text, latex = " ".join(term.text for term in written), r" \, ".join(term.latex for term in written)
    return Formula(f"p({joint.text}) = {text}", f"p({joint.latex}) = {latex}")


def ising_formula(convention: str) -> Formula:
    """Write the Boltzmann distribution, with the signs that couplings and fields have in the model's document."""
    sign = "" if convention == "physics" else "-"
    return Formula(
        f"p(s) = (1/Z) ∏⟨ij⟩ exp({sign}Jᵢⱼ sᵢ sⱼ / T) ∏ᵢ exp({sign}hᵢ sᵢ / T)",
        rf"p(s) = \frac{{1}}{{Z}} \prod_{{\langle ij \rangle}} e^{{{sign}J_{{ij}} s_i s_j / T}} "
        rf"\prod_i e^{{{sign}h_i s_i / T}}",
    )


def latex_name(name: str) -> str:
    r"""Set names such as x, μ, x2 and x[3] as symbols, and any other as text.

    >>> print(latex_name("μ2"), latex_name("x[3]"), latex_name("wet grass"))
    \mu_{2} x^{(3)} \text{wet grass}
    """
    stem, copy = match.groups() if (match := _COPY.fullmatch(name)) else (name, None)
    if symbol := _SYMBOL.fullmatch(stem):
        letter, subscript = symbol.groups()
        stem = _GREEK.get(letter, letter)
        if subscript:
            stem += f"_{{{subscript.replace('_', ',')}}}"
    else:
        stem = rf"\text{{{stem.translate(_ESCAPES)}}}"
    return f"{stem}^{{({copy})}}" if copy else stem


def _names(names: Sequence[str], most: int = _MAX_NAMES) -> Formula:
    """Write names with commas between them; more than `most` are cut to the first few and the last."""
    shown = [*names[: most // 4], "…", names[-1]] if len(names) > most else names
    text = (name if _COPY.fullmatch(name) else written_name(name) for name in shown)
    return Formula(", ".join(text), ", ".join(r"\dots" if name == "…" else latex_name(name) for name in shown))


def _conditional(term: Term) -> Formula:
    child, parents = _names(term.variables[-1:]), _names(term.variables[:-1])
    if parents.text:
        text, latex = f"p({child.text} | {parents.text})", rf"p({child.latex} \mid {parents.latex})"
    else:
        text, latex = f"p({child.text})", f"p({child.latex})"
    if not term.plates:
        return Formula(text, latex)
    for index, size in reversed(term.plates):
        text, latex = f"∏[{index}=1…{size}] {text}", rf"\prod_{{{index}=1}}^{{{size}}} {latex}"
    return Formula(f"({text})", rf"\Big({latex}\Big)")


def _potential(term: Term, symbol: str) -> Formula:
    name, scope = _names([term.name or symbol]), _names(term.variables)
    return Formula(f"{name.text}({scope.text})", f"{name.latex}({scope.latex})")


def _rolled_up(declared: Variables, edges: Sequence[Sequence[str]], plates: Plates) -> list[Term]:
    """Return one term for each declared variable, with a product over each plate that it is on."""
    indices = [*"ijklmn", *(f"i{number}" for number in range(len(plates.entries)))]
    sizes = [plate["size"] for plate in plates.entries]
    parents: dict[str, list[int]] = {name: [] for name in declared.names}
    for parent, child in edges:
        parents[child].append(declared.index(parent))

    def copies(variable: int, indexed: Sequence[int]) -> list[str]:
        """Name a variable within products over the `indexed` plates. On any other, it stands for all its copies."""
        name, around = declared.names[variable], plates.around([variable])
        if not around:
            return [name]
        first = ",".join(indices[plate] if plate in indexed else "1" for plate in around)
        last = ",".join(indices[plate] if plate in indexed else str(sizes[plate]) for plate in around)
        if first == last:
            return [f"{name}[{first}]"]
        return [f"{name}[{first}]", "…", f"{name}[{last}]"]

    terms = []
    for number, name in enumerate(declared.names):
        around = plates.around([number])
        family = [copy for variable in [*parents[name], number] for copy in copies(variable, around)]
        terms.append(Term(family, plates=[(indices[plate], sizes[plate]) for plate in around]))
    return terms
