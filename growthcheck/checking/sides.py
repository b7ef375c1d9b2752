"""One side of a link, from its text to a formula with every name resolved."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from growthcheck.checking import naming
from growthcheck.checking.clauses import Side, check_variable
from growthcheck.checking.links import CLAIM, RIGHT
from growthcheck.checking.rounding import as_figures, decimal, with_decimals
from growthcheck.errors import InputError
from growthcheck.formula.tree import MODEL, NATURALS, TWO, ZERO, Formula, substitute, symbol, transform
from growthcheck.language.names import Scope, read_variable
from growthcheck.language.pieces import brief
from growthcheck.language.reader import read_text
from growthcheck.language.subscripts import COMPARATOR, parts
from growthcheck.srm import slots
from growthcheck.srm.inputs import Inputs
from growthcheck.srm.penalties import FINITE

_SEARCH = Counter((TWO, symbol("M"), symbol("K"), 1 / symbol("delta")))


class Part(NamedTuple):
    """A side as it was `typed`, as it is `shown` with its decimals, and as it is `resolved`."""

    typed: Formula = ZERO
    shown: Formula = ZERO
    resolved: Formula = ZERO
    notation: naming.Spelled = naming.Spelled("")
    is_limit: bool = False


@dataclass(frozen=True)
class SideReader:
    schedule: Inputs | None
    scope: Scope

    def read(self, side: Side, label: str) -> Part:
        """`label` is the source in the tags of the side's O-terms."""
        text, variable = naming.without_limit(side.text)
        if variable:
            check_variable(read_variable(variable), self.scope.variable)
        notation = self._notation(naming.in_figures(text))
        typed = read_text(side.before + notation.text, CLAIM, self.scope.lexicon, len(side.before))
        shown = self._shown(typed, notation.text)
        return Part(typed, shown, self._resolved(typed, label), notation, variable is not None)

    def formula(self, text: str) -> Formula:
        """A formula that stands beside the sides, such as the start of a range."""
        return self.scope.resolve(read_text(text, CLAIM, self.scope.lexicon), CLAIM)

    def roundable(self, right: Part) -> Formula:
        """A right side with its decimals kept apart."""
        typed = with_decimals(right.notation.text, CLAIM, self.scope.lexicon, decimal)
        return self._resolved(typed, RIGHT) if typed else right.resolved

    def _notation(self, text: str) -> naming.Spelled:
        """Refuses notation that is about another δ or another model than the schedule is."""
        if (schedule := self.schedule) is None:
            if (name := naming.names_a_quantity(text)) and name not in self.scope.lexicon.known:
                raise _needs_schedule(name)
            return naming.Spelled(text)
        notation = naming.spelled(text)
        if any(self.formula(level) != schedule.delta for level in notation.levels):
            raise InputError(
                f"{CLAIM} names a δ that is not the schedule's; give that one as delta, or write δ"
            )
        if notation.at_comparator and schedule.comparator is None:
            raise InputError(f"{CLAIM}: m_n {slots.COMPARATOR.if_absent}")
        return notation

    def _shown(self, typed: Formula, text: str) -> Formula:
        with suppress(InputError):
            typed = with_decimals(text, CLAIM, self.scope.lexicon, as_figures) or typed
        letters = {"penalty": symbol("t")} if self.scope.meanings.get("t") == naming.PENALTY else {}
        return substitute(typed, letters)

    def _resolved(self, typed: Formula, label: str) -> Formula:
        if (schedule := self.schedule) is None:
            declared = self.scope.lexicon.known
            for letter in sorted(typed.names & naming.PRINTED.keys() - declared):
                raise _needs_schedule(letter)
            return self.scope.resolve(typed, CLAIM, label)
        has_name = self.scope.meanings.get("numerator") == naming.NUMERATOR
        if has_name and schedule.kind == FINITE.keyword and not schedule.weights:
            typed = transform(typed, lambda f: symbol("numerator") if _is_numerator(f) else f)
        f = self.scope.resolve(typed, CLAIM, label)
        for own in sorted({parts(name)[0] for name in f.names} & schedule.variables - NATURALS):
            raise InputError(f"{CLAIM} cannot depend on {own}")
        return f.at(MODEL, schedule.comparator) if schedule.comparator else f


def _needs_schedule(name: str) -> InputError:
    return InputError(
        f"{CLAIM}: '{brief(name)}' names a quantity of a schedule, and none is given; give M, K and delta"
    )


def _is_numerator(f: Formula) -> bool:
    """Whether a typed formula is log(2MK/δ), with indices that any schedule allows."""
    if f.op != "log" or f.args[0].op != "mul" or any(COMPARATOR in parts(name)[1] for name in f.names):
        return False
    return Counter(substitute(f.args[0], {name: symbol(parts(name)[0]) for name in f.names}).args) == _SEARCH
