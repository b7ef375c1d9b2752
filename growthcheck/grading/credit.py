"""Whether true statements say as much as a goal of the key, and as plainly."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from enum import Enum

from growthcheck.checking.links import RIGHT, Claim, Conditional, Link
from growthcheck.checking.naming import QUANTITIES, STANDING
from growthcheck.checking.rounding import exactly
from growthcheck.formula.tree import CLASSES, ONE, Formula, Tag
from growthcheck.grading.chains import Chain, chains, factor, holds, skeleton
from growthcheck.grading.plainness import foreign_names, is_simplified, weight

Condition = tuple[tuple[Link, ...], ...]
_OF_THE_SCHEDULE = {*QUANTITIES, "L", "t", "M", "K", "m"}


class Credit(Enum):
    """What an answer gets for a claim, best first. Each value is the remark that the student reads."""

    EARNED = "it says all that was asked"
    UNDECIDED = "it could not be decided whether it says as much as was asked"
    UNSIMPLIFIED = "it is true, but may not be simplified enough"
    AMBIGUOUS = "it is not clear which question each part of it answers"
    UNREAD = "it could not be read or decided"
    WEAKER = "it is true, but says less than was asked"
    CIRCULAR = "it is true, but is stated in the schedule's names, and not worked out"
    BESIDE = "it is true, but is not about what was asked"
    FAULTY = "not every link of it holds"
    BLANK = "there is no answer"

    @property
    def needs_review(self) -> bool:
        return self in (Credit.UNDECIDED, Credit.UNSIMPLIFIED, Credit.AMBIGUOUS, Credit.UNREAD)

    @property
    def rank(self) -> int:
        return list(Credit).index(self)


def _best(credits: Iterable[Credit]) -> Credit:
    best = Credit.BESIDE
    for found in credits:
        best = min(best, found, key=lambda c: c.rank)
        if best is Credit.EARNED:
            break
    return best


def _worst(credits: Sequence[Credit]) -> Credit:
    return max(credits, key=lambda c: c.rank)


def _if(follows: bool | None) -> Credit:
    return Credit.UNDECIDED if follows is None else Credit.EARNED if follows else Credit.WEAKER


def credit(goals: Sequence[Claim], said: Sequence[Claim]) -> Credit:
    """For statements that are all true, against goals that are true as well."""
    return _worst([_of_goal(goal, said) for goal in goals])


def _of_goal(goal: Claim, said: Sequence[Claim]) -> Credit:
    links = [claim for claim in said if isinstance(claim, Link)]
    conditionals = [claim for claim in said if isinstance(claim, Conditional)]
    if isinstance(goal, Conditional):
        return _of_conditional(goal, conditionals, links)
    if len(said) == 1 and links and _is_value_in_figures(links[0], goal):
        return Credit.EARNED
    # A condition may only repeat what is given, as in "if M = n, then t → 0".
    hedged = (_of_link(goal, each.links, each) for each in conditionals)
    return _best([_of_link(goal, links), *(Credit.UNDECIDED if c is Credit.EARNED else c for c in hedged)])


def _is_value_in_figures(link: Link, goal: Link) -> bool:
    """Whether a link such as 1/√8 ≈ 0.354 is a bare answer to a limit."""
    is_value = link.relation == "≈" and not link.is_negated and not link.written[0].names
    is_asked = goal.relation in ("->", "≈") and not goal.is_negated and link.left.op != "number"
    return is_value and is_asked and bool(holds(replace(goal, relation="->", right=link.left)))


def _of_link(goal: Link, said: Sequence[Link], under: Conditional | None = None) -> Credit:
    """`under` holds the condition that may be taken for granted."""
    found = list(chains(goal, said))
    if not found:
        return Credit.UNDECIDED if any(_may_mean(link, goal) for link in said) else Credit.BESIDE
    best = _best(_of_chain(chain, under) for chain in found)
    if best is not Credit.EARNED and found[1:] and (halves := _halves(goal)):
        each = [_best(_of_chain(chain._replace(goal=half), under) for chain in found) for half in halves]
        return _best([best, _worst(each)])
    return best


def _may_mean(link: Link, goal: Link) -> bool:
    """Whether a link that does not name the goal's subject might be about it all the same, as t² → 0 is."""
    if goal.tolerance:  # The remainder in a range may be meant as the sample size.
        return True
    if link.quantity:
        return False
    if goal.quantity is None:
        return True
    if link.names_the_bound and goal.names_the_bound:
        return True
    same = replace(goal, relation="=", right=link.left, is_negated=False, start=None, domain=link.domain)
    return not link.left.is_free and bool(holds(same.at_bounds()))


def _halves(goal: Link) -> list[Link]:
    """An upper and a lower bound that together are the goal, since a squeeze takes two chains."""
    right, small = exactly(goal.right), Formula("signed_o", (ONE,), Tag(RIGHT, 0))
    if goal.is_negated:
        return []
    if goal.relation == "=" and right.op == "Theta":
        return [replace(goal, right=Formula(op, right.args, right.value)) for op in ("O", "Omega")]
    near = {"->": right + small, "~": right * (1 + small)}.get(goal.relation)
    return [replace(goal, relation=way, right=near) for way in ("<=", ">=")] if near else []


def _of_chain(chain: Chain, under: Conditional | None) -> Credit:
    goal, end = chain.goal, chain.end
    if end.right.names & STANDING - goal.right.names:
        return Credit.CIRCULAR
    if foreign := foreign_names(end.written[1:], goal.written[1:], goal):
        return Credit.CIRCULAR if foreign & _OF_THE_SCHEDULE else Credit.UNSIMPLIFIED
    found = _if(_implies(chain, under))
    if found is Credit.EARNED and any(link.is_at_bounds > goal.is_at_bounds for link in chain.links):
        return Credit.UNDECIDED
    return Credit.UNSIMPLIFIED if found is Credit.EARNED and not is_simplified(end, goal) else found


def _implies(chain: Chain, under: Conditional | None) -> bool | None:
    goal, end = chain.goal, chain.end
    if goal.start is not None and not all((link.start or _start(link)) <= goal.start for link in chain.links):
        return False
    is_same = (end.relation, end.is_negated) == (goal.relation, goal.is_negated)
    if chain.is_exact and is_same and _repeats(chain):
        return True
    if end.relation == "lim":
        return False
    if (known := chain.description()) is None:
        return _by_contraposition(chain)
    said = replace(goal, left=known, quantity=None, start=None, approx=None, tolerance=None)
    if goal.relation in ("<", ">") and any(link.relation == goal.relation for link in chain.links):
        said = replace(said, relation=goal.relation + "=")
    said = replace(said, domain=_joint(goal, end).domain)
    follows = holds(replace(under, links=(said,), is_sufficient=True, is_necessary=False) if under else said)
    if follows and goal.start is not None:
        return holds(replace(said, left=chain.scaled(end.right), start=goal.start))
    return follows


def _start(link: Link) -> float:
    """Without a range, an identity is taken to be meant for every n, and anything else for large n only."""
    return 1 if link.relation == "=" and link.is_pointwise else float("inf")


def _joint(goal: Link, link: Link) -> Link:
    """The one of the two that knows more letters."""
    return max(goal, link, key=lambda x: len(x.domain.parameters) + len(x.domain.free))


def _repeats(chain: Chain) -> bool:
    """Whether the chain ends in the goal's right side. A constant factor does not alter a class."""
    right, wanted = chain.end.right, chain.goal.right
    return skeleton(right if right.op in CLASSES else chain.scaled(right)) == skeleton(wanted)


def _by_contraposition(chain: Chain) -> bool | None:
    """A denial implies that of whatever is stronger. Other links without a description stay open."""
    goal, end = chain.goal, chain.end
    if not (end.is_negated and chain.is_exact):
        return None
    if not goal.is_negated:
        return False
    denied = replace(end, left=chain.links[0].left, quantity=chain.links[0].quantity, is_negated=False)
    return _implies(Chain(denied, (replace(goal, is_negated=False),)), None)


def _of_conditional(goal: Conditional, said: Sequence[Conditional], links: Sequence[Link]) -> Credit:
    """The answer's conditions have to cover the key's from within, from without, or both."""
    goal, said = _claim_first(goal), list(map(_claim_first, said))
    about = [s for s in said if any(factor(link, wanted) for link in s.links for wanted in goal.links)]
    if not about:
        unconditional = _worst([_of_link(wanted, links, goal) for wanted in goal.links])
        return Credit.UNDECIDED if unconditional is Credit.EARNED or said else unconditional
    forms = [_form_of_condition(s, goal) for s in about]
    plain = [s for s, form in zip(about, forms, strict=True) if form is Credit.EARNED]
    if not plain:
        return _best(forms)
    if any(_is_equivalent(goal, s) for s in plain):
        return Credit.EARNED
    parts = [_covering(goal, goal.links, plain)] if goal.is_sufficient else []
    parts += [_necessity(goal, plain)] if goal.is_necessary else []
    found = _worst(parts)
    if found is Credit.WEAKER and Credit.EARNED in parts and len(about) == 1:
        return Credit.UNDECIDED  # Many write "when" or "only when", and mean "exactly when".
    return _best([found, *(form for form in forms if form.needs_review)])


def _claim_first(said: Conditional) -> Conditional:
    """'a < 1 iff t → 0' as 't → 0 iff a < 1'."""
    condition, *more = said.alternatives
    if more or any(link.quantity for link in said.links) or not all(link.quantity for link in condition):
        return said
    return replace(
        said,
        links=condition,
        alternatives=(said.links,),
        is_sufficient=said.is_necessary,
        is_necessary=said.is_sufficient,
    )


def _form_of_condition(said: Conditional, goal: Conditional) -> Credit:
    ours, keys = ([link for links in c.alternatives for link in links] for c in (said, goal))
    written, allowed = ([f for link in links for f in link.written] for links in (ours, keys))
    if foreign := foreign_names(written, allowed, keys[0]):
        return Credit.CIRCULAR if foreign & _OF_THE_SCHEDULE else Credit.UNSIMPLIFIED
    heavy, light = (weight([f for link in links for f in link.sides], keys[0]) for links in (ours, keys))
    return Credit.EARNED if heavy <= light else Credit.UNSIMPLIFIED


def _covering(goal: Conditional, wanted: Sequence[Link], said: Sequence[Conditional]) -> Credit:
    """Whether the conditions under which the answer gives these links are all under which they hold."""
    credits = {s: _worst([_of_link(link, s.links, s) for link in wanted]) for s in said if s.is_sufficient}
    giving = [s for s, found in credits.items() if found is Credit.EARNED]
    doubts = [found for found in credits.values() if found.needs_review]
    if not giving:
        return _best([Credit.WEAKER, *doubts])
    conditions = tuple(links for s in giving for links in s.alternatives)
    if goal.is_necessary:
        whole = replace(goal, links=tuple(wanted), alternatives=conditions)
        covers = holds(replace(whole, is_sufficient=False))
    else:
        each = [holds(replace(goal, links=links)) for links in conditions]
        covers = any(each) or (None if None in each or conditions[1:] else False)
    return _best([_if(covers), *doubts])


def _is_equivalent(goal: Conditional, said: Conditional) -> bool:
    """Whether both are 'iff' with one claim, or with a claim and its denial. Both are true, so they agree."""
    is_exact = goal.is_necessary and said.is_necessary and said.is_sufficient
    claims = [goal.links, *filter(None, [_denial(goal)])]
    return is_exact and any(
        _follow(claim, said.links) and (_follow(said.links, claim) or _ends_in(said.links, claim))
        for claim in claims
    )


def _ends_in(links: Sequence[Link], claim: Sequence[Link]) -> bool:
    """Whether a chain such as t ~ f → 0 closes with the claim, to which its 'iff' then belongs."""
    last, (wanted, *more) = links[-1], claim
    ending = replace(last, left=wanted.left, quantity=wanted.quantity)
    return not more and _follow([ending], claim) and _follow(claim, [ending])


def _denial(goal: Conditional) -> tuple[Link, ...]:
    """The opposite of the claim, if that is one link."""
    claim, *more = goal.links
    return () if more or claim.is_pointwise else (replace(claim, is_negated=not claim.is_negated),)


def _follow(wanted: Sequence[Link], given: Sequence[Link]) -> bool:
    return all(any(_implies(chain, None) for chain in chains(link, given)) for link in wanted)


def _necessity(goal: Conditional, said: Sequence[Conditional]) -> Credit:
    """By an 'only if' whose condition is no wider than the key's, or by denying the claim everywhere else."""
    needed = [s.alternatives for s in said if s.is_necessary and _follow(s.links, goal.links)]
    found = [_if(_lies_within(goal, condition)) for condition in needed]
    if not (denial := _denial(goal)):
        return _best([*found, Credit.UNDECIDED])
    denials = [s for s in said if not _follow(goal.links, s.links)]
    return _best([*found, _covering(goal, denial, denials)])


def _lies_within(goal: Conditional, condition: Condition) -> bool | None:
    """Whether a condition implies the key's, which for an exact key is to imply its claim."""
    narrower = replace(goal, alternatives=condition, is_sufficient=True, is_necessary=False)
    if goal.is_sufficient:
        return holds(narrower)
    return None if goal.alternatives[1:] else holds(replace(narrower, links=goal.alternatives[0]))
