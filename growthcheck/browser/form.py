"""The page's form: its fields as the keywords of a schedule, and the reading of each field."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from growthcheck.answers.echo import echo
from growthcheck.answers.letters import taken_letters
from growthcheck.checking.lines import outline
from growthcheck.checking.setting import Setting
from growthcheck.errors import InputError
from growthcheck.formula.conditions import ALWAYS
from growthcheck.formula.notation import within
from growthcheck.language.pieces import brief
from growthcheck.present import html
from growthcheck.present.document import joined
from growthcheck.present.glyphs import GAP
from growthcheck.srm.answers.base import ScheduleAnswer
from growthcheck.srm.inputs import Inputs
from growthcheck.srm.penalties import FINITE, PENALTIES
from growthcheck.srm.reading import read_inputs

SIZE = FINITE.keyword
"""The field for K, or for what `kind` puts in its place."""
FORMULAS = ("M", SIZE, "delta", "m", "weights")
NAMES = ("let", "assume", "free")
DERIVATION = "derivation"
FIELDS = (*FORMULAS, *NAMES, DERIVATION)

_SEPARATOR = re.compile(r"(?<!\\)[,;]")


@dataclass(frozen=True)
class Form:
    """The text in each field. Besides FIELDS there are the choices `task`, `kind` and `hints`."""

    values: Mapping[str, str]

    def __getitem__(self, field: str) -> str:
        """The text of a field, which is empty if it holds only spaces."""
        text = self.values.get(field, "")
        return text if text.strip() else ""

    @property
    def is_check(self) -> bool:
        return self["task"] == "check"

    def keyword(self, field: str) -> str:
        kind = self["kind"] or SIZE
        if kind not in PENALTIES:
            raise InputError(f"the size of a model is one of {', '.join(PENALTIES)}, not '{brief(kind)}'")
        return kind if field == SIZE else field

    @property
    def keywords(self) -> dict[str, Any]:
        """What `Schedule` takes."""
        texts = {self.keyword(field): self[field] for field in (*FORMULAS, *NAMES) if self[field]}
        return texts | ({"let": _definitions(self["let"])} if self["let"] else {})

    @property
    def setting(self) -> Setting:
        return Setting.given_by(self.keywords)

    def alone(self, field: str) -> "Form":
        """The form with harmless formulas in place of all but one, so that no other's fault hides it."""
        stand_ins = {"M": "n", SIZE: "n", "delta": "1/n", "m": "n" if self["m"] else "", "weights": ""}
        return Form({**self.values, **stand_ins, field: self[field]})


def _definitions(text: str) -> dict[str, str]:
    """The names and formulas in a list of definitions.

    >>> _definitions("p = max(n, 2), a=1/3;")
    {'p': 'max(n, 2)', 'a': '1/3'}
    """
    cuts = [-1, *(cut.start() for cut in _SEPARATOR.finditer(outline(text))), len(text)]
    found: dict[str, str] = {}
    for entry in filter(str.strip, (text[start + 1 : end] for start, end in pairwise(cuts))):
        name, _, formula = map(str.strip, entry.partition("="))
        if not (name and formula):
            raise InputError(f"let: write a name and its formula, as in p = n^2, not '{brief(entry)}'")
        if name in found:
            raise InputError(f"let: {brief(name)} is defined twice")
        found[name] = formula
    return found


def reading(form: Form, field: str) -> str:
    """One field of the schedule as it is read, in HTML. Raises InputError if it cannot be read."""
    with suppress(InputError):
        return _shown(read_inputs(**form.keywords), form, field)
    return _shown(read_inputs(**form.alone(field).keywords), form, field)


def _shown(inputs: Inputs, form: Form, field: str) -> str:
    taken = taken_letters(inputs.given, inputs.domain)
    keywords = [form.keyword(name) for name in FORMULAS]
    with within(inputs.domain):
        if field in ("assume", "free"):
            roles = echo((), (), inputs.domain, ALWAYS, None)
            rows = (
                row for row in (roles.rows if roles else ()) if (row.label == "Free") == (field == "free")
            )
            return html.cell(joined("; ", (row.detail for row in rows)))
        own = (g for g in inputs.given if (g.name if g.name in keywords else "let") == form.keyword(field))
        return html.cell(joined(GAP, (ScheduleAnswer.as_read(given, taken) for given in own)))
