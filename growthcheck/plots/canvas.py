"""What all plots share: the figure, the colours, and labels with formulas in them."""

import io
import re
from collections.abc import Iterable
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from growthcheck.answers.letters import taken_letters
from growthcheck.formula.conditions import Domain
from growthcheck.formula.prose import Given
from growthcheck.present.document import Math, Part, Quoted, joined, line
from growthcheck.present.latex import mathematics
from growthcheck.srm.answers.base import ScheduleAnswer
from growthcheck.srm.sampling import Curve

# Okabe and Ito's colours, which stay apart for colour-blind readers.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
GREY = "#555555"

# Where Matplotlib's dialect differs from LaTeX.
_MATHTEXT = {"le": r"\leq", "ge": r"\geq", "ne": r"\neq", "lvert": "|", "rvert": "|", "mathopen{}": ""}
_COMMANDS = re.compile(r"\\(mathopen\{\}|[a-z]+)")


class Picture(Figure):
    """A figure that a notebook shows even if pyplot has never been loaded."""

    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format="png")
        return image.getvalue()


def axes(given: Axes | None, height: float = 4.2) -> Axes:
    if given is not None:
        return given
    ax = Picture(figsize=(7, height), layout="constrained").add_subplot()
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def finished(ax: Axes, given: Iterable[Given], **legend: Any) -> Figure:
    """The figure, with its legend and with the inputs above it, three or four to a row."""
    inputs = list(given)
    step = 4 if len(inputs) <= 4 else 3
    rows = (inputs_label(inputs[i : i + step], inputs) for i in range(0, len(inputs), step))
    ax.set_title("\n".join(rows), fontsize="medium")
    ax.legend(frameon=False, **legend)
    return ax.figure.figure


def label(*parts: Part) -> str:
    """Words and formulas for Matplotlib, in which only the formulas are mathematics."""
    return "".join(map(_inline, line(*parts)))


def _inline(part: str | Math | Quoted) -> str:
    if isinstance(part, Math):
        spelled = _COMMANDS.sub(lambda m: _MATHTEXT.get(m[1], m[0]), mathematics(part, flat=True))
        return f"${spelled}$"
    return (part.text if isinstance(part, Quoted) else part).replace("$", r"\$")


def cut_note(curve: Curve) -> str:
    return f" (cut at {max(curve.bounds):,.6g} by the work limit)" if curve.is_cut else ""


def inputs_label(given: Iterable[Given], among: Iterable[Given]) -> str:
    """Some inputs, under letters that none of a schedule's inputs uses."""
    taken = taken_letters(among, Domain())
    return label(joined(",   ", (ScheduleAnswer.as_read(each, taken) for each in given)))
