"""A derivation on the page: how its links are read, and the text with each outcome where its link stands."""

from collections.abc import Sequence
from html import escape

from growthcheck.browser.faults import fault_beside
from growthcheck.browser.form import DERIVATION
from growthcheck.checking.answers import Check, Refusal
from growthcheck.checking.links import Claim
from growthcheck.checking.reading import read_claims
from growthcheck.checking.setting import Setting
from growthcheck.formula.notation import within
from growthcheck.present.document import line
from growthcheck.present.html import cell, element


def reading(setting: Setting, text: str) -> str:
    """The links of a text as a numbered list, with a fault for each line that cannot be read."""
    return element("ol", (element("li", _read(claim)) for claim in read_claims(setting, text)))


def _read(claim: Claim | Refusal) -> str:
    if isinstance(claim, Refusal):
        return fault_beside(DERIVATION, claim.message)
    with within(claim.domain):
        return cell(line(claim.reading))


def marked(text: str, check: Check, places: Sequence[slice | None]) -> str:
    """The text as it was typed, with the number and the outcome of each link that has a place in it."""
    pieces, done = [], 0
    for number, (outcome, place) in enumerate(zip(check.marks, places, strict=True), 1):
        if place is not None:
            tag = element("span", f"{number} {outcome.word}" if check.parts else outcome.word, "tag")
            own = element("mark", escape(text[place]))
            pieces += [escape(text[done : place.start]), element("span", [own, tag], f"link {outcome.tone}")]
            done = place.stop
    return element("p", [*pieces, escape(text[done:])], "marked")
