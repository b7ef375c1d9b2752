"""What is declared of a function, once, for the reader, the printers and both engines."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any, NamedTuple

from growthcheck.formula.tree import Formula, Operand, lift

MANY = 10**6
CALLED = r"\mathopen{{}}\left({all}\right)"
"""The arguments of a function in LaTeX. In a template, {0}, {1}, … are the single ones."""


class Stretch(NamedTuple):
    """Where a function has a sign, or a trend: where each `ascending` pair is in order."""

    side: int
    ascending: tuple[tuple[Formula, Formula], ...]
    at_integers_only: bool


def on(side: int, *pairs: tuple[Operand, Operand], at_integers_only: bool = False) -> Stretch:
    return Stretch(side, tuple((lift(a), lift(b)) for a, b in pairs), at_integers_only)


class Whole(Enum):
    """At which arguments a function has whole values."""

    NOWHERE = "not as a rule"
    AT_NATURALS = "at positive integers"
    AT_INTEGERS = "at all integers"
    ALWAYS = "everywhere"


Stretches = Callable[..., Sequence[Stretch]]


def _nowhere(*_: Formula) -> Sequence[Stretch]:
    return ()


def always_rising(*_: Formula) -> Sequence[Stretch]:
    return (on(1),)


def sign_of_argument(x: Formula) -> Sequence[Stretch]:
    return on(1, (0, x)), on(-1, (x, 0))


@dataclass(frozen=True)
class Function:
    """Each callable takes the function's arguments. All but the name may be left out.

    Reading: the words in `spellings`; its `arity`, least and most; and whether it `may_be_bare`, as in log n.
    The bare argument of a `trigonometric` one, circular, hyperbolic or inverse, may run on, as in sin π n.
    Writing: its name in `sympy` and in JSON, and templates for `text` and `latex` or a `postfix`
    mark. One without a SymPy name is an abbreviation, and is written as its definition.

    An engine that has no rule for it works from its `definition`. So does everything else that is not
    declared: the `slope` in the last argument, its `logarithm` taken apart, and the `domain`, a formula that
    is positive only where the function has a value. The first `orders` arguments are constants.
    `arb` is the method of FLINT's balls that gives its value, if its expansion rule keeps that as a constant.

    `trends` and `signs` are weak on closed stretches, and signs are strict inside them. One that `keeps_sign`
    has any weak sign that all its arguments share.
    """

    name: str
    spellings: str = ""
    arity: tuple[int, int] = (1, 1)
    may_be_bare: bool = False
    trigonometric: bool = False
    sympy: str = ""
    text: str = ""
    latex: str = ""
    postfix: str = ""
    definition: Callable[..., Formula] | None = None
    slope: Callable[..., Formula] | None = None
    logarithm: Callable[..., Formula] | None = None
    domain: Callable[..., Formula] | None = None
    orders: int = 0
    arb: str = ""
    trends: Stretches = _nowhere
    signs: Stretches = _nowhere
    keeps_sign: bool = False
    whole: Whole = Whole.NOWHERE


def like_sine(name: str, spellings: str, command: str, **facts: Any) -> Function:
    """A function that is read and written as sin is, with this LaTeX command."""
    latex = command + r"\left({0}\right)"
    return Function(name, spellings, may_be_bare=True, trigonometric=True, sympy=name, latex=latex, **facts)
