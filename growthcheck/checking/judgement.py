"""Whether one link holds: for large n by the asymptotic engine, and in its range by the certified one."""

from dataclasses import replace
from functools import cache, partial

from growthcheck.answers.base import Verdict
from growthcheck.asymptotics import Prover, Where, by_cases
from growthcheck.certified import worst_ends
from growthcheck.checking.answers import HOLDING, Check
from growthcheck.checking.links import INEQUALITIES, LEFT, Link, own_classes
from growthcheck.checking.meaning import Meaning
from growthcheck.checking.naming import SAMPLE_SIZE
from growthcheck.checking.ranges import Failure, InNumbers, Reach
from growthcheck.checking.slips import likely_slip
from growthcheck.checking.truths import for_large, truth
from growthcheck.checking.witnesses import inputs_chosen, listed, witnesses
from growthcheck.formula.conditions import ALWAYS
from growthcheck.formula.prose import Sentence, say
from growthcheck.formula.tree import MODEL, Formula, N, transform
from growthcheck.srm.questions.least_size import sample_size_for

_UNDECIDED = "it could not be decided: "


def judge(link: Link) -> Check:
    """The outcome for each value of the parameters. The link must hold no free letter."""
    domain = link.domain.translated(link.domain.variable.inward)
    return by_cases(domain, Judge(link).in_region, partial(unknown, link.reading), _summarised)


def unknown(claim: Sentence, reason: Sentence) -> Check:
    return Check(claim=claim, outcome="unknown", explanation=say(_UNDECIDED, reason))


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
    """Judges a link in one region after another. What the numbers say is the same in all, and found once."""

    def __init__(self, link: Link) -> None:
        self.link = link
        self._numbers = cache(lambda: InNumbers.of(self.link))
        self._reach = cache(lambda: found.reach(link.start) if (found := self._numbers()) else Reach())

    def in_region(self, prover: Prover, *, with_slip: bool = True) -> Check:
        if SAMPLE_SIZE.value in self.link.names:
            return self._of_sample_size(prover)
        meaning = Meaning.of(prover, self.link)
        found = self._for_large_n(meaning)
        if self.link.is_informal and found.outcome not in (*HOLDING, "unknown"):
            reason = say("≈ has an exact meaning only before a decimal, and ", truth(meaning))
            return unknown(self.link.reading, reason)
        if with_slip and meaning.verdict in (Verdict.NO, Verdict.INCONCLUSIVE):
            found = replace(found, likely_slip=likely_slip(meaning, _holds_in_range))
        return self._in_numbers(found) if self.link.is_pointwise else found

    def _check(self, outcome: str, *explanation: str | Sentence) -> Check:
        return Check(claim=self.link.reading, outcome=outcome, explanation=say(*explanation))

    def _for_large_n(self, meaning: Meaning) -> Check:
        link, prover = self.link, meaning.prover
        if meaning.verdict is Verdict.NO:
            return self._check("wrong", "in fact ", truth(meaning))
        if meaning.verdict is Verdict.YES and link.is_pointwise:
            return self._check(
                "right", "the two sides are equal" if link.relation == "=" else "it holds", for_large(meaning)
            )
        if meaning.verdict is Verdict.YES:
            is_loose = meaning.is_loose
            return self._check(
                "loose" if is_loose else "right", "true, but not sharp: " * is_loose, truth(meaning)
            )
        found = witnesses(prover, link)
        if meaning.verdict is Verdict.UNKNOWN and len(found) < 2:
            obstacle = meaning.obstacle or meaning.statement.obstacle(prover)
            return unknown(link.reading, obstacle or truth(meaning))
        fails = (
            say("it fails when ", found[Verdict.NO])
            if Verdict.NO in found
            else "it fails for some allowed sequence"
        )
        is_about_inputs = link.schedule and not own_classes(link.left, LEFT) and MODEL.value not in link.names
        known = say("; the bounds give ", truth(meaning)) if is_about_inputs and link.quantity else ""
        return self._check("inconclusive", "it does not follow: ", fails, known)

    def _in_numbers(self, found: Check) -> Check:
        """The outcome for large n, with the least n from which the link holds, or with its range looked at."""
        start, is_inequality = self.link.start, self.link.relation in INEQUALITIES
        if found.outcome in ("wrong", "inconclusive"):
            return self._refuted(found, None) if start else found
        if found.outcome == "right" and start is None and not is_inequality:
            return found
        reach = self._reach()
        if reach.proved is not None and (start is None or reach.proved <= start):
            first = reach.least or start or reach.proved
            is_constant = not (self.link.names or any(f.is_free for f in self.link.sides))
            words = say("it holds") if is_constant else say("it holds for all ", N, f" ≥ {first}")
            return replace(self._check("right", words), holds_from=reach.least)
        return self._refuted(found, reach) if start else found

    def _refuted(self, found: Check, reach: Reach | None) -> Check:
        """For a link that is not proved in its range. It has no `reach` if it fails for large n."""
        start, numbers = self.link.start or 1, self._numbers()
        known = reach.refuted if reach and reach.refuted and reach.refuted >= start else None
        failure = numbers and numbers.failure(start, known)
        if failure is None and (reach is None or found.outcome == "unknown"):
            return found
        if failure is None:
            cause = (
                "was not certified"
                if numbers
                else "is certified only in numbers, without parameters or O-terms"
            )
            return unknown(self.link.reading, say("it holds for all large ", N, f", but its range {cause}"))
        where, least = self._failing(failure), failure.n if failure.is_least else None
        if reach is None:
            is_wrong = failure.is_for_all and found.outcome != "wrong"
            reason = say(where, "; ", found.explanation)
            found = (
                replace(found, outcome="wrong", explanation=where)
                if is_wrong
                else replace(found, explanation=reason)
            )
            return replace(found, counterexample=least)
        holds = say("; it holds for all ", N, f" ≥ {reach.proved}") if reach.proved else say()
        if failure.is_for_all:
            return replace(self._check("wrong", where, holds), counterexample=least, holds_from=reach.least)
        found = self._check("inconclusive", "it does not follow: ", where, holds)
        return replace(found, counterexample=least, holds_from=reach.least)

    def _failing(self, failure: Failure) -> Sentence:
        at = say(N, f" = {failure.n}")
        if not failure.has_value:
            return say("a side has no value at ", at)
        if failure.is_for_all or (schedule := self.link.schedule) is None:
            return say("it fails at ", at)
        choices = {bound.value: worst_ends.ends(bound).index(end) for bound, end in failure.choices.items()}

        def chosen(f: Formula) -> Formula:
            is_chosen = f.op in worst_ends.BOUNDS and f.value in choices
            return worst_ends.ends(f)[choices[f.value]] if is_chosen else f

        said = inputs_chosen(
            schedule, schedule.refilled({s: transform(f, chosen) for s, f in schedule.filled.items()})
        )
        return say("it fails at ", at, " when ", listed(said) if said else "the bounds are attained")

    def _of_sample_size(self, prover: Prover) -> Check:
        link = self.link
        assert link.schedule is not None and link.tolerance is not None
        size = sample_size_for(link.schedule, link.tolerance)
        if size.verdict is Verdict.NO:
            return self._check("wrong", "there is no such sample size: ", size.reason or "")
        if size.n0 is None or not size.least:
            return unknown(link.reading, size.reason or say())
        found = Judge(link.between(*(f.at(SAMPLE_SIZE, size.n0) for f in link.sides))).in_region(
            prover, with_slip=False
        )
        if found.outcome not in ("right", "wrong"):
            return found
        return self._check(found.outcome, "in fact " * (found.outcome == "wrong"), f"n₀ = {size.n0}")


def _holds_in_range(link: Link) -> bool:
    if link.start is None:
        return True
    numbers = InNumbers.of(link)
    proved = numbers and numbers.reach(link.start).proved
    return bool(proved and proved <= link.start)
