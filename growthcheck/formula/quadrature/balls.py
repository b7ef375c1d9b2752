"""A formula as a function of one name, on complex balls.

On a real ball a finite result encloses the values, and proves that the formula has real ones throughout.
If it is asked to be `analytic`, a finite result also proves that these values extend to a holomorphic
function on the ball, and encloses that. So a cut, a kink or a step in the ball gives nan.
"""

from collections.abc import Callable, Mapping
from functools import reduce
from math import prod
from operator import add, mul

from flint import acb, arb, fmpq

from growthcheck.formula.functions import definition
from growthcheck.formula.quadrature.effort import NotEnclosed, Number
from growthcheck.formula.shape import is_never_negative
from growthcheck.formula.tree import BINDERS, MINUS_ONE, ZERO, Formula, is_whole

OnBalls = Callable[[acb, bool], acb]
NAN = acb(arb.nan())
LONGEST_BINOMIAL = 64
LARGEST_ORDER = 256


def _is_integer(z: acb) -> bool:
    return z.imag.is_zero() and z.real.is_integer()


def _log(z: acb, _: bool) -> acb:
    return z.log(analytic=True)


def _right_of(edge: Callable[[], arb], f: Callable[[acb], acb]) -> OnBalls:
    return lambda z, _: f(z) if z.real > edge() else NAN


def _atan(z: acb, _: bool) -> acb:
    return z.atan() if abs(z.imag) < 1 or not z.real.contains(0) else NAN


def _floor(z: acb, analytic: bool) -> acb:
    return z.real_floor(analytic=analytic)


def _loggamma(z: acb) -> acb:
    return z.lgamma() if z.real > 0 else NAN


def _gamma(z: acb, k: int = 1) -> acb:
    """Γ(z)^k. The logarithm takes wide balls better."""
    if z.real > 0 and not (z.is_exact() and z.real < 2**12):
        return (k * z.lgamma()).exp()
    return z.gamma() ** k if z.real.rad() < 1 and abs(z) < 2**12 else NAN


def _binomial(top: acb, k: acb, _: bool) -> acb:
    if _is_integer(k) and 0 <= k.real <= LONGEST_BINOMIAL:
        return prod(((top - j) / (j + 1) for j in range(int(k.real.fmpz()))), start=acb(1))
    return (_loggamma(top + 1) - _loggamma(k + 1) - _loggamma(top - k + 1)).exp()


def _zeta(s: acb, x: acb, _: bool) -> acb:
    return s.zeta(x) if x.real > 0 and abs(s) < LARGEST_ORDER else NAN


def _polygamma(k: acb, x: acb, _: bool) -> acb:
    is_natural = _is_integer(k) and 0 <= k.real < LARGEST_ORDER
    return x.polygamma(k) if is_natural and x.real > 0 else NAN


def _extremum(side: int) -> Callable[..., acb]:
    def of(*args: acb | bool) -> acb:
        *zs, analytic = args
        return side * reduce(lambda a, b: a.real_max(b, analytic=bool(analytic)), (side * acb(z) for z in zs))

    return of


_RULES: dict[str, Callable[..., acb]] = {
    "pi": lambda _: acb.pi(),
    "euler": lambda _: acb(arb.const_euler()),
    "exp": lambda z, _: z.exp(),
    "log": _log,
    "sin": lambda z, _: z.sin(),
    "cos": lambda z, _: z.cos(),
    "atan": _atan,
    "erfc": lambda z, _: z.erfc(),
    "floor": _floor,
    "ceil": lambda z, analytic: -_floor(-z, analytic),
    "abs": lambda z, analytic: z.real_abs(analytic=analytic),
    "min": _extremum(-1),
    "max": _extremum(1),
    "loggamma": lambda z, _: _loggamma(z),
    "gamma": lambda z, _: _gamma(z),
    "factorial": lambda z, _: _gamma(z + 1),
    "binomial": _binomial,
    "harmonic": _right_of(lambda: arb(-1), lambda z: (z + 1).digamma() + arb.const_euler()),
    "polygamma": _polygamma,
    "zeta": _zeta,
    "LambertW": _right_of(lambda: -arb(-1).exp(), acb.lambertw),
}


def _real_power(z: acb, k: acb, analytic: bool, *, is_base_safe: bool) -> acb:
    if not analytic and _is_integer(k):
        return z**k
    touches_zero = not analytic and z.imag.is_zero() and z.real.contains(0) and k.real > 0
    if touches_zero and (is_base_safe or z.is_zero()):
        return z if z.is_zero() else acb(arb(0).union(z.real.abs_upper() ** k.real))
    return (k * z.log(analytic=True)).exp()


def _reciprocal(f: Formula) -> Formula | None:
    """1/f in a form that does not divide by a wide ball, which might hold 0 though f never does."""
    match f.op, f.args:
        case "mul", factors:
            return Formula("mul", tuple(g**-1 for g in factors))
        case "exp", (u,):
            return Formula("exp", (-u,))
        case "pow", (base, k) if base.op == "number" and base != ZERO:
            return Formula("pow", (base, -k))
        case "pow", (base, k) if k.op == "number" and k.value > 0:
            return Formula("pow", (base, -k))
    return None


def on_balls(
    f: Formula, name: str, values: Mapping[str, Number | acb], of_binder: Callable[[Formula], OnBalls]
) -> OnBalls:
    """f as a function of one name, the others having these values. Binders are left to `of_binder`.

    A value that is a complex ball is a second variable, in which f is to be holomorphic too.

    >>> from growthcheck.formula.tree import N, log
    >>> logarithm = on_balls(log(N), "n", {}, NotImplemented)
    >>> logarithm(acb(1), True), logarithm(acb(-1), False).is_finite()
    (0, False)
    """

    variables = {name, *(other for other, value in values.items() if isinstance(value, acb))}

    def compiled(g: Formula) -> OnBalls:
        function = of_node(g)
        if not variables.isdisjoint(g.names):
            return function
        constant = function(NAN, False)
        return lambda z, analytic: constant

    def of_node(g: Formula) -> OnBalls:
        if g.op == "symbol" and g.value == name:
            return lambda z, _: z
        if g.op == "number" or (g.op == "symbol" and g.value in values):
            value = acb(values[g.value] if g.op == "symbol" else fmpq(*g.value.as_integer_ratio()))
            return lambda z, _: value
        if g.op in BINDERS:
            return of_binder(g)
        if g.op == "pow":
            return of_power(*g.args)
        if g.op in ("add", "mul"):
            parts, fold = list(map(compiled, g.args)), add if g.op == "add" else mul
            return _strict(lambda *args: reduce(fold, args[:-1]), parts)
        if g.op in _RULES:
            return _strict(_RULES[g.op], list(map(compiled, g.args)))
        if inner := definition(g):
            return compiled(inner)
        raise NotEnclosed

    def of_power(base: Formula, k: Formula) -> OnBalls:
        if k == MINUS_ONE and (inverse := _reciprocal(base)):
            return compiled(inverse)
        if is_whole(k) and k != ZERO and base.op in ("gamma", "factorial"):
            shift, times = int(base.op == "factorial"), int(k.value)
            return _strict(lambda z, _: _gamma(z + shift, times), [compiled(base.args[0])])
        is_safe, parts = is_never_negative(base), [compiled(base), compiled(k)]
        if variables.isdisjoint(k.names) and _is_integer(whole := parts[1](NAN, False)):
            return _strict(lambda z, _: z**whole, parts[:1])
        return _strict(lambda z, w, analytic: _real_power(z, w, analytic, is_base_safe=is_safe), parts)

    return compiled(f)


def _strict(rule: Callable[..., acb], parts: list[OnBalls]) -> OnBalls:
    """The rule applied to the parts. FLINT would make a number of sin(nan) or nan^0."""

    def function(z: acb, analytic: bool) -> acb:
        args = [part(z, analytic) for part in parts]
        return rule(*args, analytic) if all(map(acb.is_finite, args)) else NAN

    return function
