"""The pages of answers in numbers: the bound at given n, the sample size, the selector's choice."""

from collections.abc import Sequence

from growthcheck.answer import Verdict
from growthcheck.formula.tree import MODEL, Formula, number
from growthcheck.present.document import (
    Block,
    Column,
    Fact,
    Line,
    Mark,
    Math,
    facts,
    line,
    math,
    notes,
    page,
    quoted,
    table,
)
from growthcheck.present.phrases import about
from growthcheck.srm.numeric_answers import Bound, SampleSize, Selection

SHARES = {"M": "log M", "weights": "log(1/w)", "K": "log K", "delta": "log(2/δ)"}
_ROUNDING = "The numbers are certified: confidence is rounded down, and all else up."


def bound_summary(bound: Bound) -> Line:
    at = math("n", "=", number(bound.n))
    return line("at ", at, f" remainder ≤ {bound.remainder}, confidence ≥ {bound.confidence}")


def bounds_page(bounds: Sequence[Bound]) -> tuple[Block, ...]:
    """One row for each n, of one schedule."""
    first = bounds[0]
    model_matters = first.scope != "uniform" or any(given.formula.holds(MODEL) for given in first.given)
    sizes = math("n"), [number(bound.n) for bound in bounds]
    columns: list[Column] = [
        sizes,
        (
            line("worst " * (first.scope == "uniform"), math("m")),
            [bound.m for bound in bounds if model_matters],
        ),
        (line("best ", math("ε")), [bound.eps for bound in bounds]),
        (line("penalty ", math("t")), [bound.penalty for bound in bounds]),
        (line("remainder ", math("2t")), [bound.remainder for bound in bounds]),
        ("confidence", [bound.confidence for bound in bounds]),
        ("", [Mark("trivial", "bad") if bound.trivial else None for bound in bounds]),
    ]
    shares: list[Column] = [
        (line("+ " if i else "= ", math(SHARES[name])), [bound.shares[i][1] for bound in bounds])
        for i, (name, _) in enumerate(first.shares)
    ]
    numerators = "numerator", [bound.numerator for bound in bounds]
    return page(
        table(columns, numeric=True),
        table([sizes, numerators, *shares], numeric=True) if shares else None,
        notes(_caveats(bounds)),
    )


def _caveats(bounds: Sequence[Bound]) -> list[str]:
    found = []
    if any(bound.trivial for bound in bounds):
        found.append("A trivial bound has a remainder of 1 or more, which says nothing of a risk in [0, 1].")
    if any(given.relation != "=" for given in bounds[0].given):
        found.append("Inputs that are bounds are taken at their worst.")
    return [*found, _ROUNDING]


def _size(answer: SampleSize) -> Math | None:
    if answer.n0 is not None:
        return math("n₀", "=" if answer.least else "≤", str(answer.n0))
    if answer.log10_n0 is not None:
        return math(answer.log10_n0[0], "≤", "log₁₀ n₀", "≤", answer.log10_n0[1])
    return None


def size_summary(answer: SampleSize) -> Line:
    found = _size(answer) or ("none" if answer.verdict is Verdict.NO else "unknown")
    return line(found, " for ", math("2t", "≤", answer.eps))


def size_page(answer: SampleSize) -> tuple[Block, ...]:
    goal = math("2t", "≤", answer.eps)
    if size := _size(answer):
        proved = Fact("Proved", line("the remainder ", goal, " for every ", math("n", "≥", "n₀")))
        least = line("no smaller ", math("n₀"), " will do") if answer.least else line(answer.reason)
        return page(facts(Fact("Sample size", line(size)), proved, Fact("Sharpness", least)))
    verdict = Mark("none", "bad") if answer.verdict is Verdict.NO else Mark("unknown", "open")
    decimal = about(answer.tends_to) if isinstance(answer.tends_to, Formula) else ()
    reason = line(answer.reason, line(" ", Math(decimal)) if decimal else None)
    return page(
        facts(Fact("Goal", line(goal, " for all large ", math("n"))), Fact("Sample size", reason, verdict))
    )


def selection_summary(choice: Selection) -> Line:
    chosen = line("model ", quoted(choice.model), f", predictor {choice.predictor}")
    return line(chosen, f", risk bound {choice.risk_bound:.4f}")


def selection_page(choice: Selection) -> tuple[Block, ...]:
    rows = choice.rows
    chosen = Fact("Selected", line("model ", quoted(choice.model), f", predictor {choice.predictor}"))
    total = (
        f"{choice.risk_bound:.4f} = empirical risk {choice.empirical_risk:.4f} + penalty {choice.penalty:.4f}"
    )
    columns: list[Column] = [
        ("model", [quoted(row.model) for row in rows]),
        ("predictors", [str(row.predictors) for row in rows]),
        ("best", [str(row.predictor) for row in rows]),
        ("empirical risk", [f"{row.empirical_risk:.4f}" for row in rows]),
        ("penalty", [f"{row.penalty:.4f}" for row in rows]),
        ("risk bound", [f"{row.risk_bound:.4f}" for row in rows]),
        ("", [Mark("selected", "good") if row.model == choice.model else None for row in rows]),
    ]
    bound = Fact("Risk bound", line(total, ", on ", math("n", "=", str(choice.n)), " observations"))
    return page(facts(chosen, bound), table(columns, numeric=True))
