"""The sign oracle: every "is this zero, and if not which sign" about a steady coefficient ends here.

When parameters leave a sign open, the oracle picks one, remembers it, and queues an oracle for each of
the others. Running a computation under every queued oracle covers all values of the parameters.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from math import lcm, prod
from typing import Any

from flint import fmpq, fmpq_poly

from growthcheck.asymptotics.constants import atoms
from growthcheck.asymptotics.constants.balls import exponentiated, logarithmic, numeric_sign
from growthcheck.asymptotics.constants.linear import Fact, Signs, feasible, related, shadow
from growthcheck.asymptotics.constants.normal import LARGEST_DEGREE, factorise
from growthcheck.asymptotics.readback import spell
from growthcheck.asymptotics.ring import (
    EMPTY,
    ZERO,
    Element,
    collect,
    factors_of,
    gcd,
    raised,
    signum,
    term,
    tidy,
)
from growthcheck.asymptotics.work import Open, Undecided
from growthcheck.formula.precision import working_precision
from growthcheck.formula.tree import Formula

ONLY = {sign: frozenset({sign}) for sign in (-1, 0, 1)}


class Impossible(Exception):
    """The oracle's facts have no solution, so there is nothing to compute."""


class Oracle:
    """Signs, within one region of the parameters that it `owns`; the others are left to its `parent`.

    `facts` is what is known in the region, `path` the choices that led to it, and `values` the
    parameters that an equation among those has eliminated. A closed oracle makes no more choices.
    One that is not `exact` may queue regions that are empty for some values of the parent's parameters.
    """

    def __init__(
        self, owns: Callable[[str], bool], parent: Oracle | None = None, *, exact: bool = True
    ) -> None:
        self.owns, self.parent, self.exact = owns, parent, exact
        self.facts: list[Fact] = []
        self.path: list[Fact] = []
        self.values: dict[str, Formula] = {}
        self.queue: list[Oracle] = [self]
        self.closed = False
        self._signs: dict[Any, int] = {}

    def lineage(self) -> Iterator[Oracle]:
        yield self
        if self.parent:
            yield from self.parent.lineage()

    @contextmanager
    def closing(self) -> Iterator[None]:
        """For work that is not worth a case split."""
        before = {oracle: oracle.closed for oracle in self.lineage()}
        try:
            for oracle in before:
                oracle.closed = True
            yield
        finally:
            for oracle, closed in before.items():
                oracle.closed = closed

    def value(self, name: str) -> Formula | None:
        return next((oracle.values[name] for oracle in self.lineage() if name in oracle.values), None)

    def sign(self, c: Element) -> int:
        sign = atoms.evident_sign(c)
        if sign is None:
            sign = self._signs.get(c.key)
        if sign is None:
            unit, forms = normal_forms(c)
            sign = self._signs[c.key] = unit * prod(self._choose(form) ** k for form, k in forms)
        return sign

    def restrict(self, c: Element, signs: Signs) -> None:
        """Keep to the values for which the sign of c is one of these."""
        unit, forms = normal_forms(c)
        if len(forms) != 1 or forms[0][1] % 2 == 0 or signs == {-1, 1}:
            if self.sign(c) not in signs:
                raise Impossible
            return
        self.facts.append(Fact(forms[0][0], frozenset(unit * sign for sign in signs)))
        if not feasible(self._bearing_on(forms[0][0])):
            raise Impossible

    def owner(self, c: Element) -> Oracle:
        """The innermost oracle that owns a parameter of c."""
        return self if not self.parent or any(map(self.owns, c.parameters)) else self.parent.owner(c)

    def _bearing_on(self, form: Element) -> list[Fact]:
        return related([fact for oracle in self.lineage() for fact in oracle.facts], form.parameters)

    def _choose(self, form: Element) -> int:
        if (owner := self.owner(form)) is not self:
            return owner._choose(form)
        if form.key not in self._signs:
            self._signs[form.key] = self._termwise(form) or self._branch(form, self._possible(form))
        return self._signs[form.key]

    def _termwise(self, form: Element) -> int:
        """The sign that all multiples of logarithms in a form are known to have, as in an entropy; or 0."""
        groups = collect(form, lambda atom: atom.kind == "log" and atom.parameters)
        if len(groups) < 2:
            return 0
        with suppress(Undecided), self.closing():
            signs = {self.sign(term(logs)) * self.sign(factor) for logs, factor in groups.items()} - {0}
            return signs.pop() if len(signs) == 1 else 0
        return 0

    def _possible(self, form: Element) -> list[int]:
        facts = self._bearing_on(form)
        for fact in facts:
            if len(fact.signs) == 1 and fact.form.terms == form.terms:
                return list(fact.signs)
        names = form.parameters.union(*(fact.form.parameters for fact in facts))
        own = frozenset(filter(self.owns, names))
        if self.parent and self.exact and own != names:
            # A branch must be inhabited for every value of the parent's parameters, or for none.
            for sign in (-1, 1):
                for condition in shadow([*facts, Fact(form, ONLY[sign])], own):
                    self.parent.sign(condition)
            facts = self._bearing_on(form)
        return [sign for sign in (-1, 1, 0) if feasible([*facts, Fact(form, ONLY[sign])])]

    def _branch(self, form: Element, signs: list[int]) -> int:
        if not signs:
            raise Impossible
        if len(signs) == 1:
            return signs[0]
        if self.closed:
            raise Open
        for sign in signs[1:]:
            other = Oracle(self.owns, self.parent, exact=self.exact)
            fact = Fact(form, ONLY[sign])
            other.facts, other.path = [*self.facts, fact], [*self.path, fact]
            other.values, other.queue = dict(self.values), self.queue
            self.queue.append(other)
        self.facts.append(Fact(form, ONLY[signs[0]]))
        self.path.append(self.facts[-1])
        return signs[0]


def normal_forms(c: Element) -> tuple[int, list[tuple[Element, int]]]:
    """A sign s and forms f with exponents k, such that c has the sign of s·Π f^k.

    The forms hold parameters, are irreducible, and are as nearly linear as monotone maps can make them.
    """
    if not c.parameters:
        return _constant_sign(c), []
    outside, factors = factorise(c)
    if not outside:
        return 0, []
    ((monomial, q),) = outside
    unit, forms = signum(q), []
    for factor, k in [(a**1, abs(int(k))) for a, k in factors_of(monomial) if not a.positive] + factors:
        sign, inner = _straightened(factor)
        unit *= sign**k
        forms += [(form, j * k) for form, j in inner]
    return unit, forms


def _constant_sign(c: Element) -> int:
    sign = numeric_sign(c)
    for rewrite in (exponentiated, logarithmic):
        if sign is None and (other := rewrite(c)) is not None:
            sign = numeric_sign(other)
    if sign is None:
        raise Undecided("the sign of the constant ", spell(c), " could not be found")
    return sign


def _sign_without_root(f: Element) -> int:
    """The sign of a rational polynomial in one atom that has no root in that one's range; else 0."""
    x, *others = f.atoms()
    degrees = {dict(monomial).get(x, 0): q for monomial, q in f}
    if others or any(k < 0 or k > LARGEST_DEGREE for k in degrees):
        return 0
    grain = lcm(*(int(k.denominator) for k in degrees))
    if grain * max(degrees) > LARGEST_DEGREE:
        return 0
    polynomial = fmpq_poly(
        [degrees.get(tidy(fmpq(j, grain)), 0) for j in range(int(grain * max(degrees)) + 1)]
    )
    with working_precision(64):
        roots: Any = polynomial.complex_roots()
        is_clear = all(root.imag != 0 or (x.positive and root.real < 0) for root, _ in roots)
    return signum(polynomial(1)) if is_clear else 0


def _straightened(f: Element) -> tuple[int, list[tuple[Element, int]]]:
    """`normal_forms` of an irreducible f."""
    if not f.parameters or atoms.evident_sign(f):
        return _constant_sign(f), []
    exponential = any(atom.kind == "exp" and atom.parameters for atom in f.atoms())
    if (simpler := exponentiated(f)) is not None or (exponential and (simpler := logarithmic(f)) is not None):
        return normal_forms(simpler)
    groups = collect(f, lambda atom: atom.parameters)
    rest = groups.pop(EMPTY, ZERO)
    if len(groups) > 1:
        side = _sign_without_root(f)
        return (side, []) if side else (1, [(f, 1)])
    ((variable, slope),) = groups.items()
    side = _constant_sign(slope)
    if side == 0:
        return _constant_sign(rest), []
    level = rest * atoms.positive_power(slope * side, -1) * -side
    atom = atoms.sole_atom(variable)
    root = fmpq(gcd(k for _, k in variable))
    if atom is not None and atom.kind == "log":
        sign, forms = normal_forms(atom.args[0] - atoms.exp(level))
    elif root != 1 and all(a.positive for a, _ in variable) and _constant_sign(level) > 0:
        sign, forms = normal_forms(raised(variable, 1 / root) - atoms.positive_power(level, 1 / root))
    else:
        sign, forms = 1, [(term(variable) - level, 1)]
    return side * sign, forms
