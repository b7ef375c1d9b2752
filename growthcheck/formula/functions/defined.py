"""The functions that are defined by others. An entry here is all that one needs.

A definition holds wherever the function has a real value. Trends, signs and wholeness are declared only
where the shape of the definition hides them.
"""

from typing import Any

from growthcheck.formula.functions.record import (
    Function,
    Stretch,
    Whole,
    always_rising,
    like_sine,
    on,
    sign_of_argument,
)
from growthcheck.formula.tree import HALF, ONE, PI, TWO, Formula, call, exp, log, number, sqrt

_GOLDEN = (1 + sqrt(number(5))) / 2


def _asin(x: Formula) -> Formula:
    """By the half angle, which has a value at ±1 too."""
    return 2 * call("atan", x / (1 + sqrt(1 - x**2)))


def _entropy(p: Formula) -> Formula:
    """Sauer's bound at n = 1 is p − p·log p, and knows that 0·log 0 = 0."""
    return call("sauer", p, ONE) + call("sauer", 1 - p, ONE) - 1


def _double_factorial(x: Formula) -> Formula:
    return 2 ** (x / 2) * (2 / PI) ** ((1 - call("cos", PI * x)) / 4) * call("gamma", x / 2 + 1)


def _counting(name: str, spellings: str, sympy: str, **facts: Any) -> Function:
    """A sequence of counts that never falls, interpolated between the integers in the usual way."""

    def rising(x: Formula) -> list[Stretch]:
        return [on(1, (0, x), at_integers_only=True)]

    return Function(
        name,
        spellings,
        sympy=sympy,
        trends=rising,
        signs=lambda x: [on(1, (0, x))],
        whole=Whole.AT_NATURALS,
        **facts,
    )


_ODD_AND_RISING: dict[str, Any] = {"trends": always_rising, "signs": sign_of_argument}

DEFINED = (
    Function("mod", "mod Mod", (2, 2), definition=lambda x, k: x - k * call("floor", x / k)),
    Function("log1p", "log1p", definition=lambda x: log(1 + x)),
    Function("expm1", "expm1", definition=lambda x: exp(x) - 1),
    Function("exp2", "exp2", definition=lambda x: TWO**x),
    Function("digamma", "digamma", definition=lambda x: call("polygamma", 0, x)),
    like_sine("sinh", "sinh Sinh", r"\sinh", definition=lambda x: (exp(x) - exp(-x)) / 2, **_ODD_AND_RISING),
    like_sine(
        "cosh", "cosh Cosh", r"\cosh",
        definition=lambda x: (exp(x) + exp(-x)) / 2, trends=sign_of_argument,
    ),
    like_sine(
        "tanh", "tanh Tanh", r"\tanh", definition=lambda x: 1 - 2 / (exp(2 * x) + 1), **_ODD_AND_RISING,
    ),
    like_sine("tan", "tan Tan", r"\tan", definition=lambda x: call("sin", x) / call("cos", x)),
    like_sine("cot", "cot Cot", r"\cot", definition=lambda x: call("cos", x) / call("sin", x)),
    like_sine(
        "asin", "asin arcsin ArcSin", r"\arcsin",
        definition=_asin, domain=lambda x: 1 - x**2, **_ODD_AND_RISING,
    ),
    like_sine(
        "acos", "acos arccos ArcCos", r"\arccos", definition=lambda x: PI / 2 - _asin(x),
        domain=lambda x: 1 - x**2, trends=lambda _: [on(-1)], signs=lambda x: [on(1, (x, 1))],
    ),
    like_sine(
        "asinh", "asinh arcsinh arsinh ArcSinh", r"\operatorname{{asinh}}",
        definition=lambda x: log(x + sqrt(x**2 + 1)), **_ODD_AND_RISING,
    ),
    like_sine(
        "acosh", "acosh arccosh arcosh ArcCosh", r"\operatorname{{acosh}}",
        definition=lambda x: log(x + sqrt(x - 1) * sqrt(x + 1)),
    ),
    like_sine(
        "atanh", "atanh arctanh artanh ArcTanh", r"\operatorname{{atanh}}",
        definition=lambda x: (log(1 + x) - log(1 - x)) / 2,
    ),
    Function(
        "erf", "erf Erf", may_be_bare=True, sympy="erf",
        definition=lambda x: 1 - call("erfc", x), **_ODD_AND_RISING,
    ),
    Function(
        "entropy", "entropy", sympy="entropy", definition=_entropy, slope=lambda p: log(1 - p) - log(p),
        trends=lambda p: [on(1, (0, p), (p, HALF)), on(-1, (HALF, p), (p, 1))],
        signs=lambda p: [on(1, (0, p), (p, 1))],
    ),
    _counting(
        "double_factorial", "factorial2 Factorial2", "factorial2", postfix="!!", definition=_double_factorial,
    ),
    _counting(
        "fibonacci", "fibonacci Fibonacci", "fibonacci",
        definition=lambda x: (_GOLDEN**x - call("cos", PI * x) * _GOLDEN**-x) / sqrt(number(5)),
    ),
    _counting(
        "catalan", "catalan CatalanNumber", "catalan",
        definition=lambda x: call("binomial", 2 * x, x) / (x + 1),
    ),
)  # fmt: skip
