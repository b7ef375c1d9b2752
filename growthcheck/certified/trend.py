"""Whether a formula rises or falls with one of its parts, throughout a box.

Monotone functions are peeled off one by one, which gets through floors. Where two parts pull against
each other, the sign of the derivative decides.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING

from growthcheck.certified.intervals import REALS, Interval
from growthcheck.certified.order import is_at_most, sign
from growthcheck.certified.values import hull, range_of
from growthcheck.certified.work import Unable
from growthcheck.errors import InputError
from growthcheck.formula.calculus import NotSmooth, derivative, logarithmic_derivative
from growthcheck.formula.tree import (
    HALF,
    MINUS_ONE,
    ONE,
    TWO,
    ZERO,
    Formula,
    is_whole,
    mul,
    nodes,
    number,
    symbol,
    transform,
)

if TYPE_CHECKING:
    from growthcheck.certified.box import Box

_RISING = frozenset({"exp", "floor", "ceil", "min", "max", "sauer", "at_most", "at_least"})


def trend(box: Box, f: Formula, x: Formula) -> int | None:
    """1 if f never falls as x rises, −1 if it never rises, 0 if x is absent, None if neither is shown."""
    try:
        return _trend(box, f, x)
    except Unable:
        return None


def slope(box: Box, f: Formula, name: str) -> Interval:
    """An enclosure of df/dx on the box, the reals between the integers included."""
    real = box.where(name, box(symbol(name)), whole=False) if name in box.naturals else box
    try:
        real(f)
        rate = _derivative(_smoothed(real, f, name), name, of_logarithm=False)
        return REALS if rate is None else range_of(real(rate))
    except Unable:
        return REALS


def _holds(f: Formula, x: Formula) -> bool:
    return x.value in f.names if x.op == "symbol" else f.is_free and x in nodes(f)


def _common(trends: Iterable[int]) -> int:
    found = set(trends) - {0}
    if len(found) > 1:
        raise Unable
    return found.pop() if found else 0


def _side(signs: Interval) -> int:
    """The sign, with zero counted on either side."""
    if signs.lo < 0 < signs.hi:
        raise Unable
    return 1 if signs.lo >= 0 else -1


def _require(condition: bool) -> None:
    if not condition:
        raise Unable


def _trend(box: Box, f: Formula, x: Formula) -> int:
    box.work.spend()
    if f == x or not _holds(f, x):
        return int(f == x)
    try:
        return _by_form(box, f, x)
    except Unable:
        if x.op != "symbol" or f.op not in ("add", "mul", "pow", "sin", "cos"):
            raise
        return _by_slope(box, f, x)


def _by_form(box: Box, f: Formula, x: Formula) -> int:
    if f.op == "add" or f.op in _RISING:
        return _common(_trend(box, arg, x) for arg in f.args)
    if f.op == "mul":
        return _of_product(box, f.args, x)
    if f.op == "pow":
        return _of_power(box, f.args[0], f.args[1], x)
    if f.op == "binomial":
        return _of_binomial(box, f.args[0], f.args[1], x)
    if f.op == "sum":
        return _of_sum(box, f, x)
    if f.op in ("zeta", "polygamma"):
        return _of_zeta(box, f, x)
    argument = f.args[0]
    match f.op:
        case "log":
            _require(sign(box, argument).sign > 0)
        case "abs":
            return _side(sign(box, argument)) * _trend(box, argument, x)
        case "harmonic":
            _require(is_at_most(box, ZERO, argument))
        case "factorial":
            _require(is_at_most(box, HALF, argument))
        case "gamma" | "loggamma":
            _require(is_at_most(box, ONE + HALF, argument))
        case _:
            raise Unable
    return _trend(box, argument, x)


def _of_product(box: Box, factors: tuple[Formula, ...], x: Formula) -> int:
    """The product rule: each factor's trend, times the sign of the others."""
    return _common(
        _trend(box, factor, x) * _side(sign(box, mul(*factors[:i], *factors[i + 1 :])))
        for i, factor in enumerate(factors)
        if _holds(factor, x)
    )


def _of_power(box: Box, base: Formula, exponent: Formula, x: Formula) -> int:
    signs = sign(box, base)
    if signs.sign <= 0:
        _require(signs.lo >= 0 and not _holds(exponent, x) and sign(box, exponent).sign > 0)
    trends = []
    if _holds(base, x):
        trends.append(_trend(box, base, x) * _side(sign(box, exponent)))
    if _holds(exponent, x):
        rises = is_at_most(box, ONE, base)
        _require(rises or is_at_most(box, base, ONE))
        trends.append(_trend(box, exponent, x) * (1 if rises else -1))
    return _common(trends)


def _of_binomial(box: Box, a: Formula, k: Formula, x: Formula) -> int:
    """It rises with a, and with k up to a/2."""
    _require(is_at_most(box, ZERO, k) and is_at_most(box, k, a))
    by_k = _trend(box, k, x) * _side(sign(box, a - TWO * k)) if _holds(k, x) else 0
    return _common((_trend(box, a, x), by_k))


def _of_zeta(box: Box, f: Formula, x: Formula) -> int:
    """Right of zero, ζ(s, ·) falls for s > 0, and polygamma rises just if its order is even."""
    order, argument = f.args
    _require(not _holds(order, x) and sign(box, argument).sign > 0)
    if f.op == "zeta":
        _require(sign(box, order).sign > 0)
        return -_trend(box, argument, x)
    _require(is_whole(order) and order.value >= 0)
    return (-1 if order.value % 2 else 1) * _trend(box, argument, x)


def _of_sum(box: Box, f: Formula, x: Formula) -> int:
    term, first, last = f.args
    _require(x.op != "symbol" or x.value != f.value)
    inner = box.where(f.value, hull(box(first), box(last)), whole=True)
    _require(sign(inner, term).lo >= 0)
    return _common((_trend(inner, term, x), -_trend(box, first, x), _trend(box, last, x)))


def _by_slope(box: Box, f: Formula, x: Formula) -> int:
    # The derivative speaks of all real values between the integers too.
    real = box.where(x.value, box(x), whole=False)
    f = _smoothed(real, f, x.value)
    is_positive = f.op != "add" and all(sign(real, base).sign > 0 for base in _bases(f))
    if not is_positive:
        real(f)
    rate = _derivative(f, x.value, of_logarithm=is_positive)
    if rate is None:
        raise Unable
    return _side(sign(real, rate))


def _smoothed(box: Box, f: Formula, name: str) -> Formula:
    """f without the kinks and steps that lie outside the box."""
    if name not in f.names or f.op == "sum":
        return f
    if f.op in ("floor", "ceil") and (step := box.exactly(f)) is not None:
        return number(step)
    for arg in f.args if f.op in ("min", "max") else ():
        pairs = ((arg, other) if f.op == "min" else (other, arg) for other in f.args)
        if all(is_at_most(box, a, b) for a, b in pairs):
            return _smoothed(box, arg, name)
    args = tuple([_smoothed(box, arg, name) for arg in f.args])
    return f if args == f.args else Formula(f.op, args, f.value)


def _bases(f: Formula) -> list[Formula]:
    """The parts whose logarithms make up that of f."""
    if f.op == "mul":
        return [base for factor in f.args for base in _bases(factor)]
    return _bases(f.args[0]) if f.op == "pow" else [f]


@lru_cache(maxsize=64)
def _derivative(f: Formula, name: str, *, of_logarithm: bool) -> Formula | None:
    try:
        return transform((logarithmic_derivative if of_logarithm else derivative)(f, name), _cancelled)
    except (NotSmooth, InputError):
        return None


def _cancelled(f: Formula) -> Formula:
    """A product without the pairs x·(1/x), which enclosures cannot cancel."""
    if f.op != "mul":
        return f
    factors = list(f.args)
    for inverse in f.args:
        if (
            inverse.op == "pow"
            and inverse.args[1] == MINUS_ONE
            and {inverse, inverse.args[0]} <= set(factors)
        ):
            factors.remove(inverse)
            factors.remove(inverse.args[0])
    return mul(*factors)
