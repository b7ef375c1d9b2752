"""The ranges that the inputs must keep to for large n.

An input that provably leaves its range is refused. One that may or may not is assumed to stay, with a
remark, and is clamped, so that no invalid sequence can serve as a witness.
"""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from growthcheck.answer import Verdict
from growthcheck.asymptotics.bounds import FAST, attained, choices, explicit, is_from_below, varies
from growthcheck.asymptotics.optimiser.optimum import minimum
from growthcheck.asymptotics.optimiser.problem import Range, box_over, whole_range
from growthcheck.asymptotics.properties import is_at_most, is_less, is_positive
from growthcheck.asymptotics.study import Study, Test
from growthcheck.asymptotics.work import LONGEST_QUOTE, STEPS_PER_QUESTION, Undecided, Undefined, allowance
from growthcheck.errors import InputError
from growthcheck.formula import calculus
from growthcheck.formula.prose import Sentence, say
from growthcheck.formula.tree import ONE, ZERO, Formula, call, log, replaced, substitute
from growthcheck.srm.inputs import Inputs
from growthcheck.srm.weights import sum_is_at_most_one

_TITLES = {"m": "the comparator m", "delta": "delta (δ)"}
_WAYS_OUT = {
    "at least 1": "; max(1, …) keeps it so",
    "at most M": "; min(M, …) keeps it so",
    "above 0": "; it is the probability of failure, such as 0.05 or 1/n",
    "below 1": "; it is the probability of failure, such as 0.05, 5% or 1/n",
}


class Rule(NamedTuple):
    """The input `name` must be `within` some range, perhaps at a certain `place`."""

    name: str
    within: str
    place: str = ""

    @property
    def title(self) -> str:
        return _TITLES.get(self.name, self.name)


def models(inputs: Inputs) -> Range:
    """1..M; without M, as far as any sequence goes."""
    return whole_range("m", ONE, inputs.M or FAST)


def validated(study: Study, inputs: Inputs) -> tuple[Inputs, tuple[Sentence, ...]]:
    """The inputs written out and clamped, and remarks on what was assumed."""
    checks = _Checks(study, inputs)
    M = inputs.M and checks.count("M", inputs.M)
    m = inputs.comparator and checks.count("m", inputs.comparator)
    if M and m and not checks.holds(Rule("m", "at most M"), is_at_most, m, M):
        M, m = _ordered(study, inputs, M, m)

    def settled(f: Formula) -> Formula:
        for old, new in ((inputs.M, M), (inputs.comparator, m)):
            if old and new and old.is_free:
                f = replaced(f, old, new)
        return f

    valid = replace(inputs, M=M, comparator=m, delta=checks.probability(settled(inputs.delta)))
    if inputs.weights:
        valid = replace(valid, weights=checks.weights(explicit(settled(inputs.weights)), valid))
    if inputs.eps:
        eps = explicit(settled(inputs.eps))
        checks.for_models(Rule("eps", "positive"), is_less, ZERO, eps, valid)
        valid = replace(valid, eps=eps)
    if inputs.complexity:
        valid = replace(valid, complexity=checks.complexity(settled(inputs.complexity), valid))
    return valid, tuple(checks.remarks)


def _ordered(study: Study, inputs: Inputs, M: Formula, m: Formula) -> tuple[Formula, Formula]:
    """M and m clamped so that m ≤ M. Neither may be pushed past a bound of its own."""
    assert inputs.M and inputs.comparator
    if not varies(M) or inputs.comparator.op in ("at_most", "O", "o"):
        return M, call("min", m, M)
    if inputs.M.op == "at_most" and not inputs.M.args[0].is_free:
        m = call("min", m, attained(M)) if varies(m) else m
    elif varies(m):
        study.premises.append((m, M))
    return call("max", M, m), m


class _Checks:
    def __init__(self, study: Study, inputs: Inputs) -> None:
        self.study, self.inputs = study, inputs
        self.remarks: list[Sentence] = []

    def holds(self, rule: Rule, test: Test, *formulas: Formula, quiet: bool = False) -> bool:
        """Whether the rule is proved. If it provably fails, the input is refused."""
        try:
            verdict = self.study.decide(test, *formulas)
            if verdict is Verdict.YES:
                self.study.check_defined(lambda world: test(world, *formulas))
        except Undefined as error:
            raise InputError(f"{rule.name}{rule.place}: {error}") from None
        if verdict is Verdict.NO:
            typed = (g.formula for g in self.inputs.given if g.name == rule.name)
            shown = say(next((f for f in typed if f.size <= LONGEST_QUOTE), "it"))
            cause = f"{rule.title} must be {rule.within} for all large n, and {shown} is not{rule.place}"
            raise InputError(cause + _WAYS_OUT.get(rule.within, ""))
        if verdict is not Verdict.YES and not quiet:
            self.assume(rule, verdict)
        return verdict is Verdict.YES

    def assume(self, rule: Rule, verdict: Verdict) -> None:
        why = "could not be checked" if verdict is Verdict.UNKNOWN else "is not so for all sequences allowed"
        self.remarks.append(say(f"It is assumed that {rule.title} is {rule.within}{rule.place}; that {why}."))

    def entangled(self, a: Formula, b: Formula) -> None:
        """Note a ≤ b as a premise if it holds M's or m's bounds, which clamping a or b would leave free."""
        theirs = (explicit(f).names for f in (self.inputs.M, self.inputs.comparator) if f and f.is_free)
        if not set(choices(a, b)).isdisjoint(name for names in theirs for name in names):
            self.study.premises.append((a, b))

    def count(self, name: str, f: Formula) -> Formula:
        proved = self.holds(Rule(name, "at least 1"), is_at_most, ONE, _top(f), quiet=f.op == "at_least")
        return explicit(f) if proved else _clamped(f, ONE)

    def probability(self, delta: Formula) -> Formula:
        written = explicit(delta)
        if delta.op == "at_least":
            bound = explicit(delta.args[0])
            written = written if self.study.sign(bound) == 1 else call("max", written, 0)
        else:
            bound = written
            self.holds(Rule("delta", "above 0"), is_positive, _top(delta), quiet=varies(written))
        proved = self.holds(Rule("delta", "below 1"), is_less, bound, ONE, quiet=delta.op == "at_most")
        if not proved:
            self.entangled(written, ONE)
        return written if proved else call("min", written, 1)

    def weights(self, written: Formula, valid: Inputs) -> Formula:
        w, over = attained(written), models(valid)
        if any(map(is_from_below, choices(written))):
            raise InputError("weights cannot be bounded from below only, since their sum must be at most 1")
        positive = frozenset(("n", "m", *valid.domain.parameters)) - valid.domain.real
        if not calculus.is_positive(w, positive) and not self.for_models(
            Rule("weights", "positive"), is_less, ZERO, w, replace(valid, comparator=None)
        ):
            raise InputError("the weights could not be shown to be positive for every m")
        try:
            verdict = sum_is_at_most_one(self.study, w, over)
        except Undefined as error:
            raise InputError(f"weights: {error}") from None
        if verdict is not Verdict.YES:
            cause = "is more than 1" if verdict is Verdict.NO else "could not be shown to be at most 1"
            raise InputError(
                f"the sum of the weights {cause}; 2^-m, 1/(m(m+1)) and 6/(pi^2 m^2) each sum to 1"
            )
        return written

    def complexity(self, f: Formula, valid: Inputs) -> Formula:
        name, least = valid.kind or "K", ONE if valid.kind == "K" else ZERO
        own = {"log_cover": {"eps": 1 / FAST}, "deviation": {"eta": 1 / FAST}}.get(name, {})
        rule = Rule(name, f"at least {least.value}")
        proved = self.for_models(rule, is_at_most, least, substitute(_top(f), own), valid)
        if not proved and (valid.comparator or "m" not in f.names):
            self.entangled(least, substitute(explicit(f), {"m": valid.comparator or ONE, **own}))
        return explicit(f) if proved else _clamped(f, least)

    def for_models(self, rule: Rule, test: Test, least: Formula, f: Formula, valid: Inputs) -> bool:
        """Whether the rule holds at the comparator or, without one, at every model."""
        if valid.comparator or "m" not in f.names:
            return self.holds(rule, test, least, substitute(f, {"m": valid.comparator or ONE}))
        over = models(valid)
        for end, place in ((over.low, " at m = 1"), (over.high, " at the last model")):
            self.holds(rule._replace(place=place), test, least, substitute(f, {"m": end}), quiet=True)
        rule = rule._replace(place=" in every model")
        try:
            with allowance(STEPS_PER_QUESTION):
                box = box_over(self.study, over)
                if test is is_at_most and box.sign(f, 0) == 1 and (least == ZERO or box.sign(log(f), 0) == 1):
                    return True
                smallest = minimum(self.study, f, over).value
        except Undecided:
            self.assume(rule, Verdict.UNKNOWN)
            return False
        return self.holds(rule, test, least, smallest)


def _top(f: Formula) -> Formula:
    """An input written out, or its upper bound if it is one: the bound alone decides whether it is valid."""
    return explicit(f.args[0] if f.op == "at_most" else f)


def _clamped(f: Formula, least: Formula) -> Formula:
    if f.op == "at_most":
        return explicit(Formula(f.op, (call("max", f.args[0], least), least), f.value))
    return call("max", explicit(f), least)
