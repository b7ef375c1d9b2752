"""From a formula to its germ: one rule for each function of the language."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from math import factorial

from flint import fmpq

from growthcheck.asymptotics.constants import atoms
from growthcheck.asymptotics.constants.oracle import Oracle
from growthcheck.asymptotics.germs import elementary, envelope, periodic, special, transcendental
from growthcheck.asymptotics.germs.field import Field, N, Subsequence, iterate
from growthcheck.asymptotics.germs.leading import lead
from growthcheck.asymptotics.ring import ONE, ZERO, Element, lift, signum, total
from growthcheck.asymptotics.unknowns import Choice, ChoiceFromBelow
from growthcheck.asymptotics.work import Undecided, Undefined, Unsteady, spend
from growthcheck.formula import tree
from growthcheck.formula.closed_sums import separated
from growthcheck.formula.functions import definition, unfolded
from growthcheck.formula.inverses import first_with
from growthcheck.formula.shape import is_integer, is_positive, is_positive_by_shape
from growthcheck.formula.tree import Formula, Made, Unknown

LONGEST_PRODUCT = 32


class SeriesConstant(Made):
    """The sum of a convergent series, kept as a constant. Its value says whether it is surely positive."""


class Expander:
    """Germs under one oracle and on one subsequence. `real` names the parameters that may be negative."""

    def __init__(self, oracle: Oracle, along: Subsequence, real: frozenset[str]) -> None:
        self.field = Field(oracle, along)
        self.real = real
        self.whole = tree.N.names if along.modulus else frozenset()
        self._germs: dict[Formula, Element] = {tree.N: N}
        self._signs: dict[Formula, tuple[int, int]] = {}

    def germ(self, f: Formula) -> Element:
        """f as an exact element of the ring.

        >>> expander = Expander(Oracle(lambda _: True), Subsequence(), frozenset())
        >>> expander.germ(tree.log(tree.N**2) - 2 * tree.log(tree.N))
        0
        """
        found = self._germs.get(f)
        if found is None:
            spend(2)
            try:
                found = self._germs[f] = self._expanded(f)
            except Undecided as stop:
                stop.place = stop.place or (f if is_quotable(f) else None)
                if isinstance(stop, Undefined):
                    stop.affected += (f,)
                raise
        return found

    def _expanded(self, f: Formula) -> Element:
        return _RULES.get(f.op, _by_definition)(self, f)

    def is_integer(self, f: Formula) -> bool:
        return is_integer(f, self.whole)

    def is_positive(self, f: Formula) -> bool:
        """Whether f is above zero for all large n; found without expanding a product."""
        is_product = f.op in ("mul", "pow", "min", "factorial", "gamma")
        return (is_product and is_positive_by_shape(f, self.is_positive)) or self.signs(f)[0] > 0

    def log(self, f: Formula) -> Element:
        return self.germ(tree.log(f))

    def signs(self, f: Formula) -> tuple[int, int]:
        """The least and the greatest sign that f may take for large n."""
        found = self._signs.get(f)
        if found is None:
            found = self._signs[f] = self._found_signs(f)
        return found

    def _found_signs(self, f: Formula) -> tuple[int, int]:
        if f.op == "number":
            return (signum(f.value.numerator),) * 2
        if is_positive(f, tree.N.names) or (f.op == "binomial" and _is_stirling(self, f)):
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
            case "number":
                return bool(f.value.numerator > 0)
            case "mul" | "min" | "max":
                return all(map(self.has_log, f.args))
            case "pow" | "factorial" | "gamma":
                return self.has_log(f.args[0])
        least, most = self.signs(f)
        return least >= 0 and most > 0


def is_quotable(f: Formula) -> bool:
    """Whether f is all in the user's language."""
    return not any(isinstance(g, Made) or isinstance(g.value, Unknown) for g in tree.nodes(f))


def _by_definition(e: Expander, f: Formula) -> Element:
    if (inner := definition(f)) is None:
        raise Undecided(f"{f.op} has no expansion")
    return e.germ(inner)


def _number(_: Expander, f: Formula) -> Element:
    p, q = f.value.as_integer_ratio()
    return lift(p if q == 1 else fmpq(p, q))


def _symbol(e: Expander, f: Formula) -> Element:
    if isinstance(f.value, Choice):
        return (
            1 - e.field.wobble(f.value) if isinstance(f.value, ChoiceFromBelow) else e.field.wobble(f.value)
        )
    if not any(oracle.owns(f.value) for oracle in e.field.oracle.lineage()):
        raise Undecided("a free letter has no expansion")
    value = e.field.oracle.value(f.value)
    return atoms.parameter(f.value, real=f.value in e.real) if value is None else e.germ(value)


def _power(e: Expander, f: Formula) -> Element:
    base, exponent = f.args
    k = e.germ(exponent)
    if k.rational is not None:
        return envelope.power(e.field, e.germ(base), k.rational)
    least, most = (1, 1) if e.is_positive(base) else (0, 1) if e.has_log(base) else e.signs(base)
    # Under a negative exponent, a base that gives the power a value is not zero.
    if least > 0 or ((least, most) == (0, 1) and e.signs(exponent)[1] < 0):
        return envelope.exp(e.field, k * e.log(base))
    if least == most == 0:
        return _power_of_zero(e.signs(exponent))
    if least == 0:
        return _power_from_zero(e, base, exponent)
    whole = e.is_integer(exponent) or periodic.is_whole(e.field, k)
    if whole is False and most < 0:
        raise Undefined("a fractional power of a negative number is not real")
    if not whole:
        raise Undecided("a base may be negative where its exponent is not an integer")
    size = e.germ(tree.call("abs", base) ** exponent)
    if most > 0:
        return envelope.between(e.field, f, -size, size)
    return _alternating(e, exponent) * size


def _power_from_zero(e: Expander, base: Formula, exponent: Formula) -> Element:
    """A power whose base may be exactly zero, and so has no logarithm."""
    if e.signs(exponent) == (0, 0):
        return ONE
    if not e.is_positive(exponent):
        raise Unsteady
    k = e.germ(exponent)
    return envelope.rising_from_zero(
        e.field, ("power", k.key), lambda x: special.real_power(e.field, x, k), e.germ(base)
    )


def _power_of_zero(exponent: tuple[int, int]) -> Element:
    if exponent[1] < 0:
        raise Undefined("division by zero")
    if exponent[0] != exponent[1]:
        raise Undecided("the exponent of zero has no settled sign")
    return ZERO if exponent[0] else ONE


def _alternating(e: Expander, k: Formula) -> Element:
    """(−1)^k. The parity of ⌊x⌋ is that of the half of the unit interval in which x/2 lies."""
    if k.op in ("add", "mul") and e.is_integer(k) and not _is_polynomial(k):
        signs = [_alternating(e, part) for part in k.args]
        odd = [sign for sign in signs if sign.rational != -1]
        if k.op == "add":
            return elementary.multiply(e.field, signs)
        if any(sign.rational == 1 for sign in signs) or len(odd) < 2:
            return next((sign for sign in odd if sign.rational == 1), odd[0] if odd else -ONE)
    if k.op == "pow" and tree.is_whole(k.args[0]) and e.is_integer(k):
        return lift(1 - 2 * int(k.args[0].value % 2))
    if k.op == "factorial" and e.is_integer(k) and e.signs(k.args[0] - 2)[0] >= 0:
        return ONE
    if k.op in ("floor", "ceil") and periodic.is_dense(e.field, e.germ(k.args[0] / 2)):
        x = k.args[0] if k.op == "floor" else -k.args[0]
        half = e.germ(x / 2 - tree.call("floor", x / 2))
        return periodic.floor_of(e.field, half * 2) * -2 + 1
    return periodic.sine(e.field, e.germ(k) * atoms.PI, 1)


def _is_polynomial(f: Formula) -> bool:
    parts = (
        f.args[:1]
        if f.op == "pow" and tree.is_whole(f.args[1])
        else f.args
        if f.op in ("add", "mul")
        else None
    )
    return not f.args if parts is None else all(map(_is_polynomial, parts))


def _wave(e: Expander, f: Formula) -> Element:
    """Whole half turns, of which the germ would not show that they are whole, only change the sign."""
    (x,), quarter_turns = f.args, int(f.op == "cos")
    for c, part in separated(x, tree.N.value, frozenset()) if not _is_polynomial(x) else ():
        turns = e.germ(c / tree.PI).rational if is_quotable(c) else None
        if turns and turns.denominator == 1 and e.is_integer(part) and not _is_polynomial(part):
            k = part * int(turns)
            rest = periodic.sine(e.field, e.germ(x) - e.germ(k) * atoms.PI, quarter_turns)
            return rest * _alternating(e, k) if rest else ZERO
    return periodic.sine(e.field, e.germ(x), quarter_turns)


def _log(e: Expander, f: Formula) -> Element:
    """Products, powers and factorials are never formed under a logarithm."""
    (x,) = f.args
    match x.op, x.args:
        case "number", _ if x.value.numerator > 0:
            return atoms.log_rational(fmpq(*x.value.as_integer_ratio()))
        case "exp", (u,):
            return e.germ(u)
        case "mul", factors if e.has_log(x):
            return total([e.log(g) for g in factors])
        case "pow", (base, exponent) if e.has_log(x):
            return e.germ(exponent) * e.log(base)
        case (("min" | "max"), args) if e.has_log(x):
            return e.germ(tree.call(x.op, *map(tree.log, args)))
        case (("factorial" | "gamma"), (u,)) if e.has_log(x):
            return special.loggamma(e.field, e.germ(u) + int(x.op == "factorial"))
        case "binomial", _ if _is_stirling(e, x):
            return _log_binomial(e, *map(e.germ, x.args))
        case op, _ if op not in _RULES and (inner := definition(x)):
            return e.log(inner)
    return envelope.log(e.field, e.germ(x))


def _log_binomial(e: Expander, top: Element, k: Element) -> Element:
    """By Stirling's series. In the first half of a row, where it rises, a loosely bounded k is squeezed."""
    rises = (
        k.wobbles
        and not envelope.has_firm_lead(e.field, k)
        and envelope.signs(e.field, top - envelope.envelope(e.field, k)[1] * 2)[0] >= 0
    )

    def at(j: Element) -> Element:
        if rises and j is k:
            raise Unsteady
        whole, chosen, left = (special.loggamma(e.field, u + 1) for u in (top, j, top - j))
        return whole - chosen - left

    found = envelope.monotone(e.field, ("binomial", top.key), at, k) if rises else at(k)
    if found.parameters and not (found.scale or found.wobbles) and min(map(e.field.sign, (k, top - k))) >= 0:
        # No linear reasoning on the three logarithms would show that a binomial is at least 1.
        e.field.oracle.owner(found).restrict(found, frozenset((0, 1)))
    return found


def _short_side(e: Expander, f: Formula) -> int | None:
    """A small integer j for which the binomial f is binomial(top, j), a polynomial in its top."""
    top, k = map(e.germ, f.args)
    for j in (k.rational, (top - k).rational):
        if (
            j is not None
            and j.denominator == 1
            and j <= (LONGEST_PRODUCT if top.rational is None else special.LARGEST_EXACT)
        ):
            return int(j) if j == k.rational or e.signs(f.args[0])[0] >= 0 else None
    return None


def _is_stirling(e: Expander, f: Formula) -> bool:
    """Whether the binomial f is best seen as a quotient of gammas of positive arguments."""
    top, k = f.args
    return _short_side(e, f) is None and all(e.signs(u + 1)[0] > 0 for u in (top, k, top - k))


def _binomial(e: Expander, f: Formula) -> Element:
    top, k = f.args
    if (j := _short_side(e, f)) is not None:
        return special.falling_binomial(e.germ(top), j)
    if _is_stirling(e, f):
        return envelope.exp(e.field, e.log(f))
    if e.is_integer(f) and e.signs(top)[0] >= 0:
        if e.signs(k)[1] < 0 or e.signs(top - k)[1] < 0:
            return ZERO
        return envelope.between(e.field, f, ZERO, e.germ(2**top))
    if e.is_integer(k) and e.signs(k)[0] >= 0 and e.signs(top - k + 1)[1] <= 0 and e.signs(top)[1] < 0:
        return e.germ((-1) ** k * tree.call("binomial", k - top - 1, k))
    if e.signs(top - k + 1)[1] < 0 < e.signs(top + 1)[0]:
        if e.germ(top).scale:
            # What is left of the reflection formula below is a beta function, and at most this.
            bound = e.germ(1 / (top + 1))
            return envelope.between(e.field, f, -bound, bound)
        # 1/Γ by reflection, since it has zeros where Γ has poles.
        reciprocal = tree.call("gamma", k - top) * tree.call("sin", tree.PI * (k - top)) / tree.PI
        return e.germ(tree.call("factorial", top) / tree.call("factorial", k) * reciprocal)
    return e.germ(tree.call("factorial", top) / tree.call("factorial", k) / tree.call("factorial", top - k))


def _gamma(e: Expander, x: Formula) -> Element:
    """Γ(x), by Euler's reflection formula if x tends to −∞."""
    first = lead(e.field, e.germ(x)) if e.signs(x)[1] < 0 else None
    if first and e.field.compare(first.monomial) > 0:
        return e.germ(tree.PI / tree.call("sin", tree.PI * x) / tree.call("gamma", 1 - x))
    return special.gamma(e.field, e.germ(x))


def _floor(e: Expander, f: Formula) -> Element:
    """⌈x⌉ is −⌊−x⌋, and whole summands pass through both."""
    (x,) = f.args
    if f.op == "ceil" and (lower := _floor_before(e, x)):
        return e.germ(lower) + 1
    side = 1 if f.op == "floor" else -1
    terms = x.summands
    rest = total([e.germ(t) for t in terms if not e.is_integer(t)])
    return e.germ(x) - rest + periodic.floor_of(e.field, rest * side) * side if rest else e.germ(x)


def _floor_before(e: Expander, u: Formula) -> Formula | None:
    """⌊u(k − 1)⌋, which is ⌈u(k)⌉ − 1 for a root or logarithm u of a whole k = j + 1 > 1."""
    u = unfolded(u)
    k = next((g for g in tree.nodes(u) if g.op == "add" and g.args[-1] == tree.ONE and e.is_integer(g)), None)
    if k is None or not first_with(u, k, tree.ONE) or e.signs(k - 1)[0] <= 0:
        return None
    return tree.call("floor", tree.replaced(u, k, k - 1))


def _extremum(e: Expander, f: Formula) -> Element:
    side = 1 if f.op == "max" else -1
    return reduce(lambda a, b: envelope.maximum(e.field, a, b), [e.germ(x) * side for x in f.args]) * side


def _positive_argument(e: Expander, x: Formula) -> Element:
    least, most = e.signs(x)
    if most <= 0:
        raise Undefined("a gamma function's logarithm, or a harmonic number, is not real left of its pole")
    e.field.assumed |= least <= 0
    return e.germ(x)


def _polygamma(e: Expander, f: Formula) -> Element:
    if not tree.is_whole(f.args[0]) or not 0 <= f.args[0].value <= special.LARGEST_EXACT:
        raise Undecided("the order of polygamma must be a small natural number")
    k = int(f.args[0].value)
    return special.zeta(e.field, lift(k + 1), _positive_argument(e, f.args[1])) * (
        factorial(k) * (1 if k % 2 else -1)
    )


def _zeta(e: Expander, f: Formula) -> Element:
    if e.signs(f.args[0] - 1) == (0, 0):
        raise Undefined("the pole of zeta")
    return special.zeta(e.field, e.germ(f.args[0]), _positive_argument(e, f.args[1]))


def _kink(e: Expander, f: Formula) -> Element:
    a, b, then, otherwise = f.args
    least, most = e.signs(a - b)
    if least < 0 < most:
        raise Unsteady
    return e.germ(then if most <= 0 else otherwise)


def _sauer(e: Expander, f: Formula) -> Element:
    d, n = map(e.germ, f.args)
    if e.signs(f.args[0])[1] < 0:
        raise Undefined("the logarithm of a negative number is not real")

    def at(x: Element) -> Element:
        shattered = -envelope.maximum(e.field, -x, -n)
        return shattered * (1 + envelope.log(e.field, n) - envelope.log(e.field, shattered))

    return envelope.rising_from_zero(e.field, ("sauer", n.key), at, d)


def _of_germs(e: Expander, f: Formula) -> Element:
    return transcendental.RULES[f.op](e.field, *map(e.germ, f.args))


_RULES: dict[str, Callable[[Expander, Formula], Element]] = {
    "number": _number,
    "symbol": _symbol,
    "pi": lambda e, f: atoms.PI,
    "euler": lambda e, f: atoms.EULER,
    "add": lambda e, f: total([e.germ(x) for x in f.args]),
    "mul": lambda e, f: elementary.multiply(e.field, [e.germ(x) for x in f.args]),
    "pow": _power,
    "exp": lambda e, f: envelope.exp(e.field, e.germ(f.args[0])),
    "log": _log,
    "floor": _floor,
    "ceil": _floor,
    "min": _extremum,
    "max": _extremum,
    "abs": lambda e, f: envelope.absolute(e.field, e.germ(f.args[0])),
    "sin": _wave,
    "cos": _wave,
    "factorial": lambda e, f: _gamma(e, f.args[0] + 1),
    "gamma": lambda e, f: _gamma(e, f.args[0]),
    "loggamma": lambda e, f: special.loggamma(e.field, _positive_argument(e, f.args[0])),
    "binomial": _binomial,
    "harmonic": lambda e, f: atoms.EULER - special.zeta(e.field, ONE, _positive_argument(e, f.args[0] + 1)),
    "polygamma": _polygamma,
    "zeta": _zeta,
    "sauer": _sauer,
    **dict.fromkeys(transcendental.RULES, _of_germs),
    # The rest are the engine's own; no user can write them.
    "series": lambda e, f: atoms.constant("formula", value=f.args[0], positive=f.value) ** 1,
    "between": lambda e, f: envelope.between(e.field, f, *map(e.germ, f.args)),
    "iterate": lambda e, f: iterate(f.value).atom ** 1,
    "kink": _kink,
    "where_zero": lambda e, f: e.germ(f.args[2] if e.germ(f.args[0]) else f.args[1]),
}
