"""Whether more models than M would give a better rate."""

from contextlib import suppress
from dataclasses import replace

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
    least_order,
    predicates,
    slack_beside,
)
from growthcheck.formula.tree import MODEL, ONE, Formula, call, log
from growthcheck.srm.inputs import Inputs
from growthcheck.srm.penalties.record import ETA
from growthcheck.srm.quantities import ALL_MODELS, FARTHEST, at_model, ends_at, radii
from growthcheck.srm.validity.audit import models
from growthcheck.srm.validity.weights import fit_any_count


def is_limited_by_M(prover: Prover, least: Formula, error: Formula, valid: Inputs) -> bool | None:
    """Whether error + 2t falls to a smaller order than `least` beyond M; None if that is not decided.

    A further model m is at its best in a collection that ends with it, since a longer one costs more.
    """
    if valid.M is None:
        return False
    with prover.tentative() as prover, suppress(Undecided), allowance(STEPS_PER_QUESTION // 10):
        further = Range(MODEL.value, attained(models(valid).high), FAST, whole=True)
        if ends_at(prover, further.low, valid):
            return False
        if not _pays_for_search(prover, further, valid):
            return None
        b, radius = attained(replace(valid, M=MODEL).penalty), radii(valid)
        box = box_over(prover, further, radius)

        def is_better(value: Formula | None) -> bool:
            return value is not None and prover.decide(predicates.is_little_o, value, least) is Verdict.YES

        def is_no_better(value: Formula) -> bool:
            return prover.decide(predicates.is_big_o, least, value) is Verdict.YES

        def order_over(span: Range, penalty: Formula) -> tuple[Formula, Formula | None]:
            return least_order(prover, error + 2 * penalty, [r.span for r in (radius, span) if r])

        is_dear = box.sign(error, 1) in (0, 1) and box.trend(b, MODEL.value, 0) == 1
        last = b.at(MODEL, further.low)
        if is_dear and is_no_better(least_order(prover, last, [radius.span])[0] if radius else last):
            return False
        if ends_at(prover, FARTHEST, valid):
            return None
        # The search is cheapest if no more than M models pay for it.
        if is_no_better(order_over(ALL_MODELS, attained(valid.penalty))[0]):
            return False
        low, high = order_over(further, b)
        if is_no_better(low):
            return False
        beyond = call("ceil", further.low * slack_beside(b))
        if _is_valid_on(box, valid) and box.sign(error) in (0, 1):
            return is_better(high) or is_better(at_model(prover, error + 2 * b, beyond, valid)) or None
    return None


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
