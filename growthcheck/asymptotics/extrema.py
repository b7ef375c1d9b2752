"""The least or greatest value of a bare formula, and where it is taken."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from growthcheck.answers.base import Verdict
from growthcheck.answers.formulas import Growth, chain
from growthcheck.answers.optima import Extremum
from growthcheck.asymptotics import predicates
from growthcheck.asymptotics.balancing import extremum_steps
from growthcheck.asymptotics.cases import by_cases
from growthcheck.asymptotics.growth import growth, order_only
from growthcheck.asymptotics.magnitudes.lemmas import Estimator
from growthcheck.asymptotics.magnitudes.optima import Bracket, Move, has_steps, ranging
from growthcheck.asymptotics.magnitudes.places import place_order
from growthcheck.asymptotics.optimiser.optimum import maximum, minimum
from growthcheck.asymptotics.optimiser.problem import Place, Precision, Range, box_over, samples
from growthcheck.asymptotics.prover import Prover
from growthcheck.asymptotics.readback import FAR, iterate
from growthcheck.asymptotics.uniform.estimates import Estimate, estimator
from growthcheck.asymptotics.uniform.judgement import with_limit
from growthcheck.asymptotics.uniform.questions import BALANCING, lemmas
from growthcheck.asymptotics.unknowns import FAST, attained, choices, explicit, is_definite
from growthcheck.asymptotics.work import Undecided
from growthcheck.errors import InputError
from growthcheck.formula.conditions import Comparison, Domain, Span
from growthcheck.formula.prose import Sentence, Step, say
from growthcheck.formula.shape import whole_ends
from growthcheck.formula.tree import INFINITY, ZERO, Formula, N, is_whole, symbol

_BEYOND_ALL_FORMULAS = iterate(3 * FAR // 4)
"""Faster than any formula in n, and slower than any formula in FAST."""


def optimise(f: Formula, spans: Sequence[Span], sense: int, domain: Domain) -> Extremum:
    """The supremum (sense 1) or infimum (−1) of f. Ranges with free letters are assumed not to be empty.

    >>> h = symbol("h")
    >>> optimise(h + 1 / (N * h), [Span("h")], -1, Domain()).value.term
    mul(2, pow(n, -1/2))
    """
    spans = [_with_whole_ends(span, N.names if domain.variable.is_whole else frozenset()) for span in spans]
    domain = with_points(domain, spans)

    def give_up(reason: Sentence) -> Extremum:
        return Extremum(sense=sense, value=Growth(relation="unknown", reason=reason))

    def compute(prover: Prover) -> Extremum:
        for span in spans:
            require_points(prover, span, domain)
        if len(spans) > 1 or domain.free:
            return _by_orders(estimator(prover, domain), explicit(f), spans, sense)
        return _in_one_variable(prover, explicit(f), spans[0], sense)

    def guarded(prover: Prover) -> Extremum:
        try:
            return compute(prover)
        except Undecided as stop:
            return give_up(stop.reason)

    found = replace(by_cases(domain, guarded, give_up, coarse=_without_constants), domain=domain)
    return found if domain.free else replace(found, derive=partial(extremum_steps, f, spans, domain, found))


def _with_whole_ends(span: Span, whole: frozenset[str]) -> Span:
    if not span.whole:
        return span
    low, high = whole_ends(span.low, span.high, whole)
    return replace(span, low=low, high=span.high if span.high == INFINITY else high)


def with_points(domain: Domain, spans: Sequence[Span]) -> Domain:
    """The domain in which the ranges with free letters are not empty."""
    ends = (_not_empty(span) for span in spans if span.low != ZERO and span.high != INFINITY)
    return domain.bounded_by(c for c in ends if not c.names.isdisjoint(domain.free))


def _not_empty(span: Span) -> Comparison:
    is_rounded = span.high.op == "floor" and is_whole(span.low)
    return Comparison(span.high.args[0] if is_rounded else span.high, ">=", span.low)


def require_points(prover: Prover, span: Span, domain: Domain) -> None:
    """Refuse a range in n alone that is empty, or reaches below 0, for infinitely many n."""
    x, is_closed = symbol(span.name), span.has_low and span.has_high
    rules = {"reaches below 0": (predicates.is_at_most, ZERO, span.low)}
    if span.high != INFINITY:
        rules["is empty"] = (predicates.is_at_most if is_closed else predicates.is_less, span.low, span.high)
    for fault, (test, *ends) in rules.items():
        if all(end.names.isdisjoint(domain.free) for end in ends):
            prover.admit(*ends)
            verdict = prover.decide(test, *ends)
            if verdict is Verdict.NO:
                raise InputError(str(say("the range of ", x, f" {fault} for large ", N)))
            if verdict is not Verdict.YES:
                raise Undecided("it was not ruled out that the range of ", x, f" {fault}")


def _without_constants(found: Extremum) -> Extremum:
    places = tuple((name, at and order_only(at)) for name, at in found.places)
    return replace(found, value=order_only(found.value), places=places)


def closed_range(prover: Prover, span: Span, *formulas: Formula) -> Range:
    """The span with ends that belong to it, or at which the formulas are continuous.

    Any other end is approached as fast as need be, so that an optimum over the range tends to the span's.
    """
    is_rounded = any(has_steps(f, span) for f in formulas)

    def is_reached(end: Formula) -> bool:
        at_end = Range(span.name, end, end, whole=False)
        return not is_rounded and all(map(box_over(prover, at_end).is_defined, formulas))

    low, high = span.low, span.high
    if not span.has_low and (low == ZERO or not is_reached(low)):
        low = low + 1 / FAST
    if high == INFINITY:
        high = FAST
    elif not span.has_high and not is_reached(high):
        high = high - 1 / FAST
    return Range(span.name, low, high, span.whole)


def require_values(prover: Prover, f: Formula, over: Range) -> None:
    """Refuse a formula that has no value at some point of the range, and stop if that is not ruled out."""
    x = symbol(over.name)
    if box_over(prover, over).is_defined(f):
        return
    for point in samples(over):
        prover.admit(value := f.at(x, point))
        try:
            prover.survey(lambda expander: expander.germ(value))
        except InputError as error:
            raise InputError(
                str(say("the formula has no value for some ", x, f" in the range: {error}"))
            ) from None
    raise Undecided("the formula was not shown to have a value for every ", x, " in the range")


def _in_one_variable(prover: Prover, f: Formula, span: Span, sense: int) -> Extremum:
    over = closed_range(prover, span, f)
    prover.admit(f)
    require_values(prover, f, over)
    best = (maximum if sense > 0 else minimum)(prover, f, over)
    value = growth(prover, best.value)
    if value.relation not in ("~", "Theta", "zero") and is_definite(f):
        value = _beyond_formulas(prover, best.value, span, sense) or value
    place = None if choices(f) else place_growth(prover, best.place)
    return Extremum(sense=sense, value=value, places=((span.name, place),))


def _beyond_formulas(prover: Prover, value: Formula, span: Span, sense: int) -> Growth | None:
    """An optimum that gains on every formula as the range widens is 0 or infinite at each large n."""
    if prover.sizes(value * _BEYOND_ALL_FORMULAS) == {(-1, -1)}:
        return Growth(relation="zero", term=ZERO, tends_to=ZERO)
    if prover.sizes(value / _BEYOND_ALL_FORMULAS) == {(1, 1)}:
        raise InputError(_unbounded([span], sense))
    return None


def _unbounded(spans: Sequence[Span], sense: int) -> str:
    bound, best = ("upper", "maximum") if sense > 0 else ("lower", "least value")
    letters = ", ".join(span.name for span in spans)
    return f"the formula has no {bound} bound, and so no {best}; give {letters} a narrower range"


def place_growth(prover: Prover, place: Place | None) -> Growth | None:
    """How the place of an optimum grows, if it has a formula."""
    if place is None or not is_definite(place.point):
        return None
    found = growth(prover, attained(place.point))
    return order_only(found) if place.precision is Precision.ROUGH else found


def _by_orders(e: Estimator, f: Formula, spans: Sequence[Span], sense: int) -> Extremum:
    moves: list[Move] = [(span, -sense) for span in spans]
    value = Estimate.of(e, f, moves)
    places = tuple(
        (span.name, None if choices(f) else uniform_place(value, f, moves, span)) for span in spans
    )
    found = Extremum(sense=sense, value=with_limit(value), places=places)
    balanced = Step(BALANCING, chain(symbol("f_max" if sense > 0 else "f_min"), value.growth))
    return replace(found, derive=lambda: (*lemmas(e), balanced))


def uniform_place(value: Estimate, f: Formula, moves: Sequence[Move], span: Span) -> Growth | None:
    """The order of one variable where f takes its optimal `value`, if that is determined."""
    if not (value.bracket.is_tight and value.bracket.low):
        return None
    z = place_order(ranging(value.e, [s for s, _ in moves]), f, moves, span)
    return Estimate(value.e, Bracket(z, z)).growth if z else None
