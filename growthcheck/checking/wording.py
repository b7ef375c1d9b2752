"""The words of a derivation: those that relate two sides, join two clauses, or say for which n.

A space in a pattern stands for any white space, and letter case is ignored. Where one phrase starts
another, the longer stands first.
"""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from growthcheck.language.vocabulary import RELATIONS


def words(pattern: str) -> str:
    """A pattern for whole words, which are no TeX command and no subscript."""
    spaced = pattern.replace(" ", r"\s++")
    return rf"(?<![\w\\'’-])(?i:{spaced})(?![\w'’])"


def _signs(spellings: str) -> str:
    ordered = sorted(spellings.split(), key=len, reverse=True)
    return "(?:" + "|".join(re.escape(s) + "(?![A-Za-z])" * s.startswith("\\") for s in ordered) + ")"


class Verb(NamedTuple):
    """A relation as it is written. Some bring their right side along, and a property has none."""

    relation: str
    right: str | None = None
    is_negated: bool = False


PROPERTIES = ("summable", "divergent", "bounded", "constant", "without limit")

_IS = "(?:is|are|stays|remains)(?: (?:only|just|also|still|exactly|indeed))?"
_MOVES = "(?:grow|decay|scale|shrink|vanish)e?s?"
_ORDER = "(?:of|on|in) (?:the )?order(?: of)?"
_AFTER_IS = {
    rf"at most {_ORDER}|big[-\s]o of": Verb("≲"),
    f"at least {_ORDER}": Verb("≳"),
    _ORDER: Verb("≍"),
    r"little[-\s]o of": Verb("≪"),
    "at most|no (?:more|larger|greater) than|less than or equal to": Verb("<="),
    "(?:upper bounded|bounded(?: (?:from )?above)?) by": Verb("<="),
    "at least|no (?:less|smaller) than|greater than or equal to": Verb(">="),
    "(?:lower bounded|bounded (?:from )?below) by": Verb(">="),
    "(?:less|smaller) than|below": Verb("<"),
    "(?:greater|larger|more) than|above": Verb(">"),
    "(?:asymptotic|asymptotically (?:equal|equivalent)) to": Verb("~"),
    "approximately(?: equal to)?|about|roughly": Verb("≈"),
    "positive": Verb(">", "0"),
    "vanishing": Verb("->", "0"),
    "summable": Verb("summable", ""),
    "bounded": Verb("bounded", ""),
    "unbounded": Verb("bounded", "", is_negated=True),
    "constant": Verb("constant", ""),
    "in": Verb("in"),
    "equal to": Verb("="),
}
_AFTER_DOES = {
    "grows? (?:no faster than|at most like)": Verb("≲"),
    f"{_MOVES} like|ha(?:s|ve) (?:the )?order(?: of)?": Verb("≍"),
    "grows? (?:more slowly|slower) than": Verb("≪"),
    "grows? faster than": Verb("≫"),
    "(?:tend|go|converge|diverge|decay|shrink|grow)e?s? to|approach(?:es)?|ha(?:s|ve) (?:the )?limit": Verb(
        "->"
    ),
    "vanish(?:es)?": Verb("->", "0"),
    "blows? up|grows? without bound": Verb("->", "oo"),
    "has no limit": Verb("without limit", ""),
    "sums to infinity": Verb("divergent", ""),
    "exceeds?": Verb(">"),
    "equals?": Verb("="),
    "in": Verb("in"),
}
_SIGNS = {
    **{sign: Verb(relation) for sign, relation in RELATIONS.items()},
    **{"<<": Verb("≪"), ">>": Verb("≫"), "~=": Verb("≈"), "≃": Verb("≈"), r"\simeq": Verb("≈")},
    **dict.fromkeys((r"\not\to", r"\not\rightarrow", r"\nrightarrow", "↛"), Verb("->", None, True)),
    **dict.fromkeys((r"\not\in", r"\notin", "∉"), Verb("in", None, True)),
    **dict.fromkeys((r"\not\sim", r"\nsim", "≁"), Verb("~", None, True)),
    r"\not=": Verb("!="),
}
_SIGN = rf"(?:{words(_IS)}\s*+)?(?!(?<=O)~\(|(?<=\\)~)(?P<sign>{_signs(' '.join(_SIGNS))})"
_VERBS = (*_AFTER_IS.values(), *_AFTER_DOES.values())


def _any_of(phrases: Iterable[str], first: int) -> str:
    return "|".join(rf"(?P<verb{place}>{phrase})\b" for place, phrase in enumerate(phrases, first))


_WITH_IS = f"(?:{_IS}(?: not)?|isn't|aren't)(?: (?:{_any_of(_AFTER_IS, 0)}))?"
_WITH_DOES = (
    "(?:(?:(?:does|do|will)(?: not)?|doesn't|don't|won't|fails to|also|still) )?"
    f"(?:{_any_of(_AFTER_DOES, len(_AFTER_IS))})"
)
RELATION = re.compile(f"{_SIGN}|{words(f'{_WITH_IS}|{_WITH_DOES}')}")


def verb(found: re.Match[str]) -> Verb:
    """What a match of RELATION says."""
    if found["sign"]:
        return _SIGNS[found["sign"]]
    meant = _VERBS[int(found.lastgroup.removeprefix("verb"))] if found.lastgroup else Verb("=")
    return meant._replace(is_negated=meant.is_negated != bool(re.search(r"(?i)\bnot\b|n't|fails", found[0])))


LETTER = r"(?:\\?[A-Za-z]+|[α-ωϵ])"
_AT_LEAST = _signs(" ".join(sign for sign, relation in RELATIONS.items() if relation in (">", ">=")))
_ARROW = _signs(" ".join(sign for sign, relation in RELATIONS.items() if relation == "->"))
_ALL = "(?:all|every|each|any)(?: (?:integers?|naturals?|whole numbers?))?"
_FOR_ALL = rf"(?:{words(f'for {_ALL}')}|∀|\\forall)"
_FAR = "(?:(?:large|big|small) enough|(?:sufficiently )?(?:large|small))"
_FIGURES = r"\s*+[\d^{}]++\s*+"

# Words that add nothing, once it is clear that they speak of the right variable.

LARGE = re.compile(
    words(
        f"(?:for|when|if|once)(?: {_ALL})? (?:{_FAR} (?P<a>{LETTER})|(?P<b>{LETTER})(?: is)? {_FAR})"
        "|eventually|in the limit|asymptotically(?! (?:equal|equivalent))|as n (?:grows|increases|gets large)"
    )
)
TENDING = re.compile(
    rf"{words('as|for|when')}\s++(?P<var>{LETTER}\s*+(?:{_ARROW}|{words('(?:tends|goes) to')})\s*+"
    r"(?:\+?\s*+(?:∞|oo\b|inf(?:inity)?\b|\\infty)|0(?![.\d])(?:\+|⁺|\^\+|\^\{\+\})?))"
)
REASON = re.compile(
    words(
        "(?:by|using|from) (?:the )?"
        "(?:stirling|hoeffding|sauer(?:-shelah)?|taylor|jensen|bernoulli|l'h[oô]s?pital|am-gm|cauchy-schwarz"
        "|squeeze|union bound|definition|assumption|theorem|lemma|above|monotonicity|log rules)"
        "(?:'s)?(?: (?:formula|approximation|inequality|lemma|rule|theorem|bound))?"
    )
)

# Qualifiers, which change the meaning of the links in their clause.

AT_BOUNDS = re.compile(
    words(
        "at the bounds?|with (?:every bound|(?:all|the) bounds) attained"
        "|if (?:every bound is|the bounds are) attained"
    )
)
OVER_MODELS = re.compile(
    words(
        "uniformly(?: (?:over|in) (?:(?:all )?(?:the )?models|m(?!,| and)))?(?! in)"
        "|for (?:all|every|each) (?:models?|m)"
    )
)
IN_FREE_LETTERS = re.compile(
    words(rf"uniformly in (?P<letters>{LETTER}(?:(?:, {LETTER})* and {LETTER}(?=\s*+(?:$|[,;])))?)")
)
SOME_CONSTANT = re.compile(
    words("for (?:some|a)(?: (?:positive|absolute|universal|large))?(?: constant)? (?P<constant>[a-z])")
    + r"(?:\s*+>\s*+0(?![\d.]))?"
)
SAMPLE_SIZE = re.compile(r"(?<![A-Za-z\\])n(?:0(?![\d.])|₀|_0(?!\d)|_\{0\})|" + words("(?:the )?sample size"))
TOLERANCE = re.compile(
    words("for|when|at|with")
    + r"\s++(?:(?:eps(?:ilon)?|[εϵ]|\\(?:var)?epsilon)\s*+=|(?:2\s*+t|remainder)\s*+(?:<=|≤|\\leq?\b))"
    + "(?P<value>.+)"
)
UPPER_END = re.compile(rf"{_AT_LEAST}{_FIGURES}(?:,|and)\s*+n\s*+(?:<|≤|\\le)")

# The names of things.

NOUNS = {
    "numerator": "numerator",
    "ratio": "ratio",
    "penalty": "penalty(?: term)?",
    "remainder": "remainder(?: term)?",
    "delta": "failure probabilit(?:y|ies)|(?-i:Delta)",
    "confidence": "confidence(?: level)?|probability(?: lower bound)?",
    "M": "number of models(?: M(?:_n)?)?",
    "K": "number of predictors(?: K)?",
    "best_model": "(?:best|optimal) (?:comparator|model|m(?:_n)?)(?: m(?:_n)?)?",
    "excess_risk": "(?:best |least |optimal )?excess risk",
}
LARGEST = "uniform|largest|maximum|worst"
_ADJECTIVE = rf"{LARGEST}|common|union[-\s]bound|stated|oracle|complexity|log(?:arithmic)?"
PRONOUN = re.compile(rf"\s*+{words('it|this')}\s*+")


def noun_phrase(noun: str) -> str:
    return words(f"(?:(?:the|this|its|our) )?(?:(?:{_ADJECTIVE}) )*(?:{noun})")


# What is put in other words before a line is taken apart.

_IN_INTERVAL = (
    rf"((?:^|,|\\iff|{words('when|iff?|for|all|and')})\s*+)({LETTER})\s*+(?:∈|\\in\b|{words('in')})\s*+"
    r"([(\[])([^(),\[\]]++),([^(),\[\]]++)([)\]])"
)


def _as_chain(interval: re.Match[str]) -> str:
    before, letter, opening, low, high, closing = interval.groups()
    return (
        f"{before} {low} {'<' if opening == '(' else '<='} {letter} {'<' if closing == ')' else '<='} {high}"
    )


_PLAINER: dict[str, str | Callable[[re.Match[str]], str]] = {
    words("for finite models and losses in") + r"\s++\[0, 1\]": "",
    _IN_INTERVAL: _as_chain,
    words("(?:tends|goes|converges) to (?:about|approximately|roughly)"): "≈",
    words("(?:the (?:theorem's )?event has|with) (?:probability|confidence)(?= at least)"): ", confidence is",
    rf"{words('the order of')}([^,]{{1,200}}?)\s{words('is')}(?!\s++not)": r"\1 is of order",
    r"(?<=[\s=])(?i:big|little)[-\s](?=[Oo]\()": "",
    rf",(?=\s*+n\s*+{_AT_LEAST}{_FIGURES}$)": ", for ",
    words("the bound is useful"): "remainder <= 1",
    words("then") + r"(?=\s++stays)": "",
    words("each model has") + r"(?=\s++K)": "",
    rf"({words(_MOVES)})\s++{words('as')}": r"\1 like",
    r"(?<=[\d)}])\s++" + words("predictors|models"): "",
    rf"^(.{{1,200}})\s{words('has a logarithm')}": r"log(\1)",
    rf"{words('from')}\s++({LETTER})\s*+=([^=,]{{1,200}}){words('on(?:wards?)?')}": r"for \1 >= \2",
}
PARAPHRASES = {re.compile(phrase): plainer for phrase, plainer in _PLAINER.items()}

# What parts two clauses. After a `range`, the next clause is the start of that range.

_CONSEQUENCE = (
    r"so that|so|hence|thus|therefore|consequently|accordingly|but|while|whereas|moreover|also(?=,| we)|now"
    r"|finally|first|next|here|indeed|clearly|in fact|in particular|that is|i\.e\.?|suppose(?: that)?|let"
    r"|choose|take|(?:note|recall|observe|it follows)(?: that)?|giving|plugging in|substituting|simplifying"
    r"|we (?:have|get|obtain|find|see|know|conclude)(?: that)?|proof|solution|answer|qed"
    r"|(?:(?:this|which) )?(?:gives|yields|implies|shows|means)(?: that)?"
    r"|^\s*+(?:yes|no|q\d{1,2})(?=\s*+[,:])"
)
_LEAD_IN = rf"{noun_phrase('|'.join(NOUNS.values()))}\s++{words('satisfies|obeys')}"
_IMPLIES = _signs(r"=> ==> ⇒ ⟹ ∴ \Rightarrow \Longrightarrow \implies \therefore : \square □ ∎ ✓")
_EQUIVALENT = _signs(r"<=> <==> ⇔ ⟺ \iff \Leftrightarrow \Longleftrightarrow")
_NATURAL = r"\s*+(?:∈|\\in\b|in\b)\s*+(?:ℕ|N\b|\\N\b|\\mathbb\s*+(?:\{N\}|N))"
_FOR = rf"(?:{_FOR_ALL}|{words('for|when(?:ever)?|if|once')})"
_JOINTS = {
    "range": rf"{_FOR}\s*+(?P<letter>{LETTER})\s*+(?P<from>{_AT_LEAST})",
    "everywhere": rf"{_FOR_ALL}\s*+(?P<each>{LETTER})(?!\w)(?:{_NATURAL})?+(?=\s*+(?:$|[,:]|[A-Za-z]{{2}}))",
    "iff": f"{words('iff|if and only if|(?:exactly|precisely) (?:when|if|for)')}|{_EQUIVALENT}",
    "only": words("only (?:if|when|for)"),
    "when": words("when(?:ever)?|if|for(?: all| every| any)?|provided(?: that)?|as long as"),
    "because": words("because|since|where|as"),
    "so": rf"{words(_CONSEQUENCE)}|{_LEAD_IN}|(?<![\\<>=]){_IMPLIES}(?!=)",
    "then": words("then"),
    "which": words("which"),
    "and": words("and"),
    "or": words("or") + r"(?!\s++equal)",
    "comma": r"(?<!\\),(?!(?<=\d,)\d)",
}
JOINT = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _JOINTS.items()))
