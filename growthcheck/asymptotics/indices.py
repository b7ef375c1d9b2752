"""The range of a sum, with what has been proved of it."""

from __future__ import annotations

from dataclasses import replace

from growthcheck.asymptotics.expander import Expander
from growthcheck.asymptotics.optimiser.monotony import Box
from growthcheck.asymptotics.prover import Prover
from growthcheck.asymptotics.work import Undecided
from growthcheck.formula.closed_sums import Indices
from growthcheck.formula.tree import Formula, call

FIRST_TERMS = 32


def box_of(prover: Prover, k: Indices) -> Box:
    """The box of the index, for a rule that looks at the first and the last term."""
    if not k.fewest:
        raise Undecided("the range of a sum may be empty")
    return Box(prover, {k.name: (k.low, k.high)}, frozenset([k.name]))


def checked(
    expander: Expander, prover: Prover, h: Formula, name: str, low: Formula, high: Formula
) -> Indices:
    """The indices between two whole ends, once h is shown to have a value at each."""
    fewest = next((k for k in (2, 1, 0) if expander.signs(high - low + 1 - k)[0] >= 0), None)
    k = Indices(name, low, call("max", high, low - 1) if fewest is None else high, fewest or 0)
    for end in (low, high) if k.fewest else ():
        expander.germ(k.at(h, end))
    inhabited = k if k.fewest else Indices(name, low, call("max", high, low), fewest=1)
    if box_of(prover, inhabited).is_defined(h):
        return k
    # A pole or a root between two early indices keeps any proof from starting at the first.
    if expander.signs(k.count - FIRST_TERMS)[0] > 0:
        for j in range(FIRST_TERMS):
            expander.germ(k.at(h, low + j))
        if box_of(prover, replace(k, low=low + FIRST_TERMS)).is_defined(h):
            return k
    raise Undecided("the terms of a sum could not all be shown to have a value")
