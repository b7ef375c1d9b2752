"""A pasted text as plain lines: without the markup of LaTeX's displays, and with broken lines mended."""

import re
from collections.abc import Iterator

from growthcheck.checking import wording
from growthcheck.errors import InputError
from growthcheck.language.reader import prepared
from growthcheck.language.spelling import is_tex

_ENVIRONMENT = re.compile(
    r"\\(?:begin|end)\s*+\{(?:align(?:ed)?|eqnarray|equation|gather(?:ed)?|multline|split|displaymath)\*?\}"
)
_ROW_END = re.compile(r"\\\\(?:\[[\d.]++\s*+[a-z]{2}\])?|\r\n?|[\u2028\u2029]")
_TEXT = re.compile(r"(?<![_^])\\(?:text(?:rm|normal|it|bf)?|mbox|intertext)\s*+\{([^{}]*+)\}")
_STACKED = re.compile(r"\\(?:overset|stackrel)\s*+\{\s*+\(?(?:\w|\*)\)?\s*+\}\s*+\{([^{}]*+)\}")
_LONG_ARROW = re.compile(
    r"\\xrightarrow\s*+(?:\[\s*+n\s*+\\to\s*+\\infty\s*+\]\s*+\{\}|(?:\[\])?\{\s*+n\s*+\\to\s*+\\infty\s*+\})"
)
_COMMENT = re.compile(r"(?m)(?:^|(?<=[^\d\s\\,])[^\S\n]++)%\s.*")
_BOXED = re.compile(r"\\boxed(?=\s*+\{)")
# Next to an operator or an operand, \( and \) are brackets.
_INLINE = re.compile(r"(?<![\w^/*])\\\(((?:(?!\\[()]).)*+)\\\)(?![\^/*!])", re.DOTALL)
_DELIMITER = re.compile(r"\\[\[\]]|[$`]")
_TWO_FORMULAS = re.compile(r"(?:\\[)\]]|(?<=[^\s$])\$)[^\S\n]++(?=\\[(\[]|\$[^\s$])")
_THIN_SPACE = re.compile(r"\\[;: ]|\\,(?!\d|\\%)|\\displaystyle\b")
_GAP = re.compile(r"(?:(?:&|\\q?quad(?![A-Za-z]))\s*+)++")
_LABEL = re.compile(r"\s*+(?:[•·*]|(?:[Ss]tep\s++)?\d{1,2}[.):]|\(?[a-f]\)|\(\d{1,2}\))\s")
_ASIDE = re.compile(
    wording.words("since|because|as|by|using|from|for|when|if") + r"|∀|\\forall|n\s*+(?:>|≥|\\ge|->|→|\\to)"
)
_SENTENCE_END = re.compile(r";|(?<!\bi\.e)(?<!\\right)\.(?=\s|$)")
_OPEN_END = re.compile(r"(?:[-+*/^({\[·×]|\\cdot|\\times)\s*+$")
_GOES_ON = re.compile(r"\s*+(?:[+/)}\]×]|\\(?:cdot|times|right)\b)")
_BRACKET = re.compile(r"[][(){}]")
_HIDDEN = "\0"
# No relation or joint is longer than this.
_NEAR = 60
MOST_ROWS = 1000
MOST_MARKS = 5000


def lines(text: str, name: str) -> Iterator[str]:
    """The parts of a text that new lines, semicolons and full stops set apart.

    >>> list(lines("a < b +\\n c; so a = O(c). Next", "it"))
    ['a < b + c', 'so a = O(c)', 'Next']
    """
    for row in _mended(_rows(_unmarked(prepared(text, name)))):
        start = 0
        for end in [*(stop.start() for stop in _SENTENCE_END.finditer(outline(row))), len(row)]:
            # A yes or a no only announces what follows.
            if (sentence := row[start:end].strip()) and not (
                sentence.lower() in ("yes", "no") and row[end + 1 :].strip()
            ):
                yield sentence
            start = end + 1


def outline(text: str) -> str:
    """The text with all that stands within brackets hidden, and its columns kept."""
    shown, depth = [], 0
    for character in text:
        depth -= character in ")]}" and depth > 0
        shown.append(_HIDDEN if depth else character)
        depth += character in "([{"
    return "".join(shown)


def closing(text: str, start: int) -> int:
    """The place of the bracket that closes the one at `start`, or −1."""
    depth = 0
    for bracket in _BRACKET.finditer(text, start):
        depth += 1 if bracket[0] in "([{" else -1
        if depth == 0:
            return bracket.start()
    return -1


def _blank(markup: re.Match[str]) -> str:
    return " " * len(markup[0])


def _unmarked(text: str) -> str:
    text = _COMMENT.sub("", text) if is_tex(text) else text
    text = _LONG_ARROW.sub(" → ", _STACKED.sub(r"\1 ", text))
    text = _ROW_END.sub("\n", _ENVIRONMENT.sub("\n", text))
    text = _TEXT.sub(r" \1 ", _TWO_FORMULAS.sub(r"\g<0>, ", text))
    return _THIN_SPACE.sub(_blank, _DELIMITER.sub(_blank, _INLINE.sub(r"  \1  ", text)))


def _rows(text: str) -> list[str]:
    rows = [row for row in text.split("\n") if row.strip()]
    if len(rows) > MOST_ROWS or sum(map(text.count, ("&", r"\quad", r"\boxed"))) > MOST_MARKS:
        raise InputError(
            f"the text is too long: the limits are {MOST_ROWS} lines and {MOST_MARKS} marks of layout"
        )
    is_list = len(rows) > 1 and all(row.lstrip().startswith("- ") for row in rows)
    rows = [row.replace("-", " ", 1) if is_list else _unlabelled(row) for row in rows]
    return [_with_asides_opened(_unboxed(_GAP.sub(_gap, row))) for row in rows]


def _unlabelled(row: str) -> str:
    """The row without the number or the bullet of a list, unless that is a side or a term."""
    label = _LABEL.match(row)
    rest = row[label.end() :] if label else row
    is_operand = label and label[0].strip().startswith("(") and wording.RELATION.match(rest.lstrip())
    return row if is_operand or _GOES_ON.match(rest) or rest.lstrip().startswith("- ") else rest


def parts_clauses(filler: re.Match[str]) -> bool:
    """Whether two formulas would run together if what is matched were left out."""
    before, after = (
        filler.string[: filler.start()].rstrip()[-_NEAR:],
        filler.string[filler.end() :].lstrip()[:_NEAR],
    )
    is_inside = _is_open(before) or _GOES_ON.match(after) or after.startswith("-") or _starts_link(after)
    return bool(before and after and not is_inside)


def _gap(gap: re.Match[str]) -> str:
    """An alignment mark or a wide space is nothing beside a sign. A further column holds a reason."""
    if not parts_clauses(gap):
        return _blank(gap)
    return " because " if "&" in gap[0] and not wording.JOINT.match(gap.string, gap.end()) else ", "


def _unboxed(row: str) -> str:
    """A box around a whole statement is dropped, and one around a formula leaves its braces."""
    for box in reversed(list(_BOXED.finditer(row))):
        start = row.index("{", box.end())
        end = closing(row, start)
        is_statement = end > start and wording.RELATION.search(outline(row[start + 1 : end]))
        row = row[: box.start()] + (row[start + 1 : end] + row[end + 1 :] if is_statement else row[start:])
    return row


def _with_asides_opened(row: str) -> str:
    """A reason or a range in brackets becomes a clause like any other."""
    for aside in reversed(list(re.finditer(rf"\({_HIDDEN}++\)", outline(row)))):
        inside = row[aside.start() + 1 : aside.end() - 1].strip()
        if _ASIDE.match(inside):
            opening = "for " * inside.startswith("n")
            row = f"{row[: aside.start()]}, {opening}{inside}, {row[aside.end() :]}"
    return row


def _starts_link(row: str) -> bool:
    return bool(wording.RELATION.match(row.lstrip())) and not wording.JOINT.match(row.lstrip())


def _is_open(row: str) -> bool:
    """Whether a row ends in an operator, or in a relation that still lacks its right side."""
    end = row.rstrip()[-_NEAR:]
    last = (found for found in wording.RELATION.finditer(end) if found.end() == len(end))
    return any(wording.verb(found).right is None for found in last) or bool(_OPEN_END.search(end))


def _is_range(row: str) -> bool:
    joint = wording.JOINT.match(row.strip())
    is_range = joint and joint.lastgroup in ("range", "everywhere")
    return bool(joint and is_range and not wording.RELATION.search(outline(row.strip()[joint.end() :])))


def _continues(before: str, row: str) -> bool:
    if _is_range(before) or _is_range(row):
        return _is_range(before) or not row.rstrip().endswith((",", ":"))
    has_relation = wording.RELATION.search(outline(row))
    if _GOES_ON.match(row) or (row.lstrip().startswith("-") and not has_relation):
        return True
    if _starts_link(row):
        return not wording.RELATION.search(outline(before))
    return _is_open(before)


def _mended(rows: list[str]) -> list[str]:
    mended: list[str] = []
    for row in rows:
        if mended and _continues(mended[-1], row):
            mended[-1] = f"{mended[-1].rstrip()}{',' * _is_range(mended[-1])} {row.lstrip()}"
        else:
            mended.append(row)
    return mended
