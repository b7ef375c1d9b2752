"""One answer against the claims of a key, with a bounded amount of work."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from growthcheck.asymptotics import STEPS_PER_CALL, Undecided, allowance
from growthcheck.checking.answers import Check, Refusal, shortfalls
from growthcheck.checking.derivations import assembled, judged
from growthcheck.checking.links import Claim, Link
from growthcheck.checking.reading import read_claims
from growthcheck.errors import InputError
from growthcheck.formula.prose import Sentence, say
from growthcheck.grading.chains import factor
from growthcheck.grading.credit import Credit, credit
from growthcheck.grading.keys import Key
from growthcheck.grading.replies import Reply, has_verdict, shares, verdict_of
from growthcheck.language.pieces import brief

LONGEST_ANSWER = 4000
MOST_LINKS = 40
STEPS_PER_CLAIM = 2 * STEPS_PER_CALL
_BLANK = re.compile(r"\s*+[-–—]?\s*+")


class _Attempt(NamedTuple):
    """An answer against one key. It `is_bare` if its subject was taken from that key."""

    key: Key
    check: Check
    credit: Credit
    is_bare: bool = False

    def marked(self, *, is_in_doubt: bool = False) -> Check:
        got = Credit.AMBIGUOUS if is_in_doubt else self.credit
        return replace(
            self.check, earns=got is Credit.EARNED, needs_review=got.needs_review, remark=got.value
        )


def is_blank(answer: str) -> bool:
    return bool(_BLANK.fullmatch(answer))


def marked(keys: Sequence[Key], answer: object) -> tuple[Check, ...]:
    """The answer's check against each key, with what it earns.

    Bare parts go to the keys in their order, if they are as many. Otherwise a yes or a no goes to the first
    key that is a verdict. Where it is open which key a bare part was meant for, a human decides.
    """
    if not isinstance(answer, str):
        raise InputError(f"the answer must be text, such as 'O(log n)', not {type(answer).__name__}")
    if len(answer) > LONGEST_ANSWER:
        return tuple(_refused(key, _too_long(answer), Credit.UNREAD).marked() for key in keys)
    if keys[1:] and (parts := shares(answer, len(keys))):
        return _in_turn(keys, parts)
    verdict, rest = verdict_of(answer)
    asked = next((key for key in keys if key.is_yes_or_no), keys[0])
    found = [_against(key, verdict if key is asked else None, rest) for key in keys]
    return tuple(
        one.marked(is_in_doubt=_was_for_another(one, found) or (verdict is not None and _lacks_verdict(one)))
        for one in found
    )


def _in_turn(keys: Sequence[Key], parts: Sequence[str]) -> tuple[Check, ...]:
    """The question may ask in another order than the key has, so a miss is tried on the other parts."""

    def marked_with(key: Key, part: str) -> Check:
        own = _against(key, *verdict_of(part))
        others = (_against(key, *verdict_of(other)).credit for other in parts if other != part)
        return own.marked(is_in_doubt=own.credit is not Credit.EARNED and Credit.EARNED in others)

    return tuple(map(marked_with, keys, parts))


def _was_for_another(one: _Attempt, found: Sequence[_Attempt]) -> bool:
    """Whether a bare formula fits a key about another quantity. It can earn only the first of these."""
    rivals = found[: found.index(one)] if one.credit is Credit.EARNED else found
    return one.is_bare and any(
        other.credit is Credit.EARNED and other.is_bare and not _share_subject(one.key, other.key)
        for other in rivals
    )


def _share_subject(one: Key, other: Key) -> bool:
    a, b = one.goals[0], other.goals[0]
    return isinstance(a, Link) and isinstance(b, Link) and factor(a, b) is not None


def _lacks_verdict(one: _Attempt) -> bool:
    return one.key.is_yes_or_no and one.credit in (Credit.BLANK, Credit.BESIDE)


def _refused(key: Key, why: Refusal, got: Credit) -> _Attempt:
    return _Attempt(key, assembled(key.setting, [why]), got)


def _too_long(text: str) -> Refusal:
    return Refusal(f"an answer may have {LONGEST_ANSWER} characters and {MOST_LINKS} links", brief(text))


def _against(key: Key, verdict: bool | None, text: str) -> _Attempt:
    announced = [_announced(key, verdict)] if verdict is not None and key.is_yes_or_no else []
    if not announced and is_blank(text):
        if verdict is None:
            return _refused(key, Refusal("nothing is stated", ""), Credit.BLANK)
        word = "yes" if verdict else "no"
        return _refused(key, Refusal("a yes or a no does not say what was asked", word), Credit.UNREAD)
    if key.is_yes_or_no and has_verdict(text):
        return _refused(
            key, Refusal("it is not clear what each yes or no answers", brief(text)), Credit.UNREAD
        )
    read, reply = _read(key, text)
    claims = [*announced, *read]
    with allowance(STEPS_PER_CLAIM):
        results = list(map(judged, claims))
        got = _credit(key, claims, results)
        if got is Credit.FAULTY and reply.is_guessed:
            got = Credit.AMBIGUOUS
        if announced and got is Credit.FAULTY:
            # The question may have been put in the negative, or have asked for some formula as well.
            is_reversed = _credit(key, claims[1:], results[1:]) is Credit.EARNED
            has_extra = reply.is_bare and not shortfalls(results[:1], tight=False)
            got = Credit.AMBIGUOUS if is_reversed or has_extra else got
    return _Attempt(key, assembled(key.setting, results), got, reply.is_bare)


def _announced(key: Key, verdict: bool) -> Link:
    """The key's positive form, or its denial."""
    goal = key.goals[0]
    assert isinstance(goal, Link)
    if goal.is_negated != verdict:
        return goal
    return replace(goal, is_negated=not verdict, reading=_reading(goal, verdict))


def _reading(goal: Link, verdict: bool) -> Sentence:
    if goal.relation == "->":
        return say(goal.subject, " → " if verdict else " does not tend to ", goal.right)
    return say(goal.subject, f" is {'' if verdict else 'not '}{goal.relation}")


def _read(key: Key, text: str) -> tuple[Sequence[Claim | Refusal], Reply]:
    try:
        reply = Reply(key, text)
        claims = [] if is_blank(text) else read_claims(key.setting, text, reply)
    except InputError as error:
        return [Refusal(str(error), brief(text))], Reply(key, "")
    return claims if len(claims) <= MOST_LINKS else [_too_long(text)], reply


def _credit(key: Key, claims: Sequence[Claim | Refusal], results: Sequence[Check | Refusal]) -> Credit:
    """A link that is refuted settles the matter, whatever else could not be read.

    One with a letter of the student's own does not: the C of t ≤ C/√n is hardly meant to be any number.
    """
    if shortfalls(results, tight=False):
        letters = set(key.check.domain.parameters)
        known = (x for x in results if isinstance(x, Check) and letters.issuperset(x.domain.parameters))
        return Credit.FAULTY if shortfalls(known, tight=False) - {"unknown"} else Credit.UNREAD
    try:
        return credit(key.goals, [claim for claim in claims if not isinstance(claim, Refusal)])
    except Undecided:
        return Credit.UNDECIDED
