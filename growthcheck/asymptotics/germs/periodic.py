"""Floors and sines: functions of a germ modulo one.

A rational polynomial in n is periodic modulo one, and is known exactly on a residue class. Any other
unbounded part leaves a bounded symbol, its fractional part, which is the same wherever that part recurs.
"""

from math import lcm

from flint import fmpq

from growthcheck.asymptotics.constants import atoms
from growthcheck.asymptotics.constants.balls import PRECISIONS, ball
from growthcheck.asymptotics.germs import envelope
from growthcheck.asymptotics.germs.field import Field, N, Rule, Term, is_differentiable, iterate
from growthcheck.asymptotics.germs.leading import lead, limit_of, peel, sign
from growthcheck.asymptotics.germs.units import small_sine
from growthcheck.asymptotics.readback import spell
from growthcheck.asymptotics.ring import (
    EMPTY,
    Element,
    Rational,
    Role,
    content,
    floor,
    lift,
    total,
)
from growthcheck.asymptotics.work import Unsteady
from growthcheck.formula.precision import working_precision

HIGHEST_DEGREE = 64
TURN = atoms.PI * 2
PER_TURN = atoms.positive_power(TURN, -1)


def _degree(t: Term) -> int | None:
    """d if t is a rational multiple of n^d."""
    if len(t.monomial) != 1 or t.coefficient.rational is None:
        return None
    ((atom, k),) = t.monomial
    return int(k) if atom is iterate(0).atom and k.denominator == 1 and 0 < k <= HIGHEST_DEGREE else None


def _polynomial_part(field: Field, x: Element) -> tuple[dict[int, Rational], Element]:
    """x as a rational polynomial without constant term, by degree, and a rest that starts otherwise."""
    polynomial: dict[int, Rational] = {}
    for monomial, q in x:
        if d := _degree(Term(lift(q), monomial)):
            polynomial[d] = q
    rest = x - total(N**d * q for d, q in polynomial.items()) if polynomial else x
    while (first := lead(field, rest)) and (d := _degree(first)):
        polynomial[d] = polynomial.get(d, 0) + first.coefficient.terms[EMPTY]
        rest = rest - first.element
    return polynomial, rest


def _residue(field: Field, polynomial: dict[int, Rational]) -> Rational | None:
    """The polynomial modulo one, if that is constant on the field's residue class."""
    along = field.along
    points = [along.residue + j * along.modulus for j in range(max(polynomial, default=0) + 1)]
    values = [sum(q * point**d for d, q in polynomial.items()) for point in points]
    if all((value - values[0]).denominator == 1 for value in values):
        return values[0] - floor(values[0])
    field.periods.add(lcm(*(int(q.denominator) for q in polynomial.values())))
    return None


def reduced(field: Field, x: Element) -> Element:
    """A germ that differs from x by integers, without its polynomial part if that is known modulo one."""
    polynomial, rest = _polynomial_part(field, x)
    residue = _residue(field, polynomial) if polynomial and field.along.modulus else None
    return x if residue is None else rest + residue


def fractional_part(field: Field, x: Element) -> Element:
    """The bounded symbol for x modulo one. On a subsequence that pins x, its limit plus an error."""
    key = ("phase", x.key)
    if key not in field.memo:
        theta = field.wobble(key)
        field.phases.append(x)
        along = field.along
        if along.phase is not None and is_dense(field, x) and spell(x) == along.phase:
            angle = fmpq(*along.angle.as_integer_ratio())
            theta = theta * field.vanishing() * (-1 if angle == 1 else 1) + angle
        field.memo[key] = theta
    found: Element = field.memo[key]
    return found


def is_dense(field: Field, x: Element) -> bool:
    """Whether x is provably dense modulo one, on every residue class.

    By Boshernitzan (1994) a germ of polynomial growth is, if it is infinitely far from every rational
    polynomial. Over the reals, any unbounded germ is.
    """
    if x.wobbles or not is_differentiable(x) or any(atom.kind == "series" for atom in x.atoms()):
        return False
    first = lead(field, _polynomial_part(field, x)[1] if field.along.modulus else x)
    if first is None or field.compare(first.monomial) <= 0:
        return False
    exponents = {s: k for s, k in field.exponents(first.monomial).items() if field.sign(k)}
    if not field.along.modulus:
        return True
    if any(s.rank > 0 for s in exponents):
        return False
    k = exponents.get(iterate(0), 0)
    if not isinstance(k, Element) and (len(exponents) > 1 or not k or k.denominator != 1):
        return True
    if isinstance(k, Element):
        return field.sign(k - 1) < 0
    return _is_irrational(first.coefficient)


def _is_irrational(c: Element) -> bool:
    """True of non-trivial rational combinations of radicals with π or e, or of logs of primes."""
    kinds = {atom.kind for atom in c.atoms()}
    if kinds == {"log"}:
        return all(len(m) <= 1 and all(a.args[0].rational for a, _ in m) for m in c.terms) and (
            len(c.atoms()) == 1 or all(k == 1 for m in c.terms for _, k in m)
        )
    if any(
        atom.radicand.bit_length() > 30 or (atom.kind == "exp" and atom.args[0].rational is None)
        for atom in c.atoms()
    ):
        return False
    return bool(kinds) and (kinds <= {"radical", "pi"} or kinds <= {"radical", "exp"})


def _floor_constant(field: Field, c: Element) -> Element:
    if c.rational is not None:
        return lift(floor(c.rational))
    for bits in () if c.parameters else PRECISIONS[:3]:
        with working_precision(bits):
            value = ball(c)
            nearest = (value.mid() + 0.5).floor().unique_fmpz() if value.rad() < 0.25 else None
        if nearest is not None:
            return lift(int(nearest) - (field.sign(c - int(nearest)) < 0))
    whole = atoms.constant("floor", c) ** 1
    # A case in which this floor has a fixed value cannot be solved for a parameter, so it is looked up.
    equations = (fact.form for oracle in field.oracle.lineage() for fact in oracle.path if fact.signs == {0})
    return next((whole - form for form in equations if (whole - form).rational is not None), whole)


def _floor(field: Field, x: Element) -> Element:
    rest = reduced(field, x)
    limit = limit_of(field, rest)
    if limit is None:
        return x - fractional_part(field, rest - floor(rest.terms.get(EMPTY, 0)))
    whole = _floor_constant(field, limit)
    if field.sign(limit - whole) == 0:
        least, most = envelope.signs(field, rest - limit)
        if least < 0 <= most:
            return x - rest + envelope.between(field, ("floor", x.key), whole - 1, whole)
        whole = whole - (most < 0)
    return x - rest + whole


def floor_of(field: Field, x: Element) -> Element:
    """⌊x⌋: x less its fractional part, or a constant chosen by the side from which x converges."""
    field.rules.add(Rule.ROUNDING)
    return envelope.monotone(field, "floor", lambda y: _floor(field, y), x)


def sine(field: Field, x: Element, quarter_turns: int) -> Element:
    """sin(x + quarter_turns·π/2), by the addition formula for a bounded angle plus an infinitesimal."""
    field.rules.add(Rule.WAVE)
    try:
        x = reduced(field, x * PER_TURN) * TURN
        parts = peel(field, x)
    except Unsteady:
        parts = None
    if parts is None:
        return atoms.sine(TURN * field.wobble(("angle", x.key)), quarter_turns)
    terms, small = parts
    angle = total(t.coefficient for t in terms if field.compare(t.monomial) == 0)
    if large := total(t.element for t in terms if field.compare(t.monomial) > 0):
        # sin(2n) and sin(n) share the phase n/2π.
        multiple = int(content(large).numerator) * (-1 if envelope.signs(field, large)[1] < 0 else 1)
        turns = fractional_part(field, large * PER_TURN * fmpq(1, multiple)) * TURN * multiple
        drift = Element({m: q for m, q in turns if any(atom.role is Role.POWER for atom, _ in m)})
        angle, small = angle + turns - drift, small + drift
    return total(atoms.sine(angle, quarter_turns + j) * small_sine(field, small, 1 - j) for j in (0, 1))


def is_whole(field: Field, x: Element) -> bool | None:
    """Whether x is an integer for all large n (True), or for finitely many or on a thin set (False)."""
    rest = reduced(field, x)
    if rest.rational is not None:
        return rest.rational.denominator == 1
    if rest.wobbles or rest.parameters:
        return None
    first = lead(field, rest)
    if first is None:
        return True
    if field.compare(first.monomial) > 0:
        return False if is_dense(field, rest) else None
    return sign(field, rest - _floor(field, rest)) == 0
