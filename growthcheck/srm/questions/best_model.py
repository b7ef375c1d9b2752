"""The best comparator for a given approximation error, and how fast a comparator may grow at all."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from growthcheck.answers.base import Verdict
from growthcheck.answers.formulas import Growth
from growthcheck.asymptotics import (
    FAST,
    STEPS_PER_CALL,
    STEPS_PER_QUESTION,
    Box,
    Decision,
    Optimum,
    Precision,
    Prover,
    Range,
    Undecided,
    Undefined,
    Where,
    allowance,
    attained,
    box_over,
    by_cases,
    choices,
    explicit,
    growth,
    is_definite,
    locate,
    minimum,
    predicates,
    slack_beside,
    unknown_growth,
    varies,
)
from growthcheck.errors import InputError
from growthcheck.formula.conditions import Domain
from growthcheck.formula.prose import Given, Sentence, say
from growthcheck.formula.tree import (
    HALF,
    INFINITY,
    MODEL,
    ONE,
    ZERO,
    Formula,
    N,
    call,
    log,
    nodes,
    substitute,
)
from growthcheck.srm.answers.balance import Balance
from growthcheck.srm.inputs import Inputs
from growthcheck.srm.quantities import at_model, penalty, radii
from growthcheck.srm.questions.derivation import balance_derivation
from growthcheck.srm.questions.notes import across_cases, penalty_used
from growthcheck.srm.validity import models, validated
from growthcheck.srm.weights import fit_any_count


def balance(inputs: Inputs, approx: Formula, domain: Domain) -> Balance:
    if inputs.kind is None:
        raise InputError("balance needs a penalty: give M and K (or a replacement of K) beside delta")
    if not approx.holds(MODEL):
        raise InputError(
            "the approximation error must depend on m, as m^-2 does: otherwise there is nothing to balance"
        )
    given = (*(g for g in inputs.given if g.name != "m"), _as_given(approx))
    inputs = replace(inputs, comparator=None)
    answer = by_cases(
        domain, partial(_balance, inputs, approx), partial(_unknown, inputs, approx), _summarised
    )
    answer = replace(answer, given=given, cases=tuple(replace(case, given=given) for case in answer.cases))
    return replace(answer, derive=partial(balance_derivation, answer))


def _as_given(approx: Formula) -> Given:
    return Given("approx", "<=", approx.args[0]) if approx.op == "at_most" else Given("approx", "=", approx)


def _unknown(inputs: Inputs, approx: Formula, reason: Sentence) -> Balance:
    unknown = unknown_growth(reason)
    remarks = (say("Undecided: ", reason, "."),)
    return Balance(
        source=inputs,
        approx=approx,
        comparator=unknown,
        excess_risk=unknown,
        frontier=None,
        limited_by_M=None,
        remarks=remarks,
    )


def _summarised(answer: Balance, where: Where[Balance]) -> Balance:
    return replace(answer, remarks=across_cases(answer, where))


def _balance(inputs: Inputs, approx: Formula, prover: Prover) -> Balance:
    valid, remarks, (approx_as_valid,) = validated(prover, inputs, [approx])
    error, over, b = explicit(approx_as_valid), models(valid), penalty(valid)
    _check_error(prover, error, valid)
    frontier = _frontier(prover, attained(b), valid)
    remarks += frontier.remarks
    try:
        with allowance(STEPS_PER_CALL):
            best = minimum(prover, error + 2 * b, over, radii(valid))
    except Undecided as stop:
        unknown = _unknown(inputs, approx, stop.reason)
        remarks = unknown.remarks + remarks
        return replace(
            unknown, frontier=frontier.order, frontier_ends_at_M=frontier.ends_at_M, remarks=remarks
        )
    pivot = frontier.order and frontier.order.scale
    limited = _is_limited(prover, attained(best.value), attained(error), pivot or N, valid)
    if limited:
        remarks = (say("M limits the rate: more models would give a better one."), *remarks)
    if choices(error, b):
        remarks += (
            say("The comparator and the frontier are those of the schedule with its bounds attained."),
        )
    return Balance(
        source=inputs,
        approx=approx,
        comparator=_comparator(prover, best),
        excess_risk=growth(prover, best.value),
        frontier=frontier.order,
        frontier_ends_at_M=frontier.ends_at_M,
        limited_by_M=limited,
        remarks=remarks + penalty_used(inputs),
    )


def _check_error(prover: Prover, error: Formula, valid: Inputs) -> None:
    over = models(valid)
    values = [error.at(MODEL, end) for end in (over.low, over.high)]
    prover.admit(*values)
    try:
        with suppress(Undecided), allowance(STEPS_PER_QUESTION // 4):
            if box_over(prover, over).sign(error, 1) != 1:
                values.append(minimum(prover, error, over).value)
        negative = any(prover.decide(predicates.is_at_most, ZERO, value) is Verdict.NO for value in values)
    except InputError as cause:
        raise InputError(f"the approximation error has no value for some model in 1..M: {cause}") from None
    if negative:
        raise InputError("the approximation error is negative for some models, which a gap in risk cannot be")


def _is_limited(prover: Prover, least: Formula, error: Formula, pivot: Formula, valid: Inputs) -> bool | None:
    """Whether more models would give a better rate than this least value.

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
        b, radius = attained(penalty(replace(valid, M=MODEL))), radii(valid)
        box = box_over(prover, further, radius)

        def is_better(value: Formula) -> Verdict:
            return prover.decide(predicates.is_little_o, value, least)

        def is_no_better(value: Formula) -> bool:
            return prover.decide(predicates.is_big_o, least, value) is Verdict.YES

        # Up to a model, the error is at least its own; from there on, the penalty is.
        is_monotone = box.sign(error, 1) in (0, 1) and box.trend(b, MODEL.value) == 1
        if is_monotone and is_no_better(at_model(prover, b, further.low, valid)):
            return False
        middle = call("max", further.low, call("ceil", pivot))
        if (
            is_monotone
            and box.trend(error, "m") == -1
            and all(is_no_better(at_model(prover, part, middle, valid)) for part in (error, b))
        ):
            return False
        if not _is_valid_on(box, valid):
            return None
        if (
            is_better(at_model(prover, error + 2 * b, call("ceil", further.low * slack_beside(b)), valid))
            is Verdict.YES
        ):
            return True
        relaxed = minimum(prover, error + 2 * b, further, radius).value
        return True if is_better(relaxed) is Verdict.YES else False if is_no_better(relaxed) else None
    return None


def _ends_at(prover: Prover, last: Formula, valid: Inputs) -> bool:
    """Whether the model after the last would have no predictor."""
    following = substitute(attained(valid.complexity or ONE), {"m": last + 1})
    return valid.kind == "K" and prover.decide(predicates.is_less, following, ONE) is Verdict.YES


def _pays_for_search(prover: Prover, over: Range, valid: Inputs) -> bool:
    """Whether the penalty does not fall as a model's share of δ does."""
    if valid.kind != "deviation" or valid.complexity is None:
        return True
    shares = Range("eta", 1 / FAST, ONE, whole=False)
    return box_over(prover, over, shares).trend(attained(valid.complexity), "eta") in (0, -1)


def _is_valid_on(box: Box, valid: Inputs) -> bool:
    """Whether the formulas of the schedule still describe models throughout a box of m."""
    complexity = attained(substitute(valid.complexity or ONE, {"eta": valid.delta / MODEL}))
    is_counted = box.sign(log(complexity) if valid.kind == "K" else complexity) in (0, 1)
    return (
        is_counted
        and box.is_defined(complexity)
        and (not valid.weights or fit_any_count(attained(valid.weights)))
    )


def _order_only(found: Growth) -> Growth:
    if found.relation not in ("~", "Theta"):
        return found
    return Growth(
        relation="Theta", scale=found.scale, tends_to=INFINITY if found.tends_to == INFINITY else "unknown"
    )


def _comparator(prover: Prover, best: Optimum) -> Growth:
    if best.place is None:
        return unknown_growth(say("the least value was enclosed, but not the model that takes it"))
    if not is_definite(best.place.point):
        return unknown_growth(say("it depends on which sequence an o-term or a lower bound stands for"))
    found = growth(prover, attained(best.place.point))
    return _order_only(found) if best.place.precision is Precision.ROUGH else found


class _Frontier(NamedTuple):
    """The order at which the penalty stops vanishing, or remarks on why none is reported."""

    order: Growth | None
    ends_at_M: bool = False
    remarks: tuple[Sentence, ...] = ()


def _frontier(prover: Prover, b: Formula, valid: Inputs) -> _Frontier:
    # Covers grow as the radius shrinks, so if any radius makes the penalty vanish, a slow enough one does.
    radius, slack = radii(valid), slack_beside(b)
    coarse = substitute(b, {radius.name: 1 / slack_beside(slack)}) if radius else b

    def vanishes(inner: Prover, point: Formula) -> Verdict:
        return examined(inner, point).verdict

    def examined(inner: Prover, point: Formula) -> Decision:
        return inner.examine(predicates.vanishes, coarse.at(MODEL, call("ceil", point)))

    def side(inner: Prover, point: Formula) -> int | None:
        """For guessing, a model without a penalty counts as too large."""
        if inner.signs(point - 1)[1] < 0:
            return -1
        verdict, stop = examined(inner, point)
        return 1 if isinstance(stop, Undefined) else {Verdict.YES: -1, Verdict.NO: 1}.get(verdict)

    def rises(low: Formula, high: Formula) -> bool:
        box = box_over(prover, Range(MODEL.value, low, high, whole=True), radius)
        is_cover = not radius or box.trend(attained(valid.complexity or ONE), radius.name) in (0, -1)
        return is_cover and box.trend(coarse, "m") == 1

    if not b.holds(MODEL):
        return _Frontier(
            None, remarks=(say("There is no frontier: the penalty is the same for every model."),)
        )
    with suppress(Undecided), allowance(2 * STEPS_PER_QUESTION):
        last = attained(models(valid).high)
        if vanishes(prover, ONE) is Verdict.NO and rises(ONE, last):
            return _Frontier(
                None, remarks=(say("There is no frontier: the remainder vanishes for no model."),)
            )
        landmarks = [
            g for g in nodes(b) if g.op in ("exp", "pow") and g.names <= {"n", *valid.domain.parameters}
        ]
        found = locate(prover, side, landmarks, slack, order_only=True)
        point = found.point if found and not varies(found.point) and is_definite(found.point) else None
        if point is not None:
            order = _order_only(growth(prover, point))
            if rises(ONE, FAST) and vanishes(prover, point * slack) is Verdict.NO:
                return _Frontier(order)
            # Otherwise some model must show that the remainder does stop vanishing.
            beyond_all = prover.decide(predicates.is_big_o, last, point) is Verdict.YES
            if rises(ONE, point / slack if beyond_all else last) and (
                any(vanishes(prover, last * share) is Verdict.NO for share in (HALF, ONE))
                and (beyond_all or vanishes(prover, point * slack) is Verdict.NO)
            ):
                remark = say("The frontier holds among the models 1..M; larger ones were not followed.")
                return _Frontier(order, ends_at_M=True, remarks=(remark,))
    unfound = say(
        "No frontier was found: no order of m was shown to part the vanishing remainders from the rest."
    )
    return _Frontier(None, remarks=(unfound,))
