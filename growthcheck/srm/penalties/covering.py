"""The finite bound on a cover of radius eps with exp(H) members."""

from growthcheck.formula.tree import ONE
from growthcheck.srm.penalties.record import EPS, Penalty, hoeffding, log_search, refuse_bare_M
from growthcheck.srm.slots import CLASS, INDICES

# In any order: the radius, the class, and the one norm for which the bound holds.
_ARGUMENT = rf"eps|epsilon|varepsilon|{CLASS}|(\|(cdot|[·.])\||ell|l|L)?(infty|∞)"

PENALTY = Penalty(
    keyword="log_cover",
    help="In place of K: the log size of a cover, in eps.",
    formula=lambda H, eta: 2 * EPS + hoeffding(H + log_search(ONE, eta)),
    method="covering",
    hypotheses="the input is the log size of a fixed cover of the loss class in the sup norm",
    argument="Hoeffding's inequality on a cover of radius ε, which is itself off by at most 2ε",
    variable=EPS,
    label="log covering number",
    letter="H",
    left_sides=f"(logcover|H|(log|ln)N){INDICES}({_ARGUMENT}){{0,3}}",
    check_typed=refuse_bare_M,
)
