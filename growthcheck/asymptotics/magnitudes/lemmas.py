"""From a formula to its magnitude: one two-sided lemma for each function, with absolute constants.

A lemma is used only if its side condition is proved. What no lemma fits is an opaque atom, with whatever
bounds it has.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from growthcheck.asymptotics.expander import is_quotable
from growthcheck.asymptotics.germs.field import Subsequence
from growthcheck.asymptotics.growth import growth
from growthcheck.asymptotics.magnitudes.algebra import bound, is_vague, least_of, logarithm, power, sharpened
from growthcheck.asymptotics.magnitudes.inequalities import ordered_sides
from growthcheck.asymptotics.magnitudes.ordering import Hypothesis
from growthcheck.asymptotics.magnitudes.side_conditions import (
    ABOVE_ONE,
    SideConditions,
    Signed,
    factors_of,
    partial_row,
)
from growthcheck.asymptotics.magnitudes.terms import (
    UNIT,
    Exp,
    Exponent,
    Letter,
    Magnitude,
    Opaque,
    Term,
    atoms_in,
    may_vanish,
    product,
    total,
)
from growthcheck.asymptotics.monotony import Box
from growthcheck.asymptotics.prover import Prover
from growthcheck.asymptotics.unknowns import FAST, SLOW, Choice, choices, explicit, is_definite
from growthcheck.asymptotics.work import Remembering, Undecided, spend
from growthcheck.formula import shape
from growthcheck.formula.conditions import Comparison, GrowthCondition
from growthcheck.formula.functions import definition
from growthcheck.formula.tree import (
    HALF,
    INFINITY,
    ONE,
    TWO,
    ZERO,
    E,
    Formula,
    N,
    add,
    call,
    difference,
    exp,
    is_endless,
    is_whole,
    log,
    mul,
    nodes,
    rebuild,
    symbol,
    with_own_index,
)


class Lemma(NamedTuple):
    """A rule with its side condition, and the magnitude that it gave."""

    rule: str
    estimator: Estimator
    terms: Magnitude


class Estimator(SideConditions, Remembering):
    """Magnitudes that are uniform in the `letters`, within their `bounds` and `orders`.

    `used` collects the lemmas, under the formulas that they estimate.
    """

    def __init__(
        self,
        prover: Prover,
        letters: frozenset[str],
        bounds: Sequence[Comparison] = (),
        orders: Sequence[GrowthCondition] = (),
    ) -> None:
        super().__init__(prover, letters, bounds, orders)
        self.used: dict[Formula, Lemma] = {}
        self._signed: dict[Formula, Signed] = {}
        stated: list[tuple[Formula, Formula, bool | None]]
        stated = [(small, large, None) for c in bounds for small, large, _ in ordered_sides(c)]
        stated += [(c.left, c.right, c.relation == "o") for c in orders]
        # Short facts, such as p ≥ 2, are the side conditions of the longer ones.
        for small, large, strict in sorted(stated, key=lambda fact: fact[0].size + fact[1].size):
            with suppress(Undecided), prover.oracle.closing():
                self.order = self.order.assuming(self._hypothesis(explicit(small), explicit(large), strict))
        self.used, self._signed = {}, {}

    def within(self, *bounds: Comparison, letters: Sequence[str] = ()) -> Estimator:
        """An estimator with more letters and bounds, which adds to the same list of lemmas."""
        inner = Estimator(self.prover, self.letters.union(letters), (*self.bounds, *bounds), self.orders)
        inner.used = self.used
        return inner

    def is_consistent(self) -> bool:
        """False if the bounds and orders contradict one another."""
        return self.pointwise.is_consistent() and self.order.is_consistent()

    def _hypothesis(self, small: Formula, large: Formula, strict: bool | None) -> Hypothesis:
        """What an O-statement, or with None an inequality, says of orders."""
        if strict is not None:
            return Hypothesis(self.signed(small).terms, self.signed(large).terms, strict)
        summands = [*large.summands, *(-g for g in small.summands)]
        below, above = list[Magnitude](), list[Magnitude]()
        for g in summands:
            sign, terms = self.signed(g)
            if sign is None and (-g).op == "log":
                below.append(logarithm(self.order, self.magnitude((-g).args[0])))
                above += [(UNIT,), logarithm(self.order, self.magnitude(1 / (-g).args[0]))]
            else:
                (below if sign == -1 else above).append(terms)
        return Hypothesis(total(below), total(above))

    def signed(self, f: Formula) -> Signed:
        if f not in self._signed:
            spend(10)
            self._signed[f] = self._by_rule(f)
        return self._signed[f]

    def _by_rule(self, f: Formula) -> Signed:
        if f.op == "number":
            return Signed(-1 if f.value < 0 else 1, (UNIT,) if f.value else ())
        if f == N or (f.op == "symbol" and f.value in self.letters):
            return Signed(1, (Letter(f) ** 1,))
        if self.is_fixed(f) and shape.is_positive(f, f.names - self.prover.real):
            return Signed(1, (UNIT,))
        if f.names.isdisjoint(self.letters) and not self._is_scale(f):
            return self._by_expansion(f)
        match f.op, f.args:
            case "mul", factors:
                signs, parts = zip(*map(self.signed, factors), strict=True)
                return Signed(shape.product(signs), self.order.pruned(product(parts), plainly=True))
            case "add", summands:
                return self._sum(f, summands)
            case "pow", (base, k):
                return self._power(base, k)
            case "abs", (u,):
                return Signed(1, self.signed(u).terms)
            case "log", (u,):
                return self._log(f, u)
        return Signed(1, self._of_positive_function(f))

    def _of_positive_function(self, f: Formula) -> Magnitude:
        match f.op, f.args:
            case "exp", (g,):
                return self._exp(g)
            case "max", args if any(self.signed(g).sign == 1 for g in args):
                positive = (g for g in args if not self.is_at_most(g, ZERO))
                return self.order.pruned(total(map(self.magnitude, positive)))
            case "min", args:
                with self.prover.oracle.closing():
                    return least_of(replace(self.order), *[self.magnitude(g) for g in args])
            case "ceil", (u,) if self.is_at_most(ZERO, u, strict=True):
                return self._lemma("Rounding up, for a positive argument", f, u + 1)
            case "floor", (u,) if self.is_at_least_one(u):
                return self._lemma("Rounding down, for an argument of at least 1", f, u)
            case "floor" | "ceil", (u,):
                return (Opaque(f, (), (UNIT, *self.magnitude(u)), self.magnitude(u), (UNIT,)) ** 1,)
            case "polygamma", (k, u) if k == ZERO and self.is_at_most(TWO, u):
                return self._lemma("The digamma function is like the logarithm, from 2 on", f, log(u))
            case "sauer", (d, n):
                return self._noted("Sauer's lemma, for d > 0", f, self._sauer(d, n))
            case "factorial" | "binomial", _ if self.is_at_least_one(f):
                return (Exp(f, size) ** 1 if (size := self._log_of_count(f)) else UNIT,)
            case "sum", _ if found := partial_row(f):
                return self._partial_row(f, *found)
            case "sum" | "integral", _:
                return self._total(with_own_index(f, self.letters))
        if (inner := definition(f)) is None:
            raise Undecided(*((f,) if is_quotable(f) else ("a term",)), " has no order that is uniform")
        return self.magnitude(inner)

    def _lemma(self, rule: str, f: Formula, like: Formula) -> Magnitude:
        return self._noted(rule, f, self.magnitude(like))

    def _noted(self, rule: str, f: Formula, terms: Magnitude) -> Magnitude:
        self.used.setdefault(f, Lemma(rule, self, terms))
        return terms

    def exponent(self, k: Formula) -> Exponent:
        if is_whole(k):
            return int(k.value)
        with self.prover.oracle.closing():
            found = next(self.prover.expanders()).germ(k)
        return 0 if self.order.is_nought(found) else found

    # Formulas in n alone.

    def _is_scale(self, f: Formula) -> bool:
        """Whether the lemmas read a formula in n as well as its expansion would, and sooner."""
        if f.op == "log":
            return f.args[0] == N or (f.args[0].op == "log" and self._is_scale(f.args[0]))
        return f.op == "mul" or (f.op == "pow" and self.is_fixed(f.args[1]))

    def _by_expansion(self, f: Formula) -> Signed:
        if f in (FAST, SLOW):
            return Signed(1, (Opaque(f, (UNIT,), None) ** 1,))
        found, sign = growth(self.prover, f), self.prover.sign(f)
        if found.relation == "unknown" and any(g.op == "integral" or is_endless(g) for g in nodes(f)):
            raise Undecided("a series or an integral was not shown to converge")
        if found.relation == "zero":
            return Signed(1, ())
        if found.relation == "log~" and found.tends_to == INFINITY and is_definite(f):
            return Signed(1, (Exp(f, self._by_expansion(log(f)).terms) ** 1,))
        scale = self._of_scale(found.scale) if found.scale and found.relation != "log~" else None
        if scale and found.relation in ("~", "Theta"):
            return Signed(sign, scale)
        low = scale if scale and found.relation in ("Omega", "omega") else ()
        return Signed(sign, (Opaque(call("abs", f), low, None if low else scale) ** 1,))

    def _of_scale(self, f: Formula) -> Magnitude:
        match f.op, f.args:
            case "mul", factors:
                return product(map(self._of_scale, factors))
            case "pow", (base, k) if self.is_fixed(k):
                return power(self.order, self._of_scale(base), self.exponent(k))
            case "pow", (base, k):
                return self._exp(k * log(base))
            case "exp", (g,):
                return self._exp(g)
        if f == N or self.is_fixed(f) or self._is_scale(f):
            return self.signed(f).terms
        return (Opaque(f, (UNIT,), None, is_plain=True) ** 1,)

    # Sums.

    def _sum(self, f: Formula, summands: Sequence[Formula]) -> Signed:
        """Terms of one sign add up. Others may be left out if they take away only a share."""
        fixed = [g for g in summands if g.names.isdisjoint(self.letters)]
        summands = [g for g in summands if g not in fixed] + [add(*fixed)] * bool(fixed)
        parts = [(g, *self.signed(g)) for g in summands]
        for side in (1, -1):
            main = total(terms for _, sign, terms in parts if sign == side)
            against = total(terms for _, sign, terms in parts if sign != side)
            if not against:
                return Signed(side, sharpened(self.order, self.order.pruned(main, plainly=True), _is_opaque))
            share = add(*(g for g, sign, _ in parts if sign == side)) * side / 1000
            if self.order.is_below(against, main, strict=True) or (
                self.order.is_below(against, main) and self.pointwise.is_at_most(share, f * side)
            ):
                return Signed(side, main)
        return self._difference(f, [Signed(sign, terms) for _, sign, terms in parts])

    def _difference(self, f: Formula, parts: list[Signed]) -> Signed:
        side = 1 if self.pointwise.is_at_most(ZERO, f) else -1 if self.pointwise.is_at_most(f, ZERO) else None
        size = call("abs", f) if side is None else f * side
        low = (UNIT,) if side and self.pointwise.is_at_most(ABOVE_ONE - 1, size) else ()
        high = total(terms for sign, terms in parts if side is None or sign != -side)
        whole = total(terms for sign, terms in parts if sign == (side or 1))
        rest = total(terms for sign, terms in parts if sign != (side or 1))
        return Signed(side, (Opaque(size, low, high, whole, rest, is_quotable(f)) ** 1,))

    # Sums and integrals.

    def _total(self, f: Formula) -> Magnitude:
        """Positive terms keep their order under a sum, and what is free of the index comes out of it."""
        (term, first, last), x = f.args, symbol(f.value)
        is_in_order = f.op == "sum" or last == INFINITY or self.is_at_most(first, last)
        if not (is_in_order and self.is_at_most(ZERO, first, strict=f.op == "sum")):
            raise Undecided(f"the range of the {f.op} was not shown to be positive")
        ends = [Comparison(first, "<=", x)] * (first != ZERO) + [Comparison(x, "<=", last)] * (
            last != INFINITY
        )
        parts = []
        for t in self.within(*ends, letters=[f.value]).magnitude(term):
            moving = t.only(lambda atom: atom.formula.holds(x) or bool(choices(atom.formula)))
            if any(map(is_vague, atoms_in([moving]))):
                raise Undecided(f"the terms of the {f.op} are only bounded")
            own = Formula(f.op, (moving.formula, first, last), f.value)
            is_firm = not may_vanish([moving])
            parts.append(product([self._outside(t / moving), self._in_one_letter(own, is_firm)]))
        return self._noted(f"The {f.op} of positive terms", f, total(parts))

    def _outside(self, t: Term) -> Magnitude:
        """A factor of a total, without the bounds that its atoms owe to the range not being empty."""
        has_bounds = any(isinstance(atom, Exp | Opaque) for atom in atoms_in([t]))
        return self.signed(t.formula).terms if has_bounds else (t,)

    def _in_one_letter(self, f: Formula, is_firm: bool) -> Magnitude:
        """A total in one letter is like its germ, but for a bounded stretch of that letter."""
        term, first, last = f.args
        name, *others = f.names & self.letters or [None]
        if name is None:
            return self.signed(f).terms
        if last.holds(N) and name not in last.names:
            whole, rest = (Formula(f.op, (term, start, INFINITY), f.value) for start in (first, last))
            full = self._in_one_letter(whole, is_firm)
            return (Opaque(f, (), full, full, self.signed(rest).terms) ** 1,)
        x = symbol(name)
        large = x if self.is_at_least_one(x) else 1 / x if self.is_at_most(x, ONE) else None
        if others or f.holds(N) or large is None or may_vanish(self.magnitude(first)):
            raise Undecided(f"the {f.op} has no order that is uniform")
        box = Box(self.prover, {name: (ONE, FAST) if large == x else (1 / FAST, ONE)})
        if not box.is_defined(f) or (term.holds(x) and not box.trend(f, name, 1)):
            raise Undecided(f"the {f.op} was not shown to stay finite in ", x)
        over_reals = Prover.inside(next(self.prover.expanders(Subsequence(0))))
        germ = growth(over_reals, f.at(x, large.at(x, N)))
        scale = germ.scale if germ.relation in ("~", "Theta") else None
        like = scale and self._positive_from_one(scale).at(N, large)
        # A germ such as exp(x/log x) may have a pole or a zero within the bounded stretch.
        if not (like and box.is_defined(like) and box.is_positive(like)):
            raise Undecided(f"the {f.op} has no order that is uniform")
        size = self.magnitude(like)
        is_long = last == INFINITY or (
            self.is_at_most(first, last) if f.op == "sum" and is_whole(first) else first == ZERO
        )
        if is_firm and is_long and (last == INFINITY or not may_vanish(self.magnitude(last))):
            return size
        return (Opaque(f, (), size, size, product([size, self.magnitude(1 / large)])) ** 1,)

    def _positive_from_one(self, scale: Formula) -> Formula:
        """A scale of the same order whose logarithmic factors do not vanish at 1."""
        if scale.op == "mul" or (scale.op == "pow" and self.is_fixed(scale.args[1])):
            return rebuild(scale, tuple(map(self._positive_from_one, scale.args)))
        return (
            log(E + self._positive_from_one(scale.args[0])) if scale.op == "log" and scale.holds(N) else scale
        )

    # Powers and exponentials.

    def _power(self, base: Formula, k: Formula) -> Signed:
        if not self.is_fixed(k):
            if not self.is_at_most(ZERO, base, strict=True):
                raise Undecided("the base of a power was not shown to be positive")
            return Signed(1, self._exp(k * log(base)))
        sign, terms = self.signed(base)
        if k.op == "number" and k.value.denominator == 1:
            sign = sign if k.value % 2 else 1
        else:
            sign, terms = 1, self.magnitude(base)
        if k.op == "number" and k.value < 0 and terms[1:]:
            # Once the sum is a denominator, a term that may vanish can no longer be bounded on its own.
            terms = sharpened(self.order, terms, _is_opaque)
        return Signed(sign, power(self.order, terms, self.exponent(k)))

    def _exp(self, g: Formula) -> Magnitude:
        """exp of a sum is a product, and constant factors of g become exponents."""
        if g.op == "add":
            return product(map(self._exp, g.args))
        factors = list(factors_of(g))
        constant = mul(*filter(self.is_fixed, factors))
        moving = [h for h in factors if not self.is_fixed(h)]
        if not moving:
            return (UNIT,)
        if sums := [h for h in moving if h.op == "add" and not choices(h)]:
            moving.remove(sums[0])
            return product(self._exp(mul(constant, summand, *moving)) for summand in sums[0].args)
        return power(self.order, self._exp_of_product(moving), self.exponent(constant))

    def _exp_of_product(self, factors: list[Formula]) -> Magnitude:
        g = mul(*sorted(factors, key=repr))
        if g.op == "log":
            return self.magnitude(g.args[0])
        sign, size = self.signed(g)
        with self.prover.oracle.closing():
            if replace(self.order).is_below(size, (UNIT,)):
                return (UNIT,)
        if sign is None:
            return (Opaque(exp(g), (), None, is_plain=is_quotable(g)) ** 1,)
        if thetas := [h for h in factors if h.op == "symbol" and isinstance(h.value, Choice)]:
            most = power(self.order, self._exp(mul(*(h for h in factors if h not in thetas))), sign)
            return (Opaque(exp(g * sign), (UNIT,), most) ** sign,)
        return (Exp(exp(g * sign), size) ** sign,)

    # Logarithms.

    def _log(self, f: Formula, u: Formula) -> Signed:
        if u.op in ("factorial", "binomial") and self.is_at_least_one(u):
            return Signed(1, self._log_of_count(u))
        if u.op == "exp" or (u.op == "pow" and self.is_at_most(ZERO, u.args[0], strict=True)):
            return self.signed(u.args[0] if u.op == "exp" else u.args[1] * log(u.args[0]))
        if u.op == "add" and u.args[-1] == ONE and self.is_at_most(ABOVE_ONE - 1, u):
            sign, small = self.signed(add(*u.args[:-1]))
            if sign == -1:
                return Signed(-1, self._noted("log(1 − x) is like −x, for x away from 1", f, small))
        for side, v in ((1, u), (-1, 1 / u)):
            if self.is_at_least_one(v):
                return Signed(side, self._log_from_one(f * side, v))
        sides = total(logarithm(self.order, self.magnitude(v)) for v in (u, 1 / u))
        return Signed(None, (Opaque(call("abs", f), (), sides, sides, (UNIT,), is_quotable(f)) ** 1,))

    def _log_from_one(self, f: Formula, u: Formula) -> Magnitude:
        """The logarithm f of a u ≥ 1, which near 1 is like u − 1."""
        large = logarithm(self.order, self.magnitude(u))
        if self.is_above_one(u):
            return self._noted("Logarithms, of a number that stays away from 1", f, large)
        factors = list(factors_of(u))
        if factors[1:] and all(map(self.is_at_least_one, factors)):
            return total(self.magnitude(log(g)) for g in factors)
        if u.op == "add" and u.args[-1] == ONE:
            small = self.magnitude(add(*u.args[:-1]))
            return self._noted("log(1 + x) is like x, for x ≤ 1", f, least_of(self.order, small, large))
        return (Opaque(log(mul(*factors)), (), large, large, (UNIT,), is_quotable(f)) ** 1,)

    def _log_of_count(self, f: Formula) -> Magnitude:
        if f.op == "factorial":
            (p,) = f.args
            if self.is_at_most(TWO, p):
                return self._lemma("Stirling's formula, from 2 on", log(f), p * log(p))
            most = self.magnitude(p * log(p + 1))
            return (Opaque(log(f), (), most, most, (UNIT,)) ** 1,)
        p, k = f.args
        rest = difference(p, k)
        for j in (k, rest):
            if self.is_at_least_one(j) and self.is_at_most(j, p * HALF):
                return self._lemma("Binomials, for 1 ≤ k ≤ N/2", log(f), _entropy(p, j))
        if self.is_at_least_one(k) and self.is_at_least_one(rest):
            like = call("min", _entropy(p, k), _entropy(p, rest))
            return self._lemma("Binomials, for 1 ≤ k ≤ N − 1", log(f), like)
        if not (most := self._sauer(k, p)):
            return ()
        # Below k = 1 the lower bound k·log(N/k) is short by no more than a constant.
        whole = most if self.is_at_most(k, p * HALF) else ()
        return self._noted(
            "Binomials, for 0 ≤ k ≤ N", log(f), (Opaque(log(f), (), most, whole, (UNIT,)) ** 1,)
        )

    def _partial_row(self, f: Formula, p: Formula, d: Formula) -> Magnitude:
        if not (self.is_at_least_one(d) and self.is_at_least_one(p)):
            raise Undecided("a sum of binomials was not shown to reach past its first term")
        return (Exp(f, self._noted("Sums of binomials, for d ≥ 1", log(f), self._sauer(d, p))) ** 1,)

    def _sauer(self, d: Formula, n: Formula) -> Magnitude:
        """d·log(e·n/d) up to d = n, and n from there on. It rises with d."""
        size, most = self.magnitude(d), self.magnitude(n)

        def at(size: Magnitude) -> Magnitude:
            if not size:
                return ()
            entropy = product([size, logarithm(self.order, product([most, power(self.order, size, -1)]))])
            with self.prover.oracle.closing():
                order = replace(self.order)
                return entropy if order.is_below(size, most) else least_of(order, entropy, most)

        if not (may_vanish(size) or any(map(is_vague, atoms_in(size)))):
            return at(size)
        high = most
        with suppress(Undecided):
            high = at(bound(self.order, size, 1, _is_opaque))
        return (Opaque(call("sauer", d, n), at(bound(self.order, size, -1, _is_opaque)), high) ** 1,)


def _is_opaque(atom: object) -> bool:
    return isinstance(atom, Opaque)


def _entropy(p: Formula, k: Formula) -> Formula:
    return k * log(E * p / k)
