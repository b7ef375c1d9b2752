"""The least or greatest value of a formula, and where it is taken."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

from growthcheck.answers.base import Answer
from growthcheck.answers.echo import ranges
from growthcheck.answers.formulas import Growth, doubts, named, short_rate, size, uniformly
from growthcheck.answers.phrases import regions
from growthcheck.formula.conditions import Span
from growthcheck.formula.tree import symbol
from growthcheck.present.document import Fact, Line, Page, facts, joined, line, notes, page, table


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

    def over(self, spans: tuple[Span, ...]) -> Self:
        """The answer and each case with the ranges that were asked for."""
        return replace(self, spans=spans, cases=tuple(case.over(spans) for case in self.cases))

    def fields(self) -> dict[str, Any]:
        return {"value": self.value, "at": self.at}

    def problem(self) -> Line:
        return line(f"Find how the {self._title.lower()} of ", symbol("f"), " grows, and where it is taken.")

    def asked(self) -> tuple[Fact, ...]:
        return (Fact("Over", ranges(self.spans)),) if self.spans else ()

    def summary(self) -> Line:
        return line(f"{self._title.lower()} ", joined(" at ", (size(self.value), _places(self))))

    def page(self) -> Page:
        remarks = notes(doubts(named(self, {"value": f"The {self._title.lower()}"}), ()))
        if self.is_split:
            values = [line(size(case.value), uniformly(case.value)) for case in self.cases]
            columns = [regions(self.cases), (self._title, values), ("At", map(_places, self.cases))]
            return page(table(columns), remarks)
        value = Fact(self._title, line(size(self.value), uniformly(self.value)))
        return page(facts(value, Fact("At", _places(self)) if _places(self) else None), remarks)

    @property
    def _title(self) -> str:
        return "Maximum" if self.sense > 0 else "Least value"


def _places(found: Extremum) -> Line:
    """Each letter at the optimum. Where the value itself is unknown, it is no news that they are."""
    known = {name: at for name, at in found.at.items() if at and at.relation != "unknown"}
    said = joined(", ", (short_rate(symbol(name), at) for name, at in known.items()))
    others = joined(", ", (symbol(name) for name in found.at if name not in known))
    if not others or found.value.relation in ("unknown", "depends"):
        return said
    return joined("; ", (said, line("no order is determined for ", others)))
