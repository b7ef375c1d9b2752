"""A schedule's inputs, with every name resolved, and the formulas that the theory makes of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from growthcheck.errors import InputError
from growthcheck.formula.conditions import Domain
from growthcheck.formula.prose import Given
from growthcheck.formula.tree import FREE_COMPARATOR, MODEL, NATURALS, ONE, Formula, log
from growthcheck.srm.penalties import FINITE, PENALTIES, REPLACEMENTS
from growthcheck.srm.penalties.record import EPS, Penalty, log_search
from growthcheck.srm.slots import COMPARATOR, DELTA, MODELS, RADIUS, WEIGHTS, Slot

SLOTS = {slot.keyword: slot for slot in (MODELS, FINITE, DELTA, COMPARATOR, WEIGHTS, *REPLACEMENTS)}
KEYWORDS = (*SLOTS, "let", "assume", "free")


@dataclass(frozen=True, kw_only=True)
class Inputs:
    """Formulas in n and the parameters; `complexity`, `weights` and `eps` may hold m as well.

    `kind` is the keyword of the penalty, and `complexity` its input; both are None when δ is given alone.
    Bounds are `at_most` and `at_least` nodes. `given` is what was read, `let` definitions included, and
    `meanings` maps each name that a later formula may use to its resolved formula.
    """

    delta: Formula
    M: Formula | None = None
    comparator: Formula | None = None
    weights: Formula | None = None
    kind: str | None = None
    complexity: Formula | None = None
    eps: Formula | None = None
    domain: Domain = field(default_factory=Domain)
    given: tuple[Given, ...] = ()
    meanings: tuple[tuple[str, Formula], ...] = ()

    @property
    def record(self) -> Penalty:
        return PENALTIES[self.kind] if self.kind else FINITE

    @property
    def filled(self) -> dict[Slot, Formula]:
        """The formula in each slot that has one."""
        slots = (DELTA, MODELS, COMPARATOR, WEIGHTS, self.record, RADIUS)
        return {slot: f for slot in slots if (f := getattr(self, slot.field))}

    def refilled(self, formulas: Mapping[Slot, Formula]) -> Self:
        changes: dict[str, Any] = {slot.field: f for slot, f in formulas.items()}
        return replace(self, **changes)

    @property
    def variables(self) -> frozenset[str]:
        """The names that are no parameters."""
        return NATURALS | self.record.variable.names if self.record.variable else NATURALS

    @property
    def letters(self) -> frozenset[str]:
        """The names that the inputs hold, as answers call them."""
        return frozenset(
            map(_as_shown, (name for f in self.filled.values() for name in f.names - MODEL.names))
        )

    @property
    def has_bounds(self) -> bool:
        """Whether some input is not given exactly."""
        return any(f.is_free for f in self.filled.values())

    @property
    def has_free_radius(self) -> bool:
        return self.record.variable == EPS and self.eps is None

    @property
    def eta(self) -> Formula:
        """The failure probability that model m is given."""
        return self.weights * self.delta if self.weights else self.delta / (self.M or ONE)

    @property
    def penalty(self) -> Formula:
        """The penalty in n and m, and in eps where that is left to be optimised."""
        assert self.complexity is not None
        b = self.record.formula(self.complexity, self.eta)
        return b.at(EPS, self.eps) if self.eps else b

    @property
    def numerator(self) -> Formula | None:
        """log(2MK/δ) in n and m, if the penalty counts predictors."""
        return log_search(self.complexity, self.eta) if self.complexity and self.record.is_count else None

    @property
    def shares(self) -> dict[str, Formula]:
        """The logarithms that, with log 2, add up to the numerator, if there is one."""
        if not (self.complexity and self.record.is_count):
            return {}
        search = {"weights": log(1 / self.weights)} if self.weights else {"M": log(self.M or ONE)}
        return search | {"K": log(self.complexity), "delta": log(1 / self.delta)}

    def refuse_free(self, call: str, way_out: str) -> None:
        """For a call that needs a number for each input."""
        if self.domain.free:
            letters = ", ".join(map(_as_shown, self.domain.free))
            verb = "are" if self.domain.free[1:] else "is"
            raise InputError(f"{call} needs a formula for each letter, and {letters} {verb} free; {way_out}")

    def require_a_model(self) -> None:
        if self.M is None and self.comparator is None:
            raise InputError("with weights and no M there is no worst model: give the comparator m, or M")


def _as_shown(name: str) -> str:
    return str(MODEL.value) if name == FREE_COMPARATOR.value else name
