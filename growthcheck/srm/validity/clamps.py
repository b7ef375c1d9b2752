"""Inputs that are cut back to their ranges, wherever they are named."""

from collections.abc import Sequence
from dataclasses import replace

from growthcheck.asymptotics import FAST, Premise, choices, ends, explicit
from growthcheck.formula.tree import MODEL, ONE, Formula, replaced, substitute
from growthcheck.srm.inputs import Inputs
from growthcheck.srm.slots import COMPARATOR, Slot


class Clamps:
    """`typed` holds the inputs with their bounds not yet written out, so that each is found in the others."""

    def __init__(self, inputs: Inputs, beside: Sequence[Formula], premises: Sequence[Premise]) -> None:
        self.inputs, self.typed, self.beside, self.premises = inputs, inputs.filled, list(beside), premises

    @property
    def valid(self) -> Inputs:
        """The inputs as they stand, written out."""
        written = {slot: explicit(f) for slot, f in self.typed.items()}
        return replace(self.inputs, comparator=None).refilled(written)

    def clamp(self, slot: Slot, clamped: Formula) -> list[Formula]:
        """Change an input wherever it is named. Returns formulas of which a witness needs one to be valid.

        If the input's choices occur nowhere else, other choices would give the clamped sequence, provided
        that some are valid. Otherwise only the choices that need no clamping are.
        """
        old = self.typed.pop(slot)
        changes = [(old, clamped)] if old.is_free else []
        if changes and slot is self.inputs.record and (m := self.typed.get(COMPARATOR)):
            changes.append((old.at(MODEL, m), clamped.at(MODEL, m)))

        def changed(f: Formula, new: Formula | None = None) -> Formula:
            for before, after in changes:
                f = replaced(f, before, new or after)
            return f

        written = explicit(old)
        others = [explicit(changed(f, ONE)) for f in (*self.typed.values(), *self.beside)]
        assumed = [f for premise in self.premises for f in premise.formulas]
        own = sorted(set(choices(written)) - set(choices(*others, *assumed)))
        self.typed = {other: changed(f) for other, f in self.typed.items()} | {slot: clamped}
        self.beside = list(map(changed, self.beside))
        return list(dict.fromkeys(substitute(written, end) for end in ends(own, 1 / FAST)))
