"""Signs and monotony of a formula in n and further variables, each ranging between two germs.

A trend comes from the shape of the formula or from the sign of its derivative. A sign comes from the
shape, or from the ends of the range once the formula, divided by one of its terms, is monotone; that
division shortens the derivative, as in the proof of Descartes' rule. Signs and trends are weak.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from operator import is_
from typing import NamedTuple

from flint import fmpq

from growthcheck.asymptotics.constants import atoms
from growthcheck.asymptotics.constants.normal import cleared
from growthcheck.asymptotics.horizon import Horizon
from growthcheck.asymptotics.prover import Prover
from growthcheck.asymptotics.readback import spell
from growthcheck.asymptotics.ring import (
    EMPTY,
    ZERO,
    Element,
    collect,
    lift,
    product,
    raised,
    signature,
    term,
    total,
)
from growthcheck.asymptotics.work import spend, steps_left
from growthcheck.formula import shape, tree
from growthcheck.formula.calculus import NotSmooth, derivative
from growthcheck.formula.functions import FUNCTIONS, definition, opened
from growthcheck.formula.precision import cached_property
from growthcheck.formula.shape import Sign, common, is_integer, whole_ends
from growthcheck.formula.tree import BINDERS, INFINITY, Formula, substitute

DEPTH = 3
"""How many derivatives deep a proof may go. At depth 0 only shapes and ends are looked at."""
MOST_PIVOTS = 3
STEPS_PER_PROOF = 10_000


class Box:
    """Variables with their ranges. Trends in the `whole` ones may hold only from integer to integer."""

    def __init__(
        self,
        prover: Prover,
        ranges: Mapping[str, tuple[Formula, Formula]],
        whole: frozenset[str] = frozenset(),
    ) -> None:
        self.prover, self.ranges, self.whole = prover, ranges, whole | prover.whole
        self._signs: dict[tuple[Formula, int], Sign] = {}
        self._proxies: dict[tuple[Formula, str, int], tuple[Formula, int] | None] = {}
        self._deadline: int | None = None
        self._trends: dict[tuple[Formula, str, int], Sign] = {}

    @cached_property
    def real(self) -> Box:
        """The box with the reals between the integers, of which a derivative speaks too."""
        return self if self.whole.isdisjoint(self.ranges) else Box(self.prover, self.ranges)

    def is_positive(self, f: Formula) -> bool:
        """Whether f is above zero throughout."""
        x = self._innermost(f)
        if x is None:
            return self.prover.signs(f)[0] > 0
        return self._is_positive_by_shape(f) or (
            self.trend(f, x, 1) is not None
            and all(self.is_positive(substitute(f, {x: end})) for end in self.ranges[x])
        )

    def _is_positive_by_shape(self, f: Formula) -> bool:
        match f.op, f.args:
            case "pow", (base, k) if tree.is_whole(k) and k.value % 2 == 0:
                return self.is_nonzero(base)
            case "abs", (u,):
                return self.is_nonzero(u)
            case "add", terms:
                return all(self.sign(t, 1) in (0, 1) for t in terms) and any(map(self.is_positive, terms))
        return shape.is_positive_by_shape(f, self.is_positive)

    def is_nonzero(self, f: Formula) -> bool:
        if f.op in ("mul", "pow") and all(map(self.is_nonzero, f.args if f.op == "mul" else f.args[:1])):
            return True
        return self.is_positive(f) or self.is_positive(-f)

    def is_defined(self, f: Formula) -> bool:
        """Whether the parts of f that vary in the box have values throughout."""
        if f.names.isdisjoint(self.ranges):
            return True
        if f.op in BINDERS:
            under = self.inside(f) if all(map(self.is_defined, f.args[1:])) else None
            return under is not None and under[0].is_defined(under[1]) and self._converges(f, *under)
        return all(map(self.is_defined, f.args)) and self._is_in_domain(f)

    def _is_in_domain(self, f: Formula) -> bool:
        match f.op, f.args:
            case "pow", (base, k):
                is_whole = is_integer(k, self.whole)
                if is_whole and self.sign(k, 1) in (0, 1):
                    return True
                if self.is_nonzero(base) if is_whole else self.is_positive(base):
                    return True
                return self.sign(base, 1) in (0, 1) and self.sign(k, 1) in (0, 1)
            case "binomial", (_, k) if is_integer(k, self.whole) and self.sign(k, 1) in (0, 1):
                return True
        if inner := definition(f):
            return self.is_defined(inner)
        domain = FUNCTIONS[f.op].domain if f.op in FUNCTIONS else None
        return domain is None or self.is_positive(domain(*f.args))

    def direction(self, f: Formula) -> Sign:
        return shape.direction(_Judge(self, "", DEPTH), f)

    def _innermost(self, f: Formula) -> str | None:
        return next((name for name in reversed(list(self.ranges)) if name in f.names), None)

    def sign(self, f: Formula, depth: int = DEPTH) -> Sign:
        """The weak sign of f throughout the box.

        >>> from growthcheck.asymptotics import sole_prover
        >>> x = tree.symbol("x")
        >>> Box(sole_prover(), {"x": (tree.ONE, tree.N)}).sign(tree.log(x) - x)
        -1
        """
        if f.op == "number":
            return (f.value > 0) - (f.value < 0)  # type: ignore[no-any-return]
        x = self._innermost(f)
        if x is None:
            return self.prover.sign(f)
        if (f, depth) not in self._signs:
            spend(20)
            self._signs[f, depth] = None
            found = self._sign_by_shape(f, depth)
            self._signs[f, depth] = self._sign_by_ends(f, x, depth) if found is None else found
        return self._signs[f, depth]

    def _sign_by_shape(self, f: Formula, depth: int) -> Sign:
        match f.op, f.args:
            case "log", (u,):
                apart = self._log_apart(f) or (u - 1 if u.op == "add" else None)
                return self.sign(apart, 0) if apart else None
            case "pow", (base, k) if self.sign(base, depth) == 0 and self.is_positive(k):
                return 0
        return shape.sign_by_shape(_Judge(self, "", 0 if f.op == "add" else depth), f)

    def _log_apart(self, f: Formula) -> Formula | None:
        """The logarithm of an exponential, or of a power or product of positive things, taken apart."""
        (u,) = f.args
        if u.op == "pow" and self.sign(u.args[0], 0) == 1:
            return u.args[1] * tree.log(u.args[0])
        if u.op == "mul" and all(self.sign(factor, 0) == 1 for factor in u.args):
            return tree.add(*map(tree.log, u.args))
        return u.args[0] if u.op == "exp" else None

    def inside(self, f: Formula) -> tuple[Box, Formula] | None:
        """The box with the index of a binder as a further variable, and what stands under it.

        Infinite and singular ends are approached from within. None for an integral that may run backwards.
        """
        taken = frozenset(self.ranges).union(*(end.names for ends in self.ranges.values() for end in ends))
        f = tree.with_own_index(f, taken)
        (term, first, last), far = f.args, self._horizon(f).far
        low, high = -far if first == -INFINITY else first, far if last == INFINITY else last
        if f.op != "integral":
            ends = whole_ends(low, high, self.whole)
            return Box(self.prover, {**self.ranges, f.value: ends}, self.whole | {f.value}), term
        if not tree.is_endless(f) and self.sign(last - first, 1) not in (0, 1):
            return None
        ranges = ((low, high), (low + 1 / far, high), (low + 1 / far, high - 1 / far))
        boxes = [Box(self.prover, {**self.ranges, f.value: ends}, self.whole) for ends in ranges]
        return next((box for box in boxes if box.is_defined(term)), boxes[0]), term

    def _horizon(self, f: Formula) -> Horizon:
        return Horizon.beyond(f, *(end for ends in self.ranges.values() for end in ends))

    def _converges(self, f: Formula, inside: Box, term: Formula) -> bool:
        """At each end that is only approached: the term lies between those at the corners, which converge."""
        horizon, x = self._horizon(f), list(inside.ranges)[-1]
        near = [
            (end, exact)
            for end, exact in zip(inside.ranges[x], f.args[1:], strict=True)
            if horizon.is_in(end)
        ]
        moving = [name for name in reversed(list(self.ranges)) if name in term.names]
        if not near:
            return True
        if f.op == "product" or any(inside.trend(term, name, 1) is None for name in moving):
            return False
        terms = [
            substitute(term, {x: end}) / (1 if exact in (INFINITY, -INFINITY) else horizon.far**2)
            for end, exact in near
        ]
        for name in moving:
            terms = [substitute(g, {name: corner}) for g in terms for corner in self.ranges[name]]
        return all(
            g.names.isdisjoint(self.ranges) and all(self.prover.survey(partial(horizon.converges, term=g)))
            for g in terms
        ) and all(exact.names.isdisjoint(self.ranges) for _, exact in near)

    def _sign_by_ends(self, f: Formula, x: str, depth: int) -> Sign:
        low, high = self.ranges[x]

        def holds_at(g: Formula, end: Formula, side: int) -> bool:
            return self.sign(substitute(g, {x: end}), depth) in (0, side)

        if depth and self._changes_sign(f, x):
            return None
        if found := self.monotone_proxy(f, x, depth):
            proxy, trend = found
            least, greatest = (low, high) if trend >= 0 else (high, low)
            return 1 if holds_at(proxy, least, 1) else -1 if holds_at(proxy, greatest, -1) else None
        # A hill is least at its ends, and a valley greatest.
        slope = self.slope(f, x) if depth > 1 else None
        found = self.real.monotone_proxy(slope, x, depth - 1) if slope else None
        side = -found[1] if found else 0
        return side if side and holds_at(f, low, side) and holds_at(f, high, side) else None

    def _changes_sign(self, f: Formula, x: str) -> bool:
        """Whether the ends and the middle of the range show at once that no proof of a sign exists."""
        if not f.names.isdisjoint(self.ranges.keys() - {x}):
            return False
        low, high = self.ranges[x]
        with self.prover.tentative() as prover:
            found = {prover.signs(substitute(f, {x: point})) for point in (low, high, (low + high) / 2)}
        return {(1, 1), (-1, -1)} <= found

    def monotone_proxy(self, f: Formula, x: str, depth: int = DEPTH) -> tuple[Formula, int] | None:
        """A monotone formula with the sign of f, and its trend."""
        if (trend := self.trend(f, x, 0)) is not None:
            return f, trend
        if depth and (f, x, depth) not in self._proxies:
            # A search that has gone on too long gives up quietly, so that other methods get their turn.
            outer = self._deadline
            self._deadline = steps_left() - STEPS_PER_PROOF if outer is None else outer
            try:
                spend(4 * f.size)
                in_time = steps_left() > self._deadline
                self._proxies[f, x, depth] = self._quotient_proxy(f, x, depth) if in_time else None
            finally:
                self._deadline = outer
        return self._proxies.get((f, x, depth))

    def _turn_at_kink(self, f: Formula, x: str) -> tuple[Formula, int] | None:
        """A multiple of a kink between branches of opposite signs changes sign where they are switched."""
        for kink in (g for g in f.factors if g.op == "kink"):
            a, b, *branches = kink.args
            before, after = (self.sign(tree.replaced(f, kink, branch), 1) for branch in branches)
            if before and after == -before and (trend := self.trend(b - a, x, 1)):
                return (b - a) * before, trend * before
        return None

    def _quotient_proxy(self, f: Formula, x: str, depth: int) -> tuple[Formula, int] | None:
        if (turn := self._turn_at_kink(f, x)) is not None:
            return turn
        outside, polynomial = cleared(self._element(f))
        side = self.sign(spell(outside), depth - 1)
        if not side:
            return None
        groups = collect(polynomial * side, lambda atom: x in spell(atom**1).names)
        monomials = sorted(groups, key=lambda m: (len(m), signature(m)))
        like = common(self.sign(spell(term(m)) * spell(groups[m]), 0) for m in monomials)
        like = self._sign_at_worst(polynomial * side, x, depth) if like is None else like
        if like is not None:
            return tree.number(like), 0
        proxies = [
            tree.add(*(spell(term(m) * raised(pivot, -1)) * spell(groups[m]) for m in monomials))
            for pivot in dict.fromkeys([EMPTY, *monomials[:MOST_PIVOTS]])
            if all(atom.positive for atom, _ in pivot)
        ]
        for effort in range(depth):
            for proxy in proxies:
                trend = self._trend_by_slope(proxy, x, effort) if effort else self.trend(proxy, x, 0)
                if trend is not None:
                    return proxy, trend
        return None

    def _sign_at_worst(self, polynomial: Element, x: str, depth: int) -> Sign:
        """The sign of A·g + B for a monotone logarithm g, if it holds with g at its less favourable end."""
        for atom in sorted(polynomial.atoms(), key=lambda atom: atom.label):
            g, parts = spell(atom**1), collect(polynomial, partial(is_, atom))
            slope, rest = (spell(parts.pop(monomial, ZERO)) for monomial in (*(atom**1).terms, EMPTY))
            if (
                g.op == "log"
                and not parts
                and (side := self.sign(slope, 0))
                and (trend := self.trend(g, x, 0))
            ):
                least = substitute(g, {x: self.ranges[x][trend < 0]})
                if self.sign(slope * least + rest, depth) == side:
                    return side
        return None

    def _element(self, f: Formula) -> Element:
        """f in the ring, with everything that is not a sum, a product or a rational power for an atom."""
        match f.op, f.args:
            case "number", _:
                return lift(fmpq(*f.value.as_integer_ratio()))
            case "add", _ if not f.names.isdisjoint(self.ranges):
                return total(map(self._element, f.args))
            case "mul", _:
                return product(map(self._element, f.args))
            case "log", _ if not f.names.isdisjoint(self.ranges) and (apart := self._log_apart(f)):
                return self._element(apart)
            case "pow", (base, k) if k.op == "number" and (tree.is_whole(k) or self.sign(base, 0) == 1):
                inner, q = self._element(base), fmpq(*k.value.as_integer_ratio())
                if len(inner.terms) == 1 and tree.is_whole(k) and abs(q) <= atoms.LARGEST_EXPANDED_POWER:
                    ((monomial, c),) = inner
                    return atoms.monomial_power(monomial, int(q)) * fmpq(c) ** int(q)
                if inner and (self.sign(base, 0) == 1 or (tree.is_whole(k) and 0 < q <= 4)):
                    return atoms.positive_power(inner, q)
        return atoms.constant("formula", value=f, positive=f.op != "add" and self.sign(f, 0) == 1) ** 1

    def trend(self, f: Formula, x: str, depth: int = DEPTH) -> Sign:
        if x not in f.names or f.op == "symbol":
            return int(x in f.names)
        if (f, x, depth) not in self._trends:
            spend(20)
            self._trends[f, x, depth] = None
            found = shape.trend_by_shape(_Judge(self, x, depth), f)
            if found is None and depth:
                found = self._trend_by_slope(f, x, depth)
            self._trends[f, x, depth] = found
        return self._trends[f, x, depth]

    def slope(self, f: Formula, x: str) -> Formula | None:
        try:
            return derivative(self.pruned(f), x)
        except NotSmooth:
            return None

    def _trend_by_slope(self, f: Formula, x: str, depth: int) -> Sign:
        slope = self.slope(f, x)
        return None if slope is None else self.real.sign(slope, depth)

    def collected(self, f: Formula) -> Formula:
        return spell(self._element(f))

    def pruned(self, f: Formula) -> Formula:
        """f without the minima, maxima and absolute values that keep to one branch in the box."""

        def prune(g: Formula) -> Formula:
            if g.op in ("min", "max", "abs") and not g.names.isdisjoint(self.ranges) and len(g.args) <= 2:
                a, b = (g.args[0], -g.args[0]) if g.op == "abs" else g.args
                if (side := self.sign(a - b, 2)) is not None:
                    return a if (side >= 0) == (g.op != "min") else b
            return g

        return tree.transform(opened(f), prune)


class _Judge(NamedTuple):
    """A box as the rules of shape see it: with one moving variable, and one depth of proof."""

    box: Box
    x: str
    depth: int

    def sign(self, f: Formula) -> Sign:
        return self.box.sign(f, self.depth)

    def is_at_most(self, a: Formula, b: Formula) -> bool:
        return self.sign(b if a == tree.ZERO else self.difference(b, a)) in (0, 1)

    def difference(self, a: Formula, b: Formula) -> Formula:
        return self.box.collected(a - b) if a.names & b.names else a - b

    def is_integer(self, f: Formula) -> bool:
        return is_integer(f, self.box.whole)

    def moves(self, f: Formula) -> bool:
        return self.x in f.names

    def trend(self, f: Formula) -> Sign:
        return self.box.trend(f, self.x, self.depth)

    def inside(self, f: Formula) -> tuple[_Judge, Formula] | None:
        under = self.box.inside(f)
        return under and (self._replace(box=under[0]), under[1])
