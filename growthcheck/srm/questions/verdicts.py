"""Does the remainder vanish, does confidence tend to one, and at what rate?"""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from growthcheck.answers.base import Verdict
from growthcheck.answers.formulas import Growth
from growthcheck.asymptotics import (
    STEPS_PER_QUESTION,
    Place,
    Prover,
    Undecided,
    Where,
    allowance,
    by_cases,
    choices,
    growth,
    growth_of_term,
    is_quotable,
    predicates,
    sole_prover,
    steps_left,
    uniformly,
    unknown_growth,
)
from growthcheck.formula.prose import Sentence, say
from growthcheck.formula.tree import ONE, ZERO, Formula
from growthcheck.srm.answers.report import Report
from growthcheck.srm.inputs import Inputs
from growthcheck.srm.quantities import Quantities, quantities
from growthcheck.srm.questions import free_letters, notes
from growthcheck.srm.questions.derivation import derivation
from growthcheck.srm.validity.free_letters import has_free_letters, valid_domain
from growthcheck.srm.validity.large_n import validated

STEPS_FOR_DELTA = 10_000


def verdicts(inputs: Inputs, *, all_models: bool = False) -> Report:
    """The report on the comparator; without one, or for `all_models`, on the worst model."""
    scope = "comparator" if inputs.comparator and not all_models else "uniform"
    if all_models and not has_free_letters(others := replace(inputs, comparator=None)):
        inputs = others if has_free_letters(inputs) else inputs
    compute, give_up = partial(_report, inputs, scope), partial(_unknown, inputs, scope)
    if has_free_letters(inputs):
        domain = valid_domain(inputs, inputs.domain)
        found = uniformly(domain, partial(free_letters.report, inputs, scope), give_up, notes.with_remarks)
        return found.completed(inputs.given, lambda _: found.steps)
    return by_cases(inputs.domain, compute, give_up, _summarised).completed(inputs.given, derivation)


def _report(inputs: Inputs, scope: str, prover: Prover) -> Report:
    # δ is judged last, and should be even if the penalty uses up all the work that it is given.
    with allowance(steps_left() - STEPS_FOR_DELTA):
        valid, assumed, _ = validated(prover, inputs, all_models=scope == "uniform")
        found = quantities(prover, valid)
        growths = _growths(prover, found)
        subject = found.named("ratio") if found.numerator else found.penalty
        vanishes = _vanishes(prover, subject, growths.get("ratio") or growths["penalty"]) if subject else None
    delta = growth(prover, found.delta)
    report = Report(
        source=inputs,
        scope=scope,
        vanishes=vanishes,
        confidence_tends_to_one=(confident := _vanishes(prover, found.delta, delta)),
        delta_summable=Verdict.NO
        if confident is Verdict.NO and delta.relation == "~"
        else prover.decide(predicates.is_summable, found.delta),
        delta=delta,
        drivers=notes.drivers(prover, valid, found),
        worst_model=_worst_model(prover, valid, found),
        **growths,
    )
    return replace(report, remarks=(*notes.remarks(report), *assumed))


def _vanishes(prover: Prover, f: Formula, found: Growth) -> Verdict:
    """A leading term has settled the matter already."""
    if found.relation == "~" and isinstance(found.tends_to, Formula):
        return Verdict.YES if found.tends_to == ZERO else Verdict.NO
    return prover.decide(predicates.vanishes, f)


def _worst_model(prover: Prover, valid: Inputs, found: Quantities) -> Place | None:
    place = found.model and found.model.place
    if place and place.point.op == "max" and (constant := growth(prover, place.point)).scale == ONE:
        is_exact = constant.term and prover.signs(place.point - constant.term) == (0, 0)
        place = replace(place, point=constant.term) if is_exact and constant.term else place
    if place is None or not is_quotable(place.point):
        return None
    # A bound on each model's input may be attained in one model and not in the next.
    return replace(place, at_bounds=True) if choices(valid.complexity or ONE, valid.weights or ONE) else place


def _growths(prover: Prover, found: Quantities) -> dict[str, Any]:
    """The numerator or the penalty, and then its multiples and roots, for which its leading term will do."""
    if found.penalty is None:
        return {}
    first, *others = found.of_the_bound
    main = growth(prover, found.named(first))
    if main.relation == "~" and main.term:
        leading = found.with_first(main.term)
        growths = {first: main} | {name: growth_of_term(prover, leading.named(name)) for name in others}
    else:
        growths = {first: main} | {
            name: main if main.is_unknown else growth(prover, found.named(name)) for name in others
        }
    return (
        {name: replace(g, reason=found.obstacle) for name, g in growths.items()}
        if found.obstacle
        else growths
    )


def _unknown(inputs: Inputs, scope: str, reason: Sentence) -> Report:
    unknown = unknown_growth(reason)
    numerator = unknown if inputs.numerator else None
    penalty = unknown if inputs.kind else None
    return Report(
        source=inputs,
        scope=scope,
        vanishes=Verdict.UNKNOWN if inputs.kind else None,
        confidence_tends_to_one=Verdict.UNKNOWN,
        delta_summable=Verdict.UNKNOWN,
        delta=unknown,
        numerator=numerator,
        ratio=numerator,
        penalty=penalty,
        remainder=penalty,
        remarks=(say("Undecided: ", reason, "."),),
    )


def _summarised(report: Report, where: Where[Report]) -> Report:
    """What is said at the top of a report with cases."""
    settled = all(case.vanishes not in (None, Verdict.UNKNOWN) for case in report.cases)
    region = where(lambda case: case.vanishes is Verdict.YES) if settled else None
    return notes.with_remarks(replace(report, vanishing_region=region), where)


def stays_above(inputs: Inputs, eps: Formula) -> Verdict:
    """Yes if the remainder exceeds eps infinitely often for some valid sequence, and no if for none."""
    prover = sole_prover(inputs.domain)
    with suppress(Undecided), allowance(2 * STEPS_PER_QUESTION):
        remainder = quantities(prover, validated(prover, inputs)[0]).named("remainder")
        within = prover.decide(predicates.is_at_most, remainder, eps)
        if within is not Verdict.UNKNOWN:
            return Verdict.NO if within is Verdict.YES else Verdict.YES
        for (f,), is_witness in prover.instances(remainder):
            is_valid = f != remainder and all(prover.survey(is_witness))
            if is_valid and prover.decide(predicates.is_at_most, f, eps) is Verdict.NO:
                return Verdict.YES
    return Verdict.UNKNOWN
