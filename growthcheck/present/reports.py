"""The page of a report: the two verdicts with the rate, then why."""

from __future__ import annotations

from dataclasses import replace

from growthcheck.answer import Verdict
from growthcheck.asymptotics import Growth
from growthcheck.formula.conditions import ALWAYS
from growthcheck.formula.prose import Sentence
from growthcheck.formula.tree import MODEL, Formula, symbol
from growthcheck.present.document import (
    Block,
    Fact,
    Line,
    Mark,
    Math,
    Paragraph,
    Part,
    Table,
    facts,
    joined,
    line,
    math,
    notes,
    page,
    table,
)
from growthcheck.present.phrases import about, doubts, letter, rate, regions, split
from growthcheck.srm import penalties
from growthcheck.srm.answers import Report
from growthcheck.srm.inputs import Inputs
from growthcheck.srm.sample_size import first_useful

REMAINDER, PENALTY, NUMERATOR, DELTA = map(symbol, ("2t", "t", "L", "delta"))

_SUMMABLE = {
    Verdict.YES: "the failure probabilities are summable",
    Verdict.NO: "the failure probabilities are not summable",
    Verdict.INCONCLUSIVE: "the failure probabilities may or may not be summable",
    Verdict.DEPENDS: "summability depends on the parameters",
    Verdict.UNKNOWN: "summability is unknown",
}


def mark(verdict: Verdict, yes: str, no: str) -> Mark:
    words = {Verdict.YES: Mark(yes, "good"), Verdict.NO: Mark(no, "bad")}
    return words.get(verdict, Mark(verdict.value, "open"))


def vanishing(report: Report) -> Mark:
    assert report.vanishes is not None
    if report.vanishes is Verdict.DEPENDS and report.vanishing_region and report.vanishing_region.regions:
        return Mark("vanishes when", "open")
    return mark(report.vanishes, "vanishes", "does not vanish")


def _confident(report: Report) -> Mark:
    return mark(report.confidence_tends_to_one, "tends to one", "does not tend to one")


def report_summary(report: Report) -> Line:
    confidence = f"confidence {_confident(report).word}"
    if report.remainder is None:
        return line(confidence)
    word = vanishing(report).word
    if word == "vanishes when":
        return line("remainder vanishes when ", report.vanishing_region, "; ", confidence)
    return line(f"remainder {word}, ", rate(REMAINDER, _bare(report.remainder)), "; ", confidence)


def _bare(found: Growth) -> Growth:
    return replace(found, term=None) if found.relation in ("Theta", "O", "o") else found


def report_page(report: Report) -> tuple[Block, ...]:
    """The verdicts, the cases, then why."""
    verdicts = (_remainder("Remainder", report), _confidence(report))
    reasons = (_penalty(report), _numerator(report), _worst_model(report), _all_models(report))
    cases = split(report)
    shown = (facts(*verdicts), _cases(cases), facts(*reasons)) if cases else (facts(*verdicts, *reasons),)
    return page(*shown, notes(_remarks(report)), _threshold(report.source))


def _remainder(label: str, report: Report, *more: Part) -> Fact | None:
    if report.remainder is None:
        return None
    verdict = vanishing(report)
    if verdict.word == "vanishes when":
        return Fact(label, line(report.vanishing_region), verdict)
    if report.vanishes is Verdict.DEPENDS:
        is_settled = report.vanishing_region is not None
        why = (
            "it is proved to vanish for no value of the parameters"
            if is_settled
            else "one case or more is unknown"
        )
        return Fact(label, line(why), verdict)
    return Fact(label, line(_remainder_rate(report), *more), verdict)


def _remainder_rate(report: Report) -> Line:
    assert report.remainder is not None
    return rate(REMAINDER, report.remainder, with_limit=report.vanishes is not Verdict.YES)


def _confidence(report: Report) -> Fact:
    written = next((g for g in report.given if g.name == "delta" and g.relation == "="), None)
    delta = written.formula if written else None
    if delta is not None and delta.op == "fixed":
        level = line(math("1 − δ"), " is constant")
    elif delta is not None and delta.op == "number":
        level = line(math("1 − δ", "=", 1 - delta))
    else:
        level = line(math("1 − δ"), ", where ", rate(DELTA, _bare(report.delta), with_limit=True))
    is_news = report.confidence_tends_to_one is not Verdict.NO
    summable = _SUMMABLE[report.delta_summable] if is_news else None
    return Fact("Confidence", joined("; ", (level, summable)), _confident(report))


def _penalty(report: Report) -> Fact | None:
    if report.penalty is None:
        return None
    inputs, value = report.source, report.penalty.tends_to
    tail: tuple[Formula | str, ...] = ()
    if report.vanishes is Verdict.NO and isinstance(value, Formula):
        tail = ("→", value, *about(value))
    if inputs.kind == "K":
        formula = math(PENALTY, "=", penalties.hoeffding(NUMERATOR), *tail)
        return Fact("Penalty", line(formula, ", for finite models and losses in ", math("[0, 1]")))
    return Fact("Penalty", _replacement(inputs, tail))


def _replacement(inputs: Inputs, tail: tuple[Formula | str, ...]) -> Line:
    """The formula of a penalty that stands in for the finite one."""
    assert inputs.kind is not None
    general = penalties.PENALTIES[inputs.kind].formula(letter(inputs.kind), symbol("eta"))
    share = math("η", "=", "wδ" if inputs.weights else "δ/M")
    best = line(" and the best ", math("ε")) if inputs.kind == "log_cover" and inputs.eps is None else None
    return line(math(PENALTY, "=", general, *tail), ", with ", share, best)


def _numerator(report: Report) -> Fact | None:
    if report.numerator is None:
        return None
    meaning = (NUMERATOR, "=", "log(2K/(wδ))" if report.source.weights else "log(2MK/δ)")
    first, *rest = growth = rate(NUMERATOR, report.numerator)
    if isinstance(first, Math) and first.items[0] == NUMERATOR:
        return Fact("Numerator", line(math(*meaning, *first.items[1:]), *rest))
    return Fact("Numerator", line(math(*meaning), "; ", growth))


def _worst(report: Report) -> Line:
    place = report.worst_model
    if place is None:
        return ()
    return line(
        math(MODEL, place.precision.value, place.point), " if the bounds are attained" * place.at_bounds
    )


def _worst_model(report: Report) -> Fact | None:
    if report.scope != "uniform" or report.remainder is None:
        return None
    if not penalties.penalty(report.source).holds(MODEL):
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


def _cases(cases: tuple[Report, ...]) -> Table:
    """The regions in which the remainder vanishes come first. A column is there only if it varies."""
    cases = tuple(sorted(cases, key=lambda case: case.vanishes is not Verdict.YES))

    def varying(title: str, cells: list[Line] | list[Mark]) -> tuple[Part, list[Line] | list[Mark]]:
        return title, cells if len(set(cells)) > 1 else []

    has_penalty = cases[0].remainder is not None
    return table(
        [
            regions(cases),
            ("Remainder", [vanishing(case) for case in cases if has_penalty]),
            ("Rate", [_remainder_rate(c) if has_penalty else rate(DELTA, c.delta) for c in cases]),
            varying("Numerator", [rate(NUMERATOR, _bare(c.numerator)) for c in cases if c.numerator]),
            varying("Worst model", [_worst(case) for case in cases]),
            varying("Confidence", [_confident(case) for case in cases]),
            varying("Summable", [mark(case.delta_summable, "yes", "no") for case in cases]),
        ]
    )


def _remarks(report: Report) -> list[Part]:
    quantities = [
        (name, growth)
        for case in report.cases or (report,)
        for name, growth in (
            ("The remainder", case.remainder),
            ("The numerator", case.numerator),
            ("δ", case.delta),
        )
    ]
    if uniform := report.uniform:
        quantities += [("The worst model's remainder", c.remainder) for c in uniform.cases or (uniform,)]
    missing = report.all_models if isinstance(report.all_models, Sentence) else None
    return [*report.remarks, *doubts(quantities, report.remarks), *filter(None, [missing])]


def _threshold(inputs: Inputs) -> Paragraph | None:
    found = first_useful(inputs)
    if found is None:
        return None
    if found.n0 is not None:
        start = math("n", "=", str(found.n0))
        return Paragraph(line("The bound is useful from ", start, " on: the remainder then stays at most 1."))
    is_bounded = any(given.relation != "=" or given.formula.is_free for given in inputs.given)
    opening = "In the worst case the" if is_bounded else "The"
    return Paragraph(line(f"{opening} bound never stays useful, since ", found.reason, "."))
