"""A relation between two formulas as something that the engine can decide, O-terms on the right included."""

from contextlib import suppress
from dataclasses import dataclass, replace

from growthcheck.answers.base import Verdict
from growthcheck.asymptotics import (
    FAST,
    MINUS_INFINITY,
    STEPS_PER_QUESTION,
    Expander,
    Prover,
    Undecided,
    allowance,
    choices,
    explicit,
    growth,
    is_definite,
    is_quotable,
    predicates,
)
from growthcheck.checking.links import INEQUALITIES, RIGHT, own_classes
from growthcheck.checking.rounding import exactly, rounds_to, up_to_rounding
from growthcheck.checking.transcendence import never_vanishes
from growthcheck.formula.conditions import MIRRORED
from growthcheck.formula.prose import Sentence
from growthcheck.formula.tree import (
    CLASSES,
    INFINITY,
    ONE,
    ZERO,
    Formula,
    N,
    add,
    call,
    exp,
    log,
    mul,
    nodes,
    number,
    transform,
)

NEGATION = {Verdict.YES: Verdict.NO, Verdict.NO: Verdict.YES}
_TESTS = {
    "O": predicates.is_big_o,
    "o": predicates.is_little_o,
    "~": predicates.is_equivalent,
    "Theta": predicates.is_of_order,
}
_JUMPS = ("floor", "ceil", "sum", "product")
_CONVERSE = {"Omega": "O", "omega": "o"}
_NEGLIGIBLE = 1 / log(log(FAST))
_FACTORS = {"o": 1 / log(log(log(N))), "omega": log(log(log(N)))}
_FROM_BELOW = {"Theta": "Omega", "Omega": "Omega", "omega": "omega"}
_LARGE = number(64)


@dataclass(frozen=True)
class Statement:
    """`subject relation target`: a relation of growth such as O or Theta, or one of those of a `Link`.

    The target is `as_written` but for its decimals, which may be rounded. In an expansion,
    `subtracted` is the part that is given exactly. A class that is not `signed` holds no negative sequences.
    One that `is_one_sided` stands for an inequality with an O-term inside, and need not be sharp.

    Where the target still holds O-terms of the claim, one member of their classes has to fit, whereas the
    engine speaks of all. Then `sufficient` is not None, and any statement in it implies this one.
    """

    subject: Formula
    relation: str
    target: Formula
    as_written: Formula | None = None
    subtracted: Formula | None = None
    signed: bool = True
    is_one_sided: bool = False
    sufficient: tuple["Statement", ...] | None = None

    def verdict(self, prover: Prover) -> Verdict:
        found = self._proved(prover)
        if self.as_written is not None and self.relation != "≈":
            found = up_to_rounding(prover, self.as_written, self._gap, found)
        if self.sufficient is not None and found not in NEGATION:
            holds = any(other.verdict(prover) is Verdict.YES for other in self.sufficient)
            return Verdict.YES if holds else Verdict.UNKNOWN
        with suppress(Undecided), allowance(STEPS_PER_QUESTION // 2):
            if found is Verdict.UNKNOWN and self._lies_between(prover):
                return Verdict.INCONCLUSIVE
        return found

    def obstacle(self, prover: Prover) -> Sentence | None:
        """What stopped the engine on the two sides, if anything did."""
        stop = prover.examine(predicates.is_big_o, self.subject - self.target, self.target).stop
        return stop.reason if stop else None

    def _gap(self, right: Formula) -> Formula:
        return self.subject - right if self.relation == "->" else self.subject / right - 1

    def _proved(self, prover: Prover) -> Verdict:
        f, g = self.subject, self.target
        match self.relation:
            case "=":
                return Verdict.NO if never_vanishes(prover, f - g) else _is_zero(prover, f - g)
            case "!=":
                return _differs(prover, f - g)
            case "<" | "<=":
                return _is_below(prover, f, g, strictly=self.relation == "<")
            case ">" | ">=":
                return _is_below(prover, g, f, strictly=self.relation == ">")
            case "->":
                return _tends_to(prover, f, g)
            case "≈":
                return rounds_to(prover, f, self.as_written or g)
            case "lim":
                limit = growth(prover, g).tends_to
                return Verdict.UNKNOWN if isinstance(limit, str) else _tends_to(prover, f, limit)
            case "bounded":
                return prover.decide(predicates.is_big_o, f, ONE)
            case "summable":
                return _is_summable(prover, f)
            case "divergent":
                return _is_divergent(prover, f)
            case "constant":
                return _is_constant(prover, f)
            case "without limit":
                limit = growth(prover, f).tends_to
                return (
                    Verdict.YES if limit == "none" else Verdict.NO if _is_finite(limit) else Verdict.UNKNOWN
                )
        return prover.decide(self._test, f, g)

    def _test(self, expander: Expander, f: Formula, g: Formula) -> bool | None:
        mirrored = self.relation in _CONVERSE
        found = [
            _TESTS[_CONVERSE.get(self.relation, self.relation)](expander, *((g, f) if mirrored else (f, g)))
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
        if self.relation not in ("O", "Omega") or self.is_one_sided:
            return False
        return replace(self, relation=self.relation.lower())._proved(prover) is Verdict.YES


def _is_zero(prover: Prover, f: Formula) -> Verdict:
    """An infimum at radius 0 is taken at 1/FAST. What is negligible however fast that is, is zero."""
    found = prover.decide(predicates.is_big_o, f, ZERO)
    if found is not Verdict.NO or is_definite(f):
        return found
    found = prover.decide(predicates.is_big_o, f, _NEGLIGIBLE)
    return found if found in NEGATION else Verdict.UNKNOWN


def _differs(prover: Prover, f: Formula) -> Verdict:
    """Yes if f is never zero and no if it always is. What lies between may be meant either way."""
    if is_definite(f) and prover.decide(predicates.is_positive, call("abs", f)) is Verdict.YES:
        return Verdict.YES
    return Verdict.NO if _is_zero(prover, f) is Verdict.YES else Verdict.UNKNOWN


def _is_below(prover: Prover, f: Formula, g: Formula, *, strictly: bool) -> Verdict:
    """As in `_is_zero`, a negligible gap may be none at all, so it settles nothing that a tie would not."""
    found = prover.decide(predicates.is_less if strictly else predicates.is_at_most, f, g)
    at_a_tie = Verdict.NO if strictly else Verdict.YES
    if found is at_a_tie or is_definite(f - g):
        return found
    shifted = prover.decide(predicates.is_at_most, f + _NEGLIGIBLE if strictly else f - _NEGLIGIBLE, g)
    return found if shifted is found else Verdict.UNKNOWN


def _tends_to(prover: Prover, f: Formula, limit: Formula) -> Verdict:
    if limit not in (INFINITY, MINUS_INFINITY):
        return prover.decide(predicates.vanishes, f - limit)
    return Statement(f if limit == INFINITY else -f, "omega", ONE, signed=False).verdict(prover)


def _is_summable(prover: Prover, f: Formula) -> Verdict:
    """A series that changes its sign may converge although that of its sizes does not."""
    sign = prover.sign(f)
    found = prover.decide(predicates.is_summable, call("abs", f) if sign is None else sign * f)
    return found if sign is not None or found is Verdict.YES else Verdict.UNKNOWN


def _is_divergent(prover: Prover, f: Formula) -> Verdict:
    sign, found = prover.sign(f), _is_summable(prover, f)
    return (
        NEGATION.get(found, found)
        if sign == 1 or found is Verdict.YES
        else Verdict.NO
        if sign
        else Verdict.UNKNOWN
    )


def _is_finite(limit: Formula | str) -> bool:
    return isinstance(limit, Formula) and limit not in (INFINITY, MINUS_INFINITY)


def _is_constant(prover: Prover, f: Formula) -> Verdict:
    if prover.is_constant(f):
        return Verdict.YES
    limit = growth(prover, f).tends_to
    if isinstance(limit, str):
        return Verdict.NO if limit == "none" else Verdict.UNKNOWN
    return _is_zero(prover, f - limit) if _is_finite(limit) else Verdict.NO


def statement(
    prover: Prover, left: Formula, relation: str, written: Formula, delta: Formula | None = None
) -> Statement:
    """The statement of a link. Every sequence of its left side has to be matched by some one of its right.

    `delta` is a formula that is known to be positive, though its bounds may not show that.
    """
    subject, right = explicit(left), exactly(written)
    as_written = explicit(written) if right != written else None
    whole = Statement(subject, relation, explicit(right), as_written)
    if not (own := own_classes(right, RIGHT)):
        return whole
    if relation == "lim":
        return replace(whole, sufficient=())
    solving = _Solving(prover, own, delta)
    if relation in INEQUALITIES:
        members = (
            replace(whole, target=solving.member(right, c)) for c in (_LARGE, 1 / _LARGE, -_LARGE, ZERO)
        )
        return solving.bounded(subject, relation, right) or replace(whole, sufficient=tuple(members))
    solved = solving.isolated(subject, right)
    if solved is None or relation == "~":
        members = (replace(whole, target=solving.member(right, c)) for c in (ONE, ZERO))
        return replace(whole, sufficient=(*filter(None, [solved]), *members))
    known = add(*(explicit(g) for g in right.args if own.isdisjoint(nodes(g)))) if right.op == "add" else ZERO
    return replace(solved, subtracted=known if known != ZERO and is_quotable(known) else None)


@dataclass(frozen=True)
class _Solving:
    """Solves a relation for the right side's `own` O-terms, by steps that are proved reversible."""

    prover: Prover
    own: frozenset[Formula]
    delta: Formula | None

    def isolated(self, subject: Formula, right: Formula) -> Statement | None:
        """subject = right."""
        if found := self._class(subject, right):
            return self._in_class(*found)
        part = self._only_part(right)
        undone = part and self._undone(subject, right, part)
        return self.isolated(undone, part) if part and undone else None

    def bounded(
        self, subject: Formula, relation: str, right: Formula, *, inside: bool = False
    ) -> Statement | None:
        """An inequality, which turns round with each step that undoes a falling function."""
        if found := self._class(subject, right):
            within = self._beside_class(*found, relation)
            return within and replace(within, is_one_sided=inside or right not in self.own)
        part = self._only_part(right)
        undone = part and self._undone(subject, right, part)
        way = part and undone and self._way(right, part, relation)
        if not (part and undone and way):
            return None
        return self.bounded(undone, relation if way > 0 else MIRRORED[relation], part, inside=True)

    def member(self, f: Formula, constant: Formula) -> Formula:
        """f with one member of each class: this multiple of the scale, if the class allows that."""
        tags = {g.value for g in self.own}

        def rule(g: Formula) -> Formula:
            if g.op not in CLASSES or g.value not in tags:
                return g
            size = constant if g.op.startswith("signed_") or constant.value > 0 else ONE
            return size * _FACTORS.get(g.op.removeprefix("signed_"), ONE) * call("abs", g.args[0])

        return explicit(transform(f, rule))

    def _holds_own(self, f: Formula) -> bool:
        return not self.own.isdisjoint(nodes(f))

    def _others(self, right: Formula) -> list[Formula]:
        return [explicit(arg) for arg in right.args if not self._holds_own(arg)]

    def _only_part(self, right: Formula) -> Formula | None:
        part, *more = filter(self._holds_own, right.args)
        return part if not more and right.op in ("add", "mul", "exp", "pow", "log") else None

    def _class(self, subject: Formula, right: Formula) -> tuple[Formula, str, Formula] | None:
        """What is to lie in a class, and the kind and scale of that, if the right side is f + O(g) + …."""
        if right in self.own:
            return subject, right.op, right.args[0]
        if right.op != "add":
            return None
        terms = [_without_coefficient(g) for g in right.args if self._holds_own(g)]
        if not all(g in self.own and g.op.startswith("signed_") for g in terms):
            return None
        big, small = ([g.args[0] for g in terms if g.op == op] for op in ("signed_O", "signed_o"))
        rest = subject - add(*self._others(right))
        if not (big and small):
            return rest, terms[0].op, _size_of(big or small)
        for op, kept, lost, test in (
            ("signed_O", big, small, predicates.is_big_o),
            ("signed_o", small, big, predicates.is_little_o),
        ):
            scales = explicit(_size_of(lost)), explicit(_size_of(kept))
            if not self._holds_own(add(*big, *small)) and self.prover.decide(test, *scales) is Verdict.YES:
                return rest, op, _size_of(kept)
        return None

    def _in_class(self, subject: Formula, op: str, scale: Formula) -> Statement:
        """subject = op(scale). Of a scale that is a class too, as polylog(n) is, two members are tried."""
        found = Statement(subject, op.removeprefix("signed_"), explicit(scale), signed="signed" in op)
        if not self._holds_own(scale):
            return found
        members = (replace(found, target=self.member(scale, c)) for c in (_LARGE, 1 / _LARGE))
        return replace(found, sufficient=tuple(members))

    def _beside_class(self, subject: Formula, op: str, scale: Formula, relation: str) -> Statement | None:
        """The subject is below, or above, some member of a class whose scale is nowhere zero."""
        if not self._are_positive(call("abs", explicit(scale))):
            return None
        if relation.startswith(">") and not op.startswith("signed_"):
            return self._in_class(subject, _FROM_BELOW[op], scale) if op in _FROM_BELOW else None
        if op in ("Omega", "omega"):
            return None
        excess = subject if relation.startswith("<") else -subject
        sign = self.prover.sign(excess)
        size = call("max", excess, ZERO) if sign is None else excess if sign > 0 else ZERO
        return self._in_class(size, "signed_o" if op.endswith("o") else "signed_O", scale)

    def _are_positive(self, *formulas: Formula) -> bool:
        return all(self.prover.decide(predicates.is_positive, f) is Verdict.YES for f in formulas)

    def _undone(self, subject: Formula, right: Formula, part: Formula) -> Formula | None:
        """The value of a part at which right is the subject, if there is proved to be just one."""
        others = self._others(right)
        if right.op == "add":
            return subject - add(*others)
        if right.op == "mul":
            return subject / mul(*others) if self._are_positive(call("abs", mul(*others))) else None
        if right.op == "log":
            return exp(subject)
        if not self._are_positive(subject) and not (
            self.delta and self.prover.sign(subject - self.delta) == 0
        ):
            return None
        if right.op == "exp":
            return log(subject)
        (other,) = others
        if part is right.args[1]:
            return log(subject) / log(other) if self._are_positive(other, call("abs", other - 1)) else None
        is_even = other.op == "number" and other.value % 2 == 0
        side = 1 if other.op == "number" and not is_even else self.prover.sign(explicit(part))
        if side and (side > 0 or is_even) and self._are_positive(call("abs", other)):
            return side * subject ** (1 / other)
        return None

    def _way(self, right: Formula, part: Formula, relation: str) -> int | None:
        """1 if right rises with its part and −1 if it falls, wherever it could meet the relation."""
        others, needs_large = self._others(right), relation.startswith("<")
        if right.op in ("add", "exp"):
            return 1
        if right.op == "mul":
            return self.prover.sign(mul(*others))
        if right.op == "pow" and part is right.args[1]:
            return self.prover.sign(others[0] - 1)
        way = self.prover.sign(others[0]) if others else 1
        is_root = right.op == "log" or (others[0].op == "number" and others[0].value % 2 != 0)
        # A small enough part could leave the domain, unless it is known to be positive.
        return way if (way == 1 and needs_large and is_root) or self._are_positive(explicit(part)) else None


def _without_coefficient(f: Formula) -> Formula:
    is_multiple = f.op == "mul" and len(f.args) == 2 and f.args[0].op == "number" and f.args[0] != ZERO
    return f.args[1] if is_multiple else f


def _size_of(scales: list[Formula]) -> Formula:
    return add(*(call("abs", scale) for scale in scales)) if scales[1:] else scales[0]
