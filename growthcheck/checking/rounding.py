"""Decimals in a claim that may stand for rounded values, as 0.354 does for √(1/8).

One does so only if it has two significant digits or more, stands neither in an exponent nor under one that
varies, and the true value is not itself a short decimal. So 0.9 is no rounding of 0.95: whoever writes it
has not rounded, but erred.
"""

from collections.abc import Callable, Iterator
from decimal import Decimal
from fractions import Fraction
from functools import partial
from itertools import product

from growthcheck.answers.base import Verdict
from growthcheck.asymptotics import MINUS_INFINITY, Prover, growth
from growthcheck.formula.tree import CLASSES, INFINITY, Formula, number, transform

SHORT_DIGITS = 6
MOST_DECIMALS = 3

Gap = Callable[[Formula], Formula]
"""From a right side to what tends to zero if the claim holds with that right side."""


def decimal(written: Decimal) -> Formula:
    """A decimal with its last place, if it can be a rounded value, and otherwise the plain number."""
    _, digits, place = written.as_tuple()
    value = number(Fraction(written))
    return Formula("decimal", (value,), place) if len(digits) > 1 and written not in (0, 1) else value


def exactly(f: Formula, values: dict[Formula, Fraction] | None = None) -> Formula:
    """f with its decimals taken at their word, or at these values."""
    given = values or {}
    return transform(f, lambda g: number(given.get(g, g.args[0].value)) if g.op == "decimal" else g)


def _roundable(f: Formula) -> Iterator[Formula]:
    if f.op == "decimal":
        yield f
    elif f.op == "pow":
        yield from _roundable(f.args[0]) if Prover.is_constant(f.args[1]) else ()
    elif f.op != "exp" and f.op not in CLASSES:
        for arg in f.args:
            yield from _roundable(arg)


def _interval(d: Formula) -> tuple[Fraction, Fraction]:
    half = Fraction(10) ** d.value / 2
    return d.args[0].value - half, d.args[0].value + half


def up_to_rounding(prover: Prover, right: Formula, gap: Gap, exact: Verdict) -> Verdict:
    """The verdict on a claim whose decimals may be rounded, given the one for exact decimals."""
    decimals = list(dict.fromkeys(_roundable(right)))
    if exact is not Verdict.NO or not decimals:
        return exact
    if len(decimals) > MOST_DECIMALS:
        return Verdict.UNKNOWN

    def side(prover: Prover, d: Formula, value: Fraction) -> int | None:
        """The sign of the limit of the gap, if that is finite, with this value for one decimal."""
        limit = growth(prover, gap(exactly(right, {d: value}))).tends_to
        return None if isinstance(limit, str) or limit in (INFINITY, MINUS_INFINITY) else prover.sign(limit)

    corners = [dict(zip(decimals, ends, strict=True)) for ends in product(*map(_interval, decimals))]
    if growth(prover, gap(exactly(right))).tends_to == "none":
        return Verdict.NO
    signs = {prover.signs(gap(exactly(right, corner))) for corner in corners}
    if signs in ({(1, 1)}, {(-1, -1)}):  # No rounding closes the gap.
        return Verdict.NO
    with prover.tentative() as closed:
        found = {_rounds(partial(side, closed, d), *_interval(d)) for d in decimals}
    if Verdict.YES in found:
        return Verdict.YES
    return found.pop() if len(decimals) == 1 else Verdict.UNKNOWN


def _rounds(side: Callable[[Fraction], int | None], low: Fraction, high: Fraction) -> Verdict:
    """Whether the side changes between two ends, and not at a short decimal; by bisection over those."""
    before, after = side(low), side(high)
    if before is None or after is None:
        return Verdict.UNKNOWN
    if before == after:
        return Verdict.NO
    root = low if before == 0 else high if after == 0 else None
    unit = Fraction(10) ** (_as_decimal(low).adjusted() + 1 - SHORT_DIGITS)
    while root is None and high - low > unit:
        middle = (low + high) / 2 // unit * unit
        sign = side(middle)
        if sign is None:
            return Verdict.UNKNOWN
        if sign == 0:
            root = middle
        low, high = (middle, high) if sign == before else (low, middle)
    is_short = root is not None and len(_as_decimal(root).normalize().as_tuple().digits) <= SHORT_DIGITS
    return Verdict.NO if is_short else Verdict.YES


def _as_decimal(q: Fraction) -> Decimal:
    return Decimal(q.numerator) / Decimal(q.denominator)
