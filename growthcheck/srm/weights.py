"""Whether the weights of the models sum to at most 1."""

from contextlib import suppress

from growthcheck.answer import Verdict
from growthcheck.asymptotics.bounds import FAST
from growthcheck.asymptotics.cases import sole_study
from growthcheck.asymptotics.optimiser.problem import Range, box_over
from growthcheck.asymptotics.properties import is_at_most
from growthcheck.asymptotics.study import Study
from growthcheck.asymptotics.work import STEPS_PER_QUESTION, Undecided, allowance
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


def sum_is_at_most_one(study: Study, w: Formula, models: Range) -> Verdict:
    """By the sum itself if that can be expanded, and otherwise by its first terms and a comparison test."""
    total = Formula("sum", (w, ONE, models.high), "m")
    study.admit(total)
    try:
        verdict = study.decide(is_at_most, total, ONE)
    except InputError as error:
        raise InputError(f"weights: {error}") from None
    if verdict is not Verdict.UNKNOWN:
        return verdict
    head = Formula("sum", (w, ONE, call("min", HEAD, models.high)), "m")
    if study.decide(is_at_most, head, ONE) is Verdict.NO:
        return Verdict.NO
    beyond = box_over(study, Range("m", HEAD, FAST, whole=True))
    for g, tail in _YARDSTICKS:
        with suppress(Undecided), allowance(STEPS_PER_QUESTION // 4):
            if trend := beyond.trend(log(w / g), "m"):
                greatest = substitute(w / g, {"m": FAST if trend > 0 else HEAD})
                if study.decide(is_at_most, head + greatest * tail, ONE) is Verdict.YES:
                    return Verdict.YES
    return Verdict.UNKNOWN


def fit_any_count(w: Formula) -> bool:
    """Whether weights without n are proved positive, and to sum to at most 1, however many are used."""
    study, everything = sole_study(Domain()), Range("m", ONE, FAST, whole=True)
    with suppress(Undecided, InputError), allowance(STEPS_PER_QUESTION):
        return (
            box_over(study, everything).is_positive(w)
            and sum_is_at_most_one(study, w, everything) is Verdict.YES
        )
    return False
