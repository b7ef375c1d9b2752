"""Conditions on parameters."""

from dataclasses import dataclass

from growthcheck.formula.tree import Formula
from growthcheck.formula.variables import SAMPLE_SIZE, Variable


@dataclass(frozen=True)
class Comparison:
    """`left relation right`, the relation being one of <, <=, =, !=, >=, >."""

    left: Formula
    relation: str
    right: Formula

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
