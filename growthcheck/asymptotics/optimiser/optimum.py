"""The one optimiser: where a formula in n and x is least, for x between two germs.

A monotone objective is least at an end. Otherwise the order of the optimum is found without constants, and
these are added if that needs no case split: in closed form, or at the zero of the slope, which is guessed
and then verified. What is known only roughly comes back as a `between`, so the engine never overstates it.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from growthcheck.asymptotics.expander import Expander
from growthcheck.asymptotics.germs.envelope import ends
from growthcheck.asymptotics.monotony import Box
from growthcheck.asymptotics.optimiser.crossing import Side, locate
from growthcheck.asymptotics.optimiser.orders import Orders
from growthcheck.asymptotics.optimiser.problem import Optimum, Place, Precision, Problem, Range, samples
from growthcheck.asymptotics.optimiser.rescaled import Rescaled
from growthcheck.asymptotics.predicates import sizes
from growthcheck.asymptotics.prover import Prover
from growthcheck.asymptotics.unknowns import FAST, attained, between, choices, where_zero
from growthcheck.asymptotics.work import (
    STEPS_PER_QUESTION,
    Exhausted,
    Undecided,
    Undefined,
    allowance,
    attempt,
)
from growthcheck.formula.functions import unfolded
from growthcheck.formula.shape import common
from growthcheck.formula.tree import (
    BINDERS,
    HALF,
    ONE,
    ZERO,
    Formula,
    add,
    call,
    exp,
    is_whole,
    nodes,
    number,
    replaced,
    substitute,
    symbol,
    transform,
)

LONGEST_LIST = 64
CORRECTIONS = 3
STEPS_FOR_CONSTANTS = STEPS_PER_QUESTION // 6


def minimum(prover: Prover, f: Formula, over: Range, inner: Range | None = None) -> Optimum:
    """The least value of f, over `inner` as well. Raises `Undecided` if it cannot be found.

    >>> from growthcheck.asymptotics import sole_prover
    >>> from growthcheck.formula.tree import N
    >>> x = symbol("x")
    >>> minimum(sole_prover(), x + N**2 / x, Range("x", ONE, N**3, whole=False)).place.point
    n
    """
    return _solve(Problem(prover, f, over, inner, 1, _solve))


def maximum(prover: Prover, f: Formula, over: Range, inner: Range | None = None) -> Optimum:
    """The greatest value of f; with `inner`, of the least that f can be made by that second variable."""
    return _solve(Problem(prover, f, over, inner, -1, _solve))


def _solve(p: Problem) -> Optimum:
    x, low, high, whole = p.over
    core, sense = p.core()
    trend = p.box.trend(core, x, 0)
    is_short = whole and is_whole(low) and is_whole(high) and high.value - low.value < LONGEST_LIST
    if trend is None and is_short and not choices(core):
        return p.among([number(k) for k in range(int(low.value), int(high.value) + 1)])
    if trend is None and choices(core, high) and (found := _over_choices(p)):
        return found
    if trend is not None:
        return _at_end(p, core, trend * sense)
    rough = None
    with attempt():
        orders = Orders(p)
        rough = orders.rough()
        if orders.value.is_tight and orders.value.low:
            return _sharpened(orders) or rough
        if orders.value.high and choices(core):
            return rough._replace(place=_place_at_bounds(p))
    if found := _by_calculus(p) or _by_bounds(p) or rough:
        return found
    kind = "least" if p.sense > 0 else "greatest"
    raise Undecided(f"the {kind} value over ", symbol(x), " could not be found")


def _at_end(p: Problem, core: Formula, trend: int) -> Optimum:
    end = p.over.low if trend >= 0 else p.over.high
    # A bound may be attained at one point of the range and not at the next.
    return Optimum(p.at(end), Place(end, at_bounds=bool(choices(core))))


def _place_at_bounds(p: Problem) -> Place | None:
    top = replace(p, f=attained(p.f), over=p.over._replace(high=attained(p.over.high)))
    point = Orders(top).point
    return Place(point, Precision.ROUGH, at_bounds=True) if point else None


def _sharpened(orders: Orders) -> Optimum | None:
    """The optimum with its constants, if they can be had without a case split."""
    found = None
    with suppress(Undecided), allowance(STEPS_FOR_CONSTANTS), orders.p.prover.tentative() as prover:
        p, z, point = replace(orders.p, prover=prover), orders.place, orders.point
        if z and point and p.sense > 0 and not orders.is_near_the_bottom:
            with attempt():
                rescaled = Rescaled(p, orders, z, point)
                if rescaled.has_symbolic_balance:
                    return None
                found = rescaled.optimum()
                is_sharp = found.place is not None and found.place.precision is Precision.SHARP
                if is_sharp or p.inner or not rescaled.has_exponentials:
                    return found
        if (finer := _by_calculus(p, point or ONE)) and _is_tight(prover, finer.value):
            return finer
    return found


def _by_calculus(p: Problem, guess: Formula = ONE) -> Optimum | None:
    core, sense = p.core()
    if (trend := p.box.trend(core, p.over.name)) is not None:
        return _at_end(p, core, trend * sense)
    return _first(p, [lambda: _by_slope(p, p.additive(core) * sense, guess)])


def _by_bounds(p: Problem) -> Optimum | None:
    return _first(p, [lambda: _by_parts(p, *p.core()), lambda: _by_bounding_waves(p)])


def _first(p: Problem, methods: list[Callable[[], Optimum | None]]) -> Optimum | None:
    for method in () if choices(p.core()[0]) else methods:
        # A method may divide by, or take the logarithm of, something that is zero at an end.
        with suppress(Undefined):
            if (found := method()) and _has_value(p.prover, found.value):
                return found
    return None


def _has_value(prover: Prover, f: Formula) -> bool:
    def in_world(expander: Expander) -> bool:
        try:
            expander.germ(f)
        except Undefined:
            return False
        return True

    return False not in prover.survey(in_world)


def _over_choices(p: Problem) -> Optimum | None:
    """With bounds that the optimum is monotone in: the two extreme problems, and all that lies between."""
    names = choices(p.f, p.over.high)
    box = Box(p.prover, dict.fromkeys(names, (ZERO, ONE)) | dict(p.box.ranges), p.box.whole)
    # A longer range can only improve the optimum.
    trends = [common([box.trend(p.f, name), box.trend(p.over.high * -p.sense, name)]) for name in names]
    if None in trends or choices(p.over.low):
        return None
    solved: dict[tuple[Formula, ...], Optimum] = {}

    def solve_at(corner: tuple[Formula, ...]) -> Optimum:
        if corner not in solved:
            values = dict(zip(names, corner, strict=True))
            over = p.over._replace(high=substitute(p.over.high, values))
            found = _solve(replace(p, f=substitute(p.f, values), over=over))
            if not _has_value(p.prover, found.value):
                raise Undecided("a bound leaves the objective without a value")
            solved[corner] = found
        return solved[corner]

    def extreme(side: int) -> Formula:
        corner = dict(zip(names, (ONE if (trend or 1) == side else ZERO for trend in trends), strict=True))
        somewhere = {r.name: r.high for r in (p.over, p.inner) if r}
        if not _has_value(p.prover, substitute(substitute(p.f, somewhere), corner)):
            # A failure probability, say, may come near zero but not reach it.
            corner = {name: 1 / FAST if end == ZERO else end for name, end in corner.items()}
        return solve_at(tuple(corner.values())).value

    value = p.between(extreme(-1), extreme(1))
    place = solve_at((ONE,) * len(names)).place
    for corner, found in solved.items():
        distance = add(*(call("abs", symbol(name) - end) for name, end in zip(names, corner, strict=True)))
        value = where_zero(distance, found.value, value)
    return Optimum(value, place and replace(place, at_bounds=True))


def _by_slope(p: Problem, objective: Formula, guess: Formula) -> Optimum | None:
    """When a function that is least at the optimum has a slope that changes sign at most once."""
    x, low, high, whole = p.over
    slope = None if p.inner else p.box.slope(objective, x)
    found = p.box.real.monotone_proxy(slope, x) if slope else None
    if found is None:
        return None
    slope, trend = found
    if trend <= 0:
        return p.among([low, high])
    for end, outward in ((low, 1), (high, -1)):
        if p.prover.sign(substitute(slope, {x: end})) in (0, outward):
            return p.among([end])
    if whole and is_whole(low) and is_whole(high):
        return _by_bisection(p, slope)
    side = p.side_of(slope)
    crossing = locate(p.prover, side, p.landmarks(), p.slack, point=guess)
    if crossing is None:
        return None
    if crossing.sharp:
        return _around(p, side, crossing.point)
    spread = p.between(
        p.clamped(crossing.point / p.slack, "floor"), p.clamped(crossing.point * p.slack, "ceil")
    )
    return Optimum(
        p.best(p.at(spread), p.at(p.clamped(crossing.point, "ceil"))), Place(crossing.point, Precision.ROUGH)
    )


def _by_bisection(p: Problem, slope: Formula) -> Optimum | None:
    """On a fixed range of integers, for a slope that turns from negative to positive inside it."""
    left, right = int(p.over.low.value), int(p.over.high.value)
    while right - left > 1:
        middle = (left + right) // 2
        side = p.prover.sign(substitute(slope, {p.over.name: number(middle)}))
        if side is None:
            return None
        left, right = (middle, right) if side < 0 else (left, middle)
    return p.among([number(left), number(right)])


def _around(p: Problem, side: Side, point: Formula) -> Optimum:
    """The optimum, given that the slope changes sign within a factor near 1 of the point.

    If the objective varies too fast for that to fix its order, corrections are added to the point.
    """
    centre, margin = point, point / p.slack
    value = None
    for _ in range(CORRECTIONS + 1):
        direction = side(p.prover, centre)
        margin = ZERO if direction == 0 else margin
        left, right = p.clamped(centre - margin, "floor"), p.clamped(centre + margin, "ceil")
        nearby = [left, p.clamped(centre + HALF, "floor"), right]
        if p.over.whole and not _is_large(p.prover, point):
            return p.among(nearby)
        if p.over.whole and value and not _is_large(p.prover, margin * p.slack):
            return Optimum(p.best(*map(p.at, nearby)), Place(point, Precision.SHARP))
        width = margin + int(p.over.whole)
        value = p.at(p.between(centre - width, centre + width))
        if not _is_tight(p.prover, value):
            reached = p.best(p.at(left), p.at(right))
            value = p.between(p.floor_on(left, right), reached) if p.parts else p.best(value, reached)
        if not direction or _is_tight(p.prover, value):
            break
        correction = _correction(p, side, centre, -direction)
        if correction is None:
            break
        centre, margin = centre - direction * correction, correction / p.slack
    assert value is not None
    return Optimum(value, Place(point, Precision.SHARP))


def _correction(p: Problem, side: Side, centre: Formula, direction: int) -> Formula | None:
    """How far from the centre, in this direction, the slope changes sign."""

    def offset_side(prover: Prover, offset: Formula) -> int | None:
        found = side(prover, centre + direction * offset)
        return found and found * direction

    found = locate(p.prover, offset_side, [centre], p.slack)
    return found.point if found and found.sharp else None


def _is_large(prover: Prover, f: Formula) -> bool:
    return prover.sizes(f) == {(1, 1)}


def _is_tight(prover: Prover, f: Formula) -> bool:
    """Whether the order of f is known."""

    def in_world(expander: Expander) -> bool:
        low, high = ends(expander.field, expander.germ(f))
        return low is high or bool(low and high and sizes(expander, f, high.monomial) == (0, 0))

    return all(prover.survey(in_world))


def _by_parts(p: Problem, core: Formula, sense: int) -> Optimum | None:
    """When the core is a sum, a product or an extremum: bounds from the optimum of each part alone."""
    split = p.additive(core)
    if split.op not in ("add", "min", "max") or p.inner:
        return None
    try:
        optima = [_solve(replace(p, f=part, sense=sense)) for part in split.args]
    except Exhausted:
        raise
    except Undecided:
        return None
    joined = Formula(split.op, tuple(o.value for o in optima))
    ideal = replaced(p.f, core, exp(joined) if split.op == "add" != core.op else joined)
    places = {o.place for part, o in zip(split.args, optima, strict=True) if p.over.name in part.names}
    place, *others = places
    if not others and place and place.is_certain:
        return Optimum(ideal, place)
    if split.op == ("min" if sense > 0 else "max"):
        return Optimum(ideal)
    return p.bracket(ideal, [p.clamped(o.place.point, "ceil") for o in optima if o.place] + samples(p.over))


def _by_bounding_waves(p: Problem) -> Optimum | None:
    """When f is monotone for every value that its sines, cosines and alternating signs could have."""

    def bounded(g: Formula) -> Formula:
        is_wave = g.op in ("sin", "cos") or (g.op == "pow" and g.args[0] == -ONE)
        return between(-ONE, ONE, (g, p.over)) if is_wave and p.over.name in g.names else g

    # One number can stand for a wave only if the wave has one value at each point of the range.
    has_inner_variable = p.inner or any(g.op in BINDERS and p.over.name in g.names for g in nodes(p.f))
    f = p.f if has_inner_variable else transform(unfolded(p.f), bounded)
    trend = p.box.trend(f, p.over.name) if f not in (p.f, unfolded(p.f)) else None
    if trend is None:
        return None
    bound = replace(p, f=f).at(p.over.low if trend * p.sense >= 0 else p.over.high)
    return Optimum(p.best(bound, *map(p.at, samples(p.over))))
