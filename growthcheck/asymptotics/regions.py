"""From many small regions of the parameters to a condition that a person can read."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import replace

from flint import fmpq

from growthcheck.asymptotics.constants.linear import Fact, Signs, feasible, related
from growthcheck.asymptotics.constants.oracle import Impossible, Oracle
from growthcheck.asymptotics.germs.transcendental import LEFT_ENDS
from growthcheck.asymptotics.readback import spell
from growthcheck.asymptotics.ring import Element, ordered
from growthcheck.asymptotics.work import Undecided
from growthcheck.formula.conditions import Comparison, Condition
from growthcheck.formula.tree import ZERO

Cell = list[Fact]
Wall = tuple[Hashable, int]

_RELATIONS = {(-1,): "<", (-1, 0): "<=", (0,): "=", (0, 1): ">=", (1,): ">"}
_ANY: Signs = frozenset((-1, 0, 1))


def _meet(a: Cell, b: Cell, context: Cell) -> bool:
    """Whether two inhabited cells may share a point."""
    signs = {fact.form.key: fact.signs for fact in b}
    if any(fact.signs.isdisjoint(signs.get(fact.form.key, _ANY)) for fact in a):
        return False
    news = [fact for fact in a if not signs.get(fact.form.key, _ANY) <= fact.signs]
    names = frozenset[str]().union(*(fact.form.parameters for fact in news))
    return feasible(related([*news, *b, *context], names))


def _opposites(fact: Fact) -> list[Fact]:
    below, above = (
        frozenset(s for s in _ANY if s * side > max(t * side for t in fact.signs)) for side in (-1, 1)
    )
    return [Fact(fact.form, signs) for signs in (below, above) if signs]


def _lies_within(a: Cell, b: Cell, context: Cell) -> bool:
    return not any(_meet([outside], a, context) for fact in b for outside in _opposites(fact))


def _wall(fact: Fact) -> Wall:
    return fact.form.key, max(fact.signs) or min(fact.signs) or 1


def _delicate(form: Element) -> Iterator[Element]:
    """The parts of a form on whose sign it depends whether the form has a value."""
    for monomial in form.terms:
        for atom, k in monomial:
            if not atom.parameters:
                continue
            if atom.kind in ("log", "base", "loggamma", "digamma", "zeta"):
                yield atom.args[-1]
            if atom.kind == "zeta":
                yield atom.args[0] - 1
            if atom.kind in LEFT_ENDS:
                yield atom.args[0] - LEFT_ENDS[atom.kind]
            if k < 0 and not atom.positive:
                yield atom**1
            for arg in atom.args:
                yield from _delicate(arg)


def _sign_in(cell: Cell, c: Element) -> int:
    """The sign that c is shown to keep throughout a cell, or 0."""
    oracle = Oracle(lambda _: True)
    oracle.closed, oracle.facts = True, cell
    with suppress(Undecided, Impossible):
        return oracle.sign(c)
    return 0


def _keeps_values(wider: Cell, cell: Cell, context: Cell) -> bool:
    """Whether the walls that are left have values throughout the wider cell, as they do in the cell."""
    parts = (part for fact in wider for part in _delicate(fact.form))
    return all(_sign_in(wider + context, part) == _sign_in(cell + context, part) != 0 for part in parts)


def _widened(cell: Cell, shared: set[Wall], foreign: list[Cell], context: Cell) -> Cell:
    """The cell with as many of its walls removed, or closed, as keeps it clear of the foreign cells."""

    def is_clear(candidate: Cell) -> bool:
        return not any(_meet(candidate, other, context) for other in foreign)

    # The walls that all the region's cells share, and among those the plain ones, are tried last.
    for fact in sorted(cell, key=lambda f: (_wall(f) in shared, -len(f.form.parameters))):
        rest = [other for other in cell if other is not fact]
        if is_clear(rest) and _keeps_values(rest, cell, context):
            cell = rest
    for i, fact in enumerate(cell):
        for sign in (-1, 1) if 0 in fact.signs else (0,):
            wider = [*cell[:i], Fact(fact.form, fact.signs | {sign}), *cell[i + 1 :]]
            if (
                is_clear(wider)
                and not _lies_within(wider, cell, context)
                and _keeps_values(wider, cell, context)
            ):
                cell = wider
                break
    return cell


def described(cells: list[Cell], context: Cell) -> list[Cell]:
    """Each cell with the sign that it gives to the walls of all the others, where it gives one."""
    walls = {fact.form.key: fact.form for cell in cells for fact in cell}

    def implied(cell: Cell) -> Iterator[Fact]:
        own = {fact.form.key for fact in cell}
        for form in (form for key, form in walls.items() if key not in own):
            facts = related(cell + context, form.parameters)
            signs = frozenset(s for s in (-1, 1) if feasible([*facts, Fact(form, frozenset({s}))]))
            if not signs or (len(signs) == 1 and not feasible([*facts, Fact(form, frozenset({0}))])):
                yield Fact(form, signs or frozenset({0}))

    return [[*cell, *implied(cell)] for cell in cells]


def condition(cells: list[Cell], foreign: list[Cell], context: Cell) -> Condition:
    """A short condition that holds on the cells and on none of the foreign ones, within the context."""
    cover: list[Cell] = []
    walls: list[set[Wall]] = [
        {(f.form.key, side) for f in cell for side in (-1, 1) if -side not in f.signs} for cell in cells
    ]
    shared = set.intersection(*walls) if walls else set()
    for cell in cells:
        if not any(_lies_within(cell, wide, context) for wide in cover):
            wide = _widened(cell, shared, foreign, context)
            cover = [*(old for old in cover if not _lies_within(old, wide, context)), wide]
    return Condition(
        tuple(tuple(sorted((_guarded(f, cell, context) for f in cell), key=repr)) for cell in cover)
    )


def _guarded(fact: Fact, cell: Cell, context: Cell) -> Comparison:
    """The fact as a comparison, with the signs that give it a value, where those are not assumed anyway."""
    parts = {part.key: part for part in _delicate(fact.form) if not _sign_in(context, part)}
    relations = {1: ">", -1: "<", 0: "!="}
    guards = (
        Comparison(spell(part), relations[_sign_in(cell + context, part)], ZERO) for part in parts.values()
    )
    return replace(comparison(fact), guards=tuple(sorted(guards, key=repr)))


def comparison(fact: Fact) -> Comparison:
    """A fact with positive terms on both sides, and a lone parameter bare."""
    form = fact.form
    variables = [q for monomial, q in ordered(form) if any(atom.parameters for atom, _ in monomial)]
    side = 1 if variables[0] > 0 else -1
    form = form * (1 / fmpq(variables[0]) if len(variables) == 1 else side)
    left = Element({m: q for m, q in form if q > 0 and any(atom.parameters for atom, _ in m)})
    return Comparison(
        spell(left), _RELATIONS[tuple(sorted(side * s for s in fact.signs))], spell(left - form)
    )
