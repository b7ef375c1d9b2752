"""What is true in the place of a link, for large n, in words that can themselves be checked."""

from growthcheck.answers.base import Verdict
from growthcheck.answers.formulas import Growth
from growthcheck.answers.phrases import about
from growthcheck.asymptotics import explicit, growth, is_quotable, predicates
from growthcheck.checking.links import INEQUALITIES, LEFT, own_classes
from growthcheck.checking.meaning import Meaning
from growthcheck.checking.statements import Statement
from growthcheck.formula.prose import Sentence, say
from growthcheck.formula.tree import ZERO, Formula, N, call

_OPPOSITE = {"<": (">=", "≥"), "<=": (">", ">"), ">=": ("<", "<"), ">": ("<=", "≤")}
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
    link, said = meaning.link, meaning.statement
    if link.is_pointwise or said.relation in INEQUALITIES:
        return _of_comparison(meaning)
    left = explicit(meaning.left)
    if said.subtracted is not None:
        return say(link.subject, " − (", said.subtracted, ") ", _growth(meaning, left - said.subtracted))
    is_bare = link.schedule is None and said.subject == left and said.sufficient is None
    if is_bare and said.relation in _OF_SIZES and (quotient := _quotient(meaning)):
        return quotient
    found = say(link.subject, " ", _growth(meaning, left, with_limit=link.relation in _ABOUT_LIMITS))
    if link.relation == "lim":
        return say(found, ", and the right side ", _growth(meaning, said.target, with_limit=True))
    limit = found.parts[-1]
    has_figures = link.relation == "≈" and isinstance(limit, Formula) and found.parts[-2] == "→ "
    return (
        say(found, *(f" {word}" for word in about(limit)))
        if has_figures and isinstance(limit, Formula)
        else found
    )


def _growth(meaning: Meaning, f: Formula, *, with_limit: bool = False) -> Sentence:
    found = growth(meaning.prover, f)
    if own_classes(meaning.link.left, LEFT) and found.relation in _OF_SIZES[1:] and not with_limit:
        return say("= ", call(found.relation, found.scale or ZERO))
    return stated(found, with_limit=with_limit)


def _quotient(meaning: Meaning) -> Sentence | None:
    """Of two bare formulas, the limit of their quotient says most."""
    said, prover = meaning.statement, meaning.prover
    if said.target.op == "number" or prover.decide(predicates.is_positive, said.target) is not Verdict.YES:
        return None
    limit = growth(prover, said.subject / said.target).tends_to
    if isinstance(limit, str) or not is_quotable(said.target):
        return None
    return say(meaning.link.subject, " divided by ", said.target, " tends to ", limit)


def _of_comparison(meaning: Meaning) -> Sentence:
    link, said, prover = meaning.link, meaning.statement, meaning.prover
    f, g = said.subject, said.target
    if said.sufficient is not None or meaning.verdict is not Verdict.NO:
        return say(link.subject, " ", _growth(meaning, f))
    if link.relation == "!=":
        return say("the two sides are equal", for_large(meaning))
    if not f.names | g.names and is_quotable(f - g) and prover.is_constant(f - g) and about(f - g):
        sizes = say("the left side minus the right is about ", about(f - g)[1])
    elif prover.decide(predicates.is_equivalent, f, g) is Verdict.NO and g.op != "number":
        sizes = say(link.subject, " ", _growth(meaning, f), ", while the right side ", _growth(meaning, g))
    elif (g.op == "number" and prover.decide(predicates.vanishes, f - g) is Verdict.NO) or g == ZERO:
        sizes = say(link.subject, " ", _growth(meaning, f))
    else:
        sizes = say("the left side minus the right ", _growth(meaning, f - g))
    if link.relation not in _OPPOSITE or link.is_negated:
        return sizes
    opposite, sign = _OPPOSITE[link.relation]
    if Statement(f, opposite, g).verdict(prover) is Verdict.YES:
        return say(f"{sign} holds", for_large(meaning), ": ", sizes)
    return say("it fails again and again: ", sizes)
