"""The names of a schedule's quantities, as books and reports write them."""

import re
from typing import NamedTuple

from growthcheck.checking import wording
from growthcheck.checking.lines import closing
from growthcheck.errors import InputError
from growthcheck.formula.tree import Unknown, symbol
from growthcheck.language.pieces import brief

QUANTITIES = ("numerator", "ratio", "penalty", "remainder", "delta", "confidence")
PRINTED = {"L": "numerator", "t": "penalty"}
"""The letters of a report, which a claim may use unless the schedule has them for something else."""

NUMERATOR, PENALTY, LARGEST_K, SAMPLE_SIZE = (symbol(Unknown(x, "quantity")) for x in ("L", "t", "K", "n0"))
BEST_MODEL, EXCESS_RISK = (symbol(Unknown(x, "quantity")) for x in ("m*", "r"))
BALANCED = {"best_model": BEST_MODEL, "excess_risk": EXCESS_RISK}
"""What `balance` finds for the approximation error that is defined as `approx`."""
OF_BALANCE = BEST_MODEL.names | EXCESS_RISK.names
STANDING = NUMERATOR.names | PENALTY.names | LARGEST_K.names | SAMPLE_SIZE.names | OF_BALANCE
"""What is worked out only when a link is judged."""

_NOUNS = {name: re.compile(wording.noun_phrase(noun)) for name, noun in wording.NOUNS.items()}
_MODELS = r"(?:\\mathcal\s*+(?:\{M\}|M)|M|ℳ|\[M(?:_n)?\])(?:_n|ₙ)?"
_MAXIMUM = re.compile(
    rf"\\?(?:max|sup)(?:\\limits)?(?:_m|ₘ|_\{{\s*+(?:1\s*+(?:\\leq?|≤|<=)\s*+)?m\s*+(?:(?:\\in|∈|in|\\leq?|≤|<=)\s*+{_MODELS}\s*+)?\}})?"
    r"\s*+(?=(?:2\s*+)?(?:[tbKL](?![A-Za-z])|penalty|remainder))"
)
_LARGEST = re.compile(
    r"((?<!\\)K|(?<![a-z\\])[tL])_(?:\{\s*+(?:n\s*+,\s*+)?\\?(?:max|(?:text|mathrm)\{max\})\s*+\}|\\?max)"
)
_INDEXED = re.compile(r"(?<![A-Za-z\\])[tb](?:_\{\s*+n\s*+,?\s*+m(?P<comparator>_n|_\{n\})?\s*+\}|ₙ,ₘ)")
_OWN_LETTER = re.compile(r"(?<![A-Za-z\\])[tL](?![A-Za-z])")
_STARRED = re.compile(r"(?<![A-Za-z\\])m(?:_n)?(?:\^\*|\^\{\*\}|\^\\star|\*(?=\s*+$))")
_BOOKS = re.compile(r"\s*+(2\s*+[*·]?\s*+)?([tbT])(_?n)?\s*+")
_AT_LEVEL = re.compile(
    r"(?<![A-Za-z\\])(?:(?P<sure>penalty|t_n|t_m)|t)(?P<level>\s*+(?:\\!)?(?:\\left)?)(?=\()"
)
_DELTA = r"(?:δ|\\?delta)(?:_n|ₙ)?"
_L = rf"(?:L(?:_n)?|\\?(?:log|ln)\(2[*·\s]*+M(?:_n)?[*·\s]*+K(?:_\{{n,m\}})?\s*+/\s*+{_DELTA}\))"
_TWICE = {
    "numerator": _L,
    "ratio": rf"{_L}\s*+/\s*+n",
    "penalty": r"t(?:_n)?|penalty",
    "remainder": r"2\s*+[*·]?\s*+(?:t(?:_n)?|penalty)",
    "confidence": rf"1\s*+-\s*+{_DELTA}",
    "delta": r"δ(?:_n|ₙ)?|\\delta(?:_n)?",
}
_NUMERALS = {"zero": "0", "one": "1"}
_LIMIT = re.compile(
    r"\s*+(?:\\?lim(?:\\limits)?(?:_\{(?P<braced>[^{}]*+)\}|_\((?P<bracketed>[^()]*+)\)|_n\b"
    r"|\s*+(?P<plain>n\s*+(?:->|→)\s*+(?:∞|oo|inf\b))|(?=[\s(]))|" + wording.words("(?:the )?limit of") + ")"
)


class Spelled(NamedTuple):
    """A side in the formula language, and what its notation takes for granted about the schedule.

    `levels` are the δ in t(0.05); max_m t `is_uniform`, and t_{n,m_n} is `at_comparator`.
    """

    text: str
    levels: tuple[str, ...] = ()
    is_uniform: bool = False
    at_comparator: bool = False
    tolerance: str | None = None


def without_limit(text: str) -> tuple[str, str | None]:
    """The side after its lim, and the variable under that: empty if none is named, and None without a lim."""
    if not (limit := _LIMIT.match(text)):
        return text, None
    return " " * limit.end() + text[limit.end() :], limit["braced"] or limit["bracketed"] or limit[
        "plain"
    ] or ""


def in_figures(text: str) -> str:
    return _NUMERALS.get(text.strip().lower(), text)


def names_a_quantity(text: str) -> str | None:
    """The first word or notation that only a schedule gives a meaning."""
    found = next(
        filter(None, (p.search(text) for p in (*_NOUNS.values(), _INDEXED, wording.SAMPLE_SIZE))), None
    )
    return found and found[0]


def speaks_of_the_bound(text: str) -> bool:
    """Whether a text names one of the `QUANTITIES`, by a word or by its letter, or is about "it"."""
    patterns = (*(_NOUNS[name] for name in QUANTITIES), wording.PRONOUN, _OWN_LETTER)
    return any(pattern.search(text) for pattern in patterns)


def as_subject(text: str, letters: frozenset[str]) -> str:
    """A whole left side that is the penalty in some books, unless its letter is one of these."""
    found = _BOOKS.fullmatch(text)
    return f"{found[1] or ''}penalty " if found and found[2] not in letters else text


def spelled(text: str) -> Spelled:
    """The side with a plain word for each quantity.

    >>> spelled(r"the largest penalty \\max_m t_{n,m}(0.05)")
    Spelled(text='penalty', levels=('0.05',), is_uniform=True, at_comparator=False, tolerance=None)
    """
    text = text.replace("log-numerator", "log numerator")
    text = _STARRED.sub("best m", text)
    is_uniform = bool(_MAXIMUM.search(text) or _LARGEST.search(text))
    is_uniform = is_uniform or bool(re.search(wording.words(wording.LARGEST), text))
    at_comparator = any(found["comparator"] for found in _INDEXED.finditer(text))
    text = _INDEXED.sub(" penalty", _LARGEST.sub(r"\1 ", _MAXIMUM.sub(" ", text)))
    text, levels = _without_levels(text)
    text, tolerance = _with_sample_size(text)
    for name, noun in _NOUNS.items():
        text = noun.sub(name, text)
    if re.search(r"[\d%]\s++confidence", text):
        raise InputError(f"'{brief(text.strip())}' is ambiguous: write 'confidence = …', or * for a product")
    return Spelled(_without_apposition(text), levels, is_uniform, at_comparator, tolerance)


def _bracket(text: str, start: int) -> tuple[str, int]:
    """What the bracket at this place holds, and where it ends. One that is never closed holds nothing."""
    end = closing(text, start)
    return (text[start + 1 : end].removesuffix(r"\right"), end + 1) if end > start else ("", start)


def _without_levels(text: str) -> tuple[str, tuple[str, ...]]:
    """The bracket after a penalty holds its δ. After a bare t it may also hold a factor, or n."""
    levels = []
    for found in reversed(list(_AT_LEVEL.finditer(text))):
        inside, end = _bracket(text, found.end())
        is_plain = re.fullmatch(r"\s*+(?:[01]?\.\d+|(?:δ|\\?delta)\S*|1\s*+/\s*+n\S*|n\^\S*-\S*)\s*+", inside)
        if is_plain or (found["sure"] and inside and not found["level"].isspace()):
            levels.append(inside)
            text = f"{text[: found.start('level')]} {text[end:]}"
    return text, tuple(levels)


def _with_sample_size(text: str) -> tuple[str, str | None]:
    found = wording.SAMPLE_SIZE.search(text)
    if not found:
        return text, None
    inside, end = _bracket(text, found.end()) if text.startswith("(", found.end()) else ("", found.end())
    rest = wording.SAMPLE_SIZE.sub("", text[end:], count=1) if "sample" in found[0].lower() else text[end:]
    return f"{text[: found.start()]} n_0 {rest}", inside or None


def _without_apposition(text: str) -> str:
    """In "the remainder 2t" the second names the first again, and is no factor."""
    noun, _, rest = text.strip().partition(" ")
    if noun in _TWICE and re.fullmatch(_TWICE[noun], rest.strip()):
        return noun
    if noun in QUANTITIES and noun != "delta" and re.match(r"\s*+(?:[\w(]|\\(?!cdot|times|over))", rest):
        raise InputError(f"'{brief(text.strip())}' is ambiguous: write = after {noun}, or * for a product")
    return text
