"""Characters and words: what pasting does to a text, words that are run together, and near misses."""

import difflib
import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache

from growthcheck.formula.alphabet import GREEK, SUBSCRIPTS
from growthcheck.language.vocabulary import (
    ADVICE,
    BINDER_FORMS,
    CONSTANTS,
    FOREIGN_FUNCTIONS,
    FUNCTIONS,
    LETTERS,
    SIGNS,
)

_LOOKALIKES = {
    **dict.fromkeys("−–—‐‑‒﹣", "-"),
    **dict.fromkeys("⋅∙•✕⨯", "·"),
    **dict.fromkeys("∕⁄", "/"),
    **dict.fromkeys("\u200b\u200c\u200d\u2060\u2061\u2062\ufeff", " "),
    **{"∗": "*", "∣": "|", "ˆ": "^", "′": "'", "’": "'", "\u00b5": "μ", "\u2206": "Δ", "\u2126": "Ω"},
    **{"\u210e": "h", "\u212f": "e", "\u2147": "e", "\u2113": "l"},
}
_STYLED = re.compile("[\U0001d400-\U0001d7ff\uff01-\uff5e]")
_PLAIN = str.maketrans(_LOOKALIKES)
_FROM_SUBSCRIPT = str.maketrans({low: plain for plain, low in SUBSCRIPTS.items()})
_FROM_GREEK = str.maketrans({letter: name for letter, name in LETTERS.items() if len(letter) == 1})
_WRAPPED = re.compile(r"\s*+\\[(\[](?P<inside>(?:(?!\\[()\[\]]).)*+)\\[)\]][\s.,;]*+", re.DOTALL)
_DISPLAY = r"\{(?:equation|align|gather|multline|displaymath)\*?\}"
_UNSET = re.compile(
    rf"\\(?:qedhere|nonumber|notag)\b|\\(?:label|tag\*?)\s*+\{{(?:[^{{}}]|\{{[^{{}}]*+\}})*+\}}"
    rf"|\A\s*+\\begin{_DISPLAY}"
)
# A % after a number is for the lexer to judge.
_END_MARK = re.compile(
    rf"""(?=[\\%∎\d½⅓⅔¼¾])
        (?:(?P<per_cent>[\d½⅓⅔¼¾]\.?(?:\s|\\[,;:! ])*+%) | (?<!\\)% | \\\\(?:\[[^\[\]]*+\])?%?
          | \\[,;:! ] | \\(?:q?quad|qed|end{_DISPLAY}) | ∎
        )[\s$`]*+\Z""",
    re.VERBOSE,
)
_LONGEST_MARK = 200
_DECORATION = re.compile(r"\\(?:math[a-z]+|text[a-z]*|operatorname|left|right|rm\b|[,;:! ])|[\s\\{}$`]")
_PART = re.compile(r"log|ln|lg|sqrt|exp|pi|[A-Za-z]")
_OURS = frozenset({*FUNCTIONS, *LETTERS, *CONSTANTS, *SIGNS})
_NEVER_JOINED = frozenset({"in", "on", "On", "Om", "om", "Mn", "Km", "Kn", "Knm", "In", "no", "nan"})


def tidied(text: str) -> str:
    """The text in plain characters, without math delimiters, labels or final marks. Columns are kept."""
    if not text.isascii():
        text = _STYLED.sub(lambda styled: unicodedata.normalize("NFKC", styled[0]), text).translate(_PLAIN)
    if "\\" in text or "%" in text or "∎" in text:
        text = _unmarked(_UNSET.sub(lambda unset: " " * len(unset[0]), text))
        if wrapped := _WRAPPED.fullmatch(text):
            text = " " * wrapped.start("inside") + _unmarked(wrapped["inside"])
    text = text.rstrip(" \t\r\n$`")
    return text[:-1] if text.endswith((".", ",", ";")) and not text.endswith(("\\,", "\\;")) else text


def _unmarked(text: str) -> str:
    """The text without what ends a line of TeX: a break, a space, an empty comment or the end of a proof."""
    end = len(text)
    while (mark := _END_MARK.search(text, max(end - _LONGEST_MARK, 0), end)) and not mark["per_cent"]:
        end = mark.start()
    return text[:end]


@lru_cache(maxsize=1)
def is_tex(text: str) -> bool:
    """Whether a text holds a TeX command, or an exponent in braces."""
    return bool(re.search(r"\\[A-Za-z]|\^\{", text))


def undecorated(text: str) -> str:
    """A name or a subscript in ASCII, without LaTeX's commands, braces and spaces."""
    return _DECORATION.sub("", text).translate(_FROM_SUBSCRIPT).translate(_FROM_GREEK)


def run_together(word: str, known: Collection[str], *, is_called: bool) -> list[str] | None:
    """The parts of a word such as nlogn, mn or cn, or None where it may well be a name of its own.

    A letter that means nothing yet may stand first, or alone after n or m, so dim is never a product.
    """
    first, *others = parts = _PART.findall(word)
    if (
        word in _NEVER_JOINED
        or first in "Oo"
        or (is_called and parts[-1] not in FUNCTIONS and first not in "nm")
    ):
        return None
    if len(word) == 2 and first in "nm" and not is_called:
        return parts
    return parts if all(len(part) > 1 or part in "nmMK" or part in known for part in others) else None


def foreign_function(word: str) -> str | None:
    """The refusal of a word that is the name of a function outside the language."""
    if word in _OURS or not re.fullmatch(FOREIGN_FUNCTIONS, word.lower()):
        return None
    return lacking(word, word.lower())


def lacking(written: str, function: str) -> str:
    """The refusal of a function outside the language, with the way out."""
    way_out = ADVICE.get(function, "write its expansion with an O-term in its place")
    return f"the function '{written}' is not in the formula language: {way_out}"


def unknown(word: str, known: Collection[str]) -> str:
    """Why a word cannot be read, with the nearest one that can."""
    bare = word.removeprefix("\\")
    if bare in ADVICE:
        return f"'{word}' is not in the formula language: {ADVICE[bare]}"
    if word in ("Mn", "Km", "Kn", "Knm"):
        return f"'{word}' is ambiguous: write {word[0]}_{{{','.join(word[1:])}}} or {'*'.join(word)}"
    if numbered := re.fullmatch(r"(\D+)(\d+)", word):
        letter, figures = numbered.groups()
        return f"'{word}' is ambiguous: write {letter}^{figures}, {figures}*{letter} or {letter}_{figures}"
    names = [
        *known,
        *FUNCTIONS,
        *CONSTANTS,
        *GREEK,
        *(s for s in SIGNS if s[0] == word[0] == "\\"),
        *BINDER_FORMS,
    ]
    nearest = _nearest(word, names)
    guess = f" Did you mean {nearest}?" if nearest else ""
    if word != bare:
        return f"unknown command {word}.{guess}"
    product = f", and a product is written {'*'.join(word)}" if len(word) == 2 else ""
    return f"unknown name '{word}'.{guess} A longer name needs `let` or `assume`{product}"


def _nearest(word: str, names: list[str]) -> str | None:
    alike = [name for name in names if sorted(name.lower()) == sorted(word.lower())]
    close = difflib.get_close_matches(word, [name for name in names if len(name) > 2], n=1, cutoff=0.7)
    return next(iter(alike or close), None)
