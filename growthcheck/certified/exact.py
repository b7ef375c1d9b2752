"""Exact values at a point, for the ties that no precision settles: ⌊1000^(1/3)⌋ and ⌊log 8/log 2⌋.

A value is followed while it is a product of rational powers of rationals, of e, of π, and of logarithms
of rationals. Those that cancel are gone for certain; anything else ends the attempt.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import reduce
from typing import NamedTuple, TypeAlias

from flint import fmpz

from growthcheck.certified.work import Unable, Work
from growthcheck.formula.functions import definition
from growthcheck.formula.tree import Formula, height_bits, number, substitute

MOST_BITS = 1 << 16
MOST_TERMS = 256

# "e", "pi", or a rational above 1 that is no perfect power, which stands for its logarithm.
Atom: TypeAlias = str | Fraction


class Product(NamedTuple):
    """coefficient · radicand^(1/degree) · Π atom^exponent."""

    coefficient: Fraction
    radicand: Fraction = Fraction(1)
    degree: int = 1
    atoms: frozenset[tuple[Atom, Fraction]] = frozenset()

    def rational(self) -> Fraction:
        if self.coefficient and (self.degree > 1 or self.atoms):
            raise Unable
        return self.coefficient

    def integer(self, most: int) -> int:
        value = self.rational()
        if value.denominator > 1 or abs(value) > most:
            raise Unable
        return value.numerator


def _whole_power(x: Fraction, k: int) -> Fraction:
    if (abs(k) * (height_bits(x) - 1) > MOST_BITS) or (k < 0 and not x):
        raise Unable
    return x**k


def _root(x: Fraction, degree: int) -> Fraction | None:
    if degree > height_bits(x):
        return x if x == 1 else None
    root = Fraction(int(fmpz(x.numerator).root(degree)), int(fmpz(x.denominator).root(degree)))
    return root if root**degree == x else None


def _product(
    coefficient: Fraction, radicand: Fraction, degree: int, atoms: Mapping[Atom, Fraction]
) -> Product:
    if not coefficient:
        return Product(coefficient)
    if (root := _root(radicand, degree)) is not None:
        coefficient, radicand, degree = coefficient * root, Fraction(1), 1
    return Product(coefficient, radicand, degree, frozenset(item for item in atoms.items() if item[1]))


def _atom(atom: Atom, exponent: Fraction = Fraction(1), coefficient: Fraction = Fraction(1)) -> Product:
    return _product(coefficient, Fraction(1), 1, {atom: exponent})


def _mul(x: Product, y: Product) -> Product:
    degree = math.lcm(x.degree, y.degree)
    radicand = _whole_power(x.radicand, degree // x.degree) * _whole_power(y.radicand, degree // y.degree)
    atoms = dict(x.atoms)
    for atom, exponent in y.atoms:
        atoms[atom] = atoms.get(atom, 0) + exponent
    return _product(x.coefficient * y.coefficient, radicand, degree, atoms)


def _add(x: Product, y: Product) -> Product:
    if not x.coefficient or not y.coefficient:
        return x if x.coefficient else y
    return _mul(x, Product(1 + _mul(y, _power(x, Fraction(-1))).rational()))


def _power(x: Product, p: Fraction) -> Product:
    if x.coefficient < 0 and p.denominator > 1:
        raise Unable
    if not x.coefficient:
        return Product(_whole_power(x.coefficient, p.numerator))
    radicand = _whole_power(_whole_power(abs(x.coefficient), x.degree) * x.radicand, p.numerator)
    sign = Fraction(-1 if x.coefficient < 0 and p.numerator % 2 else 1)
    return _product(sign, radicand, x.degree * p.denominator, {atom: e * p for atom, e in x.atoms})


def _log(x: Product) -> Product:
    if x.coefficient <= 0:
        raise Unable
    base, exponent = _whole_power(x.coefficient, x.degree) * x.radicand, Fraction(1, x.degree)
    if base == 1 and dict(x.atoms).keys() <= {"e"}:
        return Product(dict(x.atoms).get("e", Fraction(0)))
    if x.atoms or 4 * height_bits(base) > MOST_BITS:
        raise Unable
    if base < 1:
        base, exponent = 1 / base, -exponent
    degree = 2
    while degree <= height_bits(base) and all(
        fmpz(part).is_perfect_power() for part in base.as_integer_ratio()
    ):
        if (root := _root(base, degree)) is None:
            degree += 1
        else:
            base, exponent = root, exponent * degree
    return _atom(base, coefficient=exponent)


def _exp(x: Product) -> Product:
    match tuple(x.atoms):
        case ((Fraction() as base, 1),) if x.degree == 1:
            return _power(Product(base), x.coefficient)
    return _atom("e", x.rational())


def _real_power(x: Product, y: Product) -> Product:
    return _exp(_mul(y, _log(x))) if y.atoms else _power(x, y.rational())


def _sine(x: Product, shift: Fraction) -> Product:
    """sin(x + shift·π), at the angles where it is rational."""
    sixths = 6 * (_mul(x, _atom("pi", Fraction(-1))).rational() + shift)
    halves = {0: 0, 1: 1, 3: 2, 5: 1}.get(sixths.numerator % 6)
    if sixths.denominator > 1 or halves is None:
        raise Unable
    return Product(Fraction(halves if sixths % 12 < 6 else -halves, 2))


def _natural(x: Product, most: int) -> int:
    if x.coefficient < 0:
        raise Unable
    return x.integer(most)


def _binomial(a: Product, k: Product) -> Product:
    top, bottom = _natural(a, 1 << MOST_BITS), _natural(k, 1 << MOST_BITS)
    if min(bottom, top - bottom) * top.bit_length() > MOST_BITS:
        raise Unable
    return Product(Fraction(math.comb(top, bottom)))


_RULES: dict[str, Callable[..., Product]] = {
    "pi": lambda: _atom("pi"),
    "add": lambda *terms: reduce(_add, terms),
    "mul": lambda *factors: reduce(_mul, factors),
    "pow": _real_power,
    "exp": _exp,
    "log": _log,
    "abs": lambda x: x._replace(coefficient=abs(x.coefficient)),
    "sin": lambda x: _sine(x, Fraction(0)),
    "cos": lambda x: _sine(x, Fraction(1, 2)),
    "binomial": _binomial,
    "factorial": lambda x: Product(Fraction(math.factorial(_natural(x, 4096)))),
    "gamma": lambda x: Product(Fraction(math.factorial(_natural(Product(x.rational() - 1), 4096)))),
    "harmonic": lambda x: Product(
        sum((Fraction(1, k + 1) for k in range(_natural(x, MOST_TERMS))), Fraction(0))
    ),
    "floor": lambda x: Product(Fraction(math.floor(x.rational()))),
    "ceil": lambda x: Product(Fraction(math.ceil(x.rational()))),
    "min": lambda *xs: min(xs, key=Product.rational),
    "max": lambda *xs: max(xs, key=Product.rational),
}


def exact_value(f: Formula, known: Callable[[Formula], Fraction | None], work: Work) -> Fraction | None:
    """f as a fraction, if it can be shown to be one. `known` gives the parts that are exact already.

    >>> from growthcheck.formula.tree import log
    >>> exact_value(log(number(8)) / log(number(2)), lambda _: None, Work(99))
    Fraction(3, 1)
    """
    try:
        return _evaluate(f, known, work).rational()
    except Unable:
        return None


def _evaluate(f: Formula, known: Callable[[Formula], Fraction | None], work: Work) -> Product:
    work.spend(3)
    value = f.value if f.op == "number" else known(f)
    if value is not None:
        return Product(value)
    if f.op in ("sum", "product"):
        return _term_by_term(f, known, work)
    if inner := definition(f):
        return _evaluate(inner, known, work)
    if f.op not in _RULES:
        raise Unable
    return _RULES[f.op](*(_evaluate(arg, known, work) for arg in f.args))


def _term_by_term(f: Formula, known: Callable[[Formula], Fraction | None], work: Work) -> Product:
    first, last = (_evaluate(limit, known, work).rational() for limit in f.args[1:])
    if last - first > MOST_TERMS:
        raise Unable
    indices = range(math.ceil(first), math.floor(last) + 1)
    terms = (_evaluate(substitute(f.args[0], {f.value: number(k)}), known, work) for k in indices)
    fold, empty = (_add, 0) if f.op == "sum" else (_mul, 1)
    return reduce(fold, terms, Product(Fraction(empty)))
