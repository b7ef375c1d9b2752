"""The answer to the main question. Its page gives the two verdicts with the rate, then why."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from growthcheck.answers.base import Verdict, symbolic
from growthcheck.answers.conditions import all_of, condition_fields, connective
from growthcheck.answers.echo import statement
from growthcheck.answers.formulas import Growth, doubts, named, rate, uniformly
from growthcheck.answers.phrases import about, deciders, regions
from growthcheck.asymptotics import Place
from growthcheck.formula.conditions import ALWAYS, Condition, GrowthCondition
from growthcheck.formula.notation import within
from growthcheck.formula.precision import cached_property
from growthcheck.formula.prose import Sentence, Step
from growthcheck.formula.tree import MODEL, ONE, Formula, N, symbol
from growthcheck.present import document
from growthcheck.present.document import Fact, Line, Mark, Part, facts, joined, line, math, notes, page, table
from growthcheck.srm.answers.base import ScheduleAnswer
from growthcheck.srm.answers.explicit import Explicit
from growthcheck.srm.answers.sample_size import SampleSize
from growthcheck.srm.inputs import Inputs
from growthcheck.srm.penalties.record import ETA, hoeffding, log_search

DELTA = symbol("delta")

_BUT: dict[Verdict | None, str] = {
    Verdict.NO: ", but it does not tend to 0",
    Verdict.INCONCLUSIVE: ", but it need not tend to 0",
}
_SUMMABLE = {
    Verdict.YES: "the failure probabilities are summable",
    Verdict.NO: "the failure probabilities are not summable",
    Verdict.INCONCLUSIVE: "the failure probabilities may or may not be summable",
    Verdict.DEPENDS: "summability depends on {letters}",
    Verdict.UNKNOWN: "summability is unknown",
}


@dataclass(frozen=True, kw_only=True, repr=False)
class Report(ScheduleAnswer):
    """Whether the remainder vanishes and confidence tends to one, and at what rate.

    When δ is given alone, `vanishes`, `penalty` and `remainder` are None. `drivers` names the inputs
    that carry the numerator's leading order. `worst_model` is where a uniform analysis found the largest
    penalty. Where the verdict depends on free letters, the remainder vanishes under the `conditions`,
    which are exact or sufficient.
    """

    source: Inputs = field(compare=False)
    scope: str
    vanishes: Verdict | None
    confidence_tends_to_one: Verdict
    delta_summable: Verdict
    delta: Growth
    numerator: Growth | None = None
    ratio: Growth | None = None
    penalty: Growth | None = None
    remainder: Growth | None = None
    vanishing_region: Condition | None = None
    conditions: tuple[GrowthCondition, ...] = ()
    conditions_are: str | None = None
    drivers: tuple[str, ...] = ()
    worst_model: Place | None = None
    remarks: tuple[Sentence, ...] = ()
    find_uniform: Callable[[], Report | Sentence] | None = field(default=None, compare=False)
    find_useful: Callable[[], SampleSize | None] | None = field(default=None, compare=False)
    find_explicit: Callable[[], Explicit | None] | None = field(default=None, compare=False)

    @cached_property
    def useful_from(self) -> SampleSize | None:
        """The sample size for a remainder of at most 1, if little work settles it."""
        return self.find_useful() if self.find_useful else None

    @cached_property
    def all_models(self) -> Report | Sentence | None:
        """Beside a comparator: the report for the worst model, or why there is none."""
        return self.find_uniform() if self.find_uniform else None

    @cached_property
    def explicit(self) -> Explicit | None:
        """Certified bounds on the remainder for every n from some n0 on, if it has a numerical value."""
        return self.find_explicit() if self.find_explicit else None

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        """The proof of the explicit bound, or without one the asymptotic derivation."""
        return self.explicit.steps if self.explicit else super().steps

    @property
    def proof(self) -> str | None:
        """The mathematics of the proof, a chain to a line, as `Schedule.check` reads it."""
        with within(self.domain):
            return "\n".join(map(statement, self.steps)) if self.explicit else None

    @property
    def subject(self) -> Inputs:
        """The inputs that the report is about: for the worst model, without the comparator."""
        return self.source if self.scope == "comparator" else replace(self.source, comparator=None)

    @property
    def uniform(self) -> Report | None:
        return self.all_models if isinstance(self.all_models, Report) else None

    @property
    def notes(self) -> tuple[str, ...]:
        missing = (self.all_models,) if isinstance(self.all_models, Sentence) else ()
        return tuple(map(str, self.remarks + missing))

    @property
    def vanishes_when(self) -> Any:
        return symbolic(self.vanishing_region, self.domain)

    @property
    def is_unknown(self) -> bool:
        verdicts = ((case.vanishes, case.confidence_tends_to_one) for case in self.each_case)
        return any(Verdict.UNKNOWN in pair for pair in verdicts)

    @property
    def remainder_letter(self) -> Formula:
        return 2 * self.letter("t")

    def fields(self) -> dict[str, Any]:
        names = "vanishes confidence_tends_to_one delta_summable numerator ratio penalty remainder delta"
        data: dict[str, Any] = {"scope": self.scope, "inputs": self.inputs}
        data |= {name: getattr(self, name) for name in [*names.split(), "uniform", "notes"]}
        # The report beside a comparator's is there for its verdict, and its bound may be dear.
        if self.region is None and not (self.scope == "uniform" and self.source.comparator):
            data |= {"explicit": self.explicit, "proof": self.proof}
        if self.domain.free:
            data |= condition_fields(self.conditions, self.conditions_are)
        return data | ({"vanishes_when": self.vanishing_region} if self.vanishing_region else {})

    def problem(self) -> Line:
        if self.remainder is None:
            return line("A guarantee holds with probability ", math("1 − δ"), ". Does that tend to one?")
        rival = line("model ", symbol("m_n")) if self.scope == "comparator" else "any model"
        return line(
            line("From ", N, " observations, structural risk minimisation picks the predictor of least "),
            line(
                "empirical risk plus penalty ",
                self.letter("t"),
                ". With probability at least ",
                math("1 − δ"),
            ),
            line(
                " its risk exceeds the best in ", rival, " by at most the remainder ", self.remainder_letter
            ),
            ". For the inputs below, does the remainder vanish, and at what rate? ",
            "Does the confidence tend to one?",
        )

    def summary(self) -> Line:
        confidence = f"confidence {_confident(self).word}"
        if self.remainder is None:
            return line(confidence)
        word = vanishing(self).word
        if self.conditions:
            return line(f"remainder {word} ", all_of(self.conditions), "; ", confidence)
        if word == "vanishes when":
            return line("remainder vanishes when ", self.vanishing_region, "; ", confidence)
        growth = rate(self.remainder_letter, _bare(self.remainder))
        return line(f"remainder {word}, ", growth, "; ", confidence)

    def page(self) -> document.Page:
        bound = self.explicit.fact() if self.explicit else None
        verdicts = (_remainder("Remainder", self), _free_rate(self), _confidence(self), bound)
        reasons = (_penalty(self), _numerator(self), _ratio(self), _worst_model(self), _all_models(self))
        closing = (notes(_remarks(self)), _threshold(self))
        if self.is_split:
            return page(facts(*verdicts), _cases(self.cases), facts(*reasons), *closing)
        return page(facts(*verdicts, *reasons), *closing)


def mark(verdict: Verdict, yes: str, no: str) -> Mark:
    words = {Verdict.YES: Mark(yes, "good"), Verdict.NO: Mark(no, "bad")}
    return words.get(verdict, Mark(verdict.value, "open"))


def vanishing(report: Report) -> Mark:
    assert report.vanishes is not None
    if report.conditions:
        return Mark(f"vanishes {connective(report.conditions_are)}", "open")
    if report.vanishes is Verdict.DEPENDS and report.vanishing_region and report.vanishing_region.regions:
        return Mark("vanishes when", "open")
    return mark(report.vanishes, "vanishes", "does not vanish")


def _confident(report: Report) -> Mark:
    return mark(report.confidence_tends_to_one, "tends to one", "does not tend to one")


def _bare(found: Growth) -> Growth:
    return replace(found, term=None) if found.relation in ("Theta", "O", "o") else found


def _remainder(label: str, report: Report, *more: Part) -> Fact | None:
    if report.remainder is None:
        return None
    region = report.vanishing_region
    if report.conditions:
        detail = all_of(report.conditions)
    elif report.vanishes is not Verdict.DEPENDS:
        detail = line(_remainder_rate(report), *more)
    elif report.domain.free and not (region and region.regions):
        detail = line(f"on {deciders(report)}")
    elif region is None:
        detail = line("one case or more is unknown")
    else:
        detail = line(region if region.regions else "it is proved to vanish for no value of the parameters")
    return Fact(label, detail, vanishing(report))


def _remainder_rate(report: Report) -> Line:
    assert report.remainder is not None
    found = rate(report.remainder_letter, report.remainder, with_limit=report.vanishes is not Verdict.YES)
    return line(found, uniformly(report.remainder, report.source.letters))


def _free_rate(report: Report) -> Fact | None:
    """The rate in a row of its own, where conditions on the free letters have taken its place."""
    is_displaced = report.conditions or (report.domain.free and report.vanishes is Verdict.DEPENDS)
    return Fact("Rate", _remainder_rate(report)) if is_displaced and not report.is_split else None


def _confidence(report: Report) -> Fact:
    written = next((g for g in report.given if g.name == "delta" and g.relation == "="), None)
    delta = written.formula if written else None
    if delta is not None and delta.op == "fixed":
        level = line(math("1 − δ"), " is constant")
    elif delta is not None and delta.op == "number":
        level = line(math("1 − δ", "=", 1 - delta))
    elif report.domain.free and report.confidence_tends_to_one is Verdict.DEPENDS:
        value = ("=", report.source.delta) if report.source.delta != DELTA and delta else ()
        level = line("it needs ", math(DELTA, *value, "→", "0"))
    else:
        level = line(math("1 − δ"), ", where ", rate(DELTA, _bare(report.delta), with_limit=True))
    is_news = report.confidence_tends_to_one is not Verdict.NO
    summable = _SUMMABLE[report.delta_summable].format(letters=deciders(report)) if is_news else None
    return Fact("Confidence", joined("; ", (level, summable)), _confident(report))


def _penalty(report: Report) -> Fact | None:
    if report.penalty is None:
        return None
    inputs, value, t = report.source, report.penalty.tends_to, report.letter("t")
    tail: tuple[Formula | str, ...] = ()
    if report.vanishes is Verdict.NO and isinstance(value, Formula):
        tail = ("→", value, *about(value))
    if inputs.record.is_count:
        formula = math(t, "=", hoeffding(report.letter("L")), *tail)
        return Fact("Penalty", line(formula, ", for finite models and losses in ", math("[0, 1]")))
    eta = ETA if inputs.record.variable == ETA else report.letter(ETA.value)
    general = inputs.record.formula(report.letter(inputs.record.letter), eta)
    share = math(eta, "=", report.letter("w") * DELTA if inputs.weights else "δ/M")
    best = line(" and the best ", math("ε")) if inputs.has_free_radius else None
    return Fact("Penalty", line(math(t, "=", general, *tail), ", with ", share, best))


def _numerator(report: Report) -> Fact | None:
    if report.numerator is None:
        return None
    L, weighted = report.letter("L"), log_search(symbol("K"), report.letter("w") * DELTA)
    meaning = (L, "=", weighted if report.source.weights else "log(2MK/δ)")
    if report.numerator.relation == "depends":
        return Fact("Numerator", line(math(*meaning)))
    first, *rest = growth = rate(L, report.numerator)
    if isinstance(first, document.Math) and first.items[0] == L:
        return Fact("Numerator", line(math(*meaning, *first.items[1:]), *rest))
    return Fact("Numerator", line(math(*meaning), "; ", growth))


def _ratio(report: Report) -> Fact | None:
    if report.ratio is None:
        return None
    if report.ratio.relation == "depends":
        condition = math(report.letter("L") / N, "→", "0")
        return Fact("Ratio", line("the remainder vanishes exactly when ", condition))
    return Fact("Ratio", _ratio_rate(report, with_limit=True))


def _ratio_rate(report: Report, *, with_limit: bool = False) -> Line:
    assert report.ratio is not None
    return rate(report.letter("L") / N, _bare(report.ratio), with_limit=with_limit)


def _worst(report: Report) -> Line:
    if (place := report.worst_model) is None:
        return ()
    caveat = " if the bounds are attained" if place.at_bounds else None
    return line(math(MODEL, place.precision.value, place.point), caveat)


def _worst_model(report: Report) -> Fact | None:
    if report.scope != "uniform" or report.remainder is None or report.source.M == ONE:
        return None
    if not report.source.penalty.holds(MODEL):
        return Fact("All models", line("the verdict holds for all of them at once"))
    return Fact("All models", joined(", ", ("the verdict is for the worst of them", _worst(report))))


def _all_models(report: Report) -> Fact | None:
    if (uniform := report.uniform) is None:
        return None
    is_at_bounds = uniform.remainder and uniform.remainder.relation != "~" and uniform.remainder.term
    worst = _worst(uniform)[: 1 if is_at_bounds else None]
    fact = _remainder("All models", uniform, line(", at ", worst) if worst else None)
    if fact is None or uniform.valid_region in (report.valid_region, ALWAYS):
        return fact
    return replace(fact, detail=line(fact.detail, "; all models are valid only when ", uniform.valid_region))


def _cases(cases: tuple[Report, ...]) -> document.Table:
    """The regions in which the remainder vanishes come first. A column is there only if it varies."""
    cases = tuple(sorted(cases, key=lambda case: case.vanishes is not Verdict.YES))

    def varying(title: str, cells: list[Line] | list[Mark]) -> document.Column:
        return title, cells if len(set(cells)) > 1 else []

    has_penalty = cases[0].remainder is not None
    return table(
        [
            regions(cases),
            ("Remainder", [vanishing(case) for case in cases if has_penalty]),
            ("Condition", [all_of(case.conditions) for case in cases]),
            ("Rate", [_remainder_rate(c) if has_penalty else rate(DELTA, c.delta) for c in cases]),
            varying("Ratio", [_ratio_rate(case) for case in cases if case.ratio]),
            varying("Worst model", [_worst(case) for case in cases]),
            varying("Confidence", [_confident(case) for case in cases]),
            varying("Summable", [mark(case.delta_summable, "yes", "no") for case in cases]),
        ]
    )


def _remarks(report: Report) -> list[Part]:
    quantities = named(report, {"remainder": "The remainder", "numerator": "The numerator", "delta": "δ"})
    if report.uniform:
        quantities += named(report.uniform, {"remainder": "The worst model's remainder"})
    missing = [report.all_models] if isinstance(report.all_models, Sentence) else []
    return [*report.remarks, *doubts(quantities, report.remarks), *missing]


def _threshold(report: Report) -> document.Paragraph | None:
    found = report.useful_from
    if found is None:
        return None
    if found.n0 is not None:
        start = math("n", "=", str(found.n0))
        if report.vanishes is Verdict.YES:
            words = line("The bound is useful from ", start, " on: the remainder then stays at most 1.")
        else:
            words = line("The remainder stays at most 1 from ", start, " on", _BUT.get(report.vanishes), ".")
        return document.Paragraph(words)
    is_bounded = any(given.relation != "=" or given.formula.is_free for given in report.given)
    opening = "In the worst case the" if is_bounded else "The"
    return document.Paragraph(line(f"{opening} bound never stays useful, since ", found.reason, "."))
