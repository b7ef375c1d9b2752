"""Whether one link holds: for large n by the asymptotic engine, and in its range by the certified one."""

from dataclasses import replace
from functools import partial

from growthcheck.answers.base import Verdict
from growthcheck.answers.formulas import Growth
from growthcheck.asymptotics import Prover, Where, by_cases
from growthcheck.checking.answers import HOLDING, Check, unknown
from growthcheck.checking.certificates import Certificate
from growthcheck.checking.links import Link
from growthcheck.checking.meaning import Meaning
from growthcheck.checking.naming import BEST_MODEL, EXCESS_RISK, SAMPLE_SIZE, STANDING
from growthcheck.checking.slips import likely_slip
from growthcheck.checking.truths import for_large, stated, truth
from growthcheck.checking.witnesses import witnesses
from growthcheck.formula.conditions import ALWAYS
from growthcheck.formula.prose import Sentence, say
from growthcheck.formula.tree import ONE, Formula, Tag
from growthcheck.srm.questions.best_model import balance_in_region
from growthcheck.srm.questions.least_size import sample_size_for


def judge(link: Link) -> Check:
    """The outcome for each value of the parameters. The link must hold no free letter."""
    domain = link.domain.translated(link.domain.variable.inward)
    return by_cases(domain, Judge(link).in_region, partial(unknown, link.reading), _summarised)


def _summarised(answer: Check, where: Where[Check]) -> Check:
    if len({case.explanation for case in answer.cases}) == 1 and answer.outcome != "depends":
        return answer
    if answer.outcome == "unknown":
        return replace(answer, explanation=say("it could not be decided for all values of the parameters"))
    if answer.outcome != "depends":
        return replace(answer, explanation=say("so it is for all values of the parameters"))
    holds = where(lambda case: case.outcome in HOLDING)
    if holds == ALWAYS:
        return replace(
            answer, explanation=say("it holds for all values of the parameters, but is sharp only for some")
        )
    unproved = say("it is proved for no value of the parameters")
    return replace(answer, explanation=say("it holds when ", holds) if holds.regions else unproved)


class Judge:
    """Judges a link in one region of the parameters after another."""

    def __init__(self, link: Link) -> None:
        self.link, self._certificate = link, Certificate(link)

    def in_region(self, prover: Prover, *, with_slip: bool = True) -> Check:
        link = self.link
        if SAMPLE_SIZE.value in link.names:
            return _of_sample_size(prover, link)
        if link.approx:
            return _of_balance(prover, link)
        meaning = Meaning.of(prover, link)
        if meaning.verdict is Verdict.UNKNOWN and self._certificate.holds:
            return self._certificate.added_to(_check(link, "unknown"))
        found = _for_large_n(meaning)
        if link.is_informal and found.outcome in ("wrong", "inconclusive"):
            return unknown(
                link.reading, say("≈ has an exact meaning only before a decimal, and ", truth(meaning))
            )
        if with_slip and meaning.verdict in (Verdict.NO, Verdict.INCONCLUSIVE):
            found = replace(found, likely_slip=likely_slip(meaning))
        return self._certificate.added_to(found) if link.is_pointwise else found


def _check(link: Link, outcome: str, *explanation: str | Sentence) -> Check:
    return Check(claim=link.reading, outcome=outcome, explanation=say(*explanation))


def _for_large_n(meaning: Meaning) -> Check:
    link = meaning.link
    if meaning.verdict is Verdict.NO:
        return _check(link, "wrong", "in fact ", truth(meaning))
    if meaning.verdict is not Verdict.YES:
        return _unsettled(meaning)
    if link.is_pointwise:
        return _check(
            link,
            "right",
            "the two sides are equal" if link.relation == "=" else "it holds",
            for_large(meaning),
        )
    if meaning.is_loose:
        return _check(link, "loose", "true, but not sharp: ", truth(meaning))
    return _check(link, "right", truth(meaning))


def _unsettled(meaning: Meaning) -> Check:
    """A sequence for which the link holds and one for which it fails show that it does not follow."""
    link, found = meaning.link, witnesses(meaning.prover, meaning.link)
    if meaning.verdict is Verdict.UNKNOWN and len(found) < 2:
        obstacle = meaning.obstacle or meaning.statement.obstacle(meaning.prover)
        return unknown(
            link.reading, obstacle or say("no proof and no counterexample was found; ", truth(meaning))
        )
    fails = say("when ", found[Verdict.NO]) if Verdict.NO in found else "for some allowed sequence"
    known = say("; the bounds give ", truth(meaning)) if link.quantity else ""
    return _check(link, "inconclusive", "it does not follow: it fails ", fails, known)


def _of_sample_size(prover: Prover, link: Link) -> Check:
    assert link.schedule is not None and link.tolerance is not None
    size = sample_size_for(link.schedule, link.tolerance)
    if size.verdict is Verdict.NO:
        return _check(link, "wrong", "there is no such sample size: ", size.reason or "")
    if size.n0 is None or not size.least:
        return unknown(link.reading, size.reason or say())
    in_figures = link.between(*(f.at(SAMPLE_SIZE, size.n0) for f in link.sides))
    found = Judge(in_figures).in_region(prover, with_slip=False)
    if found.outcome not in ("right", "wrong") or in_figures.names:
        return found
    return _check(link, found.outcome, "in fact " * (found.outcome == "wrong"), f"n₀ = {size.n0}")


def _of_balance(prover: Prover, link: Link) -> Check:
    """Only the growth of an optimum is known, so a link is settled if all sequences of that growth agree."""
    assert link.schedule is not None and link.approx is not None
    best = balance_in_region(prover, link.schedule, link.approx)
    found = {BEST_MODEL: best.comparator, EXCESS_RISK: best.excess_risk}.get(link.left)
    if found is None or link.right.names & STANDING or link.start:
        return unknown(link.reading, say("only the growth of the best m and of the excess risk is checked"))
    at_bounds = link.left == BEST_MODEL and (link.schedule.has_bounds or link.approx.is_free)
    known = say(link.subject, " ", stated(found), " with every bound attained" * at_bounds)
    if (sequences := _with_growth(found)) is None or (at_bounds and not link.is_at_bounds):
        return unknown(link.reading, known)
    meaning = Meaning.of(prover, link.between(sequences, link.right))
    if meaning.verdict is Verdict.NO and not link.is_informal:
        return _check(link, "wrong", "in fact ", known)
    if meaning.verdict is not Verdict.YES:
        return unknown(link.reading, say("it is known only that ", known))
    return (
        _check(link, "loose", "true, but not sharp: ", known)
        if meaning.is_loose
        else _check(link, "right", known)
    )


def _with_growth(found: Growth) -> Formula | None:
    tag = Tag("the optimum", 0)
    if found.relation == "~" and found.term:
        return found.term * (1 + Formula("signed_o", (ONE,), tag))
    return (
        Formula(found.relation, (found.scale,), tag)
        if found.relation in ("Theta", "O") and found.scale
        else None
    )
