"""Inputs that are only bounded, taken at the end that makes a formula largest."""

from growthcheck.certified.box import Box
from growthcheck.certified.trend import trend
from growthcheck.formula.tree import Formula, rebuild

BOUNDS = ("at_most", "at_least")


def replace(f: Formula, choices: dict[Formula, Formula]) -> Formula:
    """f with each chosen sequence in the place of its bound."""
    if not f.is_free:
        return f
    if f in choices:
        return replace(choices[f], choices)
    return rebuild(f, tuple([replace(arg, choices) for arg in f.args]))


def ends(bound: Formula) -> tuple[Formula, Formula]:
    """The least and the greatest sequence that a bound allows."""
    stated, implied = bound.args
    return (implied, stated) if bound.op == "at_most" else (stated, implied)


def outermost_bounds(f: Formula) -> list[Formula]:
    if f.op in BOUNDS:
        return [f]
    return [bound for arg in f.args if arg.is_free for bound in outermost_bounds(arg)]


def worst_choices(box: Box, f: Formula) -> dict[Formula, Formula]:
    """For each bound in which f is monotone on the box, the end at which f is largest.

    The other bounds stay in the formula, whose enclosure then holds every sequence that they allow.
    """
    choices: dict[Formula, Formula] = {}
    seen: set[Formula] = set()
    while bound := next((b for b in outermost_bounds(f) if b not in seen), None):
        seen.add(bound)
        if direction := trend(box, f, bound):
            choices[bound] = ends(bound)[direction > 0]
            f = replace(f, choices)
    return choices
