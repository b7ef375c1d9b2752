"""`assume`: chains of comparisons, and the parameters that are real rather than positive."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from growthcheck.errors import InputError
from growthcheck.formula.conditions import Comparison
from growthcheck.formula.tree import ZERO, Formula, nodes
from growthcheck.language.pieces import Misread, Piece
from growthcheck.language.reader import ANY_NAME, read_items

_MIRRORED = {"<": ">", "<=": ">=", "=": "=", "!=": "!=", ">=": "<=", ">": "<"}
_FORMS = "write a comparison such as 0 < a < 1, or 'b real'"


class Assumptions(NamedTuple):
    """What `assume` says, with its names unresolved. The `subjects` are compared with constants."""

    comparisons: tuple[Comparison, ...] = ()
    real: frozenset[str] = frozenset()
    names: frozenset[str] = frozenset()
    subjects: frozenset[str] = frozenset()


def read_assumptions(assume: object) -> Assumptions:
    """The assumptions in a text, or in each of several."""
    if assume is None:
        return Assumptions()
    texts = list(assume) if isinstance(assume, list | tuple) else [assume]
    said: list[Comparison] = []
    for text in texts:
        if not isinstance(text, str):
            raise InputError(f"assume: expected text, not {type(text).__name__}; {_FORMS}")
        items = read_items(text, "assume", ANY_NAME)
        try:
            said += _statements(items)
        except Misread as error:
            raise error.pointing("assume", text) from None
    real = {name for comparison in said for name in _made_real(comparison)}
    names = frozenset(name for c in said for name in c.left.names | c.right.names)
    alone = (side for c in said if not (c.left.names and c.right.names) for side in (c.left, c.right))
    subjects = frozenset(side.value for side in alone if side.op == "symbol")
    return Assumptions(tuple(c for c in said if c.relation != "real"), frozenset(real), names, subjects)


def _statements(items: list[Any]) -> Iterator[Comparison]:
    """The comparisons of one text. In `a, b > 0` and `a and b real`, what is said is said of each."""
    waiting: list[Formula] = []
    clauses = _clauses(items)
    for (_, previous), (joint, clause) in zip([(None, []), *clauses], clauses, strict=False):
        if joint is not None and joint.type == "COMMA" and _may_be_one_chain(previous, clause):
            raise Misread(
                joint.start, "a comma inside a chain is ambiguous: write a chain for each, or 'and'"
            )
        if len(clause) == 1 and clause[0].op == "symbol":
            waiting += clause
            continue
        if len(clause) == 1 or (waiting and clause[0].op != "symbol"):
            raise Misread(joint.end if joint else 0, f"this states nothing: {_FORMS}")
        for subject in [*waiting, clause[0]]:
            yield from _chain([subject, *clause[1:]])
        waiting = []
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
    """0 < a, b < 1 may put both between 0 and 1."""
    if len(first) != 3 or len(second) != 3 or not all(isinstance(c[2], Formula) for c in (first, second)):
        return False
    is_one_way = first[1].value[0] == second[1].value[0] != "="
    are_two_names = first[2].op == second[0].op == "symbol" and first[2] != second[0]
    return is_one_way and are_two_names and not first[0].names


def _chain(clause: list[Any]) -> Iterator[Comparison]:
    for place, sign in enumerate(clause):
        if not isinstance(sign, Piece):
            continue
        left = clause[place - 1]
        if sign.type == "PROPERTY" and len(clause) == 2 and left.op == "symbol":
            yield Comparison(left, "real" if sign.value == "real" else ">", ZERO)
        elif sign.value not in _MIRRORED:
            raise Misread(sign.start, f"'{sign.text}' cannot stand here: {_FORMS}")
        elif not _is_finite(left) or not _is_finite(clause[place + 1]):
            yield from _unbounded(left, sign, clause[place + 1])
        else:
            yield Comparison(left, sign.value, clause[place + 1])


def _is_finite(f: Formula) -> bool:
    return all(node.op != "infinity" for node in nodes(f))


def _unbounded(left: Formula, sign: Piece, right: Formula) -> Iterator[Comparison]:
    """a < ∞ says nothing, and −∞ < a says that a is real."""
    lower, upper = (left, right) if sign.value == "<" else (right, left)
    if sign.value in ("<", ">") and upper.op == "infinity" and _is_finite(lower):
        return
    if sign.value not in ("<", ">") or upper.op != "symbol" or (-lower).op != "infinity":
        raise Misread(sign.start, "a parameter cannot be infinite")
    yield Comparison(upper, "real", ZERO)


def _made_real(c: Comparison) -> Iterator[str]:
    """The parameters that a comparison plainly lets be 0 or less: b ≥ 0, −1 < b, |b| < 1, but not b < 1."""
    if c.relation == "real":
        yield c.left.value
        return
    for side, relation, bound in ((c.left, c.relation, c.right), (c.right, _MIRRORED[c.relation], c.left)):
        leading = bound.args[0] if bound.op == "mul" else bound
        is_negative = leading.op == "number" and leading.value < 0
        if side.op == "symbol" and (is_negative or (bound == ZERO and relation != ">")):
            yield side.value
        elif side.op == "abs" and side.args[0].op == "symbol":
            yield side.args[0].value
