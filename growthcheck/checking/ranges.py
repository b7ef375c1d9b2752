"""A comparison in numbers: from which n on it holds, and where in a range it first fails.

The sides are taken as formulas, whether or not the schedule is valid at that n. Only a worst model or a best
radius that has to be searched for needs a valid schedule, and has no value without one.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import takewhile
from typing import NamedTuple, Self

from flint import arb

from growthcheck.certified import worst_ends
from growthcheck.certified.box import Box
from growthcheck.certified.ladders import NATURALS, End, Ladder, Scale
from growthcheck.certified.signs import HOLDING, NO_VALUE, Axis, Gauge, Sides, SignClaim
from growthcheck.certified.threshold import Sweep
from growthcheck.certified.work import LIMITS, Unable, Work
from growthcheck.checking.gaps import Choices, Either, Gap
from growthcheck.checking.laws import expanded
from growthcheck.checking.links import Link, any_model
from growthcheck.checking.naming import LARGEST_K, NUMERATOR, PENALTY, STANDING
from growthcheck.errors import InputError
from growthcheck.formula.conditions import MIRRORED, Span
from growthcheck.formula.precision import working_precision
from growthcheck.formula.tree import (
    FREE,
    INFINITY,
    MODEL,
    ONE,
    ZERO,
    Formula,
    N,
    Tag,
    nodes,
    substitute,
    upper_bound,
)
from growthcheck.srm.gauges import WORST, WhereValid, X, at_worst, plainly_worst_model
from growthcheck.srm.inputs import Inputs
from growthcheck.srm.penalties import FINITE
from growthcheck.srm.penalties.record import hoeffding
from growthcheck.srm.validity import given_n
from growthcheck.srm.worst_case import Guarantee

STEPS = 300_000
STEPS_IN_PASSING = 60_000
FIRST_TRIES = 8
_NEGATION = {"<": "<=", "<=": "<", "=": "!=", "!=": "="}


class Reach(NamedTuple):
    """A comparison holds from `proved` on, and fails at `refuted`. Either may be missing."""

    proved: int | None = None
    refuted: int | None = None

    @property
    def least(self) -> int | None:
        """The least n from which it holds, if that is known."""
        return self.proved if self.proved == (self.refuted or 0) + 1 else None


class Failure(NamedTuple):
    """A comparison fails at n, which `is_least` in its range or is not known to be.

    With bounds it may fail only for some sequences, and then `is_for_all` is false: those are the `choices`.
    """

    n: int
    is_least: bool
    has_value: bool
    is_for_all: bool
    choices: Choices


@dataclass(frozen=True)
class InNumbers:
    """The gap of a link, its relation turned to <, <=, = or !=, and the work that a search may take."""

    gauge: Gauge
    relation: str
    steps: int
    has_bounds: bool

    @classmethod
    def of(cls, link: Link) -> Self | None:
        """None unless the link compares numbers at each whole n."""
        if not link.is_pointwise or not link.domain.variable.is_whole:
            return None
        # A search over all values of the parameters is worth its while only for a stated range.
        general = _for_any_values(link) if link.start is not None and link.domain.parameters else link
        is_turned = link.relation.startswith(">")
        relation = MIRRORED[link.relation] if is_turned else link.relation
        left, right = general.sides[::-1] if is_turned else general.sides
        try:
            gauge = _gauge(general, left, relation, right)
        except (InputError, Unable, *LIMITS):
            return None
        if general.sides != link.sides or (general.schedule != link.schedule and link.names & STANDING):
            if not isinstance(gauge, Gap):
                return None
            gauge = replace(gauge, is_allowed=_never)
        is_searched = not isinstance(gauge, Gap) and link.schedule is not None and link.schedule.has_bounds
        has_bounds = is_searched or any(f.is_free for f in gauge.formulas)
        return cls(gauge, relation, STEPS_IN_PASSING if link.start is None else STEPS, has_bounds)

    def _claim(self, gauge: Gauge | None = None, relation: str | None = None) -> SignClaim:
        return SignClaim(
            Axis(N, True, Work(self.steps)), gauge or self.gauge, HOLDING[relation or self.relation]
        )

    def reach(self, start: int | None) -> Reach:
        """How far down it holds. A stated start is secured first, in case the work runs out below it."""
        sweep = Sweep(self._claim(), NATURALS)
        with suppress(*LIMITS):
            if sweep.find_tail():
                assert sweep.proved is not None
                if start is not None and 1 < start < sweep.proved:
                    sweep.holds_at(start)
                    sweep.close_gap(start)
                    sweep.barrier = max(
                        (i for i, probe in sweep.probes.items() if not probe.holds), default=0
                    )
                sweep.close_gap(1)
        return Reach(sweep.proved, sweep.refuted)

    def failure(self, start: int, known: int | None) -> Failure | None:
        """The first failure from a start on, or else some failure. One may be `known` already."""
        if isinstance(self.gauge, Gap) and self.gauge.is_allowed is _never:
            return None
        claim = self._claim()
        with suppress(*LIMITS):
            known = _first_failure(claim, start, known)
        if known is None:
            return None
        is_least = False
        with suppress(*LIMITS):
            known, is_least = _least_failure(claim, start, known)
        with suppress(Unable, *LIMITS):
            return self._described(known, is_least=is_least)
        return None

    def _described(self, n: int, *, is_least: bool) -> Failure:
        claim, gap = self._claim(), self.gauge
        has_value = claim.read(arb(n)).signs != NO_VALUE
        if not (self.has_bounds and has_value):
            return Failure(n, is_least, has_value, True, {})
        if not isinstance(gap, Gap):
            return Failure(n, is_least, True, False, {})
        negation = replace(gap, left=gap.right, relation=_NEGATION[self.relation], right=gap.left)
        is_for_all = bool(self._claim(negation, negation.relation).probe(arb(n)).holds)
        with working_precision(claim.axis.bits(arb(n))):
            return Failure(n, is_least, True, is_for_all, gap.worst_ends(Box.at(n, claim.axis.work)))


def _first_failure(claim: SignClaim, start: int, known: int | None) -> int | None:
    """The first that turns up: next to the start, or at ever greater distances from it."""
    distances = [*range(FIRST_TRIES), *(1 << k for k in range(3, 64)), *NATURALS.high.rungs[3:]]
    tries = (start + d + parity for d in distances for parity in ((0,) if d < FIRST_TRIES else (0, 1)))
    earlier = takewhile(lambda n: known is None or n < known, tries)
    return next((n for n in earlier if claim.probe(arb(n)).holds is False), known)


def _least_failure(claim: SignClaim, start: int, known: int) -> tuple[int, bool]:
    """The threshold search, run upwards from the start."""
    if known == start:
        return known, True
    sweep = Sweep(claim, Ladder(Scale(), End((start,)), End((known,))).mirrored())
    sweep.holds_at(-known)
    if sweep.find_tail():
        sweep.close_gap(-known)
    first = known if sweep.refuted is None else -sweep.refuted
    return first, first == start or sweep.proved == 1 - first


def _gauge(link: Link, left: Formula, relation: str, right: Formula) -> Gauge:
    """Raises Unable if a side has no value in numbers."""
    schedule = link.schedule
    if schedule is None:
        return _gap(left, relation, right, None)
    counted = schedule if link.names_the_bound else replace(schedule, weights=None)
    if link.names_the_bound and LARGEST_K.value in link.names and schedule.weights:
        raise Unable
    if not (link.names_the_bound or LARGEST_K.value in link.names):
        return _gap(left, relation, right, schedule)
    if link.names_the_bound and schedule.has_free_radius:
        return _searched(schedule, left, relation, right)
    if model := schedule.comparator or _worst_model(counted):
        return _at_model(replace(schedule, comparator=model), left, relation, right)
    if schedule.M is None:
        raise Unable
    # What holds at every model does so at the worst; but what fails at some model need not.
    anywhere = _at_model(replace(schedule, comparator=any_model(schedule.M)), left, relation, right)
    anywhere = replace(anywhere, is_allowed=_never)
    with suppress(Unable, InputError):
        return Either(anywhere, _searched(schedule, left, relation, right))
    return anywhere


def _any_number(name: str) -> Formula:
    """A range that holds every value of a positive quantity. Its ends are no counterexamples."""
    return Formula("at_least", (ZERO, INFINITY), Tag(name, 0))


def _for_any_values(link: Link) -> Link:
    """The link with a range in the place of each positive parameter."""
    ranges = {name: _any_number(name) for name in set(link.domain.parameters) - link.domain.real}
    return link.changed(lambda f: substitute(f, ranges))


def _never(box: Box, choices: Choices) -> bool:
    return False


def _at_model(schedule: Inputs, left: Formula, relation: str, right: Formula) -> Gap:
    quantity, K = schedule.numerator or schedule.penalty, schedule.filled[schedule.record]
    left, right = (
        _with_quantity(schedule, f, quantity).at(LARGEST_K, K).at(MODEL, schedule.comparator or ONE)
        for f in (left, right)
    )
    return _gap(left, relation, right, schedule)


def _with_quantity(schedule: Inputs, f: Formula, first: Formula) -> Formula:
    """f with a value for the numerator or, where there is none, for the penalty."""
    return substitute(
        f, {NUMERATOR.value: first, PENALTY.value: hoeffding(first) if schedule.numerator else first}
    )


def _worst_model(schedule: Inputs) -> Formula | None:
    """The first or the last, if that is the worst whatever the bounds allow."""
    if schedule.complexity is None or not schedule.penalty.holds(MODEL):
        return ONE
    if schedule.M is None:
        return None
    given = schedule.complexity
    top = upper_bound(given)
    model = plainly_worst_model(replace(schedule, M=X, complexity=top), Span(N.value, ONE, whole=True))
    return model and model.at(X, schedule.M)


def _gap(left: Formula, relation: str, right: Formula, schedule: Inputs | None) -> Gap:
    _require_numbers(left, right)
    return Gap(left, relation, right, partial(_is_allowed, schedule))


def _require_numbers(*formulas: Formula, beside: frozenset[str] = frozenset()) -> None:
    for f in formulas:
        if f.names - N.names - beside or any(g.op in FREE - {*worst_ends.BOUNDS} for g in nodes(f)):
            raise Unable


def _searched(schedule: Inputs, left: Formula, relation: str, right: Formula) -> Gauge:
    """The gauge of a link whose worst model or best radius has no formula."""
    guarantee = Guarantee(schedule)
    sides = Sides(*(_with_quantity(schedule, f, WORST) for f in (left, right)))
    _require_numbers(*sides.formulas, beside=WORST.names)
    if (gap := expanded(sides.right - sides.left)) and gap.formula == ZERO:
        anywhere = (f.at(WORST, _any_number(WORST.value)) for f in sides.formulas)
        return WhereValid(guarantee, Gap(next(anywhere), relation, next(anywhere), _never))
    if guarantee.unbounded() or not relation.startswith("<") or any(f.is_free for f in sides.formulas):
        raise Unable
    quantity = guarantee.at_comparator(schedule.numerator) if schedule.numerator else guarantee.penalty
    return WhereValid(guarantee, at_worst(guarantee, sides, quantity, relation))


def _is_allowed(schedule: Inputs | None, box: Box, choices: Choices) -> bool:
    """Whether the bounded inputs are valid on a box with these choices, and the other bounds attained."""
    if schedule is None:
        return True
    if schedule.complexity is None:
        schedule = replace(schedule, M=ONE, kind=FINITE.keyword, complexity=ONE)
    with suppress(Unable, InputError):
        rules = given_n.requirements(schedule, schedule.comparator, ONE)
        rules = [rule for rule in rules if rule.smaller.is_free or rule.larger.is_free]
        bounds = (g for rule in rules for g in nodes(rule.larger - rule.smaller) if g.op in worst_ends.BOUNDS)
        chosen = partial(worst_ends.replace, choices={bound: bound.args[0] for bound in bounds} | choices)
        pinned = [rule._replace(smaller=chosen(rule.smaller), larger=chosen(rule.larger)) for rule in rules]
        _require_numbers(*(f for rule in pinned for f in (rule.smaller, rule.larger)), beside=MODEL.names)
        return all(given_n.meets(box, rule, schedule.M and chosen(schedule.M)) for rule in pinned)
    return False
