"""Claims that hold free letters, and so are about all the sequences that those may be.

A statement about orders is put to the engine as O and o between estimates, and gets conditions. Any other is
proved from the assumptions, or else tried on particular sequences.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from growthcheck import asymptotics
from growthcheck.answers.base import Verdict
from growthcheck.answers.formulas import chain
from growthcheck.asymptotics import Estimate, Estimator, Judgement, Prover, Sequences, Where, explicit
from growthcheck.checking.answers import Check, unknown
from growthcheck.checking.links import INEQUALITIES, RIGHT, Claim, Conditional, Link, own_classes
from growthcheck.checking.meaning import Meaning
from growthcheck.checking.naming import LARGEST_K, NUMERATOR, PENALTY, SAMPLE_SIZE
from growthcheck.checking.rounding import exactly
from growthcheck.checking.statements import NEGATION
from growthcheck.errors import InputError
from growthcheck.formula.precision import cached_property
from growthcheck.formula.prose import Sentence, say
from growthcheck.formula.shape import is_positive
from growthcheck.formula.tree import (
    INFINITY,
    MODEL,
    ONE,
    Formula,
    N,
    add,
    difference,
    is_whole,
    mul,
    substitute,
)
from growthcheck.srm.questions.free_letters import Estimates
from growthcheck.srm.validity.free_letters import audited, has_free_letters, valid_domain

Orders = list[asymptotics.Claim]

_QUANTITIES = {NUMERATOR: "numerator", PENALTY: "penalty"}
_WITHOUT_FORMULA = NUMERATOR.names | PENALTY.names | LARGEST_K.names | SAMPLE_SIZE.names | MODEL.names


def applies_to(claim: Claim) -> bool:
    """Whether a free letter is in the claim, or in the schedule that it is about."""
    free = claim.domain.free
    return any(
        not link.names.isdisjoint(free) or (link.schedule and has_free_letters(link.schedule))
        for link in _links(claim)
    )


def _links(claim: Claim) -> list[Link]:
    return (
        [claim] if isinstance(claim, Link) else [*claim.links, *(x for xs in claim.alternatives for x in xs)]
    )


def judge(claim: Claim) -> Check:
    if any(link.approx or link.tolerance for link in _links(claim)):
        return unknown(
            claim.reading, say("with free letters, ask solve for n0 and balance for the best model")
        )
    domain, schedule = claim.domain.translated(claim.domain.variable.inward), _links(claim)[0].schedule
    domain = valid_domain(schedule, domain) if schedule else domain

    def compute(e: Estimator) -> Check:
        return _of_link(claim, e) if isinstance(claim, Link) else _of_conditional(claim, e)

    def summarised(answer: Check, where: Where[Check]) -> Check:
        return _summarised(claim, answer, where)

    return asymptotics.uniformly(domain, compute, lambda why: unknown(claim.reading, why), summarised)


def _summarised(claim: Claim, answer: Check, where: Where[Check]) -> Check:
    if isinstance(claim, Conditional) and any(case.outcome == "wrong" for case in answer.cases):
        return replace(
            answer, outcome="wrong", explanation=say("it fails when ", where(lambda c: c.outcome == "wrong"))
        )
    return answer if answer.explanation else replace(answer, explanation=say("it differs from case to case"))


@dataclass(frozen=True)
class _Reading:
    """A link under an estimator, with the schedule's quantities."""

    link: Link
    estimates: Estimates | None
    e: Estimator

    @staticmethod
    def of(link: Link, e: Estimator) -> "_Reading":
        if link.schedule is None:
            return _Reading(link, None, e)
        audited(e.prover, link.schedule)
        estimates = Estimates.of(e, link.schedule)
        return _Reading(link, estimates, estimates.e)

    def _quantity(self, letter: Formula) -> Estimate:
        found = self.estimates.of_the_bound.get(_QUANTITIES[letter]) if self.estimates else None
        if found is None:
            raise InputError(f"this schedule has no {_QUANTITIES[letter]}")
        return found

    def formula(self, side: Formula) -> Formula | None:
        """The side written out, unless it holds something that takes an optimum."""
        values = {x.value: self._quantity(x).formula or x for x in _QUANTITIES if side.holds(x)}
        f = explicit(substitute(exactly(side), values))
        return f if f.names.isdisjoint(_WITHOUT_FORMULA - self.e.letters) else None

    def estimate(self, side: Formula) -> Estimate | None:
        factors = side.factors
        named = [g for g in factors if g in _QUANTITIES]
        scale = mul(*(g for g in factors if g not in named))
        if len(named) == 1 and scale.names <= N.names and is_positive(scale, N.names):
            return self._quantity(named[0]).scaled(scale)
        f = self.formula(side)
        return Estimate.of(self.e, f) if f else None

    @cached_property
    def growth_relation(self) -> tuple[Formula, str, Formula] | None:
        """The link as `subject = O(target)` or the like."""
        left, relation, right = self.link.left, self.link.relation, exactly(self.link.right)
        if relation == "bounded":
            return left, "signed_O", ONE
        if relation == "->" and (right == INFINITY or is_whole(right)):
            return (left, "omega", ONE) if right == INFINITY else (left - right, "signed_o", ONE)
        own, terms = own_classes(right, RIGHT), right.summands
        if relation != "=" or len(own) != 1 or (order := next(iter(own))) not in terms:
            return None
        return difference(left, add(*(t for t in terms if t != order))), order.op, order.args[0]

    @cached_property
    def orders(self) -> Orders | None:
        """Statements of O and o that together say what the link says, apart from its negation."""
        if self.growth_relation is None:
            return None
        subject, relation, target = self.growth_relation
        f, g = self.estimate(subject), self.estimate(target)
        if f is None or g is None or (f.sign != 1 and not relation.startswith("signed")):
            return None
        strict = relation.endswith(("o", "omega"))
        above = [] if relation.lower() == "omega" else [asymptotics.Claim(f, g, strict)]
        return above + ([asymptotics.Claim(g, f, strict)] if relation in ("Theta", "Omega", "omega") else [])

    def proof(self) -> Verdict:
        """Yes or no, for a statement that is not about orders, if the assumptions show it."""
        link, e = self.link, self.e
        if link.relation == "summable" and (found := self.estimate(link.left)) and found.sign == 1:
            return asymptotics.is_summable(found)
        f, g = (None if own_classes(link.right, RIGHT) else self.formula(side) for side in link.sides)
        if f is None or g is None:
            return Verdict.UNKNOWN
        if link.relation == "~":
            is_equivalent = asymptotics.is_equivalent(Estimate.of(e, f), Estimate.of(e, g))
            return Verdict.YES if is_equivalent else Verdict.UNKNOWN
        if link.relation not in (*INEQUALITIES, "="):
            return Verdict.UNKNOWN
        # Only a formula that has an order is known to have a value.
        for side in (f, g):
            e.signed(side)
        pairs = {"=": [(f, g), (g, f)], "<": [(f, g)], "<=": [(f, g)]}.get(link.relation, [(g, f)])
        strict = link.relation in ("<", ">")
        if any(e.is_at_most(b, a, strict=not strict) for a, b in pairs):
            return Verdict.NO
        holds = link.start is None and all(e.is_at_most(a, b, strict=strict) for a, b in pairs)
        return Verdict.YES if holds else Verdict.UNKNOWN

    def judgement(self) -> Judgement:
        """On the link without its negation."""
        if self.orders:
            return asymptotics.judge(*self.orders)
        if (verdict := self.proof()) is Verdict.YES:
            return Judgement(verdict)
        found = asymptotics.witnesses(self.e, self._for, (), wanted=1 if verdict is Verdict.NO else 2)
        holds, fails = (
            found.get(v) and asymptotics.described(found[v], self.e.letters)
            for v in (Verdict.YES, Verdict.NO)
        )
        return Judgement(
            Verdict.DEPENDS if holds and fails else verdict, holds_for=holds or None, fails_for=fails or None
        )

    def _for(self, prover: Prover, sequences: Sequences) -> Verdict | None:
        link = replace(self.link, is_negated=False).changed(lambda f: substitute(f, sequences))
        with suppress(InputError):
            verdict = Meaning.of(prover.under(prover.oracle), link).verdict
            return (
                verdict if verdict is Verdict.NO or (verdict is Verdict.YES and link.start is None) else None
            )
        return None

    def is_loose(self) -> bool:
        """Whether a true O or Ω could be o or ω."""
        if self.link.relation != "=" or self.link.is_negated or not self.orders or self.orders[1:]:
            return False
        return not self.orders[0].strict and asymptotics.is_proved(self.orders[0]._replace(strict=True))

    def truth(self) -> Sentence:
        """What is known of the left side."""
        found = self.estimate(self.link.left)
        growth = found and found.growth
        if not (growth and growth.scale):
            return say("it holds for all allowed sequences")
        return say(self.link.subject, " = ", chain(ONE, replace(growth, tends_to="unknown"))[-1])


def _of_link(link: Link, e: Estimator) -> Check:
    reading = _Reading.of(link, e)
    found = reading.judgement()
    if link.is_negated:
        found = Judgement(
            NEGATION.get(found.verdict, found.verdict), holds_for=found.fails_for, fails_for=found.holds_for
        )
    check = partial(
        Check, claim=link.reading, conditions=found.conditions, conditions_are=found.conditions_are
    )
    if found.verdict is Verdict.YES:
        is_loose = reading.is_loose()
        said = (
            reading.truth() if reading.orders else say("it holds for all allowed sequences, once n is large")
        )
        return check(
            outcome="loose" if is_loose else "right",
            explanation=say("true, but not sharp: " * is_loose, said),
        )
    if found.verdict is Verdict.NO and not link.is_informal:
        example = say(", such as ", found.fails_for) if found.fails_for else say()
        return check(outcome="wrong", explanation=say("it fails for every allowed sequence", example))
    if found.holds_for and found.fails_for and not link.is_informal:
        outcome = "inconclusive" if found.verdict is Verdict.INCONCLUSIVE else "depends"
        return check(
            outcome=outcome,
            explanation=say("it holds for ", found.holds_for, "; it fails for ", found.fails_for),
        )
    why = (
        say("it fails for ", found.fails_for, ", and may hold for no sequence")
        if found.fails_for
        else say("no proof and no counterexample was found")
    )
    return check(outcome="unknown", explanation=unknown(link.reading, why).explanation)


def _joint(links: tuple[Link, ...], e: Estimator) -> Orders | None:
    """What some links say together, where each is about orders or is settled."""
    one = Estimate.of(e, ONE)
    found = [asymptotics.Claim(one, one)]
    for reading in (_Reading.of(link, e) for link in links):
        if reading.orders and not reading.link.is_negated:
            found += reading.orders
            continue
        verdict = _settled(reading)
        if verdict not in NEGATION:
            return None
        found.append(asymptotics.Claim(one, one, strict=verdict is Verdict.NO))
    return found


def _settled(reading: _Reading) -> Verdict:
    link = reading.link
    if link.names.isdisjoint(reading.e.letters | _WITHOUT_FORMULA) and not any(f.is_free for f in link.sides):
        return Meaning.of(reading.e.prover, replace(link, schedule=None)).verdict
    verdict = reading.judgement().verdict
    return NEGATION.get(verdict, verdict) if link.is_negated else verdict


def _of_conditional(said: Conditional, e: Estimator) -> Check:
    e = _Reading.of(said.links[0], e).e
    claims, condition = (
        _joint(said.links, e),
        None if said.alternatives[1:] else _joint(said.alternatives[0], e),
    )
    if claims is None or condition is None:
        return unknown(
            said.reading, say("with free letters, only statements of O and o are joined by when or iff")
        )
    ways = {}
    if said.is_sufficient:
        ways["the condition holds and the claim does not"] = asymptotics.implication(condition, claims)
    if said.is_necessary:
        ways["the claim holds and the condition does not"] = asymptotics.implication(claims, condition)
    for words, found in ways.items():
        if found.fails_for:
            return Check(
                claim=said.reading, outcome="wrong", explanation=say("for ", found.fails_for, f", {words}")
            )
    if any(found.verdict is Verdict.UNKNOWN for found in ways.values()):
        return unknown(said.reading, say("no proof and no counterexample was found"))
    return Check(claim=said.reading, outcome="right", explanation=say("so it is for all allowed sequences"))
