"""Seeded random formulas, in Python's syntax. GROWTHCHECK_DRAWS and GROWTHCHECK_SEED steer every test."""

import os
import random
import re

from tests.properties.evaluator import ANTIDIFFERENCES

# A hole <kind> is filled with a formula of that kind, and <kind1> with the same one at every use.
# For all large n: `large` tends to infinity, `small` to zero from above, and `wave` lies in [−1, 1].
LEAVES = {
    "constant": ["1", "2", "3", "5", "1/2", "3/2", "2/3", "pi", "sqrt(2)", "log(3)"],
    "power": ["2", "3", "1/2", "1/3", "2/3", "3/2"],
    "large": ["n", "n", "n", "n + <constant>", "<constant>*n", "n**<power>", "log(n)", "n*log(n)", "sqrt(n)"],
    "small": ["1/<large>"],
    "positive": ["<large>", "<large>", "<small>", "<constant>"],
    "real": ["<positive>"],
    "wave": ["(-1)**n", "sin(n)", "cos(n)", "cos(pi*n)", "sin(pi*n/2)", "cos(2*pi*n/3)", "n/2 - floor(n/2)"],
}
EXP_LOG = {
    "large": [
        "<large> + <positive>",
        "<large> - <constant>",
        "<large>*<large>",
        "<constant>*<large>",
        "<large>**<power>",
        "log(<large>)",
        "exp(<large>)",
        "2**<large>",
        "<large>**<large>",
        "<large1>/log(<large1>)",
    ],
    "small": [
        "1/<large>",
        "exp(-<large>)",
        "exp(<small>) - 1",
        "log(1 + <small>)",
        "(1 + <small>)**<power> - 1",
        "<small1> - log(1 + <small1>)",
        "sqrt(<large1> + 1) - sqrt(<large1>)",
    ],
    "positive": [
        "<large>",
        "<small>",
        "<positive>*<positive>",
        "<positive>/<positive>",
        "<positive> + <positive>",
        "<positive>**<power>",
        "exp(<real>)",
        "(1 + <small>)**<large>",
    ],
    "real": [
        "<positive>",
        "<positive> - <positive>",
        "<real> + <real>",
        "<real>*<real>",
        "<real>/<positive>",
        "log(<positive>)",
        "log(<large1> + <positive>) - log(<large1>)",
        "(<large1> + <constant>)**<power1> - <large1>**<power1>",
        "exp(<large1> + <small>) - exp(<large1>)",
        "(1 + <constant1>/<large1>)**<large1> - exp(<constant1>)",
    ],
}
DISCRETE = {
    "large": [
        "floor(<large>)",
        "ceil(<large>)",
        "gamma(<large>)",
        "loggamma(<large>)",
        "factorial(ceil(<large>))",
        "binomial(<large> + <large1>, <large1>)",
        "harmonic(floor(<large>))",
        "max(<large>, <real>)",
        "min(<large>, <large>)",
    ],
    "small": ["sin(<small>)", "1 - cos(<small>)", "min(<small>, <positive>)"],
    "positive": [
        "abs(<real>) + <positive>",
        "ceil(<positive>)",
        "gamma(<large1> + <constant>)/gamma(<large1>)",
        "gamma(<small>)",
        "sum(<summand>, (k, 1, floor(<large>)))",
        "sum(<summand>, (k, n, 2*n))",
    ],
    "real": [
        "floor(<real>)",
        "min(<real>, <real>)",
        "max(<real>, <real>)",
        "abs(<real>)",
        "harmonic(n) - log(n + <constant>)",
        "loggamma(<large1>) - <large1>*log(<large1>) + <large1>",
    ],
}
OSCILLATING = {
    "large": ["<large> + <wave>", "<large>*(2 + <wave>)", "<large>**(2 + <wave>)"],
    "small": ["<small>*(3 + <wave>)"],
    "positive": ["2 + <wave>", "<positive> + <positive>*(1 + <wave>)", "<positive>**<wave>"],
    "real": ["<wave>*<real>", "<real> + <wave>", "<wave> + <wave>", "<large1> - floor(<large1>)"],
    "wave": ["sin(<large>)", "cos(<real>)", "(-1)**floor(<large>)", "<wave>*<wave>", "abs(<wave>)"],
}
FAMILIES = {
    "exp-log": [EXP_LOG],
    "discrete": [EXP_LOG, DISCRETE],
    "oscillating": [EXP_LOG, DISCRETE, OSCILLATING, OSCILLATING],
}
HOLE = re.compile(r"<([a-zA-Z_]+)(\d?)>")


def draws(name, usual):
    """One random source for each draw, so that a draw does not depend on those before it."""
    seed = os.environ.get("GROWTHCHECK_SEED", "0")
    return [
        random.Random(f"{name} {seed} {i}") for i in range(int(os.environ.get("GROWTHCHECK_DRAWS", usual)))
    ]


def fill(rng, template, leaves=LEAVES, branches=(), depth=0):
    """The template with its holes filled, from the branches while depth remains and then from the leaves."""
    shared = {}

    def hole(match):
        kind, mark = match.groups()
        if kind == "summand":
            return rng.choice(list(ANTIDIFFERENCES))
        if not mark or match[0] not in shared:
            deeper = (
                [t for table in branches for t in table.get(kind, ())] if rng.random() < depth / 1.5 else []
            )
            shared[match[0]] = (
                f"({fill(rng, rng.choice(deeper or leaves[kind]), leaves, branches, depth - 1)})"
            )
        return shared[match[0]]

    return HOLE.sub(hole, template)


def formula(rng, family, kind="real", depth=3):
    return fill(rng, f"<{kind}>", LEAVES, FAMILIES[family], rng.randint(2, depth))


def put(text, **values):
    """The text with formulas in place of names."""
    return re.sub(
        r"\b[A-Za-z]+\b", lambda name: f"({values[name[0]]})" if name[0] in values else name[0], text
    )


# `K` is at least 1 for every m ≥ 1, and `peaked` for m up to n, which no `modest` exceeds.
SCHEDULES = LEAVES | {
    "whole": ["1", "2", "3", "5"],
    "fraction": ["1/2", "1/3", "2/3", "1/4"],
    "modest": ["n", "n**<fraction>", "log(n)", "log(n)**2", "n/log(n)", "n/<whole>", "sqrt(n*log(n))"],
    "models": ["<modest>", "ceil(<modest>)", "n**<power>", "exp(<modest>)", "<whole>", "n*log(n)"],
    "delta": ["1/20", "n**-<power>", "1/log(n)", "exp(-<modest>)", "1/(n*log(n)**<power>)", "1/2 + 1/n"],
    "log_K": [
        "<constant>*m**<power>",
        "<constant>*m*log(n)",
        "m*log(m)",
        "<whole>*log(m)",
        "<modest>/m**<power>",
        "<modest>*m/(m**2 + <modest>)",
        "<modest>*log(m)/m**<fraction>",
        "m*exp(-m/<modest>)",
        "min(m**<power>, <modest>)",
        "min(m, <modest>/m)",
        "<modest>/m + m**<power>",
    ],
    "K": [
        "exp(<log_K>)",
        "2**<log_K>",
        "1 + <log_K>",
        "exp(<log_K>) + n**<power>",
        "factorial(m)",
        "<whole>",
    ],
    "peaked": [
        "binomial(n, m)",
        "binomial(n, m)*<whole>**m",
        "(E*n/m)**m",
        "n**m/factorial(m)",
        "binomial(2*n, m)",
    ],
}


def schedule(rng, *, comparator, leaves=SCHEDULES):
    """The keywords of a schedule with finite models."""
    M, K = ("<modest1>", "<peaked>") if rng.random() < 0.2 else ("<models1>", "<K>")
    m = rng.choice([f"min({M}, floor(<modest>))", f"ceil(sqrt({M})/2)", f"floor({M})", "1"])
    texts = fill(rng, f"{M};{K};<delta>;{m}", leaves).split(";")
    return dict(zip(["M", "K", "delta", "m"][: 3 + comparator], texts, strict=False))
