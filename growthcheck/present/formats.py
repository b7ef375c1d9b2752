"""From answers to a string: the page of each kind of answer, in the format that is asked for."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from growthcheck.answer import Answer, plain
from growthcheck.asymptotics import Growth, Ranking, Relation
from growthcheck.present import balances, claims, growths, latex, markdown, numbers, reports
from growthcheck.present.document import Block, Line, page
from growthcheck.present.phrases import derivation, reading
from growthcheck.present.text import Console
from growthcheck.srm.answers import Balance, Check, Report
from growthcheck.srm.exercises import Verification
from growthcheck.srm.numeric_answers import Bound, SampleSize, Selection

_LONGEST_SUMMARY = 140


class _Kind(NamedTuple):
    """`page` takes a list of answers about the same inputs."""

    summary: Callable[[Any], Line]
    page: Callable[[Sequence[Any]], tuple[Block, ...]]
    of_schedule: bool = True


def _each(one_page: Callable[[Any], tuple[Block, ...]]) -> Callable[[Sequence[Any]], tuple[Block, ...]]:
    return lambda answers: tuple(block for answer in answers for block in one_page(answer))


_KINDS: dict[type[Answer], _Kind] = {
    Report: _Kind(reports.report_summary, _each(reports.report_page)),
    Balance: _Kind(balances.balance_summary, _each(balances.balance_page)),
    Check: _Kind(claims.check_summary, _each(claims.check_page)),
    Verification: _Kind(claims.sheet_summary, _each(claims.sheet_page)),
    Bound: _Kind(numbers.bound_summary, numbers.bounds_page),
    SampleSize: _Kind(numbers.size_summary, _each(numbers.size_page)),
    Selection: _Kind(numbers.selection_summary, _each(numbers.selection_page)),
    Growth: _Kind(growths.growth_summary, _each(growths.growth_page), of_schedule=False),
    Relation: _Kind(growths.relation_summary, _each(growths.relation_page), of_schedule=False),
    Ranking: _Kind(growths.ranking_summary, _each(growths.ranking_page), of_schedule=False),
}


def render(
    answers: Sequence[Answer], format: str, *, steps: bool = False, console: Console | None = None
) -> str:
    """Answers of one kind, about the same inputs, as text, markdown, latex, notebook or repr."""
    first, console = answers[0], console or Console()
    kind = _KINDS[type(first)]
    if format == "repr":
        summary = textwrap.shorten(console.line(kind.summary(first)), _LONGEST_SUMMARY, placeholder=" …")
        return f"<{type(first).__name__}: {summary}>"
    echo, body = reading(first, of_schedule=kind.of_schedule), kind.page(answers)
    if steps and isinstance(first, Verification):
        body = claims.sheet_page(first, steps=True)
    # In a notebook the inputs stand in the cell just above, so the verdicts lead.
    blocks = page(*body, echo) if format == "notebook" else page(echo, *body)
    blocks += derivation(first) if steps else ()
    setters = {
        "text": console.page,
        "markdown": markdown.page,
        "notebook": markdown.notebook_page,
        "latex": latex.page,
    }
    return setters[format](blocks)


def data(answer: Answer, *, steps: bool = False) -> dict[str, Any]:
    """What JSON holds of an answer."""
    if not steps:
        return answer.to_dict()
    chains = [{"rule": plain(step.rule), "chain": plain(step.chain)} for step in answer.steps]
    return answer.to_dict() | {"steps": chains}
