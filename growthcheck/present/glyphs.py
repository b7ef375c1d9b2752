"""The characters of our sentences, for the places that take ASCII alone: old consoles and pdflatex."""

import re
import unicodedata

from growthcheck.formula.alphabet import GREEK, SUBSCRIPTS, SUPERSCRIPTS

GAP = "\N{EM SPACE}"
"""What parts the items of a row of formulas."""

# Each sign in ASCII, and in LaTeX's math mode.
_SIGNS = {
    "−": ("-", "-"),
    "·": ("*", r"\cdot"),
    "×": ("x", r"\times"),
    "±": ("+-", r"\pm"),
    "≤": ("<=", r"\le"),
    "≥": (">=", r"\ge"),
    "≠": ("!=", r"\ne"),
    "≈": ("~=", r"\approx"),
    "≡": ("=", r"\equiv"),
    "≺": ("<<", r"\prec"),
    "≍": ("=~", r"\asymp"),
    "→": ("->", r"\to"),
    "∈": ("in", r"\in"),
    "∞": ("oo", r"\infty"),
    "√": ("sqrt ", r"\surd"),
    "⌊": ("floor(", r"\lfloor"),
    "⌋": (")", r"\rfloor"),
    "⌈": ("ceil(", r"\lceil"),
    "⌉": (")", r"\rceil"),
    "…": ("...", r"\ldots"),
    "•": ("-", r"\bullet"),
    "′": ("'", "'"),
    "ℓ": ("l", r"\ell"),
    **{letter: (name, "\\" + name) for name, letter in GREEK.items()},
    "ε": ("eps", r"\varepsilon"),
}
_PLAIN = str.maketrans({"–": "-", "—": "-", "‘": "'", "’": "'", "“": '"', "”": '"'})
_JOINERS = "\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}"
_LEVELS = {"_": "".join(SUBSCRIPTS.values()), "^": "".join(SUPERSCRIPTS.values())}
_ON_THE_LINE = str.maketrans({small: c for level in (SUBSCRIPTS, SUPERSCRIPTS) for c, small in level.items()})
_SCRIPT = re.compile("|".join(f"[{characters}]+" for characters in _LEVELS.values()))
_ON_A_LATIN_LETTER = re.compile("(?<=[A-Za-z])[\u0300-\u036f]+")
_ASCII = str.maketrans({sign: spelled for sign, (spelled, _) in _SIGNS.items()})
_LATEX = str.maketrans({sign: command + " " for sign, (_, command) in _SIGNS.items()} | {"~": r"\sim "})

SIGNS = "".join(_SIGNS) + "".join(_LEVELS.values())
"""The characters beyond ASCII that LaTeX sets in math mode."""


def printable(text: str) -> str:
    r"""The text with control characters spelled out, so that it cannot steer a terminal.

    >>> print(printable("red\x1b[31m"))
    red\x1b[31m
    """
    return "".join(c if c.isprintable() or c in _JOINERS else ascii(c)[1:-1] for c in text)


def in_ascii(text: str) -> str:
    """The nearest ASCII.

    >>> in_ascii("δ ≤ n⁻², so n₀ → ∞ (Gödel)")
    'delta <= n^-2, so n_0 -> oo (Godel)'
    """
    spelled = unicodedata.normalize("NFD", _flattened(text, "{}{}").translate(_ASCII))
    return in_code_points(unicodedata.normalize("NFC", _ON_A_LATIN_LETTER.sub("", spelled)))


def in_code_points(text: str) -> str:
    r"""The text with plain dashes and quotes, and all else beyond ASCII as its code point.

    >>> print(in_code_points("й–ế"))
    \u0439-\u1ebf
    """
    return text.translate(_PLAIN).encode("ascii", "backslashreplace").decode()


def in_math_mode(scrap: str) -> str:
    r"""A scrap of mathematics in LaTeX.

    >>> print(in_math_mode("log(2/δ)≤n₀"))
    \log(2/\delta )\le n_{0}
    """
    return _flattened(scrap, "{}{{{}}}").replace("log", r"\log").translate(_LATEX).strip()


def _flattened(text: str, template: str) -> str:
    """Each run of subscripts or superscripts written on the line, behind _ or ^."""

    def flat(run: re.Match[str]) -> str:
        level = "_" if run[0][0] in _LEVELS["_"] else "^"
        return template.format(level, run[0].translate(_ON_THE_LINE))

    return _SCRIPT.sub(flat, text)
