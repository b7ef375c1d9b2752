"""Explicit bounds and proofs against independent evaluation, and the checker against broken proofs."""

from contextlib import suppress

import numpy as np

import growthcheck as gc
from growthcheck.answers.base import data
from tests.properties.evaluator import OutOfReach, ends, evaluate, precision
from tests.properties.survey import UNKNOWN, outcome, survey
from tests.srm import random_schedules

MODELS = [
    *("n", "3*n**2 + 5*n", "ceil(exp(n**(1/4)))", "floor(exp(n/9))", "factorial(ceil(sqrt(n)))"),
    *("binomial(3*n, n)", "binomial(n**2, floor(n**(1/3)))", "max(n**2, 2**floor(sqrt(n)))"),
]
COMPARATORS = ["floor(n**(1/3))", "ceil(log(n))", "ceil(sqrt(n)/2)", "2*log(n)", "min(n, 5*floor(n**(1/4)))"]
PREDICTORS = ["6", "3**m", "binomial(2*n, m)", "factorial(m)", "(n + 2)**m", "(E*n/m)**m", "m**m*n"]
FAILURES = ["1/10", "n**(-3)", "1/log(n)", "1 - 2/n", "exp(-n**(1/3))", "min(1/9, 30/n)"]
OTHERS = {
    "vc": ("m + 2", "sqrt(2*(m + 2)*log(E*n/(m + 2))/n) + sqrt(log(2*M/delta)/(2*n))"),
    "rademacher": ("m/sqrt(3*n)", "2*m/sqrt(3*n) + sqrt(log(2*M/delta)/(2*n))"),
    "deviation": ("sqrt(3*m*log(1/eta)/n)", "sqrt(3*m*log(M/delta)/n)"),
}
# How to spoil the last link of a chain: a new sign, and a new right side.
BREAKS = {
    "≤": [("≤", "({})/3"), ("≥", "{}"), ("=", "{}"), ("≤", "({}) - 2")],
    "≥": [("≥", "3*({})"), ("≤", "{}"), ("=", "{}")],
    "=": [("=", "({}) + 1/n"), ("=", "2*({})"), ("≤", "({}) - 1/9")],
}


def draw_schedule(rng):
    keywords = {"M": rng.choice(MODELS), "m": rng.choice(COMPARATORS), "delta": rng.choice(FAILURES)}
    kind = rng.choices(["K", *OTHERS], [7, 1, 1, 1])[0]
    return keywords | {kind: rng.choice(PREDICTORS) if kind == "K" else OTHERS[kind][0]}


def letters(keywords, n):
    """The value of each letter of a proof, from the definitions."""
    values = {"n": n}
    for name in ("M", "m", "delta", "K"):
        if name in keywords:
            values[name] = evaluate(keywords[name], **values)
    if "K" in keywords:
        values["L"] = evaluate("log(2*M*K/delta)", **values)
    penalty = next((OTHERS[kind][1] for kind in OTHERS if kind in keywords), "sqrt(L/(2*n))")
    return values | {"t": evaluate(penalty, **values)}


def is_false(keywords, link, start):
    """Whether a link fails at some n ≥ start, by more than the rounding of its decimals."""
    left, sign, right = link
    for n in (start, start + 1, start + 2, 3 * start + 1, 64 * start, 1001 * start):
        with suppress(OutOfReach), precision(300):
            values = letters(keywords, n)
            low, high = ends(evaluate(f"({left}) - ({right})", **values))
            noise = 1e-13 * max(map(abs, ends(evaluate(right, **values))))
            if (sign != "≥" and low > noise) or (sign != "≤" and high < -noise):
                return True
    return False


def links_of(step):
    chain = step["chain"]
    return [chain[i : i + 3] for i in range(0, len(chain) - 2, 2)]


def test_the_explicit_bound_encloses_the_remainder():
    def check(case):
        keywords, remainder = case
        try:
            bound = gc.analyze(**keywords).explicit
        except gc.InputError:
            return UNKNOWN
        if bound is None or bound.n0 > 10**6:
            return outcome(bound is not None, confirmed=False)
        sizes = bound.n0 + np.array([*range(40), *range(40, 5000, 131)])
        sides = bound.to_dict()
        for n, true in zip(sizes.tolist(), remainder(sizes), strict=True):
            assert ends(evaluate(sides["lower"] or "0", n=n))[1] <= true, n
            assert true <= ends(evaluate(sides["upper"], n=n))[0], n
        return outcome(True)

    survey("explicit bounds", 40, random_schedules.schedule, check, decided=0.6, confirmed=0.5)


def test_every_line_of_a_proof_is_true_in_its_range():
    def check(keywords):
        steps = [step for step in data(gc.analyze(**keywords), steps=True)["steps"] if step["from"]]
        for step in steps:
            for link in links_of(step):
                assert not is_false(keywords, link, step["from"]), link
        return outcome(len(steps) >= 3)

    survey("proofs", 25, draw_schedule, check, decided=0.9)


def test_a_broken_link_is_found_and_no_other():
    def check(case):
        keywords, rng = case
        schedule = gc.Schedule(**keywords)
        report = schedule.analyze()
        steps, lines = data(report, steps=True)["steps"], report.proof.split("\n")
        i = rng.choice([i for i, step in enumerate(steps) if step["from"]])
        *kept, left, sign, right = steps[i]["chain"]
        sign, spoilt = rng.choice(BREAKS[sign])
        link = (left, sign, spoilt.format(right))
        if not is_false(keywords, link, steps[i]["from"]):
            return UNKNOWN
        lines[i] = f"{' '.join([*kept, *link])} for all n >= {steps[i]['from']}"
        found = schedule.check("\n".join(lines)).to_dict()
        place = sum(len(links_of(step)) for step in steps[: i + 1])
        bad = {
            k: x["outcome"] for k, x in enumerate(found["links"], 1) if x["outcome"] not in ("right", "loose")
        }
        assert (found["first_bad"], bad) == (place, {place: "wrong"}), lines[i]
        return outcome(True)

    survey("broken proofs", 10, lambda rng: (draw_schedule(rng), rng), check, decided=0.6)
