"""The penalties: each is one function from a model's complexity and failure probability to a formula.

Every penalty b satisfies P(sup |Pₙℓ − R| > b) ≤ η over one model, so the remainder is 2b.
"""

from collections.abc import Callable
from dataclasses import dataclass

from growthcheck.formula.tree import ONE, TWO, Formula, N, call, log, sqrt, substitute, symbol
from growthcheck.srm.inputs import Inputs

EPS = symbol("eps")


def hoeffding(numerator: Formula) -> Formula:
    """The t at which exp(−2nt²) is exp(−numerator)."""
    return sqrt(numerator / (2 * N))


def log_search(K: Formula, eta: Formula) -> Formula:
    """The numerator log(2K/η)."""
    return log(2 * K / eta)


def finite(K: Formula, eta: Formula) -> Formula:
    return hoeffding(log_search(K, eta))


def rademacher(R: Formula, eta: Formula) -> Formula:
    return 2 * R + finite(ONE, eta)


def vapnik_chervonenkis(d: Formula, eta: Formula) -> Formula:
    log_growth = call("min", N * log(TWO), call("sauer", d, N))
    return sqrt(2 * log_growth / N) + finite(ONE, eta)


def covering(H: Formula, eta: Formula) -> Formula:
    return 2 * EPS + hoeffding(H + log_search(ONE, eta))


def deviation(b: Formula, eta: Formula) -> Formula:
    return substitute(b, {"eta": eta})


@dataclass(frozen=True)
class Penalty:
    formula: Callable[[Formula, Formula], Formula]
    title: str
    hypotheses: str


PENALTIES = {
    "K": Penalty(finite, "finite class", "each model is a finite set, fixed before the data are seen"),
    "rademacher": Penalty(
        rademacher, "Rademacher", "the input bounds the expected Rademacher complexity of the loss class"
    ),
    "vc": Penalty(vapnik_chervonenkis, "VC", "binary classification with the 0-1 loss"),
    "log_cover": Penalty(
        covering, "covering", "the input is the log size of a fixed cover of the loss class in the sup norm"
    ),
    "deviation": Penalty(
        deviation, "your own", "the deviation bound is assumed to hold with probability 1 − η, not checked"
    ),
}


def failure_share(inputs: Inputs) -> Formula:
    """The failure probability η that model m is given."""
    if inputs.weights is not None:
        return inputs.weights * inputs.delta
    assert inputs.M is not None
    return inputs.delta / inputs.M


def numerator(inputs: Inputs) -> Formula | None:
    """log(2MK/δ) in n and m, or None when K is replaced."""
    if inputs.kind != "K" or inputs.complexity is None:
        return None
    return log_search(inputs.complexity, failure_share(inputs))


def penalty(inputs: Inputs) -> Formula:
    """The penalty in n and m, and in eps where that is left to be optimised."""
    assert inputs.kind is not None and inputs.complexity is not None
    b = PENALTIES[inputs.kind].formula(inputs.complexity, failure_share(inputs))
    return b if inputs.eps is None else substitute(b, {"eps": inputs.eps})
