"""Powers, logarithms and minima of magnitudes, and substitution in them."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from flint import fmpq

from growthcheck.asymptotics.magnitudes.ordering import Ordering
from growthcheck.asymptotics.magnitudes.terms import (
    UNIT,
    VARIABLE,
    Atom,
    Exp,
    Exponent,
    Log,
    Magnitude,
    Opaque,
    Sum,
    Term,
    atoms_in,
    log_atom,
    lowest_terms,
    product,
    sum_atom,
    total,
)
from growthcheck.asymptotics.ring import Element, gcd
from growthcheck.asymptotics.unknowns import choices
from growthcheck.asymptotics.work import Open, Undecided


class Unbounded(Undecided):
    def __init__(self) -> None:
        super().__init__("a quantity has no upper bound")


def power(order: Ordering, terms: Magnitude, k: Exponent) -> Magnitude:
    if len(terms) == 1:
        return _expanded(order, terms[0] ** k)
    side = order.sign(k)
    if side >= 0:
        return total(_expanded(order, t**k) for t in terms) if side else (UNIT,)
    if not terms:
        raise Unbounded
    terms = order.pruned(terms)
    return (sum_atom(terms) ** k,) if terms[1:] else _expanded(order, terms[0] ** k)


def _expanded(order: Ordering, t: Term) -> Magnitude:
    """A term with the sums that have come to have positive exponents multiplied out."""
    sums: dict[Atom, Exponent] = {atom: k for atom, k in t if isinstance(atom, Sum) and order.sign(k) > 0}
    if not sums:
        return (t,)
    return product([(t / Term(sums),), *(power(order, atom.parts, k) for atom, k in sums.items())])


def least_of(order: Ordering, *options: Magnitude) -> Magnitude:
    """The minimum of several magnitudes."""
    kept = list(dict.fromkeys(options))
    for option in list(kept):
        if any(other is not option and order.is_below(other, option) for other in kept):
            kept.remove(option)
    return power(order, total(power(order, option, -1) for option in kept), -1) if kept[1:] else kept[0]


def logarithm(order: Ordering, terms: Magnitude) -> Magnitude:
    """max(1, log u) for a u of this magnitude."""
    return order.pruned(total(order.once(_log_of_term, t) for t in terms), plainly=True) or (UNIT,)


def _log_of_term(order: Ordering, u: Term) -> Magnitude:
    """The logarithm of a product of factors ≳ 1 is the sum of theirs. Factors in n alone count as one."""
    u = Term({atom: lowest_terms(k) for atom, k in u if not order.is_nought(k)})
    u = _without_slow_factors(order, u)
    # All other atoms in n alone are at least 1, so the sign of an exponent tells a small factor from a large.
    fixed = u.only(lambda atom: order.is_spelled_out(atom**1) and not isinstance(atom, Opaque | Sum))
    size, free = order.size(fixed), u / fixed
    if size == 0 or (size == -1 and _is_outrun(order, fixed, free)):
        u, fixed, size = free, UNIT, 0
    if free == UNIT and size in (0, -1):
        return (UNIT,)
    if size in (0, 1) and all(_is_large(order, atom**k) for atom, k in free):
        rising = [*free, *((atom, k) for atom, k in fixed if order.sign(k) > 0)]
        parts = total(_log_of_atom(order, atom, order.sign(k)) for atom, k in rising)
        if _is_led(order, fixed):
            return parts
    with suppress(Open), order.prover.oracle.closing():
        if order.is_below((u,), (UNIT,)):
            return (UNIT,)
    # All positive powers of u have logarithms of one order.
    unit = unit_of(order, list(u.powers.values()))
    return (log_atom(Term({atom: lowest_terms(k * unit) for atom, k in u})) ** 1,)


def _without_slow_factors(order: Ordering, u: Term) -> Term:
    """w for w·L^k, where L ≲ log w. Either w is bounded, and L with it, or L is below all its powers."""
    for atom, _ in u:
        if isinstance(atom, Log) and (w := u.without(atom)).names & order.letters:
            with suppress(Open), order.prover.oracle.closing():
                if order.is_below((atom**1,), _log_of_term(order, w)):
                    return _without_slow_factors(order, w)
    return u


def _is_outrun(order: Ordering, small: Term, free: Term) -> bool:
    """Whether the factor in n alone is so mild that free·small is at least a power of free."""
    is_slow = free != UNIT and small.powers.keys() <= {VARIABLE, log_atom(VARIABLE**1)}
    j = next((j for j in range(1, 5) if order.leans_negative(-small.exponent(VARIABLE) - j)), None)
    return is_slow and j is not None and order.is_below((VARIABLE**j,), (free,))


def _is_led(order: Ordering, t: Term) -> bool:
    """Whether, in a large term in n alone, the small factors are below every power of a large one."""
    rising = total(_log_of_atom(order, atom, 1) for atom, k in t if order.sign(k) > 0)
    falling = total(_log_of_atom(order, atom, 1) for atom, k in t if order.sign(k) < 0)
    return order.is_below(falling, rising, strict=True)


def _is_large(order: Ordering, factor: Term) -> bool:
    ((atom, k),) = factor
    with suppress(Open), order.prover.oracle.closing():
        return order.is_below((UNIT,), (atom ** order.sign(k),))
    return False


def _log_of_atom(order: Ordering, atom: Atom, side: int) -> Magnitude:
    if isinstance(atom, Exp):
        return (UNIT, *atom.size) if side > 0 else (UNIT,)
    if isinstance(atom, Sum) and side > 0:
        return logarithm(order, atom.terms)
    return (log_atom(atom**side) ** 1,)


def unit_of(order: Ordering, exponents: Sequence[Exponent]) -> Exponent:
    """A positive factor that makes these exponents coprime whole numbers, or 1 if there is none."""
    factor: Exponent = 1
    if symbolic := [k for k in exponents if isinstance(k, Element)]:
        with suppress(Open), order.prover.oracle.closing():
            factor = order.reciprocal(symbolic[0]) * order.sign(symbolic[0])
    scaled = [lowest_terms(k * factor) for k in exponents]
    rational = [k for k in scaled if not isinstance(k, Element)]
    return factor * (1 / fmpq(gcd(rational))) if len(rational) == len(scaled) else 1


def substituted(order: Ordering, terms: Magnitude, values: Mapping[Atom, Magnitude]) -> Magnitude:
    """The magnitude with others in place of some atoms, inside logarithms and sums too."""

    def image(atom: Atom) -> Magnitude:
        if atom in values:
            return values[atom]
        if values.keys().isdisjoint(atoms_in(atom.parts)):
            return (atom**1,)
        inner = substituted(order, atom.parts, values)
        return logarithm(order, inner) if isinstance(atom, Log) else inner

    return order.pruned(
        total(product(power(order, image(atom), k) for atom, k in t) for t in terms), plainly=True
    )


def is_vague(atom: Atom) -> bool:
    """Whether an atom stands for something that an answer cannot name."""
    return (
        not atom.is_plain
        if isinstance(atom, Opaque)
        else isinstance(atom, Exp) and bool(choices(atom.formula))
    )


def bound(
    order: Ordering, terms: Magnitude, side: int, chosen: Callable[[Atom], bool] = is_vague
) -> Magnitude:
    """An upper (side 1) or lower (−1) bound that is free of the chosen atoms. Raises `Unbounded`."""

    def of_power(atom: Atom, k: Exponent) -> Magnitude:
        if not any(map(chosen, atoms_in([atom**1]))):
            return (atom**k,)
        inward = side * order.sign(k)
        if isinstance(atom, Opaque):
            inner = atom.high if inward > 0 else atom.low
        else:
            inner = atom.parts or (None if inward > 0 else (UNIT,))
        if inner is None:
            raise Unbounded
        inner = bound(order, inner, inward, chosen)
        return power(order, logarithm(order, inner) if isinstance(atom, Log) else inner, k)

    def of_term(t: Term) -> Magnitude:
        try:
            return product([of_power(atom, k) for atom, k in t])
        except Unbounded:
            if side > 0:
                raise
            return ()

    return total(map(of_term, terms))


def sharpened(order: Ordering, terms: Magnitude, chosen: Callable[[Atom], bool]) -> Magnitude:
    """The magnitude without the chosen atoms, if its upper bound is of its own order."""
    if any(map(chosen, atoms_in(terms))):
        with suppress(Unbounded):
            if order.is_below(above := bound(order, terms, 1, chosen), terms):
                return above
    return terms
