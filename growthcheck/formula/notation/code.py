"""SymPy's `str` syntax."""

import keyword
import re
from collections.abc import Mapping
from typing import ClassVar

from growthcheck.formula.conditions import Comparison, Condition
from growthcheck.formula.functions.record import Function
from growthcheck.formula.notation.layout import ATOM, LOGARITHM, PRODUCT, Box, Notation
from growthcheck.formula.shape import whole_ends
from growthcheck.formula.tree import BINDERS, NATURALS, Formula

_SAME_NAME = "O o Theta Omega omega at_most at_least between"
_SPELLINGS = {op: op + "({all})" for op in _SAME_NAME.split()} | {
    "e": "E",
    "pi": "pi",
    "euler": "EulerGamma",
    "infinity": "oo",
    "fixed": "fixed",
    "riemann": "zeta({0})",
    **{op: op.title() + "({0}, ({index}, {1}, {2}))" for op in BINDERS},
}
_SIGNS = {"+": "__plus", "-": "__minus", ",": "__comma", "_": "__sub"}


class Python(Notation):
    templates: ClassVar[Mapping[str, Box]] = {op: (spelling, ATOM) for op, spelling in _SPELLINGS.items()}

    def template(self, function: Function) -> Box:
        return function.sympy + "({all})", ATOM

    def name(self, name: str) -> str:
        """An identifier that no other letter has. A sign is a word behind two underscores.

        >>> [Python().name(x) for x in ("a_{i+1}", "a_{i-1}", "a_{i,1}", "p(n)", "c_1(n)", "def")]
        ['a_i__plus_1', 'a_i__minus_1', 'a_i_1', 'p_n', 'c_1__of_n', '_def']
        """
        if keyword.iskeyword(name):
            return "lamda" if name == "lambda" else "_" + name
        stem, bracket, arguments = name.removesuffix(")").partition("(")
        stem = re.sub(r"_\{(.*)\}", lambda braced: _indices(braced[1]), stem)
        return stem + "__of" * bool(bracket and "_" in stem) + _indices(arguments)

    def function(self, f: Formula) -> Box:
        if f.op in ("sum", "product"):
            # SymPy would step from a fractional first end.
            f = Formula(f.op, (f.args[0], *whole_ends(f.args[1], f.args[2], NATURALS)), f.value)
        return super().function(f)

    def times(self, factors: list[Box]) -> str:
        return "*".join([self.fit(factor, PRODUCT) for factor in factors])

    def quotient(self, top: Box, bottom: Box) -> Box:
        return f"{self.fit(top, PRODUCT)}/{self.fit(bottom, LOGARITHM)}", PRODUCT

    def root(self, radicand: Box) -> Box:
        return f"sqrt({radicand[0]})", ATOM

    def raised(self, base: str, exponent: Formula) -> str:
        return f"{base}**{self.fit(self.box(exponent), ATOM)}"

    def condition(self, condition: Condition) -> str:
        if not all(condition.regions):
            return "True"
        regions = [self._joined(" & ", list(map(self._comparison, region))) for region in condition.regions]
        return self._joined(" | ", regions)[0] if regions else "False"

    def _comparison(self, comparison: Comparison) -> Box:
        left, right = self.write(comparison.left), self.write(comparison.right)
        if comparison.guards:
            guard = self.condition(Condition((comparison.guards,)))
            gap = self.write(comparison.left - comparison.right)
            left, right = f"Piecewise(({gap}, {guard}), ({comparison.failing_gap}, True))", "0"
        if function := {"=": "Eq", "!=": "Ne"}.get(comparison.relation):
            return f"{function}({left}, {right})", ATOM
        return f"{left} {comparison.relation} {right}", PRODUCT

    def _joined(self, connective: str, parts: list[Box]) -> Box:
        if len(parts) == 1:
            return parts[0]
        return connective.join([self.fit(part, ATOM) for part in parts]), PRODUCT


class Ascii(Python):
    """For a console without Unicode: radicals and raised digits have no spelling letter by letter."""

    def raised(self, base: str, exponent: Formula) -> str:
        return f"{base}^{self.fit(self.box(exponent), ATOM)}"

    def quotient(self, top: Box, bottom: Box) -> Box:
        above, below = self.fit(top, PRODUCT), self.fit(bottom, LOGARITHM)
        # n^3/2 looks like a fractional power.
        bar = " / " if re.search(r"\^\d+$", above) and below[0].isdigit() else "/"
        return above + bar + below, PRODUCT


def _indices(subscript: str) -> str:
    """Each word and sign as a part of an identifier. A comma between two words goes without saying."""
    parts = re.findall(r"[^\W_]+|[-+_]|(?<![^\W_]),|,(?![^\W_])", subscript)
    return "".join(_SIGNS.get(part, "_" + part) for part in parts)
