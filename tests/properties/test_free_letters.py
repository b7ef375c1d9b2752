"""What is said of all sequences, against the germ engine's word on particular ones."""

from functools import cache

import growthcheck as gc
from growthcheck.answers.base import Verdict
from growthcheck.asymptotics import predicates, sole_prover
from growthcheck.asymptotics.magnitudes.inequalities import ordered_sides
from growthcheck.formula.tree import substitute
from growthcheck.language.names import read_plain
from tests.properties.generator import fill
from tests.properties.survey import outcome, survey

LARGE = ["1", "2", "3", "7", "1 + 1/n", "log(n)", "sqrt(n)", "n/log(n)", "n/2", "n - 1", "n", "2*n", "n**2"]
HUGE = ["exp(sqrt(n))", "exp(n)", "exp(n**2)", "exp(exp(n))", "n**log(n)"]
WAVES = ["2 + sin(n)", "n**(1 + (-1)**n)", "2 + n*(1 + (-1)**n)", "1 + exp((-1)**n*n)", "n*(3 + cos(n))"]
SEQUENCES = [*LARGE, *LARGE, *HUGE, *WAVES, "1 - 1/n", "1/2", *(f"1/({f})" for f in LARGE + HUGE + WAVES)]
LEAVES = {
    "x": ["p", "q", "p", "q", "n", "log(n)", "2"],
    "k": ["2", "3", "1/2", "1/3", "-1", "-1/2"],
    "f": [
        *["<x>"] * 4,
        "<f> + <f>",
        "<f>*<f>",
        "<f>/<f>",
        "(<f>)**<k>",
        "log(1 + <f>)",
        "log(2 + <f>)",
        "min(<f>, <f>)",
        "max(<f>, <f>)",
        "ceil(<f>)",
        "floor(1 + <f>)",
        "<x>*log(E + <x>/<x>)",
        "log(factorial(2 + <x>))",
        "log(binomial(<x1> + <x2> + 2, <x1> + 1))",
        "log(1 + exp(<x>))",
        "2**<x>",
    ],
    "risky": ["<f>", "<f>", "log(<x>)", "<f> + log(<x>)", "<x> - <x>", "floor(<x>) + <f>", "log(p/q) + <f>"],
    "M": ["1", "n", "p", "q", "p*q", "2**q", "ceil(p)"],
    "m": ["1", "q", "q", "ceil(q)", "min(p, q)"],
    "delta": ["1/20", "1/n", "r", "r", "1/(p + 1)", "exp(-q)"],
    "K": ["1", "p", "2**m", "p**m", "binomial(p, m)", "factorial(m)", "n**m", "(E*p/m)**m", "p*2**(m**2)"],
    "vc": ["m", "p", "m*p", "m*log(1 + p)"],
    "rademacher": ["p*sqrt(m/n)", "sqrt(m*log(p)/n)", "min(1, p/sqrt(n))"],
    "log_cover": ["p/eps", "m*log(2/eps)", "p*log(1/eps)", "p*m/eps**2"],
    "deviation": ["(m*log(p) + log(1/eta))/n", "sqrt(p/(n*eta))"],
    "rising": ["<x>*h", "<x>*h**2", "h**(1/2)/<x>", "h*log(2 + <x>)"],
    "falling": ["<x>/h", "1/(<x>*h**2)", "<x>*log(2 + 1/h)/h", "<x>/sqrt(h)"],
    "range": ["h", "0 < h <= 1", "h >= 1", "0 < h <= q", "h in 1..n"],
}
ASSUMPTIONS = [
    *("p >= 1", "p >= 2", "q >= 1", "q >= 2", "q <= p", "q <= p/2", "q <= p - 1", "q >= p/2", "p <= n"),
    *("q <= 1", "q <= 1/2", "p >= n", "q = o(n)", "log(p) = O(sqrt(n))", "p = Theta(q)", "p*q = O(n)"),
]
FITS = {
    "Theta": {"~", "Theta"},
    "~": {"~"},
    "O": {"~", "Theta", "O", "o"},
    "o": {"o"},
    "Omega": {"~", "Theta", "Omega", "omega"},
    "omega": {"omega"},
}
BREAKS = {
    "Theta": {"o", "omega", "incomparable"},
    "~": {"o", "omega", "incomparable"},
    "O": {"omega", "incomparable"},
    "o": {"~", "Theta", "omega", "incomparable"},
    "Omega": {"o", "incomparable"},
    "omega": {"~", "Theta", "o", "incomparable"},
}


def assumptions(rng):
    return sorted({rng.choice(ASSUMPTIONS) for _ in range(rng.choice([0, 1, 2, 2, 3]))})


@cache
def holds(test, *formulas):
    return sole_prover().decide(test, *formulas) is Verdict.YES


def allowed(rng, answer):
    """Sequences that meet all that the answer assumes, if a few draws find some."""
    for _ in range(60):
        let = {name: rng.choice(SEQUENCES) for name in answer.domain.free}
        if "p" in let and "q" in let and rng.random() < 0.3:
            let["q"] = rng.choice(["({})/2", "({})", "({})/4", "sqrt({})", "({}) - 1"]).format(let["p"])
        values = {name: read_plain(text) for name, text in let.items()}
        rules = [(predicates.is_positive, f) for f in values.values()]
        for small, large, strict in (sides for c in answer.domain.bounds for sides in ordered_sides(c)):
            rules.append((predicates.is_less if strict else predicates.is_at_most, small, large))
        for c in answer.domain.orders:
            rules.append(
                (predicates.is_little_o if c.relation == "o" else predicates.is_big_o, c.left, c.right)
            )
        if all(holds(test, *(substitute(f, values) for f in sides)) for test, *sides in rules):
            return let
    return None


def confirms(relation, f, g, let):
    """Whether the germ engine shows the relation for these sequences. It must not show the contrary."""
    found = gc.compare(f"({f})*n", f"({g})*n", let=let).relation
    assert found not in BREAKS[relation], f"{f} against {g} is {found}, not {relation}, for {let}"
    return found in FITS[relation]


def asked(question, case):
    """The answer and sequences for it; None where the assumptions contradict one another."""
    try:
        answer = question()
    except gc.InputError:
        return None, None
    return answer, allowed(case["rng"], answer)


def draw(**templates):
    def case(rng):
        filled = {name: fill(rng, template, LEAVES) for name, template in templates.items()}
        return {**filled, "assume": assumptions(rng), "rng": rng}

    return case


def check_order(case):
    f = f"({case['f']})*p/p*q/q"
    answer, let = asked(lambda: gc.order(f, free="p, q", assume=case["assume"]), case)
    if not let or answer.relation not in FITS:
        return outcome(False)
    return outcome(True, confirms(answer.relation, case["f"], answer.to_dict()["order"], let))


def check_comparison(case):
    f, g = f"({case['f']})*p*q", f"({case['g']})*p*q"
    answer, let = asked(lambda: gc.compare(f, g, free="p, q", assume=case["assume"]), case)
    if not let or answer.relation not in FITS:
        return outcome(bool(let) and answer.relation == "inconclusive", False)
    return outcome(True, confirms(answer.relation, f, g, let))


def check_minimum(case):
    f, over = f"{case['up']} + {case['down']} + p/q", case["over"][1:-1]
    answer, let = asked(lambda: gc.minimize(f, over, free="p, q", assume=case["assume"]), case)
    if not let or answer.value.relation not in FITS:
        return outcome(False)
    plain = gc.minimize(f"({f})*n/n", over, let=let).value.to_dict()
    if plain["relation"] not in FITS["Theta"]:
        return outcome(True, False)
    return outcome(
        True, confirms(answer.value.relation, plain["order"], answer.value.to_dict()["order"], let)
    )


def draw_schedule(rng):
    penalty = rng.choice(["K", "K", "K", "vc", "rademacher", "log_cover", "deviation"])
    templates = {name: f"<{name}>" for name in ("M", "delta", penalty, *["m"] * (rng.random() < 0.8))}
    weights = {"weights": rng.choice(["2**-m", "1/(m*(m + 1))"])} if rng.random() < 0.15 else {}
    return draw(**templates)(rng) | weights


def check_schedule(case):
    inputs = {name: text for name, text in case.items() if name not in ("rng", "assume")}
    report, let = asked(lambda: gc.analyze(**inputs, free="p, q, r", assume=case["assume"]), case)
    if not let or report.remainder.relation not in FITS:
        return outcome(False)
    said, plain = report.to_dict(), gc.Schedule(**inputs, let=let)
    truth = plain.analyze()
    for name in ("vanishes", "confidence_tends_to_one", "delta_summable"):
        assert {said[name], getattr(truth, name).value} != {"yes", "no"}, (name, let)
    if report.conditions:
        relations = [
            gc.compare(f"({c['left']})*n", f"({c['right']})*n", let=let).relation for c in said["conditions"]
        ]
        assert not (set(relations) == {"o"} and truth.vanishes == "no"), let
        is_broken = not BREAKS["o"].isdisjoint(relations)
        assert not (is_broken and report.conditions_are == "exact" and truth.vanishes == "yes"), let
    relation = report.remainder.relation.replace("~", "Theta")
    rate = plain.check(f"remainder = {relation}({said['remainder']['order']})").outcome
    assert rate != "wrong", (said["remainder"], let)
    return outcome(True, rate in ("right", "loose") and truth.vanishes != "unknown")


def test_an_order_holds_for_each_sequence():
    survey("free order", 60, draw(f="<risky>"), check_order, decided=0.6, confirmed=0.5)


def test_a_relation_holds_for_each_sequence():
    survey("free relation", 40, draw(f="<f>", g="<f>"), check_comparison, decided=0.6, confirmed=0.2)


def test_a_least_value_holds_for_each_sequence():
    case = draw(up="<rising>", down="<falling>", over="<range>")
    survey("free minimum", 20, case, check_minimum, decided=0.5, confirmed=0.3)


def test_a_rate_and_its_conditions_hold_for_each_sequence():
    survey("free schedule", 40, draw_schedule, check_schedule, decided=0.5, confirmed=0.3)
