"""Which magnitudes lie below which, for all sequences that some hypotheses allow.

Along an ultrafilter, the logarithms of orders form an ordered vector space, in which a product is a sum
and a sum a maximum. So a counterexample to X ≲ Y solves linear inequalities, and if they have no solution
there is none. The converse fails, so "not proved" never means "false".
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import permutations
from itertools import product as choices_of
from typing import NamedTuple

from flint import fmpq

from growthcheck.asymptotics import ring
from growthcheck.asymptotics.constants import atoms
from growthcheck.asymptotics.constants.normal import factorise
from growthcheck.asymptotics.magnitudes.simplex import EMPTY_SYSTEM, Clause, Row, System
from growthcheck.asymptotics.magnitudes.terms import (
    UNIT,
    VARIABLE,
    Atom,
    Exp,
    Exponent,
    Letter,
    Log,
    Magnitude,
    Opaque,
    Sum,
    Term,
    atoms_in,
    distinct,
    log_atom,
    lowest_terms,
    may_vanish,
    total,
)
from growthcheck.asymptotics.prover import Prover
from growthcheck.asymptotics.ring import Element
from growthcheck.asymptotics.unknowns import is_hidden
from growthcheck.asymptotics.work import Open, Remembering
from growthcheck.formula.tree import Unknown

EPSILON = fmpq(1, 1000)
"""A logarithm is below every power. One small power says enough of that."""


class Hypothesis(NamedTuple):
    """small = O(large); if `strict`, o."""

    small: Magnitude
    large: Magnitude
    strict: bool = False


@dataclass(frozen=True)
class Ordering(Remembering):
    """Comparisons within a prover's region of the parameters. The `letters` are the names that are free."""

    prover: Prover
    letters: frozenset[str]
    hypotheses: tuple[Hypothesis, ...] = ()
    _written: dict[Hashable, Clause] = field(default_factory=dict, compare=False)

    def assuming(self, *hypotheses: Hypothesis) -> Ordering:
        safe = (h for h in hypotheses if not may_both_vanish(h.small, h.large))
        return replace(self, hypotheses=(*self.hypotheses, *safe))

    def sign(self, k: Exponent) -> int:
        """The sign of an exponent. The user's parameters may be split for it; hidden constants may not."""
        if not isinstance(k, Element):
            return ring.signum(k)
        if not any(map(is_hidden, k.parameters)):
            return self.prover.oracle.sign(k)
        with self.prover.oracle.closing():
            return self.prover.oracle.sign(k)

    def leans_negative(self, k: Exponent) -> bool:
        """Whether an exponent is below 0, as far as that shows without a case split."""
        with suppress(Open), self.prover.oracle.closing():
            return self.sign(k) < 0
        return False

    def is_nought(self, k: Exponent) -> bool:
        """Whether an exponent is 0 throughout the region."""
        with suppress(Open), self.prover.oracle.closing():
            return self.sign(k) == 0
        return False

    def reciprocal(self, k: Exponent) -> Exponent:
        k, side = lowest_terms(k), self.sign(k)
        if not isinstance(k, Element):
            return 1 / fmpq(k)
        outside, factors = factorise(k)
        inverses = (atoms.positive_power(f * self.sign(f), -j) * self.sign(f) ** j for f, j in factors)
        ((monomial, q),) = outside
        if not all(atom.positive for atom, _ in monomial):
            return atoms.positive_power(k * side, -1) * side
        return ring.product([*inverses, atoms.monomial_power(monomial, -1)]) * (1 / fmpq(q))

    def is_spelled_out(self, t: Term) -> bool:
        return t.names.isdisjoint(self.letters)

    def size(self, t: Term) -> int | None:
        """For a term in n alone: 1 if it tends to infinity, −1 if to zero, 0 if it stays between."""
        depths = {atom: _depth(atom) for atom in t.powers}
        if None not in depths.values():
            fastest_first = sorted(t.powers, key=lambda atom: depths[atom] or 0)
            return next(filter(None, (self.sign(t.exponent(atom)) for atom in fastest_first)), 0)
        first, *others = self.prover.sizes(t.formula)
        if first and first[0] == first[1] and not others:
            return first[0]
        rest = t.only(lambda atom: not (self._explodes(atom) and self.sign(t.exponent(atom)) > 0))
        return 1 if rest != t and self.size(rest) in (0, 1) else None

    def _explodes(self, atom: Atom) -> bool:
        """Whether its logarithm shows that an atom tends to infinity, though it may have no expansion."""
        return isinstance(atom, Exp) and self.is_below((UNIT,), atom.size, strict=True)

    def is_below(self, small: Magnitude, large: Magnitude, *, strict: bool = False) -> bool:
        """Whether small = O(large), or o if strict, is proved."""
        return all(self.once(Ordering._prove, t, large, strict) for t in small)

    def is_level(self, a: Magnitude, b: Magnitude) -> bool:
        return self.is_below(a, b) and self.is_below(b, a)

    def is_plainly_below(self, small: Term, large: Term) -> bool:
        """The part of `is_below` that needs no search: atom by atom, with no case split."""
        ratio = small / large
        free = [(self._side(atom), k) for atom, k in ratio if _depth(atom) is None]
        if not all(side for side, _ in free):
            return False
        with suppress(Open), self.prover.oracle.closing():
            is_bounded = all(side * self.sign(k) < 0 for side, k in free)
            return is_bounded and self.size(ratio.only(lambda atom: _depth(atom) is not None)) != 1
        return False

    def pruned(self, terms: Sequence[Term], *, plainly: bool = False) -> Magnitude:
        """The terms without those that the others dominate. Parameters are split last, and only if needed."""
        kept = list(distinct(terms))
        for t in sorted(kept, key=lambda t: -len(t.powers)) if kept[1:] else ():
            if any(other is not t and self.is_plainly_below(t, other) for other in kept):
                kept.remove(t)
        if plainly or not kept[1:]:
            return tuple(kept)
        if all(t.formula.names <= self.letters | VARIABLE.formula.names for t in kept):
            return tuple(self._undominated(kept))
        with self.prover.tentative() as prover:
            return tuple(replace(self, prover=prover)._undominated(kept))

    def settled(self, terms: Sequence[Term]) -> Magnitude:
        """Like `pruned`, and with a case split where that leaves fewer terms."""
        return tuple(self._undominated(list(self.pruned(terms))))

    def _undominated(self, kept: list[Term]) -> list[Term]:
        for t in sorted(kept, key=lambda t: -t.formula.size) if kept[1:] else ():
            if self.is_below((t,), tuple(other for other in kept if other is not t)):
                kept.remove(t)
        return kept

    def is_consistent(self) -> bool:
        """False if the hypotheses contradict one another."""
        return self._known_of(()).is_satisfiable()

    def _side(self, atom: Atom) -> int:
        """1 if a hypothesis or its nature says that an atom is ≳ 1, −1 if ≲ 1, and else 0."""
        alone = (atom**1,)
        if isinstance(atom, Log | Exp) or atom == VARIABLE:
            return 1
        for small, large, _ in self.hypotheses:
            if (UNIT in small and large == alone) or (small == alone and large == (UNIT,)):
                return 1 if large == alone else -1
        return 0

    def _prove(self, t: Term, large: Magnitude, strict: bool) -> bool:
        if not strict and any(self.is_plainly_below(t, other) for other in large):
            return True
        ratios = [t / other for other in large]
        for ratio in filter(self.is_spelled_out, ratios):
            with suppress(Open):
                if self.size(ratio) in ((-1,) if strict else (-1, 0)) and not may_vanish(large):
                    return True
        if all(map(self.is_spelled_out, ratios)) and not may_vanish((t, *large)):
            return False
        denial = [self._any_of([(ratio, not strict)]) for ratio in ratios]
        return not self._known_of((t, *large)).with_clauses(denial).is_satisfiable()

    def _known_of(self, terms: Magnitude) -> System:
        """What is known of the atoms in these terms and in the hypotheses."""
        return self.once(Ordering._system, frozenset(a for a in atoms_in(terms) if not isinstance(a, Letter)))

    def _system(self, own: frozenset[Atom]) -> System:
        hypotheses = [*self.hypotheses, Hypothesis((UNIT,), (VARIABLE**1,), strict=True)]
        pending = sorted(own, key=lambda atom: (atom.label, type(atom).__name__))
        pending += atoms_in(total(h.small + h.large for h in hypotheses))
        seen: dict[Atom, None] = {}
        while pending:
            if (atom := pending.pop()) not in seen:
                seen[atom] = None
                hypotheses += (facts := list(_facts(atom)))
                pending += atoms_in(total(h.small + h.large for h in facts))
        logs = [atom for atom in seen if isinstance(atom, Log)]
        clauses = [
            *(self._kept(self._domination, a, h.large, h.strict) for h in hypotheses for a in h.small),
            *(self._kept(self._slowness, L) for L in logs),
            *(self._kept(self._monotony, a, b) for a, b in permutations(logs, 2)),
        ]
        return EMPTY_SYSTEM.with_clauses(clauses)

    def _kept(self, rule: Callable[..., Clause], *args: Hashable) -> Clause:
        """A clause is written once, for this ordering and all that assume more."""
        if (key := (rule.__name__, args)) not in self._written:
            self._written[key] = rule(*args)
        return self._written[key]

    def _domination(self, small: Term, large: Magnitude, strict: bool) -> Clause:
        return self._any_of(*([(t / small, strict)] for t in large))

    def _slowness(self, L: Log) -> Clause:
        """Either u and its logarithm are bounded, or the logarithm is unbounded and below a power of u."""
        return self._any_of(
            [(L.of**-1, False), (L**-1, False)], [(L**1, True), (L.of**EPSILON * L**-1, True)]
        )

    def _monotony(self, a: Log, b: Log) -> Clause:
        """log u outgrows log w only if u outgrows every power of w."""
        return self._any_of([(b**1 / a**1, False)], [(a.of**EPSILON / b.of, True)])

    def _any_of(self, *alternatives: list[tuple[Term, bool]]) -> Clause:
        """That in one alternative each term is ≳ 1; if marked, unbounded."""
        return [
            rows
            for alternative in alternatives
            for rows in choices_of(*(self._rows(t, strict) for t, strict in alternative))
        ]

    def _rows(self, t: Term, strict: bool) -> list[Row]:
        """Rational rows of which one must hold. A sum with parameters as weights has a large part."""
        powers = {atom: lowest_terms(k) for atom, k in t}
        if not any(isinstance(k, Element) for k in powers.values()):
            return [Row(powers, strict)]  # type: ignore[arg-type]
        with suppress(Open), self.prover.oracle.closing():
            return [Row(form, strict) for form in self._rational_parts(powers)]  # type: ignore[arg-type]
        return [Row({})]

    def _rational_parts(self, powers: dict[Atom, Exponent]) -> list[dict[Atom, ring.Rational]]:
        if len(powers) == 1:
            return [{atom: self.sign(k) for atom, k in powers.items()}]
        marks = {atoms.constant("parameter", value=Unknown("v", i)): atom for i, atom in enumerate(powers)}
        outside, factors = factorise(ring.total(mark**1 * powers[atom] for mark, atom in marks.items()))
        marked = [f for f, _ in factors if not f.atoms().isdisjoint(marks)]
        if len(marked) != 1:
            raise Open
        side = self.sign(ring.product([outside, *(f**j for f, j in factors if f is not marked[0])]))
        parts = ring.collect(marked[0], lambda atom: atom not in marks).items()
        return [
            {marks[mark]: q * side * self.sign(ring.term(weight)) for ((mark, _),), q in part}
            for weight, part in parts
        ]


@lru_cache(maxsize=1024)
def _depth(atom: Atom) -> int | None:
    """0 for n, 1 for log n, and so on; None for any other atom."""
    if not isinstance(atom, Log):
        return 0 if atom == VARIABLE else None
    (inner, k), *others = atom.of
    depth = None if others or k != 1 else _depth(inner)
    return None if depth is None else depth + 1


def may_both_vanish(small: Magnitude, large: Magnitude) -> bool:
    """Whether small ≲ large may read 0 ≲ 0, so that nothing can be cancelled in it."""
    return may_vanish(small) and (not large or may_vanish(large))


def _facts(atom: Atom) -> Iterator[Hypothesis]:
    alone = (atom**1,)
    match atom:
        case Log():
            yield Hypothesis((UNIT,), alone)
        case Sum():
            yield from (Hypothesis(atom.terms, alone), Hypothesis(alone, atom.terms))
        case Exp():
            logarithm, size = (log_atom(atom**1) ** 1,), (UNIT, *atom.size)
            yield from (Hypothesis((UNIT,), alone), Hypothesis(logarithm, size), Hypothesis(size, logarithm))
        case Opaque():
            yield from (Hypothesis(atom.low, alone), Hypothesis(atom.whole, alone + atom.rest))
            if atom.high:
                yield Hypothesis(alone, atom.high)
