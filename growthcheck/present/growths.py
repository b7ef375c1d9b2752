"""The pages about bare formulas: how one grows, how two compare, how several rank."""

from itertools import pairwise

from growthcheck.asymptotics import Growth, Ranking, Relation
from growthcheck.formula.tree import Formula, call, symbol
from growthcheck.present.document import (
    Block,
    Fact,
    Heading,
    Line,
    Math,
    facts,
    joined,
    line,
    math,
    notes,
    page,
    table,
)
from growthcheck.present.phrases import limit, rate, regions, split

F, G = symbol("f"), symbol("g")
_MEANINGS = {
    "o": "f is negligible beside g",
    "omega": "f outgrows g",
    "~": "they are asymptotically equal",
    "Theta": "they are of the same order",
    "O": "f is at most of the order of g",
    "Omega": "f is at least of the order of g",
}
_UNRELATED = {
    "incomparable": " are incomparable: neither is O of the other",
    "inconclusive": ": inconclusive, since the bounds allow several relations",
    "depends": ": the relation depends on the parameters",
    "unknown": ": the relation is unknown",
}


def growth_summary(found: Growth) -> Line:
    return rate(F, found, with_limit=True)


def _growth(found: Growth) -> Line:
    """The growth, with the reason if that is unknown and the limit will not give it."""
    is_silent = found.relation == "unknown" and found.tends_to not in ("none", "unknown")
    return joined(": ", (rate(F, found), found.reason if is_silent else None))


def growth_page(found: Growth) -> tuple[Block, ...]:
    if cases := split(found):
        limits = [limit(case.tends_to, case.reason) for case in cases]
        return page(table([regions(cases), ("Growth", map(_growth, cases)), ("Limit", limits)]))
    return page(facts(Fact("Growth", _growth(found)), Fact("Limit", limit(found.tends_to, found.reason))))


def _related(f: Formula, relation: str, g: Formula) -> Line:
    if relation in _UNRELATED:
        return line(f, " and ", g, _UNRELATED[relation])
    return line(math(f, "~", g) if relation == "~" else math(f, "=", call(relation, g)))


def relation_summary(found: Relation) -> Line:
    return _related(F, found.relation, G)


def relation_page(found: Relation) -> tuple[Block, ...]:
    if cases := split(found):
        limits = [limit(case.quotient, case.reason) for case in cases]
        columns = [("Relation", map(relation_summary, cases)), ("Limit of f/g", limits)]
        return page(table([regions(cases), *columns]))
    relation = Fact("Relation", joined(": ", (relation_summary(found), _MEANINGS.get(found.relation))))
    lead = line(math("f/g", "→"), " ") if isinstance(found.quotient, Formula) else line()
    return page(facts(relation, Fact("Limit", line(lead, limit(found.quotient, found.reason)))))


def _class(members: tuple[Formula, ...]) -> Math:
    return Math(tuple(item for member in members for item in ("≍", member))[1:])


def _exceptions(found: Ranking) -> list[Line]:
    """What a list from slow to fast does not tell. When nothing was decided, the reason says it all."""
    return [line("Undecided: ", found.reason)] if found.reason else [_related(*x) for x in found.exceptions]


def ranking_summary(found: Ranking) -> Line:
    """The classes in a row, with ≺ only where it is proved."""
    if not found.classes:
        return line("the ranking depends on the parameters")
    unproved = {(f, g) for f, _, g in found.exceptions}
    row = line(_class(found.classes[0]))
    for lower, upper in pairwise(found.classes):
        row += line(", " if (lower[0], upper[0]) in unproved else line(" ", math("≺"), " "), _class(upper))
    return row


def ranking_page(found: Ranking) -> tuple[Block, ...]:
    if cases := split(found):
        others = [joined("; ", _exceptions(case)) for case in cases]
        columns = [("Slowest first", map(ranking_summary, cases)), ("Except that", others)]
        return page(table([regions(cases), *columns]))
    places = [str(place + 1) for place in range(len(found.classes))]
    classes = [joined(", ", members) for members in found.classes]
    ranks = table([("Rank", places), ("Slowest first; formulas in one row are of the same order", classes)])
    exceptions = notes(_exceptions(found))
    return page(ranks, exceptions and Heading(line("Not in strict order")), exceptions)
