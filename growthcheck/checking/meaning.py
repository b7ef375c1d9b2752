"""A link within one region of the parameters: its quantities worked out, and the verdict for large n."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from growthcheck.answers.base import Verdict
from growthcheck.asymptotics import (
    STEPS_PER_QUESTION,
    Expander,
    Prover,
    Range,
    Undecided,
    allowance,
    box_over,
    maximum,
)
from growthcheck.checking.links import Link
from growthcheck.checking.naming import LARGEST_K, NUMERATOR, PENALTY
from growthcheck.checking.rounding import exactly
from growthcheck.checking.statements import NEGATION, Statement, statement
from growthcheck.formula.prose import Sentence
from growthcheck.formula.shape import is_integer, is_positive
from growthcheck.formula.tree import BINDERS, INFINITY, MODEL, NATURALS, ONE, Formula, mul, substitute
from growthcheck.srm.inputs import Inputs
from growthcheck.srm.quantities import Quantities, quantities
from growthcheck.srm.validity.audit import models
from growthcheck.srm.validity.large_n import validated


@dataclass(frozen=True)
class Meaning:
    """A link whose sides hold the `valid` inputs, with the values of the symbols that still stand in them.

    `remarks` say what had to be assumed of the inputs, and `obstacle` why a quantity is only bounded.
    """

    prover: Prover
    link: Link
    values: dict[str, Formula]
    valid: Inputs | None = None
    remarks: tuple[Sentence, ...] = ()
    obstacle: Sentence | None = None

    @classmethod
    def of(cls, prover: Prover, link: Link) -> Self:
        """Refuses an invalid schedule, and a side that has no value."""
        if link.schedule is None:
            _require_values(prover, link)
            return cls(prover, link, {})
        valid, remarks, sides = validated(prover, link.schedule, link.sides)
        link = link.between(*sides)
        _require_values(prover, link)
        return cls(prover, link, {}, remarks=remarks).under(valid)

    def under(self, valid: Inputs) -> Self:
        """The link with the quantities of these inputs."""
        found = quantities(self.prover, valid) if self.link.names_the_bound else Quantities(valid.delta)
        named = {NUMERATOR.value: "numerator", PENALTY.value: "penalty"}
        values = {letter: found.named(name) for letter, name in named.items() if letter in self.link.names}
        values |= {NUMERATOR.value: found.numerator} if found.numerator else {}
        if LARGEST_K.value in self.link.names:
            valid.require_a_model()
            values[LARGEST_K.value] = maximum(self.prover, valid.filled[valid.record], models(valid)).value
        return replace(self, values=values, valid=valid, obstacle=found.obstacle)

    def between(self, left: Formula, right: Formula) -> Self:
        return replace(self, link=self.link.between(left, right))

    @property
    def left(self) -> Formula:
        return substitute(self.link.left, self.values)

    @property
    def right(self) -> Formula:
        return substitute(self.link.right, self.values)

    @cached_property
    def statement(self) -> Statement:
        delta = self.valid.delta if self.valid else None
        return statement(self.prover, self.left, self.link.relation, self.right, delta)

    @cached_property
    def verdict(self) -> Verdict:
        found = self.statement.verdict(self.prover)
        if found is Verdict.UNKNOWN and self._follows_from_cruder_bound():
            found = Verdict.YES
        return NEGATION.get(found, found) if self.link.is_negated else found

    @property
    def is_loose(self) -> bool:
        return not self.link.is_negated and self.statement.is_loose(self.prover)

    def _follows_from_cruder_bound(self) -> bool:
        """When M is only bounded, so is the worst model, and a cruder bound may follow M more closely."""
        said, valid, name = self.statement, self.valid, self.link.quantity
        is_upper_bound = said.relation in ("O", "o", "<", "<=") and said.subject == self.left
        if not (is_upper_bound and name and valid and valid.numerator and valid.M and not valid.comparator):
            return False
        cruder = replace(valid, complexity=_majorant(valid.complexity or ONE), comparator=valid.M)
        with suppress(Undecided), allowance(STEPS_PER_QUESTION):
            box = box_over(self.prover, Range(MODEL.value, ONE, valid.M, whole=False))
            if box.trend(cruder.penalty, MODEL.value) == 1:
                bound = quantities(self.prover, cruder).named(name)
                return replace(said, subject=bound).verdict(self.prover) is Verdict.YES
        return False


def _majorant(K: Formula) -> Formula:
    """A count that is at least K, with (a + 1)^k for each factor binomial(a, k) of natural numbers."""
    if K.op == "mul":
        return mul(*map(_majorant, K.args))
    is_count = K.op == "binomial" and is_integer(K, NATURALS) and is_positive(K.args[0], NATURALS)
    return (K.args[0] + 1) ** K.args[1] if is_count else K


def _require_values(prover: Prover, link: Link) -> None:
    """Refuse a side with a part that has no value for large n, even if the other side would cancel it."""
    parts = [part for side in link.sides for part in _plain_parts(side) if part.args]
    prover.admit(*parts)
    for part in dict.fromkeys(parts):

        def germ(expander: Expander, f: Formula = part) -> object:
            return expander.germ(f)

        with suppress(Undecided), allowance(STEPS_PER_QUESTION // 4):
            prover.survey(germ)
            prover.check_defined(germ)


def _plain_parts(side: Formula) -> list[Formula]:
    """The largest parts of a side that stand in a statement just as they were written."""
    if side.is_free or not side.names.isdisjoint(NUMERATOR.names | PENALTY.names | LARGEST_K.names):
        return [part for arg in side.args for part in _plain_parts(arg)] if side.op not in BINDERS else []
    return [] if side in (INFINITY, -INFINITY) else [exactly(side)]
