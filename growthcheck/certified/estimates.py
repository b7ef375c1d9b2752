"""A bound on a formula as one finds it by hand: lemma by lemma, down to powers and logarithms of n.

A part may give way to a bound on it only if the whole is monotone in that part, all the way between the
two. So every link holds throughout the box, provided that the formula has values there.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from growthcheck.certified import lemmas
from growthcheck.certified.evaluator import Evaluator
from growthcheck.certified.intervals import REALS, UNIT
from growthcheck.certified.lemmas import ROUNDINGS, Bound, Lemma
from growthcheck.certified.terms import multiplied_out
from growthcheck.certified.trend import trend
from growthcheck.certified.values import Value, hull
from growthcheck.certified.work import Unable
from growthcheck.formula.prose import Sentence
from growthcheck.formula.tree import BINDERS, Formula, Unknown, rebuild, symbol

MOST_LINKS = 24
_PART = symbol(Unknown("x", "part"))
_AS_WRITTEN: tuple[Lemma, ...] = (lemmas.given_bound, lemmas.branch)
_COUNTING: tuple[Lemma, ...] = (lemmas.log_factorial, lemmas.log_binomial, lemmas.log_subsets)
_ALL: tuple[Lemma, ...] = (
    *_AS_WRITTEN,
    lemmas.extreme,
    *_COUNTING,
    lemmas.rounding,
    lemmas.log_rounding,
    lemmas.wave,
    lemmas.log_sum,
)


class Link(NamedTuple):
    """The next formula of a chain, and why it bounds the last. A `milestone` is worth showing."""

    formula: Formula
    reason: Sentence | None = None
    is_exact: bool = False
    is_milestone: bool = False
    is_multiplied_out: bool = False


def estimate(box: Evaluator, f: Formula, side: int, more: Sequence[Lemma] = ()) -> tuple[Link, ...]:
    """A chain that starts at f and leads up (side 1) or down (−1). `more` lemmas are tried last.

    Its first milestone is f with the given bounds attained, and its last link is multiplied out.

    >>> from growthcheck.certified.work import Work
    >>> from growthcheck.formula.tree import N, call, log, sqrt
    >>> estimate(Evaluator.at(9, Work(999)), log(N ** call("floor", sqrt(N + 1))), 1)[-1].formula
    mul(log(n), pow(add(n, 1), 1/2))
    """
    return tuple(links(box, f, side, more))


def links(box: Evaluator, f: Formula, side: int, more: Sequence[Lemma] = ()) -> Iterator[Link]:
    """The chain of `estimate`, link by link."""
    link = Link(f, is_exact=True)
    for _ in range(MOST_LINKS):
        if not (following := _next(box, link.formula, side, _AS_WRITTEN)):
            break
        yield link
        link = following
    yield link._replace(is_milestone=True)
    for left in reversed(range(MOST_LINKS)):
        plain = multiplied_out(box, link.formula)
        yield Link(plain, is_exact=True, is_multiplied_out=True)
        if not (left and (following := _next(box, plain, side, (*_ALL, *more)))):
            return
        yield (link := following)


def enclosed(box: Evaluator, f: Formula) -> Value:
    """The values of f, with a floor or ceiling that no lemma removed as x ∓ θ, so that x can still cancel."""
    roundings = dict.fromkeys(part for part in _parts(f) if part.op in ROUNDINGS and part.names)
    for i, part in enumerate(roundings):
        theta = symbol(Unknown("θ", i))
        box = box.where(theta.value, UNIT, whole=False)
        f = _with(f, part, part.args[0] + (theta if part.op == "ceil" else -theta))
    return box(multiplied_out(box, f) if roundings else f)


def _next(box: Evaluator, f: Formula, side: int, usable: Sequence[Lemma]) -> Link | None:
    parts = dict.fromkeys(_parts(f))
    for lemma in usable:
        # A constant such as log 5! is best left as it is.
        for part in (part for part in parts if part.names or part.is_free or lemma in _AS_WRITTEN):
            box.work.spend()
            with suppress(Unable):
                if bound := _fitting(box, f, part, side, lemma):
                    return Link(_with(f, part, bound.formula), *bound[1:], lemma in _COUNTING)
    return None


def _fitting(box: Evaluator, f: Formula, part: Formula, side: int, lemma: Lemma) -> Bound | None:
    """A bound on a part that moves f to the side that is wanted."""
    for way in (1, -1):
        bound = lemma(box, part, way * side)
        if bound is None:
            continue
        if bound.is_exact or part == f:
            return bound if bound.is_exact or way > 0 else None
        between = box.where(_PART.value, _span(box, part, bound.formula), whole=False)
        if trend(between, _with(f, part, _PART), _PART) in (0, way):
            return bound
    return None


def _span(box: Evaluator, a: Formula, b: Formula) -> Value:
    try:
        return hull(box(a), box(b))
    except Unable:
        return REALS


def _parts(f: Formula) -> Iterator[Formula]:
    """Outermost first. A rounding under a logarithm has a lemma of its own."""
    if f.op == "number" or f.op in BINDERS:
        return
    yield f
    inner = f.args[0] if f.op == "log" and f.args[0].op in ROUNDINGS else f
    for arg in inner.args:
        yield from _parts(arg)


def _with(f: Formula, part: Formula, new: Formula) -> Formula:
    """f with a part changed, except under a sum or the like, where its letters may mean something else."""
    if f == part:
        return new
    if f.size <= part.size or f.op in BINDERS:
        return f
    return rebuild(f, tuple([_with(arg, part, new) for arg in f.args]))
