"""The one optimiser: where a formula in n and x is least, for x between two germs.

A monotone objective is least at an end. Otherwise the zero of its slope is guessed and then verified:
by the slope, if that changes sign only once, or by the values, if the objective is a falling part plus a
rising one. What is known only roughly comes back as a `between`, so the engine never overstates it.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import reduce

from growthcheck.asymptotics.expander import Expander
from growthcheck.asymptotics.germs.envelope import ends
from growthcheck.asymptotics.optimiser.crossing import Crossing, Side, brackets, locate
from growthcheck.asymptotics.optimiser.monotony import Box
from growthcheck.asymptotics.optimiser.problem import Optimum, Place, Precision, Problem, Range, samples
from growthcheck.asymptotics.predicates import sizes
from growthcheck.asymptotics.prover import Prover
from growthcheck.asymptotics.unknowns import FAST, between, choices, where_zero
from growthcheck.asymptotics.work import STEPS_PER_QUESTION, Exhausted, Undecided, Undefined, allowance
from growthcheck.formula.calculus import NotSmooth, derivative, smoothed
from growthcheck.formula.functions import opened, unfolded
from growthcheck.formula.shape import common
from growthcheck.formula.tree import (
    HALF,
    ONE,
    TWO,
    ZERO,
    Formula,
    N,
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


def minimum(prover: Prover, f: Formula, over: Range, inner: Range | None = None) -> Optimum:
    """The least value of f, over `inner` as well. Raises `Undecided` if it cannot be found.

    >>> from growthcheck.asymptotics import sole_prover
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
    if (trend := p.box.trend(core, x) if trend is None else trend) is not None:
        end = low if trend * sense >= 0 else high
        # A bound may be attained at one point of the range and not at the next.
        return Optimum(p.at(end), Place(end, at_bounds=bool(choices(core))))
    methods: list[Callable[[], Optimum | None]] = [
        lambda: _by_slope(p, p.additive(core) * sense),
        lambda: _by_values(p),
        lambda: _by_parts(p, core, sense),
        lambda: _by_bounding_waves(p),
    ]
    for method in () if choices(core) else methods:
        # A method may divide by, or take the logarithm of, something that is zero at an end.
        with suppress(Undefined):
            if (found := method()) and _has_value(p.prover, found.value):
                return found
    kind = "least" if p.sense > 0 else "greatest"
    raise Undecided(f"the {kind} value over ", symbol(x), " could not be found")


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


def _by_slope(p: Problem, objective: Formula, guess: Crossing | None = None) -> Optimum | None:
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
    if not (guess and brackets(p.prover, side, guess.point, 1 + 1 / p.slack if guess.sharp else p.slack)):
        guess = locate(p.prover, side, p.landmarks(), p.slack)
    if guess is None:
        return None
    return _around(p, side, guess.point) if guess.sharp else _near(p, guess.point)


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


def _by_order(prover: Prover, values: list[Formula], side: int) -> Formula:
    """One of the values that are of least (side −1) or greatest order. Constants are not compared."""

    def better(a: Formula, b: Formula) -> Formula:
        return b if prover.sizes(b / a) == {(side, side)} else a

    return reduce(better, values)


def _near(p: Problem, point: Formula) -> Optimum:
    """The optimum, given that it lies within a bounded factor of the point."""
    _, low, high, _ = p.over
    spread = p.at(p.between(p.clamped(point / p.slack, "floor"), p.clamped(point * p.slack, "ceil")))
    with suppress(Undecided), allowance(STEPS_PER_QUESTION // 20), p.prover.tentative() as prover:
        if _is_tight(prover, spread):
            return Optimum(spread, Place(point, Precision.ROUGH))
    tries = [p.clamped(point * k, "ceil") for k in (ONE, TWO, HALF)]
    sides = [(p.floor_on(low, t), p.floor_on(t, high)) for t in tries] if p.parts else []
    if not sides or any(p.prover.signs(bound)[0] <= 0 for pair in sides for bound in pair):
        return Optimum(p.best(spread, *map(p.at, tries)), Place(point, Precision.ROUGH))
    # Half the harmonic mean is below both bounds, and needs no comparison that a parameter could decide.
    floor = _by_order(p.prover, [1 / (1 / a + 1 / b) for a, b in sides], 1)
    return Optimum(
        p.between(floor, _by_order(p.prover, list(map(p.at, tries)), -1)), Place(point, Precision.ROUGH)
    )


def _by_values(p: Problem) -> Optimum | None:
    """When f is worse than at a guessed point everywhere but near it."""
    x, low, high, _ = p.over
    try:
        slope = derivative(smoothed(opened(p.f), x), x)
    except NotSmooth:
        return None
    guess = locate(p.prover, p.side_of(slope), p.landmarks(), p.slack) if p.parts else None
    if guess is None:
        return None
    reached = [p.at(p.clamped(guess.point * k, "ceil")) for k in (1, 2)]

    def is_worse(a: Formula, b: Formula) -> bool:
        return p.prover.signs(a - b) == (0, 0) or any(
            p.prover.signs(p.floor_on(a, b) - v)[0] > 0 for v in reached
        )

    for radius in (p.slack, N ** (1 / p.slack)):
        left, right = p.clamped(guess.point / radius, "floor"), p.clamped(guess.point * radius, "ceil")
        if is_worse(low, left) and is_worse(right, high):
            with suppress(Undecided), allowance(STEPS_PER_QUESTION // 4), p.prover.tentative() as prover:
                local = replace(p, prover=prover, over=p.over._replace(low=left, high=right))
                if found := _by_slope(local, p.f, guess):
                    return found
            return _near(p, guess.point) if radius is p.slack else None
    return None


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
    has_inner_variable = p.inner or any(g.op == "sum" and p.over.name in g.names for g in nodes(p.f))
    f = p.f if has_inner_variable else transform(unfolded(p.f), bounded)
    trend = p.box.trend(f, p.over.name) if f not in (p.f, unfolded(p.f)) else None
    if trend is None:
        return None
    bound = replace(p, f=f).at(p.over.low if trend * p.sense >= 0 else p.over.high)
    return Optimum(p.best(bound, *map(p.at, samples(p.over))))
