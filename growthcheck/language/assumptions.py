"""`assume`: chains of comparisons, O-statements, and the parameters that are real rather than positive."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from growthcheck.formula.conditions import MIRRORED, Comparison
from growthcheck.formula.tree import CLASSES, INFINITY, ONE, ZERO, Formula, call, nodes
from growthcheck.language.pieces import Misread, Piece
from growthcheck.language.reader import ANY_NAME, naming, read_comparisons, read_items
from growthcheck.language.sides import ORDERS

_LOWER_CLASSES = {"O": "Omega", "o": "omega"}
_RELATIONS_TO_CLASS = {"O": "<=", "o": "<=", "Omega": ">=", "omega": ">=", "Theta": "="}
_FORMS = "write a comparison such as 0 < a < 1 or a ∈ (0, 1], or 'b real'"


class Assumptions(NamedTuple):
    """What `assume` says, with its names unresolved. The `subjects` are compared with constants.

    In the `orders` the relation is a class: the left side is O, o, Theta, Omega or omega of the right.
    """

    comparisons: tuple[Comparison, ...] = ()
    real: frozenset[str] = frozenset()
    names: frozenset[str] = frozenset()
    subjects: frozenset[str] = frozenset()
    orders: tuple[Comparison, ...] = ()


def read_assumptions(assume: object) -> Assumptions:
    """The assumptions in a text or a SymPy condition, or in each of several."""
    if assume is None:
        return Assumptions()
    each = assume if isinstance(assume, list | tuple) else [assume]
    said = dict.fromkeys(comparison for assumption in each for comparison in _said(assumption))
    orders = tuple(c for c in said if c.relation in CLASSES)
    real = {name for c in said if c not in orders for name in _made_real(c)}
    names = frozenset(name for c in said for name in c.names)
    alone = (side for c in said if not (c.left.names and c.right.names) for side in (c.left, c.right))
    subjects = frozenset(side.value for side in alone if side.op == "symbol")
    comparisons = tuple(c for c in said if c.relation in MIRRORED)
    return Assumptions(comparisons, frozenset(real), names, subjects, orders)


def _said(assumption: object) -> list[Comparison]:
    if not isinstance(assumption, str):
        with naming("assume"):
            return read_comparisons(assumption)
    items = read_items(assumption, "assume", ANY_NAME)
    try:
        return list(_statements(items))
    except Misread as error:
        raise error.pointing("assume", assumption) from None


def _statements(items: list[Any]) -> Iterator[Comparison]:
    """The comparisons of one text. In `a, b > 0` and `0 < a, b < 1`, what is said is said of each."""
    waiting: list[Formula] = []
    previous: list[Any] = []
    for joint, clause in _clauses(items):
        if len(clause) == 1 and clause[0].op == "symbol":
            waiting += clause
            continue
        if len(clause) == 1 or (waiting and clause[0].op != "symbol"):
            raise Misread(joint.end if joint else 0, f"this states nothing: {_FORMS}")
        subjects, before = [*waiting, clause[0]], []
        if joint and (waiting or joint.type == "COMMA") and _may_be_one_chain(previous, clause):
            _check_one_chain(previous, joint, has_middle=bool(waiting))
            subjects, before = [previous[-1], *subjects], previous[:-1]
        for subject in subjects:
            yield from _chain([*before, subject, *clause[1:]])
        waiting, previous = [], clause
    if waiting:
        raise Misread(joint.end if joint else 0, f"this states nothing: {_FORMS}")


def _clauses(items: list[Any]) -> list[tuple[Piece | None, list[Any]]]:
    clauses: list[tuple[Piece | None, list[Any]]] = [(None, [])]
    for item in items:
        if isinstance(item, Piece) and item.type in ("JOIN", "COMMA"):
            clauses.append((item, []))
        else:
            clauses[-1][1].append(item)
    return clauses


def _may_be_one_chain(first: list[Any], second: list[Any]) -> bool:
    """Whether the first clause ends in a name and the second goes on from another: 0 < a, b < 1."""
    if not all(len(c) >= 3 and isinstance(c[-1], Formula) for c in (first, second)):
        return False
    is_one_way = {first[-2].value[0], second[1].value[0]} in ({"<"}, {">"})
    are_two_names = first[-1].op == second[0].op == "symbol" and first[-1] != second[0]
    return is_one_way and are_two_names and len(first) == 3 and not first[0].names


def _check_one_chain(first: list[Any], joint: Piece, *, has_middle: bool) -> None:
    """1 < a, b < 2 may be two statements, unless the first would be idle or the names stand as a list."""
    is_idle = first[0] == ZERO and first[1].value == "<"
    if joint.source[joint.end].isspace() and not (is_idle or has_middle):
        way_out = "write a, b ∈ (…) for both, or 'and' for two statements"
        raise Misread(joint.start, f"a comma inside a chain is ambiguous: {way_out}")


def _chain(clause: list[Any]) -> Iterator[Comparison]:
    for place, sign in enumerate(clause):
        if not isinstance(sign, Piece):
            continue
        left = clause[place - 1]
        if sign.type == "PROPERTY" and len(clause) == 2 and left.op == "symbol":
            yield Comparison(left, sign.value, ZERO)
        elif sign.type == "INTERVAL" and len(clause) == 2:
            for relation, end in sign.value:
                yield from _compared(left, relation, end, sign)
        elif sign.type == "RELATION" and (order := _order(left, sign.value, clause[place + 1])):
            yield order
        elif sign.type == "RELATION" and sign.value in MIRRORED:
            yield from _compared(left, sign.value, clause[place + 1], sign)
        else:
            raise Misread(sign.start, f"'{sign.text}' cannot stand here: {_FORMS}")


def _order(left: Formula, relation: str, right: Formula) -> Comparison | None:
    """The O-statement that a link makes, if it makes one. In f ≲ g it is g that is said to be large."""
    if relation == "->" and right in (ZERO, INFINITY):
        return Comparison(left, "o" if right == ZERO else "omega", ONE)
    if relation in ORDERS and (op := ORDERS[relation]) in _LOWER_CLASSES:
        return Comparison(right, _LOWER_CLASSES[op], left)
    if relation in ORDERS:
        relation, right = "=", call(ORDERS[relation], right)
    if right.op in _RELATIONS_TO_CLASS and relation in ("=", "in", _RELATIONS_TO_CLASS[right.op]):
        return Comparison(left, right.op, right.args[0])
    return None


def _is_finite(f: Formula) -> bool:
    return all(node.op != "infinity" for node in nodes(f))


def _compared(left: Formula, relation: str, right: Formula, sign: Piece) -> Iterator[Comparison]:
    """The comparison, if it is finite: a < ∞ says nothing, and −∞ < a says that a is real."""
    lower, upper = (left, right) if relation == "<" else (right, left)
    is_strict = relation in ("<", ">")
    if _is_finite(left) and _is_finite(right):
        yield Comparison(left, relation, right)
    elif is_strict and upper.op == "symbol" and (-lower).op == "infinity":
        yield Comparison(upper, "real", ZERO)
    elif not (is_strict and upper.op == "infinity" and _is_finite(lower)):
        raise Misread(sign.start, "a parameter cannot be infinite")


def _made_real(c: Comparison) -> Iterator[str]:
    """The parameters that a comparison plainly lets be 0 or less: b ≥ 0, −1 < b, |b| < 1, but not b < 1."""
    if c.relation == "real":
        yield c.left.value
        return
    for side, relation, bound in ((c.left, c.relation, c.right), (c.right, MIRRORED[c.relation], c.left)):
        leading = bound.args[0] if bound.op == "mul" else bound
        is_negative = leading.op == "number" and leading.value < 0
        if side.op == "symbol" and (is_negative or (bound == ZERO and relation != ">")):
            yield side.value
        elif side.op == "abs" and side.args[0].op == "symbol":
            yield side.args[0].value
