"""The remainder between two multiples of its order, from some n on."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from growthcheck.answers.base import symbolic
from growthcheck.answers.echo import for_all
from growthcheck.formula.literals import shown_as_decimal
from growthcheck.formula.tree import Formula, number
from growthcheck.present.document import Fact, Line, Math, Page, facts, line, page
from growthcheck.srm.answers.base import ScheduleAnswer


@dataclass(frozen=True, kw_only=True, repr=False)
class Explicit(ScheduleAnswer):
    """For every n ≥ n0 the inputs are valid and least·scale ≤ remainder ≤ most·scale.

    That holds for every sequence that the inputs allow. `least` is None if no such bound was proved.
    `upper` and `lower` are SymPy's view of the two sides.
    """

    scale: Formula
    most: Fraction
    least: Fraction | None
    n0: int

    @property
    def upper(self) -> Any:
        return symbolic(number(self.most) * self.scale, self.domain)

    @property
    def lower(self) -> Any:
        return symbolic(number(self.least) * self.scale if self.least else None, self.domain)

    @property
    def chain(self) -> tuple[Formula | str, ...]:
        below = (self.times_order(self.least), "≤") if self.least else ()
        return (*below, 2 * self.letter("t"), "≤", self.times_order(self.most))

    def times_order(self, constant: Fraction) -> Formula:
        return shown_as_decimal(constant) * self.scale

    def fields(self) -> dict[str, Any]:
        lower = self.times_order(self.least) if self.least else None
        return {"upper": self.times_order(self.most), "lower": lower, "n0": self.n0}

    def summary(self) -> Line:
        return line(Math(self.chain), " ", for_all(self.n0))

    def fact(self) -> Fact:
        return Fact("Bound", self.summary())

    def page(self) -> Page:
        return page(facts(self.fact()))
