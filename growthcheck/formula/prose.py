"""Words with formulas in them, kept apart so that each format can set the formulas its own way."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from growthcheck.errors import InputError
from growthcheck.formula.conditions import Comparison, Condition, Domain
from growthcheck.formula.notation import text, within
from growthcheck.formula.tree import Formula
from growthcheck.formula.variables import SAMPLE_SIZE, Variable

_VARIABLE = ContextVar("the variable that sentences are printed in", default=SAMPLE_SIZE)


@dataclass(frozen=True)
class Sentence:
    """Plain Unicode text, formulas and conditions, to be joined with nothing between them.

    One that repeats what a user wrote shows its formulas `as_typed`, and not tidied.
    """

    parts: tuple[str | Formula | Condition, ...]
    as_typed: bool = False

    def __str__(self) -> str:
        parts = (_VARIABLE.get().outward(p) if isinstance(p, Formula) else p for p in self.parts)
        with within(Domain(variable=_VARIABLE.get())):
            return "".join(p if isinstance(p, str) else text(p, as_typed=self.as_typed) for p in parts)


@contextmanager
def refusing_in(variable: Variable) -> Iterator[None]:
    """Have an engine word its refusals in the caller's letters.

    An answer is translated once it is complete. A refusal is plain text by then, so its formulas are
    translated as they are printed.
    """
    token = _VARIABLE.set(variable)
    try:
        yield
    except InputError as error:
        raise InputError(str(error)) from None
    finally:
        _VARIABLE.reset(token)


def say(*parts: "str | Formula | Condition | Sentence") -> Sentence:
    return Sentence(
        tuple(p for part in parts for p in (part.parts if isinstance(part, Sentence) else (part,)))
    )


def related(left: Formula, relation: str, right: Formula) -> Sentence:
    """A comparison within a sentence, which is set as one piece and as it is written."""
    return say(Condition(((Comparison(left, relation, right),),)))


def listed(items: Iterable[Sentence], word: str = " and ") -> Sentence:
    """The items with a word between them."""
    return say(*[part for item in items for part in (word, item)][1:])


@dataclass(frozen=True)
class Step:
    """One line of a derivation: the reason, and a chain of formulas joined by signs such as =, ≤, ~ and →.

    The chain holds for all large n, or for every n from `since` on; with parameters, in the `region`.
    """

    rule: Sentence
    chain: tuple[Formula | str, ...]
    since: int | None = None
    region: Condition | None = None


@dataclass(frozen=True)
class Given:
    """An input as it was read: `name relation formula`, the relation being =, <= or >=."""

    name: str
    relation: str
    formula: Formula
