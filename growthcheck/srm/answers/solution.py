"""A statement about a schedule, solved."""

from dataclasses import dataclass, fields
from typing import Any, Self

from growthcheck.answers.solutions import Solution
from growthcheck.formula.prose import Given
from growthcheck.srm.answers.base import ScheduleAnswer


@dataclass(frozen=True, kw_only=True, repr=False)
class ScheduleSolution(Solution, ScheduleAnswer):
    """A solution that has the schedule's inputs beside it."""

    @classmethod
    def beside(cls, given: tuple[Given, ...], found: Solution) -> Self:
        data = {f.name: getattr(found, f.name) for f in fields(found) if f.name not in ("given", "cases")}
        return cls(given=given, cases=tuple(cls.beside(given, case) for case in found.cases), **data)

    def fields(self) -> dict[str, Any]:
        return {"inputs": self.inputs} | super().fields()
