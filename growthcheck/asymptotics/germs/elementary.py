"""exp, log and powers of germs. Each raises `Unsteady` where it needs a sign that is not firm."""

from bisect import bisect_left
from math import comb, floor, prod
from operator import mul

from growthcheck.asymptotics.constants import atoms, ranges
from growthcheck.asymptotics.germs.field import Field, Term, iterate, log_of
from growthcheck.asymptotics.germs.lazy_series import expansion
from growthcheck.asymptotics.germs.leading import anatomy, lead, peel
from growthcheck.asymptotics.germs.units import small_exp, unit_log, unit_power
from growthcheck.asymptotics.ring import (
    ONE,
    ZERO,
    Element,
    Monomial,
    Rational,
    Role,
    Scale,
    balanced,
    product,
    raised,
    term,
    total,
)
from growthcheck.asymptotics.work import Unsteady

MOST_EXPANDED_TERMS = 40
MOST_MULTIPLIED_TERMS = 1000


def _unit_of(field: Field, f: Element, first: Term) -> Element:
    """The u → 1 with f = first·u."""
    rest = f - first.element
    if not rest:
        return ONE
    inverse = ranges.power(field.oracle, first.coefficient, -1) * raised(first.monomial, -1)
    return rest * inverse + 1


def _firm_lead(field: Field, f: Element) -> Term:
    first = lead(field, f)
    if first is not None and first.coefficient.wobbles and not field.sign(first.coefficient):
        raise Unsteady
    return first or Term(ZERO, frozenset())


def log(field: Field, f: Element) -> Element:
    """log(c·μ·u) = log c + log μ + log u."""
    if f.scale is None:
        return ranges.log(field.oracle, f)
    if _is_plain(f):
        return total(_logs_of_scales(field, *f.terms))
    first = _firm_lead(field, f)
    logs = _logs_of_scales(field, first.monomial)
    constant = ranges.log(field.oracle, first.coefficient)
    return total([constant, *logs, unit_log(field, _unit_of(field, f, first))])


def _logs_of_scales(field: Field, monomial: Monomial) -> list[Element]:
    return [log_of(scale) * k for scale, k in field.exponents(monomial).items()]


def power(field: Field, f: Element, k: Rational) -> Element:
    """f^k: multiplied out if that is short, and otherwise (c·μ·u)^k = c^k·μ^k·u^k."""
    natural = k.denominator == 1 and 0 <= k <= 2 * atoms.LARGEST_EXPANDED_POWER
    if natural and (k < 2 or comb(len(f.terms) + int(k) - 1, int(k)) <= MOST_EXPANDED_TERMS):
        return f ** int(k)
    return _factored_power(field, f, k)


def multiply(field: Field, factors: list[Element]) -> Element:
    """A product: multiplied out if that is short, and otherwise of leading terms and units."""
    if prod(len(f.terms) for f in factors) <= MOST_MULTIPLIED_TERMS:
        return product(factors)
    return balanced(mul, [_factored_power(field, f, 1) if f.scale and not f.wobbles else f for f in factors])


def _factored_power(field: Field, f: Element, k: Rational) -> Element:
    if f.scale is None:
        return ranges.power(field.oracle, f, k)
    if _is_plain(f):
        return raised(next(iter(f.terms)), k)
    first = _firm_lead(field, f)
    constant = ranges.power(field.oracle, first.coefficient, k)
    return constant and constant * raised(first.monomial, k) * unit_power(field, _unit_of(field, f, first), k)


def exp(field: Field, f: Element) -> Element:
    """exp f, term by term as far as the terms are plain or small, so that like factors meet."""
    factors, mixed = [], {}
    for monomial, q in f:
        coefficient, powers, small = anatomy(monomial)
        if len(coefficient) + len(powers) == len(monomial):
            factors.append(_exp_term(field, Term(term(coefficient, q), powers)))
        elif field.compare(powers) < bool(small):
            factors.append(small_exp(field, term(monomial, q)))
        else:
            mixed[monomial] = q
    return product([*factors, _exp_jointly(field, Element(mixed))] if mixed else factors)


def _exp_term(field: Field, t: Term) -> Element:
    size = field.compare(t.monomial)
    if size == 0:
        return atoms.exp(t.coefficient)
    if size < 0:
        return product(small_exp(field, term(monomial, q)) for monomial, q in t.element)
    if term(t.monomial).wobbles:
        raise Unsteady
    return _on_scale(field, t.element, t, _scale_for(field, t.monomial, term(t.monomial)))


def _exp_jointly(field: Field, f: Element) -> Element:
    """exp f by its large terms; if they have no end, exp f itself becomes a scale."""
    parts = peel(field, f)
    if parts is not None:
        return product([*(_exp_term(field, t) for t in parts[0]), small_exp(field, parts[1])])
    first = lead(field, f)
    assert first is not None and f.scale is not None
    if f.wobbles:
        raise Unsteady
    if field.compare(first.monomial, _log_monomial(field, f.scale)) <= 0:
        # The logarithm of a scale must live in slower scales, so the fast part is split off.
        slow = next(c for e, c in expansion(field, f, f.scale) if field.sign(e) == 0)
        return exp(field, slow) * small_exp(field, f - slow)
    return _on_scale(field, f, first, _scale_for(field, first.monomial, f * field.sign(first.coefficient)))


def _on_scale(field: Field, f: Element, first: Term, scale: Scale) -> Element:
    """exp f = scale^k · exp(f − k·log scale), with k chosen to cancel the leading term."""
    log_scale = log_of(scale)
    if len(f.terms) == len(first.coefficient.terms) and _is_plain(log_scale) and _is_plain_sum(f):
        return field.power(scale, first.coefficient)
    theirs = lead(field, log_scale)
    assert theirs is not None
    k = first.coefficient * ranges.power(field.oracle, theirs.coefficient, -1)
    return field.power(scale, k) * _exp_jointly(field, f - k * log_scale)


def _is_plain(f: Element) -> bool:
    """Whether f is a product of powers of scales, and so its own leading term."""
    if len(f.terms) != 1:
        return False
    ((monomial, q),) = f.terms.items()
    return q == 1 and all(atom.role is Role.POWER for atom, _ in monomial)


def _is_plain_sum(f: Element) -> bool:
    return all(atom.taylor is None for atom in f.atoms())


def _log_monomial(field: Field, scale: Scale) -> Monomial:
    first = lead(field, log_of(scale))
    assert first is not None
    return first.monomial


def _scale_for(field: Field, monomial: Monomial, log: Element) -> Scale:
    """The scale whose logarithm has the order of this large monomial; exp(log) if there is none yet."""
    exponents = field.exponents(monomial)
    top = next(s for s in sorted(exponents, key=lambda s: -s.rank) if field.sign(exponents[s]))
    band = floor(top.rank) + 1
    if top.log is None:
        (own,) = (top.atom**1).terms
        side = field.compare(monomial, own)
        if side == 0:
            return iterate(band)
        band -= side < 0
    scales = field.bands.setdefault(band, [])
    place = bisect_left(scales, 0, key=lambda s: field.compare(_log_monomial(field, s), monomial))
    if place == len(scales) or field.compare(_log_monomial(field, scales[place]), monomial):
        scales.insert(place, Scale(band, log))
        for i, scale in enumerate(scales, 1):
            scale.rank = band + i / (len(scales) + 1)
    return scales[place]
