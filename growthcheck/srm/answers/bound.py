"""The guarantee at one n."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from growthcheck.formula.tree import MODEL, number
from growthcheck.present.document import Column, Line, Mark, Page, line, math, notes, page, table
from growthcheck.srm.answers.base import ScheduleAnswer

SHARES = {"M": "log M", "weights": "log(1/w)", "K": "log K", "delta": "log(2/δ)"}
_ROUNDING = "The numbers are certified: confidence is rounded down, and all else up."


@dataclass(frozen=True, kw_only=True, repr=False)
class Bound(ScheduleAnswer):
    """The guarantee at one n, in certified decimals: `confidence` is rounded down, the rest up.

    `m` is the comparator, or without one a model whose penalty is the largest to the digits shown.
    `shares` holds the terms that add up to the numerator: ("M", log M) or ("weights", log 1/w), then
    ("K", log K) and ("delta", log 2/δ). Where K is replaced there is no numerator and there are no shares.
    `eps` is a radius of the cover that is best to those digits, where that was optimised. A decimal may lie
    beyond the range of `float`, as in 9.576245e+301029995663.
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

    def summary(self) -> Line:
        at = math("n", "=", number(self.n))
        return line("at ", at, f" remainder ≤ {self.remainder}, confidence ≥ {self.confidence}")

    def page(self) -> Page:
        return _tables([self])

    @classmethod
    def joint_page(cls, answers: Sequence[Self], *, steps: bool) -> Page:
        return _tables(answers)


def _tables(bounds: Sequence[Bound]) -> Page:
    """One row for each n, of one schedule."""
    first = bounds[0]
    model_matters = first.scope != "uniform" or any(given.formula.holds(MODEL) for given in first.given)
    model = line("worst " if first.scope == "uniform" else None, math("m"))
    sizes = math("n"), [number(bound.n) for bound in bounds]
    columns: list[Column] = [
        sizes,
        (model, [bound.m for bound in bounds if model_matters]),
        (line("best ", math("ε")), [bound.eps for bound in bounds]),
        (line("penalty ", first.letter("t")), [bound.penalty for bound in bounds]),
        (line("remainder ", 2 * first.letter("t")), [bound.remainder for bound in bounds]),
        ("confidence", [bound.confidence for bound in bounds]),
        ("", [Mark("trivial", "bad") if bound.trivial else None for bound in bounds]),
    ]
    shares: list[Column] = [
        (line("+ " if i else "= ", math(SHARES[name])), [bound.shares[i][1] for bound in bounds])
        for i, (name, _) in enumerate(first.shares)
    ]
    is_searched = first.eps is not None or (model_matters and first.scope == "uniform")
    numerators = "numerator", [bound.numerator for bound in bounds]
    return page(
        table(columns, numeric=True),
        table([sizes, numerators, *shares], numeric=True) if shares else None,
        notes(_caveats(bounds, is_searched=is_searched)),
    )


def _caveats(bounds: Sequence[Bound], *, is_searched: bool) -> list[str]:
    found = []
    if any(bound.trivial for bound in bounds):
        found.append("A trivial bound has a remainder of 1 or more, which says nothing of a risk in [0, 1].")
    if any(given.relation != "=" for given in bounds[0].given):
        found.append("Inputs that are bounds are taken at their worst.")
    if is_searched:
        found.append("Worst and best mean to the digits of the penalty: the exact optimum may lie elsewhere.")
    return [*found, _ROUNDING]
