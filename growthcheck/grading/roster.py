"""The answers of a class: a CSV file with a row for each student and a column for each exercise."""

import csv
import io
import re
from collections.abc import Sequence
from typing import NamedTuple

from growthcheck.errors import InputError
from growthcheck.language.pieces import brief

DELIMITERS = ",;\t"
MOST_TITLE_ROWS = 20
_NUMBER = re.compile(r"(?:(q|question|response|answer|exercise|ex|problem)\.? ?)?#?(\d{1,3})\.?")
# Canvas puts the number of a question before its text.
_IDENTIFIER = re.compile(r"^\d+: ")
_NUMBERED = re.compile(r"(?:(?:q|question|exercise) ?)?(\d{1,3})[.:)] .*")


class Heading(NamedTuple):
    """What may head the column of an exercise, beside its number."""

    name: str
    question: str = ""


class Row(NamedTuple):
    """The cells that are carried over, and the answer to each exercise."""

    own: tuple[str, ...]
    answers: tuple[str, ...]


class Roster(NamedTuple):
    columns: tuple[str, ...]
    rows: tuple[Row, ...]


def read_roster(text: str, exercises: Sequence[Heading]) -> Roster:
    """The header is the first row that heads most exercises, under the delimiter that gives it most cells."""

    def fit(delimiter: str) -> tuple[int, int]:
        _, header = _header(_records(text, delimiter, strict=False), exercises)
        return _headed(header, exercises), len(header)

    records = _records(text, max(DELIMITERS, key=fit), strict=True)
    start, header = _header(records, exercises)
    places = [_column(header, place, exercises) for place in range(len(exercises))]
    if len(set(places)) < len(places):
        shared = next(place for place in places if places.count(place) > 1)
        raise InputError(f"the column '{brief(header[shared])}' fits two exercises; head it with a name")
    body = [(line, _fitted(line, cells, len(header))) for line, cells in records if line > start]
    own = [i for i, title in enumerate(header) if i not in places and (title or any(c[i] for _, c in body))]
    if not body:
        raise InputError("there is no row of answers below the header")
    rows = (Row(tuple(cells[i] for i in own), tuple(cells[i] for i in places)) for _, cells in body)
    return Roster(tuple(header[i] for i in own), tuple(rows))


def _records(text: str, delimiter: str, *, strict: bool) -> list[tuple[int, list[str]]]:
    """The rows that hold anything, each with the line on which it starts."""
    reader, line, found = csv.reader(io.StringIO(text), delimiter=delimiter, strict=strict), 1, []
    try:
        for cells in reader:
            found += [(line, cells)] * any(map(str.strip, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise InputError(f"the row on line {line} is not valid CSV ({error}); check its quotes") from None
    return found


def _header(records: list[tuple[int, list[str]]], exercises: Sequence[Heading]) -> tuple[int, list[str]]:
    return max(records[:MOST_TITLE_ROWS], key=lambda record: _headed(record[1], exercises), default=(0, []))


def _headed(cells: list[str], exercises: Sequence[Heading]) -> int:
    return sum(bool(_candidates(cells, place, exercises)) for place in range(len(exercises)))


def _plain(title: str) -> str:
    return " ".join(title.replace("_", " ").casefold().split())


def _candidates(header: list[str], place: int, exercises: Sequence[Heading]) -> list[int]:
    """The columns of an exercise. A name goes before a number.

    Moodle repeats each question under "Question 3", beside "Response 3", and Canvas heads the column of its
    points with a bare number. So these two count only if nothing else fits.
    """
    names = [set(filter(None, map(_plain, exercise))) for exercise in exercises]
    sure, doubtful = [], []
    for column, title in enumerate(map(_plain, header)):
        titles = {title, _IDENTIFIER.sub("", title)}
        number, numbered = _NUMBER.fullmatch(title), _NUMBERED.fullmatch(title)
        if any(titles & each for each in names):
            sure += [column] * bool(titles & names[place])
        elif number and int(number[2]) == place + 1:
            is_points = not number[1] and column and _IDENTIFIER.match(header[column - 1])
            (doubtful if number[1] == "question" or is_points else sure).append(column)
        elif numbered and int(numbered[1]) == place + 1:
            sure.append(column)
    return sure or [column for column in doubtful if not header[column].strip()[0].isdigit()]


def _column(header: list[str], place: int, exercises: Sequence[Heading]) -> int:
    found, name = _candidates(header, place, exercises), brief(exercises[place].name)
    if not found:
        raise InputError(
            f"exercise {place + 1}, '{name}', has no column; head one with its name or Q{place + 1}"
        )
    if found[1:]:
        titles = " and ".join(f"'{brief(header[column])}'" for column in found)
        raise InputError(f"exercise {place + 1}, '{name}', has more than one column: {titles}")
    return found[0]


def _fitted(line: int, cells: list[str], width: int) -> list[str]:
    """A row as wide as the header. With a cell too many, an answer has slid into the next exercise."""
    if any(map(str.strip, cells[width:])):
        raise InputError(
            f"the row on line {line} has {len(cells)} cells, and the header {width}; "
            "put an answer that holds the delimiter in double quotes"
        )
    return [*cells, *[""] * width][:width]
