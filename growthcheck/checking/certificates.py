"""What the numbers add to the outcome of a comparison for large n: its least n, or a failure in its range."""

from dataclasses import replace
from functools import cache, cached_property, partial

from growthcheck.certified import worst_ends
from growthcheck.checking.answers import Check, unknown
from growthcheck.checking.links import INEQUALITIES, Link
from growthcheck.checking.ranges import Failure, InNumbers, Reach
from growthcheck.checking.witnesses import inputs_chosen
from growthcheck.formula.prose import Sentence, listed, say
from growthcheck.formula.tree import Formula, N, transform


class Certificate:
    """The searches for one link. They are the same for all values of the parameters, and are made once."""

    def __init__(self, link: Link) -> None:
        self.link = link
        self._failure = cache(self._sought_failure)

    @cached_property
    def _numbers(self) -> InNumbers | None:
        return InNumbers.of(self.link)

    @cached_property
    def _reach(self) -> Reach:
        return self._numbers.reach(self.link.start) if self._numbers else Reach()

    def _sought_failure(self, start: int, known: int | None) -> Failure | None:
        return self._numbers.failure(start, known) if self._numbers else None

    @property
    def holds(self) -> bool:
        """Whether the link is proved in its range, or without one, from some n on."""
        proved = self._reach.proved
        return proved is not None and proved <= (self.link.start or proved)

    def added_to(self, found: Check) -> Check:
        start = self.link.start
        if found.outcome in ("wrong", "inconclusive"):
            failure = start and self._failure(start, None)
            return self._with_failure(found, failure) if failure else found
        if found.outcome == "right" and start is None and self.link.relation not in INEQUALITIES:
            return found
        if self.holds:
            return self._proved(found)
        return self._unproved(found, start) if start else found

    def _proved(self, found: Check) -> Check:
        first = self._reach.least or self.link.start or self._reach.proved
        is_constant = not (self.link.names or any(f.is_free for f in self.link.sides))
        reason = say("it holds") if is_constant else say("it holds for all ", N, f" ≥ {first}")
        return replace(found, outcome="right", explanation=reason, holds_from=self._reach.least)

    def _unproved(self, found: Check, start: int) -> Check:
        """For a link that is right or undecided for large n."""
        proved, refuted = reach = self._reach
        failure = self._failure(start, refuted if refuted and refuted >= start else None)
        if failure:
            holds = say("; it holds for all ", N, f" ≥ {proved}") if proved else say()
            found = replace(self._failed(found, failure), holds_from=reach.least)
            return replace(found, explanation=say(found.explanation, holds))
        if found.outcome == "unknown":
            return found
        cause = "was not certified" if self._numbers else "cannot be certified without a value for every term"
        return unknown(found.claim, say("it holds for all large ", N, f", but its range {cause}"))

    def _with_failure(self, found: Check, failure: Failure) -> Check:
        """For a link that fails for large n as well."""
        failed = self._failed(found, failure)
        if found.outcome != "wrong":
            return failed
        return replace(
            failed, outcome="wrong", explanation=say(self._where(failure), "; ", found.explanation)
        )

    def _failed(self, found: Check, failure: Failure) -> Check:
        outcome, opening = ("wrong", "") if failure.is_for_all else ("inconclusive", "it does not follow: ")
        least = failure.n if failure.is_least else None
        return replace(
            found, outcome=outcome, explanation=say(opening, self._where(failure)), counterexample=least
        )

    def _where(self, failure: Failure) -> Sentence:
        at = say(N, f" = {failure.n}")
        if not failure.has_value:
            return say("a side has no value at ", at)
        if failure.is_for_all or (schedule := self.link.schedule) is None:
            return say("it fails at ", at)
        ends = {bound.value: worst_ends.ends(bound).index(end) for bound, end in failure.choices.items()}

        def chosen(f: Formula) -> Formula:
            return worst_ends.ends(f)[ends[f.value]] if f.op in worst_ends.BOUNDS and f.value in ends else f

        said = inputs_chosen(
            schedule, self.link.changed(partial(transform, rule=chosen)).schedule or schedule
        )
        return say("it fails at ", at, say(" when ", listed(said)) if said else " for some allowed sequence")
