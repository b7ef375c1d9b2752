"""The lemmas of Sauer and Massart, for classifiers of VC dimension d."""

from growthcheck.formula.tree import ONE, TWO, Formula, N, call, log, sqrt
from growthcheck.srm.penalties.record import Penalty, hoeffding, log_search
from growthcheck.srm.slots import CLASS, INDICES


def vapnik_chervonenkis(d: Formula, eta: Formula) -> Formula:
    log_growth = call("min", N * log(TWO), call("sauer", d, N))
    return sqrt(2 * log_growth / N) + hoeffding(log_search(ONE, eta))


PENALTY = Penalty(
    keyword="vc",
    help="In place of K: the VC dimension.",
    formula=vapnik_chervonenkis,
    method="VC",
    hypotheses="binary classification with the 0-1 loss",
    argument=(
        "By Sauer's lemma a class of VC dimension d makes at most (en/d)^d patterns on n ≥ d points, and "
        "never more than 2ⁿ. Massart's lemma turns their number into the first root, and McDiarmid's "
        "inequality gives the second"
    ),
    saturates=True,
    label="VC dimension",
    letter="d",
    left_sides=f"((vc|VC)(-?[dD]im)?|(d|dim)(vc|VC)|d){INDICES}{CLASS}?",
)
