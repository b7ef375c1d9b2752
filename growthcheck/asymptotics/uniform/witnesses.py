"""Sequences for the free letters that meet every assumption, as the germ engine confirms.

They are guessed: from a stock of tame and extreme ones, from the ends of each letter's bounds, and from the
orders at which a hypothesis or a condition turns. A guess proves nothing until it is confirmed.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import TypeVar

from growthcheck.answers.base import Verdict
from growthcheck.asymptotics import predicates
from growthcheck.asymptotics.magnitudes.inequalities import ordered_sides
from growthcheck.asymptotics.magnitudes.lemmas import Estimator
from growthcheck.asymptotics.magnitudes.terms import Log, Term, written_exponent
from growthcheck.asymptotics.prover import Premise, Prover, Test
from growthcheck.asymptotics.unknowns import choices, explicit
from growthcheck.asymptotics.work import STEPS_PER_QUESTION, Undecided, allowance, spend
from growthcheck.formula.prose import Sentence, say
from growthcheck.formula.shape import is_positive
from growthcheck.formula.tree import (
    HALF,
    ONE,
    TWO,
    ZERO,
    Formula,
    N,
    call,
    exp,
    log,
    sqrt,
    substitute,
    symbol,
)

T = TypeVar("T", bound=Hashable)
Sequences = Mapping[str, Formula]
"""A formula in n for each free letter, and 1 or 0 for each choice that a bound leaves."""

STEPS_PER_GUESS = 4_000
_TAME = (ONE, TWO, HALF, TWO * TWO, log(N), sqrt(N))
_STOCKS = (_TAME, (N, N**2), (exp(N), exp(N**2)), (1 / N, N**-2), (exp(-N), exp(-(N**2))))


def witnesses(
    e: Estimator,
    outcome: Callable[[Prover, Sequences], T | None],
    subjects: Iterable[Formula],
    turning: Iterable[Term] = (),
    wanted: int = 2,
) -> dict[T, Sequences]:
    """Allowed sequences with up to `wanted` different outcomes, which are about the `subjects`.

    The outcome is likely to turn where one of the `turning` terms is of order 1.
    """
    found: dict[T, Sequences] = {}
    with suppress(Undecided), allowance(STEPS_PER_QUESTION), e.prover.tentative() as prover:
        for sequences in _Search(e, prover, turning).allowed(subjects):
            with suppress(Undecided), allowance(4 * STEPS_PER_GUESS):
                if (result := outcome(prover, sequences)) is not None:
                    found.setdefault(result, sequences)
            if len(found) == wanted:
                break
    return found


def described(sequences: Sequences, letters: Iterable[str]) -> Sentence:
    """Such as "p = n, s = 2"."""
    said = [say(symbol(name), " = ", sequences[name]) for name in sorted(letters)]
    thetas = {value for name, value in sequences.items() if choices(symbol(name))}
    bounds = (" with the bounds attained" if value == ONE else " far from the bounds" for value in thetas)
    return say(*[part for item in said for part in (", ", item)][1:], *bounds)


class _Search:
    """Depth first, a letter at a time. Each premise is tested as soon as its letters have values."""

    def __init__(self, e: Estimator, prover: Prover, turning: Iterable[Term]) -> None:
        self.prover, self.premises = prover, list(_premises(e))
        self.letters = sorted(e.letters, key=lambda name: (-self._constraint(name, e.letters), name))
        assumed = (small / large for h in e.order.hypotheses for small in h.small for large in h.large)
        self.hints = list(dict.fromkeys(f for t in (*turning, *assumed) for f in _turning_points(e, t)))
        self._met: dict[Premise, bool] = {}

    def _constraint(self, name: str, letters: frozenset[str]) -> int:
        """Letters that are bounded alone, and then those in many premises, are settled first."""
        held = [letters & frozenset().union(*(f.names for f in formulas)) for _, formulas in self.premises]
        return sum(name in names for names in held) + len(held) * ({name} in held)

    def allowed(self, subjects: Iterable[Formula]) -> Iterator[Sequences]:
        """Searches that start from different stocks take turns, so that extreme sequences come early."""
        thetas = choices(*subjects, *(f for premise in self.premises for f in premise.formulas))
        starts = [dict.fromkeys(thetas, end) for end in ((ONE, ZERO) if thetas else (ONE,))]
        searches = (self._completed(start, first) for start in starts for first in (*_STOCKS, self.hints))
        seen = set()
        for found in _in_turns(searches):
            spend(50)
            if (key := tuple(found.items())) not in seen:
                seen.add(key)
                yield found

    def _completed(self, values: Sequences, first: Iterable[Formula]) -> Iterator[Sequences]:
        name = next((name for name in self.letters if name not in values), None)
        if name is None:
            yield values
            return
        for guess in dict.fromkeys((*first, *_TAME[:3], *self._guesses(name, values))):
            spend(20)
            more = {**values, name: guess}
            if self._is_met(Premise(predicates.is_positive, (guess,))) and self._is_allowed(more, name):
                yield from self._completed(more, first)

    def _guesses(self, name: str, values: Sequences) -> Iterator[Formula]:
        for premise in self.premises:
            if symbol(name) in premise.formulas:
                ends = (substitute(f, values) for f in premise.formulas)
                yield from (end for end in ends if end.names.isdisjoint(self.letters))
        yield from (f for stock in (*_STOCKS, self.hints) for f in stock)
        for other in self.letters[: self.letters.index(name)]:
            yield from (values[other] * factor for factor in (ONE, TWO, HALF, N, 1 / N))

    def _is_allowed(self, values: Sequences, name: str) -> bool:
        """Whether the premises hold that this letter is the last to settle."""
        for test, formulas in self.premises:
            held = [letter for letter in self.letters if any(letter in f.names for f in formulas)]
            if (held or self.letters[:1])[-1] == name and not self._is_met(
                Premise(test, tuple(substitute(f, values) for f in formulas))
            ):
                return False
        return True

    def _is_met(self, premise: Premise) -> bool:
        if premise not in self._met:
            with allowance(STEPS_PER_GUESS):
                self._met[premise] = _holds(self.prover, *premise)
        return self._met[premise]


def _holds(prover: Prover, test: Test, formulas: tuple[Formula, ...]) -> bool:
    if test is predicates.is_positive and is_positive(formulas[0], N.names):
        return True
    with suppress(Undecided):
        return all(prover.survey(lambda expander: test(expander, *formulas))) or (
            not any(map(choices, formulas)) and prover.decide(test, *formulas) is Verdict.YES
        )
    return False


def _premises(e: Estimator) -> Iterator[Premise]:
    for c in e.bounds:
        if c.relation == "!=":
            yield Premise(predicates.is_positive, (call("abs", explicit(c.left - c.right)),))
        for small, large, strict in ordered_sides(c):
            yield Premise(
                predicates.is_less if strict else predicates.is_at_most, (explicit(small), explicit(large))
            )
    for o in e.orders:
        test = predicates.is_little_o if o.relation == "o" else predicates.is_big_o
        yield Premise(test, (explicit(o.left), explicit(o.right)))


def _turning_points(e: Estimator, t: Term) -> Iterator[Formula]:
    """The values of a letter at and beside which the term is of order 1, if its other letters are."""
    rest = t.only(lambda atom: e.order.is_spelled_out(atom**1))
    for atom, k in t / rest if rest.powers else ():
        point = rest.formula ** (-1 / written_exponent(k))
        for z in (point, point / log(N), point * log(N)):
            yield from (exp(z), exp(-z)) if isinstance(atom, Log) else (z,)


def _in_turns(searches: Iterable[Iterator[Sequences]]) -> Iterator[Sequences]:
    """One from each search in turn. Unlike `zip_longest`, it asks for none before it is needed."""
    pending = list(searches)
    while pending:
        search = pending.pop(0)
        if (found := next(search, None)) is not None:
            yield found
            pending.append(search)
