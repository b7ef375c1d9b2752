"""Text with a left side: K_{n,m} ≤ 5, <= 5, at most 5, remainder → 0."""

import re
import unicodedata
from typing import NamedTuple

from growthcheck.language.reader import prepared
from growthcheck.language.spelling import undecorated
from growthcheck.language.vocabulary import RELATIONS

ORDERS = {"≍": "Theta", "≲": "O", "≳": "Omega", "≪": "o", "≫": "omega"}
"""The relations that put their left side in a class of the right."""

_SPELLINGS = "|".join(
    re.escape(spelling) + "(?![A-Za-z])" * spelling.startswith("\\")
    for spelling in sorted(RELATIONS, key=len, reverse=True)
)
# The = in the subscript of a sum is passed over.
_RELATION = re.compile(rf"_\{{[^{{}}]*+|({_SPELLINGS})")
_IN_WORDS = re.compile(r"\s*+at\s++(most|least)\b")
_FONT = re.compile(r"\\(?:rm|cal|bf|it|sf)(?![A-Za-z])")
_BAR = re.compile(r"\\[lr]?[vV]ert(?![A-Za-z])|‖")
_SCRIPT_LETTER = re.compile("[\u2100-\u214f]")
_MAY_RELATE = re.compile(r"[^\w ()*/+^.,!-]")


class Sides(NamedTuple):
    """The left side as typed, the relation, and where the right side starts."""

    left: str
    relation: str
    start: int


def split(text: str, name: str) -> Sides | None:
    """The text parted at its first relation, if it has one."""
    if words := _IN_WORDS.match(text):
        return Sides("", "<=" if words[1] == "most" else ">=", words.end())
    if _MAY_RELATE.search(text):
        source = prepared(text, name)
        for match in _RELATION.finditer(source):
            if match[1]:
                return Sides(source[: match.start()].strip(" $`"), RELATIONS[match[1]], match.end())
    return None


def skeleton(left: str) -> str:
    """A left side with nothing but its letters, digits and operators: K_{n, m} and K(n,m) are Knm."""
    plain = _SCRIPT_LETTER.sub(lambda letter: unicodedata.normalize("NFKC", letter[0]), left)
    return re.sub(r"[_(),&]", "", undecorated(_BAR.sub("|", _FONT.sub("", plain))))
