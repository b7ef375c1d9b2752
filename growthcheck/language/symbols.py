"""What the assumptions of the caller's SymPy symbols say. Each is honoured, or refused with the way out.

Only a caller who has passed a symbol gets here, so importing SymPy costs nothing.
"""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import sympy

from growthcheck.errors import InputError
from growthcheck.formula.conditions import Comparison, Condition, Domain
from growthcheck.formula.notation import text
from growthcheck.formula.symbolic import any_number, fits, to_sympy
from growthcheck.formula.tree import ZERO, Formula, symbol

# A relation to 0 is spelled by the signs that it allows.
_SIGNS = {"<": any_number(negative=True), ">": any_number(positive=True), "=": any_number(zero=True)}
_RESPELLED = {"<>": "!=", "<>=": "real"}


def _is_plain(own: Any) -> bool:
    return bool(own.assumptions0 == {"commutative": True})


def check_variable(own: Any, *, is_whole: bool) -> None:
    """Refuse a symbol that cannot take all the values of the variable that it stands for."""
    if not fits(own, any_number(positive=True, integer=is_whole or None)):
        values = "whole numbers from 1" if is_whole else "positive reals"
        raise InputError(
            f"{own.name} runs through all the {values}, which the assumptions of its SymPy symbol rule out; "
            "use a symbol without them" + f", and write 2*{own.name} for an even number" * is_whole
        )


def check_value(own: Any, value: Formula, domain: Domain) -> None:
    """Refuse a symbol whose name has a value that is seen to break its assumptions."""
    positive = {name: any_number(positive=True) for name in domain.parameters if name not in domain.real}
    known = replace(domain, symbols=tuple((dict(domain.symbols) | positive).items()))
    if not _is_plain(own) and fits(own, to_sympy(value, known)) is False:
        raise InputError(
            f"{own.name} stands for {text(value)}, which contradicts the assumptions of its SymPy symbol"
        )


def restricted(domain: Domain, parameters: Mapping[str, Any], settled: Collection[str]) -> Domain:
    """The domain with each parameter kept to its symbol's signs. The range of a `settled` one cannot grow."""
    relations = {name: _relation_to_zero(own) for name, own in parameters.items() if not _is_plain(own)}
    positive = {name for name, relation in relations.items() if relation == ">"}
    real = domain.real | (relations.keys() - settled)
    implied = [Comparison(symbol(name), ">", ZERO) for name in relations.keys() - real]
    for comparison in (*domain.assumptions, *implied):
        _check_possible(comparison, relations.keys(), domain)
    brought = (Comparison(symbol(name), r, ZERO) for name, r in relations.items() if r not in (">", "real"))
    return replace(
        domain, real=real - positive, assumptions=tuple(dict.fromkeys((*domain.assumptions, *brought)))
    )


def _relation_to_zero(own: Any) -> str:
    allowed = {sign: fits(own, number) for sign, number in _SIGNS.items()}
    if not own.is_extended_real or own.is_infinite:
        raise InputError(
            f"the SymPy symbol {own.name} need not be a real number, and a parameter is one; "
            "declare it real=True or positive=True"
        )
    if None in allowed.values():
        kind = "an integer" if own.is_integer else "restricted to some kind of number"
        raise InputError(
            f"the SymPy symbol {own.name} is {kind}, and a parameter ranges over intervals of reals; declare "
            f"its sign alone and write floor({own.name}) for an integer, or give it a value with let"
        )
    relation = "".join(sign for sign, is_allowed in allowed.items() if is_allowed)
    return _RESPELLED.get(relation, relation)


def _check_possible(comparison: Comparison, declared: Collection[str], domain: Domain) -> None:
    """Refuse a condition that SymPy sees to be false. The engine finds the other contradictions."""
    if not (names := sorted(comparison.names.intersection(declared))):
        return
    condition = Condition(((comparison,),))
    try:
        is_false = to_sympy(condition, domain) is sympy.false
    except TypeError:  # SymPy's objection to comparing what is not real
        is_false = True
    if is_false:
        raise InputError(
            f"it is assumed that {text(condition)}, which contradicts the assumptions of the SymPy symbol "
            f"{' or '.join(names)}; drop one of the two"
        )
