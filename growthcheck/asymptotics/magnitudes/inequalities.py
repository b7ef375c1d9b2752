"""Inequalities that hold for all allowed values of the letters, once n is large. Constants count here."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial

from growthcheck.answers.base import Verdict
from growthcheck.asymptotics import predicates
from growthcheck.asymptotics.constants.oracle import Impossible, Oracle
from growthcheck.asymptotics.monotony import Box
from growthcheck.asymptotics.prover import Prover
from growthcheck.asymptotics.unknowns import FAST, choices, is_definite, is_hidden
from growthcheck.asymptotics.work import STEPS_PER_QUESTION, Undecided, allowance, spend
from growthcheck.formula.conditions import Comparison
from growthcheck.formula.precision import cached_property
from growthcheck.formula.shape import is_positive
from growthcheck.formula.tree import ONE, ZERO, Formula, N, Unknown, is_whole, mul, nodes, number, symbol

_SOME_N = symbol(Unknown("n", "large"))
_LARGE = number(10**9)
_WEAK, _STRICT = frozenset((0, 1)), frozenset((1,))


class Inequalities:
    """Decided by the sign oracle, for which the letters and n are parameters. The user's are never split."""

    def __init__(self, prover: Prover, letters: frozenset[str], bounds: Iterable[Comparison]) -> None:
        self.prover, self.letters = prover, letters
        self.facts = [fact for c in bounds for sides in ordered_sides(c) for fact in _implied(*sides)]
        self._known: dict[tuple[Formula, Formula, bool], bool] = {}

    @cached_property
    def _oracle(self) -> Oracle | None:
        """None if the bounds contradict one another."""
        names = self.letters | _SOME_N.names
        oracle = Oracle(lambda name: name in names or is_hidden(name), self.prover.oracle, exact=False)
        oracle.closed = True
        smooth = (fact for fact in self.facts if not _has_corners(*fact[:2]))
        with suppress(Impossible):
            for small, large, strict in [(_LARGE, N, False), *smooth]:
                with suppress(Undecided), oracle.closing(), allowance(STEPS_PER_QUESTION // 30):
                    gap = self.prover.enter(oracle).germ(_fixed(large - small))
                    if not (gap.scale or gap.wobbles):
                        oracle.restrict(gap, _STRICT if strict else _WEAK)
            return oracle
        return None

    def is_consistent(self) -> bool:
        return self._oracle is not None

    def is_at_most(self, a: Formula, b: Formula, *, strict: bool = False) -> bool:
        """Whether a ≤ b, or a < b if strict, is proved."""
        if (a, b, strict) not in self._known:
            self._known[a, b, strict] = self._prove(a, b, strict)
        return self._known[a, b, strict]

    def _prove(self, a: Formula, b: Formula, strict: bool) -> bool:
        if a.op == b.op == "number":
            return bool(a.value < b.value if strict else a.value <= b.value)
        if (a, b, True) in self.facts or (not strict and (a == b or (a, b, False) in self.facts)):
            return True
        if a.op == "number" and a.value <= 0 and is_positive(b, self.letters | N.names):
            return True
        if self.letters.isdisjoint(a.names | b.names):
            with self.prover.tentative() as prover:
                return (
                    prover.decide(predicates.is_less if strict else predicates.is_at_most, a, b)
                    is Verdict.YES
                )
        if a.op == "number" and a.value > 0 and b.op == "pow" and b.args[1] == -ONE and not b.args[0].args:
            # This bounds a letter, which is positive, and is often known already in that form.
            return self.is_at_most(b.args[0], 1 / a, strict=strict)
        spend(20)
        if self._by_shape(a, b, strict):
            return True
        if oracle := self._oracle:
            with suppress(Undecided), oracle.closing(), allowance(STEPS_PER_QUESTION // 30):
                if all(sign >= strict for sign in self._least_signs(oracle, _fixed(b - a))):
                    return True
        return self._at_ends(b - a, strict)

    def _by_shape(self, a: Formula, b: Formula, strict: bool) -> bool:
        """With a rounding, a minimum, a maximum or a summand taken off one side."""
        holds = partial(self.is_at_most, strict=strict)
        if a.op in ("floor", "min") and any(holds(x, b) for x in a.args):
            return True
        if b.op in ("ceil", "max") and any(holds(a, x) for x in b.args):
            return True
        if a.op == "max" or (a.op == "ceil" and is_whole(b) and not strict):
            return all(holds(x, b) for x in a.args)
        if b.op == "min" or (b.op == "floor" and is_whole(a) and not strict):
            return all(holds(a, x) for x in b.args)
        if (
            b.op == "mul"
            and b.args[1:]
            and b.args[0].op == "number"
            and b.args[0].value > 0
            and b.args[-1].op == "add"
        ):
            return holds(a / b.args[0], mul(*b.args[1:]))
        if b.op == "add" and all(self._is_plainly_positive(x) for x in b.args):
            return any(holds(a, x) for x in b.args)
        return b.op == "floor" and holds(a + 1, b.args[0])

    def _at_ends(self, gap: Formula, strict: bool) -> bool:
        """For a gap in one letter: by its monotony between that letter's bounds in n."""
        name, *others = gap.names & self.letters
        if others or not is_definite(gap) or choices(gap):
            return False
        x = symbol(name)
        lows = [low for low, high, _ in self.facts if high == x and self.letters.isdisjoint(low.names)]
        highs = [high for low, high, _ in self.facts if low == x and self.letters.isdisjoint(high.names)]
        low = next((end for end in reversed(lows) if self.is_at_most(ZERO, end, strict=True)), 1 / FAST)
        depth, steps = (1, STEPS_PER_QUESTION // 100) if gap.holds(N) else (2, STEPS_PER_QUESTION // 40)
        with suppress(Undecided), allowance(steps), self.prover.tentative() as prover:
            box = Box(prover, {name: (low, highs[-1] if highs else FAST)})
            return box.is_defined(gap) and (
                box.is_positive(gap) if strict else box.sign(gap, depth) in (0, 1)
            )
        return False

    def _is_plainly_positive(self, f: Formula) -> bool:
        """Whether f ≥ 0 wherever it has a value."""
        is_root = f.op == "pow" and f.args[1].op == "number" and not is_whole(f.args[1])
        is_product = f.op == "mul" and all(map(self._is_plainly_positive, f.args))
        return is_root or is_product or is_positive(f, self.letters | N.names)

    def _least_signs(self, root: Oracle, f: Formula) -> Iterator[int]:
        """The least sign of f in each region of the letters."""
        for oracle in Oracle(root.owns, root, exact=False).queue:
            with suppress(Impossible):
                yield self.prover.enter(oracle).signs(f)[0]


def _implied(small: Formula, large: Formula, strict: bool) -> Iterator[tuple[Formula, Formula, bool]]:
    """An inequality, and what it says of the arguments of a rounding, a minimum or a maximum."""
    yield small, large, strict
    for x in small.args if small.op in ("ceil", "max") else ():
        yield from _implied(x, large, strict)
    for x in large.args if large.op in ("floor", "min") else ():
        yield from _implied(small, x, strict)


def _has_corners(*formulas: Formula) -> bool:
    return any(g.op in ("floor", "ceil", "min", "max") and g.names for f in formulas for g in nodes(f))


def _fixed(f: Formula) -> Formula:
    if not is_definite(f) or f.is_free:
        raise Undecided("a sequence without a formula cannot be compared with a letter")
    return f.at(N, _SOME_N)


def ordered_sides(c: Comparison) -> list[tuple[Formula, Formula, bool]]:
    """A comparison as inequalities (smaller, larger, whether strict)."""
    strict = c.relation in ("<", ">")
    upward, downward = (c.left, c.right, strict), (c.right, c.left, strict)
    return {"<": [upward], "<=": [upward], "=": [upward, downward], "!=": []}.get(c.relation, [downward])
