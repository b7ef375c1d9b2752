"""Random schedules, each as text and as NumPy code for its remainder that shares nothing with the package."""

import math

import numpy as np

log, sqrt = np.log, np.sqrt
lgamma = np.vectorize(lambda x: math.lgamma(x) if x > 0 else math.nan, otypes=[float])


def floor(x):
    return np.floor(x + 1e-10)


def ceil(x):
    return np.ceil(x - 1e-10)


def log_binomial(a, k):
    return lgamma(a + 1) - lgamma(k + 1) - lgamma(a - k + 1)


def log_rounded_exp(rounding, x):
    return np.where(x < 30, log(rounding(np.exp(np.minimum(x, 30)))), x)


def odd(n):
    return n % 2


# Each maps a small whole c to the text and the function of n, or of n and m.
LOG_M = [
    lambda c: (f"n^{c}", lambda n: c * log(n)),
    lambda c: (f"{10 * c}", lambda n: log(10 * c + 0 * n)),
    lambda c: (f"ceil(exp(n^(1/{c + 1})))", lambda n: log_rounded_exp(ceil, n ** (1 / (c + 1)))),
    lambda c: (f"floor(exp(n/{40 * c}))", lambda n: log_rounded_exp(floor, n / (40 * c))),
    lambda c: (f"n^({c + 1} + (-1)^n)", lambda n: (c + 2 - 2 * odd(n)) * log(n)),
    lambda c: (f"exp((2 + sin(n))*n^(1/{c + 1}))", lambda n: (2 + np.sin(n)) * n ** (1 / (c + 1))),
    lambda c: (f"min(2^n, n^{c + 1})", lambda n: np.minimum(n * log(2), (c + 1) * log(n))),
    lambda c: (f"(1 + {c}/sqrt(n))^n", lambda n: n * np.log1p(c / sqrt(n))),
    lambda c: ("n^floor(log(n))", lambda n: floor(log(n)) * log(n)),
    lambda c: ("2^(2^floor(log(n)/log(8)))", lambda n: 2 ** floor(log(n) / log(8)) * log(2)),
    lambda c: (
        (f"binomial(n^{c}, ceil(n^(1/4)))", lambda n: log_binomial(n**c, ceil(n**0.25))) if c < 3 else None
    ),
    lambda c: ("factorial(floor(n^(1/3)))", lambda n: lgamma(floor(np.cbrt(n)) + 1)),
    lambda c: ("sum(k^2, (k, 1, n))", lambda n: log(n * (n + 1) * (2 * n + 1) / 6)),
    lambda c: (f"n - {20 * c}", lambda n: log(n - 20 * c)),
    lambda c: (f"n + exp(200 - (n - {500 * c})^2)", lambda n: np.logaddexp(log(n), 200 - (n - 500 * c) ** 2)),
]
FEW_MODELS = [
    lambda c: (f"{5 * c}", lambda n: 5 * c + 0 * n),
    lambda c: ("floor(log2(n))", lambda n: floor(np.log2(n))),
    lambda c: (f"{c}*n^(1/3)", lambda n: c * np.cbrt(n)),
    lambda c: ("ceil(n^(1/3))", lambda n: ceil(np.cbrt(n))),
    lambda c: (f"min(n, {8 * c})", lambda n: np.minimum(n, 8 * c)),
]
COMPARATORS = [
    *FEW_MODELS,
    lambda c: ("floor(sqrt(n))", lambda n: floor(sqrt(n))),
    lambda c: (f"floor(log(n)^{c})", lambda n: floor(log(n) ** c)),
    lambda c: ("ceil(n/log(n)^3)", lambda n: ceil(n / log(n) ** 3)),
    lambda c: (f"{c}*log(n)", lambda n: c * log(n)),
    lambda c: (f"{c + 2} - (-1)^n", lambda n: c + 1 + 2 * odd(n)),
]
LOG_K = [
    lambda c: (f"{c}", lambda n, m: log(c) + 0 * m),
    lambda c: (f"{c + 1}^m", lambda n, m: m * log(c + 1)),
    lambda c: (f"<= exp({c}*m*log(n))", lambda n, m: c * m * log(n)),
    lambda c: ("binomial(n, m)", lambda n, m: log_binomial(n, m)),
    lambda c: ("binomial(30, m)", lambda n, m: log_binomial(30, m)),
    lambda c: ("(e*n/m)^m", lambda n, m: m * (1 + log(n / m))),
    lambda c: ("m!", lambda n, m: lgamma(m + 1)),
    lambda c: (f"m^m*n^{c}", lambda n, m: m * log(m) + c * log(n)),
    lambda c: (f"min(2^m, n^{c})", lambda n, m: np.minimum(m * log(2), c * log(n))),
    lambda c: (f"exp(20*m*exp(-m/{c + 1}))", lambda n, m: 20 * m * np.exp(-m / (c + 1))),
    lambda c: ("ceil(exp(sqrt(n)/m))", lambda n, m: log_rounded_exp(ceil, sqrt(n) / m)),
]
LOG_DELTA = [
    lambda c: (f"0.0{c}", lambda n: log(c / 100) + 0 * n),
    lambda c: (f"n^-{c}", lambda n: -c * log(n)),
    lambda c: (f"{30 * c}/n", lambda n: log(30 * c / n)),
    lambda c: ("1/log(n)", lambda n: -log(log(n))),
    lambda c: ("1 - 1/n", lambda n: np.log1p(-1 / n)),
    lambda c: (f"exp(-n^(1/{c + 1}))", lambda n: -(n ** (1 / (c + 1)))),
    lambda c: ("1/2 + (-1)^n/4", lambda n: log(0.75 - odd(n) / 2)),
    lambda c: ("(2 + cos(n))/n", lambda n: log((2 + np.cos(n)) / n)),
    lambda c: (f"(1 - 1/n)^({c}*n)", lambda n: c * n * np.log1p(-1 / n)),
    lambda c: (">= 2^-floor(n^(1/3))", lambda n: -floor(np.cbrt(n)) * log(2)),
]
WEIGHTS = [("2^-m", lambda m: -m * log(2)), ("6/(pi^2*m^2)", lambda m: log(6 / (np.pi * m) ** 2))]


def hoeffding(n, log_K, log_eta):
    return sqrt((log(2) + log_K - log_eta) / (2 * n))


def vc_penalty(n, d, log_eta):
    d = np.minimum(d, n)
    log_growth = np.minimum(n * log(2), np.where(d > 0, d * (1 + log(n / d)), 0))
    return sqrt(2 * log_growth / n) + hoeffding(n, 0, log_eta)


def cover_penalty(n, H, log_eta):
    """The least value over the radius, by ternary search on its logarithm."""

    def b(t):
        return 2 * np.exp(t) + hoeffding(n, H(np.exp(t)), log_eta)

    low, high = -30 + 0 * log_eta, 0 * log_eta
    for _ in range(45):
        left, right = (2 * low + high) / 3, (low + 2 * high) / 3
        falls = b(left) > b(right)
        low, high = np.where(falls, left, low), np.where(falls, high, right)
    return np.minimum(b(low), b(high))


def draw(rng, choices):
    while (found := rng.choice(choices)(rng.randint(1, 3))) is None:
        pass
    return found


def _penalty(rng):
    c, (K, log_K) = rng.randint(1, 3), draw(rng, LOG_K)

    def finite(n, m, log_eta):
        return np.where(log_K(n, m) > -1e-9, hoeffding(n, log_K(n, m), log_eta), np.nan)

    others = [
        ("vc", f"{c}*(m - 1)", lambda n, m, log_eta: vc_penalty(n, c * (m - 1), log_eta)),
        ("rademacher", "sqrt(m/n)", lambda n, m, log_eta: 2 * sqrt(m / n) + hoeffding(n, 0, log_eta)),
        ("deviation", f"sqrt((m + log({c}/eta))/n)", lambda n, m, log_eta: sqrt((m + log(c) - log_eta) / n)),
        (
            "log_cover",
            "m*log(3/eps)",
            lambda n, m, log_eta: cover_penalty(n, lambda r: m * log(3 / r), log_eta),
        ),
    ]
    return rng.choices([("K", K, finite), *others], [24, 3, 2, 2, 1])[0]


def schedule(rng):
    """The keywords, and the remainder as a function of an array of n, which is nan where they are invalid."""
    delta, log_delta = draw(rng, LOG_DELTA)
    kind, complexity, penalty = _penalty(rng)
    keywords = {"delta": delta, kind: complexity}
    if uniform := rng.random() < 0.3:
        keywords["M"], count = draw(rng, FEW_MODELS)
    else:
        keywords["M"], log_M = draw(rng, LOG_M)
        keywords["m"], comparator = draw(rng, COMPARATORS)
    if weighted := rng.random() < 0.15:
        keywords["weights"], log_weight = rng.choice(WEIGHTS)

    def remainder(n):
        n = np.asarray(n, dtype=float)
        with np.errstate(all="ignore"):
            size = log(count(n)) if uniform else log_M(n)
            if uniform:
                last = np.maximum(floor(count(n)), 1)
                models = [np.minimum(m, last) for m in range(1, int(last.max()) + 1)]
            else:
                models = [comparator(n)]
            values = [penalty(n, m, log_delta(n) + (log_weight(m) if weighted else -size)) for m in models]
            valid = (size > -1e-12) & (log_delta(n) < 0) & np.isfinite(log_delta(n))
            valid &= (models[-1] > 1 - 1e-12) & (log(models[-1]) < size + 1e-12)
            return np.where(valid, 2 * np.max(values, axis=0), np.nan)

    return keywords, remainder
