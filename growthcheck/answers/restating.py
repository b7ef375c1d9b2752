"""An answer in the caller's own variable and symbols, although the engines work in n."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass, replace
from functools import partial
from typing import Any, TypeVar

from growthcheck.formula.conditions import Domain
from growthcheck.formula.prose import refusing_in
from growthcheck.formula.tree import Formula
from growthcheck.formula.variables import SAMPLE_SIZE

T = TypeVar("T")


def in_own_letters(domain: Domain, compute: Callable[[], T]) -> T:
    """What an engine computes or refuses, in the variable and the SymPy symbols of the caller's domain."""
    if domain.variable == SAMPLE_SIZE and not domain.symbols:
        return compute()
    with refusing_in(domain.variable):
        found = compute()
    return _restated(domain, found)  # type: ignore[no-any-return]


def _restated(domain: Domain, part: Any) -> Any:
    """Any part of an answer, with all that it holds or will compute on request."""
    match part:
        case Formula():
            return domain.variable.outward(part)
        case Domain():
            return replace(
                part.translated(domain.variable.outward), variable=domain.variable, symbols=domain.symbols
            )
        case tuple():
            # A named tuple stays one.
            return getattr(part, "_make", tuple)(_restated(domain, item) for item in part)
    if callable(part):
        return partial(in_own_letters, domain, part)
    if is_dataclass(part) and not isinstance(part, type):
        return replace(part, **{f.name: _restated(domain, getattr(part, f.name)) for f in fields(part)})
    return part
