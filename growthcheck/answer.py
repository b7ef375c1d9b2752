"""What all answers share: verdicts, cases, and the way to plain data."""

from __future__ import annotations

from dataclasses import dataclass, field, fields, is_dataclass, replace
from enum import StrEnum
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar

from growthcheck.formula.conditions import ALWAYS, Condition, Domain
from growthcheck.formula.notation import python
from growthcheck.formula.prose import Given, Sentence, Step, refusing_in
from growthcheck.formula.tree import Formula, symbol
from growthcheck.formula.variables import SAMPLE_SIZE

if TYPE_CHECKING:
    from collections.abc import Callable

    import sympy

T = TypeVar("T")


class Verdict(StrEnum):
    """`yes` and `no` are proved for every sequence that the inputs allow. Only they have a truth value."""

    YES = "yes"
    NO = "no"
    INCONCLUSIVE = "inconclusive"
    DEPENDS = "depends"
    UNKNOWN = "unknown"

    def __bool__(self) -> bool:
        if self is Verdict.YES or self is Verdict.NO:
            return self is Verdict.YES
        raise TypeError(f"the verdict is '{self.value}', which is neither true nor false")


def symbolic(value: Formula | Condition | str | None, domain: Domain) -> Any:
    """A formula or condition as SymPy's, in the domain's symbols; a word or None as it is."""
    if value is None or isinstance(value, str):
        return value
    # Importing SymPy takes longer than any command, and no command needs it.
    from growthcheck.formula.symbolic import to_sympy

    return to_sympy(value, domain)


def in_own_letters(domain: Domain, compute: Callable[[], T]) -> T:
    """What an engine computes or refuses, in the variable and the SymPy symbols of the caller's domain."""
    if domain.variable == SAMPLE_SIZE and not domain.symbols:
        return compute()
    with refusing_in(domain.variable):
        found = compute()
    return _restated(domain, found)  # type: ignore[no-any-return]


def _restated(domain: Domain, part: Any) -> Any:
    """Any part of an answer, with all that it holds or will compute on request."""
    match part:
        case Formula():
            return domain.variable.outward(part)
        case Domain():
            return replace(
                part.translated(domain.variable.outward), variable=domain.variable, symbols=domain.symbols
            )
        case tuple():
            # A named tuple stays one.
            return getattr(part, "_make", tuple)(_restated(domain, item) for item in part)
    if callable(part):
        return partial(in_own_letters, domain, part)
    if is_dataclass(part) and not isinstance(part, type):
        return replace(part, **{f.name: _restated(domain, getattr(part, f.name)) for f in fields(part)})
    return part


def plain(value: Any) -> Any:
    """A value as JSON holds it: formulas in SymPy's syntax, verdicts as words."""
    match value:
        case Formula() | Condition():
            return python(value)
        case Verdict() | Sentence():
            return str(value)
        case Answer():
            return value.to_dict()
        case tuple() | list():
            return [plain(item) for item in value]
        case dict():
            return {key: plain(item) for key, item in value.items()}
    return value


@dataclass(frozen=True, kw_only=True, repr=False)
class Answer:
    """An immutable answer. With parameters it has `cases`, each valid in its own `region`."""

    given: tuple[Given, ...] = field(default=(), compare=False)
    domain: Domain = field(default=Domain(), compare=False)
    cases: tuple[Self, ...] = ()
    region: Condition | None = None
    valid_region: Condition = ALWAYS
    derive: Callable[[], tuple[Step, ...]] | None = field(default=None, compare=False)

    # Presentation lies above this layer, so the package installs `(answer, format, steps) -> str` here.
    render: ClassVar[Callable[[Answer, str, bool], str]]

    @property
    def when(self) -> sympy.logic.boolalg.Boolean | None:
        """For a case: the parameter values that it covers."""
        return symbolic(self.region, self.domain)  # type: ignore[no-any-return]

    @property
    def requires(self) -> sympy.logic.boolalg.Boolean:
        """The parameter values for which the inputs are valid."""
        return symbolic(self.valid_region, self.domain)  # type: ignore[no-any-return]

    @property
    def inputs(self) -> dict[str, str]:
        """Each input as it was read."""
        return {g.name: f"{g.relation} {python(g.formula)}".removeprefix("= ") for g in self.given}

    @property
    def steps(self) -> tuple[Step, ...]:
        """The derivation, worked out on request."""
        return self.derive() if self.derive else ()

    @property
    def is_unknown(self) -> bool:
        """Whether the main answer could not be decided, in any case."""
        return False

    def fields(self) -> dict[str, Any]:
        """The answer's own fields, under the names that `to_dict` gives them."""
        raise NotImplementedError

    def to_dict(self) -> dict[str, Any]:
        """The answer as plain data, which is what `--format json` prints."""
        data = self.fields()
        if self.region is not None:
            data = {"when": self.region, **data}
        elif self.domain.parameters:
            data |= {"requires": self.valid_region, "cases": self.cases}
        if self.region is None and (variable := self.domain.variable) != SAMPLE_SIZE:
            data["variable"] = f"{python(symbol(variable.name))} -> {'oo' if variable.is_whole else 0}"
        return {key: plain(value) for key, value in data.items()}

    def to_text(self, *, steps: bool = False) -> str:
        """The answer as the command line prints it, and with `steps` its derivation."""
        return Answer.render(self, "text", steps)

    def to_markdown(self, *, steps: bool = False) -> str:
        """The answer as Markdown, with the mathematics between dollar signs."""
        return Answer.render(self, "markdown", steps)

    def to_latex(self, *, steps: bool = False) -> str:
        """The answer as LaTeX, to paste into a document that loads amsmath."""
        return Answer.render(self, "latex", steps)

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        return Answer.render(self, "repr", False)

    def _repr_markdown_(self) -> str:
        return Answer.render(self, "notebook", False)
