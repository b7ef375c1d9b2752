"""Balls for constants that hold binders, against closed forms and mpmath."""

import mpmath
import pytest
from flint import acb, arb
from mpmath import mp

from growthcheck.formula.notation import python
from growthcheck.formula.precision import working_precision
from growthcheck.formula.quadrature import Divergent, Effort, NotEnclosed, ball, enclosure, scales
from growthcheck.formula.quadrature.binders import Point
from growthcheck.language.reader import read
from tests.properties.generator import draws

WORDS = {**vars(mpmath), "Abs": abs, "Min": min, "Max": max, "E": mpmath.e, "ceiling": mpmath.ceil}


def in_mpmath(text, name="x"):
    """A formula without binders as a function on mpmath's numbers."""
    code = compile(python(read(text), as_typed=True).replace("/", "*mpf(1)/"), "a formula", "eval")
    return lambda x=None: eval(code, WORDS, {name: x})


def holds(found, truth, digits=25):
    with working_precision(200):
        return found.overlaps(arb(str(truth)) * arb(1, 10.0**-digits))


def is_sharp(found, bits=36):
    return found.rel_accuracy_bits() >= bits


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("sum(1/k^2, (k, 1, oo))", "pi^2/6"),
        ("sum(1/(1 + k^2/10^6), (k, 1, oo))", "(1000 pi/tanh(1000 pi) - 1)/2"),
        ("sum(1/k - log(1 + 1/k), (k, 1, oo))", "0.5772156649015328606065120900824"),
        ("sum(harmonic(k)/k^2, (k, 1, oo))", "2 zeta(3)"),
        ("sum(1/(2^k (k + 1)), (k, 0, oo))", "2 log(2)"),
        ("sum(binomial(2k, k)/5^k, (k, 0, oo))", "sqrt(5)"),
        ("sum(100^k/k!, (k, 0, oo))", "exp(100)"),
        ("sum(1/(k (k + 1)), (k, 10^30, oo))", "10^-30"),
        ("sum(1/(k^2 - 1/4), (k, -2.5, oo))", "-2 + 4/15 + 4/3"),
        ("sum(min(10^-6, k^-3), (k, 1, oo))", "10^-4 + zeta(3) - harmonic3"),
        ("sum(1/(k (k + 1)), (k, 1, 10^12))", "1 - 1/(10^12 + 1)"),
        ("sum(abs(k - 10^6), (k, 0, 3*10^6))", "10^6 (10^6 + 1)/2 + 10^6 (2*10^6 + 1)"),
        ("sum(sin(pi k/10^6), (k, 0, 10^6))", "1/tan(pi/(2*10^6))"),
        ("sum(cos(2 pi k), (k, 1, 500))", "500"),
        ("sum((-1)^k/k, (k, 1, oo))", "-log(2)"),
        ("sum((-1)^(k + 1)/sqrt(k), (k, 1, oo))", "(1 - sqrt(2)) zeta(1/2)"),
        ("sum((-2)^k/k!, (k, 0, oo))", "exp(-2)"),
        ("sum((1 + (-1)^k)/k^2, (k, 1, oo))", "pi^2/12"),
        ("sum((-1)^k k, (k, 1, 10^6 + 1))", "-500001"),
        ("product(1 - 1/k^2, (k, 2, oo))", "1/2"),
        ("product(1 - 2/k^2, (k, 1, oo))", "sin(pi sqrt(2))/(pi sqrt(2))"),
        ("product(1 + 1/k, (k, 1, 10^9))", "10^9 + 1"),
        ("product(log(-1), (k, 1, 0))", "1"),
        ("integral(exp(-x^2/2), (x, -oo, oo))", "sqrt(2 pi)"),
        ("integral(exp(-(x - 1000)^2), (x, -oo, oo))", "sqrt(pi)"),
        ("integral(exp(x), (x, -oo, -3))", "exp(-3)"),
        ("integral(sqrt(log(1/x)), (x, 0, 1))", "sqrt(pi)/2"),
        ("integral(1/sqrt(1 - x^2), (x, 1, -1))", "-pi"),
        ("integral(log(abs(x)), (x, -1, 2))", "2 log(2) - 3"),
        ("integral(x^3/(exp(x) - 1), (x, 0, oo))", "(pi^4)/15"),
        ("integral(1/(1 + x^pi), (x, 0, oo))", "1/sin(1)"),
        ("integral(erfc(x), (x, 0, oo))", "1/sqrt(pi)"),
        ("integral(entropy(x), (x, 0, 1))", "1/2"),
        ("integral(min(1, 8 exp(-x)), (x, 0, oo))", "1 + log(8)"),
        ("integral(floor(x) + ceil(x), (x, 0, 5.5))", "30.5"),
        ("integral(sqrt(abs(x - 1/3)), (x, 0, 1))", "2 ((1/3)^(3/2) + (2/3)^(3/2))/3"),
        ("integral((1 - x^2)^(10^6), (x, -1, 1))", "sqrt(pi) gamma(10^6 + 1)/gamma(10^6 + 3/2)"),
        ("integral(integral(x y, (x, 0, y)), (y, 0, 2))", "2"),
        ("integral(sum(x^k, (k, 0, 3)), (x, 0, 1))", "25/12"),
        ("sum(integral(x^k, (x, 0, 1)), (k, 0, 9))", "harmonic(10)"),
    ],
)
def test_known_values(written, value):
    with mp.workdps(40):
        cubes = str(mpmath.fsum(mpmath.mpf(k) ** -3 for k in range(1, 101)))
        found = ball(read(written))
        assert holds(found, in_mpmath(value.replace("harmonic3", cubes))()) and is_sharp(found)


def test_a_slow_tail_gives_a_wider_ball():
    found = ball(read("integral(1/(x log(x)^2), (x, 0, 1/2))"))
    assert holds(found, 1 / mpmath.log(2), 15) and is_sharp(found, 8)


@pytest.mark.parametrize(
    "written",
    [
        "sum(1/k, (k, 1, oo))",
        "sum(-1/(k log(k)), (k, 2, oo))",
        "sum(k^(-1/3) k^(-2/3), (k, 1, oo))",
        "sum((2 + sin(k))/k, (k, 1, oo))",
        "sum((-1)^k, (k, 0, oo))",
        "sum((1 + (-1)^k)/k, (k, 1, oo))",
        "product(1 + 1/k, (k, 1, oo))",
        "integral(1/x, (x, 0, 1))",
        "integral(1/x, (x, -1, 1))",
        "integral(1/(1 - x), (x, 0, 1))",
        "integral(x, (x, -oo, oo))",
    ],
)
def test_divergence_is_proved(written):
    with pytest.raises(Divergent):
        enclosure(read(written), {}, Effort(40, 10**5))


@pytest.mark.parametrize(
    "written",
    [
        "integral(1/(x - 1/3)^2, (x, 0, 1))",
        "integral(sqrt(x), (x, -1, 1))",
        "integral(log(x - 1/2), (x, 0, 1))",
        "integral(tan(x), (x, 0, 3))",
        "integral((-1)^x, (x, 0, 2))",
        "integral(sin(log(x - 5))^0, (x, 0, 1))",
        "integral(LambertW(x), (x, -1, 0))",
        "integral(loggamma(x), (x, -0.9, -0.1))",
        "integral(sin(x), (x, 0, oo))",
        "sum(1/(k - 100000)^2, (k, 1, oo))",
        "sum(sqrt(1000 - k) exp(-k), (k, 1, oo))",
        "sum(exp(-k)/(k - 5000), (k, 1, 10^6))",
        "sum((-1)^k/(sqrt(k) + (-1)^k), (k, 2, oo))",
        "sum(exp(k/10^9)/k^2, (k, 1, oo))",
        "sum(1/k^2 + 10^-40/k, (k, 1, oo))",
        "integral(x, (x, 0, n))",
    ],
)
def test_no_ball_for_what_has_no_value(written):
    assert ball(read(written)) is None


@pytest.mark.parametrize(
    "written",
    [
        "product(1 - 1/k, (k, 2, oo))",
        "product((k - 3)/2, (k, 1, oo))",
        "product(k - 300, (k, 1, oo))",
        "integral(sin(x)/x, (x, 0, oo))",
        "sum(sin(k)/k, (k, 1, oo))",
        "sum(k^(-1 - 10^-30), (k, 1, oo))",
        "sum(max(0, 10^40 - k), (k, 1, oo))",
        "integral(integral(1/sqrt(x^2 + y^2), (x, 0, 1)), (y, -1, 1))",
    ],
)
def test_a_limit_is_never_called_a_divergence(written):
    try:
        enclosure(read(written), {}, Effort(30, 20_000))
    except NotEnclosed as stop:
        assert not isinstance(stop, Divergent)


@pytest.mark.parametrize(
    "term",
    [
        "sinh(" * 60 + "1/x" + ")" * 60,
        "(3 " * 60 + "x" + ")^8" * 60,
        "zeta(3, x) sin(x^2)",
        "exp(-exp(exp(x)))",
    ],
)
def test_the_work_is_bounded(term):
    for binder in ("sum", "integral"):
        effort = Effort(48, 5000)
        try:
            enclosure(read(f"{binder}({term}, (x, 1, oo))"), {}, effort)
        except NotEnclosed:
            continue
        assert effort.left > -5000


ATOMS = ["x", "x", "(x + 1)", "(2x + 3)", "sqrt(x)", "log(x)", "(1/x)", "x^2", "3", "(1/2)", "pi", "(20/x)"]
UNARY = [
    *(
        f"{name}({{}})"
        for name in [
            "exp",
            "log",
            "sqrt",
            "sin",
            "cos",
            "atan",
            "erfc",
            "floor",
            "ceil",
            "abs",
            "tanh",
            "loggamma",
            "harmonic",
        ]
    ),
    *("exp(-{})", "(1/{})", "log(1 + {})", "{}^pi", "{}^(-3/2)", "{}^3", "(-{})", "2^{}", "zeta(2, {})"),
]
BINARY = ["({} + {})", "({} - {})", "({}*{})", "({}/{})", "min({}, {})", "max({}, {})", "{}^{}"]


def drawn(rng, depth):
    if not depth:
        return rng.choice(ATOMS)
    shape = rng.choice(UNARY if rng.random() < 0.5 else BINARY)
    return shape.format(*(f"({drawn(rng, rng.randrange(depth))})" for _ in range(shape.count("{}"))))


def test_an_expansion_holds_at_every_point_of_its_tail():
    sources, checked = draws("tails", 300), 0
    for rng in sources:
        f, start = read(f"x^0*{drawn(rng, 4)}"), rng.choice([16, 40, 4096])
        with working_precision(300):
            point = Point({}, Effort(48, 10**5))
            try:
                expansion = point._tail("x", start).expansion(f)
            except NotEnclosed:
                continue
            for x in map(arb, (start, start + 0.37, 3.1 * start, 10**5 + 0.6, 10**15 + 0.25)):
                value = point.function(f, "x")(acb(x), False).real
                assert value.overlaps(sum((c * scales.at(s, x) for c, s in expansion), arb(0))), (f, start, x)
            checked += 1
    assert checked > len(sources) // 4


WEIGHTS = ["exp(-x)", "exp(-(x/3)^2)", "1/(1 + x)^3", "x^2 2^-x", "log(x + 1)/(2 + x^4)"]
MODULATIONS = [
    "1",
    "sqrt(x)",
    "atan(x)",
    "1/(x + 1/3)",
    "log(x + 2)",
    "erfc(1/(x + 1))",
    "tanh(x/2)",
    "cos(1/(x + 1))",
]


def test_drawn_integrals_and_series_agree_with_mpmath():
    for rng in draws("quadrature", 5):
        term, first = f"({rng.choice(WEIGHTS)})*{rng.choice(MODULATIONS)}", rng.randrange(3)
        f = in_mpmath(term)
        with mp.workdps(25):
            area = mpmath.quad(f, [first, 4, 16, 256, mpmath.inf])
            total = mpmath.fsum(map(f, map(mpmath.mpf, range(first, 200)))) + mpmath.sumem(
                f, [200, mpmath.inf]
            )
            alternating = mpmath.nsum(lambda k, f=f: (-1) ** int(k) * f(k), [first, mpmath.inf])
        for written, truth in [
            (f"integral({term}, (x, {first}, oo))", area),
            (f"sum({term}, (x, {first}, oo))", total),
            (f"sum((-1)^x*{term}, (x, {first}, oo))", alternating),
        ]:
            found = ball(read(written))
            assert found is not None and holds(found, truth, 12) and is_sharp(found, 30), written
