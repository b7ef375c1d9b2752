"""The plot behind the best comparator: both errors against m, at one sample size."""

import math
from contextlib import suppress
from functools import partial

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from growthcheck.answers.floats import evaluated
from growthcheck.errors import InputError
from growthcheck.formula.prose import Given
from growthcheck.formula.tree import NATURALS, N, number
from growthcheck.plots.canvas import COLOURS, axes, cut_note, finished, label
from growthcheck.srm.answers.balance import Balance
from growthcheck.srm.questions.evaluation import at
from growthcheck.srm.sampling import LARGEST, Curve, curve, height, spread, stock
from growthcheck.srm.slots import APPROXIMATION

_ZOOM = 12

Errors = dict[int, tuple[float, float]]
"""The approximation error and the remainder of each model."""


def tradeoff(answer: Balance, size: object, ax: Axes | None) -> Figure:
    approx, inputs = answer.approx, answer.source
    if approx.is_free or approx.names - NATURALS:
        raise InputError(
            "the approximation error has no value to draw: fix its parameters with let, and leave out O-terms"
        )
    n = at(inputs, size, 1).n

    def errors(drawn: Curve) -> Errors:
        found = drawn.bounds.items()
        return {m: (_value(evaluated(approx, n, m)), float(bound.remainder)) for m, bound in found}

    count = evaluated(inputs.M, n) if inputs.M else None
    whole = curve(partial(at, inputs, n), spread(1, int(min(count or n, n, LARGEST))), stock(2))
    points, steps = errors(whole), stock(2)
    # Each round looks closer between the neighbours of the best model so far.
    with suppress(InputError):
        while finer := sorted(_around_best(points) - points.keys()):
            points = dict(sorted((points | errors(curve(partial(at, inputs, n), finer, steps))).items()))
    best = _best(points)

    ax = axes(ax)
    models = list(map(float, points))
    gaps, remainders = zip(*points.values(), strict=True)
    ax.plot(models, list(map(height, gaps)), color=COLOURS[2], label=label("approximation ", approx))
    ax.plot(models, list(map(height, remainders)), color=COLOURS[1], label="remainder $2t$")
    ax.plot(models, [height(a + r) for a, r in points.values()], color=COLOURS[0], lw=2.5, label="their sum")
    least = sum(points[best])
    name = "least found:" if finer or whole.is_cut else "minimum"
    legend = f"{name} {least:.3g} at $m$ = {best:.7g}"
    ax.plot(float(best), height(least), "o", color=COLOURS[0], mec="white", ms=9, label=legend)
    ax.set(
        xscale="log", yscale="log", xlabel="model $m$" + cut_note(whole), ylabel="excess risk", xmargin=0.02
    )
    if math.isfinite(height(least)):
        ax.set_ylim(least / 30, min(ax.get_ylim()[1], least * 1000))
    schedule = [given for given in answer.given if given.name != APPROXIMATION.keyword]
    return finished(ax, [*schedule, Given(N.value, "=", number(n))])


def _value(x: float | None) -> float:
    return math.inf if x is None else x


def _best(points: Errors) -> int:
    return min(points, key=lambda m: sum(points[m]))


def _around_best(points: Errors) -> set[int]:
    models = list(points)
    place = models.index(_best(points))
    return set(spread(models[max(place - 1, 0)], models[min(place + 1, len(models) - 1)], _ZOOM))
