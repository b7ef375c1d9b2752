"""Numbers as decimal text, rounded to a chosen side."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction
from math import ceil, floor

from flint import arb

from growthcheck.certified.intervals import ZERO, Interval, around, rational
from growthcheck.certified.values import Exponential, Value, log, neg, range_of, signum
from growthcheck.certified.work import Unable
from growthcheck.formula.precision import working_precision

DIGITS = 7
# An enclosure this narrow leaves at most the last digit one too high.
SURE_BITS = 32
LONGEST_EXPONENT = 10**1000


def rounded(x: Fraction, *, up: bool, shift: int = 0) -> str:
    """x·10^shift.

    >>> rounded(Fraction(1, 3), up=True), rounded(Fraction(1, 3), up=False), rounded(Fraction(10**9), up=True)
    ('0.3333334', '0.3333333', '1.000000e+9')
    """
    if not x:
        return "0"
    context = Context(prec=DIGITS, rounding=ROUND_CEILING if up else ROUND_FLOOR)
    value = context.divide(Decimal(x.numerator), Decimal(x.denominator))
    exponent = value.adjusted()
    if not shift and -5 <= exponent < DIGITS:
        return f"{value:.{DIGITS - 1 - exponent}f}"
    return f"{context.scaleb(value, -exponent):.{DIGITS - 1}f}e{exponent + shift:+}"


def decimal(x: Value, *, up: bool) -> str:
    """The upper or lower end of an enclosure, however large or small."""
    if not isinstance(x, Exponential):
        ends = range_of(x)
        if (end := rational(ends.hi if up else ends.lo)) is not None:
            return rounded(end, up=up)
    if signum(x).sign < 0:
        return "-" + decimal(neg(x), up=not up)
    digits = range_of(log(x)) * around(1 / arb.const_log10())
    power = digits.hi if up else digits.lo
    if not abs(power) < LONGEST_EXPONENT:
        raise Unable
    shift = power.floor().lower()
    mantissa = around(10 ** (power - shift))
    end = rational(mantissa.hi if up else mantissa.lo)
    if end is None:
        raise Unable
    return rounded(end, up=up, shift=int(shift.fmpz()))


def short(x: Fraction, digits: int, *, up: bool) -> Fraction:
    """The next decimal of so many digits that lies strictly beyond a positive x.

    >>> [float(short(Fraction(x), 2, up=True)) for x in ("1.414", "3", "0.0987")]
    [1.5, 3.1, 0.099]
    """
    value = Context(prec=DIGITS, rounding=ROUND_FLOOR).divide(Decimal(x.numerator), Decimal(x.denominator))
    unit = Fraction(10) ** (value.adjusted() + 1 - digits)
    return unit * (floor(x / unit) + 1 if up else ceil(x / unit) - 1)


def log10(n: arb, *, up: bool) -> str:
    """The size of a number from 1 on, however large."""
    with working_precision(2 * SURE_BITS):
        return decimal(around(n.log() / arb.const_log10()).max(ZERO), up=up)


def is_sure(x: Value) -> bool:
    """Whether an enclosure is narrow enough for the digits that are shown."""
    if not isinstance(x, Exponential):
        return range_of(x).is_narrow(SURE_BITS)
    exponent: Interval = range_of(x.exponent)
    return bool((exponent.hi - exponent.lo) * 2**SURE_BITS < 1)
