"""Where an equation or an inequality holds."""

from dataclasses import dataclass, field
from typing import Any

from growthcheck.answers.base import Answer
from growthcheck.answers.formulas import Growth, rate
from growthcheck.formula.conditions import Comparison, Span
from growthcheck.formula.prose import Sentence
from growthcheck.formula.tree import symbol
from growthcheck.present.document import Fact, Line, Page, facts, line, page


@dataclass(frozen=True, kw_only=True, repr=False)
class Solution(Answer):
    """A `statement` solved for the `unknown`, on its `span`. The `outcome` is solved or unknown.

    In numbers, it holds on the whole span up to `holds_up_to` and on all of it from `holds_from`, and an
    equation has a `root`: each is an int, or a decimal string rounded to the side on which it holds.
    Otherwise `solution` is the growth of the last point at which the two sides cross.
    """

    unknown: str
    outcome: str
    solution: Growth | None = None
    holds_up_to: int | str | None = None
    holds_from: int | str | None = None
    root: int | str | None = None
    reason: Sentence | None = None
    statement: Comparison | None = field(default=None, compare=False)
    span: Span | None = field(default=None, compare=False)

    @property
    def is_unknown(self) -> bool:
        return any(case.outcome == "unknown" for case in self.each_case)

    def fields(self) -> dict[str, Any]:
        names = ("unknown", "outcome", "solution", "holds_up_to", "holds_from", "root", "reason")
        return {name: getattr(self, name) for name in names}

    def summary(self) -> Line:
        if self.solution:
            return rate(symbol(self.unknown), self.solution)
        return line(", ".join(f"{name} {value}" for name, value in self.fields().items() if value))

    def page(self) -> Page:
        return page(facts(Fact("Solution", self.summary())))
