"""A formula on a tail [X, ∞) of its variable, as a short sum of scales with balls for coefficients.

An expansion claims that the formula has a value at each x of the tail, which is that of the sum for some
choice of the coefficients. Each function is expanded to the second order, with its remainder enclosed.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cmp_to_key, reduce
from typing import NamedTuple

from flint import acb, arb, fmpq

from growthcheck.formula import tree
from growthcheck.formula.calculus import NotSmooth, derivative
from growthcheck.formula.functions import FUNCTIONS, definition
from growthcheck.formula.quadrature import scales
from growthcheck.formula.quadrature.balls import OnBalls
from growthcheck.formula.quadrature.effort import Effort, NotEnclosed, Number, either_sign, is_zero
from growthcheck.formula.quadrature.scales import LOG_LOG, Scale, direction, over, plain
from growthcheck.formula.shape import is_never_negative
from growthcheck.formula.tree import Formula, call

MOST_TERMS = 5
LARGEST_POWER = 8
_UNIT, _SIGNS = arb(0.5, 0.5), arb(0, 1)


class Term(NamedTuple):
    coefficient: Number
    scale: Scale


Expansion = list[Term]
"""The terms, the largest first."""


def _constant(c: Number) -> Expansion:
    if not arb(c).is_finite():
        raise NotEnclosed
    return [] if is_zero(c) else [Term(c, {})]


def _scaled(e: Expansion, c: Number) -> Expansion:
    return [Term(d * factor, scale) for d, scale in e for factor, _ in _constant(c)]


def _by_size(a: Term, b: Term) -> int:
    return direction(over(b.scale, a.scale)) or 0


@dataclass(frozen=True)
class Tail:
    """The values of `name` from `start` on.

    `constant` gives the value of a formula without that name, and `on_balls` a formula as a function of it.
    """

    name: str
    start: arb
    constant: Callable[[Formula], Number]
    on_balls: Callable[[Formula], OnBalls]
    effort: Effort
    _known: dict[Formula, Expansion] = field(default_factory=dict)

    def expansion(self, f: Formula) -> Expansion:
        if f not in self._known:
            self._known[f] = self._expanded(f)
        return self._known[f]

    def _expanded(self, f: Formula) -> Expansion:
        self.effort.spend(4)
        if self.name not in f.names:
            return _constant(self.constant(f))
        match f.op, f.args:
            case "symbol", _:
                return [Term(fmpq(1), plain(fmpq(1)))]
            case "add", terms:
                return self._sum(*map(self.expansion, terms))
            case "mul", factors:
                return reduce(self._product, map(self.expansion, factors))
            case "pow", (base, k) if self.name in k.names:
                return self.expansion(tree.exp(k * tree.log(base)))
            case "pow", (base, k):
                return self._power(self.expansion(base), self.constant(k), is_never_negative(base))
            case (("min" | "max"), args):
                side = fmpq(1 if f.op == "max" else -1)
                return _scaled(reduce(self._maximum, (_scaled(self.expansion(g), side) for g in args)), side)
            case "ceil", (u,):
                return self.expansion(-call("floor", -u))
            case "harmonic", (u,):
                return self.expansion(call("polygamma", 0, u + 1) + tree.EULER)
            case "polygamma", (tree.ZERO, u):
                return self._digamma(self.expansion(u))
            case "zeta", (s, u) if self.name not in s.names:
                return self._zeta(self.constant(s), self.expansion(u))
            case "polygamma", (k, u) if tree.is_whole(k) and 0 < k.value <= LARGEST_POWER:
                return self.expansion(-((-1) ** k) * call("factorial", k) * call("zeta", k + 1, u))
            case op, (u,) if op in _RULES:
                return _RULES[op](self, self.expansion(u))
        function = FUNCTIONS.get(f.op)
        if function and function.logarithm:
            return self.expansion(tree.exp(function.logarithm(*f.args)))
        if inner := definition(f):
            return self.expansion(inner)
        raise NotEnclosed

    def cofactor(self, e: Expansion) -> arb:
        """The range of a non-empty expansion over its first scale."""
        (c, top), *rest = e
        return c + self._range([Term(d, over(scale, top)) for d, scale in rest])

    def sign(self, e: Expansion) -> int:
        """1 or −1 if that is shown to be the strict sign throughout, and otherwise 0."""
        try:
            c = self.cofactor(e) if e else arb(0)
        except NotEnclosed:
            return 0
        return 1 if c > 0 else -1 if c < 0 else 0

    def _range(self, e: Expansion) -> arb:
        return sum((c * scales.range_of(scale, self.start) for c, scale in e), arb(0))

    def _sum(self, *parts: Expansion) -> Expansion:
        """Like terms are merged, and the smallest are absorbed in the last that is kept."""
        merged: Expansion = []
        for exact, scale in (term for part in parts for term in part):
            self.effort.spend(2 + 2 * len(merged))
            c = arb(exact) if isinstance(exact, fmpq) and exact.height_bits() > tree.FOLDED_BITS else exact
            alike = next((i for i, term in enumerate(merged) if not over(term.scale, scale)), None)
            merged.append(Term(c, scale) if alike is None else Term(c + merged.pop(alike).coefficient, scale))
        terms = sorted((term for term in merged if not is_zero(term.coefficient)), key=cmp_to_key(_by_size))
        if len(terms) <= MOST_TERMS:
            return terms
        rest = terms[MOST_TERMS - 1 :]
        try:
            return [*terms[: MOST_TERMS - 1], Term(self.cofactor(rest), rest[0].scale)]
        except NotEnclosed:
            # Two scales that rounding keeps from being compared may both be negligible.
            if len(terms) > 3 * MOST_TERMS:
                raise
            return terms

    def _product(self, a: Expansion, b: Expansion) -> Expansion:
        return self._sum([Term(c * d, scales.times(s, t)) for c, s in a for d, t in b])

    def _smooth(self, f: Callable[[Formula], Formula], e: Expansion) -> Expansion:
        """f of a bounded expansion, by Taylor's formula at its constant term."""
        centre = sum((arb(c) for c, scale in e if not scale), arb(0))
        step = [term for term in e if term.scale]
        between = centre.union(centre + self._range(step))
        try:
            g = f(tree.symbol(self.name))
            slope = derivative(g, self.name)
            bend = derivative(slope, self.name)
        except NotSmooth:
            raise NotEnclosed from None

        def value(h: Formula, x: arb) -> arb:
            return self.on_balls(h)(acb(x), True).real

        _constant(value(g, between))
        square = _scaled(self._product(step, step), value(bend, between) / 2)
        return self._sum(_constant(value(g, centre)), _scaled(step, value(slope, centre)), square)

    def _factored(self, e: Expansion) -> tuple[Term, Expansion]:
        """A positive expansion as its first term times the rest, which starts with 1."""
        if self.sign(e) <= 0 or not e[0].coefficient > 0:
            raise NotEnclosed
        (c, top), *rest = e
        return e[0], [Term(fmpq(1), {}), *(Term(d / c, over(scale, top)) for d, scale in rest)]

    def _power(self, e: Expansion, k: Number, is_base_safe: bool = False) -> Expansion:
        whole = int(k.p) if isinstance(k, fmpq) and k.q == 1 else None
        if whole is not None and 0 <= whole <= LARGEST_POWER:
            return reduce(self._product, [e] * whole, _constant(fmpq(1)))
        if whole is not None and self.sign(e) < 0:
            return _scaled(self._power(_scaled(e, fmpq(-1)), k), fmpq(-1 if whole % 2 else 1))
        if k > 0 and (is_base_safe or whole or not e) and not self.sign(e):
            size = self.cofactor(e).abs_upper() ** k if e else arb(0)
            return _scaled([Term(fmpq(1), scales.raised(e[0].scale, k))], either_sign(size)) if e else e
        (c, scale), rest = self._factored(e)
        front = c**whole if whole is not None and abs(whole) <= LARGEST_POWER else (k * arb(c).log()).exp()
        return self._product(
            _scaled([Term(fmpq(1), scales.raised(scale, k))], front), self._near_one(rest, k)
        )

    def _near_one(self, e: Expansion, k: Number) -> Expansion:
        """(1 + u)^k, by Taylor's formula."""
        step = e[1:]
        between = arb(1).union(1 + self._range(step))
        bend = k * (k - 1) / 2 * ((k - 2) * between.log()).exp()
        return self._sum(e[:1], _scaled(step, k), _scaled(self._product(step, step), bend))

    def _reciprocal(self, e: Expansion) -> Expansion:
        return self._power(e, fmpq(-1))

    def _log(self, e: Expansion) -> Expansion:
        (c, scale), rest = self._factored(e)
        # log log x is log x times a factor that falls to 0.
        ratio = arb(0).union(self.start.log().log() / self.start.log())
        terms = [
            Term(a * ratio, plain(*scales.LOG)) if monomial == LOG_LOG else Term(a, plain(*monomial))
            for monomial, a in scales.logarithm(scale).items()
        ]
        return self._sum(terms, _constant(arb(c).log()), self._smooth(tree.log, rest))

    def _exp(self, e: Expansion) -> Expansion:
        growing = [term for term in e if direction(term.scale) == 1]
        monomials = [scales.as_monomial(scale) for _, scale in growing]
        if None in monomials:
            return self._exp_of_steep(e)
        scale = scales.exponential({m: c for m, (c, _) in zip(monomials, growing, strict=True) if m})
        bounded = [term for term in e if direction(term.scale) != 1]
        return self._product([Term(fmpq(1), scale)], self._smooth(tree.exp, bounded))

    def _exp_of_steep(self, e: Expansion) -> Expansion:
        """An exponent that falls faster than a multiple of x is at most that multiple."""
        if self.sign(e) >= 0:
            raise NotEnclosed
        most = scales.range_of(over(plain(fmpq(1)), e[0].scale), self.start).upper()
        rate = (self.cofactor(e).upper() / most).upper()
        if not rate < 0:
            raise NotEnclosed
        return [Term(_UNIT, scales.exponential({scales.X: rate}))]

    def _abs(self, e: Expansion) -> Expansion:
        if (side := self.sign(e)) or not e:
            return _scaled(e, fmpq(side))
        return [Term(_UNIT * self.cofactor(e).abs_upper(), e[0].scale)]

    def _maximum(self, a: Expansion, b: Expansion) -> Expansion:
        lead = self._sum(a, _scaled(b, fmpq(-1)))
        if side := self.sign(lead):
            return a if side > 0 else b
        return self._sum(b, _scaled(self._abs(lead), _UNIT))

    def _floor(self, e: Expansion) -> Expansion:
        if not _is_large(e):
            return _constant(self._range(e).floor())
        return self._sum(e, _constant(-_UNIT))

    def _wave(self, op: str, e: Expansion) -> Expansion:
        return _constant(_SIGNS) if _is_large(e) else self._smooth(lambda x: call(op, x), e)

    def _atan(self, e: Expansion) -> Expansion:
        if not _is_large(e):
            return self._smooth(lambda x: call("atan", x), e)
        if not (side := self.sign(e)):
            return _constant(2 * _SIGNS)
        small = self._smooth(lambda x: -call("atan", x), self._reciprocal(e))
        return self._sum(_constant(side * arb.pi() / 2), small)

    def _erfc(self, e: Expansion) -> Expansion:
        """For a positive x it lies between 0 and exp(−x²)."""
        if not _is_large(e):
            return self._smooth(lambda x: call("erfc", x), e)
        if not (side := self.sign(e)):
            return _constant(2 * _UNIT)
        bound = self._exp(_scaled(self._product(e, e), fmpq(-1)))
        return self._sum(_constant(fmpq(1 - side)), _scaled(bound, side * _UNIT))

    def _loggamma(self, e: Expansion) -> Expansion:
        """Stirling's formula, whose remainder lies between 0 and 1/12x."""
        if not _is_large(e):
            return self._smooth(lambda x: call("loggamma", x), e)
        main = self._product(self._sum(e, _constant(fmpq(-1, 2))), self._log(e))
        rest = _scaled(self._reciprocal(e), _UNIT / 12)
        return self._sum(main, _scaled(e, fmpq(-1)), _constant((2 * arb.pi()).log() / 2), rest)

    def _digamma(self, e: Expansion) -> Expansion:
        """It lies between 1/2x and 1/x below log x."""
        return self._sum(self._log(e), _scaled(self._reciprocal(e), -(1 + _UNIT) / 2))

    def _zeta(self, s: Number, e: Expansion) -> Expansion:
        """A sum of falling terms exceeds their integral by at most the first."""
        if not s > 1 or self.sign(e) <= 0:
            raise NotEnclosed
        return self._sum(_scaled(self._power(e, 1 - s), 1 / (s - 1)), _scaled(self._power(e, -s), _UNIT))


def _is_large(e: Expansion) -> bool:
    return bool(e) and direction(e[0].scale) == 1


_RULES: dict[str, Callable[[Tail, Expansion], Expansion]] = {
    "exp": Tail._exp,
    "log": Tail._log,
    "abs": Tail._abs,
    "floor": Tail._floor,
    "sin": lambda tail, e: tail._wave("sin", e),
    "cos": lambda tail, e: tail._wave("cos", e),
    "atan": Tail._atan,
    "erfc": Tail._erfc,
    "loggamma": Tail._loggamma,
}
