"""The outcome of one claim, and of whole sheets of exercises."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

from growthcheck.answers.base import Answer
from growthcheck.answers.conditions import all_of, condition_fields, connective
from growthcheck.answers.echo import derivation
from growthcheck.answers.phrases import deciders, regions
from growthcheck.formula.conditions import GrowthCondition
from growthcheck.formula.prose import Sentence
from growthcheck.present import document
from growthcheck.present.document import Fact, Line, Mark, Page, facts, joined, line, page, quoted, table
from growthcheck.srm.answers.base import ScheduleAnswer

OUTCOMES = ("right", "loose", "wrong", "inconclusive", "depends", "unknown", "error")
_MARKS = {"right": Mark("right", "good"), "wrong": Mark("wrong", "bad"), "error": Mark("error", "bad")}


@dataclass(frozen=True, kw_only=True, repr=False)
class Check(ScheduleAnswer):
    """Whether a claim holds: `outcome` is right, loose, wrong, inconclusive, depends or unknown.

    Where it depends on free letters, it holds under the `conditions`, which are exact or sufficient.
    """

    claim: Sentence = field(compare=False)
    outcome: str
    explanation: Sentence
    likely_slip: Sentence | None = None
    conditions: tuple[GrowthCondition, ...] = ()
    conditions_are: str | None = None

    @property
    def reason(self) -> str:
        return str(self.explanation)

    @property
    def slip(self) -> str | None:
        return str(self.likely_slip) if self.likely_slip else None

    @property
    def is_unknown(self) -> bool:
        return any(case.outcome == "unknown" for case in self.each_case)

    def fields(self) -> dict[str, Any]:
        data = {"claim": self.claim, "outcome": self.outcome, "reason": self.reason, "slip": self.slip}
        return data | (condition_fields(self.conditions, self.conditions_are) if self.domain.free else {})

    def summary(self) -> Line:
        if self.conditions:
            return line(self.claim, " ", _holds(self))
        words = f" depends on {deciders(self)}" if self.outcome == "depends" else f" is {self.outcome}"
        return line(self.claim, words)

    def page(self) -> Page:
        # Cases that agree on the outcome may differ in the reason, and then only the table has it right.
        reason = line(self.explanation) if not self.is_split or self.outcome == "depends" else ()
        slip = Fact("Likely slip", line(self.likely_slip)) if self.likely_slip else None
        outcome = Fact("Outcome", reason, _mark(self.outcome))
        condition = Fact("Condition", line("it ", _holds(self))) if self.conditions else None
        head = facts(Fact("Claim", line(self.claim)), outcome, condition, slip)
        if not self.is_split:
            return page(head)
        outcomes = [_mark(case.outcome) for case in self.cases]
        return page(head, table([regions(self.cases), ("Outcome", outcomes), ("Why", map(_why, self.cases))]))


def _mark(outcome: str) -> Mark:
    return _MARKS.get(outcome, Mark(outcome, "open"))


def _holds(check: Check) -> Line:
    return line(f"holds {connective(check.conditions_are)} ", all_of(check.conditions))


def _why(check: Check) -> Line:
    condition = line("It ", _holds(check)) if check.conditions else None
    slip = line("Likely slip: ", check.likely_slip) if check.likely_slip else None
    return joined(". ", (check.explanation, condition, slip))


@dataclass(frozen=True)
class Refusal:
    """Why a `claim` could not be checked, or without one, why a whole exercise or file could not."""

    message: str
    claim: str | None = None
    outcome: ClassVar[str] = "error"

    def to_dict(self) -> dict[str, Any]:
        return {"claim": self.claim, "outcome": self.outcome, "reason": self.message, "slip": None}


@dataclass(frozen=True)
class Exercise:
    """An exercise as it was checked."""

    file: str
    name: str
    results: tuple[Check | Refusal, ...]


@dataclass(frozen=True, kw_only=True, repr=False)
class Verification(Answer):
    """The outcome of every claim on some sheets. A loose claim holds unless the check is `tight`."""

    exercises: tuple[Exercise, ...]
    tight: bool = False

    @property
    def results(self) -> list[Check | Refusal]:
        return [result for exercise in self.exercises for result in exercise.results]

    @property
    def counts(self) -> dict[str, int]:
        outcomes = [result.outcome for result in self.results]
        return {outcome: outcomes.count(outcome) for outcome in OUTCOMES}

    @property
    def holds(self) -> bool:
        return not shortfalls(self.results, tight=self.tight)

    @property
    def is_unknown(self) -> bool:
        return "unknown" in shortfalls(self.results, tight=self.tight)

    def fields(self) -> dict[str, Any]:
        exercises = [
            {"file": each.file, "name": each.name, "claims": [result.to_dict() for result in each.results]}
            for each in self.exercises
        ]
        return {"holds": self.holds, "counts": self.counts, "exercises": exercises}

    def summary(self) -> Line:
        counts = ", ".join(f"{count} {outcome}" for outcome, count in self.counts.items() if count)
        total = len(self.exercises)
        return line(f"{total} exercise{'s' * (total != 1)}: {counts}")

    def page(self, *, steps: bool = False) -> Page:
        has_several_files = len({exercise.file for exercise in self.exercises}) > 1
        blocks: Page = ()
        for exercise in self.exercises:
            title = [exercise.file] * has_several_files + [exercise.name] * (exercise.name != exercise.file)
            heading = document.Heading(joined(": ", map(quoted, title)))
            blocks += page(heading, facts(*map(_row, exercise.results)))
            checks = [result for result in exercise.results if isinstance(result, Check)]
            blocks += derivation(checks[0].steps) if steps and checks else ()
        return (*blocks, document.Paragraph(line(self.summary(), ". ", _closing(self))))

    @classmethod
    def joint_page(cls, answers: Sequence[Self], *, steps: bool) -> Page:
        return tuple(block for sheet in answers for block in sheet.page(steps=steps))


def shortfalls(results: Iterable[Check | Refusal], *, tight: bool) -> set[str]:
    """The outcomes, for any value of the parameters, that keep these claims from holding."""
    cases = (case for r in results for case in (r.each_case if isinstance(r, Check) else (r,)))
    return {case.outcome for case in cases} - ({"right"} if tight else {"right", "loose"})


def _closing(sheet: Verification) -> str:
    if sheet.counts["error"]:
        return "Not everything could be read."
    if sheet.holds:
        return "Every claim holds."
    is_strict = sheet.tight and sheet.counts["loose"]
    return "Not every claim holds; loose ones count as failures." if is_strict else "Not every claim holds."


def _row(result: Check | Refusal) -> Fact:
    if isinstance(result, Refusal):
        # The lines after the first repeat the text with a caret, which needs a fixed-width font.
        cause = quoted(result.message.partition("\n")[0])
        detail = joined(": ", (quoted(result.claim) if result.claim else None, cause))
    else:
        detail = joined("; ", (result.claim, None if result.outcome == "right" else _why(result)))
    return Fact("", detail, _mark(result.outcome))
