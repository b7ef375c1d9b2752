"""The quantities of a schedule at one n, computed from their definitions."""

from functools import cache

from mpmath import iv, mp

from tests.properties.evaluator import divide, ends, evaluate, size
from tests.properties.numerics import stays_bounded, tends_to_zero
from tests.properties.optimiser import least

SEARCH_LADDER = (320, 80, 20)
NUMERATOR = "log(2*({M})*({K})/({delta}))"
CONFIDENCE = "log(2*({M})/({delta}))"
PENALTIES = {
    "K": f"sqrt({NUMERATOR}/(2*n))",
    "rademacher": f"2*({{rademacher}}) + sqrt({CONFIDENCE}/(2*n))",
    "vc": f"sqrt(2*min(log(2), min({{vc}}, n)/n*log(E*n/min({{vc}}, n)))) + sqrt({CONFIDENCE}/(2*n))",
    "log_cover": f"2*eps + sqrt(({{log_cover}} + {CONFIDENCE})/(2*n))",
}


def remainder(inputs, n, m):
    """2t for one model, at the best radius if there is a cover."""
    (penalty,) = (text.format(**inputs) for kind, text in PENALTIES.items() if kind in inputs)
    if "log_cover" not in inputs:
        return 2 * evaluate(penalty, n=n, m=m)
    return 2 * iv.mpf(least(lambda x: evaluate(penalty, n=n, m=m, eps=1 / x), ends(n)[0], whole=False)[0])


def best_model(inputs, n, objective):
    """The least value of the objective over 1..M, and the model that has it."""
    return tuple(map(iv.mpf, least(objective, mp.floor(ends(evaluate(inputs["M"], n=n))[0]), whole=True)))


def remainder_sequence(inputs):
    """2t as a function of n: at the comparator or, without one, at the worst model."""

    @cache
    def at(n):
        if "m" in inputs:
            return remainder(inputs, n, evaluate(inputs["m"], n=n))
        return -best_model(inputs, n, lambda m: -remainder(inputs, n, m))[0]

    return at


def verdict_holds(verdict, f, ladder):
    """Whether the numbers confirm that f vanishes, or that it does not."""
    if verdict == "yes":
        return tends_to_zero(f, ladder, 2)
    return verdict == "no" and stays_bounded(lambda n: divide(1, max(f(n), f(n + 1), key=size)), ladder, 1)
