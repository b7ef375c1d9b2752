"""Words with formulas in them, kept apart so that each format can set the formulas its own way."""

from dataclasses import dataclass

from growthcheck.formula.conditions import Condition
from growthcheck.formula.notation import text
from growthcheck.formula.tree import Formula


@dataclass(frozen=True)
class Sentence:
    """Plain Unicode text, formulas and conditions, to be joined with nothing between them."""

    parts: tuple[str | Formula | Condition, ...]

    def __str__(self) -> str:
        return "".join(part if isinstance(part, str) else text(part) for part in self.parts)


def say(*parts: "str | Formula | Condition | Sentence") -> Sentence:
    return Sentence(
        tuple(p for part in parts for p in (part.parts if isinstance(part, Sentence) else (part,)))
    )


@dataclass(frozen=True)
class Step:
    """One line of a derivation: the rule, and a chain of formulas joined by =, ~, ≤, ≥ or →."""

    rule: Sentence
    chain: tuple[Formula | str, ...]


@dataclass(frozen=True)
class Given:
    """An input as it was read: `name relation formula`, the relation being =, <= or >=."""

    name: str
    relation: str
    formula: Formula
