"""The ring in which the engine computes: rational combinations of products of powers of atoms.

An element is exact. Like terms cancel as it is built, which settles most cancellation for free;
what is left is the business of the zero test and of the series.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from functools import reduce
from typing import Any, TypeAlias, TypeVar

from flint import fmpq

from growthcheck.asymptotics.work import spend

Rational: TypeAlias = int | fmpq
Monomial: TypeAlias = "frozenset[tuple[Atom, Rational]]"
Taylor: TypeAlias = "Callable[[Element, int, Rational], Element]"

T = TypeVar("T")

EMPTY: frozenset[Any] = frozenset()


class Role(Enum):
    COEFFICIENT = "a constant, a parameter or a bounded symbol, or a function of those"
    POWER = "a power of a scale"
    UNIT = "a function of an infinitesimal, tending to one"
    SMALL = "a function of an infinitesimal, tending to zero"


class Scale:
    """A function that tends to infinity, standing for its comparability class.

    One of higher `rank` outgrows every power of one of lower rank. The whole ranks are taken by the
    iterates of exp and log: n has rank 0, exp n rank 1, log n rank −1. The others keep their `log`.
    """

    __slots__ = ("atom", "log", "rank")

    def __init__(self, rank: float, log: Element | None = None) -> None:
        self.rank = rank
        self.log = log
        self.atom = Atom("power", (ONE,), label="~", role=Role.POWER, positive=True, scale=self)


class Atom:
    """An indeterminate that knows what it stands for: the function `kind` of its `args`.

    Atoms are interned by whoever makes them, and compared by identity. Only a `positive` one takes
    fractional exponents. `scale` is the fastest scale it involves, and `parameters` and `wobbles` are
    the parameters and bounded symbols under it. A function of an infinitesimal has `taylor(x, j, k)`,
    the j-th Taylor coefficient at x of its k-th power.
    """

    __slots__ = (
        "__weakref__", "args", "kind", "label", "parameters", "positive", "radicand", "role", "scale",
        "taylor", "value", "wobbles",
    )  # fmt: skip

    def __init__(
        self,
        kind: str,
        args: tuple[Element, ...] = (),
        *,
        label: str,
        role: Role = Role.COEFFICIENT,
        positive: bool = False,
        scale: Scale | None = None,
        value: Any = None,
        taylor: Taylor | None = None,
    ) -> None:
        self.kind, self.args, self.label, self.role = kind, args, label, role
        self.positive, self.scale, self.value, self.taylor = positive, scale, value, taylor
        self.radicand: int = value if kind == "radical" else 0
        self.parameters: frozenset[str] = frozenset((value,)) if kind == "parameter" else EMPTY
        self.wobbles: frozenset[Atom] = frozenset((self,)) if kind == "wobble" else EMPTY
        for arg in args:
            self.parameters |= arg.parameters
            self.wobbles |= arg.wobbles

    def __pow__(self, k: Rational) -> Element:
        if not self.radicand:
            return Element({frozenset(((self, k),)): 1}) if k else ONE
        whole = floor(k)
        rest = frozenset(((self, k - whole),)) if k != whole else EMPTY
        return Element({rest: tidy(fmpq(self.radicand) ** whole)})


def floor(q: Rational) -> int:
    return int(q.numerator // q.denominator)


def tidy(q: Rational) -> Rational:
    """q as an int if it is whole, since those are quicker to hash."""
    return q if isinstance(q, int) or q.q != 1 else int(q)


def magnitude(q: Rational) -> Rational:
    return -q if q < 0 else q


def signum(q: Rational) -> int:
    return 0 if not q else 1 if q > 0 else -1


def times(a: Monomial, b: Monomial) -> tuple[Monomial, int]:
    """The product of two monomials, and the integer that their radicals give up."""
    powers, carry, merged = dict(a), 1, False
    for atom, k in b:
        if atom in powers:
            merged = True
            k += powers.pop(atom)
            if atom.radicand and k >= 1:
                k, carry = k - 1, carry * atom.radicand
            if not k:
                continue
        powers[atom] = k
    return frozenset(powers.items()) if merged else a | b, carry


class Element:
    """A finite sum. `terms` maps monomials to non-zero rationals and is never changed."""

    __slots__ = ("_key", "_survey", "memo", "terms")

    def __init__(self, terms: dict[Monomial, Rational]) -> None:
        self.terms = terms
        self._key: frozenset[tuple[Monomial, Rational]] | None = None
        self._survey: tuple[Scale | None, frozenset[str], frozenset[Atom]] | None = None
        self.memo: Any = None

    def _surveyed(self) -> tuple[Scale | None, frozenset[str], frozenset[Atom]]:
        scale, parameters, wobbles = None, EMPTY, EMPTY
        for monomial in self.terms:
            for atom, _ in monomial:
                if atom.scale is not None and (scale is None or atom.scale.rank > scale.rank):
                    scale = atom.scale
                if atom.parameters:
                    parameters |= atom.parameters
                if atom.wobbles:
                    wobbles |= atom.wobbles
        self._survey = scale, parameters, wobbles
        return self._survey

    @property
    def scale(self) -> Scale | None:
        """The fastest scale involved; None for a coefficient."""
        return (self._survey or self._surveyed())[0]

    @property
    def parameters(self) -> frozenset[str]:
        return (self._survey or self._surveyed())[1]

    @property
    def wobbles(self) -> frozenset[Atom]:
        """The bounded symbols involved. An element without any is *steady*."""
        return (self._survey or self._surveyed())[2]

    @property
    def key(self) -> frozenset[tuple[Monomial, Rational]]:
        if self._key is None:
            self._key = frozenset(self.terms.items())
        return self._key

    @property
    def rational(self) -> Rational | None:
        """The value, if it is plainly rational."""
        return None if len(self.terms) > 1 else self.terms.get(EMPTY) if self.terms else 0

    def atoms(self) -> set[Atom]:
        return {atom for monomial in self.terms for atom, _ in monomial}

    def __iter__(self) -> Iterator[tuple[Monomial, Rational]]:
        return iter(self.terms.items())

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __add__(self, other: Element | Rational) -> Element:
        return total((self, lift(other))) if other else self

    __radd__ = __add__

    def __neg__(self) -> Element:
        return Element({monomial: -q for monomial, q in self.terms.items()})

    def __sub__(self, other: Element | Rational) -> Element:
        return self + -other

    def __rsub__(self, other: Rational) -> Element:
        return -self + other

    def __mul__(self, other: Element | Rational) -> Element:
        if not isinstance(other, Element):
            if other == 1:
                return self
            return Element({monomial: q * other for monomial, q in self.terms.items()}) if other else ZERO
        if self is ONE or other is ONE:
            return other if self is ONE else self
        terms: dict[Monomial, Rational] = {}
        for a, p in self.terms.items():
            spend(len(other.terms) * (1 + len(a) // 2))
            for b, q in other.terms.items():
                monomial, carry = times(a, b) if a and b else (a or b, 1)
                q = p * q if carry == 1 else p * q * carry
                if monomial in terms and not (q := q + terms.pop(monomial)):
                    continue
                terms[monomial] = q
        return Element(terms)

    __rmul__ = __mul__

    def __pow__(self, k: int) -> Element:
        """A natural power, multiplied out."""
        if k < 2:
            return self if k else ONE
        root = self ** (k // 2)
        spend(sum(fmpq(q).height_bits() for _, q in root) // 64)
        return root * root * self if k % 2 else root * root

    def __repr__(self) -> str:
        return " + ".join(f"{fmpq(q)}{signature(monomial)}" for monomial, q in ordered(self)) or "0"


ZERO, ONE = Element({}), Element({EMPTY: 1})


def lift(x: Element | Rational) -> Element:
    return x if isinstance(x, Element) else Element({EMPTY: x}) if x else ZERO


def term(monomial: Monomial, q: Rational = 1) -> Element:
    return Element({monomial: q})


def total(summands: Iterable[Element]) -> Element:
    terms: dict[Monomial, Rational] = {}
    for summand in summands:
        if not terms:
            terms.update(summand.terms)
            continue
        for monomial, q in summand.terms.items():
            if monomial in terms and not (q := q + terms.pop(monomial)):
                continue
            terms[monomial] = q
    spend(1 + len(terms) // 8)
    return Element(terms)


def product(factors: Iterable[Element]) -> Element:
    result = ONE
    for factor in factors:
        result = result * factor
    return result


def balanced(multiply: Callable[[T, T], T], factors: list[T]) -> T:
    """A long product by halves, which keeps both its work and its depth small."""
    half = len(factors) // 2
    return (
        multiply(balanced(multiply, factors[:half]), balanced(multiply, factors[half:]))
        if half
        else factors[0]
    )


def raised(monomial: Monomial, k: Rational) -> Element:
    """A monomial to a rational power, which must be whole unless its atoms are positive."""
    if k and not any(atom.radicand for atom, _ in monomial):
        return term(frozenset([(atom, tidy(e * k)) for atom, e in monomial]))
    return product(atom ** tidy(e * k) for atom, e in monomial)


def collect(f: Element, chosen: Callable[[Atom], object]) -> dict[Monomial, Element]:
    """f as a polynomial in the chosen atoms: each monomial in them, with its coefficient."""
    groups: dict[Monomial, dict[Monomial, Rational]] = {}
    for monomial, q in f:
        part = frozenset([factor for factor in monomial if chosen(factor[0])])
        groups.setdefault(part, {})[monomial - part] = q
    return {part: Element(terms) for part, terms in groups.items()}


def factors_of(monomial: Monomial) -> list[tuple[Atom, Rational]]:
    """The factors, in an order that is the same in every process."""
    return sorted(monomial, key=lambda factor: factor[0].label)


def signature(monomial: Monomial) -> str:
    return "".join([f"·{atom.label}^{fmpq(k)}" for atom, k in factors_of(monomial)])


def ordered(f: Element) -> list[tuple[Monomial, Rational]]:
    """The terms, in an order that is the same in every process, the rational one last."""
    return sorted(f, key=lambda t: signature(t[0]) or "…") if len(f.terms) > 1 else list(f)


def gcd(numbers: Iterable[Rational]) -> Rational:
    """The positive rational by which these must be divided to become coprime integers."""
    return tidy(reduce(fmpq.gcd, map(fmpq, numbers), fmpq(0)))


def content(f: Element) -> Rational:
    return gcd(f.terms.values())


def primitive(f: Element) -> tuple[Rational, Element]:
    """Non-zero f as q·g, where g is the same for all rational multiples of f."""
    q = content(f) * signum(ordered(f)[0][1])
    return q, f if q == 1 else Element({monomial: tidy(fmpq(p) / q) for monomial, p in f})
