"""The asymptotic answers about a schedule."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from growthcheck.answer import Answer, Verdict, symbolic
from growthcheck.asymptotics import Growth, Place
from growthcheck.formula.conditions import Condition
from growthcheck.formula.precision import cached_property
from growthcheck.formula.prose import Sentence
from growthcheck.formula.tree import Formula
from growthcheck.srm.inputs import Inputs


@dataclass(frozen=True, kw_only=True, repr=False)
class Report(Answer):
    """Whether the remainder vanishes and confidence tends to one, and at what rate.

    When δ is given alone, `vanishes`, `penalty` and `remainder` are None. `drivers` names the inputs
    that carry the numerator's leading order. `worst_model` is where a uniform analysis found the largest
    penalty.
    """

    source: Inputs = field(compare=False)
    scope: str
    vanishes: Verdict | None
    confidence_tends_to_one: Verdict
    delta_summable: Verdict
    delta: Growth
    numerator: Growth | None = None
    ratio: Growth | None = None
    penalty: Growth | None = None
    remainder: Growth | None = None
    vanishing_region: Condition | None = None
    drivers: tuple[str, ...] = ()
    worst_model: Place | None = None
    remarks: tuple[Sentence, ...] = ()
    find_uniform: Callable[[], Report | Sentence] | None = field(default=None, compare=False)

    @cached_property
    def all_models(self) -> Report | Sentence | None:
        """Beside a comparator: the report for the worst model, or why there is none."""
        return self.find_uniform() if self.find_uniform else None

    @property
    def uniform(self) -> Report | None:
        return self.all_models if isinstance(self.all_models, Report) else None

    @property
    def notes(self) -> tuple[str, ...]:
        missing = (self.all_models,) if isinstance(self.all_models, Sentence) else ()
        return tuple(map(str, self.remarks + missing))

    @property
    def vanishes_when(self) -> Any:
        return symbolic(self.vanishing_region, self.domain)

    @property
    def is_unknown(self) -> bool:
        verdicts = ((case.vanishes, case.confidence_tends_to_one) for case in self.cases or (self,))
        return any(Verdict.UNKNOWN in pair for pair in verdicts)

    def fields(self) -> dict[str, Any]:
        names = "vanishes confidence_tends_to_one delta_summable numerator ratio penalty remainder delta"
        data = {"scope": self.scope, "inputs": self.inputs}
        data |= {name: getattr(self, name) for name in [*names.split(), "uniform", "notes"]}
        return data | ({"vanishes_when": self.vanishing_region} if self.vanishing_region else {})


@dataclass(frozen=True, kw_only=True, repr=False)
class Balance(Answer):
    """The comparator that minimises `approx(m) + 2t`, that minimum, and how fast m may grow at all."""

    source: Inputs = field(compare=False)
    approx: Formula = field(compare=False)
    comparator: Growth
    excess_risk: Growth
    frontier: Growth | None
    limited_by_M: bool | None
    frontier_ends_at_M: bool = False
    remarks: tuple[Sentence, ...] = ()

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(map(str, self.remarks))

    @property
    def is_unknown(self) -> bool:
        return any(
            "unknown" in (c.excess_risk.relation, c.comparator.relation) for c in self.cases or (self,)
        )

    def fields(self) -> dict[str, Any]:
        names = ("inputs", "comparator", "excess_risk", "frontier", "limited_by_M", "notes")
        return {name: getattr(self, name) for name in names}


@dataclass(frozen=True, kw_only=True, repr=False)
class Check(Answer):
    """Whether a claim holds: `outcome` is right, loose, wrong, inconclusive, depends or unknown."""

    claim: Sentence = field(compare=False)
    outcome: str
    explanation: Sentence
    likely_slip: Sentence | None = None

    @property
    def reason(self) -> str:
        return str(self.explanation)

    @property
    def slip(self) -> str | None:
        return str(self.likely_slip) if self.likely_slip else None

    @property
    def is_unknown(self) -> bool:
        return any(case.outcome == "unknown" for case in self.cases or (self,))

    def fields(self) -> dict[str, Any]:
        return {"claim": self.claim, "outcome": self.outcome, "reason": self.reason, "slip": self.slip}
