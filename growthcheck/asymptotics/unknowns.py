"""Sequences that are only bounded, written out in terms that the engine can expand.

Three kinds of unknown suffice. A *choice* θ is any sequence in [0, 1], and is 1 where the bound is
attained. A *hidden constant* C is any positive number. `SLOW` and `FAST` tend to infinity more slowly,
and faster, than anything else in sight: every null sequence is below 1/SLOW for some such function, and
every sequence below FAST. So o(f) is θ·f/SLOW, and Ω(f) is C·f + (1 − θ)·FAST.
"""

from collections.abc import Hashable, Iterator, Sequence
from itertools import product

from growthcheck.asymptotics.readback import FAR, Iterate, iterate
from growthcheck.formula.shape import is_positive
from growthcheck.formula.tree import (
    FREE,
    HALF,
    INFINITY,
    NATURALS,
    ONE,
    ZERO,
    Formula,
    Made,
    N,
    Unknown,
    call,
    exp,
    log,
    nodes,
    rebuild,
    substitute,
    symbol,
)

SLOW, FAST = iterate(-FAR), iterate(FAR)
MOST_VARIED_CHOICES = 4


class Choice(Unknown):
    """Any sequence in [0, 1]."""


class ChoiceFromBelow(Choice):
    """One that occurs as 1 − θ. Products of ranges are tight only if that is the bounded symbol."""


class HiddenConstant(Unknown):
    """Any positive number."""


class ImpliedConstant(HiddenConstant):
    """One that a lemma hides. It is one particular number, so no choice of it is a witness."""


class Between(Made):
    """One particular sequence, of which only two ends are known. Its value is what it stands for."""


class WhereZero(Made):
    """(test, then, otherwise): always the last, and known better, as `then`, once the test is plainly 0."""


def between(low: Formula, high: Formula, identity: Hashable) -> Formula:
    """One particular sequence, known only to lie between two others."""
    return low if low == high else Between("between", (low, high), identity)


def implied_constants(identity: Hashable) -> tuple[Formula, Formula]:
    """Two positive numbers c < C that are not known."""
    c, gap = (symbol(ImpliedConstant(letter, f"{identity!r}")) for letter in ("c", "c′"))
    return c, c + gap


def where_zero(test: Formula, then: Formula, otherwise: Formula) -> Formula:
    return WhereZero("where_zero", (test, then, otherwise))


def is_per_index(name: str) -> bool:
    """Whether a choice is made anew for each term of a sum."""
    return isinstance(name, Choice) and bool(name.origin.per_index)


def is_hidden(name: str) -> bool:
    return isinstance(name, HiddenConstant)


def choices(*formulas: Formula) -> list[str]:
    return sorted({name for f in formulas for name in f.names if isinstance(name, Choice)})


def varies(f: Formula) -> bool:
    """Whether an explicit formula stands for more than one sequence."""
    return any(type(name) is HiddenConstant or isinstance(name, Choice) for name in f.names)


def is_constant(f: Formula) -> bool:
    """Whether f is the same at every n. A sequence without a formula does not show the letter n."""
    is_nameless = any(isinstance(g, Iterate | Between) for g in nodes(f))
    return not (is_nameless or f.holds(N) or choices(f))


def is_definite(f: Formula) -> bool:
    """Whether f is free of the functions that are only known to be very slow or very fast."""
    return not any(isinstance(g, Iterate) for g in nodes(f))


def explicit(f: Formula) -> Formula:
    """f with its bounds and O-terms written out."""
    if not f.is_free:
        return f
    f = rebuild(f, tuple(map(explicit, f.args)))
    if f.op not in FREE:
        return f
    kind = ChoiceFromBelow if f.op in ("at_least", "Omega", "omega") else Choice
    C, theta = symbol(HiddenConstant("C", f.value)), symbol(kind("θ", f.value))
    match f.op, f.args:
        case "fixed", _:
            return exp(-C)
        case "at_most", (bound, least):
            return exp(theta * log(bound)) if least == ONE else theta * bound
        case "at_least", (bound, most):
            return bound + (1 - theta) * (FAST if most == INFINITY else most - bound)
    positive = frozenset() if f.value.per_index else NATURALS
    scale = f.args[0] if is_positive(f.args[0], positive) else call("abs", f.args[0])
    if f.op in ("Omega", "omega"):
        return (C if f.op == "Omega" else SLOW) * scale + (1 - theta) * FAST
    factor = {
        "O": C * theta,
        "o": theta / SLOW,
        "signed_O": C * (2 * theta - 1),
        "signed_o": (2 * theta - 1) / SLOW,
        "Theta": C + theta * symbol(HiddenConstant("C′", f.value)),
    }
    return factor[f.op] * scale


def attained(f: Formula) -> Formula:
    """An explicit formula with every bound attained."""
    return substitute(f, dict.fromkeys(choices(f), ONE))


def ends(names: Sequence[str], least: Formula) -> Iterator[dict[str, Formula]]:
    """Settings of the choices to 1 or to the least value: all, or for many choices the two uniform ones."""
    if len(names) > MOST_VARIED_CHOICES:
        return (dict.fromkeys(names, value) for value in (ONE, least))
    return (dict(zip(names, values, strict=True)) for values in product((ONE, least), repeat=len(names)))


def corners(*formulas: Formula) -> Iterator[tuple[Formula, ...]]:
    """The formulas under choices near their ends, at their ends, and inside. Not all need be valid."""
    names = choices(*formulas)
    inner = [dict.fromkeys(names, value) for value in (HALF, 1 - 1 / log(N))]
    for values in [*ends(names, 1 / FAST), *list(ends(names, ZERO))[1:], *inner] if names else ():
        yield tuple(substitute(f, values) for f in formulas)
