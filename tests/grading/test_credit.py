"""What an answer earns. Each schedule's quantities are worked out in the comment above it."""

import json

import pytest

import growthcheck as gc

EARNS, FAILS, REVIEW = (True, False), (False, False), (False, True)

# L = log(2n⁵) = 5 log n + log 2, and t ~ √(5 log n / 2n).
EXACT = {"M": "n^3", "K": "n", "delta": "1/n"}
# 4 log n + log 2 ≤ L ≤ 5 log n + log 2.
BOUNDED = EXACT | {"K": "<= n"}
# L = n log 2 + log 20, so t → √(log(2)/2) = 0.58871, and the confidence is 0.9.
LARGE = {"M": "2^n", "K": 1, "delta": "0.1"}
# L ~ n^a, so t = Θ(n^((a − 1)/2)).
POWER = {"M": "exp(n^a)", "K": 2, "delta": "1/n"}
# L = log M + log n + log 4.
FREE = {"M": "free", "K": 2, "delta": "1/n"}
# 2t = √(2 log(400)/n) ≤ 0.1 iff n ≥ 200 log 400 = 1198.3.
SMALL = {"M": 10, "K": 1, "delta": "0.05"}
# m⁻² + √(m/n) is least at m ≍ n^(1/5), where it is of order n^(−2/5).
NESTED = {"M": "n", "K": "2^m", "delta": "1/n", "let": {"approx": "m^-2"}}

CASES = [
    (
        EXACT,
        "numerator = O(log n)",
        {
            EARNS: [
                "ln n",
                "Θ(log n)",
                "order log n",
                "$O(\\log n)$",
                "5 log n",
                "<= 5 log n + log 2",
                "it is O(log n)",
                "Answer: O(log n).",
                "Numerator: O(log n)",
                "L <= C log n for some C",
                "big O of log n",
                "O(log n) = o(n)",
                "L = log(2 n^3 n n) = log 2 + 5 log n",
                "6 log n >= L",
                "log n = Omega(L)",
                "Yes, L ~ 5 log n",
                "O(log n) because M = n^3",
                "L <= 5 log n + O(1)",
                "L = O(log(n^5)) = O(log n)",
            ],
            FAILS: [
                "n",
                "L = O(L)",
                "L = L",
                "L >= log n",
                "L = Omega(log n)",
                "L = O(log(M))",
                "1 = 1",
                "t -> 0",
                "",
                "L = O(-n^5), -n^5 <= log n",
                "L > 0",
                "lim L = lim log n",
                "L -> oo",
                "L = O(log n); 1 = 2",
                "-",
                "L = Theta(log(2MK/delta))",
                "L is not O(1)",
                "5 log n = O(log n)",
                "L = O(1)",
                "L = 5 log n",
            ],
            REVIEW: [
                "yes",
                "no idea",
                "L <= C log n",
                "if M = n^3 then L = O(log n)",
                "L = log(n^3) + log(n) + log(2n)",
                "L = O(log n + log log n)",
                "L^2 = O(log(n)^2)",
                "L = O(log(n!)/n)",
                "L = O(log n). Thanks!",
                "log(2n^5) = O(log n)",
                "L = O(log n);" * 50,
            ],
        },
    ),
    (
        EXACT,
        "numerator = Theta(log n)",
        {
            EARNS: [
                "log n",
                "5 log n <= L <= 6 log n",
                "L = O(log n) and L = Omega(log n)",
                "L = 5 log n + O(1)",
            ],
            FAILS: ["O(log n)", "L <= 6 log n", "1 <= L <= 6 log n", "lim L = lim log n", "n"],
        },
    ),
    (
        EXACT,
        "remainder ~ sqrt(10 log(n)/n)",
        {
            EARNS: ["t ~ sqrt(5 log(n)/(2n))", "~ 3.16 sqrt(log(n)/n)", "sqrt(10 log(n)/n)"],
            FAILS: ["t ~ sqrt(10 log(n)/n)", "Theta(sqrt(log(n)/n))", "2t ~ 2 sqrt(L/(2n))"],
        },
    ),
    (
        BOUNDED,
        "penalty vanishes",
        {
            EARNS: [
                "Yes.",
                "YES!",
                "yes it does",
                "L/n -> 0, so yes",
                "0",
                "-> 0",
                "vanishes",
                "it goes to 0",
                "the remainder vanishes",
                "t = o(1)",
                "t <= 2 sqrt(log(n)/n)",
                "Yes, because L = O(log n)",
                "t = sqrt(L/(2n)) -> 0",
                "sqrt(L/(2n)) -> 0",
                "t = O(sqrt(L/n)) and sqrt(L/n) -> 0",
                "lim t = 0",
                "Yes - t = O(sqrt(log(n)/n))",
            ],
            FAILS: [
                "No.",
                "no, it doesn't",
                "t = O(1)",
                "t < 1",
                "t >= 0",
                "t = sqrt(L/(2n))",
                "delta -> 0",
                "yes, since L = O(1)",
                "1/n -> 0",
                "t = o(2^n)",
                "t does not tend to 1",
                "yes; t -> 1",
            ],
            REVIEW: [
                "No, the penalty vanishes",
                "t^2 -> 0",
                "t <= sqrt(log(2n^5)/(2n))",
                "yes or no",
                "yes no",
                "yes, no",
                "Yes. No. 1 = 1",
                "Yes, Theta(log n)",
                "t -> 0 at the bounds",
            ],
        },
    ),
    (
        LARGE,
        "penalty -> sqrt(log(2)/2)",
        {
            EARNS: [
                "0.589",
                "about 0.59",
                "sqrt(log(2)/2) ≈ 0.589",
                "≈ 0.59",
                "remainder -> 1.18",
                "2t -> sqrt(2 log 2)",
                "t ~ sqrt(log(2)/2)",
            ],
            FAILS: [
                "≈ 0.6",
                "t ≈ 1",
                "0.58",
                "sqrt(2 log 2) ≈ 1.18",
                "t does not vanish",
                "t = Theta(1)",
                "t <= 0.6",
                "1.18",
            ],
            REVIEW: ["yes"],
        },
    ),
    (
        LARGE,
        "remainder does not vanish",
        {
            EARNS: [
                "no",
                "No, t -> 0.59",
                "t >= 1/2",
                "t = Theta(1)",
                "t does not tend to 0",
                "t is not o(1)",
                "t ≈ 0.6",
            ],
            FAILS: ["yes", "t > 0", "t = O(1)", "t does not tend to 1", "t is not O(1/n)"],
        },
    ),
    (
        LARGE,
        "confidence -> 0.9",
        {
            EARNS: ["0.9", "90%", "confidence = 0.9", "1 - delta -> 9/10", "≈ 0.9"],
            FAILS: [
                "confidence >= 0.9",
                "confidence = 1 - delta",
                "confidence does not tend to 1",
                "confidence ≈ 1",
            ],
        },
    ),
    (
        EXACT,
        "confidence -> 1",
        {
            EARNS: ["yes", "confidence = 1 - 1/n -> 1"],
            FAILS: ["confidence <= 1", "confidence >= 1/2"],
            REVIEW: ["1 - 1/n -> 1", "confidence = 1 - 1/n"],
        },
    ),
    (
        POWER,
        "remainder vanishes iff a < 1",
        {
            EARNS: [
                "a < 1",
                "0 < a < 1",
                "iff a<1",
                "log M = n^a. So t -> 0 iff a < 1",
                "t -> 0 iff a < 1. log M = n^a",
                "L ~ n^a. Hence a < 1",
                "L ~ n^a; t ~ sqrt(n^(a-1)/2) -> 0 iff a < 1",
                "t does not vanish iff a >= 1",
                "for a < 1",
                "t -> 0 if and only if 1 > a",
                "a < 1 iff t -> 0",
                "t -> 0 if a < 1, and t does not vanish if a >= 1",
                "t -> 0 if a < 1. t -> 0 only if a < 1",
                "it vanishes exactly when a < 1",
            ],
            FAILS: [
                "a <= 1",
                "a < 1/2",
                "t -> 0 iff t -> 0",
                "t -> 0 iff L/n -> 0",
                "t -> 0 when a < 1/2",
                "t -> 0 iff log M = o(n)",
                "t -> 0 if a < 1; t -> 0 only if a < 2",
                "t = O(1) iff a <= 1",
                "t -> 0 if a < 1; t does not vanish if a > 1",
                "t vanishes",
            ],
            REVIEW: [
                "yes",
                "a < 1 iff a < 1",
                "t -> 0 only if a < 1",
                "a < 1; a > 0",
                "t = o(1/log n) iff a < 1",
                "t -> 0 when a < 1",
                "t = Theta(n^((a-1)/2))",
            ],
        },
    ),
    (
        POWER,
        "remainder vanishes when a < 1/2",
        {
            EARNS: ["t -> 0 iff a < 1", "t = O(n^(-1/4)) if a <= 1/2", "a < 1"],
            FAILS: ["t -> 0 if a < 1/3", "t -> 0 only if a < 1", "t = O(1) if a < 1"],
        },
    ),
    (
        FREE,
        "remainder vanishes iff log M = o(n)",
        {
            EARNS: ["log M = o(n)", "log(M)/n -> 0", "t -> 0 iff log M << n"],
            FAILS: [
                "M = O(n)",
                "t -> 0 when M = O(n)",
                "t -> 0 iff L = o(n)",
                "log M = O(n)",
                "t -> 0 iff t = o(1)",
            ],
        },
    ),
    (
        FREE,
        "numerator = Theta(log M + log n)",
        {
            EARNS: ["log(M n)", "L = log M + log n + log 4"],
            FAILS: ["L = Omega(log n)", "log M"],
        },
    ),
    (
        SMALL,
        "n0 = 1199 for eps = 0.1",
        {
            EARNS: ["1199", "n0 = 1199", "n = 1199", "n >= 1199", "n0(0.1) = 1199"],
            FAILS: ["1198", "n0 <= 2000", "n0 = n0", "n0 ≈ 1200"],
        },
    ),
    (
        SMALL,
        "remainder <= 0.1 for all n >= 1199",
        {
            EARNS: ["t <= 0.05 for n >= 1199"],
            FAILS: [
                "t -> 0",
                "remainder <= 0.1",
                "remainder <= 0.1 for all n >= 2000",
                "remainder <= 0.2 for n >= 1000",
            ],
        },
    ),
    (
        NESTED,
        "the best m = Theta(n^(1/5))",
        {
            EARNS: ["n^(1/5)", "m = Theta(n^0.2)", "m* ≍ n^(1/5)"],
            FAILS: ["n^(1/3)", "m = O(n)", "best m = Omega(1)"],
        },
    ),
    (
        NESTED,
        "excess risk = O(n^(-2/5))",
        {EARNS: ["Theta(n^(-2/5))"], FAILS: ["O(1/n)", "excess risk -> 0"]},
    ),
    (EXACT, "L = log(2n^5) = O(log n)", {EARNS: ["L ~ 5 log n"], FAILS: ["L = O(n)"]}),
]


@pytest.mark.parametrize(
    ("inputs", "key", "answer", "expected"),
    [
        pytest.param(inputs, key, answer, expected, id=f"{key} | {answer[:50]}")
        for inputs, key, groups in CASES
        for expected, answers in groups.items()
        for answer in answers
    ],
)
def test_credit(inputs, key, answer, expected):
    found = gc.Schedule(**inputs).check(answer, key=key)
    assert (found.earns, found.needs_review) == expected, found.to_text()


@pytest.mark.parametrize(
    ("answer", "earns"),
    [
        ("n log n", True),
        ("log(n!) ~ n log n", True),
        ("log(n!) = n log n - n + O(log n)", True),
        ("log(n!) = Theta(log(n!))", False),
        ("log(n!) = sum(log k, (k, 1, n))", False),
        ("n log n = Theta(n log n)", False),
    ],
)
def test_a_key_needs_no_schedule(answer, earns):
    assert gc.check(answer, key="log(n!) = Theta(n log n)").earns is earns


def test_an_upper_bound_on_what_may_be_negative_shows_no_limit():
    assert not gc.check("sin(n)/n^2 <= 1/n", key="sin(n)/n^2 -> 0").earns
    assert gc.check("-1/n <= sin(n)/n^2 <= 1/n", key="sin(n)/n^2 -> 0").earns


def test_a_false_key_is_refused():
    with pytest.raises(gc.InputError, match=r"the key .* does not hold"):
        gc.Schedule(**LARGE).check("yes", key="penalty vanishes")


@pytest.mark.parametrize(
    ("inputs", "claim", "secret"),
    [
        (EXACT, "L ~ 4 log n", "5"),
        (EXACT, "t -> 0; L = O(n)", "log"),
        (POWER, "t vanishes", "a < 1"),
        (FREE, "t vanishes", "o(n)"),
        (SMALL, "remainder <= 0.1", "1199"),
        (SMALL, "n0(0.1) = 7", "1199"),
    ],
)
def test_hints_keep_the_answer_back(inputs, claim, secret):
    full = gc.Schedule(**inputs).check(claim)
    hints = full.as_hints()
    assert secret in full.to_text()
    assert (hints.outcome, hints.first_bad) == (full.outcome, full.first_bad)
    shown = hints.to_text(steps=True), hints.to_markdown(), hints.to_latex(), repr(hints)
    assert not any(secret in text for text in (*shown, json.dumps(hints.to_dict(), ensure_ascii=False)))


@pytest.mark.parametrize(
    ("inputs", "claim", "outcomes"),
    [
        (POWER, "t -> 0 only if a < 2", ["right"]),
        (POWER, "t -> 0 only if a < 1/2", ["wrong"]),
        (POWER, "t -> 0 only when a < 1/2 or a > 1/3", ["right"]),
        (FREE, "t -> 0 only if log M = O(n)", ["right"]),
        (FREE, "t -> 0 only if log M = O(sqrt n)", ["wrong"]),
        (FREE | {"K": "exp(n^a)"}, "t -> 0 iff a < 1 and log M = o(n)", ["right"]),
        (FREE | {"K": "exp(n^a)"}, "t -> 0 iff a < 1 and log M = o(n), and confidence -> 1", ["right"] * 2),
        (NESTED, "best m = Theta(n^(1/5)); best m = O(n); excess risk = O(1/n)", ["right", "loose", "wrong"]),
    ],
)
def test_what_keys_can_state(inputs, claim, outcomes):
    assert [link.outcome for link in gc.Schedule(**inputs).check(claim).links] == outcomes
