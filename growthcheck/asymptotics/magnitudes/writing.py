"""From a magnitude back to a formula, as short as a paper would write it."""

from collections.abc import Callable
from functools import partial

from flint import fmpq

from growthcheck.asymptotics.magnitudes.lemmas import Estimator
from growthcheck.asymptotics.magnitudes.terms import (
    UNIT,
    Atom,
    Exp,
    Exponent,
    Log,
    Magnitude,
    Opaque,
    Sum,
    Term,
    lowest_terms,
    written_exponent,
)
from growthcheck.asymptotics.ring import Element, gcd
from growthcheck.formula.tree import ZERO, E, Formula, add, call, exp, log, mul

LARGEST_INNER_POWER = 2


def written(e: Estimator, terms: Magnitude, will_do: Callable[[Magnitude], bool] | None = None) -> Formula:
    """A formula of this order. A slightly smaller one is taken where it is plainer and `will_do`."""
    if will_do or len(terms) < 2:
        terms = _with_plain_logs(e, terms, will_do)
    if len(terms) < 2:
        return _term(e, terms[0]) if terms else ZERO
    shared = terms[0].only(lambda atom: all(t.only(atom.__eq__) == terms[0].only(atom.__eq__) for t in terms))
    k = _common_root([t / shared for t in terms]) if shared != UNIT else 1
    summands = _with_plain_logs(e, tuple((t / shared) ** (1 / fmpq(k)) for t in terms))
    inside = add(*(_term(e, t) for t in sorted(summands, key=partial(prominence, e))))
    if k != 1 and _is_whole(shared ** (1 / fmpq(k))):
        return (inside * _term(e, shared ** (1 / fmpq(k)))) ** written_exponent(k)
    return inside ** written_exponent(k) * _term(e, shared)


def prominence(e: Estimator, t: Term) -> tuple[bool, int, int, str]:
    """Products of free letters come first, Latin letters before Greek ones, and terms in n alone last."""
    return e.order.is_spelled_out(t), -len(t.powers), max(map(len, t.names), default=0), repr(t).swapcase()


def _is_whole(t: Term) -> bool:
    return all(not isinstance(k, Element) and k.denominator == 1 for _, k in t)


def _common_root(terms: list[Term]) -> fmpq | int:
    exponents = [k for t in terms for _, k in t]
    rational = [k for k in exponents if not isinstance(k, Element)]
    k = gcd(rational) if rational else 1
    is_plain = all(-LARGEST_INNER_POWER * k <= j <= LARGEST_INNER_POWER * k for j in rational)
    return k if is_plain and 0 < k < 1 else 1


def _with_plain_logs(
    e: Estimator, terms: Magnitude, will_do: Callable[[Magnitude], bool] | None = None
) -> Magnitude:
    """For u ≥ 1, log u in place of max(1, log u), where other terms, or a new summand 1, cover u near 1."""
    will_do = will_do or partial(e.order.is_below, terms)
    for i, t in enumerate(terms):
        for atom, k in t:
            u = _term(e, atom.of) if isinstance(atom, Log) and e.order.sign(k) > 0 else None
            if u is None or not e.is_at_least_one(u) or e.is_above_one(u):
                continue
            plain = Opaque(log(u), (), (atom**1,), (atom**1,), (UNIT,), is_plain=True)
            changed = (*terms[:i], terms[i].without(atom) * plain**k, *terms[i + 1 :])
            if will_do(changed):
                terms = changed
            elif t == atom**1:
                terms = (*changed, UNIT)
    return terms


def _term(e: Estimator, t: Term) -> Formula:
    t = Term({atom: lowest_terms(k) for atom, k in t})
    for atom, k in t:
        if isinstance(atom, Sum) and e.order.sign(k) < 0:
            options = (_term(e, t.without(atom) * part**k) for part in atom.terms)
            return call("min", *sorted(options, key=lambda f: f.size))
    factors = sorted(t, key=lambda factor: (isinstance(factor[0], Log), factor[0].label))
    return mul(*(_power(e, atom, k) for atom, k in factors))


def _power(e: Estimator, atom: Atom, k: Exponent) -> Formula:
    exponent = written_exponent(k)
    if isinstance(atom, Exp) and atom.formula.op == "exp":
        return _exponential(exponent * atom.formula.args[0])
    if isinstance(atom, Log):
        return _log(e, atom.of) ** exponent
    return (written(e, atom.terms) if isinstance(atom, Sum) else atom.formula) ** exponent


def _log(e: Estimator, of: Term) -> Formula:
    u = _term(e, of)
    is_quotient = len({e.order.sign(k) for _, k in of}) > 1 and not e.order.is_spelled_out(of)
    if not is_quotient and e.is_above_one(u):
        return log(u)
    return log(E * u if e.is_at_least_one(u) else E + u)


def _exponential(g: Formula) -> Formula:
    """exp g, with exp(y·log x) as x^y."""
    factors = list(g.args if g.op == "mul" else ())
    for h in factors:
        if h.op == "log":
            factors.remove(h)
            return h.args[0] ** mul(*factors)
    return exp(g)
