"""What is said of a class of sequences must hold for members of it, evaluated at huge n."""

from itertools import product

import growthcheck as gc
from tests.properties.generator import fill, put, schedule
from tests.properties.numerics import LADDER, Refuted, growth_holds, sequence, tends_to_zero
from tests.properties.penalties import remainder_sequence, verdict_holds
from tests.properties.survey import outcome, survey

EVEN = "((1 + (-1)**n)/2)"
# Factors that make a member of each class out of its argument.
FACTORS = {
    "O": ["7", "1/7", "1/n**2", f"{EVEN} + 1/n"],
    "o": ["1/log(n)", "1/n**2", f"{EVEN}/sqrt(n) + 1/n"],
    "Theta": ["7", "1/7", f"1 + {EVEN}"],
    "Omega": ["1/7", "7", "n**2", f"1 + n*{EVEN}"],
    "omega": ["log(n)", "n**2", f"log(n) + n*{EVEN}"],
}
CONTEXTS = [
    "X*<large>",
    "X + <large>",
    "<large> + <small>*X",
    "<large>/X",
    "X**<power>",
    "log(2 + X)",
    "exp(X/<large>)",
    "exp(-X)",
    "(1 + 1/n)**X",
    "X*Y",
    "X/Y",
    "X + Y",
    "X - Y",
    "min(X, <large>)",
    "max(X, Y)",
    "n**(1 + X/<large>)",
]
# Members of `<= X` and `>= X`. The first and the second are the ends of the range, or far towards them.
MEMBERS = {
    ("K", "<="): ["X", "1", "sqrt(X)", f"1 + (X - 1)*{EVEN}"],
    ("K", ">="): ["X", "X*exp(n**2)", "X*n", f"X*exp(n*{EVEN})"],
    ("delta", "<="): ["X", "X*exp(-n**2)", "X/n", f"X/(1 + n*{EVEN})"],
    ("delta", ">="): ["X", "(1 + X)/2", "sqrt(X)", f"X + (1 - X)*{EVEN}/2"],
    ("M", ">="): ["X", "X*exp(n**2)", "X*n", f"X*(1 + n*{EVEN})"],
}


def draw_terms(rng):
    """A formula with O-terms, and three of the sequences that it stands for."""
    context = fill(rng, rng.choice(CONTEXTS))
    terms = {name: (rng.choice(list(FACTORS)), fill(rng, "<positive>")) for name in "XY"}
    members = [
        put(context, **{name: f"({rng.choice(FACTORS[kind])})*{f}" for name, (kind, f) in terms.items()})
        for _ in range(3)
    ]
    return put(context, **{name: f"{kind}({f})" for name, (kind, f) in terms.items()}), members


def check_terms(case):
    text, members = case
    growth = gc.order(text).to_dict()
    confirmed = [growth_holds(growth, sequence(member)) for member in members]
    return outcome(growth["relation"] != "unknown" or growth["limit"] != "unknown", all(confirmed))


def test_the_growth_of_o_terms_holds_for_their_members():
    survey("O-terms", 40, draw_terms, check_terms, decided=0.8, confirmed=0.4)


def draw_bounds(rng):
    """A schedule, and the bounds that two of its inputs are turned into."""
    return schedule(rng, comparator=True), dict(rng.sample(list(MEMBERS), 2))


def member(inputs, bounds, choices):
    picks = zip(bounds.items(), choices, strict=True)
    return inputs | {name: put(MEMBERS[name, side][i], X=inputs[name]) for (name, side), i in picks}


def may_vanish(f):
    try:
        return tends_to_zero(f) or None
    except Refuted:
        return False


def check_verdict(verdict, ends, others):
    """`ends` are the extreme sequences. If they agree, so do all between them."""
    if verdict == "inconclusive":
        assert {may_vanish(f) for f in ends} not in ({True}, {False})
    for f in [*ends, *others]:
        verdict_holds(verdict, f, LADDER)


def check_bounds(case):
    inputs, bounds = case
    report = gc.analyze(**inputs | {name: f"{side} {inputs[name]}" for name, side in bounds.items()})
    ends = [member(inputs, bounds, choices) for choices in product((0, 1), repeat=len(bounds))]
    others = [member(inputs, bounds, [i] * len(bounds)) for i in (2, 3)]
    confirmed = []
    for verdict, growth, quantity in (
        (report.vanishes, report.remainder, remainder_sequence),
        (report.confidence_tends_to_one, report.delta, lambda given: sequence(given["delta"])),
    ):
        extreme, inner = list(map(quantity, ends)), list(map(quantity, others))
        check_verdict(verdict, extreme, inner)
        confirmed += [growth_holds(growth.to_dict(), f) for f in extreme + inner]
    return outcome("unknown" not in (report.vanishes, report.confidence_tends_to_one), all(confirmed))


def test_a_report_on_bounds_holds_for_their_members():
    survey("bounds", 3, draw_bounds, check_bounds, decided=0.9, confirmed=0.2)
