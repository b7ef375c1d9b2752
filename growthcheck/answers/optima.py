"""The least or greatest value of a formula, and where it is taken."""

from dataclasses import dataclass, field
from typing import Any

from growthcheck.answers.base import Answer
from growthcheck.answers.formulas import F, Growth, rate
from growthcheck.formula.conditions import Span
from growthcheck.present.document import Fact, Line, Page, facts, page


@dataclass(frozen=True, kw_only=True, repr=False)
class Extremum(Answer):
    """The greatest (`sense` 1) or least (−1) value of a formula over the `spans`.

    `places` pairs each letter with its growth at the optimum, or with None where that is not determined.
    """

    sense: int
    value: Growth
    places: tuple[tuple[str, Growth | None], ...] = ()
    spans: tuple[Span, ...] = field(default=(), compare=False)

    @property
    def at(self) -> dict[str, Growth | None]:
        return {span.name: None for span in self.spans} | dict(self.places)

    @property
    def is_unknown(self) -> bool:
        return any(case.value.is_unknown for case in self.each_case)

    def fields(self) -> dict[str, Any]:
        return {"value": self.value, "at": self.at}

    def summary(self) -> Line:
        return rate(F, self.value)

    def page(self) -> Page:
        return page(facts(Fact("Greatest value" if self.sense > 0 else "Least value", self.summary())))
