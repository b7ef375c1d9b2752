"""Whether one quantity is O or o of another: for all allowed sequences, for none, or under conditions."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from growthcheck.answers.base import Verdict
from growthcheck.answers.formulas import Growth
from growthcheck.asymptotics import predicates
from growthcheck.asymptotics.magnitudes.algebra import Unbounded
from growthcheck.asymptotics.magnitudes.lemmas import Estimator
from growthcheck.asymptotics.magnitudes.terms import Magnitude
from growthcheck.asymptotics.magnitudes.writing import prominence
from growthcheck.asymptotics.prover import Prover
from growthcheck.asymptotics.uniform import conditions
from growthcheck.asymptotics.uniform.conditions import Margin
from growthcheck.asymptotics.uniform.estimates import Estimate
from growthcheck.asymptotics.uniform.witnesses import Sequences, described, witnesses
from growthcheck.formula.conditions import GrowthCondition
from growthcheck.formula.prose import Sentence
from growthcheck.formula.tree import ONE, Formula, N, log, substitute


class Claim(NamedTuple):
    """small = O(large); if `strict`, o."""

    small: Estimate
    large: Estimate
    strict: bool = False

    @staticmethod
    def vanishing(f: Estimate) -> Claim:
        return Claim(f, Estimate.of(f.e, ONE), strict=True)


class Judgement(NamedTuple):
    """A verdict on some claims together, with sequences for which they hold and fail where such were found.

    Short of yes and no, the claims follow from the `conditions`; if those are `exact`, from nothing less.
    """

    verdict: Verdict
    conditions: tuple[GrowthCondition, ...] = ()
    exact: bool = False
    holds_for: Sentence | None = None
    fails_for: Sentence | None = None

    @property
    def conditions_are(self) -> str | None:
        return None if not self.conditions else "exact" if self.exact else "sufficient"


def judge(*claims: Claim) -> Judgement:
    """Whether all the claims hold."""
    e = claims[0].small.e
    sufficient = _needs(claims, 1)
    if sufficient == []:
        return Judgement(Verdict.YES)
    is_tight = all(side.bracket.is_tight for claim in claims for side in claim[:2])
    necessary = sufficient if is_tight else _needs(claims, -1)
    if necessary and not conditions.can_be_met(e.order, necessary):
        return Judgement(Verdict.NO, fails_for=counterexample(*claims))
    if sufficient is None or (sufficient is not necessary and not conditions.can_be_met(e.order, sufficient)):
        return _by_witnesses(claims, necessary or ())
    shortest = conditions.shortest(e.order, sufficient)
    shortest.sort(key=lambda margin: prominence(e, margin.ratios[0]))
    exact = is_tight or (necessary is not None and all(m.follows(e.order, *necessary) for m in shortest))
    found = _by_witnesses(claims, shortest)
    verdict = Verdict.DEPENDS if found.verdict is Verdict.INCONCLUSIVE else found.verdict
    return found._replace(
        verdict=verdict, conditions=tuple(conditions.stated(e, m) for m in shortest), exact=exact
    )


def _by_witnesses(claims: Sequence[Claim], turning: Iterable[Margin]) -> Judgement:
    """Inconclusive, if it takes different choices within the bounds to have the claims hold and fail."""
    found, letters = _witnessed(claims, turning), claims[0].small.e.letters
    settings = {
        tuple(v for name, v in sequences.items() if name not in letters) for sequences in found.values()
    }
    verdict = (
        Verdict.UNKNOWN if len(found) < 2 else Verdict.DEPENDS if len(settings) == 1 else Verdict.INCONCLUSIVE
    )
    said = {truth: described(sequences, letters) for truth, sequences in found.items()}
    return Judgement(verdict, holds_for=said.get(True), fails_for=said.get(False))


def is_proved(claim: Claim) -> bool:
    small, large, strict = claim
    e = small.e
    high = small.bracket.high
    if high is not None and e.order.is_below(high, large.bracket.low, strict=strict):
        return True
    if strict or not (small.formula and large.formula) or (small.bracket.is_tight and large.bracket.is_tight):
        return False
    # What cannot be named may still be the same on both sides.
    return e.order.is_below(e.signed(small.formula).terms, e.signed(large.formula).terms)


def _needs(claims: Sequence[Claim], side: int) -> list[Margin] | None:
    """Conditions that are sufficient (side 1) or necessary (−1); None if there are none to state."""
    found: list[Margin] = []
    for claim in claims:
        small, large = claim.small.bracket[side > 0], claim.large.bracket[side < 0]
        if is_proved(claim) or (large is None and side < 0):
            continue
        if (margins := _margins(claim.small.e, small, large, claim.strict)) is None:
            return None
        found += margins
    return found


def _margins(
    e: Estimator, small: Magnitude | None, large: Magnitude | None, strict: bool
) -> list[Margin] | None:
    if small is None or large is None:
        return None
    with suppress(Unbounded):
        return conditions.margins(e.order, small, large, strict=strict)
    return None


def _witnessed(
    claims: Sequence[Claim], turning: Iterable[Margin], sought: Collection[bool] = (True, False)
) -> dict[bool, Sequences]:
    """Sequences for which the claims hold (True) and fail (False)."""
    e = claims[0].small.e

    def outcome(prover: Prover, sequences: Sequences) -> bool | None:
        found = [_at(prover, claim, sequences) for claim in claims]
        truth = False if False in found else True if all(found) else None
        return truth if truth in sought else None

    return witnesses(
        e, outcome, _subjects(claims), [r for margin in turning for r in margin.ratios], len(sought)
    )


def _subjects(claims: Sequence[Claim]) -> list[Formula]:
    return [f for claim in claims for side in claim[:2] for f in side.ends if f]


def _at(prover: Prover, claim: Claim, sequences: Sequences) -> bool | None:
    test = predicates.is_little_o if claim.strict else predicates.is_big_o

    def verdict(small: Formula | None, large: Formula | None) -> Verdict:
        if small is None or large is None:
            return Verdict.UNKNOWN
        return prover.decide(test, substitute(small, sequences), substitute(large, sequences))

    (least, most), (floor, ceiling) = claim.small.ends, claim.large.ends
    if (at_worst := verdict(most, floor)) is Verdict.YES:
        return True
    at_best = at_worst if (least, ceiling) == (most, floor) else verdict(least, ceiling)
    return False if at_best is Verdict.NO else None


def counterexample(*claims: Claim) -> Sentence | None:
    """An allowed sequence for which one of the claims fails."""
    found = _witnessed(claims, _needs(claims, -1) or (), (False,))
    return described(found[False], claims[0].small.e.letters) if found else None


def implication(given: Sequence[Claim], claims: Sequence[Claim]) -> Judgement:
    """Whether the claims hold for all allowed sequences that meet the given ones. A no names one."""
    e, premises, needed = claims[0].small.e, _needs(given, -1) or [], _needs(claims, 1)
    is_void = not conditions.can_be_met(e.order, premises)
    if is_void or (needed is not None and all(m.ratios and m.follows(e.order, *premises) for m in needed)):
        return Judgement(Verdict.YES)

    def breaks(prover: Prover, sequences: Sequences) -> bool | None:
        is_met = all(_at(prover, claim, sequences) for claim in given)
        return (is_met and any(_at(prover, claim, sequences) is False for claim in claims)) or None

    turning = [r for margin in (*premises, *(needed or ())) for r in margin.ratios]
    found = witnesses(e, breaks, _subjects([*given, *claims]), turning, wanted=1)
    return (
        Judgement(Verdict.NO, fails_for=described(found[True], e.letters))
        if found
        else Judgement(Verdict.UNKNOWN)
    )


def with_limit(f: Estimate) -> Growth:
    """The growth, with a limit that `depends` if allowed sequences give it different sizes."""
    if f.growth.tends_to != "unknown" or f.ends[0] != f.ends[1]:
        return f.growth

    def size(prover: Prover, sequences: Sequences) -> int | None:
        first, *others = prover.sizes(substitute(f.ends[0], sequences))
        return first[0] if first and first[0] == first[1] and not others else None

    found = witnesses(f.e, size, f.ends[:1], f.bracket.low)
    return replace(f.growth, tends_to="depends") if len(found) == 2 else f.growth


def is_summable(f: Estimate) -> Verdict:
    """For f ≥ 0: by comparison with two series on either side of the boundary, or by witnesses."""
    if is_proved(Claim(f, Estimate.of(f.e, 1 / (N * log(N) ** 2)))):
        return Verdict.YES
    if is_proved(Claim(Estimate.of(f.e, 1 / (N * log(N))), f)):
        return Verdict.NO

    def outcome(prover: Prover, sequences: Sequences) -> Verdict | None:
        verdict = prover.decide(predicates.is_summable, substitute(f.ends[0], sequences))
        return verdict if verdict in (Verdict.YES, Verdict.NO) else None

    found = witnesses(f.e, outcome, f.ends[:1]) if f.ends[0] == f.ends[1] else {}
    return Verdict.DEPENDS if len(found) == 2 else Verdict.UNKNOWN
