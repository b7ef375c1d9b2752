"""Whether a statement with `when` or `iff` holds: for every value of the parameters, or not at all."""

from dataclasses import dataclass, replace

from growthcheck.answers.base import Answer, Verdict
from growthcheck.asymptotics import Prover, Where, by_cases
from growthcheck.checking.answers import HOLDING, Check, unknown
from growthcheck.checking.judgement import Judge
from growthcheck.checking.links import LEFT, RIGHT, Conditional
from growthcheck.errors import InputError
from growthcheck.formula.conditions import ALWAYS, Condition
from growthcheck.formula.prose import Sentence, say
from growthcheck.formula.tree import FREE, nodes


@dataclass(frozen=True, kw_only=True, repr=False)
class _Truths(Answer):
    """Whether the claim and its condition hold in a region, and once all are known, what follows."""

    claim: Verdict = Verdict.UNKNOWN
    condition: Verdict = Verdict.UNKNOWN
    check: Check | None = None


def judge(said: Conditional) -> Check:
    claims, *alternatives = ([Judge(link) for link in links] for links in (said.links, *said.alternatives))

    def in_region(prover: Prover) -> _Truths:
        ways = [_all_hold(prover, each) for each in alternatives]
        return _Truths(condition=_joint(ways, Verdict.YES, Verdict.NO), claim=_all_hold(prover, claims))

    def summarised(found: _Truths, where: Where[_Truths]) -> _Truths:
        return replace(found, check=_concluded(said, found.cases, where))

    domain = said.domain.translated(said.domain.variable.inward)
    found = by_cases(domain, in_region, lambda why: _Truths(check=unknown(said.reading, why)), summarised)
    check = found.check or _concluded(said, (found,), lambda _: ALWAYS)
    return replace(check, domain=domain, valid_region=found.valid_region)


def _all_hold(prover: Prover, judges: list[Judge]) -> Verdict:
    return _joint([_verdict(prover, judge) for judge in judges], Verdict.NO, Verdict.YES)


def _joint(verdicts: list[Verdict], decisive: Verdict, idle: Verdict) -> Verdict:
    """Of `and` or of `or`. Two inconclusive parts may together be anything."""
    others = [verdict for verdict in verdicts if verdict is not idle]
    if decisive in others:
        return decisive
    return Verdict.UNKNOWN if others[1:] else others[0] if others else idle


def _verdict(prover: Prover, judge: Judge) -> Verdict:
    """A link such as O(n²) = O(n) that does not follow is false, unless the inputs leave something open."""
    link, outcome = judge.link, judge.in_region(prover, with_slip=False).outcome
    if outcome != "inconclusive":
        return Verdict.YES if outcome in HOLDING else Verdict.NO if outcome == "wrong" else Verdict.UNKNOWN
    sources = {g.value.source for side in link.sides for g in nodes(side) if g.op in FREE}
    is_open = sources - {LEFT, RIGHT} or (link.schedule and link.schedule.has_bounds)
    return Verdict.INCONCLUSIVE if is_open else Verdict.NO


def _outcome(case: _Truths, said: Conditional) -> str:
    """With bounds on both, the sequences that meet the one need not be those that meet the other."""
    claim, condition = case.claim, case.condition
    if not said.is_necessary and (claim is Verdict.YES or condition is Verdict.NO):
        return "right"
    if not said.is_sufficient and (claim is Verdict.NO or condition is Verdict.YES):
        return "right"
    if Verdict.UNKNOWN in (claim, condition) or claim is condition is Verdict.INCONCLUSIVE:
        return "unknown"
    if Verdict.INCONCLUSIVE in (claim, condition):
        return "inconclusive"
    return "right" if claim is condition else "wrong"


def _concluded(said: Conditional, cases: tuple[_Truths, ...], where: Where[_Truths]) -> Check:
    def outcome(case: _Truths) -> str:
        return _outcome(case, said)

    worst = min(map(outcome, cases), key=("wrong", "inconclusive", "unknown", "right").index)
    if not said.is_necessary and all(case.condition is Verdict.NO for case in cases):
        raise InputError("the condition never holds, so nothing is claimed")
    there = _when(where(lambda case: outcome(case) == worst))
    if worst == "unknown":
        return unknown(said.reading, say("the claim or its condition is open", there))
    if worst == "inconclusive":
        reason = say("it does not follow: some allowed sequence breaks it", there)
    elif any(case.claim not in (Verdict.YES, Verdict.NO) for case in cases):
        way = "wherever" if said.is_sufficient else "only where"
        reason = say("it fails", there) if worst == "wrong" else say(f"it holds {way} its condition does")
    else:
        holds = where(lambda case: case.claim is Verdict.YES)
        is_somewhere = any(case.claim is Verdict.YES for case in cases)
        truth = say("it holds", _when(holds, "exactly ") if holds != ALWAYS else " without a condition")
        truth = (
            truth
            if is_somewhere
            else say("it does not hold", " for any value" * bool(said.domain.parameters))
        )
        reason = say("in fact " * (worst == "wrong"), truth)
    return Check(claim=said.reading, outcome=worst, explanation=reason)


def _when(region: Condition, adverb: str = "") -> Sentence:
    return say() if region == ALWAYS else say(f" {adverb}when ", region)
