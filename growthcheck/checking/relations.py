"""The many ways to relate two sides, brought down to the few relations of a `Link`."""

from typing import NamedTuple

from growthcheck.checking.clauses import Said
from growthcheck.checking.links import CLAIM, INEQUALITIES, RIGHT
from growthcheck.checking.rounding import is_decimal
from growthcheck.checking.sides import Part
from growthcheck.checking.wording import PROPERTIES
from growthcheck.errors import InputError
from growthcheck.formula.tree import CLASSES, Formula, Tag, call, nodes, rebuild, symbol
from growthcheck.language.sides import ORDERS

# The classes that may follow a sign of order, and then say what is meant.
_AFTER = {"≍": CLASSES, "≲": {"O", "Theta"}, "≳": {"Omega", "Theta"}, "≪": {"o"}, "≫": {"omega"}}
_SIGNS = {"<=": "≤", ">=": "≥", "!=": "≠", "->": "→", "lim": "= lim"}
_SPELLED_OUT = {"without limit": " has no limit", "divergent": " sums to infinity"}
_NEGATED = {"->": "does not tend to", "~": "is not asymptotic to", "≈": "is not about", "lim": "≠ lim"}


class Predicate(NamedTuple):
    """What a link says of its left side."""

    relation: str
    right: Part
    is_negated: bool = False
    is_informal: bool = False

    def words(self) -> list[str | Formula]:
        if self.relation in _SPELLED_OUT:
            return [_SPELLED_OUT[self.relation]]
        if self.relation in PROPERTIES:
            return [f" is {'not ' * self.is_negated}{self.relation}"]
        if self.right.notation.text == "0" and self.relation == "->":
            return [" does not vanish" if self.is_negated else " vanishes"]
        relation = "≈" if self.is_informal else self.relation
        sign = _NEGATED.get(relation, "is not") if self.is_negated else _SIGNS.get(relation, relation)
        return [f" {sign} ", self.right.shown]


def predicate(said: Said, left: Part, right: Part) -> Predicate:
    """Refuses a relation that could be meant in two ways, or says nothing."""
    found = Predicate(said.relation, right, said.is_negated)
    if found.relation == "!=":
        found = Predicate("=", right, is_negated=True)
    if left.is_limit or right.is_limit:
        found = _of_limits(found, left)
    if found.relation in (*ORDERS, "in"):
        found = _as_class(found)
    if found.is_negated and found.relation in _SPELLED_OUT:
        raise InputError(f"{CLAIM}: this cannot be negated; state the limit or the sum")
    if found.relation in INEQUALITIES:
        _check_inequality(found)
    if found.relation == "=" and found.is_negated and not found.right.typed.is_free:
        return Predicate("!=", right)
    if found.relation == "≈" and not is_decimal(right.notation.text):
        varies = right.resolved.names or right.resolved.is_free
        return found._replace(relation="~" if varies else "->", is_informal=True)
    return found


def _of_limits(found: Predicate, left: Part) -> Predicate:
    allowed = ("=",) if found.right.is_limit else ("=", "≈")
    if not left.is_limit or found.relation not in allowed:
        raise InputError(f"{CLAIM}: a limit is stated as 'lim f = value' or 'f -> value'")
    return found._replace(relation="lim" if found.right.is_limit else found.relation.replace("=", "->"))


def _as_class(found: Predicate) -> Predicate:
    """f ≲ g and f ∈ O(g) as f = O(g)."""
    right, sign = found.right, found.relation
    if sign == "in" and not right.typed.is_free:
        raise InputError(f"{CLAIM}: ∈ takes a class such as O(n); for a bound write <= or >=")
    if sign == "in" or (right.typed.op in _AFTER[sign] and right.typed.op != "Theta"):
        return found._replace(relation="=")
    if right.typed.op in CLASSES - _AFTER[sign]:
        raise InputError(f"{CLAIM}: {sign} and the O-term after it disagree; write = before an O-term")
    forms = (right.typed, right.shown, right.resolved)
    typed, shown, resolved = (f.args[0] if right.typed.op == "Theta" else f for f in forms)
    op = ORDERS[sign]
    right = Part(call(op, typed), call(op, shown), Formula(op, (resolved,), Tag(RIGHT, 0)), right.notation)
    return found._replace(relation="=", right=right)


def with_some_constant(found: Predicate, constant: str, left: Part) -> Predicate:
    """f ≤ C·g for some C > 0 says as much as f ≤ Θ(1)·g."""
    right, C = found.right, symbol(constant)
    is_factor = right.resolved == C or (right.resolved.op == "mul" and C in right.resolved.args)
    if not (
        found.relation in INEQUALITIES
        and is_factor
        and [*nodes(left.resolved - right.resolved)].count(C) == 1
    ):
        raise InputError(f"{CLAIM}: after 'for some', {constant} must be a factor, as in 'f <= {constant} g'")
    some = call("Theta", 1)
    resolved = right.resolved.at(C, Formula(some.op, some.args, Tag(RIGHT, 0)))
    return found._replace(
        right=right._replace(typed=right.typed.at(C, some), shown=right.shown.at(C, some), resolved=resolved)
    )


def _check_inequality(found: Predicate) -> None:
    if found.is_negated:
        raise InputError(f"{CLAIM}: 'not' before an inequality is ambiguous; write the opposite inequality")
    op, is_upper = found.right.typed.op, found.relation.startswith("<")
    if op in (("Omega", "omega") if is_upper else ("O", "o")):
        way, other = ("below", "O") if is_upper else ("above", "Ω")
        raise InputError(
            f"{CLAIM}: this class bounds from {way} only, so the link says nothing; write {other}"
        )


def of_either_sign(f: Formula) -> Formula:
    """A right side whose O and o bound the size only, as in textbooks. Where a sign is needed, it stays."""
    if not f.is_free or f.op in ("log", *CLASSES - {"O", "o"}):
        return f
    if f.op in ("O", "o"):
        return Formula(f"signed_{f.op}", f.args, f.value) if f.value.source == RIGHT else f
    if f.op == "pow":
        return rebuild(f, (f.args[0], of_either_sign(f.args[1])))
    return rebuild(f, tuple(map(of_either_sign, f.args)))
