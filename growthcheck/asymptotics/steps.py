"""The working behind a growth: the first terms of an expansion, and the rules that gave them."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from typing import TypeVar

from growthcheck.answers.base import Answer
from growthcheck.answers.formulas import MEANINGS, F, G, Growth, Relation, concluded
from growthcheck.asymptotics.cases import prover_given
from growthcheck.asymptotics.germs.field import Rule
from growthcheck.asymptotics.growth import growth
from growthcheck.asymptotics.prover import Prover
from growthcheck.asymptotics.unknowns import explicit
from growthcheck.asymptotics.work import STEPS_PER_CALL, STEPS_PER_QUESTION, Undecided, allowance
from growthcheck.formula.conditions import ALWAYS, NEVER, Condition, Domain
from growthcheck.formula.notation import text
from growthcheck.formula.notation.tidy import unstacked
from growthcheck.formula.prose import Sentence, Step, say
from growthcheck.formula.tree import (
    BINDERS,
    INFINITY,
    ONE,
    ZERO,
    E,
    Formula,
    N,
    add,
    call,
    log,
    nodes,
    transform,
)

TERMS_SHOWN = 3
A = TypeVar("A", bound=Answer)
_FACTORIALS = ("factorial", "binomial", "gamma")


def _prover_for(domain: Domain, case: Answer) -> Prover:
    """A prover that knows where an answer or a case applies, as far as that is a list of comparisons."""
    regions = (where.regions for where in (case.valid_region, case.region) if where)
    return prover_given(domain, (c for each in regions if len(each) == 1 for c in each[0]))


def case_by_case(answer: A, domain: Domain, work: Callable[[Prover, A], Iterable[Step]]) -> tuple[Step, ...]:
    """The steps of each case under its region. Those with which all cases begin, or end, are given once."""
    regions: dict[tuple[Step, ...], Condition] = {}
    for case in answer.each_case:
        steps: list[Step] = []
        with suppress(Undecided), allowance(STEPS_PER_CALL // len(answer.each_case)):
            steps += work(_prover_for(domain, case), case)
        known, region = regions.get(tuple(steps), NEVER), case.region or ALWAYS
        regions[tuple(steps)] = Condition(known.regions + region.regions)
    first, *others = regions
    if not others:
        return first
    head = _shared(regions)
    tail = _shared(steps[len(head) :][::-1] for steps in regions)[::-1]
    own = (
        replace(step, region=region)
        for steps, region in regions.items()
        for step in steps[len(head) : len(steps) - len(tail)]
    )
    return (*head, *own, *tail)


def _shared(lists: Iterable[tuple[Step, ...]]) -> tuple[Step, ...]:
    alike = takewhile(lambda steps: len(set(steps)) == 1, zip(*lists, strict=False))
    return tuple(steps[0] for steps in alike)


def at_its_bounds(f: Formula) -> Formula:
    """f with each input that is given by a bound taken at that bound."""
    return transform(f, lambda g: g.args[0] if g.op in ("at_most", "at_least") else g)


def on_its_branch(prover: Prover, f: Formula, at: Callable[[Formula], Formula] = lambda g: g) -> Formula:
    """f with each minimum, maximum and Sauer's bound on the branch that it ends up on, `at` a point."""

    def rule(g: Formula) -> Formula:
        if g.op == "sauer" and prover.signs(at(g.args[0]))[0] > 0:
            shattered = rule(call("min", *g.args))
            return shattered if shattered == g.args[1] else shattered * log(E * g.args[1] / shattered)
        for arg in g.args if g.op in ("min", "max") else ():
            gaps = (at(other - arg if g.op == "min" else arg - other) for other in g.args if other != arg)
            if all(prover.sign(gap) in (0, 1) for gap in gaps):
                return arg
        return g

    return f if any(g.op in BINDERS for g in nodes(f)) else transform(f, rule)


def expanded(
    prover: Prover, f: Formula, *, down_to_constants: bool = True
) -> tuple[Formula, Sentence] | None:
    """An explicit formula as its first terms plus an error, and the rules used; None if it has no such form.

    `down_to_constants` stops at O(1) or o(1), which is all that matters of a logarithm.
    """
    prover, terms = prover.under(prover.oracle), list[Formula]()
    with suppress(Undecided), allowance(STEPS_PER_QUESTION):
        rest = growth(prover, f)
        used = next(prover.expanders()).field.rules
        rules = say("; ".join(rule.value for rule in Rule if rule in used))
        while rest.relation == "~" and rest.term and len(terms) < TERMS_SHOWN:
            following = growth(prover, f - add(*terms, rest.term))
            minor = down_to_constants and terms and rest.tends_to not in (INFINITY, -INFINITY)
            if minor and following.relation != "zero":
                break
            terms.append(rest.term)
            rest = following
        if rest.relation == "zero":
            return add(*terms), rules
        if down_to_constants and terms and rest.tends_to == ZERO:
            return add(*terms, call("signed_o", ONE)), rules
        if rest.relation in ("~", "Theta", "O", "o") and rest.scale:
            return add(*terms, call("signed_o" if rest.relation == "o" else "signed_O", rest.scale)), rules
        if terms:
            return add(*terms, call("signed_o", terms[-1])), rules
    return None


def expansion_step(
    prover: Prover, reason: Sentence, start: tuple[Formula, str], f: Formula, *, is_shown: bool = True
) -> list[Step]:
    """A name and its sign, then f if it `is_shown` and can be, then its expansion down to constants."""
    is_plain = not any(g.op in ("fixed", "at_most", "at_least") for g in nodes(f))
    shown = [unstacked(f)] if is_shown and is_plain and text(f) != text(start[0]) else []
    result = expanded(prover, explicit(f))
    if result and not (shown and text(result[0]) == text(shown[0])):
        shown.append(result[0])
    links = [item for g in shown for item in ("=", g)][1:]
    return [Step(_titled(reason, result[1]) if result else reason, (*start, *links))] if shown else []


def _titled(title: Sentence, rules: Sentence) -> Sentence:
    return say(title, ": ", rules) if str(rules) else title


def growth_steps(f: Formula, domain: Domain, found: Growth) -> tuple[Step, ...]:
    def work(prover: Prover, case: Growth) -> Iterator[Step]:
        for g in (log(f), f) if f.op in _FACTORIALS or case.relation == "log~" else (f,):
            if result := expanded(prover, explicit(g), down_to_constants=g is not f):
                yield Step(_titled(say("Expand"), result[1]), (g, "=", result[0]))
        yield from concluded(say("Keep the largest term"), f, case)

    return case_by_case(found, domain, work)


def comparison_steps(f: Formula, g: Formula, domain: Domain, found: Relation) -> tuple[Step, ...]:
    """Steep formulas are compared by their logarithms, and others by their leading terms."""

    def work(prover: Prover, case: Relation) -> Iterator[Step]:
        with suppress(Undecided):
            yield from _by_logarithms(prover, f, g) or _by_leading_terms(prover, f, g)
        if isinstance(case.quotient, Formula):
            yield Step(say("The quotient"), (F / G, "→", case.quotient))
        if meaning := MEANINGS.get(case.relation):
            related = ("~", G) if case.relation == "~" else ("=", call(case.relation, G))
            yield Step(say("So ", meaning), (F, *related))

    return case_by_case(found, domain, work)


def _is_steep(f: Formula) -> bool:
    """Whether n stands in an exponent, or in a factorial, outside all logarithms."""
    if not f.holds(N) or f.op == "log":
        return False
    return (
        f.op in ("exp", *_FACTORIALS) or (f.op == "pow" and f.args[1].holds(N)) or any(map(_is_steep, f.args))
    )


def _by_logarithms(prover: Prover, f: Formula, g: Formula) -> list[Step]:
    sides = {F: f, G: g}
    if not (_is_steep(f) or _is_steep(g)) or any(prover.signs(explicit(side))[0] <= 0 for side in (f, g)):
        return []
    steps = [
        step
        for (name, side), reason in zip(sides.items(), ("Take logarithms", "Likewise"), strict=True)
        for step in expansion_step(prover, say(reason), (log(name), "="), log(side))
    ]
    gap = growth(prover, explicit(log(f) - log(g)))
    return steps + concluded(say("Subtract"), log(F) - log(G), gap)


def _by_leading_terms(prover: Prover, f: Formula, g: Formula) -> list[Step]:
    named = {"The first formula": (F, f), "The second formula": (G, g), "Divide": (F / G, f / g)}
    return [
        step
        for reason, (name, side) in named.items()
        for step in concluded(say(reason), name, growth(prover, explicit(side)), with_limit=False)
        if name != F / G or "→" not in step.chain
    ]
