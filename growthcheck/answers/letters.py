"""The letters that an answer brings itself, such as t and L, which give way to the user's."""

from collections.abc import Iterable

from growthcheck.formula.conditions import Domain
from growthcheck.formula.prose import Given
from growthcheck.formula.tree import Formula, symbol

_SECOND_CHOICE = {"t": "tau", "L": "Lambda", "r": "rho", "d": "d_VC", "w": "w_m"}


def taken_letters(given: Iterable[Given], domain: Domain) -> frozenset[str]:
    """Every name that the user has written or defined."""
    written = (each.formula.names | {each.name} for each in given)
    return frozenset().union(domain.parameters, domain.free, *written)


def own_letter(usual: str, taken: frozenset[str]) -> Formula:
    """The usual letter if it is not taken, else its second choice, with as many primes as it needs.

    >>> [own_letter(usual, frozenset("tR")) for usual in "LtR"]
    [L, tau, R_]
    """
    name = _SECOND_CHOICE.get(usual, usual) if usual in taken else usual
    while name in taken:
        name += "_"
    return symbol(name)
