"""The zero test for germs, by differentiating and dividing (Richardson 1969; Shackell 1993).

A series that is identically zero yields zeros for ever. View f as a polynomial in its newest atom, a
logarithm, an exponential or a root, and let h be its top coefficient, or top term. Then (f/h)′ has fewer
terms in that atom, so its own test ends sooner; and if it is zero, f is a constant multiple of h.
"""

from collections.abc import Callable

from growthcheck.asymptotics.constants.normal import cleared
from growthcheck.asymptotics.germs.field import Field, Term, is_differentiable, iterate, log_of
from growthcheck.asymptotics.germs.units import small_sine
from growthcheck.asymptotics.ring import (
    ONE,
    ZERO,
    Atom,
    Element,
    Rational,
    Scale,
    collect,
    product,
    term,
    total,
)


def _log_slope(field: Field, scale: Scale) -> Element:
    """b′/b for a scale b."""
    if scale.log is None and scale.rank <= 0:
        return product(iterate(rank).atom ** -1 for rank in range(int(scale.rank), 1))
    return slope(field, log_of(scale))


def _atom_slope(field: Field, atom: Atom, k: Rational) -> Element:
    """The derivative of atom^k."""
    assert atom.scale is not None
    (x,) = atom.args
    if atom.kind == "power":
        return atom**k * x * k * _log_slope(field, atom.scale)
    if atom.kind == "exp":
        return atom**k * k * slope(field, x)
    assert atom.taylor is not None
    outer = ONE if atom.kind == "base" else atom.taylor(x - int(atom.kind == "log"), 1, 1)
    return atom ** (k - 1) * k * outer * slope(field, x)


def slope(field: Field, f: Element) -> Element:
    """df/dn, with bounded symbols held fixed."""
    return total(
        term(monomial - {(atom, k)}, q) * _atom_slope(field, atom, k)
        for monomial, q in f
        for atom, k in monomial
        if atom.scale
    )


def normal_form(field: Field, f: Element) -> tuple[Element, Element]:
    """f as a monomial times a polynomial without denominators or squared cosines."""

    def rewritten(atom: Atom, k: Rational) -> Element:
        if atom.kind == "cos" and atom.scale and k >= 2:
            return rewritten(atom, k - 2) * (1 - small_sine(field, atom.args[0], 0) ** 2)
        return atom**k

    if any(atom.kind == "cos" for atom in f.atoms()):
        f = total(product(rewritten(atom, k) for atom, k in monomial) * q for monomial, q in f)
    return cleared(f)


def constant_multiple_of(
    field: Field, f: Element, lead: Callable[[Field, Element], Term | None]
) -> Element | None:
    """An h of which f is shown to be a constant multiple, or None."""
    outside, f = normal_form(field, f)
    newest = max((atom for atom in f.atoms() if atom.taylor), key=lambda atom: atom.label, default=None)
    if newest is None:
        return None if f else ZERO
    groups = {
        monomial: a for monomial, a in collect(f, lambda atom: atom is newest).items() if lead(field, a)
    }
    if not groups:
        return ZERO
    if newest.kind not in ("base", "exp", "log") or not is_differentiable(f):
        return None
    top = max(groups, key=lambda monomial: sum(k for _, k in monomial))
    f = total(term(monomial) * a for monomial, a in groups.items())
    h = groups[top] if newest.kind == "log" else groups[top] * term(top)
    first = lead(field, h)
    if first is None or first.coefficient.wobbles or lead(field, slope(field, f) * h - f * slope(field, h)):
        return None
    return h * outside
