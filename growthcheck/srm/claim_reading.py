"""The sentence of a claim: which quantity it is about, and what it says of it."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from growthcheck.errors import InputError
from growthcheck.formula.conditions import Domain
from growthcheck.formula.prose import Sentence, say
from growthcheck.formula.tree import ONE, ZERO, Formula, call
from growthcheck.language.lexer import Lexicon
from growthcheck.language.pieces import brief
from growthcheck.language.reader import prepared, read, read_text
from growthcheck.language.sides import Sides, skeleton, split

_NAME = "the claim"
_FORMS = (
    "write 'Q vanishes', 'Q does not vanish', 'Q -> value', 'Q ~ f', 'Q = O(f)' or 'Q = f + O(g)', "
    "where Q is numerator, ratio, penalty, remainder, delta or confidence"
)
# Patterns for the skeleton of a left side, in lower case.
_DELTA = "deltan?"
_LEVEL = rf"({_DELTA}|[01]\.[0-9]+)"
_PENALTY = rf"(maxm?(inmn?)?)?[tb](n|nm|nmn)?{_LEVEL}?"
_NUMERATOR = f"(log|ln)2[*·]?mn?[*·]?k(nm|nmn|nmax)?/{_LEVEL}"
_ADJECTIVES = "(the|this|its)?(uniform|largest|common|union-bound)?"
_QUANTITIES = {
    "numerator": f"(log(arithmic)?)?numerator|{_NUMERATOR}",
    "ratio": f"(complexity)?ratio|({_NUMERATOR}|numerator)/n|[td]?frac{_NUMERATOR}n",
    "penalty": f"penalty({_PENALTY})?|{_PENALTY}",
    "remainder": f"(oracle)?remainder(2{_PENALTY})?|2[*·]?{_PENALTY}",
    "delta": f"failureprobability|{_DELTA}",
    "confidence": f"confidence|1-{_DELTA}",
}
_UNIFORM = re.compile("uniform|largest|max")
_LIMIT = re.compile(
    r"\s*+\\?lim(?:\\limits)?(?:_\{\s*n\s*(?:->|→|\\to|\\rightarrow)\s*(?:∞|oo|\\infty)\s*\}|_n\b|\s)"
)
_VERB = re.compile(
    r"\s(?:(?P<lasts>(?:does\s+not|doesn't|do\s+not)\s+vanish\s*$)|(?P<vanishes>vanish(?:es)?\s*$)"
    r"|(?P<tends>(?:tends|goes|converges)\s+to\b)|(?P<below>is\s+at\s+most\b)|is\b)",
    re.IGNORECASE,
)
_AS_N_GROWS = re.compile(r"\bas\s+n\s*(?:->|→|\\to)\s*(?:∞|oo|inf|infinity|\\infty)[\s.]*$")
_UNIFORMLY = re.compile(r"\s+uniformly(?:\s+over\s+(?:the|all)\s+models)?$")
_DECIMAL = re.compile(r"(?:\\\(\s*)?-?[0-9]*\.([0-9]+)(?:[eE]([-+]?[0-9]{1,3}))?\s?(\\?%)?(?:\s*\\\))?")
_NUMERALS = {"zero": ZERO, "one": ONE}


@dataclass(frozen=True)
class Claim:
    """`quantity kind right`, the kind being "vanishes", "does not vanish", "->", "~" or "=".

    `decimals` counts the places to which a limit is given, if it is written with a decimal point.
    `reading` is the claim as it was read.
    """

    quantity: str
    kind: str
    right: Formula | None
    decimals: int | None
    reading: Sentence
    domain: Domain = field(default_factory=Domain)


class Subject(NamedTuple):
    """What the wording of a claim takes for granted about the schedule.

    `level` is the δ in t(0.05); max_m t `is_uniform`, and t_{n,m_n} is `at_comparator`.
    """

    level: Formula | None
    is_uniform: bool
    at_comparator: bool


def claim_as_typed(text: object, lexicon: Lexicon) -> tuple[Claim, Subject]:
    """The claim, with the names on its right side unresolved."""
    if not isinstance(text, str):
        raise InputError(f"{_NAME} must be text, not {type(text).__name__}: {_FORMS}")
    source = prepared(text, _NAME)
    if suffix := _AS_N_GROWS.search(source):
        source = source[: suffix.start()].rstrip(" ,")
    if uniformly := _UNIFORMLY.search(source):
        source = source[: uniformly.start()]
    left, kind, start = _sides(source)
    spelled = skeleton(left).lower()
    quantity = _quantity(spelled, left)
    level = re.search(r"[01]\.[0-9]+", spelled)
    subject = Subject(
        level=read(level[0]) if level else None,
        is_uniform=bool(uniformly or _UNIFORM.search(spelled)),
        at_comparator=bool(re.search("[tbk]nmn", spelled)),
    )
    if kind in ("vanishes", "does not vanish"):
        return Claim(quantity, kind, None, None, say(f"{quantity} {kind}")), subject
    return _related(quantity, kind, source, start, lexicon), subject


def _related(quantity: str, kind: str, source: str, start: int, lexicon: Lexicon) -> Claim:
    """The claim that relates the quantity to what the source holds from `start` on."""
    written = source[start:].strip(" \t\r\n$")
    if split(written, _NAME):
        raise InputError(
            f"{_NAME} is a chain; claim one relation at a time, such as its first and last parts"
        )
    right = _NUMERALS.get(written) or read_text(source, _NAME, lexicon, start)
    if kind == "≍":
        kind, right = "=", call("Theta", right)
    elif kind == "in" or (kind == "<=" and right.op in ("O", "o")):
        kind = "="
    if kind not in ("->", "~", "="):
        raise InputError(f"{_NAME}: {kind} cannot be checked; {_FORMS}")
    decimals = _decimals(written) if kind == "->" else None
    shown = right if decimals is None else re.sub(r"\\[()]?", "", written).strip()
    return Claim(quantity, kind, right, decimals, say(f"{quantity} {'→' if kind == '->' else kind} ", shown))


def _decimals(written: str) -> int | None:
    """The places to which a decimal is given: 3 for each of 0.354, 35.4% and 3.54e-1."""
    if not (decimal := _DECIMAL.fullmatch(written)):
        return None
    places = len(decimal[1]) - int(decimal[2] or 0) + 2 * bool(decimal[3])
    if places < 0:
        raise InputError(f"{_NAME}: a limit can be rounded to units at most; write {written} out in full")
    return places


def _sides(source: str) -> Sides:
    limit = _LIMIT.match(source)
    if limit:
        source = " " * limit.end() + source[limit.end() :]
    verb, sides = _VERB.search(source), split(source, _NAME)
    if verb and not (sides and sides.start <= verb.start()):
        kinds = {"lasts": "does not vanish", "vanishes": "vanishes", "tends": "->", "below": "<="}
        sides = Sides(source[: verb.start()], kinds.get(verb.lastgroup or "", "="), verb.end())
    if sides is None or (limit and sides.relation != "="):
        raise InputError(f"{_NAME} '{brief(source)}' states nothing that can be checked: {_FORMS}")
    return sides._replace(relation="->") if limit else sides


def _quantity(spelled: str, left: str) -> str:
    for quantity, pattern in _QUANTITIES.items():
        if re.fullmatch(f"{_ADJECTIVES}({pattern})", spelled):
            return quantity
    raise InputError(f"{_NAME}: '{brief(left)}' is not a quantity that can be checked; {_FORMS}")
