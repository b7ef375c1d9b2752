"""The answers about formulas: how one grows, how two compare, how several rank."""

from dataclasses import dataclass
from typing import Any

from growthcheck.answer import Answer, symbolic
from growthcheck.formula.prose import Sentence
from growthcheck.formula.tree import Formula


@dataclass(frozen=True, kw_only=True, repr=False)
class Growth(Answer):
    """How a sequence grows. `order`, `leading` and `limit` are SymPy's view of the three formulas.

    `relation` is ~, Theta, O, o, Omega, omega, zero, log~, depends or unknown. `tends_to` is a constant,
    plus or minus infinity, or one of the words none, inconclusive, depends, unknown. `reason` says where
    the engine stopped, or which subsequences show that there is no limit.
    """

    relation: str
    scale: Formula | None = None
    term: Formula | None = None
    tends_to: Formula | str = "unknown"
    reason: Sentence | None = None

    @property
    def order(self) -> Any:
        return symbolic(self.scale, self.domain)

    @property
    def leading(self) -> Any:
        return symbolic(self.term, self.domain)

    @property
    def limit(self) -> Any:
        return symbolic(self.tends_to, self.domain)

    @property
    def is_unknown(self) -> bool:
        return any(case.relation == case.tends_to == "unknown" for case in self.cases or (self,))

    def fields(self) -> dict[str, Any]:
        data = {"relation": self.relation, "order": self.scale, "leading": self.term, "limit": self.tends_to}
        return data | ({"reason": self.reason} if self.reason else {})


@dataclass(frozen=True, kw_only=True, repr=False)
class Relation(Answer):
    """How f compares with g, the two formulas in `given`; `quotient` is the limit of f/g, as in Growth.

    `relation` is o, omega, ~, Theta, O, Omega, incomparable, inconclusive, depends or unknown.
    """

    relation: str
    quotient: Formula | str = "unknown"
    reason: Sentence | None = None

    @property
    def is_unknown(self) -> bool:
        return any(case.relation == "unknown" for case in self.cases or (self,))

    def fields(self) -> dict[str, Any]:
        return {"relation": self.relation, "limit": self.quotient, "reason": self.reason}


@dataclass(frozen=True, kw_only=True, repr=False)
class Ranking(Answer):
    """Formulas in `classes` of equal order, slowest first: no class is o or O of an earlier one.

    `exceptions` holds (f, relation, g) for each pair of classes, f's before g's, in which f is not
    known to be o(g). With cases, both are empty at the top.
    """

    classes: tuple[tuple[Formula, ...], ...]
    exceptions: tuple[tuple[Formula, str, Formula], ...] = ()
    reason: Sentence | None = None

    @property
    def is_unknown(self) -> bool:
        return any(word == "unknown" for case in self.cases or (self,) for _, word, _ in case.exceptions)

    def fields(self) -> dict[str, Any]:
        pairs = [{"f": f, "relation": relation, "g": g} for f, relation, g in self.exceptions]
        return {"classes": self.classes, "exceptions": pairs, "reason": self.reason}
