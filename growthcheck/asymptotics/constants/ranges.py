"""Coefficients that hold bounded symbols: their ranges, and the functions that need their signs.

A bounded symbol, or *wobble*, is a sequence in [0, 1] about which nothing else is known. A sign is
*firm* if it holds on the whole closed range, so that the coefficient stays away from zero.
"""

from collections import Counter
from collections.abc import Callable
from functools import cmp_to_key, partial, reduce

from flint import arb, fmpq

from growthcheck.asymptotics.constants import atoms
from growthcheck.asymptotics.constants.balls import ball
from growthcheck.asymptotics.constants.normal import factorise
from growthcheck.asymptotics.constants.oracle import Oracle
from growthcheck.asymptotics.ring import (
    EMPTY,
    ONE,
    ZERO,
    Atom,
    Element,
    Monomial,
    Rational,
    collect,
    factors_of,
    lift,
    magnitude,
    product,
    total,
)
from growthcheck.asymptotics.work import Undecided, Undefined, Unsteady, spend
from growthcheck.formula.precision import working_precision

Interval = tuple[Element, Element]
Sign = Callable[[Element], int]

MOST_BOXES = 400
MOST_SPLITS = 3


def hull(points: list[Element], sign: Sign) -> Interval:
    key = cmp_to_key(lambda a, b: sign(a - b))  # type: ignore[operator]
    return min(points, key=key), max(points, key=key)


def _entangled(f: Element) -> Atom | None:
    """The bounded symbol that most often multiplies others, among those in which f is linear."""
    groups = collect(f, lambda atom: atom.wobbles)
    counts = Counter(atom for m in groups if len(m) > 1 for atom, _ in factors_of(m) if atom.kind == "wobble")
    powered = {atom for m in groups for atom, k in m if k != 1}
    return next((atom for atom, _ in counts.most_common() if atom not in powered), None)


def interval_extension(
    f: Element, sign: Sign, bounds: Callable[[Monomial], list[Interval]], splits: int = MOST_SPLITS
) -> Interval:
    """Steady bounds on f, from steady bounds on the factors of each unsteady monomial."""
    if splits and (theta := _entangled(f)):
        # What is linear in θ is extreme at θ = 0 or 1, and the other symbols keep their correlation.
        parts = collect(f, lambda atom: atom is theta)
        ends = (parts.get(EMPTY, ZERO), total(parts.values()))
        lows, highs = zip(*(interval_extension(g, sign, bounds, splits - 1) for g in ends), strict=True)
        return hull(list(lows), sign)[0], hull(list(highs), sign)[1]

    def multiply(a: Interval, b: Interval) -> Interval:
        if sign(a[0]) >= 0 and sign(b[0]) >= 0:
            return a[0] * b[0], a[1] * b[1]
        return hull([x * y for x in a for y in b], sign)

    below, above = [], []
    for monomial, factor in collect(f, lambda atom: atom.wobbles).items():
        low = high = ONE
        if monomial:
            low, high = reduce(multiply, bounds(monomial))
            if sign(factor) < 0:
                low, high = high, low
        below.append(low * factor)
        above.append(high * factor)
    return total(below), total(above)


def factor_ranges(oracle: Oracle, monomial: Monomial) -> list[Interval]:
    """Bounds on the factors of an unsteady coefficient. Exponentials may cancel, so count as one."""
    ranges = [_atom_range(oracle, atom, k) for atom, k in factors_of(monomial) if atom.kind != "exp"]
    if exponent := total(atom.args[0] * k for atom, k in monomial if atom.kind == "exp"):
        low, high = span(oracle, exponent)
        ranges.append((atoms.exp(low), atoms.exp(high)))
    return ranges


def _atom_range(oracle: Oracle, atom: Atom, k: Rational) -> Interval:
    """Bounds on a power of an unsteady atom of a coefficient."""
    match atom.kind:
        case "wobble":
            return ZERO, ONE
        case "base" | "log":
            low, high = span(oracle, atom.args[0])
            if oracle.sign(low) <= 0:
                raise Unsteady
            ends = (low, high) if atom.kind == "base" else (log(oracle, low), log(oracle, high))
        case "sin" | "cos":
            ends = -ONE, ONE
        case _ if found := _subdivided(atom**1, one_sign=False):
            ends = found
        case _:
            raise Undecided("a function of an oscillating term could not be bounded")
    if k == 1:
        return ends
    straddles = oracle.sign(ends[0]) <= 0 <= oracle.sign(ends[1])
    if straddles and k < 0:
        raise Unsteady
    low, high = hull([power(oracle, end, k) for end in ends], oracle.sign)
    return (ZERO if straddles and k.numerator % 2 == 0 else low), high


def span(oracle: Oracle, c: Element) -> Interval:
    """Steady bounds on a coefficient."""
    if not c.wobbles:
        return c, c
    spend(10)
    low, high = interval_extension(c, oracle.sign, partial(factor_ranges, oracle))
    linear = all(len(m) <= 1 and all(a.kind == "wobble" and k == 1 for a, k in m) for m in c.terms)
    if linear or oracle.sign(low) > 0 or oracle.sign(high) < 0:
        return low, high
    return _subdivided(c, one_sign=True) or (low, high)


def _subdivided(c: Element, *, one_sign: bool) -> Interval | None:
    """Rational bounds on c, of one sign if that is asked for, by halving the ranges of its wobbles."""
    if c.parameters:
        return None
    symbols = sorted(c.wobbles, key=lambda atom: atom.label)
    boxes = [[(fmpq(1, 2), fmpq(1, 2))] * len(symbols)]
    values: list[arb] = []
    with working_precision(64):

        def over(box: list[tuple[fmpq, fmpq]], width: int = 1) -> arb:
            return ball(
                c, {s: arb(mid, width * radius) for s, (mid, radius) in zip(symbols, box, strict=True)}
            )

        side = over([(fmpq(0), fmpq(0))] * len(symbols))
        for _ in range(MOST_BOXES):
            box = boxes.pop()
            value = over(box)
            if value.is_finite() and (not one_sign or value * side.sgn() > 0):
                values.append(value)
            elif one_sign and not over(box, 0) * side > 0:
                return None
            else:
                i = max(range(len(box)), key=lambda i: box[i][1])
                mid, radius = box[i][0], box[i][1] / 2
                boxes += [[*box[:i], (mid + s * radius, radius), *box[i + 1 :]] for s in (-1, 1)]
            if not boxes:
                if any(abs(v) > 2.0**200 or 0 < abs(v) < 2.0**-200 for v in values):
                    return None
                return lift(min(v.lower().fmpq() for v in values)), lift(
                    max(v.upper().fmpq() for v in values)
                )
    return None


def firm_sign(oracle: Oracle, c: Element) -> int:
    """The firm sign of a coefficient, or 0 if it is zero throughout. Otherwise `Unsteady`."""
    sign = atoms.evident_sign(c)
    if sign is not None:
        return sign
    low, high = map(oracle.sign, span(oracle, c))
    if low != high:
        raise Unsteady
    return low


def _positive_factors(oracle: Oracle, c: Element) -> tuple[int, list[tuple[Element, Rational]]]:
    """The firm sign of c, and |c| as a product of powers of positive factors."""
    sign = firm_sign(oracle, c)
    if sign == 0 or atoms.is_plainly_positive(c * sign):
        return sign, [(c * sign, 1)]
    outside, sums = factorise(c)
    ((monomial, q),) = outside
    parts: list[tuple[Element, Rational]] = [
        (atom**1, k) for atom, k in factors_of(monomial) if not atom.positive
    ]
    try:
        factors = [(f * firm_sign(oracle, f), k) for f, k in [*parts, *sums]]
    except Unsteady:
        return sign, [(c * sign, 1)]
    if not all(factor for factor, _ in factors):
        raise Undecided("a factor of a coefficient that is not zero was found to be zero in this case")
    return sign, [(Element({frozenset(f for f in monomial if f[0].positive): magnitude(q)}), 1), *factors]


def log(oracle: Oracle, c: Element) -> Element:
    sign, factors = _positive_factors(oracle, c)
    if sign <= 0:
        raise Undefined(
            "the logarithm of zero" if sign == 0 else "the logarithm of a negative number is not real"
        )
    return total(atoms.positive_log(factor) * k for factor, k in factors)


def power(oracle: Oracle, c: Element, k: Rational) -> Element:
    if atoms.is_plainly_positive(c):
        return atoms.positive_power(c, k)
    sign, factors = _positive_factors(oracle, c)
    if sign == 0:
        if k < 0:
            raise Undefined("division by zero")
        return ZERO
    if sign < 0 and k.denominator != 1:
        raise Undefined("a fractional power of a negative number is not real")
    if len(c.terms) == 1 and k.denominator == 1:
        ((monomial, q),) = c
        size = atoms.rational_power(magnitude(q), k) * atoms.monomial_power(monomial, k)
        return -size if q < 0 and k.numerator % 2 else size
    size = product(atoms.positive_power(factor, j * k) for factor, j in factors)
    return -size if sign < 0 and k.numerator % 2 else size
