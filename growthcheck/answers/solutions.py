"""Where an equation or an inequality holds."""

from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any, Self

from growthcheck.answers.base import Answer
from growthcheck.answers.echo import SIGNS, ranges
from growthcheck.answers.formulas import Growth, short_rate, uniformly
from growthcheck.answers.phrases import regions
from growthcheck.formula.alphabet import SUPERSCRIPTS
from growthcheck.formula.conditions import Comparison, Span
from growthcheck.formula.prose import Sentence
from growthcheck.formula.tree import symbol
from growthcheck.present.document import (
    Fact,
    Line,
    Mark,
    Math,
    Page,
    facts,
    joined,
    line,
    math,
    page,
    table,
    typed,
)

_AT_NO_END = "it holds neither from the start of the range nor up to its end; it may hold in between"
_CROSSING = "the last point at which the two sides cross"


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

    def of(self, statement: Comparison, span: Span) -> Self:
        """The answer and each case with what was asked. A span that the solver has narrowed stays."""
        cases = tuple(case.of(statement, span) for case in self.cases)
        return replace(self, statement=statement, span=self.span or span, cases=cases)

    def fields(self) -> dict[str, Any]:
        names = ("unknown", "outcome", "solution", "holds_up_to", "holds_from", "root", "reason")
        return {name: getattr(self, name) for name in names}

    def asked(self) -> tuple[Fact, ...]:
        if not (self.statement and self.span):
            return ()
        said = typed(self.statement.left, SIGNS[self.statement.relation], self.statement.right)
        return (Fact("Solving", line(said, " for ", ranges([self.span]))),)

    def summary(self) -> Line:
        if self.outcome != "solved":
            return line("the solution is unknown" if self.is_unknown else "it depends on the parameters")
        if self.solution:
            return short_rate(symbol(self.unknown), self.solution)
        if self.root is not None:
            sign = "=" if isinstance(self.root, int) else "≈"
            return line(math(symbol(self.unknown), sign, _figures(self.root)))
        return line("holds ", _extent(self)) if _extent(self) else line(self.reason or _AT_NO_END)

    def page(self) -> Page:
        if self.is_split:
            found = table([regions(self.cases), ("Solution", map(_in_a_case, self.cases))])
            remark = next((case.reason for case in self.cases if case.solution and case.reason), None)
            note = Fact("Note", line(remark)) if remark else None
            return page(found, facts(Fact("Meaning", line(_CROSSING)), note))
        if self.is_unknown:
            reason = self.reason or (self.solution.reason if self.solution else None)
            return page(facts(Fact("Solution", line(reason), Mark("unknown", "open"))))
        return page(facts(*_solved(self)))


def _solved(found: Solution) -> list[Fact | None]:
    remark = Fact("Note", line(found.reason)) if found.reason else None
    if found.solution:
        growth = Fact("Solution", line(found.summary(), uniformly(found.solution)))
        return [growth, Fact("Meaning", line(_CROSSING)), remark]
    if found.root is not None:
        return [Fact("Root", joined("; ", (found.summary(), found.reason)))]
    if extent := _extent(found):
        return [Fact("Holds", extent), remark]
    return [Fact("Solution", line(found.reason or _AT_NO_END))]


def _in_a_case(found: Solution) -> Line:
    growth = found.solution
    if found.outcome == "unknown":
        return joined(": ", ("unknown", found.reason or (growth.reason if growth else None)))
    return line(found.summary(), uniformly(growth) if growth else None)


def _extent(found: Solution) -> Line:
    """The values for which an inequality is certified."""
    start = None if found.holds_up_to is None else line("up to ", _number(found.holds_up_to))
    rest = None if found.holds_from is None else line("from ", _number(found.holds_from), " on")
    if not (start or rest):
        return ()
    if not start and _is_start(found):
        return line("for every ", symbol(found.unknown), " in the range")
    return line("for every ", symbol(found.unknown), " ", joined(", and ", (start, rest)))


def _is_start(found: Solution) -> bool:
    low = found.span.low if found.span else None
    return low is not None and low.op == "number" and Decimal(found.holds_from or 0) == low.value


def _figures(value: int | str) -> str:
    """The digits, with the power of ten if there is one."""
    # Decimal prints integers of any length, and int does not.
    digits, _, exponent = (value if isinstance(value, str) else str(Decimal(value))).partition("e")
    raised = "".join(SUPERSCRIPTS[sign] for sign in exponent.removeprefix("+"))
    return f"{digits}·10{raised}" if exponent else digits


def _number(value: int | str) -> Math:
    return math(_figures(value))
