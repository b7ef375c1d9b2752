"""An optimum over the models against single models. Every schedule here is valid on all of 1..M."""

import growthcheck as gc
from tests.properties.agreement import agree, is_at_most, order, verdict_carries_over
from tests.properties.generator import fill, put
from tests.properties.survey import outcome, survey

LEAVES = {
    "whole": ["2", "3", "5"],
    "even": ["(1 + (-1)**m)/2", "1 - mod(m, 2)"],
    "odd": ["(1 - (-1)**m)/2", "mod(m, 2)"],
    "wave": ["abs(cos(m))", "abs(sin(<whole>*m))", "<even>", "<odd>"],
    "rising": ["m", "<whole>*m", "sqrt(m)", "m*log(n)", "m**2/n"],
    "size": [
        "<rising>",
        "<rising>",
        "<rising>*<wave>",
        "<rising>*<even> + <rising>*<odd>",
        "n/m + <rising>",
        "m*(n - m)/n",
        "min(<rising>, n/m)",
    ],
    "delta": ["1/20", "1/n"],
    "m": ["1", "2", "2*floor(sqrt(n))", "2*floor(n/5) + 1", "floor(n/<whole>)", "n"],
    "approx": ["1/m", "m**-<whole>", "exp(-m)", "<odd> + 1/m", "(1 + <wave>)/m"],
}
RISING_ON_EACH_HALF = [
    "<whole>**(<rising>*<even>)*<whole>**(<rising>*<odd>)",
    "exp(<rising>*<even> + <rising>*<odd>)",
    "<whole>**<rising>*(1 + <even>)",
    "<whole>**<rising> + <whole>**<rising>",
]
REMAINDER = "2*sqrt((log(2*({M})/({delta})) + {size})/(2*n))"


def filled(rng, *kinds):
    return {kind: fill(rng, f"<{kind}>", LEAVES) for kind in kinds}


def check_worst_model(inputs):
    report = gc.analyze(**inputs)
    if report.uniform is None:
        return outcome(decided=False)
    one, worst = report.to_dict(), report.uniform.to_dict()
    verdict_carries_over(one["vanishes"], worst["vanishes"], ["no"])
    verdict_carries_over(worst["vanishes"], one["vanishes"], ["yes"])
    return outcome(is_at_most(one["numerator"], worst["numerator"]))


def test_no_comparator_is_worse_than_the_worst_model():
    """The worst numerator is at least the comparator's, so the worst remainder vanishes only if that does."""

    def draw(rng):
        inputs = filled(rng, "size", "delta", "m")
        return {"M": rng.choice(["n", "<= n"]), "K": f"exp{inputs.pop('size')}", **inputs}

    survey("worst model", 24, draw, check_worst_model, decided=0.25)


def check_last_two_models(inputs):
    worst = gc.analyze(**inputs).numerator.to_dict()
    last_two = ", ".join(put(f"log({inputs['K']})", m=f"{inputs['M']} - {back}") for back in (0, 1))
    return outcome(agree(worst, order("log(2*({M})/{delta})".format(**inputs) + f" + max({last_two})")))


def test_the_worst_model_is_one_of_the_models():
    """If K rises along the even m and along the odd m, the worst model is one of the last two."""

    def draw(rng):
        K = fill(rng, rng.choice(RISING_ON_EACH_HALF), LEAVES)
        return {"M": rng.choice(["n", "2*n", "2*n + 1"]), "K": K, **filled(rng, "delta")}

    survey("last two models", 12, draw, check_last_two_models, decided=0.15)


def check_best_model(inputs):
    schedule = gc.Schedule(M="n", K=f"exp{inputs['size']}", delta=inputs["delta"])
    least = schedule.balance(inputs["approx"]).excess_risk.to_dict()
    excess_risk = f"{inputs['approx']} + {REMAINDER.format(M='n', **inputs)}"
    return outcome(is_at_most(least, order(put(excess_risk, m=inputs["m"]))))


def test_no_comparator_is_better_than_the_best():
    """The least excess risk is at most the approximation error plus the remainder at any comparator."""

    def draw(rng):
        return filled(rng, "size", "delta", "m", "approx")

    survey("best model", 10, draw, check_best_model, decided=0.15)
