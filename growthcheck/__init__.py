"""Does the remainder of structural risk minimisation vanish, and at what rate?

Names are loaded on first use, so that `growthcheck --help` does not wait for the engine, nor the engine
for SymPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from growthcheck.answer import Answer, Verdict
from growthcheck.errors import InputError

if TYPE_CHECKING:
    from growthcheck.api import Schedule, analyze, compare, order, parse, plot, rank, verify
    from growthcheck.asymptotics import Growth, Ranking, Relation
    from growthcheck.formula.symbolic import m, n
    from growthcheck.srm.answers import Balance, Check, Report
    from growthcheck.srm.exercises import Verification
    from growthcheck.srm.numeric_answers import Bound, SampleSize, Selection
    from growthcheck.srm.selector import select

__version__ = "0.1.0"
__all__ = [
    "Answer",
    "Balance",
    "Bound",
    "Check",
    "Growth",
    "InputError",
    "Ranking",
    "Relation",
    "Report",
    "SampleSize",
    "Schedule",
    "Selection",
    "Verdict",
    "Verification",
    "analyze",
    "compare",
    "m",
    "n",
    "order",
    "parse",
    "plot",
    "rank",
    "select",
    "verify",
]

_HOMES = {
    "api": "Schedule analyze compare order parse plot rank verify",
    "asymptotics": "Growth Ranking Relation",
    "formula.symbolic": "m n",
    "srm.answers": "Balance Check Report",
    "srm.exercises": "Verification",
    "srm.numeric_answers": "Bound SampleSize Selection",
    "srm.selector": "select",
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names.split():
            return globals().setdefault(name, getattr(import_module(f"{__name__}.{home}"), name))
    raise AttributeError(f"module '{__name__}' has no attribute '{name}'")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


def _render(answer: Answer, format: str, steps: bool) -> str:
    from growthcheck.present.formats import render

    return render([answer], format, steps=steps)


Answer.render = _render
