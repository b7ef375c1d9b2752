"""What the answers about a schedule share: their inputs go by the letters of the theory."""

from growthcheck.answers.base import Answer
from growthcheck.answers.echo import equation
from growthcheck.answers.letters import own_letter
from growthcheck.formula.prose import Given
from growthcheck.formula.tree import symbol
from growthcheck.present.document import Line, joined, line, math
from growthcheck.srm.inputs import SLOTS
from growthcheck.srm.slots import APPROXIMATION

_SHOWN = {slot.keyword: slot for slot in (*SLOTS.values(), APPROXIMATION)}


class ScheduleAnswer(Answer):
    @staticmethod
    def as_read(given: Given, taken: frozenset[str]) -> Line:
        if given.formula.op == "fixed":
            return line(math("δ"), " fixed in ", math("(0, 1)"))
        if (slot := _SHOWN.get(given.name)) is None:
            return Answer.as_read(given, taken)
        if slot.is_left_free(given):
            return line(symbol(slot.letter), " free")
        # An input that formulas can name, as M_n does, is what they mean by that name.
        letter = own_letter(slot.letter, taken).value if slot.label else slot.letter
        return joined(" ", (slot.label, equation(letter, given)))
