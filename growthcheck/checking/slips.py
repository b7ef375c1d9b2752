"""The slip behind a bad link: a mistake that, once undone, leaves the link right and sharp.

Each kind of slip proposes changed links, in which the mistake is made on the left as well or is undone on the
right. A proposal counts only if it is proved, and a true inequality only if its sides are asymptotically
equal, since almost any change makes some inequality true.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice

from growthcheck.answers.base import Verdict
from growthcheck.asymptotics import (
    STEPS_PER_QUESTION,
    Prover,
    Undecided,
    allowance,
    attained,
    explicit,
    growth,
    predicates,
)
from growthcheck.checking.certificates import Certificate
from growthcheck.checking.links import INEQUALITIES, Link
from growthcheck.checking.meaning import Meaning
from growthcheck.checking.naming import NUMERATOR, PENALTY
from growthcheck.checking.rounding import as_rounded, exactly
from growthcheck.errors import InputError
from growthcheck.formula.conditions import MIRRORED
from growthcheck.formula.prose import Sentence, say
from growthcheck.formula.tree import (
    CLASSES,
    FREE,
    HALF,
    INFINITY,
    MODEL,
    ONE,
    TWO,
    ZERO,
    Formula,
    N,
    add,
    call,
    log,
    mul,
    nodes,
    number,
    rebuild,
    replaced,
)
from growthcheck.srm.penalties.record import hoeffding
from growthcheck.srm.quantities import quantities

MOST_PLACES = 6
Proposals = Iterator[tuple[str, Meaning]]
Rule = Callable[[Formula], Formula | None]


def likely_slip(meaning: Meaning) -> Sentence | None:
    """For a link that is wrong for large n, or does not follow."""
    if meaning.link.is_about_any_model:  # To attain the bounds would fix the model in the quantities alone.
        return None
    with suppress(Undecided), allowance(STEPS_PER_QUESTION):
        for slip, changed in _proposals(meaning):
            with suppress(Undecided, InputError):
                if changed.verdict is Verdict.YES and not changed.is_loose and _holds_in_range(changed.link):
                    return say(slip)
    return None


def _holds_in_range(link: Link) -> bool:
    return link.start is None or Certificate(link).holds


def _proposals(meaning: Meaning) -> Proposals:
    link, at_bounds = meaning.link, _attained(meaning)
    if (
        link.schedule
        and link.schedule.has_bounds
        and (at_bounds.left, at_bounds.right) != (meaning.left, meaning.right)
    ):
        yield "a bound was read as an equality: the claim holds if every bound is attained", at_bounds
    if meaning.verdict is not Verdict.NO:
        return
    yield from _about_confidence(meaning)
    if link.is_negated:
        return
    kinds = (_about_the_bound, _of_roots, _of_logarithms, _of_constants, _of_logarithmic_factors)
    yield from (found for kind in kinds for found in kind(at_bounds) if _is_sharp(found[1]))
    if link.relation in INEQUALITIES and link.is_pointwise:
        turned = replace(link, relation=MIRRORED[link.relation])
        yield "the inequality was turned round", replace(meaning, link=turned)
    if link.relation == "=" and link.right.op == "number" and not link.names:
        rounded = replace(link, relation="≈", right=as_rounded(link.right.value))
        if rounded.right.op == "decimal":
            yield "a rounded value was given as exact; write ≈", replace(meaning, link=rounded)


def _attained(meaning: Meaning) -> Meaning:
    """The link with every bound of the schedule attained."""
    values = {name: attained(f) for name, f in meaning.values.items()}
    return replace(meaning, link=meaning.link.at_bounds(), values=values)


def _is_sharp(changed: Meaning) -> bool:
    if changed.link.relation not in INEQUALITIES or changed.link.right.op in CLASSES:
        return True
    with suppress(Undecided, InputError):
        sides = map(explicit, (changed.left, changed.right))
        return changed.prover.decide(predicates.is_equivalent, *sides) is Verdict.YES
    return False


def _with_left(meaning: Meaning, left: Formula) -> Meaning:
    return meaning.between(left, meaning.link.right)


def _spelled_out(meaning: Meaning) -> Formula:
    """The left side, with the penalty as the root that it is."""
    left = meaning.link.left
    return left.at(PENALTY, hoeffding(NUMERATOR)) if NUMERATOR.value in meaning.values else left


def _changes(f: Formula, rule: Rule) -> Iterator[Formula]:
    """f with the rule applied at one place, the outermost first."""
    changed = ((part, rule(part)) for part in dict.fromkeys(nodes(f)) if part.op not in FREE)
    return islice((replaced(f, part, new) for part, new in changed if new), MOST_PLACES)


def _on_the_left(meaning: Meaning, slip: str, rule: Rule) -> Proposals:
    return ((slip, _with_left(meaning, left)) for left in _changes(_spelled_out(meaning), rule))


def _on_the_right(meaning: Meaning, slip: str, rule: Rule) -> Proposals:
    left, right = meaning.link.sides
    return ((slip, meaning.between(left, changed)) for changed in _changes(right, rule))


def _about_confidence(meaning: Meaning) -> Proposals:
    link, valid, prover = meaning.link, meaning.valid, meaning.prover
    if not (
        valid and valid.kind and link.quantity in ("confidence", "delta") and link.relation in ("->", "~")
    ):
        return
    with suppress(InputError):
        penalty = quantities(prover, valid).named("penalty")
        verdicts = (prover.decide(predicates.vanishes, f) for f in (penalty, valid.delta))
        if not link.is_negated and tuple(verdicts) == (Verdict.YES, Verdict.NO):
            slip = "a vanishing penalty was taken for high probability, which needs δ → 0 as well"
            yield slip, _with_left(meaning, ONE if link.quantity == "confidence" else ZERO)


def _about_the_bound(meaning: Meaning) -> Proposals:
    link, valid = meaning.link, meaning.valid
    if not (valid and link.names_the_bound):
        return
    if other := {"penalty": "remainder", "remainder": "penalty"}.get(link.quantity or ""):
        slip = f"the {other} was given for the {link.quantity}; the remainder is twice the penalty"
        yield slip, _with_left(meaning, PENALTY if other == "penalty" else 2 * PENALTY)
    without = {"K": replace(valid, complexity=ONE)} if valid.numerator else {}
    without |= {"M": replace(valid, weights=ONE)} if valid.M and not valid.weights else {}
    without |= {"δ": replace(valid, delta=ONE)} if valid.numerator else {}
    for left_out, changed in without.items():
        without_it = replace(meaning, link=replace(link, schedule=changed)).under(changed)
        yield f"{left_out} was left out of the numerator log(2MK/δ)", _attained(without_it)


def _of_roots(meaning: Meaning) -> Proposals:
    def without_root(f: Formula) -> Formula | None:
        return f.args[0] if f.op == "pow" and f.args[1] == HALF else None

    def without_two(f: Formula) -> Formula | None:
        return 1 / N if f == 1 / (2 * N) else None

    # Any power of a sequence that vanishes does so too, which shows nothing.
    if meaning.link.right not in (ZERO, INFINITY):
        yield from _on_the_left(meaning, "a square root was forgotten", without_root)
    yield from _on_the_left(meaning, "the 2 in 2n was left out", without_two)


def _of_logarithms(meaning: Meaning) -> Proposals:
    def multiplied(f: Formula) -> Formula | None:
        return mul(*map(log, f.args[0].args)) if f.op == "log" and f.args[0].op == "mul" else None

    def added(f: Formula) -> Formula | None:
        logs = [factor for factor in f.args if factor.op == "log"] if f.op == "mul" else []
        return mul(*(factor for factor in f.args if factor.op != "log"), add(*logs)) if logs[1:] else None

    def split(f: Formula) -> Formula | None:
        return add(*map(log, f.args[0].args)) if f.op == "log" and f.args[0].op == "add" else None

    product = "logarithms were multiplied: log(ab) is log a + log b"
    yield from _on_the_left(meaning, product, multiplied)
    yield from _on_the_right(meaning, product, added)
    for numerator in _multiplied_numerators(meaning):
        yield product, _attained(_with_left(meaning, _spelled_out(meaning).at(NUMERATOR, numerator)))
    total = "the logarithm of a sum was split: log(a + b) is not log a + log b"
    yield from chain(_on_the_left(meaning, total, split), _on_the_right(meaning, total, split))
    for base in (2, 10):
        left, right = (_to_base(f, number(base)) for f in (_spelled_out(meaning), meaning.link.right))
        slip = f"logarithms were taken to base {base}; log is the natural logarithm"
        for other in dict.fromkeys((meaning.link.right, right)) if left != _spelled_out(meaning) else ():
            yield slip, meaning.between(left, other)


def _multiplied_numerators(meaning: Meaning) -> list[Formula]:
    schedule = meaning.link.schedule
    if not (schedule and schedule.M and meaning.link.names_the_bound and "M" in schedule.shares):
        return []
    M, K, delta = (share.at(MODEL, schedule.comparator or schedule.M) for share in schedule.shares.values())
    return [M * K + delta + log(TWO), M * K * delta, M * K]


def _to_base(f: Formula, base: Formula) -> Formula:
    if f.op == "log" or f == NUMERATOR:
        return f / log(base)
    return f if f.op in FREE else rebuild(f, tuple(_to_base(arg, base) for arg in f.args))


def _of_constants(meaning: Meaning) -> Proposals:
    link, prover = meaning.link, meaning.prover

    def without_factor(f: Formula) -> Formula | None:
        has_factor = f.op == "mul" and f.args[0].op == "number" and f.args[0].value > 0
        return mul(*f.args[1:]) if has_factor else None

    def without_term(f: Formula) -> Formula | None:
        varying = [term for term in f.args if term.names or term.is_free] if f.op == "add" else []
        return add(*varying) if 0 < len(varying) < len(f.args) else None

    factor, term = "a constant factor was dropped", "a constant term was dropped"
    left, right = explicit(meaning.left), explicit(exactly(meaning.right))
    if link.right.names and not _has_coefficient(link.right):
        yield from (
            (factor, _with_left(meaning, link.left / c)) for c in _positive_limit(prover, left / right)
        )
    if link.right.names and link.is_pointwise:
        yield from ((term, _with_left(meaning, link.left - c)) for c in _positive_limit(prover, left - right))
    if link.quantity in ("numerator", "ratio", "penalty", "remainder") and NUMERATOR.value in meaning.values:
        yield term, _with_left(meaning, _spelled_out(meaning).at(NUMERATOR, NUMERATOR - log(TWO)))
    if link.quantity not in ("confidence", "delta"):
        yield from chain(
            _on_the_left(meaning, factor, without_factor), _on_the_left(meaning, term, without_term)
        )


def _has_coefficient(f: Formula) -> bool:
    return any(g.op == "mul" and g.names and not g.args[0].names for g in nodes(f))


def _positive_limit(prover: Prover, f: Formula) -> list[Formula]:
    """The limit of f, if that is a positive number."""
    limit = growth(prover, f).tends_to
    is_finite = isinstance(limit, Formula) and INFINITY not in nodes(limit)
    return [limit] if isinstance(limit, Formula) and is_finite and prover.sign(limit) == 1 else []


def _of_logarithmic_factors(meaning: Meaning) -> Proposals:
    said, prover = meaning.statement, meaning.prover
    if said.relation in ("~", "Theta", "O") and said.subject == explicit(meaning.left):
        excess = call("abs", said.subject / said.target)
        grows = prover.decide(predicates.is_little_o, ONE, excess) is Verdict.YES
        if grows and prover.decide(predicates.is_big_o, log(excess), log(log(N))) is Verdict.YES:
            yield "a logarithmic factor was dropped", _with_left(meaning, meaning.link.left / excess)
