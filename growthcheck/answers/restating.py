"""An answer in the caller's own letters and symbols, although the engines work in n."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass, replace
from functools import partial
from typing import Any, TypeVar

from growthcheck.answers.base import Answer
from growthcheck.formula.conditions import Domain
from growthcheck.formula.prose import refusing_in
from growthcheck.formula.tree import FREE_COMPARATOR, MODEL, Formula
from growthcheck.formula.variables import SAMPLE_SIZE

T = TypeVar("T")
# The inputs keep the comparator apart from the index of the models, since they may hold both.
_AS_READ = ("given", "source")


def in_own_letters(domain: Domain, compute: Callable[[], T]) -> T:
    """What an engine computes or refuses, in the letters and the SymPy symbols of the caller's domain."""
    if domain.variable == SAMPLE_SIZE and not domain.symbols and not domain.free:
        return compute()
    with refusing_in(domain.variable):
        found = compute()
    return _restated(domain, found)  # type: ignore[no-any-return]


def _outward(domain: Domain, f: Formula) -> Formula:
    if FREE_COMPARATOR.value in domain.free and not f.holds(MODEL):
        return f.at(FREE_COMPARATOR, MODEL)
    return domain.variable.outward(f)


def _restated(domain: Domain, part: Any) -> Any:
    """Any part of an answer, with all that it holds or will compute on request."""
    match part:
        case Formula():
            return _outward(domain, part)
        case str():
            return domain.variable.outer_name(part)
        case Domain():
            return _own_domain(domain, part)
        case tuple():
            # A named tuple stays one.
            return getattr(part, "_make", tuple)(_restated(domain, item) for item in part)
    if callable(part):
        return partial(in_own_letters, domain, part)
    if is_dataclass(part) and not isinstance(part, type):
        kept = _AS_READ if isinstance(part, Answer) and domain.free else ()
        names = (f.name for f in fields(part) if f.name not in kept)
        return replace(part, **{name: _restated(domain, getattr(part, name)) for name in names})
    return part


def _own_domain(domain: Domain, part: Domain) -> Domain:
    """The domain of a part of the answer. Every part knows the free letters, since its wording needs them."""
    if domain.free and not part.free:
        inner = domain.translated(domain.variable.inward)
        part = replace(part, free=inner.free, bounds=inner.bounds, orders=inner.orders)
    outer = part.translated(partial(_outward, domain))
    return replace(outer, variable=domain.variable, symbols=domain.symbols)
