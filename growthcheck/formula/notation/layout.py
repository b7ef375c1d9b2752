"""The layout that all notations share: signs, fraction bars, the order of terms, and brackets.

Setting a formula gives a `Box`: its string, and how tightly that string holds together. Whoever puts
a box in a place that needs a tighter one brackets it. A notation supplies the spelling alone.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from fractions import Fraction
from typing import ClassVar

from growthcheck.formula.conditions import Condition
from growthcheck.formula.functions import FUNCTIONS
from growthcheck.formula.functions.record import Function
from growthcheck.formula.literals import decimal_digits, digits
from growthcheck.formula.tree import BINDERS, Formula, is_whole, number

SUM, QUOTIENT, PRODUCT, LOGARITHM, POWER, ATOM = range(6)
Box = tuple[str, int]


class Notation(ABC):
    minus: ClassVar[str] = "-"
    brackets: ClassVar[str] = "({})"
    # For each op that is no function, a template and the tightness of the result.
    # {0}, {1}, … are the arguments, {all} is their list and {index} is the index of a sum.
    templates: ClassVar[Mapping[str, Box]]

    def write(self, x: Formula | Condition) -> str:
        return self.condition(x) if isinstance(x, Condition) else self.box(x)[0]

    def box(self, f: Formula) -> Box:
        match f.op:
            case "symbol":
                return self.name(f.value), ATOM
            case "number":
                return self.rational(f.value)
            case "decimal":
                return decimal_digits(f.args[0].value), ATOM
            case "add":
                return self.sum(f.args)
            case "mul":
                return self.signed(*self.product(f.args))
            case "pow":
                return self.product((f,))[1] if self.is_reciprocal(f) else self.power(*f.args)
        return self.function(f)

    def fit(self, box: Box, tightness: int) -> str:
        return box[0] if box[1] >= tightness else self.brackets.format(box[0])

    def signed(self, is_negative: bool, box: Box) -> Box:
        return (self.minus + self.fit(box, QUOTIENT), SUM) if is_negative else box

    def rational(self, value: Fraction) -> Box:
        p, q = value.as_integer_ratio()
        top = self.integer(abs(p))
        return self.signed(p < 0, top if q == 1 else self.quotient(top, self.integer(q)))

    def integer(self, k: int) -> Box:
        return digits(k), ATOM

    def sum(self, terms: tuple[Formula, ...]) -> Box:
        parts: list[str] = []
        for term in _in_reading_order(terms):
            if term.op == "mul":
                is_negative, box = self.product(term.args)
            elif term.op == "number" and term.value.numerator < 0:
                is_negative, box = True, self.rational(-term.value)
            else:
                is_negative, box = False, self.box(term)
            if parts:
                parts += (self.minus if is_negative else "+", self.fit(box, QUOTIENT))
            else:
                parts.append(self.signed(is_negative, box)[0])
        return " ".join(parts), SUM

    def product(self, factors: tuple[Formula, ...]) -> tuple[bool, Box]:
        """Whether the product has a minus sign, and the rest of it, with negative powers below the bar."""
        is_negative = False
        above: list[Box] = []
        below: list[Box] = []
        for factor in factors:
            if factor.op == "number":
                is_negative ^= factor.value.numerator < 0
                self.coefficient(factor.value, above, below)
            elif _has_negative_exponent(factor):
                base, exponent = factor.args
                is_plain = exponent.value == -1
                below.append(self.box(base) if is_plain else self.power(base, number(-exponent.value)))
            else:
                above.append(self.box(factor))
        top = self.row(above)
        return is_negative, self.quotient(top, self.row(below)) if below else top

    def coefficient(self, value: Fraction, above: list[Box], below: list[Box]) -> None:
        p, q = value.as_integer_ratio()
        if abs(p) != 1:
            above.append(self.integer(abs(p)))
        if q != 1:
            below.append(self.integer(q))

    def row(self, factors: list[Box]) -> Box:
        if len(factors) > 1:
            return self.times(factors), PRODUCT
        return factors[0] if factors else ("1", ATOM)

    def is_reciprocal(self, f: Formula) -> bool:
        """Whether a power that stands alone is set as a fraction: 1/n and 1/√n are, and n⁻² is not."""
        if not _has_negative_exponent(f):
            return False
        base, exponent = f.args
        return (exponent.value.numerator == -1 and exponent.value.denominator <= 2) or base.op != "symbol"

    def power(self, base: Formula, exponent: Formula) -> Box:
        if exponent.op == "number" and exponent.value.as_integer_ratio() == (1, 2):
            return self.root(self.box(base))
        return self.raised(self.fit(self.box(base), ATOM), exponent), POWER

    def function(self, f: Formula) -> Box:
        op = f.op
        if op == "exp" and is_whole(f.args[0]) and f.args[0].value == 1:
            op = "e"
        elif op == "zeta" and is_whole(f.args[1]) and f.args[1].value == 1:
            op = "riemann"
        function = FUNCTIONS.get(op)
        if function and not function.sympy and function.definition:
            return self.box(function.definition(*f.args))
        template, tightness = (
            self.template(function) if function else self.templates[op.removeprefix("signed_")]
        )
        args = [self.box(arg)[0] for arg in f.args]
        index = self.name(f.value) if op in BINDERS else ""
        return template.format(*args, all=", ".join(args), index=index), tightness

    @abstractmethod
    def template(self, function: Function) -> Box: ...

    @abstractmethod
    def name(self, name: str) -> str: ...

    @abstractmethod
    def times(self, factors: list[Box]) -> str: ...

    @abstractmethod
    def quotient(self, top: Box, bottom: Box) -> Box: ...

    @abstractmethod
    def root(self, radicand: Box) -> Box: ...

    @abstractmethod
    def raised(self, base: str, exponent: Formula) -> str: ...

    @abstractmethod
    def condition(self, condition: Condition) -> str: ...


def _has_negative_exponent(f: Formula) -> bool:
    return f.op == "pow" and f.args[1].op == "number" and f.args[1].value.numerator < 0


def _is_correction(term: Formula) -> bool:
    """Whether a term is customarily written after a constant, as in 1 − x and 1 + 2/n."""
    factors = term.factors
    if factors[0].op == "number" and factors[0].value.numerator < 0:
        return True
    return all(factor.op == "number" or _has_negative_exponent(factor) for factor in factors)


def _in_reading_order(terms: tuple[Formula, ...]) -> tuple[Formula, ...]:
    """The terms with the constant moved ahead of those that correct it."""
    *others, constant = terms
    if constant.op != "number":
        return terms
    if constant.value.numerator > 0 and _is_correction(others[0]):
        return constant, *others
    place = len(others)
    while place and _is_error_term(others[place - 1]):
        place -= 1
    return *others[:place], constant, *others[place:]


def _is_error_term(term: Formula) -> bool:
    return (term.args[-1] if term.op == "mul" else term).op in ("signed_O", "signed_o", "O", "o")
