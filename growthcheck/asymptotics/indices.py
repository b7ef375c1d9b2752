"""The range of a sum, with what has been proved of it."""

from __future__ import annotations

from dataclasses import dataclass, replace

from growthcheck.asymptotics.expander import Expander
from growthcheck.asymptotics.optimiser.monotony import Box
from growthcheck.asymptotics.prover import Prover
from growthcheck.asymptotics.work import Undecided
from growthcheck.formula.tree import Formula, call, substitute

FIRST_TERMS = 32


@dataclass(frozen=True)
class Indices:
    """The integers from low to high, of which there are at least `fewest` for all large n.

    `checked` makes these, so high is at least low − 1, and the summand has a value at each index.
    """

    name: str
    low: Formula
    high: Formula
    fewest: int

    @property
    def count(self) -> Formula:
        return self.high - self.low + 1

    def at(self, h: Formula, index: Formula) -> Formula:
        return substitute(h, {self.name: index})

    def box(self, prover: Prover) -> Box:
        """The box of the index, for a rule that looks at the first and the last term."""
        if not self.fewest:
            raise Undecided("the range of a sum may be empty")
        return Box(prover, {self.name: (self.low, self.high)}, frozenset([self.name]))


def checked(
    expander: Expander, prover: Prover, h: Formula, name: str, low: Formula, high: Formula
) -> Indices:
    """The indices between two whole ends, once h is shown to have a value at each."""
    fewest = next((k for k in (2, 1, 0) if expander.signs(high - low + 1 - k)[0] >= 0), None)
    k = Indices(name, low, call("max", high, low - 1) if fewest is None else high, fewest or 0)
    for end in (low, high) if k.fewest else ():
        expander.germ(k.at(h, end))
    if replace(k, high=call("max", high, low) if not k.fewest else high, fewest=1).box(prover).is_defined(h):
        return k
    # A pole or a root between two early indices keeps any proof from starting at the first.
    if expander.signs(k.count - FIRST_TERMS)[0] > 0:
        for j in range(FIRST_TERMS):
            expander.germ(k.at(h, low + j))
        if replace(k, low=low + FIRST_TERMS).box(prover).is_defined(h):
            return k
    raise Undecided("the terms of a sum could not all be shown to have a value")
