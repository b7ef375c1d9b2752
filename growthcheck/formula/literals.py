"""Decimals and floats as exact formulas, and integers of any length as digits."""

import math
from decimal import Context, Decimal
from fractions import Fraction

from growthcheck.errors import InputError
from growthcheck.formula.tree import INFINITY, ZERO, Formula, number

TEN = number(10)
LARGEST_GUESSED_DENOMINATOR = 1000
LONGEST_PLAIN = 12


def digits(k: int) -> str:
    """The decimal digits of k, past the length at which `str` refuses."""
    return str(k) if k.bit_length() < 2000 else str(Decimal(k))


def scientific(mantissa: int, exponent: int) -> Formula:
    """mantissa·10^exponent, the power being left as it is when it is huge."""
    return number(mantissa) * TEN**exponent if mantissa else ZERO


def shown_as_decimal(x: Fraction) -> Formula:
    """A positive number of a few digits that the notations write as 2.5 and not as 5/2. For display only."""
    exponent = Decimal(x.numerator).adjusted() - Decimal(x.denominator).adjusted()
    scale = Fraction(10) ** exponent if abs(exponent) > LONGEST_PLAIN else Fraction(1)
    mantissa = x / scale
    written = number(mantissa) if mantissa.denominator == 1 else Formula("decimal", (number(mantissa),))
    return number(scale) * written


def decimal_digits(x: Fraction) -> str:
    """A fraction that is a short decimal, written out."""
    return f"{Context(prec=60).divide(x.numerator, x.denominator):f}"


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
