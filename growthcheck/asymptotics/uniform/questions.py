"""How a bare formula in free letters grows, and how two compare."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar

from growthcheck.answers.base import Answer
from growthcheck.answers.formulas import Growth, Relation, chain
from growthcheck.asymptotics.cases import Where, by_cases
from growthcheck.asymptotics.expander import is_quotable
from growthcheck.asymptotics.magnitudes.lemmas import Estimator
from growthcheck.asymptotics.magnitudes.optima import bracket, settled
from growthcheck.asymptotics.prover import Prover
from growthcheck.asymptotics.uniform.estimates import Estimate, estimator
from growthcheck.asymptotics.uniform.judgement import Claim, counterexample, is_proved, with_limit
from growthcheck.asymptotics.uniform.witnesses import witnesses
from growthcheck.asymptotics.work import STEPS_PER_CALL, STEPS_PER_QUESTION, Undecided, allowance, attempt
from growthcheck.formula.conditions import Condition, Domain
from growthcheck.formula.notation import text
from growthcheck.formula.prose import Sentence, Step, say
from growthcheck.formula.tree import ZERO, Formula, difference

A = TypeVar("A", bound=Answer)
ASSUME_MORE = "; assume may say more of the free letters"
LARGEST_TERM = say("A sum of positive terms is like its largest")
BALANCING = say("Srinivasan's lemma, for rising and falling terms")


def uniformly(
    domain: Domain,
    compute: Callable[[Estimator], A],
    give_up: Callable[[Sentence], A],
    summarise: Callable[[A, Where[A]], A] = lambda answer, _: answer,
) -> A:
    """`by_cases` for free letters. The steps of each case are the lemmas used, and then its own."""

    def in_region(prover: Prover) -> A:
        try:
            with allowance(STEPS_PER_CALL):
                e = estimator(prover, domain)
                found = compute(e)
                _require_a_sequence(e, domain)
        except Undecided as stop:
            return give_up(say(stop.reason, ASSUME_MORE))
        return replace(found, derive=lambda: (*lemmas(e), *found.steps))

    found = replace(by_cases(domain, in_region, give_up, summarise), domain=domain)
    return replace(found, derive=partial(_by_region, found.cases)) if found.is_split else found


def _require_a_sequence(e: Estimator, domain: Domain) -> None:
    """A case in which no sequence is allowed would count for an answer that depends on the parameters."""
    assumed = [c.left - c.right for c in domain.bounds] + [c.left - c.right for c in domain.orders]
    may_be_empty = e.prover.oracle.path and any(not f.names.isdisjoint(domain.parameters) for f in assumed)
    if may_be_empty and not witnesses(e, lambda *_: True, (), wanted=1):
        raise Undecided("no sequence was found that the assumptions allow for all these parameters")


def lemmas(e: Estimator) -> tuple[Step, ...]:
    """The lemmas that an estimator has used on its letters, as far as they changed anything."""
    steps = []
    for f, (rule, inner, terms) in list(e.used.items()):
        if is_quotable(f) and not f.names.isdisjoint(inner.letters):
            with attempt(), allowance(STEPS_PER_QUESTION), e.prover.oracle.closing():
                found = Estimate(inner, settled(inner, bracket(inner, terms))).growth
                if found.scale and text(found.scale) != text(f):
                    said = say(rule, _proviso(e, inner, f, found))
                    steps.append(Step(said, chain(f, replace(found, tends_to="unknown"))))
    return tuple(steps)


def _proviso(e: Estimator, inner: Estimator, f: Formula, found: Growth) -> Sentence:
    """The bounds to which a formula in the outer letters alone owes its order."""
    extra = tuple(c for c in inner.bounds if c not in e.bounds)
    if not extra or not f.names.isdisjoint(inner.letters - e.letters):
        return say()
    with attempt():
        if Estimate.of(Estimator(e.prover, e.letters, e.bounds, e.orders), f).growth == found:
            return say()
    return say(", where ", Condition((extra,)))


def _by_region(cases: tuple[Answer, ...]) -> tuple[Step, ...]:
    return tuple(
        replace(step, rule=say("When ", case.region or "", ". ", step.rule))
        for case in cases
        for step in case.steps
    )


def order(f: Formula, domain: Domain) -> Growth:
    def compute(e: Estimator) -> Growth:
        found = with_limit(Estimate.of(e, f))
        return replace(found, derive=partial(order_steps, f, found))

    return uniformly(domain, compute, lambda reason: Growth(relation="unknown", reason=reason))


def order_steps(f: Formula, found: Growth) -> tuple[Step, ...]:
    return (Step(LARGEST_TERM, chain(f, found)),) if found.scale not in (None, f) and is_quotable(f) else ()


def compare(f: Formula, g: Formula, domain: Domain) -> Relation:
    """The strongest relation that is proved for all allowed sequences."""

    def compute(e: Estimator) -> Relation:
        sides = Estimate.of(e, f), Estimate.of(e, g)
        found = _relation(*sides)
        return replace(
            found, derive=lambda: order_steps(f, sides[0].growth) + order_steps(g, sides[1].growth)
        )

    return uniformly(domain, compute, lambda reason: Relation(relation="unknown", reason=reason))


def _relation(f: Estimate, g: Estimate) -> Relation:
    above, below = is_proved(Claim(f, g)), is_proved(Claim(g, f))
    if above and below:
        return Relation(relation="~" if is_equivalent(f, g) else "Theta")
    if above and is_proved(Claim(f, g, strict=True)):
        return Relation(relation="o", quotient=ZERO)
    if below and is_proved(Claim(g, f, strict=True)):
        return Relation(relation="omega")
    if above or below:
        return Relation(relation="O" if above else "Omega")
    against = counterexample(Claim(f, g)), counterexample(Claim(g, f))
    if against[0] and against[1]:
        return Relation(
            relation="inconclusive",
            reason=say("f is not O(g) for ", against[0], "; g is not O(f) for ", against[1]),
        )
    return Relation(relation="unknown", reason=say("neither bound was proved, nor were both refuted"))


def is_equivalent(f: Estimate, g: Estimate) -> bool:
    """Whether f − g = o(g) is proved."""
    if f.formula is None or g.formula is None:
        return False
    with attempt():
        gap = difference(f.formula, g.formula)
        return gap == ZERO or is_proved(Claim(Estimate.of(f.e, gap), g, strict=True))
    return False
