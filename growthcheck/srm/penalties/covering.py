"""The finite bound on a cover of radius eps with exp(H) members."""

from growthcheck.formula.tree import ONE
from growthcheck.srm.penalties.record import EPS, Penalty, hoeffding, log_search, refuse_bare_M
from growthcheck.srm.slots import INDICES

PENALTY = Penalty(
    keyword="log_cover",
    help="In place of K: the log size of a cover, in eps.",
    formula=lambda H, eta: 2 * EPS + hoeffding(H + log_search(ONE, eta)),
    method="covering",
    hypotheses="the input is the log size of a fixed cover of the loss class in the sup norm",
    variable=EPS,
    label="log covering number",
    letter="H",
    left_sides=f"(logcover|H){INDICES}(eps|epsilon|varepsilon)?",
    check_typed=refuse_bare_M,
)
