"""The selector's choice."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

from growthcheck.present import document
from growthcheck.present.document import Fact, Line, Mark, Page, facts, line, math, page, quoted, table
from growthcheck.srm.answers.base import ScheduleAnswer


@dataclass(frozen=True)
class Row:
    """One model's best predictor, out of its `predictors`, and what the selector charges for it."""

    model: Hashable
    predictors: int
    predictor: int
    empirical_risk: float
    penalty: float
    risk_bound: float


@dataclass(frozen=True, kw_only=True, repr=False)
class Selection(ScheduleAnswer):
    """The choice of structural risk minimisation on n observations. Positions count from 0."""

    n: int
    model: Hashable
    predictor: int
    empirical_risk: float
    penalty: float
    risk_bound: float
    rows: tuple[Row, ...]

    def fields(self) -> dict[str, Any]:
        names = ("predictor", "empirical_risk", "penalty", "risk_bound")
        data = {name: getattr(self, name) for name in names}
        rows = [vars(row) | {"model": _name(row.model)} for row in self.rows]
        return {"n": self.n, "model": _name(self.model), **data, "rows": rows}

    def summary(self) -> Line:
        chosen = line("model ", quoted(self.model), f", predictor {self.predictor}")
        return line(chosen, f", risk bound {self.risk_bound:.4f}")

    def page(self) -> Page:
        rows = self.rows
        chosen = Fact("Selected", line("model ", quoted(self.model), f", predictor {self.predictor}"))
        total = (
            f"{self.risk_bound:.4f} = empirical risk {self.empirical_risk:.4f} + penalty {self.penalty:.4f}"
        )
        columns: list[document.Column] = [
            ("model", [quoted(row.model) for row in rows]),
            ("predictors", [str(row.predictors) for row in rows]),
            ("best", [str(row.predictor) for row in rows]),
            ("empirical risk", [f"{row.empirical_risk:.4f}" for row in rows]),
            ("penalty", [f"{row.penalty:.4f}" for row in rows]),
            ("risk bound", [f"{row.risk_bound:.4f}" for row in rows]),
            ("", [Mark("selected", "good") if row.model == self.model else None for row in rows]),
        ]
        bound = Fact("Risk bound", line(total, ", on ", math("n", "=", str(self.n)), " observations"))
        return page(facts(chosen, bound), table(columns, numeric=True))


def _name(model: Hashable) -> int | str:
    """A model's key as JSON can hold it."""
    return model if isinstance(model, int | str) else str(model)
