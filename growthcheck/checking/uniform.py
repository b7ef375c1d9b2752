"""Claims that hold free letters, and so are about all the sequences that those may be."""

from dataclasses import replace

from growthcheck.checking.answers import Check, unknown
from growthcheck.checking.links import Claim
from growthcheck.formula.prose import say


def judge(claim: Claim) -> Check:
    """The ordinary engine would take a free letter for a fixed number, so it is never asked."""
    return replace(unknown(claim.reading, say("it holds free letters")), domain=claim.domain)
