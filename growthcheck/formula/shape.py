"""What the shape of a formula shows: that it is whole, its sign, and its trend in a variable.

Each rule asks a `Judge` about the parts, so both engines share the rules, and nothing else. Signs and
trends are weak: 1 means non-negative or non-decreasing, −1 the opposite, 0 both, and None that neither was
shown. That a formula is never zero is another question, `is_positive_by_shape`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from math import prod
from typing import Protocol, Self

from growthcheck.formula.functions import FUNCTIONS, definition
from growthcheck.formula.functions.record import Stretch, Whole
from growthcheck.formula.tree import (
    BINDERS,
    INFINITY,
    ZERO,
    Formula,
    call,
    is_endless,
    is_whole,
    log,
)

Sign = int | None


class Judge(Protocol):
    """What is known throughout some range of the variables, of which one is singled out to move."""

    def sign(self, f: Formula) -> Sign: ...

    def is_at_most(self, a: Formula, b: Formula) -> bool: ...

    def difference(self, a: Formula, b: Formula) -> Formula: ...

    def is_integer(self, f: Formula) -> bool: ...

    def moves(self, f: Formula) -> bool: ...

    def trend(self, f: Formula) -> Sign: ...

    def inside(self, f: Formula) -> tuple[Self, Formula] | None:
        """The judge on the range of a bound name too, and what stands under the binder; or None."""


def weak_sign(least: int, most: int) -> Sign:
    """The sign of something whose signs range from `least` to `most`."""
    return most if least >= 0 else least if most <= 0 else None


def common(signs: Iterable[Sign]) -> Sign:
    """The sign of a sum."""
    result = 0
    for sign in signs:
        if sign is None or sign * result < 0:
            return None
        result = sign or result
    return result


def product(signs: Iterable[Sign]) -> Sign:
    found = list(signs)
    return 0 if 0 in found else None if None in found else prod(s for s in found if s)


def is_integer(f: Formula, names: frozenset[str]) -> bool:
    """Whether f is an integer when these names are positive integers."""
    if f.op == "symbol":
        return f.value in names
    function = FUNCTIONS.get(f.op)
    whole = (
        function.whole if function else Whole.AT_INTEGERS if f.op in ("add", "mul", "pow") else Whole.NOWHERE
    )
    if whole in (Whole.NOWHERE, Whole.ALWAYS):
        return whole is Whole.ALWAYS or is_whole(f)
    naturals = f.args[1:] if f.op == "pow" else f.args if whole is Whole.AT_NATURALS else ()
    return all(is_integer(arg, names) for arg in f.args) and all(is_positive(arg, names) for arg in naturals)


def whole_ends(low: Formula, high: Formula, names: frozenset[str]) -> tuple[Formula, Formula]:
    """The first and the last integer from low to high, when these names are positive integers."""
    first = low if is_integer(low, names) else call("ceil", low)
    return first, high if high == INFINITY or is_integer(high, names) else call("floor", high)


def ends_of(f: Formula, names: frozenset[str]) -> tuple[Formula, Formula]:
    """The ends of a binder, rounded inward unless it is an integral."""
    _, low, high = f.args
    return (low, high) if f.op == "integral" else whole_ends(low, high, names)


@lru_cache(maxsize=4096)
def is_positive(f: Formula, names: frozenset[str]) -> bool:
    """Whether f is positive when these names are, with nothing else known.

    >>> from growthcheck.formula.tree import N
    >>> is_positive(call("ceil", 1 / N) + 2, N.names), is_positive(log(N), N.names)
    (True, False)
    """
    if f.op == "symbol":
        return f.value in names
    if f.op == "add":
        return all(is_positive(term, names) for term in f.args)
    if f.op == "product" and not is_endless(f):
        return all(is_positive(end, names) for end in f.args[1:]) and is_positive(
            f.args[0], names | {f.value}
        )
    return is_positive_by_shape(f, lambda part: is_positive(part, names))


def is_never_negative(f: Formula) -> bool:
    """Whether f is at least 0 wherever it has a value, with nothing known of its names."""
    match f.op, f.args:
        case "number", _:
            return bool(f.value >= 0)
        case (("add" | "mul" | "min"), args):
            return all(map(is_never_negative, args))
        case "max", args:
            return any(map(is_never_negative, args))
        case "pow", (base, k):
            return is_never_negative(base) or (is_whole(k) and k.value % 2 == 0)
    return f.op in ("abs", "exp")


def is_positive_by_shape(f: Formula, is_above_zero: Callable[[Formula], bool]) -> bool:
    """Whether f is positive, given that question's answer for its parts."""
    match f.op:
        case "number":
            return bool(f.value.numerator > 0)
        case "pi" | "euler" | "iterate":
            return True
        case "mul":
            return all(map(is_above_zero, f.args))
        case "pow":
            return is_above_zero(f.args[0])
    stretches = FUNCTIONS[f.op].signs(*f.args) if f.op in FUNCTIONS else ()
    gaps = ([b if a == ZERO else b - a for a, b in s.ascending] for s in stretches if s.side > 0)
    return any(all(map(is_above_zero, each)) for each in gaps)


def _side_on(judge: Judge, stretches: Sequence[Stretch], f: Formula) -> Sign:
    """The side of the first stretch in which the arguments of f are shown to stay."""
    for stretch in stretches:
        applies = not stretch.at_integers_only or all(map(judge.is_integer, f.args))
        if applies and all(judge.is_at_most(a, b) for a, b in stretch.ascending):
            return stretch.side
    return None


def direction(judge: Judge, f: Formula) -> Sign:
    """Whether the outermost function of f rises or falls where its arguments range."""
    return _side_on(judge, FUNCTIONS[f.op].trends(*f.args), f)


def sign_by_shape(judge: Judge, f: Formula) -> Sign:
    match f.op, f.args:
        case "add", terms:
            return common(map(judge.sign, terms))
        case "mul", factors:
            return product(map(judge.sign, factors))
        case "pow", (base, k):
            side = judge.sign(base)
            if is_whole(k) and k.value % 2 == 0 and (k.value > 0 or side):
                return 1
            # A power of zero is 0 or 1.
            return 1 if side in (0, 1) else side if is_whole(k) else None
        case "abs", _:
            return 1
        case "binomial", (top, _) if judge.is_integer(f):
            return 1 if judge.is_at_most(ZERO, top) else None
        case "kink", (_, _, *branches):
            return common(map(judge.sign, branches))
        case op, _ if op in BINDERS and (under := judge.inside(f)):
            inside, term = under
            if op == "product":
                return 1 if inside.sign(term) in (0, 1) else None
            return product([inside.sign(term), _orientation(judge, f)])
    if (function := FUNCTIONS.get(f.op)) is None:
        return None
    side = common(map(judge.sign, f.args)) if function.keeps_sign else None
    if side is None:
        side = _side_on(judge, function.signs(*f.args), f)
    return judge.sign(inner) if side is None and (inner := definition(f)) else side


def trend_by_shape(judge: Judge, f: Formula) -> Sign:
    """The trend of a formula that moves, wherever it has a value."""
    match f.op, f.args:
        case (("add" | "at_most" | "at_least"), parts):
            return common(map(judge.trend, parts))
        case "mul", factors:
            moving = ((g, factors[:i] + factors[i + 1 :]) for i, g in enumerate(factors) if judge.moves(g))
            return common(product([judge.trend(g), *map(judge.sign, others)]) for g, others in moving)
        case "pow", (base, k):
            return _trend_of_power(judge, base, k)
        case "binomial", (top, k):
            return _trend_of_binomial(judge, top, k)
        case "kink", (a, b, *branches):
            variable, jump = f.value
            switch = jump if judge.moves(variable) else None if judge.moves(a) or judge.moves(b) else 0
            return common([switch, *map(judge.trend, branches)])
        case op, _ if op in BINDERS and (under := judge.inside(f)):
            return _trend_of_binder(judge, f, *under)
    function = FUNCTIONS.get(f.op)
    if function is None or any(map(judge.moves, f.args[: function.orders])):
        return None
    if way := direction(judge, f):
        return product([way, common(map(judge.trend, f.args))])
    return judge.trend(inner) if (inner := definition(f)) else None


def _orientation(judge: Judge, f: Formula) -> Sign:
    """Only an integral can run backwards."""
    return 1 if f.op != "integral" or is_endless(f) else judge.sign(judge.difference(f.args[2], f.args[1]))


def _trend_of_binder(judge: Judge, f: Formula, inside: Judge, term: Formula) -> Sign:
    """It changes through what its ends take in, and through its terms."""
    _, first, last = f.args
    if f.op == "product" and inside.sign(term) not in (0, 1):
        return None
    lengthens = common([judge.trend(last), product([-1, judge.trend(first)])])
    gain = inside.sign(term - 1 if f.op == "product" else term)
    return common([product([lengthens, gain]), product([inside.trend(term), _orientation(judge, f)])])


def _trend_of_power(judge: Judge, base: Formula, k: Formula) -> Sign:
    side = judge.sign(base)
    if judge.moves(k):
        return judge.trend(k * log(base)) if side == 1 else None
    if side == 1:
        return product([judge.trend(base), judge.sign(k)])
    if side == -1 and is_whole(k):
        return product([judge.trend(base), judge.sign(k), 1 if k.value % 2 else -1])
    return None


def _trend_of_binomial(judge: Judge, top: Formula, k: Formula) -> Sign:
    """It rises with the number chosen and with the number left; and with k up to the middle of a row."""
    if not judge.is_at_most(ZERO, k):
        return None
    if not judge.moves(k):
        has_room = judge.is_at_most(ZERO if judge.is_integer(top) and judge.is_integer(k) else k - 1, top)
        return judge.trend(top) if has_room else None
    if not judge.is_at_most(k, top):
        return None
    if (both := common([judge.trend(k), judge.trend(judge.difference(top, k))])) is not None:
        return both
    return common([judge.trend(top), product([judge.trend(k), judge.sign(judge.difference(top, 2 * k))])])
