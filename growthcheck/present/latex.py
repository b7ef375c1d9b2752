"""A page as LaTeX to paste into a document: ASCII, needing amsmath alone."""

import re
import unicodedata
from collections.abc import Sequence
from string import ascii_letters

from growthcheck.formula import notation
from growthcheck.present import document
from growthcheck.present.document import Block, Cell, Fact, Line, Mark, Math, Quoted, Table
from growthcheck.present.glyphs import GAP, SIGNS, in_code_points, in_math_mode
from growthcheck.present.text import Console, fitted

# A tabular does not break across pages, so a long table is set as several.
_ROWS_AT_ONCE = 12
# The letters that fit on a line of the standard article, in the normal size and in a small one.
_NORMAL_LINE, _SMALL_LINE = 62, 84
_DISPLAY_LINE = 58
_PROSE = 15

_ESCAPES = (
    {c: "\\" + c for c in "#$%&_{}"}
    | {c: f"${c}$" for c in "<>|"}
    | {"\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}", '"': "''", "`": r"\`{}"}
    | {
        "[": "{[}",
        "]": "{]}",
        "*": "{*}",
    }
    | {"ß": r"\ss{}", "ø": r"\o{}", "Ø": r"\O{}", "ł": r"\l{}", "Ł": r"\L{}"}
    | {"æ": r"\ae{}", "Æ": r"\AE{}", "œ": r"\oe{}", "Œ": r"\OE{}", "ı": r"\i{}"}
)
# The accents that pdflatex has without a package, above the letter and below it.
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c", "`'^~=u.\"rHv", strict=True)
) | {"\u0323": "d", "\u0327": "c", "\u0331": "b"}
_MANY_DIGITS = re.compile(r"\d{20}(?=\d)")
_SPECIAL = re.compile(f"([{SIGNS}]+)|[A-Za-z][{''.join(_ACCENTS)}]|[^A-Za-z0-9 ]")


def page(blocks: Sequence[Block]) -> str:
    return "% Needs the package amsmath.\n" + "\n\n".join(map(_block, blocks))


def mathematics(math: Math, *, flat: bool = False) -> str:
    """For math mode."""
    return " ".join(
        in_math_mode(x) if isinstance(x, str) else notation.latex(x, as_typed=math.as_typed, flat=flat)
        for x in math.items
    )


def _block(block: Block) -> str:
    match block:
        case document.Heading(text):
            return rf"\subsubsection*{{{_cell(text)}}}"
        case document.Paragraph(text):
            return rf"\medskip\noindent {_cell(text)}"
        case document.Notes(items):
            return _list("itemize", [f" {_cell(item)}" for item in items])
        case document.Facts(rows):
            return _list("description", list(map(_fact, rows)))
        case document.Working(steps, first):
            return _list("enumerate", [f"[{i}.]{_step(step)}" for i, step in enumerate(steps, first)])
        case Table():
            return _table(block)


def _list(kind: str, items: list[str]) -> str:
    opening = rf"\begin{{{kind}}}\raggedright\setlength{{\itemsep}}{{0pt}}"
    return "\n".join([opening, *(rf"\item{item}" for item in items), rf"\end{{{kind}}}"])


def _step(step: document.Worked) -> str:
    """The reason and a display, aligned at its signs if it is long. A display cannot break a formula."""
    head, *links = step.links
    scope = rf"\qquad\text{{{_cell(step.scope)}}}" if step.scope else ""
    room = _DISPLAY_LINE - typeset_length(step.scope)
    if typeset_length((step.chain,)) <= room:
        display = rf"\[ {mathematics(step.chain)}{scope} \]"
    elif links and typeset_length((head,)) + max(typeset_length((link,)) for link in links) <= room:
        rows = " \\\\\n".join(f"&{mathematics(link)}" for link in links)
        display = f"\\begin{{align*}}\n{mathematics(head)} {rows}{scope}\n\\end{{align*}}"
    else:
        display = (
            rf"\par\nopagebreak\smallskip {_cell(document.joined(GAP, (step.chain, step.scope)))}\smallskip"
        )
    return f" {_cell(step.reason)}.\n{display}"


def _fact(fact: Fact) -> str:
    return f"[{fact.label}{':' * bool(fact.label)}] " + r"\quad ".join(
        _cell(part) for part in (fact.mark, fact.detail) if part
    )


def _table(table: Table) -> str:
    """Columns have their natural width if they fit. Otherwise words wrap, but formulas never do."""
    columns = list(zip(table.header, *table.rows, strict=True))
    natural = [max(map(typeset_length, column)) + 4 for column in columns]
    widths = fitted(natural, [max(map(least_length, column)) + 4 for column in columns], _SMALL_LINE)
    if widths is None:
        return _list(
            "itemize", [" " + r" \newline ".join(map(_entry, row)) for row in document.records(table)]
        )
    spec, flush = ("r" if table.numeric else "l") * len(natural), ""
    if sum(natural) > _SMALL_LINE:
        spec = "".join(rf"p{{\dimexpr{w / (sum(widths) + 1):.3f}\linewidth-2\tabcolsep}}" for w in widths)
        flush = r"\raggedleft " if table.numeric else r"\raggedright "
    header, *rows = (
        " & ".join(flush + _cell(cell) for cell in row) + r" \tabularnewline"
        for row in (table.header, *table.rows)
    )
    size = r"\footnotesize\setlength{\tabcolsep}{4pt}" if sum(natural) > _NORMAL_LINE else ""
    opening = rf"\medskip\noindent{{{size}\renewcommand{{\arraystretch}}{{1.4}}\begin{{tabular}}{{{spec}}}"
    return "\n\n".join(
        "\n".join([opening, header + r" \hline", *rows[i : i + _ROWS_AT_ONCE], r"\end{tabular}}"])
        for i in range(0, len(rows), _ROWS_AT_ONCE)
    )


def _entry(entry: tuple[Line, Cell]) -> str:
    title, cell = entry
    return f"{_cell(title)}: {_cell(cell)}" if title else _cell(cell)


def least_length(cell: Cell) -> int:
    """About how many letters wide a cell must be for its formulas to stay whole."""
    formulas = () if isinstance(cell, Mark) else (part for part in cell if isinstance(part, Math))
    return max([min(typeset_length(cell), _PROSE), *(typeset_length((part,)) for part in formulas)])


def typeset_length(cell: Cell) -> int:
    """About how many letters wide a cell is. Typeset formulas are narrower than they are as plain text."""
    if isinstance(cell, Mark):
        return len(cell.word)
    return round(sum(len(Console().line((part,))) * (0.75 if isinstance(part, Math) else 1) for part in cell))


def _cell(cell: Cell) -> str:
    return rf"\textbf{{{cell.word}}}" if isinstance(cell, Mark) else "".join(map(_inline, cell))


def _inline(part: str | Math | Quoted) -> str:
    if isinstance(part, Math):
        return "$" + _MANY_DIGITS.sub(r"\g<0>\\allowbreak ", mathematics(part)) + "$"
    if isinstance(part, Quoted):
        return _escaped(part.text)
    return r",\quad " if part == GAP else r"$\sim$".join(map(_escaped, part.split("~")))


def _escaped(text: str) -> str:
    r"""Text that prints as itself, or where pdflatex has no such letter, as its code point.

    >>> print(_escaped("Gödel's 5% & δ"))
    G\"{o}del's 5\% \& $\delta$
    """
    return _SPECIAL.sub(_character, unicodedata.normalize("NFC", text))


def _character(match: re.Match[str]) -> str:
    if match[1]:
        # Braces keep a raised or lowered run from following another, which TeX forbids.
        return "$" + re.sub(r"(?=[_^])", "{}", in_math_mode(match[1])) + "$"
    spelled = unicodedata.normalize("NFD", match[0])
    if spelled[0] in ascii_letters and (accent := _ACCENTS.get(spelled[1:])):
        return f"\\{accent}{{{spelled[0]}}}"
    return _ESCAPES.get(match[0]) or "".join(_ESCAPES.get(c, c) for c in in_code_points(match[0]))
