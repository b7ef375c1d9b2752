"""An explicit bound on the remainder, proved on a whole tail n ≥ n0 in interval arithmetic.

The expansion supplies the order and some hints, but nothing that is taken on trust: the quotient of the
remainder by that order is enclosed on later and later tails, until it is narrow enough. The leading
constant must lie in every enclosure, so each engine checks the other.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from math import inf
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
from growthcheck.formula.precision import cached_property, working_precision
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
# Among tails that are all too wide, a start with twice the digits must be better by 2 to this power.
PATIENCE = 0.6
# A poor lower constant counts as a miss by at most this factor, so that it cannot spoil the upper one.
WORST_LOWER_MISS = 3
# The constants are this short, and keep this far from the enclosure, so that a proof by hand can reach them.
DIGITS, ROOM = 2, Fraction(102, 100)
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
    peak = report.worst_model.point if report.worst_model else None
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
        most=short(most * ROOM, DIGITS, up=True),
        least=short(least / ROOM, DIGITS, up=False) if least else None,
        n0=10**tail.power,
    )


class _Search:
    """The tails of one quotient, within one stock of steps. `relation` is the remainder's to its order."""

    def __init__(self, quotient: Quotient, relation: str) -> None:
        self.quotient, self.relation, self.steps_left = quotient, relation, STEPS
        self._tails: dict[int, Tail | None] = {}

    def best(self) -> Tail | None:
        """The first tail that is narrow enough, or else the best bargain between width and start."""
        for power, tolerance in TOLERANCES.items() if self.target else ():
            is_promising = self._miss_at(10**power) <= tolerance
            if is_promising and (tail := self._tail(power)) and self._miss(tail.quotient) <= tolerance:
                return tail
        best = None
        for power in (*TOLERANCES, *LAST_RESORTS):
            if best and self._price(best) <= power**PATIENCE:
                break
            best = min(filter(None, (best, self._tail(power))), key=self._price, default=None)
        return best

    @cached_property
    def target(self) -> float | None:
        """The leading constant, or where there is none the least constant that a late tail allows."""
        if self.quotient.leading:
            return self.quotient.leading
        late = self._tail(max(TOLERANCES))
        return float(late.quotient.hi) if late and 0 < float(late.quotient.hi) < inf else None

    def _price(self, tail: Tail) -> float:
        return float(self._miss(tail.quotient) * tail.power**PATIENCE)

    def _miss(self, found: Interval) -> float:
        """The factor by which an enclosure misses the target."""
        target, least, most = self.target or 1, float(found.lo), float(found.hi)
        below = min(target / least, WORST_LOWER_MISS) if least > 0 else WORST_LOWER_MISS
        is_two_sided = self.relation == "~" or (self.relation == "Theta" and not least)
        return max(most / target, below) if is_two_sided else most / target

    def _miss_at(self, n: int) -> float:
        """No tail does better than its first n, which is cheaper to look at."""
        with self._work() as work, working_precision(GUARD_BITS + n.bit_length()):
            top = self.quotient.at_worst(Box.at(n, work)).hi
            return self._miss(Interval(top, top))
        return inf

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
