"""What an answer says of one quantity, through its chains.

A link describes its left side: f ≤ g says that f is some sequence below g, and f ~ g that it is g·(1 + o(1)).
Putting the description of g in the place of g follows a chain. The result is a formula with O-terms that
stands for all that the quantity could be for a reader who knew nothing but the answer.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

from growthcheck.asymptotics import Exhausted
from growthcheck.checking.answers import shortfalls
from growthcheck.checking.derivations import judged
from growthcheck.checking.links import INEQUALITIES, LEFT, RIGHT, Claim, Link
from growthcheck.checking.naming import NUMERATOR, PENALTY
from growthcheck.checking.rounding import exactly, rounding_interval
from growthcheck.formula.conditions import MIRRORED
from growthcheck.formula.tree import (
    CLASSES,
    HALF,
    INFINITY,
    ONE,
    TWO,
    ZERO,
    Formula,
    N,
    Tag,
    nodes,
    number,
    transform,
)
from growthcheck.srm.penalties.record import hoeffding

MOST_CHAINS = 300
_CONVERSE = {"O": "Omega", "o": "omega", "Theta": "Theta", "Omega": "O", "omega": "o"}
_NAMED = {NUMERATOR: "numerator", NUMERATOR / N: "ratio", PENALTY: "penalty", 2 * PENALTY: "remainder"}
_IN_PENALTIES = {PENALTY: ONE, 2 * PENALTY: TWO, hoeffding(NUMERATOR): ONE, 2 * hoeffding(NUMERATOR): TWO}


def holds(claim: Claim) -> bool | None:
    """Whether a claim is true for all that it allows; None if that stays undecided."""
    failing = shortfalls([judged(claim)], tight=False)
    return None if failing & {"unknown", "error"} else not failing


def kind(f: Formula) -> str:
    return f.op.removeprefix("signed_")


def skeleton(f: Formula) -> Formula:
    """A side without what tells whether it stood on the left or on the right."""
    return transform(exactly(f), lambda g: Formula(kind(g), g.args, Tag("", 0)) if _is_own(g) else g)


def _is_own(f: Formula) -> bool:
    return f.op in CLASSES and f.value.source in (LEFT, RIGHT)


def goes_on(first: Link, second: Link) -> bool:
    """Whether the second link is about the right side of the first, and names no quantity of its own."""
    return second.quantity is None and skeleton(first.right) == skeleton(second.left)


def mirrored(link: Link) -> Link | None:
    """The link with its sides swapped, if it can be read both ways."""
    relation, right, written = link.relation, link.right, link.written[::-1]
    if link.is_negated or any(map(_is_own, nodes(link.left))):
        return None
    if relation == "=" and _is_own(right):
        swapped = link.between(right.args[0], Formula(_CONVERSE[kind(right)], (link.left,), Tag(RIGHT, 0)))
    elif relation in (*INEQUALITIES, "=", "~") and not any(map(_is_own, nodes(right))):
        swapped = replace(link.between(exactly(right), link.left), relation=MIRRORED.get(relation, relation))
    else:
        return None
    return replace(swapped, quantity=_NAMED.get(swapped.left), written=(written[0], written[1]))


def factor(link: Link, goal: Link) -> Formula | None:
    """The goal's subject as a multiple of the link's, if they are one quantity."""
    if link.left in _IN_PENALTIES and goal.left in _IN_PENALTIES:
        return _IN_PENALTIES[goal.left] * (ONE if _IN_PENALTIES[link.left] == ONE else HALF)
    is_same = (link.quantity, link.tolerance) == (goal.quantity, goal.tolerance)
    return ONE if is_same and skeleton(link.left) == skeleton(goal.left) else None


class Chain(NamedTuple):
    """Links from the goal's subject on. Each is about the right side of the last, or about its scale."""

    goal: Link
    links: tuple[Link, ...]

    @property
    def end(self) -> Link:
        return self.links[-1]

    @property
    def is_exact(self) -> bool:
        """Whether the last link is about the subject itself, up to identities."""
        return all(link.relation == "=" and link.is_pointwise for link in self.links[:-1])

    def scaled(self, f: Formula) -> Formula:
        return (factor(self.links[0], self.goal) or ONE) * f

    def description(self) -> Formula | None:
        """All that the subject could be; None after a link that describes nothing, such as a negation."""
        if not all(map(_ways, self.links)):
            return None
        last = _known_value(self.end)
        return self.scaled(reduce(self._described, reversed(range(len(self.links))), last))

    def _described(self, right: Formula, place: int) -> Formula:
        link, tag = self.links[place], Tag("the answer", place)
        if link is not self.end and skeleton(link.right) != skeleton(self.links[place + 1].left):
            right = Formula(link.right.op, (right,), Tag("a scale", place))
        small = Formula("signed_o", (ONE,), tag)
        match link.relation:
            case "~":
                return right * (1 + small)
            case "->" | "≈" | "lim":
                return right + small
            case "<" | "<=" if self._is_size(link):
                return Formula("at_most", (right, ZERO), tag)
            case "<" | "<=":
                return right - Formula("at_least", (ZERO, INFINITY), tag)
            case ">" | ">=":
                is_chance = self.goal.quantity in ("confidence", "delta") and place == 0
                return Formula("at_least", (right, ONE if is_chance else INFINITY), tag)
        return right

    def _is_size(self, link: Link) -> bool:
        return bool(link.quantity or holds(replace(link, relation=">=", right=ZERO, start=None)))


def _known_value(link: Link) -> Formula:
    """The right side of a last link. A decimal that may stand for the true value is as good as that."""
    right = exactly(link.right)
    if link.relation == "≈" and not holds(replace(link, relation="->", right=_if_precise(link.right))):
        low, high = map(number, rounding_interval(link.right))
        return low + Formula("at_most", (high - low, ZERO), Tag("rounding", 0))
    if right != link.right:
        return link.left
    if right in (INFINITY, -INFINITY):
        return Formula("omega", (ONE,), Tag("no bound", 0)) * (1 if right == INFINITY else -1)
    return transform(
        right, lambda g: Formula(g.op, g.args, Tag("the end", g.value.serial)) if _is_own(g) else g
    )


def _if_precise(decimal: Formula) -> Formula:
    """A decimal of one significant digit, or a round 1, stands only for itself."""
    low, high = rounding_interval(decimal)
    value = decimal.args[0].value
    return decimal if abs(value) >= 10 * (high - low) and value != 1 else decimal.args[0]


def _ways(link: Link) -> set[str]:
    """From which sides a link bounds its subject."""
    if link.is_negated or link.relation not in (*INEQUALITIES, "=", "~", "->", "≈", "lim"):
        return set()
    if link.relation in INEQUALITIES:
        return {"above" if link.relation.startswith("<") else "below"}
    one_way = {"O": "above", "o": "above", "Omega": "below", "omega": "below"}.get(kind(link.right))
    return {one_way} if one_way else {"above", "below"}


def chains(goal: Link, said: Sequence[Link]) -> Iterator[Chain]:
    """All chains from the goal's subject that keep one direction and visit no side twice, shortest first."""
    links = [*said, *filter(None, map(mirrored, said))]
    found = [Chain(goal, (link,)) for link in links if factor(link, goal)]
    for chain in found:
        if len(found) > MOST_CHAINS:
            raise Exhausted
        yield chain
        onward = (link for link in links if link not in chain.links and _extends(chain, link))
        found += (Chain(goal, (*chain.links, link)) for link in onward)


def _ends(link: Link) -> tuple[Formula, ...]:
    """What the next link may be about."""
    right = skeleton(link.right)
    return (right, *right.args) if _is_own(link.right) else (right,)


def _extends(chain: Chain, link: Link) -> bool:
    end = chain.end
    ways = set.intersection(*map(_ways, chain.links))
    is_next = skeleton(link.left) in _ends(end)
    is_new = all(skeleton(earlier.left) not in _ends(link) for earlier in chain.links)
    keeps_way = bool(ways & _ways(link) if _ways(link) else ways)
    # Equal limits may be infinite, and then say nothing of the rate.
    return is_next and is_new and keeps_way and (end.relation != "lim" or link.relation in ("->", "≈", "lim"))
