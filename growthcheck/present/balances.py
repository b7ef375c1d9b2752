"""The page of the best comparator."""

from growthcheck.asymptotics import Growth
from growthcheck.formula.tree import MODEL, Formula, call, symbol
from growthcheck.present.document import Block, Column, Fact, Line, facts, line, math, notes, page, table
from growthcheck.present.phrases import doubts, rate, regions, split
from growthcheck.srm.answers import Balance

RISK = symbol("r")
# A leading constant of more nodes than this hides the rate; the JSON and the steps still have it.
_READABLE = 16


def _order(name: Formula, found: Growth) -> Line:
    """A rate, without its constant if that is long."""
    if (
        found.relation == "~"
        and found.term
        and found.scale
        and found.term.size > found.scale.size + _READABLE
    ):
        return line(math(name, "=", call("Theta", found.scale)))
    return rate(name, found)


def balance_summary(answer: Balance) -> Line:
    return line("best ", _order(MODEL, answer.comparator), ", excess risk ", _order(RISK, answer.excess_risk))


def balance_page(answer: Balance) -> tuple[Block, ...]:
    meaning = line(", the least of ", math("Aₘ + 2t"))
    quantities = [
        pair
        for case in answer.cases or (answer,)
        for pair in (("The excess risk", case.excess_risk), ("The best comparator", case.comparator))
    ]
    remarks = notes([*answer.remarks, *doubts(quantities, answer.remarks)])
    if cases := split(answer):
        same = answer.frontier is None or answer.frontier.relation != "depends"
        columns: list[Column] = [
            regions(cases),
            ("Best model", [_order(MODEL, case.comparator) for case in cases]),
            ("Excess risk", [_order(RISK, case.excess_risk) for case in cases]),
            ("Frontier", [] if same else [case.frontier.scale if case.frontier else None for case in cases]),
            ("Limited by", [math("M") if case.limited_by_M else None for case in cases]),
        ]
        return page(
            table(columns), facts(Fact("Excess risk", line(RISK, meaning)), _frontier(answer)), remarks
        )
    best = Fact("Best model", _order(MODEL, answer.comparator))
    risk = Fact("Excess risk", line(_order(RISK, answer.excess_risk), meaning))
    return page(facts(best, risk, _frontier(answer)), remarks)


def _frontier(answer: Balance) -> Fact | None:
    if answer.frontier is None or answer.frontier.scale is None:
        return None
    below, above = (math(MODEL, "=", call(op, answer.frontier.scale)) for op in ("o", "omega"))
    return Fact(
        "Frontier",
        line(
            "among the models 1..M, " * any(c.frontier_ends_at_M for c in answer.cases or (answer,)),
            "the remainder vanishes for ",
            below,
            ", and not for ",
            above,
        ),
    )
