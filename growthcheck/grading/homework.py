"""A file of exercises as homework: the hand-out, and the key with its proofs."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import partial
from typing import Any, NamedTuple, Self

from growthcheck.answers.base import Answer, data
from growthcheck.answers.echo import derivation
from growthcheck.checking import sheets
from growthcheck.checking.answers import Refusal
from growthcheck.checking.links import Link
from growthcheck.errors import InputError
from growthcheck.grading.keys import Key, UnprovedKey
from growthcheck.grading.questions import typeset
from growthcheck.present.document import Fact, Heading, Line, Page, Paragraph, facts, line, page, quoted
from growthcheck.srm.answers.base import ScheduleAnswer
from growthcheck.srm.questions.best_model import balance


class Task(NamedTuple):
    """An exercise whose key is proved. Each claim that is earned gives the `points`."""

    name: str
    question: str
    points: Decimal
    keys: tuple[Key, ...]

    @property
    def most(self) -> Decimal:
        return self.points * len(self.keys)

    def opening(self, number: int, credit: str) -> Page:
        """The heading, the inputs and the question."""
        check = self.keys[0].check
        inputs = ScheduleAnswer(given=check.given, domain=check.domain)
        question = Paragraph(typeset(self.question)) if self.question else None
        return page(Heading(line(f"{number}. ", quoted(self.name), f" ({credit})")), inputs.echo(), question)


def figures(points: Decimal) -> str:
    return f"{points.normalize():f}"


def in_points(points: Decimal) -> str:
    return f"{figures(points)} point{'s' * (points != 1)}"


@dataclass(frozen=True, kw_only=True, repr=False)
class Homework(Answer):
    """The hand-out. Only `with_key` does any format hold the claims."""

    title: str
    tasks: tuple[Task, ...] = field(compare=False)
    with_key: bool = False

    @classmethod
    def read(cls, file: str, *, with_key: bool = False, **names: Any) -> Self:
        """Refuses a file in which any claim is not proved, and names them all."""
        title, entries = sheets.read_sheet(file, names)
        tasks, faults, failing = [], [], set[str]()
        for entry in entries:
            try:
                tasks.append(_task(entry))
            except InputError as error:
                faults.append(f"{file}: {entry.name}: {error}")
                failing |= error.failing if isinstance(error, UnprovedKey) else {"error"}
        if faults:
            raise UnprovedKey("\n".join(faults), failing)
        return cls(title=title, tasks=tuple(tasks), with_key=with_key)

    def fields(self) -> dict[str, Any]:
        return {"title": self.title, "exercises": list(map(self._task_fields, self.tasks))}

    def _task_fields(self, task: Task) -> dict[str, Any]:
        first = task.keys[0].check
        asked = {
            "name": task.name,
            "question": task.question,
            "points": float(task.most),
            "inputs": first.inputs,
        }
        if not self.with_key:
            return asked
        steps = data(_proof(task), steps=True)["steps"]
        return asked | {"claims": [key.check for key in task.keys], "steps": steps}

    def summary(self) -> Line:
        count, most = len(self.tasks), sum((task.most for task in self.tasks), Decimal())
        return line(f"{count} exercise{'s' * (count != 1)}, {in_points(most)}")

    def page(self) -> Page:
        title = self.title or "Homework"
        blocks = page(
            Heading(line(quoted(title), ": key" * self.with_key)), Paragraph(line(self.summary(), "."))
        )
        for number, task in enumerate(self.tasks, 1):
            blocks += task.opening(number, in_points(task.most))
            if self.with_key:
                rows = (Fact("Claim", line(key.check.claim, _because(key))) for key in task.keys)
                blocks += page(facts(*rows), *derivation(_proof(task).steps))
        return blocks


def _because(key: Key) -> Line:
    return line("; ", key.check.explanation) if key.check.reason != key.check.statement else ()


def _proof(task: Task) -> Answer:
    """The answer whose steps prove the key: the best model's where that is asked for, or else the bound's."""
    goals = (goal for key in task.keys for goal in key.goals if isinstance(goal, Link))
    if (goal := next((goal for goal in goals if goal.approx), None)) and goal.schedule and goal.approx:
        return balance(goal.schedule, goal.approx, goal.domain)
    check = task.keys[0].check
    with suppress(InputError):
        return replace(check, derive=partial(tuple, check.steps))
    return replace(check, derive=None)  # The schedule has no penalty, or no worst model.


def _task(entry: sheets.Entry) -> Task:
    if isinstance(table := entry.table, Refusal):
        raise InputError(table.message)
    setting = sheets.setting_of(table)
    keys = tuple(Key.of(setting, claim) for claim in table["claims"])
    return Task(entry.name, table.get("question", "").strip(), Decimal(table.get("points", 1)), keys)
