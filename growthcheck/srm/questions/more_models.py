"""Whether more models than M would give a better rate."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from growthcheck.answers.base import Verdict
from growthcheck.asymptotics import (
    FAST,
    STEPS_PER_QUESTION,
    Box,
    Prover,
    Range,
    Undecided,
    allowance,
    attained,
    box_over,
    minimum,
    predicates,
    slack_beside,
)
from growthcheck.formula.tree import MODEL, ONE, Formula, call, log
from growthcheck.srm.inputs import Inputs
from growthcheck.srm.penalties.record import ETA
from growthcheck.srm.quantities import at_model, radii
from growthcheck.srm.validity.audit import models
from growthcheck.srm.validity.weights import fit_any_count


def is_limited_by_M(
    prover: Prover, least: Formula, error: Formula, pivot: Formula, valid: Inputs
) -> bool | None:
    """Whether error + 2t falls to a smaller order than `least` beyond M; None if that is not decided.

    A further model m is at its best in a collection that ends with it, since a longer one costs more.
    """
    if valid.M is None:
        return False
    with prover.tentative() as prover, suppress(Undecided), allowance(STEPS_PER_QUESTION):
        further = Range(MODEL.value, attained(models(valid).high), FAST, whole=True)
        if _ends_at(prover, further.low, valid):
            return False
        if not _pays_for_search(prover, further, valid):
            return None
        b, radius = attained(replace(valid, M=MODEL).penalty), radii(valid)
        box, at = box_over(prover, further, radius), partial(at_model, prover, valid=valid)

        def is_better(value: Formula) -> bool:
            return prover.decide(predicates.is_little_o, value, least) is Verdict.YES

        def is_no_better(value: Formula) -> bool:
            return prover.decide(predicates.is_big_o, least, value) is Verdict.YES

        if box.sign(error, 1) in (0, 1) and box.trend(b, MODEL.value) == 1:
            if is_no_better(at(b, further.low)):
                return False
            # Up to a model, the error is at least its own; from there on, the penalty is.
            middle = call("max", further.low, call("ceil", pivot))
            if box.trend(error, MODEL.value) == -1 and all(is_no_better(at(f, middle)) for f in (error, b)):
                return False
        if not _is_valid_on(box, valid):
            return None
        if is_better(at(error + 2 * b, call("ceil", further.low * slack_beside(b)))):
            return True
        relaxed = minimum(prover, error + 2 * b, further, radius).value
        return True if is_better(relaxed) else False if is_no_better(relaxed) else None
    return None


def _ends_at(prover: Prover, last: Formula, valid: Inputs) -> bool:
    """Whether the model after the last would have no predictor."""
    following = attained(valid.complexity or ONE).at(MODEL, last + 1)
    return valid.record.is_count and prover.decide(predicates.is_less, following, ONE) is Verdict.YES


def _pays_for_search(prover: Prover, over: Range, valid: Inputs) -> bool:
    """Whether the penalty does not fall as a model's share of δ does."""
    if valid.record.trend:
        return True
    b = valid.record.formula(attained(valid.complexity or ONE), ETA)
    return box_over(prover, over, Range(ETA.value, 1 / FAST, ONE, whole=False)).trend(b, ETA.value) in (0, -1)


def _is_valid_on(box: Box, valid: Inputs) -> bool:
    """Whether the formulas of the schedule still describe models throughout a box of m."""
    complexity, record = attained(valid.complexity or ONE), valid.record
    if record.variable == ETA:
        complexity = complexity.at(ETA, attained(valid.delta) / MODEL)
    margin = log(complexity) if record.is_count else complexity - record.least
    if box.sign(margin) not in (0, 1) or not box.is_defined(complexity):
        return False
    return not valid.weights or fit_any_count(attained(valid.weights))
