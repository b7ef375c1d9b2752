"""What the form of a name says: d_m and S(n) are sequences, c_1 and alpha are parameters."""

import re
from functools import lru_cache

from growthcheck.language.vocabulary import LETTERS

INPUTS = frozenset({"M", "K", "delta"})
COMPARATOR = "m_n"
_INDICES = re.compile(r"(?:(?:m_n|n|m),?){1,2}")


@lru_cache(maxsize=1024)
def parts(name: str) -> tuple[str, tuple[str, ...]]:
    """The key under which a name is defined, and the arguments that it is written with.

    >>> parts("K_{n,m}"), parts("c_1(n)"), parts("c_min"), parts("m_n")
    (('K', ('n', 'm')), ('c_1', ('n',)), ('c_min', ()), ('m_n', ('n',)))
    """
    stem, _, written = name.removesuffix(")").partition("(")
    letter, _, subscript = stem.partition("_")
    if _INDICES.fullmatch(subscript.strip("{}")):
        stem, written = letter, f"{subscript},{written}"
    arguments = tuple(re.findall("m_n|n|m", written))
    return COMPARATOR if stem == "m" and arguments else "eps" if stem == "epsilon" else stem, arguments


def is_letter(name: str) -> bool:
    """Whether a name is a Latin or Greek letter, with a subscript or without."""
    letter = name.partition("_")[0]
    return len(letter) == 1 or letter in LETTERS


def is_sequence(name: str, *, is_declared: bool, variable: str = "n") -> bool:
    """Whether n, m or the variable follows a name. Not so in c_min, nor in a declared d_model."""
    letter, _, subscript = name.partition("_")
    if parts(name)[1]:
        return True
    is_word = subscript.isalpha() and (is_declared or (subscript in ("min", "max") and letter not in INPUTS))
    return is_letter(name) and not is_word and any(x in subscript for x in ("n", "m", parts(variable)[0]))
