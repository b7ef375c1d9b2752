"""Does the remainder of structural risk minimisation vanish, and at what rate?"""

from typing import TYPE_CHECKING, Any

from growthcheck.answer import Verdict
from growthcheck.api import Schedule, analyze, compare, order, parse, rank
from growthcheck.asymptotics.answers import Growth, Ranking, Relation
from growthcheck.errors import InputError
from growthcheck.srm.answers import Balance, Check, Report
from growthcheck.srm.numeric_answers import Bound, SampleSize, Selection
from growthcheck.srm.selector import select

if TYPE_CHECKING:
    from growthcheck.formula.symbolic import m, n

__all__ = [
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
    "analyze",
    "compare",
    "m",
    "n",
    "order",
    "parse",
    "rank",
    "select",
]


def __getattr__(name: str) -> Any:
    """The symbols n and m, which alone need SymPy at import."""
    if name not in ("n", "m"):
        raise AttributeError(f"module 'growthcheck' has no attribute '{name}'")
    from growthcheck.formula import symbolic

    return getattr(symbolic, name)
