"""Conditions on parameters."""

from dataclasses import dataclass

from growthcheck.formula.tree import Formula
from growthcheck.formula.variables import SAMPLE_SIZE, Variable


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
    def names(self) -> frozenset[str]:
        return self.left.names | self.right.names


@dataclass(frozen=True)
class Condition:
    """A union of regions, in each of which all of some comparisons hold."""

    regions: tuple[tuple[Comparison, ...], ...]


ALWAYS, NEVER = Condition(((),)), Condition(())


@dataclass(frozen=True)
class Domain:
    """Where the parameters range: all are positive but those in `real`, and all `assumptions` hold."""

    parameters: tuple[str, ...] = ()
    real: frozenset[str] = frozenset()
    assumptions: tuple[Comparison, ...] = ()
    variable: Variable = SAMPLE_SIZE
