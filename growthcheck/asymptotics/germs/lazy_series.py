"""Lazy series in one scale, whose coefficients are exact elements in the slower ones.

A series lists (exponent, coefficient) by falling exponent. A coefficient may be zero: each term then
takes finite work, and whoever reads the series decides how long to wait for one that is not.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, count

from growthcheck.asymptotics.germs.field import Field
from growthcheck.asymptotics.ring import (
    ONE,
    ZERO,
    Atom,
    Element,
    Rational,
    Role,
    Scale,
    balanced,
    collect,
    factors_of,
    total,
)
from growthcheck.asymptotics.work import Exhausted, spend

Entry = tuple[Element, Element]
LARGEST_POWER = 256


class Series:
    """An iterable that computes each term once."""

    def __init__(self, source: Iterable[Entry]) -> None:
        self._source = iter(source)
        self._known: list[Entry] = []
        self._failure: BaseException | None = None

    def __iter__(self) -> Iterator[Entry]:
        for i in count():
            if i == len(self._known):
                # A generator that has raised looks finished, which would pass for an exact end.
                if self._failure:
                    raise self._failure
                try:
                    self._known.append(next(self._source))
                except StopIteration:
                    return
                except BaseException as failure:
                    self._failure = failure
                    raise
            yield self._known[i]


def _scaled(series: Iterable[Entry], exponent: Element, coefficient: Element) -> Iterator[Entry]:
    return ((e + exponent, c * coefficient) for e, c in series)


def _sum(
    field: Field, now: Iterable[Iterable[Entry]], later: Iterable[Iterable[Entry]] = ()
) -> Iterator[Entry]:
    """The sum of finitely many series and of a sequence of others, each starting lower than the last."""
    heads: dict[Iterator[Entry], Entry] = {}
    waiting, newest = iter(later), None
    due = [iter(series) for series in now]
    while True:
        if newest is None or newest in due:
            newest = iter(next(waiting, ()))
            due.append(newest)
        heads.update((cursor, head) for cursor in due if (head := next(cursor, None)))
        if not heads:
            return
        spend(3 * len(heads))
        due = []
        for cursor, (exponent, _) in heads.items():
            sign = field.sign(exponent - heads[due[0]][0]) if due else 1
            due = [cursor] if sign > 0 else [*due, cursor] if sign == 0 else due
        entries = [heads.pop(cursor) for cursor in due]
        yield entries[0][0], total(c for _, c in entries)


def _product(field: Field, a: Iterable[Entry], b: Series) -> Series:
    return Series(_sum(field, (), (_scaled(b, e, c) for e, c in a)))


def _composition(field: Field, atom: Atom, k: Rational) -> Iterator[Entry]:
    """F(x)^k by Taylor's formula about the part of x that does not involve the atom's scale."""
    assert atom.scale is not None and atom.taylor is not None
    taylor = atom.taylor
    x = atom.args[0] - 1 if atom.kind in ("base", "log") else atom.args[0]
    entries = iter(expansion(field, x, atom.scale))
    centre, rest = ZERO, []
    for exponent, coefficient in entries:
        sign = field.sign(exponent)
        if sign == 0:
            centre = coefficient
        elif sign < 0:
            rest.append((exponent, coefficient))
        if sign <= 0:
            break
    step = Series(chain(rest, entries))

    def summands() -> Iterator[Iterable[Entry]]:
        power = Series([(ZERO, ONE)])
        for j in count():
            spend(j)
            yield _scaled(power, ZERO, taylor(centre, j, k))
            power = _product(field, power, step) if j else step

    yield from _sum(field, (), summands())


def _of_atom(field: Field, atom: Atom, k: Rational) -> Series:
    key = ("series", atom, k)
    if key not in field.memo:
        if atom.role is Role.POWER:
            series = Series([(atom.args[0] * k, ONE)])
        elif k == 1 or atom.kind in ("base", "exp"):
            series = Series(_composition(field, atom, k))
        elif k > LARGEST_POWER:
            raise Exhausted
        else:
            series = _product(field, _of_atom(field, atom, k - 1), _of_atom(field, atom, 1))
        field.memo[key] = series
    found: Series = field.memo[key]
    return found


def expansion(field: Field, f: Element, scale: Scale) -> Iterator[Entry]:
    """The series of f in a scale that is at least as fast as any in f."""
    parts = []
    for monomial, coefficient in collect(f, lambda atom: atom.scale is scale).items():
        factors = [_of_atom(field, atom, k) for atom, k in factors_of(monomial)] or [Series([(ZERO, ONE)])]
        parts.append(_scaled(balanced(partial(_product, field), factors), ZERO, coefficient))
    return _sum(field, parts)
