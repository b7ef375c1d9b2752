"""A statement in one unknown and otherwise in numbers, solved by the certified search and put into words."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from growthcheck.answers.solutions import Solution
from growthcheck.certified.decimals import log10
from growthcheck.certified.ladders import DECADES, EXACT_BITS, Ladder, decimal_at, decimal_text, ladder
from growthcheck.certified.signs import ANY, HOLDING, NO_VALUE, Axis, Gauge, SignClaim
from growthcheck.certified.solutions import Extent, Uncertified, extent, narrowed, roots
from growthcheck.certified.threshold import threshold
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
        span = _span(blank)
        is_far = stop.at_top and span.whole and span.high == INFINITY and relation != "="
        vast = _vast_turn(axis, gauge, relation, span) if is_far else None
        return replace(blank, reason=vast or _why(stop, span, relation))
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
        return replace(blank, reason=say("the range is too narrow, or has an end that cannot be searched"))
    if rungs is None:
        raise InputError(f"the range of {span.name} is empty")
    if validity:
        span, rungs = _where_valid(span, rungs, SignClaim(axis, validity, NO_VALUE))
    answer = replace(blank, outcome="solved", span=span)
    if relation == "=":
        return _with_roots(answer, SignClaim(axis, gauge, ANY - HOLDING["="]), rungs)
    found = extent(SignClaim(axis, gauge, HOLDING[relation]), rungs, fails_for_ever)
    if found == Extent():
        return replace(
            answer, reason=_where_it_fails(SignClaim(axis, gauge, ANY - HOLDING[relation]), span, rungs)
        )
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
    return number(rung) if span.whole else decimal_at(rung)


def _shown(span: Span, rung: int) -> int | str:
    return rung if span.whole else decimal_text(rung)


def _with_extent(answer: Solution, found: Extent, rungs: Ladder) -> Solution:
    span = _span(answer)
    if found.is_everywhere:
        return replace(answer, holds_from=_shown(span, rungs.start))
    for rung in (found.up_to, found.onward):
        if rung is not None and not rungs.scale.is_plain(rung):
            raise Uncertified(rung)
    up_to, onward = (None if rung is None else _shown(span, rung) for rung in found[:2])
    return replace(answer, holds_up_to=up_to, holds_from=onward)


def _where_it_fails(negation: SignClaim, span: Span, rungs: Ladder) -> Sentence:
    """Of an inequality that holds neither from the start of its range nor up to the end."""
    x = symbol(span.name)
    with suppress(Uncertified, *LIMITS):
        up_to, onward, is_everywhere = extent(negation, rungs)
        if is_everywhere:
            return say("it holds for no ", x, " in the range")
        if up_to is not None and onward is not None and all(map(rungs.scale.is_plain, (up_to, onward))):
            ends = f" up to {_shown(span, up_to)} and from {_shown(span, onward)} on"
            return say("it fails for every ", x, ends, ", and holds for some in between")
    return say("it holds neither from the start of the range nor all the way to its end")


def _crossing(unequal: SignClaim, span: Span, rungs: Ladder) -> str:
    """The last two whole numbers between which the sides change places."""
    for relation in "<>" if span.whole else ():
        with suppress(Uncertified, *LIMITS):
            k = extent(SignClaim(unequal.axis, unequal.gauge, HOLDING[relation]), rungs).onward
            if k is not None and unequal.read(rungs.scale.point(k - 1)).signs <= HOLDING["!="]:
                return f"; the sides last change places between {k - 1} and {k}"
    return ""


def _with_roots(answer: Solution, unequal: SignClaim, rungs: Ladder) -> Solution:
    span, found = _span(answer), roots(unequal, rungs)
    last, first, is_only = found
    if last is None:
        kind = "whole number" if span.whole else "number"
        return replace(
            answer, reason=say(f"no {kind} in the range solves it{_crossing(unequal, span, rungs)}")
        )
    if first is None:
        reason = "this is the last solution; smaller ones were neither found nor ruled out"
    elif is_only:
        reason = "this is the only solution"
    elif found.are_several:
        reason = f"this is the last of several solutions, and the first is {_shown(span, first.rung)}"
    else:
        reason = f"every solution lies between {_shown(span, first.bound)} and {_shown(span, last.bound)}"
    return replace(answer, root=_shown(span, last.rung), reason=say(reason))


def _vast_turn(axis: Axis, gauge: Gauge, relation: str, span: Span) -> Sentence | None:
    """The size of the last turn, if that is proved to lie beyond the whole numbers that are written out."""
    x, holding = symbol(span.name), HOLDING[relation]
    for signs, before, after in ((holding, "fails", "holds"), (ANY - holding, "holds", "fails")):
        failed, proved = threshold(SignClaim(axis, gauge, signs))
        if proved is not None and failed > 1 << EXACT_BITS:
            last, first = log10(failed, up=False), log10(proved, up=True)
            return say(
                f"the last turn is beyond 2^{EXACT_BITS}, too far to find exactly: it {before} for some ",
                x,
                f" ≥ 10^({last}), and {after} from 10^({first}) on",
            )
    return None


def _why(stop: Uncertified, span: Span, relation: str) -> Sentence:
    x = symbol(span.name)
    if stop.rung is not None:
        causes = "the sides may touch there, be equal by an identity, or have a pole or a step"
        return say("it was not settled what happens near ", x, f" = {_shown(span, stop.rung)}: {causes}")
    what = "solutions were not ruled out" if relation == "=" else "it was neither proved nor refuted"
    if not stop.at_top or span.high != INFINITY:
        return say(
            f"{what} towards the end of the range at ", x, " = ", span.high if stop.at_top else span.low
        )
    limit = f"2^{EXACT_BITS}" if span.whole else f"10^{DECADES}"
    return say(f"{what} for all large ", x, f"; the search goes up to {limit}")
