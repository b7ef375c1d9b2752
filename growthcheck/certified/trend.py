"""Whether a formula rises or falls with one of its parts, throughout a box.

Monotone functions are peeled off one by one, which gets through floors. Where two parts pull against
each other, the sign of the derivative decides.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from growthcheck.certified.evaluator import Evaluator
from growthcheck.certified.intervals import REALS, Interval
from growthcheck.certified.order import Order, is_at_most, sign
from growthcheck.certified.values import range_of
from growthcheck.certified.work import Unable
from growthcheck.formula import shape
from growthcheck.formula.calculus import NotSmooth, derivative, logarithmic_derivative
from growthcheck.formula.functions import FUNCTIONS, definition
from growthcheck.formula.tree import (
    BINDERS,
    MINUS_ONE,
    Formula,
    is_finite_sum,
    mul,
    nodes,
    number,
    symbol,
    transform,
)


def trend(box: Evaluator, f: Formula, x: Formula) -> shape.Sign:
    """1 if f never falls as x rises, −1 if it never rises, 0 if both, and None if neither is shown.

    >>> from growthcheck.certified.intervals import ONE, around
    >>> from growthcheck.certified.work import Work
    >>> x = symbol("x")
    >>> trend(Evaluator.at(9, Work(999)).where("x", ONE.hull(around(2)), whole=False), x + 9 / x, x)
    -1
    """
    return _Moving(box, x).trend(f)


@dataclass(frozen=True)
class _Moving(Order):
    """A box in which x moves, be that a variable or a sequence that is only bounded."""

    x: Formula

    def moves(self, f: Formula) -> bool:
        return self.x.value in f.names if self.x.op == "symbol" else f.is_free and self.x in nodes(f)

    def trend(self, f: Formula) -> shape.Sign:
        self.box.work.spend()
        if f == self.x or not self.moves(f):
            return int(f == self.x)
        with suppress(Unable):
            found = shape.trend_by_shape(self, f) if self._has_value(f) else None
            if found is not None or self.x.op != "symbol" or f.op not in ("add", "mul", "pow", "sin", "cos"):
                return found
            return _by_slope(self.box, f, self.x)
        return None

    def _has_value(self, f: Formula) -> bool:
        """The rules of shape speak of where f has a value, and a pole would break the range in two."""
        if f.op == "pow":
            base, k = f.args
            least, most = self.signs(base)
            return least == most != 0 or (not self.moves(k) and self.signs(k)[0] > 0)
        if f.op in BINDERS and not is_finite_sum(f):
            self.box(f)
        domain = FUNCTIONS[f.op].domain if f.op in FUNCTIONS else None
        return domain is None or self.signs(domain(*f.args))[0] > 0


def slope(box: Evaluator, f: Formula, name: str) -> Interval:
    """An enclosure of df/dx on the box, the reals between the integers included."""
    real = box.where(name, box(symbol(name)), whole=False) if name in box.naturals else box
    try:
        real(f)
        rate = _derivative(_smoothed(real, f, name), name, of_logarithm=False)
        return REALS if rate is None else range_of(real(rate))
    except Unable:
        return REALS


def _by_slope(box: Evaluator, f: Formula, x: Formula) -> shape.Sign:
    # The derivative speaks of all real values between the integers too.
    real = box.where(x.value, box(x), whole=False)
    f = _smoothed(real, f, x.value)
    is_positive = f.op != "add" and all(sign(real, base).sign > 0 for base in _bases(f))
    if not is_positive:
        real(f)
    rate = _derivative(f, x.value, of_logarithm=is_positive)
    return None if rate is None else Order(real).sign(rate)


def _smoothed(box: Evaluator, f: Formula, name: str) -> Formula:
    """f without the kinks and steps that lie outside the box."""
    if name not in f.names or f.op in BINDERS:
        return f
    if inner := definition(f):
        return _smoothed(box, inner, name)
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
    except NotSmooth:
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
