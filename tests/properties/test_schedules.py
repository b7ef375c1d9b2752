"""`analyze` on random schedules, against the definitions evaluated at huge n."""

import growthcheck as gc
from tests.properties.generator import FAMILIES, formula, schedule
from tests.properties.numerics import LADDER, growth_holds, sequence
from tests.properties.penalties import SEARCH_LADDER, remainder_sequence, verdict_holds
from tests.properties.survey import outcome, survey


def check_report(inputs):
    report = gc.analyze(**inputs)
    ladder, count = (LADDER, None) if "m" in inputs else (SEARCH_LADDER, 1)
    remainder, delta = remainder_sequence(inputs), sequence(inputs["delta"])
    quantities = {
        "remainder": remainder,
        "penalty": lambda n: remainder(n) / 2,
        "ratio": lambda n: remainder(n) ** 2 / 2,
        "numerator": lambda n: n * remainder(n) ** 2 / 2,
        "delta": delta,
    }
    confirmed = [
        growth_holds(getattr(report, name).to_dict(), f, ladder, count) for name, f in quantities.items()
    ]
    verdict_holds(report.confidence_tends_to_one, delta, LADDER)
    if report.remainder.relation == "~":
        assert (report.vanishes == "yes") == (report.remainder.limit == 0)
    return outcome("unknown" not in (report.vanishes, report.remainder.relation), all(confirmed))


def test_at_a_comparator():
    survey(
        "comparator",
        50,
        lambda rng: schedule(rng, comparator=True),
        check_report,
        decided=0.95,
        confirmed=0.8,
    )


def test_with_any_formulas():
    def draw(rng):
        family = rng.choice(list(FAMILIES))
        M, K, inverse = (formula(rng, family, "large", 2) for _ in range(3))
        return {"M": M, "K": K, "delta": f"1/{inverse}", "m": "1"}

    survey("any formulas", 12, draw, check_report, decided=0.9, confirmed=0.6)


def test_the_worst_model_is_the_numerical_maximum():
    survey(
        "uniform", 30, lambda rng: schedule(rng, comparator=False), check_report, decided=0.85, confirmed=0.5
    )
