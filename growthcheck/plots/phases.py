"""The phase diagram: the regions of the parameters, each labelled with the rate of the remainder."""

from collections.abc import Iterable, Mapping
from itertools import cycle

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from growthcheck.answers.floats import evaluated
from growthcheck.errors import InputError
from growthcheck.formula.conditions import ALWAYS, Comparison, Condition
from growthcheck.formula.notation import within
from growthcheck.formula.tree import ONE, ZERO, call, symbol
from growthcheck.plots.canvas import COLOURS, axes, finished, label
from growthcheck.plots.plane import Grid, Values, covered, depth, innermost, traced
from growthcheck.plots.ranges import read_range
from growthcheck.present.document import Part, math
from growthcheck.srm.answers.report import Report, vanishing
from growthcheck.srm.sampling import LARGEST

_POINTS = 400
_FILLS = {"yes": "#cfe5f3", "no": "#f9dcc4"}
_OPEN, _OUTSIDE = "#f3efc0", "#e8e8e8"
_SLIVER = 0.01
Region = tuple[Comparison, ...]


def phases(report: Report, ranges: Mapping[str, tuple[float, float]], ax: Axes | None) -> Figure:
    names = _axis_names(report, ranges)
    spans = [_axis(name, ranges[name] if name in ranges else _span(report, name)) for name in names]
    # The two axes are out of step, so that no row of points lies on a boundary such as a = b.
    x, y = np.meshgrid(np.linspace(*spans[0], _POINTS), np.linspace(*(*spans, (0, 1))[1], _POINTS + 1))
    grid = dict(zip(names, (x, y), strict=False))
    drawable = tuple(c for c in report.domain.assumptions if c.names <= grid.keys())
    signs = tuple(Comparison(symbol(name), ">=", ZERO) for name in names if name not in report.domain.real)
    allowed = (*drawable, *signs)

    ax = axes(ax, height=5.6 if names[1:] else 2.6)
    areas: dict[str, Artist] = {}
    curves: list[Artist] = []
    colours = cycle(("black", *COLOURS))
    for case in report.cases:
        regions = (case.region or ALWAYS).regions
        thin = tuple(region for region in regions if any(c.relation == "=" for c in region))
        area = _depth((r for r in regions if r not in thin), allowed, grid)
        if (area > 0).any():
            areas[vanishing(case).word] = _area(ax, case, x, y, area)
        elif (near := covered(_within(thin, allowed), grid)).any():
            paths = [path for region in _within(thin, allowed).regions for path in traced(region, grid, x, y)]
            curves.append(_curve(ax, case, paths, np.column_stack([x[near], y[near]]), next(colours)))
    outside = -_depth(report.valid_region.regions, allowed, grid)
    if (outside[1:-1, 1:-1] > 0).mean() > _SLIVER:
        ax.contourf(x, y, outside, levels=[0, np.inf], colors=[_OUTSIDE], zorder=0)
        areas["outside"] = Patch(facecolor=_OUTSIDE, label="invalid, or assumed away")
    ax.set(xlim=spans[0], ylim=(y.min(), y.max()), xlabel=label(symbol(names[0])))
    if names[1:]:
        ax.set_ylabel(label(symbol(names[1])))
    else:
        ax.set_yticks([])
    keys, below = [*areas.values(), *curves], (0.5, -0.11 if names[1:] else -0.35)
    return finished(ax, report.given, handles=keys, loc="upper center", bbox_to_anchor=below, ncols=2)


def _comparisons(report: Report) -> list[Comparison]:
    return [c for case in report.cases for region in (case.region or ALWAYS).regions for c in region]


def _axis_names(report: Report, ranges: Mapping[str, object]) -> list[str]:
    """The parameters that decide the case, and as many others as make two."""
    parameters = report.domain.parameters
    if not parameters or report.vanishes is None:
        raise InputError("a phase diagram needs a schedule with M, K and a parameter, such as M = exp(n^a)")
    if not report.cases:
        raise InputError(f"there are no regions to draw. {' '.join(report.notes)}")
    if not isinstance(ranges, Mapping):
        raise InputError("ranges must map each name to its axis, as in {'a': (0, 2)}")
    for name in ranges:
        if name not in parameters:
            raise InputError(f"ranges: {name} is no parameter; those are {', '.join(parameters)}")
    deciding = sorted({name for c in _comparisons(report) for name in c.names})
    names = list(dict.fromkeys([*ranges, *deciding]))
    if len(names) > 2:
        raise InputError(
            f"a phase diagram has two axes, but the cases turn on {', '.join(names)}; fix the others with let"
        )
    return [*names, *(name for name in parameters if name not in names)][:2]


def _axis(name: str, span: object) -> tuple[float, float]:
    if (ends := read_range(span)) is None:
        raise InputError(
            f"the axis of {name} needs a lower and a higher number within ±{LARGEST:g}, such as (0, 2); "
            "set it with ranges in plot_phases, or with assume"
        )
    return ends


def _span(report: Report, name: str) -> tuple[float, float]:
    """What is assumed of a parameter, or else twice as far as the largest constant that it meets."""
    sides = (side for c in _comparisons(report) if name in c.names for side in (c.left, c.right))
    reach = 2 * (max((abs(evaluated(side) or 0) for side in sides if not side.names), default=0) or 1)
    low, high = -reach if name in report.domain.real else 0, None
    for c in report.domain.assumptions:
        smaller, larger = (c.left, c.right) if "<" in c.relation else (c.right, c.left)
        if "<" in c.relation or ">" in c.relation:
            low = evaluated(smaller) or 0 if larger == symbol(name) and not smaller.names else low
            high = evaluated(larger) if smaller == symbol(name) and not larger.names else high
    low = -reach if low < -LARGEST else low
    high = max(reach, 2 * low) if high is None or high > LARGEST else high
    return low if low < high else high - reach, high


def _within(regions: Iterable[Region], allowed: Region) -> Condition:
    return Condition(tuple((*region, *allowed) for region in regions))


def _depth(regions: Iterable[Region], allowed: Region, grid: Grid) -> Values:
    condition = _within(regions, allowed)
    return depth(condition, covered(condition, grid), grid)


def _rate(case: Report) -> Part:
    found = case.remainder
    if found is None or found.scale is None or found.relation == "log~":
        return vanishing(case).word
    if found.scale == ONE and found.relation == "~" and found.term:
        return math(case.remainder_letter, "→", found.term)
    return call("Theta" if found.relation == "~" else found.relation, found.scale)


def _area(ax: Axes, case: Report, x: Values, y: Values, area: Values) -> Patch:
    fill = _FILLS.get(str(case.vanishes), _OPEN)
    ax.contourf(x, y, area, levels=[0, np.inf], colors=[fill])
    if (area < 0).any():
        ax.contour(x, y, area, levels=[0], colors="white", linewidths=1.5)
    centre = innermost(area > 0)
    with within(case.domain):
        ax.text(x[centre], y[centre], label(_rate(case)), ha="center", va="center", fontsize="large")
    return Patch(facecolor=fill, label=f"remainder {vanishing(case).word}")


def _curve(ax: Axes, case: Report, paths: list[Values], near: Values, colour: str) -> Line2D:
    """A case that holds only on a boundary, or at a point. Without a path, the points `near` it serve."""
    with within(case.domain):
        legend = label(case.region, ":  ", _rate(case))
    if len(near) < 20:
        return ax.plot(*near.mean(axis=0), "o", color=colour, zorder=3, label=legend)[0]
    for path in paths:
        ax.plot(*path.T, color=colour, lw=2, solid_capstyle="butt")
    if not paths:
        ax.plot(*near.T, "s", ms=1, color=colour, rasterized=True)
    return Line2D([], [], color=colour, lw=2, label=legend)
