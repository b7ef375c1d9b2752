"""What a printer may take for granted about the letters of an answer."""

from dataclasses import dataclass, replace
from typing import Self

from growthcheck.formula.conditions import Domain
from growthcheck.formula.shape import is_positive_by_shape
from growthcheck.formula.tree import Formula, symbol


@dataclass(frozen=True)
class Letters:
    """The `positive` letters, the `free` ones, and the `variable`, with the formula in it that is `large`."""

    positive: frozenset[str] = frozenset()
    free: frozenset[str] = frozenset()
    variable: frozenset[str] = frozenset()
    large: Formula | None = None

    @classmethod
    def of(cls, domain: Domain) -> Self:
        variable = domain.variable
        positive = variable.letters.union(domain.parameters, domain.free) - domain.real
        large = symbol(variable.name) ** (-1 if variable.tends_to_zero else 1)
        return cls(positive, frozenset(domain.free), large.names, large)

    def without(self, index: str) -> Self:
        """What is known under a sum, whose index may have any sign and may hide another letter."""
        return replace(
            self, positive=self.positive - {index}, large=None if index in self.variable else self.large
        )

    def is_positive(self, f: Formula) -> bool:
        """Whether f is surely positive, once the variable is near enough to its limit."""
        if f.op == "symbol":
            return f.value in self.positive
        if f.op == "add":
            return all(map(self.is_positive, f.args))
        return self._is_large(f) or is_positive_by_shape(f, self.is_positive)

    def _is_large(self, f: Formula) -> bool:
        return f == self.large or (f.op == "log" and self._is_large(f.args[0]))


def looks_positive(f: Formula) -> bool:
    """Whether f has no minus sign, and no function that is often 0. This proves nothing."""
    if f.op == "number":
        return bool(f.value > 0)
    if f.op in ("add", "mul"):
        return all(map(looks_positive, f.args))
    if f.op == "log" and f.args[0].op == "number":
        return bool(f.args[0].value > 1)
    if f.op in ("pow", "log"):
        return looks_positive(f.args[0])
    return f.op in ("symbol", "pi", "euler", "exp", "factorial", "ceil")


def looks_negative(f: Formula) -> bool:
    """Whether f, or each of its terms, is written with a minus sign in front."""
    if f.op == "add":
        return all(map(looks_negative, f.args))
    first = f.args[0] if f.op == "mul" else f
    return first.op == "number" and first.value < 0
