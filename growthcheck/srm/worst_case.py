"""A schedule on a box of n: whether its inputs are valid there, and its remainder at their worst."""

from contextlib import suppress
from typing import NamedTuple

from flint import arb

from growthcheck.asymptotics import STEPS_PER_QUESTION, Undecided, allowance, sole_prover
from growthcheck.certified.box import Box
from growthcheck.certified.extremum import Goal, Peak, integer_peak, unit_peak, unit_range
from growthcheck.certified.intervals import NEG_INF, Interval, around
from growthcheck.certified.values import Value, range_of
from growthcheck.certified.work import Unable, Undefined
from growthcheck.certified.worst_ends import BOUNDS, replace, worst_choices
from growthcheck.formula import tree
from growthcheck.formula.tree import MODEL, ONE, Formula, call
from growthcheck.srm.inputs import Inputs
from growthcheck.srm.penalties.record import EPS
from growthcheck.srm.slots import DELTA, MODELS, WEIGHTS, Slot
from growthcheck.srm.validity import given_n
from growthcheck.srm.validity.given_n import all_models, last_model
from growthcheck.srm.validity.large_n import validated
from growthcheck.srm.validity.rules import Rule

SADDLE_ROUNDS = 4
FIRST_RADIUS = around(arb((1, -10)))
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
        self.penalty = self.at_comparator(penalty_with(inputs, self._at_bound))
        self.requirements = given_n.requirements(inputs, model or inputs.comparator, self.penalty)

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
        lone = {slot: f.op for slot, f in _lone_bounds(inputs).items()}
        is_uniform = self.comparator is None
        is_endless = lone.get(MODELS) == "at_least" and (not is_uniform or _is_always_valid(inputs))
        if is_endless and is_uniform and inputs.weights:
            return "there is no last model, and the weights tend to 0; give m, or an upper bound on M"
        if lone.get(WEIGHTS) == "at_most":
            return "the weights are bounded only from above, so they may be near 0; give their values"
        if lone.get(DELTA) == "at_most":
            return "delta is bounded only from above, so it may be as small as one likes; give its value"
        if is_endless and inputs.weights is None:
            return "M is bounded only from below; give its value or an upper bound"
        if lone.get(inputs.record) == "at_least" and not inputs.record.saturates:
            return f"{inputs.kind} is bounded only from below; give its value or an upper bound"
        return None

    def is_valid(self, box: Box) -> bool | None:
        """True if the worst schedule is valid, and False if none is."""
        for rule in self.requirements:
            try:
                verdict = self.meets(box, rule)
            except Undefined:
                verdict = False
            if not verdict:
                return False if verdict is False and self.none_meets(box, rule) else None
        return True

    def meets(self, box: Box, rule: Rule, choices: dict[Formula, Formula] | None = None) -> bool | None:
        """Whether a rule holds with the plain bounds attained, and these choices for others."""

        def chosen(f: Formula) -> Formula:
            return replace(replace(f, self._narrowed), choices or {})

        rule = rule._replace(smaller=chosen(rule.smaller), larger=chosen(rule.larger))
        return given_n.meets(box, rule, self.inputs.M and chosen(self.inputs.M))

    def none_meets(self, box: Box, rule: Rule) -> bool:
        """Whether a rule that fails at the bounds is shown to fail with fewer models too."""
        if self.inputs.M is None or not self.inputs.M.is_free:
            return True
        try:
            return given_n.meets(box, rule, ONE) is False
        except Unable as error:
            return isinstance(error, Undefined) and not (rule.smaller.is_free or rule.larger.is_free)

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
        try:
            peak = self._saddle(box, f, goal) if optimise else self._over_models(box, f, goal)
        except Undefined:
            if optimise:  # Another radius may have a value.
                raise Unable from None
            raise
        if choices and not self._can_all_be_chosen(box, choices):
            peak = Peak(Interval(NEG_INF, peak.height.hi), peak.box, False)
        return Worst(peak, choices)

    def _over_models(self, box: Box, f: Formula, goal: Goal) -> Peak:
        last = last_model(box, self.inputs.M) if f.holds(MODEL) else ONE
        return integer_peak(box, f, MODEL.value, last, goal)

    def _saddle(self, box: Box, f: Formula, goal: Goal) -> Peak:
        """max over m of min over eps lies above that of one model, and below that with one eps for all."""
        place = box.where(EPS.value, FIRST_RADIUS, whole=False)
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
        """Whether the worst ends make a valid schedule, of which the worst model is still a model."""
        M = self.inputs.M
        if (
            M
            and self.comparator is None
            and self.penalty.holds(MODEL)
            and last_model(box, replace(M, choices)) != last_model(box, M)
        ):
            return False
        with suppress(Unable):
            return all(self.meets(box, rule, choices) for rule in self.requirements)
        return False


def _lone_bounds(inputs: Inputs) -> dict[Slot, Formula]:
    """The inputs that are bounds, and that no other input names."""
    filled = inputs.filled
    parts = [node for f in filled.values() if f.is_free for node in tree.nodes(f)]
    return {slot: f for slot, f in filled.items() if f.op in BOUNDS and parts.count(f) == 1}


def _plainly_worst(inputs: Inputs) -> dict[Formula, Formula]:
    """A lone bound on the side towards which the penalty rises needs no search."""
    lone = _lone_bounds(inputs) if inputs.record.trend else {}
    return {f: f.args[0] for slot, f in lone.items() if f.op == _WORST_SIDE.get(slot.trend)}


def are_bounds_worst(inputs: Inputs) -> bool:
    """Whether every input that is not exact is bounded on the side towards which the penalty rises."""
    worst = _plainly_worst(inputs)
    return not any(replace(f, worst).is_free for f in inputs.filled.values() if f.op != "fixed")


def _is_always_valid(inputs: Inputs) -> bool:
    """Whether no rule has to be assumed, so that none limits the number of models."""
    with suppress(Undecided), allowance(STEPS_PER_QUESTION):
        return not validated(sole_prover(inputs.domain), inputs).remarks
    return False


def _among_the_models(inputs: Inputs) -> dict[Formula, Formula]:
    """A comparator that is only bounded is still at most M."""
    m, M = inputs.comparator, inputs.M
    if m is None or M is None or m.op not in BOUNDS or m in tree.nodes(M):
        return {}
    stated, implied = m.args
    return {m: call(m.op, call("min", stated, M), implied) if m.op == "at_most" else call(m.op, stated, M)}


def penalty_with(inputs: Inputs, choices: dict[Formula, Formula]) -> Formula:
    """The penalty with these sequences for the bounds in its own input."""
    complexity = replace(inputs.filled[inputs.record], choices)
    if inputs.has_free_radius:
        # A formula such as log(1/2eps) is meant for small radii, but no cover has fewer than one member.
        complexity = call("max", complexity, inputs.record.least)
    return inputs.refilled({inputs.record: complexity}).penalty
