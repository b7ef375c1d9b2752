"""Formulas as immutable trees.

A formula stays as it was written: the constructors flatten sums and products and fold rational
arithmetic of modest size, and do nothing else. So `2^(32·7e9)` costs three nodes, and building a
formula takes microseconds. SymPy, which rewrites as it builds, is kept for the package's edge.

    op                                      args                  value
    number                                                        a Fraction
    symbol                                                        its name
    pi, euler, infinity
    add, mul                                two or more
    pow                                     base, exponent
    a name in `functions`                   its arguments
    sum, product, integral                  term, first, last     the name that it binds
    O, o, Theta, Omega, omega               the scale             a tag
    signed_O, signed_o                      the scale             a tag
    at_most                                 the bound, the least  a tag
    at_least                                the bound, the most   a tag
    fixed                                                         a tag

The tagged nodes stand for a sequence that is not given exactly; equal tags mean the same sequence.
They are *free*: every sequence that fits is meant. `fixed` is any constant in (0, 1).

The *binders* are sum, product and integral. The first two run over the whole numbers between their ends,
and are 0 and 1 if there are none. An integral runs over the reals, and changes sign with its direction.
Any `last` may be INFINITY, and the `first` of an integral may be -INFINITY.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple, Self, TypeAlias

FOLDED_BITS = 4096
CLASSES = frozenset({"O", "o", "Theta", "Omega", "omega", "signed_O", "signed_o"})
FREE = CLASSES | {"at_most", "at_least", "fixed"}
BINDERS = frozenset({"sum", "product", "integral"})
_NO_NAMES: frozenset[str] = frozenset()

Operand: TypeAlias = "Formula | Fraction | int"


class Formula:
    """A node, with the free `names` under it, its `size` as a tree and whether it `is_free`."""

    __slots__ = ("_hash", "args", "is_free", "names", "op", "size", "value")

    def __init__(self, op: str, args: tuple[Formula, ...] = (), value: Any = None) -> None:
        names, size, is_free = _NO_NAMES, 1, op in FREE
        for arg in args:
            if not arg.names <= names:
                names = names | arg.names if names else arg.names
            size += arg.size
            is_free = is_free or arg.is_free
        if op == "symbol":
            names = frozenset((value,))
        elif op in BINDERS:
            names = (args[0].names - {value}) | args[1].names | args[2].names
        self.op: str = op
        self.args: tuple[Formula, ...] = args
        self.value: Any = value
        self.names: frozenset[str] = names
        self.size: int = size
        self.is_free: bool = is_free
        self._hash: int = hash(value.as_integer_ratio() if op == "number" else (op, args, value))

    @property
    def summands(self) -> tuple[Formula, ...]:
        """Those of a sum; any other formula is its own only summand."""
        return self.args if self.op == "add" else (self,)

    @property
    def factors(self) -> tuple[Formula, ...]:
        """Those of a product; any other formula is its own only factor."""
        return self.args if self.op == "mul" else (self,)

    def holds(self, variable: Formula) -> bool:
        return variable.value in self.names

    def at(self, variable: Formula, value: Operand) -> Formula:
        """The formula with a value for one variable."""
        return substitute(self, {variable.value: lift(value)})

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Formula)
            and self._hash == other._hash
            and (self.op, self.args, self.value) == (other.op, other.args, other.value)
        )

    def __reduce__(self) -> tuple[type[Formula], tuple[str, tuple[Formula, ...], Any]]:
        return type(self), (self.op, self.args, self.value)

    def __repr__(self) -> str:
        if self.op == "number":
            # Decimal prints integers of any length, and int does not.
            return "/".join(str(Decimal(k)) for k in self.value.as_integer_ratio()).removesuffix("/1")
        if self.op == "symbol":
            return str(self.value)
        return f"{self.op}({', '.join(map(repr, self.args))})"

    def __add__(self, other: Operand) -> Formula:
        return add(self, lift(other))

    def __radd__(self, other: Operand) -> Formula:
        return add(lift(other), self)

    def __neg__(self) -> Formula:
        return number(-self.value) if self.op == "number" else mul(MINUS_ONE, self)

    def __sub__(self, other: Operand) -> Formula:
        return add(self, -lift(other))

    def __rsub__(self, other: Operand) -> Formula:
        return add(lift(other), -self)

    def __mul__(self, other: Operand) -> Formula:
        return mul(self, lift(other))

    def __rmul__(self, other: Operand) -> Formula:
        return mul(lift(other), self)

    def __truediv__(self, other: Operand) -> Formula:
        return mul(self, power(lift(other), MINUS_ONE))

    def __rtruediv__(self, other: Operand) -> Formula:
        return lift(other) / self

    def __pow__(self, other: Operand) -> Formula:
        return power(self, lift(other))

    def __rpow__(self, other: Operand) -> Formula:
        return power(lift(other), self)


class Made(Formula):
    """A node that only an engine makes. No user can write one, and none is shown to users."""


class Tag(NamedTuple):
    """The identity of a sequence that is not given exactly. One `per_index` was written under a binder."""

    source: str
    serial: int
    per_index: bool = False


class Unknown(str):
    """The name of something that an engine leaves open; its class says of what kind."""

    origin: Any

    def __new__(cls, letter: str, origin: Any = None) -> Self:
        # No text is read as a name with this sign in it.
        name = super().__new__(cls, letter if origin is None else f"{letter}#{origin}")
        name.origin = origin
        return name


def number(value: Fraction | int) -> Formula:
    return _integer(value) if isinstance(value, int) else Formula("number", (), value)


@lru_cache(maxsize=256)
def _integer(k: int) -> Formula:
    return Formula("number", (), Fraction(k))


def symbol(name: str) -> Formula:
    return Formula("symbol", (), name)


def lift(x: Operand) -> Formula:
    return x if isinstance(x, Formula) else number(x)


ZERO, ONE, TWO, MINUS_ONE, HALF = number(0), number(1), number(2), number(-1), number(Fraction(1, 2))
PI, EULER, INFINITY = Formula("pi"), Formula("euler"), Formula("infinity")
E = Formula("exp", (ONE,))
N, MODEL = symbol("n"), symbol("m")
"""The variable that tends to infinity, and the index of the models."""
NATURALS = N.names | MODEL.names
FREE_COMPARATOR = symbol("m_n")
"""The free letter that answers call m. The engines must not take it for the index of the models."""


def _operands(op: str, args: tuple[Formula, ...]) -> tuple[list[Formula], list[Formula]]:
    """The numbers and the other operands of an associative operation, flattened."""
    numbers: list[Formula] = []
    others: list[Formula] = []
    for arg in args:
        for operand in arg.args if arg.op == op else (arg,):
            (numbers if operand.op == "number" else others).append(operand)
    return numbers, others


def add(*terms: Formula) -> Formula:
    """A flat sum, with its rational term last."""
    numbers, others = _operands("add", terms)
    if len(numbers) > 1:
        numbers = [number(sum(term.value for term in numbers))]
    if numbers and numbers[0].value:
        others += numbers
    return Formula("add", tuple(others)) if len(others) > 1 else others[0] if others else ZERO


def mul(*factors: Formula) -> Formula:
    """A flat product, with its rational factor first. `0·x` stays, since x may be undefined."""
    if len(factors) == 2 and factors[1].op not in ("mul", "number") and factors[0].op != "mul":
        return factors[1] if factors[0].op == "number" and factors[0].value == 1 else Formula("mul", factors)
    numbers, others = _operands("mul", factors)
    while (
        len(numbers) > 1
        and height_bits(numbers[-1].value) + height_bits(numbers[-2].value) <= 4 * FOLDED_BITS
    ):
        numbers.append(number(numbers.pop().value * numbers.pop().value))
    others[:0] = [factor for factor in numbers if factor.value != 1]
    return Formula("mul", tuple(others)) if len(others) > 1 else others[0] if others else ONE


def upper_bound(f: Formula) -> Formula:
    """X for an input that is given as `<= X`; any other is its own bound."""
    return f.args[0] if f.op == "at_most" else f


def height_bits(value: Fraction) -> int:
    """The length of the numerator or of the denominator, whichever is longer."""
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def is_whole(f: Formula) -> bool:
    """Whether f is a literal integer."""
    return f.op == "number" and f.value.denominator == 1


def power(base: Formula, exponent: Formula) -> Formula:
    if exponent.op == "number" and exponent.value == 1:
        return base
    if base.op == "exp" and base == E:
        return exp(exponent)
    if base.op == "number" and base.value == 1 and exponent.op == "number":
        return base
    if base.op == "number" and is_whole(exponent) and (base.value or exponent.value >= 0):
        k = exponent.value.numerator
        if k == -1 or abs(k) * height_bits(base.value) <= FOLDED_BITS:
            return number(base.value**k)
    return Formula("pow", (base, exponent))


def call(op: str, *args: Operand) -> Formula:
    """The function named `op`, unevaluated."""
    return Formula(op, tuple(map(lift, args)))


def exp(x: Formula) -> Formula:
    return Formula("exp", (x,))


def log(x: Formula) -> Formula:
    return Formula("log", (x,))


def sqrt(x: Formula) -> Formula:
    return power(x, HALF)


def rebuild(f: Formula, args: tuple[Formula, ...]) -> Formula:
    """The node f with other arguments."""
    if args == f.args:
        return f
    constructor = _CONSTRUCTORS.get(f.op)
    return constructor(*args) if constructor else type(f)(f.op, args, f.value)


_CONSTRUCTORS: dict[str, Callable[..., Formula]] = {"add": add, "mul": mul, "pow": power}


def substitute(f: Formula, values: Mapping[str, Formula]) -> Formula:
    """f with free names replaced, all at once. A bound name is never captured.

    >>> substitute(MODEL * log(N), {"m": sqrt(N)})
    mul(pow(n, 1/2), log(n))
    """
    if f.names.isdisjoint(values):
        return f
    if f.op == "symbol":
        return values[f.value]
    if f.op not in BINDERS:
        return rebuild(f, tuple([substitute(arg, values) for arg in f.args]))
    term, first, last = f.args
    inner = {name: value for name, value in values.items() if name != f.value and name in term.names}
    index = f.value
    while any(index in value.names for value in inner.values()) or index in term.names - {f.value}:
        index += "_"
    term = substitute(term, {**inner, f.value: symbol(index)})
    return Formula(f.op, (term, substitute(first, values), substitute(last, values)), index)


def with_own_index(f: Formula, taken: frozenset[str] = _NO_NAMES) -> Formula:
    """A binder whose index is neither n, nor a name in its ends, nor `taken`."""
    term, first, last = f.args
    index = f.value
    while index in f.names | N.names | taken or index in term.names - {f.value}:
        index += "_"
    return Formula(f.op, (substitute(term, {f.value: symbol(index)}), first, last), index)


def is_endless(f: Formula) -> bool:
    """Whether f is a binder with an infinite end."""
    return f.op in BINDERS and (f.args[2] == INFINITY or f.args[1] == -INFINITY)


def is_finite_sum(f: Formula) -> bool:
    return f.op == "sum" and not is_endless(f)


def transform(f: Formula, rule: Callable[[Formula], Formula]) -> Formula:
    """f with the rule applied to every node, leaves first."""
    return rule(rebuild(f, tuple([transform(arg, rule) for arg in f.args])))


@lru_cache(maxsize=256)
def difference(a: Formula, b: Formula) -> Formula:
    """a − b, without the terms that they share."""
    left, right = (Counter(f.summands) for f in (a, b))
    return add(*(left - right).elements(), *(-term for term in (right - left).elements()))


def replaced(f: Formula, old: Formula, new: Formula) -> Formula:
    """f with every occurrence of one part changed for another."""
    if f.size <= old.size:
        return new if f == old else f
    return rebuild(f, tuple([replaced(arg, old, new) for arg in f.args]))


def nodes(f: Formula) -> Iterator[Formula]:
    """Every node of f, parents first."""
    stack = [f]
    while stack:
        node = stack.pop()
        yield node
        stack.extend(reversed(node.args))
