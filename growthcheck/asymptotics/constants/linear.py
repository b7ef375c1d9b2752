"""Systems of linear conditions, decided by Fourier-Motzkin elimination.

Each monomial is a variable of its own. That is exact for linear conditions; for others it may take an
empty region for inhabited, but never the reverse.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from flint import fmpq

from growthcheck.asymptotics.constants.atoms import (
    evident_sign,
    is_parameter,
    log_rational,
    rational_power,
    sole_atom,
)
from growthcheck.asymptotics.constants.balls import ball, numeric_sign
from growthcheck.asymptotics.ring import (
    EMPTY,
    Element,
    Monomial,
    Rational,
    floor,
    signature,
    signum,
    term,
    times,
)
from growthcheck.asymptotics.work import spend
from growthcheck.formula.precision import cached_property, working_precision

Signs = frozenset[int]
Row = tuple[dict[Monomial, Rational], bool]
"""A linear form that is at least zero, and whether strictly."""


@dataclass(frozen=True)
class Fact:
    """The sign of `form` is one of `signs`, a set without gaps."""

    form: Element
    signs: Signs

    @cached_property
    def rows(self) -> list[Row]:
        sides = (s for s in (1, -1) if -s not in self.signs)
        return [_rounded((self.form * s).terms, 0 not in self.signs) for s in sides]


def _rounded(form: dict[Monomial, Rational], strict: bool) -> Row:
    """A row, tightened if its variables are floors, which take whole values."""
    floors = ((sole_atom(v), q) for v, q in form.items() if v)
    if not all(atom is not None and atom.kind == "floor" and q.denominator == 1 for atom, q in floors):
        return form, strict
    level = form.get(EMPTY, 0)
    return (Element(form) - level + (-floor(-level) - 1 if strict else floor(level))).terms, False


def _known_of(variable: Monomial) -> list[Row]:
    """What holds of a variable by its nature."""
    x = term(variable)
    if is_parameter(variable):
        return [(x.terms, True)] if evident_sign(x) else []
    if not x.parameters:
        return []
    if all(atom.positive or k.numerator % 2 == 0 for atom, k in variable):
        return [(x.terms, all(atom.positive for atom, _ in variable))]
    (atom, k), *others = variable
    if k == 1 and not others and atom.kind == "floor":
        natural = [(x.terms, False)] if evident_sign(atom.args[0]) == 1 else []
        return [((atom.args[0] - x).terms, False), ((x + 1 - atom.args[0]).terms, True), *natural]
    if k > 0 and not others and atom.kind in ("sin", "cos"):
        return [((1 + x * side).terms, False) for side in (1, -1)]
    if k == 1 and not others and atom.kind == "log":
        return [((atom.args[0] - 1 - x).terms, False)]
    return []


def _images(fact: Fact, variables: set[Monomial]) -> Iterator[Fact]:
    """What a fact x ≷ c says of the variables log x and x^k."""
    (own, *others), level = [v for v in fact.form.terms if v], -fact.form.terms.get(EMPTY, 0)
    x = sole_atom(own)
    if others or x is None or not x.positive or fact.form.terms[own] != 1 or level <= 0:
        return
    for (atom, k), *rest in variables - {own}:
        if not rest and atom is x:
            yield Fact((atom**k - rational_power(level, k)) * signum(k), fact.signs)
        elif not rest and k == 1 and atom.kind == "log" and atom.args[0].terms == {own: 1}:
            yield Fact(atom**1 - log_rational(level), fact.signs)


def _system(facts: Iterable[Fact]) -> list[Row]:
    """The facts, with what follows from them for the products, powers and logarithms among the variables."""
    facts = list(facts)
    rows = [row for fact in facts for row in fact.rows]
    variables = {v for form, _ in rows for v in form} - {EMPTY}
    factors = {
        frozenset(((atom, 1),))
        for v in variables
        for atom, k in v
        if atom.kind == "parameter" and atom.positive and (k != 1 or len(v) > 1)
    }
    for form, strict in list(rows) if factors else ():
        for a in factors:
            if all(times(v, a)[0] in variables for v in form if v):
                rows.append(((Element(form) * term(a)).terms, strict))
    bent = {v for v in variables if len(v) == 1 and not is_parameter(v)}
    rows += [row for fact in facts if bent for image in _images(fact, bent) for row in image.rows]
    return rows + [row for v in {v for form, _ in rows for v in form} - {EMPTY} for row in _known_of(v)]


def _eliminate(rows: list[Row], doomed: Callable[[Monomial], bool]) -> list[Row] | None:
    """The projection that forgets the doomed variables; None if a contradiction shows."""
    while True:
        sides: dict[Monomial, tuple[list[Row], list[Row]]] = {}
        for row in rows:
            form, strict = row
            if form.keys() <= {EMPTY} and (form.get(EMPTY, 0) < 0 or (strict and not form)):
                return None
            for v, q in form.items():
                if v and doomed(v):
                    sides.setdefault(v, ([], []))[q < 0].append(row)
        if not sides:
            return rows
        v = min(sides, key=lambda v: len(sides[v][0]) * len(sides[v][1]))
        below, above = sides[v]
        spend(len(rows) // 2 + 2 * len(below) * len(above))
        rows = [row for row in rows if v not in row[0] and row[0].keys() - {EMPTY}]
        rows += [_combine(a, b, v) for a in below for b in above]


def _combine(a: Row, b: Row, v: Monomial) -> Row:
    ratio = -fmpq(a[0][v]) / b[0][v]
    form = {u: a[0].get(u, 0) + ratio * b[0].get(u, 0) for u in a[0].keys() | b[0].keys()}
    return {u: q for u, q in form.items() if q}, a[1] or b[1]


def _has_parameter(variable: Monomial) -> bool:
    return any(atom.parameters for atom, _ in variable)


def solvable(facts: Iterable[Fact]) -> bool | None:
    """Whether the facts, read as linear, have a solution; None if that hangs on an undecided constant."""
    rows = _eliminate(_system(facts), _has_parameter)
    if rows is None:
        return False
    found: bool | None = True
    for form, strict in rows:
        sign = numeric_sign(Element(form))
        if sign is None:
            found = None
        elif sign < int(strict):
            return False
    return found


def feasible(facts: Iterable[Fact]) -> bool:
    return solvable(facts) is not False


def extent(facts: Iterable[Fact], x: Element) -> tuple[fmpq | None, fmpq | None]:
    """Roughly the bounds on a parameter, from below and from above, where the facts show any."""
    (variable,) = x.terms
    rows = (
        _eliminate(_system(facts) + _known_of(variable), lambda v: v != variable and _has_parameter(v)) or []
    )
    bounds: dict[int, list[fmpq]] = {1: [], -1: []}
    for form, _ in rows:
        if slope := form.get(variable):
            bound = x - Element(form) * (1 / fmpq(slope))
            with working_precision(128):
                value = ball(bound).mid()
                if 2.0**-200 < abs(value) < 2.0**200 or not bound:
                    bounds[signum(slope)].append(
                        value.fmpq() if bound.rational is None else fmpq(bound.rational)
                    )
    return max(bounds[1], default=None), min(bounds[-1], default=None)


def shadow(facts: Iterable[Fact], names: frozenset[str]) -> list[Element]:
    """Forms in the other parameters whose signs settle whether these parameters can meet the facts."""
    rows = _eliminate(_system(facts), lambda v: any(atom.parameters & names for atom, _ in v))
    forms = (Element(form) for form, _ in rows or ())
    return sorted((f for f in forms if f.parameters), key=lambda f: sorted(map(signature, f.terms)))


def related(facts: list[Fact], names: frozenset[str]) -> list[Fact]:
    """The facts that bear on these parameters, directly or through others."""
    while True:
        chosen = [fact for fact in facts if fact.form.parameters & names]
        reach = names.union(*(fact.form.parameters for fact in chosen))
        if reach == names:
            return chosen
        names = reach
