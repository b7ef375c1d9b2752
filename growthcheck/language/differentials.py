"""Which d in a text is that of a dx, and which is a letter, as it so often is the dimension.

There are as many differentials as integral signs. The plainest candidates are taken first: an upright d,
then one that touches its variable, then one that could be half of a product. If that leaves a choice, the
text is refused.
"""

import re

from growthcheck.formula.tree import ONE
from growthcheck.language.pieces import Misread, Piece
from growthcheck.language.subscripts import parts
from growthcheck.language.vocabulary import BINDER_FORMS, LETTERS

_SIGN = re.compile(r"∫|\\int(?![A-Za-z])")
_SPACE = r"(?:\s|\\[,;:! ])*+"
_VARIABLE = rf"(?:\\?(?:{'|'.join(LETTERS)}|ell)|[A-Za-z])(?:(?![A-Za-z])|(?=d[A-Za-z](?![A-Za-z])))"
_FONT = r"\\(?:mathrm|text|textrm|operatorname)\s*+\{\s*+d"
_UPRIGHT = (
    rf"{_FONT}\s*+\}}|{_FONT}(?=[A-Za-z]\}})|\{{\s*+\\rm\s++d\s*+\}}|\\mathrm\s++d|ⅆ"
    r"|\\(?:dd|diff?|d)(?![A-Za-z])"
)
# The last two kinds are passed over, so that no d is sought in a command, a subscript or an exponent.
_CANDIDATE = re.compile(
    rf"""(?:(?P<upright>{_UPRIGHT})|(?<![A-Za-z])d|d(?!\s|\\[,;:! ]))
        (?=(?P<space>{_SPACE})(?P<variable>{_VARIABLE}))
      | [_^]\s*+d | \\[A-Za-z]++""",
    re.VERBOSE,
)
_UNCLEAR = r"it is unclear which d belongs to the integral: write \mathrm{d}x for that, and d*x for a product"


def differentials(text: str) -> list[tuple[int, int]]:
    r"""Where the d of each differential starts and ends.

    >>> differentials(r"\int_0^1 d x^d dx")
    [(15, 16)]
    """
    signs = list(_SIGN.finditer(text)) if "∫" in text or "\\int" in text else []
    if not signs:
        return []
    candidates = [found for found in _CANDIDATE.finditer(text) if found["variable"]]
    for doubt in range(3):
        taken = [found for found in candidates if _doubt(found) <= doubt]
        if len(taken) < len(signs):
            continue
        is_contested = doubt > 0 and len(taken) < len(candidates)
        if len(taken) > len(signs) or (is_contested and not all(map(_is_used, taken))):
            raise Misread(taken[0].start(), _UNCLEAR)
        return [found.span() for found in taken]
    raise Misread(signs[0].start(), f"expected {BINDER_FORMS['integral']}")


def _doubt(candidate: re.Match[str]) -> int:
    if candidate["upright"]:
        return 0
    return 2 if candidate["space"] or candidate["variable"] in ("n", "m", "M", "K") else 1


def _is_used(candidate: re.Match[str]) -> bool:
    """Whether its variable is written elsewhere too, in any spelling."""
    text, (start, end) = candidate.string, candidate.span("variable")
    words = re.findall(r"[A-Za-z]+|\w", f"{text[:start]} {text[end:]}")
    return _letter(text[start:end].removeprefix("\\")) in map(_letter, words)


def _letter(word: str) -> str:
    return parts(LETTERS.get(word, word))[0]


def with_differentials_last(tokens: list[Piece]) -> list[Piece]:
    r"""The tokens with \frac{f dx}{g} as \frac{f}{g} dx, and with no sign of multiplication before a dx."""
    pairs = zip(tokens, [*tokens[1:], tokens[-1]], strict=True)
    tokens = [token for token, after in pairs if (token.type, after.type) != ("TIMES", "DIFFERENTIAL")]
    partners = _partners(tokens)
    moved: dict[int, Piece] = {}
    result = []
    for place, token in enumerate(tokens):
        if token.type == "DIFFERENTIAL" and _ends_numerator(tokens, place, partners):
            moved[partners.get(place + 2, place + 2)] = token
            if tokens[place - 1].type == "OPEN":
                result.append(Piece("ATOM", ONE, token.lexicon, token.source, token.start, token.end))
            continue
        result.append(token)
        if differential := moved.get(place):
            differential.end = token.end
            result.append(differential)
    return result


def _partners(tokens: list[Piece]) -> dict[int, int]:
    """For the place of each bracket, that of the other in its pair."""
    partners: dict[int, int] = {}
    opened: list[int] = []
    for place, token in enumerate(tokens):
        if token.type in ("OPEN", "FENCE", "INTERVAL", "RAISED"):
            opened.append(place)
        elif token.type == "CLOSE":
            start = opened.pop()
            partners[start], partners[place] = place, start
    return partners


def _ends_numerator(tokens: list[Piece], place: int, partners: dict[int, int]) -> bool:
    """Whether this differential is the last factor of a numerator, and belongs to a sign outside that."""
    start = partners.get(place + 1, 0)
    if not 0 < start < place or tokens[start - 1].type != "STACK" or tokens[start - 1].value.name != "frac":
        return False
    types, at = [], start + 1
    while at < place:
        types.append(tokens[at].type)
        at = max(at, partners.get(at, at)) + 1
    has_denominator = place + 2 < len(tokens) and tokens[place + 2].type in ("ATOM", "OPEN")
    return has_denominator and "INTEGRAL" not in types and {"SIGN", "WEDGE"}.isdisjoint(types[1:])
