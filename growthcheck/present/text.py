"""A page as plain text, within a given width."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from growthcheck.errors import InputError
from growthcheck.formula import notation
from growthcheck.formula.conditions import Condition
from growthcheck.formula.tree import Formula
from growthcheck.present import document
from growthcheck.present.document import Block, Cell, Fact, Line, Mark, Math, Quoted, Table
from growthcheck.present.glyphs import GAP, in_ascii

WIDTH = 100
NARROWEST = 30
_LABEL, _MARK, _GUTTER, _DISPLAY = 13, 13, 3, 4
# Words are not poured into a column narrower than this.
_PROSE = 20
_STYLES = {"good": "32", "bad": "31", "open": "33", "strong": "1"}

# Spaces at which a line breaks reluctantly: before a relation, and inside a formula.
_LOOSE, _TIGHT = "\x01", "\x02"
_SPACES = str.maketrans({_LOOSE: " ", _TIGHT: " "})
_TERMS, _FACTORS = f"(?<={_TIGHT})(?=[-+−]{_TIGHT})", f"(?<=[·*{_TIGHT}])"
# A name stays with its first relation.
_SHORT_SUBJECT = re.compile(f"^(.{{1,3}}){_LOOSE}")
# Where to break, from the best place to the worst, and whether only outside brackets.
_BREAKS = (
    ("(?<= )(?! )", False),
    (f"(?<={_LOOSE})", False),
    (_TERMS, True),
    (_FACTORS, True),
    (_TERMS, False),
    (_FACTORS, False),
    ("(?<=.)", False),
)


@dataclass(frozen=True)
class Console:
    """What the place of reading can show."""

    colour: bool = False
    unicode: bool = True
    width: int = WIDTH

    def __post_init__(self) -> None:
        if not isinstance(self.width, int) or self.width < NARROWEST:
            raise InputError(f"width must be a whole number of columns, at least {NARROWEST}")

    def page(self, blocks: Sequence[Block]) -> str:
        rows: list[str] = []
        for block, before in zip(blocks, (None, *blocks), strict=False):
            if before and not isinstance(before, document.Heading):
                rows.append("")
            rows += self._block(block)
        return "\n".join(row.rstrip() for row in rows)

    def line(self, line: Line) -> str:
        """A line, however long."""
        return self._spelled(line).translate(_SPACES)

    def _block(self, block: Block) -> list[str]:
        match block:
            case document.Heading(text):
                return [self._styled(row, "strong") for row in wrapped(self._spelled(text), self.width)]
            case document.Paragraph(text):
                return wrapped(self._spelled(text), self.width)
            case document.Notes(items):
                return [row for item in items for row in self._hanging(self._words("• "), [2], item)]
            case document.Facts(rows):
                width = max([_MARK, *(len(fact.mark.word) for fact in rows if fact.mark)]) + _GUTTER
                return [row for fact in rows for row in self._fact(fact, width)]
            case document.Working(steps, first):
                return [row for i, step in enumerate(steps, first) for row in self._step(f"{i:>3}. ", step)]
            case Table():
                return self._table(block) or self._records(block)

    def _step(self, label: str, step: document.Worked) -> list[str]:
        """The reason, and below it the chain: on one row, or else with its signs below one another."""
        rows, indent = self._hanging(label, [len(label)], (*step.reason, ".")), len(label) + _DISPLAY
        whole = document.joined(GAP, (step.chain, step.scope))
        head, *links = step.links
        aligned = indent + len(self.line((head,))) + 1
        if indent + len(self.line(whole)) <= self.width or not links[1:] or aligned > self.width // 3:
            return rows + self._hanging(" " * indent, [indent], whole)
        pieces = [*map(document.line, links[:-1]), document.joined(GAP, (links[-1], step.scope))]
        leads = [" " * indent + self.line((head,)) + " ", *[" " * aligned] * len(links[1:])]
        pairs = zip(leads, pieces, strict=True)
        for lead, piece in pairs:
            first, *others = wrapped(self._spelled(piece), self.width - aligned - 2)
            rows += [lead + first, *(" " * (aligned + 2) + row for row in others)]
        return rows

    def _fact(self, fact: Fact, width: int) -> list[str]:
        indent = _LABEL if fact.label else 2
        lead = self._padded(fact.label, indent, "strong")
        if fact.mark is None:
            return self._hanging(lead, [indent, 2], fact.detail)
        if indent + len(fact.mark.word) > self.width:
            return [lead, *self._fact(Fact("", fact.detail, fact.mark), width)]
        lead += self._padded(fact.mark.word, width, fact.mark.tone)
        return self._hanging(lead, [indent + width, indent, 2], fact.detail)

    def _hanging(self, lead: str, indents: Sequence[int], line: Line) -> list[str]:
        """A line beside its lead, or below it at the first lesser indent that breaks no formula."""
        text = self._spelled(line)
        needs = (_least_width(text, " "), _least_width(text, " " + _LOOSE), min(len(text), _PROSE))
        indent = next((i for need in needs for i in indents if i + need <= self.width), indents[-1])
        rows = [" " * indent + row for row in wrapped(text, self.width - indent)]
        return [lead + rows[0][indent:], *rows[1:]] if indent == indents[0] or not text else [lead, *rows]

    def _records(self, table: Table) -> list[str]:
        """Each row as a block, which its first cell heads."""
        titles = (len(self._spelled(title)) for title in table.header[1:])
        column = 4 + max(titles, default=0) + _GUTTER
        found: list[str] = []
        for (title, first), *others in document.records(table):
            title = document.line(title, " =" if table.numeric else None)
            found += ["", *self._entry(title, first, 2, 3 + len(self._spelled(title)))]
            found += (row for title, cell in others for row in self._entry(title, cell, 4, column))
        return found[1:]

    def _entry(self, title: Line, cell: Cell, indent: int, column: int) -> list[str]:
        name, shown = self.line(title), (cell.word,) if isinstance(cell, Mark) else cell
        if column + min(len(self._spelled(cell)), _PROSE) > self.width:
            return self._hanging(" " * indent, [indent], document.line(title, ": ", shown))
        lead = " " * indent + self._padded(name, column - indent, "strong")
        if isinstance(cell, Mark):
            return [lead + self._styled(cell.word, cell.tone)]
        return self._hanging(lead, [column, indent + 2], cell)

    def _table(self, table: Table) -> list[str]:
        """The table in columns, or nothing if those would break a formula."""
        rows = [table.header, *table.rows]
        texts = [[self._spelled(cell) for cell in row] for row in rows]
        columns = list(zip(*texts, strict=True))
        natural = [max(map(len, column)) for column in columns]
        least = [max(_least_width(text, " ") for text in column) for column in columns]
        widths = fitted(natural, least, self.width - 2 - _GUTTER * (len(natural) - 1))
        if widths is None:
            return []
        found: list[str] = []
        for row, cells in zip(rows, texts, strict=True):
            if found and widths != natural:
                found.append("")  # Rows of several lines would run together.
            usual = "strong" if row is table.header else None
            styles = [cell.tone if isinstance(cell, Mark) else usual for cell in row]
            for parts in zip_longest(*map(wrapped, cells, widths), fillvalue=""):
                flush = map(str.rjust, parts, widths) if table.numeric else parts
                found.append("  " + (" " * _GUTTER).join(map(self._padded, flush, widths, styles)))
        return found

    def _padded(self, text: str, width: int, style: str | None) -> str:
        return self._styled(text, style) + " " * (width - len(text))

    def _styled(self, text: str, style: str | None) -> str:
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if self.colour and style and text.strip() else text

    def _spelled(self, cell: Cell) -> str:
        return cell.word if isinstance(cell, Mark) else "".join(map(self._inline, cell))

    def _inline(self, part: str | Math | Quoted) -> str:
        if isinstance(part, Math):
            spaced = [
                self._item(item, part.as_typed) + (_TIGHT if _is_sign(item) else _LOOSE)
                for item in part.items
            ]
            return _SHORT_SUBJECT.sub(r"\1" + _TIGHT, "".join(spaced)[:-1])
        return self._words(part.text if isinstance(part, Quoted) else part.replace(GAP, "    "))

    def _item(self, item: Formula | Condition | str, as_typed: bool) -> str:
        if isinstance(item, Formula) and not self.unicode:
            written = notation.ascii_text(item, as_typed=as_typed)
        else:
            written = item if isinstance(item, str) else notation.text(item, as_typed=as_typed)
        return re.sub(" (?=(and|or) )", _LOOSE, self._words(written)).replace(" ", _TIGHT)

    def _words(self, text: str) -> str:
        return text if self.unicode else in_ascii(text)


def _is_sign(item: Formula | Condition | str) -> bool:
    return isinstance(item, str) and len(item) == 1 and not item.isalnum()


def _least_width(text: str, spaces: str) -> int:
    """The room that a text needs if it may be broken only at these spaces."""
    return max(min(len(text), _PROSE), *map(len, re.split(f"[{spaces}]", text)))


def fitted(widths: Sequence[int], least: Sequence[int], room: int) -> list[int] | None:
    """The widths of columns, with the widest cut until all fit; None if their least widths do not.

    >>> fitted([5, 80, 30], [5, 20, 30], 60)
    [5, 25, 30]
    """
    pairs = list(zip(widths, least, strict=True))
    tries = (
        [max(min(width, cap), low) for width, low in pairs] for cap in range(min(room, max(widths)), -1, -1)
    )
    return next((found for found in tries if sum(found) <= room), None)


def wrapped(text: str, width: int) -> list[str]:
    """The text in rows. A formula is broken only if it is longer than a row, and then at its joints."""
    rows = [""]
    for word in _words(text, width, _BREAKS):
        spelled = word.translate(_SPACES)
        if len(rows[-1]) + len(spelled.rstrip()) > width:
            rows.append("")
        rows[-1] += spelled
    return [row.rstrip() for row in rows]


def _words(text: str, width: int, breaks: Sequence[tuple[str, bool]]) -> Iterator[str]:
    if len(text.rstrip(" " + _LOOSE + _TIGHT)) <= width:
        yield text
        return
    pattern, outside_brackets = breaks[0]
    pieces = re.split(pattern, text)
    for word in _balanced(pieces) if outside_brackets else pieces:
        yield from _words(word, width, breaks[1:])


def _balanced(pieces: Sequence[str]) -> list[str]:
    """The pieces, joined again wherever a bracket is open."""
    groups: list[list[str]] = []
    depth = 0
    for piece in pieces:
        if depth <= 0:
            groups.append([])
        groups[-1].append(piece)
        depth += piece.count("(") - piece.count(")")
    return list(map("".join, groups))
