"""A page as Markdown, with the mathematics between dollar signs, as Jupyter and GitHub read it."""

from collections.abc import Sequence
from dataclasses import replace

from growthcheck.present import document
from growthcheck.present.document import Block, Cell, Fact, Mark, Math, Quoted, Table, line
from growthcheck.present.glyphs import GAP
from growthcheck.present.latex import mathematics, typeset_length

_WIDEST_COLUMN, _NO_BREAK = 40, "\N{NO-BREAK SPACE}"
_ESCAPES = str.maketrans(
    {c: "\\" + c for c in "\\`*_[]|#"}
    | {"&": "&amp;", "<": "&lt;", ">": "&gt;", "~": "&#126;", GAP: ",&emsp;", _NO_BREAK: "&nbsp;"}
    # MathJax reads the finished HTML, where an escaped dollar is a dollar again, but it stops at a tag.
    | {"$": "<span>&#36;</span>"}
)


def page(blocks: Sequence[Block]) -> str:
    return "\n\n".join(map(_block, blocks))


def notebook_page(blocks: Sequence[Block]) -> str:
    return page([_roomy(block) if isinstance(block, Table) else block for block in blocks])


def _roomy(table: Table) -> Table:
    """MathJax fits a formula to the width that its column has without it, so the titles claim the room."""
    widths = (
        min(max(map(typeset_length, column)), _WIDEST_COLUMN) for column in zip(*table.rows, strict=True)
    )
    titles = zip(table.header, widths, strict=True)
    padded = (line(title, _NO_BREAK * 3 * (width - typeset_length(title))) for title, width in titles)
    return table if table.numeric else replace(table, header=tuple(padded))


def _block(block: Block) -> str:
    match block:
        case document.Heading(text):
            return f"#### {_cell(text)}"
        case document.Paragraph(text):
            return _cell(text)
        case document.Notes(items):
            return "\n".join(f"> - {_cell(item)}" for item in items)
        case document.Facts(rows):
            return "  \n".join(map(_fact, rows))
        case document.Working(steps):
            return "\n".join(
                f"{i}. {_cell((*rule, ': ', chain))}" for i, (rule, chain) in enumerate(steps, 1)
            )
        case Table(header, body, numeric):
            rule = ["--:" if numeric else ":--"] * len(header)
            cells = [map(_cell, header), rule, *(map(_cell, row) for row in body)]
            return "\n".join(f"| {' | '.join(row)} |" for row in cells)


def _fact(fact: Fact) -> str:
    parts = (_cell(part) for part in (fact.mark, fact.detail) if part)
    return (f"**{fact.label}:** " if fact.label else "") + "&emsp;".join(parts)


def _cell(cell: Cell) -> str:
    return f"**{cell.word}**" if isinstance(cell, Mark) else "".join(map(_inline, cell))


def _inline(part: str | Math | Quoted) -> str:
    if isinstance(part, Math):
        return f"${mathematics(part)}$"
    return (part.text if isinstance(part, Quoted) else part).translate(_ESCAPES)
