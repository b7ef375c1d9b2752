"""What all answers share: verdicts, cases, and the way to plain data."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, Any, ClassVar, Self

from growthcheck.formula.conditions import ALWAYS, Condition, Domain
from growthcheck.formula.notation import python
from growthcheck.formula.prose import Given, Sentence, Step
from growthcheck.formula.tree import Formula

if TYPE_CHECKING:
    from collections.abc import Callable

    import sympy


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


def symbolic(value: Formula | Condition | str | None) -> Any:
    """A formula or condition as SymPy's; a word or None as it is."""
    if value is None or isinstance(value, str):
        return value
    # Importing SymPy takes longer than any command, and no command needs it.
    from growthcheck.formula.symbolic import to_sympy

    return to_sympy(value)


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
        return symbolic(self.region)  # type: ignore[no-any-return]

    @property
    def requires(self) -> sympy.logic.boolalg.Boolean:
        """The parameter values for which the inputs are valid."""
        return symbolic(self.valid_region)  # type: ignore[no-any-return]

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
