"""Claims that hold free letters, and so are about all the sequences that those may be."""

from growthcheck.checking.answers import Check
from growthcheck.checking.links import Conditional, Link
from growthcheck.formula.prose import say


def judge(claim: Link | Conditional) -> Check:
    """The ordinary engine would take a free letter for a fixed number, so it is never asked."""
    reason = say("it could not be decided: it holds free letters")
    return Check(claim=claim.reading, outcome="unknown", explanation=reason, domain=claim.domain)
