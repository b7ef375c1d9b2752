"""Whether a side is simplified. Without this, the definition of a quantity would answer every question."""

from collections import Counter
from collections.abc import Iterable

from growthcheck.checking.links import Link
from growthcheck.checking.rounding import exactly
from growthcheck.formula.tree import BINDERS, CLASSES, ONE, Formula, N, nodes
from growthcheck.language.subscripts import parts

Powers = frozenset[tuple[Formula, Formula]]


def foreign_names(sides: Iterable[Formula], allowed: Iterable[Formula], link: Link) -> set[str]:
    """The names in written sides that are neither letters of the problem nor in the key's own sides."""
    domain = link.domain
    letters = {domain.variable.name, *domain.parameters, *domain.free}
    own = letters.union(*(f.names for f in allowed))
    return {parts(name)[0] for f in sides for name in f.names} - {parts(name)[0] for name in own}


def _varying(link: Link) -> frozenset[str]:
    return N.names | set(link.domain.free)


def weight(sides: Iterable[Formula], link: Link) -> Counter[str]:
    """How often each varying letter occurs, and each function of one. Arithmetic weighs nothing."""
    varying, found = _varying(link), Counter[str]()
    for g in (g for f in sides for g in nodes(f) if g.names & varying or g.op in BINDERS):
        if g.op == "pow":
            found["exp"] += bool(g.args[1].names & varying)
        elif g.op not in ("add", "mul", *CLASSES):
            found[g.value if g.op == "symbol" else g.op] += 1
    return found


def is_simplified(link: Link, goal: Link) -> bool:
    """Whether the right side weighs no more than the key's, or is a sum of unlike products of powers.

    An order has a single term. Against a key that is a constant, an answer has to show its limit at a glance,
    so no sum and no product may be left inside a term.
    """
    right, allowed = exactly(link.right), weight([goal.right], goal)
    if _restates(right, goal) and not _restates(goal.right, goal):
        return False
    if weight([right], goal) <= allowed:
        return True
    terms = _Terms(_varying(goal), is_strict=not allowed.total())
    summands = right.args if right.op == "add" and link.relation != "~" else (right,)
    shapes = [terms.powers(term) for term in summands if weight([term], goal).total()]
    return None not in shapes and len(set(shapes)) == len(shapes)


def _restates(right: Formula, goal: Link) -> bool:
    subject = goal.left
    summands = set(subject.summands)
    return bool(weight([subject], goal).total()) and subject != N and summands <= set(nodes(right))


class _Terms:
    def __init__(self, varying: frozenset[str], *, is_strict: bool) -> None:
        self.varying, self.is_strict = varying, is_strict

    def powers(self, f: Formula) -> Powers | None:
        """A term as powers of different bases, its constants left out; None if it is no such product."""
        found = self._factors(f, ONE)
        return frozenset(found) if found is not None and len(dict(found)) == len(found) else None

    def _varies(self, f: Formula) -> bool:
        return not f.names.isdisjoint(self.varying)

    def _factors(self, f: Formula, exponent: Formula) -> list[tuple[Formula, Formula]] | None:
        inner = list(filter(self._varies, f.args))
        if f.op in BINDERS:
            return None
        if not inner:
            return [(f, exponent)] * self._varies(f)
        if f.op == "pow" and not self._varies(f.args[1]):
            return self._factors(f.args[0], exponent * f.args[1])
        if f.op in ("mul", *CLASSES) or (f.op == "add" and not inner[1:] and not self.is_strict):
            each = [self._factors(g, exponent) for g in inner]
            return None if None in each else [pair for pairs in each for pair in pairs or ()]
        if f.op == "log":
            base = self._under_logarithm(inner[0])
            return [(Formula("log", (base,)), exponent)] if base else None
        is_exponential = f.op in ("exp", "pow") and not inner[1:] and inner[0].op != "log"
        return [(f, exponent)] if is_exponential and self.powers(inner[0]) else None

    def _under_logarithm(self, f: Formula) -> Formula | None:
        """The x of log(c·x^k), where x is a letter or a logarithm."""
        (base, _), *more = self.powers(f) or [(ONE, ONE)]
        is_plain = not more and base.op in ("symbol", "log") and (f == base or not self.is_strict)
        return base if is_plain else None
