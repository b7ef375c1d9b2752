"""What a penalty consists of, and the parts that several share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from growthcheck.errors import InputError
from growthcheck.formula.prose import Sentence
from growthcheck.formula.tree import MODEL, ONE, Formula, N, log, sqrt, symbol
from growthcheck.language.subscripts import parts
from growthcheck.srm.slots import Slot

EPS, ETA = symbol("eps"), symbol("eta")


@dataclass(frozen=True, kw_only=True, eq=False)
class Penalty(Slot):
    """An input that measures a model, and the b with P(sup |Pₙℓ − R| > b) ≤ η that follows from it.

    b must not fall as the input rises, nor rise with η, unless `trend` is 0. Then nothing is taken for
    granted. The input may hold one `variable` of its own: EPS, a radius in (0, 1] that is optimised unless
    `let` fixes it, or ETA, which stands for η.
    """

    field: str = "complexity"
    formula: Callable[[Formula, Formula], Formula]  # b, from the input and η
    method: str
    hypotheses: str
    argument: Sentence | str = "The penalty"  # why b is one, as the first line of a proof says it
    variable: Formula | None = None
    is_count: bool = False  # whether b is hoeffding(log_search(input, η)), and so has a numerator
    saturates: bool = False  # whether b stays finite however large the input is


def hoeffding(numerator: Formula) -> Formula:
    """The t at which exp(−2nt²) is exp(−numerator)."""
    return sqrt(numerator / (2 * N))


def log_search(K: Formula, eta: Formula) -> Formula:
    """The numerator log(2K/η)."""
    return log(2 * K / eta)


def refuse_bare_M(keyword: str, typed: Formula, lets: Mapping[str, Formula]) -> None:
    """Books write M for a bound on the loss, directly or by way of a definition."""
    pending, unread = list(typed.names), dict(lets)
    while pending:
        name = pending.pop()
        if name == "M":
            raise InputError(
                f"{keyword}: M is the number of models here, though books often use it for a bound on the "
                "loss. Write M_n for the number of models, or another letter, such as B, for the bound"
            )
        pending += unread.pop(parts(name)[0], ONE).names


def refuse_m_for_n(keyword: str, f: Formula) -> None:
    if f.holds(MODEL) and not f.holds(N):
        raise InputError(
            f"{keyword} holds m but no n. Here m is the number of a model and n is the sample size; "
            "if your source calls the sample size m, write n for it"
        )
