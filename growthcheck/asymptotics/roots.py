"""The last point at which the two sides of a statement cross.

In n alone the point is guessed, and then verified: the gap between the sides changes sign across a narrow
bracket, and keeps its sign from there on. With free letters it is the order of x at which one side comes to
outweigh the other, counted from a start beyond which each term keeps its sign.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from growthcheck.answers.formulas import Growth, chain
from growthcheck.answers.solutions import Solution
from growthcheck.asymptotics.cases import by_cases
from growthcheck.asymptotics.extrema import closed_range, require_points, with_points
from growthcheck.asymptotics.growth import growth, order_only
from growthcheck.asymptotics.magnitudes.algebra import least_of
from growthcheck.asymptotics.magnitudes.crossings import Irregular, root, threshold
from growthcheck.asymptotics.magnitudes.inequalities import ordered_sides
from growthcheck.asymptotics.magnitudes.lemmas import Estimator
from growthcheck.asymptotics.magnitudes.optima import Bracket, bracket, distributed, letter, ranging, settled
from growthcheck.asymptotics.magnitudes.terms import may_vanish, total
from growthcheck.asymptotics.magnitudes.writing import written
from growthcheck.asymptotics.optimiser.crossing import Crossing, locate, side_by_sign, slack_beside
from growthcheck.asymptotics.optimiser.problem import Range, box_over
from growthcheck.asymptotics.prover import Prover
from growthcheck.asymptotics.uniform.estimates import Estimate, estimator
from growthcheck.asymptotics.uniform.questions import lemmas
from growthcheck.asymptotics.unknowns import explicit, varies
from growthcheck.asymptotics.work import STEPS_PER_QUESTION, Undecided, allowance, attempt
from growthcheck.formula.conditions import Comparison, Condition, Domain, GrowthCondition, Span
from growthcheck.formula.inverses import expanded_log, isolated, log_parts
from growthcheck.formula.prose import Sentence, Step, say
from growthcheck.formula.tree import HALF, INFINITY, ONE, TWO, ZERO, Formula, N, Unknown, log, nodes, symbol

_SIZE = symbol(Unknown("n", "sought"))
"""The unknown n. It is one more letter, and the others do not vary with it."""
_APART = say("the two sides do not meet within the range, once ", N, " is large")
_AN_END = say("If the two sides never cross, the nearer end of the range is meant.")


def solve(
    left: Formula, right: Formula, span: Span, domain: Domain, needs: Sequence[Comparison] = ()
) -> Solution:
    """The growth of the last crossing, if the unknown is shown to meet the `needs` there.

    >>> x = symbol("x")
    >>> solve(x * log(x), N, Span("x"), Domain()).solution.term
    mul(n, pow(log(n), -1))
    """
    domain = with_points(domain, [span])

    def give_up(reason: Sentence) -> Solution:
        return Solution(unknown=span.name, outcome="unknown", reason=reason)

    def compute(prover: Prover) -> Solution:
        sides = explicit(left), explicit(right)
        try:
            require_points(prover, span, domain)
            if domain.free or varies(sides[0] - sides[1]):
                found = _uniformly(estimator(prover, domain), *sides, span)
            else:
                point = _last_crossing(prover, *sides, span)
                found = Solution(
                    unknown=span.name, outcome="solved", solution=point, reason=None if point else _APART
                )
            if needs and found.solution:
                _require(needs, estimator(prover, domain), span, found.solution)
            return found
        except Undecided as stop:
            return give_up(stop.reason)

    return replace(by_cases(domain, compute, give_up, coarse=_without_constant), domain=domain)


def _require(needs: Sequence[Comparison], e: Estimator, span: Span, solution: Growth) -> None:
    x = _SIZE if span.name == N.value else symbol(span.name)
    ends = [Comparison(span.low, "<=" if span.has_low else "<", x)] * (span.low != ZERO)
    ends += [Comparison(x, "<=" if span.has_high else "<", span.high)] * (span.high != INFINITY)
    near = Estimator(e.prover, e.letters | x.names, (*e.bounds, *ends), (*e.orders, *_near(x, solution)))
    for need in needs:
        for *sides, strict in ordered_sides(need):
            if not near.shows(*(explicit(f.at(symbol(span.name), x)) for f in sides), strict=strict):
                raise Undecided(
                    say("at the solution, ", Condition(((need,),)), " is needed and was not shown")
                )


def _near(x: Formula, solution: Growth) -> list[GrowthCondition]:
    """That x is of the solution's order. A sample size need only be valid far above that order."""
    z, is_level = solution.scale or ZERO, solution.relation in ("~", "Theta")
    if x == _SIZE:
        return [GrowthCondition(z + 1, "o", x)] if is_level else []
    size = x if is_level else log(x) if solution.relation == "log~" else None
    return [GrowthCondition(size, "O", z), GrowthCondition(z, "O", size)] if size else []


def _without_constant(found: Solution) -> Solution:
    return replace(found, solution=found.solution and order_only(found.solution))


# In n alone.


def _last_crossing(prover: Prover, left: Formula, right: Formula, span: Span) -> Growth | None:
    """None if the sides never meet."""
    x, over = symbol(span.name), closed_range(prover, replace(span, whole=False), left, right)
    least, most = prover.signs((left - right).at(x, over.high))
    if least == most == 0 and span.has_high:
        return growth(prover, span.high)
    if least != most or not least:
        raise Undecided("neither side was shown to be the larger at the upper end of the range")
    large, small = (left, right) if least > 0 else (right, left)
    slack = slack_beside(left, right, over.low, over.high)
    side = partial(side_by_sign, large - small, over.name, over.low, over.high)
    landmarks = [g for g in nodes(large - small) if g.holds(N) and not g.holds(x)] + [over.low, over.high]
    for guess in _guesses(prover, large - small, span):
        with attempt():
            with prover.tentative() as closed:
                found = locate(closed, side, landmarks, slack, point=guess)
            found = found or locate(prover, side, landmarks, slack, point=guess)
            if found and _is_last(prover, found, slack, large, small, over):
                point = growth(prover, found.point)
                return point if found.sharp else order_only(point)
    if _stays_ahead(prover, large, small, over):
        return None
    raise Undecided("no point was found at which the two sides cross for the last time")


def _guesses(prover: Prover, gap: Formula, span: Span) -> Iterator[Formula]:
    """The order of a crossing among large values of x, or small ones; else its closed form, or no guess."""
    for part in (Span(span.name, TWO), Span(span.name, ZERO, HALF)):
        with attempt():
            e = ranging(Estimator(prover, frozenset()), [part])
            up, down = _parted(e, gap, part)
            if z := threshold(e.order, up.low, down.low, letter(part)):
                yield written(e, e.order.settled(z))
    if closed_form := isolated(gap, ZERO, symbol(span.name)):
        yield closed_form
    yield ONE


def _is_last(
    prover: Prover, found: Crossing, slack: Formula, large: Formula, small: Formula, over: Range
) -> bool:
    """Whether the sides change places across the bracket, and never again."""
    x, gap = symbol(over.name), large - small
    factor = 1 + 1 / slack if found.sharp else slack
    before, after = found.point / factor, found.point * factor
    after = after if prover.sign(over.high - after) == 1 else over.high
    if prover.sign(before - over.low) != 1:
        before = over.low
    is_behind = prover.signs(gap.at(x, before))[1] < 0
    is_defined = box_over(prover, over._replace(low=before)).is_defined(gap)
    return is_behind and is_defined and _stays_ahead(prover, large, small, over._replace(low=after))


def _stays_ahead(prover: Prover, large: Formula, small: Formula, over: Range) -> bool:
    box = box_over(prover, over)
    if not box.is_defined(large - small):
        return False
    if box.is_positive(large - small):
        return True
    return box.is_positive(large) and box.is_positive(small) and box.is_positive(log(large) - log(small))


# With free letters.


def _parted(e: Estimator, gap: Formula, span: Span) -> tuple[Bracket, Bracket]:
    """The sizes of the positive and of the negative terms."""
    parts = [e.signed(g) for g in distributed(gap)]
    if not all(sign for sign, _ in parts):
        raise Undecided("a term was not shown to keep its sign")
    up, down = (total(terms for sign, terms in parts if sign == side) for side in (1, -1))
    return bracket(e, up, [span]), bracket(e, down, [span])


def _uniformly(e: Estimator, left: Formula, right: Formula, span: Span) -> Solution:
    name = span.name
    if name == N.value:
        left, right, span = left.at(N, _SIZE), right.at(N, _SIZE), replace(span, name=_SIZE.value)
    left, right = _without_exponentials(ranging(e, [replace(span, whole=False)]), left, right, span)
    found = None
    for found in _estimates(e, left, right, span):
        if found[0].is_tight:
            break
    if found is None:
        raise Undecided("no order was found at which the two sides cross for all values of the letters")
    solution = Estimate(e, settled(e, found[0])).growth
    derive = partial(_steps, e, chain(symbol(name), solution))
    return Solution(unknown=name, outcome="solved", solution=solution, reason=found[1], derive=derive)


def _estimates(
    e: Estimator, left: Formula, right: Formula, span: Span
) -> Iterator[tuple[Bracket, Sentence | None]]:
    for start in _starts(e, left - right, span):
        for large, small in ((right, left), (left, right)):
            found = None
            with suppress(Undecided), allowance(STEPS_PER_QUESTION):
                found = _from(e, large, small, span, start)
            if found:
                yield found


def _without_exponentials(e: Estimator, left: Formula, right: Formula, span: Span) -> tuple[Formula, Formula]:
    """The logarithms of two positive sides, if one has the unknown in an exponent."""
    parts = log_parts(left) + log_parts(right)
    if any(span.name in k.names for k, _ in parts) and all(
        e.is_at_most(ZERO, b, strict=True) for _, b in parts
    ):
        return expanded_log(left), expanded_log(right)
    return left, right


def _steps(e: Estimator, solution: tuple[Formula | str, ...]) -> tuple[Step, ...]:
    used = [
        replace(s, chain=tuple(f if isinstance(f, str) else f.at(_SIZE, N) for f in s.chain))
        for s in lemmas(e)
    ]
    return (*used, Step(say("Each term is outweighed past its own root, found by substitution"), solution))


def _starts(e: Estimator, gap: Formula, span: Span) -> Iterator[Formula]:
    """Points of the range from which on the logarithms in the gap may keep their signs."""
    x, starts = symbol(span.name), [span.low, TWO]
    arguments = [
        g.args[0] if g.op == "log" else g.args[1] / g.args[0] for g in nodes(gap) if g.op in ("log", "sauer")
    ]
    for u in (u for u in arguments if u.holds(x)):
        with attempt():
            inner = ranging(e, [Span(span.name)])
            for t in inner.magnitude(u):
                with suppress(Irregular):
                    if z := root(inner.order, t, letter(span)).get(letter(span)):
                        starts += [written(e, z), 2 * written(e, z)]
    for start in dict.fromkeys(starts):
        if e.is_at_most(span.low, start) and (
            span.high == INFINITY or start == span.low or e.is_at_most(start, span.high)
        ):
            yield start


def _from(
    e: Estimator, large: Formula, small: Formula, span: Span, start: Formula
) -> tuple[Bracket, Sentence | None] | None:
    """The order at which `large` overtakes `small` for good, and a remark if they may never cross.

    It is ahead beyond a multiple of z + start, and behind between the start and well below z.
    """
    x, tail = symbol(span.name), replace(span, low=start, whole=False)
    inner = ranging(e, [tail])
    up, down = _parted(inner, large - small, tail)
    z = threshold(inner.order, up.low, down.low, letter(span)) if up.is_tight and down.is_tight else None
    if not z or may_vanish(z) or any(varies(t.formula) for t in z):
        return None
    if all(may_vanish([t]) for t in up.low + down.low):  # It may read 0 = 0.
        return None
    first, is_whole_range = e.magnitude(start), start == span.low
    crosses = e.order.is_below(first, z, strict=True) or e.is_at_most(large.at(x, start), small.at(x, start))
    if not (crosses or e.order.is_below(first, e.magnitude(span.low))):
        return (Bracket((), bracket(e, z + first).high), _AN_END) if span.high == INFINITY else None
    if span.high != INFINITY:
        last = e.magnitude(span.high)
        if not (
            e.order.is_below(z, last, strict=True)
            or e.is_at_most(small.at(x, span.high), large.at(x, span.high))
        ):
            if not is_whole_range:
                return None
            crosses = False
        z = least_of(e.order, z, last)
    return bracket(e, z + first), None if crosses else _AN_END
