"""One link as it is read, for tests that look at no outcome."""

from growthcheck.checking.answers import Refusal
from growthcheck.checking.reading import read_claims
from growthcheck.checking.setting import Setting
from growthcheck.errors import InputError


def read_claim(inputs, text):
    (claim,) = read_claims(Setting.of(inputs), text)
    if isinstance(claim, Refusal):
        raise InputError(claim.message)
    return claim
