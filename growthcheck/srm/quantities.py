"""The quantities of a valid schedule as formulas in n: at the comparator, or at the worst model."""

from dataclasses import dataclass, replace
from typing import Self

from growthcheck.answers.base import Verdict
from growthcheck.asymptotics import (
    FAST,
    STEPS_PER_QUESTION,
    Optimum,
    Prover,
    Range,
    Undecided,
    allowance,
    attained,
    between,
    maximum,
    minimum,
    predicates,
    samples,
)
from growthcheck.errors import InputError
from growthcheck.formula.precision import cached_property
from growthcheck.formula.prose import Sentence
from growthcheck.formula.tree import MODEL, ONE, ZERO, Formula, N, call
from growthcheck.srm.inputs import Inputs
from growthcheck.srm.penalties.record import hoeffding
from growthcheck.srm.validity.audit import models
from growthcheck.srm.validity.large_n import RADII

ALL_MODELS = Range(MODEL.value, ONE, FAST, whole=True)
FARTHEST = call("floor", FAST)


@dataclass(frozen=True)
class Quantities:
    """`model` is the optimum over the models, if that was sought, and `obstacle` why it is only bounded."""

    delta: Formula
    numerator: Formula | None = None
    penalty: Formula | None = None
    model: Optimum | None = None
    obstacle: Sentence | None = None

    def at(self, comparator: Formula) -> Formula | None:
        """The model that the quantities are about, if it is known exactly."""
        if self.model is None:
            return comparator
        return self.model.place.point if self.model.place and self.model.place.is_certain else None

    @cached_property
    def of_the_bound(self) -> dict[str, Formula]:
        """Those that follow from one another, in that order."""
        counted = {"numerator": self.numerator, "ratio": self.numerator / N} if self.numerator else {}
        return counted | ({"penalty": self.penalty, "remainder": 2 * self.penalty} if self.penalty else {})

    def named(self, name: str) -> Formula:
        if name in ("delta", "confidence"):
            return self.delta if name == "delta" else 1 - self.delta
        if found := self.of_the_bound.get(name):
            return found
        why = (
            "K is replaced; speak of the penalty or the remainder" if self.penalty else "delta is given alone"
        )
        raise InputError(f"this schedule has no {name}, since {why}")

    def with_first(self, f: Formula) -> Self:
        """The quantities that follow from f as the numerator or, where there is none, as the penalty."""
        return (
            replace(self, numerator=f, penalty=hoeffding(f)) if self.numerator else replace(self, penalty=f)
        )


def ends_at(prover: Prover, last: Formula, valid: Inputs) -> bool:
    """Whether the model after the last would have no predictor."""
    following = attained(valid.complexity or ONE).at(MODEL, last + 1)
    return valid.record.is_count and prover.decide(predicates.is_less, following, ONE) is Verdict.YES


def radii(valid: Inputs) -> Range | None:
    """The range of the cover's radius, where that is to be optimised."""
    return RADII if valid.has_free_radius else None


def at_model(prover: Prover, f: Formula, model: Formula, valid: Inputs) -> Formula:
    f, radius = f.at(MODEL, model), radii(valid)
    return minimum(prover, f, radius).value if radius else f


def quantities(prover: Prover, valid: Inputs) -> Quantities:
    if valid.kind is None:
        return Quantities(valid.delta)
    valid.require_a_model()
    numerator = valid.numerator
    f, model, obstacle = numerator or valid.penalty, None, None
    try:
        with allowance(STEPS_PER_QUESTION * 2):
            if valid.comparator or not f.holds(MODEL):
                f = at_model(prover, f, valid.comparator or ONE, valid)
            else:
                model = maximum(prover, f, models(valid), radii(valid))
                f = model.value
    except Undecided as stop:
        # Any model bounds the worst from below, which may be enough for a no.
        tried = [ZERO] * 2 if radii(valid) else [f.at(MODEL, x) for x in samples(models(valid))]
        f, obstacle = between(call("max", *tried), FAST, f), stop.reason
    return Quantities(valid.delta, numerator, model=model, obstacle=obstacle).with_first(f)
