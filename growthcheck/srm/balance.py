"""The best comparator for a given approximation error, and how fast a comparator may grow at all."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import partial

from growthcheck.answer import Verdict
from growthcheck.asymptotics import properties
from growthcheck.asymptotics.answers import Growth
from growthcheck.asymptotics.bounds import FAST, attained, choices, explicit, varies
from growthcheck.asymptotics.cases import Where, by_cases
from growthcheck.asymptotics.growth import growth
from growthcheck.asymptotics.optimiser.crossing import locate, slack_beside
from growthcheck.asymptotics.optimiser.optimum import minimum
from growthcheck.asymptotics.optimiser.problem import Optimum, Range, box_over
from growthcheck.asymptotics.questions import unknown_growth
from growthcheck.asymptotics.study import Study
from growthcheck.asymptotics.work import STEPS_PER_CALL, STEPS_PER_QUESTION, Undecided, Undefined, allowance
from growthcheck.errors import InputError
from growthcheck.formula.conditions import Domain
from growthcheck.formula.prose import Given, Sentence, say
from growthcheck.formula.tree import INFINITY, ONE, ZERO, Formula, call, nodes, substitute
from growthcheck.srm.answers import Balance
from growthcheck.srm.derivation import balance_derivation
from growthcheck.srm.inputs import Inputs
from growthcheck.srm.notes import penalty_used
from growthcheck.srm.quantities import penalty, radii
from growthcheck.srm.validity import models, validated


def balance(inputs: Inputs, approx: Formula, domain: Domain) -> Balance:
    if inputs.kind is None:
        raise InputError("balance needs a penalty: give M and K (or a replacement of K) beside delta")
    if "m" not in approx.names:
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


def _summarised(answer: Balance, _: Where[Balance]) -> Balance:
    first, *others = (case.remarks for case in answer.cases)
    return replace(answer, remarks=tuple(r for r in first if all(r in remarks for remarks in others)))


def _balance(inputs: Inputs, approx: Formula, study: Study) -> Balance:
    valid, remarks = validated(study, inputs)
    error, over, b = explicit(approx), models(valid), penalty(valid)
    _check_error(study, error, valid)
    frontier, why_none = _frontier(study, attained(b), valid)
    remarks += why_none
    try:
        with allowance(STEPS_PER_CALL):
            best = minimum(study, error + 2 * b, over, radii(valid))
    except Undecided as stop:
        unknown = _unknown(inputs, approx, stop.reason)
        return replace(unknown, frontier=frontier, remarks=unknown.remarks + remarks)
    limited = _is_limited(study, best, error, valid)
    if limited:
        remarks = (say("M limits the rate: the best comparator is the last model."), *remarks)
    if choices(error, b):
        remarks += (
            say("The comparator and the frontier are those of the schedule with its bounds attained."),
        )
    return Balance(
        source=inputs,
        approx=approx,
        comparator=_comparator(study, best),
        excess_risk=growth(study, best.value),
        frontier=frontier,
        limited_by_M=limited,
        remarks=remarks + penalty_used(inputs),
    )


def _check_error(study: Study, error: Formula, valid: Inputs) -> None:
    over = models(valid)
    values = [substitute(error, {"m": end}) for end in (over.low, over.high)]
    try:
        with suppress(Undecided), allowance(STEPS_PER_QUESTION // 4):
            if box_over(study, over).sign(error, 1) != 1:
                values.append(minimum(study, error, over).value)
        negative = any(study.decide(properties.is_at_most, ZERO, value) is Verdict.NO for value in values)
    except InputError as cause:
        raise InputError(f"the approximation error has no value for some model in 1..M: {cause}") from None
    if negative:
        raise InputError("the approximation error is negative for some models, which a gap in risk cannot be")


def _is_limited(study: Study, best: Optimum, error: Formula, valid: Inputs) -> bool | None:
    """Whether more models would give a better rate: the last is the best, and its error is what is left."""
    last = models(valid).high
    if best.point is None:
        return None
    if best.point != last:
        test = properties.is_little_o if best.precision == "rough" else properties.is_less
        return False if study.decide(test, best.point, last) is Verdict.YES else None
    at_last, beyond = (attained(substitute(error, {"m": model})) for model in (last, FAST))
    rest = attained(best.value) - at_last + beyond
    return {Verdict.YES: True, Verdict.NO: False}.get(study.decide(properties.is_little_o, rest, at_last))


def _order_only(found: Growth) -> Growth:
    if found.relation not in ("~", "Theta"):
        return found
    return Growth(
        relation="Theta", scale=found.scale, tends_to=INFINITY if found.tends_to == INFINITY else "unknown"
    )


def _is_definite(point: Formula) -> bool:
    return all(g.op != "iterate" for g in nodes(point))


def _comparator(study: Study, best: Optimum) -> Growth:
    if best.point is None:
        return unknown_growth(say("several models are about equally good"))
    if not _is_definite(best.point):
        return unknown_growth(say("it depends on which sequence an o-term or a lower bound stands for"))
    found = growth(study, best.point)
    return _order_only(found) if best.precision == "rough" else found


def _rises_to(study: Study, b: Formula, point: Formula, slack: Formula, valid: Inputs) -> bool:
    """Whether the penalty rises over all models, or up to the point with no model beyond its order."""
    near, radius = Range("m", ONE, point / slack, whole=True), radii(valid)
    reach = call("max", near.high, models(valid).high if valid.M else 1)
    box = box_over(study, near._replace(high=reach), radius)
    if radius and box.trend(attained(valid.complexity or ONE), radius.name) not in (0, -1):
        return False
    return box.trend(b, "m") == 1 or (
        box_over(study, near).trend(b, "m") == 1
        and study.decide(properties.is_big_o, reach, point) is Verdict.YES
    )


def _frontier(study: Study, b: Formula, valid: Inputs) -> tuple[Growth | None, tuple[Sentence, ...]]:
    """The order at which the penalty stops vanishing, or a remark on why none is reported."""

    # Covers grow as the radius shrinks, so if any radius makes the penalty vanish, a slow enough one does.
    radius, slack = radii(valid), slack_beside(b)
    coarse = substitute(b, {radius.name: 1 / slack_beside(slack)}) if radius else b

    def side(inner: Study, point: Formula) -> int | None:
        if inner.signs(point - 1)[1] < 0:
            return -1
        try:
            verdict = inner.decide(properties.vanishes, substitute(coarse, {"m": call("ceil", point)}))
        except Undefined:
            return 1
        return {Verdict.YES: -1, Verdict.NO: 1}.get(verdict)

    if "m" not in b.names:
        return None, (say("There is no frontier: the penalty is the same for every model."),)
    with suppress(Undecided), allowance(2 * STEPS_PER_QUESTION):
        if side(study, ONE) == 1:
            return None, (
                say("There is no frontier: the remainder does not vanish even for the first model."),
            )
        landmarks = [
            g for g in nodes(b) if g.op in ("exp", "pow") and g.names <= {"n", *valid.domain.parameters}
        ]
        found = locate(study, side, landmarks, slack, order_only=True)
        point = found.point if found and not varies(found.point) else None
        if point and _is_definite(point) and _rises_to(study, coarse, point, slack, valid):
            return _order_only(growth(study, point)), ()
    return None, (
        say("No frontier was found: no single order of m parts the vanishing remainders from the rest."),
    )
