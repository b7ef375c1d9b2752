"""Formulas evaluated on a box: a range of n, and an enclosure of each other variable."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import Self

from flint import arb

from growthcheck.certified import functions, values
from growthcheck.certified.exact import exact_value
from growthcheck.certified.intervals import INF, NOUGHT, SIGNS, UNIT, Interval, around, rational
from growthcheck.certified.series import Span
from growthcheck.certified.values import Value, signum
from growthcheck.certified.work import Unable, Undefined, Work
from growthcheck.certified.zeta import polygamma, zeta
from growthcheck.formula.functions import FUNCTIONS, definition
from growthcheck.formula.functions.record import Whole
from growthcheck.formula.shape import is_integer
from growthcheck.formula.tree import INFINITY, ONE, Formula, N, difference, is_whole, symbol

# A step on series costs about this many on intervals.
SERIES_STEP = 8

_FOLDS: dict[str, Callable[[Value, Value], Value]] = {
    "add": values.add,
    "mul": values.mul,
    "max": values.maximum,
    "min": values.minimum,
}
_FUNCTIONS: dict[str, Callable[..., Value]] = {
    "pi": lambda: around(arb.pi()),
    "euler": lambda: around(arb.const_euler()),
    "polygamma": polygamma,
    "zeta": zeta,
    "at_most": values.hull,
    "at_least": values.hull,
    **functions.ENCLOSURES,
}
_COSTS = {"binomial": 25, "sauer": 8, "factorial": 4, "gamma": 4, "loggamma": 4, "zeta": 25, "polygamma": 8}


class Evaluator:
    """Calling it on a formula without sums encloses its values there, or raises Unable.

    It belongs to the working precision at which it was made. The names in `naturals` take only positive
    whole values, and `parity` is that of n, if the box holds only the even or only the odd n of its range.
    `ceilings` has a formula that a variable is known not to exceed, which its enclosure may not show.
    """

    def __init__(
        self, known: dict[Formula, Value], naturals: frozenset[str], work: Work, parity: int | None = None
    ) -> None:
        self._known, self.naturals, self.work, self.parity = known, naturals, work, parity
        self.ceilings: dict[Formula, Formula] = {}

    @classmethod
    def at(cls, n: int, work: Work) -> Self:
        return cls({N: around(n)}, N.names, work, n % 2)

    @classmethod
    def over(cls, n: Interval, work: Work, parity: int | None = None) -> Self:
        """The integers of a range, which may have no end."""
        return cls({N: Span(n).n}, N.names, work, parity)

    def where(self, name: str, value: Value, *, whole: bool, ceiling: Formula | None = None) -> Self:
        """This box with one variable set, or set anew."""
        known = {f: x for f, x in self._known.items() if name not in f.names}
        naturals = self.naturals | {name} if whole and signum(value).sign > 0 else self.naturals - {name}
        parity = None if name == N.value else self.parity
        box = type(self)(known | {symbol(name): value}, naturals, self.work, parity)
        box.ceilings = {x: top for x, top in self.ceilings.items() if name not in x.names | top.names}
        if ceiling:
            box.ceilings[symbol(name)] = ceiling
        return box

    def __call__(self, f: Formula) -> Value:
        value = self._known.get(f)
        if value is None:
            value = self._known[f] = around(f.value) if f.op == "number" else self._evaluate(f)
            self.work.spend(
                _COSTS.get(f.op, len(f.args)) * (1 if isinstance(value, Interval) else SERIES_STEP)
            )
        return value

    def settled(self, f: Formula) -> Value:
        """As a call, but exact where the value is an integer and rounding has hidden it."""
        x = self(f)
        if isinstance(x, Interval) and not x.is_point and x.hi - x.lo < 1e-6 and x.ball.contains_integer():
            value = exact_value(f, self._exactly, self.work)
            if value is not None:
                x = self._known[f] = around(value)
        return x

    def exactly(self, f: Formula) -> Fraction | None:
        """f as a fraction, if it can be shown to be one."""
        self(f)
        return exact_value(f, self._exactly, self.work)

    def _exactly(self, f: Formula) -> Fraction | None:
        x = self._known.get(f)
        return rational(x.lo) if isinstance(x, Interval) and x.is_point else None

    def _evaluate(self, f: Formula) -> Value:
        if f.op == "add" and (remainder := self._remainder(f)) is not None:
            return remainder
        if f.op == "log" and f.args[0].op == "add" and f.args[0].args[-1] == ONE:
            return self._log_of_one_plus(f.args[0])
        if f.op in _FOLDS:
            args = [self(arg) for arg in f.args if not (f.op == "min" and arg == INFINITY)]
            return reduce(_FOLDS[f.op], args)
        if f.op == "pow":
            return self._power(*f.args)
        if f.op == "at_least" and f.args[1] == INFINITY:
            return values.add(self(f.args[0]), Interval(NOUGHT, INF))
        if f.op in _FUNCTIONS:
            return _FUNCTIONS[f.op](*map(self.settled, f.args))
        if inner := definition(f):
            return self._as_defined(f, inner)
        raise Undefined("it is infinite") if f == INFINITY else Unable

    def _as_defined(self, f: Formula, inner: Formula) -> Value:
        """A function by its definition, rounded where it is known to be whole."""
        value = self.settled(inner)
        are_natural = all(self.is_integer(arg) and signum(self(arg)).lo >= NOUGHT for arg in f.args)
        is_natural = FUNCTIONS[f.op].whole is not Whole.NOWHERE and are_natural
        return value.integers() if is_natural and isinstance(value, Interval) else value

    def _remainder(self, f: Formula) -> Value | None:
        """x − k·⌊x/k⌋ over a long range, where rounding 1/k would keep x from cancelling."""
        for term in f.args:
            if term.op == "mul" and len(term.args) == 2 and term.args[1].op == "floor":
                k, floor = term.args
                if k.op == "number" and not isinstance(self(floor), Interval):
                    rest = difference(difference(f, term), -k * floor.args[0])
                    if not rest.names:
                        return values.sub(self(rest), values.mul(self(k), UNIT))
        return None

    def _log_of_one_plus(self, x: Formula) -> Value:
        """log(1 + u), of which no digit would be left if u were below the precision."""
        value = values.log(self.settled(x))
        is_lost = isinstance(value, Interval) and not value.sign and value.hi - value.lo < 1e-6
        return values.log1p(self.settled(difference(x, ONE))) if is_lost else value

    def _power(self, base: Formula, exponent: Formula) -> Value:
        x = self.settled(base)
        if exponent.op == "number":
            return values.power(x, exponent.value)
        y = self.settled(exponent)
        if signum(x).sign >= 0:
            return values.real_power(x, y)
        if isinstance(y, Interval) and y.is_point and (k := rational(y.lo)) is not None:
            return values.power(x, k)
        if not self.is_integer(exponent):
            return values.real_power(x, y)
        size, parity = values.real_power(values.neg(x), y), self._parity(exponent)
        return values.mul(SIGNS, size) if parity is None else values.signed(1 - 2 * parity, size)

    def is_integer(self, f: Formula) -> bool:
        """Whether the form of f shows that its values are whole."""
        return is_integer(f, self.naturals)

    def _parity(self, f: Formula) -> int | None:
        """The parity of a polynomial in n with whole coefficients."""
        if f.op == "number":
            return int(f.value) % 2
        if f.op == "pow" and is_whole(f.args[1]) and f.args[1].value > 0:
            return self._parity(f.args[0])
        if f.op not in ("add", "mul"):
            return self.parity if f == N else None
        parities = [parity for arg in f.args if (parity := self._parity(arg)) is not None]
        if len(parities) < len(f.args):
            return None
        return sum(parities) % 2 if f.op == "add" else min(parities)
