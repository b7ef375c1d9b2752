"""The sentence of a claim: which quantity it is about, and what it says of it."""

import re
from dataclasses import dataclass, field

from growthcheck.errors import InputError
from growthcheck.formula.conditions import Domain
from growthcheck.formula.prose import Sentence, say
from growthcheck.formula.tree import ONE, ZERO, Formula, call
from growthcheck.language.lexer import Lexicon
from growthcheck.language.pieces import brief
from growthcheck.language.reader import prepared, read_text
from growthcheck.language.sides import Sides, skeleton, split

_NAME = "the claim"
_FORMS = (
    "write 'Q vanishes', 'Q does not vanish', 'Q -> value', 'Q ~ f', 'Q = O(f)' or 'Q = f + O(g)', "
    "where Q is numerator, ratio, penalty, remainder, delta or confidence"
)
# Patterns for the skeleton of a left side, in lower case.
_DELTA = "deltan?"
_PENALTY = rf"[tb](n|nm|nmn)?({_DELTA}|0\.[0-9]+)?"
_NUMERATOR = f"(log|ln)2[*·]?mn?[*·]?k(nm|nmn)?/{_DELTA}"
_QUANTITIES = {
    "numerator": f"(log(arithmic)?)?numerator|{_NUMERATOR}",
    "ratio": f"(complexity)?ratio|({_NUMERATOR}|numerator)/n",
    "penalty": f"penalty|{_PENALTY}",
    "remainder": f"(oracle)?remainder|2[*·]?{_PENALTY}",
    "delta": f"failureprobability|{_DELTA}",
    "confidence": f"confidence|1-{_DELTA}",
}
_VERB = re.compile(
    r"\s(?:(?P<lasts>(?:does\s+not|doesn't|do\s+not)\s+vanish\s*$)|(?P<vanishes>vanish(?:es)?\s*$)"
    r"|(?P<tends>(?:tends|goes|converges)\s+to\b)|is\b)",
    re.IGNORECASE,
)
_AS_N_GROWS = re.compile(r"\bas\s+n\s*(?:->|→|\\to)\s*(?:∞|oo|inf|infinity|\\infty)[\s.]*$")
_DECIMAL = re.compile(r"[\s$]*-?[0-9]*\.([0-9]+)[\s$]*")
_NUMERALS = {"zero": ZERO, "one": ONE}


@dataclass(frozen=True)
class Claim:
    """`quantity kind right`, the kind being "vanishes", "does not vanish", "->", "~" or "=".

    `decimals` counts the digits after the point of a limit that is written as a plain decimal.
    `reading` is the claim as it was read.
    """

    quantity: str
    kind: str
    right: Formula | None
    decimals: int | None
    reading: Sentence
    domain: Domain = field(default_factory=Domain)


def claim_as_typed(text: object, lexicon: Lexicon) -> Claim:
    """The claim, with the names on its right side unresolved."""
    if not isinstance(text, str):
        raise InputError(f"{_NAME} must be text, not {type(text).__name__}: {_FORMS}")
    source = prepared(text, _NAME)
    if suffix := _AS_N_GROWS.search(source):
        text = source = source[: suffix.start()].rstrip(" ,")
    left, kind, start = _sides(source)
    quantity = _quantity(left)
    if kind in ("vanishes", "does not vanish"):
        return Claim(quantity, kind, None, None, say(f"{quantity} {kind}"))
    written = source[start:].strip(" $")
    right = _NUMERALS.get(written) or read_text(text, _NAME, lexicon, start)
    if kind == "≍":
        kind, right = "=", call("Theta", right)
    elif kind == "in" or (kind == "<=" and right.op in ("O", "o")):
        kind = "="
    if kind not in ("->", "~", "="):
        raise InputError(f"{_NAME}: {kind} cannot be checked; {_FORMS}")
    decimal = _DECIMAL.fullmatch(written) if kind == "->" else None
    reading = say(f"{quantity} {'→' if kind == '->' else kind} ", written if decimal else right)
    return Claim(quantity, kind, right, len(decimal[1]) if decimal else None, reading)


def _sides(source: str) -> Sides:
    verb, sides = _VERB.search(source), split(source, _NAME)
    if verb and not (sides and sides.start <= verb.start()):
        kinds = {"lasts": "does not vanish", "vanishes": "vanishes", "tends": "->"}
        return Sides(source[: verb.start()], kinds.get(verb.lastgroup or "", "="), verb.end())
    if sides is None:
        raise InputError(f"{_NAME} '{brief(source)}' states nothing that can be checked: {_FORMS}")
    return sides


def _quantity(left: str) -> str:
    spelled = skeleton(left).lower().removeprefix("the")
    for quantity, pattern in _QUANTITIES.items():
        if re.fullmatch(pattern, spelled):
            return quantity
    raise InputError(f"{_NAME}: '{brief(left)}' is not a quantity that can be checked; {_FORMS}")
