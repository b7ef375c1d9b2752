"""What a text may take for granted: a schedule with the names of its quantities, or only some letters."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Self

from growthcheck.answers.letters import own_letter, taken_letters
from growthcheck.checking.clauses import Discourse
from growthcheck.checking.letters import model_letters
from growthcheck.checking.naming import BALANCED, LARGEST_K, NUMERATOR, PENALTY, PRINTED, SAMPLE_SIZE
from growthcheck.errors import InputError
from growthcheck.formula.prose import Given
from growthcheck.formula.tree import MODEL, N
from growthcheck.formula.variables import SAMPLE_SIZE as IN_N
from growthcheck.formula.variables import Variable
from growthcheck.language.names import Scope, bare_scope
from growthcheck.srm.inputs import SLOTS, Inputs
from growthcheck.srm.penalties import FINITE
from growthcheck.srm.reading import later_scope, read_inputs


@dataclass(frozen=True)
class Setting:
    """Each link is judged alone, and so gets a `new_scope`. `given` is what the answer echoes."""

    schedule: Inputs | None
    new_scope: Callable[[], Scope]
    given: tuple[Given, ...]
    variable: Variable = IN_N

    @property
    def has_free_letters(self) -> bool:
        return bool(self.new_scope().free or (self.schedule and self.schedule.domain.free))

    def new_discourse(self) -> Discourse:
        return Discourse(self.variable, has_free_letters=self.has_free_letters)

    @classmethod
    def of(cls, schedule: Inputs) -> Self:
        return cls(schedule, partial(_scope_beside, schedule), schedule.given)

    @classmethod
    def bare(cls, let: object = None, assume: object = None, var: object = None, free: object = None) -> Self:
        scope = bare_scope(let, assume, var, free)
        scope.resolve_lets()
        return cls(None, partial(bare_scope, let, assume, var, free), scope.lets, scope.variable)

    @classmethod
    def given_by(cls, keywords: Mapping[str, object], var: object = None) -> Self:
        """With a schedule, unless the keywords hold none of its inputs."""
        if all(keywords.get(keyword) is None for keyword in SLOTS):
            return cls.bare(keywords.get("let"), keywords.get("assume"), var, keywords.get("free"))
        if var is not None:
            raise InputError("--var cannot go with a schedule, whose variable is n")
        return cls.of(read_inputs(**keywords))


def _scope_beside(schedule: Inputs) -> Scope:
    """The schedule's scope, with the names of its quantities where the user has not taken those."""
    scope, taken = later_scope(schedule), taken_letters(schedule.given, schedule.domain)
    words = {
        "numerator": NUMERATOR,
        "ratio": NUMERATOR / N,
        "penalty": PENALTY,
        "remainder": 2 * PENALTY,
        "confidence": 1 - schedule.delta,
        "n_0": SAMPLE_SIZE,
        **BALANCED,
    }
    meanings = {word: meaning for word, meaning in words.items() if word not in taken}
    meanings |= {own_letter(letter, taken).value: words[word] for letter, word in PRINTED.items()}
    meanings |= model_letters(schedule)
    scope.lexicon = scope.lexicon._replace(known=scope.lexicon.known.union(meanings))
    if schedule.kind == FINITE.keyword and schedule.comparator is None and scope.meanings["K"].holds(MODEL):
        meanings["K"] = LARGEST_K
    scope.meanings.update(meanings)
    return scope
