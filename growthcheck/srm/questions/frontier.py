"""How fast a comparator may grow while the remainder still vanishes."""

from contextlib import suppress
from typing import NamedTuple

from growthcheck.answers.base import Verdict
from growthcheck.answers.formulas import Growth
from growthcheck.asymptotics import (
    FAST,
    STEPS_PER_QUESTION,
    Prover,
    Range,
    Undecided,
    Undefined,
    allowance,
    attained,
    box_over,
    exact_order,
    is_definite,
    locate,
    predicates,
    slack_beside,
    vanishing_order,
    varies,
)
from growthcheck.formula.precision import cached_property
from growthcheck.formula.tree import HALF, MODEL, ONE, Formula, N, call, nodes
from growthcheck.srm.inputs import Inputs
from growthcheck.srm.penalties.record import EPS
from growthcheck.srm.quantities import ALL_MODELS, FARTHEST, ends_at, radii
from growthcheck.srm.validity.audit import models

STEPS_IN_PASSING = 4_000


class Frontier(NamedTuple):
    """The order at which the penalty stops vanishing, or a remark on why none is reported."""

    order: Growth | None
    remark: str = ""
    ends_at_M: bool = False


def find_frontier(prover: Prover, b: Formula, valid: Inputs) -> Frontier:
    """The frontier of the penalty b: by its order of magnitude, or else guessed by bisection and proved."""
    if not b.holds(MODEL):
        return Frontier(None, "There is no frontier: the penalty is the same for every model.")
    with suppress(Undecided), allowance(2 * STEPS_PER_QUESTION):
        radius, is_endless = radii(valid), not ends_at(prover, FARTHEST, valid)
        with suppress(Undecided), allowance(2 * STEPS_IN_PASSING):
            if is_endless and (point := vanishing_order(prover, b, ALL_MODELS.span, radius and radius.span)):
                return Frontier(exact_order(prover, point))
        search = _Search(prover, b, valid)
        if search.lasts(ONE) and search.rises_up_to(search.last):
            return Frontier(None, "There is no frontier: the remainder vanishes for no model.")
        rises = is_endless and search.rises_throughout()
        if (rises or search.lasts_within) and (point := search.guess()):
            order = exact_order(prover, point)
            if rises and search.lasts(point * search.slack):
                return Frontier(order)
            if search.lasts_within and search.parts_the_models(point):
                remark = "The frontier holds among the models 1..M; larger ones were not followed."
                return Frontier(order, remark, ends_at_M=True)
    return Frontier(
        None, "No frontier was found: no order of m was shown to part the vanishing remainders from the rest."
    )


class _Search:
    def __init__(self, prover: Prover, b: Formula, valid: Inputs) -> None:
        self.prover, self.b, self.valid = prover, b, valid
        self.radius, self.slack, self.last = radii(valid), slack_beside(b), attained(models(valid).high)
        # Covers grow as the radius shrinks, so if any radius makes the penalty vanish, a slow one does.
        self.coarse = b.at(EPS, 1 / slack_beside(self.slack)) if self.radius else b

    def _at(self, point: Formula) -> Formula:
        return self.coarse.at(MODEL, call("ceil", point))

    def lasts(self, point: Formula) -> bool:
        """Whether the penalty at this model is proved not to vanish."""
        return self.prover.examine(predicates.vanishes, self._at(point)).verdict is Verdict.NO

    @cached_property
    def lasts_within(self) -> bool:
        """Whether one of the models 1..M shows that the remainder lasts."""
        return self.lasts(self.last * HALF) or self.lasts(self.last)

    def rises_up_to(self, high: Formula) -> bool:
        box = box_over(self.prover, Range(MODEL.value, ONE, high, whole=True), self.radius)
        is_cover = not self.radius or box.trend(attained(self.valid.complexity or ONE), EPS.value) in (0, -1)
        return is_cover and box.trend(self.coarse, MODEL.value) == 1

    def rises_throughout(self) -> bool:
        """Beyond M too, if that can be shown with little work."""
        with suppress(Undecided), allowance(STEPS_IN_PASSING):
            return self.rises_up_to(FAST)
        return False

    def guess(self) -> Formula | None:
        known = N.names.union(self.valid.domain.parameters)
        landmarks = [g for g in nodes(self.b) if g.op in ("exp", "pow") and g.names <= known]
        found = locate(self.prover, self._side, landmarks, self.slack, order_only=True)
        return found.point if found and not varies(found.point) and is_definite(found.point) else None

    def _side(self, prover: Prover, point: Formula) -> int | None:
        """For guessing, a model without a penalty counts as too large."""
        if prover.signs(point - 1)[1] < 0:
            return -1
        verdict, stop = prover.examine(predicates.vanishes, self._at(point))
        return 1 if isinstance(stop, Undefined) else {Verdict.YES: -1, Verdict.NO: 1}.get(verdict)

    def parts_the_models(self, point: Formula) -> bool:
        """Whether the point is a frontier within 1..M, given that the remainder lasts at some model."""
        is_beyond_all = self.prover.decide(predicates.is_big_o, self.last, point) is Verdict.YES
        return self.rises_up_to(point / self.slack if is_beyond_all else self.last) and (
            is_beyond_all or self.lasts(point * self.slack)
        )
