"""The atoms of coefficients, and the functions of coefficients that need no sign.

These atoms mean the same everywhere, so one weak table interns them for the whole process.
"""

from functools import lru_cache
from hashlib import blake2s
from typing import Any
from weakref import WeakValueDictionary

from flint import fmpq, fmpz

from growthcheck.asymptotics.ring import (
    ONE,
    ZERO,
    Atom,
    Element,
    Monomial,
    Rational,
    factors_of,
    floor,
    lift,
    magnitude,
    ordered,
    product,
    raised,
    term,
    tidy,
    total,
)
from growthcheck.formula.precision import Guard
from growthcheck.formula.tree import FOLDED_BITS

LARGEST_EXPANDED_POWER = 8

_TABLE: WeakValueDictionary[tuple[Any, ...], Atom] = WeakValueDictionary()
_GUARD = Guard()


def constant(kind: str, *args: Element, value: Any = None, positive: bool = False) -> Atom:
    key = (kind, value, positive, *[arg.key for arg in args])
    with _GUARD.lock:
        atom = _TABLE.get(key)
        if atom is None:
            name = value if isinstance(value, str) else _digest(value, args)
            label = f"{'' if kind == 'parameter' else kind}:{name}"
            atom = _TABLE[key] = Atom(kind, args, label=label, positive=positive, value=value)
    return atom


def _digest(value: Any, args: tuple[Element, ...]) -> str:
    text = repr((fmpz(value) if isinstance(value, int) else value, args))
    return text if len(text) < 40 else blake2s(text.encode(), digest_size=8).hexdigest()


PI, EULER = constant("pi", positive=True) ** 1, constant("euler", positive=True) ** 1


def parameter(name: str, *, real: bool) -> Element:
    return constant("parameter", value=name, positive=not real) ** 1


def evident_sign(c: Element) -> int | None:
    """The sign of a sum of like-signed products of positive atoms; None for anything else."""
    sign = 0
    for monomial, q in c.terms.items():
        for atom, _ in monomial:
            if not atom.positive:
                return None
        if sign and (q > 0) != (sign > 0):
            return None
        sign = 1 if q > 0 else -1
    return sign


@lru_cache(maxsize=1024)
def _prime_powers(k: int) -> tuple[tuple[int, int], ...]:
    """The factorisation of k, as far as it is cheap; a large cofactor may stay composite."""
    if k.bit_length() > FOLDED_BITS:
        return ((k, 1),)
    return tuple((int(p), int(e)) for p, e in fmpz(k).factor_smooth(15, proved=0))


def _factored(q: Rational) -> list[tuple[int, int]]:
    return [*_prime_powers(int(q.numerator)), *((p, -e) for p, e in _prime_powers(int(q.denominator)))]


@lru_cache(maxsize=256)
def _log_prime(p: int) -> Element:
    return constant("log", lift(p), positive=True) ** 1


def log_rational(q: Rational) -> Element:
    return total(_log_prime(p) * e for p, e in _factored(q))


def rational_power(q: Rational, k: Rational) -> Element:
    """q^k for positive q. A power too large to write out is kept as exp(k·log p)."""
    if q == 1:
        return ONE
    if k == -1 or (k.denominator == 1 and magnitude(k) * fmpq(q).height_bits() <= FOLDED_BITS):
        return lift(tidy(fmpq(q) ** int(k)))
    return product(_prime_power(p, e * k) for p, e in _factored(q))


def _prime_power(p: int, k: Rational) -> Element:
    if magnitude(k) * p.bit_length() > FOLDED_BITS:
        return constant("exp", _log_prime(p), positive=True) ** k
    return constant("radical", lift(p), value=p, positive=True) ** k


def is_plainly_positive(c: Element) -> bool:
    return len(c.terms) == 1 and evident_sign(c) == 1


def positive_power(c: Element, k: Rational) -> Element:
    """c^k for a c that is known to be positive, and is not to be factored."""
    if is_plainly_positive(c):
        ((monomial, q),) = c
        return rational_power(q, k) * monomial_power(monomial, k)
    if k.denominator == 1 and 0 <= k <= LARGEST_EXPANDED_POWER:
        return c ** int(k)
    return constant("base", c, positive=True) ** k


def monomial_power(monomial: Monomial, k: Rational) -> Element:
    if magnitude(k) <= LARGEST_EXPANDED_POWER:
        return raised(monomial, k)
    return product(_prime_power(a.radicand, e * k) if a.radicand else a ** (e * k) for a, e in monomial)


def positive_log(c: Element) -> Element:
    """log c for a c that is known to be positive, and is not to be factored."""
    if not is_plainly_positive(c):
        return constant("log", c) ** 1
    ((monomial, q),) = c
    return total([log_rational(q), *(_log_atom(atom) * k for atom, k in monomial)])


def _log_atom(atom: Atom) -> Element:
    if atom.kind == "exp":
        return atom.args[0]
    if atom.kind in ("base", "radical"):
        return positive_log(atom.args[0])
    return constant("log", atom**1, positive=atom.kind == "pi") ** 1


def sole_atom(monomial: Monomial) -> Atom | None:
    """The atom that a monomial is, if it is one."""
    return next((atom for atom, k in monomial if k == 1), None) if len(monomial) == 1 else None


def is_parameter(monomial: Monomial) -> bool:
    atom = sole_atom(monomial)
    return atom is not None and atom.kind == "parameter"


def exp(c: Element) -> Element:
    """exp c, one factor for each term, so that products of exponentials need no rule of their own."""
    return product(_exp_term(monomial, q) for monomial, q in c)


def _exp_term(monomial: Monomial, q: Rational) -> Element:
    atom = sole_atom(monomial)
    if atom is not None and atom.kind == "log":
        return positive_power(atom.args[0], q)
    divided = _divided_out(monomial)
    if divided is not None:
        return exp(divided * q)
    return constant("exp", term(monomial), positive=True) ** q


def _divided_out(monomial: Monomial) -> Element | None:
    """One step of long division by a linear denominator, so that s/(2s + 1) and 1/(2s + 1) can meet."""
    for atom, k in factors_of(monomial):
        if atom.kind == "base" and k == -1 and all(not m or sole_atom(m) for m in atom.args[0].terms):
            first, slope = ordered(atom.args[0])[0]
            if first <= monomial and all(a.kind == "parameter" for a, _ in first):
                rest = atom.args[0] - term(first, slope)
                return term(monomial - first) * (atom**1 - rest) * (1 / fmpq(slope))
    return None


((_PI_MONOMIAL, _),) = PI
# 4·sin²(qπ) at the angles below a right one where that is rational.
_SQUARED_CHORDS: dict[Rational, int] = {0: 0, fmpq(1, 6): 1, fmpq(1, 4): 2, fmpq(1, 3): 3}


def sine(c: Element, quarter_turns: int = 0) -> Element:
    """sin(c + quarter_turns·π/2), as ± the sine or cosine of an angle in a normal form."""
    half_turns = c.terms.get(_PI_MONOMIAL, 0)
    rest = c - PI * half_turns
    if rest and ordered(rest)[0][1] < 0:
        return -sine(-c, -quarter_turns)
    shift = floor(2 * half_turns)
    half_turns, quarter_turns = half_turns - fmpq(shift, 2), quarter_turns + shift
    sign = -1 if quarter_turns % 4 >= 2 else 1
    if rest or half_turns not in _SQUARED_CHORDS:
        return constant("cos" if quarter_turns % 2 else "sin", rest + PI * half_turns) ** 1 * sign
    square = 4 - _SQUARED_CHORDS[half_turns] if quarter_turns % 2 else _SQUARED_CHORDS[half_turns]
    return rational_power(fmpq(square, 4), fmpq(1, 2)) * sign if square else ZERO
