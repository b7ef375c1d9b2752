"""A schedule of bounds against the one that attains them, which is valid and is among those it allows."""

import growthcheck as gc
from tests.properties.agreement import agree, assert_equivalent, inherits, verdict_carries_over
from tests.properties.generator import fill
from tests.properties.survey import outcome, survey

LEAVES = {
    "whole": ["2", "3", "5"],
    "M": ["n", "n**2", "<whole>*n"],
    "K": ["<whole>**m", "n**m", "exp(m**2)", "m**<whole>", "2**(m*(2 + (-1)**m))"],
    "rising_K": ["<whole>**m", "n**m", "exp(m**2)"],
    "delta": ["1/20", "n**-<whole>", "1/log(n)", "exp(-sqrt(n))"],
    "m": ["1", "ceil(log(n))", "ceil(n**(1/<whole>))", "floor(n/<whole>)"],
    "approx": ["1/m", "m**-<whole>", "<whole>/sqrt(m)"],
    "scale": ["log(n)", "sqrt(n)", "n", "n*log(n)", "log(M)", "M*log(n)", "M", "log(1/delta)", "M**2*log(n)"],
}
BOUNDS = {
    "M": ["<= {}"],
    "K": ["<= {}", ">= {}"],
    "delta": ["<= {}", ">= {}"],
    "m": ["<= {}", "O{}"],
    "approx": ["<= {}"],
}
CLAIMS = [
    "numerator = O(<scale>)",
    "numerator = o(<scale>)",
    "numerator = Omega(<scale>)",
    "numerator = Theta(<scale>)",
    "numerator ~ log(M/delta)",
    "remainder -> 0",
    "confidence -> 1",
]
LAWS = [
    "numerator = log(2*M*K/delta)",
    "numerator = Omega(log(2*M))",
    "numerator = Theta(log(2*M) + log(K/delta))",
    "remainder = sqrt(2*log(2*M*K/delta)/n)",
]
TRUTH = {"right": "yes", "loose": "yes", "wrong": "no"}


def filled(rng, **kinds):
    return {name: fill(rng, f"<{kind}>", LEAVES) for name, kind in kinds.items()}


def with_bounds(rng, exact, names):
    """The inputs as they are, and with the named ones made bounds."""
    return exact, exact | {name: rng.choice(BOUNDS[name]).format(exact[name]) for name in names}


def draw_schedules(rng, *, comparator):
    exact = filled(rng, M="M", K="K", delta="delta") | (filled(rng, m="m") if comparator else {})
    return with_bounds(rng, exact, rng.sample(list(exact), rng.randint(1, 2)))


def has_attained_term(growth):
    return growth["relation"] in ("Theta", "O", "o") and growth["leading"] is not None


def check_reports(schedules):
    exact, bounded = (gc.analyze(**inputs).to_dict() for inputs in schedules)
    for name in ("vanishes", "confidence_tends_to_one", "delta_summable"):
        verdict_carries_over(bounded[name], exact[name])
    for name in ("numerator", "remainder", "delta"):
        inherits(exact[name], bounded[name])
        if has_attained_term(bounded[name]) and exact[name]["relation"] == "~":
            assert_equivalent(bounded[name]["leading"], exact[name]["leading"])
    return outcome("unknown" not in (bounded["vanishes"], exact["vanishes"]))


def test_a_report_on_bounds_holds_when_they_are_attained():
    """Verdicts, limits and orders carry over, and the leading term is that of the attained schedule."""

    def draw(rng):
        return draw_schedules(rng, comparator=rng.random() < 0.5)

    survey("attained reports", 12, draw, check_reports, decided=0.4)


def check_claim(drawn):
    schedules, claim = drawn
    outcomes = [gc.Schedule(**inputs).check(claim).outcome for inputs in schedules]
    exact, bounded = (TRUTH.get(word, word) for word in outcomes)
    return outcome(verdict_carries_over(bounded, exact))


def test_a_claim_on_bounds_keeps_its_truth_when_they_are_attained():
    """A claim that is true of all allowed sequences, or false of all, is so of the attained one."""

    def draw(rng):
        return draw_schedules(rng, comparator=rng.random() < 0.5), fill(rng, rng.choice(CLAIMS), LEAVES)

    survey("attained claims", 16, draw, check_claim, decided=0.4)


def check_law(drawn):
    schedules, law = drawn
    outcomes = {gc.Schedule(**inputs).check(law).outcome for inputs in schedules}
    assert outcomes <= {"right", "loose", "unknown"}, outcomes
    return outcome("unknown" not in outcomes)


def test_bounds_leave_no_doubt_about_a_definition():
    """What follows from the definitions holds of every valid schedule, so no bound makes it inconclusive."""

    def draw(rng):
        return draw_schedules(rng, comparator=True), rng.choice(LAWS)

    survey("laws under bounds", 20, draw, check_law, decided=0.25)


def balance(approx, **inputs):
    return gc.Schedule(**inputs).balance(approx).to_dict()


def check_balances(schedules):
    exact, bounded = (balance(**inputs) for inputs in schedules)
    inherits(exact["excess_risk"], bounded["excess_risk"])
    return outcome(agree(exact["comparator"], bounded["comparator"]))


def test_the_best_comparator_is_that_of_the_attained_schedule():
    """The comparator is the same with and without the bounds, and the excess risk is one that they allow."""

    def draw(rng):
        exact = filled(rng, M="M", K="rising_K", delta="delta", approx="approx")
        return with_bounds(rng, exact, rng.sample(["K", "delta", "approx"], 2))

    survey("attained balances", 7, draw, check_balances, decided=0.1)
