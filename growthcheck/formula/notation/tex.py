"""LaTeX for math mode."""

import re
from collections.abc import Mapping
from typing import ClassVar

from growthcheck.formula.alphabet import GREEK
from growthcheck.formula.functions.record import CALLED, Function
from growthcheck.formula.notation.layout import ATOM, LOGARITHM, POWER, PRODUCT, QUOTIENT, Box
from growthcheck.formula.notation.textbook import Textbook, name_parts
from growthcheck.formula.tree import BINDERS, Formula

_LETTERS = {name: "\\" + name for name in GREEK} | {"eps": r"\varepsilon", "epsilon": r"\varepsilon"}
_CLASSES = {"O": "O", "o": "o"} | {op: "\\" + op for op in ("Theta", "Omega", "omega")}
_SPELLINGS = {op: head + CALLED for op, head in _CLASSES.items()} | {
    "e": "e",
    "pi": r"\pi",
    "euler": r"\gamma_{{E}}",
    "infinity": r"\infty",
    "fixed": r"\text{{fixed}}",
    "riemann": r"\zeta\left({0}\right)",
    "at_most": r"\left(\le {0}\right)",
    "at_least": r"\left(\ge {0}\right)",
    "between": r"\left[{0}, {1}\right]",
}
_ENDS_IN_BARE_LOG = re.compile(r"\\log\S* [^ ()]+$")


class Latex(Textbook):
    brackets = r"\left({}\right)"
    words = r"\text{{{}}}"
    log = r"\log"
    relations: ClassVar[Mapping[str, str]] = {
        "<": "<",
        "<=": r"\le",
        "=": "=",
        "!=": r"\ne",
        ">=": r"\ge",
        ">": ">",
    }
    templates: ClassVar[Mapping[str, Box]] = {op: (spelling, ATOM) for op, spelling in _SPELLINGS.items()}

    def template(self, function: Function) -> Box:
        return function.latex or rf"\operatorname{{{{{function.name}}}}}" + CALLED, self.tightness(function)

    def function(self, f: Formula) -> Box:
        if f.op not in BINDERS:
            return super().function(f)
        term, first, last = map(self.box, f.args)
        index, body = self.name(f.value), self.fit(term, QUOTIENT)
        if f.op == "integral":
            return rf"\int_{{{first[0]}}}^{{{last[0]}}} {body} \, \mathrm{{d}}{index}", QUOTIENT
        sign = r"\sum" if f.op == "sum" else r"\prod"
        return rf"{sign}_{{{index}={first[0]}}}^{{{last[0]}}} {body}", QUOTIENT

    def name(self, name: str) -> str:
        if name.replace(".", "", 1).isdecimal():  # A decimal that is shown as it was typed.
            return name
        letter, subscript, primes, arguments = name_parts(name)
        lowered = self.subscript(subscript.strip("{}")) if subscript else ""
        return _words(letter) + lowered + "'" * primes + _words(arguments)

    def subscript(self, subscript: str) -> str:
        return f"_{{{_words(subscript)}}}"

    def times(self, factors: list[Box]) -> str:
        *leading, last = self.separated(factors)
        # A factor that touches a root seems to stand under it.
        first, *others = *(x + r" \," * x.startswith(r"\sqrt") for x in leading), last
        return " ".join([first, *(rf"\cdot {x}" if x[0].isdigit() else x for x in others)])

    def quotient(self, top: Box, bottom: Box) -> Box:
        return rf"\frac{{{top[0]}}}{{{bottom[0]}}}", QUOTIENT

    def root(self, radicand: Box) -> Box:
        return rf"\sqrt{{{radicand[0]}}}", POWER

    def raised(self, base: str, exponent: Formula) -> str:
        return f"{base}^{{{FlatLatex().exponent(exponent)[0]}}}"


class FlatLatex(Latex):
    """For exponents and the labels of plots, where a stacked fraction would be too small to read."""

    def quotient(self, top: Box, bottom: Box) -> Box:
        is_open = _ENDS_IN_BARE_LOG.search(top[0])
        return f"{self.fit(top, ATOM if is_open else PRODUCT)}/{self.fit(bottom, LOGARITHM)}", QUOTIENT

    def fit(self, box: Box, tightness: int) -> str:
        return f"({box[0]})" if box[1] < tightness and "\\left" not in box[0] else super().fit(box, tightness)


def _words(name: str) -> str:
    """Part of a name, with Greek as commands, words upright and everything else made harmless."""
    return re.sub(r"[A-Za-z]{2,}|[^A-Za-z0-9,+()-]", _escaped, name).rstrip()


def _escaped(match: re.Match[str]) -> str:
    part = match[0]
    if part in _LETTERS:
        return _LETTERS[part] + " "
    if len(part) > 1:
        return rf"\mathrm{{{part}}}"
    return "\\" + part if part in "_{}#$%&" else rf"\mathrm{{U{ord(part):04X}}}"
