"""The answers in numbers: the bound at one n, the sample size, and the selector's choice."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

from growthcheck.answer import Answer, Verdict, symbolic
from growthcheck.formula.prose import Sentence
from growthcheck.formula.tree import Formula


@dataclass(frozen=True, kw_only=True, repr=False)
class Bound(Answer):
    """The guarantee at one n, in certified decimals: `confidence` is rounded down, the rest up.

    `m` is the comparator, or without one a model whose penalty is the largest to the digits shown.
    `shares` holds the terms that add up to the numerator: ("M", log M) or ("weights", log 1/w), then
    ("K", log K) and ("delta", log 2/δ). Where K is replaced there is no numerator and there are no shares.
    `eps` is the radius of the cover, where that was optimised. A decimal may lie beyond the range of
    `float`, as in 9.576245e+301029995663.
    """

    n: int
    scope: str
    m: str
    numerator: str | None
    shares: tuple[tuple[str, str], ...]
    penalty: str
    remainder: str
    delta: str
    confidence: str
    trivial: bool
    eps: str | None = None

    def fields(self) -> dict[str, Any]:
        names = "inputs n scope m numerator shares penalty remainder delta confidence trivial eps"
        return {name: getattr(self, name) for name in names.split()} | {"shares": dict(self.shares) or None}


@dataclass(frozen=True, kw_only=True, repr=False)
class SampleSize(Answer):
    """From which n on the inputs are valid and the remainder stays at most `eps`.

    With the verdict yes, the least such n lies between 10 to the two powers in `log10_n0`, and `n0` is
    a proved one, or None if that is too large to write out. `least` says that n0 − 1 is proved to fail.
    With the verdict no, `tends_to` is the remainder's limit, if it has one. `reason` explains every
    answer other than a least n0.
    """

    eps: Formula
    verdict: Verdict
    n0: int | None = None
    least: bool | None = None
    log10_n0: tuple[str, str] | None = None
    tends_to: Formula | None = None
    reason: Sentence | None = field(default=None, compare=False)

    @property
    def limit(self) -> Any:
        return symbolic(self.tends_to, self.domain)

    @property
    def is_unknown(self) -> bool:
        return self.verdict is Verdict.UNKNOWN

    def fields(self) -> dict[str, Any]:
        data = {name: getattr(self, name) for name in ("inputs", "eps", "verdict", "n0", "least", "log10_n0")}
        return data | {"limit": self.tends_to, "reason": self.reason}


@dataclass(frozen=True, kw_only=True)
class Row:
    """One model's best predictor, out of its `predictors`, and what the selector charges for it."""

    model: Hashable
    predictors: int
    predictor: int
    empirical_risk: float
    penalty: float
    risk_bound: float


@dataclass(frozen=True, kw_only=True, repr=False)
class Selection(Answer):
    """The choice of structural risk minimisation on n observations. Positions count from 0."""

    n: int
    model: Hashable
    predictor: int
    empirical_risk: float
    penalty: float
    risk_bound: float
    rows: tuple[Row, ...]

    def fields(self) -> dict[str, Any]:
        data = {
            name: getattr(self, name) for name in ("predictor", "empirical_risk", "penalty", "risk_bound")
        }
        rows = [vars(row) | {"model": _name(row.model)} for row in self.rows]
        return {"n": self.n, "model": _name(self.model), **data, "rows": rows}


def _name(model: Hashable) -> int | str:
    """A model's key as JSON can hold it."""
    return model if isinstance(model, int | str) else str(model)
