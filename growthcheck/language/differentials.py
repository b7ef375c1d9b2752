"""Which d in a text is that of a dx, and which is a letter, as it so often is the dimension.

There are as many differentials as integral signs. The plainest candidates are taken first: an upright d,
then one that touches its variable, then one that could be half of a product. If that leaves a choice, the
text is refused.
"""

import re

from growthcheck.language.pieces import Misread
from growthcheck.language.vocabulary import LETTERS

_SIGN = re.compile(r"∫|\\int(?![A-Za-z])")
_SPACE = r"(?:\s|\\[,;:! ])*+"
_VARIABLE = rf"(?:\\?(?:{'|'.join(LETTERS)}|ell)|[A-Za-z])(?:(?![A-Za-z])|(?=d[A-Za-z](?![A-Za-z])))"
_UPRIGHT = (
    r"\\(?:mathrm|text|textrm|operatorname)\s*+\{\s*+d\s*+\}|\{\s*+\\rm\s++d\s*+\}|\\mathrm\s++d|ⅆ"
    r"|\\(?:dd|diff?|d)(?![A-Za-z])"
)
_WORD = rf"\\(?:{'|'.join(LETTERS)})(?![A-Za-z])|\\[A-Za-z]++|[A-Za-z]{{4,}}+"
# The first two kinds may be differentials. The others are passed over, so that no d is sought in them.
_CANDIDATE = re.compile(
    rf"""(?P<upright>{_UPRIGHT})(?={_SPACE}{_VARIABLE})
       | d(?=(?P<space>{_SPACE})(?P<variable>{_VARIABLE}))
       | [_^]\s*+d | (?![A-Za-z]?d[A-Za-z]d[A-Za-z](?![A-Za-z]))(?:{_WORD}) | and | mod""",
    re.VERBOSE,
)


def differentials(text: str) -> list[tuple[int, int]]:
    r"""Where the d of each differential starts and ends.

    >>> differentials(r"\int_0^1 d x^d dx")
    [(15, 16)]
    """
    signs = list(_SIGN.finditer(text)) if "∫" in text or "\\int" in text else []
    if not signs:
        return []
    candidates = [found for found in _CANDIDATE.finditer(text) if found["upright"] or found["variable"]]
    for doubt in range(3):
        taken = [found for found in candidates if _doubt(found) <= doubt]
        if len(taken) == len(signs):
            return [found.span() for found in taken]
        if len(taken) > len(signs):
            cause = r"it is unclear which d is that of the integral: write \mathrm{d}x for it, or d*x for a product"
            raise Misread(taken[0].start(), cause)
    raise Misread(signs[0].start(), r"an integral must name its variable, as in \int_{a}^{b} f \, dx")


def _doubt(candidate: re.Match[str]) -> int:
    if candidate["upright"]:
        return 0
    return 2 if candidate["space"] or candidate["variable"] in ("n", "m", "M", "K") else 1
