"""Steady bounds on unsteady germs, and the squeeze that carries a monotone function across them."""

from collections.abc import Callable, Hashable
from functools import partial

from growthcheck.asymptotics.constants.ranges import Interval, factor_ranges, hull, interval_extension, span
from growthcheck.asymptotics.germs import elementary
from growthcheck.asymptotics.germs.field import TINY, Field, Rule, Term
from growthcheck.asymptotics.germs.leading import anatomy, lead, sign
from growthcheck.asymptotics.ring import ZERO, Element, Monomial, Rational, Role, factors_of, lift, term
from growthcheck.asymptotics.work import Undefined, Unsteady

MOST_UNSTEADY_TERMS = 4


def has_firm_lead(field: Field, f: Element) -> bool:
    """Whether f is zero, or is within constant factors of a steady term."""
    try:
        first = lead(field, f)
        return first is None or (not term(first.monomial).wobbles and field.sign(first.coefficient) != 0)
    except Unsteady:
        return False


def _is_plain(f: Element) -> bool:
    return not any(atom.wobbles and atom.taylor for atom in f.atoms())


def _truncated(field: Field, f: Element) -> Element:
    """f with no function of an unsteady infinitesimal: its terms up to a firm one, and an error."""
    head = ZERO
    for left in reversed(range(MOST_UNSTEADY_TERMS)):
        if _is_plain(f):
            break
        first = lead(field, f)
        if first is None:
            return head
        head, f = head + first.element, f - first.element
        if not left or has_firm_lead(field, first.element):
            error = field.vanishing()
            return head + term(first.monomial) * error * (field.wobble(error.key) * 2 - 1)
    return head + f


def envelope(field: Field, f: Element) -> Interval:
    """Steady germs between which f eventually lies."""
    if not f.wobbles:
        return f, f
    if f.scale is None:
        return span(field.oracle, f)

    def bounds(monomial: Monomial) -> list[Interval]:
        coefficient, powers, _ = anatomy(monomial)
        ranges = factor_ranges(field.oracle, coefficient)
        for scale, exponent in sorted(field.exponents(powers).items(), key=lambda item: item[0].rank):
            low, high = span(field.oracle, lift(exponent))
            ranges.append((field.power(scale, low), field.power(scale, high)))
        functions = factors_of(monomial - coefficient - powers)
        return ranges + [envelope(field, _truncated(field, atom**k)) for atom, k in functions]

    try:
        f = _truncated(field, f)
    except Unsteady:
        if len(f.terms) == 1 and len(next(iter(f.terms))) == 1:
            error = field.vanishing()
            limit = int(next(iter(f.atoms())).role is Role.UNIT)
            return limit - error, limit + error
    return interval_extension(f, partial(sign, field), bounds)


def signs(field: Field, f: Element) -> tuple[int, int]:
    """The least and the greatest sign that f may take for large n."""
    try:
        return (sign(field, f),) * 2
    except Unsteady:
        low, high = envelope(field, f)
        return sign(field, low), sign(field, high)


def ends(field: Field, f: Element) -> tuple[Term | None, Term | None]:
    """Steady terms between which f lies, up to factors that tend to one; None stands for zero."""
    try:
        first = lead(field, f)
        if first is None or not f.wobbles:
            return first, first
        if not any(atom.wobbles for atom, _ in first.monomial):
            if not first.coefficient.wobbles:
                return first, first
            low, high = span(field.oracle, first.coefficient)
            if field.sign(low) * field.sign(high) > 0:
                return Term(low, first.monomial), Term(high, first.monomial)
    except Unsteady:
        pass
    low, high = envelope(field, f)
    return lead(field, low), lead(field, high)


def between(field: Field, key: Hashable, low: Element, high: Element) -> Element:
    """Some sequence between two germs: the same one for the same key."""
    gap = high - low
    return low + field.wobble(key) * gap if gap else low


def monotone(
    field: Field,
    name: Hashable,
    function: Callable[[Element], Element],
    x: Element,
    least: Element | None = None,
) -> Element:
    """A monotone function of x: exact if it can be, and otherwise squeezed.

    The function's domain starts at `least`. Where x may stray below that, it is assumed not to.
    """
    try:
        return function(x)
    except Unsteady:
        low, high = envelope(field, x)
    field.rules.add(Rule.SQUEEZE)
    if least is not None and sign(field, low - least) < 0 <= sign(field, high - least):
        field.assumed, low = True, least
    return between(field, (name, x.key), *hull([function(low), function(high)], partial(sign, field)))


def rising_from_zero(
    field: Field, name: Hashable, function: Callable[[Element], Element], x: Element
) -> Element:
    """`monotone`, for a function that is 0 at 0, and whose formula holds only away from there."""

    def at(y: Element) -> Element:
        if not has_firm_lead(field, y):
            raise Unsteady
        return function(y) if lead(field, y) else ZERO

    return monotone(field, name, at, x, ZERO)


def exp(field: Field, x: Element) -> Element:
    return monotone(field, "exp", lambda y: elementary.exp(field, y), x)


def log(field: Field, x: Element) -> Element:
    return monotone(field, "log", lambda y: elementary.log(field, y), x, TINY)


def power(field: Field, x: Element, k: Rational) -> Element:
    try:
        return elementary.power(field, x, k)
    except Unsteady:
        least, most = signs(field, x)
    if k.denominator == 1 and least < 0:
        size = power(field, -x if most <= 0 else absolute(field, x), k)
        if k.numerator % 2 == 0:
            return size
        return -size if most <= 0 else between(field, ("sign", x.key), -size, size)
    if most < 0:
        raise Undefined("a fractional power of a negative number is not real")
    return monotone(field, k, lambda y: elementary.power(field, y, k), x, ZERO if k > 0 else TINY)


def maximum(field: Field, a: Element, b: Element) -> Element:
    least, most = signs(field, a - b)
    if least >= 0 or most <= 0:
        field.rules.add(Rule.BRANCH)
        return a if least >= 0 else b
    low, high = (
        hull(list(pair), partial(sign, field))[1]
        for pair in zip(envelope(field, a), envelope(field, b), strict=True)
    )
    return between(field, ("max", frozenset((a.key, b.key))), low, high)


def absolute(field: Field, x: Element) -> Element:
    least, most = signs(field, x)
    if least >= 0 or most <= 0:
        return x if least >= 0 else -x
    low, high = envelope(field, x)
    return between(field, ("abs", frozenset((x.key, (-x).key))), ZERO, maximum(field, high, -low))
