"""Checking a stated answer, and guessing the slip behind a wrong one."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from growthcheck.answers.base import Verdict
from growthcheck.asymptotics import (
    STEPS_PER_QUESTION,
    Prover,
    Range,
    Undecided,
    Where,
    allowance,
    attained,
    box_over,
    by_cases,
    choices,
    growth,
    predicates,
)
from growthcheck.checking.answers import Check
from growthcheck.checking.claims import PRINTED, Claim
from growthcheck.checking.rounding import exactly
from growthcheck.checking.statements import Statement, stated, statement
from growthcheck.errors import InputError
from growthcheck.formula.conditions import ALWAYS
from growthcheck.formula.prose import Sentence, Step, say
from growthcheck.formula.shape import is_integer, is_positive
from growthcheck.formula.tree import MODEL, NATURALS, ONE, ZERO, Formula, N, call, log, mul, substitute
from growthcheck.srm.inputs import Inputs
from growthcheck.srm.quantities import Quantities, penalty, quantities
from growthcheck.srm.questions.verdicts import verdicts
from growthcheck.srm.validity import validated

_OUTCOMES = {
    Verdict.YES: "right",
    Verdict.NO: "wrong",
    Verdict.INCONCLUSIVE: "inconclusive",
    Verdict.UNKNOWN: "unknown",
}


def check(inputs: Inputs, claim: Claim) -> Check:
    def unknown(reason: Sentence) -> Check:
        return Check(claim=claim.reading, outcome="unknown", explanation=reason)

    answer = by_cases(claim.domain, partial(_check, inputs, claim), unknown, _summarised)
    return replace(answer, given=inputs.given, derive=partial(_steps, inputs))


def _steps(inputs: Inputs) -> tuple[Step, ...]:
    return verdicts(inputs).steps


def _summarised(answer: Check, where: Where[Check]) -> Check:
    if len({case.explanation for case in answer.cases}) == 1 and answer.outcome != "depends":
        return answer
    if answer.outcome == "unknown":
        return replace(answer, explanation=say("it could not be decided for all values of the parameters"))
    if answer.outcome != "depends":
        return replace(answer, explanation=say("so it is for all values of the parameters"))
    holds = where(lambda case: case.outcome in ("right", "loose"))
    if holds == ALWAYS:
        return replace(
            answer, explanation=say("it holds for all values of the parameters, but is sharp only for some")
        )
    unproved = say("it is proved for no value of the parameters")
    return replace(answer, explanation=say("it holds when ", holds) if holds.regions else unproved)


def _check(inputs: Inputs, claim: Claim, prover: Prover) -> Check:
    valid, _, beside = validated(prover, inputs, [claim.right] if claim.right else [])
    found = quantities(prover, valid)
    quantity = found.named(claim.quantity)
    if beside:
        prover.admit(*_plain_parts(beside[0]))
        printed = {
            name: found.named(PRINTED[name])
            for name in beside[0].names & PRINTED.keys() - set(claim.domain.parameters)
        }
        claim = replace(claim, right=substitute(beside[0], printed))
    said = statement(claim, quantity, inputs)
    outcome = _OUTCOMES[_verdict(prover, said, claim.quantity, quantity, valid)]
    if outcome == "right" and said.is_loose(prover):
        outcome = "loose"
    truth = _truth(prover, claim, said, quantity)
    explanation = {
        "loose": say("true, but not sharp: ", truth),
        "wrong": say("in fact ", truth),
        "inconclusive": say("the bounds neither prove nor refute it; they give ", truth),
        "unknown": say(
            "it could not be decided: ",
            found.obstacle or (said.obstacle(prover) if outcome == "unknown" else None) or truth,
        ),
    }.get(outcome, truth)
    slip = _bound_slip(prover, claim, valid, quantity) if outcome in ("wrong", "inconclusive") else None
    if slip is None and outcome == "wrong":
        slip = next(_slips(prover, claim, valid, found), None)
    return Check(claim=claim.reading, outcome=outcome, explanation=explanation, likely_slip=slip)


def _plain_parts(right: Formula) -> list[Formula]:
    """The largest parts of a right side that stand in a statement just as they were written."""
    if right.is_free:
        return [part for arg in right.args for part in _plain_parts(arg)]
    return [exactly(right)]


def _verdict(prover: Prover, said: Statement, name: str, quantity: Formula, valid: Inputs) -> Verdict:
    """When M is only bounded, so is the worst model, and a cruder bound may follow M more closely."""
    verdict = said.verdict(prover)
    is_upper_bound = said.relation in ("O", "o") and said.subject == quantity
    if (
        verdict is Verdict.UNKNOWN
        and is_upper_bound
        and valid.kind == "K"
        and valid.M
        and not valid.comparator
    ):
        cruder = replace(valid, complexity=_majorant(valid.complexity or ONE), comparator=valid.M)
        with suppress(Undecided), allowance(STEPS_PER_QUESTION):
            if (
                box_over(prover, Range(MODEL.value, ONE, valid.M, whole=False)).trend(penalty(cruder), "m")
                == 1
            ):
                bound = quantities(prover, cruder).named(name)
                return Verdict.YES if replace(said, subject=bound).verdict(prover) is Verdict.YES else verdict
    return verdict


def _majorant(K: Formula) -> Formula:
    """A count that is at least K, with (a + 1)^k for each factor binomial(a, k) of natural numbers."""
    natural = NATURALS
    factors = K.args if K.op == "mul" else (K,)
    is_count = (
        g.op == "binomial" and is_integer(g, natural) and is_positive(g.args[0], natural) for g in factors
    )
    return mul(
        *((g.args[0] + 1) ** g.args[1] if crude else g for g, crude in zip(factors, is_count, strict=True))
    )


def _truth(prover: Prover, claim: Claim, said: Statement, quantity: Formula) -> Sentence:
    """What is known of the quantity, or of the error where the claim is an expansion."""
    if said.subtracted is not None:
        return say(f"{claim.quantity} − (", said.subtracted, ") ", stated(growth(prover, said.subject)))
    found = growth(prover, quantity)
    return say(
        f"{claim.quantity} ", stated(found, with_limit=claim.kind in ("->", "vanishes", "does not vanish"))
    )


def _fits(prover: Prover, claim: Claim, valid: Inputs, other: Formula) -> bool:
    """Whether the claim would be right, and sharp, of another quantity."""
    try:
        said = statement(claim, other, valid)
        return said.verdict(prover) is Verdict.YES and not said.is_loose(prover)
    except InputError:
        return False


def _bound_slip(prover: Prover, claim: Claim, valid: Inputs, quantity: Formula) -> Sentence | None:
    if choices(quantity) and _fits(prover, claim, valid, attained(quantity)):
        return say("a bound was read as an equality: the claim holds if every bound is attained")
    return None


def _slips(prover: Prover, claim: Claim, valid: Inputs, found: Quantities) -> Iterator[Sentence]:
    """Descriptions of the other mistakes that would make the claim come out right."""
    fits = partial(_fits, prover, claim, valid)
    name, quantity = claim.quantity, found.named(claim.quantity)
    if name in ("confidence", "delta"):
        if (
            found.penalty
            and claim.kind != "="
            and prover.decide(predicates.vanishes, found.penalty) is Verdict.YES
            and prover.decide(predicates.vanishes, found.delta) is Verdict.NO
            and fits(ONE if name == "confidence" else ZERO)
        ):
            yield say("a vanishing penalty was taken for high probability, which needs δ → 0 as well")
        return
    if name in ("penalty", "remainder"):
        other = "remainder" if name == "penalty" else "penalty"
        if fits(attained(found.named(other))):
            yield say(f"the {other} was given for the {name}; the remainder is twice the penalty")
    without = {"K": replace(valid, complexity=ONE)} if valid.kind == "K" else {}
    if valid.M and not valid.weights:
        without["M"] = replace(valid, weights=ONE)
    for left_out, changed in without.items():
        if fits(attained(quantities(prover, changed).named(name))):
            yield say(f"{left_out} was left out of the numerator log(2MK/δ)")
    said = statement(claim, quantity, valid)
    if said.relation in ("~", "Theta", "O") and said.subject == quantity:
        excess = call("abs", attained(quantity) / said.target)
        tests = ((predicates.is_little_o, ONE, excess), (predicates.is_big_o, log(excess), log(log(N))))
        if all(prover.decide(*test) is Verdict.YES for test in tests):
            yield say("a logarithmic factor was dropped")
