"""A schedule's inputs, with every name resolved."""

from dataclasses import dataclass, field

from growthcheck.formula.conditions import Domain
from growthcheck.formula.prose import Given
from growthcheck.formula.tree import Formula


@dataclass(frozen=True, kw_only=True)
class Inputs:
    """Formulas in n and the parameters; `complexity`, `weights` and `eps` may hold m as well.

    `kind` is K or the name of its replacement, and `complexity` its formula; both are None when δ is
    given alone. A `log_cover` may hold the symbol eps unless `eps` fixes it, and a `deviation` holds eta.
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
