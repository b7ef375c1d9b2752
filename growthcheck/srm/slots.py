"""The inputs of a schedule, one record each. Nothing here loads an engine, since `--help` reads it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from growthcheck.formula.prose import Given
from growthcheck.formula.tree import INFINITY, ONE, ZERO, Formula
from growthcheck.language.subscripts import parts

INDICES = "(n|m|nm|mn|nmn)?"
"""What may follow the name on a left side, once brackets and commas are gone."""
CLASS = f"([CFGHL]{INDICES})"
"""A model on a left side, such as H_m."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Slot:
    """One input: how it is given, read, checked and shown."""

    keyword: str  # in Python and in exercise files; the option is its hyphenated form
    field: str  # of `Inputs`
    help: str = ""
    flag: str = ""  # a short option
    letter: str = ""  # in reports, after the `label`
    label: str = ""
    title: str = ""  # in messages, if the keyword will not do
    left_sides: str = ""  # a pattern for the skeleton of a left side
    upper_sides: str = ""  # the same for those that may only be bounded from above
    counted: str = ""  # a pattern for the noun that may follow its value
    name: str = ""  # by which other formulas refer to it, if they can
    if_absent: str = ""  # what to say when they do, and it is not given
    instead_of_m: str = ""  # for an input that cannot depend on m: the way out
    least: Formula = ZERO
    most: Formula = INFINITY
    is_open: bool = False  # whether the ends of the range are excluded
    way_out: str = ""  # for a value outside the range
    trend: int = 1  # 1 if the penalty rises with it, −1 if it falls, 0 if it may do either
    # Each gets the keyword and a formula, and raises InputError: as typed, with the lets; then resolved.
    check_typed: Callable[[str, Formula, Mapping[str, Formula]], None] | None = None
    check: Callable[[str, Formula], None] | None = None

    def is_left_free(self, given: Given) -> bool:
        """Whether the input is given as its own name, which is how `free` is read too."""
        if not (self.name and given.relation == "=" and given.formula.op == "symbol"):
            return False
        key, arguments = parts(given.formula.value)
        return key in (self.name, self.keyword) and (arguments in ((), ("n",)) or not self.instead_of_m)


MODELS = Slot(
    keyword="M",
    field="M",
    help="The number of models, in n.",
    letter="M_n",
    left_sides=r"#?Mn?|\|Mn?\|",
    counted="models?",
    name="M",
    if_absent="is the number of models, which is not given",
    instead_of_m="write m_n for the comparator",
    least=ONE,
)
COMPARATOR = Slot(
    keyword="m",
    field="comparator",
    help="The comparator, in n. Without it: the worst model.",
    letter="m_n",
    title="the comparator m",
    left_sides="mn?",
    name="m_n",
    if_absent="is the comparator, and none is given; give m, or write m for the number of the model",
    instead_of_m="write the comparator in n",
    least=ONE,
    trend=0,
)
DELTA = Slot(
    keyword="delta",
    field="delta",
    help="The failure probability, in n, or 'fixed'.",
    flag="-d",
    letter="delta_n",
    title="delta (δ)",
    left_sides="deltan?",
    name="delta",
    instead_of_m="use weights to vary it by model",
    most=ONE,
    is_open=True,
    way_out="it is the probability of failure, such as 0.05, 5% or 1/n",
    trend=-1,
)
WEIGHTS = Slot(
    keyword="weights",
    field="weights",
    help="w(m): model m gets w(m)*delta in place of delta/M.",
    letter="w_m",
    left_sides=f"(weights|w){INDICES}",
    most=ONE,
    is_open=True,
    trend=-1,
)
RADIUS = Slot(keyword="eps", field="eps", is_open=True, trend=0)
"""The radius of a cover, which has no option: `let` fixes it."""
APPROXIMATION = Slot(
    keyword="approx", field="", label="approximation error", letter="A_m", left_sides=f"(A|approx){INDICES}"
)
"""The argument of `balance`."""
