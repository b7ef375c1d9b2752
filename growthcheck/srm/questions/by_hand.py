"""One side of an explicit bound, as a lesson would find it.

Bound each of log M, log K and log(1/δ) by textbook inequalities, add, absorb the lesser terms into the
leading one, and take the root. Every line holds for all n ≥ n0: the lemmas have their hypotheses checked on
that tail, and the constants come from interval arithmetic on it.
"""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from growthcheck.certified.box import Box
from growthcheck.certified.decimals import short
from growthcheck.certified.estimates import Link, estimate
from growthcheck.certified.intervals import rational
from growthcheck.certified.lemmas import Lemma
from growthcheck.certified.order import Order
from growthcheck.certified.terms import multiplied_out
from growthcheck.certified.trend import trend
from growthcheck.certified.values import range_of
from growthcheck.certified.work import LIMITS, Unable, Work
from growthcheck.formula.conditions import Span
from growthcheck.formula.literals import shown_as_decimal
from growthcheck.formula.notation import text
from growthcheck.formula.notation.tidy import gathered, unstacked
from growthcheck.formula.prose import Sentence, Step, listed, related, say
from growthcheck.formula.tree import (
    BINDERS,
    MODEL,
    ONE,
    TWO,
    Formula,
    N,
    add,
    log,
    nodes,
    number,
    replaced,
    sqrt,
)
from growthcheck.srm.answers.explicit import Explicit
from growthcheck.srm.answers.report import Report
from growthcheck.srm.comparisons import among_all_models
from growthcheck.srm.gauges import plainly_worst_model
from growthcheck.srm.penalties.record import EPS
from growthcheck.srm.questions.derivation import SHARES, TAKE_THE_ROOT, share_names
from growthcheck.srm.questions.explicit import from_on, quotient_of
from growthcheck.srm.quotient import Quotient
from growthcheck.srm.worst_case import penalty_with

STEPS = 60_000
# A bound by hand is given up if its constant is worse than the certified one by more than this factor.
WIDEST_LOSS = 4
DIGITS = 3
_SIGNS = {1: "≤", -1: "≥"}

Chain = tuple[Formula | str, ...]


def by_hand(report: Report, bound: Explicit, side: int) -> tuple[Step, ...]:
    """The steps to a bound from above (side 1) or below (−1). There are none if the lemmas miss the order."""
    quotient = quotient_of(report)
    assert quotient is not None
    with suppress(Unable, *LIMITS), from_on(bound.n0, Work(STEPS)) as box:
        writer = _Writer.on(box, report, bound, quotient, side)
        return tuple(writer.counting() if report.numerator else writer.measuring())
    return ()


def _is_model_plain(report: Report) -> bool:
    """Whether the report is about one model that can be named, for all n and whatever the bounds allow."""
    inputs = report.subject
    is_one = inputs.comparator or not inputs.penalty.holds(MODEL)
    return bool(is_one or plainly_worst_model(inputs, Span(N.value, ONE, whole=True)))


def named_shares(report: Report) -> dict[str, Formula]:
    """The shares of the numerator that can be named without saying which model is meant."""
    inputs = report.subject
    names = share_names(report, inputs.weights)
    is_plain = _is_model_plain(report)
    unclear = [key for key, share in inputs.shares.items() if share.holds(MODEL) and not is_plain]
    return {key: name for key, name in names.items() if key not in unclear and not name.is_free}


@dataclass(frozen=True)
class _Writer:
    """Writes the bound on one `side`, 1 for above and −1 for below.

    `model` is the comparator or the worst model. Where that is not known it is m, which then ranges over
    all the models on the box, and `more` has the lemma that bounds it.
    """

    box: Box
    report: Report
    bound: Explicit
    quotient: Quotient
    side: int
    model: Formula
    more: tuple[Lemma, ...] = ()

    @classmethod
    def on(cls, box: Box, report: Report, bound: Explicit, quotient: Quotient, side: int) -> "_Writer":
        # With weights the worst model need not be the worst for each share.
        is_shared = report.scope == "uniform" and report.source.weights and report.numerator
        # From below, a model must be there for the fewest models that the bounds allow.
        is_doubtful = side < 0 and not _is_model_plain(report) and report.source.has_bounds
        if not (is_shared or is_doubtful) and (model := quotient.model(box)):
            return cls(box, report, bound, quotient, side, model)
        if side < 0:
            raise Unable
        wide, lemmas = among_all_models(box, report.source.M or ONE)
        return cls(wide, report, bound, quotient, side, MODEL, tuple(lemmas))

    def counting(self) -> Iterator[Step]:
        """For a penalty with a numerator L."""
        report, L = self.report, self.report.letter("L")
        if report.numerator is None or (scale := report.numerator.scale) is None:
            raise Unable
        if self.side > 0:
            reason, total = yield from self._shares()
            start: Chain = (L, "≤", total)
        else:
            reason, start, total = self._drivers()
        constant = self._constant(total / scale)
        absorbed = shown_as_decimal(constant) * scale
        yield self._step(say(reason, self._absorbing(total, scale)), (*start, self.sign, absorbed))
        last = self._last(sqrt(2 * number(constant) * scale / N))
        root = sqrt(shown_as_decimal(2 * constant) * scale / N)
        chain = (report.remainder_letter, "=", sqrt(2 * L / N), self.sign, root, self.sign, last)
        yield self._step(TAKE_THE_ROOT, chain)

    def _shares(self) -> Generator[Step, None, tuple[Sentence, Formula]]:
        """A step for each share of the numerator that has a chain. Returns the way to their sum, and that."""
        inputs, names = self.quotient.guarantee.inputs, named_shares(self.report)
        bounds, unsaid = [log(TWO)], list[Link]()
        for key, share in inputs.shares.items():
            links = self._estimate(share)
            subject = say(SHARES[key], self._worst_model(", in") if share.holds(MODEL) else "")
            chain = self._chain(names.get(key), links, in_m=share.holds(MODEL))
            if chain[1:]:
                yield self._step(say(subject, _because(links)), chain)
            else:
                unsaid += links
            bounds.append(links[-1].formula)
        reason = say("Add", _because(unsaid, "; for the rest, in any model, "))
        return reason, multiplied_out(self.box, add(*bounds))

    def _drivers(self) -> tuple[Sentence, Chain, Formula]:
        """The numerator from below, by the shares that carry its order: the reason, the chain and its end."""
        shares, names = self.quotient.guarantee.inputs.shares, named_shares(self.report)
        keys = self.report.drivers or tuple(shares)
        links = self._estimate(add(*(shares[key] for key in keys)))
        name = add(*(names[key] for key in keys)) if names.keys() >= {*keys} else None
        chain = self._chain(name, links, skip=len(links))
        reason = say("From below, leave out terms, since none is negative", _because(links, "; "))
        return reason, (self.report.letter("L"), "≥", *chain), links[-1].formula

    def measuring(self) -> Iterator[Step]:
        """For a penalty in which a measure of complexity takes the place of K."""
        t = self.report.letter("t")
        penalty, choice = self._at_a_radius()
        links = self._estimate(penalty)
        is_exact = not choice.parts and _is_model_plain(self.report)
        start = 1 + next(i for i, link in enumerate(links) if link.is_milestone)
        stated = self._chain(t, links[:start], in_m=True, is_exact=is_exact)
        argument = say(self.quotient.guarantee.inputs.record.argument, choice, self._worst_model(". Take"))
        given = _because((link for link in links[:start] if not link.is_exact), "; ")
        if self.side > 0 and stated[1:]:
            yield self._step(say(argument, given), stated)
        opening = say("From below" if self.side < 0 else "Substitute") if stated[1:] else argument
        rest = self._chain(t, links, skip=start, is_exact=is_exact)
        if self.side < 0 or not stated[1:] or not _alike(links[start - 1].formula, links[-1].formula):
            yield self._step(say(opening, _because(links[start:])), rest)
        twice = multiplied_out(self.box, 2 * links[-1].formula)
        chain = (2 * t, self.sign, twice, self.sign, self._last(twice))
        yield self._step(say("Double", self._absorbing(twice, self.bound.scale)), chain)

    def _at_a_radius(self) -> tuple[Formula, Sentence]:
        """The penalty, at a good radius if that is left open, and the words for that choice."""
        guarantee = self.quotient.guarantee
        if not guarantee.inputs.has_free_radius:
            return guarantee.inputs.penalty, say()
        if self.side < 0:
            raise Unable
        radius = estimate(self.box, self.quotient.radius(self.box), 1)[-1].formula
        if not Order(self.box).is_at_most(radius, ONE):
            radius = ONE
        penalty = penalty_with(guarantee.inputs, {}).at(EPS, radius)
        self.box(penalty.at(MODEL, self.model))  # A cover need not have a size at every radius.
        return penalty, say(". The best radius does no worse than ", related(EPS, "=", gathered(radius)))

    @property
    def sign(self) -> str:
        return _SIGNS[self.side]

    def _step(self, reason: Sentence, chain: Chain) -> Step:
        return Step(reason, chain, self.bound.n0)

    def _estimate(self, f: Formula) -> tuple[Link, ...]:
        links = estimate(self.box, f.at(MODEL, self.model), self.side, self.more)
        if links[-1].formula.is_free or links[-1].formula.holds(MODEL):
            raise Unable
        return links

    def _worst_model(self, lead: str) -> Sentence:
        if self.report.scope == "comparator" or not self.quotient.guarantee.penalty.holds(MODEL):
            return say()
        if self.model == MODEL:
            return say(lead, " any model")
        end = "first" if self.model == ONE else "last"
        caveat = "its bound" if self.quotient.guarantee.inputs.has_bounds else "the penalty"
        return say(lead, f" the {end} model, where {caveat} is largest")

    def _chain(
        self,
        name: Formula | None,
        links: Sequence[Link],
        *,
        in_m: bool = False,
        skip: int = 0,
        is_exact: bool = True,
    ) -> Chain:
        """From the name, if any, through the milestones, but for the first `skip` links, to the last link."""
        chain: list[Formula | str] = [name] if name else []
        for i, link in enumerate(links):
            is_exact = is_exact and link.is_exact
            if not (link is links[-1] or (link.is_milestone and i >= skip)):
                continue
            f = _plainest(links[i:])
            shown = unstacked(self._with_letter(f) if in_m else f)
            is_repeated = is_exact and chain and _alike(shown, chain[-1])
            if not (f.holds(MODEL) or f.is_free or is_repeated):
                chain += ("=" if is_exact else self.sign, shown) if chain else (shown,)
                is_exact = True
        return tuple(chain)

    def _with_letter(self, f: Formula) -> Formula:
        is_named = self.report.scope == "comparator" and self.model.op in ("floor", "ceil", "min")
        is_safe = not self.model.is_free and not any(g.op in BINDERS for g in nodes(f))
        return replaced(f, self.model, MODEL) if is_named and is_safe else f

    def _constant(self, f: Formula) -> Fraction:
        """A short decimal beyond all the values of f."""
        values = range_of(self.box(multiplied_out(self.box, f)))
        end = rational(values.hi if self.side > 0 else values.lo)
        if end is None or end <= 0:
            raise Unable
        return short(end, DIGITS, up=self.side > 0)

    def _last(self, remainder: Formula) -> Formula:
        """A bound on the remainder as a multiple of its order: the certified one, if it reaches that."""
        found = self._constant(remainder / self.bound.scale)
        certified = self.bound.most if self.side > 0 else self.bound.least
        assert certified is not None
        if (found / certified) ** self.side > WIDEST_LOSS:
            raise Unable
        return self.bound.times_order(max(found, certified) if self.side > 0 else min(found, certified))

    def _absorbing(self, total: Formula, scale: Formula) -> Sentence:
        """Why a sum lies within a multiple of its order."""
        if not (quotient := multiplied_out(self.box, total / scale)).names:
            return say(". Round the constant")
        divided = (
            say(". Absorb the lesser terms: divided by ", scale, ", the sum")
            if scale != ONE
            else say(". The sum")
        )
        if trend(self.box, quotient, N) != -self.side:
            return say(divided, " is bounded, and interval arithmetic gives the constant")
        way, extreme = ("falls", "largest") if self.side > 0 else ("rises", "least")
        return say(divided, f" {way}, so it is {extreme} at ", related(N, "=", number(self.bound.n0)))


def _plainest(links: Sequence[Link]) -> Formula:
    """The first formula, or the same multiplied out if that is shorter and more lemmas follow."""
    first, *rest = links
    is_shorter = rest[1:] and rest[0].is_exact and rest[0].formula.size <= first.formula.size
    return rest[0].formula if is_shorter else first.formula


def _alike(a: Formula, b: Formula | str) -> bool:
    return isinstance(b, Formula) and text(a) == text(b)


def _because(links: Iterable[Link], lead: str = ": ") -> Sentence:
    reasons = list(dict.fromkeys(link.reason for link in links if link.reason))
    if reasons[1:]:
        reasons = [listed(reasons[:-1], ", "), reasons[-1]]
    return say(lead, "use ", listed(reasons)) if reasons else say()
