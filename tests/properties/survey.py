"""Run one property on many draws, and report every draw that fails it."""

from collections import Counter

from tests.properties.generator import draws

CONFIRMED, UNKNOWN, UNCONFIRMED = "confirmed", "unknown", "decided, beyond the reach of numbers"


def outcome(decided, confirmed=True):
    return UNKNOWN if not decided else CONFIRMED if confirmed else UNCONFIRMED


def survey(name, usual, draw, check, *, decided, confirmed=0):
    """No draw may fail, and at least the stated shares must be decided and confirmed."""
    tally, failures = Counter(), []
    for rng in draws(name, usual):
        case = draw(rng)
        try:
            tally[check(case)] += 1
        except Exception as failure:
            failures.append(f"{case!r}\n    {type(failure).__name__}: {failure}")
    print(f"{name}: {dict(tally)}, {len(failures)} failed")
    assert not failures, "\n".join(failures)
    assert tally[UNKNOWN] <= (1 - decided) * tally.total(), tally
    assert tally[CONFIRMED] >= confirmed * tally.total(), tally
