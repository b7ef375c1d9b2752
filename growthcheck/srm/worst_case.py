"""A schedule on a box of n: whether its inputs are valid there, and its remainder at their worst."""

from __future__ import annotations

import dataclasses
from contextlib import suppress
from typing import NamedTuple

from flint import arb

from growthcheck.certified.box import Box
from growthcheck.certified.extremum import Goal, Peak, from_one_to, integer_peak, unit_peak, unit_range
from growthcheck.certified.intervals import NEG_INF, Interval, around
from growthcheck.certified.order import is_at_most, is_below
from growthcheck.certified.values import Value, range_of
from growthcheck.certified.work import Unable
from growthcheck.certified.worst_ends import BOUNDS, replace, worst_choices
from growthcheck.errors import InputError
from growthcheck.formula import tree
from growthcheck.formula.tree import INFINITY, MODEL, ONE, Formula, call, difference
from growthcheck.srm import penalties
from growthcheck.srm.inputs import Inputs
from growthcheck.srm.requirements import Requirement, refuse_symbolic, requirements

SADDLE_ROUNDS = 4
# The radius at which a log cover is first looked at, and checked not to be negative.
TRIAL_RADIUS = around(arb((1, -10)))


class Worst(NamedTuple):
    """A peak, and the sequences that were chosen for the bounds to reach it."""

    peak: Peak
    choices: dict[Formula, Formula]


class Guarantee:
    """The formulas of a schedule, made ready for numbers. `model` overrides the comparator."""

    def __init__(self, inputs: Inputs, model: Formula | None = None) -> None:
        refuse_symbolic(inputs)
        if inputs.M is None and inputs.comparator is None and model is None:
            raise InputError("with weights and no M there is no worst model: give the comparator m, or M")
        self.inputs = inputs
        self._at_bound = _plainly_worst(inputs)
        self._narrowed = self._at_bound | _among_the_models(inputs)
        self.comparator = model or (inputs.comparator and replace(inputs.comparator, self._narrowed))
        self.penalty = self.at_comparator(_penalty(inputs, self._at_bound))
        self.requirements = [
            r._replace(smaller=self.at_comparator(r.smaller), larger=self.at_comparator(r.larger))
            for r in requirements(inputs, self.comparator, self.penalty)
        ]

    def at_comparator(self, f: Formula) -> Formula:
        f = replace(f, self._narrowed)
        return f if self.comparator is None else f.at(MODEL, self.comparator)

    def attained(self) -> Inputs:
        """The inputs with their plain bounds attained."""
        inputs, chosen = self.inputs, self._at_bound
        return dataclasses.replace(
            inputs,
            complexity=inputs.complexity and replace(inputs.complexity, chosen),
            M=inputs.M and replace(inputs.M, chosen),
            delta=replace(inputs.delta, chosen),
        )

    @property
    def has_free_eps(self) -> bool:
        return "eps" in self.penalty.names

    def unbounded(self) -> str | None:
        """Why the penalty has no upper bound at any n, if the inputs allow that on their face."""
        inputs = self.inputs
        if inputs.kind == "deviation":
            return None
        if self.comparator is None and inputs.weights and inputs.M and inputs.M.op == "at_least":
            return "there is no last model, and the weights tend to 0; give m, or an upper bound on M"
        if inputs.weights is not None and inputs.weights.op == "at_most":
            return "the weights are bounded only from above, so they may be near 0; give their values"
        if inputs.delta.op == "at_most":
            return "delta is bounded only from above, so it may be as small as one likes; give its value"
        if inputs.M is not None and inputs.M.op == "at_least" and inputs.weights is None:
            return "M is bounded only from below; give its value or an upper bound"
        if inputs.complexity is not None and inputs.complexity.op == "at_least" and inputs.kind != "vc":
            return f"{inputs.kind} is bounded only from below; give its value or an upper bound"
        return None

    def meets(self, box: Box, requirement: Requirement) -> bool | None:
        """Whether a requirement holds throughout the box, for every model; or fails; or neither is shown.

        It is enough that some sequence within the bounds meets it. Raises Unable if it has no value.
        """
        smaller, larger = requirement.smaller, requirement.larger
        names = smaller.names | larger.names
        if "eps" in names:
            box = box.where("eps", TRIAL_RADIUS, whole=False)
        models = self._all_models(box) if "m" in names else box
        if smaller.is_free or larger.is_free:
            choices = worst_choices(models, larger - smaller)
            smaller, larger = replace(smaller, choices), replace(larger, choices)
        if larger == INFINITY:
            return True
        holds, fails = (is_below, is_at_most) if requirement.strict else (is_at_most, is_below)
        if "m" not in names:
            return True if holds(box, smaller, larger) else False if fails(box, larger, smaller) else None
        with suppress(Unable):
            if holds(models, smaller, larger):
                return True
        excess = integer_peak(
            box, difference(smaller, larger), "m", self._last_model(box), _sign_is_known
        ).height
        if excess.hi < 0 or (excess.hi <= 0 and not requirement.strict):
            return True
        return False if excess.lo > 0 or (excess.lo >= 0 and requirement.strict) else None

    def is_valid(self, box: Box) -> bool | None:
        for requirement in self.requirements:
            if not (verdict := self.meets(box, requirement)):
                return verdict
        return True

    def _last_model(self, box: Box) -> Formula:
        M = self.inputs.M
        assert M is not None
        return replace(M, worst_choices(box, M))

    def _all_models(self, box: Box) -> Box:
        return from_one_to(box, "m", box(self._last_model(box)))

    def worst(self, box: Box, f: Formula, goal: Goal, eps: Value | None = None) -> Worst:
        """The largest that f, which rises with the penalty, can be for any model and any sequence allowed.

        A free eps is chosen to make that least, unless it is given.
        """
        if eps is not None:
            box = box.where("eps", eps, whole=False)
        optimise = self.has_free_eps and eps is None
        choices = {}
        if f.is_free:
            wide = self._all_models(box) if f.holds(MODEL) else box
            choices = worst_choices(unit_range(wide, "eps") if optimise else wide, f)
            f = replace(f, choices)
        peak = self._saddle(box, f, goal) if optimise else self._over_models(box, f, goal)
        if choices and not self._can_all_be_chosen(box, choices):
            peak = Peak(Interval(NEG_INF, peak.height.hi), peak.box, False)
        return Worst(peak, choices)

    def _over_models(self, box: Box, f: Formula, goal: Goal) -> Peak:
        last = self._last_model(box) if f.holds(MODEL) else ONE
        return integer_peak(box, f, "m", last, goal)

    def _saddle(self, box: Box, f: Formula, goal: Goal) -> Peak:
        """max over m of min over eps lies above that of one model, and below that with one eps for all."""
        place = box.where("eps", TRIAL_RADIUS, whole=False)
        model = self._over_models(place, f, goal).box
        for _ in range(SADDLE_ROUNDS):
            trough = unit_peak(model, -f, "eps", lambda at, top: goal(around(-top), -at.lo))
            crest = self._over_models(trough.box, f, goal)
            height = Interval(-trough.height.hi, crest.height.hi)
            if (
                goal(around(height.lo), height.hi)
                or range_of(crest.box(MODEL)).lo == range_of(model(MODEL)).lo
            ):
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
            return not self.penalty.holds(MODEL) or chosen == self._last_model(box)
        return chosen == INFINITY or is_at_most(box, replace(self.comparator, choices), chosen)


def _sign_is_known(at: Interval, top: arb) -> bool:
    return bool(top < 0 or at.hi > 0)


def _plainly_worst(inputs: Inputs) -> dict[Formula, Formula]:
    """The penalties rise with the complexity and M and fall with δ, so such bounds need no search."""
    if inputs.kind == "deviation":
        return {}
    formulas = (inputs.complexity, inputs.M, inputs.delta, inputs.comparator, inputs.weights)
    parts = [node for f in formulas if f is not None and f.is_free for node in tree.nodes(f)]
    return {
        f: f.args[0]
        for f, op in zip(formulas, ("at_most", "at_most", "at_least"), strict=False)
        if f is not None and f.op == op and parts.count(f) == 1
    }


def _among_the_models(inputs: Inputs) -> dict[Formula, Formula]:
    """A comparator that is only bounded is still at most M."""
    m, M = inputs.comparator, inputs.M
    if m is None or M is None or m.op not in BOUNDS or m in tree.nodes(M):
        return {}
    stated, implied = m.args
    return {m: call(m.op, call("min", stated, M), implied) if m.op == "at_most" else call(m.op, stated, M)}


def _penalty(inputs: Inputs, choices: dict[Formula, Formula]) -> Formula:
    """The penalty in the form that ball arithmetic needs."""
    assert inputs.complexity is not None
    complexity = replace(inputs.complexity, choices)
    if inputs.kind == "log_cover" and inputs.eps is None:
        # A formula such as log(1/2eps) is meant for small radii, but no cover has fewer than one member.
        complexity = call("max", complexity, 0)
    return penalties.penalty(dataclasses.replace(inputs, complexity=complexity))
