"""The user's own bound, as a formula in eta."""

from growthcheck.errors import InputError
from growthcheck.formula.tree import Formula
from growthcheck.srm.penalties.record import ETA, Penalty, refuse_m_for_n
from growthcheck.srm.slots import INDICES


def _check(keyword: str, b: Formula) -> None:
    refuse_m_for_n(keyword, b)
    if not b.holds(ETA):
        raise InputError(
            "deviation must depend on eta, the failure probability that each model is given: without it the "
            "bound cannot pay for the search. An example is sqrt((m + log(2/eta))/n)"
        )


PENALTY = Penalty(
    keyword="deviation",
    help="In place of K: your own deviation bound, in eta.",
    formula=lambda b, eta: b.at(ETA, eta),
    method="your own",
    hypotheses="the deviation bound is assumed to hold with probability 1 − η, not checked",
    argument="The deviation bound that is given, with η for each model",
    variable=ETA,
    trend=0,
    label="deviation",
    letter="b",
    left_sides=f"(deviation|b){INDICES}(eta)?",
    check=_check,
)
