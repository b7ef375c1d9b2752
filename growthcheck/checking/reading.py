"""A text as links: its sides read as formulas, and their names resolved with a schedule or without."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, Self

from growthcheck.answers.letters import own_letter, taken_letters
from growthcheck.certified.ladders import EXACT_BITS, ladder
from growthcheck.certified.work import LIMITS, Unable, Work
from growthcheck.checking import naming
from growthcheck.checking.answers import Refusal
from growthcheck.checking.clauses import Assertion, Discourse, Said, Side, Start
from growthcheck.checking.lines import lines
from growthcheck.checking.links import INEQUALITIES, LEFT, RIGHT, Conditional, Link
from growthcheck.checking.naming import LARGEST_K, NUMERATOR, PENALTY, SAMPLE_SIZE, STANDING
from growthcheck.checking.rounding import is_decimal, read_decimal, with_decimals
from growthcheck.checking.wording import PROPERTIES
from growthcheck.errors import InputError
from growthcheck.formula.conditions import Domain, Span
from growthcheck.formula.prose import Given, Sentence, say
from growthcheck.formula.tree import (
    CLASSES,
    INFINITY,
    MODEL,
    ONE,
    TWO,
    ZERO,
    Formula,
    N,
    Tag,
    call,
    mul,
    nodes,
    rebuild,
    substitute,
    symbol,
    transform,
)
from growthcheck.language.names import Scope, bare_scope, read_variable, refuse_infinity, require_variable
from growthcheck.language.pieces import brief
from growthcheck.language.reader import read_text
from growthcheck.language.sides import ORDERS
from growthcheck.language.subscripts import parts
from growthcheck.srm.inputs import SLOTS, Inputs
from growthcheck.srm.penalties import FINITE
from growthcheck.srm.penalties.record import EPS
from growthcheck.srm.reading import extended, later_scope, read_inputs
from growthcheck.srm.slots import COMPARATOR

Claim = Link | Conditional
MOST_LINKS = 200
STEPS_FOR_A_START = 10_000
_NAME = "the claim"
_SIGNS = {"<=": "≤", ">=": "≥", "!=": "≠", "->": "→", "lim": "= lim"}
_NEGATED = {"=": "is not", "->": "does not tend to", "~": "is not asymptotic to", "≈": "is not about"}
_NEGATED |= {"<=": "is not at most", ">=": "is not at least", "<": "is not below", ">": "is not above"}


@dataclass(frozen=True)
class Setting:
    """What a text may take for granted: a schedule, or only some names."""

    schedule: Inputs | None
    new_scope: Callable[[], Scope]
    given: tuple[Given, ...]
    domain: Domain

    @classmethod
    def of(cls, schedule: Inputs) -> Self:
        return cls(schedule, partial(_scope_beside, schedule), schedule.given, schedule.domain)

    @classmethod
    def bare(cls, let: object = None, assume: object = None, var: object = None, free: object = None) -> Self:
        scope = bare_scope(let, assume, var, free)
        scope.resolve_lets()
        domain = Domain(variable=scope.variable)
        return cls(None, partial(bare_scope, let, assume, var, free), scope.lets, domain)

    @classmethod
    def given_by(cls, keywords: Mapping[str, object], var: object = None) -> Self:
        """With a schedule, unless the keywords hold none of its inputs."""
        if all(keywords.get(keyword) is None for keyword in SLOTS):
            return cls.bare(keywords.get("let"), keywords.get("assume"), var, keywords.get("free"))
        if var is not None:
            raise InputError("--var cannot go with a schedule, whose variable is n")
        return cls.of(read_inputs(**keywords))


def read_claims(setting: Setting, text: object) -> list[Claim | Refusal]:
    """The links of a text in order. A line that cannot be read is one refusal, and spoils no other."""
    if not isinstance(text, str):
        raise InputError(f"{_NAME} must be text, such as 'log n = o(n)', not {type(text).__name__}")
    discourse = Discourse(setting.domain.variable)
    claims: list[Claim | Refusal] = []
    for line in lines(text, _NAME):
        claims += _read_line(setting, discourse, line)
        if len(claims) > MOST_LINKS:
            raise InputError(f"{_NAME} is too long: the limit is {MOST_LINKS} links")
    if not claims:
        raise InputError(f"{_NAME} states nothing that can be checked")
    if setting.schedule is None and all(isinstance(claim, Link) for claim in claims):
        _require_variable([claim for claim in claims if isinstance(claim, Link)])
    return claims


def _read_line(setting: Setting, discourse: Discourse, line: str) -> Sequence[Claim | Refusal]:
    try:
        assertions = discourse.assertions(line)
    except InputError as error:
        discourse.forget()
        return [Refusal(str(error), brief(line))]
    try:
        return [_claim(setting, assertion) for assertion in assertions[: MOST_LINKS + 1]]
    except InputError as error:
        return [Refusal(str(error), brief(line))]


def _require_variable(links: list[Link]) -> None:
    """Refuse a text whose letters are constants only because no variable was named."""
    outward = links[0].domain.variable.outward
    letters = frozenset(name for link in links for side in link.sides for name in outward(side).names)
    if not any(link.domain.free or link.domain.assumptions for link in links):
        require_variable(letters, links[0].domain, "the text holds")


def _scope_beside(schedule: Inputs) -> Scope:
    """The schedule's scope, with the names of its quantities, where the user has not taken those."""
    scope, taken = later_scope(schedule), taken_letters(schedule.given, schedule.domain)
    words = {
        "numerator": NUMERATOR,
        "ratio": NUMERATOR / N,
        "penalty": PENALTY,
        "remainder": 2 * PENALTY,
        "confidence": 1 - schedule.delta,
        "n_0": SAMPLE_SIZE,
    }
    meanings = {word: meaning for word, meaning in words.items() if word not in taken}
    meanings |= {own_letter(letter, taken).value: words[word] for letter, word in naming.PRINTED.items()}
    scope.lexicon = scope.lexicon._replace(known=scope.lexicon.known | meanings.keys())
    if schedule.kind == FINITE.keyword and schedule.comparator is None and scope.meanings["K"].holds(MODEL):
        meanings["K"] = LARGEST_K
    scope.meanings.update(meanings)
    return scope


class _Part(NamedTuple):
    """A side as it was typed and as it is resolved."""

    typed: Formula
    resolved: Formula
    notation: naming.Spelled
    is_limit: bool = False


def _claim(setting: Setting, assertion: Assertion) -> Claim:
    reader = _Reader(setting, setting.new_scope())
    links = [reader.link(said) for said in assertion.links]
    conditions = [reader.link(said, is_condition=True) for said in assertion.conditions]
    domain = reader.domain([*links, *conditions])
    if not conditions:
        return reader.finished(links[0], domain)
    connective = " iff " if assertion.is_exact else " when "
    words = (*_listed(links), connective, *_listed(conditions))
    return Conditional(
        links=tuple(reader.finished(link, domain) for link in links),
        conditions=tuple(reader.finished(link, domain) for link in conditions),
        is_exact=assertion.is_exact,
        domain=domain,
        reading=Sentence(say(*words).parts, as_typed=True),
    )


def _listed(links: list[Link]) -> Iterator[str | Sentence]:
    for place, link in enumerate(links):
        yield from (" and ", link.reading) if place else (link.reading,)


@dataclass(frozen=True)
class _Reader:
    """Reads the links of one assertion, which share their letters."""

    setting: Setting
    scope: Scope

    def link(self, said: Said, *, is_condition: bool = False) -> Link:
        left = self._side(said.left, LEFT, may_be_penalty=not is_condition)
        right = (
            _Part(ZERO, ZERO, naming.Spelled(""))
            if said.relation in PROPERTIES
            else self._side(said.right, RIGHT)
        )
        self._check_subject(left, said, is_condition=is_condition)
        said, right = _in_orders(said, left, right, self.scope)
        relation, is_informal = _meant(said, left, right)
        if relation in ("->", "~", "≈"):
            right = right._replace(resolved=self._with_decimals(right, relation))
        quantity = self._quantity(left)
        link = Link(
            left=left.resolved,
            relation=relation,
            right=_either_sign(right.resolved),
            schedule=self.setting.schedule,
            domain=self.setting.domain,
            reading=say(),
            subject=say(quantity or self._subject(left)),
            quantity=quantity,
            is_negated=said.is_negated,
            is_informal=is_informal,
            tolerance=self._tolerance(said, left, right),
        )
        self._check_sides(link, right)
        link = self._about_models(link, said, (left.notation, right.notation))
        link = replace(link, start=self._start(said.start) if said.start and link.is_pointwise else None)
        link = replace(link, reading=self._reading(link, said, left, right))
        return _at_bounds(link) if said.at_bounds else link

    def domain(self, links: list[Link]) -> Domain:
        sides = [side for link in links for side in link.sides]
        if (schedule := self.setting.schedule) is None:
            return self.scope.domain(sides)
        return extended(schedule, self.scope, frozenset(name for f in sides for name in f.names) - STANDING)

    def finished(self, link: Link, domain: Domain) -> Link:
        inward = domain.variable.inward
        return replace(link.between(inward(link.left), inward(link.right)), domain=domain)

    def _side(self, side: Side, label: str, *, may_be_penalty: bool = False) -> _Part:
        text, variable = naming.without_limit(side.text)
        if variable:
            Discourse(self.scope.variable).check_variable(read_variable(variable))
        notation = self._notation(naming.in_figures(text), may_be_penalty=may_be_penalty)
        typed = read_text(side.before + notation.text, _NAME, self.scope.lexicon, len(side.before))
        return _Part(typed, self._resolved(typed, label), notation, variable is not None)

    def _notation(self, text: str, *, may_be_penalty: bool) -> naming.Spelled:
        known = self.scope.lexicon.known
        if (schedule := self.setting.schedule) is None:
            if (name := naming.names_a_quantity(text)) and name not in known:
                raise _needs_schedule(name)
            return naming.Spelled(text)
        if self.scope.meanings.get("n_0") != SAMPLE_SIZE and "n_0" in text:
            return naming.Spelled(text)
        notation = naming.spelled(naming.as_subject(text, known) if may_be_penalty else text)
        if any(self._formula(level) != schedule.delta for level in notation.levels):
            raise InputError(
                f"{_NAME} names a δ that is not the schedule's; give that one as delta, or write δ"
            )
        if notation.at_comparator and schedule.comparator is None:
            raise InputError(f"{_NAME}: m_n {COMPARATOR.if_absent}")
        return notation

    def _formula(self, text: str) -> Formula:
        return self.scope.resolve(read_text(text, _NAME, self.scope.lexicon), _NAME)

    def _resolved(self, typed: Formula, label: str) -> Formula:
        if (schedule := self.setting.schedule) is None:
            for letter in sorted(typed.names & naming.PRINTED.keys() - self.scope.lexicon.known):
                raise _needs_schedule(letter)
            return self.scope.resolve(typed, _NAME, label)
        if schedule.kind == FINITE.keyword and not schedule.weights:
            typed = transform(typed, lambda f: symbol("numerator") if _is_numerator(f) else f)
        f = self.scope.resolve(typed, _NAME, label)
        for own in sorted({parts(name)[0] for name in f.names} & schedule.variables - {"n", "m"}):
            raise InputError(f"{_NAME} cannot depend on {own}")
        return f.at(MODEL, schedule.comparator) if schedule.comparator else f

    def _with_decimals(self, right: _Part, relation: str) -> Formula:
        if relation == "≈":
            return read_decimal(right.notation.text)
        typed = with_decimals(right.notation.text, _NAME, self.scope.lexicon)
        return self._resolved(typed, RIGHT) if typed else right.resolved

    def _check_subject(self, left: _Part, said: Said, *, is_condition: bool) -> None:
        """Refuse a claim about a letter that nothing defines, and a condition that is a range."""
        f, variable = left.resolved, self.scope.variable.name
        if is_condition and said.relation in (*INEQUALITIES, "=", "!="):
            other = self._side(said.right, RIGHT).typed
            if left.typed.names | other.names == {variable} and not other.is_free:
                raise InputError(f"a range has the form 'for all {variable} >= 10', and no upper end")
        is_new = f.op == "symbol" and f.value not in {*self.scope.lexicon.known, *STANDING, *self.scope.free}
        if is_new and not is_condition and f.value not in self.scope.variables and said.left.before == "":
            raise InputError(
                f"{_NAME} is about {f.value}, which nothing defines; give it a formula with let (--let), "
                "or name it as the variable with var (--var)"
            )

    def _check_sides(self, link: Link, right: _Part) -> None:
        variable = self.scope.variable.name
        varying = {variable, *self.scope.variables, *self.scope.free, *STANDING}
        if link.relation == "->" and (right.resolved.names & varying or right.typed.is_free):
            raise InputError(f"{_NAME}: a limit is a constant; for a rate write ~ or = Θ(…)")
        refuse_infinity(link.left, _NAME, variable)
        if link.relation != "->" or link.right not in (INFINITY, -INFINITY):
            refuse_infinity(link.right, _NAME, variable)
        from_above = link.right.op.removeprefix("signed_") in ("O", "o")
        if right.typed.op in CLASSES - {"Theta"} and link.relation in INEQUALITIES:
            if from_above != link.relation.startswith("<"):
                way, other = ("above", "Ω") if from_above else ("below", "O")
                raise InputError(
                    f"{_NAME}: this class bounds from {way} only, so the link says nothing; write {other}"
                )

    def _quantity(self, left: _Part) -> str | None:
        if (schedule := self.setting.schedule) is None or not left.typed.names - N.names:
            return None
        meanings = {name: self.scope.meanings.get(name) for name in naming.QUANTITIES}
        names_delta = {parts(name)[0] for name in left.typed.names} <= {"delta", "confidence"}
        found = next((name for name, meaning in meanings.items() if meaning == left.resolved), None)
        if found in ("delta", "confidence") and schedule.delta == 1 - schedule.delta:
            found = (
                "delta" if left.typed.op == "symbol" and left.typed.value != "confidence" else "confidence"
            )
        return found if names_delta or found not in ("delta", "confidence") else None

    def _subject(self, left: _Part) -> Formula | str:
        is_short = left.typed.size <= LONGEST_SUBJECT and not left.typed.is_free
        return self.scope.variable.shielded(_shown(left.typed)) if is_short else "the left side"

    def _about_models(self, link: Link, said: Said, notations: Sequence[naming.Spelled]) -> Link:
        """Without a comparator, a comparison that holds m is about every model."""
        if (schedule := link.schedule) is None:
            return link
        is_largest = any(notation.is_uniform for notation in notations)
        if schedule.comparator and (is_largest or said.is_uniform):
            raise InputError(f"{_NAME} is about all models, and the schedule about a comparator; leave m out")
        if MODEL.value not in link.names:
            return link
        if is_largest or not link.is_pointwise or schedule.M is None:
            raise InputError(f"{_NAME} cannot depend on m; give the comparator m, and write m or m_n for it")
        model = call("floor", Formula("at_most", (schedule.M, ONE), Tag("any model", 0)))
        sides = (f.at(LARGEST_K, schedule.complexity or ONE).at(MODEL, model) for f in link.sides)
        return replace(link.between(*sides), schedule=replace(schedule, comparator=model))

    def _start(self, start: Start) -> int:
        first = self._formula(start.text)
        if not (first.names or first.is_free or INFINITY in nodes(first)):
            with suppress(Unable, *LIMITS):
                span = Span(N.value, first, whole=True, has_low=not start.is_strict)
                if (rungs := ladder(span, Work(STEPS_FOR_A_START))) and rungs.start >= 1:
                    return rungs.start
        raise InputError(
            f"a range starts at a number from 1 to 2^{EXACT_BITS}, not at '{brief(start.text.strip())}'"
        )

    def _tolerance(self, said: Said, left: _Part, right: _Part) -> Formula | None:
        """The eps of which n0 is the sample size."""
        schedule = self.setting.schedule
        if schedule is None or not (left.resolved.holds(SAMPLE_SIZE) or right.resolved.holds(SAMPLE_SIZE)):
            return None
        written = {said.tolerance, left.notation.tolerance, right.notation.tolerance} - {None}
        stated = {self._formula(text) for text in written if text}
        if not stated and EPS.value in self.scope.meanings and schedule.record.variable != EPS:
            stated = {self.scope.meanings[EPS.value]}
        if len(stated) != 1:
            raise InputError(
                "n0 is the sample size for one eps; write 'n0(0.1) = …' or 'n0 = … for eps = 0.1'"
            )
        return stated.pop()

    def _reading(self, link: Link, said: Said, left: _Part, right: _Part) -> Sentence:
        subject = link.quantity or _shown(left.typed)
        words: list[str | Formula] = ["lim ", subject] if link.relation == "lim" else [subject]
        words += _predicate(link, said, right)
        if link.start is not None:
            variable = symbol(self.scope.variable.name)
            words += [" for all ", variable, *([f" ≥ {link.start}"] if link.start > 1 else [])]
        words += [" for ", EPS, " = ", link.tolerance] if link.tolerance else []
        words += [" with every bound attained"] if said.at_bounds else []
        return Sentence(tuple(words), as_typed=True)


LONGEST_SUBJECT = 14


def _needs_schedule(name: str) -> InputError:
    return InputError(
        f"{_NAME}: '{brief(name)}' names a quantity of a schedule, and none is given; give M, K and delta"
    )


def _shown(typed: Formula) -> Formula:
    return (
        substitute(typed, {"penalty": symbol("t")})
        if "t" not in typed.names and typed.op != "symbol"
        else typed
    )


def _is_numerator(f: Formula) -> bool:
    """Whether a typed formula is log(2MK/δ)."""
    if f.op != "log" or f.args[0].op != "mul":
        return False
    if any("m_n" in name for name in f.names):
        return False
    plain = substitute(f.args[0], {name: symbol(parts(name)[0]) for name in f.names})
    expected = mul(TWO, symbol("M"), symbol("K"), 1 / symbol("delta"))
    return sorted(map(repr, plain.args)) == sorted(map(repr, expected.args))


def _in_orders(said: Said, left: _Part, right: _Part, scope: Scope) -> tuple[Said, _Part]:
    """The link with ≲ and its kin, ∈ and a ≠ before an O-term written as = and an O-term."""
    if said.relation in ORDERS and right.typed.op not in CLASSES:
        op = ORDERS[said.relation]
        right = right._replace(
            typed=call(op, right.typed), resolved=Formula(op, (right.resolved,), Tag(RIGHT, 0))
        )
    elif said.relation in ORDERS and right.typed.op not in (ORDERS[said.relation], *_ALIKE[said.relation]):
        raise InputError(
            f"{_NAME}: {said.relation} and the O-term after it disagree; write = before an O-term"
        )
    if said.relation == "in" and not right.typed.is_free:
        raise InputError(f"{_NAME}: ∈ takes a class such as O(n); for a bound write <= or >=")
    if said.relation == "!=" and right.typed.is_free:
        return replace(said, relation="=", is_negated=True), right
    if said.relation == "=" and said.is_negated and not (right.typed.is_free or left.is_limit):
        return replace(said, relation="!=", is_negated=False), right
    return (replace(said, relation="=") if said.relation in (*ORDERS, "in") else said), right


_ALIKE = {"≍": ("O", "o", "Omega", "omega"), "≲": ("Theta",), "≳": ("Theta",), "≪": (), "≫": ()}


def _meant(said: Said, left: _Part, right: _Part) -> tuple[str, bool]:
    """The relation, given any lim and what follows ≈; and whether that reading is informal."""
    relation = said.relation
    if left.is_limit or right.is_limit:
        if not left.is_limit or relation not in ("=", "≈") or (right.is_limit and relation != "="):
            raise InputError(f"{_NAME}: a limit is stated as 'lim f = value' or 'f -> value'")
        relation = "lim" if right.is_limit else "->" if relation == "=" else relation
    if relation != "≈" or is_decimal(right.notation.text):
        return relation, False
    return "~" if right.resolved.names or right.resolved.is_free else "->", True


def _either_sign(f: Formula) -> Formula:
    """A right side in which O and o bound the size only, as they do in textbooks. A base stays positive."""
    if not f.is_free or f.op in ("log", *CLASSES - {"O", "o"}):
        return f
    if f.op in ("O", "o"):
        return Formula(f"signed_{f.op}", f.args, f.value) if f.value.source == RIGHT else f
    if f.op == "pow":
        return rebuild(f, (f.args[0], _either_sign(f.args[1])))
    return rebuild(f, tuple(map(_either_sign, f.args)))


def _at_bounds(link: Link) -> Link:
    def attained(f: Formula) -> Formula:
        return transform(f, lambda g: g.args[0] if g.op in ("at_most", "at_least") and g.value.serial else g)

    schedule = link.schedule
    if schedule is None:
        return link
    exact = schedule.refilled({slot: attained(f) for slot, f in schedule.filled.items()})
    return replace(link.between(*map(attained, link.sides)), schedule=exact)


def _predicate(link: Link, said: Said, right: _Part) -> list[str | Formula]:
    """What the link says of its left side, as it was read."""
    if link.relation == "without limit":
        return [" has no limit"]
    if link.relation in PROPERTIES:
        return [f" is {'not ' * link.is_negated}{link.relation}"]
    if link.relation == "->" and said.right == Side("0"):
        return [" does not vanish" if link.is_negated else " vanishes"]
    relation = "≈" if link.is_informal else link.relation
    sign = _NEGATED.get(relation, "is not") if link.is_negated else _SIGNS.get(relation, relation)
    written = right.notation.text.strip()
    is_figures = link.relation in ("->", "≈") and re.fullmatch(r"[\d.eE+%-]+", written)
    return [f" {sign} ", written if is_figures else _shown(right.typed)]
