"""The text of a question, with what stands between dollar signs set as mathematics in every format."""

import re

from growthcheck.checking import wording
from growthcheck.checking.lines import outline
from growthcheck.errors import InputError
from growthcheck.formula.tree import Formula
from growthcheck.language.pieces import Lexicon
from growthcheck.language.reader import read_text
from growthcheck.present.document import Line, Math, Quoted, line, quoted, typed

_MATHEMATICS = re.compile(r"(\$(?=\S)[^$]++(?<=\S)\$)")
_SIGNS = {"=": "=", "<": "<", ">": ">", "<=": "≤", ">=": "≥", "!=": "≠", "->": "→", "~": "~", "≈": "≈"}


def typeset(question: str) -> Line:
    """What the formula language cannot read stays as it is written."""
    pieces = _MATHEMATICS.split(quoted(question).text)
    return line(*((place % 2 and _chain(piece[1:-1])) or Quoted(piece) for place, piece in enumerate(pieces)))


def _formula(text: str) -> Formula:
    return read_text(text, "the question", Lexicon())


def _chain(text: str) -> Math | None:
    items: list[Formula | str] = []
    start = 0
    try:
        for sign in wording.RELATION.finditer(outline(text)):
            verb = wording.verb(sign)
            if not sign["sign"] or verb.is_negated or verb.relation not in _SIGNS:
                return None
            items += [_formula(text[start : sign.start()]), _SIGNS[verb.relation]]
            start = sign.end()
        return typed(*items, _formula(text[start:]))
    except InputError:
        return None
