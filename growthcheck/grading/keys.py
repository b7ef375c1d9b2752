"""A claim of the key, and the goals that an answer has to reach in order to earn it."""

from dataclasses import dataclass, replace
from typing import Self

from growthcheck.checking.answers import Check, Refusal, shortfalls
from growthcheck.checking.clauses import Assertion
from growthcheck.checking.derivations import assembled, judged
from growthcheck.checking.lines import lines
from growthcheck.checking.links import Claim, Link
from growthcheck.checking.reading import read_claims
from growthcheck.checking.setting import Setting
from growthcheck.errors import InputError
from growthcheck.formula.tree import INFINITY, ONE, ZERO
from growthcheck.grading.chains import goes_on, mirrored


class UnprovedKey(InputError):
    """A key that does not hold. `failing` are the outcomes that keep it from holding."""

    def __init__(self, message: str, failing: set[str]) -> None:
        super().__init__(message)
        self.failing = failing


@dataclass(frozen=True)
class Key:
    """`wording` is the key as it is written, if it is one statement. Only then can an answer be bare."""

    setting: Setting
    goals: tuple[Claim, ...]
    wording: Assertion | None
    check: Check

    @classmethod
    def of(cls, setting: Setting, text: str) -> Self:
        """Refuses a key that is not proved."""
        claims = read_claims(setting, text)
        check = assembled(setting, list(map(judged, claims)))
        if failing := shortfalls([check], tight=False):
            fault = "does not hold" if failing - {"unknown", "error"} else "is not proved"
            raise UnprovedKey(f"the key '{check.statement}' {fault}: {check.reason}", failing)
        discourse = setting.new_discourse()
        said = [each for line in lines(text, "the key") for each in discourse.assertions(line)]
        goals = _conclusions([claim for claim in claims if not isinstance(claim, Refusal)])
        if not all(judged(goal).outcome in ("right", "loose") for goal in goals if goal not in claims):
            raise InputError(f"the key '{check.statement}' has no plain conclusion; give that alone")
        return cls(setting, goals, None if said[1:] else said[0], check)

    @property
    def is_yes_or_no(self) -> bool:
        """Whether the key is a verdict. A value, a bound or an order is none."""
        goal = self.goals[0]
        if self.wording is None or not isinstance(goal, Link):
            return False
        if goal.relation == "->":
            return goal.is_negated or goal.right in (ONE if goal.quantity == "confidence" else ZERO, INFINITY)
        return goal.relation in ("summable", "divergent", "bounded", "constant")


def _conclusions(claims: list[Claim]) -> tuple[Claim, ...]:
    """Of a chain, what its last link says of its first side."""
    goals: list[Claim] = []
    for claim in claims:
        last = goals[-1] if goals else None
        if isinstance(last, Link) and isinstance(claim, Link) and goes_on(last, claim):
            goals[-1] = _joined(last, claim)
        else:
            goals.append(claim)
    return tuple(_about_the_bound(goal) if isinstance(goal, Link) else goal for goal in goals)


def _joined(first: Link, second: Link) -> Link:
    """The two as one link, with the weaker relation. That is a proposal, and has to be judged."""
    is_identity = second.relation == "=" and second.is_pointwise
    return replace(
        second,
        left=first.left,
        relation=first.relation if is_identity else second.relation,
        quantity=first.quantity,
        subject=first.subject,
        written=(first.written[0], second.written[1]),
    )


def _about_the_bound(link: Link) -> Link:
    """f ≤ t as t ≥ f."""
    return link if link.quantity or not link.names_the_bound else mirrored(link) or link
