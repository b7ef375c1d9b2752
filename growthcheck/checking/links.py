"""What a text claims, with every name resolved."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Self

from growthcheck.certified.worst_ends import BOUNDS
from growthcheck.checking.naming import NUMERATOR, PENALTY
from growthcheck.formula.conditions import Domain
from growthcheck.formula.prose import Sentence, say
from growthcheck.formula.tree import CLASSES, ONE, Formula, Tag, call, nodes, transform
from growthcheck.srm.inputs import Inputs

CLAIM = "the claim"
LEFT, RIGHT = "the left side", "the right side"
"""The sources in the tags of a link's own O-terms."""

INEQUALITIES = ("<", "<=", ">=", ">")


_ANY_MODEL = Tag("any model", 0)


def any_model(M: Formula) -> Formula:
    """Any one of M models, which may be another at each n."""
    return call("floor", Formula("at_most", (M, ONE), _ANY_MODEL))


def with_bounds_attained(f: Formula) -> Formula:
    return transform(f, lambda g: g.args[0] if g.op in BOUNDS and g.value != _ANY_MODEL else g)


def own_classes(f: Formula, side: str) -> frozenset[Formula]:
    """The O-terms that were written on one side of a link, and do not come from the schedule."""
    return frozenset(g for g in nodes(f) if g.op in CLASSES and g.value.source == side)


@dataclass(frozen=True, kw_only=True)
class Link:
    """`left relation right` for all large n, or for all n from `start` on. The sides are in the engines' n.

    The relation is =, !=, an inequality, ~, ->, ≈ (before a decimal), lim (the limits are equal), or one of
    `wording.PROPERTIES`. Orders are O-terms on the right. The sides may hold the symbols of
    `naming.STANDING`, and after ->, ~ and ≈ the right one keeps its decimals apart.

    `quantity` names the left side if that is one of the schedule's, and `subject` is how a reason calls it.
    A link `is_informal` if it has ≈ before a formula, and was read as ~ or ->. `written` are the sides
    before any name was resolved. n0 is the sample size for the `tolerance`, and the best model is that for
    the approximation error `approx`.
    """

    left: Formula
    relation: str
    right: Formula
    schedule: Inputs | None
    subject: Sentence
    reading: Sentence = field(default_factory=say)
    domain: Domain = field(default_factory=Domain)
    quantity: str | None = None
    is_negated: bool = False
    is_informal: bool = False
    start: int | None = None
    is_at_bounds: bool = False
    tolerance: Formula | None = None
    approx: Formula | None = None
    written: tuple[Formula, Formula] = (ONE, ONE)

    @property
    def sides(self) -> tuple[Formula, Formula]:
        return self.left, self.right

    @property
    def names(self) -> frozenset[str]:
        return self.left.names | self.right.names

    @property
    def names_the_bound(self) -> bool:
        return not self.names.isdisjoint(NUMERATOR.names | PENALTY.names)

    @property
    def is_pointwise(self) -> bool:
        """Whether it says something of each n, and not only of their limit."""
        is_comparison = self.relation in (*INEQUALITIES, "=", "!=")
        return is_comparison and not self.is_negated and not own_classes(self.right, RIGHT)

    @property
    def is_about_any_model(self) -> bool:
        return any(g.value == _ANY_MODEL for side in self.sides for g in nodes(side) if g.op in BOUNDS)

    def between(self, left: Formula, right: Formula) -> Self:
        return replace(self, left=left, right=right)

    def changed(self, change: Callable[[Formula], Formula]) -> Self:
        """The link after the same change to its sides and to its schedule's inputs."""
        schedule = self.schedule and self.schedule.refilled(
            {s: change(f) for s, f in self.schedule.filled.items()}
        )
        return replace(self.between(*map(change, self.sides)), schedule=schedule)

    def at_bounds(self) -> Self:
        return replace(self.changed(with_bounds_attained), is_at_bounds=True)


@dataclass(frozen=True, kw_only=True)
class Conditional:
    """The `links` hold when all those of some alternative do, or only then, or both."""

    links: tuple[Link, ...]
    alternatives: tuple[tuple[Link, ...], ...]
    is_sufficient: bool = True
    is_necessary: bool = False
    domain: Domain
    reading: Sentence


Claim = Link | Conditional
