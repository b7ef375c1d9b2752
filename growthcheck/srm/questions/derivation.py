"""The derivation of an answer, as a textbook would write it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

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
from growthcheck.formula.prose import Step, say
from growthcheck.formula.tree import (
    MINUS_ONE,
    MODEL,
    TWO,
    Formula,
    N,
    add,
    log,
    mul,
    nodes,
    sqrt,
    substitute,
    symbol,
    transform,
)
from growthcheck.srm import penalties
from growthcheck.srm.answers.balance import Balance
from growthcheck.srm.answers.report import Report
from growthcheck.srm.inputs import Inputs
from growthcheck.srm.quantities import quantities
from growthcheck.srm.questions import notes
from growthcheck.srm.validity import validated

M, K, DELTA, W, L, T = map(symbol, ("M", "K", "delta", "w", "L", "t"))
_SHARES = {"M": log(M), "weights": log(1 / W), "K": log(K), "delta": log(1 / DELTA)}
_CONFIDENCE = {
    Verdict.YES: "Confidence, apart: 1 − δ tends to one",
    Verdict.NO: "Confidence, apart: 1 − δ does not tend to one",
}


def derivation(report: Report) -> tuple[Step, ...]:
    inputs = report.source
    steps = (
        list(
            _substitution(
                inputs, inputs.comparator if inputs.comparator and report.scope == "comparator" else MODEL
            )
        )
        if inputs.kind
        else []
    )
    if report.is_split:
        for case in report.cases:
            when = say("When ", case.region or "")
            pairs = (
                (L, case.numerator),
                (2 * T, case.remainder),
                (DELTA, None if inputs.kind else case.delta),
            )
            steps += [Step(when, chain(name, found)) for name, found in pairs if found]
    else:
        steps += [*_worst_model(report), *_expansion(report), *_conclusion(report)]
    title = _CONFIDENCE.get(report.confidence_tends_to_one, "Confidence, apart")
    return tuple(step for step in (*steps, Step(say(title), chain(DELTA, report.delta))) if step.chain[1:])


def _at_bounds(f: Formula) -> Formula:
    """f with its bounds attained, and without fractions under fractions."""

    def rule(g: Formula) -> Formula:
        if g.op == "pow" and g.args[1] == MINUS_ONE and g.args[0].op == "mul":
            return mul(*(rule(factor**-1) for factor in g.args[0].args))
        if g.op == "pow" and g.args[1] == MINUS_ONE and g.args[0].op == "pow":
            return g.args[0].args[0] ** -g.args[0].args[1]
        return g.args[0] if g.op in ("at_most", "at_least") else DELTA if g.op == "fixed" else g

    return transform(f, rule)


def _substitution(inputs: Inputs, model: Formula) -> Iterator[Step]:
    numerator = penalties.numerator(inputs)
    f = substitute(numerator or penalties.penalty(inputs), {"m": model})
    title = (
        "Substitute, bounds attained"
        if any(g.op in ("at_most", "at_least") for g in nodes(f))
        else "Substitute"
    )
    if numerator is None:
        name = penalties.PENALTIES[inputs.kind or "K"].title
        yield Step(say(f"{title} (penalty: {name})"), (T, "=", _at_bounds(f)))
        return
    general = log(2 * K / (W * DELTA) if inputs.weights else 2 * M * K / DELTA)
    parts = [_SHARES[name] for name in notes.shares(inputs, MODEL)]
    yield Step(say(title), (L, "=", general, "=", _at_bounds(f)))
    yield Step(say("Split the logarithm"), (L, "=", add(log(TWO), *parts)))


def _worst_model(report: Report) -> Iterator[Step]:
    if place := report.worst_model:
        title = say("Find the worst model", ", bounds attained" * place.at_bounds)
        yield Step(title, (MODEL, place.precision.value, place.point))


def _expansion(report: Report) -> Iterator[Step]:
    inputs = report.source
    prover = sole_prover(inputs.domain)
    with suppress(Undecided), allowance(STEPS_PER_CALL):
        valid = validated(
            prover, inputs, all_models=report.scope == "uniform" and bool(inputs.comparator)
        ).inputs
        found = quantities(prover, valid)
        whole, growth = (
            (found.numerator, report.numerator) if found.numerator else (found.penalty, report.penalty)
        )
        if whole is None or growth is None:
            return
        pinned = growth.relation != "~" and growth.term is not None and bool(choices(whole))
        suffix = ", bounds attained" if pinned else ""
        model = found.at(valid.comparator or MODEL) if found.numerator else None
        for name, share in notes.shares(valid, model).items() if model else ():
            if result := expanded(attained(share) if pinned else share, inputs.domain):
                yield Step(
                    titled("Expand" + suffix * bool(choices(share)), result[1]),
                    (_SHARES[name], "=", result[0]),
                )
        if result := expanded(
            attained(whole) if pinned else whole, inputs.domain, down_to_constants=bool(found.numerator)
        ):
            title = say("Add up" + suffix) if model else titled("Expand" + suffix, result[1])
            yield Step(title, (L if found.numerator else T, "=", result[0]))


def _conclusion(report: Report) -> Iterator[Step]:
    if report.numerator and report.ratio and report.penalty:
        yield Step(say("Keep the dominant term"), chain(L, report.numerator))
        yield Step(say("Divide by n"), chain(L / N, report.ratio))
        rooted = chain(sqrt(L / (2 * N)), report.penalty)
        yield Step(say("Take the root"), rooted if report.penalty.relation == "log~" else (T, "=", *rooted))
    elif report.penalty:
        yield Step(say("Keep the dominant term"), chain(T, report.penalty))
    if report.remainder:
        yield Step(say("Double for the remainder"), chain(2 * T, report.remainder))


def balance_derivation(answer: Balance) -> tuple[Step, ...]:
    risk = symbol("r")
    objective = answer.approx + 2 * penalties.penalty(answer.source)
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
