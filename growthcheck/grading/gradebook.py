"""The grades of a class: the gradebook, a summary for the teacher, and a page for each student."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cache
from typing import Any, NamedTuple

from growthcheck.answers.base import Answer
from growthcheck.checking.answers import Check, link_rows
from growthcheck.checking.sheets import read_derivation
from growthcheck.errors import InputError
from growthcheck.grading.homework import Homework, Task, figures, in_points
from growthcheck.grading.marking import is_blank, marked
from growthcheck.grading.roster import Heading, Row, read_roster
from growthcheck.language.reader import naming
from growthcheck.present import document
from growthcheck.present.document import (
    Fact,
    Line,
    Page,
    Paragraph,
    facts,
    joined,
    line,
    notes,
    page,
    quoted,
    table,
)

COMMONEST = 2
_LONGEST_NAME = 40
_NAME = re.compile(r"(?i)(?:first|given|last|family|sur|full|student|your)? ?name|student")
_ACCOUNT = re.compile(r"(?i)e-?mail(?: address)?|user ?name|(?:student )?id(?: number)?")
_NUMBER = re.compile(r"[-+]?\d+(?:[.,]\d+)?|-")


class Score(NamedTuple):
    """An answer with its check against each claim of its task."""

    task: Task
    answer: str
    checks: tuple[Check, ...]

    @property
    def points(self) -> Decimal:
        return self.task.points * sum(bool(check.earns) for check in self.checks)

    @property
    def needs_review(self) -> bool:
        return any(check.needs_review for check in self.checks)

    @property
    def slips(self) -> set[str]:
        return {link.slip for check in self.checks for link in check.as_hints().links if link.slip}

    def page(self, number: int) -> Page:
        """With hints only, since a page may be handed out before the key is."""
        credit = f"{figures(self.points)} of {in_points(self.task.most)}"
        blocks = page(
            *self.task.opening(number, credit), facts(Fact("Answer", line(quoted(self.answer or "-"))))
        )
        if is_blank(self.answer):
            return blocks
        shown: list[Fact] = []
        for place, check in enumerate((check.as_hints() for check in self.checks), 1):
            rows = link_rows(check) if check.statement else []
            part = check.credit and replace(
                check.credit, label=f"Part {place}" if self.checks[1:] else "Credit"
            )
            blocks += page(facts(*(rows if rows != shown else ()), part))
            shown = rows
        return blocks


@dataclass(frozen=True, kw_only=True, repr=False)
class Student(Answer):
    """One row: its `number` from 1, the cells that are carried over, and a score for each task."""

    number: int
    cells: tuple[tuple[str, str], ...]
    scores: tuple[Score, ...] = field(compare=False)

    @property
    def total(self) -> Decimal:
        return sum((score.points for score in self.scores), Decimal())

    @property
    def review(self) -> list[str]:
        return [score.task.name for score in self.scores if score.needs_review]

    @property
    def label(self) -> str:
        """Who this is: by name, by account, or by the first cell. The others may speak of someone else."""
        for heading in (_NAME, _ACCOUNT):
            if found := " ".join(
                cell for title, cell in self.cells if heading.fullmatch(title.strip())
            ).strip():
                return found
        return self.cells[0][1].strip() if self.cells else ""

    @property
    def file_name(self) -> str:
        """The number keeps namesakes apart, and nothing in the rest can leave a folder."""
        slug = "-".join(re.findall(r"[^\W_]+", self.label))[:_LONGEST_NAME]
        return f"{self.number:03}-{slug}".rstrip("-") + ".md"

    def fields(self) -> dict[str, Any]:
        points = [float(score.points) for score in self.scores]
        return {"cells": self.cells, "points": points, "total": float(self.total), "review": self.review}

    def summary(self) -> Line:
        most = sum((score.task.most for score in self.scores), Decimal())
        return joined(
            ": ", (self.label and quoted(self.label), f"{figures(self.total)} of {in_points(most)}")
        )

    def page(self) -> Page:
        waiting = Paragraph(line("What is marked review has no points yet, and waits for a human."))
        blocks = (block for number, score in enumerate(self.scores, 1) for block in score.page(number))
        return page(document.Heading(self.summary()), waiting if self.review else None, *blocks)


@dataclass(frozen=True, kw_only=True, repr=False)
class Gradebook(Answer):
    """The `students` in their order. `to_csv` is the gradebook, and the page is its summary."""

    tasks: tuple[Task, ...] = field(compare=False)
    columns: tuple[str, ...]
    students: tuple[Student, ...]
    short_lines: tuple[int, ...] = ()

    def to_csv(self) -> str:
        """The student's columns, the points for each exercise, `total` and `review`."""
        added = [*(task.name for task in self.tasks), "total", "review"]
        taken = set(map(str.casefold, added))
        header = [f"{title} (as given)" if title.casefold() in taken else title for title in self.columns]
        rows = [[*header, *added]]
        for student in self.students:
            points = map(figures, (*(score.points for score in student.scores), student.total))
            rows.append([*(cell for _, cell in student.cells), *points, "; ".join(student.review)])
        output = io.StringIO()
        csv.writer(output, lineterminator="\n").writerows(map(_inert, row) for row in rows)
        return output.getvalue()

    def fields(self) -> dict[str, Any]:
        return {"exercises": [task.name for task in self.tasks], "students": self.students}

    def summary(self) -> Line:
        count, waiting = len(self.students), sum(len(student.review) for student in self.students)
        return line(f"{count} student{'s' * (count != 1)}, {waiting} answer{'s' * (waiting != 1)} to review")

    def page(self) -> Page:
        each = list(zip(*(student.scores for student in self.students), strict=True))
        columns: list[document.Column] = [
            ("Exercise", [quoted(task.name) for task in self.tasks]),
            ("Mean", [f"{sum(s.points for s in x) / len(x):.2f} of {figures(x[0].task.most)}" for x in each]),
            ("Review", [str(sum(score.needs_review for score in x)) for x in each]),
            ("Commonest slips", map(_commonest, each)),
        ]
        lines = ", ".join(map(str, self.short_lines))
        short = notes(
            [f"A row ends before its last answer, which counts as blank: line {lines}."] * bool(lines)
        )
        return page(table(columns), short, Paragraph(line(self.summary(), ".")))


def _commonest(scores: Iterable[Score]) -> str:
    counts = Counter(slip for score in scores for slip in sorted(score.slips))
    return "; ".join(f"{slip} ({count})" for slip, count in counts.most_common(COMMONEST))


def _inert(cell: str) -> str:
    """A spreadsheet runs what starts like a formula, even after a semicolon at which it splits a line."""
    return cell if _NUMBER.fullmatch(cell) else re.sub(r'(^|[;\t\n])(?=[\s"]*[-+=@])', r"\1'", cell)


def grade(
    sheet: str, answers: str, progress: Callable[[tuple[Row, ...]], Iterable[Row]] = iter, **names: Any
) -> Gradebook:
    """Every row is graded, and equal answers once. `progress` wraps the rows."""
    tasks = Homework.read(sheet, **names).tasks
    for name, count in Counter(task.name.casefold() for task in tasks).items():
        if count > 1 or name in ("total", "review"):
            raise InputError(f"{sheet}: the gradebook would have two columns '{name}'; rename the exercise")
    text = read_derivation(answers)
    with naming(answers):
        roster = read_roster(text, [Heading(task.name, task.question) for task in tasks])

    @cache
    def score(place: int, answer: str) -> Score:
        return Score(tasks[place], answer, marked(tasks[place].keys, answer))

    students = (
        Student(
            number=number,
            cells=tuple(zip(roster.columns, row.own, strict=True)),
            scores=tuple(score(place, answer.strip()) for place, answer in enumerate(row.answers)),
        )
        for number, row in enumerate(progress(roster.rows), 1)
    )
    return Gradebook(
        tasks=tasks, columns=roster.columns, students=tuple(students), short_lines=roster.short_lines
    )
