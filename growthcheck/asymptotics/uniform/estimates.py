"""A quantity in free letters, and its growth."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from growthcheck.answers.base import Verdict
from growthcheck.answers.formulas import Growth
from growthcheck.asymptotics import predicates
from growthcheck.asymptotics.growth import exact_order
from growthcheck.asymptotics.magnitudes import optima
from growthcheck.asymptotics.magnitudes.algebra import least_of, power
from growthcheck.asymptotics.magnitudes.lemmas import Estimator
from growthcheck.asymptotics.magnitudes.optima import Bracket, Move, ranging
from growthcheck.asymptotics.magnitudes.terms import UNIT, Magnitude, product
from growthcheck.asymptotics.magnitudes.writing import written
from growthcheck.asymptotics.prover import Prover
from growthcheck.asymptotics.unknowns import varies
from growthcheck.asymptotics.work import Open, attempt
from growthcheck.errors import InputError
from growthcheck.formula.conditions import Comparison, Domain
from growthcheck.formula.precision import cached_property
from growthcheck.formula.prose import say
from growthcheck.formula.shape import is_positive
from growthcheck.formula.tree import INFINITY, ONE, TWO, ZERO, Formula, N, call, symbol


def estimator(prover: Prover, domain: Domain) -> Estimator:
    """The estimator for a domain's free letters. Assumptions that plainly allow no sequence are refused."""
    e = Estimator(prover, frozenset(domain.free), domain.bounds, domain.orders)
    if not (e.is_consistent() and _has_room(e)):
        raise InputError("the assumptions cannot all hold (a free letter is positive)")
    return e


def _has_room(e: Estimator) -> bool:
    """False where the parameters put the start of a chain, as in n^a ≤ p ≤ q ≤ n, above its end."""
    links = [(small, large, True) for small, large, _ in e.pointwise.facts]
    links += [(c.left, c.right, False) for c in e.orders]

    def is_given(f: Formula) -> bool:
        return f.names.isdisjoint(e.letters) and not f.is_free

    def ends(start: Formula, is_exact: bool, seen: set[Formula]) -> Iterator[tuple[Formula, bool]]:
        """The given formulas above the start, each with whether all the links to it are inequalities."""
        for small, large, is_inequality in links:
            if small != start or large in seen:
                continue
            seen.add(large)
            if is_given(large):
                yield large, is_exact and is_inequality
            else:
                yield from ends(large, is_exact and is_inequality, seen)

    for low in dict.fromkeys(small for small, _, _ in links if is_given(small)):
        for high, is_exact in ends(low, True, set()):
            names = low.names | high.names
            if names - N.names and (is_exact or is_positive(low, names - e.prover.real)):
                test = predicates.is_at_most if is_exact else predicates.is_big_o
                if e.prover.decide(test, low, high) is Verdict.NO:
                    return False
    return True


@dataclass(frozen=True)
class Estimate:
    """The size of a quantity, its weak `sign` if that is known, and its `formula` if it has one."""

    e: Estimator
    bracket: Bracket
    sign: int | None = 1
    formula: Formula | None = None

    @staticmethod
    def of(e: Estimator, f: Formula, moves: Sequence[Move] = ()) -> Estimate:
        """For an explicit formula, or its optimum over some variables, the innermost first."""
        if moves:
            found = optima.optimum(ranging(e, [span for span, _ in moves]), f, moves)
            return Estimate(e, _nameable(found if found.is_tight else _with_middle(e, f, moves, found)))
        sign, terms = e.signed(f)
        return Estimate(e, _nameable(optima.settled(e, optima.bracket(e, terms))), sign, f)

    def scaled(self, factor: Formula, k: Formula = ONE) -> Estimate:
        """The estimate of (factor·self)^k, for a positive factor in n alone and a number k > 0."""
        e = self.e

        def image(terms: Magnitude) -> Magnitude:
            return power(e.order, product([terms, e.magnitude(factor)]), e.exponent(k))

        low, high = self.bracket
        formula = self.formula and (factor * self.formula) ** k
        return replace(self, bracket=Bracket(image(low), high and image(high)), formula=formula)

    def above_the_lesser(self, *others: Estimate) -> Estimate:
        """The estimate of a quantity that is also known to be at least the least of these."""
        if not all(other.bracket.low for other in others):
            return self
        low = least_of(self.e.order, *(other.bracket.low for other in others))
        return replace(
            self, bracket=optima.settled(self.e, Bracket(self.bracket.low + low, self.bracket.high))
        )

    @cached_property
    def ends(self) -> tuple[Formula, Formula | None]:
        """Formulas whose orders lie below and above it, as near as can be had at little cost."""
        low, high = self.bracket
        if self.bracket.is_tight:
            return (written(self.e, low),) * 2
        if self.formula:
            return self.formula, self.formula
        return written(self.e, low), None if high is None else written(self.e, high)

    @cached_property
    def growth(self) -> Growth:
        """Its order for all allowed sequences, from one side only if the other is not proved."""
        low, high = self.bracket
        if high == ():
            return Growth(relation="zero", term=ZERO, tends_to=ZERO)
        if not (terms := high or low):
            return Growth(relation="unknown", reason=say("no bound was found that holds for all sequences"))
        relation = "Theta" if self.bracket.is_tight else "O" if high else "Omega"
        scale = self.ends[0] if self.bracket.is_tight else written(self.e, terms)
        if scale.names.isdisjoint(self.e.letters):
            scale = exact_order(self.e.prover, scale).scale or scale
        return Growth(relation=relation, scale=scale, tends_to=self._limit())

    def _limit(self) -> Formula | str:
        low, high = self.bracket
        with suppress(Open):
            if high and self.e.order.is_below(high, (UNIT,), strict=True):
                return ZERO
            if self.sign and self.e.order.is_below((UNIT,), low, strict=True):
                return INFINITY if self.sign > 0 else -INFINITY
        return "unknown"


def _nameable(found: Bracket) -> Bracket:
    """The bracket without the terms that have a hidden constant in an exponent."""
    low, high = (tuple(t for t in terms or () if not varies(t.formula)) for terms in found)
    return Bracket(low, high if high == found.high else None)


def _with_middle(e: Estimator, f: Formula, moves: Sequence[Move], found: Bracket) -> Bracket:
    """A maximum over 1..M is at least the value half way, where a binomial peaks; unless M is below 2."""
    (span, sense), *others = moves
    if not others and sense < 0 and span.whole and span.low == ONE and span.high != INFINITY and found.high:
        top = span.high.args[0] if span.high.op == "floor" else span.high
        long, short = (e.within(Comparison(top, relation, TWO)) for relation in (">=", "<="))
        with attempt():
            there = optima.bracket(long, long.magnitude(f.at(symbol(span.name), call("floor", top / 2)))).low
            if long.order.is_below(found.high, found.low + there) and (
                e.is_at_most(TWO, top) or short.order.is_below(found.high, found.low)
            ):
                return Bracket(found.high, found.high)
    return found
