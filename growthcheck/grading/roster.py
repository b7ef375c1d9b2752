"""The answers of a class: a CSV file with a row for each student and a column for each exercise."""

import csv
import io
import re
from collections.abc import Sequence
from statistics import mode
from typing import NamedTuple

from growthcheck.errors import InputError
from growthcheck.language.pieces import brief

DELIMITERS = ",;\t"
MOST_TITLE_ROWS = 20
_WORD = r"(?:(?:q|question|response|answer|exercise|ex|problem)\.? ?)?#?"
_NUMBER = re.compile(rf"{_WORD}(?P<place>\d{{1,3}})\.?(?P<rest>)")
_NUMBERED = re.compile(rf"{_WORD}(?P<place>\d{{1,3}})(?:[.:)]| [-–]) (?P<rest>.*)")
# Canvas puts its own number for a question before the text.
_IDENTIFIER = re.compile(r"^\d{4,}: ")
_REPEATED = re.compile(r"question \d+")
_MARKS = re.compile(r"\[(?:score|feedback)\]$")


class Heading(NamedTuple):
    """What may head the column of an exercise, beside its number."""

    name: str
    question: str = ""


class Row(NamedTuple):
    """The cells that are carried over, and the answer to each exercise."""

    own: tuple[str, ...]
    answers: tuple[str, ...]


class Roster(NamedTuple):
    """The rows on the `short_lines` end before the last answer."""

    columns: tuple[str, ...]
    rows: tuple[Row, ...]
    short_lines: tuple[int, ...]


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
    if not (body := [record for record in records if record[0] > start]):
        raise InputError("there is no row of answers below the header")
    table = _fitted(body, len(header))
    own = [i for i, title in enumerate(header) if i not in places and (title or any(row[i] for row in table))]
    return Roster(
        columns=tuple(header[i] for i in own),
        rows=tuple(Row(tuple(row[i] for i in own), tuple(row[i] for i in places)) for row in table),
        short_lines=tuple(line for line, cells in body if len(cells) <= max(places)),
    )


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

    Moodle repeats a question under "Question 3", beside "Response 3", so that counts only if nothing else
    does. Canvas heads the points for a question with a bare number, and Google Forms with "… [Score]".
    """
    names = [set(filter(None, map(_plain, exercise))) for exercise in exercises]
    found: list[int] = []
    for column, written in enumerate(map(_plain, header)):
        title = _IDENTIFIER.sub("", written)
        number = _NUMBER.fullmatch(title) or _NUMBERED.fullmatch(title) or _NUMBERED.fullmatch(written)
        titles = {written, title, *([number["rest"]] if number else [])}
        is_points = column and _IDENTIFIER.match(header[column - 1]) and title.isdigit()
        if any(titles & each for each in names):
            found += [column] * bool(titles & names[place])
        elif number and int(number["place"]) == place + 1 and not (is_points or _MARKS.search(title)):
            found.append(column)
    return [column for column in found if not _REPEATED.fullmatch(_plain(header[column]))] or found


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


def _fitted(body: list[tuple[int, list[str]]], width: int) -> list[list[str]]:
    """The rows as wide as the header. With a cell too many, an answer has slid into the next exercise."""
    usual = max(width, mode(len(cells) for _, cells in body))
    for line, cells in body:
        if len(cells) > usual or any(map(str.strip, cells[width:])):
            raise InputError(
                f"the row on line {line} has {len(cells)} cells, and the header {width}; "
                "put an answer that holds the delimiter in double quotes"
            )
    return [[*cells, *[""] * width][:width] for _, cells in body]
