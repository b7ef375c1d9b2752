"""The least n from which a claim holds for good, though it may hold and fail by turns before that.

First a tail [N, ∞) is proved. Then a place where the claim turns from false to true is found by the
secant method, and the gap up to N is closed from the right, range by range. A failure met on the way
starts the search anew from there. Only proofs on ranges and at points count; the secant merely aims.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from math import isqrt
from typing import NamedTuple, Protocol

from flint import arb

from growthcheck.certified.intervals import INF
from growthcheck.certified.work import LIMITS
from growthcheck.formula.precision import working_precision

# Up to 2^EXACT_BITS the threshold is sought to the unit; up to 2^(2^TOWER_BITS), its logarithm is.
EXACT_BITS = 4096
TOWER_BITS = 1024
_RUNGS = 1 << 26


class Probe(NamedTuple):
    """Whether the claim holds at one n, if that was decided, and a guess at how far it is from turning."""

    holds: bool | None
    margin: arb | None = None


class Claim(Protocol):
    def probe(self, n: arb) -> Probe: ...

    def holds_on(self, first: arb, last: arb) -> bool:
        """Whether the claim is proved for all integers of a range. `last` may be infinite."""


class Threshold(NamedTuple):
    """The claim is proved to fail at `failed`, unless that is 0, and to hold from `proved` on."""

    failed: arb
    proved: arb | None


def threshold(claim: Claim) -> Threshold:
    """As much as can be proved before the claim runs out of work.

    >>> class Past1000:
    ...     def probe(self, n): return Probe(bool(n > 1000))
    ...     def holds_on(self, first, last): return bool(first > 1000)
    >>> threshold(Past1000()).proved.fmpz()
    1001
    """
    plain, tower = _Sweep(claim), _TowerSweep(claim)
    with suppress(*LIMITS):
        if not plain.find_tail() and tower.find_tail():
            tower.close_gap()
            if tower.proved == tower.start:
                plain.proved = 1 << EXACT_BITS
        if plain.proved is not None:
            plain.close_gap()
    failed = tower.n(tower.refuted) if tower.refuted else arb(plain.refuted)
    if plain.proved is not None:
        return Threshold(failed, arb(plain.proved))
    return Threshold(failed, None if tower.proved is None else tower.n(tower.proved))


class _Sweep:
    """All n from `proved` on hold. `barrier` is not known to hold, and `refuted` is known to fail."""

    start = 1

    def __init__(self, claim: Claim) -> None:
        self.claim = claim
        self.barrier, self.refuted = self.start - 1, 0
        self.proved: int | None = None
        self.probes: dict[int, Probe] = {}

    def n(self, i: int) -> arb:
        return arb(i)

    def candidates(self) -> Iterator[int]:
        yield from (1 << (1 << k) for k in range(3, EXACT_BITS.bit_length()))

    def holds_between(self, i: int, j: int) -> bool:
        """For i ≤ n < j, where i is known to hold."""
        return j == i + 1 or self.claim.holds_on(arb(i), arb(j - 1))

    def holds_at(self, i: int) -> bool:
        if i not in self.probes:
            self.probes[i] = self.claim.probe(self.n(i))
        holds = self.probes[i].holds
        if not holds:
            self.barrier = max(self.barrier, i)
        if holds is False:
            self.refuted = max(self.refuted, i)
        return bool(holds)

    def find_tail(self) -> bool:
        for i in self.candidates():
            if self.holds_at(i) and self.claim.holds_on(self.n(i), INF):
                self.proved = i
                return True
        return False

    def close_gap(self) -> None:
        assert self.proved is not None
        starts: list[int] = []
        reach = 0
        while self.proved > self.barrier + 1:
            starts = starts or [self._turn(self.proved)]
            near, far = starts[-1] - self.barrier, self.proved - self.barrier
            # The slack grows with the distance from the barrier, so ranges span a steady number of octaves.
            is_too_long = reach and far >> 3 * reach > near
            if near == far or (not is_too_long and self.holds_between(starts[-1], self.proved)):
                self.proved, reach = starts.pop(), (far // near).bit_length()
            elif far == near + 1:
                return
            else:
                middle = self.barrier + (far >> reach if is_too_long else _between(near, far))
                starts = [*starts, middle] if self.holds_at(middle) else []

    def _turn(self, limit: int) -> int:
        """An i that holds, with the barrier moved up to i − 1. The steps are safeguarded as Brent's are."""
        high = min((i for i, probe in self.probes.items() if probe.holds and i > self.barrier), default=limit)
        high = min(high, limit)
        older, newer = self.barrier, high
        strides = [high * high] * 2
        while high > self.barrier + 1:
            guess = self._secant(older, newer)
            if guess is None or not self.barrier <= guess <= high or 2 * abs(guess - newer) > strides[-2]:
                guess = _between(self.barrier, high)
            guess = min(max(guess, self.barrier + 1), high - 1)
            strides.append(abs(guess - newer))
            if self.holds_at(guess):
                high = guess
            older, newer = newer, guess
        return high

    def _secant(self, i: int, j: int) -> int | None:
        """Where the line through two margins, drawn against log n, meets zero."""
        a, b = (self.probes[k].margin if k in self.probes else None for k in (i, j))
        if a is None or b is None:
            return None
        with working_precision(64 + max(i, j).bit_length()):
            stretch = ((arb(j) / i).log() * b / (a - b)).mid()
            return int((j * stretch.exp()).mid().floor().mid().fmpz()) if abs(stretch) < EXACT_BITS else None


class _TowerSweep(_Sweep):
    """The same search over the rungs of a ladder on which log log n rises evenly."""

    start = (EXACT_BITS.bit_length() - 1) * _RUNGS

    def n(self, i: int) -> arb:
        if i == self.start:
            return arb(1 << EXACT_BITS)
        with working_precision(64 + i // _RUNGS):
            return (2 ** (2 ** (arb(i) / _RUNGS))).mid()

    def candidates(self) -> Iterator[int]:
        yield from ((1 << k) * _RUNGS for k in range(4, TOWER_BITS.bit_length()))

    def holds_between(self, i: int, j: int) -> bool:
        return self.claim.holds_on(self.n(i), self.n(j))


def _between(a: int, b: int) -> int:
    """A point strictly between: halfway in orders of magnitude while these differ."""
    return max(isqrt(a * b), a + 1) if b > 4 * a else (a + b) // 2
