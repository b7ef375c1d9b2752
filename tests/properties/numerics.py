"""Whether values at ever larger n bear out a stated growth.

A sequence is a function from n to an interval. It is sampled on a ladder of sizes, on the highest rungs
that the evaluator reaches: n near 2^(2^1024) if it can, and near 2^1280 where terms cancel or n is in an
exponent. A statement that the numbers contradict raises `Refuted`.
"""

import random
from itertools import islice, pairwise

from mpmath import iv, mp

from tests.properties.evaluator import OutOfReach, divide, ends, evaluate, log, precision

LADDER = (2**1024, 2**256, 2**64, 1280, 320, 80, 20, 10)
"""The number of bits of n on each rung."""
LARGEST_EXACT_RUNG, LOWEST_RUNG_TO_REFUTE = 1280, 320
CLOSE, LARGE = 0.01, 0.3
SHRINKAGE = 0.93
DRIFT = 0.5
"""A factor √(log n) moves a logarithm by 0.69 or more from one rung to the next."""


class Refuted(AssertionError):
    pass


def sequence(text):
    return lambda n: evaluate(text, n=n)


def sample_sizes(bits, count):
    """Values of n with about that many bits, in distinct residue classes and spread over a few octaves."""
    rng = random.Random(bits)
    if bits > LARGEST_EXACT_RUNG:
        return [iv.mpf(mp.ldexp(rng.getrandbits(50), bits)) for _ in range(min(count, 3))]
    return [iv.mpf(12 * rng.randrange(2 ** (bits - 4), 2 ** (bits - 2)) + i) for i in range(count)]


def point(x):
    """The value of a narrow interval."""
    low, high = ends(x)
    if not mp.isfinite(high - low) or high - low > max(1, abs(low)) / 10**4:
        raise OutOfReach
    return low


def rung(measure, bits, count):
    exact = bits <= LARGEST_EXACT_RUNG
    for digits in (bits + 150, 4 * bits + 1200) if exact else (bits.bit_length() + 150,):
        try:
            with precision(digits):
                return [measure(n) for n in sample_sizes(bits, count)]
        except OutOfReach:
            continue
    return None


def highest_rungs(measure, count, ladder):
    """The pairs (bits, measurements) on the three highest rungs in reach, from the top down."""
    return islice(((bits, found) for bits in ladder if (found := rung(measure, bits, count))), 3)


def can_refute(rungs, ladder):
    return len(rungs) == 3 and rungs[0][0] >= min(LOWEST_RUNG_TO_REFUTE, ladder[0])


def refute(claim, rungs):
    raise Refuted(
        f"not {claim}: " + ", ".join(f"{mp.nstr(x, 5)} at {mp.nstr(mp.mpf(bits))}" for bits, x in rungs)
    )


def tends_to_zero(error, ladder=LADDER, count=3, claim="tending to zero"):
    """True if the error becomes small; False if it still shrinks, or lies beyond reach."""
    rungs = []
    for bits, found in highest_rungs(lambda n: point(abs(error(n))), count, ladder):
        rungs.append((bits, max(found)))
        if rungs[0][1] < CLOSE:
            return True
    if can_refute(rungs, ladder) and persists(*(x for _, x in rungs)):
        refute(claim, rungs)
    return False


def persists(top, *lower):
    """Whether an error has stopped shrinking, and is either steady or too large for the noise of a floor."""
    return top > SHRINKAGE * max(lower) and (top > LARGE or lower[0] > SHRINKAGE * top)


def stays_bounded(ratio, ladder=LADDER, count=6, claim="bounded"):
    """True unless the ratio is beyond reach. A ratio that climbs from rung to rung is refuted."""
    found = highest_rungs(lambda n: point(log(abs(ratio(n)) + CLOSE)), count, ladder)
    rungs = [(bits, max(values)) for bits, values in found]
    rises = [high - low for (_, high), (_, low) in pairwise(rungs)]
    # Rises that halve from rung to rung add up to a bounded total.
    climbs = all(rise > DRIFT for rise in rises) and not (rises[1:] and rises[0] < rises[1] / 2)
    if can_refute(rungs, ladder) and climbs and rungs[0][1] > 0:
        refute(claim, rungs)
    return can_refute(rungs, ladder)


def has_no_limit(f, ladder=LADDER):
    """True if the values lie far apart. Values that all agree are refuted."""

    def squeezed(n):
        x = f(n)
        return point(divide(x, 1 + abs(x))) if abs(x).a < 10**9 else mp.sign(ends(x)[0])

    exact, values = [bits for bits in ladder if bits <= LARGEST_EXACT_RUNG], []
    # Shifted rungs give a slow wave, such as cos(log n), the chance to turn.
    for shift in (6, 4, 2, 0):
        rungs = list(highest_rungs(squeezed, 6, [max(bits - shift, 4) for bits in exact]))
        values += [x for _, found in rungs for x in found]
        if values and max(values) - min(values) > 1e-9:
            return True
    if can_refute(rungs, ladder):
        refute("without a limit", [(bits, found[0]) for bits, found in rungs])
    return False


def is_zero(f, ladder=LADDER):
    rungs = [(bits, max(found)) for bits, found in highest_rungs(lambda n: ends(abs(f(n)))[0], 3, ladder)]
    if can_refute(rungs, ladder) and rungs[0][1] > 0:
        refute("zero", rungs)
    return can_refute(rungs, ladder)


def relation_holds(relation, f, g, ladder=LADDER, count=None):
    """Whether the numbers confirm that f is ~ g, Theta(g), O(g), o(g), Omega(g) or omega(g)."""
    options = {"ladder": ladder, "claim": relation} | ({"count": count} if count else {})
    match relation:
        case "~":
            return tends_to_zero(lambda n: divide(f(n), g(n)) - 1, **options)
        case "o" | "O":
            test = tends_to_zero if relation == "o" else stays_bounded
            return test(lambda n: divide(f(n), g(n)), **options)
        case "omega" | "Omega":
            return relation_holds("o" if relation == "omega" else "O", g, f, ladder, count)
        case "Theta":
            return {relation_holds(side, f, g, ladder, count) for side in ("O", "Omega")} == {True}
    return False


def limit_holds(limit, f, ladder=LADDER, count=3):
    match limit:
        case "unknown" | "inconclusive":
            return False
        case "none":
            return has_no_limit(f, ladder)
        case "oo" | "-oo":
            sign = 1 if limit == "oo" else -1
            return tends_to_zero(lambda n: shortfall(sign * f(n)), ladder, count, f"tending to {limit}")
    return tends_to_zero(lambda n: f(n) - evaluate(limit), ladder, count, f"tending to {limit}")


def shortfall(x):
    """A decreasing function of x that tends to zero at infinity."""
    return iv.mpf([1 / (1 + end) if end > 0 else 1 - end for end in reversed(ends(x))])


def growth_holds(growth, f, ladder=LADDER, count=None):
    """Whether the numbers confirm a growth, given as `to_dict` has it.

    The limit of a leading term can show far later than the term does, so it is checked on the term.
    """
    relation = growth["relation"]
    if relation == "zero":
        return is_zero(f, ladder)
    if relation == "log~":
        return relation_holds("~", lambda n: log(abs(f(n))), sequence(growth["leading"]), ladder, count)
    g = sequence(growth["leading" if relation == "~" else "order"] or "1")
    confirmed = relation_holds(relation, f, g, ladder, count)
    if relation == "~":
        limit_holds(growth["limit"], g)
    else:
        limit_holds(growth["limit"], f, ladder, count or 6)
    return confirmed


def same_growth(first, second):
    """Assert that two growths of one sequence do not differ. Whether both state the same relation."""
    limits = first["limit"], second["limit"]
    if "unknown" not in limits and len(set(limits)) > 1:
        assert not set(limits) & {"oo", "-oo", "none", "inconclusive"}, (first, second)
        assert is_zero(sequence("({}) - ({})".format(*limits))), (first, second)
    relations = {first["relation"], second["relation"]}
    assert not ("zero" in relations and relations & {"~", "Theta", "Omega", "omega", "log~"}), (first, second)
    if relations <= {"~", "Theta"} or relations == {"log~"}:
        field, relation = ("order", "Theta") if "Theta" in relations else ("leading", "~")
        if first[field] != second[field]:
            relation_holds(relation, sequence(first[field]), sequence(second[field]))
    return len(relations) == 1 and "unknown" not in relations
