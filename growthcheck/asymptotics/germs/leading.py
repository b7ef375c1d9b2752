"""Leading terms, after Richardson, Salvy, Shackell and van der Hoeven (1996).

The leading term of a sum is that of its dominant summands, unless those cancel. Then the sum is
expanded in its fastest scale until a coefficient has a leading term of its own, in the slower scales.
"""

from __future__ import annotations

from contextlib import nullcontext
from itertools import count

from growthcheck.asymptotics.constants.atoms import evident_sign
from growthcheck.asymptotics.constants.normal import cleared, linearised
from growthcheck.asymptotics.germs.field import Exponent, Field, Term
from growthcheck.asymptotics.germs.identities import constant_multiple_of, normal_form
from growthcheck.asymptotics.germs.lazy_series import expansion
from growthcheck.asymptotics.ring import (
    EMPTY,
    ZERO,
    Atom,
    Element,
    Monomial,
    Rational,
    Role,
    collect,
    raised,
    times,
    total,
)
from growthcheck.asymptotics.work import Open, Unsteady, spend

ZEROS_BEFORE_NORMAL_FORM = 3
ZEROS_BEFORE_DERIVATIVE = 10
MOST_PEELED = 8
# Looking a member up on its enum takes longer than the rest of the innermost loop.
_POWER, _COEFFICIENT, _SMALL = Role.POWER, Role.COEFFICIENT, Role.SMALL


def lead(field: Field, f: Element) -> Term | None:
    """c·μ with f = c·μ + o(μ), or None if f is eventually zero. A steady c is not zero.

    >>> from growthcheck.asymptotics import sole_prover
    >>> from growthcheck.formula.tree import N, sqrt
    >>> expander = next(sole_prover().expanders())
    >>> lead(expander.field, expander.germ(sqrt(N**2 + N) - N)).coefficient
    1/2
    """
    if f.scale is None:
        c = _unless_zero(field, f)
        return Term(c, EMPTY) if c else None
    if f.memo is None:
        f.memo = (_dominant(field, f) or _after_cancellation(field, f),)
    return f.memo[0]  # type: ignore[no-any-return]


def sign(field: Field, f: Element) -> int:
    """The firm sign of f for large n."""
    found = evident_sign(f)
    if found is None:
        first = lead(field, f)
        found = field.sign(first.coefficient) if first else 0
        if first and not found:
            raise Unsteady
    return found


def limit_of(field: Field, f: Element, *, steady: bool = True) -> Element | None:
    """The coefficient that f approaches, which may have to be steady; None if f tends to +∞ or to −∞."""
    first = lead(field, f)
    if first is None or (size := field.compare(first.monomial)) < 0:
        return ZERO
    if size > 0:
        sign(field, f)
        return None
    if steady and first.coefficient.wobbles:
        raise Unsteady
    return first.coefficient


def _unless_zero(field: Field, c: Element) -> Element:
    """The coefficient c; or zero, or a steady constant, if it can be shown to be that."""
    if evident_sign(c) is not None:
        return c
    if c.wobbles and len(c.terms) > 1:
        flat = linearised(c) if any(atom.kind in ("sin", "cos") for atom in c.atoms()) else c
        c = ZERO if not cleared(flat)[1] else c if flat.wobbles else flat
    factors = collect(c, lambda atom: atom.wobbles).values() if c.wobbles else [c]
    return c if any(map(field.oracle.sign, factors)) else ZERO


def anatomy(monomial: Monomial) -> tuple[Monomial, Monomial, list[tuple[Atom, Rational]]]:
    """A monomial's coefficient, its powers of scales and its infinitesimal factors. The rest tends to 1."""
    coefficient, powers, small = [], [], []
    for factor in monomial:
        role = factor[0].role
        if role is _POWER:
            powers.append(factor)
        elif role is _COEFFICIENT:
            coefficient.append(factor)
        elif role is _SMALL:
            small.append(factor)
    if len(powers) == len(monomial):
        return EMPTY, monomial, small
    return frozenset(coefficient), frozenset(powers), small


def _dominant(field: Field, f: Element) -> Term | None:
    """The sum of the leading terms of the largest summands, unless it is zero."""
    spend(2 * len(f.terms))
    plain, damped = [], []
    for monomial, q in f.terms.items():
        coefficient, powers, small = anatomy(monomial)
        t = Term(Element({coefficient: q}), powers)
        if small:
            damped.append((t, small))
        else:
            plain.append(t)
    largest = _largest(field, plain) if plain[1:] else plain
    for bound, small in damped:
        if not (largest and _is_at_most(field, bound.monomial, largest[0].monomial)):
            refined = _with_factors(field, bound, small)
            largest = _largest(field, [*largest, refined]) if refined else largest
    if not largest:
        return None
    c = _unless_zero(field, total(t.coefficient for t in largest) if largest[1:] else largest[0].coefficient)
    return Term(c, largest[0].monomial) if c else None


def _is_at_most(field: Field, a: Monomial, b: Monomial) -> bool:
    try:
        return field.compare(a, b) <= 0
    except Unsteady:
        return False


def _largest(field: Field, terms: list[Term]) -> list[Term]:
    """The terms of the greatest order. Those that oscillate against a smaller rival get a second turn."""
    best, postponed = terms[:1], []
    for t in terms[1:]:
        try:
            order = field.compare(t.monomial, best[0].monomial)
        except Unsteady:
            postponed.append(t)
        else:
            best = [t] if order > 0 else [*best, t] if order == 0 else best
    if postponed and len(postponed) + len(best) == len(terms):
        raise Unsteady
    return _largest(field, best + postponed) if postponed else best


def _with_factors(field: Field, t: Term, small: list[tuple[Atom, Rational]]) -> Term | None:
    """The leading term of t times functions of infinitesimals, each by its first Taylor term."""
    for atom, k in sorted(small, key=lambda factor: factor[0].label):
        assert atom.taylor is not None
        x = lead(field, atom.args[0] - 1 if atom.kind == "log" else atom.args[0])
        if x is None:
            return None
        j, c = next((j, c) for j in count(1) if (c := atom.taylor(ZERO, j, 1)))
        ((powers, _),) = raised(x.monomial, j * k)
        t = Term(t.coefficient * (c * x.coefficient**j) ** int(k), times(t.monomial, powers)[0])
    return t


def _after_cancellation(field: Field, f: Element) -> Term | None:
    assert f.scale is not None
    # A common factor that tends to one only slows the series, and with parameters can split it for ever.
    if units := frozenset(x for x in frozenset.intersection(*f.terms) if x[0].role is Role.UNIT):
        return lead(field, Element({monomial - units: q for monomial, q in f}))
    last: Exponent | None = None
    for zeros, (exponent, coefficient) in enumerate(expansion(field, f, f.scale), 1):
        if first := lead(field, coefficient):
            ((power, _),) = field.power(f.scale, exponent)
            return Term(first.coefficient, times(first.monomial, power)[0])
        if zeros == ZEROS_BEFORE_NORMAL_FORM and not normal_form(field, f)[1]:
            break
        if zeros == ZEROS_BEFORE_NORMAL_FORM and (rest := _without_idle_atoms(field, f)) is not None:
            return lead(field, rest)
        if zeros == ZEROS_BEFORE_DERIVATIVE and (h := constant_multiple_of(field, f, lead)) is not None:
            if (start := lead(field, h)) is None:
                break
            # A multiple of h that has not shown by the exponent at which h starts is zero.
            last = field.exponents(start.monomial).get(f.scale, 0)
        if last is not None and field.sign(exponent - last) <= 0:
            break
    return None


def _without_idle_atoms(field: Field, f: Element) -> Element | None:
    """f without the functions of an infinitesimal that the parameters make zero, if it has any."""
    functions = sorted((a for a in f.atoms() if a.taylor and a.parameters), key=lambda a: a.label)
    idle = {a for a in functions if lead(field, a.args[0] - int(a.kind in ("base", "log"))) is None}
    kept = ((m, q) for m, q in f if not any(a in idle and a.role is _SMALL for a, _ in m))
    return total(Element({frozenset(x for x in m if x[0] not in idle): q}) for m, q in kept) if idle else None


def peel(field: Field, f: Element) -> tuple[list[Term], Element] | None:
    """The terms of f that do not tend to zero, and the rest; None if there may be no end to them."""
    terms: list[Term] = []
    while first := lead(field, f):
        try:
            # How many terms are large may depend on a parameter, and then in infinitely many ways.
            with field.oracle.closing() if len(terms) > 1 else nullcontext():
                if field.compare(first.monomial) < 0:
                    break
        except Open:
            return None
        if len(terms) == MOST_PEELED:
            return None
        terms.append(first)
        f = f - first.element
    return terms, f if first else ZERO
