"""Formulas multiplied out by the laws of powers and logarithms.

No enclosure can show that log(2n³) is log 2 + 3·log n. Written as sums of products of powers of atoms, the
two are the same. Each law is used on trust, and what it needs is returned with the result: that equals the
formula wherever the formula has a value, the `positive` parts are positive and the `nonnegative` ones
not negative.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache, reduce
from math import factorial, floor, gcd, lcm
from typing import NamedTuple, TypeAlias

from flint import fmpq_poly

from growthcheck.formula.shape import is_integer
from growthcheck.formula.tree import (
    BINDERS,
    FOLDED_BITS,
    FREE,
    ONE,
    ZERO,
    Formula,
    N,
    add,
    call,
    exp,
    height_bits,
    is_whole,
    log,
    mul,
    number,
    rebuild,
    symbol,
)

MOST_PRODUCTS = 5_000
HIGHEST_DEGREE = 12
LARGEST_DIVISOR = 1000

Monomial: TypeAlias = frozenset[tuple[Formula, Fraction]]
"""Atoms with their exponents. A prime or a sum is an atom only under an exponent below 1."""
Polynomial: TypeAlias = dict[Monomial, Fraction]
_UNIT: Monomial = frozenset()
_ONCE = Fraction(1)


class Expanded(NamedTuple):
    formula: Formula
    positive: tuple[Formula, ...]
    nonnegative: tuple[Formula, ...]


class _NoLaw(Exception):
    """The laws do not apply, or would make the formula too long."""


@lru_cache(maxsize=256)
def expanded(f: Formula) -> Expanded | None:
    """
    >>> expanded(log(2 * N**3) - 3 * log(N))
    Expanded(formula=log(2), positive=(n,), nonnegative=())
    """
    laws = _Laws()
    try:
        found = laws.of(f)
        formula = ZERO if laws.is_zero(found) else _written(found)
    except (_NoLaw, RecursionError):
        return None
    return Expanded(formula, *(tuple(sorted(parts, key=repr)) for parts in (laws.positive, laws.nonnegative)))


def _constant(c: Fraction | int) -> Polynomial:
    return {_UNIT: Fraction(c)} if c else {}


def _atom(f: Formula, exponent: Fraction = _ONCE) -> Polynomial:
    return {frozenset({(f, exponent)}): _ONCE}


def _total(summands: Iterable[Polynomial]) -> Polynomial:
    total: Polynomial = {}
    for summand in summands:
        for monomial, c in summand.items():
            total[monomial] = total.get(monomial, 0) + c
    return {monomial: c for monomial, c in total.items() if c}


def _scaled(p: Polynomial, c: Fraction) -> Polynomial:
    return {monomial: c * d for monomial, d in p.items() if c}


def _merged(*factors: Iterable[tuple[Formula, Fraction]]) -> Monomial:
    exponents: dict[Formula, Fraction] = {}
    for factor in factors:
        for atom, e in factor:
            exponents[atom] = exponents.get(atom, 0) + e
    return frozenset((atom, e) for atom, e in exponents.items() if e)


def _written(p: Polynomial) -> Formula:
    """The same polynomial is always the same formula."""
    terms = (
        mul(number(c), *sorted((atom ** number(e) for atom, e in monomial), key=repr))
        for monomial, c in p.items()
    )
    return add(*sorted(terms, key=repr))


def _primes(c: Fraction) -> Iterator[tuple[Formula, Fraction]]:
    """The factors of a positive number. What has no small divisor counts as a prime."""
    for k, way in ((c.numerator, _ONCE), (c.denominator, -_ONCE)):
        for p in range(2, min(k + 1, LARGEST_DIVISOR)):
            while k % p == 0:
                yield number(p), way
                k //= p
        if k > 1:
            yield number(k), way


def _factors(p: Polynomial) -> tuple[int, Monomial]:
    """A sign, and powers whose product is the rest of p: primes, common atoms, and one sum."""
    if not p:
        raise _NoLaw
    terms = [dict(monomial) for monomial in p]
    atoms = {atom for term in terms for atom in term}
    common = _merged((atom, min(term.get(atom, Fraction()) for term in terms)) for atom in atoms)
    content = Fraction(gcd(*(c.numerator for c in p.values())), lcm(*(c.denominator for c in p.values())))
    rest = {_merged(monomial, ((a, -e) for a, e in common)): c / content for monomial, c in p.items()}
    if len(rest) == 1:
        return int(rest[_UNIT]), _merged(_primes(content), common)
    return 1, _merged(_primes(content), common, [(_written(rest), _ONCE)])


class _Laws:
    """One expansion, with what it has taken on trust and the work that it may still do."""

    def __init__(self) -> None:
        self.positive: set[Formula] = set()
        self.nonnegative: set[Formula] = set()
        self._products_left = MOST_PRODUCTS

    def of(self, f: Formula) -> Polynomial:
        match f.op:
            case "number":
                return _constant(f.value)
            case "add":
                return _total(map(self.of, f.args))
            case "mul":
                return self._product(map(self.of, f.args))
            case "pow":
                return self._power(*f.args)
            case "exp":
                return self._exp(self.of(f.args[0]))
            case "log":
                return self._log(self.of(f.args[0]))
            case "factorial":
                return self._factorial(self.of(f.args[0]))
            case "binomial" if is_whole(f.args[1]) and 0 <= f.args[1].value <= HIGHEST_DEGREE:
                return self._binomial(f.args[0], int(f.args[1].value))
            case "floor" | "ceil" if is_integer(f.args[0], N.names):
                return self.of(f.args[0])
            case "sum":
                return self._power_sum(f) or _atom(f)
        return _atom(
            f if f.op in FREE | BINDERS else rebuild(f, tuple(_written(self.of(arg)) for arg in f.args))
        )

    def is_zero(self, p: Polynomial) -> bool:
        """With the sums in its denominators cleared, which are not zero where p has a value."""
        below = {atom for monomial in p for atom, e in monomial if atom.op == "add" and e < 0}
        common = [(a, Fraction(-floor(min(dict(monomial).get(a, 0) for monomial in p)))) for a in below]
        return not _total(self._term(_merged(monomial, common), c) for monomial, c in p.items())

    def _term(self, monomial: Monomial, c: Fraction) -> Polynomial:
        """A product in which primes and sums may have any exponent."""
        whole = {a: floor(e) for a, e in monomial if a.op == "number" or (a.op == "add" and e >= 1)}
        term = {_merged(monomial, ((a, Fraction(-k)) for a, k in whole.items())): c}
        for atom, k in whole.items():
            if atom.op == "number" and abs(k) * height_bits(atom.value) <= 4 * FOLDED_BITS:
                term = _scaled(term, atom.value**k)
            elif atom.op == "add" and k <= HIGHEST_DEGREE:
                term = self._product([term, *[self.of(atom)] * k])
            else:
                raise _NoLaw
        return term

    def _product(self, factors: Iterable[Polynomial]) -> Polynomial:
        return reduce(self._times, factors, _constant(1))

    def _times(self, p: Polynomial, q: Polynomial) -> Polynomial:
        self._products_left -= len(p) * len(q)
        if self._products_left < 0:
            raise _NoLaw
        return _total(self._term(_merged(a, b), c * d) for a, c in p.items() for b, d in q.items())

    def _power(self, base: Formula, exponent: Formula) -> Polynomial:
        p, e = self.of(base), self.of(exponent)
        if e.keys() <= {_UNIT}:
            return self._raised(p, e.get(_UNIT, Fraction()))
        if _factors(p)[0] < 0:
            return _atom(Formula("pow", (base, exponent)))
        return self._exp(self._times(e, self._log(p)))

    def _raised(self, p: Polynomial, e: Fraction) -> Polynomial:
        if not p and e > 0:
            return {}
        sign, factors = _factors(p)
        if e.denominator != 1:
            if sign < 0:
                raise _NoLaw
            self.nonnegative.update(atom for atom, _ in factors if atom.op not in ("number", "exp"))
        return self._term(_merged((atom, k * e) for atom, k in factors), Fraction(sign) ** (e.numerator % 2))

    def _log(self, p: Polynomial) -> Polynomial:
        sign, factors = _factors(p)
        if sign < 0:
            raise _NoLaw
        self.positive.update(atom for atom, _ in factors if atom.op not in ("number", "exp"))
        return _total(_scaled(self.of(a.args[0]) if a.op == "exp" else _atom(log(a)), e) for a, e in factors)

    def _exp(self, p: Polynomial) -> Polynomial:
        def factor(monomial: Monomial, c: Fraction) -> Polynomial:
            x = _written({monomial: _ONCE})
            return self._raised(self.of(x.args[0]), c) if x.op == "log" else _atom(exp(x), c)

        return self._product(factor(monomial, c) for monomial, c in p.items())

    def _factorial(self, p: Polynomial) -> Polynomial:
        """(x + k)! in terms of x!, for a small whole k."""
        k = p.get(_UNIT, Fraction())
        if k.denominator != 1 or abs(k) > HIGHEST_DEGREE or p.keys() <= {_UNIT}:
            return _atom(call("factorial", _written(p)))
        x = _written(_total([p, _constant(-k)]))
        self.nonnegative.add(x + min(k, Fraction()))
        steps = [x + j for j in range(1, int(k) + 1)] + [1 / (x - j) for j in range(-int(k))]
        return self._product([_atom(call("factorial", x)), *map(self.of, steps)])

    def _binomial(self, top: Formula, k: int) -> Polynomial:
        self.nonnegative.add(top if is_integer(top, N.names) else top - k)
        return self.of(mul(*(top - j for j in range(k))) / factorial(k))

    def _power_sum(self, f: Formula) -> Polynomial | None:
        """A sum of a polynomial in its index, by Faulhaber's formula."""
        term, first, last = f.args
        if term.is_free or not (is_integer(first, N.names) and is_integer(last, N.names)):
            return None
        inner, index, sums = _Laws(), symbol(f.value), []
        inner._products_left = self._products_left = self._products_left // 2
        for monomial, c in inner.of(term).items():
            degree = dict(monomial).get(index, Fraction())
            others = _written({monomial - {(index, degree)}: c})
            if others.holds(index) or degree.denominator != 1 or not 0 <= degree <= HIGHEST_DEGREE:
                return None
            sums.append(others * (_powers_below(last + 1, int(degree)) - _powers_below(first, int(degree))))
        if inner.positive or inner.nonnegative:
            return None
        self.nonnegative.add(last - first + ONE)
        return self.of(add(*sums))


def _powers_below(x: Formula, degree: int) -> Formula:
    """The sum of k^degree over the whole k below x, up to a constant."""
    bernoulli = (Fraction(int(c.p), int(c.q)) for c in fmpq_poly.bernoulli_poly(degree + 1).coeffs())
    return add(*(number(c / (degree + 1)) * x**j for j, c in enumerate(bernoulli) if j))
