"""The rung from which a claim holds to the top of a ladder, though it may hold and fail by turns below.

First a tail is proved, from some rung to the end. Then a place where the claim turns from false to true is
found by the secant method, and the gap up to the tail is closed from above, range by range. A failure met on
the way starts the search anew from there. Only proofs on ranges and at points count; the secant merely aims.
"""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple, Protocol

from flint import arb

from growthcheck.certified.ladders import (
    EXACT_BITS,
    NATURALS,
    TOWER,
    Ladder,
    Mirrored,
    Point,
    Stretch,
    Tower,
    halfway,
)
from growthcheck.certified.work import LIMITS


class Probe(NamedTuple):
    """Whether the claim holds at one point, if that was decided, and a guess at how far off a turn is."""

    holds: bool | None
    margin: arb | None = None


class Claim(Protocol):
    def probe(self, x: Point) -> Probe: ...

    def is_throughout(self, truth: bool, stretch: Stretch) -> bool:
        """Whether the claim is proved to have this truth at every value of the stretch."""


class Threshold(NamedTuple):
    """The claim is proved to fail at `failed`, unless that is 0, and to hold from `proved` on."""

    failed: arb
    proved: arb | None


def threshold(claim: Claim) -> Threshold:
    """For a claim about n ≥ 1, however far out: as much as can be proved before it runs out of work.

    >>> class Past1000:
    ...     def probe(self, n): return Probe(bool(n > 1000))
    ...     def is_throughout(self, truth, stretch): return bool(stretch.start > 1000)
    >>> threshold(Past1000()).proved.fmpz()
    1001
    """
    plain, tower, rung = Sweep(claim, NATURALS), Sweep(claim, TOWER), Tower().point
    with suppress(*LIMITS):
        if not plain.find_tail() and tower.find_tail():
            tower.close_gap(Tower.first)
            if tower.proved == Tower.first:
                plain.proved = 1 << EXACT_BITS
        if plain.proved is not None:
            plain.close_gap(1)
    failed = rung(tower.refuted) if tower.refuted else arb(plain.refuted or 0)
    if plain.proved is not None:
        return Threshold(failed, arb(plain.proved))
    return Threshold(failed, None if tower.proved is None else rung(tower.proved))


class Sweep:
    """All values from rung `proved` up hold. `barrier` is not known to hold, and `refuted` is known to fail.

    On the mirrored ladder it finds how far up from the bottom a claim holds.
    """

    def __init__(self, claim: Claim, ladder: Ladder) -> None:
        self.claim, self.scale, self.end = claim, ladder.scale, ladder.high
        self.barrier = ladder.low.rungs[-1] - 1
        self.refuted: int | None = None
        self.proved: int | None = None
        self.probes: dict[int, Probe] = {}

    def holds_at(self, i: int) -> bool | None:
        if i not in self.probes:
            self.probes[i] = self.claim.probe(self.scale.point(i))
        holds = self.probes[i].holds
        if not holds:
            self.barrier = max(self.barrier, i)
        if holds is False:
            self.refuted = i if self.refuted is None else max(self.refuted, i)
        return holds

    def find_tail(self, truths: tuple[bool, ...] = (True,)) -> bool | None:
        """One of the truths, if the claim is shown to keep it from `proved` or `refuted` to the top."""
        for i in self.end.rungs:
            truth = self.holds_at(i)
            if truth is not None and truth in truths and self._lasts(truth, i):
                self.proved = i if truth else None
                return truth
        return None

    def _lasts(self, truth: bool, i: int) -> bool:
        _, beyond, is_open = self.end
        return beyond is None or self.claim.is_throughout(
            truth, Stretch(self.scale.point(i), beyond, is_open)
        )

    def close_gap(self, first: int) -> None:
        """Brings `proved` down to `first`, to the barrier, or to a step that cannot be proved."""
        assert self.proved is not None
        self.barrier = max(self.barrier, first - 1)
        starts: list[int] = []
        reach = 0
        while self.proved > self.barrier + 1:
            starts = starts or [self._turn(self.proved)]
            near, far = starts[-1] - self.barrier, self.proved - self.barrier
            # The slack grows with the distance from the barrier, so ranges span a steady number of octaves.
            is_too_long = reach and far >> 3 * reach > near
            if near == far or (not is_too_long and self._holds_between(starts[-1], self.proved)):
                self.proved, reach = starts.pop(), (far // near).bit_length()
            elif far == near + 1:
                return
            else:
                middle = (
                    self.barrier + (far >> reach) if is_too_long else self._split(starts[-1], self.proved)
                )
                starts = [*starts, middle] if self.holds_at(middle) else []

    def _split(self, i: int, j: int) -> int:
        """By the distance from the barrier, unless the rungs themselves crowd towards j."""
        middle = self.scale.between(i, j)
        is_crowded = isinstance(self.scale, Mirrored) and 4 * (j - middle) < j - i
        return middle if is_crowded else self.barrier + halfway(i - self.barrier, j - self.barrier)

    def _holds_between(self, i: int, j: int) -> bool:
        """From rung i to rung j, which are known to hold."""
        last = j if self.scale.is_dense else j - 1
        return last == i or self.claim.is_throughout(True, self.scale.stretch(i, last))

    def _turn(self, limit: int) -> int:
        """An i that holds, with the barrier moved up to i − 1. The steps are safeguarded as Brent's are."""
        high = min((i for i, probe in self.probes.items() if probe.holds and i > self.barrier), default=limit)
        high = min(high, limit)
        older, newer = self.barrier, high
        strides = [max(abs(high), abs(self.barrier)) ** 2] * 2
        while high > self.barrier + 1:
            guess = self._secant(older, newer)
            if guess is None or not self.barrier <= guess <= high or 2 * abs(guess - newer) > strides[-2]:
                guess = self.scale.between(self.barrier, high)
            guess = min(max(guess, self.barrier + 1), high - 1)
            strides.append(abs(guess - newer))
            if self.holds_at(guess):
                high = guess
            older, newer = newer, guess
        return high

    def _secant(self, i: int, j: int) -> int | None:
        a, b = (self.probes[k].margin if k in self.probes else None for k in (i, j))
        return None if a is None or b is None else self.scale.secant(i, j, a, b)
