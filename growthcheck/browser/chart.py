"""The remainder against n, as certified points for the page to draw, and as a table."""

import json
import math
from collections.abc import Generator
from contextlib import suppress
from functools import partial
from html import escape

from growthcheck.browser.faults import plainly
from growthcheck.errors import InputError
from growthcheck.present import html
from growthcheck.present.html import element
from growthcheck.srm.answers.bound import Bound
from growthcheck.srm.answers.report import Report
from growthcheck.srm.questions.evaluation import at
from growthcheck.srm.sampling import height, refinements, span_around, spread, stock
from growthcheck.srm.validity.given_n import refuse_symbolic

POINTS = 29
_CAPTION = (
    "Each dot is a certified upper bound on the remainder, and the line only joins the dots. "
    "Above the dashed level 1 the bound says nothing. Both axes are logarithmic."
)


def chart(report: Report) -> Generator[dict[str, str], None, str]:
    """The chart in HTML, or why there is none. Yields nothing new after each point, so it can be dropped."""
    inputs = report.source
    try:
        inputs.refuse_free("a chart", "give formulas in place of the free letters")
        refuse_symbolic(inputs)
    except InputError as error:
        return _absent(str(error))
    sizes = spread(*span_around([report.useful_from]), POINTS)
    bounds: list[Bound] = []
    with suppress(InputError):
        for curve in refinements(partial(at, inputs), sizes, stock()):
            bounds = list(curve.bounds.values())
            yield {}
    drawn = [bound for bound in bounds if not math.isnan(height(bound.remainder))]
    if not drawn:
        return _absent("no value within its range could be certified")
    return _figure(drawn, sizes)


def _absent(reason: str) -> str:
    return element("p", escape(f"There is no chart: {plainly(reason)}."), "aside")


def _figure(bounds: list[Bound], sizes: list[int]) -> str:
    heights = {bound.n: height(bound.remainder) for bound in bounds}
    points = json.dumps([list(map(float, sizes)), list(map(heights.get, sizes))])
    label = f"The remainder at {len(bounds)} sample sizes. The table below has the numbers."
    plot = element("div", "", "plot", role="img", aria_label=label, data_points=points)
    gaps = " There is no dot where no value in range was certified within the work limit." * (
        len(bounds) < len(sizes)
    )
    table = element("summary", "The points as a table") + html.page(Bound.joint_page(bounds, steps=False))
    return (
        element("h3", "The remainder against the sample size")
        + element("figure", [plot, element("figcaption", _CAPTION + gaps, "aside")])
        + element("details", table)
    )
