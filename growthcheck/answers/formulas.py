"""The answers about bare formulas: how one grows, how two compare, how several rank."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any

from growthcheck.answers.base import Answer, symbolic
from growthcheck.answers.phrases import about, limit, regions
from growthcheck.formula.notation import python
from growthcheck.formula.prose import Sentence, Step, say
from growthcheck.formula.tree import INFINITY, ONE, ZERO, Formula, call, log, symbol
from growthcheck.present import document
from growthcheck.present.document import (
    Fact,
    Line,
    Math,
    Page,
    facts,
    joined,
    line,
    math,
    notes,
    page,
    table,
    typed,
)

F, G = symbol("f"), symbol("g")
# A leading constant of more nodes than this hides the rate; the JSON and the steps still have it.
_READABLE = 16
MEANINGS = {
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


@dataclass(frozen=True)
class Expansion:
    """The first `terms` of a sequence, largest first, and the order of the rest, or 0 for none."""

    terms: tuple[Formula, ...]
    error: Formula


@dataclass(frozen=True, kw_only=True, repr=False)
class Growth(Answer):
    """How a sequence grows. `order`, `leading` and `limit` are SymPy's view of the three formulas.

    `relation` is ~, Theta, O, o, Omega, omega, zero, log~, depends or unknown. `tends_to` is a constant,
    plus or minus infinity, or one of the words none, inconclusive, depends, unknown. `reason` says where
    the engine stopped, or which subsequences show that there is no limit.
    """

    relation: str
    scale: Formula | None = None
    term: Formula | None = None
    tends_to: Formula | str = "unknown"
    reason: Sentence | None = None
    expansion: Expansion | None = None

    @property
    def order(self) -> Any:
        return symbolic(self.scale, self.domain)

    @property
    def leading(self) -> Any:
        return symbolic(self.term, self.domain)

    @property
    def limit(self) -> Any:
        return symbolic(self.tends_to, self.domain)

    @property
    def is_unknown(self) -> bool:
        return any(case.relation == case.tends_to == "unknown" for case in self.each_case)

    def fields(self) -> dict[str, Any]:
        data = {"relation": self.relation, "order": self.scale, "leading": self.term, "limit": self.tends_to}
        expansion = self.expansion and {"terms": self.expansion.terms, "error": self.expansion.error}
        return data | {
            key: value for key, value in (("reason", self.reason), ("expansion", expansion)) if value
        }

    def problem(self) -> Line:
        return line("How does ", F, " grow, and what is its limit?") if self.given else ()

    def summary(self) -> Line:
        return rate(F, self, with_limit=True)

    def page(self) -> Page:
        if self.is_split:
            limits = [limit(case.tends_to, case, case.reason) for case in self.cases]
            growths = ("Growth", map(_growth, self.cases))
            expansions = ("Expansion", map(_expansion, self.cases))
            return page(table([regions(self.cases), growths, expansions, ("Limit", limits)]))
        expansion = Fact("Expansion", _expansion(self)) if self.expansion else None
        end = Fact("Limit", limit(self.tends_to, self, self.reason))
        return page(facts(Fact("Growth", _growth(self)), expansion, end))


def _growth(found: Growth) -> Line:
    """The growth, with the reason if that is unknown and the limit will not give it."""
    is_silent = found.relation == "unknown" and found.tends_to not in ("none", "unknown")
    return joined(": ", (line(rate(F, found), uniformly(found)), found.reason if is_silent else None))


def _expansion(found: Growth) -> Line:
    """The terms one by one, since a sum of them would be put in another order."""
    if found.expansion is None:
        return ()
    error = found.expansion.error
    first, *others = [*found.expansion.terms, *([call("O", error)] if error != ZERO else [])] or [ZERO]
    return line(math(F, "=", first, *(item for term in others for item in _signed(term))))


def _signed(term: Formula) -> tuple[str, Formula]:
    factor = term.args[0] if term.op == "mul" else term
    is_negative = factor.op == "number" and factor.value < 0
    return ("−", -term) if is_negative and (-term).op != "add" else ("+", term)


def uniformly(found: "Growth | Relation", letters: Iterable[str] | None = None) -> Line:
    """What follows an order whose constants depend on no free letter, or on none of these `letters`."""
    free = [symbol(name) for name in found.domain.free if letters is None or name in letters]
    if not free or found.relation not in MEANINGS:
        return ()
    return line(", uniformly in ", joined(" and ", (joined(", ", free[:-1]), free[-1])))


def chain(name: Formula, found: Growth) -> tuple[Formula | str, ...]:
    """The name, its growth and its limit, as far as those are known."""
    links: tuple[Formula | str, ...] = (name,)
    if found.relation == "~" and found.scale == ONE:
        return name, "→", found.tends_to
    if found.relation in ("~", "zero", "log~") and found.term:
        links = (
            log(name) if found.relation == "log~" else name,
            "=" if found.relation == "zero" else "~",
            found.term,
        )
    elif found.scale:
        links = (name, "=", call(found.relation, found.scale))
    return (*links, "→", found.tends_to) if _carries_limit(found) and found.tends_to != links[-1] else links


def _carries_limit(found: Growth) -> bool:
    """Whether every sequence of this growth has its limit. O(n) → ∞ would be false, and so would Θ(1) → 2."""
    limit = found.tends_to
    if not isinstance(limit, Formula) or found.relation == "log~":
        return False
    if found.relation in ("~", "zero") or found.scale is None:
        return True
    if found.relation == "Theta":
        return limit in (ZERO, INFINITY)
    return limit == (ZERO if found.relation in ("O", "o") else INFINITY) and (
        found.scale != ONE or found.relation in ("o", "omega")
    )


def _limit_apart(name: Formula, found: Growth) -> tuple[Formula | str, ...]:
    """The limit as a statement of its own, if it is known and `chain` cannot end in it."""
    is_apart = isinstance(found.tends_to, Formula) and not _carries_limit(found)
    return (name, "→", found.tends_to) if is_apart else ()


def concluded(
    reason: Sentence, name: Formula, found: Growth, *, with_limit: bool = True, through: Formula | None = None
) -> list[Step]:
    """The steps that state a growth, if anything is known of it. The name may be equal to `through`."""
    links = chain(name, found if with_limit or found.scale == ONE else replace(found, tends_to="unknown"))
    if through and links[0] == name:
        links = (name, "=", through, *links[1:])
    steps = [Step(reason, links)] if links[1:] else []
    apart = _limit_apart(name, found) if with_limit else ()
    return [*steps, Step(say("The limit"), apart)] if apart else steps


def rate(name: Formula, found: Growth, *, with_limit: bool = False) -> Line:
    """The growth of a quantity. Its limit is given if asked for, or if it is the whole story."""
    if found.relation == "depends":
        return line("the order of ", name, " depends on the parameters")
    limit = found.tends_to
    if isinstance(limit, Formula) and found.relation == "~" and found.term == limit:
        return line(math(name, "→", limit, *about(limit)))
    links = chain(name, found if with_limit else replace(found, tends_to="unknown"))
    if isinstance(limit, Formula) and links[-2:] == ("→", limit):
        links += about(limit)
    said = line(Math(links)) if links[1:] else ()
    if with_limit and found.relation != "log~" and isinstance(limit, Formula) and _limit_apart(name, found):
        said = line(said, ", ", math(name, "→", limit, *about(limit)))
    if found.relation == "unknown":
        return joined("; ", (said, line("the order of ", name, " is unknown")))
    if found.relation in ("Theta", "O", "o") and found.term:
        sign = "~" if found.domain.variable.name in found.term.names else "→"
        return line(said, ", and ", math(sign, found.term, *about(found.term)), " at the bounds")
    return said


def short_rate(name: Formula, found: Growth) -> Line:
    """A rate, without its constant if that is long."""
    term, scale = found.term, found.scale
    if found.relation == "~" and term and scale and term.size > scale.size + _READABLE:
        return line(math(name, "=", call("Theta", scale)))
    return rate(name, found)


def size(found: Growth) -> Line:
    """The rate of a quantity that has no letter."""
    if found.relation in ("depends", "unknown"):
        said = "depends on the parameters" if found.relation == "depends" else "of unknown order"
        return joined(
            "; ", (said, math("→", found.tends_to) if isinstance(found.tends_to, Formula) else None)
        )
    if found.relation == "log~":
        return line("its logarithm ", math("~", found.term or ZERO))
    first, *rest = short_rate(F, found)
    assert isinstance(first, Math)
    return line(math(*first.items[2 if first.items[1] == "=" else 1 :]), *rest)


def named(answer: Answer, names: Mapping[str, str]) -> list[tuple[str, Growth | None]]:
    """Some fields of every case, each under what a sentence calls it."""
    return [(name, getattr(case, field)) for case in answer.each_case for field, name in names.items()]


def doubts(quantities: Iterable[tuple[str, Growth | None]], said: Sequence[Sentence]) -> list[Line]:
    """Witnesses for each limit that does not exist and reasons for each unknown, unless `said` has them."""
    found, told = [], " ".join(map(str, said))
    for name, growth in quantities:
        if growth and growth.reason and str(growth.reason) not in told:
            if growth.tends_to == "none":
                found.append(line(f"{name} has no limit: ", growth.reason, "."))
            elif growth.relation == "unknown":
                found.append(line(f"{name} is of unknown order: ", growth.reason, "."))
            else:
                continue
            told += str(growth.reason)
    return found


@dataclass(frozen=True, kw_only=True, repr=False)
class Relation(Answer):
    """How f compares with g, the two formulas in `given`; `quotient` is the limit of f/g, as in Growth.

    `relation` is o, omega, ~, Theta, O, Omega, incomparable, inconclusive, depends or unknown.
    """

    relation: str
    quotient: Formula | str = "unknown"
    reason: Sentence | None = None

    @property
    def is_unknown(self) -> bool:
        return any(case.relation == "unknown" for case in self.each_case)

    def fields(self) -> dict[str, Any]:
        return {"relation": self.relation, "limit": self.quotient, "reason": self.reason}

    def problem(self) -> Line:
        return line("Compare the growth of ", F, " with that of ", G, ".")

    def summary(self) -> Line:
        if self.domain.free and self.relation == "inconclusive":
            return line(F, " and ", G, ": inconclusive, since neither is O of the other for all sequences")
        return _related(F, self.relation, G)

    def page(self) -> Page:
        if self.is_split:
            if self.domain.free:
                return page(table([regions(self.cases), ("Relation", map(_with_witnesses, self.cases))]))
            relations = [case.summary() for case in self.cases]
            limits = [limit(case.quotient, case, case.reason) for case in self.cases]
            return page(table([regions(self.cases), ("Relation", relations), ("Limit of f/g", limits)]))
        said = line(self.summary(), uniformly(self))
        relation = Fact("Relation", joined(": ", (said, MEANINGS.get(self.relation))))
        if self.domain.free and not isinstance(self.quotient, Formula):
            label = "Witnesses" if self.relation == "inconclusive" else "Reason"
            return page(facts(relation, Fact(label, line(self.reason)) if self.reason else None))
        lead = line(math("f/g", "→"), " ") if isinstance(self.quotient, Formula) else line()
        return page(facts(relation, Fact("Limit", line(lead, limit(self.quotient, self, self.reason)))))


def _with_witnesses(found: Relation) -> Line:
    return joined("; ", (line(found.summary(), uniformly(found)), found.reason))


def _related(f: Formula, relation: str, g: Formula) -> Line:
    if relation in _UNRELATED:
        return line(typed(f), " and ", typed(g), _UNRELATED[relation])
    return line(typed(f, "~", g) if relation == "~" else typed(f, "=", call(relation, g)))


@dataclass(frozen=True, kw_only=True, repr=False)
class Ranking(Answer):
    """Formulas in `classes` of equal order, slowest first: no class is o or O of an earlier one.

    `exceptions` holds (f, relation, g) for each pair of classes, f's before g's, in which f is not
    known to be o(g). With cases, both are empty at the top.
    """

    classes: tuple[tuple[Formula, ...], ...]
    exceptions: tuple[tuple[Formula, str, Formula], ...] = ()
    reason: Sentence | None = None

    @property
    def is_unknown(self) -> bool:
        return any(word == "unknown" for case in self.each_case for _, word, _ in case.exceptions)

    def fields(self) -> dict[str, Any]:
        written = partial(python, as_typed=True)
        pairs = [{"f": written(f), "relation": word, "g": written(g)} for f, word, g in self.exceptions]
        classes = [list(map(written, members)) for members in self.classes]
        return {"classes": classes, "exceptions": pairs, "reason": self.reason}

    def problem(self) -> Line:
        return line("Put the formulas in order of growth.")

    def summary(self) -> Line:
        """The classes in a row, with ≺ only where it is proved."""
        if not self.classes:
            return line("the ranking depends on the parameters")
        unproved = {(f, g) for f, _, g in self.exceptions}
        row = line(_class(self.classes[0]))
        for lower, upper in pairwise(self.classes):
            sign = ", " if (lower[0], upper[0]) in unproved else line(" ", math("≺"), " ")
            row += line(sign, _class(upper))
        return row

    def page(self) -> Page:
        if self.is_split:
            rows = [case.summary() for case in self.cases]
            others = [joined("; ", _exceptions(case)) for case in self.cases]
            return page(table([regions(self.cases), ("Slowest first", rows), ("Except that", others)]))
        places = [str(place + 1) for place in range(len(self.classes))]
        classes = [joined(", ", map(typed, members)) for members in self.classes]
        title = "Slowest first; formulas in one row are of the same order"
        exceptions = notes(_exceptions(self))
        heading = exceptions and document.Heading(line("Not in strict order"))
        return page(table([("Rank", places), (title, classes)]), heading, exceptions)


def _class(members: tuple[Formula, ...]) -> Math:
    return typed(*[item for member in members for item in ("≍", member)][1:])


def _exceptions(found: Ranking) -> list[Line]:
    """What a list from slow to fast does not tell. When nothing was decided, the reason says it all."""
    return [line("Undecided: ", found.reason)] if found.reason else [_related(*x) for x in found.exceptions]
