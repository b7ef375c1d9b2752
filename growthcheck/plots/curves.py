"""Plots against the sample size: the remainder, and the shares in the numerator."""

import math
from collections.abc import Sequence
from functools import partial

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from growthcheck.answers.floats import evaluated
from growthcheck.errors import InputError
from growthcheck.formula.tree import Formula
from growthcheck.plots.canvas import COLOURS, GREY, axes, cut_note, finished, inputs_label, label
from growthcheck.plots.ranges import read_span
from growthcheck.present import document
from growthcheck.srm.answers.bound import SHARES, Bound
from growthcheck.srm.answers.sample_size import SampleSize
from growthcheck.srm.inputs import Inputs
from growthcheck.srm.questions.evaluation import at
from growthcheck.srm.questions.least_size import first_useful, sample_size
from growthcheck.srm.questions.verdicts import verdicts
from growthcheck.srm.sampling import LARGEST, USUAL_SPAN, Curve, curve, height, span_around, spread, stock
from growthcheck.srm.validity.given_n import refuse_symbolic

_SAMPLE_SIZE = "sample size $n$"


def remainders(
    schedules: Sequence[Inputs], labels: Sequence[str] | None, eps: object, span: object, ax: Axes | None
) -> Figure:
    """Each remainder with its asymptote, the level 1, and for an `eps` each sample size."""
    for inputs in schedules:
        refuse_symbolic(inputs)
    sizes = [first_useful(inputs) if eps is None else sample_size(inputs, eps) for inputs in schedules]
    points = spread(*(span_around(sizes) if span is None else read_span(span)))
    curves = [curve(partial(at, inputs), points, stock(len(schedules))) for inputs in schedules]
    shared = [given for given in schedules[0].given if all(given in inputs.given for inputs in schedules)]
    if labels is None:
        differences = (inputs_label((g for g in s.given if g not in shared), s.given) for s in schedules)
        names = [name or "remainder" for name in differences]
    else:
        names = [label(document.quoted(name)) for name in labels]

    ax = axes(ax)
    ax.set(xscale="log", yscale="log", xlabel=_SAMPLE_SIZE, ylabel="remainder $2t$", ymargin=0.1)
    ax.set_xlim(float(points[0]), float(points[-1]))
    for i, (inputs, drawn, name, size) in enumerate(zip(schedules, curves, names, sizes, strict=True)):
        colour = COLOURS[i % len(COLOURS)]
        _remainder(ax, inputs, drawn, name, colour, alone=len(schedules) == 1)
        if eps is not None and size is not None:
            _sample_size(ax, size, colour)
    _level(ax, 1, "above 1 the bound says nothing")
    if eps is not None and sizes[0] is not None:
        _level(ax, height(evaluated(sizes[0].eps)), label(document.math("ε", "=", sizes[0].eps)))
    return finished(ax, shared)


def _remainder(ax: Axes, inputs: Inputs, drawn: Curve, name: str, colour: str, *, alone: bool) -> None:
    sizes = list(map(float, drawn.bounds))
    # A legend leaves out a label that starts with an underscore.
    name = " " + name if name.startswith("_") else name
    heights = [height(bound.remainder) for bound in drawn.bounds.values()]
    ax.plot(sizes, heights, color=colour, lw=2, label=name + cut_note(drawn))
    if term := _asymptote(inputs):
        heights = [height(evaluated(term, n)) for n in drawn.bounds]
        legend = label("asymptote ", term)
        ax.plot(sizes, heights, color=GREY if alone else colour, lw=1, ls="--", label=legend)


def _asymptote(inputs: Inputs) -> Formula | None:
    found = verdicts(inputs).remainder
    return found.term if found and found.relation in ("~", "Theta", "O") else None


def _sample_size(ax: Axes, size: SampleSize, colour: str) -> None:
    if size.n0 is not None and size.n0 <= LARGEST:
        is_short = size.n0 < 10**12
        sign = "=" if size.least and is_short else r"\approx"
        digits = f"{size.n0:,}".replace(",", r"\,") if is_short else f"10^{{{math.log10(size.n0):.2f}}}"
        point = float(size.n0), height(evaluated(size.eps))
        ax.plot(*point, "o", color=colour, mec="white", ms=8, zorder=3, label=f"$n_0 {sign} {digits}$")


def _level(ax: Axes, level: float, words: str) -> None:
    ax.axhline(level, color=GREY, lw=0.8, ls=":")
    ax.autoscale(axis="y")
    ax.annotate(
        words,
        (1, level),
        xycoords=("axes fraction", "data"),
        xytext=(-2, 3),
        textcoords="offset points",
        ha="right",
        color=GREY,
        fontsize="small",
    )


def shares(inputs: Inputs, span: object, ax: Axes | None) -> Figure:
    """The terms of log(2MK/δ), as parts of the whole."""
    refuse_symbolic(inputs)
    if not inputs.shares:
        raise InputError(
            f"with {inputs.kind} in place of K there is no numerator whose shares could be drawn"
        )
    drawn = curve(partial(at, inputs), spread(*(USUAL_SPAN if span is None else read_span(span))), stock())
    bounds = list(drawn.bounds.values())
    names = [label(document.math(SHARES[name])) for name, _ in bounds[0].shares]
    parts = zip(*map(_fractions, bounds), strict=True)

    ax = axes(ax)
    ax.stackplot(list(map(float, drawn.bounds)), *parts, labels=names, colors=COLOURS, alpha=0.8, lw=0)
    ax.set(xscale="log", ylabel="share of the numerator", ylim=(0, 1), xmargin=0)
    ax.set_xlabel(_SAMPLE_SIZE + cut_note(drawn))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    return finished(ax, inputs.given, reverse=True, loc="center left", bbox_to_anchor=(1, 0.5))


def _fractions(bound: Bound) -> list[float]:
    """Each share over the numerator. Either may lie beyond the range of floats."""
    top, scale = _scientific(bound.numerator or "1")
    shares = (_scientific(value) for _, value in bound.shares)
    return [
        mantissa / top * 10.0 ** max(exponent - scale, -99) if mantissa else 0
        for mantissa, exponent in shares
    ]


def _scientific(decimal: str) -> tuple[float, int]:
    mantissa, _, exponent = decimal.partition("e")
    return float(mantissa), int(exponent or 0)
