"""The derivation of an answer, as a textbook would write it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from growthcheck.answers.base import Verdict
from growthcheck.answers.formulas import chain
from growthcheck.asymptotics import (
    STEPS_PER_CALL,
    Undecided,
    allowance,
    attained,
    choices,
    expanded,
    sole_prover,
    titled,
)
from growthcheck.errors import InputError
from growthcheck.formula.prose import Step, say
from growthcheck.formula.tree import MODEL, ONE, TWO, Formula, N, add, log, mul, nodes, symbol, transform
from growthcheck.srm.answers.balance import Balance
from growthcheck.srm.answers.report import Report
from growthcheck.srm.inputs import Inputs
from growthcheck.srm.penalties.record import hoeffding
from growthcheck.srm.quantities import quantities
from growthcheck.srm.validity.large_n import validated

M, K, DELTA = map(symbol, ("M", "K", "delta"))
_CONFIDENCE = {
    Verdict.YES: "Confidence, apart: 1 − δ tends to one",
    Verdict.NO: "Confidence, apart: 1 − δ does not tend to one",
}


def derivation(report: Report) -> tuple[Step, ...]:
    has_penalty = report.source.kind is not None
    L, T = map(report.letter, "Lt")
    steps = list(_substitution(report)) if has_penalty else []
    if report.is_split:
        for case in report.cases:
            pairs = ((L, case.numerator), (2 * T, case.remainder)) if has_penalty else ((DELTA, case.delta),)
            steps += [Step(say("When ", case.region or ""), chain(name, g)) for name, g in pairs if g]
    else:
        steps += [*_worst_model(report), *_expansion(report), *_conclusion(report)]
    title = _CONFIDENCE.get(report.confidence_tends_to_one, "Confidence, apart")
    return tuple(step for step in (*steps, Step(say(title), chain(DELTA, report.delta))) if step.chain[1:])


def _at_bounds(f: Formula) -> Formula:
    """f with its bounds attained, and without fractions under fractions."""

    def rule(g: Formula) -> Formula:
        below = g.args[0] if g.op == "pow" and g.args[1] == -ONE else ONE
        if below.op == "mul":
            return mul(*(rule(factor**-1) for factor in below.args))
        if below.op == "pow":
            return below.args[0] ** -below.args[1]
        return g.args[0] if g.op in ("at_most", "at_least") else DELTA if g.op == "fixed" else g

    return transform(f, rule)


def _in_letters(inputs: Inputs, W: Formula) -> dict[str, Formula]:
    """The shares of the numerator, with a letter for each input."""
    return replace(inputs, M=M, complexity=K, delta=DELTA, weights=W if inputs.weights else None).shares


def _needs_no_clamp(report: Report) -> bool:
    """Whether the inputs are proved valid as they were typed, so that their bounds can be attained."""
    inputs = report.source
    with suppress(Undecided, InputError), allowance(STEPS_PER_CALL):
        return not validated(sole_prover(inputs.domain), inputs, all_models=report.scope == "uniform").remarks
    return False


def _substitution(report: Report) -> Iterator[Step]:
    inputs = report.source
    L, T, W = map(report.letter, "Ltw")
    f = inputs.numerator or inputs.penalty
    if inputs.comparator and report.scope == "comparator":
        f = f.at(MODEL, inputs.comparator)
    is_bounded = any(g.op in ("at_most", "at_least") for g in nodes(f))
    title = "Substitute, bounds attained" if is_bounded else "Substitute"
    substituted = ("=", _at_bounds(f)) if not is_bounded or _needs_no_clamp(report) else ()
    if inputs.numerator is None:
        yield Step(say(f"{title} (penalty: {inputs.record.method})"), (T, *substituted))
        return
    general = log(2 * K / (W * DELTA) if inputs.weights else 2 * M * K / DELTA)
    yield Step(say(title if substituted else "The numerator"), (L, "=", general, *substituted))
    yield Step(say("Split the logarithm"), (L, "=", add(log(TWO), *_in_letters(inputs, W).values())))


def _worst_model(report: Report) -> Iterator[Step]:
    if place := report.worst_model:
        title = say("Find the worst model", ", bounds attained" * place.at_bounds)
        yield Step(title, (MODEL, place.precision.value, place.point))


def _expansion(report: Report) -> Iterator[Step]:
    domain = report.source.domain
    L, T, W = map(report.letter, "Ltw")
    prover = sole_prover(domain)
    with suppress(Undecided), allowance(STEPS_PER_CALL):
        valid = validated(prover, report.source, all_models=report.scope == "uniform").inputs
        found = quantities(prover, valid)
        whole, growth = found.numerator or found.penalty, report.numerator or report.penalty
        if whole is None or growth is None:
            return
        pinned = growth.relation != "~" and growth.term is not None and bool(choices(whole))
        suffix = ", bounds attained" if pinned else ""
        model = found.at(valid.comparator or MODEL) if found.numerator else None
        shares = {name: share.at(MODEL, model) for name, share in valid.shares.items()} if model else {}
        for name, share in shares.items():
            if result := expanded(attained(share) if pinned else share, domain):
                title = titled("Expand" + suffix if choices(share) else "Expand", result[1])
                yield Step(title, (_in_letters(valid, W)[name], "=", result[0]))
        whole = attained(whole) if pinned else whole
        if result := expanded(whole, domain, down_to_constants=bool(found.numerator)):
            title = say("Add up" + suffix) if shares else titled("Expand" + suffix, result[1])
            yield Step(title, (L if found.numerator else T, "=", result[0]))


def _conclusion(report: Report) -> Iterator[Step]:
    L, T = map(report.letter, "Lt")
    if report.numerator and report.ratio and report.penalty:
        yield Step(say("Keep the dominant term"), chain(L, report.numerator))
        yield Step(say("Divide by n"), chain(L / N, report.ratio))
        rooted = chain(hoeffding(L), report.penalty)
        yield Step(say("Take the root"), rooted if report.penalty.relation == "log~" else (T, "=", *rooted))
    elif report.penalty:
        yield Step(say("Keep the dominant term"), chain(T, report.penalty))
    if report.remainder:
        yield Step(say("Double for the remainder"), chain(2 * T, report.remainder))


def balance_derivation(answer: Balance) -> tuple[Step, ...]:
    risk = answer.letter("r")
    objective = answer.approx + 2 * answer.source.penalty
    bounded = ", bounds attained" * objective.is_free
    steps = [
        Step(say("Add the remainder to the approximation error", bounded), (risk, "=", _at_bounds(objective)))
    ]
    for case in answer.each_case:
        when = say(" when ", case.region) if case.region and answer.is_split else say()
        steps += [
            Step(say("Minimise over m", bounded, when), chain(MODEL, case.comparator)),
            Step(say("The least value", when), chain(risk, case.excess_risk)),
        ]
    return tuple(step for step in steps if step.chain[1:])


def share_names(report: Report) -> dict[str, Formula]:
    return _in_letters(report.source, report.letter("w"))


def definition(report: Report) -> Iterator[Step]:
    L, T, W = map(report.letter, "Ltw")
    general = log(2 * K / (W * DELTA) if report.source.weights else 2 * M * K / DELTA)
    split = add(*share_names(report).values(), log(TWO))
    yield Step(say("The penalty is ", T, " = ", hoeffding(L), ". Split the logarithm"), (L, "=", general, "=", split))


def confidence(report: Report) -> Iterator[Step]:
    yield from ()
