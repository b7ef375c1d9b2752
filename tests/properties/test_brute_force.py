"""The asymptotic answers against the certified numbers, and both against trying every model."""

from mpmath import mp

import growthcheck as gc
from tests.properties.evaluator import ends, evaluate, precision
from tests.properties.generator import fill
from tests.properties.penalties import remainder
from tests.properties.survey import outcome, survey

# Two scales here are equal or a power of n apart, so at FAR_OUT each quantity is its leading term to within
# CLOSE. A constant beside log n, the slowest to fade, is kept away by adding n^(1/4) to every log K.
FAR_OUT, CLOSE = 10**240, 1e-3
SEVEN_DIGITS, BITS = 2e-6, 1200
LEAVES = {
    "whole": ["2", "3", "5"],
    "few": ["4", "7", "75", "110"],
    "scale": ["n**(1/3)", "sqrt(n)", "n**(2/3)", "n"],
    "even": ["(1 + (-1)**m)/2"],
    "odd": ["(1 - (-1)**m)/2"],
    "size": [
        "m*<scale>",
        "<scale>/m + m*<scale>",
        "<scale>*abs(m - <whole>)",
        "<scale>*m/(m**2 + <whole>**2)",
        "<scale1>*<whole>*<even> + <scale1>*<whole>*<odd>",
        "<scale>*m*<even> + <scale>*<odd>",
        "<scale>*(2 + (-1)**m/m)",
        "<scale>*(2 + cos(m))",
    ],
    "K": ["exp(n**(1/4) + <size>)"],
    "delta": ["1/20", "1/n"],
    "approx": ["1/m", "<odd>", "<even>/m", "abs(m - <whole>)/m", "m/<scale>"],
}
# Each M falls to 2 or 3, where the weights are valid. Before that it has too many models for some of them.
SHRINKING = LEAVES | {
    "M": ["2 + floor(<hump>)", "3 + floor(<hump>)"],
    "hump": ["<few>*20/n", "<few>*n**3/2**n", "<few>*binomial(3*n, n)/7**n", "<few>*binomial(2*n, n)/4**n"],
    "weights": ["1/3", "1/4", "1/(2*m)", "1/(m + 2)", "2**-m", "1/(m*(m + 1))"],
}


def filled(rng, leaves=LEAVES, **kinds):
    return {name: fill(rng, f"<{kind}>", leaves) for name, kind in kinds.items()}


def few_models(rng):
    return filled(rng, M="few", K="K", delta="delta")


def number(text, **values):
    with precision(BITS):
        return ends(evaluate(text, **values))[1]


def models(inputs, n):
    return range(1, int(number(inputs["M"], n=n)) + 1)


def remainders(inputs, n):
    with precision(BITS):
        return {m: ends(remainder(inputs, n, m))[1] for m in models(inputs, n)}


def certified(inputs, n):
    """The bound at n, or None: `at` has no `unknown`, and refuses what it cannot certify."""
    schedule = gc.Schedule(**inputs)
    try:
        return schedule.at(n)
    except gc.InputError:
        return None


def assert_close(x, y, tolerance):
    assert abs(mp.mpf(x) / y - 1) < tolerance, f"{mp.nstr(mp.mpf(x))} against {mp.nstr(mp.mpf(y))}"


def leads_to(growth, value):
    """Whether the growth has a leading term, which must then be close to the value far out."""
    if growth["relation"] == "~":
        assert_close(number(growth["leading"], n=FAR_OUT), mp.mpf(value), CLOSE)
    return growth["relation"] == "~"


def test_the_leading_term_is_the_bound_far_out():
    """At a huge n, the remainder that `at` certifies is the leading term that `analyze` gives."""

    def check(inputs):
        growth, bound = gc.analyze(**inputs).remainder.to_dict(), certified(inputs, FAR_OUT)
        return outcome(bound is not None and leads_to(growth, bound.remainder))

    survey("far out", 16, few_models, check, decided=0.25)


def test_the_bound_is_that_of_the_worst_of_all_models():
    """The remainder of `at` is the largest over 1..M, rounded up, and the model that it names has it."""

    def draw(rng):
        return few_models(rng), rng.choice([2, 3, 18, 1001])

    def check(drawn):
        bound, each = certified(*drawn), remainders(*drawn)
        if bound is not None:
            assert_close(bound.remainder, max(each.values()), SEVEN_DIGITS)
            assert_close(bound.remainder, each[int(bound.m)], SEVEN_DIGITS)
        return outcome(bound is not None)

    survey("all models", 16, draw, check, decided=0.5)


def test_the_least_excess_risk_is_that_of_the_best_of_all_models():
    """At a huge n, the leading term that `balance` gives is the least over 1..M."""

    def draw(rng):
        return few_models(rng), fill(rng, "<approx>", LEAVES)

    def check(drawn):
        inputs, approx = drawn
        risks = [number(approx, n=FAR_OUT, m=m) + x for m, x in remainders(inputs, FAR_OUT).items()]
        return outcome(leads_to(gc.Schedule(**inputs).balance(approx).excess_risk.to_dict(), min(risks)))

    survey("least of all models", 8, draw, check, decided=0.15)


def test_certified_weights_sum_to_at_most_one():
    """`at` certifies a bound only if the weights of the models at that very n sum to at most 1."""

    def draw(rng):
        inputs = filled(rng, SHRINKING, M="M", weights="weights") | {"K": "2**m", "delta": "1/20"}
        return inputs, rng.choice([7, 11, 23, 1009, 10007])

    def check(drawn):
        inputs, n = drawn
        if certified(inputs, n) is None:
            return outcome(decided=False)
        total = sum(number(inputs["weights"], m=m) for m in models(inputs, n))
        assert total < 1 + 1e-9, f"the weights sum to {mp.nstr(total)}"
        return outcome(decided=True)

    survey("weights", 40, draw, check, decided=0.2)
