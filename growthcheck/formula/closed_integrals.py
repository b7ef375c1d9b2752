"""The integrals over positive x that have a closed form: by parts, by three substitutions, or Euler's two."""

from collections.abc import Callable
from dataclasses import replace

from growthcheck.formula.closed_sums import HIGHEST_DEGREE, Indices, Signs, separated, slope_of
from growthcheck.formula.tree import (
    HALF,
    INFINITY,
    ONE,
    PI,
    ZERO,
    Formula,
    add,
    call,
    exp,
    is_whole,
    log,
    mul,
    nodes,
    replaced,
    sqrt,
    symbol,
)

Exact = Callable[[Formula], Formula]
"""What an end stands for: 0 or INFINITY, say, where it only approaches that."""


def power_apart(h: Formula, x: Formula) -> tuple[Formula, list[Formula]]:
    """h as x^p times other factors, among which the exponentials in x are one."""
    p, exponents, rest = ZERO, list[Formula](), list[Formula]()
    for g in h.factors:
        if g == x or (g.op == "pow" and g.args[0] == x and not g.args[1].holds(x)):
            p += ONE if g == x else g.args[1]
        elif g.holds(x) and (g.op == "exp" or (g.op == "pow" and not g.args[0].holds(x))):
            exponents.append(g.args[0] if g.op == "exp" else g.args[1] * log(g.args[0]))
        elif g != ONE:
            rest.append(g)
    return p, rest + [exp(add(*exponents))] * bool(exponents)


def integral(
    known: Signs, h: Formula, k: Indices, exact: Exact, depth: int = 2 * HIGHEST_DEGREE
) -> Formula | None:
    """The integral of h between the ends of k, which are at least 0, and between which h has a value."""
    found = []
    for c, part in separated(h, k.name, frozenset()) if depth else ():
        value = _Integral(known, k, exact, depth - 1, *power_apart(part, symbol(k.name))).value()
        if value is None:
            return None
        found.append(c * value)
    return add(*found) if found else None


class _Integral:
    """That of x^p times the `rest`."""

    def __init__(
        self, known: Signs, k: Indices, exact: Exact, depth: int, p: Formula, rest: list[Formula]
    ) -> None:
        self.known, self.k, self.exact, self.depth, self.p, self.rest = known, k, exact, depth, p, rest
        self.x = symbol(k.name)

    def value(self) -> Formula | None:
        if not self.rest:
            return self._across(
                log(self.x) if self._sign(self.p + 1) == 0 else self.x ** (self.p + 1) / (self.p + 1)
            )
        rules = (
            self._by_power,
            self._by_parts,
            self._of_half_power,
            self._of_euler,
            self._by_logarithm,
            self._by_shift,
        )
        return next(filter(None, (rule() for rule in rules)), None)

    def _sign(self, f: Formula) -> int | None:
        least, most = self.known.signs(f)
        return least if least == most else None

    def _across(self, F: Formula) -> Formula:
        return self.k.at(F, self.k.high) - self.k.at(F, self.k.low)

    def _of(self, h: Formula, change: Formula | None = None, *, falls: bool = False) -> Formula | None:
        """Another integral: on the same range, or on its image under a change of variable."""
        ends = [self.k.at(change or self.x, end) for end in (self.k.low, self.k.high)]
        k = replace(self.k, low=ends[falls], high=ends[not falls])
        return integral(self.known, h, k, self.exact, self.depth)

    def _linear(self, *ops: str) -> tuple[Formula, Formula, Formula] | None:
        """(g, a, b), if the rest is one function g of a·x + b, with a ≠ 0."""
        g, *others = self.rest
        is_fit = not others and g.op in ops and not any(f.holds(self.x) for f in g.args[1:])
        a = slope_of(g.args[0], self.k.name) if is_fit else None
        return (g, a, self.k.at(g.args[0], ZERO)) if a and self._sign(a) else None

    def _by_power(self) -> Formula | None:
        """u = x^q, where the rest holds x in no other way."""
        rest = mul(*self.rest)
        inner = next((g for g in nodes(rest) if g.op == "pow" and g.args[0] == self.x), None)
        if inner is None or inner.args[1].holds(self.x) or replaced(rest, inner, ONE).holds(self.x):
            return None
        q = inner.args[1]
        side = self._sign(q)
        found = side and self._of(
            self.x ** ((self.p + 1) / q - 1) * replaced(rest, inner, self.x), inner, falls=side < 0
        )
        return found / (q * side) if found and side else None

    def _by_parts(self) -> Formula | None:
        """A power of x is lowered beside an exponential or a wave, and one of log x beside a power of x."""
        x, p = self.x, self.p
        if (
            (linear := self._linear("exp", "sin", "cos"))
            and p.op == "number"
            and p.value >= 0
            and is_whole(2 * p)
        ):
            g, a, _ = linear
            G = (g if g.op == "exp" else call(g.op, g.args[0] - PI / 2)) / a
            if p == ZERO:
                return self._across(G)
            lowered = self._of(
                x ** (p - 1) * g if g.op == "exp" else x ** (p - 1) * call(g.op, g.args[0] - PI / 2)
            )
            return lowered and self._across(x**p * G) - p / a * lowered
        (g, *others), L = self.rest, log(x)
        j = ONE if g == L else g.args[1] if g.op == "pow" and g.args[0] == L else None
        if others or j is None or not (is_whole(j) and j.value > 0 and self._sign(p + 1)):
            return None
        lowered = self._of(x**p * L ** (j - 1) if j != ONE else x**p)
        return lowered and (self._across(x ** (p + 1) * g) - j * lowered) / (p + 1)

    def _of_half_power(self) -> Formula | None:
        """What u = x² makes of the Gaussian, and of the derivatives of the inverse tangent and sines."""
        if self.p != -HALF or not (linear := self._linear("exp", "pow")):
            return None
        (g, a, b), x = linear, self.x
        side = self._sign(a)
        if g.op == "exp":
            return self._across(-exp(b) * sqrt(PI / -a) * call("erfc", sqrt(-a * x))) if side == -1 else None
        inverse = {(-ONE, 1): "atan", (-HALF, 1): "asinh", (-HALF, -1): "asin"}.get((g.args[1], side or 0))
        if not (inverse and side) or self._sign(b) != 1:
            return None
        return self._across(
            2 * b ** (g.args[1] + HALF) / sqrt(a * side) * call(inverse, sqrt(a * side * x / b))
        )

    def _of_euler(self) -> Formula | None:
        """The gamma integral, and the beta integral in both its forms."""
        linear = self._linear("exp", "pow")
        if not linear or self._sign(self.exact(self.k.low)) != 0 or self._sign(s := self.p + 1) != 1:
            return None
        (g, a, b), high = linear, self.exact(self.k.high)
        side = self._sign(a)
        if g.op == "exp":
            return exp(b) * call("gamma", s) / (-a) ** s if high == INFINITY and side == -1 else None
        is_complete = high == INFINITY if side == 1 else high != INFINITY and self._sign(a * high + b) == 0
        t = -g.args[1] - s if side == 1 else g.args[1] + 1
        if not (is_complete and side and self._sign(b) == self._sign(t) == 1):
            return None
        beta = call("gamma", s) * call("gamma", t) / call("gamma", s + t)
        return (
            b ** g.args[1]
            * (b / (a * side)) ** s
            * (PI / call("sin", PI * s) if s.op == "number" and self._sign(s + t - 1) == 0 else beta)
        )

    def _by_logarithm(self) -> Formula | None:
        """u = |log x|, on one side of 1, where the rest holds x in no other way."""
        x, rest = self.x, mul(*self.rest)
        side = (
            1
            if self.known.signs(self.k.low - 1)[0] >= 0
            else -1
            if self.known.signs(self.k.high - 1)[1] <= 0
            else 0
        )
        if not side or replaced(rest, log(x), ONE).holds(x):
            return None
        weight = ONE if self._sign(self.p + 1) == 0 else exp((self.p + 1) * side * x)
        return self._of(weight * replaced(rest, log(x), x * side), log(x) * side, falls=side < 0)

    def _by_shift(self) -> Formula | None:
        """u = a·x + b under a power or a logarithm, beside a polynomial or an exponential."""
        x = self.x
        g = next(
            (g for g in self.rest if g.op in ("pow", "log") and g.args[0] != x and g.args[0].holds(x)), None
        )
        a = g and slope_of(g.args[0], self.k.name)
        if not (g and a and is_whole(self.p) and self.p.value >= 0 and (side := self._sign(a))):
            return None
        u, others = g.args[0], [f for f in self.rest if f is not g]
        if any(f.op != "exp" for f in others) or any(f.holds(x) for f in g.args[1:]):
            return None
        if any(self.known.signs(self.k.at(u, end))[0] < 0 for end in (self.k.low, self.k.high)):
            return None
        outer = self.k.at(mul(x**self.p if self.p != ZERO else ONE, *others), (x - self.k.at(u, ZERO)) / a)
        found = self._of(outer * replaced(g, u, x), u, falls=side < 0)
        return found and found / (a * side)
