"""The variable of a question, which the engines always see as n."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Variable:
    """A letter that tends to infinity through the whole numbers, or to 0 through the positive reals."""

    name: str
    tends_to_zero: bool = False

    @property
    def is_whole(self) -> bool:
        return not self.tends_to_zero


SAMPLE_SIZE = Variable("n")
