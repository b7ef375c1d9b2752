"""Growth conditions on free letters, as plain data and in words."""

from collections.abc import Sequence
from typing import Any

from growthcheck.answers.echo import order_statement
from growthcheck.formula.conditions import GrowthCondition
from growthcheck.present.document import Line, joined


def condition_fields(conditions: Sequence[GrowthCondition], are: str | None) -> dict[str, Any]:
    """Conditions that are exact in some cases only are still sufficient in all."""
    kind = None if not conditions else "exact" if are == "exact" else "sufficient"
    return {"conditions": conditions, "conditions_are": kind}


def connective(are: str | None) -> str:
    return "iff" if are == "exact" else "if"


def all_of(conditions: Sequence[GrowthCondition]) -> Line:
    *others, last = map(order_statement, conditions) if conditions else [None]
    return joined(" and ", (joined(", ", others), last))
