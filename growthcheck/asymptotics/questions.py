"""The questions asked of bare formulas: how one grows, how two compare, how several rank."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations, pairwise

from growthcheck.answers.base import Verdict
from growthcheck.answers.formulas import Growth, Ranking, Relation
from growthcheck.asymptotics import predicates
from growthcheck.asymptotics.cases import by_cases
from growthcheck.asymptotics.expander import Expander
from growthcheck.asymptotics.growth import expansion, growth, obstacle
from growthcheck.asymptotics.prover import Prover
from growthcheck.asymptotics.steps import comparison_steps, growth_steps
from growthcheck.asymptotics.uniform import questions as uniform
from growthcheck.asymptotics.unknowns import explicit
from growthcheck.errors import InputError
from growthcheck.formula.conditions import Domain
from growthcheck.formula.prose import Sentence
from growthcheck.formula.tree import ONE, ZERO, Formula

_CONVERSE = {"o": "omega", "omega": "o", "O": "Omega", "Omega": "O"}


def unknown_growth(reason: Sentence) -> Growth:
    return Growth(relation="unknown", reason=reason)


def _own_growth(f: Formula, prover: Prover) -> Growth:
    prover.admit(f)
    return growth(prover, f)


def _with_expansion(f: Formula, count: int, prover: Prover) -> Growth:
    found = _own_growth(f, prover)
    return replace(found, expansion=expansion(prover, f, count))


def order(f: Formula, domain: Domain, terms: int | None = None) -> Growth:
    if not f.names.isdisjoint(domain.free):
        if terms:
            raise InputError(
                "an expansion needs a formula for each letter, and some are free; leave terms out"
            )
        return uniform.order(explicit(f), domain)
    compute = partial(_with_expansion, explicit(f), terms) if terms else partial(_own_growth, explicit(f))
    found = by_cases(domain, compute, unknown_growth)
    return replace(found, derive=partial(growth_steps, f, domain, found))


def _obstacle(prover: Prover, f: Formula, g: Formula) -> Sentence:
    stops = (prover.examine(predicates.is_big_o, *pair).stop for pair in ((f, g), (g, f)))
    return obstacle(next(filter(None, stops), None), f, g)


def relation(prover: Prover, f: Formula, g: Formula) -> str:
    """The strongest relation of f to g that can be proved.

    >>> from growthcheck.asymptotics import sole_prover
    >>> from growthcheck.formula.tree import N, call
    >>> relation(sole_prover(), N * (2 + call("sin", N)), N)
    'Theta'
    """
    above, below = prover.decide(predicates.is_big_o, f, g), prover.decide(predicates.is_big_o, g, f)
    if above is below is Verdict.YES:
        return "~" if prover.decide(predicates.is_equivalent, f, g) is Verdict.YES else "Theta"
    if above is Verdict.YES:
        return "o" if prover.decide(predicates.is_little_o, f, g) is Verdict.YES else "O"
    if below is Verdict.YES:
        return "omega" if prover.decide(predicates.is_little_o, g, f) is Verdict.YES else "Omega"
    if above is below is Verdict.NO:
        return "incomparable"
    return "unknown" if Verdict.UNKNOWN in (above, below) else "inconclusive"


def _defined(prover: Prover, formulas: Sequence[Formula]) -> None:
    prover.admit(*formulas)
    for f in formulas:
        question = partial(Expander.germ, f=f)
        prover.survey(question)
        prover.check_defined(question)


def compare(f: Formula, g: Formula, domain: Domain) -> Relation:
    typed = f, g
    f, g = map(explicit, typed)
    if not (f.names | g.names).isdisjoint(domain.free):
        return uniform.compare(f, g, domain)

    def compute(prover: Prover) -> Relation:
        _defined(prover, (f, g))
        word = relation(prover, f, g)
        if word == "unknown":
            return Relation(relation=word, reason=_obstacle(prover, f, g))
        try:
            quotient = _own_growth(f / g, prover.under(prover.oracle))
        except InputError:
            return Relation(relation=word, quotient="none")
        word = "~" if quotient.tends_to == ONE else word
        if word in ("o", "~"):
            return Relation(relation=word, quotient=ZERO if word == "o" else ONE)
        return Relation(relation=word, quotient=quotient.tends_to, reason=quotient.reason)

    found = by_cases(domain, compute, lambda reason: Relation(relation="unknown", reason=reason))
    return replace(found, derive=partial(comparison_steps, *typed, domain, found))


def rank(formulas: Sequence[Formula], labels: Sequence[Formula], domain: Domain) -> Ranking:
    """The formulas by growth, each under its label."""
    written = [explicit(f) for f in formulas]

    def compute(prover: Prover) -> Ranking:
        _defined(prover, written)
        known: dict[tuple[int, int], str] = {}

        def word(i: int, j: int) -> str:
            if (i, j) not in known:
                known[i, j] = relation(prover, written[i], written[j])
                known[j, i] = _CONVERSE.get(known[i, j], known[i, j])
            return known[i, j]

        classes = _chain(len(written), word) or _classes(len(written), word)
        heads = [members[0] for members in classes]
        strict = all(word(i, j) == "o" for i, j in pairwise(heads))
        pairs = () if strict else [(i, j) for i, j in combinations(heads, 2) if word(i, j) != "o"]
        return Ranking(
            classes=tuple(tuple(labels[i] for i in members) for members in classes),
            exceptions=tuple((labels[i], word(i, j), labels[j]) for i, j in pairs),
            reason=next(
                (_obstacle(prover, written[i], written[j]) for i, j in pairs if word(i, j) == "unknown"), None
            ),
        )

    def give_up(reason: Sentence) -> Ranking:
        pairs = tuple((f, "unknown", g) for f, g in combinations(labels, 2))
        return Ranking(classes=tuple((f,) for f in labels), exceptions=pairs, reason=reason)

    return by_cases(domain, compute, give_up)


def _chain(count: int, word: Callable[[int, int], str]) -> list[list[int]] | None:
    """The classes by binary insertion, if every comparison on the way is strict or an equality."""
    classes: list[list[int]] = []
    for i in range(count):
        place = bisect_left(classes, True, key=lambda members: word(members[0], i) != "o")
        found = word(classes[place][0], i) if place < len(classes) else "omega"
        if found in ("~", "Theta"):
            classes[place].append(i)
        elif found == "omega":
            classes.insert(place, [i])
        else:
            return None
    return classes


def _classes(count: int, word: Callable[[int, int], str]) -> list[list[int]]:
    """The classes of a partial order, sorted by how many lie below each."""
    classes: list[list[int]] = []
    for i in range(count):
        home = next((members for members in classes if word(members[0], i) in ("~", "Theta")), None)
        if home is None:
            classes.append([i])
        else:
            home.append(i)
    return sorted(classes, key=lambda c: sum(word(d[0], c[0]) in ("o", "O") for d in classes if d is not c))
