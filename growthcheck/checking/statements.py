"""A claim as something that the engine can decide, and a growth as something that a person can read."""

from dataclasses import dataclass, replace

from growthcheck.answers.base import Verdict
from growthcheck.answers.formulas import Growth
from growthcheck.asymptotics import (
    MINUS_INFINITY,
    Expander,
    Prover,
    choices,
    explicit,
    is_quotable,
    predicates,
)
from growthcheck.checking.claims import Claim
from growthcheck.checking.rounding import exactly, up_to_rounding
from growthcheck.errors import InputError
from growthcheck.formula.prose import Sentence, say
from growthcheck.formula.tree import CLASSES, INFINITY, ONE, ZERO, Formula, add, call, log, mul, nodes
from growthcheck.srm.inputs import Inputs

_NEGATION = {Verdict.YES: Verdict.NO, Verdict.NO: Verdict.YES}
_TESTS = {
    "O": predicates.is_big_o,
    "o": predicates.is_little_o,
    "~": predicates.is_equivalent,
    "Theta": predicates.is_of_order,
}
_JUMPS = ("floor", "ceil", "sum")
_MIRRORED = {"Omega": "O", "omega": "o"}


@dataclass(frozen=True)
class Statement:
    """`subject relation target`: a relation of growth, or one of ->, =, and stays (does not vanish).

    The target is `as_written` but for its decimals, which may be rounded. In an expansion,
    `subtracted` is what the subject has lost.
    A class that is not `signed` holds no negative sequences.
    """

    subject: Formula
    relation: str
    target: Formula
    as_written: Formula | None = None
    subtracted: Formula | None = None
    signed: bool = True

    def verdict(self, prover: Prover) -> Verdict:
        found = self._proved(prover)
        if self.as_written is not None:
            found = up_to_rounding(prover, self.as_written, self._gap, found)
        return Verdict.INCONCLUSIVE if found is Verdict.UNKNOWN and self._lies_between(prover) else found

    def obstacle(self, prover: Prover) -> Sentence | None:
        """What stopped the engine on the two sides, if anything did."""
        stop = prover.examine(predicates.is_big_o, self.subject - self.target, self.target).stop
        return stop.reason if stop else None

    def _gap(self, right: Formula) -> Formula:
        return self.subject - right if self.relation == "->" else self.subject / right - 1

    def _proved(self, prover: Prover) -> Verdict:
        f, g = self.subject, self.target
        match self.relation:
            case "stays":
                found = prover.decide(predicates.vanishes, f)
                return _NEGATION.get(found, found)
            case "=":
                return prover.decide(predicates.is_big_o, f - g, ZERO)
            case "->" if g == MINUS_INFINITY:
                return Verdict.NO if prover.sign(f) in (0, 1) else Verdict.UNKNOWN
            case "->" if g == INFINITY:
                return prover.decide(predicates.is_little_o, ONE, f)
            case "->":
                return prover.decide(predicates.vanishes, f - g)
        return prover.decide(self._test, f, g)

    def _test(self, expander: Expander, f: Formula, g: Formula) -> bool | None:
        mirrored = self.relation in _MIRRORED
        found = [
            _TESTS[_MIRRORED.get(self.relation, self.relation)](expander, *((g, f) if mirrored else (f, g)))
        ]
        found += [] if self.signed else [predicates.is_at_most(expander, ZERO, f)]
        return False if False in found else None if None in found else True

    def _lies_between(self, prover: Prover) -> bool:
        """Whether some sequence allowed fails, while another meets the target exactly, by continuity."""
        jumps = any(g.op in _JUMPS and choices(g) for f in (self.subject, self.target) for g in nodes(f))
        if jumps or self.relation not in ("~", "Theta", "->", "=") or INFINITY in nodes(self.target):
            return False
        sides, fails = set(), False
        for (f, g), is_witness in prover.instances(self.subject, self.target):
            if not choices(f, g) and all(prover.survey(is_witness)):
                sides.add(prover.sign(f - g))
                fails = fails or replace(self, subject=f, target=g)._proved(prover) is Verdict.NO
        # Between two valid sequences there may be invalid ones, unless each premise bounds one choice.
        is_connected = all(len(choices(*premise.formulas)) <= 1 for premise in prover.premises)
        return {-1, 1} <= sides and fails and is_connected

    def is_loose(self, prover: Prover) -> bool:
        """Whether a true O or Ω could be o or ω."""
        if self.relation not in ("O", "Omega"):
            return False
        return replace(self, relation=self.relation.lower())._proved(prover) is Verdict.YES


def statement(claim: Claim, quantity: Formula, inputs: Inputs) -> Statement:
    if claim.right is None:
        return Statement(quantity, "->" if claim.kind == "vanishes" else "stays", ZERO)
    right = exactly(claim.right)
    theirs = {g.value for _, meaning in inputs.meanings for g in nodes(meaning) if g.op in CLASSES}
    own = frozenset(g for g in nodes(right) if g.op in CLASSES and g.value not in theirs)
    if not own or claim.kind == "->":
        as_written = explicit(claim.right) if right != claim.right else None
        return Statement(quantity, claim.kind, explicit(right), as_written)
    found = _isolated(quantity, right, own)
    return found if right.op == "add" else replace(found, subtracted=None)


def _isolated(subject: Formula, right: Formula, own: frozenset[Formula]) -> Statement:
    """subject = right, solved for the O-term in right."""
    if right in own and own.isdisjoint(nodes(right.args[0])):
        return Statement(
            subject, right.op.removeprefix("signed_"), explicit(right.args[0]), signed="signed" in right.op
        )
    inside = [arg for arg in right.args if not own.isdisjoint(nodes(arg))]
    others = [explicit(arg) for arg in right.args if arg not in inside]
    terms = [
        g.args[-1] if g.op == "mul" and len(g.args) == 2 and g.args[0].op == "number" else g for g in inside
    ]
    if right.op == "add" and len({g.op for g in terms}) == 1 and terms[0].op in ("signed_O", "signed_o"):
        scale = (
            add(*(call("abs", explicit(g.args[0])) for g in terms))
            if terms[1:]
            else explicit(terms[0].args[0])
        )
        known = add(*others)
        shown = known if others and is_quotable(known) else None
        return Statement(subject - known, terms[0].op.removeprefix("signed_"), scale, subtracted=shown)
    if len(inside) == 1:
        match right.op:
            case "add":
                return _isolated(subject - add(*others), inside[0], own)
            case "mul":
                return _isolated(subject / mul(*others), inside[0], own)
            case "exp":
                return _isolated(log(subject), inside[0], own)
            case "pow" if inside[0] is right.args[1]:
                return _isolated(log(subject) / log(others[0]), inside[0], own)
            case "pow":
                return _isolated(subject ** (1 / others[0]), inside[0], own)
    raise InputError(
        "the claim: its O-terms cannot be taken apart; write it with a single one, as in f + O(g)"
    )


def stated(found: Growth, *, with_limit: bool = False) -> Sentence:
    """What follows a quantity's name in the true statement about it."""
    limit, scale = found.tends_to, found.scale or ZERO
    if with_limit and isinstance(limit, Formula):
        return say("→ ", limit)
    if with_limit and limit == "none":
        return say("has no limit: ", found.reason or "")
    match found.relation:
        case "~":
            return say("~ ", found.term or ZERO)
        case "zero":
            return say("= 0")
        case "log~":
            return say("has a logarithm ~ ", found.term or ZERO)
        case "unknown":
            return say("is of unknown order")
    best = say(", and ~ ", found.term, " with every bound attained") if found.term else say()
    return say("= ", call(found.relation, scale), best)
