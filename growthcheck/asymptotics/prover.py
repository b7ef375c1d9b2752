"""Statements about every sequence that a formula allows.

A *world* is one region of the hidden constants, on one subsequence of n. A statement is proved by
showing it in worlds that cover everything, and refuted by a subsequence on which it fails throughout.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from functools import partial
from itertools import chain, islice
from math import lcm
from typing import NamedTuple, TypeVar

from growthcheck.answers.base import Verdict
from growthcheck.asymptotics.constants.equations import is_linear, solve
from growthcheck.asymptotics.constants.oracle import ONLY, Impossible, Oracle
from growthcheck.asymptotics.expander import Expander
from growthcheck.asymptotics.germs.field import Subsequence
from growthcheck.asymptotics.germs.periodic import is_dense
from growthcheck.asymptotics.inhabited import is_inhabited
from growthcheck.asymptotics.predicates import sizes
from growthcheck.asymptotics.readback import spell, spell_constant
from growthcheck.asymptotics.unknowns import ImpliedConstant, corners, is_constant, is_hidden, varies
from growthcheck.asymptotics.work import STEPS_PER_QUESTION, Exhausted, Undecided, Undefined, allowance, spend
from growthcheck.errors import InputError
from growthcheck.formula.shape import weak_sign
from growthcheck.formula.tree import Formula, nodes

T = TypeVar("T")
Test = Callable[..., bool | None]
"""(expander, *formulas) → True if a statement holds there, False if it fails on every subsequence."""

LARGEST_MODULUS = 420
MOST_PHASES = 4
ANGLES = tuple(map(Fraction, ("1/4", "3/4", "0", "1/2", "1", "1/8", "1/24")))


class Premise(NamedTuple):
    """Something that a sequence must satisfy to count as a witness."""

    test: Test
    formulas: tuple[Formula, ...]


class Findings(list[T | None]):
    """An answer for each world, or None; `stop` is why the last None is one."""

    stop: Undecided | None = None

    @staticmethod
    def joined(parts: Iterable[Findings[T]]) -> Findings[T]:
        whole = Findings[T]()
        for part in parts:
            whole += part
            whole.stop = part.stop or whole.stop
        return whole


class Decision(NamedTuple):
    """A verdict, and if that is unknown, what stopped the expansion, unless it merely was too rough."""

    verdict: Verdict
    stop: Undecided | None = None


class Prover:
    """The worlds within one region of the user's parameters.

    `everywhere` is the subsequence that leaves out no n. `hidden`
    tells the names on which the worlds are split.
    """

    def __init__(
        self,
        oracle: Oracle,
        real: frozenset[str],
        expander: type[Expander],
        everywhere: Subsequence,
        hidden: Callable[[str], bool] = is_hidden,
    ) -> None:
        self.oracle, self.real, self._expander = oracle, real, expander
        self.everywhere, self.hidden = everywhere, hidden
        self.premises: list[Premise] = []
        self._written: list[Formula] = []
        self._families: dict[Subsequence, tuple[list[Oracle], list[Expander | None]]] = {}

    @staticmethod
    def inside(expander: Expander) -> Prover:
        """A prover of one world's region, which leaves all case splits to that world."""
        everywhere = Subsequence(1 if expander.whole else 0)
        return Prover(expander.field.oracle, expander.real, type(expander), everywhere, lambda _: False)

    @property
    def whole(self) -> frozenset[str]:
        """The names that take whole values."""
        return next(self.expanders()).whole

    is_constant = staticmethod(is_constant)

    def under(self, oracle: Oracle, real: frozenset[str] = frozenset()) -> Prover:
        return Prover(oracle, self.real | real, self._expander, self.everywhere, self.hidden)

    def admit(self, *formulas: Formula) -> None:
        """Take these as the user's own. Only their parts, by having no value, can cause a refusal."""
        self._written += formulas

    def _is_written(self, error: Undefined) -> bool:
        return any(g in error.affected for f in self._written for g in nodes(f))

    @contextmanager
    def tentative(self) -> Iterator[Prover]:
        """A prover for work that is not worth a case split. It is a new one, as a failure can spoil it."""
        with self.oracle.closing():
            yield self.under(self.oracle)

    def enter(self, oracle: Oracle, along: Subsequence | None = None) -> Expander:
        """A world for a queued oracle. If that was queued on an equation, a parameter is eliminated."""
        expander = self._expander(oracle, along or self.everywhere, self.real)
        on_boundary = oracle.path and oracle.path[-1].signs == ONLY[0]
        if on_boundary and (solution := solve(oracle, oracle.path[-1].form)):
            unknown, value = solution
            oracle.values[unknown.value] = spell_constant(value)
            for fact in list(oracle.facts):
                # Linear facts follow the equation by themselves.
                if unknown.value in fact.form.parameters and not (is_linear(fact.form) and is_linear(value)):
                    oracle.restrict(expander.germ(spell(fact.form)), fact.signs)
            if unknown.positive:
                oracle.restrict(value, ONLY[1])
        return expander

    def expanders(self, along: Subsequence | None = None) -> Iterator[Expander]:
        """One world for each region of the hidden constants. Work in one may split off more."""
        along = along or self.everywhere
        if along not in self._families:
            self._families[along] = Oracle(self.hidden, self.oracle).queue, []
        oracles, expanders = self._families[along]
        for i, oracle in enumerate(oracles):
            if i == len(expanders):
                spend(50)
                try:
                    expanders.append(self.enter(oracle, along))
                except (Impossible, Undefined):
                    expanders.append(None)
            if expander := expanders[i]:
                yield expander

    def survey(self, question: Callable[[Expander], T], along: Subsequence | None = None) -> Findings[T]:
        """The answer in each world, or None.

        Hidden constants that leave the user's formulas without a value are not meant, and if all do so
        the formulas are refused.
        """
        answers: Findings[T] = Findings()
        failure: Exception = Impossible()
        for expander in self.expanders(along):
            try:
                answers.append(question(expander))
            except Exhausted:
                raise
            except Impossible:
                continue
            except Undecided as stop:
                if isinstance(stop, Undefined) and self._is_written(stop):
                    failure = InputError(stop.cause)
                    continue
                answers.stop = stop
                answers.append(None)
        if not answers:
            raise failure
        return answers

    def classes(self, question: Callable[[Expander], T]) -> tuple[dict[Subsequence, Findings[T]], bool]:
        """The answers on the residue classes that settle all periodic terms, and whether those cover n."""
        found, pending, complete = {}, [self.everywhere], True
        while pending:
            along = pending.pop()
            answers = self.survey(question, along)
            periods = {period for expander in self.expanders(along) for period in expander.field.periods}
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

    def subsequences(self, question: Callable[[Expander], T]) -> Iterator[tuple[Subsequence, Findings[T]]]:
        """The answers on residue classes, and then where one dense phase is held near an angle."""
        classes = self.classes(question)[0]
        yield from classes.items()
        for along in list(classes)[:MOST_PHASES]:
            field = next(self.expanders(along)).field
            phases = [spell(x) for x in list(field.phases) if is_dense(field, x)]
            for phase in [x for x in reversed(phases) if not varies(x)][:MOST_PHASES]:
                for angle in ANGLES:
                    pinned = along._replace(phase=phase, angle=angle)
                    yield pinned, self.survey(question, pinned)

    def check_defined(self, question: Callable[[Expander], object]) -> None:
        """Refuse a term that was assumed to have a value, and on some subsequence has none."""
        if any(expander.field.assumed for expander in self.expanders()):
            with suppress(Undecided), allowance(STEPS_PER_QUESTION // 4):
                deque(self.subsequences(question), maxlen=0)

    def decide(self, test: Test, *formulas: Formula) -> Verdict:
        """Whether a statement holds for all large n, for every sequence that the formulas allow.

        >>> from growthcheck.asymptotics import predicates, sole_prover
        >>> from growthcheck.formula.tree import N, log
        >>> sole_prover().decide(predicates.is_little_o, log(N) ** 9, N)
        <Verdict.YES: 'yes'>
        """
        return self.examine(test, *formulas).verdict

    def examine(self, test: Test, *formulas: Formula) -> Decision:
        try:
            with allowance(STEPS_PER_QUESTION):
                decision, _ = self._outcomes(test, formulas)
                is_open = decision.verdict is Verdict.UNKNOWN and any(map(varies, formulas))
                return (
                    Decision(Verdict.INCONCLUSIVE)
                    if is_open and self._goes_both_ways(test, formulas)
                    else decision
                )
        except Undecided as stop:
            return Decision(Verdict.UNKNOWN, stop)

    def _goes_both_ways(self, test: Test, formulas: tuple[Formula, ...]) -> bool:
        seen: set[bool] = set()
        for instance, is_witness in self.instances(*formulas):
            seen |= self._outcomes(partial(_where_witnessed, test, is_witness), instance)[1]
            if len(seen) == 2:
                return True
        return False

    def instances(
        self, *formulas: Formula
    ) -> Iterator[tuple[tuple[Formula, ...], Callable[[Expander], bool]]]:
        """The formulas under particular choices, each with a test of whether a world holds such a sequence.

        Every claim that some allowed sequence exists has to pass that test.
        """
        together = (*formulas, *chain(*(premise.formulas for premise in self.premises)))
        for pinned in chain([together], corners(*together)):
            rest = iter(pinned[len(formulas) :])
            premises = [Premise(test, tuple(islice(rest, len(own)))) for test, own in self.premises]
            yield pinned[: len(formulas)], partial(_is_witness, premises)

    def _outcomes(self, test: Test, formulas: tuple[Formula, ...]) -> tuple[Decision, set[bool]]:
        """Yes, no or unknown for all the sequences allowed; and the truth values that some of them have."""

        def question(expander: Expander) -> bool | None:
            return test(expander, *formulas)

        found = self.survey(question)
        if all(found):
            return Decision(Verdict.YES), {True}
        if set(found) == {False}:
            return Decision(Verdict.NO), {False}
        classes, complete = self.classes(question)
        if complete and all(map(all, classes.values())):
            return Decision(Verdict.YES), {True}
        seen = {answer for answer in found if answer is not None}
        for _, along in self.subsequences(question):
            if set(along) == {False}:
                return Decision(Verdict.NO), {False}
            seen |= {False} & set(along)
        return Decision(Verdict.UNKNOWN, Findings.joined([found, *classes.values()]).stop), seen

    def sizes(self, f: Formula) -> set[tuple[int, int] | None]:
        """The `sizes` of f in the worlds: {(1, 1)} if it is large in all of them, {(−1, −1)} if small."""
        return set(self.survey(lambda expander: sizes(expander, f)))

    def signs(self, f: Formula) -> tuple[int, int]:
        """The least and greatest sign that f may take for large n; (−1, 1) if it has none or is undefined."""

        def question(expander: Expander) -> tuple[int, int]:
            return expander.signs(f)

        found = _widest(self.survey(question))
        if found == (-1, 1):
            classes, complete = self.classes(question)
            return _widest(Findings.joined(classes.values())) if complete else found
        return found

    def sign(self, f: Formula) -> int | None:
        """1 if f ≥ 0 for all large n, −1 if f ≤ 0, 0 if both; None if neither is known."""
        return weak_sign(*self.signs(f))


def _is_witness(premises: list[Premise], expander: Expander) -> bool:
    is_valid = all(test(expander, *formulas) for test, formulas in premises)
    path = expander.field.oracle.path
    if any(isinstance(name, ImpliedConstant) for fact in path for name in fact.form.parameters):
        return False
    return is_valid and (not path or is_inhabited(expander))


def _where_witnessed(
    test: Test, is_witness: Callable[[Expander], bool], expander: Expander, *formulas: Formula
) -> bool | None:
    # The test comes first, since it may narrow the world.
    outcome = test(expander, *formulas)
    return outcome if outcome is not None and is_witness(expander) else None


def _widest(signs: list[tuple[int, int] | None]) -> tuple[int, int]:
    pairs = [pair or (-1, 1) for pair in signs]
    return min(low for low, _ in pairs), max(high for _, high in pairs)
