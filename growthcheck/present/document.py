"""A page that is independent of its format: lines of words and mathematics, in a few kinds of block."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, TypeAlias

from growthcheck.formula.conditions import Condition
from growthcheck.formula.prose import Sentence
from growthcheck.formula.tree import Formula
from growthcheck.present.glyphs import printable


@dataclass(frozen=True)
class Math:
    """Formulas with the signs between them. A string is a sign, or a scrap such as `1 − δ`.

    Formulas are tidied as they are set, except those that repeat a user's, `as_typed`.
    """

    items: tuple[Formula | Condition | str, ...]
    as_typed: bool = False


@dataclass(frozen=True)
class Quoted:
    """A user's own text, of which no character is markup. Make one with `quoted`."""

    text: str


@dataclass(frozen=True)
class Mark:
    """A verdict in a word or two, which stands out."""

    word: str
    tone: Literal["good", "bad", "open"]


Line: TypeAlias = tuple[str | Math | Quoted, ...]
Part: TypeAlias = str | Math | Quoted | Formula | Condition | Sentence | Line | None
Cell: TypeAlias = Line | Mark
Column: TypeAlias = tuple[Part, Iterable[Part | Mark]]


def math(*items: Formula | Condition | str) -> Math:
    return Math(items)


def typed(*items: Formula | Condition | str) -> Math:
    """Mathematics that the user wrote, and must recognise."""
    return Math(items, as_typed=True)


def quoted(value: object) -> Quoted:
    return Quoted(printable(" ".join(str(value).split())))


def line(*parts: Part) -> Line:
    """The parts in a row, with nothing between them. None is left out."""
    found: list[str | Math | Quoted] = []
    for part in parts:
        if isinstance(part, Sentence):
            found += line(*(p if isinstance(p, str) else Math((p,), part.as_typed) for p in part.parts))
        elif isinstance(part, tuple):
            found += part
        elif isinstance(part, Formula | Condition):
            found.append(math(part))
        elif part:
            found.append(part)
    return tuple(found)


def joined(separator: Part, parts: Iterable[Part]) -> Line:
    """The parts that are not empty, with a separator between them."""
    lines = filter(None, map(line, parts))
    return line(*[piece for each in lines for piece in (separator, each)][1:])


@dataclass(frozen=True)
class Fact:
    """A row with a label, which may be empty, then a verdict if there is one, then the detail."""

    label: str
    detail: Line = ()
    mark: Mark | None = None


@dataclass(frozen=True)
class Facts:
    rows: tuple[Fact, ...]


@dataclass(frozen=True)
class Table:
    """`numeric` tables have their columns set flush right."""

    header: tuple[Line, ...]
    rows: tuple[tuple[Cell, ...], ...]
    numeric: bool = False


@dataclass(frozen=True)
class Notes:
    items: tuple[Line, ...]


@dataclass(frozen=True)
class Worked:
    """A reason, the chain that it gives, and the `scope` in which that holds if it has to be said."""

    reason: Line
    chain: Math
    scope: Line = ()

    @property
    def links(self) -> list[Math]:
        """The chain in pieces: its first formula, and then each sign with what follows."""
        first, *rest = self.chain.items
        return [Math((first,)), *(Math(tuple(rest[i : i + 2])) for i in range(0, len(rest), 2))]


@dataclass(frozen=True)
class Working:
    """A derivation, in steps that are numbered from `first` on."""

    steps: tuple[Worked, ...]
    first: int = 1


@dataclass(frozen=True)
class Heading:
    text: Line


@dataclass(frozen=True)
class Paragraph:
    text: Line


Block: TypeAlias = Facts | Table | Notes | Working | Heading | Paragraph
Page: TypeAlias = tuple[Block, ...]


def facts(*rows: Fact | None) -> Facts | None:
    return Facts(kept) if (kept := tuple(filter(None, rows))) else None


def notes(items: Iterable[Part]) -> Notes | None:
    """Each item once."""
    return Notes(kept) if (kept := tuple(dict.fromkeys(map(line, items)))) else None


def table(columns: Iterable[Column], *, numeric: bool = False) -> Table:
    """A table from its titled columns, without those that are empty."""
    filled = [
        (line(title), [cell if isinstance(cell, Mark) else line(cell) for cell in cells])
        for title, cells in columns
    ]
    header, body = zip(*(column for column in filled if any(column[1])), strict=True)
    return Table(header, tuple(zip(*body, strict=True)), numeric)


def records(table: Table) -> list[list[tuple[Line, Cell]]]:
    """Each row as its titled cells, without the empty ones, for a table that is too wide to set."""
    return [
        [(title, cell) for title, cell in zip(table.header, row, strict=True) if cell] for row in table.rows
    ]


def page(*blocks: Block | None) -> Page:
    return tuple(filter(None, blocks))
