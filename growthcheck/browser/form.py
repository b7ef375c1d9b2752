"""The page's form: its fields as the keywords of a schedule."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from growthcheck.checking.lines import outline
from growthcheck.checking.setting import Setting
from growthcheck.errors import InputError
from growthcheck.language.pieces import brief
from growthcheck.srm.penalties import FINITE, PENALTIES

SIZE = FINITE.keyword
"""The field for K, or for what `kind` puts in its place."""
FORMULAS = ("M", SIZE, "delta", "m", "weights")
NAMES = ("let", "assume", "free")
VARIABLE = "var"
DERIVATION = "derivation"
FIELDS = (*FORMULAS, *NAMES, VARIABLE, DERIVATION)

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
        """What a derivation is checked against. An analysis has no use for another variable."""
        return Setting.given_by(self.keywords, (self[VARIABLE] or None) if self.is_check else None)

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
