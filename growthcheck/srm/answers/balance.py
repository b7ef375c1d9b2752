"""The best comparator for an approximation error."""

from dataclasses import asdict, dataclass, field
from decimal import Decimal
from typing import Any

from growthcheck.answers.formulas import Growth, doubts, named, short_rate
from growthcheck.answers.phrases import regions
from growthcheck.formula.prose import Sentence
from growthcheck.formula.tree import MODEL, Formula, N, call
from growthcheck.present import document
from growthcheck.present.document import Fact, Line, Page, Table, facts, line, math, notes, page, table
from growthcheck.srm.answers.base import ScheduleAnswer
from growthcheck.srm.inputs import Inputs

_NAMES = {"excess_risk": "The excess risk", "comparator": "The best comparator"}


@dataclass(frozen=True, kw_only=True)
class BestAt:
    """At the sample size `n`, model `attained_by` leaves at most `excess_risk`.

    `m` is that model if every other is proved to leave more, and else None.
    """

    n: int
    m: int | None
    excess_risk: str
    attained_by: int


@dataclass(frozen=True, kw_only=True, repr=False)
class Balance(ScheduleAnswer):
    """The comparator that minimises `approx(m) + 2t`, that minimum, and how fast m may grow at all."""

    source: Inputs = field(compare=False)
    approx: Formula = field(compare=False)
    comparator: Growth
    excess_risk: Growth
    frontier: Growth | None = None
    limited_by_M: bool | None = None
    frontier_ends_at_M: bool = False
    remarks: tuple[Sentence, ...] = ()
    at: BestAt | None = None

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(map(str, self.remarks))

    @property
    def is_unknown(self) -> bool:
        return any("unknown" in (c.excess_risk.relation, c.comparator.relation) for c in self.each_case)

    def fields(self) -> dict[str, Any]:
        names = ("inputs", "comparator", "excess_risk", "frontier", "limited_by_M", "notes")
        return {name: getattr(self, name) for name in names} | ({"at": asdict(self.at)} if self.at else {})

    def problem(self) -> Line:
        error, remainder = self.letter("A_m"), 2 * self.letter("t")
        setting = line(
            "Structural risk minimisation competes with model ", MODEL, " up to a remainder ", remainder
        )
        question = line(
            "Which model makes ", math(error, "+", remainder), " least, and how small is that sum?"
        )
        return line(setting, ", and that model misses the best risk by ", error, ". ", question)

    def summary(self) -> Line:
        risk = short_rate(self.letter("r"), self.excess_risk)
        return line("best ", short_rate(MODEL, self.comparator), ", excess risk ", risk)

    def page(self) -> Page:
        meaning = line(", the least of ", math(self.letter("A_m"), "+", 2 * self.letter("t")))
        remarks = notes([*self.remarks, *doubts(named(self, _NAMES), self.remarks)])
        if self.is_split:
            return page(
                _cases(self),
                facts(Fact("Excess risk", line(self.letter("r"), meaning)), _frontier(self), _at(self)),
                remarks,
            )
        best = Fact("Best model", short_rate(MODEL, self.comparator))
        risk = Fact("Excess risk", line(short_rate(self.letter("r"), self.excess_risk), meaning))
        return page(facts(best, risk, _frontier(self), _at(self)), remarks)


def _cases(answer: Balance) -> Table:
    cases = answer.cases
    varies = answer.frontier is not None and answer.frontier.relation == "depends"
    columns: list[document.Column] = [
        regions(cases),
        ("Best model", [short_rate(MODEL, case.comparator) for case in cases]),
        ("Excess risk", [short_rate(answer.letter("r"), case.excess_risk) for case in cases]),
        ("Frontier", [case.frontier.scale if case.frontier else None for case in cases if varies]),
        ("Limited by", [math("M") if case.limited_by_M else None for case in cases]),
    ]
    return table(columns)


def _at(answer: Balance) -> Fact | None:
    if (found := answer.at) is None:
        return None
    # Decimal prints integers of any length, and int does not.
    n, m = (math(x, "=", str(Decimal(k))) for x, k in ((N, found.n), (MODEL, found.attained_by)))
    risk = math(answer.letter("r"), "≤", found.excess_risk)
    if found.m is None:
        return Fact(
            "In numbers", line("at ", n, ", ", m, " gives ", risk, "; another model may do as well or better")
        )
    return Fact("In numbers", line("at ", n, " the best model is ", m, ", with ", risk))


def _frontier(answer: Balance) -> Fact | None:
    if answer.frontier is None or answer.frontier.scale is None:
        return None
    below, above = (math(MODEL, "=", call(op, answer.frontier.scale)) for op in ("o", "omega"))
    among = "among the models 1..M, " if any(case.frontier_ends_at_M for case in answer.each_case) else None
    return Fact("Frontier", line(among, "the remainder vanishes for ", below, ", and not for ", above))
