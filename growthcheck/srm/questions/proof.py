"""The proof of an explicit bound: from the definition of the penalty, by hand, to the two verdicts."""

from collections.abc import Iterator, Sequence

from growthcheck.answers.base import Verdict
from growthcheck.answers.phrases import about
from growthcheck.formula.prose import Step, related, say
from growthcheck.formula.tree import ONE, TWO, ZERO, Formula, N, add, call, log, sqrt
from growthcheck.srm.answers.explicit import Explicit
from growthcheck.srm.answers.report import Report
from growthcheck.srm.questions.by_hand import by_hand, named_shares
from growthcheck.srm.questions.derivation import confidence, definition, share_names


def proof(report: Report, bound: Explicit) -> tuple[Step, ...]:
    """The bound from below is found by hand too where the verdict rests on it."""
    above = by_hand(report, bound, 1)
    below = by_hand(report, bound, -1) if report.vanishes is Verdict.NO and bound.least else ()
    closing = (*_certified(bound, above, below), _verdict(report, bound), *confidence(report))
    return (*_opening(report), *above, *below, *closing)


def _opening(report: Report) -> Iterator[Step]:
    if report.numerator is None:
        return
    if named_shares(report).keys() == report.source.shares.keys():
        yield definition(report, report.source.weights)
        return
    L = report.letter("L")
    meaning = related(L, "=", add(*share_names(report).values(), log(TWO)))
    where = " at the worst model" if report.scope == "uniform" else ""
    reason = say("The remainder is twice the penalty. Its numerator is ", meaning, where)
    yield Step(reason, (report.remainder_letter, "=", sqrt(2 * L / N)))


def _certified(bound: Explicit, above: Sequence[Step], below: Sequence[Step]) -> Iterator[Step]:
    """The explicit bound, unless the steps so far have reached all of it."""
    lower, upper = bound.chain[0], bound.chain[-1]
    if not above:
        words = "Interval arithmetic on the whole range bounds the remainder"
    elif above[-1].chain[-1] != upper or (below and below[-1].chain[-1] != lower):
        words = "Interval arithmetic on the exact formula gives better constants"
    elif bound.least and not below:
        words = "The order cannot be improved: interval arithmetic gives a bound from below"
    else:
        return
    yield Step(say(words), bound.chain, bound.n0)


def _verdict(report: Report, bound: Explicit) -> Step:
    growth, remainder = report.remainder, report.remainder_letter
    assert growth is not None
    order = (remainder, "=", call("Theta" if bound.least else "O", bound.scale))
    if report.vanishes is Verdict.YES and bound.scale != ONE:
        return Step(say("So the remainder vanishes"), (*order, "→", ZERO))
    if report.vanishes is not Verdict.NO or not bound.least:
        return Step(say("This bound does not show that the remainder vanishes"), order)
    if growth.relation == "~" and bound.scale == ONE and isinstance(limit := growth.tends_to, Formula):
        words = "So the remainder does not vanish. In the limit only the leading terms count"
        return Step(say(words), (remainder, "→", limit, *about(limit)))
    return Step(say("So the remainder does not vanish"), order)
