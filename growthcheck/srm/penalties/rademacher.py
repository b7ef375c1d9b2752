"""Symmetrisation, and McDiarmid's inequality."""

from growthcheck.formula.tree import ONE
from growthcheck.srm.penalties.record import Penalty, hoeffding, log_search, refuse_bare_M, refuse_m_for_n
from growthcheck.srm.slots import CLASS, INDICES

PENALTY = Penalty(
    keyword="rademacher",
    help="In place of K: the loss class's Rademacher complexity.",
    formula=lambda R, eta: 2 * R + hoeffding(log_search(ONE, eta)),
    method="Rademacher",
    hypotheses="the input bounds the expected Rademacher complexity of the loss class",
    argument="Symmetrisation gives twice the Rademacher complexity, and McDiarmid's inequality the root",
    label="Rademacher complexity",
    letter="R",
    left_sides=f"([rR]ad(emacher)?|R){INDICES}(((ell|l)(circ|∘))?{CLASS})?",
    check_typed=refuse_bare_M,
    check=refuse_m_for_n,
)
