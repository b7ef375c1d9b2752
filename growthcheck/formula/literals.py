"""Decimals and floats as exact formulas, and integers of any length as digits."""

import math
from decimal import Decimal
from fractions import Fraction

from growthcheck.errors import InputError
from growthcheck.formula.tree import INFINITY, ZERO, Formula, number

TEN = number(10)
LARGEST_GUESSED_DENOMINATOR = 1000


def digits(k: int) -> str:
    """The decimal digits of k, past the length at which `str` refuses."""
    return str(k) if k.bit_length() < 2000 else str(Decimal(k))


def scientific(mantissa: int, exponent: int) -> Formula:
    """mantissa·10^exponent, the power being left as it is when it is huge."""
    return number(mantissa) * TEN**exponent if mantissa else ZERO


def from_decimal(x: Decimal) -> Formula:
    if x.is_nan():
        raise InputError("NaN is not a number")
    sign, figures, exponent = x.as_tuple()
    if not isinstance(exponent, int):
        return -INFINITY if sign else INFINITY
    return scientific(int(Decimal((sign, figures, 0))), exponent)


def from_float(x: float) -> Formula:
    """The simple fraction within 2 ulp of x if there is one, and otherwise its shortest decimal.

    >>> from_float(1 / 3), from_float(0.1 + 0.2), from_float(0.1234567)
    (1/3, 3/10, 1234567/10000000)
    """
    shortest = from_decimal(Decimal(repr(x)))
    if shortest.op != "number" or shortest.value.denominator <= LARGEST_GUESSED_DENOMINATOR:
        return shortest
    guess = Fraction(x).limit_denominator(LARGEST_GUESSED_DENOMINATOR)
    return number(guess) if abs(guess - Fraction(x)) <= 2 * math.ulp(x) else shortest
