"""The state of one expansion: its scales, its atoms, and the subsequence on which it is valid."""

from __future__ import annotations

from collections.abc import Hashable
from enum import Enum
from fractions import Fraction
from operator import attrgetter
from typing import Any, NamedTuple

from growthcheck.asymptotics.constants.oracle import Oracle
from growthcheck.asymptotics.constants.ranges import firm_sign
from growthcheck.asymptotics.readback import FAR, LOG_STAR
from growthcheck.asymptotics.ring import (
    EMPTY,
    Atom,
    Element,
    Monomial,
    Rational,
    Role,
    Scale,
    Taylor,
    product,
    signum,
    term,
)
from growthcheck.formula.tree import Formula

Exponent = Rational | Element

_RANK = attrgetter("rank")
_ITERATES: dict[int, Scale] = {}


def iterate(rank: int) -> Scale:
    """The scale exp(exp(…n)) of this whole rank."""
    return _ITERATES.get(rank) or _ITERATES.setdefault(rank, Scale(rank))


N = iterate(0).atom ** 1
TINY = iterate(2 * FAR).atom ** -1
"""Below any positive sequence in sight. It bounds only what is known not to be zero."""


def is_smooth(rank: float) -> bool:
    """Whether a scale is an ordinary function: not log* n, nor one of the unnamed slow and fast ones."""
    return abs(rank) < -LOG_STAR // 2


def is_differentiable(f: Element) -> bool:
    scales = [(atom, atom.scale) for atom in f.atoms() if atom.scale]
    inner = (scale.log if atom.kind == "power" else atom.args[0] for atom, scale in scales)
    return all(is_smooth(scale.rank) for _, scale in scales) and all(is_differentiable(g) for g in inner if g)


def log_of(scale: Scale) -> Element:
    return iterate(int(scale.rank) - 1).atom ** 1 if scale.log is None else scale.log


class Rule(Enum):
    SUM = "summing"
    STIRLING = "Stirling's formula"
    EULER_MACLAURIN = "the Euler-Maclaurin formula"
    ROUNDING = "rounding changes x by O(1)"
    BRANCH = "one branch of a min or max wins in the end"
    WAVE = "sines and signs are bounded"
    TAYLOR = "log(1 + x) = x + O(x²)"
    SQUEEZE = "squeezing between bounds"


class Term(NamedTuple):
    """coefficient · monomial, the monomial being a product of powers of scales."""

    coefficient: Element
    monomial: Monomial

    @property
    def element(self) -> Element:
        return self.coefficient * term(self.monomial) if self.monomial else self.coefficient


class Subsequence(NamedTuple):
    """The n ≡ residue (mod modulus); with a `phase`, those along which its fractional part nears `angle`.

    The modulus 0 stands for all real n.
    """

    modulus: int = 1
    residue: int = 0
    phase: Formula | None = None
    angle: Fraction | int = 0


class Field:
    """Elements of different fields must not meet, since the order of scales depends on the oracle.

    As it works, a field notes what a finer look could use: the `periods` of terms that it could only
    bound, the `phases` whose fractional parts it took, and whether it `assumed` a term to be defined.
    For derivations it notes the `rules` that it applied.
    """

    def __init__(self, oracle: Oracle, along: Subsequence) -> None:
        self.oracle, self.along = oracle, along
        self.bands: dict[int, list[Scale]] = {}
        self.periods: set[int] = set()
        self.phases: list[Element] = []
        self.assumed = False
        self.rules: set[Rule] = set()
        self.memo: dict[Hashable, Any] = {}
        self._atoms: dict[Hashable, Atom] = {}
        self._exponents: dict[Monomial, dict[Scale, Exponent]] = {EMPTY: {}}
        self._orders: dict[tuple[Monomial, Monomial], int] = {}
        self._slow = 1

    def _atom(self, key: Hashable, kind: str, args: tuple[Element, ...] = (), **facts: Any) -> Atom:
        """The atom that goes by this key. Labels follow the order of making."""
        if key not in self._atoms:
            self._atoms[key] = Atom(kind, args, label=f"~{len(self._atoms):05}", **facts)
        return self._atoms[key]

    def wobble(self, key: Hashable) -> Element:
        """The bounded symbol, in [0, 1], that goes by this key."""
        return self._atom(("wobble", key), "wobble") ** 1

    def function(self, kind: str, x: Element, role: Role, taylor: Taylor, name: Hashable = None) -> Atom:
        """The atom for a function of x, where x tends to zero (or to one, for a power or a logarithm)."""
        key, positive = (kind, name, x.key), role is Role.UNIT
        return self._atom(key, kind, (x,), role=role, positive=positive, scale=x.scale, taylor=taylor)

    def power(self, scale: Scale, exponent: Element) -> Element:
        """A scale to the power of a coefficient: one atom for each of its monomials."""
        return product((self._power_atom(scale, m) if m else scale.atom) ** q for m, q in exponent)

    def _power_atom(self, scale: Scale, k: Monomial) -> Atom:
        return self._atom((scale, k), "power", (term(k),), role=Role.POWER, positive=True, scale=scale)

    def vanishing(self) -> Element:
        """A positive null sequence that bounds every null sequence met so far."""
        self._slow += 1
        return iterate(-FAR * (self._slow + 1000)).atom ** -1

    def exponents(self, monomial: Monomial) -> dict[Scale, Exponent]:
        """The exponent of each scale in a product of powers of scales."""
        found = self._exponents.get(monomial)
        if found is None:
            found = self._exponents[monomial] = {}
            for atom, k in monomial:
                assert atom.scale is not None
                part = k if atom is atom.scale.atom else atom.args[0] * k
                found[atom.scale] = found[atom.scale] + part if atom.scale in found else part
        return found

    def sign(self, c: Exponent) -> int:
        """The firm sign of a coefficient."""
        return firm_sign(self.oracle, c) if isinstance(c, Element) else signum(c)

    def compare(self, a: Monomial, b: Monomial = EMPTY) -> int:
        """1, 0 or −1 as a/b tends to infinity, is 1, or tends to zero."""
        found = 0 if a == b else self._orders.get((a, b))
        if found is None:
            found = self._orders[a, b] = self._compared(a, b)
        return found

    def _compared(self, a: Monomial, b: Monomial) -> int:
        ours, theirs = self.exponents(a), self.exponents(b)
        for scale in sorted({**ours, **theirs}, key=_RANK, reverse=True):
            if sign := self.sign(ours.get(scale, 0) - theirs.get(scale, 0)):
                return sign
        return 0
