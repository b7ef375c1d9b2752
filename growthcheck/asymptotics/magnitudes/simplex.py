"""Whether homogeneous linear inequalities, some of them alternatives, can hold together.

The alternatives are tried only as a solution of the rest violates them, so each step needs that solution.
The simplex method gives one, in the form of Dutertre and de Moura, where a row is added without a new start.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from copy import copy
from typing import NamedTuple

from flint import fmpq

from growthcheck.asymptotics.ring import Rational
from growthcheck.asymptotics.work import spend

Form = dict[int, fmpq]


class Row(NamedTuple):
    """A linear form that is at least zero; if `strict`, above it, or by scaling at least 1."""

    form: Mapping[Hashable, Rational]
    strict: bool = False


Clause = Sequence[Sequence[Row]]
"""Alternatives, in one of which all rows hold."""


class Tableau:
    """Each basic variable as a form in the others. A row is a variable with a floor; the rest have none."""

    def __init__(self) -> None:
        self.numbers: dict[Hashable, int] = {}
        self.basic: dict[int, Form] = {}
        self.floors: dict[int, int] = {}
        self.values: list[fmpq] = []

    def meets(self, row: Row) -> bool:
        value = sum(q * self.values[self.numbers[x]] for x, q in row.form.items() if x in self.numbers)
        return bool(value > 0 if row.strict else value >= 0)

    def with_rows(self, rows: Iterable[Row]) -> Tableau | None:
        """The tableau at a solution of these rows too, if there is one."""
        new = copy(self)
        new.numbers, new.basic, new.floors = dict(self.numbers), dict(self.basic), dict(self.floors)
        new.values = list(self.values)
        for row in rows:
            new._add(row)
        return new if new._repair() else None

    def _add(self, row: Row) -> None:
        form: Form = {}
        for x, q in row.form.items():
            if x not in self.numbers:
                self.numbers[x] = len(self.values)
                self.values.append(fmpq(0))
            i = self.numbers[x]
            form = _plus(form, fmpq(q), self.basic.get(i, {i: fmpq(1)}))
        self.basic[len(self.values)], self.floors[len(self.values)] = form, int(row.strict)
        self.values.append(sum((q * self.values[j] for j, q in form.items()), fmpq(0)))

    def _repair(self) -> bool:
        """Pivot until no row is below its floor. Taking least indices is Bland's rule, and cannot cycle."""
        while low := [i for i, floor in self.floors.items() if self.values[i] < floor]:
            i = low[0]
            movable = [
                j
                for j, q in self.basic[i].items()
                if q > 0 or j not in self.floors or self.values[j] > self.floors[j]
            ]
            if not movable:
                return False
            self._pivot(i, min(movable))
        return True

    def _pivot(self, i: int, j: int) -> None:
        """Bring variable i to its floor by moving j, and exchange their roles."""
        spend(2 + len(self.basic) // 4)
        form = self.basic.pop(i)
        step = (self.floors[i] - self.values[i]) / form[j]
        solved = {k: -q / form[j] for k, q in form.items() if k != j} | {i: 1 / form[j]}
        self.values[i], self.values[j] = fmpq(self.floors[i]), self.values[j] + step
        for k, other in self.basic.items():
            if q := other.get(j):
                self.values[k] += q * step
                self.basic[k] = _plus(other, q, solved | {j: fmpq(-1)})
        self.basic[j] = solved


def _plus(a: Form, q: fmpq, b: Form) -> Form:
    merged = a | {j: a.get(j, 0) + q * p for j, p in b.items()}
    return {j: p for j, p in merged.items() if p}


class System(NamedTuple):
    """Clauses, of which those without alternatives are solved already; `tableau` is None if they cannot be.

    >>> x_above_y, y_above_x = Row({"x": 1, "y": -1}, strict=True), Row({"y": 1, "x": -1})
    >>> EMPTY_SYSTEM.with_clauses([[[x_above_y]], [[y_above_x]]]).is_satisfiable()
    False
    """

    tableau: Tableau | None
    alternatives: Sequence[Clause]

    def with_clauses(self, clauses: Sequence[Clause]) -> System:
        certain = [row for clause in clauses if len(clause) == 1 for row in clause[0]]
        others = [clause for clause in clauses if len(clause) != 1]
        return System(self.tableau and self.tableau.with_rows(certain), [*others, *self.alternatives])

    def is_satisfiable(self) -> bool:
        """Whether some real values meet every clause."""
        return _extends(*self)


EMPTY_SYSTEM = System(Tableau(), ())


def _extends(tableau: Tableau | None, clauses: Sequence[Clause]) -> bool:
    if tableau is None:
        return False
    spend(5 + len(clauses))
    for clause in clauses:
        if not any(all(map(tableau.meets, rows)) for rows in clause):
            others = [other for other in clauses if other is not clause]
            return any(_extends(tableau.with_rows(rows), others) for rows in clause)
    return True
