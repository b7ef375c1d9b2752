"""Textbook pairs of an approximation error and a penalty, and schedules with free letters."""

from random import Random

ERRORS = [
    *("1/m", "m^-2", "1/sqrt(m)", "m^(-2/3)", "m^-s", "m^(-s/d)", "m^(-2s/d)"),
    *("2^-m", "exp(-m)", "exp(-c m)", "log(m + 1)/m", "1/log(m + 1)"),
]
PENALTIES = [
    *({"K": K} for K in ("2^m", "n^m", "exp(m^2)", "m!", "2^(2^m)", "binomial(n^2, m)", "exp(c m log n)")),
    *({"vc": d} for d in ("m", "m + 1", "m log(m + 1)", "m^2")),
    *({"rademacher": R} for R in ("sqrt(m/n)", "m/sqrt(n)", "sqrt(m log(n)/n)")),
    *({"log_cover": H} for H in ("m log(3/eps)", "m/eps")),
    {"deviation": "(m + log(1/eta))/n"},
]
FREE_PENALTIES = [
    *({"K": K} for K in ("p^m", "2^m", "binomial(p, m)", "m! p^m", "(8p)^m", "n^m", "p")),
    *({"vc": d} for d in ("m", "m log(p)", "m p")),
    {"rademacher": "sqrt(m log(p)/n)"},
    {"log_cover": "m log(3p/eps)"},
    {"deviation": "(m log(p) + log(1/eta))/n"},
]
DELTAS = ["0.05", "1/n", "n^-2"]


def pairs(seed, count):
    """Inputs, each with an approximation error."""
    rng = Random(seed)
    for _ in range(count):
        inputs = {"M": rng.choice(["n", "n", "ceil(sqrt n)"]), "delta": rng.choice(DELTAS)}
        yield inputs | rng.choice(PENALTIES), rng.choice(ERRORS)


def free_schedules(seed, count):
    rng = Random(seed)
    for _ in range(count):
        inputs = {
            "M": rng.choice(["p", "s", "p^2", "free"]),
            "m": "s",
            "delta": rng.choice([*DELTAS, "free"]),
        }
        yield inputs | rng.choice(FREE_PENALTIES) | {"free": "p, s", "assume": "s <= p/2"}
