"""The search for a threshold, on claims whose failures are listed."""

import random

from flint import arb

from growthcheck.certified.threshold import Probe, threshold
from growthcheck.certified.work import Work


class AllBut:
    def __init__(self, failures, undecided=(), steps=10**5):
        self.failures, self.undecided, self.work = set(failures), set(undecided), Work(steps)

    def probe(self, n):
        self.work.spend()
        n = int(n.fmpz())
        return Probe(None if n in self.undecided else n not in self.failures)

    def is_throughout(self, truth, stretch):
        self.work.spend()
        return not any(stretch.start <= arb(n) <= stretch.end for n in self.failures | self.undecided)


def test_the_last_failure_is_found_however_lonely():
    rng = random.Random(0)
    for _ in range(100):
        failures = [rng.randint(1, 10 ** rng.randint(1, 30)) for _ in range(rng.randint(0, 5))]
        last = max(failures, default=0)
        assert threshold(AllBut(failures)) == (last, last + 1)


def test_an_undecided_point_is_neither_passed_nor_called_a_failure():
    failed, proved = threshold(AllBut([16], undecided=[5000]))
    assert failed <= 16 and proved == 5001


def test_what_was_proved_survives_the_end_of_the_work():
    failed, proved = threshold(AllBut([10**9], steps=20))
    assert failed <= 10**9 and proved > 10**9 + 1
