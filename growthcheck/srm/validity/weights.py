"""Whether the weights of the models sum to at most 1."""

from contextlib import suppress

from growthcheck.answers.base import Verdict
from growthcheck.asymptotics import (
    FAST,
    STEPS_PER_QUESTION,
    Prover,
    Range,
    Undecided,
    allowance,
    box_over,
    choices,
    is_at_most,
    sole_prover,
)
from growthcheck.errors import InputError
from growthcheck.formula.conditions import Domain
from growthcheck.formula.tree import INFINITY, MODEL, ONE, ZERO, Formula, N, call, log, number, substitute
from growthcheck.srm.validity.rules import total_weight

HEAD = number(64)

# Falling functions g, each with a bound on the sum of g(m) over m > HEAD, which is its integral.
_YARDSTICKS = (
    (2**-MODEL, 2**-HEAD),
    (MODEL**-2, 1 / HEAD),
    *((1 / (x * log(x) ** 2), 1 / log(HEAD)) for x in (MODEL, MODEL + 1, MODEL + 2)),
)


def sum_is_at_most_one(prover: Prover, w: Formula, models: Range) -> Verdict:
    """By the sum itself if that can be expanded, and otherwise by its first terms and a comparison test."""
    if models.high in (FAST, call("floor", FAST)) and not w.holds(N):
        with suppress(Undecided), allowance(STEPS_PER_QUESTION // 2):
            if (
                verdict := prover.decide(is_at_most, total_weight(w, INFINITY).smaller, ONE)
            ) is not Verdict.UNKNOWN:
                return verdict
    total = total_weight(w, models.high).smaller
    prover.admit(total)
    try:
        verdict = prover.decide(is_at_most, total, ONE)
    except InputError as error:
        raise InputError(f"weights: {error}") from None
    if verdict is not Verdict.UNKNOWN:
        return verdict
    head = total_weight(w, call("min", HEAD, models.high)).smaller
    if prover.decide(is_at_most, head, ONE) is Verdict.NO:
        return Verdict.NO
    beyond = box_over(prover, Range(MODEL.value, HEAD, FAST, whole=True))
    for g, tail in _YARDSTICKS:
        with suppress(Undecided), allowance(STEPS_PER_QUESTION // 4):
            if trend := beyond.trend(log(w / g), MODEL.value):
                # Past the last model, the formula for the weights may be negative.
                greatest = call("max", (w / g).at(MODEL, FAST if trend > 0 else HEAD), ZERO)
                if prover.decide(is_at_most, head + greatest * tail, ONE) is Verdict.YES:
                    return Verdict.YES
    return Verdict.UNKNOWN


def fit_any_count(w: Formula) -> bool:
    """Whether weights without n are proved positive, and to sum to at most 1, however many are used."""
    prover, everything = sole_prover(Domain()), Range(MODEL.value, ONE, FAST, whole=True)
    with suppress(Undecided, InputError), allowance(STEPS_PER_QUESTION):
        return (
            box_over(prover, everything).is_positive(w)
            and sum_is_at_most_one(prover, w, everything) is Verdict.YES
        )
    return False


def extreme_weights(prover: Prover, w: Formula, models: Range) -> tuple[Formula, Formula]:
    """The least and the greatest weights that the bounds allow. The least are still above 0 by θ."""
    names = choices(w)
    box = box_over(prover, *(Range(name, ZERO, ONE, whole=False) for name in names), models)
    trends = {name: box.trend(w, name) for name in names}
    if None in trends.values():
        raise InputError("the weights could not be bounded; give them as a formula, or as <= one")
    least = {name: ONE if trend == -1 else 1 / FAST for name, trend in trends.items()}
    greatest = {name: 1 / FAST if trend == -1 else ONE for name, trend in trends.items()}
    return substitute(w, least), substitute(w, greatest)
