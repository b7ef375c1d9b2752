"""Exponents as quotients of polynomials, so that they can be added and their ratios seen.

Whatever is no sum, product or whole power counts as a letter. Cancelling may give an exponent a value
where it had none, and changes no value that it had.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Any

from growthcheck.formula.tree import INFINITY, Formula, add, height_bits, is_whole, mul, nodes, number

_LARGEST, _HIGHEST_POWER, _MOST_TERMS, _LONGEST_NUMBER = 80, 4, 24, 64
Quotient = tuple[Any, Any]


class _Unwieldy(Exception):
    """The exponent is too large to be worth the work, or is no number."""


@lru_cache(maxsize=1024)
def in_lowest_terms(f: Formula) -> Formula:
    """f as one factored fraction, or as a polynomial multiplied out; f itself if it is unwieldy.

    >>> from growthcheck.formula.tree import symbol
    >>> in_lowest_terms(1 - 2 / (symbol("d") + 2))
    mul(d, pow(add(d, 2), -1))
    """
    if not f.args:
        return f
    try:
        letters, (top, bottom) = _read(f)
    except _Unwieldy:
        return f
    if bottom.is_constant() or top.is_zero():
        return _spelled(top / bottom, letters)
    (above, upper), (below, lower) = top.factor(), bottom.factor()
    content, factors = above / below, [*upper, *((factor, -k) for factor, k in lower)]
    odd = (i for i, (factor, k) in enumerate(factors) if k % 2 and min(factor.coeffs()) < 0)
    if content < 0 and (i := next(odd, None)) is not None:
        content, factors[i] = -content, (-factors[i][0], factors[i][1])
    return mul(_number(content), *(_spelled(factor, letters) ** int(k) for factor, k in factors))


@lru_cache(maxsize=1024)
def ratio(a: Formula, b: Formula) -> Fraction | None:
    """The rational c with a = c·b, if there is one to be seen. Neither is the number 0."""
    if a == b:
        return Fraction(1)
    if "number" in (a.op, b.op):
        return a.value / b.value if a.op == b.op else None
    found = in_lowest_terms(a / b) if a.names == b.names else a
    return found.value if found.op == "number" else None


def _is_arithmetic(f: Formula) -> bool:
    if f.op == "pow":
        return is_whole(f.args[1]) and abs(f.args[1].value) <= _HIGHEST_POWER
    return f.op in ("add", "mul", "number")


def _letters(f: Formula) -> Iterator[Formula]:
    if _is_arithmetic(f):
        for arg in f.args:
            yield from _letters(arg)
    else:
        yield f


def _read(f: Formula) -> tuple[list[Formula], Quotient]:
    # `--help` loads the printers, and must not wait for FLINT.
    from flint import fmpq_mpoly_ctx

    if f.size > _LARGEST or f.is_free or INFINITY in nodes(f):
        raise _Unwieldy
    letters = list(dict.fromkeys(_letters(f)))
    ring = fmpq_mpoly_ctx.get(("x", max(len(letters), 1)), "deglex")
    return letters, _quotient(f, dict(zip(letters, ring.gens(), strict=False)), ring.constant(1))


def _quotient(f: Formula, letters: dict[Formula, Any], one: Any) -> Quotient:
    if f in letters:
        return letters[f], one
    if f.op == "number":
        if height_bits(f.value) > _LONGEST_NUMBER:
            raise _Unwieldy
        return one * f.value.numerator / f.value.denominator, one
    top, bottom = _quotient(f.args[0], letters, one)
    if f.op == "pow":
        k = int(f.args[1].value)
        return _reduced(top**k, bottom**k) if k >= 0 else _reduced(bottom**-k, top**-k)
    for arg in f.args[1:]:
        p, q = _quotient(arg, letters, one)
        top, bottom = _reduced(top * p if f.op == "mul" else top * q + p * bottom, bottom * q)
    return top, bottom


def _reduced(top: Any, bottom: Any) -> Quotient:
    if bottom.is_zero() or any(max(len(p), p.total_degree()) > _MOST_TERMS for p in (top, bottom)):
        raise _Unwieldy
    shared = top.gcd(bottom)
    if any(c.height_bits() > 4 * _LONGEST_NUMBER for p in (top, bottom) for c in p.coeffs()):
        raise _Unwieldy
    return top / shared, bottom / shared


def _number(q: Any) -> Formula:
    return number(Fraction(int(q.numerator), int(q.denominator)))


def _spelled(polynomial: Any, letters: list[Formula]) -> Formula:
    terms = sorted(polynomial.terms(), key=lambda term: bool(term[1] < 0))
    return add(
        *(
            mul(_number(c), *(letter ** int(k) for letter, k in zip(letters, powers, strict=False) if k))
            for powers, c in terms
        )
    )
