"""Infinite and singular ends, approached faster than anything else moves.

What holds along every fast enough approach holds, once n is large, in the limit at each n.
"""

from typing import NamedTuple

from growthcheck.asymptotics.expander import Expander
from growthcheck.asymptotics.germs.leading import lead
from growthcheck.asymptotics.predicates import sizes
from growthcheck.asymptotics.readback import FAR, Iterate, iterate, spell
from growthcheck.asymptotics.unknowns import between
from growthcheck.asymptotics.work import attempt
from growthcheck.formula.tree import ZERO, Formula, add, call, mul, nodes

DEEPEST_LOG = 5


class Horizon(NamedTuple):
    """A sequence `far` beyond all those in some formulas."""

    rank: int

    @staticmethod
    def beyond(*formulas: Formula) -> "Horizon":
        ranks = (g.value for f in formulas for g in nodes(f) if isinstance(g, Iterate))
        return Horizon(max([FAR, *ranks]) + FAR // 16)

    @property
    def far(self) -> Formula:
        return iterate(self.rank)

    @property
    def _midway(self) -> Formula:
        """Beyond those formulas too, and yet slower than any formula in `far` that tends to infinity."""
        return iterate(self.rank - FAR // 32)

    def is_in(self, f: Formula) -> bool:
        return any(isinstance(g, Iterate) and g.value > self.rank - FAR // 32 for g in nodes(f))

    def vanishes(self, expander: Expander, f: Formula) -> bool:
        """Whether f tends to 0 at each n, as `far` recedes."""
        with attempt():
            return sizes(expander, f * self._midway)[1] < 0
        return False

    def explodes(self, expander: Expander, f: Formula) -> bool:
        return self.is_in(f) and self.vanishes(expander, 1 / f)

    def converges(self, expander: Expander, term: Formula) -> bool | None:
        """Whether a series with this term at `far` converges absolutely, or diverges: by Abel's scale."""
        logs = [iterate(self.rank - j) for j in range(DEEPEST_LOG + 1)]
        with attempt():
            if sizes(expander, mul(term, *logs, logs[-1]))[1] <= 0:
                return True
            has_one_sign = expander.signs(term) in ((1, 1), (-1, -1))
            if has_one_sign and sizes(expander, mul(term, *logs))[0] >= 0:
                return False
        return None

    def lasts(self, expander: Expander, term: Formula) -> bool:
        """Whether a term stays away from 0."""
        return self.vanishes(expander, 1 / (call("abs", term) * self._midway**2))

    def limit(self, expander: Expander, f: Formula) -> Formula:
        """The limit of a formula that is known to have one: exactly, or else within a negligible error."""
        return self._exact(expander, f) or f + between(-1 / self._midway, 1 / self._midway, f)

    def _exact(self, expander: Expander, f: Formula) -> Formula | None:
        if not self.is_in(f):
            return f
        if self.vanishes(expander, f):
            return ZERO
        parts = [self._exact(expander, g) for g in f.args] if f.op in ("add", "mul") else []
        settled = [part for part in parts if part]
        if parts and len(settled) == len(parts):
            return (add if f.op == "add" else mul)(*settled)
        if f.op == "add" and settled:
            rest = self._exact(expander, add(*(g for g, part in zip(f.args, parts, strict=True) if not part)))
            return rest and add(*settled, rest)
        with attempt():
            first = lead(expander.field, expander.germ(f))
            value = spell(first.element) if first else ZERO
            if not self.is_in(value) and self.vanishes(expander, f - value):
                return value
        return None
