"""That a rounded exponential is never the exponential itself, which no expansion can show."""

from growthcheck.answers.base import Verdict
from growthcheck.asymptotics import Prover, predicates
from growthcheck.formula.tree import ZERO, Formula, N, call, mul, nodes, replaced


def never_vanishes(prover: Prover, f: Formula) -> bool:
    """Whether f is not 0 for any large n, because it would be 0 only if some e^x were a whole number.

    For an algebraic x other than 0 it is not, by Lindemann's theorem. So it is enough that f is one-to-one
    in ⌊e^x⌋ or ⌈e^x⌉, and vanishes with e^x in its place.
    """
    rounded = [g for g in nodes(f) if g.op in ("floor", "ceil") and g.args[0].op == "exp"]
    if len(rounded) != 1:
        return False
    (whole,) = rounded
    x = whole.args[0].args[0]
    return (
        _is_algebraic(x)
        and _is_nonzero(prover, x)
        and prover.decide(predicates.is_big_o, replaced(f, whole, whole.args[0]), ZERO) is Verdict.YES
        and _is_one_to_one(prover, f, whole)
    )


def _is_algebraic(x: Formula) -> bool:
    if x.op == "pow":
        return _is_algebraic(x.args[0]) and x.args[1].op == "number"
    return x == N or x.op == "number" or (x.op in ("add", "mul") and all(map(_is_algebraic, x.args)))


def _is_nonzero(prover: Prover, f: Formula) -> bool:
    return prover.decide(predicates.is_positive, call("abs", f)) is Verdict.YES


def _is_one_to_one(prover: Prover, f: Formula, part: Formula) -> bool:
    """For a part that occurs in f once."""
    if f == part:
        return True
    inner = next(arg for arg in f.args if part in nodes(arg))
    others = [arg for arg in f.args if arg is not inner]
    is_odd_power = (
        f.op == "pow" and inner is f.args[0] and others[0].op == "number" and others[0].value.numerator % 2
    )
    is_step = (
        f.op in ("add", "log", "exp") or is_odd_power or (f.op == "mul" and _is_nonzero(prover, mul(*others)))
    )
    return bool(is_step) and _is_one_to_one(prover, inner, part)
