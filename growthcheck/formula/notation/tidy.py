"""Products of powers and sums, rearranged as a paper would write them.

Every rewriting keeps the value wherever the formula has one, for all large n and for real letters of any
sign. Most need no knowledge of signs: where a power with a fractional exponent has a value, its base is
not negative. A base that does not even look positive is never cancelled, so that a sentence about a formula
without a value still shows the reason.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from math import gcd
from typing import NamedTuple

from growthcheck.formula.notation.exponents import in_lowest_terms, ratio
from growthcheck.formula.notation.signs import Letters, looks_negative, looks_positive
from growthcheck.formula.tree import (
    BINDERS,
    MINUS_ONE,
    ONE,
    ZERO,
    Formula,
    add,
    height_bits,
    is_whole,
    mul,
    number,
    rebuild,
    transform,
)

_LARGEST_MULTIPLE, _MOST_POWERS, _LONGEST_RADICAND = 4, 16, 14


class Power(NamedTuple):
    """A factor. One that `is_divisor` was written as 1/x^s, and stays so unless it meets another."""

    base: Formula
    exponent: Formula
    is_divisor: bool = False

    @property
    def formula(self) -> Formula:
        return (self.base**-self.exponent) ** -1 if self.is_divisor else self.base**self.exponent


Family = dict[Power, int]
"""Powers, each with the multiple that its exponent is of a common one."""


@lru_cache(maxsize=2048)
def gathered(f: Formula) -> Formula:
    """f with each base once in every product, and with no fraction under a fraction bar.

    >>> from growthcheck.formula.tree import N
    >>> gathered(20 * N / (1 / N))
    mul(20, pow(n, 2))
    """
    if not f.args:
        return f
    f = rebuild(f, tuple([gathered(arg) for arg in f.args]))
    return mul(*(p.formula for p in _gathered(f))) if f.op in ("mul", "pow") else f


@lru_cache(maxsize=2048)
def tidied(f: Formula, letters: Letters) -> Formula:
    """f gathered, with factors of like exponents under one power, and terms and factors in their order.

    >>> from growthcheck.formula.tree import N, log, sqrt
    >>> tidied(sqrt(log(N)) / sqrt(N), Letters())
    pow(mul(pow(n, -1), log(n)), 1/2)
    """
    if not f.args:
        return f
    inner = letters.without(f.value) if f.op in BINDERS else letters
    f = rebuild(f, tuple([tidied(arg, inner) for arg in f.args]))
    if f.op == "add":
        return _in_order(f, letters)
    return _product(f, letters) if f.op in ("mul", "pow") else f


def unstacked(f: Formula) -> Formula:
    """f without fractions under fractions, even where a divisor might be 0: x/(1/y) as x·y."""

    def rule(g: Formula) -> Formula:
        below = g.args[0] if g.op == "pow" and g.args[1] == MINUS_ONE else ONE
        if below.op == "mul":
            return mul(*(rule(factor**-1) for factor in below.args))
        return below.args[0] ** -below.args[1] if below.op == "pow" else g

    return transform(f, rule)


def _powers(f: Formula) -> Iterator[Power]:
    """The factors of f, with a whole power of a power, and the reciprocal of a product, taken apart."""
    if f.op == "mul":
        for factor in f.args:
            yield from _powers(factor)
        return
    base, k = f.args if f.op == "pow" else (f, ONE)
    if base.op == "mul" and k == MINUS_ONE:
        for factor in base.args:
            yield from _powers(factor**-1)
    elif base.op == "pow" and is_whole(k) and _may_multiply(base, k):
        inner, exponent = base.args
        if exponent.op == "number":
            yield from _powers(inner ** (exponent * k))
        else:
            yield Power(inner, exponent * k, k == MINUS_ONE and not looks_negative(exponent))
    else:
        yield Power(base, k)


def _may_multiply(power: Formula, outer: Formula) -> bool:
    base, inner = power.args
    is_plain = inner.op == "number" and inner.value > 0 and (is_whole(inner) or outer == MINUS_ONE)
    return is_plain or (looks_positive(base) and not inner.is_free)


def _gathered(f: Formula) -> list[Power]:
    """The factors of f, those with one base as one. The rational factor stays apart: 2·2^n."""
    alike: dict[object, list[Power]] = {}
    for place, p in enumerate(_powers(f)):
        if (p.base.op == "number" and p.exponent == ONE) or p.base.is_free or p.exponent.is_free:
            key: object = place
        elif looks_positive(p.base):
            key = p.base
        else:
            key = (p.base, p.exponent.value > 0) if is_whole(p.exponent) else place
        alike.setdefault(key, []).append(p)
    found = []
    for first, *others in alike.values():
        exponent = in_lowest_terms(add(first.exponent, *(p.exponent for p in others))) if others else None
        if exponent != ZERO:
            found.append(first if exponent is None else Power(first.base, exponent))
    return found


def _product(f: Formula, letters: Letters) -> Formula:
    powers = [_with_short_exponent(p, letters) for p in _gathered(f)]
    while best := _best_family(powers, letters):
        unit, family = best
        place = min(map(powers.index, family))
        base = _product(mul(*(p.base**k for p, k in family.items())), letters)
        for p in family:
            powers.remove(p)
        powers.insert(place, Power(base, tidied(unit, letters)))
    whole = _with_denominator_inside(mul(*(p.formula for p in powers)))
    return mul(*sorted(whole.args, key=lambda x: _place(x, letters))) if whole.op == "mul" else whole


def _with_short_exponent(p: Power, letters: Letters) -> Power:
    if not p.exponent.args or p.is_divisor:
        return p
    short = in_lowest_terms(p.exponent)
    best = min(p.exponent, short, key=lambda exponent: exponent.size + 2 * looks_negative(exponent))
    return Power(p.base, _with_sums_in_order(best, letters))


def _with_sums_in_order(f: Formula, letters: Letters) -> Formula:
    if f.op not in ("add", "mul", "pow"):
        return f
    f = rebuild(f, tuple([_with_sums_in_order(arg, letters) for arg in f.args]))
    return _in_order(f, letters) if f.op == "add" else f


def _best_family(powers: Sequence[Power], letters: Letters) -> tuple[Formula, Family] | None:
    """The exponent that takes in most factors, those in the variable before all, and its family."""
    loose = [p for p in dict.fromkeys(powers) if _is_loose(p)]
    if not 2 <= len(loose) <= _MOST_POWERS:
        return None
    families = [_oriented(head, _family(head, loose, letters), letters) for head in loose]

    def merit(found: tuple[Formula, Family]) -> tuple[list[int], int]:
        family = found[1]
        ranks = sorted((_rank(p.base, letters) for p in family), reverse=True)
        return ranks, -sum(map(abs, family.values()))

    return max((found for found in families if len(found[1]) > 1), key=merit, default=None)


def _is_loose(p: Power) -> bool:
    """Whether a factor may go under one power with others. A sign such as (−1)^n is best left in sight."""
    is_sign = p.base.op == "number" and p.base.value <= 0
    return not (is_whole(p.exponent) or is_sign or p.base.is_free or p.exponent.is_free)


def _rank(f: Formula, letters: Letters) -> int:
    """0 for a constant, 1 for a formula in other letters, and 2 for one in the variable."""
    return bool(f.names) + bool(f.names & letters.variable)


def _family(head: Power, powers: Sequence[Power], letters: Letters) -> Family:
    """The powers whose exponents are small multiples of the head's. At most one base looks doubtful."""
    family = {head: 1}
    for p in powers:
        k = ratio(p.exponent, head.exponent)
        if p == head or not k or k.denominator != 1 or abs(k) > _LARGEST_MULTIPLE:
            continue
        is_clear = looks_positive(p.base) or all(looks_positive(other.base) for other in family)
        if is_clear and (abs(k) == 1 or _may_raise(p, head, letters)):
            family[p] = int(k)
    return {p: family[p] for p in powers if p in family}


def _may_raise(p: Power, head: Power, letters: Letters) -> bool:
    """Whether x^(k·u) is to be written (x^k)^u. That fails for a negative x, as in a^n and (a²)^(n/2)."""
    if _rank(p.base, letters) > _rank(head.base, letters):
        return False
    if p.exponent.op == "number":
        # Halves read well as they are: √(log n) / n^(1/4).
        return bool(p.exponent.value.denominator > 2)
    return letters.is_positive(p.base)


def _oriented(head: Power, family: Family, letters: Letters) -> tuple[Formula, Family]:
    """The common exponent, without a minus sign unless all have one, and those that can go under it."""
    unit = head.exponent
    if looks_negative(unit) and min(family.values()) < 0:
        unit = add(*(-term for term in unit.args)) if unit.op == "add" else -unit
        family = {p: -k for p, k in family.items()}
    if letters.is_positive(unit):
        return unit, family
    # Under an exponent that may be negative, a base that may be 0 must not become a divisor.
    return unit, {p: k for p, k in family.items() if k > 0 or letters.is_positive(p.base)}


def _with_denominator_inside(f: Formula) -> Formula:
    """√(30x)/3 as √(10x/3): a denominator goes under a root with which it cancels."""
    if f.op != "mul" or f.args[0].op != "number":
        return f
    coefficient, *factors = f.args
    p, q = coefficient.value.as_integer_ratio()
    for i, factor in enumerate(factors):
        if factor.op != "pow" or factor.args[0].op != "mul":
            continue
        (inside, *others), exponent = factor.args[0].args, factor.args[1]
        if inside.op != "number" or exponent.op != "number" or exponent.value.numerator != 1:
            continue
        degree = exponent.value.denominator
        if degree <= _LONGEST_RADICAND and gcd(q, inside.value.numerator) > 1:
            moved: Fraction = inside.value / q**degree
            if height_bits(moved) <= _LONGEST_RADICAND:
                factors[i] = mul(number(moved), *others) ** exponent
                return mul(number(p), *factors)
    return f


def _place(factor: Formula, letters: Letters) -> int:
    """Constants, letters, sums of those, then what varies. Logarithms come last, and need no brackets."""
    base = factor.args[0] if factor.op == "pow" else factor
    if factor.is_free:
        return 5
    if base.op == "log" and (factor == base or is_whole(factor.args[1])):
        return 4
    if factor.names & letters.variable:
        return 3
    return 0 if not base.names else 1 if base.op == "symbol" else 2


def _in_order(f: Formula, letters: Letters) -> Formula:
    """A sum with its weightiest terms first: 2s + d. One in the variable alone is in order of growth."""
    if f.is_free or (f.names & letters.variable and not f.names & letters.free):
        return f
    if len(f.args) == 2 and ONE in f.args and (other := f.args[f.args[0] == ONE]).op == "log":
        return Formula("add", (ONE, other))
    return add(*sorted(f.args, key=_weight))


def _weight(term: Formula) -> tuple[bool, int, Fraction, Fraction]:
    factors = list(_powers(term))
    if not all(p.base.op in ("number", "symbol") and p.exponent.op == "number" for p in factors):
        return looks_negative(term), -len(term.names), Fraction(0), Fraction(0)
    degree = sum((p.exponent.value for p in factors if p.base.names), Fraction(0))
    size = abs(factors[0].base.value) if factors[0].base.op == "number" else Fraction(1)
    return looks_negative(term), -max(len(term.names), int(degree)), -degree, -size
