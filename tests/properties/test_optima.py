"""The best comparator, the best radius and the worst infinite model, against numerical searches."""

from functools import cache

import growthcheck as gc
from tests.properties.evaluator import evaluate
from tests.properties.generator import SCHEDULES, fill
from tests.properties.numerics import growth_holds
from tests.properties.penalties import SEARCH_LADDER, best_model, remainder, remainder_sequence
from tests.properties.survey import outcome, survey

LEAVES = SCHEDULES | {
    "size": ["m", "<whole>*m**<power>", "m*log(n)", "m*log(m + 1)", "m**2*log(n)", "2**m", "log(m + 1)"],
    "approx": [
        "m**-<power>",
        "<constant>*m**-<power>",
        "exp(-m)",
        "2**(-m**<fraction>)",
        "1/log(m + 1)",
        "log(m + 1)/m**2",
        "log(n)/m",
        "1/m + 1/<modest>",
    ],
    "polynomial": ["<modest>", "n", "n", "n**2", "ceil(n**<fraction>)"],
    "entropy": [
        "<constant>*m*eps**-<power>",
        "m*log(<whole>/eps)",
        "log(1/eps)**<power>",
        "m*log(2/eps)/eps**<power>",
        "log(n)/eps**2",
        "m + 1/eps",
    ],
}
COMPLEXITIES = [("K", "exp(<size>)"), ("K", "2**<size>"), ("vc", "<size>"), ("rademacher", "sqrt(<size>/n)")]


def filled(rng, **templates):
    return {name: fill(rng, template, LEAVES) for name, template in templates.items()}


def with_complexity(rng, **templates):
    kind, complexity = rng.choice(COMPLEXITIES)
    return filled(rng, M="<polynomial>", delta="<delta>", **{kind: complexity}, **templates)


def check_remainder(inputs):
    growth = gc.analyze(**inputs).remainder.to_dict()
    confirmed = growth_holds(growth, remainder_sequence(inputs), SEARCH_LADDER, 1)
    return outcome(growth["relation"] != "unknown", confirmed)


def check_balance(case):
    inputs = {name: text for name, text in case.items() if name != "approx"}
    answer = gc.Schedule(**inputs).balance(case["approx"]).to_dict()

    @cache
    def best(n):
        return best_model(inputs, n, lambda m: evaluate(case["approx"], n=n, m=m) + remainder(inputs, n, m))

    confirmed = growth_holds(answer["excess_risk"], lambda n: best(n)[0], SEARCH_LADDER, 1)
    growth_holds(answer["comparator"], lambda n: best(n)[1], SEARCH_LADDER, 1)
    return outcome(answer["excess_risk"]["relation"] != "unknown", confirmed)


def test_balance_finds_the_numerical_minimum():
    survey(
        "balance",
        10,
        lambda rng: with_complexity(rng, approx="<approx>"),
        check_balance,
        decided=0.7,
        confirmed=0.4,
    )


def test_the_worst_model_under_each_penalty():
    survey("worst penalty", 15, with_complexity, check_remainder, decided=0.9, confirmed=0.5)


def test_a_cover_is_taken_at_its_best_radius():
    def draw(rng):
        return filled(rng, M="n**2", m="ceil(<modest>)", log_cover="<entropy>", delta="<delta>")

    survey("radius", 15, draw, check_remainder, decided=0.8, confirmed=0.4)
