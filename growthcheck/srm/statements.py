"""A claim as something that the engine can decide, and a growth as something that a person can read."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction

from growthcheck.answer import Verdict
from growthcheck.asymptotics import properties
from growthcheck.asymptotics.answers import Growth
from growthcheck.asymptotics.bounds import corners, explicit, is_choice
from growthcheck.asymptotics.growth import MINUS_INFINITY, growth
from growthcheck.asymptotics.study import Study
from growthcheck.asymptotics.world import World, is_quotable
from growthcheck.errors import InputError
from growthcheck.formula.prose import Sentence, say
from growthcheck.formula.tree import CLASSES, INFINITY, ONE, ZERO, Formula, add, call, log, mul, nodes, number
from growthcheck.srm.claim_reading import Claim
from growthcheck.srm.inputs import Inputs

_NEGATION = {Verdict.YES: Verdict.NO, Verdict.NO: Verdict.YES}
_TESTS = {
    "O": properties.is_big_o,
    "o": properties.is_little_o,
    "~": properties.is_equivalent,
    "Theta": properties.is_of_order,
}
_MIRRORED = {"Omega": "O", "omega": "o"}


@dataclass(frozen=True)
class Statement:
    """`subject relation target`: a relation of growth, or one of ->, =, and stays (does not vanish).

    A limit may be off by the `tolerance`. In an expansion, `subtracted` is what the subject has lost.
    A class that is not `signed` holds no negative sequences.
    """

    subject: Formula
    relation: str
    target: Formula
    tolerance: Formula | None = None
    subtracted: Formula | None = None
    signed: bool = True

    def verdict(self, study: Study) -> Verdict:
        found = self._proved(study)
        return Verdict.INCONCLUSIVE if found is Verdict.UNKNOWN and self._lies_between(study) else found

    def _proved(self, study: Study) -> Verdict:
        f, g = self.subject, self.target
        match self.relation:
            case "stays":
                found = study.decide(properties.vanishes, f)
                return _NEGATION.get(found, found)
            case "=":
                return study.decide(properties.is_big_o, f - g, ZERO)
            case "->" if g == MINUS_INFINITY:
                return Verdict.NO if study.sign(f) in (0, 1) else Verdict.UNKNOWN
            case "->" if g == INFINITY:
                return study.decide(properties.is_little_o, ONE, f)
            case "->" if self.tolerance:
                return self._rounds(study, self.tolerance)
            case "->":
                return study.decide(properties.vanishes, f - g)
        return study.decide(self._test, f, g)

    def _test(self, world: World, f: Formula, g: Formula) -> bool | None:
        mirrored = self.relation in _MIRRORED
        found = [
            _TESTS[_MIRRORED.get(self.relation, self.relation)](world, *((g, f) if mirrored else (f, g)))
        ]
        found += [] if self.signed else [properties.is_at_most(world, ZERO, f)]
        return False if False in found else None if None in found else True

    def _rounds(self, study: Study, tolerance: Formula) -> Verdict:
        limit = growth(study, self.subject).tends_to
        if limit in ("none", INFINITY):
            return Verdict.NO
        value = self.subject if isinstance(limit, str) else limit
        near = study.decide(properties.is_at_most, call("abs", value - self.target), tolerance)
        return Verdict(limit) if isinstance(limit, str) and near is Verdict.YES else near

    def _lies_between(self, study: Study) -> bool:
        """Whether some sequence allowed fails, while another meets the target exactly, by continuity."""
        jumps = any(g.op in ("floor", "ceil") and any(map(is_choice, g.names)) for g in nodes(self.subject))
        if (
            jumps
            or study.premises
            or self.relation not in ("~", "Theta", "->", "=")
            or INFINITY in nodes(self.target)
        ):
            return False
        extremes = [replace(self, subject=f, target=g) for f, g in corners(self.subject, self.target)]
        sides = {study.sign(s.subject - s.target) for s in extremes}
        return {-1, 1} <= sides and any(s._proved(study) is Verdict.NO for s in extremes)

    def is_loose(self, study: Study) -> bool:
        """Whether a true O or Ω could be o or ω."""
        if self.relation not in ("O", "Omega"):
            return False
        return replace(self, relation=self.relation.lower())._proved(study) is Verdict.YES


def statement(claim: Claim, quantity: Formula, inputs: Inputs) -> Statement:
    right = claim.right
    if right is None:
        return Statement(quantity, "->" if claim.kind == "vanishes" else "stays", ZERO)
    if claim.kind == "->":
        rounded = claim.decimals is not None and right not in (ZERO, ONE)
        tolerance = number(Fraction(1, 2 * 10 ** (claim.decimals or 0))) if rounded else None
        return Statement(quantity, "->", explicit(right), tolerance)
    theirs = {g for _, meaning in inputs.meanings for g in nodes(meaning)}
    own = frozenset(g for g in nodes(right) if g.op in CLASSES and g not in theirs)
    if not own:
        return Statement(quantity, claim.kind, explicit(right))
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
