"""A term in the index alone: a constant, and a tail that the rules of Stolz-Cesàro and L'Hôpital expand."""

from collections.abc import Callable

from growthcheck.asymptotics.expander import Expander, SeriesConstant
from growthcheck.asymptotics.germs.field import Subsequence
from growthcheck.asymptotics.germs.leading import lead, limit_of
from growthcheck.asymptotics.predicates import sizes
from growthcheck.asymptotics.readback import spell, spell_constant
from growthcheck.asymptotics.totals.total import Total, alternating_size
from growthcheck.asymptotics.unknowns import SLOW, between, is_constant
from growthcheck.asymptotics.work import Exhausted, Undecided
from growthcheck.formula.calculus import NotSmooth, derivative
from growthcheck.formula.tree import INFINITY, ONE, ZERO, Formula, N, add, call, log, nodes, symbol

Step = Callable[[Formula], Formula]
"""The backward difference for sums, and the derivative for integrals."""

TERMS_OF_EXPANSION = 3
MOST_RESCALINGS = 6


def in_index_alone(total: Total) -> Formula | None:
    if not is_constant(total.h):
        return None
    if is_constant(total.first) and is_constant(total.last):
        return SeriesConstant("series", (_with_usual_index(total),), _is_positive(total))
    start, end = (_limit(total, f) for f in (total.first, total.last))
    if total.is_sum and end != INFINITY:
        return None
    if start != end:
        if not (is_constant(total.first) or is_constant(total.last)):
            return None if total.is_sum else total.split(start + 1 if end == INFINITY else (start + end) / 2)
        if found := _constant_and_tail(total, start, end):
            return found
    limit = start if is_constant(total.last) and start != end else end
    return _at_infinity(total) if limit == INFINITY else _inverted(total, limit)


def _with_usual_index(total: Total) -> Formula:
    """So that one constant is one atom, whatever its index was called."""
    taken = total.of(total.h).names
    name = next((name for name in ("kji" if total.is_sum else "xtu") if name not in taken), total.k.name)
    return Formula(total.op, (total.at(symbol(name)), total.first, total.last), name)


def _limit(total: Total, end: Formula) -> Formula:
    if end == INFINITY:
        return end
    found = limit_of(total.expander.field, total.expander.germ(end))
    if found is None and total.prover.sign(end) != 1:
        raise Undecided("an end of the range tends to minus infinity")
    return INFINITY if found is None else spell_constant(found)


def _is_positive(total: Total) -> bool:
    inner = (
        call("floor", total.horizon.far) if total.is_sum else total.k.low + (total.k.high - total.k.low) / 2
    )
    has_steps = any(g.op in ("floor", "ceil") for g in nodes(total.h))
    is_somewhere = (total.is_sum and total.last == INFINITY) or not (total.is_sum or has_steps)
    return total.box.is_positive(total.h) or (
        is_somewhere and total.box.sign(total.h) == 1 and total.prover.signs(total.at(inner))[0] > 0
    )


def _constant_and_tail(total: Total, start: Formula, end: Formula) -> Formula | None:
    """With one end fixed: the total up to the other's limit, if that converges, less what is left out."""
    if is_constant(total.first) and total.converges_at(total.h, end, -1):
        return total.of(total.h, last=end) - total.of(total.h, total.last + int(total.is_sum), end)
    if is_constant(total.last) and not total.is_sum and total.converges_at(total.h, start, 1):
        return total.of(total.h, first=start) - total.of(total.h, start, total.first)
    return None


def _inverted(total: Total, limit: Formula) -> Formula:
    """The integral near a finite point, as one near infinity: x = limit ± 1/t."""
    if total.last == INFINITY or total.is_inside(limit):
        return total.split(limit + int(total.last == INFINITY))
    side = 1 if total.prover.sign(total.k.low - limit) in (0, 1) else -1
    if total.prover.sign((total.k.high - limit) * side) not in (0, 1):
        raise Undecided("an end of the range has no settled side")
    near, far = (total.first, total.last)[::side]
    outer = INFINITY if total.prover.signs(near - limit) == (0, 0) else side / (near - limit)
    return total.of(total.at(limit + side / total.x) / total.x**2, side / (far - limit), outer)


def _at_infinity(total: Total) -> Formula:
    """From a fixed start, where the total diverges; or between two ends that both tend to infinity."""
    h, k = total.h, total.k
    if total.is_sum and (found := _alternating_tail(total)):
        return found
    # The term is expanded at all whole numbers, or at all reals, whatever subsequence n is on.
    expander = next(total.prover.expanders(Subsequence(int(total.is_sum))))
    terms, converges = _antidifferences(expander, k.at(h, N), _difference if total.is_sum else _derivative)
    error, start = terms[-1] / total.slack, total.first if is_constant(total.first) else None

    def up_to(end: Formula) -> Formula:
        # An error that does not tend to zero holds the first terms too, and so depends on the start.
        identity = total.op, h, None if converges else start, end
        return add(*terms, between(-error, error, identity)).at(N, end)

    if start is None:
        return up_to(k.high) - up_to(k.low - int(total.is_sum))
    return up_to(k.high) + (between(-SLOW, SLOW, total.of(h, last=INFINITY)) if converges else ZERO)


def _alternating_tail(total: Total) -> Formula | None:
    """Terms that alternate and shrink add up to a part of the first."""
    size = alternating_size(total.h, total.k.name, total.expander)
    if size is None or is_constant(total.first) or not total.k.fewest:
        return None
    expander = next(total.prover.expanders(Subsequence(1)))
    now, then = (total.k.at(size, N + j) for j in (0, 1))
    if expander.signs(now - then)[0] < 0 or expander.signs(then)[0] < 0:
        return None
    first, second = (total.k.at(size, total.first + j) for j in (0, 1))
    return total.at(total.first) * total.between(1 - second / first, ONE, "Leibniz")


def _leading_term(expander: Expander, f: Formula) -> Formula:
    germ = expander.germ(f)
    first = lead(expander.field, germ)
    if first is not None and first.element.wobbles:
        raise Undecided("the terms of a sum or an integral oscillate")
    return spell(first.element) if first else ZERO


def _difference(f: Formula) -> Formula:
    return f - f.at(N, N - 1)


def _derivative(f: Formula) -> Formula:
    try:
        return derivative(f, N.value)
    except NotSmooth:
        raise Undecided("an integrand has steps") from None


def _antidifference(expander: Expander, h: Formula, step: Step) -> Formula:
    """A term T whose step is ~ h, found by rescaling a first guess until it fits."""
    previous, guess = h, _leading_term(expander, h * N)
    for _ in range(MOST_RESCALINGS):
        if not guess.holds(N):
            guess = _leading_term(expander, log(call("abs", previous)))
        ratio = _leading_term(expander, h / step(guess))
        if ratio == ONE:
            return guess
        previous, guess = guess, _leading_term(expander, guess * ratio)
    raise Undecided("no antidifference was found")


def _antidifferences(expander: Expander, h: Formula, step: Step) -> tuple[list[Formula], bool]:
    """Terms T₁ ≫ T₂ ≫ … whose steps expand h, and whether the last vanishes.

    If h ~ ΔT, then the total of h up to n is ~ T where T diverges, and else a constant + T·(1 + o(1)).
    """
    terms: list[Formula] = []
    while len(terms) < TERMS_OF_EXPANSION and not (terms and sizes(expander, terms[-1])[1] < 0):
        try:
            first = _leading_term(expander, h)
            terms.append(_antidifference(expander, first, step) if first != ZERO else ZERO)
        except Undecided as stop:
            if not terms or isinstance(stop, Exhausted):
                raise
            break
        h = h - step(terms[-1])
    return terms, sizes(expander, terms[-1])[1] < 0
