"""From a formula to its germ: one rule for each function of the language."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from math import factorial
from typing import TypeVar

from flint import fmpq

from growthcheck.asymptotics.bounds import is_choice, is_from_below
from growthcheck.asymptotics.constants import atoms
from growthcheck.asymptotics.constants.oracle import Oracle
from growthcheck.asymptotics.germs import elementary, envelope, periodic, special
from growthcheck.asymptotics.germs.field import Field, N, Subsequence, iterate
from growthcheck.asymptotics.germs.leading import lead
from growthcheck.asymptotics.ring import ONE, ZERO, Element, lift, total
from growthcheck.asymptotics.work import Undecided, Undefined, Unsteady, derived, spend
from growthcheck.formula import tree
from growthcheck.formula.calculus import is_integer, is_positive
from growthcheck.formula.tree import Formula

LONGEST_PRODUCT = 32
PLACEHOLDER = tree.symbol("·")

T = TypeVar("T")
Summation = Callable[["World", Formula], Formula]


def rising(function: Formula, argument: Formula) -> Formula:
    """A function of `PLACEHOLDER` that rises from 0 on [0, ∞), at a non-negative argument."""
    return Formula("rising", (function, argument))


def unfolded(f: Formula) -> Formula:
    """f without what `rising` says of it."""
    return tree.transform(
        f, lambda g: tree.substitute(g.args[0], {"·": g.args[1]}) if g.op == "rising" else g
    )


class World:
    """Germs under one oracle and on one subsequence. `real` names the parameters that may be negative."""

    def __init__(
        self, oracle: Oracle, along: Subsequence, real: frozenset[str], summation: Summation
    ) -> None:
        self.field = Field(oracle, along)
        self.real, self.summation = real, summation
        self.whole = tree.N.names if along.modulus else frozenset()
        self._germs: dict[Formula, Element] = {tree.N: N}

    def germ(self, f: Formula) -> Element:
        found = self._germs.get(f)
        if found is None:
            spend(2)
            try:
                found = self._germs[f] = _RULES.get(f.op, _outside)(self, f)
            except Undecided as stop:
                stop.place = stop.place or (f if is_quotable(f) else None)
                if isinstance(stop, Undefined):
                    stop.affected += (f,)
                raise
        return found

    def is_integer(self, f: Formula) -> bool:
        return is_integer(f, self.whole)

    def is_positive(self, f: Formula) -> bool:
        """Whether f is above zero for all large n; found without expanding a product."""
        match f.op:
            case "mul" | "min":
                return all(map(self.is_positive, f.args))
            case "pow" | "factorial" | "gamma" if self.is_positive(f.args[0]):
                return True
            case "sum":
                return self.of_sum(self.is_positive, f)
        return self.signs(f)[0] > 0

    def of_sum(self, question: Callable[[Formula], T], f: Formula) -> T:
        """The answer for a sum, from the formula that replaces it."""
        try:
            replacement = self.summation(self, f)
        except Undefined as error:
            error.affected += (f,)
            raise
        with derived():
            return question(replacement)

    def log(self, f: Formula) -> Element:
        return self.germ(tree.log(f))

    def signs(self, f: Formula) -> tuple[int, int]:
        """The least and the greatest sign that f may take for large n."""
        if is_positive(f, _N_ONLY) or (f.op == "binomial" and _is_stirling(self, f)):
            return 1, 1
        if (
            f.op == "mul"
            and any(g.op == "binomial" for g in f.args)
            and all(self.signs(g) == (1, 1) for g in f.args)
        ):
            return 1, 1
        return envelope.signs(self.field, self.germ(f))

    def has_log(self, f: Formula) -> bool:
        """Whether f is never negative, nor always zero; found without expanding a product."""
        match f.op:
            case "mul" | "min" | "max":
                return all(map(self.has_log, f.args))
            case "pow" | "factorial" | "gamma":
                return self.has_log(f.args[0])
            case "sum":
                return self.of_sum(self.has_log, f)
        least, most = self.signs(f)
        return least >= 0 and most > 0


_N_ONLY = frozenset("n")


def is_quotable(f: Formula) -> bool:
    """Whether f is all in the user's language."""
    own = ("iterate", "between", "rising", "kink", "germ", "where_zero")
    return not any("#" in name for name in f.names) and not any(g.op in own for g in tree.nodes(f))


def _outside(_: World, f: Formula) -> Element:
    raise Undecided(f"{f.op} has no expansion")


def _number(_: World, f: Formula) -> Element:
    p, q = f.value.as_integer_ratio()
    return lift(p if q == 1 else fmpq(p, q))


def _symbol(w: World, f: Formula) -> Element:
    if is_choice(f.value):
        return 1 - w.field.wobble(f.value) if is_from_below(f.value) else w.field.wobble(f.value)
    value = w.field.oracle.value(f.value)
    return atoms.parameter(f.value, real=f.value in w.real) if value is None else w.germ(value)


def _power(w: World, f: Formula) -> Element:
    base, exponent = f.args
    k = w.germ(exponent)
    if k.rational is not None:
        return envelope.power(w.field, w.germ(base), k.rational)
    least, most = (1, 1) if w.is_positive(base) else (0, 1) if w.has_log(base) else w.signs(base)
    # Under a negative exponent, a base that gives the power a value is not zero.
    if least > 0 or ((least, most) == (0, 1) and w.signs(exponent)[1] < 0):
        return envelope.exp(w.field, k * w.log(base))
    if least == most == 0:
        return _power_of_zero(w.signs(exponent))
    if least == 0:
        return _power_from_zero(w, base, exponent)
    whole = w.is_integer(exponent) or periodic.is_whole(w.field, k)
    if whole is False and most < 0:
        raise Undefined("a fractional power of a negative number is not real")
    if not whole:
        raise Undecided("a base may be negative where its exponent is not an integer")
    size = w.germ(tree.call("abs", base) ** exponent)
    if most > 0:
        return envelope.between(w.field, f, -size, size)
    return _alternating(w, exponent) * size


def _power_from_zero(w: World, base: Formula, exponent: Formula) -> Element:
    """A power whose base may be exactly zero, and so has no logarithm."""
    if w.signs(exponent) == (0, 0):
        return ONE
    if not w.is_positive(exponent):
        raise Unsteady
    k = w.germ(exponent)

    def at(x: Element) -> Element:
        if not envelope.has_firm_lead(w.field, x):
            raise Unsteady
        return special.real_power(w.field, x, k) if lead(w.field, x) else ZERO

    return envelope.monotone(w.field, ("power", k.key), at, w.germ(base), ZERO)


def _power_of_zero(exponent: tuple[int, int]) -> Element:
    if exponent[1] < 0:
        raise Undefined("division by zero")
    if exponent[0] != exponent[1]:
        raise Undecided("the exponent of zero has no settled sign")
    return ZERO if exponent[0] else ONE


def _alternating(w: World, k: Formula) -> Element:
    """(−1)^k. The parity of ⌊x⌋ is that of the half of the unit interval in which x/2 lies."""
    if k.op == "pow" and tree.is_whole(k.args[0]) and w.is_integer(k):
        return lift(1 - 2 * int(k.args[0].value % 2))
    if k.op == "factorial" and w.is_integer(k) and w.signs(k.args[0] - 2)[0] >= 0:
        return ONE
    if k.op in ("floor", "ceil") and periodic.is_dense(w.field, w.germ(k.args[0] / 2)):
        x = k.args[0] if k.op == "floor" else -k.args[0]
        half = w.germ(x / 2 - tree.call("floor", x / 2))
        return periodic.floor_of(w.field, half * 2) * -2 + 1
    return periodic.alternating(w.field, w.germ(k))


def _log(w: World, f: Formula) -> Element:
    """Products, powers and factorials are never formed under a logarithm."""
    (x,) = f.args
    match x.op, x.args:
        case "exp", (u,):
            return w.germ(u)
        case "mul", factors if w.has_log(x):
            return total([w.log(g) for g in factors])
        case "pow", (base, exponent) if w.has_log(x):
            return w.germ(exponent) * w.log(base)
        case (("min" | "max"), args) if w.has_log(x):
            return w.germ(tree.call(x.op, *map(tree.log, args)))
        case (("factorial" | "gamma"), (u,)) if w.has_log(x):
            return special.loggamma(w.field, w.germ(u) + int(x.op == "factorial"))
        case "binomial", _ if _is_stirling(w, x):
            return _log_binomial(w, *map(w.germ, x.args))
        case "sum", _:
            return w.of_sum(w.log, x)
    return envelope.log(w.field, w.germ(x))


def _log_binomial(w: World, top: Element, k: Element) -> Element:
    """By Stirling's series. In the first half of a row, where it rises, a loosely bounded k is squeezed."""
    rises = (
        k.wobbles and not envelope.has_firm_lead(w.field, k) and envelope.signs(w.field, top - k * 2)[0] >= 0
    )

    def at(j: Element) -> Element:
        if rises and j is k:
            raise Unsteady
        whole, chosen, left = (special.loggamma(w.field, u + 1) for u in (top, j, top - j))
        return whole - chosen - left

    found = envelope.monotone(w.field, ("binomial", top.key), at, k) if rises else at(k)
    if found.parameters and not (found.scale or found.wobbles) and min(map(w.field.sign, (k, top - k))) >= 0:
        # No linear reasoning on the three logarithms would show that a binomial is at least 1.
        w.field.oracle.owner(found).restrict(found, frozenset((0, 1)))
    return found


def _short_side(w: World, f: Formula) -> int | None:
    """A small integer j for which the binomial f is binomial(top, j), a polynomial in its top."""
    top, k = map(w.germ, f.args)
    for j in (k.rational, (top - k).rational):
        if (
            j is not None
            and j.denominator == 1
            and j <= (LONGEST_PRODUCT if top.rational is None else special.LARGEST_EXACT)
        ):
            return int(j) if j == k.rational or w.signs(f.args[0])[0] >= 0 else None
    return None


def _is_stirling(w: World, f: Formula) -> bool:
    """Whether the binomial f is best seen as a quotient of gammas of positive arguments."""
    top, k = f.args
    return _short_side(w, f) is None and all(w.signs(u + 1)[0] > 0 for u in (top, k, top - k))


def _binomial(w: World, f: Formula) -> Element:
    top, k = f.args
    if (j := _short_side(w, f)) is not None:
        return special.falling_binomial(w.germ(top), j)
    if _is_stirling(w, f):
        return envelope.exp(w.field, w.log(f))
    if w.is_integer(f) and w.signs(top)[0] >= 0:
        if w.signs(k)[1] < 0 or w.signs(top - k)[1] < 0:
            return ZERO
        return envelope.between(w.field, f, ZERO, w.germ(2**top))
    if w.is_integer(k) and w.signs(k)[0] >= 0 and w.signs(top - k + 1)[1] <= 0 and w.signs(top)[1] < 0:
        return w.germ((-1) ** k * tree.call("binomial", k - top - 1, k))
    if w.signs(top - k + 1)[1] < 0 < w.signs(top + 1)[0]:
        if w.germ(top).scale:
            # What is left of the reflection formula below is a beta function, and at most this.
            bound = w.germ(1 / (top + 1))
            return envelope.between(w.field, f, -bound, bound)
        # 1/Γ by reflection, since it has zeros where Γ has poles.
        reciprocal = tree.call("gamma", k - top) * tree.call("sin", tree.PI * (k - top)) / tree.PI
        return w.germ(tree.call("factorial", top) / tree.call("factorial", k) * reciprocal)
    return w.germ(tree.call("factorial", top) / tree.call("factorial", k) / tree.call("factorial", top - k))


def _gamma(w: World, x: Formula) -> Element:
    """Γ(x), by Euler's reflection formula if x tends to −∞."""
    first = lead(w.field, w.germ(x)) if w.signs(x)[1] < 0 else None
    if first and w.field.compare(first.monomial) > 0:
        return w.germ(tree.PI / tree.call("sin", tree.PI * x) / tree.call("gamma", 1 - x))
    return special.gamma(w.field, w.germ(x))


def _floor(w: World, f: Formula) -> Element:
    """⌈x⌉ is −⌊−x⌋, and whole summands pass through both."""
    (x,) = f.args
    side = 1 if f.op == "floor" else -1
    terms = x.args if x.op == "add" else (x,)
    rest = total([w.germ(t) for t in terms if not w.is_integer(t)])
    return w.germ(x) - rest + periodic.floor_of(w.field, rest * side) * side if rest else w.germ(x)


def _extremum(w: World, f: Formula) -> Element:
    side = 1 if f.op == "max" else -1
    return reduce(lambda a, b: envelope.maximum(w.field, a, b), [w.germ(x) * side for x in f.args]) * side


def _positive_argument(w: World, x: Formula) -> Element:
    least, most = w.signs(x)
    if most <= 0:
        raise Undefined("a gamma function's logarithm, or a harmonic number, is not real left of its pole")
    w.field.assumed |= least <= 0
    return w.germ(x)


def _polygamma(w: World, f: Formula) -> Element:
    if not tree.is_whole(f.args[0]) or not 0 <= f.args[0].value <= special.LARGEST_EXACT:
        raise Undecided("the order of polygamma must be a small natural number")
    k = int(f.args[0].value)
    return special.zeta(w.field, lift(k + 1), _positive_argument(w, f.args[1])) * (
        factorial(k) * (1 if k % 2 else -1)
    )


def _zeta(w: World, f: Formula) -> Element:
    if w.signs(f.args[0] - 1) == (0, 0):
        raise Undefined("the pole of zeta")
    return special.zeta(w.field, w.germ(f.args[0]), _positive_argument(w, f.args[1]))


def _kink(w: World, f: Formula) -> Element:
    a, b, then, otherwise = f.args
    least, most = w.signs(a - b)
    if least < 0 < most:
        raise Unsteady
    return w.germ(then if most <= 0 else otherwise)


def _rising(w: World, f: Formula) -> Element:
    function, argument = f.args

    def at(x: Element) -> Element:
        if not envelope.has_firm_lead(w.field, x):
            raise Unsteady
        return w.germ(tree.substitute(function, {"·": Formula("germ", (), x)})) if lead(w.field, x) else ZERO

    return envelope.monotone(w.field, function, at, w.germ(argument), ZERO)


_RULES: dict[str, Callable[[World, Formula], Element]] = {
    "number": _number,
    "symbol": _symbol,
    "pi": lambda w, f: atoms.PI,
    "euler": lambda w, f: atoms.EULER,
    "add": lambda w, f: total([w.germ(x) for x in f.args]),
    "mul": lambda w, f: elementary.multiply(w.field, [w.germ(x) for x in f.args]),
    "pow": _power,
    "exp": lambda w, f: envelope.exp(w.field, w.germ(f.args[0])),
    "log": _log,
    "floor": _floor,
    "ceil": _floor,
    "min": _extremum,
    "max": _extremum,
    "abs": lambda w, f: envelope.absolute(w.field, w.germ(f.args[0])),
    "sin": lambda w, f: periodic.sine(w.field, w.germ(f.args[0]), 0),
    "cos": lambda w, f: periodic.sine(w.field, w.germ(f.args[0]), 1),
    "factorial": lambda w, f: _gamma(w, f.args[0] + 1),
    "gamma": lambda w, f: _gamma(w, f.args[0]),
    "loggamma": lambda w, f: special.loggamma(w.field, _positive_argument(w, f.args[0])),
    "binomial": _binomial,
    "harmonic": lambda w, f: atoms.EULER - special.zeta(w.field, ONE, _positive_argument(w, f.args[0] + 1)),
    "polygamma": _polygamma,
    "zeta": _zeta,
    "sum": lambda w, f: w.of_sum(w.germ, f),
    # The rest are the engine's own; no user can write them.
    "series": lambda w, f: atoms.constant("formula", value=f.args[0], positive=f.value) ** 1,
    "between": lambda w, f: envelope.between(w.field, f, *map(w.germ, f.args)),
    "iterate": lambda w, f: iterate(f.value).atom ** 1,
    "germ": lambda w, f: f.value,
    "kink": _kink,
    "where_zero": lambda w, f: w.germ(f.args[2] if w.germ(f.args[0]) else f.args[1]),
    "rising": _rising,
}
