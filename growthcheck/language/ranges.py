"""The range of a letter that is optimised or solved for: h, 0 < h <= 1/n, h in (0, 1], k in 1..n."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from growthcheck.answers.floats import evaluated
from growthcheck.errors import InputError
from growthcheck.formula.conditions import MIRRORED, Comparison, Condition, Domain, Span
from growthcheck.formula.notation import text
from growthcheck.formula.tree import INFINITY, NATURALS, ONE, ZERO, Formula, call, nodes, number, symbol
from growthcheck.language.letters import each, written_name
from growthcheck.language.pieces import Piece, brief
from growthcheck.language.reader import ANY_NAME, prepared, read_items, read_text
from growthcheck.language.subscripts import COMPARATOR, parts

COUNTS = NATURALS | {"M", "K"}
"""The letters that are whole numbers from 1 when they stand alone. n and m are whole in any range."""

_FORMS = "write a letter such as h, or a range such as 0 < h <= 1/n, h >= 1 or k in 1..n"
_DOTS = r"(?:\.{2,3}|…|\\[lc]?dots\b)"
_WHOLE = re.compile(
    rf"""(?P<name>.+?)(?:\sin\b|∈|\\in\b|=)\s*
        (?:\\?\{{(?P<first>[^,]+),\s*{_DOTS}\s*,(?P<last>.+?)\\?\}}|(?P<low>.+?),?\s*{_DOTS}\s*,?(?P<high>.+))""",
    re.VERBOSE | re.DOTALL,
)


def read_ranges(value: object, label: str, variable: str = "n") -> tuple[Span, ...]:
    """The ranges in a text, or in each of several, with the names in their ends unresolved.

    >>> h, k = read_ranges("0 < h <= 1/n, k in 1..n", "over")
    >>> h.high, h.has_high, h.whole, k.whole
    (pow(n, -1), True, False, True)
    """
    texts = [written_name(item) for item in each(value)]
    if not texts or not all(isinstance(written, str) for written in texts):
        raise InputError(f"{label}: {_FORMS}")
    return tuple(
        _range(part, label, variable) for written in texts for part in _parted(prepared(written, label))
    )


def _parted(written: str) -> list[str]:
    """The text between the commas that stand outside all brackets, and beside no dots."""
    found, depth = [""], 0
    for piece in re.findall(rf",?\s*{_DOTS}\s*,?|\\,|.", written, re.DOTALL):
        depth += (piece in "([{") - (piece in ")]}")
        if piece == "," and not depth:
            found.append("")
        else:
            found[-1] += piece
    return [part.strip() for part in found]


def _range(written: str, label: str, variable: str) -> Span:
    if whole := _WHOLE.fullmatch(written):
        pieces = whole["name"], whole["first"] or whole["low"], whole["last"] or whole["high"]
        letter, low, high = (read_text(piece, label, ANY_NAME) for piece in pieces)
        return Span(_name(letter, written, label), low, high, True, True, high != INFINITY)
    items = read_items(written, label, ANY_NAME)
    letter, ends = _ends(items, written, label, variable)
    name = _name(letter, written, label)
    is_whole = name in (NATURALS if ends else COUNTS)
    span = Span(name, ONE, whole=True, has_low=True) if is_whole else Span(name)
    for relation, end in ends:
        span = _ended(span, relation, end)
    return span


def _name(letter: Formula, written: str, label: str) -> str:
    if letter.op != "symbol":
        raise InputError(f"{label}: '{brief(written)}' names no letter that could vary; {_FORMS}")
    key, arguments = parts(letter.value)
    if arguments not in ((), ("n",)):
        raise InputError(f"{label}: {letter.value} is no single number; {_FORMS}")
    return "m" if key == COMPARATOR else key if arguments else str(letter.value)


def _ends(
    items: list[Any], written: str, label: str, variable: str
) -> tuple[Formula, Sequence[tuple[str, Formula]]]:
    """The letter, and how it relates to each end."""
    signs = [
        item.value if item.type == "RELATION" else item.type for item in items if isinstance(item, Piece)
    ]
    ways = {sign[0] if sign in ("<", "<=", ">", ">=") else sign for sign in signs}
    if not signs:
        return items[0], []
    if signs == ["INTERVAL"]:
        return items[0], items[1].value
    if ways not in ({"<"}, {">"}) or len(signs) > 2:
        raise InputError(f"{label}: '{brief(written)}' is no range; {_FORMS}")
    if len(signs) == 2:
        return items[2], [(MIRRORED[signs[0]], items[0]), (signs[1], items[4])]
    left, _, right = items
    if left.op == right.op == "symbol" and right.value != variable:
        raise InputError(
            f"{label}: in '{brief(written)}' either letter may be meant; "
            "give both ends, as in 0 < h <= a or a <= h < oo"
        )
    return (left, [(signs[0], right)]) if left.op == "symbol" else (right, [(MIRRORED[signs[0]], left)])


def _ended(span: Span, relation: str, end: Formula) -> Span:
    """The span with a new end. A whole span holds both of its finite ends."""
    is_closed = end != INFINITY and (span.whole or relation.endswith("="))
    if span.whole and relation in ("<", ">") and end != INFINITY:
        end = _rounded("floor", end) + 1 if relation == ">" else _rounded("ceil", end) - 1
    if relation.startswith(">"):
        return replace(span, low=end, has_low=is_closed)
    return replace(span, high=end, has_high=is_closed)


def _rounded(op: str, f: Formula) -> Formula:
    if f.op == "number":
        return number(getattr(math, op)(f.value))
    return f if f.op == "symbol" and f.value == "n" else call(op, f)


def resolved(span: Span, resolve: Callable[[Formula], Formula], letters: frozenset[str], label: str) -> Span:
    """The span with the names in its ends resolved. No end may hold one of the `letters` that vary."""
    span = replace(span, low=resolve(span.low), high=resolve(span.high))
    for end in (span.low, span.high):
        if held := sorted(end.names & letters):
            raise InputError(
                f"{label}: an end of the range of {span.name} holds {held[0]}, which varies itself; "
                "the ends may hold the variable, parameters and free letters"
            )
        if end.is_free:
            raise InputError(f"{label}: an end of a range is a formula, without O-terms or bounds")
    _check_ends(span, label)
    return span


def _check_ends(span: Span, label: str) -> None:
    factor = span.low.args[0] if span.low.op == "mul" else span.low
    if _sign(factor if span.low.names else span.low) < 0 or factor == -ONE:
        raise InputError(
            f"{label}: {span.name} ranges over positive values only; "
            f"for others, shift it or write log({span.name}) in its place"
        )
    if INFINITY in nodes(span.low) or (span.high != INFINITY and INFINITY in nodes(span.high)):
        raise InputError(f"{label}: only the upper end of a range may be infinite, and is then written oo")
    if span.high != INFINITY and _is_empty(span):
        raise InputError(
            f"{label}: the range of {span.name}, from {text(span.low)} to {text(span.high)}, is empty"
        )


def _sign(f: Formula) -> int:
    """The sign of a constant, or 0 where none shows."""
    value = f.value if f.op == "number" else None if f.names or INFINITY in nodes(f) else evaluated(f)
    return int(value > 0) - int(value < 0) if value else 0


def _is_empty(span: Span) -> bool:
    if span.low == span.high and not (span.has_low and span.has_high):
        return True
    low = _rounded("ceil", span.low) if span.whole else span.low
    return _sign(span.high - low) < 0


def taken_out(span: Span, domain: Domain, letter: str, label: str) -> tuple[Span, Domain]:
    """The span within what is assumed of its `letter`, and the domain without that letter."""
    if letter in domain.real or any(letter in c.left.names | c.right.names for c in domain.orders):
        raise InputError(f"{label}: {span.name} varies over its range, so assume can give it bounds only")
    for c in (*domain.assumptions, *domain.bounds):
        if letter in c.names:
            span = _narrowed(span, c, symbol(letter), label)
    _check_ends(span, label)
    return span, replace(
        domain,
        parameters=tuple(name for name in domain.parameters if name != letter),
        assumptions=tuple(c for c in domain.assumptions if letter not in c.names),
        free=tuple(name for name in domain.free if name != letter),
        bounds=tuple(c for c in domain.bounds if letter not in c.names),
    )


def _narrowed(span: Span, c: Comparison, letter: Formula, label: str) -> Span:
    relation, end = (c.relation, c.right) if c.left == letter else (MIRRORED[c.relation], c.left)
    if letter in (c.left, c.right) and not end.holds(letter) and relation[0] in "<>":
        way, old = (1, span.low) if relation[0] == ">" else (-1, span.high)
        gain = 1 if old in (ZERO, INFINITY) and end != old else way * _sign(end - old)
        if gain > 0 or (end == old and relation in "<>"):
            return _ended(span, relation, end)
        if gain < 0 or end == old:
            return span
    raise InputError(
        f"{label}: the assumption {text(Condition(((c,),)))} holds {span.name}, which varies; "
        "drop it, and give the range instead, as in 0 < h <= 1/n"
    )
