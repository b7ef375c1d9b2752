"""The lemmas of the proofs, aimed at the edges of their hypotheses and held against mpmath at many n."""

from contextlib import suppress
from itertools import pairwise

from growthcheck.certified.estimates import estimate
from growthcheck.certified.inequalities import follows_by_lemmas
from growthcheck.certified.work import OutOfWork, Unable, Work
from growthcheck.formula.notation import python
from growthcheck.language.names import read_plain
from growthcheck.srm.questions.explicit import from_on
from tests.properties.evaluator import OutOfReach, ends, evaluate, precision
from tests.properties.survey import UNKNOWN, outcome, survey

# Among them are some below 1, some that are not whole, and some that change sides only late.
SIZES = [
    *("n", "n/2", "n/7", "3*n/4", "sqrt(n)", "log(n)", "n**2", "n/log(n)", "1/n", "1/2", "3/2", "2 + 1/n"),
    *("n - 1/2", "n - sqrt(n)", "40/sqrt(n)", "n/30 + 1", "2 + sin(n)", "2 + (-1)**n", "1 - 1/n", "n + 90"),
]
WRAPPERS = ["{}", "{}", "floor({})", "ceil({})", "min({}, 20)", "max({}, n/9)"]
SHAPES = [
    *("log(sum(binomial({a}, j), (j, 0, 3)))", "log(sum(binomial(n, j), (j, 1, floor(log({a} + 1)))))"),
    *("log(factorial({a}))", "log(binomial({a}, {b}))", "log(binomial({a} + {b}, {b}))", "log({a} + {b})"),
    *("log({a} - {b})", "{a}*log({b}/{a})", "log({a}**{b})", "{a}*({b} - {a})", "sqrt({a}*{b})/{a}"),
    *("2**(log({a}))/{b}", "({a} - {b})**2", "sqrt(({a} - {b})**2)", "log(({a} - {b})**2)", "{a}/({b} - 3)"),
    *("log(1 - {a}/(2*n))", "log(min({a}, {b}))", "log(max({a}, {b}))", "exp(-{a})*{b}", "log({a})*log({b})"),
    *("sqrt(log({a})) + sqrt({b})", "(({a} - {b})**2)**(3/2)", "log(({a} - 9)*({b} - 9))", "{a}**(1 - {b})"),
]
STARTS = (1, 2, 3, 10, 100)


def formula(rng):
    a, b = (f"({rng.choice(WRAPPERS).format(rng.choice(SIZES))})" for _ in range(2))
    return rng.choice(SHAPES).format(a=a, b=b)


def is_refuted(smaller, larger, start):
    """Whether smaller > larger at one of many n from the start on."""
    for n in (*range(start, start + 12), 49 + start, 144, 255, 1000, 1001, 4096, 10**6 + 3):
        with suppress(OutOfReach), precision(120):
            if ends(evaluate(f"({smaller}) - ({larger})", n=n))[0] > 0:
                return True
    return False


def test_every_link_of_an_estimate_holds_from_the_start_on():
    def check(case):
        text, side, start = case
        try:
            with from_on(start, Work(50_000)) as box:
                box(f := read_plain(text))
                links = estimate(box, f, side)
        except (Unable, OutOfWork):
            return UNKNOWN
        for before, after in pairwise(links):
            sides = [python(link.formula, as_typed=True) for link in (before, after)][::side]
            assert not is_refuted(*sides, start), sides
            assert not (after.is_exact and is_refuted(*sides[::-1], start)), sides
        return outcome(any(link.reason for link in links))

    def draw(rng):
        return formula(rng), rng.choice((1, -1)), rng.choice(STARTS)

    survey("estimates", 150, draw, check, decided=0.25)


def test_no_false_inequality_follows_by_the_lemmas():
    """The other side is a bound that is true from 10⁶ on, so it is nearly true, and often false early."""

    def check(case):
        text, side, start, nudge = case
        try:
            with from_on(10**6, Work(50_000)) as late:
                late(f := read_plain(text))
                bound = estimate(late, f, side)[-1].formula + read_plain(nudge)
            with from_on(start, Work(50_000)) as box:
                box(f), box(bound)
                is_proved = follows_by_lemmas(box, *(f, bound)[::side])
        except (Unable, OutOfWork):
            return UNKNOWN
        assert not (is_proved and is_refuted(*(text, python(bound, as_typed=True))[::side], start))
        return outcome(is_proved)

    def draw(rng):
        nudge = rng.choice(["0", "0", "0", "1/n", "-1/n", "1/9", "-1/9"])
        return formula(rng), rng.choice((1, -1)), rng.choice(STARTS), nudge

    survey("inequalities", 150, draw, check, decided=0.2)
