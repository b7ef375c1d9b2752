"""A text as links, with a schedule or without. A line that cannot be read spoils no other."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from growthcheck.certified.ladders import EXACT_BITS, ladder
from growthcheck.certified.work import LIMITS, Unable, Work
from growthcheck.checking import naming
from growthcheck.checking.answers import Refusal
from growthcheck.checking.clauses import NO_UPPER_END, Assertion, Discourse, Said, Side, Start
from growthcheck.checking.letters import model_letters, worst_model
from growthcheck.checking.lines import lines
from growthcheck.checking.links import CLAIM, INEQUALITIES, LEFT, RIGHT, Claim, Conditional, Link, any_model
from growthcheck.checking.naming import LARGEST_K, SAMPLE_SIZE, STANDING
from growthcheck.checking.relations import Predicate, of_either_sign, predicate, with_some_constant
from growthcheck.checking.rounding import read_decimal
from growthcheck.checking.setting import Setting
from growthcheck.checking.sides import Part, SideReader
from growthcheck.checking.wording import PROPERTIES
from growthcheck.errors import InputError
from growthcheck.formula.conditions import Domain, Span
from growthcheck.formula.prose import Sentence, listed, say
from growthcheck.formula.tree import INFINITY, MODEL, ONE, Formula, N, nodes, symbol
from growthcheck.language.names import refuse_infinity, require_variable
from growthcheck.language.pieces import brief
from growthcheck.language.subscripts import parts
from growthcheck.srm.penalties.record import EPS
from growthcheck.srm.reading import extended

MOST_LINKS = 200
LONGEST_SUBJECT = 14
STEPS_FOR_A_START = 10_000
_SPOKEN = {naming.BEST_MODEL: "the best m", naming.EXCESS_RISK: "the excess risk"}
_JOINTS = {"when": " when ", "iff": " iff ", "only": " only if "}


def read_claims(setting: Setting, text: object, discourse: Discourse | None = None) -> list[Claim | Refusal]:
    """The links of a text in order, with one refusal for each line that cannot be read."""
    if not isinstance(text, str):
        raise InputError(f"{CLAIM} must be text, such as 'log n = o(n)', not {type(text).__name__}")
    discourse = discourse or setting.new_discourse()
    said = [(line, _taken_apart(discourse, line)) for line in lines(text, CLAIM)]
    if not any(found for _, found in said):
        raise InputError(f"{CLAIM} states nothing that can be checked")
    if sum(_count(found) for _, found in said) > MOST_LINKS:
        raise InputError(f"{CLAIM} is too long: the limit is {MOST_LINKS} links")
    claims = [claim for line, found in said for claim in _read_line(setting, line, found)]
    if setting.schedule is None and all(isinstance(claim, Link) for claim in claims):
        _require_variable([claim for claim in claims if isinstance(claim, Link)])
    return claims


def as_written(setting: Setting, text: str) -> Iterator[tuple[str, list[str]]]:
    """Each line, with the words of each claim that `read_claims` finds in it."""
    discourse = setting.new_discourse()
    for line in lines(text, CLAIM):
        found = _taken_apart(discourse, line)
        is_refused = any(isinstance(claim, Refusal) for claim in _read_line(setting, line, found))
        if is_refused or isinstance(found, Refusal):
            yield line, [line]
        else:
            yield line, [" ".join(said.written for said in each.links) for each in found]


def _taken_apart(discourse: Discourse, line: str) -> list[Assertion] | Refusal:
    try:
        return discourse.assertions(line)
    except InputError as error:
        discourse.forget()
        return Refusal(str(error), brief(line))


def _count(found: list[Assertion] | Refusal) -> int:
    return (
        1
        if isinstance(found, Refusal)
        else sum(len(links) for each in found for links in (each.links, *each.alternatives))
    )


def _read_line(setting: Setting, line: str, found: list[Assertion] | Refusal) -> Sequence[Claim | Refusal]:
    try:
        return [found] if isinstance(found, Refusal) else [_Reader(setting).claim(each) for each in found]
    except InputError as error:
        return [Refusal(str(error), brief(line))]


def _require_variable(links: list[Link]) -> None:
    """Refuse a text whose letters are constants only because no variable was named."""
    outward = links[0].domain.variable.outward
    letters = frozenset(name for link in links for side in link.sides for name in outward(side).names)
    if not any(link.domain.free or link.domain.assumptions for link in links):
        require_variable(letters, links[0].domain, "the text holds")


class _Reader:
    """Reads the links of one assertion, which share their letters."""

    def __init__(self, setting: Setting) -> None:
        self.schedule, self.scope, self.variable = setting.schedule, setting.new_scope(), setting.variable
        self.sides = SideReader(self.schedule, self.scope)

    def claim(self, assertion: Assertion) -> Claim:
        links = [self._link(said) for said in assertion.links]
        alternatives = [
            [self._link(said, is_condition=True) for said in each] for each in assertion.alternatives
        ]
        domain = self._domain(
            [f for each in (links, *alternatives) for x in each for f in (*x.sides, x.approx or ONE)]
        )

        def for_the_engines(link: Link) -> Link:
            return replace(link.between(*map(self.variable.inward, link.sides)), domain=domain)

        if not alternatives:
            return for_the_engines(links[0])
        claimed, *each_way = (listed(link.reading for link in each) for each in (links, *alternatives))
        granted = listed(each_way, " or ")
        return Conditional(
            links=tuple(map(for_the_engines, links)),
            alternatives=tuple(tuple(map(for_the_engines, each)) for each in alternatives),
            is_sufficient=assertion.joint != "only",
            is_necessary=assertion.joint != "when",
            domain=domain,
            reading=Sentence(say(claimed, _JOINTS[assertion.joint], granted).parts, as_typed=True),
        )

    def _domain(self, sides: list[Formula]) -> Domain:
        if self.schedule is None:
            return self.scope.domain(sides)
        return extended(
            self.schedule, self.scope, frozenset(name for f in sides for name in f.names) - STANDING
        )

    def _link(self, said: Said, *, is_condition: bool = False) -> Link:
        left = self.sides.read(said.left if is_condition else self._as_subject(said), LEFT)
        right = Part() if said.relation in PROPERTIES else self.sides.read(said.right, RIGHT)
        if is_condition:
            self._check_condition(said, left, right)
        elif not said.left.before:
            self._check_subject(left)
        says, quantity = predicate(said, left, right), self._quantity(left)
        self._check_qualifiers(said)
        says = with_some_constant(says, said.constant, left) if said.constant else says
        link = Link(
            left=left.resolved,
            relation=says.relation,
            right=self._target(says),
            schedule=self.schedule,
            subject=say(_SPOKEN.get(left.resolved) or quantity or self._called(left)),
            quantity=quantity,
            is_negated=says.is_negated,
            is_informal=says.is_informal,
            tolerance=self._tolerance(said, left, right),
            approx=self._approx(left, right),
            written=(left.typed, says.right.typed),
        )
        self._check_values(link, says.right)
        link = link if said.is_uniform else self._at_worst_model(link, left.typed.names | right.typed.names)
        link = _about_models(link, said, is_largest=left.notation.is_uniform or right.notation.is_uniform)
        link = replace(link, start=self._start(said.start) if said.start and link.is_pointwise else None)
        words = [
            *["lim "] * (link.relation == "lim"),
            _SPOKEN.get(left.resolved) or quantity or left.shown,
            *says.words(),
            *self._scope(link, said),
        ]
        link = replace(link, reading=Sentence(tuple(words), as_typed=True))
        return link.at_bounds() if said.at_bounds else link

    def _at_worst_model(self, link: Link, typed: frozenset[str]) -> Link:
        """As in a report, a letter such as w is that of the worst model, unless the link speaks of m."""
        if self.schedule is None or MODEL.value not in link.names:
            return link
        varying = {name for name in typed if self.scope.resolve(symbol(name), CLAIM).holds(MODEL)}
        if not varying or not varying <= model_letters(self.schedule).keys():
            return link
        if (model := worst_model(self.schedule)) is None:
            raise InputError(
                f"{CLAIM}: {min(varying)} changes with the model, and the worst one has no plain formula; "
                f"write {min(varying)}_m for every model, or give the comparator m"
            )
        return link.between(*(f.at(MODEL, model) for f in link.sides))

    def _as_subject(self, said: Said) -> Side:
        """A lone t whose growth is spoken of is the penalty, even beside a parameter of that name."""
        letters = self.scope.lexicon.known - ({"t"} if said.relation not in INEQUALITIES else set())
        return (
            said.left._replace(text=naming.as_subject(said.left.text, letters))
            if self.schedule
            else said.left
        )

    def _target(self, says: Predicate) -> Formula:
        if says.relation == "≈":
            return read_decimal(says.right.notation.text)
        return of_either_sign(
            self.sides.roundable(says.right) if says.relation in ("->", "~") else says.right.resolved
        )

    def _check_subject(self, left: Part) -> None:
        f, known = (
            left.resolved,
            {*self.scope.lexicon.known, *self.scope.free, *self.scope.variables, *STANDING},
        )
        if f.op == "symbol" and f.value not in known:
            raise InputError(
                f"{CLAIM} is about {f.value}, which nothing defines; give it a formula with let (--let), "
                "or name it as the variable with var (--var)"
            )

    def _check_qualifiers(self, said: Said) -> None:
        if said.constant and said.constant in {*self.scope.lexicon.known, *self.scope.variables}:
            raise InputError(f"{CLAIM}: {said.constant} has a meaning; after 'for some' use a new letter")
        if said.is_uniform and self.schedule is None:
            raise InputError(f"{CLAIM} is about all models, and no schedule is given")
        for letter in said.uniform_in:
            meant = self.sides.formula("m_n" if letter == "m" else letter)
            if meant.value not in self.scope.free:
                raise InputError(f"{CLAIM}: {letter} is held fixed; to be uniform in it, name it with free")

    def _check_condition(self, said: Said, left: Part, right: Part) -> None:
        """A condition on the variable alone would be judged for large n, and its range be lost."""
        name, gap = self.variable.name, left.typed - right.typed
        if said.relation in (*INEQUALITIES, "=", "!=") and gap.names == {name} and not gap.is_free:
            if self.variable.is_whole:
                raise InputError(NO_UPPER_END.format(name))
            raise InputError(f"a link is about all small {name}, and takes no range")

    def _check_values(self, link: Link, right: Part) -> None:
        varying = {*self.scope.variables, *self.scope.free, *STANDING}
        if link.relation == "->" and (link.right.names & varying or right.typed.is_free):
            raise InputError(f"{CLAIM}: a limit is a constant; for a rate write ~ or = Θ(…)")
        refuse_infinity(link.left, CLAIM, self.variable.name)
        if link.relation != "->" or link.right not in (INFINITY, -INFINITY):
            refuse_infinity(link.right, CLAIM, self.variable.name)

    def _quantity(self, left: Part) -> str | None:
        """The name of a left side that is one of the schedule's quantities."""
        if self.schedule is None:
            return None
        keys = {parts(name)[0] for name in left.typed.names}
        if keys == {"delta"} and left.typed.op == "symbol":
            return "delta"
        names = [name for name in naming.QUANTITIES if name != "delta"]
        found = next((name for name in names if self.scope.meanings.get(name) == left.resolved), None)
        return found if found != "confidence" or keys in ({"delta"}, {"confidence"}) else None

    def _called(self, left: Part) -> Formula | str:
        is_short = left.typed.size <= LONGEST_SUBJECT and not left.typed.is_free
        return self.variable.shielded(left.typed) if is_short else "the left side"

    def _start(self, start: Start) -> int:
        first = self.sides.formula(start.text)
        if not (first.names or first.is_free or INFINITY in nodes(first)):
            span = Span(N.value, first, whole=True, has_low=not start.is_strict)
            with suppress(Unable, *LIMITS):
                if (rungs := ladder(span, Work(STEPS_FOR_A_START))) and rungs.start >= 1:
                    return rungs.start
        written = brief(start.text.strip())
        raise InputError(f"a range starts at a number from 1 to 2^{EXACT_BITS}, not at '{written}'")

    def _tolerance(self, said: Said, left: Part, right: Part) -> Formula | None:
        """The eps of which n0 is the sample size."""
        if self.schedule is None or not (left.resolved - right.resolved).holds(SAMPLE_SIZE):
            return None
        written = (said.tolerance, left.notation.tolerance, right.notation.tolerance)
        stated = {self.sides.formula(text) for text in written if text}
        if not stated and EPS.value in self.scope.meanings and self.schedule.record.variable != EPS:
            stated = {self.scope.meanings[EPS.value]}
        if len(stated) != 1:
            raise InputError(
                "n0 is the sample size for one eps; write 'n0(0.1) = …' or 'n0 = … for eps = 0.1'"
            )
        return stated.pop()

    def _approx(self, left: Part, right: Part) -> Formula | None:
        """The approximation error for which a model is the best."""
        if naming.OF_BALANCE.isdisjoint(left.resolved.names | right.resolved.names):
            return None
        if "approx" not in self.scope.lexicon.defined:
            raise InputError(
                "the best model needs an approximation error; define it as in --let 'approx=m^-2'"
            )
        return self.sides.formula("approx")

    def _scope(self, link: Link, said: Said) -> list[str | Formula]:
        """The words for where a link is meant."""
        words: list[str | Formula] = []
        if link.start is not None:
            words += [" for all ", symbol(self.variable.name), *[f" ≥ {link.start}"] * (link.start > 1)]
        if link.tolerance:
            words += [" for ", EPS, " = ", link.tolerance]
        return words + [" with every bound attained"] * said.at_bounds


def _about_models(link: Link, said: Said, *, is_largest: bool) -> Link:
    """Without a comparator, a comparison that holds m is about every model."""
    if (schedule := link.schedule) is None:
        return link
    if schedule.comparator and (is_largest or said.is_uniform):
        raise InputError(f"{CLAIM} is about all models, and the schedule about a comparator; leave m out")
    if MODEL.value not in link.names:
        return link
    if is_largest or not link.is_pointwise or schedule.M is None:
        raise InputError(f"{CLAIM} cannot depend on m; give the comparator m, and write m or m_n for it")
    model = any_model(schedule.M)
    sides = (f.at(LARGEST_K, schedule.complexity or ONE).at(MODEL, model) for f in link.sides)
    return replace(link.between(*sides), schedule=replace(schedule, comparator=model))
