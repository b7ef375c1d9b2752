"""A formula multiplied out, with its logarithms split and like terms collected, as one does by hand.

Each rewriting is an identity wherever the formula has a value and the signs are as an engine says.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from math import prod
from typing import Any, TypeAlias

from growthcheck.formula.shape import is_positive
from growthcheck.formula.tree import ONE, E, Formula, N, add, call, exp, height_bits, log, mul, number

MOST_TERMS = 16
HIGHEST_POWER = 4
# Logarithms of numbers are joined while the number under the one logarithm has this many bits.
JOINED_BITS = 24

Product: TypeAlias = frozenset[tuple[Formula, Fraction]]
"""Bases, each with its exponent."""
Terms: TypeAlias = dict[Product, Fraction]
"""Products, each with its coefficient."""

_UNIT: Product = frozenset()


def _atom(f: Formula) -> Terms:
    if f.op == "number":
        return {_UNIT: f.value} if f.value else {}
    return {frozenset({(f, Fraction(1))}): Fraction(1)}


def _plus(a: Terms, b: Terms) -> Terms:
    total = a | {product: a.get(product, 0) + c for product, c in b.items()}
    return {product: c for product, c in total.items() if c}


def _times(a: Terms, b: Terms) -> Terms:
    return reduce(_plus, (_term(c * d, [*p, *q]) for p, c in a.items() for q, d in b.items()), {})


def _term(coefficient: Fraction, powers: list[tuple[Formula, Fraction]]) -> Terms:
    """One term, with each base once, and with whole powers of numbers in the coefficient."""
    exponents: dict[Formula, Fraction] = {}
    for base, k in powers:
        exponents[base] = exponents.get(base, 0) + k
    for base, k in list(exponents.items()):
        if base.op == "number" and (folded := base ** number(k)).op == "number":
            coefficient *= folded.value
            del exponents[base]
    return {frozenset((base, k) for base, k in exponents.items() if k): coefficient}


def _written(product: Product, coefficient: Fraction) -> Formula:
    powers = sorted(product, key=lambda power: (power[0].size, repr(power[0])))
    return mul(number(coefficient), *(_power_of(*power) for power in powers))


def _power_of(base: Formula, k: Fraction) -> Formula:
    """With (2^n)^(1/2) as 2^(n/2)."""
    if base.op == "exp":
        return exp(k * base.args[0])
    if base.op == "pow" and base.args[1].op != "number" and is_positive(base.args[0], N.names):
        return base.args[0] ** (k * base.args[1])
    return base ** number(k)


def _with_logarithms_joined(terms: Terms) -> Terms:
    """n·log 2 + n·log 5 as n·log 10."""
    families: dict[Product, dict[Product, tuple[Fraction, int]]] = {}
    for product, c in terms.items():
        logs = [(base, k) for base, k in product if base.op == "log" and base.args[0].op == "number"]
        if len(logs) == 1 and logs[0][1] == c.denominator == 1 and abs(c) <= JOINED_BITS:
            families.setdefault(product - {*logs}, {})[product] = logs[0][0].args[0].value, c.numerator
    for cofactor, family in families.items():
        joined = prod((x**k for x, k in family.values()), start=Fraction(1))
        if len(family) > 1 and height_bits(joined) <= JOINED_BITS:
            rest = {product: c for product, c in terms.items() if product not in family}
            terms = _plus(rest, _times({cofactor: Fraction(1)}, _log_of_number(joined)))
    return terms


def _log_of_number(x: Fraction) -> Terms:
    if x == 1:
        return {}
    return _atom(log(number(x))) if x > 1 else _times(_atom(-ONE), _atom(log(number(1 / x))))


@dataclass(frozen=True)
class Algebra:
    """`is_positive` must be proved where it is true, and `spend` counts work. `speed` only orders terms.

    >>> Algebra(lambda f: True, lambda: None).simplified((N + 1) * log(N**2) - 2 * log(N))
    mul(2, n, log(n))
    """

    is_positive: Callable[[Formula], bool]
    spend: Callable[[], None]
    speed: Callable[[Formula], Any] | None = None

    def simplified(self, f: Formula) -> Formula:
        """f as a sum of terms. What stands under a floor or a factorial is left alone."""
        return self.formula(self.terms(f))

    def formula(self, terms: Terms) -> Formula:
        written = [_written(*term) for term in _with_logarithms_joined(terms).items()]
        return add(*sorted(written, key=self.speed, reverse=True) if self.speed and written[1:] else written)

    def are_positive(self, *formulas: Formula) -> bool:
        return all(map(self.is_positive, formulas))

    def terms(self, f: Formula) -> Terms:
        self.spend()
        match f.op, f.args:
            case "add", summands:
                return reduce(_plus, map(self.terms, summands))
            case "mul", factors:
                return self._product([self.terms(factor) for factor in factors])
            case "pow", (base, k) if k.op == "number":
                return self._power(base, k.value)
            case "pow", (base, k) if self.are_positive(base):
                return self._exponential(base, self.terms(k))
            case "exp", (x,):
                return self._exponential(E, self.terms(x))
            case "log", (x,):
                return self._log(x)
        return _atom(f)

    def _product(self, factors: list[Terms]) -> Terms:
        if prod(map(len, factors)) > MOST_TERMS:
            factors = [_atom(self.formula(factor)) if len(factor) > 1 else factor for factor in factors]
        return reduce(_times, factors, _atom(ONE))

    def _power(self, base: Formula, k: Fraction) -> Terms:
        inner = self.terms(base)
        if len(inner) == 1:
            ((product, c),) = inner.items()
            if k.denominator == 1 or (c > 0 and self.are_positive(*(b for b, _ in product))):
                powers = [(b, e * k) for b, e in product]
                return _term(Fraction(1), powers if c == 1 else [*powers, (number(c), k)])
        if k.denominator == 1 and 0 < k <= HIGHEST_POWER:
            return self._product([inner] * k.numerator)
        if not inner and k > 0:
            return {}
        # Under a root a fraction is easier to read than the sum of its parts.
        whole = mul(*map(self.simplified, base.args)) if base.op == "mul" else self.formula(inner)
        return {frozenset({(whole, k)}): Fraction(1)} if k else _atom(base ** number(k))

    def _exponential(self, base: Formula, exponent: Terms) -> Terms:
        """A positive base to a sum of terms, as a product of powers that can cancel one by one."""
        return self._product([self._raised(base, product, c) for product, c in exponent.items()])

    def _raised(self, base: Formula, product: Product, c: Fraction) -> Terms:
        """base^(c·product), with 2^(log n) written as n^(log 2)."""
        varying = [(b, k) for b, k in product if b.names or b.is_free]
        if not (base.names or base.is_free) and [(b.op, k) for b, k in varying] == [("log", Fraction(1))]:
            rest = _times({product - {*varying}: c}, self._log(base))
            return self._exponential(varying[0][0].args[0], rest)
        if product == _UNIT and base != E:
            return self._power(base, c)
        return {frozenset({(base ** _written(product, Fraction(1)), c)}): Fraction(1)}

    def _log(self, x: Formula) -> Terms:
        match x.op, x.args:
            case "number", _ if x.value > 0:
                return _log_of_number(x.value)
            case "exp", (y,):
                return self.terms(y)
            case "mul", factors if self.are_positive(*factors):
                return reduce(_plus, map(self._log, factors))
            case "pow", (base, k) if self.are_positive(base):
                return self._product([self.terms(k), self._log(base)])
            case (("min" | "max"), args) if self.are_positive(*args):
                return _atom(call(x.op, *(self.simplified(log(arg)) for arg in args)))
            case (("add" | "log"), _):
                x = self.simplified(x)
                return _atom(log(x)) if x.op in ("add", "log") else self._log(x)
        return _atom(log(x))
