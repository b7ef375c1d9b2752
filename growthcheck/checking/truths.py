"""What is true in the place of a link, for large n, in words that can themselves be checked."""

from dataclasses import replace

from growthcheck.answers.base import Verdict
from growthcheck.answers.formulas import Growth
from growthcheck.answers.phrases import about
from growthcheck.asymptotics import explicit, growth, is_quotable, predicates
from growthcheck.checking.links import LEFT, own_classes
from growthcheck.checking.meaning import Meaning
from growthcheck.checking.statements import Statement
from growthcheck.formula.prose import Sentence, say
from growthcheck.formula.tree import ZERO, Formula, N, call

_OPPOSITE = {
    "<": (">=", "the left side is at least the right"),
    "<=": (">", "the left side is larger"),
    ">=": ("<", "the left side is smaller"),
    ">": ("<=", "the left side is at most the right"),
}
_ABOUT_LIMITS = ("->", "≈", "lim", "without limit", "constant")
_OF_SIZES = ("~", "O", "o", "Theta", "Omega", "omega")


def stated(found: Growth, *, with_limit: bool = False) -> Sentence:
    """What follows a quantity's name in the true statement about it."""
    limit, scale = found.tends_to, found.scale or ZERO
    if with_limit and isinstance(limit, Formula):
        return say("→ ", limit)
    if with_limit and limit == "none":
        return say("has no limit: ", found.reason or "")
    match found.relation:
        case "~":
            return say("~ ", found.term or ZERO)
        case "zero":
            return say("= 0")
        case "log~":
            return say("has a logarithm ~ ", found.term or ZERO)
        case "unknown":
            return say("is of unknown order")
    best = say(", and ~ ", found.term, " with every bound attained") if found.term else say()
    return say("= ", call(found.relation, scale), best)


def for_large(meaning: Meaning) -> Sentence:
    """For which values of the variable a link is meant. Constants are the same at all."""
    variable, said = meaning.link.domain.variable, meaning.statement
    if all(map(meaning.prover.is_constant, (said.subject, said.target))):
        return say()
    return say(" for all large ", N) if variable.is_whole else say(" for all small ", 1 / N)


def truth(meaning: Meaning) -> Sentence:
    """How the left side grows, or how it stands to the right."""
    link, said, left = meaning.link, meaning.statement, explicit(meaning.left)
    if link.is_pointwise and meaning.verdict is Verdict.NO:
        return _of_false_comparison(meaning)
    if link.relation in _ABOUT_LIMITS:
        return _of_limit(meaning)
    if said.subtracted is not None:
        return say(link.subject, " − (", said.subtracted, ") ", _growth(meaning, left - said.subtracted))
    if link.quantity is None and said.relation in _OF_SIZES and said.subject != left:
        return say("what the O-term has to cover ", _growth(meaning, said.subject))
    is_bare = link.schedule is None and said.relation in _OF_SIZES and said.sufficient is None
    return (_quotient(meaning) if is_bare else None) or say(_of_left(meaning), _of_sign(meaning))


def _of_sign(meaning: Meaning) -> str:
    """An order is about size, and a claim of Θ, Ω or ω is also about the sign."""
    said = meaning.statement
    if said.relation not in ("Theta", "Omega", "omega") or meaning.verdict is not Verdict.NO:
        return ""
    is_negative = meaning.prover.decide(predicates.is_at_most, ZERO, said.subject) is Verdict.NO
    return " in size, but it is negative again and again" * is_negative


def _growth(meaning: Meaning, f: Formula, *, with_limit: bool = False) -> Sentence:
    """The O-terms of a left side have no bound that could be attained."""
    found = growth(meaning.prover, f)
    is_class = own_classes(meaning.link.left, LEFT) and found.relation in _OF_SIZES[1:]
    return stated(replace(found, term=None) if is_class else found, with_limit=with_limit)


def _of_left(meaning: Meaning, *, with_limit: bool = False) -> Sentence:
    subject, found = meaning.link.subject, _growth(meaning, explicit(meaning.left), with_limit=with_limit)
    is_repeated = str(subject) == str(say(found.parts[-1]))
    return say("the left side" if is_repeated else subject, " ", found)


def _of_limit(meaning: Meaning) -> Sentence:
    found, relation = _of_left(meaning, with_limit=True), meaning.link.relation
    if relation == "lim":
        return say(
            found, ", and the right side ", _growth(meaning, meaning.statement.target, with_limit=True)
        )
    *_, sign, limit = found.parts
    figures = about(limit) if relation == "≈" and sign == "→ " and isinstance(limit, Formula) else ()
    return say(found, *(f" {word}" for word in figures))


def _quotient(meaning: Meaning) -> Sentence | None:
    """Of two bare formulas, the limit of their quotient says most."""
    prover, f, g = meaning.prover, meaning.statement.subject, meaning.statement.target
    if g.op == "number" or not is_quotable(g) or prover.decide(predicates.is_positive, g) is not Verdict.YES:
        return None
    limit = growth(prover, f / g).tends_to
    return (
        None
        if isinstance(limit, str)
        else say("the quotient of ", meaning.link.subject, " and ", g, " tends to ", limit)
    )


def _of_false_comparison(meaning: Meaning) -> Sentence:
    said, relation = meaning.statement, meaning.link.relation
    if relation == "!=":
        return say("the two sides are equal", for_large(meaning))
    gap = _of_gap(meaning)
    if relation == "=":
        return gap or say("the two sides differ again and again")
    opposite, words = _OPPOSITE[relation]
    is_reversed = Statement(said.subject, opposite, said.target).verdict(meaning.prover) is Verdict.YES
    opening = say(words, for_large(meaning)) if is_reversed else say(words, " again and again")
    return say(opening, ": ", gap) if gap else opening


def _of_gap(meaning: Meaning) -> Sentence | None:
    """The growth of both sides if that tells them apart, and else that of their difference."""
    prover, f, g = meaning.prover, meaning.statement.subject, meaning.statement.target
    if prover.is_constant(f - g) and is_quotable(f - g) and (figures := about(f - g)):
        return say("the left side minus the right is about ", figures[1])
    if g == ZERO or prover.decide(predicates.is_equivalent, f, g) is Verdict.NO:
        right = say(", while the right side ", _growth(meaning, g)) if g.op != "number" else say()
        return say(_of_left(meaning), right)
    gap = growth(prover, f - g)
    return (
        say("the left side minus the right ", _growth(meaning, f - g))
        if gap.relation in ("~", "Theta")
        else None
    )
