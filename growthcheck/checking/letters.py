"""The letters that a report brings for one model: w for its weight, d for its VC dimension, and the like.

A claim that uses one means what the report does, and not a new parameter.
"""

from dataclasses import replace

from growthcheck.answers.letters import own_letter, taken_letters
from growthcheck.checking.naming import PENALTY
from growthcheck.formula.conditions import Span
from growthcheck.formula.tree import MODEL, ONE, Formula, N
from growthcheck.srm.gauges import plainly_worst_model
from growthcheck.srm.inputs import Inputs
from growthcheck.srm.penalties.record import ETA


def model_letters(schedule: Inputs) -> dict[str, Formula]:
    """Each letter as the schedule's report writes it, with its formula in n and m."""
    record, taken = schedule.record, taken_letters(schedule.given, schedule.domain)
    usual = {"w": schedule.weights} if schedule.weights else {}
    if schedule.complexity and not record.is_count:
        is_own_bound = record.variable == ETA
        usual |= {record.letter: PENALTY if is_own_bound else schedule.complexity, ETA.value: schedule.eta}
        usual |= {"d_VC": schedule.complexity} if record.letter == "d" else {}
        taken -= ETA.names if is_own_bound else frozenset()
    # The second choice for w is w_m, which would take the place of the user's own w.
    return {own_letter(x, taken).value: f for x, f in usual.items() if not (x == "w" and x in taken)}


def worst_model(schedule: Inputs) -> Formula | None:
    """The first or the last model, if the complexity and the weight both make that one the worst."""
    drivers = (schedule.complexity or ONE, 1 / (schedule.weights or ONE))
    sizes = Span(N.value, ONE, whole=True)
    models = {
        plainly_worst_model(replace(schedule, complexity=f, weights=None), sizes, schedule.domain.real)
        for f in drivers
        if f.holds(MODEL)
    }
    return models.pop() if len(models) == 1 else None
