"""An explicit bound on the remainder, proved on a whole tail n ≥ n0 in interval arithmetic.

The expansion supplies the order and some hints, but nothing that is taken on trust: the quotient of the
remainder by that order is enclosed on later and later tails, until it is narrow enough. The leading
constant must lie in every enclosure, so each engine checks the other.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from flint import arb

from growthcheck.answers.floats import evaluated
from growthcheck.certified.box import Box
from growthcheck.certified.decimals import short
from growthcheck.certified.intervals import INF, NOUGHT, Interval, rational
from growthcheck.certified.signs import GUARD_BITS
from growthcheck.certified.work import LIMITS, Unable, Work
from growthcheck.errors import InputError
from growthcheck.formula.notation.tidy import gathered
from growthcheck.formula.precision import working_precision
from growthcheck.formula.tree import N
from growthcheck.srm.answers.explicit import Explicit
from growthcheck.srm.answers.report import Report
from growthcheck.srm.quotient import Quotient
from growthcheck.srm.worst_case import Guarantee

STEPS = 120_000
STEPS_PER_TAIL = 20_000
# The powers of ten at which a tail may start, each with the factor by which its constants may miss the
# leading one. The later the start, the less is asked, since lesser terms such as log log n go only slowly.
TOLERANCES = {1: 1.2, 2: 1.3, 3: 1.5, 4: 1.5} | dict.fromkeys((5, 6, 8, 10, 12, 15, 20, 30, 50, 100), 2.0)
LAST_RESORTS = (300, 1000)
# A poor lower constant counts as a miss by at most this factor, so that it cannot spoil the upper one.
WORST_LOWER_MISS = 3
# The leading constant is known to seven digits.
ROUNDING = 1e-5


class Disagreement(AssertionError):
    """The two engines contradict each other, so one of them has a fault."""


class Tail(NamedTuple):
    """The quotient of the remainder by its order lies in this interval for all n ≥ 10^power."""

    power: int
    quotient: Interval


@contextmanager
def from_on(n0: int, work: Work) -> Iterator[Box]:
    """The box of all n ≥ n0, at a precision that holds n0 exactly."""
    with working_precision(GUARD_BITS + n0.bit_length()):
        yield Box.over(Interval(arb(n0), INF), work)


def quotient_of(report: Report) -> Quotient | None:
    """None if the schedule has no value in numbers, or its remainder no order that bounds it."""
    growth = report.remainder
    if growth is None or growth.scale is None or growth.relation not in ("~", "Theta", "O", "o"):
        return None
    try:
        guarantee = Guarantee(report.subject)
    except InputError:
        return None
    if growth.scale.names - N.names or guarantee.unbounded():
        return None
    constant = gathered(growth.term / growth.scale) if growth.term else None
    leading = evaluated(constant) if constant and not constant.names else None
    peak = report.worst_model and report.worst_model.point
    return Quotient(guarantee, growth.scale, leading if leading and 1e-300 < leading < 1e300 else None, peak)


def explicit_bound(report: Report) -> Explicit | None:
    """The bound, if one is proved within the limits of work."""
    quotient = quotient_of(report)
    if quotient is None or report.remainder is None:
        return None
    tail = _Search(quotient, report.remainder.relation).best()
    most = tail and rational(tail.quotient.hi)
    if not (tail and most):
        return None
    least = rational(tail.quotient.lo)
    return Explicit(
        given=report.given,
        scale=quotient.scale,
        most=short(most, up=True),
        least=short(least, up=False) if least else None,
        n0=10**tail.power,
    )


class _Search:
    """The tails of one quotient, within one stock of steps. `relation` is the remainder's to its order."""

    def __init__(self, quotient: Quotient, relation: str) -> None:
        self.quotient, self.relation, self.steps_left = quotient, relation, STEPS
        self._tails: dict[int, Tail | None] = {}

    def best(self) -> Tail | None:
        """The first tail that is narrow enough, or else the best bargain between width and start."""
        for power, tolerance in TOLERANCES.items() if self.quotient.leading else ():
            is_promising = self._miss_at(10**power) <= tolerance
            if is_promising and (tail := self._tail(power)) and self._miss(tail.quotient) <= tolerance:
                return tail
        tails = filter(None, map(self._tail, (*TOLERANCES, *LAST_RESORTS)))
        return min(tails, key=lambda tail: self._miss(tail.quotient) * tail.power**0.6, default=None)

    def _miss(self, found: Interval) -> float:
        """The factor by which an enclosure misses the leading constant, or without one its own width."""
        leading, least, most = self.quotient.leading, float(found.lo), float(found.hi)
        below = min((leading or most) / least, WORST_LOWER_MISS) if least > 0 else WORST_LOWER_MISS
        if leading is None:
            return most * below if self.relation == "Theta" else most
        return max(most / leading, below) if self.relation == "~" else most / leading

    def _miss_at(self, n: int) -> float:
        """No tail does better than its first n, which is cheaper to look at."""
        with self._work() as work, working_precision(GUARD_BITS + n.bit_length()):
            top = self.quotient.at_worst(Box.at(n, work)).hi
            return self._miss(Interval(top, top))
        return float("inf")

    def _tail(self, power: int) -> Tail | None:
        if power not in self._tails:
            self._tails[power] = None
            with self._work() as work, from_on(10**power, work) as box:
                self._tails[power] = Tail(power, self._enclosure(box))
        return self._tails[power]

    def _enclosure(self, box: Box) -> Interval:
        guarantee = self.quotient.guarantee
        if not guarantee.is_valid(box):
            raise Unable
        height = self.quotient.at_worst(box)
        if not height.hi.is_finite():
            raise Unable
        least = NOUGHT if guarantee.inputs.has_bounds else max(height.lo, NOUGHT)
        if self.relation in ("~", "Theta") and not (least > 0 and 2 * least > height.hi):
            least = max(least, self.quotient.least(box))
        found = Interval(least, height.hi)
        _cross_check(self.quotient.leading, self.relation, found)
        return found

    @contextmanager
    def _work(self) -> Iterator[Work]:
        """Steps for one attempt, which may come to nothing."""
        granted = min(self.steps_left, STEPS_PER_TAIL)
        work = Work(granted)
        with suppress(Unable, *LIMITS):
            yield work
        self.steps_left -= granted - max(work.left, 0)


def _cross_check(leading: float | None, relation: str, found: Interval) -> None:
    """The limit of the quotient, for the sequences that attain the bounds, lies in each enclosure."""
    limit = 0 if relation == "o" else leading
    if limit is not None and not found.lo * (1 - ROUNDING) <= limit <= found.hi * (1 + ROUNDING):
        raise Disagreement(
            f"the remainder over its order tends to {limit} by the expansion, but is certified to stay "
            f"between {float(found.lo)} and {float(found.hi)}"
        )
