"""The slip behind a wrong claim: a mistake that, once made, makes the claim come out right."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from growthcheck.answers.base import Verdict
from growthcheck.asymptotics import Prover, attained, choices, predicates
from growthcheck.checking.claims import Claim
from growthcheck.checking.statements import statement
from growthcheck.errors import InputError
from growthcheck.formula.prose import Sentence, say
from growthcheck.formula.tree import ONE, ZERO, Formula, N, call, log
from growthcheck.srm.inputs import Inputs
from growthcheck.srm.quantities import Quantities, quantities


def likely_slip(
    prover: Prover, claim: Claim, valid: Inputs, found: Quantities, outcome: str
) -> Sentence | None:
    quantity = found.named(claim.quantity)
    fails = outcome in ("wrong", "inconclusive")
    if fails and choices(quantity) and _fits(prover, claim, valid, attained(quantity)):
        return say("a bound was read as an equality: the claim holds if every bound is attained")
    slips = _about_delta if claim.quantity in ("confidence", "delta") else _about_the_bound
    return next(map(say, slips(prover, claim, valid, found)), None) if outcome == "wrong" else None


def _fits(prover: Prover, claim: Claim, valid: Inputs, other: Formula) -> bool:
    """Whether the claim would be right, and sharp, of another quantity."""
    try:
        said = statement(prover, claim, other, valid)
        return said.verdict(prover) is Verdict.YES and not said.is_loose(prover)
    except InputError:
        return False


def _about_delta(prover: Prover, claim: Claim, valid: Inputs, found: Quantities) -> Iterator[str]:
    if (
        found.penalty
        and claim.kind != "="
        and prover.decide(predicates.vanishes, found.penalty) is Verdict.YES
        and prover.decide(predicates.vanishes, found.delta) is Verdict.NO
        and _fits(prover, claim, valid, ONE if claim.quantity == "confidence" else ZERO)
    ):
        yield "a vanishing penalty was taken for high probability, which needs δ → 0 as well"


def _about_the_bound(prover: Prover, claim: Claim, valid: Inputs, found: Quantities) -> Iterator[str]:
    fits = partial(_fits, prover, claim, valid)
    name, quantity = claim.quantity, found.named(claim.quantity)
    other = {"penalty": "remainder", "remainder": "penalty"}.get(name)
    if other and fits(attained(found.named(other))):
        yield f"the {other} was given for the {name}; the remainder is twice the penalty"
    without = {"K": replace(valid, complexity=ONE)} if valid.numerator else {}
    if valid.M and not valid.weights:
        without["M"] = replace(valid, weights=ONE)
    for left_out, changed in without.items():
        if fits(attained(quantities(prover, changed).named(name))):
            yield f"{left_out} was left out of the numerator log(2MK/δ)"
    said = statement(prover, claim, quantity, valid)
    if said.relation in ("~", "Theta", "O") and said.subject == quantity:
        excess = call("abs", attained(quantity) / said.target)
        grows = prover.decide(predicates.is_little_o, ONE, excess) is Verdict.YES
        if grows and prover.decide(predicates.is_big_o, log(excess), log(log(N))) is Verdict.YES:
            yield "a logarithmic factor was dropped"
