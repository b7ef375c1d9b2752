"""A refusal as the page shows it: beside the field that it names, with a mark at its column."""

import re
from html import escape

from growthcheck.browser.form import DERIVATION, FORMULAS, NAMES, SIZE, VARIABLE, Form
from growthcheck.checking.links import CLAIM
from growthcheck.present.html import element
from growthcheck.srm.inputs import SLOTS

# The layout of `Misread.pointing`.
_POINTING = re.compile(
    r"(?P<name>.*?), column (?P<column>\d+): (?P<cause>.*)\n {4}(?P<excerpt>.*)\n {4}(?P<indent> *)\^"
)
_OPTION = re.compile(r" \(--(?:let|assume|free|var)\)|^--(?=var)")


def field_of(message: str, form: Form) -> str | None:
    """The field that a message opens with, as messages about one input do."""
    openings = {name: name for name in (*NAMES, VARIABLE)} | {CLAIM: DERIVATION}
    for field in FORMULAS:
        keyword = form["kind"] if field == SIZE and form["kind"] in SLOTS else field
        openings |= dict.fromkeys((keyword, SLOTS[keyword].title or keyword), field)
    if form["weights"]:
        openings |= {"the weights": "weights", "the sum of the weights": "weights"}
    opening = re.match(f"({'|'.join(map(re.escape, openings))})[ ,:]", plainly(message))
    return openings[opening[1]] if opening else None


def plainly(message: str) -> str:
    """The first line of a message, without the names of the command's options."""
    return _OPTION.sub("", message.partition("\n")[0])


def fault_beside(field: str, message: str) -> str:
    """A message in HTML. In a field that is read in parts, the number of the column would mislead."""
    found = _POINTING.fullmatch(message)
    if found is None:
        return element("div", escape(plainly(message)), "fault")
    place, excerpt = len(found["indent"]), found["excerpt"]
    culprit = element("mark", escape(excerpt[place : place + 1] or " "))
    pointed = element("code", [escape(excerpt[:place]), culprit, escape(excerpt[place + 1 :])])
    column = f"Column {found['column']}: " if field not in ("let", DERIVATION) else ""
    return element("div", [pointed, escape(column + plainly(found["cause"]))], "fault")
