"""The lemmas of Sauer and Massart, for classifiers of VC dimension d."""

from growthcheck.formula.prose import related, say
from growthcheck.formula.tree import ONE, TWO, E, Formula, N, call, log, sqrt, symbol
from growthcheck.srm.penalties.record import Penalty, hoeffding, log_search
from growthcheck.srm.slots import CLASS, INDICES

_D = symbol("d")


def vapnik_chervonenkis(d: Formula, eta: Formula) -> Formula:
    log_growth = call("min", N * log(TWO), call("sauer", d, N))
    return sqrt(2 * log_growth / N) + hoeffding(log_search(ONE, eta))


PENALTY = Penalty(
    keyword="vc",
    help="In place of K: the VC dimension.",
    formula=vapnik_chervonenkis,
    method="VC",
    hypotheses="binary classification with the 0-1 loss",
    argument=say(
        "By Sauer's lemma a class of VC dimension ",
        _D,
        " makes at most ",
        (E * N / _D) ** _D,
        " patterns on ",
        related(N, ">=", _D),
        " points, and never more than ",
        2**N,
        ". Massart's lemma turns their logarithm into the first term; ",
        "McDiarmid's inequality gives the second",
    ),
    saturates=True,
    label="VC dimension",
    letter="d",
    left_sides=f"((vc|VC)(-?[dD]im)?|(d|dim)(vc|VC)|d){INDICES}{CLASS}?",
)
