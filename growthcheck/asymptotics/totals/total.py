"""A sum or an integral with what has been proved of its range. Every rule starts from one."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, replace
from itertools import product

from growthcheck.asymptotics.expander import Expander
from growthcheck.asymptotics.horizon import Horizon
from growthcheck.asymptotics.monotony import Box
from growthcheck.asymptotics.optimiser.crossing import slack_beside
from growthcheck.asymptotics.prover import Prover
from growthcheck.asymptotics.unknowns import between
from growthcheck.asymptotics.work import Undecided, Undefined
from growthcheck.formula.closed_sums import Indices
from growthcheck.formula.precision import cached_property
from growthcheck.formula.tree import INFINITY, ONE, Formula, call, mul, symbol

FIRST_TERMS = 32


class Divergent(Undefined):
    """`side` is the sign of the terms near the end at which it diverges, or 0 if they have none."""

    def __init__(self, kind: str, side: int) -> None:
        super().__init__(f"the {kind} diverges")
        self.side = side


@dataclass(frozen=True)
class Total:
    """The sum or integral `op` of h from `first` to `last`. It converges, and h has a value throughout `k`.

    That is the same range, with the infinite and the singular ends approached by the `horizon`.
    """

    expander: Expander
    prover: Prover
    op: str
    h: Formula
    first: Formula
    last: Formula
    k: Indices
    horizon: Horizon

    @property
    def is_sum(self) -> bool:
        return self.op == "sum"

    @property
    def x(self) -> Formula:
        return symbol(self.k.name)

    @property
    def length(self) -> Formula:
        return self.k.count if self.is_sum else self.k.high - self.k.low

    @cached_property
    def box(self) -> Box:
        """For a rule that looks at the first and the last term."""
        if not self.k.fewest:
            raise Undecided(f"the range of {'a sum' if self.is_sum else 'an integral'} may be empty")
        return box_of(self.prover, self.op, self.k)

    @cached_property
    def slack(self) -> Formula:
        return slack_beside(self.h, self.first, self.last)

    def at(self, point: Formula) -> Formula:
        return self.k.at(self.h, point)

    def of(self, h: Formula, first: Formula | None = None, last: Formula | None = None) -> Formula:
        """The formula of another total of this kind."""
        return Formula(self.op, (h, first or self.first, last or self.last), self.k.name)

    def split(self, point: Formula, left: Formula | None = None, right: Formula | None = None) -> Formula:
        """The total in two parts, at a point of the range; each may have a simpler formula for h."""
        end = call("floor", point) if self.is_sum else point
        return self.of(left or self.h, last=end) + self.of(right or self.h, first=end + int(self.is_sum))

    def is_inside(self, point: Formula) -> bool:
        """Whether a split at this point leaves something on both sides."""
        before, after = self.prover.signs(point - self.k.low), self.prover.signs(self.k.high - point)
        return before[0] >= 1 - self.is_sum and after[0] > 0

    def between(self, low: Formula, high: Formula, rule: Hashable) -> Formula:
        return between(low, high, (self.of(self.h), rule))

    def small_error(self, rule: Hashable) -> Formula:
        """Some sequence that tends to zero."""
        return self.between(-1 / self.slack, 1 / self.slack, rule)

    def converges_at(self, h: Formula, end: Formula, inward: int) -> bool | None:
        """Whether the total of h converges near an end; None if that is not decided."""
        far = self.horizon.far
        if end in (INFINITY, -INFINITY):
            term = self.k.at(h, call("floor", far) if self.is_sum else far * -inward)
        else:
            term = self.k.at(h, end + inward / far) / far**2
        found = self.horizon.converges(self.expander, term)
        if found is not None or not self.is_sum:
            return found
        size = alternating_size(h, self.k.name, self.expander)
        if self.horizon.lasts(self.expander, self.k.at(size, far) if size else term):
            return False
        return (size is not None and self._shrinks(size)) or None

    def _shrinks(self, size: Formula) -> bool:
        """Leibniz's test, for terms of this size that alternate."""
        now, then = (self.k.at(size, self.horizon.far + j) for j in (0, 1))
        falls = self.expander.signs(now - then)[0] >= 0 and self.expander.signs(then)[0] >= 0
        return falls and self.horizon.vanishes(self.expander, now)


def alternating_size(h: Formula, name: str, expander: Expander) -> Formula | None:
    """|h|, if h is a negative number to the power of the index plus a constant, times something else."""
    factors = list(h.factors)
    for i, g in enumerate(factors):
        is_power = g.op == "pow" and name not in g.args[0].names and expander.signs(g.args[0])[1] < 0
        if is_power and symbol(name) in (g.args[1], *(g.args[1].args if g.args[1].op == "add" else ())):
            steps = [t for t in g.args[1].args if name in t.names] or [symbol(name)]
            if steps == [symbol(name)]:
                return mul(
                    *factors[:i], ONE if g.args[0] == -ONE else (-g.args[0]) ** g.args[1], *factors[i + 1 :]
                )
    return None


def box_of(prover: Prover, op: str, k: Indices) -> Box:
    return Box(prover, {k.name: (k.low, k.high)}, frozenset([k.name] if op == "sum" else []))


def checked(expander: Expander, op: str, h: Formula, name: str, first: Formula, last: Formula) -> Total:
    """The total between two ends, which for a sum are whole, and for an integral are in order."""
    prover, horizon = Prover.inside(expander), Horizon.beyond(h, first, last)
    low = -horizon.far if first == -INFINITY else first
    high = (call("floor", horizon.far) if op == "sum" else horizon.far) if last == INFINITY else last
    if op == "sum":
        k = _indices(expander, prover, h, name, low, high)
    else:
        k = _interval(prover, h, Indices(name, low, high, 2), horizon)
    total = Total(expander, prover, op, h, first, last, k, horizon)
    ends = [
        (end, inward) for end, near, inward in ((first, k.low, 1), (last, k.high, -1)) if horizon.is_in(near)
    ]
    found = [total.converges_at(h, end, inward) for end, inward in ends]
    if False in found:
        least, most = expander.signs(total.at(k.high if ends[found.index(False)][1] < 0 else k.low))
        raise Divergent("series" if op == "sum" else op, least if least == most else 0)
    if None in found:
        raise Undecided(f"the {'series' if op == 'sum' else op} was not shown to converge")
    return total


def _indices(
    expander: Expander, prover: Prover, h: Formula, name: str, low: Formula, high: Formula
) -> Indices:
    fewest = next((k for k in (2, 1, 0) if expander.signs(high - low + 1 - k)[0] >= 0), None)
    k = Indices(name, low, call("max", high, low - 1) if fewest is None else high, fewest or 0)
    for end in (low, high) if k.fewest else ():
        expander.signs(k.at(h, end))
    inhabited = k if k.fewest else Indices(name, low, call("max", high, low), fewest=1)
    if box_of(prover, "sum", inhabited).is_defined(h):
        return k
    # A pole or a root between two early indices keeps any proof from starting at the first.
    if expander.signs(k.count - FIRST_TERMS)[0] > 0:
        for j in range(FIRST_TERMS):
            expander.germ(k.at(h, low + j))
        if box_of(prover, "sum", replace(k, low=low + FIRST_TERMS)).is_defined(h):
            return k
    raise Undecided("the terms of a sum could not all be shown to have a value")


def _interval(prover: Prover, h: Formula, closed: Indices, horizon: Horizon) -> Indices:
    """The interval, without those of its ends at which h may have no value."""
    lows, highs = (
        (end, end + inward / horizon.far)[: 1 if horizon.is_in(end) else 2]
        for end, inward in ((closed.low, 1), (closed.high, -1))
    )
    for high, low in product(highs, lows):
        k = replace(closed, low=low, high=high)
        if box_of(prover, "integral", k).is_defined(h):
            return k
    raise Undecided("the integrand was not shown to have a value throughout its range")
