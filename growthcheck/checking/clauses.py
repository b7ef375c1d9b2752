"""A line taken apart into links, whose sides are still text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple

from growthcheck.checking import naming, wording
from growthcheck.checking.lines import closing, outline, parts_clauses
from growthcheck.checking.links import INEQUALITIES
from growthcheck.errors import InputError
from growthcheck.formula.variables import Variable
from growthcheck.language.names import read_variable
from growthcheck.language.pieces import brief
from growthcheck.language.subscripts import parts

NO_UPPER_END = "a range has the form 'for all {} >= 10', and no upper end"
_CONDITIONS = ("when", "iff", "only")
_LOGICAL = (*_CONDITIONS, "or")
_FORMS = "write two formulas and a relation, as in 'f <= g', 'f = O(g)', 'f ~ g' or 'f -> 0'"
_SERIES = re.compile(
    r"\s*+(?:\\sum|∑|Σ|sum)(?:_n|_\{\s*+n\s*+(?:(?:=|≥|>=|\\geq?)\s*+[12]\s*+)?\}(?:\^(?:\\infty|∞|\{\\infty\}))?)?\s"
)
_SEQUENCE = re.compile(r"(?<![A-Za-z])[a-ln-su-z]_n\b")
_INFINITE = re.compile(r"\s*+\+?(?:∞|oo|\\infty|inf(?:inity)?)\s*+")


class Side(NamedTuple):
    """The text of a side, and what stands `before` it in its clause, for messages to point into."""

    text: str
    before: str = ""


class Start(NamedTuple):
    """Where a range begins: at the value of the text, or after it."""

    text: str
    is_strict: bool = False


@dataclass(frozen=True)
class Said:
    """A link as it is written. It may be meant `at_bounds`, or for all models, when it `is_uniform`.

    `tolerance` is the eps of a sample size, `constant` the C of "for some C", and `uniform_in` the
    letters on which no hidden constant may depend.
    """

    left: Side
    relation: str
    right: Side
    is_negated: bool = False
    start: Start | None = None
    at_bounds: bool = False
    is_uniform: bool = False
    tolerance: str | None = None
    constant: str | None = None
    uniform_in: tuple[str, ...] = ()
    written: str = ""  # the stretch of its clause that no earlier link has taken


Alternatives = tuple[tuple[Said, ...], ...]
"""A condition, which is met when all the links of some alternative hold."""


class Assertion(NamedTuple):
    """One link; or that some links hold if a condition is met, or only then, as the `joint` says."""

    links: tuple[Said, ...]
    alternatives: Alternatives = ()
    joint: str = "when"


class Clause(NamedTuple):
    """A stretch between two joints, the kind of joint before it, and the range that follows it."""

    joint: str
    text: str
    start: Start | None = None


class Discourse:
    """Takes the lines of one text in turn, and remembers the last chain, from which the next may go on."""

    def __init__(self, variable: Variable, *, has_free_letters: bool = False) -> None:
        self.variable, self.has_free_letters = variable, has_free_letters
        self.forget()

    def forget(self) -> None:
        self._subject: Side | None = None
        self._last: Side | None = None
        self._opening: Start | None = None

    def assertions(self, line: str) -> list[Assertion]:
        clauses = self._clauses(self._plain(line))
        if not (clauses and _has_no_subject(clauses[0].text)):
            self._opening = None
        main, reason = _parted(clauses)
        found = list(self._assertions(main))
        thread = self._subject, self._last, self._opening
        found += self._assertions(reason)
        self._subject, self._last, self._opening = thread
        return found

    def _plain(self, line: str) -> str:
        """The line without the words that add nothing."""
        for tending in wording.TENDING.finditer(line):
            check_variable(read_variable(tending["var"].replace("goes", "tends")), self.variable)
        for large in wording.LARGE.finditer(line):
            if letter := large["a"] or large["b"]:
                check_variable(read_variable(letter + " -> 0" * ("small" in large[0].lower())), self.variable)
        if wording.UPPER_END.search(line):
            raise InputError(NO_UPPER_END.format("n"))
        for idle in (wording.TENDING, wording.LARGE, wording.REASON):
            line = idle.sub(_left_out, line)
        for phrase, plainer in wording.PARAPHRASES.items():
            line = phrase.sub(plainer, line)
        return line

    def _clauses(self, line: str) -> list[Clause]:
        """The clauses that say something. A range that opens some is a clause without text."""
        clauses: list[Clause] = []
        pending, ahead = "line", ""
        for kind, text, start in self._stretches(line):
            pending = _joined(pending, kind)
            if start and clauses and clauses[-1].text and pending in ("none", "comma"):
                clauses[-1], pending = clauses[-1]._replace(start=start), "none"
            elif start:
                clauses.append(Clause(pending, "", start))
                pending = "none"
            elif _is_qualifier(text) and clauses:
                clauses[-1], pending = clauses[-1]._replace(text=f"{clauses[-1].text} {text}"), "none"
            elif _is_qualifier(text):
                ahead = text
            elif text.strip():
                clauses.append(Clause(pending, f"{text} {ahead}" if ahead else text))
                pending, ahead = "none", ""
        if ahead or pending in _LOGICAL or (clauses and not clauses[-1].text):
            raise InputError(f"'{brief(line.strip())}' breaks off before its statement is complete")
        return clauses

    def _stretches(self, line: str) -> Iterator[tuple[str, str, Start | None]]:
        """Each joint, with the text or the range that follows it."""
        joints = list(wording.JOINT.finditer(_without_qualifiers(line)))
        ends = [*(joint.start() for joint in joints), len(line)]
        yield "line", line[: ends[0]], None
        for joint, end in zip(joints, ends[1:], strict=True):
            kind, text = joint.lastgroup or "", line[joint.end() : end]
            if kind == "everywhere":
                check_variable(read_variable(joint["each"]), self.variable)
                yield "comma", "", Start("1")
                yield "comma", text, None
            elif kind == "range" and _is_variable(read_variable(joint["letter"]), self.variable):
                yield "comma", "", Start(text, is_strict=joint["from"] in (">", r"\gt"))
            else:
                yield (
                    ("when", line[joint.start("letter") : end], None)
                    if kind == "range"
                    else (kind, text, None)
                )

    def _assertions(self, clauses: list[Clause]) -> Iterator[Assertion]:
        """A range or a condition that opens a clause lasts to the end of the line, or to a `because`."""
        given: Alternatives = ()
        while clauses:
            clause = clauses[0]
            if clause.joint == "because":
                given, self._opening = (), None
            if not clause.text and clause.joint != "or":
                self._opening, clauses = clause.start, clauses[1:]
            elif clause.joint == "when":
                given, clauses = self._conditions(clauses, opening=True)
                if not clauses:
                    raise InputError(f"nothing is said to follow from '{brief(clause.text.strip())}'")
            elif clause.joint != "or" and _has_condition(clauses):
                links, joint = self._chain(clause), clauses[1].joint
                if given:
                    raise InputError("one condition cannot stand under another; give the first with assume")
                conditions, clauses = self._conditions(clauses[1:], opening=False)
                yield Assertion(links, conditions, joint)
            elif clause.joint == "or":
                raise InputError("'or' can join conditions only; claim one statement at a time")
            elif clause.joint == "iff":
                raise InputError(f"it is not said what is equivalent to '{brief(clause.text.strip())}'")
            elif clause.joint == "only":
                raise InputError(f"it is not said what holds only if '{brief(clause.text.strip())}'")
            else:
                links, clauses = self._chain(clause), clauses[1:]
                yield from [Assertion(links, given)] if given else (Assertion((link,)) for link in links)

    def _conditions(self, clauses: list[Clause], *, opening: bool) -> tuple[Alternatives, list[Clause]]:
        """The condition that the clauses start with, and those after it."""
        count = 1
        while count < len(clauses) and self._adds_condition(clauses, count, opening=opening):
            count += 1
        if any(clause.start for clause in clauses[:count]):
            raise InputError("write the range before the condition, as in 'f <= g for all n >= 2 when a < 1'")
        apart = Discourse(self.variable)
        apart._subject = self._subject
        alternatives: list[tuple[Said, ...]] = [()]
        for clause in clauses[:count]:
            alternatives += [()] * (clause.joint == "or")
            alternatives[-1] += tuple(
                link for each in self._unbracketed(clause) for link in apart._chain(each)
            )
        return tuple(alternatives), clauses[count:]

    def _adds_condition(self, clauses: list[Clause], place: int, *, opening: bool) -> bool:
        """Whether a clause is one more condition, and does not start the next statement."""
        clause = clauses[place]
        if opening or clause.joint == "or":
            return clause.joint in ("and", "or")
        has_own = any(following.joint in _CONDITIONS for following in clauses[place + 1 : place + 2])
        is_alike = _is_comparison(clause) == _is_comparison(clauses[0])
        is_free = self.has_free_letters or any(_SEQUENCE.search(c.text) for c in (clause, clauses[0]))
        fits = is_alike or (is_free and not naming.speaks_of_the_bound(clause.text))
        return clause.joint in ("and", "comma") and fits and not has_own and not _has_no_subject(clause.text)

    def _unbracketed(self, clause: Clause) -> list[Clause]:
        """The comparisons in (a < 1 and b < 1)."""
        text = clause.text.strip()
        if not (text.startswith("(") and closing(text, 0) == len(text) - 1):
            return [clause]
        inside = self._clauses(text[1:-1])
        return (
            inside if inside and all(c.joint in ("line", "and") and not c.start for c in inside) else [clause]
        )

    def _chain(self, clause: Clause) -> tuple[Said, ...]:
        text, qualifiers = _qualified(clause.text)
        found = list(wording.RELATION.finditer(outline(text)))
        if not found:
            raise InputError(f"'{brief(text.strip())}' states nothing that can be checked: {_FORMS}")
        if qualifiers["constant"] and (found[1:] or clause.start or self._opening):
            raise InputError("'for some' goes with one inequality for large n, as in 'f <= C g for some C'")
        first = self._first_side(text[: found[0].start()], clause.joint)
        links: list[Said] = []
        left = first
        for relation, following in pairwise([*found, None]):
            assert relation is not None
            end = following.start() if following else len(text)
            written = text[relation.start() if links else 0 : end]
            links.append(replace(_link(left, relation, text, end), written=written))
            left = links[-1].right if wording.verb(relation).right is None else left
        if first is not self._last:
            self._subject = first
        self._last = left
        return tuple(
            replace(_as_series(link), start=clause.start or self._opening, **qualifiers) for link in links
        )

    def _first_side(self, text: str, joint: str) -> Side:
        """A line that starts with a relation goes on from the last side, and a clause from the subject."""
        if text.strip() and not wording.PRONOUN.fullmatch(text):
            return Side(text)
        side = self._last if joint in ("line", "which") and not text.strip() else self._subject
        if side is None:
            raise InputError("the left side is missing, and there is no readable line to go on from")
        return side


def _joined(first: str, second: str) -> str:
    """Of two joints in a row the more telling counts, as in ", and so" and "if we have"."""
    if first in _LOGICAL and second not in ("comma", "so"):
        raise InputError("the words that join these clauses are not understood")
    if second in ("comma", "and"):
        return second if first in ("comma", "none") else first
    return first if second == "so" and first in (*_LOGICAL, "then", "because") else second


def _left_out(filler: re.Match[str]) -> str:
    return (
        ", " if parts_clauses(filler) and not filler.string[filler.end() :].lstrip().startswith(",") else " "
    )


def _is_variable(named: Variable, ours: Variable) -> bool:
    return parts(named.name)[0] == parts(ours.name)[0] and named.is_whole == ours.is_whole


def check_variable(named: Variable, ours: Variable) -> None:
    """Refuse a line that speaks of another limit than the text is checked in."""
    if not _is_variable(named, ours):
        raise InputError(
            f"the line lets {named.name} {'grow' if named.is_whole else 'tend to 0'}, but the variable is "
            f"{ours.name} -> {'oo' if ours.is_whole else 0}; without a schedule, var (--var) names another"
        )


def _link(left: Side, found: re.Match[str], text: str, end: int) -> Said:
    relation, implied, is_negated = wording.verb(found)
    right = Side(text[found.end() : end], text[: found.end()])
    if found[0] == "!=" and left.text == left.text.rstrip():
        raise InputError(
            "'!=' is ambiguous here: write 'n! = …' for a factorial, and 'n != …' or ≠ for unequal"
        )
    if implied is not None and right.text.strip():
        raise InputError(f"'{brief(right.text.strip())}' is not understood after '{found[0]}'")
    if implied is None and not right.text.strip():
        raise InputError(f"nothing follows '{found[0]}'")
    return Said(left, relation, right if implied is None else Side(implied), is_negated)


def _as_series(link: Said) -> Said:
    """Σ f < ∞ and Σ f = ∞ as properties of f."""
    series = _SERIES.match(link.left.text)
    if (
        not (series and link.relation in ("<", "=") and _INFINITE.fullmatch(link.right.text))
        or link.is_negated
    ):
        return link
    relation = "summable" if link.relation == "<" else "divergent"
    return replace(link, left=Side(link.left.text[series.end() :]), relation=relation, right=Side(""))


def _parted(clauses: list[Clause]) -> tuple[list[Clause], list[Clause]]:
    """A line and the reason that closes it, from which no later line goes on."""
    last_step = max((i for i, clause in enumerate(clauses) if clause.joint in ("so", "then")), default=0)
    reasons = (i for i, clause in enumerate(clauses) if i > last_step and clause.joint == "because")
    place = next(reasons, len(clauses))
    return clauses[:place], clauses[place:]


def _has_no_subject(text: str) -> bool:
    return bool(wording.RELATION.match(text.lstrip()))


def _has_condition(clauses: list[Clause]) -> bool:
    """Whether a condition follows the first clause, and does not belong to what comes after it."""
    joints = [clause.joint for clause in clauses[1:3]]
    return bool(joints) and joints[0] in _CONDITIONS and joints[1:] != ["then"]


def _is_comparison(clause: Clause) -> bool:
    relations = {wording.verb(found).relation for found in wording.RELATION.finditer(outline(clause.text))}
    return (
        bool(relations)
        and relations <= {*INEQUALITIES, "=", "!="}
        and not re.search(r"[OoΘΩω]\(", clause.text)
    )


_QUALIFIERS = (wording.AT_BOUNDS, wording.OVER_MODELS, wording.IN_FREE_LETTERS, wording.SOME_CONSTANT)


def _without_qualifiers(line: str) -> str:
    """The outline of a line, in which no word of a qualifier can be taken for a joint."""
    shown = outline(line)
    for qualifier in (*_QUALIFIERS, wording.TOLERANCE) if _names_size(line) else _QUALIFIERS:
        shown = qualifier.sub(lambda found: "_" * len(found[0]), shown)
    return shown


def _names_size(text: str) -> bool:
    return bool(wording.SAMPLE_SIZE.search(text))


def _is_qualifier(text: str) -> bool:
    return bool(text.strip()) and not _qualified(text)[0].strip()


def _qualified(text: str) -> tuple[str, dict[str, Any]]:
    """A clause without its qualifiers, and what they say of its links."""
    tolerance = wording.TOLERANCE.search(text) if _names_size(text) else None
    free = wording.IN_FREE_LETTERS.search(text)
    said = {
        "at_bounds": bool(wording.AT_BOUNDS.search(text)),
        "is_uniform": bool(wording.OVER_MODELS.search(text)),
        "tolerance": tolerance and tolerance["value"],
        "uniform_in": tuple(re.findall(r"(?!and\b)(?<!\w)[^\s,]+", free["letters"])) if free else (),
        "constant": (some := wording.SOME_CONSTANT.search(text)) and some["constant"],
    }
    text = text[: tolerance.start()] if tolerance else text
    for qualifier in _QUALIFIERS:
        text = qualifier.sub(_left_out, text)
    return text.rstrip(", ") if text.rstrip().endswith(",") else text, said
