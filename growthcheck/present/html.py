"""A page as HTML. All text is escaped, and each formula is LaTeX in an element of the class `math`."""

from collections.abc import Iterable, Sequence
from html import escape

from growthcheck.present import document
from growthcheck.present.document import Block, Cell, Fact, Line, Mark, Math, Quoted, Table
from growthcheck.present.glyphs import GAP
from growthcheck.present.latex import mathematics
from growthcheck.present.text import Console


def element(tag: str, inside: str | Iterable[str], css: str = "", **attributes: str) -> str:
    """An element of the class `css`, around what is HTML already.

    >>> element("p", escape("a < b"), "note", data_x='"')
    '<p class="note" data-x="&quot;">a &lt; b</p>'
    """
    named = ({"class": css} if css else {}) | attributes
    written = "".join(f' {name.replace("_", "-")}="{escape(value)}"' for name, value in named.items())
    return f"<{tag}{written}>{''.join(inside)}</{tag}>"


def page(blocks: Sequence[Block]) -> str:
    return "".join(map(_block, blocks))


def cell(content: Cell) -> str:
    """A line or a verdict, for use within a block."""
    if isinstance(content, Mark):
        return element("strong", escape(content.word), f"verdict {content.tone}")
    return "".join(map(_inline, content))


def _block(block: Block) -> str:
    match block:
        case document.Heading(text):
            return element("h3", cell(text))
        case document.Paragraph(text):
            return element("p", cell(text))
        case document.Notes(items):
            return element("ul", (element("li", cell(item)) for item in items), "notes")
        case document.Facts(rows):
            return element("dl", map(_fact, rows))
        case document.Working(steps, first):
            return element("ol", map(_step, steps), "steps", start=str(first))
        case Table():
            return _table(block)


def _fact(fact: Fact) -> str:
    detail = " ".join(cell(part) for part in (fact.mark, fact.detail) if part)
    return element("dt", escape(fact.label)) + element("dd", detail)


def _step(step: document.Worked) -> str:
    chain = document.joined(GAP, (step.chain, step.scope))
    return element("li", [element("p", cell((*step.reason, "."))), element("p", cell(chain), "chain")])


def _table(table: Table) -> str:
    """The table in a box that scrolls by keyboard too, since it may be wider than a phone."""
    # A screen reader repeats a title at each cell, which not all of them can do with MathML.
    plain = (escape(Console().line(title)) for title in table.header)
    titles = (element("th", title, scope="col") if title else "<td></td>" for title in plain)
    rows = (element("tr", map(_entry, table.header, row)) for row in table.rows)
    inside = element("thead", element("tr", titles)) + element("tbody", rows)
    return element(
        "div", element("table", inside, "numeric" if table.numeric else "records"), "wide", tabindex="0"
    )


def _entry(title: Line, content: Cell) -> str:
    """A cell repeats its title, for a narrow screen on which the cells of a row are stacked."""
    inside = element("span", cell(title), "title") + element("div", cell(content))
    return element("td", inside if content else "")


def _inline(part: str | Math | Quoted) -> str:
    if isinstance(part, Math):
        return element("span", escape(mathematics(part)), "math")
    return escape(part.text) if isinstance(part, Quoted) else escape(part).replace(GAP, "," + GAP)
