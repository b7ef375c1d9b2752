"""The main question: the verdicts on a schedule, and what its report works out only on request."""

from dataclasses import replace
from functools import partial

from growthcheck.asymptotics import STEPS_PER_QUESTION, allowance
from growthcheck.errors import InputError
from growthcheck.formula.prose import Sentence, say
from growthcheck.srm.answers.explicit import Explicit
from growthcheck.srm.answers.report import Report
from growthcheck.srm.inputs import Inputs
from growthcheck.srm.questions.explicit import explicit_bound
from growthcheck.srm.questions.least_size import first_useful
from growthcheck.srm.questions.proof import proof
from growthcheck.srm.questions.verdicts import verdicts
from growthcheck.srm.slots import COMPARATOR
from growthcheck.srm.validity.free_letters import has_free_letters


def analyze(inputs: Inputs) -> Report:
    uniform = partial(_uniform, inputs) if inputs.comparator and inputs.kind else None
    report = verdicts(inputs)
    useful = None if has_free_letters(inputs) else partial(first_useful, inputs, report)
    return replace(_with_proof(report), find_uniform=uniform, find_useful=useful)


def _with_proof(report: Report) -> Report:
    return replace(report, find_explicit=partial(_explicit, report))


def _explicit(report: Report) -> Explicit | None:
    bound = explicit_bound(report)
    return bound and replace(bound, derive=partial(proof, report, bound))


def _uniform(inputs: Inputs) -> Report | Sentence:
    if inputs.M is None:
        return say("There is no worst model to report, since M is not given.")
    if any(inputs.record.is_left_free(g) for g in inputs.given if g.name == inputs.kind):
        return say("There is no worst model to report, since a free K is that of the comparator alone.")
    given = tuple(g for g in inputs.given if g.name != COMPARATOR.keyword)
    try:
        with allowance(2 * STEPS_PER_QUESTION):
            return _with_proof(verdicts(replace(inputs, given=given), all_models=True))
    except InputError as error:
        return say(
            f"There is no worst model to report, since the inputs are not valid on all of 1..M: {error}."
        )
