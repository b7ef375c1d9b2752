"""Hoeffding's inequality, and a union bound over K predictors."""

from collections.abc import Mapping

from growthcheck.errors import InputError
from growthcheck.formula.tree import INFINITY, ONE, Formula, N
from growthcheck.language.subscripts import parts
from growthcheck.srm.penalties.record import Penalty, hoeffding, log_search
from growthcheck.srm.slots import CLASS, INDICES

_REPLACEMENTS = (
    "In place of K give the VC dimension (vc='m + 1', or --vc 'm + 1'), the Rademacher complexity "
    "(rademacher='sqrt(m/n)'), a log covering number (log_cover='m log(3/eps)') "
    "or your own bound (deviation=…)"
)


def _refuse_growth_function(keyword: str, K: Formula, lets: Mapping[str, Formula]) -> None:
    for name in sorted(K.names):
        key, arguments = parts(name)
        is_growth_function = key.partition("_")[0] in ("S", "Pi", "tau") or key == "m_H"
        if is_growth_function and N.value in arguments and key not in lets:
            raise InputError(
                f"K: {name} looks like a growth function, which cannot stand for K: the predictors that it "
                f"counts depend on the sample. {_REPLACEMENTS}. If {key} is a fixed count, define it with let"
            )


def _refuse_infinite_class(keyword: str, K: Formula) -> None:
    if INFINITY == K:
        raise InputError(
            f"K is infinite, and a union bound over infinitely many predictors says nothing. {_REPLACEMENTS}"
        )


PENALTY = Penalty(
    keyword="K",
    help="The number of predictors in model m, in n and m.",
    formula=lambda K, eta: hoeffding(log_search(K, eta)),
    method="finite class",
    hypotheses="each model is a finite set, fixed before the data are seen",
    is_count=True,
    letter="K_{n,m}",
    left_sides=rf"K{INDICES}|\|{CLASS}\||(#|card){CLASS}",
    counted="predictors?|hypothes[ie]s|classifiers?|functions?",
    upper_sides=f"K{INDICES}max",
    name="K",
    if_absent="is the number of predictors, which is not given",
    least=ONE,
    check_typed=_refuse_growth_function,
    check=_refuse_infinite_class,
)
