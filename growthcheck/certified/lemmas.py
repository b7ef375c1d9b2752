"""The textbook inequalities by which a floor, a factorial or the logarithm of a sum is bounded.

Each lemma takes a box, a part of a formula and a side, 1 for above and −1 for below. It gives a bound on
that side which holds throughout the box, or None if its hypotheses are not shown there.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import reduce
from typing import NamedTuple, TypeAlias

from growthcheck.certified.evaluator import Evaluator
from growthcheck.certified.order import Order
from growthcheck.certified.series import Series
from growthcheck.certified.terms import multiplied_out
from growthcheck.certified.values import signum
from growthcheck.certified.work import Unable
from growthcheck.certified.worst_ends import BOUNDS, ends
from growthcheck.formula.conditions import Comparison, Condition
from growthcheck.formula.prose import Sentence, related, say
from growthcheck.formula.tree import (
    HALF,
    INFINITY,
    ONE,
    TWO,
    ZERO,
    E,
    Formula,
    add,
    call,
    log,
    number,
    symbol,
)

_X, _K, _N, _A, _B = map(symbol, "xkNab")
_RELATIONS = {1: "<=", 0: "=", -1: ">="}
_SLACKS = (1, 2, 4, 16)
ROUNDINGS = ("floor", "ceil")


class Bound(NamedTuple):
    """What may stand for a part, and the inequality that says so. One that `is_exact` is equal to it."""

    formula: Formula
    reason: Sentence | None = None
    is_exact: bool = False


Lemma: TypeAlias = Callable[[Evaluator, Formula, int], Bound | None]


def _fact(left: Formula, side: int, right: Formula) -> Sentence:
    return related(left, _RELATIONS[side], right)


def _ascend(box: Evaluator, *formulas: Formula) -> bool:
    return all(map(Order(box).is_at_most, formulas, formulas[1:]))


def _ends_lower(box: Evaluator, a: Formula, b: Formula) -> bool:
    """A guess at whether a < b in the end. It picks among bounds that are all true."""
    with suppress(Unable):
        gap = box(b - a)
        return (gap.terms[0][1] if isinstance(gap, Series) else signum(gap)).sign > 0
    return False


def given_bound(box: Evaluator, f: Formula, side: int) -> Bound | None:
    """An input that is only bounded, at an end of its range."""
    if f.op not in BOUNDS or (end := ends(f)[side > 0]) == INFINITY:
        return None
    return Bound(end, say("the bound that is given") if end == f.args[0] else None)


def branch(box: Evaluator, f: Formula, side: int) -> Bound | None:
    """A minimum, a maximum or Sauer's bound that keeps to one branch, or a rounding that does nothing."""
    match f.op, f.args:
        case (("min" | "max"), args):
            for arg in args:
                pairs = ((arg, other) if f.op == "min" else (other, arg) for other in args if other != arg)
                if all(_ascend(box, *pair) for pair in pairs):
                    return Bound(arg, _fact(f, 0, arg), is_exact=True)
        case (("floor" | "ceil"), (x,)) if box.is_integer(x):
            return Bound(x, is_exact=True)
        case "log", (rounded,) if rounded.op in ROUNDINGS and box.is_integer(rounded.args[0]):
            return Bound(log(rounded.args[0]), is_exact=True)
        case "sauer", (d, n) if d == ZERO or _ascend(box, n, d):
            return Bound(ZERO if d == ZERO else n, is_exact=True)
        case "sauer", (d, n) if Order(box).is_positive(d) and _ascend(box, d, n):
            return Bound(d * log(E * n / d), is_exact=True)
    return None


def extreme(box: Evaluator, f: Formula, side: int) -> Bound | None:
    """A minimum or a maximum that may change its branch."""
    if f.op not in ("min", "max"):
        return None
    if (f.op == "max") != (side > 0):
        arg = reduce(lambda a, b: b if _ends_lower(box, side * b, side * a) else a, f.args)
        return Bound(arg, _fact(call(f.op, _A, _B), side, _A))
    if f.op == "max" and all(_ascend(box, ZERO, arg) for arg in f.args):
        return Bound(add(*f.args), _fact(call("max", _A, _B), 1, _A + _B))
    return None


def log_factorial(box: Evaluator, f: Formula, side: int) -> Bound | None:
    """(k/e)^k ≤ k! ≤ k^k for real k ≥ 1."""
    if f.op != "log" or f.args[0].op != "factorial" or not _ascend(box, ONE, k := f.args[0].args[0]):
        return None
    if side > 0:
        return Bound(k * log(k), _fact(call("factorial", _K), 1, _K**_K))
    return Bound(k * log(k) - k, _fact(call("factorial", _K), -1, (_K * Formula("pow", (E, -ONE))) ** _K))


def log_binomial(box: Evaluator, f: Formula, side: int) -> Bound | None:
    """(N/k)^k ≤ C(N, k) ≤ (eN/k)^k for real 1 ≤ k ≤ N, and sharper bounds where k is a share of N.

    For real arguments these follow from the concavity of digamma and of log x! − x·log x.
    """
    if f.op != "log" or f.args[0].op != "binomial":
        return None
    (top, k), general = f.args[0].args, call("binomial", _N, _K)
    if not _ascend(box, ONE, k, top):
        return None
    if not multiplied_out(box, k / top).names and Order(box).is_positive(top - k):
        return _by_entropy(box, top, k, side)
    if side < 0:
        return Bound(k * log(top / k), _fact(general, -1, (_N / _K) ** _K))
    if not _ends_lower(box, 3 * k, top):
        return Bound(top * log(TWO), _fact(general, 1, 2**_N))
    return Bound(k * log(E * top / k), _fact(general, 1, (E * _N / _K) ** _K))


def _by_entropy(box: Evaluator, top: Formula, k: Formula, side: int) -> Bound:
    """One term of the binomial distribution with mean k is at most 1, and at least 1/(N + 1)."""
    share, other = (multiplied_out(box, x / top) for x in (k, top - k))
    entropy = multiplied_out(box, -top * (share * log(share) + other * log(other)))
    general = _N**_N / (_K**_K * (_N - _K) ** (_N - _K))
    if side > 0:
        return Bound(entropy, _fact(call("binomial", _N, _K), 1, general))
    return Bound(entropy - log(top + 1), _fact((_N + 1) * call("binomial", _N, _K), -1, general))


def log_subsets(box: Evaluator, f: Formula, side: int) -> Bound | None:
    """Of N things, the subsets of size up to k are at most (eN/k)^k, and for a whole k at least (N/k)^k."""
    if f.op != "log" or (total := f.args[0]).op != "sum":
        return None
    (term, first, k), index = total.args, symbol(total.value)
    if term.op != "binomial" or term.args[1] != index or (top := term.args[0]).holds(index):
        return None
    if first not in (ZERO, ONE) or not _ascend(box, ONE, k, top) or (side < 0 and not box.is_integer(k)):
        return None
    general = Formula("sum", (call("binomial", _N, symbol("j")), first, _K), "j")
    base = E if side > 0 else ONE
    return Bound(k * log(base * top / k), _fact(general, side, (base * _N / _K) ** _K))


def rounding(box: Evaluator, f: Formula, side: int) -> Bound | None:
    """x − 1 ≤ ⌊x⌋ ≤ x ≤ ⌈x⌉ ≤ x + 1."""
    if f.op not in ROUNDINGS:
        return None
    slack = side if (f.op == "ceil") == (side > 0) else 0
    return Bound(f.args[0] + slack, _fact(call(f.op, _X), side, _X + slack))


def log_rounding(box: Evaluator, f: Formula, side: int) -> Bound | None:
    """x/2 ≤ ⌊x⌋ ≤ x ≤ ⌈x⌉ ≤ 2x for x ≥ 1."""
    if f.op != "log" or (rounded := f.args[0]).op not in ROUNDINGS:
        return None
    (x,) = rounded.args
    if not _ascend(box, ONE, x):
        return None
    factor = TWO**side if (rounded.op == "ceil") == (side > 0) else ONE
    return Bound(log(factor * x), _fact(call(rounded.op, _X), side, factor * _X))


def log_sum(box: Evaluator, f: Formula, side: int) -> Bound | None:
    """The logarithm of a sum, by that of a multiple of its largest term."""
    if f.op != "log" or f.args[0].op != "add":
        return None
    whole = f.args[0]
    main = reduce(lambda a, b: b if _ends_lower(box, a, b) else a, whole.args)
    rest = multiplied_out(box, whole - main)
    if not Order(box).is_positive(main):
        return None
    if not main.names:
        return _near_a_constant(box, main, rest / main, side)
    for factor in (number(k) ** side for k in _SLACKS):
        allowed = ZERO if factor == ONE else (factor - 1) * main
        if _ascend(box, rest, allowed) if side > 0 else _ascend(box, allowed, rest):
            return Bound(log(factor * main), _fact(whole, side, factor * main))
    return None


def _near_a_constant(box: Evaluator, constant: Formula, u: Formula, side: int) -> Bound | None:
    """log(1 + u) lies below u; above 2u for −1/2 ≤ u ≤ 0, and above u − u² for u ≥ 0."""
    if side > 0:
        return Bound(log(constant) + u, _fact(log(1 + _X), 1, _X))
    if _ascend(box, -HALF, u, ZERO):
        small = Condition(((Comparison(ZERO, "<=", _X), Comparison(_X, "<=", HALF)),))
        return Bound(log(constant) + 2 * u, say(_fact(log(1 - _X), -1, -2 * _X), " for ", small))
    if _ascend(box, ZERO, u):
        return Bound(log(constant) + u - u**2, _fact(log(1 + _X), -1, _X - _X**2))
    return None


def wave(box: Evaluator, f: Formula, side: int) -> Bound | None:
    """A sine, a cosine or a power of −1 lies between −1 and 1."""
    is_sign = f.op == "pow" and f.args[0] == -ONE and box.is_integer(f.args[1])
    return Bound(side * ONE, _fact(f, side, side * ONE)) if is_sign or f.op in ("sin", "cos") else None
