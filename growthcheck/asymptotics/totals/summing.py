"""Sums, products and integrals, each replaced by a formula without it.

Short sums are written out. For the rest, rules are tried in turn: first the exact ones, then those that give
a leading term, then mere bounds. A rule may leave simpler totals in its result, and has succeeded once that
result has a germ.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import TypeVar

from growthcheck.asymptotics.constants.oracle import ONLY
from growthcheck.asymptotics.expander import Expander
from growthcheck.asymptotics.germs.envelope import ends, has_firm_lead
from growthcheck.asymptotics.germs.field import Rule
from growthcheck.asymptotics.ring import Element
from growthcheck.asymptotics.totals import bounds, exact, rescaling, tails
from growthcheck.asymptotics.totals.total import Divergent, Total, checked
from growthcheck.asymptotics.unknowns import between, choices, is_constant, is_per_index
from growthcheck.asymptotics.work import (
    STEPS_PER_QUESTION,
    Undecided,
    Undefined,
    allowance,
    derived,
    spend,
    steps_left,
)
from growthcheck.formula.functions import unfolded
from growthcheck.formula.shape import whole_ends
from growthcheck.formula.tree import (
    BINDERS,
    INFINITY,
    ONE,
    ZERO,
    Formula,
    add,
    exp,
    is_endless,
    log,
    mul,
    nodes,
    substitute,
    with_own_index,
)

MOST_WRITTEN_TERMS = 1000
DEEPEST = 8
MOST_SPLITS = 2
STEPS_PER_RULE = STEPS_PER_QUESTION // 2

T = TypeVar("T")
Method = Callable[[Total], Formula | None]

_REWRITING: tuple[Method, ...] = (exact.reflected, exact.within_row, exact.telescoped)
_SHARP: tuple[Method, ...] = (
    exact.by_parts,
    exact.at_kink,
    exact.by_blocks,
    tails.in_index_alone,
    rescaling.riemann_sum,
    rescaling.rescaled,
    bounds.by_mean_value,
    bounds.like_geometric,
    exact.around_zero,
    bounds.by_rough_terms,
    partial(exact.by_parts, any_parts=True),
)
_SPLITTING: tuple[Method, ...] = (rescaling.at_peak, bounds.by_integral, rescaling.in_two)


class SummingExpander(Expander):
    """An expander that takes binders too, each through the formula that replaces it."""

    depth = 0
    splits = 0

    def _expanded(self, f: Formula) -> Element:
        if f.op == "log" and f.args[0].op in BINDERS:
            return self._of_total(self.log, f.args[0])
        return self._of_total(self.germ, f) if f.op in BINDERS else super()._expanded(f)

    def is_positive(self, f: Formula) -> bool:
        return self._of_total(self.is_positive, f) if f.op in BINDERS else super().is_positive(f)

    def has_log(self, f: Formula) -> bool:
        return self._of_total(self.has_log, f) if f.op in BINDERS else super().has_log(f)

    def _of_total(self, question: Callable[[Formula], T], f: Formula) -> T:
        self.field.rules.add(Rule.SUM)
        if f not in self.field.memo:
            try:
                with self._deeper():
                    self.field.memo[f] = _replacement(self, with_own_index(f))
            except Undefined as error:
                error.affected += (f,)
                raise
        with derived():
            return question(self.field.memo[f])

    @contextmanager
    def splitting(self, is_split: bool) -> Iterator[None]:
        """Counts the guessed splits above a total, since each doubles the work."""
        self.splits += is_split
        try:
            yield
        finally:
            self.splits -= is_split

    @contextmanager
    def _deeper(self) -> Iterator[None]:
        if self.depth >= DEEPEST:
            raise Undecided("no rule ends a chain of simpler sums or integrals")
        self.depth += 1
        try:
            yield
        finally:
            self.depth -= 1


def _replacement(expander: SummingExpander, f: Formula) -> Formula:
    h, name, (first, last) = unfolded(f.args[0]), f.value, f.args[1:]
    if f.op != "integral":
        first, last = whole_ends(first, last, expander.whole)
        if (terms := _written_out(expander, h, name, first, last)) is not None:
            return (add if f.op == "sum" else mul)(*terms)
    elif not is_endless(f):
        least, most = expander.signs(last - first)
        if least < 0 < most:
            raise Undecided("the ends of an integral have no settled order")
        if least < 0 or most == 0:
            return -Formula(f.op, (h, last, first), name) if least else ZERO
    if f.op == "product":
        return _product(expander, h, name, first, last)
    total = checked(expander, f.op, h, name, first, last)
    with derived():
        found = _value(expander, total)
        _keep_positive(total, found)
        return found


def _keep_positive(total: Total, value: Formula) -> None:
    """No reasoning on the closed form of a constant with parameters would show what its terms show."""
    if total.k.fewest and is_constant(value) and value.names:
        germ = total.expander.germ(value)
        if germ.parameters and total.box.is_positive(total.h):
            total.expander.field.oracle.owner(germ).restrict(germ, ONLY[1])


def _written_out(
    expander: Expander, h: Formula, name: str, low: Formula, high: Formula
) -> list[Formula] | None:
    """The terms, if there are few."""
    if high == INFINITY:
        return None
    count = expander.germ(high - low + 1).rational
    if count is None or count > MOST_WRITTEN_TERMS:
        return [] if expander.signs(high - low)[1] < 0 else None
    spend(max(int(count), 0) * h.size)
    terms = [_term(h, name, low + j) for j in range(int(count))]
    for term in terms:
        expander.germ(term)
    return terms


def _term(h: Formula, name: str, index: Formula) -> Formula:
    """One term, with sequences of its own for the O-terms that were written under the sum."""
    own = [choice for choice in choices(h) if is_per_index(choice)]
    if any(g.op in BINDERS and not g.names.isdisjoint(own) for g in nodes(h)):
        raise Undecided("nested sums of terms that are only bounded are not expanded")
    if own:
        # The choices in all terms are hidden from the search for witnesses, which would make them equal.
        h = substitute(h, {choice: between(ZERO, ONE, (choice, index)) for choice in own})
    return substitute(h, {name: index})


def _product(expander: Expander, h: Formula, name: str, first: Formula, last: Formula) -> Formula:
    """The exponential of the sum of the logarithms. The first factor may be of any sign."""
    logarithm = Formula("sum", (log(h), first, last), name)
    head = substitute(h, {name: first})
    if (
        (last == INFINITY or expander.signs(last - first)[0] >= 0)
        and not choices(h)
        and expander.signs(head)[1] <= 0
    ):
        with derived():
            if last != INFINITY and expander.signs(substitute(h, {name: last}))[1] < 0:
                return (-1) ** (last - first + 1) * Formula("product", (-h, first, last), name)
            return head * Formula("product", (h, first + 1, last), name)
    if (
        last != INFINITY
        and expander.signs(last - first)[0] >= 0
        and expander.signs(substitute(h, {name: last})) == (0, 0)
    ):
        return ZERO * Formula("product", (h, first, last - 1), name)
    try:
        expander.germ(logarithm)
    except Divergent as error:
        if error.affected[:1] != (logarithm,):
            raise
        if error.side < 0:
            return ZERO
        raise (
            Divergent("product", 1) if error.side else Undecided("a product was not shown to converge")
        ) from None
    except Undefined:
        raise Undecided("the factors of a product were not shown to be positive") from None
    return exp(logarithm)


def _value(expander: SummingExpander, total: Total) -> Formula:
    if choices(total.h):
        return bounds.over_choices(total, total.h)
    for rewrite in _REWRITING:
        if found := rewrite(total):
            return total.horizon.limit(total.expander, found)
    if total.k.fewest:
        total = replace(total, h=exact.opened_up(total.box, total.h, total.k.name))
    rough: list[Formula] = []
    stop = None
    for method in (*_SHARP, *(_SPLITTING if expander.splits < MOST_SPLITS else ()), bounds.by_largest_term):
        try:
            with (
                allowance(min(STEPS_PER_RULE, steps_left() * 3 // 4)),
                expander.splitting(method in _SPLITTING),
            ):
                if found := method(total):
                    found = total.horizon.limit(total.expander, found)
                    if method is bounds.like_geometric or _is_sharp(total.expander, found):
                        return found
                    rough.append(found)
        except Undecided as error:
            spend(1)
            stop = stop or error
    if not rough:
        raise stop or Undecided("no rule applies to a sum or an integral")
    return next((f for f in rough if has_firm_lead(total.expander.field, total.expander.germ(f))), rough[0])


def _is_sharp(expander: Expander, f: Formula) -> bool:
    """Whether f is exact, or has one leading term."""
    germ = expander.germ(f)
    if not (germ.wobbles and any(g.op in ("between", *BINDERS) for g in nodes(f))):
        return True
    low, high = ends(expander.field, germ)
    return low == high
