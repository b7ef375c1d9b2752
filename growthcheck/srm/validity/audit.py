"""Judging a rule for large n, and keeping account of what had to be assumed."""

from collections.abc import Callable, Sequence
from functools import partial

from growthcheck.answers.base import Verdict
from growthcheck.asymptotics import (
    FAST,
    LONGEST_QUOTE,
    STEPS_PER_QUESTION,
    Box,
    Expander,
    Premise,
    Prover,
    Range,
    Test,
    Undecided,
    allowance,
    box_over,
    minimum,
    predicates,
    varies,
    whole_range,
)
from growthcheck.errors import InputError
from growthcheck.formula.prose import Sentence, say
from growthcheck.formula.tree import MODEL, ONE, ZERO, Formula, add, log
from growthcheck.srm.inputs import Inputs
from growthcheck.srm.validity.clamps import Clamps
from growthcheck.srm.validity.rules import Rule


def models(inputs: Inputs) -> Range:
    """1..M; without M, as far as any sequence goes."""
    return whole_range(MODEL.value, ONE, inputs.M or FAST)


class Audit(Clamps):
    """The inputs under a prover, with a remark on each rule that is assumed."""

    def __init__(self, prover: Prover, inputs: Inputs, beside: Sequence[Formula]) -> None:
        super().__init__(inputs, beside, prover.premises)
        self.prover = prover
        self.remarks: list[Sentence] = []

    def admitted(self, f: Formula) -> Formula:
        self.prover.admit(f)
        return f

    def holds(self, rule: Rule, place: str = "", *, by: Test | None = None, quiet: bool = False) -> bool:
        """Whether the rule is proved. If it provably fails, the input is refused."""
        test = by or _test(rule)
        try:
            verdict = self.prover.decide(test, rule.smaller, rule.larger)
            if verdict is Verdict.YES:
                self.prover.check_defined(lambda expander: test(expander, rule.smaller, rule.larger))
        except InputError as error:
            raise InputError(f"{rule.keyword}{place}: {error}") from None
        if verdict is Verdict.NO:
            typed = (g.formula for g in self.inputs.given if g.name == rule.keyword)
            shown = say(next((f for f in typed if f.size <= LONGEST_QUOTE), "it"))
            cause = f"{rule.name} must be {rule.words} for all large n, and {shown} is not{place}"
            raise InputError(f"{cause}; {rule.way_out}" if rule.way_out else cause)
        if verdict is not Verdict.YES and not quiet:
            self.assume(rule, verdict, place)
        return verdict is Verdict.YES

    def holds_for_models(self, rule: Rule, valid: Inputs) -> bool:
        """Whether a rule on a lower end holds at the comparator or, without one, at every model."""
        f, over, everywhere = rule.larger, models(valid), " in every model"

        def at(model: Formula) -> Rule:
            return rule._replace(larger=self.admitted(f.at(MODEL, model)))

        if valid.comparator or not f.holds(MODEL):
            return self.holds(at(valid.comparator or ONE))
        self.holds(at(over.low), " at m = 1", quiet=True)
        self.holds(at(over.high), " at the last model", quiet=True)
        try:
            with allowance(STEPS_PER_QUESTION):
                if _is_plain(box_over(self.prover, over), rule):
                    return True
                smallest = minimum(self.prover, f, over).value
        except Undecided:
            self.assume(rule, Verdict.UNKNOWN, everywhere)
            return False
        return self.holds(rule._replace(larger=smallest), everywhere)

    def assume(self, rule: Rule, verdict: Verdict, place: str = "") -> None:
        why = "could not be checked" if verdict is Verdict.UNKNOWN else "is not so for all sequences allowed"
        self.remarks.append(say(f"It is assumed that {rule.name} is {rule.words}{place}; that {why}."))

    def premise(self, test: Test, *formulas: Formula) -> None:
        if any(map(varies, formulas)):
            self.prover.premises.append(Premise(test, formulas))

    def require(self, rule: Rule) -> None:
        """Have every witness keep to the rule."""
        self.premise(_test(rule), rule.smaller, rule.larger)

    def require_for_models(self, rule: Rule, valid: Inputs) -> None:
        """The same at the comparator or, without one, at every model."""
        test = partial(_in_every_model, Box.is_positive if rule.strict else _is_nonnegative)
        gap = rule.larger - rule.smaller
        if valid.comparator:
            self.premise(test, ONE, gap.at(MODEL, valid.comparator))
        else:
            self.premise(test, models(valid).high, gap)


def _test(rule: Rule) -> Test:
    return predicates.is_less if rule.strict else predicates.is_at_most


def _is_plain(box: Box, rule: Rule) -> bool:
    """Whether signs alone show a formula to be at least 0, or at least 1."""
    if rule.strict or rule.smaller not in (ZERO, ONE) or box.sign(rule.larger, 0) != 1:
        return False
    return rule.smaller == ZERO or box.sign(log(rule.larger), 0) == 1


def _in_every_model(
    test: Callable[[Box, Formula], bool], expander: Expander, last: Formula, f: Formula
) -> bool:
    return test(box_over(Prover.inside(expander), Range(MODEL.value, ONE, last, whole=True)), f)


def _is_nonnegative(box: Box, f: Formula) -> bool:
    """For f of the form max(…) − c as well, of which one branch will do."""
    top, *rest = f.summands
    branches = [add(branch, *rest) for branch in top.args] if top.op == "max" else [f]
    return any(box.sign(g) in (0, 1) for g in branches)
