"""A page as Markdown, with the mathematics between dollar signs, as Jupyter and GitHub read it."""

from collections.abc import Sequence
from dataclasses import replace

from growthcheck.present import document
from growthcheck.present.document import Block, Cell, Fact, Line, Mark, Math, Quoted, Table, line
from growthcheck.present.glyphs import GAP
from growthcheck.present.latex import least_length, mathematics, typeset_length

_LINE, _WIDEST_COLUMN, _NO_BREAK = 110, 40, "\N{NO-BREAK SPACE}"
_ESCAPES = str.maketrans(
    {c: "\\" + c for c in "\\`*_[]|#"}
    | {"&": "&amp;", "<": "&lt;", ">": "&gt;", "~": "&#126;", GAP: ",&emsp;", _NO_BREAK: "&nbsp;"}
    # MathJax reads the finished HTML, where an escaped dollar is a dollar again, but it stops at a tag.
    | {"$": "<span>&#36;</span>"}
)


def page(blocks: Sequence[Block]) -> str:
    return "\n\n".join(map(_block, blocks))


def notebook_page(blocks: Sequence[Block]) -> str:
    return page([_roomy(block) if isinstance(block, Table) and _fits(block) else block for block in blocks])


def _fits(table: Table) -> bool:
    """Whether the columns fit a page with every formula whole."""
    return sum(max(map(least_length, column)) + 3 for column in zip(*table.rows, strict=True)) <= _LINE


def _roomy(table: Table) -> Table:
    """MathJax fits a formula to the width that its column has without it, so the titles claim the room."""
    widths = (
        max(max(min(typeset_length(cell), _WIDEST_COLUMN), least_length(cell)) for cell in column)
        for column in zip(*table.rows, strict=True)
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
        case document.Working(steps, first):
            return "\n".join(_step(f"{i}. ", step) for i, step in enumerate(steps, first))
        case Table() if not _fits(block):
            return "\n".join("- " + "  \n  ".join(map(_entry, row)) for row in document.records(block))
        case Table(header, body, numeric):
            rule = ["--:" if numeric else ":--"] * len(header)
            cells = [map(_cell, header), rule, *(map(_cell, row) for row in body)]
            return "\n".join(f"| {' | '.join(row)} |" for row in cells)


def _step(label: str, step: document.Worked) -> str:
    chain = _cell(document.joined(GAP, (step.chain, step.scope)))
    return f"{label}{_cell(step.reason)}.  \n{' ' * len(label)}{chain}"


def _entry(entry: tuple[Line, Cell]) -> str:
    title, cell = entry
    return f"{_cell(title)}: {_cell(cell)}" if title else _cell(cell)


def _fact(fact: Fact) -> str:
    parts = (_cell(part) for part in (fact.mark, fact.detail) if part)
    return (f"**{fact.label}:** " if fact.label else "") + "&emsp;".join(parts)


def _cell(cell: Cell) -> str:
    return f"**{cell.word}**" if isinstance(cell, Mark) else "".join(map(_inline, cell))


def _inline(part: str | Math | Quoted) -> str:
    if isinstance(part, Math):
        return f"${mathematics(part)}$"
    return (part.text if isinstance(part, Quoted) else part).translate(_ESCAPES)
