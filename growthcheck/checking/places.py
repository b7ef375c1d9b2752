"""Where each link stands in the text as it was typed.

Reading mostly leaves things out: markup, reasons, idle words. So the words of the links occur in the text in
their order, with gaps. A word has a sure place if the earliest and the latest such match agree on it.
"""

import re
from collections.abc import Iterable, Sequence

from growthcheck.checking.reading import as_written
from growthcheck.checking.setting import Setting
from growthcheck.language.spelling import tidied

_WORD = re.compile(r"\\[A-Za-z]+|[A-Za-z]+|\d+|[^\s,]")
# Reading also puts these in, as it does commas.
_JOINTS = frozenset({"because", "for"})


def places(setting: Setting, text: str) -> list[slice | None]:
    r"""For each link in turn, its stretch of the text, or None if that is not sure. No two overlap.

    >>> text = r"Thus $n < n^2$ \\ &= o(n^3) \quad\text{by Stirling}"
    >>> [text[place] for place in places(Setting.bare(), text)]
    ['n < n^2', '= o(n^3)']
    """
    found = list(_WORD.finditer(tidied(text)))
    words, written = [word[0] for word in found], list(as_written(setting, text))
    result: list[slice | None] = []
    for row, (_, links) in zip(_located([line for line, _ in written], words), written, strict=True):
        own = found[row.start : row.stop]
        for link in _located(links, [word[0] for word in own]):
            result.append(slice(own[link[0]].start(), own[link[-1]].end()) if link else None)
    return result


def _located(pieces: Sequence[str], words: Sequence[str]) -> list[range]:
    """The places among the words that each piece covers. The range is empty where none is sure."""
    present = set(words) - _JOINTS
    split = [[word for word in _WORD.findall(piece) if word in present] for piece in pieces]
    wanted = [word for piece in split for word in piece]
    earliest = _matched(wanted, enumerate(words))
    latest = _matched(wanted[::-1], reversed(list(enumerate(words))))[::-1]
    if len(earliest) < len(wanted):
        return [range(0)] * len(pieces)
    found, start, taken = [], 0, 0
    for piece in split:
        end = start + len(piece)
        covered = _covered(earliest[start:end], latest[start:end])
        found.append(range(max(covered.start, taken), covered.stop))
        start, taken = end, max(covered.stop, taken)
    return found


def _matched(wanted: Sequence[str], words: Iterable[tuple[int, str]]) -> list[int]:
    """The first places at which the wanted words occur in their order. Fewer, if they do not all."""
    found: list[int] = []
    for place, word in words:
        if len(found) < len(wanted) and word == wanted[len(found)]:
            found.append(place)
    return found


def _covered(earliest: Sequence[int], latest: Sequence[int]) -> range:
    """The shortest stretch around the sure words that holds all the others."""
    is_sure = any(early == late for early, late in zip(earliest, latest, strict=True))
    return range(latest[0], earliest[-1] + 1) if is_sure else range(0)
