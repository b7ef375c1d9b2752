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
    is_at_most,
    sole_prover,
)
from growthcheck.errors import InputError
from growthcheck.formula.conditions import Domain
from growthcheck.formula.tree import MODEL, ONE, Formula, call, log, number, substitute

HEAD = number(64)

# Falling functions g, each with a bound on the sum of g(m) over m > HEAD, which is its integral.
_YARDSTICKS = (
    (2**-MODEL, 2**-HEAD),
    (MODEL**-2, 1 / HEAD),
    *((1 / (x * log(x) ** 2), 1 / log(HEAD)) for x in (MODEL, MODEL + 1, MODEL + 2)),
)


def sum_is_at_most_one(prover: Prover, w: Formula, models: Range) -> Verdict:
    """By the sum itself if that can be expanded, and otherwise by its first terms and a comparison test."""
    total = Formula("sum", (w, ONE, models.high), "m")
    prover.admit(total)
    try:
        verdict = prover.decide(is_at_most, total, ONE)
    except InputError as error:
        raise InputError(f"weights: {error}") from None
    if verdict is not Verdict.UNKNOWN:
        return verdict
    head = Formula("sum", (w, ONE, call("min", HEAD, models.high)), "m")
    if prover.decide(is_at_most, head, ONE) is Verdict.NO:
        return Verdict.NO
    beyond = box_over(prover, Range(MODEL.value, HEAD, FAST, whole=True))
    for g, tail in _YARDSTICKS:
        with suppress(Undecided), allowance(STEPS_PER_QUESTION // 4):
            if trend := beyond.trend(log(w / g), "m"):
                greatest = substitute(w / g, {"m": FAST if trend > 0 else HEAD})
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
