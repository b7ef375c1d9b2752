"""Stretches of the text being read, and the error that points at one."""

from __future__ import annotations

from typing import Any, NamedTuple

from growthcheck.errors import InputError
from growthcheck.formula.variables import SAMPLE_SIZE, Variable
from growthcheck.language.subscripts import parts

_SHOWN = 36


class Lexicon(NamedTuple):
    """The user's own names: all that are `known`, and those `defined` by let. An open one admits any."""

    known: frozenset[str] = frozenset()
    defined: frozenset[str] = frozenset()
    is_open: bool = False
    variable: Variable = SAMPLE_SIZE


class Piece:
    """A token, or a factor built from tokens: `source[start:end]`, with its `value`.

    `type` is a token's terminal, or the way in which a factor was written. A factor that ends in an
    operand with nothing to close it, such as 2^n or log n, has that operand as its `tail`, and the
    base or the function as its `head`. A bracket has the terms that it holds as its `head`, and a ∑ the
    first factor after it.
    """

    __slots__ = ("end", "head", "lexicon", "source", "start", "tail", "type", "value")

    def __init__(
        self,
        type: str,
        value: Any,
        lexicon: Lexicon,
        source: str,
        start: int,
        end: int,
        head: Any = None,
        tail: Any = None,
    ) -> None:
        self.type = type
        self.value = value
        self.lexicon = lexicon
        self.source = source
        self.start = start
        self.end = end
        self.head: Piece = head
        self.tail: Piece | None = tail

    @property
    def is_defined(self) -> bool:
        """Whether it is a name that `let` defines."""
        name = self.value.value if self.type == "ATOM" and self.value.op == "symbol" else ""
        return not self.lexicon.defined.isdisjoint((name, name.partition("_")[0]))

    @property
    def varies(self) -> bool:
        """Whether it is written with a variable."""
        letters = {parts(letter)[0] for letter in self.lexicon.variable.letters}
        return any(parts(name)[0] in letters for name in self.value.names)

    @property
    def text(self) -> str:
        return self.source[self.start : self.end]

    @property
    def is_number(self) -> bool:
        """Whether it is a number written out."""
        return self.type == "ATOM" and self.value.op == "number"


def brief(text: str) -> str:
    """Text short enough to quote in a message."""
    text = " ".join(text.split())
    return text if len(text) <= 2 * _SHOWN else f"{text[:_SHOWN]}…{text[-_SHOWN:]}"


class Misread(InputError):
    """A fault at a known place in the text."""

    def __init__(self, position: int, cause: str) -> None:
        super().__init__(cause)
        self.position = position

    def pointing(self, name: str, text: str) -> InputError:
        """The error for users: the input's name, the column, the cause, and the text with a caret."""
        start, end = max(self.position - _SHOWN, 0), self.position + _SHOWN
        shown = "".join(c if c.isprintable() else " " for c in text[start:end])
        before, after = "…" * (start > 0), "…" * (end < len(text))
        caret = " " * (len(before) + self.position - start) + "^"
        return InputError(
            f"{name}, column {self.position + 1}: {self}\n    {before}{shown}{after}\n    {caret}"
        )
