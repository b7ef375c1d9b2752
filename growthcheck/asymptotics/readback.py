"""From ring elements back to formulas, in the form in which a textbook would write them."""

from fractions import Fraction
from functools import lru_cache
from math import prod

from flint import fmpq

from growthcheck.asymptotics.constants.atoms import sole_atom
from growthcheck.asymptotics.constants.normal import factorise, simplified
from growthcheck.asymptotics.ring import (
    ZERO,
    Atom,
    Element,
    Monomial,
    Rational,
    Role,
    Scale,
    content,
    factors_of,
    gcd,
    ordered,
    term,
    total,
)
from growthcheck.asymptotics.work import Undecided, Unsteady
from growthcheck.formula import tree
from growthcheck.formula.tree import Formula, Made

FAR = 10**6
"""Iterates of log and exp this far from n stand for "slower" and "faster than anything else in sight"."""

LOG_STAR = -FAR // 4
"""The rank of log* n, which is slower than any iterate of log that can be written, and yet has a name."""

MERGED_BITS_PER_PRIME = 20
LARGEST_RATIONALISED = 3
HALF = fmpq(1, 2)


class Iterate(Made):
    """exp iterated too often to be written out; log for a negative value."""


def rational(q: Rational) -> Formula:
    return _fraction(int(q.numerator), int(q.denominator))


@lru_cache(maxsize=256)
def _fraction(p: int, q: int) -> Formula:
    return tree.number(Fraction(p, q))


@lru_cache(maxsize=64)
def iterate(rank: int) -> Formula:
    """exp iterated so many times at n; log for a negative rank."""
    if abs(rank) > FAR // 2:
        return Iterate("iterate", (), rank)
    f, rank = (tree.call("logstar", tree.N), rank - LOG_STAR) if rank < LOG_STAR // 2 else (tree.N, rank)
    for _ in range(abs(rank)):
        f = tree.exp(f) if rank > 0 else tree.log(f)
    return f


def spell(f: Element) -> Formula:
    """A formula with the value of a steady f. A bounded symbol has no meaning outside its field."""
    q = f.rational
    if q is not None:
        return rational(q)
    if len(f.terms) == 1:
        ((monomial, q),) = f.terms.items()
        return _in_logarithms(monomial, q) or _product(monomial, q)
    logs, rest = _prime_logs(f)
    terms = [_product(monomial, q) for monomial, q in ordered(rest)] + _merged(logs)
    return tree.add(
        *sorted(terms, key=lambda t: t.op == "mul" and t.args[0].op == "number" and t.args[0].value < 0)
    )


def spell_constant(c: Element) -> Formula:
    """Like `spell`, with fractions in lowest terms."""
    if c.rational is not None:
        return rational(c.rational)
    c = simplified(c)
    if len(c.terms) > 1 and c.parameters and (below := int(content(c).denominator)) > 1:
        return spell_constant(c * below) / below
    if len(c.terms) < 2 or not any(k < 0 for monomial in c.terms for _, k in monomial):
        return spell(c)
    outside, factors = factorise(c)
    return tree.mul(*(spell(factor) ** k for factor, k in factors), spell(outside))


def _prime_logs(f: Element) -> tuple[dict[int, Rational], Element]:
    """The terms q·log p of f, as p → q, and the rest."""
    logs, rest = {}, {}
    for monomial, q in f:
        atom = sole_atom(monomial)
        p = atom.args[0].rational if atom is not None and atom.kind == "log" else None
        if p is None:
            rest[monomial] = q
        else:
            logs[int(p)] = q
    return logs, Element(rest)


def _as_one_log(logs: dict[int, Rational]) -> tuple[Rational, Formula] | None:
    """Σ q·log p as k·log r with r a short rational."""
    k = gcd(logs.values())
    if sum(int(abs(fmpq(q) / k)) * p.bit_length() for p, q in logs.items()) > MERGED_BITS_PER_PRIME * len(
        logs
    ):
        return None
    r = prod((fmpq(p) ** int(fmpq(q) / k) for p, q in logs.items()), start=fmpq(1))
    return (k, rational(r)) if r > 1 else (-k, rational(1 / r))


def _merged(logs: dict[int, Rational]) -> list[Formula]:
    merged = _as_one_log(logs) if len(logs) > 1 else None
    if merged is None:
        return [rational(q) * tree.log(tree.number(p)) for p, q in sorted(logs.items())]
    return [rational(merged[0]) * tree.log(merged[1])]


def _in_logarithms(monomial: Monomial, q: Rational) -> Formula | None:
    """`_product` for the commonest term, if this is one: rational powers of n, log n, log log n, …"""
    exponents = {}
    for atom, k in monomial:
        scale = atom.scale
        if scale is None or atom is not scale.atom or scale.log is not None or scale.rank > 0:
            return None
        exponents[int(scale.rank)] = rational(k)
    powers = [tree.power(iterate(rank), exponents[rank]) for rank in sorted(exponents, reverse=True)]
    return powers[0] if q == 1 and len(powers) == 1 else tree.mul(rational(q), *powers)


def _product(monomial: Monomial, q: Rational) -> Formula:
    radicands: dict[Rational, list[Formula]] = {}
    exponents: dict[Scale, Element] = {}
    logs, factors = [], []
    for atom, k in factors_of(monomial) if len(monomial) > 1 else monomial:
        if atom.radicand or (0 < k < 1 and atom.kind in ("pi", "log", "parameter")):
            radicands.setdefault(k, []).append(rational(atom.radicand) if atom.radicand else _atom(atom))
        elif atom.role is Role.POWER and atom.scale:
            part = atom.args[0] * k
            exponents[atom.scale] = exponents[atom.scale] + part if atom.scale in exponents else part
        elif atom.kind == "exp":
            logs.append(atom.args[0] * k)
        else:
            factors.append(tree.power(_atom(atom), rational(k)))
    if radicands and HALF in radicands and (shared := _shared_root(q, radicands[HALF])) > 1:
        q, radicands[HALF] = q * shared, [*radicands[HALF], rational(fmpq(1, shared**2))]
    roots = [tree.power(tree.mul(*bases), rational(k)) for k, bases in radicands.items()]
    powers = [_power(s, exponents[s]) for s in sorted(exponents, key=lambda s: -s.rank)]
    factors = [*roots, *factors, *(_exponential(total(logs)) if logs else ()), *powers]
    return factors[0] if q == 1 and len(factors) == 1 else tree.mul(rational(q), *factors)


def _shared_root(q: Rational, radicands: list[Formula]) -> int:
    """The part of q's denominator that reads better under the root, as in √(2/501) for √1002/501."""
    shared = int(gcd((int(q.denominator), prod(int(f.value) for f in radicands if f.op == "number"))))
    return shared if shared > LARGEST_RATIONALISED else 1


def _power(scale: Scale, exponent: Element) -> Formula:
    if scale.log is None and not 0 < scale.rank <= FAR // 2:
        k = spell_constant(exponent)
        return tree.ONE if k == tree.ZERO else tree.power(iterate(int(scale.rank)), k)
    log = iterate(int(scale.rank) - 1) if scale.log is None else spell(scale.log)
    if log.op == "mul" and tree.log(tree.N) in log.args and scale.rank > 0:
        return tree.N ** tree.mul(spell_constant(exponent), *(f for f in log.args if f != tree.log(tree.N)))
    logs, rest = _prime_logs(exponent)
    merged = _as_one_log(logs) if logs else None
    if merged is None:
        return tree.exp(spell_constant(exponent) * log)
    whole = tree.power(merged[1], rational(merged[0]) * log)
    return whole * tree.exp(spell(rest) * log) if rest else whole


def _exponential(f: Element) -> list[Formula]:
    """The factors of exp f, with exp(y·log x) as x^y and exp(loggamma x) as gamma x."""
    exponents: dict[Atom | None, Element] = {}
    for monomial, q in ordered(f):
        log = next((a for a, k in factors_of(monomial) if k == 1 and a.kind in ("log", "loggamma")), None)
        exponents[log] = exponents.get(log, ZERO) + term(monomial - {(log, 1)}, q)

    def base(log: Atom | None) -> Formula:
        inner = _atom(log).args[0] if log else tree.E
        return tree.call("gamma", inner) if log and log.kind == "loggamma" else inner

    return [tree.power(base(log), spell_constant(k)) for log, k in exponents.items()]


def _atom(atom: Atom) -> Formula:
    match atom.kind:
        case "parameter":
            return tree.symbol(atom.value)
        case "formula":
            return atom.value  # type: ignore[no-any-return]
        case "wobble":
            raise Unsteady
        case "base":
            return spell(atom.args[0])
        case "digamma":
            return tree.call("polygamma", 0, spell(atom.args[0]))
        case "series":
            raise Undecided("the result has no closed form")
    return Formula(atom.kind, tuple(map(spell, atom.args)))
