"""Whether a claim about a schedule holds."""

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
    box_over,
    by_cases,
    growth,
)
from growthcheck.checking.answers import Check
from growthcheck.checking.claims import PRINTED, Claim
from growthcheck.checking.rounding import exactly
from growthcheck.checking.slips import likely_slip
from growthcheck.checking.statements import Statement, stated, statement
from growthcheck.formula.conditions import ALWAYS
from growthcheck.formula.prose import Sentence, Step, say
from growthcheck.formula.shape import is_integer, is_positive
from growthcheck.formula.tree import MODEL, NATURALS, ONE, Formula, mul, substitute
from growthcheck.srm.inputs import Inputs
from growthcheck.srm.quantities import quantities
from growthcheck.srm.questions.verdicts import verdicts
from growthcheck.srm.validity.large_n import validated

_OUTCOMES = {
    Verdict.YES: "right",
    Verdict.NO: "wrong",
    Verdict.INCONCLUSIVE: "inconclusive",
    Verdict.UNKNOWN: "unknown",
}
_OPENINGS = {
    "loose": "true, but not sharp: ",
    "wrong": "in fact ",
    "inconclusive": "the bounds neither prove nor refute it; they give ",
    "unknown": "it could not be decided: ",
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
        letters = beside[0].names.intersection(PRINTED).difference(claim.domain.parameters)
        printed = {letter: found.named(PRINTED[letter]) for letter in letters}
        claim = replace(claim, right=substitute(beside[0], printed))
    said = statement(prover, claim, quantity, valid)
    outcome = _OUTCOMES[_verdict(prover, said, claim.quantity, quantity, valid)]
    if outcome == "right" and said.is_loose(prover):
        outcome = "loose"
    truth = _truth(prover, claim, said, quantity)
    if outcome == "unknown":
        truth = found.obstacle or said.obstacle(prover) or truth
    explanation = say(_OPENINGS[outcome], truth) if outcome in _OPENINGS else truth
    slip = likely_slip(prover, claim, valid, found, outcome)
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
    if verdict is Verdict.UNKNOWN and is_upper_bound and valid.numerator and valid.M and not valid.comparator:
        cruder = replace(valid, complexity=_majorant(valid.complexity or ONE), comparator=valid.M)
        with suppress(Undecided), allowance(STEPS_PER_QUESTION):
            box = box_over(prover, Range(MODEL.value, ONE, valid.M, whole=False))
            if box.trend(cruder.penalty, MODEL.value) == 1:
                bound = quantities(prover, cruder).named(name)
                return Verdict.YES if replace(said, subject=bound).verdict(prover) is Verdict.YES else verdict
    return verdict


def _majorant(K: Formula) -> Formula:
    """A count that is at least K, with (a + 1)^k for each factor binomial(a, k) of natural numbers."""
    if K.op == "mul":
        return mul(*map(_majorant, K.args))
    is_count = K.op == "binomial" and is_integer(K, NATURALS) and is_positive(K.args[0], NATURALS)
    return (K.args[0] + 1) ** K.args[1] if is_count else K


def _truth(prover: Prover, claim: Claim, said: Statement, quantity: Formula) -> Sentence:
    """What is known of the quantity, or of the error where the claim is an expansion."""
    if said.subtracted is not None:
        error = growth(prover, quantity - said.subtracted)
        return say(f"{claim.quantity} − (", said.subtracted, ") ", stated(error))
    found = growth(prover, quantity)
    is_about_limit = claim.kind in ("->", "vanishes", "does not vanish")
    return say(f"{claim.quantity} ", stated(found, with_limit=is_about_limit))
