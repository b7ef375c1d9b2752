"""Where on a ladder an inequality holds, and the last root of an equation.

Each is the threshold search run from both ends. The answers are rungs, and whatever is not proved
raises Uncertified.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from growthcheck.certified.box import Box
from growthcheck.certified.intervals import INF
from growthcheck.certified.ladders import Ladder, Scale, Stretch
from growthcheck.certified.signs import HAS_VALUE, SignClaim
from growthcheck.certified.threshold import Claim, Sweep
from growthcheck.certified.values import range_of
from growthcheck.certified.work import Unable
from growthcheck.formula.functions import definition
from growthcheck.formula.precision import working_precision
from growthcheck.formula.tree import Formula

# A real boundary is pinned down by a failure this many rungs away, which is at most 5·10⁻⁶ of it.
SLACK = 5
BOTH = (True, False)
_CONTINUOUS = frozenset({
    "symbol", "add", "mul", "pow", "min", "max", "abs", "exp", "log", "sin", "cos", "atan", "erfc",
    "LambertW", "factorial", "gamma", "loggamma", "polygamma", "zeta", "harmonic", "binomial", "sauer",
})  # fmt: skip


class Uncertified(Exception):
    """Nothing is proved next to a rung, or, without one, towards the top or the bottom of the ladder."""

    def __init__(self, rung: int | None = None, *, at_top: bool = False) -> None:
        # No ladder has negative rungs until it is mirrored.
        self.rung, self.at_top = rung and abs(rung), at_top


class Extent(NamedTuple):
    """A claim holds from the bottom `up_to` a rung, and from rung `onward` to the top, and no further."""

    up_to: int | None = None
    onward: int | None = None
    is_everywhere: bool = False


class Root(NamedTuple):
    """A root lies from `inner` to `bound`, and `rung` is the nearest to it. None lies beyond `bound`."""

    rung: int
    inner: int
    bound: int


class Roots(NamedTuple):
    """The last root, if there is any, and the first if that was found."""

    last: Root | None
    first: Root | None = None
    is_only: bool = False

    @property
    def are_several(self) -> bool:
        if self.first is None or self.last is None:
            return False
        return self.first.inner < self.last.inner


def extent(claim: Claim, ladder: Ladder, fails_for_ever: Callable[[], bool] = lambda: False) -> Extent:
    """How far from each end a claim holds.

    `fails_for_ever` is asked, if no tail is proved, whether failures go on to infinity.
    """
    top, bottom = Sweep(claim, ladder), Sweep(claim, ladder.mirrored())
    if top.find_tail(BOTH) is None and not (ladder.high.beyond is INF and fails_for_ever()):
        raise Uncertified(at_top=True)
    if bottom.find_tail(BOTH) is None:
        raise Uncertified
    onward = None
    if top.proved is not None:
        first = _seeded(top, bottom)
        top.close_gap(first)
        if top.proved == first and bottom.proved is not None:
            return Extent(is_everywhere=True)
        onward = _pinned(top, first)
    if bottom.proved is None:
        return Extent(None, onward)
    first = -min(
        (i for i, probe in top.probes.items() if probe.holds is False), default=ladder.high.rungs[-1]
    )
    bottom.holds_at(first)
    bottom.close_gap(first)
    return Extent(-_pinned(bottom, first), onward)


def _seeded(sweep: Sweep, opposite: Sweep) -> int:
    """The rung at which the tail at the other end begins, once it has been looked at."""
    rung = opposite.refuted if opposite.proved is None else opposite.proved
    assert rung is not None
    sweep.holds_at(-rung)
    return -rung


def _slack(scale: Scale) -> int:
    return SLACK if scale.is_dense else 1


def _pinned(sweep: Sweep, first: int) -> int:
    """`proved`, once a failure is found right below it."""
    proved = sweep.proved
    assert proved is not None
    below = range(proved - 1, max(first - 1, proved - 1 - _slack(sweep.scale)), -1)
    if not any(sweep.holds_at(i) is False for i in below):
        raise Uncertified(proved)
    if sweep.scale.is_dense and abs(proved) <= SLACK:
        raise Uncertified(0)  # The first rungs are not close to 0 in proportion.
    return proved


def counterexample(claim: Claim, ladder: Ladder) -> int | None:
    """A rung at which a claim fails, or None if it holds everywhere. The bottom must be a rung."""
    sweep, (first,) = Sweep(claim, ladder), ladder.low.rungs
    if sweep.holds_at(first) and sweep.find_tail():
        sweep.close_gap(first)
    if sweep.proved != first and sweep.refuted is None:
        raise Uncertified(sweep.proved, at_top=True)
    return sweep.refuted


def narrowed(outside: Claim, ladder: Ladder) -> Ladder | None:
    """The ladder without the values at its bottom for which `outside` holds. None if it holds for all."""
    bottom = Sweep(outside, ladder.mirrored())
    if not bottom.find_tail(BOTH):
        return ladder
    top = Sweep(outside, ladder)
    is_outside = top.find_tail(BOTH)
    last = top.proved if is_outside else top.refuted
    last = ladder.high.rungs[-1] if last is None else last
    bottom.holds_at(-last)
    bottom.close_gap(-last)
    assert bottom.proved is not None
    if is_outside and bottom.proved == -last:
        return None
    near = range(1 - bottom.proved, min(last, _slack(ladder.scale) - bottom.proved) + 1)
    for i in (i for i in near if bottom.holds_at(-i) is False):
        if (
            i == last
            or not ladder.scale.is_dense
            or outside.is_throughout(False, ladder.scale.stretch(i, i + 1))
        ):
            return ladder.starting_at(i)
    raise Uncertified(-bottom.proved)


def roots(unequal: SignClaim, ladder: Ladder) -> Roots:
    """The outermost points at which the claim fails that two sides are unequal or have no value."""
    last = _last_root(unequal, ladder, 1)
    if last is None:
        return Roots(None)
    try:
        first = _last_root(unequal, ladder.mirrored(), -1)
    except Uncertified:
        return Roots(last)
    assert first is not None
    first = Root(*(-i for i in first))
    bracket = ladder.scale.stretch(first.bound, last.bound)
    found = Roots(last, first, first.bound == last.bound)
    if found.is_only or found.are_several:
        return found
    return found._replace(is_only=_is_continuous(unequal, bracket, steeply=True))


def _last_root(unequal: SignClaim, ladder: Ladder, way: int) -> Root | None:
    top, bottom = Sweep(unequal, ladder), Sweep(unequal, ladder.mirrored())
    at_top = top.find_tail(BOTH)
    if at_top is False and ladder.high.beyond is None:
        return Root(*ladder.high.rungs * 3)
    if not at_top:
        raise Uncertified(at_top=way > 0)
    is_clear_below = bottom.find_tail(BOTH)
    first = ladder.low.rungs[-1] if bottom.proved is None else -bottom.proved
    top.close_gap(first)
    assert top.proved is not None
    if top.proved == first:
        if is_clear_below:
            return None
        raise Uncertified(at_top=way < 0)
    if ladder.scale.is_dense:
        return _root_below(unequal, ladder, top.proved, first)
    return Root(*[_pinned(top, first) - 1] * 3)


def _root_below(unequal: SignClaim, ladder: Ladder, bound: int, first: int) -> Root:
    """A root within a few rungs of the bound: a rung itself, or where a continuous gap changes sign."""
    point = ladder.scale.point
    outer = unequal.read(point(bound)).signs
    for i in range(bound - 1, max(first - 1, bound - 1 - SLACK), -1):
        signs = unequal.read(point(i)).signs
        if signs == {0} and (abs(bound) > SLACK or _is_clear_towards_zero(unequal, ladder, i, bound)):
            return Root(i, i, bound)
        is_crossed = {*signs, *outer} == {-1, 1} and signs.isdisjoint(outer) and abs(bound) > SLACK
        if is_crossed and _is_continuous(unequal, Stretch(point(i), point(i + 1))):
            low, high = point(i), point(i + 1)
            assert isinstance(low, Formula) and isinstance(high, Formula)
            return Root(i if unequal.read((low + high) / 2).signs == outer else i + 1, i, bound)
        outer = signs
    raise Uncertified(bound)


def _is_clear_towards_zero(unequal: SignClaim, ladder: Ladder, root: int, bound: int) -> bool:
    approach = ladder.scale.stretch(bound, 0)._replace(is_open=True)
    return root == 0 and unequal.is_throughout(True, approach)


def _is_continuous(claim: SignClaim, stretch: Stretch, *, steeply: bool = False) -> bool:
    """A gap with values throughout has no pole, so only steps can break it."""
    with working_precision(claim.axis.bits(stretch.start)), suppress(Unable):
        place = claim.axis.over(stretch)
        has_values = claim.gauge.read(place, HAS_VALUE).signs <= HAS_VALUE
        if has_values and (not steeply or claim.gauge.is_steep(place)):
            return not any(_may_step(place.boxes[0], f, place.unknown) for f in claim.gauge.formulas)
    return False


def _may_step(box: Box, f: Formula, x: Formula) -> bool:
    if not f.holds(x):
        return False
    if f.op in _CONTINUOUS or f.op == "integral":
        return any(_may_step(box, arg, x) for arg in f.args)
    if f.op in ("sum", "product"):
        return any(end.holds(x) for end in f.args[1:]) or _may_step(box, f.args[0], x)
    if inner := definition(f):
        return _may_step(box, inner, x)
    return bool(f.names - x.names) or not range_of(box(f)).is_point
