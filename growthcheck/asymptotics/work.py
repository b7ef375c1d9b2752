"""The ways in which the engine stops short, and the budget that makes sure it stops."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from growthcheck.formula.precision import cached_property
from growthcheck.formula.prose import Sentence, say
from growthcheck.formula.tree import Formula

T = TypeVar("T")

STEPS_PER_QUESTION = 150_000
STEPS_PER_CALL = 500_000
LONGEST_QUOTE = 60


class Undecided(Exception):
    """The engine is unable to go on. `place` is the innermost formula that it was working on."""

    def __init__(self, *why: str | Formula | Sentence) -> None:
        self.why = say(*why)
        self.place: Formula | None = None

    @property
    def reason(self) -> Sentence:
        if self.place is None or self.place.size > LONGEST_QUOTE:
            return self.why
        return say(self.why, ", in ", self.place)


class Unsteady(Undecided):
    """A sign was needed of something that may come arbitrarily near zero. Its envelope may still serve."""

    def __init__(self) -> None:
        super().__init__("an oscillating or bounded term has no settled sign")


class Open(Undecided):
    """A sign depends on the parameters, at a time when no case split is wanted."""

    def __init__(self) -> None:
        super().__init__("the parameters leave a sign open")


class Exhausted(Undecided):
    def __init__(self) -> None:
        super().__init__("the work limit was reached")


class Undefined(Undecided):
    """A formula provably has no real value for infinitely many n.

    The engine makes formulas of its own, so this is no more than a failure, unless a formula that the user
    wrote is among those `affected`. Only a `Prover` can tell, and only it turns this into a refusal.
    """

    affected: tuple[Formula, ...] = ()

    @property
    def cause(self) -> str:
        is_short = self.place is not None and self.place.size <= LONGEST_QUOTE
        return str(say(self.why, " in ", self.place) if self.place and is_short else self.why)


@contextmanager
def derived() -> Iterator[None]:
    """For a formula that stands in for another, and may lack a value where that one has it."""
    try:
        yield
    except Undefined as error:
        raise Undecided("a closed form does not apply, because of ", error.why) from None


@contextmanager
def attempt() -> Iterator[None]:
    """For a method that may fail, and leave the work that remains to the next."""
    try:
        yield
    except Exhausted:
        raise
    except Undecided:
        return


class Remembering:
    """A setting in which each piece of work is done once."""

    @cached_property
    def _found(self) -> dict[Hashable, Any]:
        return {}

    def once(self, rule: Callable[..., T], *args: Hashable) -> T:
        """rule(self, *args)."""
        if (key := (rule, args)) not in self._found:
            self._found[key] = rule(self, *args)
        found: T = self._found[key]
        return found


_LEFT: ContextVar[list[int] | None] = ContextVar("steps left", default=None)


def spend(steps: int) -> None:
    """Count work; a step is about one product of two terms."""
    left = _LEFT.get()
    if left is not None:
        left[0] -= steps
        if left[0] < 0:
            raise Exhausted


def steps_left() -> int:
    left = _LEFT.get()
    return STEPS_PER_CALL if left is None else left[0]


class allowance:
    """Allow this much work, out of what an enclosing allowance has left."""

    __slots__ = ("_granted", "_left", "_outer", "_token")

    def __init__(self, steps: int) -> None:
        self._granted = steps

    def __enter__(self) -> None:
        self._outer = _LEFT.get()
        if self._outer is not None:
            self._granted = min(self._granted, self._outer[0])
        self._left = [self._granted]
        self._token = _LEFT.set(self._left)

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        _LEFT.reset(self._token)
        if self._outer is not None:
            self._outer[0] -= self._granted - max(self._left[0], 0)
        if kind is RecursionError:
            raise Undecided("the formula is nested past the limit of the expansion") from None
