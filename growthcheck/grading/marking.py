"""One answer against the claims of a key, with a bounded amount of work."""

import re
from collections.abc import Sequence
from dataclasses import replace

from growthcheck.asymptotics import STEPS_PER_CALL, Undecided, allowance
from growthcheck.checking.answers import Check, Refusal, shortfalls
from growthcheck.checking.derivations import assembled, judged
from growthcheck.checking.links import Claim, Link
from growthcheck.checking.reading import read_claims
from growthcheck.errors import InputError
from growthcheck.formula.prose import Sentence, say
from growthcheck.grading.credit import Credit, credit
from growthcheck.grading.keys import Key
from growthcheck.grading.replies import Reply, shares, verdict_of
from growthcheck.language.pieces import brief

LONGEST_ANSWER = 4000
MOST_LINKS = 40
STEPS_PER_ANSWER = 2 * STEPS_PER_CALL
_BLANK = re.compile(r"\s*+[-–—]?\s*+")


def is_blank(answer: str) -> bool:
    return bool(_BLANK.fullmatch(answer))


def marked(keys: Sequence[Key], answer: object) -> tuple[Check, ...]:
    """The answer's check against each key, with what it earns.

    Bare parts go to the keys in their order, if they are as many. Otherwise an opening yes or no goes to the
    first key that is a verdict, and where it is open which key a bare part was meant for, a human decides.
    """
    if not isinstance(answer, str):
        raise InputError(f"the answer must be text, such as 'O(log n)', not {type(answer).__name__}")
    if keys[1:] and (parts := shares(answer, len(keys))):
        found = [_against(key, *verdict_of(part)) for key, part in zip(keys, parts, strict=True)]
        return tuple(_with(*each) for each in found)
    verdict, rest = verdict_of(answer)
    asked = next((key for key in keys if key.is_yes_or_no), None)
    found = [
        _against(key, verdict if key is asked or (not rest and not asked) else None, rest) for key in keys
    ]
    readings = {check.statement for check, _ in found if check.first_bad is None}
    has_other = [bool(readings - {check.statement}) and not is_blank(rest) for check, _ in found]
    return tuple(
        _with(
            check,
            Credit.UNDECIDED if _is_open(key, got, other, verdict is not None and key is not asked) else got,
        )
        for key, (check, got), other in zip(keys, found, has_other, strict=True)
    )


def _is_open(key: Key, got: Credit, is_true_otherwise: bool, has_spare_verdict: bool) -> bool:
    """Whether an answer may have failed a key only because a bare part was given to the wrong one."""
    if got is Credit.FAULTY:
        return is_true_otherwise
    return has_spare_verdict and key.is_yes_or_no and got in (Credit.BLANK, Credit.BESIDE)


def _with(check: Check, got: Credit) -> Check:
    return replace(check, earns=got is Credit.EARNED, needs_review=got.needs_review, remark=got.value)


def _against(key: Key, verdict: bool | None, text: str) -> tuple[Check, Credit]:
    if verdict is None and is_blank(text):
        return assembled(key.setting, [Refusal("nothing is stated", text.strip())]), Credit.BLANK
    announced = _announced(key, verdict) if verdict is not None and key.is_yes_or_no else []
    if not announced and is_blank(text):
        refusal = Refusal("a yes or a no does not say what was asked", "yes" if verdict else "no")
        return assembled(key.setting, [refusal]), Credit.UNREAD
    claims = [*announced, *([] if is_blank(text) else _read(key, text))]
    with allowance(STEPS_PER_ANSWER):
        results = list(map(judged, claims))
        got = _credit(key, claims, results)
        if announced and got is Credit.FAULTY and _credit(key, claims[1:], results[1:]) is Credit.EARNED:
            got = Credit.UNDECIDED  # The question may have been put in the negative.
    return assembled(key.setting, results), got


def _announced(key: Key, verdict: bool) -> list[Claim | Refusal]:
    goal = key.goals[0]
    assert isinstance(goal, Link)
    if goal.is_negated != verdict:
        return [goal]
    reading = say("yes" if verdict else "no", ", said of: ", _positive(goal))
    return [replace(goal, is_negated=not verdict, reading=reading)]


def _positive(goal: Link) -> Sentence:
    return (
        say(goal.subject, " → ", goal.right)
        if goal.relation == "->"
        else say(goal.subject, f" is {goal.relation}")
    )


def _read(key: Key, text: str) -> list[Claim | Refusal]:
    too_long = Refusal(f"an answer may have {LONGEST_ANSWER} characters and {MOST_LINKS} links", brief(text))
    try:
        claims = read_claims(key.setting, text, Reply(key)) if len(text) <= LONGEST_ANSWER else [too_long]
    except InputError as error:
        return [Refusal(str(error), brief(text))]
    return claims if len(claims) <= MOST_LINKS else [too_long]


def _credit(key: Key, claims: Sequence[Claim | Refusal], results: Sequence[Check | Refusal]) -> Credit:
    """A link that is refuted settles the matter, whatever else could not be read."""
    if failing := shortfalls(results, tight=False):
        return Credit.FAULTY if failing - {"error", "unknown"} else Credit.UNREAD
    try:
        return credit(key.goals, [claim for claim in claims if not isinstance(claim, Refusal)])
    except Undecided:
        return Credit.UNDECIDED
