"""The best comparator for a given approximation error."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from growthcheck.answers.base import Verdict
from growthcheck.answers.formulas import Growth, chain
from growthcheck.asymptotics import (
    BALANCING,
    STEPS_PER_QUESTION,
    Estimator,
    Optimum,
    Prover,
    Undecided,
    allowance,
    attained,
    box_over,
    by_cases,
    choices,
    explicit,
    growth,
    minimum,
    order_only,
    place_growth,
    predicates,
    ranging,
    uniform_place,
    uniformly,
    unknown_growth,
)
from growthcheck.errors import InputError
from growthcheck.formula.conditions import Domain
from growthcheck.formula.prose import Given, Sentence, Step, say
from growthcheck.formula.tree import MODEL, ZERO, Formula
from growthcheck.srm.answers.balance import Balance
from growthcheck.srm.inputs import Inputs
from growthcheck.srm.quantities import radii
from growthcheck.srm.questions.derivation import balance_derivation
from growthcheck.srm.questions.free_letters import Estimates
from growthcheck.srm.questions.frontier import find_frontier
from growthcheck.srm.questions.more_models import is_limited_by_M
from growthcheck.srm.questions.notes import penalty_used, with_remarks
from growthcheck.srm.slots import APPROXIMATION, COMPARATOR
from growthcheck.srm.validity.audit import models
from growthcheck.srm.validity.free_letters import (
    audited,
    has_free_letters,
    model_span,
    valid_domain,
    with_all_rules,
)
from growthcheck.srm.validity.large_n import validated

_AT_THE_BOUNDS = say("The comparator and the frontier are those of the schedule with its bounds attained.")


def _require_tradeoff(inputs: Inputs, approx: Formula) -> None:
    if inputs.kind is None:
        raise InputError("balance needs a penalty: give M and K (or a replacement of K) beside delta")
    if not approx.holds(MODEL):
        raise InputError(
            "the approximation error must depend on m, as m^-2 does: otherwise there is nothing to balance"
        )


def balance_in_region(prover: Prover, inputs: Inputs, approx: Formula) -> Balance:
    """For a caller that goes through the regions of the parameters itself."""
    _require_tradeoff(inputs, approx)
    return _balance(replace(inputs, comparator=None), approx, prover)


def balance(inputs: Inputs, approx: Formula, domain: Domain) -> Balance:
    _require_tradeoff(inputs, approx)
    given = (*(g for g in inputs.given if g.name != COMPARATOR.keyword), _as_given(approx))
    inputs = replace(inputs, comparator=None)
    compute, give_up = partial(_balance, inputs, approx), partial(_unknown, inputs, approx)
    if not approx.names.isdisjoint(domain.free) or has_free_letters(inputs):
        inputs = replace(inputs, domain=domain)
        compute_uniformly = partial(_balance_uniformly, inputs, approx)
        found = uniformly(valid_domain(inputs, domain), compute_uniformly, give_up, with_remarks)
        return found.completed(given, lambda _: found.steps)
    return by_cases(domain, compute, give_up, with_remarks, _without_constants).completed(
        given, balance_derivation
    )


def _as_given(approx: Formula) -> Given:
    name = APPROXIMATION.keyword
    return Given(name, "<=", approx.args[0]) if approx.op == "at_most" else Given(name, "=", approx)


def _without_constants(found: Balance) -> Balance:
    return replace(found, comparator=order_only(found.comparator), excess_risk=order_only(found.excess_risk))


def _unknown(inputs: Inputs, approx: Formula, reason: Sentence) -> Balance:
    unknown = unknown_growth(reason)
    remarks = (say("Undecided: ", reason, "."),)
    return Balance(source=inputs, approx=approx, comparator=unknown, excess_risk=unknown, remarks=remarks)


def _balance(inputs: Inputs, approx: Formula, prover: Prover) -> Balance:
    valid, remarks, (approx_as_valid,) = validated(prover, inputs, [approx])
    error, over, b = explicit(approx_as_valid), models(valid), valid.penalty
    _check_error(prover, error, valid)
    remarks += (_AT_THE_BOUNDS,) if choices(error, b) else ()
    try:
        with allowance(2 * STEPS_PER_QUESTION):
            best = minimum(prover, error + 2 * b, over, radii(valid))
    except Undecided as stop:
        found = _unknown(inputs, approx, stop.reason)
    else:
        limited = is_limited_by_M(prover, attained(best.value), attained(error), valid)
        when = "With the bounds attained, " if choices(over.high, error, b) else ""
        found = Balance(
            source=inputs,
            approx=approx,
            comparator=_comparator(prover, best),
            excess_risk=growth(prover, best.value),
            limited_by_M=limited,
            remarks=(say(when, "M limits the rate: more models would give a better one."),) * bool(limited),
        )
    frontier = find_frontier(prover, attained(b), valid)
    remarks = (
        *found.remarks,
        *remarks,
        *[say(frontier.remark)] * bool(frontier.remark),
        *penalty_used(inputs),
    )
    return replace(found, frontier=frontier.order, frontier_ends_at_M=frontier.ends_at_M, remarks=remarks)


def _balance_uniformly(inputs: Inputs, approx: Formula, e: Estimator) -> Balance:
    assumed = audited(e.prover, inputs).remarks
    found, span = Estimates(with_all_rules(e, inputs), inputs), model_span(inputs)
    ranging(found.e, [span]).magnitude(error := explicit(approx))
    f = error + 2 * explicit(inputs.penalty)
    risk, moves = found.at_best_radius(f, [(span, 1)])
    best = uniform_place(risk, f, moves, span)
    answer = Balance(
        source=inputs,
        approx=approx,
        comparator=best or unknown_growth(say("no one order of m is the best for all sequences")),
        excess_risk=risk.growth,
        remarks=assumed + penalty_used(inputs),
    )
    return replace(answer, derive=lambda: (Step(BALANCING, chain(answer.letter("r"), risk.growth)),))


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


def _comparator(prover: Prover, best: Optimum) -> Growth:
    if best.place is None:
        return unknown_growth(say("the least value was enclosed, but not the model that takes it"))
    return place_growth(prover, best.place) or unknown_growth(say("it could only be bounded"))
