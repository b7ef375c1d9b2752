"""The report and the best comparator, for all the sequences that the free letters may be."""

from dataclasses import dataclass, replace
from functools import partial

from growthcheck.answers.base import Verdict
from growthcheck.answers.formulas import Growth, chain
from growthcheck.asymptotics import (
    ASSUME_MORE,
    BALANCING,
    LARGEST_TERM,
    Claim,
    Estimate,
    Estimator,
    Exhausted,
    Judgement,
    Move,
    Undecided,
    estimator,
    explicit,
    growth,
    is_proved,
    is_summable,
    judge,
    predicates,
    ranging,
    sole_prover,
    unknown_growth,
    with_limit,
)
from growthcheck.formula.conditions import Span
from growthcheck.formula.precision import cached_property
from growthcheck.formula.prose import Sentence, Step, say
from growthcheck.formula.tree import (
    FREE_COMPARATOR,
    HALF,
    MODEL,
    ONE,
    ZERO,
    Formula,
    N,
    Unknown,
    call,
    lift,
    symbol,
)
from growthcheck.srm.answers.report import Report
from growthcheck.srm.inputs import Inputs
from growthcheck.srm.penalties.record import EPS
from growthcheck.srm.questions import notes
from growthcheck.srm.validity.free_letters import audited, model_span, with_all_rules
from growthcheck.srm.validity.large_n import RADII

_FINE_RADII = Span(EPS.value, ZERO, HALF, has_high=True)
_TERM_BY_TERM = say("It vanishes when each term does, that is, when")


@dataclass(frozen=True)
class Estimates:
    """The quantities of a schedule with free letters: at the comparator, or else at the worst model."""

    e: Estimator
    inputs: Inputs

    @staticmethod
    def of(e: Estimator, inputs: Inputs) -> "Estimates":
        if inputs.kind:
            inputs.require_a_model()
        return Estimates(with_all_rules(e, inputs), inputs)

    def at_worst(self, f: Formula) -> Estimate:
        """For a formula in m and the radius."""
        f = explicit(f.at(MODEL, self.inputs.comparator) if self.inputs.comparator else f)
        models = [(model_span(self.inputs), -1)] if f.holds(MODEL) else []
        return self.at_best_radius(f, models)[0]

    def at_best_radius(self, f: Formula, moves: list[Move]) -> tuple[Estimate, list[Move]]:
        """A coarse radius costs a constant, so a fine one is as good if it keeps the penalty bounded."""
        if not (self.inputs.has_free_radius and f.holds(EPS)):
            return Estimate.of(self.e, f, moves), moves
        fine, one = Estimate.of(self.e, f, [(_FINE_RADII, 1), *moves]), Estimate.of(self.e, ONE)
        if is_proved(Claim(fine, one)):
            return fine, [(_FINE_RADII, 1), *moves]
        found = Estimate.of(self.e, f, every := [(RADII.span, 1), *moves])
        return found if found.bracket.is_tight else found.above_the_lesser(fine, one), every

    @cached_property
    def of_the_bound(self) -> dict[str, Estimate]:
        if self.inputs.kind is None:
            return {}
        if not (numerator := self.inputs.numerator):
            penalty = self.at_worst(self.inputs.penalty)
            return {"penalty": penalty, "remainder": penalty.scaled(lift(2))}
        L = self.at_worst(numerator)
        return {
            "numerator": L,
            "ratio": L.scaled(1 / N),
            "penalty": L.scaled(1 / (2 * N), HALF),
            "remainder": L.scaled(2 / N, HALF),
        }


def order_at_any_size(inputs: Inputs, quantity: Formula, unknown: Span) -> Formula | None:
    """The order of a quantity at the worst model and best radius, uniformly in an unknown that may be n."""
    x, letter = symbol(unknown.name), symbol(Unknown(unknown.name, "any"))
    if x == MODEL:
        x = FREE_COMPARATOR
    domain = replace(inputs.domain, free=(*inputs.domain.free, letter.value))
    inputs = replace(
        inputs.refilled({slot: f.at(x, letter) for slot, f in inputs.filled.items()}), domain=domain
    )
    e = ranging(estimator(sole_prover(domain), domain), [replace(unknown, name=letter.value)])
    found = Estimates.of(e, inputs).at_worst(quantity.at(x, letter)).growth
    return found.scale.at(letter, x) if found.relation == "Theta" and found.scale else None


def report(inputs: Inputs, scope: str, e: Estimator) -> Report:
    valid, assumed, _ = audited(e.prover, inputs)
    inputs = inputs if scope == "comparator" else replace(inputs, comparator=None)
    try:
        found = Estimates.of(e, inputs)
        e, estimates = found.e, found.of_the_bound
        subject = estimates.get("ratio") or estimates.get("penalty")
        vanishes = judge(Claim.vanishing(subject)) if subject else None
        growths = {name: estimate.growth for name, estimate in estimates.items()}
    except Exhausted:
        raise
    except Undecided as stop:
        estimates, vanishes = {}, Judgement(Verdict.UNKNOWN)
        names = ["numerator", "ratio"] * bool(inputs.numerator) + ["penalty", "remainder"]
        growths = dict.fromkeys(names, unknown_growth(say(stop.reason, ASSUME_MORE)))
    if vanishes and vanishes.verdict is Verdict.DEPENDS:
        growths |= {
            name: replace(g, tends_to="depends") for name, g in growths.items() if name != "numerator"
        }
    confident, summable, delta = _on_delta(e, inputs, valid.delta)
    answer = Report(
        source=inputs,
        scope=scope,
        vanishes=vanishes.verdict if vanishes else None,
        conditions=vanishes.conditions if vanishes else (),
        conditions_are=vanishes.conditions_are if vanishes else None,
        confidence_tends_to_one=confident,
        delta_summable=summable,
        delta=delta,
        numerator=growths.get("numerator"),
        ratio=growths.get("ratio"),
        penalty=growths.get("penalty"),
        remainder=growths.get("remainder"),
    )
    remarks = (*_examples(vanishes if estimates else None), *notes.remarks(answer), *assumed)
    return replace(answer, remarks=remarks, derive=partial(_steps, answer, estimates))


def _on_delta(e: Estimator, inputs: Inputs, valid: Formula) -> tuple[Verdict, Verdict, Growth]:
    """Whether δ vanishes, whether it is summable, and its growth."""
    if inputs.delta.names.isdisjoint(e.letters):
        verdicts = (e.prover.decide(test, valid) for test in (predicates.vanishes, predicates.is_summable))
        return next(verdicts), next(verdicts), growth(e.prover, valid)
    delta = Estimate.of(e, explicit(inputs.delta))
    vanishes = judge(Claim.vanishing(delta)).verdict
    found = replace(delta.growth, tends_to="depends") if vanishes is Verdict.DEPENDS else with_limit(delta)
    return vanishes, Verdict.NO if vanishes is Verdict.NO else is_summable(delta), found


def _examples(found: Judgement | None) -> tuple[Sentence, ...]:
    if found and found.holds_for and found.fails_for:
        return (
            say("The remainder vanishes for ", found.holds_for, "; it does not for ", found.fails_for, "."),
        )
    if found and found.verdict is Verdict.UNKNOWN:
        sought = "does not vanish" if found.holds_for else "vanishes"
        return (say(f"Undecided: no allowed sequence was found for which the remainder {sought}."),)
    return ()


def _steps(found: Report, estimates: dict[str, Estimate]) -> tuple[Step, ...]:
    if not estimates:
        return ()
    name, first = next(iter(estimates.items()))
    t = found.letter("t")
    letter = found.letter("L") if name == "numerator" else t
    steps = [Step(LARGEST_TERM if first.formula else BALANCING, chain(letter, first.growth))]
    if name == "numerator":
        steps.append(
            Step(say("Divide by 2n, and take the root"), chain(2 * t, estimates["remainder"].growth))
        )
    for i, c in enumerate(found.conditions):
        steps.append(Step(say("and") if i else _TERM_BY_TERM, (c.left, "=", call(c.relation, c.right))))
    return tuple(steps)
