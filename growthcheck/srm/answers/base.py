"""What the answers about a schedule share: their inputs go by the letters of the theory."""

from growthcheck.answers.base import Answer
from growthcheck.answers.echo import equation
from growthcheck.formula.prose import Given
from growthcheck.formula.tree import symbol
from growthcheck.present.document import Line, joined, line, math
from growthcheck.srm.inputs import SLOTS
from growthcheck.srm.slots import APPROXIMATION

_SHOWN = {slot.keyword: slot for slot in (*SLOTS.values(), APPROXIMATION)}


class ScheduleAnswer(Answer):
    @staticmethod
    def as_read(given: Given) -> Line:
        if given.formula.op == "fixed":
            return line(math("δ"), " fixed in ", math("(0, 1)"))
        slot = _SHOWN.get(given.name)
        if slot and slot.is_left_free(given):
            return line(symbol(slot.letter), " free")
        return joined(" ", (slot.label, equation(slot.letter, given))) if slot else Answer.as_read(given)
