"""A statement in one unknown and otherwise in numbers, solved by the certified search and put into words."""

from collections.abc import Callable
from dataclasses import replace

from growthcheck.answers.solutions import Solution
from growthcheck.certified.decimals import rounded
from growthcheck.certified.ladders import DECADES, EXACT_BITS, Ladder, decimal_at, ladder
from growthcheck.certified.signs import ANY, HOLDING, NO_VALUE, Axis, Gauge, SignClaim
from growthcheck.certified.solutions import Extent, Roots, Uncertified, extent, narrowed, roots
from growthcheck.certified.work import LIMITS, Unable
from growthcheck.errors import InputError
from growthcheck.formula.conditions import Span
from growthcheck.formula.prose import Sentence, say
from growthcheck.formula.tree import INFINITY, Formula, N, number, symbol

STEPS = 300_000


def solved(
    blank: Solution,
    axis: Axis,
    gauge: Gauge,
    relation: str,
    *,
    validity: Gauge | None = None,
    fails_for_ever: Callable[[], bool] = lambda: False,
) -> Solution:
    """`blank`, which has the unknown and its span, with all that is proved, or else with a reason.

    The span loses the values at its ends at which `validity` has no value.
    """
    try:
        return _solved(blank, axis, gauge, relation, validity, fails_for_ever)
    except Uncertified as stop:
        return replace(blank, reason=_why(stop, _span(blank), relation))
    except LIMITS:
        return replace(blank, reason=say("the search reached its work limit"))


def _solved(
    blank: Solution,
    axis: Axis,
    gauge: Gauge,
    relation: str,
    validity: Gauge | None,
    fails_for_ever: Callable[[], bool],
) -> Solution:
    span = _span(blank)
    try:
        rungs = ladder(span, axis.work)
    except Unable:
        return replace(blank, reason=say("the ends of the range are beyond the numbers that are searched"))
    if rungs is None:
        raise InputError(f"the range of {span.name} is empty")
    if validity:
        span, rungs = _where_valid(span, rungs, SignClaim(axis, validity, NO_VALUE))
    answer = replace(blank, outcome="solved", span=span)
    if relation == "=":
        return _with_roots(answer, roots(SignClaim(axis, gauge, ANY - HOLDING["="]), rungs))
    found = extent(SignClaim(axis, gauge, HOLDING[relation]), rungs, fails_for_ever)
    return _with_extent(answer, found, rungs)


def _span(answer: Solution) -> Span:
    assert answer.span is not None
    return answer.span


def _where_valid(span: Span, rungs: Ladder, invalid: SignClaim) -> tuple[Span, Ladder]:
    """A sample size keeps its upper end, since a schedule is meant for all large n."""
    valid = narrowed(invalid, rungs)
    if valid and invalid.axis.unknown != N:
        from_above = narrowed(invalid, valid.mirrored())
        valid = from_above and from_above.mirrored()
    if valid is None:
        raise InputError(f"the inputs are not valid for any {span.name} in its range")
    if valid.low.beyond is None and valid.low != rungs.low:
        span = replace(span, low=_value(span, valid.low.rungs[0]), has_low=True)
    if valid.high.beyond is None and valid.high != rungs.high:
        span = replace(span, high=_value(span, valid.high.rungs[0]), has_high=True)
    return span, valid


def _value(span: Span, rung: int) -> Formula:
    return number(rung if span.whole else decimal_at(rung))


def _shown(span: Span, rung: int) -> int | str:
    return rung if span.whole else rounded(decimal_at(rung), up=True)


def _with_extent(answer: Solution, found: Extent, rungs: Ladder) -> Solution:
    span = _span(answer)
    if found.is_everywhere:
        return replace(answer, holds_from=_shown(span, rungs.start))
    for rung in (found.up_to, found.onward):
        if rung is not None and not rungs.scale.is_plain(rung):
            raise Uncertified(rung)
    up_to, onward = (None if rung is None else _shown(span, rung) for rung in found[:2])
    return replace(answer, holds_up_to=up_to, holds_from=onward)


def _with_roots(answer: Solution, found: Roots) -> Solution:
    span, (last, first, is_only) = _span(answer), found
    if last is None:
        among = "no whole number in the range" if span.whole else "no number in the range"
        return replace(answer, reason=say(f"{among} solves it"))
    if first is None:
        reason = "this is the last solution; smaller ones were neither found nor ruled out"
    elif is_only:
        reason = "this is the only solution"
    elif found.are_several:
        reason = f"this is the last of several solutions, and the first is {_shown(span, first.rung)}"
    else:
        reason = f"every solution lies between {_shown(span, first.bound)} and {_shown(span, last.bound)}"
    return replace(answer, root=_shown(span, last.rung), reason=say(reason))


def _why(stop: Uncertified, span: Span, relation: str) -> Sentence:
    x = symbol(span.name)
    if stop.rung is not None:
        what = "a solution" if relation == "=" else "a failure"
        causes = "the sides may touch there, or be equal by an identity, or have a pole or a step"
        return say(
            "near ", x, f" = {_shown(span, stop.rung)} {what} was neither found nor ruled out: {causes}"
        )
    what = "its solutions were not shown to end" if relation == "=" else "it was neither proved nor refuted"
    if not stop.at_top or span.high != INFINITY:
        return say(
            f"{what} towards the end of the range at ", x, " = ", span.high if stop.at_top else span.low
        )
    limit = f"2^{EXACT_BITS}" if span.whole else f"10^{DECADES}"
    return say(f"{what} for all large ", x, f"; the search goes up to {limit}")
