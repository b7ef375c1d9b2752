"""A schedule on a box of n: whether its inputs are valid there, and its remainder at their worst."""

from typing import NamedTuple

from growthcheck.certified.box import Box
from growthcheck.certified.extremum import Goal, Peak, integer_peak, unit_peak, unit_range
from growthcheck.certified.intervals import NEG_INF, Interval, around
from growthcheck.certified.order import is_at_most
from growthcheck.certified.values import Value, range_of
from growthcheck.certified.worst_ends import BOUNDS, replace, worst_choices
from growthcheck.formula import tree
from growthcheck.formula.tree import INFINITY, MODEL, ONE, Formula, call
from growthcheck.srm.inputs import Inputs
from growthcheck.srm.penalties.record import EPS
from growthcheck.srm.validity import given_n
from growthcheck.srm.validity.given_n import TRIAL_RADIUS, all_models, last_model

SADDLE_ROUNDS = 4
_WORST_SIDE = {1: "at_most", -1: "at_least"}


class Worst(NamedTuple):
    """A peak, and the sequences that were chosen for the bounds to reach it."""

    peak: Peak
    choices: dict[Formula, Formula]


class Guarantee:
    """The formulas of a schedule, made ready for numbers. `model` overrides the comparator.

    The names in `unknowns` get their values from each box.
    """

    def __init__(
        self, inputs: Inputs, model: Formula | None = None, unknowns: frozenset[str] = frozenset()
    ) -> None:
        given_n.refuse_symbolic(inputs, unknowns)
        if model is None:
            inputs.require_a_model()
        self.inputs = inputs
        self._at_bound = _plainly_worst(inputs)
        self._narrowed = self._at_bound | _among_the_models(inputs)
        self.comparator = model or (inputs.comparator and replace(inputs.comparator, self._narrowed))
        self.penalty = self.at_comparator(_penalty(inputs, self._at_bound))
        self.requirements = [
            r._replace(smaller=self.at_comparator(r.smaller), larger=self.at_comparator(r.larger))
            for r in given_n.requirements(inputs, self.comparator, self.penalty)
        ]

    def at_comparator(self, f: Formula) -> Formula:
        f = replace(f, self._narrowed)
        return f if self.comparator is None else f.at(MODEL, self.comparator)

    def attained(self) -> Inputs:
        """The inputs with their plain bounds attained."""
        return self.inputs.refilled(
            {slot: replace(f, self._at_bound) for slot, f in self.inputs.filled.items()}
        )

    def unbounded(self) -> str | None:
        """Why the penalty has no upper bound at any n, if the inputs allow that on their face."""
        inputs = self.inputs
        if not inputs.record.trend:
            return None
        if self.comparator is None and inputs.weights and inputs.M and inputs.M.op == "at_least":
            return "there is no last model, and the weights tend to 0; give m, or an upper bound on M"
        if inputs.weights is not None and inputs.weights.op == "at_most":
            return "the weights are bounded only from above, so they may be near 0; give their values"
        if inputs.delta.op == "at_most":
            return "delta is bounded only from above, so it may be as small as one likes; give its value"
        if inputs.M is not None and inputs.M.op == "at_least" and inputs.weights is None:
            return "M is bounded only from below; give its value or an upper bound"
        if inputs.filled[inputs.record].op == "at_least" and not inputs.record.saturates:
            return f"{inputs.kind} is bounded only from below; give its value or an upper bound"
        return None

    def is_valid(self, box: Box) -> bool | None:
        for rule in self.requirements:
            if not (verdict := given_n.meets(box, rule, self.inputs.M)):
                return verdict
        return True

    def worst(self, box: Box, f: Formula, goal: Goal, eps: Value | None = None) -> Worst:
        """The largest that f, which rises with the penalty, can be for any model and any sequence allowed.

        A free eps is chosen to make that least, unless it is given.
        """
        if eps is not None:
            box = box.where(EPS.value, eps, whole=False)
        optimise = self.inputs.has_free_radius and eps is None
        choices = {}
        if f.is_free:
            wide = all_models(box, self.inputs.M) if f.holds(MODEL) else box
            choices = worst_choices(unit_range(wide, EPS.value) if optimise else wide, f)
            f = replace(f, choices)
        peak = self._saddle(box, f, goal) if optimise else self._over_models(box, f, goal)
        if choices and not self._can_all_be_chosen(box, choices):
            peak = Peak(Interval(NEG_INF, peak.height.hi), peak.box, False)
        return Worst(peak, choices)

    def _over_models(self, box: Box, f: Formula, goal: Goal) -> Peak:
        last = last_model(box, self.inputs.M) if f.holds(MODEL) else ONE
        return integer_peak(box, f, MODEL.value, last, goal)

    def _saddle(self, box: Box, f: Formula, goal: Goal) -> Peak:
        """max over m of min over eps lies above that of one model, and below that with one eps for all."""
        place = box.where(EPS.value, TRIAL_RADIUS, whole=False)
        model = self._over_models(place, f, goal).box
        for _ in range(SADDLE_ROUNDS):
            trough = unit_peak(model, -f, EPS.value, lambda at, top: goal(around(-top), -at.lo))
            crest = self._over_models(trough.box, f, goal)
            height = Interval(-trough.height.hi, crest.height.hi)
            is_met = goal(around(height.lo), height.hi)
            if is_met or range_of(crest.box(MODEL)).lo == range_of(model(MODEL)).lo:
                break
            model = crest.box
        return Peak(height, crest.box, False)

    def _can_all_be_chosen(self, box: Box, choices: dict[Formula, Formula]) -> bool:
        """Whether the worst ends fit together: the comparator or the worst model must still be a model."""
        M = self.inputs.M
        if M is None:
            return True
        chosen = replace(M, choices)
        chosen = replace(chosen, worst_choices(box, chosen))
        if self.comparator is None:
            return not self.penalty.holds(MODEL) or chosen == last_model(box, self.inputs.M)
        return chosen == INFINITY or is_at_most(box, replace(self.comparator, choices), chosen)


def _plainly_worst(inputs: Inputs) -> dict[Formula, Formula]:
    """A bound on the side towards which the penalty rises needs no search, unless it occurs twice."""
    if not inputs.record.trend:
        return {}
    filled = inputs.filled
    parts = [node for f in filled.values() if f.is_free for node in tree.nodes(f)]
    return {
        f: f.args[0]
        for slot, f in filled.items()
        if f.op == _WORST_SIDE.get(slot.trend) and parts.count(f) == 1
    }


def _among_the_models(inputs: Inputs) -> dict[Formula, Formula]:
    """A comparator that is only bounded is still at most M."""
    m, M = inputs.comparator, inputs.M
    if m is None or M is None or m.op not in BOUNDS or m in tree.nodes(M):
        return {}
    stated, implied = m.args
    return {m: call(m.op, call("min", stated, M), implied) if m.op == "at_most" else call(m.op, stated, M)}


def _penalty(inputs: Inputs, choices: dict[Formula, Formula]) -> Formula:
    complexity = replace(inputs.filled[inputs.record], choices)
    if inputs.has_free_radius:
        # A formula such as log(1/2eps) is meant for small radii, but no cover has fewer than one member.
        complexity = call("max", complexity, inputs.record.least)
    return inputs.refilled({inputs.record: complexity}).penalty
