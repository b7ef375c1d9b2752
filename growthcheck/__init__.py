"""Does the remainder of structural risk minimisation vanish, and at what rate?

Names are loaded on first use, so that `growthcheck --help` does not wait for the engine, nor the engine
for SymPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from growthcheck.errors import InputError

if TYPE_CHECKING:
    from growthcheck.answers.base import Answer, Verdict
    from growthcheck.answers.formulas import Growth, Ranking, Relation
    from growthcheck.answers.optima import Extremum
    from growthcheck.answers.solutions import Solution
    from growthcheck.api import (
        Schedule,
        analyze,
        check,
        compare,
        grade,
        maximize,
        minimize,
        order,
        parse,
        plot,
        rank,
        sheet,
        solve,
        verify,
    )
    from growthcheck.checking.answers import Check, Verification
    from growthcheck.formula.symbolic import m, n
    from growthcheck.grading.gradebook import Gradebook
    from growthcheck.grading.homework import Homework
    from growthcheck.srm.answers.balance import Balance
    from growthcheck.srm.answers.bound import Bound
    from growthcheck.srm.answers.report import Report
    from growthcheck.srm.answers.sample_size import SampleSize
    from growthcheck.srm.answers.selection import Selection
    from growthcheck.srm.questions.selector import select

__version__ = "0.1.0"
__all__ = [
    "Answer",
    "Balance",
    "Bound",
    "Check",
    "Extremum",
    "Gradebook",
    "Growth",
    "Homework",
    "InputError",
    "Ranking",
    "Relation",
    "Report",
    "SampleSize",
    "Schedule",
    "Selection",
    "Solution",
    "Verdict",
    "Verification",
    "analyze",
    "check",
    "compare",
    "grade",
    "m",
    "maximize",
    "minimize",
    "n",
    "order",
    "parse",
    "plot",
    "rank",
    "select",
    "sheet",
    "solve",
    "verify",
]

_HOMES = {
    "answers.base": "Answer Verdict",
    "answers.formulas": "Growth Ranking Relation",
    "answers.optima": "Extremum",
    "answers.solutions": "Solution",
    "api": "Schedule analyze check compare grade maximize minimize order parse plot rank sheet solve verify",
    "checking.answers": "Check Verification",
    "formula.symbolic": "m n",
    "grading.gradebook": "Gradebook",
    "grading.homework": "Homework",
    "srm.answers.balance": "Balance",
    "srm.answers.bound": "Bound",
    "srm.answers.report": "Report",
    "srm.answers.sample_size": "SampleSize",
    "srm.answers.selection": "Selection",
    "srm.questions.selector": "select",
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names.split():
            return globals().setdefault(name, getattr(import_module(f"{__name__}.{home}"), name))
    raise AttributeError(f"module '{__name__}' has no attribute '{name}'")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
