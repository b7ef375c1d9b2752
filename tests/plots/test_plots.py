"""The numbers behind each plot, against the formulas worked out in floating point."""

import io
import math
from fractions import Fraction

import numpy as np
import pytest
from matplotlib.figure import Figure

import growthcheck as gc
from tests.answers.samples import DYADIC, FAMILY, NASTY

SIMPLE = gc.Schedule(M="n", K=1, delta="1/n")


def lines(figure):
    figure.savefig(io.BytesIO(), format="svg")  # Labels are parsed only when they are drawn.
    return {line.get_label(): line.get_data() for line in figure.axes[0].lines}


def starting(found, prefix):
    (data,) = (data for name, data in found.items() if name.startswith(prefix))
    return map(np.array, data)


def test_the_remainder_and_its_asymptote_up_to_a_googol():
    found = lines(SIMPLE.plot(n=(1, 1e100)))
    n, remainder = starting(found, "remainder")
    assert 1 < n[0] < 10  # The schedule is not valid at n = 1, where δ = 1.
    assert n[-1] == 1e100
    assert remainder == pytest.approx(np.sqrt(2 * np.log(2 * n**2) / n), rel=1e-5, abs=0)
    n, asymptote = starting(found, "asymptote")
    assert asymptote == pytest.approx(2 * np.sqrt(np.log(n) / n), rel=1e-5, abs=0)


def test_the_sample_size_is_marked():
    n0, eps = starting(lines(gc.Schedule(M=1, K=1, delta=0.05).plot(eps=0.1)), "$n_0")
    assert (n0[0], eps[0]) == (math.ceil(200 * math.log(40)), pytest.approx(0.1))


def test_several_schedules_are_named_by_what_differs():
    names = [name for name in lines(gc.plot(SIMPLE, SIMPLE.replace(K=7))) if not name.startswith("_")]
    assert [name for name in names if "asymptote" not in name] == ["$K_{n,m} = 1$", "$K_{n,m} = 7$"]


def test_each_asymptote_is_in_the_legend():
    legend = gc.plot(SIMPLE, SIMPLE.replace(K="n^4")).axes[0].get_legend()
    assert [text.get_text() for text in legend.get_texts()][1::2] == [
        r"asymptote $2 \sqrt{(\log n)/n}$",
        r"asymptote $2 \sqrt{(3 \log n)/n}$",
    ]


def test_boundaries_lie_on_their_curves_and_not_on_the_grid():
    ax = gc.Schedule(M="exp(n^(a^2 + b))", K=1, delta="1/n").plot().axes[0]
    (curve,) = (line.get_xydata() for line in ax.lines)
    edges = [path.vertices for each in ax.collections if not each.filled for path in each.get_paths()]
    assert len(edges) == 2
    for a, b in (points.T for points in (curve, *edges)):
        assert np.nanmax(abs(a**2 + b - 1)) < 1e-4


@pytest.mark.filterwarnings("ignore:Glyph")
def test_labels_stay_text():
    figure = gc.plot(SIMPLE, SIMPLE, labels=["_$\\oops$", NASTY])
    assert lines(figure)
    first, second = (text.get_text() for text in figure.axes[0].get_legend().get_texts()[::2])
    assert first.strip() == r"_\$\oops\$"
    assert "\x1b" not in second


@pytest.mark.parametrize(
    "K", ["<= abs(sin n) + gamma(5) + harmonic(n)", "max(2, binomial(n, 2), n!)", "sum(k, (k, 1, n))"]
)
def test_every_function_can_stand_in_a_title(K):
    assert "remainder" in lines(SIMPLE.replace(K=K).plot(n=(10, 20)))


def test_shares():
    # At K = n² the numerator is log n + 2·log n + log 2n.
    ax = SIMPLE.replace(K="n^2").plot_shares(n=(10, 1e6)).axes[0]
    tops = [max(y for x, y in layer.get_paths()[0].vertices if x == 1e6) for layer in ax.collections]
    assert tops == pytest.approx(
        np.array([math.log(1e6), math.log(1e18), math.log(2e24)]) / math.log(2e24), 1e-5
    )


def test_shares_beyond_the_range_of_floats():
    ax = SIMPLE.replace(K="exp(exp(n))").plot_shares(n=(1e3, 1e4)).axes[0]
    assert ax.collections[1].get_paths()[0].vertices[:, 1].max() == pytest.approx(1)


def test_the_minimum_is_the_best_model():
    m = np.arange(1, 10**6 + 1)
    risk = 1 / m + np.sqrt(2 * (math.log(2e12) + m * math.log(2)) / 1e6)
    best, least = starting(lines(DYADIC.plot_balance("1/m", n=10**6)), "minimum")
    assert best[0] == m[risk.argmin()]
    assert least[0] == pytest.approx(risk.min(), rel=1e-5)


def test_each_region_has_its_rate_inside_it():
    figure = FAMILY.plot()
    ax = figure.axes[0]
    assert (ax.get_xlabel(), ax.get_ylabel(), ax.get_xlim()) == ("$a$", "$b$", (0, 2))
    assert len(ax.texts) == 4
    for text in ax.texts:
        a, b = text.get_position()
        assert ("log" in text.get_text()) == (b > a)
    assert any("a = 1" in text.get_text() for text in ax.get_legend().get_texts())
    assert lines(figure)


def test_the_axes_follow_the_assumptions_and_the_ranges():
    assert gc.Schedule(M="exp(n^a)", K=1, delta=0.1, assume="1/2 < a < 3").plot().axes[0].get_xlim() == (
        0.5,
        3,
    )
    ax = FAMILY.plot_phases(ranges={"b": (0, 1), "a": (0, 5)}).axes[0]
    assert (ax.get_xlabel(), ax.get_xlim(), ax.get_ylim()) == ("$b$", (0, 1), (0, 5))


@pytest.mark.parametrize("span", [(Fraction(2), Fraction(8)), np.array([2, 8]), [np.int8(2), np.float32(8)]])
def test_a_range_may_hold_any_real_numbers(span):
    for figure in (SIMPLE.plot(n=span), SIMPLE.plot_shares(n=span), FAMILY.plot_phases(ranges={"a": span})):
        assert figure.axes[0].get_xlim() == pytest.approx((2, 8))


def test_an_assumption_too_far_to_draw_sets_no_axis():
    figure = gc.Schedule(M="exp(n^a)", K=1, delta=0.1, assume="a < 10^400").plot()
    assert figure.axes[0].get_xlim() == (0, 2)


@pytest.mark.parametrize(
    "draw", [SIMPLE.plot, SIMPLE.plot_shares, FAMILY.plot, lambda ax: DYADIC.plot_balance("1/m", ax=ax)]
)
def test_given_axes_are_used(draw):
    figure = Figure()
    left, right = figure.subplots(1, 2)
    assert draw(ax=right) is figure
    assert right.has_data()
    assert not left.has_data()


@pytest.mark.parametrize(
    ("draw", "cause"),
    [
        (lambda: SIMPLE.plot(n=(100, 10)), "range"),
        (lambda: SIMPLE.plot(n=100), "range"),
        (lambda: SIMPLE.replace(delta="fixed").plot(), "no value"),
        (lambda: SIMPLE.replace(K=None, vc=3).plot_shares(), "no numerator"),
        (lambda: SIMPLE.plot_phases(), "parameter"),
        (lambda: FAMILY.plot(eps=0.1), "no value"),
        (lambda: FAMILY.plot_phases(ranges={"z": (0, 1)}), "no parameter"),
        (lambda: FAMILY.plot_phases(ranges={"a": (1, 0)}), "lower and a higher"),
        (lambda: FAMILY.plot_phases(ranges={"a": (0, math.inf)}), "lower and a higher"),
        (lambda: FAMILY.plot_phases(ranges={"a": (0, 10**400)}), "lower and a higher"),
        (lambda: FAMILY.plot_phases(ranges=[(0, 1)]), "map each name"),
        (lambda: FAMILY.replace(M="exp(n^(a/10^400))").plot(), "axis of a"),
        (lambda: FAMILY.replace(delta="exp(-n^d)").plot(), "two axes"),
        (lambda: DYADIC.plot_balance("m^-s"), "let"),
        (lambda: gc.plot([SIMPLE]), "one or more schedules"),
        (lambda: gc.plot(SIMPLE, labels=["a", "b"]), "one for each"),
    ],
)
def test_what_cannot_be_drawn(draw, cause):
    with pytest.raises(gc.InputError, match=cause):
        draw()


def test_a_curve_that_is_cut_says_so():
    # The worst of n oscillating models is found by trying each, which no budget allows at n = 10⁸.
    (ax,) = gc.Schedule(M="n", K="2 + sin(m)", delta=0.05).plot().axes
    assert max(ax.lines[0].get_xdata()) < 10**8
    assert "cut at" in ax.get_legend().get_texts()[0].get_text()


def test_dear_points_make_a_curve_rougher_and_not_shorter():
    (ax,) = gc.Schedule(M="n", K="binomial(n, m)", delta=0.05).plot().axes
    sizes = ax.lines[0].get_xdata()
    assert (sizes[0], sizes[-1]) == (10, 10**8)
    assert "cut" not in ax.get_legend().get_texts()[0].get_text()
