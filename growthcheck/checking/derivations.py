"""A whole text, checked link by link."""

from dataclasses import replace
from functools import partial

from growthcheck.answers.restating import in_own_letters
from growthcheck.checking import conditionals, judgement, uniform
from growthcheck.checking.answers import Check, Refusal
from growthcheck.checking.links import Claim, Link
from growthcheck.checking.reading import read_claims
from growthcheck.checking.setting import Setting
from growthcheck.errors import InputError
from growthcheck.formula.prose import Step
from growthcheck.language.pieces import brief
from growthcheck.srm.inputs import Inputs
from growthcheck.srm.questions.analysis import analyze


def check(setting: Setting, text: object) -> Check:
    """The outcome of each link. It is an error only if no link at all can be judged."""
    results = list(map(judged, read_claims(setting, text)))
    if all(isinstance(result, Refusal) for result in results):
        raise InputError(results[0].reason)
    return assembled(setting, results)


def assembled(setting: Setting, results: list[Check | Refusal]) -> Check:
    first = results[0]
    answer = Check.of_links(results) if results[1:] or isinstance(first, Refusal) else first
    derive = partial(_steps, setting.schedule) if setting.schedule else None
    return replace(answer, given=setting.given, derive=derive)


def check_each(setting: Setting, texts: list[str]) -> list[Check]:
    """Several texts, of which one that cannot be read does not hide the others."""
    results = [attempted(setting, text) for text in texts]
    if all(isinstance(result, Refusal) for result in results):
        raise InputError("\n".join(dict.fromkeys(result.reason for result in results)))
    model = next(result for result in results if isinstance(result, Check))
    shared = partial(
        replace, given=model.given, domain=model.domain, valid_region=model.valid_region, derive=model.derive
    )
    return [result if isinstance(result, Check) else shared(Check.of_links([result])) for result in results]


def attempted(setting: Setting, text: object) -> Check | Refusal:
    try:
        return check(setting, text)
    except InputError as error:
        return Refusal(str(error), brief(str(text)))


def _steps(schedule: Inputs) -> tuple[Step, ...]:
    return analyze(schedule).steps


def judged(claim: Claim | Refusal) -> Check | Refusal:
    if isinstance(claim, Refusal):
        return claim
    try:
        found = in_own_letters(claim.domain, partial(_in_n, claim))
    except InputError as error:
        return Refusal(str(error), brief(str(claim.reading)))
    # The reading is in the caller's letters already.
    cases = tuple(replace(case, claim=claim.reading) for case in found.cases)
    return replace(found, claim=claim.reading, cases=cases)


def _in_n(claim: Claim) -> Check:
    if uniform.applies_to(claim):
        return uniform.judge(claim)
    return judgement.judge(claim) if isinstance(claim, Link) else conditionals.judge(claim)
