"""Conditions on parameters and on free letters."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Self

from growthcheck.formula.tree import INFINITY, ZERO, Formula, symbol
from growthcheck.formula.variables import SAMPLE_SIZE, Variable

MIRRORED = {"<": ">", "<=": ">=", "=": "=", "!=": "!=", ">=": "<=", ">": "<"}
"""Each relation as it reads with the sides swapped."""


@dataclass(frozen=True)
class Comparison:
    """`left relation right`, the relation being one of <, <=, =, !=, >=, >.

    The sides have values where the `guards` hold, which the rest of the region implies. A program that
    evaluates every comparison of a condition needs them; a reader does not.
    """

    left: Formula
    relation: str
    right: Formula
    guards: tuple["Comparison", ...] = ()

    @property
    def failing_gap(self) -> int:
        """A value of left − right at which the comparison is false."""
        return {"!=": 0, ">": -1, ">=": -1}.get(self.relation, 1)

    @property
    def sides(self) -> tuple[Formula, Formula]:
        return self.left, self.right

    @property
    def names(self) -> frozenset[str]:
        return self.left.names | self.right.names


@dataclass(frozen=True)
class Condition:
    """A union of regions, in each of which all of some comparisons hold."""

    regions: tuple[tuple[Comparison, ...], ...]


ALWAYS, NEVER = Condition(((),)), Condition(())


@dataclass(frozen=True)
class GrowthCondition:
    """`left = o(right)` or `left = O(right)`; the relation is o or O."""

    left: Formula
    relation: str
    right: Formula


@dataclass(frozen=True)
class Span:
    """The values of a letter that is optimised or solved for.

    The ends may hold n, parameters and free letters. `has_low` and `has_high` say which belong to it.
    """

    name: str
    low: Formula = ZERO
    high: Formula = INFINITY
    whole: bool = False
    has_low: bool = False
    has_high: bool = False

    def translated(self, change: Callable[[Formula], Formula]) -> Self:
        """The span after a change of letters."""
        name = change(symbol(self.name)).value
        return replace(self, name=name, low=change(self.low), high=change(self.high))


Symbols = tuple[tuple[str, Any], ...]
"""Names, each with what stands for it in SymPy."""


@dataclass(frozen=True)
class Domain:
    """Where the parameters range: all are positive but those in `real`, and all `assumptions` hold.

    The `free` letters are no parameters: each is any positive sequence such that the `bounds` hold for all
    large n, and the `orders` hold. `symbols` are the SymPy symbols in which the question was put, and in
    which it is answered.
    """

    parameters: tuple[str, ...] = ()
    real: frozenset[str] = frozenset()
    assumptions: tuple[Comparison, ...] = ()
    free: tuple[str, ...] = ()
    bounds: tuple[Comparison, ...] = ()
    orders: tuple[GrowthCondition, ...] = ()
    variable: Variable = SAMPLE_SIZE
    symbols: Symbols = field(default=(), compare=False)

    def bounded_by(self, more: Iterable[Comparison]) -> Self:
        return replace(self, bounds=tuple(dict.fromkeys((*self.bounds, *more))))

    def translated(self, change: Callable[[Formula], Formula]) -> Self:
        """The domain after a change of letters."""
        return replace(
            self,
            parameters=tuple(change(symbol(name)).value for name in self.parameters),
            real=frozenset(change(symbol(name)).value for name in self.real),
            assumptions=tuple(
                Comparison(change(c.left), c.relation, change(c.right)) for c in self.assumptions
            ),
            free=tuple(change(symbol(name)).value for name in self.free),
            bounds=tuple(Comparison(change(c.left), c.relation, change(c.right)) for c in self.bounds),
            orders=tuple(GrowthCondition(change(c.left), c.relation, change(c.right)) for c in self.orders),
        )
