"""The letters that a caller declares: those left free, and those optimised or solved for."""

import re
from typing import Any

from growthcheck.errors import InputError
from growthcheck.language import limits
from growthcheck.language.pieces import brief
from growthcheck.language.reader import naming, read_name
from growthcheck.language.subscripts import COMPARATOR, parts

_SEPARATOR = re.compile(r"[,;](?![^{(]*[})])")


def written_name(name: Any) -> Any:
    """The text of a name that is given as a SymPy symbol, or as a sequence such as p(n)."""
    if getattr(name, "is_Symbol", False):
        return name.name
    return str(name) if getattr(name, "is_Function", False) else name


def each(value: object) -> list[Any]:
    """What is given alone or in a list, as a list."""
    return [] if value is None else list(value) if isinstance(value, list | tuple) else [value]


def read_free(free: object) -> dict[str, str]:
    """The spelling of each free letter, by its key. The index n is no part of either.

    >>> read_free("p, s_n"), read_free(["ε"])
    ({'p': 'p', 's': 's'}, {'eps': 'epsilon'})
    """
    texts = [written_name(item) for item in each(free)]
    if not all(isinstance(text, str) for text in texts):
        raise InputError("free: expected letters, as in 'p, s' or ['p', 's']")
    words = [word for text in texts for word in _SEPARATOR.split(text[: limits.CHARACTERS]) if word.strip()]
    if len(words) > limits.DEFINITIONS:
        raise InputError(f"free: too many letters; the limit is {limits.DEFINITIONS}")
    with naming("free"):
        return dict(map(_free_letter, words))


def _free_letter(word: str) -> tuple[str, str]:
    try:
        name = read_name(word.strip())
    except InputError as error:
        raise InputError(f"{error}; list letters as in 'p, s', and put conditions in assume") from None
    if name.op != "symbol":
        raise InputError(f"{brief(word)} has a meaning already; choose another name")
    key, arguments = parts(name.value)
    if arguments not in ((), ("n",)):
        raise InputError(f"a free letter is a sequence in n alone, and {brief(word)} is not")
    if arguments and read_name(key).op != "symbol":
        raise InputError(f"{key} has a meaning already; choose another name")
    return ("m", "m") if key == COMPARATOR else (key, key if arguments else name.value)
