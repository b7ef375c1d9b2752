"""The sentence of a claim: which quantity it is about, and what it says of it."""

import re
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import NamedTuple

from growthcheck.checking.rounding import decimal
from growthcheck.errors import InputError
from growthcheck.formula.conditions import Domain
from growthcheck.formula.prose import Sentence, say
from growthcheck.formula.tree import INFINITY, MODEL, NATURALS, ONE, ZERO, Formula, N, call, substitute
from growthcheck.language.lexer import Lexicon
from growthcheck.language.names import refuse_infinity
from growthcheck.language.pieces import brief
from growthcheck.language.reader import prepared, read, read_text
from growthcheck.language.sides import ORDERS, Sides, skeleton, split
from growthcheck.srm.inputs import Inputs
from growthcheck.srm.reading import later_scope, resolved_beside
from growthcheck.srm.slots import COMPARATOR

PRINTED = {"L": "numerator", "t": "penalty"}
"""The letters of a report, which a claim may use unless the schedule has them for something else."""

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
QUANTITIES = tuple(_QUANTITIES)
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
_DECIMAL = re.compile(
    r"(?<![\w.])([0-9]*\.[0-9]+(?:[eE][-+]?[0-9]{1,3}(?![0-9]))?)(?![0-9_]|\\,[0-9])(\s?\\?%)?"
)
_NUMERALS = {"zero": ZERO, "one": ONE}


@dataclass(frozen=True)
class Claim:
    """`quantity kind right`, the kind being "vanishes", "does not vanish", "->", "~" or "=".

    After -> and ~, the right side keeps its decimals apart. `reading` is the claim as it was read.
    """

    quantity: str
    kind: str
    right: Formula | None
    reading: Sentence
    domain: Domain = field(default_factory=Domain)


class Subject(NamedTuple):
    """What the wording of a claim takes for granted about the schedule.

    `level` is the δ in t(0.05); max_m t `is_uniform`, and t_{n,m_n} is `at_comparator`.
    """

    level: Formula | None
    is_uniform: bool
    at_comparator: bool


def read_claim(inputs: Inputs, text: object) -> Claim:
    """A claim about the schedule, with its right side resolved."""
    scope = later_scope(inputs)
    claim, subject = _as_typed(text, scope.lexicon)
    _check_subject(subject, inputs)
    if claim.right is None:
        return replace(claim, domain=inputs.domain)
    right, domain = resolved_beside(
        inputs, scope, claim.right, "the claim", NATURALS if inputs.comparator else N.names
    )
    printed = PRINTED.keys() - {*inputs.domain.parameters, *inputs.domain.free}
    domain = replace(
        domain,
        parameters=tuple(name for name in domain.parameters if name not in printed),
        free=tuple(name for name in domain.free if name not in printed),
    )
    # Beside a comparator, that is the only model that a claim can mean.
    right = right.at(MODEL, inputs.comparator) if inputs.comparator else right
    if claim.kind == "->" and (
        right.holds(N) or right.names & printed.union(domain.free) or (right.is_free and claim.right.is_free)
    ):
        raise InputError("the claim: a limit is a constant; for a rate write ~ or = Θ(…)")
    if claim.kind != "->" or right not in (INFINITY, -INFINITY):
        refuse_infinity(right, "the claim")
    return replace(claim, right=right, domain=domain)


def _check_subject(subject: Subject, inputs: Inputs) -> None:
    """Refuse a claim that is about another δ or another model than the schedule is."""
    if subject.level is not None and subject.level != inputs.delta:
        raise InputError("the claim names a δ that is not the schedule's; give that one as delta, or write δ")
    if subject.is_uniform and inputs.comparator is not None:
        raise InputError("the claim is about all models, and the schedule about a comparator; leave m out")
    if subject.at_comparator and inputs.comparator is None:
        raise InputError(f"the claim: m_n {COMPARATOR.if_absent}")


def _as_typed(text: object, lexicon: Lexicon) -> tuple[Claim, Subject]:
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
        return Claim(quantity, kind, None, say(f"{quantity} {kind}")), subject
    return _related(quantity, kind, source, start, lexicon), subject


def _related(quantity: str, kind: str, source: str, start: int, lexicon: Lexicon) -> Claim:
    """The claim that relates the quantity to what the source holds from `start` on."""
    written = source[start:].strip(" \t\r\n$")
    if split(written, _NAME):
        raise InputError(
            f"{_NAME} is a chain; claim one relation at a time, such as its first and last parts"
        )
    right = _NUMERALS.get(written) or read_text(source, _NAME, lexicon, start)
    if kind in ORDERS:
        kind, right = "=", call(ORDERS[kind], right)
    elif kind == "in" or (kind == "<=" and right.op in ("O", "o")):
        kind = "="
    if kind not in ("->", "~", "="):
        raise InputError(f"{_NAME}: {kind} cannot be checked; {_FORMS}")
    is_decimal = kind == "->" and right.op == "number" and _DECIMAL.search(written)
    shown = re.sub(r"\\[()]?", "", written).strip() if is_decimal else right
    if kind != "=" and _DECIMAL.search(written):
        right = _with_decimals(written, lexicon)
    reading = Sentence((f"{quantity} {'→' if kind == '->' else kind} ", shown), as_typed=True)
    return Claim(quantity, kind, right, reading)


def _with_decimals(written: str, lexicon: Lexicon) -> Formula:
    """The formula with each decimal as a node of its own, which arithmetic does not fold away."""
    found: dict[str, Formula] = {}

    def named(match: re.Match[str]) -> str:
        name = f"decimal{len(found)}"
        found[name] = decimal(Decimal(match[1]).scaleb(-2) if match[2] else Decimal(match[1]))
        return f"{{{name}}}"

    text = _DECIMAL.sub(named, written)
    return substitute(read_text(text, _NAME, lexicon._replace(known=lexicon.known | found.keys())), found)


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
