"""A claim as something that the engine can decide, and a growth as something that a person can read."""

from dataclasses import dataclass, replace

from growthcheck.answers.base import Verdict
from growthcheck.answers.formulas import Growth
from growthcheck.asymptotics import (
    FAST,
    MINUS_INFINITY,
    Expander,
    Prover,
    choices,
    explicit,
    is_definite,
    is_quotable,
    predicates,
)
from growthcheck.checking.claims import Claim
from growthcheck.checking.rounding import exactly, up_to_rounding
from growthcheck.errors import InputError
from growthcheck.formula.prose import Sentence, say
from growthcheck.formula.tree import (
    CLASSES,
    INFINITY,
    ONE,
    ZERO,
    Formula,
    N,
    add,
    call,
    log,
    mul,
    nodes,
    number,
    transform,
)
from growthcheck.srm.inputs import Inputs

_NEGATION = {Verdict.YES: Verdict.NO, Verdict.NO: Verdict.YES}
_TESTS = {
    "O": predicates.is_big_o,
    "o": predicates.is_little_o,
    "~": predicates.is_equivalent,
    "Theta": predicates.is_of_order,
}
_JUMPS = ("floor", "ceil", "sum", "product")
_MIRRORED = {"Omega": "O", "omega": "o"}
_NEGLIGIBLE = 1 / log(log(FAST))
_FACTORS = {"o": 1 / log(log(log(N))), "omega": log(log(log(N)))}
_LARGE = number(64)


@dataclass(frozen=True)
class Statement:
    """`subject relation target`: a relation of growth, or one of ->, =, and stays (does not vanish).

    The target is `as_written` but for its decimals, which may be rounded. In an expansion,
    `subtracted` is the part that is given exactly. A class that is not `signed` holds no negative sequences.

    Where the target still holds O-terms of the claim, one member of their classes has to fit, whereas the
    engine speaks of all. Then `sufficient` is not None, and any statement in it implies this one.
    """

    subject: Formula
    relation: str
    target: Formula
    as_written: Formula | None = None
    subtracted: Formula | None = None
    signed: bool = True
    sufficient: tuple["Statement", ...] | None = None

    def verdict(self, prover: Prover) -> Verdict:
        found = self._proved(prover)
        if self.as_written is not None:
            found = up_to_rounding(prover, self.as_written, self._gap, found)
        if self.sufficient is not None and found not in _NEGATION:
            holds = any(other.verdict(prover) is Verdict.YES for other in self.sufficient)
            return Verdict.YES if holds else Verdict.UNKNOWN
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
                return _is_zero(prover, f - g)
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


def _is_zero(prover: Prover, f: Formula) -> Verdict:
    """An infimum at radius 0 is taken at 1/FAST. What is negligible however fast that is, is zero."""
    found = prover.decide(predicates.is_big_o, f, ZERO)
    if found is not Verdict.NO or is_definite(f):
        return found
    found = prover.decide(predicates.is_big_o, f, _NEGLIGIBLE)
    return found if found in _NEGATION else Verdict.UNKNOWN


def statement(prover: Prover, claim: Claim, quantity: Formula, valid: Inputs) -> Statement:
    if claim.right is None:
        return Statement(quantity, "->" if claim.kind == "vanishes" else "stays", ZERO)
    right = exactly(claim.right)
    theirs = {g.value for _, meaning in valid.meanings for g in nodes(meaning) if g.op in CLASSES}
    own = frozenset(g for g in nodes(right) if g.op in CLASSES and g.value not in theirs)
    as_written = explicit(claim.right) if right != claim.right else None
    whole = Statement(quantity, claim.kind, explicit(right), as_written)
    if not own or claim.kind == "->":
        return whole
    solved = _isolated(prover, valid.delta, quantity, right, own)
    if solved is None or claim.kind == "~":
        return replace(whole, sufficient=(solved,) if solved else ())
    known = add(*(explicit(g) for g in right.args if own.isdisjoint(nodes(g)))) if right.op == "add" else ZERO
    return replace(solved, subtracted=known if known != ZERO and is_quotable(known) else None)


def _isolated(
    prover: Prover, delta: Formula, subject: Formula, right: Formula, own: frozenset[Formula]
) -> Statement | None:
    """subject = right, solved for the O-term in right; None unless each step is proved reversible."""
    if right in own:
        return _in_class(subject, right.op, right.args[0], own)
    inside = [arg for arg in right.args if not own.isdisjoint(nodes(arg))]
    others = [explicit(arg) for arg in right.args if arg not in inside]
    terms = [
        g.args[-1] if g.op == "mul" and len(g.args) == 2 and g.args[0].op == "number" else g for g in inside
    ]
    if right.op == "add" and len({g.op for g in terms}) == 1 and terms[0].op in ("signed_O", "signed_o"):
        scale = add(*(call("abs", g.args[0]) for g in terms)) if terms[1:] else terms[0].args[0]
        return _in_class(subject - add(*others), terms[0].op, scale, own)
    if len(inside) > 1 or right.op not in ("add", "mul", "exp", "pow"):
        raise InputError(
            "the claim: its O-terms cannot be taken apart; write it with a single one, as in f + O(g)"
        )
    undone = _undone(prover, delta, subject, right, inside[0], others)
    return _isolated(prover, delta, undone, inside[0], own) if undone else None


def _undone(
    prover: Prover, delta: Formula, subject: Formula, right: Formula, part: Formula, others: list[Formula]
) -> Formula | None:
    """The one value of a part of right at which right is the subject, if there is proved to be just one."""

    def are_positive(*formulas: Formula) -> bool:
        return all(prover.decide(predicates.is_positive, f) is Verdict.YES for f in formulas)

    if right.op == "add":
        return subject - add(*others)
    if right.op == "mul":
        return subject / mul(*others) if are_positive(call("abs", mul(*others))) else None
    # A valid δ is positive, though a bound on it does not show that.
    if not are_positive(subject) and prover.sign(subject - delta) != 0:
        return None
    if right.op == "exp":
        return log(subject)
    (other,) = others
    if part is right.args[1]:
        return log(subject) / log(other) if are_positive(other, call("abs", other - 1)) else None
    is_even = other.op == "number" and other.value % 2 == 0
    side = 1 if other.op == "number" and not is_even else prover.sign(explicit(part))
    if side and (side > 0 or is_even) and are_positive(call("abs", other)):
        return side * subject ** (1 / other)
    return None


def _in_class(subject: Formula, op: str, scale: Formula, own: frozenset[Formula]) -> Statement:
    """subject = op(scale). If the scale is a class too, as polylog(n) is, two of its members are tried."""
    found = Statement(subject, op.removeprefix("signed_"), explicit(scale), signed="signed" in op)
    if own.isdisjoint(nodes(scale)):
        return found
    tags = {g.value for g in own}

    def member(constant: Formula) -> Statement:
        def rule(g: Formula) -> Formula:
            is_own = g.op in CLASSES and g.value in tags
            return (
                _FACTORS.get(g.op.removeprefix("signed_"), constant) * call("abs", g.args[0]) if is_own else g
            )

        return replace(found, target=explicit(transform(scale, rule)))

    return replace(found, sufficient=(member(_LARGE), member(1 / _LARGE)))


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
