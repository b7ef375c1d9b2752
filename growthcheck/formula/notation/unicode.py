"""Textbook Unicode, on one line."""

from collections.abc import Mapping
from typing import ClassVar

from growthcheck.formula.alphabet import GREEK, SUBSCRIPTS, SUPERSCRIPTS
from growthcheck.formula.functions.record import Function
from growthcheck.formula.notation.layout import ATOM, LOGARITHM, POWER, PRODUCT, QUOTIENT, Box
from growthcheck.formula.notation.textbook import Textbook, name_parts
from growthcheck.formula.tree import Formula, is_whole

_LETTERS = GREEK | {"eps": "ε"}
_LOWERED, _RAISED = str.maketrans(SUBSCRIPTS), str.maketrans(SUPERSCRIPTS)
_SPELLINGS = {op: op + "({all})" for op in ("O", "o")} | {
    "e": "e",
    "pi": "π",
    "euler": "γ_E",
    "infinity": "∞",
    "fixed": "fixed",
    "riemann": "zeta({0})",
    "sum": "sum({0}, ({index}, {1}, {2}))",
    "Theta": "Θ({0})",
    "Omega": "Ω({0})",
    "omega": "ω({0})",
    "at_most": "(≤ {0})",
    "at_least": "(≥ {0})",
    "between": "[{0}, {1}]",
}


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
        return "·".join(self.separated(factors))

    def quotient(self, top: Box, bottom: Box) -> Box:
        above, below = self.fit(top, PRODUCT), self.fit(bottom, LOGARITHM)
        is_compact = not any(mark in above for mark in " ·^√") and not any(mark in below for mark in " ^")
        return f"{above}/{below}" if is_compact else f"{above} / {below}", QUOTIENT

    def root(self, radicand: Box) -> Box:
        return "√" + self.fit(radicand, ATOM), POWER

    def raised(self, base: str, exponent: Formula) -> str:
        if is_whole(exponent) and abs(exponent.value.numerator) < 10_000:
            return base + str(exponent.value.numerator).translate(_RAISED)
        return f"{base}^{self.fit(self.exponent(exponent), ATOM)}"
