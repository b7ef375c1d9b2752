"""The functions for which each engine has a rule of its own."""

from growthcheck.formula.functions.record import (
    CALLED,
    MANY,
    Function,
    Stretch,
    Whole,
    always_rising,
    like_sine,
    on,
    sign_of_argument,
)
from growthcheck.formula.tree import HALF, PI, ZERO, E, Formula, call, exp, is_whole, log


def _loggamma(x: Formula) -> Formula:
    return call("loggamma", x)


def _rising_past_its_dip(x: Formula) -> list[Stretch]:
    """Γ is least near 1.46, and Γ(1) = Γ(2)."""
    return [on(1, (1 + HALF, x)), on(1, (1, x), at_integers_only=True)]


def _alternating(order: Formula, x: Formula) -> list[Stretch]:
    """The sign of the derivatives of digamma, from the first on."""
    return [on(1 if order.value % 2 else -1, (0, x))] if is_whole(order) and order.value > 0 else []


def _positive_past_one(x: Formula) -> list[Stretch]:
    return [on(1, (1, x)), on(1, (0, ZERO))]


def _signs_of_sine(x: Formula, side: int) -> list[Stretch]:
    return [on(side, (x, PI), (0, x)), on(-side, (x, 0), (-PI, x))]


def _signs_of_cosine(x: Formula) -> list[Stretch]:
    return [on(1, (x, PI / 2), (-PI / 2, x)), on(-1, (x, 3 * PI / 2), (PI / 2, x))]


def _sauer(d: Formula, n: Formula) -> Formula:
    shattered = call("min", d, n)
    return shattered * log(E * n / shattered)


ELEMENTARY = (
    Function(
        "exp", "exp Exp", may_be_bare=True, sympy="exp", latex=r"\exp\left({0}\right)", arb="exp",
        slope=exp, logarithm=lambda x: x, trends=always_rising, signs=lambda _: [on(1)],
    ),
    Function(
        "log", sympy="log", arb="log", domain=lambda x: x,
        trends=always_rising, signs=lambda x: [on(1, (1, x)), on(-1, (x, 1))],
    ),
    like_sine(
        "sin", "sin Sin", r"\sin", arb="sin", slope=lambda x: call("cos", x),
        trends=_signs_of_cosine, signs=lambda x: _signs_of_sine(x, 1),
    ),
    like_sine(
        "cos", "cos Cos", r"\cos", arb="cos", slope=lambda x: -call("sin", x),
        trends=lambda x: _signs_of_sine(x, -1), signs=_signs_of_cosine,
    ),
    like_sine(
        "atan", "atan arctan ArcTan", r"\arctan", text="arctan({0})", arb="atan",
        slope=lambda x: 1 / (1 + x**2), trends=always_rising, signs=sign_of_argument,
    ),
    Function(
        "floor", "floor Floor", may_be_bare=True, sympy="floor", arb="floor",
        text="⌊{0}⌋", latex=r"\left\lfloor {0} \right\rfloor",
        trends=always_rising, signs=lambda x: [on(1, (1, x))], keeps_sign=True, whole=Whole.ALWAYS,
    ),
    Function(
        "ceil", "ceil ceiling Ceil Ceiling", may_be_bare=True, sympy="ceiling",
        text="⌈{0}⌉", latex=r"\left\lceil {0} \right\rceil",
        trends=always_rising, signs=lambda x: [on(1, (0, x))], keeps_sign=True, whole=Whole.ALWAYS,
    ),
    Function(
        "abs", "abs Abs fabs", may_be_bare=True, sympy="Abs",
        text="|{0}|", latex=r"\left\lvert {0} \right\rvert",
        trends=lambda x: [on(1, (0, x)), on(-1, (x, 0))], whole=Whole.AT_INTEGERS,
    ),
    Function(
        "min", "min Min minimum", (2, MANY), sympy="Min", latex=r"\min" + CALLED,
        trends=always_rising, signs=lambda *xs: [on(1, *((0, x) for x in xs))], keeps_sign=True,
        whole=Whole.AT_INTEGERS,
    ),
    Function(
        "max", "max Max maximum", (2, MANY), sympy="Max", latex=r"\max" + CALLED,
        trends=always_rising, signs=lambda *xs: [on(1, (0, x)) for x in xs], keeps_sign=True,
        whole=Whole.AT_INTEGERS,
    ),
)  # fmt: skip

SPECIAL = (
    Function(
        "loggamma", "loggamma lgamma gammaln LogGamma", sympy="loggamma", arb="lgamma",
        text="log Γ({0})", latex=r"\log \Gamma" + CALLED,
        slope=lambda x: call("polygamma", 0, x), domain=lambda x: x, trends=_rising_past_its_dip,
    ),
    Function(
        "gamma", "gamma Gamma", sympy="gamma", text="Γ({0})", latex=r"\Gamma" + CALLED,
        logarithm=_loggamma, domain=lambda x: x, trends=_rising_past_its_dip, signs=lambda x: [on(1, (0, x))],
    ),
    Function(
        "factorial", "factorial Factorial", sympy="factorial", postfix="!",
        logarithm=lambda x: _loggamma(x + 1), domain=lambda x: x + 1,
        trends=lambda x: _rising_past_its_dip(x + 1), signs=lambda x: [on(1, (0, x + 1))],
        whole=Whole.AT_INTEGERS,
    ),
    Function(
        "binomial", "binomial binom Binomial comb nCr", (2, 2), sympy="binomial",
        text="C({all})", latex=r"\binom{{{0}}}{{{1}}}",
        logarithm=lambda a, k: _loggamma(a + 1) - _loggamma(k + 1) - _loggamma(a - k + 1),
        domain=lambda a, _: a + 1,
        signs=lambda a, k: [on(1, (0, k + 1), (0, a - k + 1), (0, a + 1))], whole=Whole.AT_INTEGERS,
    ),
    Function(
        "harmonic", "harmonic Harmonic", sympy="harmonic", latex="H_{{{0}}}",
        slope=lambda x: call("polygamma", 1, x + 1), domain=lambda x: x + 1,
        trends=lambda x: [on(1, (0, x))], signs=lambda x: [on(1, (0, x))],
    ),
    Function(
        "polygamma", "polygamma", (2, 2), sympy="polygamma", latex=r"\psi^{{({0})}}\left({1}\right)",
        orders=1, slope=lambda k, x: call("polygamma", k + 1, x), domain=lambda _, x: x,
        trends=lambda k, x: _alternating(k + 1, x), signs=_alternating,
    ),
    Function(
        "zeta", arity=(2, 2), sympy="zeta", latex=r"\zeta" + CALLED, orders=1,
        domain=lambda _, x: x, trends=lambda s, x: [on(-1, (0, s), (0, x))],
    ),
    Function(
        "erfc", "erfc Erfc", may_be_bare=True, sympy="erfc", arb="erfc",
        slope=lambda x: -2 * exp(-(x**2)) / PI**HALF, trends=lambda _: [on(-1)], signs=lambda _: [on(1)],
    ),
    Function(
        "LambertW", "LambertW lambertw ProductLog", sympy="LambertW", arb="lambertw",
        slope=lambda x: exp(-call("LambertW", x)) / (1 + call("LambertW", x)), domain=lambda x: x + 1 / E,
        trends=always_rising, signs=sign_of_argument,
    ),
    # How often a logarithm, natural or binary, must be taken to reach 1 or less.
    Function(
        "logstar", "logstar", may_be_bare=True, sympy="logstar",
        text="log*({0})", latex=r"\log^{{*}}" + CALLED,
        trends=always_rising, signs=_positive_past_one, whole=Whole.ALWAYS,
    ),
    Function(
        "lgstar", "lgstar", may_be_bare=True, sympy="lgstar", text="lg*({0})", latex=r"\lg^{{*}}" + CALLED,
        trends=always_rising, signs=_positive_past_one, whole=Whole.ALWAYS,
    ),
    # Sauer's bound on the logarithm of a growth function. Unlike its formula it has a value at d = 0.
    Function(
        "sauer", arity=(2, 2), definition=_sauer,
        trends=lambda d, _: [on(1, (0, d))], signs=lambda d, n: [on(1, (0, d), (0, n))],
    ),
)  # fmt: skip
