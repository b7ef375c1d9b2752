"""A magnitude is a sum of terms, and a term a product of powers of atoms, with no constant factor.

Up to a constant a sum is its largest term, so (a + b)^k is a^k + b^k, and a minimum is 1/(1/a + 1/b).
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

from flint import fmpq

from growthcheck.asymptotics.constants.normal import simplified
from growthcheck.asymptotics.readback import rational, spell_constant
from growthcheck.asymptotics.ring import Element, Rational
from growthcheck.asymptotics.work import spend
from growthcheck.formula.precision import cached_property
from growthcheck.formula.tree import E, Formula, N, add, log, mul

Exponent: TypeAlias = "Rational | Element"
Magnitude: TypeAlias = "tuple[Term, ...]"


@dataclass(frozen=True, eq=False)
class Atom:
    """A sequence that is never negative. Its `formula` is of its order, and tells it from the others."""

    formula: Formula

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Atom) and type(self) is type(other) and self.formula == other.formula
        )

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash(self.formula)

    def __pow__(self, k: Exponent) -> Term:
        return Term({self: k})

    @property
    def label(self) -> str:
        return _label(self.formula)

    @property
    def parts(self) -> Magnitude:
        """The terms that it is a function of."""
        return ()


@lru_cache(maxsize=1024)
def _label(f: Formula) -> str:
    return repr(f)


class Letter(Atom):
    """n, a free letter, or a variable in its range."""


@dataclass(frozen=True, eq=False)
class Log(Atom):
    """max(1, log u), which no constant factor of u can change by more than one of its own."""

    of: Term

    @property
    def parts(self) -> Magnitude:
        return (self.of,)


@dataclass(frozen=True, eq=False)
class Sum(Atom):
    """Several terms under a negative exponent."""

    terms: Magnitude

    @property
    def parts(self) -> Magnitude:
        return self.terms


@dataclass(frozen=True, eq=False)
class Exp(Atom):
    """exp g, for a g ≥ 0 of this `size`. Constants matter in g, so it is kept exactly."""

    size: Magnitude


@dataclass(frozen=True, eq=False)
class Opaque(Atom):
    """Something of which only bounds are known; `high` is None if it has none.

    With the `rest` it makes up the `whole`, as p − s and s make up p. One that `is_plain` may be shown.
    """

    low: Magnitude
    high: Magnitude | None
    whole: Magnitude = ()
    rest: Magnitude = ()
    is_plain: bool = False


class Term:
    """Atoms with their exponents, which may hold parameters."""

    def __init__(self, powers: Mapping[Atom, Exponent]) -> None:
        self.powers = {atom: _plain(k) if type(k) is Element else k for atom, k in powers.items() if k}

    @cached_property
    def _key(self) -> frozenset[tuple[Atom, object]]:
        # FLINT's rationals are slow to hash.
        return frozenset(
            [
                (a, k.key if isinstance(k, Element) else (int(k.numerator), int(k.denominator)))
                for a, k in self.powers.items()
            ]
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Term) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __iter__(self) -> Iterator[tuple[Atom, Exponent]]:
        return iter(self.powers.items())

    def __mul__(self, other: Term) -> Term:
        spend(2)
        own = self.powers
        if not (own and other.powers):
            return self if own else other
        return Term(own | {atom: own.get(atom, 0) + k for atom, k in other.powers.items()})

    def __pow__(self, k: Exponent) -> Term:
        if k == 1:
            return self
        return Term({atom: j * k for atom, j in self.powers.items()})

    def __truediv__(self, other: Term) -> Term:
        spend(2)
        own = self.powers
        return Term(own | {atom: own.get(atom, 0) - k for atom, k in other.powers.items()})

    def exponent(self, atom: Atom) -> Exponent:
        return self.powers.get(atom, 0)

    def only(self, chosen: Callable[[Atom], bool]) -> Term:
        return Term({atom: k for atom, k in self.powers.items() if chosen(atom)})

    def without(self, atom: Atom) -> Term:
        return self.only(atom.__ne__)

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset().union(*(atom.formula.names for atom in self.powers))

    @cached_property
    def formula(self) -> Formula:
        factors = sorted(self, key=lambda factor: factor[0].label)
        return mul(*(atom.formula ** written_exponent(k) for atom, k in factors))

    def __repr__(self) -> str:
        return repr(self.formula)


def _plain(k: Exponent) -> Exponent:
    return k if not isinstance(k, Element) or k.rational is None else k.rational


def lowest_terms(k: Exponent) -> Exponent:
    return _plain(simplified(k)) if isinstance(k, Element) else k


def written_exponent(k: Exponent) -> Formula:
    return spell_constant(k) if isinstance(k, Element) else rational(fmpq(k))


UNIT = Term({})
VARIABLE = Letter(N)


def log_atom(u: Term) -> Log:
    return Log(log(E + u.formula), u)


def sum_atom(terms: Magnitude) -> Sum:
    ordered = tuple(sorted(terms, key=repr))
    return Sum(add(*(t.formula for t in ordered)), ordered)


def distinct(terms: Sequence[Term]) -> Magnitude:
    # Most magnitudes have one term, and to hash it is dear.
    return tuple(dict.fromkeys(terms) if len(terms) > 1 else terms)


def total(magnitudes: Iterable[Magnitude]) -> Magnitude:
    return distinct([t for terms in magnitudes for t in terms])


def product(magnitudes: Iterable[Magnitude]) -> Magnitude:
    found: Magnitude = (UNIT,)
    for terms in magnitudes:
        found = distinct([a * b for a in found for b in terms])
    return found


def atoms_in(terms: Iterable[Term]) -> Iterator[Atom]:
    """The atoms of some terms, and those inside them."""
    for t in terms:
        for atom in t.powers:
            yield atom
            yield from atoms_in(atom.parts)


def may_vanish(terms: Iterable[Term]) -> bool:
    """Whether an atom of these terms, or one inside it, may be 0."""
    return any(isinstance(atom, Opaque) and not atom.low for atom in atoms_in(terms))
