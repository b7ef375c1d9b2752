"""The ranges that the inputs must keep to for large n.

An input that provably leaves its range is refused. One that may or may not is assumed to stay, with a
remark, and is clamped, so that no invalid sequence can serve as a witness.
"""

from __future__ import annotations

from dataclasses import replace

from growthcheck.answer import Verdict
from growthcheck.asymptotics import properties
from growthcheck.asymptotics.bounds import FAST, attained, explicit, varies
from growthcheck.asymptotics.optimiser.optimum import minimum
from growthcheck.asymptotics.optimiser.problem import Range, whole_range
from growthcheck.asymptotics.study import Study, Test
from growthcheck.asymptotics.work import STEPS_PER_QUESTION, Undecided, Undefined, allowance
from growthcheck.errors import InputError
from growthcheck.formula.prose import Sentence, say
from growthcheck.formula.tree import ONE, ZERO, Formula, call, replaced, substitute
from growthcheck.srm.inputs import Inputs


class InvalidModels(InputError):
    """The complexity is not valid for some model in 1..M."""


def models(inputs: Inputs) -> Range:
    """1..M; without M, as far as any sequence goes."""
    return whole_range("m", ONE, inputs.M or FAST)


def validated(study: Study, inputs: Inputs) -> tuple[Inputs, tuple[Sentence, ...]]:
    """The inputs written out and clamped, and remarks on what was assumed."""
    checks = _Checks(study)
    M = inputs.M and checks.at_least("M", inputs.M, ONE, "M must be at least 1")
    m = inputs.comparator and checks.at_least(
        "m", inputs.comparator, ONE, "the comparator m must be at least 1"
    )
    if M and m and not checks.holds("m", properties.is_at_most, (m, M), "the comparator m must be at most M"):
        if varies(M):
            M = call("max", M, m) if not varies(m) else M
        m = call("min", m, M)

    def settled(f: Formula) -> Formula:
        for old, new in ((inputs.M, M), (inputs.comparator, m)):
            if old and new and old.is_free:
                f = replaced(f, old, new)
        return f

    valid = replace(inputs, M=M, comparator=m, delta=checks.probability(settled(inputs.delta)))
    if inputs.weights:
        valid = replace(valid, weights=checks.weights(explicit(settled(inputs.weights)), models(valid)))
    if inputs.eps:
        valid = replace(valid, eps=explicit(settled(inputs.eps)))
        checks.for_models("eps", valid.eps or ONE, valid, properties.is_less, ZERO, "eps must be positive")
    if inputs.complexity:
        valid = replace(valid, complexity=checks.complexity(settled(inputs.complexity), valid))
    return valid, tuple(checks.remarks)


class _Checks:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.remarks: list[Sentence] = []

    def holds(
        self, name: str, test: Test, formulas: tuple[Formula, ...], rule: str, *, quiet: bool = False
    ) -> bool:
        """Whether the rule is proved. If it provably fails, the input is refused."""
        try:
            verdict = self.study.decide(test, *formulas)
            if verdict is Verdict.YES:
                self.study.check_defined(lambda world: test(world, *formulas))
        except Undefined as error:
            raise InputError(f"{name}: {error}") from None
        if verdict is Verdict.NO:
            raise InputError(f"{rule} for all large n, and as given it is not")
        if verdict is not Verdict.YES and not quiet:
            why = (
                "could not be checked"
                if verdict is Verdict.UNKNOWN
                else "fails for some of the sequences allowed"
            )
            self.remarks.append(
                say(f"It is assumed that {rule.replace('must be', 'is')} for large n; that {why}.")
            )
        return verdict is Verdict.YES

    def at_least(self, name: str, f: Formula, least: Formula, rule: str) -> Formula:
        written = explicit(f)
        subject = explicit(f.args[0]) if f.op == "at_most" else written
        proved = self.holds(name, properties.is_at_most, (least, subject), rule, quiet=f.op == "at_least")
        return written if proved else _clamped(f, least)

    def probability(self, delta: Formula) -> Formula:
        written = explicit(delta)
        bound = explicit(delta.args[0]) if delta.op in ("at_most", "at_least") else written
        if delta.op == "at_least":
            written = written if self.study.sign(bound) == 1 else call("max", written, 0)
        else:
            self.holds(
                "delta", properties.is_positive, (bound,), "delta (δ) must be above 0", quiet=varies(bound)
            )
        subject = written if delta.op == "at_most" else bound
        proved = self.holds(
            "delta",
            properties.is_less,
            (subject, ONE),
            "delta (δ) must be below 1",
            quiet=delta.op == "at_most",
        )
        return written if proved else call("min", written, 1)

    def weights(self, w: Formula, over: Range) -> Formula:
        for end in (over.low, over.high):
            self.holds(
                "weights",
                properties.is_positive,
                (substitute(attained(w), {"m": end}),),
                "the weights must be positive",
            )
        whole = Formula("sum", (attained(w), over.low, over.high), "m")
        try:
            verdict = self.study.decide(properties.is_at_most, whole, ONE)
        except Undefined as error:
            raise InputError(f"weights: {error}") from None
        if verdict is not Verdict.YES:
            found = (
                "sum to more than 1"
                if verdict is Verdict.NO
                else "have a sum that could not be shown to be at most 1"
            )
            raise InputError(f"the weights {found}; 2^-m, 1/(m(m+1)) and 6/(pi^2 m^2) each sum to 1")
        return w

    def complexity(self, f: Formula, valid: Inputs) -> Formula:
        name, least = valid.kind or "K", ONE if valid.kind == "K" else ZERO
        subject = explicit(f.args[0] if f.op == "at_most" else f)
        own = {"eps": valid.eps or 1 / FAST} if name == "log_cover" else {}
        subject = substitute(subject, {"eta": valid.delta / (valid.M or ONE)} if name == "deviation" else own)
        rule = f"{name} must be at least {least.value}"
        proved = self.for_models(name, subject, valid, properties.is_at_most, least, rule)
        return explicit(f) if proved else _clamped(f, least)

    def for_models(self, name: str, f: Formula, valid: Inputs, test: Test, least: Formula, rule: str) -> bool:
        """Whether least ≤ f at the comparator or, without one, at every model."""
        if valid.comparator or "m" not in f.names:
            return self.holds(name, test, (least, substitute(f, {"m": valid.comparator or ONE})), rule)
        over = models(valid)
        try:
            for end, place in ((over.low, "at m = 1"), (over.high, "at the last model, m = M,")):
                self.holds(name, test, (least, substitute(f, {"m": end})), f"{rule} {place}", quiet=True)
            try:
                with allowance(STEPS_PER_QUESTION):
                    smallest = minimum(self.study, f, over).value
            except Undecided:
                self.remarks.append(
                    say(f"It is assumed that {rule.replace('must be', 'is')} in every model.")
                )
                return False
            return self.holds(name, test, (least, smallest), f"{rule} in every model")
        except InputError as error:
            raise InvalidModels(str(error)) from None


def _clamped(f: Formula, least: Formula) -> Formula:
    if f.op == "at_most":
        return explicit(Formula(f.op, (call("max", f.args[0], least), least), f.value))
    return call("max", explicit(f), least)
