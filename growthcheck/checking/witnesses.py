"""Particular sequences, allowed by the bounds and by a left side, for which a link holds or fails."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice, product

from growthcheck.answers.base import Verdict
from growthcheck.asymptotics import STEPS_PER_QUESTION, Prover, Undecided, allowance
from growthcheck.checking.links import LEFT, RIGHT, Link, own_classes
from growthcheck.checking.meaning import Meaning
from growthcheck.errors import InputError
from growthcheck.formula.prose import Sentence, listed, say
from growthcheck.formula.shape import is_positive
from growthcheck.formula.tree import (
    FREE,
    HALF,
    INFINITY,
    NATURALS,
    ONE,
    ZERO,
    Formula,
    N,
    Tag,
    call,
    exp,
    log,
    nodes,
    sqrt,
    symbol,
    transform,
)
from growthcheck.srm.inputs import Inputs

MOST_TRIES = 40


def witnesses(prover: Prover, link: Link) -> dict[Verdict, Sentence]:
    """For yes and for no, a valid choice of sequences that gives this verdict, if one is found."""
    found: dict[Verdict, Sentence] = {}
    with suppress(Undecided), allowance(STEPS_PER_QUESTION):
        for instance in islice(_instances(link), MOST_TRIES):
            with suppress(Undecided, InputError), prover.tentative() as trial:
                meaning = Meaning.of(trial, instance)
                if not meaning.remarks and meaning.verdict in (Verdict.YES, Verdict.NO):
                    found.setdefault(meaning.verdict, _described(link, instance))
            if len(found) == 2:
                break
    return found


def _members(f: Formula) -> list[Formula]:
    """Some sequences that a bound or a class allows, the most natural first. Some are no valid input."""
    if f.op == "fixed":
        return [HALF, ONE / 20, ONE / 10**6]
    g, *end = f.args
    if f.op == "at_most":
        return [g, ONE, sqrt(g)] if end == [ONE] else [g, g / 2, g / N, g * exp(-(N**2))]
    if f.op == "at_least":
        return [g, g + exp(N**2), g + exp(exp(N))] if end == [INFINITY] else [g, (g + end[0]) / 2]
    g = g if is_positive(g, NATURALS) and not f.value.per_index else call("abs", g)
    small = [g / log(N), g / log(log(N))]
    return {
        "O": [g, ZERO, 2 * g, 100 * g],
        "o": [*small, ZERO],
        "signed_O": [g, ZERO, -g, 100 * g, -100 * g],
        "signed_o": [*small, ZERO, -small[0]],
        "Theta": [g, 2 * g, g / 2, 100 * g, g / 100],
        "Omega": [g, g * N, g / 100, g * exp(N)],
        "omega": [g * log(N), g * log(log(N)), g * N, g * exp(N)],
    }[f.op]


def _instances(link: Link) -> Iterator[Link]:
    """The link with a member for each bound and class, the most natural choices first."""
    inputs = link.schedule.filled.values() if link.schedule else ()
    unknown = {g.value: g for f in (*link.sides, *inputs) for g in nodes(f) if g.op in FREE}
    counts = {tag: len(_members(g)) for tag, g in unknown.items() if tag.source != RIGHT}
    picks = sorted(islice(product(*map(range, counts.values())), MOST_TRIES**2), key=sum)
    for pick in picks if counts else ():
        yield _chosen(link, dict(zip(counts, pick, strict=True)))


def _chosen(link: Link, picks: Mapping[Tag, int]) -> Link:
    return link.changed(
        lambda f: transform(
            f, lambda g: _members(g)[picks[g.value]] if g.op in FREE and g.value in picks else g
        )
    )


def _described(link: Link, instance: Link) -> Sentence:
    said = inputs_chosen(link.schedule, instance.schedule) if link.schedule and instance.schedule else []
    is_named = bool(said) and not own_classes(link.left, LEFT)
    if not is_named and link.left.is_free and not link.names_the_bound:
        said.append(say("the left side is ", instance.left))
    if not said and link.right != instance.right and not link.names_the_bound:
        said.append(say("the right side is ", instance.right))
    return listed(said) if said else say("its O-terms take one of their values")


def inputs_chosen(given: Inputs, chosen: Inputs) -> list[Sentence]:
    """An equation for each input that has been given a particular sequence."""
    changed = ((slot, f) for slot, f in chosen.filled.items() if f != given.filled[slot])
    return [say(symbol(slot.keyword) if slot.name else slot.keyword, " = ", f) for slot, f in changed]
