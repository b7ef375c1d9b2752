"""The words of a derivation: those that relate two sides, join two clauses, or say for which n.

A space in a pattern stands for any white space, and letter case is ignored. Where one phrase starts
another, the longer stands first.
"""

import re
from collections.abc import Callable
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


PROPERTIES = ("summable", "bounded", "constant", "without limit")

_IS = "(?:is|are|stays|remains)(?: (?:only|just|also|still|exactly|indeed))?"
_BE = rf"(?:{_IS}(?P<not> not)?|(?P<isnt>isn't|aren't))"
_DO = "(?P<not>(?:does not|doesn't|do not|don't|fails to|will not|won't) )?(?:does |will |also |still )?"
_MOVES = "(?:grows?|decays?|scales?|shrinks?|vanish(?:es)?)"
_ORDER = "(?:of|on|in) (?:the )?order(?: of)?"
_PHRASES = {
    f"{_BE} at most {_ORDER}|{_MOVES} (?:no faster than|at most like)": Verb("≲"),
    f"{_BE} at least {_ORDER}": Verb("≳"),
    f"{_BE} {_ORDER}|has (?:the )?order(?: of)?": Verb("≍"),
    f"{_DO}{_MOVES} like": Verb("≍"),
    f"{_DO}grows? (?:more slowly|slower) than": Verb("≪"),
    f"{_DO}grows? faster than": Verb("≫"),
    f"{_DO}(?:(?:tends?|go(?:es)?|converges?|diverges?|decays?|shrinks?|grows?) to|approach(?:es)?)": Verb(
        "->"
    ),
    "has (?:the )?limit": Verb("->"),
    f"{_DO}vanish(?:es)?": Verb("->", "0"),
    f"{_DO}(?:blows? up|grows? without bound)": Verb("->", "oo"),
    "has no limit": Verb("without limit", ""),
    f"{_BE} (?:at most|no (?:more|larger|greater) than|less than or equal to)": Verb("<="),
    f"{_BE} (?:bounded (?:above |from above )?by|upper bounded by)": Verb("<="),
    f"{_BE} (?:at least|no (?:less|smaller) than|greater than or equal to)": Verb(">="),
    f"{_BE} (?:bounded (?:from )?below by|lower bounded by)": Verb(">="),
    f"{_BE} (?:less than|smaller than|below)": Verb("<"),
    f"{_BE} (?:greater than|larger than|more than|above)|exceeds": Verb(">"),
    f"{_BE} (?:asymptotic|asymptotically (?:equal|equivalent)) to": Verb("~"),
    f"{_BE} (?:approximately(?: equal to)?|about|roughly)": Verb("≈"),
    f"{_BE} positive": Verb(">", "0"),
    f"{_BE} summable": Verb("summable", ""),
    f"{_BE} bounded": Verb("bounded", ""),
    f"{_BE} constant": Verb("constant", ""),
    f"{_BE} in|in": Verb("in"),
    f"{_BE}(?: equal to)?|equals": Verb("="),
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
_VERBS = [(re.compile(words(pattern)), verb) for pattern, verb in _PHRASES.items()]
RELATION = re.compile(
    "|".join([_SIGN, *(re.sub(r"\?P<\w+>", "?:", pattern.pattern) for pattern, _ in _VERBS)])
)


def verb(found: re.Match[str]) -> Verb:
    """What a match of RELATION says."""
    if found["sign"]:
        return _SIGNS[found["sign"]]
    said, meant = next((said, meant) for pattern, meant in _VERBS if (said := pattern.fullmatch(found[0])))
    return meant._replace(is_negated=any(said.groupdict().values()))


LETTER = r"(?:\\?[A-Za-z]+|[α-ωϵ])"
_AT_LEAST = _signs(" ".join(sign for sign, relation in RELATIONS.items() if relation in (">", ">=")))
_ALL = "(?:all|every|each|any)(?: (?:integers?|naturals?|whole numbers?))?"
_FOR_ALL = rf"(?:{words(f'for {_ALL}')}|∀|\\forall)"
_ARROW = _signs(r"-> --> → ⟶ \to \rightarrow \longrightarrow")

LARGE = re.compile(
    words(
        rf"(?:for|when|if|once)(?: {_ALL})? (?:(?:(?:sufficiently )?(?:large|small)|(?:large|big|small) enough) (?P<a>{LETTER})"
        rf"|(?P<b>{LETTER})(?: is)? (?:(?:large|big|small) enough|(?:sufficiently )?(?:large|small)))"
        r"|eventually|in the limit|asymptotically(?! (?:equal|equivalent))|as n grows"
    )
)
"""Says what is meant anyway."""
TENDING = re.compile(
    rf"{words('as')}\s++(?P<var>{LETTER}\s*+(?:{_ARROW}|{words('(?:tends|goes) to')})\s*+"
    r"(?:\+?\s*+(?:∞|oo\b|inf(?:inity)?\b|\\infty)|0(?![.\d])(?:\+|⁺|\^\+|\^\{\+\})?))"
)
"""Names the variable, which has to be the right one."""

_METHODS = (
    "stirling|hoeffding|sauer(?:-shelah)?|taylor|jensen|bernoulli|l'h[oô]s?pital|am-gm|cauchy-schwarz|squeeze"
    "|union bound|definition|assumption|theorem|lemma|above|monotonicity|log rules"
)
REASON = re.compile(
    words(
        rf"(?:by|using|from) (?:the )?(?:{_METHODS})(?:'s)?(?: (?:formula|approximation|inequality|lemma|rule|theorem|bound))?"
    )
)
"""A named method. It adds nothing that could be checked, and hides nothing that should be."""

AT_BOUNDS = re.compile(
    words(
        "at the bounds?|with (?:every bound|(?:all|the) bounds) attained|if (?:every bound is|the bounds are) attained"
    )
)
OVER_MODELS = re.compile(
    words(
        r"uniformly(?: (?:over|in) (?:(?:the|all|all the) models|models|m))?(?! in)|for (?:all|every|each) (?:models?|m)"
    )
)
IN_FREE_LETTERS = re.compile(
    words(rf"uniformly in {LETTER}(?:(?:, {LETTER})* and {LETTER}(?=\s*+(?:$|[,;])))?")
)
TOLERANCE = re.compile(
    rf"{words('for|when|at|with')}\s++(?:(?:eps(?:ilon)?|[εϵ]|\\(?:var)?epsilon)\s*+=|(?:2\s*+t|remainder)\s*+(?:<=|≤|\\leq?\b))"
    r"(?P<value>.+)"
)
"""The eps of a sample size n0."""

_ADJECTIVES = (
    "(?:(?:uniform|largest|maximum|common|union[- ]bound|stated|worst|oracle|complexity|log(?:arithmic)?) )*"
)
_ARTICLE = "(?:(?:the|this|its|our) )?"
NOUNS = {
    "numerator": "numerator",
    "ratio": "ratio",
    "penalty": "penalty(?: term)?",
    "remainder": "remainder(?: term)?",
    "delta": "failure probabilit(?:y|ies)",
    "confidence": "confidence(?: level)?|probability(?: lower bound)?",
    "M": "number of models(?: M(?:_n)?)?",
    "K": "number of predictors(?: K)?",
}


def noun_phrase(noun: str) -> str:
    return words(f"{_ARTICLE}{_ADJECTIVES}(?:{noun})".replace("[- ]", r"[-\s]"))


def _interval(found: re.Match[str]) -> str:
    letter, opening, low, high, closing = found.groups()
    return f"{low} {'<' if opening == '(' else '<='} {letter} {'<' if closing == ')' else '<='} {high}"


# Each is put in other words before a line is taken apart.
PARAPHRASES: dict[re.Pattern[str], str | Callable[[re.Match[str]], str]] = {
    re.compile(
        rf"({LETTER})\s*+(?:∈|\\in\b|{words('in')})\s*+([(\[])([^(),\[\]]++),([^(),\[\]]++)([)\]])"
    ): _interval,
    re.compile(words("(?:tends|goes|converges) to (?:about|approximately|roughly)")): "≈",
    re.compile(
        words("(?:the (?:theorem's )?event has|with) (?:probability|confidence)(?= at least)")
    ): "confidence is",
    re.compile(words("each model has") + r"(?=\s++K)"): "",
    re.compile(rf"({words(_MOVES)})\s++{words('as')}"): r"\1 like",
    re.compile(r"(?<=[\d)}])\s++" + words("predictors|models")): "",
    re.compile(rf"^(.+)\s{words('has a logarithm')}"): r"log(\1)",
    re.compile(rf"{words('from')}\s++({LETTER})\s*+=([^=,]+){words('on(?:wards?)?')}"): r"for \1 >= \2",
}

_CONSEQUENCE = (
    "so that|so|hence|thus|therefore|consequently|accordingly|but|while|whereas|moreover|also(?=,| we)|now|finally"
    "|first|next|here|indeed|clearly|in fact|in particular|that is|i\\.e\\.?|suppose(?: that)?|let|choose|take"
    "|(?:note|recall|observe|it follows)(?: that)?|we (?:have|get|obtain|find|see|know|conclude)(?: that)?"
    "|(?:(?:this|which) )?(?:gives|yields|implies|shows|means)(?: that)?|giving|proof|solution|answer|qed"
    "|^\\s*+(?:yes|no)(?=\\s*+[,:])"
)
_IMPLIES = _signs(r"=> ==> ⇒ ⟹ ∴ \Rightarrow \Longrightarrow \implies \therefore : \square □ ∎")
_EQUIVALENT = _signs(r"<=> <==> ⇔ ⟺ \iff \Leftrightarrow \Longleftrightarrow")
JOINT = re.compile(
    "|".join(
        (
            rf"(?P<range>(?:{_FOR_ALL}|{words('for|when(?:ever)?|if|once')})\s*+(?P<letter>{LETTER})\s*+(?P<from>{_AT_LEAST}))",
            rf"(?P<everywhere>{_FOR_ALL}\s*+(?P<each>{LETTER})(?!\w)"
            r"(?:\s*+(?:∈|\\in\b|in\b)\s*+(?:ℕ|N\b|\\N\b|\\mathbb\s*+(?:\{N\}|N)))?+(?=\s*+(?:$|[,:]|[A-Za-z]{2})))",
            rf"(?P<iff>{words('iff|if and only if|(?:exactly|precisely) (?:when|if|for)')}|{_EQUIVALENT})",
            rf"(?P<when>{words('when(?:ever)?|if|for(?: all| every| any)?|provided(?: that)?|as long as')})",
            rf"(?P<because>{words('because|since|where|as')})",
            rf"(?P<so>{words(_CONSEQUENCE)}|{noun_phrase('|'.join(NOUNS.values()))}\s++{words('satisfies|obeys')}"
            rf"|(?<![\\<>=]){_IMPLIES}(?!=))",
            rf"(?P<then>{words('then')})",
            rf"(?P<which>{words('which')})",
            rf"(?P<and>{words('and')})",
            r"(?P<comma>(?<!\\),(?!(?<=\d,)\d))",
        )
    )
)
"""What parts two clauses. After a `range`, the next clause is the start of that range."""

PRONOUN = re.compile(rf"\s*+{words('it|this')}\s*+")
SAMPLE_SIZE = re.compile(r"(?<![A-Za-z\\])n(?:0(?![\d.])|₀|_0(?!\d)|_\{0\})|" + words("(?:the )?sample size"))
