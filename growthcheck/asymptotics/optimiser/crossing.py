"""Guessing the germ at which something changes sign, as in Newton's polygon.

For each scale b, fastest first, the point x·b^p is tried with p for a parameter. The values of p at which
the oracle has to split are the only places where the sign can change, and one of them brackets the change.
The constant factor is found in the same way. A guess proves nothing: callers verify it.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import reduce
from typing import NamedTuple

from growthcheck.asymptotics.constants.oracle import Impossible, Oracle
from growthcheck.asymptotics.germs.envelope import ends
from growthcheck.asymptotics.prover import Prover
from growthcheck.asymptotics.readback import FAR, Iterate, iterate, spell
from growthcheck.asymptotics.work import Exhausted, Undecided
from growthcheck.formula.tree import ONE, Formula, Unknown, nodes, symbol

MOST_PROBES = 40
DEEPEST_LOG = 3

Side = Callable[[Prover, Formula], int | None]
"""(prover, point) → −1 left of the crossing, 1 right of it, 0 at it, None if that is not known."""


class Crossing(NamedTuple):
    """A point, right up to a factor that tends to one if it is `sharp`, and else up to a bounded one."""

    point: Formula
    sharp: bool


def slack_beside(*formulas: Formula) -> Formula:
    """A function that tends to infinity more slowly than any in these formulas.

    What is proved with it holds for every slow enough function, and so for every large enough constant.
    """
    slowest = min((g.value for f in formulas for g in nodes(f) if isinstance(g, Iterate)), default=0)
    return iterate(min(slowest, -FAR) - FAR)


def side_by_sign(
    gap: Formula, x: str, low: Formula, high: Formula, prover: Prover, point: Formula
) -> int | None:
    """1 where the gap is positive, or the point is past the range; −1 for the opposite."""
    for end, outward in ((high, 1), (low, -1)):
        least, most = prover.signs((point - end) * outward)
        if most > 0:
            return outward if least > 0 else None
    least, most = prover.signs(gap.at(symbol(x), point))
    return least if least == most else None


def brackets(prover: Prover, side: Side, point: Formula, factor: Formula) -> bool:
    return side(prover, point / factor) == -1 and side(prover, point * factor) == 1


def _splits(
    prover: Prover, side: Side, point: Callable[[Formula], Formula], *, real: bool
) -> Iterator[Formula]:
    """The values of a parameter of the point at which the engine must tell cases apart."""
    name = Unknown("p", len(list(prover.oracle.lineage())))
    queue = Oracle(name.__eq__, prover.oracle, exact=False).queue
    for count, oracle in enumerate(queue):
        if count == MOST_PROBES:
            return
        inner = prover.under(oracle, frozenset([name] if real else []))
        with suppress(Impossible):
            try:
                inner.enter(oracle)
                if name not in oracle.values:
                    side(inner, point(symbol(name)))
            except Exhausted:
                raise
            except Undecided:
                continue
            if name in oracle.values:
                yield oracle.values[name]


def _scales(prover: Prover, landmarks: Iterable[Formula]) -> list[Formula]:
    """n and its logarithms, with the scales of the landmarks, fastest first."""
    expander = next(prover.expanders())
    found = {float(-k): iterate(-k) for k in range(DEEPEST_LOG + 1)}
    terms = [end for f in landmarks for end in ends(expander.field, expander.germ(f)) if end]
    for scale in {s for t in terms for s in expander.field.exponents(t.monomial) if s.rank < FAR // 2}:
        found[scale.rank] = spell(scale.atom**1)
    return [found[rank] for rank in sorted(found, reverse=True)]


def locate(
    prover: Prover,
    side: Side,
    landmarks: Iterable[Formula],
    slack: Formula,
    *,
    point: Formula = ONE,
    order_only: bool = False,
) -> Crossing | None:
    """A point that the side brackets: the one given, times powers of the scales of n and of the landmarks."""
    for scale in _scales(prover, landmarks):
        if brackets(prover, side, point, slack):
            break
        wide = scale ** (1 / slack)
        if not brackets(prover, side, point, wide):
            exponents = _splits(prover, side, _raising(point, scale), real=True)
            good = [p for p in exponents if brackets(prover, side, point * scale**p, wide)]
            if not good:
                return None
            # Of several crossings the first is taken: later ones tend to come from a penalty that saturates.
            point *= scale ** reduce(lambda p, q: q if prover.sign(q - p) == -1 else p, good)
    if not brackets(prover, side, point, slack):
        return None
    for c in () if order_only else _splits(prover, side, point.__mul__, real=False):
        if brackets(prover, side, c * point, 1 + 1 / slack):
            return Crossing(_tidied(prover, c * point), sharp=True)
    return Crossing(_tidied(prover, point), sharp=False)


def _raising(point: Formula, scale: Formula) -> Callable[[Formula], Formula]:
    return lambda p: point * scale**p


def _tidied(prover: Prover, point: Formula) -> Formula:
    return spell(next(prover.expanders()).germ(point))
