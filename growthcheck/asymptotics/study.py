"""Statements about every sequence that a formula allows.

A *world* is one region of the hidden constants, on one subsequence of n. A statement is proved by
showing it in worlds that cover everything, and refuted by a subsequence on which it fails throughout.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from functools import partial
from itertools import chain, islice
from math import lcm
from typing import NamedTuple, TypeVar

from growthcheck.answer import Verdict
from growthcheck.asymptotics.bounds import corners, is_hidden, varies
from growthcheck.asymptotics.constants.equations import is_linear, solve
from growthcheck.asymptotics.constants.oracle import ONLY, Impossible, Oracle
from growthcheck.asymptotics.germs.field import Subsequence
from growthcheck.asymptotics.germs.periodic import is_dense
from growthcheck.asymptotics.inhabited import is_inhabited
from growthcheck.asymptotics.properties import sizes
from growthcheck.asymptotics.spelling import spell, spell_constant
from growthcheck.asymptotics.work import STEPS_PER_QUESTION, Exhausted, Undecided, Undefined, allowance, spend
from growthcheck.asymptotics.world import Summation, World
from growthcheck.errors import InputError
from growthcheck.formula.tree import Formula, nodes

T = TypeVar("T")
Test = Callable[..., bool | None]
"""(world, *formulas) → True if a statement holds there, False if it fails on every subsequence."""

LARGEST_MODULUS = 420
MOST_PHASES = 4
ANGLES = tuple(map(Fraction, ("1/4", "3/4", "0", "1/2", "1", "1/8", "1/24")))


class Premise(NamedTuple):
    """Something that a sequence must satisfy to count as a witness."""

    test: Test
    formulas: tuple[Formula, ...]


class Study:
    """The worlds within one region of the user's parameters.

    `stop` is the last reason to give up. `everywhere` is the subsequence that leaves out no n. `hidden`
    tells the names on which the worlds are split.
    """

    def __init__(
        self,
        oracle: Oracle,
        real: frozenset[str],
        summation: Summation,
        everywhere: Subsequence,
        hidden: Callable[[str], bool] = is_hidden,
    ) -> None:
        self.oracle, self.real, self.summation = oracle, real, summation
        self.everywhere, self.hidden = everywhere, hidden
        self.stop: Undecided | None = None
        self.premises: list[Premise] = []
        self._written: list[Formula] = []
        self._families: dict[Subsequence, tuple[list[Oracle], list[World | None]]] = {}

    @staticmethod
    def inside(world: World) -> Study:
        """A study of one world's region, which leaves all case splits to that world."""
        everywhere = Subsequence(1 if world.whole else 0)
        return Study(world.field.oracle, world.real, world.summation, everywhere, lambda _: False)

    @property
    def whole(self) -> frozenset[str]:
        """The names that take whole values."""
        return next(self.worlds()).whole

    def under(self, oracle: Oracle, real: frozenset[str] = frozenset()) -> Study:
        return Study(oracle, self.real | real, self.summation, self.everywhere, self.hidden)

    def admit(self, *formulas: Formula) -> None:
        """Take these as the user's own. Only their parts, by having no value, can cause a refusal."""
        self._written += formulas

    def _is_written(self, error: Undefined) -> bool:
        return any(g in error.affected for f in self._written for g in nodes(f))

    @contextmanager
    def tentative(self) -> Iterator[Study]:
        """A study for work that is not worth a case split. It is a new one, as a failure can spoil it."""
        with self.oracle.closing():
            yield self.under(self.oracle)

    def enter(self, oracle: Oracle, along: Subsequence | None = None) -> World:
        """A world for a queued oracle. If that was queued on an equation, a parameter is eliminated."""
        world = World(oracle, along or self.everywhere, self.real, self.summation)
        on_boundary = oracle.path and oracle.path[-1].signs == ONLY[0]
        if on_boundary and (solution := solve(oracle, oracle.path[-1].form)):
            unknown, value = solution
            oracle.values[unknown.value] = spell_constant(value)
            for fact in list(oracle.facts):
                # Linear facts follow the equation by themselves.
                if unknown.value in fact.form.parameters and not (is_linear(fact.form) and is_linear(value)):
                    oracle.restrict(world.germ(spell(fact.form)), fact.signs)
            if unknown.positive:
                oracle.restrict(value, ONLY[1])
        return world

    def worlds(self, along: Subsequence | None = None) -> Iterator[World]:
        """One world for each region of the hidden constants. Work in one may split off more."""
        along = along or self.everywhere
        if along not in self._families:
            self._families[along] = Oracle(self.hidden, self.oracle).queue, []
        oracles, worlds = self._families[along]
        for i, oracle in enumerate(oracles):
            if i == len(worlds):
                spend(50)
                try:
                    worlds.append(self.enter(oracle, along))
                except (Impossible, Undefined):
                    worlds.append(None)
            if world := worlds[i]:
                yield world

    def survey(self, question: Callable[[World], T], along: Subsequence | None = None) -> list[T | None]:
        """The answer in each world, or None.

        Hidden constants that leave the user's formulas without a value are not meant, and if all do so
        the formulas are refused.
        """
        answers: list[T | None] = []
        failure: Exception = Impossible()
        for world in self.worlds(along):
            try:
                answers.append(question(world))
            except Exhausted:
                raise
            except Impossible:
                continue
            except Undecided as stop:
                if isinstance(stop, Undefined) and self._is_written(stop):
                    failure = InputError(stop.cause)
                    continue
                self.stop = stop if world.field.along.phase is None else self.stop
                answers.append(None)
        if not answers:
            raise failure
        return answers

    def classes(self, question: Callable[[World], T]) -> tuple[dict[Subsequence, list[T | None]], bool]:
        """The answers on the residue classes that settle all periodic terms, and whether those cover n."""
        found, pending, complete = {}, [self.everywhere], True
        while pending:
            along = pending.pop()
            answers = self.survey(question, along)
            periods = {period for world in self.worlds(along) for period in world.field.periods}
            modulus = lcm(along.modulus, *periods)
            if modulus == along.modulus:
                found[along] = answers
                continue
            residues = range(along.residue, modulus, along.modulus)
            if modulus > LARGEST_MODULUS:
                complete = False
                picks = (0, 1, 2, -1, len(periods)) if along.modulus <= LARGEST_MODULUS else (0,)
                chosen = {(along.residue + j * along.modulus) % modulus for j in picks}
                pending += [Subsequence(modulus, residue) for residue in sorted(chosen)]
            else:
                pending += [Subsequence(modulus, residue) for residue in reversed(residues)]
        return found, complete

    def subsequences(self, question: Callable[[World], T]) -> Iterator[tuple[Subsequence, list[T | None]]]:
        """The answers on residue classes, and then where one dense phase is held near an angle."""
        classes = self.classes(question)[0]
        yield from classes.items()
        for along in list(classes)[:MOST_PHASES]:
            field = next(self.worlds(along)).field
            phases = [spell(x) for x in list(field.phases) if is_dense(field, x)]
            for phase in [x for x in reversed(phases) if not varies(x)][:MOST_PHASES]:
                for angle in ANGLES:
                    pinned = along._replace(phase=phase, angle=angle)
                    yield pinned, self.survey(question, pinned)

    def check_defined(self, question: Callable[[World], object]) -> None:
        """Refuse a term that was assumed to have a value, and on some subsequence has none."""
        if any(world.field.assumed for world in self.worlds()):
            with suppress(Undecided), allowance(STEPS_PER_QUESTION // 4):
                deque(self.subsequences(question), maxlen=0)

    def decide(self, test: Test, *formulas: Formula) -> Verdict:
        try:
            with allowance(STEPS_PER_QUESTION):
                return self._decide(test, formulas)
        except Undecided as stop:
            self.stop = stop
            return Verdict.UNKNOWN

    def _decide(self, test: Test, formulas: tuple[Formula, ...]) -> Verdict:
        verdict, _ = self._outcomes(test, formulas)
        if verdict is not Verdict.UNKNOWN or not any(map(varies, formulas)):
            return verdict
        seen: set[bool] = set()
        for instance, is_witness in self.instances(*formulas):
            seen |= self._outcomes(partial(_where_witnessed, test, is_witness), instance)[1]
            if len(seen) == 2:
                return Verdict.INCONCLUSIVE
        return Verdict.UNKNOWN

    def instances(self, *formulas: Formula) -> Iterator[tuple[tuple[Formula, ...], Callable[[World], bool]]]:
        """The formulas under particular choices, each with a test of whether a world holds such a sequence.

        Every claim that some allowed sequence exists has to pass that test.
        """
        together = (*formulas, *chain(*(premise.formulas for premise in self.premises)))
        for pinned in chain([together], corners(*together)):
            rest = iter(pinned[len(formulas) :])
            premises = [Premise(test, tuple(islice(rest, len(own)))) for test, own in self.premises]
            yield pinned[: len(formulas)], partial(_is_witness, premises)

    def _outcomes(self, test: Test, formulas: tuple[Formula, ...]) -> tuple[Verdict, set[bool]]:
        """Yes, no or unknown for all the sequences allowed; and the truth values that some of them have."""

        def question(world: World) -> bool | None:
            return test(world, *formulas)

        answers = set(self.survey(question))
        if answers == {False}:
            return Verdict.NO, {False}
        if answers != {True}:
            classes, complete = self.classes(question)
            if not (complete and all(map(all, classes.values()))):
                for _, along in self.subsequences(question):
                    if set(along) == {False}:
                        return Verdict.NO, {False}
                    answers |= set(along) - {True}
                return Verdict.UNKNOWN, {answer for answer in answers if answer is not None}
        return Verdict.YES, {True}

    def sizes(self, f: Formula) -> set[tuple[int, int] | None]:
        """The `sizes` of f in the worlds: {(1, 1)} if it is large in all of them, {(−1, −1)} if small."""
        return set(self.survey(lambda world: sizes(world, f)))

    def signs(self, f: Formula) -> tuple[int, int]:
        """The least and greatest sign that f may take for large n; (−1, 1) if it has none or is undefined."""

        def question(world: World) -> tuple[int, int]:
            return world.signs(f)

        found = _widest(self.survey(question))
        if found == (-1, 1):
            classes, complete = self.classes(question)
            return _widest(list(chain(*classes.values()))) if complete else found
        return found

    def sign(self, f: Formula) -> int | None:
        """1 if f ≥ 0 for all large n, −1 if f ≤ 0, 0 if both; None if neither is known."""
        least, most = self.signs(f)
        return most if least >= 0 else least if most <= 0 else None


def _is_witness(premises: list[Premise], world: World) -> bool:
    is_valid = all(test(world, *formulas) for test, formulas in premises)
    return is_valid and (not world.field.oracle.path or is_inhabited(world))


def _where_witnessed(
    test: Test, is_witness: Callable[[World], bool], world: World, *formulas: Formula
) -> bool | None:
    # The test comes first, since it may narrow the world.
    outcome = test(world, *formulas)
    return outcome if outcome is not None and is_witness(world) else None


def _widest(signs: list[tuple[int, int] | None]) -> tuple[int, int]:
    pairs = [pair or (-1, 1) for pair in signs]
    return min(low for low, _ in pairs), max(high for _, high in pairs)
