"""The variable of a question, which the engines always see as n, tending to infinity.

A question in another variable is translated on its way in, and its answer on the way out. The caller's
own n and m are then ordinary letters, and go by other names in between.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from growthcheck.formula.tree import (
    BINDERS,
    Formula,
    N,
    add,
    rebuild,
    substitute,
    symbol,
    transform,
    with_own_index,
)

# No text is read as one of these names.
_INNER_NAMES = {"n": "n′", "m": "m′"}
_OUTER_NAMES = {inner: outer for outer, inner in _INNER_NAMES.items()}


@dataclass(frozen=True)
class Variable:
    """A letter that tends to infinity through the whole numbers, or to 0 through the positive reals.

    >>> eps = Variable("eps", tends_to_zero=True)
    >>> eps.inward(symbol("eps") ** 2), eps.outward(N**-2)
    (pow(n, -2), pow(eps, 2))
    """

    name: str
    tends_to_zero: bool = False

    @property
    def is_whole(self) -> bool:
        return not self.tends_to_zero

    @property
    def letters(self) -> frozenset[str]:
        """The names that are never parameters. Beside the sample size, m numbers the models."""
        return frozenset("nm" if self == SAMPLE_SIZE else (self.name,))

    def shielded(self, f: Formula) -> Formula:
        """What `outward` turns into f exactly as it is written."""
        return f if self == SAMPLE_SIZE else _renamed(f, _INNER_NAMES)

    def inward(self, f: Formula) -> Formula:
        """The caller's formula as the engines must see it."""
        return f if self == SAMPLE_SIZE else self._changed(self.shielded(f), self._inner, N)

    def outward(self, f: Formula) -> Formula:
        """An engine's formula in the caller's letters."""
        return f if self == SAMPLE_SIZE else _renamed(self._changed(f, N, self._inner), _OUTER_NAMES)

    def outer_name(self, name: str) -> str:
        """What the caller calls a letter that is not the variable."""
        return _OUTER_NAMES.get(name, name)

    @property
    def _inner(self) -> Formula:
        return self.shielded(symbol(self.name))

    def _changed(self, f: Formula, old: Formula, new: Formula) -> Formula:
        """f after the change of variable, which is its own inverse. No power of 1/x is left."""
        if old.value not in f.names:
            return f
        value = 1 / new if self.tends_to_zero else new

        def tidied(node: Formula) -> Formula:
            if self.tends_to_zero and node.op == "pow" and node.args[0] == value:
                return new ** _negated(node.args[1])
            return with_own_index(node) if node.op in BINDERS else node

        return transform(substitute(f, {old.value: value}), tidied)


SAMPLE_SIZE = Variable("n")


def _negated(f: Formula) -> Formula:
    return add(*(-term for term in f.args)) if f.op == "add" else -f


def _renamed(f: Formula, names: Mapping[str, str]) -> Formula:
    """f with other names for some letters, be they free or bound."""
    args = tuple([_renamed(arg, names) for arg in f.args])
    has_name = f.op == "symbol" or f.op in BINDERS
    return Formula(f.op, args, names.get(f.value, f.value)) if has_name else rebuild(f, args)
