"""The values of an unknown as the rungs of a ladder, which a search climbs by their whole indices.

Whole numbers are their own indices. Reals are the decimals of seven digits, so that a search ends on the
very digits that are shown, and the stretch between two rungs is left to a proof on a range.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from flint import arb

from growthcheck.certified.box import Box
from growthcheck.certified.decimals import DIGITS, rounded
from growthcheck.certified.intervals import INF, rational
from growthcheck.certified.values import range_of
from growthcheck.certified.work import Unable, Work
from growthcheck.formula.conditions import Span
from growthcheck.formula.precision import working_precision
from growthcheck.formula.tree import INFINITY, ZERO, Formula, call, number

# Up to 2^EXACT_BITS a whole number is sought to the unit; up to 2^(2^TOWER_BITS), its logarithm is.
EXACT_BITS = 4096
TOWER_BITS = 1024
# The decimals reach from 10^−DECADES to 10^DECADES.
DECADES = 10**6
_LEAST_MANTISSA: int = 10 ** (DIGITS - 1)
_DECADE = 9 * _LEAST_MANTISSA
_ONE = DECADES * _DECADE + 1
_TOWER_RUNGS = 1 << 26

Point: TypeAlias = arb | Formula
"""A whole number or infinity as an exact ball, or any constant as a formula."""


class Stretch(NamedTuple):
    """The values from `start` to `end`, on either side of it. An open stretch leaves out its end."""

    start: Point
    end: Point
    is_open: bool = False

    @property
    def is_endless(self) -> bool:
        return isinstance(self.end, arb) and not self.end.is_finite()


class Scale:
    """The whole numbers, each its own rung."""

    is_dense = False  # whether there are values between two rungs

    def point(self, i: int) -> Point:
        return arb(i)

    def stretch(self, i: int, j: int) -> Stretch:
        return Stretch(self.point(i), self.point(j))

    def is_plain(self, i: int) -> bool:
        """Whether a rung is the number that is shown for it."""
        return True

    def between(self, i: int, j: int) -> int:
        """A rung strictly between i and j > i + 1."""
        return halfway(max(i, 0), j) if j > 1 else 0

    def secant(self, i: int, j: int, a: arb, b: arb) -> int | None:
        """Where the line through the margins a at i and b at j, drawn against log i, meets zero."""
        if min(i, j) < 1:
            return None
        with working_precision(64 + max(i, j).bit_length()):
            stretch = ((arb(j) / i).log() * b / (a - b)).mid()
            return int((j * stretch.exp()).mid().floor().mid().fmpz()) if abs(stretch) < EXACT_BITS else None


class Tower(Scale):
    """Whole numbers from 2^EXACT_BITS on, at rungs on which log log n rises evenly."""

    is_dense = True
    first = (EXACT_BITS.bit_length() - 1) * _TOWER_RUNGS

    def point(self, i: int) -> arb:
        if i == self.first:
            return arb(1 << EXACT_BITS)
        with working_precision(64 + i // _TOWER_RUNGS):
            return (2 ** (2 ** (arb(i) / _TOWER_RUNGS))).mid()


@dataclass(frozen=True)
class Decimals(Scale):
    """The decimals in order, with 0 at rung 0. An end that is no such decimal takes the next rung outside.

    >>> Decimals().point(_ONE), Decimals().point(_ONE - 1)
    (1, 9999999/10000000)
    """

    ends: tuple[tuple[int, Formula], ...] = ()
    is_dense = True

    def point(self, i: int) -> Formula:
        return dict(self.ends).get(i) or decimal_at(i)

    def is_plain(self, i: int) -> bool:
        return i not in dict(self.ends)

    def between(self, i: int, j: int) -> int:
        if i < 0:
            return 0
        # From 0 the exponent doubles, since tiny numbers are dear and seldom needed.
        squared = min(2 * j - _ONE, _ONE) - _DECADE
        return max(squared if i == 0 else i, (i + j) // 2)

    def secant(self, i: int, j: int, a: arb, b: arb) -> int | None:
        with working_precision(64):
            step = ((j - i) * b / (a - b)).mid()
            return j + int(step.floor().mid().fmpz()) if abs(step) < 4 * _ONE else None


@dataclass(frozen=True)
class Mirrored(Scale):
    """A scale from the top down: its rung i is rung −i here."""

    scale: Scale

    @property
    def is_dense(self) -> bool:  # type: ignore[override]
        return self.scale.is_dense

    def point(self, i: int) -> Point:
        return self.scale.point(-i)

    def between(self, i: int, j: int) -> int:
        return -self.scale.between(-j, -i)

    def secant(self, i: int, j: int, a: arb, b: arb) -> int | None:
        guess = self.scale.secant(-i, -j, a, b)
        return None if guess is None else -guess


class End(NamedTuple):
    """The rungs, outermost last, from which the rest of the way to an end may be proved in one piece.

    `beyond` is that end, and None if it is the only rung itself.
    """

    rungs: tuple[int, ...]
    beyond: Point | None = None
    is_open: bool = True

    def mirrored(self) -> End:
        return self._replace(rungs=tuple(-i for i in self.rungs))


class Ladder(NamedTuple):
    scale: Scale
    low: End
    high: End

    def mirrored(self) -> Ladder:
        scale = self.scale.scale if isinstance(self.scale, Mirrored) else Mirrored(self.scale)
        return Ladder(scale, self.high.mirrored(), self.low.mirrored())

    @property
    def start(self) -> int:
        """The rung of the lower end, or the next inside where that end is no plain number."""
        rungs, beyond, _ = self.low
        least = rungs[0] if beyond is None else 0 if beyond == ZERO else rungs[0] - 1
        return least + (not self.scale.is_plain(least))

    def starting_at(self, i: int) -> Ladder:
        """The part from rung i up."""
        return Ladder(self.scale, End((i,)), self.high._replace(rungs=_kept(self.high.rungs, i, math.inf)))


_FAR_WHOLE = tuple(1 << (1 << k) for k in range(3, EXACT_BITS.bit_length()))
_FAR_DECADES = (*(1 << k for k in range(1, DECADES.bit_length())), DECADES)
NATURALS = Ladder(Scale(), End((1,)), End(_FAR_WHOLE, INF))
TOWER = Ladder(
    Tower(),
    End((Tower.first,)),
    End(tuple((1 << k) * _TOWER_RUNGS for k in range(4, TOWER_BITS.bit_length())), INF),
)


def halfway(a: int, b: int) -> int:
    """A point strictly between: halfway in orders of magnitude while these differ."""
    return max(math.isqrt(a * b), a + 1) if b > 4 * a else (a + b) // 2


def _digits(i: int) -> tuple[Fraction, int]:
    """The mantissa and the exponent of a rung's decimal."""
    decade, offset = divmod(i - _ONE, _DECADE)
    return (1 + Fraction(offset, _LEAST_MANTISSA), decade) if i else (Fraction(0), 0)


def decimal_at(i: int) -> Formula:
    """The decimal of a rung, which stays a power of ten times a mantissa if it is long."""
    mantissa, decade = _digits(i)
    return mantissa * number(10) ** decade


def decimal_text(i: int) -> str:
    """The decimal of a rung as it is shown.

    >>> decimal_text(_ONE - 1), decimal_text(_ONE + 5000 * _DECADE)
    ('0.9999999', '1.000000e+5000')
    """
    mantissa, decade = _digits(i)
    if abs(decade) <= DIGITS:
        return rounded(mantissa * Fraction(10) ** decade, up=True)
    return rounded(mantissa, up=True, shift=decade)


def ladder(span: Span, work: Work) -> Ladder | None:
    """The ladder of a span with numbers for ends, or None if it is empty.

    Raises Unable if an end is negative or cannot be placed, or if no decimal lies inside the span.
    """
    with working_precision(EXACT_BITS + 64):
        box = Box({}, frozenset(), work)
        return _whole(span, box) if span.whole else _real(span, box)


def _kept(rungs: Iterable[int], least: float, most: float) -> tuple[int, ...]:
    """The rungs, each moved into a range."""
    return tuple(dict.fromkeys(int(min(max(i, least), most)) for i in rungs))


def _whole(span: Span, box: Box) -> Ladder | None:
    first = _integer(box, call("ceil", span.low) if span.has_low else call("floor", span.low) + 1)
    if first < 0:
        raise Unable
    low, far = End((first,)), _kept(_FAR_WHOLE, first, math.inf)
    if span.high == INFINITY:
        return Ladder(Scale(), low, End(far, INF))
    top = call("floor", span.high) if span.has_high else call("ceil", span.high) - 1
    if range_of(box(top)).lo > 1 << EXACT_BITS:
        return Ladder(Scale(), low, End(far, top, is_open=False))
    last = _integer(box, top)
    return Ladder(Scale(), low, End((last,))) if first <= last else None


def _integer(box: Box, f: Formula) -> int:
    value = box.exactly(f)
    if value is None or abs(value) > 1 << EXACT_BITS:
        raise Unable
    return int(value)


def _real(span: Span, box: Box) -> Ladder | None:
    """The rung at each end, or next outside it, is that end, and those between are inside the span."""
    least, after_least = _rungs_around(box, span.low)
    before_most, most = (2 * _ONE,) * 2 if span.high == INFINITY else _rungs_around(box, span.high)
    first, last = least + (not span.has_low), most - (not span.has_high)
    if least >= most and first > last:
        return None
    if max(first, after_least) > min(last, before_most):
        raise Unable
    ends = ((least, after_least, span.low), (most, before_most, span.high))
    scale = Decimals(tuple((rung, end) for rung, inner, end in ends if rung != inner))
    tiny, huge = (_kept((_ONE + way * k * _DECADE for k in _FAR_DECADES), first, last) for way in (-1, 1))
    low = End(tiny, ZERO) if least == 0 else End((first,), span.low)
    high = End(huge, INF) if span.high == INFINITY else End((last,), span.high)
    return Ladder(scale, End((first,)) if span.has_low else low, End((last,)) if span.has_high else high)


def _rungs_around(box: Box, f: Formula) -> tuple[int, int]:
    """The rungs next below and next above a constant, or twice its own."""
    ends, exact = range_of(box.settled(f)), box.exactly(f)
    least, most = (rational(ends.lo), rational(ends.hi)) if exact is None else (exact, exact)
    if least is None or most is None or (rung := _rung_below(least)) != _rung_below(most):
        raise Unable
    mantissa, decade = _digits(rung)
    is_on_rung = mantissa * Fraction(10) ** decade == least
    if is_on_rung and least != most:
        raise Unable
    return rung, rung + (not is_on_rung)


def _rung_below(x: Fraction) -> int:
    if x == 0:
        return 0
    if x < 0:
        raise Unable
    decade = math.floor(math.log10(x.numerator) - math.log10(x.denominator)) - 1
    while x >= Fraction(10) ** (decade + 1):
        decade += 1
    return _ONE + decade * _DECADE + math.floor((x / Fraction(10) ** decade - 1) * _LEAST_MANTISSA)
