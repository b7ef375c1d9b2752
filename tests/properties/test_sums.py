"""Sums without a closed form to compare with, against their terms added up at n in the hundreds."""

from functools import cache

import growthcheck as gc
from tests.properties.numerics import growth_holds, sequence
from tests.properties.survey import outcome, survey

SHORT_LADDER = (10, 8, 6)
OF_ANY_INDEX = [
    "abs(k)",
    "max(k, 0)",
    "sqrt(k**2)",
    "k**2",
    "k**66",
    "(k - n)**2",
    "(-1)**k*k",
    "k*2**k",
    "cos(k)",
]
OF_POSITIVE_INDEX = [
    "k**n",
    "k**(1/n - 1)",
    "k**(1/n)",
    "1/(k + n)",
    "1/(k + n)**2",
    "(1 + 1/n)**k",
    "k*binomial(2*n, k - 1)",
    "exp(sqrt(k))",
    "factorial(k)",
    "floor(k/3)",
    "sin(k/n)",
]
POSITIVE_RANGES = ["1, n", "n, 2*n", "2, n + 1"]
OTHER_RANGES = ["-n, n", "-n, 0", "0, n"]


def check_sum(f):
    growth = gc.order(f).to_dict()
    return outcome(growth["relation"] != "unknown", growth_holds(growth, cache(sequence(f)), SHORT_LADDER, 2))


def survey_sums(name, summands, ranges):
    def draw(rng):
        return f"sum({rng.choice(summands)}, (k, {rng.choice(ranges)}))"

    survey(name, 10, draw, check_sum, decided=0.6, confirmed=0.3)


def test_sums_over_positive_indices():
    survey_sums("positive indices", OF_POSITIVE_INDEX, POSITIVE_RANGES)


def test_sums_over_indices_of_either_sign():
    survey_sums("any indices", OF_ANY_INDEX, OTHER_RANGES)
