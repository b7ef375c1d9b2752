"""Sheets of exercises: TOML files of schedules, each with claims to check.

A fault stays where it is: a bad claim, exercise or file becomes a `Refusal`, and the rest is checked.
"""

import difflib
import os
import re
import sys
import tomllib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from growthcheck.checking.answers import Check, Exercise, Refusal, Verification
from growthcheck.checking.derivations import attempted
from growthcheck.checking.setting import Setting
from growthcheck.errors import InputError
from growthcheck.language import limits
from growthcheck.language.pieces import brief
from growthcheck.language.reader import naming
from growthcheck.srm.inputs import KEYWORDS

VERSION = 1
# More bytes than any text within the limit has, so that an endless stream is refused too.
_LONGEST_INPUT = 8 * limits.CHARACTERS

_LISTS = ("assume", "free")
_ESCAPED = {"\b": "b", "\t": "t", "\n": "n", "\f": "f", "\r": "r"}
_SINGLE_QUOTES = (
    "a backslash inside double quotes is a TOML escape, so put LaTeX in single quotes: '\\le n^3'"
)
_SHAPE = "each exercise starts with a line [[exercise]], in double brackets"


class Entry(NamedTuple):
    """An exercise as it was read: its table, or what is wrong with it."""

    file: str
    name: str
    table: dict[str, Any] | Refusal


def read_sheets(paths: Sequence[str | os.PathLike[str]]) -> list[Entry]:
    """The exercises of all files. It is an error only if no file at all can be read."""
    if not paths:
        raise InputError("no exercise file is given")
    entries: list[Entry] = []
    faults: list[str] = []
    for file in map(str, paths):
        try:
            entries += _sheet(file)[1]
        except InputError as error:
            faults.append(f"{file}: {error}")
            entries.append(Entry(file, file, Refusal(str(error))))
    if len(faults) == len(paths):
        raise InputError("\n".join(faults))
    return entries


def read_sheet(file: str, names: Mapping[str, Any]) -> tuple[str, list[Entry]]:
    """The title of one file, which may be empty, and its exercises, with `let`, `assume` and `free` added."""
    with naming(file):
        title, entries = _sheet(file)
    return title, [entry._replace(table=_with_names(entry.table, names)) for entry in entries]


def _with_names(table: dict[str, Any] | Refusal, names: Mapping[str, Any]) -> dict[str, Any] | Refusal:
    if isinstance(table, Refusal):
        return table
    joined = {key: [*_listed(table.get(key, [])), *_listed(names[key])] for key in _LISTS if names.get(key)}
    own, added = table.get("let", {}), names.get("let")
    if not (added and isinstance(own, dict)):
        return table | joined
    if twice := sorted(own.keys() & added.keys()):
        return Refusal(f"{twice[0]} is defined both in the exercise and by let; keep one")
    return table | joined | {"let": {**added, **own}}


def _listed(value: object) -> list[object]:
    return list(value) if isinstance(value, list | tuple | set) else [value]


def setting_of(table: dict[str, Any]) -> Setting:
    return Setting.given_by({key: table[key] for key in KEYWORDS if key in table})


def read_derivation(file: str) -> str:
    """The text of a file, or for `-`, of standard input."""
    with naming("standard input" if file == "-" else file):
        return _source(file)


def verify(entries: Iterable[Entry], *, tight: bool = False) -> Verification:
    exercises = tuple(Exercise(entry.file, entry.name, _results(entry.table)) for entry in entries)
    return Verification(exercises=exercises, tight=tight)


def _sheet(file: str) -> tuple[str, list[Entry]]:
    source = _source(file)
    sheet = _parsed(source)
    _check_version(sheet.get("version", VERSION))
    tables = sheet.get("exercise", [])
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise InputError(_SHAPE)
    if sheet.keys() & {"name", "claims", *KEYWORDS}:
        raise InputError(f"there are inputs outside any exercise; {_SHAPE}")
    _check_keys(sheet, ("exercise", "version", "title"))
    if not tables:
        raise InputError(f"there is no exercise; {_SHAPE}")
    entries = [_entry(file, place, table, source) for place, table in enumerate(tables, 1)]
    return str(sheet.get("title", "")).strip(), entries


def _source(file: str) -> str:
    try:
        # Text that is pasted from a web page brings no-break spaces, which TOML takes for letters.
        data = sys.stdin.buffer.read(_LONGEST_INPUT) if file == "-" and sys.stdin else Path(file).read_bytes()
        return (
            data.decode("utf-8-sig")
            .replace("\r\n", "\n")
            .replace("\r", "\n")
            .replace("\N{NO-BREAK SPACE}", " ")
        )
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError("is not UTF-8 text; save it again with the encoding UTF-8") from None


def _parsed(source: str) -> dict[str, Any]:
    try:
        # A decimal stays text, which the formula language reads exactly.
        return tomllib.loads(source, parse_float=lambda digits: digits.replace("_", ""))
    except (ValueError, RecursionError) as error:
        place = re.search(r"at line (\d+)", str(error))
        written = source.split("\n")[int(place[1]) - 1] if place else ""
        hint = f"; {_SINGLE_QUOTES}" if re.search(r'"[^"]*\\', written) else ""
        if not hint and "Invalid value" in str(error):
            hint = "; a formula goes in straight quotes: M = 'n^2'"
        raise InputError(f"is not valid TOML: {error}{hint}\n    {brief(written)}".rstrip()) from None


def _check_version(version: object) -> None:
    if type(version) is not int or version < 1:
        raise InputError(f"version must be a whole number; write version = {VERSION}, or leave it out")
    if version > VERSION:
        raise InputError(
            f"is written in version {version} of the exercise format, and this growthcheck reads "
            f"version {VERSION}; upgrade growthcheck"
        )


def _check_keys(table: dict[str, Any], valid: Collection[str]) -> None:
    for key in table:
        if key not in valid:
            by_case = {name.lower(): name for name in valid}
            near = difflib.get_close_matches(key.lower(), by_case, n=1, cutoff=0.5)
            way_out = f"did you mean {by_case[near[0]]}?" if near else f"the keys are {', '.join(valid)}"
            raise InputError(f"unknown key '{brief(key)}'; {way_out}")


def _entry(file: str, place: int, table: dict[str, Any], source: str) -> Entry:
    name = str(table.get("name", "")).strip() or f"Exercise {place}"
    try:
        _check_keys(table, ("name", "question", "points", "claims", *KEYWORDS))
        _check_for_students(table)
        _check_backslashes(table, source)
        claims = table.get("claims")
        if not claims or not isinstance(claims, str | list):
            raise InputError("claims is missing: give a list, such as claims = ['remainder vanishes']")
    except InputError as error:
        return Entry(file, name, Refusal(str(error)))
    return Entry(file, name, table | {"claims": _listed(claims)})


def _check_for_students(table: dict[str, Any]) -> None:
    if not isinstance(table.get("question", ""), str):
        raise InputError("question must be a text in quotes")
    if not re.fullmatch(r"\d{1,6}(?:\.\d{1,6})?", str(table.get("points", 1))):
        raise InputError("points must be one number from 0 on, such as 2 or 0.5; each claim gives as many")


def _check_backslashes(table: dict[str, Any], source: str) -> None:
    r"""Refuse "\frac", which TOML has silently read as a form feed followed by rac."""
    for key, value in table.items():
        for text in _texts(value):
            for control, rest in re.findall("([\b\t\n\f\r])([A-Za-z]+)", text):
                if (command := f"\\{_ESCAPED[control]}{rest}") in source:
                    raise InputError(f"{key}: {command} has lost its backslash; {_SINGLE_QUOTES}")


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)


def _results(table: dict[str, Any] | Refusal) -> tuple[Check | Refusal, ...]:
    if isinstance(table, Refusal):
        return (table,)
    try:
        setting = setting_of(table)
    except InputError as error:
        return (Refusal(str(error)),)
    return tuple(attempted(setting, claim) for claim in table["claims"])
