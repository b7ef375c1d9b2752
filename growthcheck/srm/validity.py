"""The ranges that the inputs must keep to for large n.

An input that provably leaves its range is refused. One that may or may not is assumed to stay, with a
remark. It is then clamped, which changes no valid sequence and so is safe in proofs, and it leaves a
premise in the prover, so that no invalid sequence can serve as a witness.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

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
    choices,
    ends,
    explicit,
    is_at_most,
    is_less,
    is_positive,
    minimum,
    varies,
    whole_range,
)
from growthcheck.errors import InputError
from growthcheck.formula import shape
from growthcheck.formula.prose import Sentence, say
from growthcheck.formula.tree import (
    MODEL,
    ONE,
    ZERO,
    Formula,
    add,
    call,
    log,
    nodes,
    replaced,
    substitute,
)
from growthcheck.srm.inputs import Inputs
from growthcheck.srm.penalties import failure_share
from growthcheck.srm.weights import sum_is_at_most_one

RADII = Range("eps", 1 / FAST, ONE, whole=False)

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


class Validated(NamedTuple):
    """The inputs written out and clamped, remarks on what was assumed, and the formulas `beside` them."""

    inputs: Inputs
    remarks: tuple[Sentence, ...]
    beside: tuple[Formula, ...]


def models(inputs: Inputs) -> Range:
    """1..M; without M, as far as any sequence goes."""
    return whole_range(MODEL.value, ONE, inputs.M or FAST)


def validated(
    prover: Prover, inputs: Inputs, beside: Sequence[Formula] = (), *, all_models: bool = False
) -> Validated:
    """The valid inputs, and other formulas that name them.

    With `all_models` the comparator only has to be one of the models, and the result has none.
    """
    checks = _Checks(prover, inputs, beside)
    checks.count("M")
    checks.count("m")
    checks.order()
    checks.probability()
    if all_models:
        checks.typed.pop("m")
    checks.weights()
    checks.radius()
    checks.complexity()
    return Validated(checks.valid, tuple(checks.remarks), tuple(checks.beside))


class _Checks:
    """`typed` holds the inputs with their bounds not yet written out, so that each is found in the others."""

    def __init__(self, prover: Prover, inputs: Inputs, beside: Sequence[Formula]) -> None:
        self.prover, self.inputs, self.beside = prover, inputs, list(beside)
        given = {"M": inputs.M, "m": inputs.comparator, "delta": inputs.delta, "weights": inputs.weights}
        given |= {"eps": inputs.eps, "complexity": inputs.complexity}
        self.typed = {name: f for name, f in given.items() if f is not None}
        self.remarks: list[Sentence] = []

    @property
    def valid(self) -> Inputs:
        written = {"comparator" if name == "m" else name: explicit(f) for name, f in self.typed.items()}
        return replace(self.inputs, **{"comparator": None, **written})  # type: ignore[arg-type]

    def holds(self, rule: Rule, test: Test, *formulas: Formula, quiet: bool = False) -> bool:
        """Whether the rule is proved. If it provably fails, the input is refused."""
        try:
            verdict = self.prover.decide(test, *formulas)
            if verdict is Verdict.YES:
                self.prover.check_defined(lambda expander: test(expander, *formulas))
        except InputError as error:
            raise InputError(f"{rule.name}{rule.place}: {error}") from None
        if verdict is Verdict.NO:
            typed = (g.formula for g in self.inputs.given if g.name == rule.name)
            shown = say(next((f for f in typed if f.size <= LONGEST_QUOTE), "it"))
            cause = f"{rule.title} must be {rule.within} for all large n, and {shown} is not{rule.place}"
            raise InputError(cause + _WAYS_OUT.get(rule.within, ""))
        if verdict is not Verdict.YES and not quiet:
            self.assume(rule, verdict)
        return verdict is Verdict.YES

    def admitted(self, f: Formula) -> Formula:
        self.prover.admit(f)
        return f

    def assume(self, rule: Rule, verdict: Verdict) -> None:
        why = "could not be checked" if verdict is Verdict.UNKNOWN else "is not so for all sequences allowed"
        self.remarks.append(say(f"It is assumed that {rule.title} is {rule.within}{rule.place}; that {why}."))

    def require(self, test: Test, *formulas: Formula) -> None:
        if any(map(varies, formulas)):
            self.prover.premises.append(Premise(test, formulas))

    def clamp(self, name: str, clamped: Formula) -> list[Formula]:
        """Change an input wherever it is named. Returns formulas of which a witness needs one to be valid.

        If the input's choices occur nowhere else, other choices would give the clamped sequence, provided
        that some are valid. Otherwise only the choices that need no clamping are.
        """
        old = self.typed.pop(name)
        changes = [(old, clamped)] if old.is_free else []
        if name == "complexity" and "m" in self.typed:
            changes += [tuple(f.at(MODEL, self.typed["m"]) for f in pair) for pair in changes]  # type: ignore[misc]

        def changed(f: Formula, new: Formula | None = None) -> Formula:
            for before, after in changes:
                f = replaced(f, before, new or after)
            return f

        written = explicit(old)
        elsewhere = choices(*(explicit(changed(f, ONE)) for f in (*self.typed.values(), *self.beside)))
        self.typed = {other: changed(f) for other, f in self.typed.items()} | {name: clamped}
        self.beside = list(map(changed, self.beside))
        own = (
            set(choices(written))
            - set(elsewhere)
            - set(choices(*(f for p in self.prover.premises for f in p.formulas)))
        )
        return list(dict.fromkeys(substitute(written, end) for end in ends(sorted(own), 1 / FAST)))

    def count(self, name: str) -> None:
        if (f := self.typed.get(name)) is None:
            return
        rule = Rule(name, "at least 1")
        if not self.holds(rule, is_at_most, ONE, self.admitted(_top(f)), quiet=f.op == "at_least"):
            self.require(is_at_most, ONE, _extreme("max", self.clamp(name, _at_least(f, ONE))))

    def order(self) -> None:
        """m ≤ M, by lowering m if it can go as low as 1 or M cannot rise, and else by raising M."""
        if not {"m", "M"} <= self.typed.keys():
            return
        m, M = self.typed["m"], self.typed["M"]
        if self.holds(Rule("m", "at most M"), is_at_most, explicit(m), explicit(M)):
            return
        assert self.inputs.comparator is not None
        if not M.is_free or self.inputs.comparator.op in ("at_most", "O", "o"):
            lowest = _extreme("min", self.clamp("m", call("min", m, M)))
            self.require(is_at_most, lowest, explicit(M))
            return
        if M.op == "at_most" and m.is_free and not M.args[0].is_free:
            self.require(is_at_most, _extreme("min", self.clamp("m", call("min", m, M.args[0]))), M.args[0])
        m = self.typed["m"]
        self.require(is_at_most, explicit(m), _extreme("max", self.clamp("M", call("max", M, m))))

    def probability(self) -> None:
        delta = self.typed["delta"]
        written = explicit(delta)
        if delta.op == "at_least":
            bound = self.admitted(explicit(delta.args[0]))
            if self.prover.sign(bound) != 1:
                self.clamp("delta", call("max", delta, 0))
        else:
            bound = written
            self.holds(
                Rule("delta", "above 0"), is_positive, self.admitted(_top(delta)), quiet=varies(written)
            )
        if not self.holds(Rule("delta", "below 1"), is_less, bound, ONE, quiet=delta.op == "at_most"):
            self.clamp("delta", call("min", self.typed["delta"], 1))
        self.require(_is_probability, written)

    def weights(self) -> None:
        if "weights" not in self.typed:
            return
        valid = replace(self.valid, comparator=None)
        assert valid.weights is not None
        if any(g.op in ("at_least", "Omega", "omega") for g in nodes(self.typed["weights"])):
            raise InputError("weights cannot be bounded from below only, since their sum must be at most 1")
        over = models(valid)
        least, greatest = self._extreme_weights(valid.weights, over)
        positive = frozenset(("n", "m", *valid.domain.parameters)) - valid.domain.real
        if not shape.is_positive(greatest, positive) and not self.for_models(
            Rule("weights", "positive"), is_less, ZERO, greatest, valid
        ):
            raise InputError("the weights could not be shown to be positive for every m")
        self.require(partial(_in_every_model, Box.is_positive), over.high, valid.weights)
        verdict = sum_is_at_most_one(self.prover, greatest, over)
        if verdict is Verdict.YES:
            return
        at_best = verdict if least == greatest else sum_is_at_most_one(self.prover, least, over)
        if at_best in (Verdict.NO, Verdict.UNKNOWN):
            cause = "is more than 1" if at_best is Verdict.NO else "could not be shown to be at most 1"
            raise InputError(
                f"the sum of the weights {cause}; 2^-m, 1/(m(m+1)) and 6/(pi^2 m^2) each sum to 1"
            )
        self.assume(Rule("the sum of the weights", "at most 1"), verdict)
        self.require(is_at_most, Formula("sum", (valid.weights, ONE, over.high), "m"), ONE)

    def _extreme_weights(self, w: Formula, over: Range) -> tuple[Formula, Formula]:
        """The least and the greatest weights that the bounds allow. The least are still above 0 by θ."""
        names = choices(w)
        box = box_over(self.prover, *(Range(name, ZERO, ONE, whole=False) for name in names), over)
        trends = {name: box.trend(w, name) for name in names}
        if None in trends.values():
            raise InputError("the weights could not be bounded; give them as a formula, or as <= one")
        least, greatest = (
            substitute(w, {name: ONE if (trend or 1) == side else 1 / FAST for name, trend in trends.items()})
            for side in (-1, 1)
        )
        return least, greatest

    def radius(self) -> None:
        if "eps" in self.typed:
            valid = self.valid
            assert valid.eps is not None
            self.for_models(Rule("eps", "positive"), is_less, ZERO, valid.eps, valid)
            self.require(partial(_in_every_model, Box.is_positive), *_among_models(valid.eps, valid))

    def complexity(self) -> None:
        if (f := self.typed.get("complexity")) is None:
            return
        valid = self.valid
        name, least = valid.kind or "K", ONE if valid.kind == "K" else ZERO
        # A deviation is checked as the penalty that it becomes. A cover must make sense for fine radii.
        own = {"log_cover": {"eps": RADII.low}, "deviation": {"eta": failure_share(valid)}}.get(name, {})
        if not self.for_models(
            Rule(name, f"at least {least.value}"), is_at_most, least, substitute(_top(f), own), valid
        ):
            options = self.clamp("complexity", _at_least(f, least))
            gap = _extreme("max", [substitute(g, own) for g in options]) - least
            self.require(partial(_in_every_model, _is_nonnegative), *_among_models(gap, valid))
        elif name == "log_cover" and "eps" in f.names and not self._is_log_count(_top(f), valid):
            self.clamp("complexity", _at_least(f, least))

    def _is_log_count(self, H: Formula, valid: Inputs) -> bool:
        """Whether H ≥ 0 at coarse radii too. Where it is not, the cover has one member."""
        over = None if valid.comparator else models(valid)
        with self.prover.tentative() as prover:
            return box_over(prover, over, RADII).sign(
                H.at(MODEL, valid.comparator) if valid.comparator else H, 1
            ) in (0, 1)

    def for_models(self, rule: Rule, test: Test, least: Formula, f: Formula, valid: Inputs) -> bool:
        """Whether the rule holds at the comparator or, without one, at every model."""
        if valid.comparator or not f.holds(MODEL):
            return self.holds(rule, test, least, self.admitted(f.at(MODEL, valid.comparator or ONE)))
        over = models(valid)
        for end, place in ((over.low, " at m = 1"), (over.high, " at the last model")):
            at_end = self.admitted(f.at(MODEL, end))
            self.holds(rule._replace(place=place), test, least, at_end, quiet=True)
        rule = rule._replace(place=" in every model")
        try:
            with allowance(STEPS_PER_QUESTION):
                box = box_over(self.prover, over)
                if test is is_at_most and box.sign(f, 0) == 1 and (least == ZERO or box.sign(log(f), 0) == 1):
                    return True
                smallest = minimum(self.prover, f, over).value
        except Undecided:
            self.assume(rule, Verdict.UNKNOWN)
            return False
        return self.holds(rule, test, least, smallest)


def _is_probability(expander: Expander, delta: Formula) -> bool:
    return bool(is_positive(expander, delta) and is_less(expander, delta, ONE))


def _among_models(f: Formula, valid: Inputs) -> tuple[Formula, Formula]:
    """The last model at which f has to be looked at, and f."""
    return (ONE, f.at(MODEL, valid.comparator)) if valid.comparator else (models(valid).high, f)


def _in_every_model(
    test: Callable[[Box, Formula], bool], expander: Expander, last: Formula, f: Formula
) -> bool:
    return test(box_over(Prover.inside(expander), Range(MODEL.value, ONE, last, whole=True)), f)


def _is_nonnegative(box: Box, f: Formula) -> bool:
    """For f of the form max(…) − c as well, of which one branch will do."""
    top, *rest = f.args if f.op == "add" else (f,)
    branches = [add(branch, *rest) for branch in top.args] if top.op == "max" else [f]
    return any(box.sign(g) in (0, 1) for g in branches)


def _extreme(op: str, options: list[Formula]) -> Formula:
    return call(op, *options) if options[1:] else options[0]


def _top(f: Formula) -> Formula:
    """An input written out, or its upper bound if it is one: the bound alone decides whether it is valid."""
    return explicit(f.args[0] if f.op == "at_most" else f)


def _at_least(f: Formula, least: Formula) -> Formula:
    if f.op == "at_most":
        return Formula(f.op, (call("max", f.args[0], least), least), f.value)
    return call("max", f, least)
