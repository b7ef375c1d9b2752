"""Textbook Unicode, on one line."""

import re
from collections.abc import Mapping
from typing import ClassVar

from growthcheck.formula.alphabet import GREEK, SUBSCRIPTS, SUPERSCRIPTS
from growthcheck.formula.functions.record import Function
from growthcheck.formula.notation.layout import ATOM, LOGARITHM, POWER, PRODUCT, QUOTIENT, Box
from growthcheck.formula.notation.textbook import Textbook, name_parts
from growthcheck.formula.tree import BINDERS, Formula, is_whole

_LETTERS = GREEK | {"eps": "ε"}
_LOWERED, _RAISED = str.maketrans(SUBSCRIPTS), str.maketrans(SUPERSCRIPTS)
_SPELLINGS = {op: op + "({all})" for op in ("O", "o")} | {
    "e": "e",
    "pi": "π",
    "euler": "γ_E",
    "infinity": "∞",
    "fixed": "fixed",
    "riemann": "zeta({0})",
    **{op: op + "({0}, ({index}, {1}, {2}))" for op in BINDERS},
    "Theta": "Θ({0})",
    "Omega": "Ω({0})",
    "omega": "ω({0})",
    "at_most": "(≤ {0})",
    "at_least": "(≥ {0})",
    "between": "[{0}, {1}]",
}
# What a number may stand against, as in 2s, 2√n and 2(n + 1). 2e5 and 2(1/2) would be misread.
_GLUED = re.compile(r"e$|(?![eE])[^\W\d_](?![A-Za-zα-ω(])|[√⌊⌈]|\((?![\d.]+/|[≤≥])")
_WORD = re.compile(r"log|[a-z]{2,}\(")
_ENDS_IN_BARE_LOG = re.compile(r"log\S* [^ ()]+\)*$")


class Text(Textbook):
    minus = "−"
    relations: ClassVar[Mapping[str, str]] = {"<": "<", "<=": "≤", "=": "=", "!=": "≠", ">=": "≥", ">": ">"}
    templates: ClassVar[Mapping[str, Box]] = {op: (spelling, ATOM) for op, spelling in _SPELLINGS.items()}

    def template(self, function: Function) -> Box:
        return function.text or function.name + "({all})", self.tightness(function)

    def name(self, name: str) -> str:
        letter, subscript, primes, arguments = name_parts(name)
        if len(letter) > 1 and letter not in _LETTERS:
            return name
        lowered = self.subscript(subscript) if subscript else ""
        return _LETTERS.get(letter, letter) + lowered + "′" * primes + arguments

    def subscript(self, subscript: str) -> str:
        bare = subscript.strip("{}")
        return bare.translate(_LOWERED) if set(bare) <= {*SUBSCRIPTS, ","} else f"_{subscript}"

    def times(self, factors: list[Box]) -> str:
        first, second, *others = self.separated(factors)
        return "·".join([first + _between(first, second) + second, *others])

    def quotient(self, top: Box, bottom: Box) -> Box:
        above, below = self.fit(top, PRODUCT), self.fit(bottom, LOGARITHM)
        is_airy = {*" ^√"} & _unbracketed(above) or {*" ^"} & _unbracketed(below)
        return f"{above} / {below}" if is_airy or _ENDS_IN_BARE_LOG.search(
            above
        ) else f"{above}/{below}", QUOTIENT

    def root(self, radicand: Box) -> Box:
        return "√" + self.fit(radicand, ATOM), POWER

    def raised(self, base: str, exponent: Formula) -> str:
        if is_whole(exponent) and abs(exponent.value.numerator) < 10_000:
            return base + str(exponent.value.numerator).translate(_RAISED)
        return f"{base}^{self.fit(self.exponent(exponent), ATOM)}"


def _between(first: str, second: str) -> str:
    """The sign between the first two factors, which a number mostly does without."""
    if not re.fullmatch(r"[0-9.]+", first) or "!" in second:
        return "·"
    return " " if _WORD.match(second) else "" if _GLUED.match(second) else "·"


def _unbracketed(written: str) -> set[str]:
    """The characters that stand outside all brackets."""
    found, depth = set(), 0
    for character in written:
        depth += (character in "(⌊⌈") - (character in ")⌋⌉")
        if not depth:
            found.add(character)
    return found
