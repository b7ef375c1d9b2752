"""A formula multiplied out on a box, which supplies the signs that this takes.

Enclosures cannot cancel: they put n·log 2 − n·log 2 in a range without ends. Terms can.
"""

from functools import partial

from growthcheck.certified.evaluator import Evaluator
from growthcheck.certified.order import Order
from growthcheck.certified.series import CONSTANT, Monomial, Series
from growthcheck.certified.values import Exponential, signum
from growthcheck.certified.work import Unable
from growthcheck.formula.terms import Algebra
from growthcheck.formula.tree import Formula


def multiplied_out(box: Evaluator, f: Formula) -> Formula:
    """f as a sum of terms, the fastest first. The two are equal wherever f has a value on the box."""
    return Algebra(Order(box).is_positive, box.work.spend, partial(_speed, box)).simplified(f)


def _speed(box: Evaluator, term: Formula) -> tuple[int, Monomial]:
    try:
        value = box(term)
    except Unable:
        return 0, CONSTANT
    if isinstance(value, Exponential):
        return signum(value.exponent).sign, CONSTANT
    return 0, value.terms[0][0] if isinstance(value, Series) else CONSTANT
