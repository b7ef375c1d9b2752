"""The asymptotic derivation of a report, for schedules that have no value in numbers, and of a balance."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from growthcheck.answers.base import Verdict
from growthcheck.answers.formulas import Growth, concluded
from growthcheck.asymptotics import (
    STEPS_PER_QUESTION,
    Located,
    Prover,
    Undecided,
    allowance,
    at_its_bounds,
    case_by_case,
    expansion_step,
    explicit,
    growth,
    is_at_most,
    minimum,
    on_its_branch,
    optimum_steps,
    order_only,
    place_growth,
)
from growthcheck.formula.conditions import Span
from growthcheck.formula.notation.tidy import gathered, unstacked
from growthcheck.formula.prose import Sentence, Step, related, say
from growthcheck.formula.tree import (
    INFINITY,
    MODEL,
    ONE,
    TWO,
    ZERO,
    Formula,
    N,
    Unknown,
    add,
    log,
    sqrt,
    symbol,
    transform,
)
from growthcheck.srm.answers.balance import Balance
from growthcheck.srm.answers.report import Report
from growthcheck.srm.penalties.record import EPS, ETA, hoeffding
from growthcheck.srm.validity.large_n import RADII
from growthcheck.srm.worst_case import are_bounds_worst

M, K, DELTA = map(symbol, ("M", "K", "delta"))
SHARES = {
    "M": "The number of models",
    "K": "The number of predictors",
    "delta": "The failure probability",
    "weights": "The weight",
}
TAKE_THE_ROOT = say("Divide by ", N, " and take the root")
_CONFIDENCE = {
    Verdict.YES: "Confidence is a separate question. It tends to one",
    Verdict.NO: "Confidence is a separate question. It does not tend to one",
    Verdict.INCONCLUSIVE: "Confidence is a separate question. What is given leaves it open",
}
_VANISHING: dict[Verdict | None, str] = {
    Verdict.YES: ". The remainder vanishes",
    Verdict.NO: ". The remainder does not vanish",
}


def share_names(report: Report, weight: Formula | None = None) -> dict[str, Formula]:
    """The shares of the numerator, with a letter for each input, or a formula for the weight."""
    weights = report.source.weights and (weight or report.letter("w"))
    shares = replace(report.source, M=M, complexity=K, delta=DELTA, weights=weights).shares
    return {key: unstacked(share) for key, share in shares.items()}


def definition(report: Report, weight: Formula | None = None) -> Step:
    """The numerator, as the sum of its shares."""
    L, t, w = map(report.letter, "Ltw")
    general = unstacked(log(2 * K / ((weight or w) * DELTA) if report.source.weights else 2 * M * K / DELTA))
    reason = say("The penalty is ", related(t, "=", hoeffding(L)), ". Split the logarithm")
    return Step(reason, (L, "=", general, "=", add(*share_names(report, weight).values(), log(TWO))))


def confidence(report: Report) -> Iterator[Step]:
    """What becomes of 1 − δ."""
    reason = say(_CONFIDENCE.get(report.confidence_tends_to_one, "Confidence is a separate question"))
    delta, limit = report.source.delta, report.delta.tends_to
    if delta.op == "number":
        yield Step(reason, (1 - DELTA, "=", 1 - delta))
    elif delta.op in ("at_most", "at_least") and not delta.args[0].is_free:
        vanishing = ("→", ZERO) if delta.op == "at_most" and limit == ZERO else ()
        yield Step(reason, (DELTA, "≤" if delta.op == "at_most" else "≥", delta.args[0], *vanishing))
    elif isinstance(limit, Formula) and not delta.is_free:
        is_difference = delta.op == "add" and delta.args[-1] == ONE
        level = add(*(-term for term in delta.args[:-1])) if is_difference else 1 - delta
        yield Step(reason, (1 - DELTA, "=", level, "→", 1 - limit))
    else:
        yield from concluded(reason, DELTA, report.delta)


def derivation(report: Report) -> tuple[Step, ...]:
    return case_by_case(report, report.source.domain, _steps)


def _steps(prover: Prover, case: Report) -> Iterator[Step]:
    if case.remainder:
        verdict = _VANISHING.get(case.vanishes, "")
        if case.numerator:
            yield from _counting(prover, case, case.numerator)
            reason, root = say(TAKE_THE_ROOT, verdict), sqrt(2 * case.letter("L") / N)
        else:
            yield from _measuring(prover, case, case.remainder)
            reason, root = say("Keep what is largest, and double", verdict), None
        yield from concluded(reason, case.remainder_letter, case.remainder, through=root)
    yield from confidence(case)


def _at_its_model(f: Formula, case: Report) -> Formula | None:
    """f at the comparator or at the worst model, if that is known exactly."""
    if not f.holds(MODEL):
        return f
    place = case.worst_model
    model = case.subject.comparator or (place.point if place and place.is_certain else None)
    return model and f.at(MODEL, model)


def _worst_model(case: Report) -> Iterator[Step]:
    if place := case.worst_model:
        reason = say("Find the model with the largest penalty", ", the bounds attained" * place.at_bounds)
        yield Step(reason, (MODEL, place.precision.value, place.point))


def _counting(prover: Prover, case: Report, numerator: Growth) -> Iterator[Step]:
    """Each share of the numerator, their sum, and its leading term."""
    inputs, names, L = case.source, share_names(case), case.letter("L")
    yield definition(case)
    yield from _worst_model(case)
    for key, share in inputs.shares.items():
        if f := _at_its_model(share, case):
            yield from _expansion(prover, say(SHARES[key]), names[key], f, is_shown=True)
    if inputs.numerator and (f := _at_its_model(inputs.numerator, case)):
        yield from _expansion(prover, say("Add"), L, f, is_shown=False)
    yield from concluded(say("Keep the largest term"), L, numerator, with_limit=False)


def _expansion(prover: Prover, reason: Sentence, name: Formula, f: Formula, *, is_shown: bool) -> list[Step]:
    """Where inputs are only bounded it is the expansion at the bounds, if that is proved to bound f."""
    sign = _side(prover, f)
    if sign in ("≤", "≥"):
        f, reason = at_its_bounds(f), say(reason, ", by what is given")
    return expansion_step(prover, reason, (name, sign or "="), f, is_shown=is_shown)


def _side(prover: Prover, f: Formula) -> str | None:
    """The sign between f and its value at the bounds, if one is proved."""
    if (top := at_its_bounds(f)) == f:
        return "="
    for sign, sides in (("≤", (f, top)), ("≥", (top, f))):
        if prover.decide(is_at_most, *map(explicit, sides)) is Verdict.YES:
            return sign
    return None


def _measuring(prover: Prover, case: Report, remainder: Growth) -> Iterator[Step]:
    """The penalty and the growth of each of its terms, where K is replaced."""
    inputs, record, t = case.source, case.source.record, case.letter("t")
    relation = "≤" if inputs.has_free_radius else "="
    eta = ETA if record.variable == ETA else case.letter(ETA.value)
    share = related(eta, "=", case.letter("w") * DELTA if inputs.weights else DELTA / M)
    reason = say(record.argument, ". Each model may fail with probability ", share)
    yield Step(reason, (t, relation, record.formula(case.letter(record.letter), eta)))
    yield from _worst_model(case)
    penalty = _at_its_model(inputs.penalty, case)
    if penalty is None:
        return
    if inputs.has_free_radius:
        yield from optimum_steps(prover, penalty, _radius(prover, penalty), remainder, -1)
        return
    shown = _with_delta(at_its_bounds(penalty))
    sign = "≤" if at_its_bounds(penalty) != penalty and are_bounds_worst(inputs) else _side(prover, penalty)
    if sign and not shown.is_free:
        yield Step(say("Substitute"), (t, sign, unstacked(on_its_branch(prover, shown))))
        for term in at_its_bounds(penalty).summands if penalty.op == "add" else ():
            name = unstacked(on_its_branch(prover, _with_delta(term)))
            if gathered(name).holds(N):
                found = growth(prover, explicit(term))
                yield from concluded(say("Find the order of a term"), name, found, with_limit=False)


def _radius(prover: Prover, f: Formula) -> list[Located]:
    """The best radius for a formula in n and ε, if it has an order."""
    with suppress(Undecided), allowance(STEPS_PER_QUESTION):
        if found := place_growth(prover, minimum(prover, explicit(at_its_bounds(f)), RADII).place):
            return [Located(Span(EPS.value, ZERO, ONE), found)]
    return []


def _radius_beside(prover: Prover, f: Formula, model: Located) -> list[Located]:
    """As much of the best radius as is the same for all the models that grow as the best one does."""
    c = symbol(Unknown("c", "model"))
    with prover.tentative() as closed:
        radii = _radius(closed, f.at(MODEL, c * model.point)) if model.point else []
    if not (radii and radii[0].point and (found := radii[0].growth).scale) or found.scale.holds(c):
        return []
    if found.term and found.term.holds(c):
        found = growth(prover, found.term.at(c, ONE))
        found = found if model.growth.relation == "~" else order_only(found)
    return [radii[0]._replace(growth=found)]


def balance_derivation(answer: Balance) -> tuple[Step, ...]:
    """The excess risk of a model, and in each case how its terms are balanced."""
    inputs, (risk, error, t) = answer.source, map(answer.letter, ("r", "A_m", "t"))
    objective = answer.approx + 2 * inputs.penalty
    reason = say("The excess risk ", risk, " is the least, over the models, of this sum")
    reason = say(reason, ". With the bounds attained") if at_its_bounds(objective) != objective else reason
    models = Span(MODEL.value, ONE, at_its_bounds(inputs.M or INFINITY), whole=True)

    def work(prover: Prover, case: Balance) -> Iterator[Step]:
        yield Step(reason, (error + 2 * t, "=", unstacked(_with_delta(at_its_bounds(objective)))))
        best = Located(models, case.comparator)
        radius = _radius_beside(prover, inputs.penalty, best) if inputs.has_free_radius else []
        if inputs.has_free_radius and not radius:
            yield from best.steps(say("Locate the optimum"))
        else:
            yield from optimum_steps(prover, objective, [best, *radius], case.excess_risk, -1)
        yield from concluded(say("The least value"), risk, case.excess_risk)

    return case_by_case(answer, answer.domain, work)


def _with_delta(f: Formula) -> Formula:
    """With the letter δ for one that is fixed but not given."""
    return transform(f, lambda g: DELTA if g.op == "fixed" else g)
