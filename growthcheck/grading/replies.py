"""An answer as it is read against a key, which supplies what a bare answer leaves out."""

import re
from dataclasses import replace

from growthcheck.checking import wording
from growthcheck.checking.clauses import Assertion, Discourse, Said
from growthcheck.checking.lines import lines, outline
from growthcheck.checking.links import CLAIM, Link
from growthcheck.checking.naming import BEST_MODEL, speaks_of_the_bound
from growthcheck.errors import InputError
from growthcheck.formula.tree import CLASSES
from growthcheck.grading.chains import kind
from growthcheck.grading.keys import Key

_YES = r"(?:yes|true)(?:,?\s++it\s++(?:does|is|will)(?=\s*+(?:$|[,.;:!]|because|since)))?"
_NO = r"(?:no|false)(?:,?\s++it\s++(?:does|is|will)(?:\s++not|n['’]?t)(?=\s*+(?:$|[,.;:!]|because|since)))?"
_OPENING_VERDICT = re.compile(
    rf"(?is)\s*+(?:answer\s*+:\s*+)?(?:(?P<yes>{_YES})|{_NO})"
    r"(?:\s*+(?:$|[,.;:!–—]++|-(?=\s))|\s++(?=(?:because|since|as|it|the|and|but)\b)| *\n)(?P<rest>.*)"
)
_CLOSING_VERDICT = re.compile(
    rf"(?is)(?P<rest>.*?)(?:[,.;\n]|,?\s(?:so|hence|thus|therefore)\b,?)\s*+(?:(?P<yes>{_YES})|{_NO})[.!\s]*+"
)
_VERDICT = re.compile(r"(?i)\b(?:yes|no)\s*+(?:$|[,.;:!\n])")
_CLASS = re.compile(
    r"(?:[OoΘΩωÕ]|[Tt]heta|[Oo]mega|\\(?:Theta|[Oo]mega|mathcal\s*+\{?O\}?))\s*+(?:\\left)?\("
)
_OPENING = re.compile(rf"\s*+(?:{wording.words('answer|so|hence|thus|therefore|and|but')}\s*+[:,]?)?\s*+")
_SIZE = re.compile(r"(?:from\s++)?n\s*+(?:=|>=|≥|\\geq?)\s*+([\d,]++)(?:\s++on)?")


def verdict_of(answer: str) -> tuple[bool | None, str]:
    """The yes or no with which an answer opens or closes, if it does, and the rest.

    >>> verdict_of("No, it doesn't: t -> 1/2")
    (False, 't -> 1/2')
    """
    found = _OPENING_VERDICT.fullmatch(answer) or _CLOSING_VERDICT.fullmatch(answer)
    return (bool(found["yes"]), found["rest"].strip()) if found else (None, answer)


def has_verdict(text: str) -> bool:
    return bool(_VERDICT.search(text))


def shares(answer: str, count: int) -> list[str] | None:
    """An answer such as "yes, O(log n)" in as many bare parts as there are claims."""
    text = answer.strip().rstrip(".")
    cuts = [m.span() for m in re.finditer(r"(?:[;\n]|[,.](?!\d)|\band\b)(?:\s|and\b)*+", outline(text))]
    ends = [0, *(end for span in cuts for end in span), len(text)]
    parts = [text[start:end] for start, end in zip(ends[::2], ends[1::2], strict=True)]
    is_bare = not any(wording.RELATION.search(outline(part.strip()), 1) for part in parts)
    return parts if len(parts) == count and is_bare and verdict_of(answer)[1] else None


class Reply(Discourse):
    """A text that goes on from the key's subject, and may be a formula or a condition alone.

    It `is_bare` once such a line has been read. Only a text that states no condition can end in a bare one.
    """

    def __init__(self, key: Key, text: str) -> None:
        super().__init__(key.setting.variable, has_free_letters=key.setting.has_free_letters)
        self.key, self.goal = key.wording, key.goals[0]
        self.lines = list(lines(text, CLAIM)) if text.strip() else []
        self.is_bare = self._has_condition = False
        self._subject = self._last = self.key.links[0].left if self.key else None

    @property
    def is_guessed(self) -> bool:
        """Whether a line was taken for a bare answer that may be a mere step."""
        return self.is_bare and len(self.lines) > 1

    def assertions(self, line: str) -> list[Assertion]:
        if self.key is None:
            return super().assertions(line)
        if (
            self.key.alternatives
            and line == self.lines[-1]
            and not self._has_condition
            and _is_condition(line)
        ):
            self.is_bare = True
            return [self._with_condition(self.key, line)]
        found = super().assertions(self._completed(line, self.key.links[0].left.text))
        self._has_condition |= any(each.alternatives for each in found)
        return [each._replace(links=tuple(map(self._in_context, each.links))) for each in found]

    def _with_condition(self, key: Assertion, line: str) -> Assertion:
        """The key's claim under the answer's condition. If no word says how, it holds as in the key."""
        line = _OPENING.sub("", line, count=1)
        opening = wording.JOINT.match(line)
        is_worded = opening and opening.lastgroup in ("when", "iff", "only")
        found, *more = super().assertions(f"0 = 0 {line}" if is_worded else f"0 = 0 iff {line}")
        if more:
            raise InputError("it is not said what this condition is for")
        is_plain = not is_worded or (opening and opening[0].lower().startswith("for"))
        return Assertion(key.links, found.alternatives, key.joint if is_plain else found.joint)

    def _completed(self, line: str, subject: str) -> str:
        """The line with the key's subject and a relation before a bare formula that opens it."""
        if not isinstance(self.goal, Link):
            return line
        opening = _OPENING.match(line)
        text = line[opening.end() :] if opening else line
        if self.goal.tolerance and (size := _SIZE.fullmatch(text)):
            return f"{subject} = {size[1]}"
        joint = wording.JOINT.search(outline(text))
        bare, rest = (text[: joint.start()], text[joint.start() :]) if joint else (text, "")
        if joint and joint[0] == ":" and not wording.RELATION.search(outline(bare)):
            return f"{bare} = {rest[1:]}" if _CLASS.match(rest[1:].lstrip()) else line
        if predicate := _predicate(self.goal, bare.strip(), is_first=line == self.lines[0]):
            self.is_bare = True
        return f"{subject} {predicate} {rest}" if predicate else line

    def _in_context(self, said: Said) -> Said:
        """n0 is for the key's eps, and m the best model, if the key is about those."""
        assert self.key is not None
        model = self.key.links[0]
        if not isinstance(self.goal, Link):
            return said
        is_size = (
            wording.SAMPLE_SIZE.fullmatch(said.left.text.strip())
            or said.left.text.strip() == model.left.text.strip()
        )
        if self.goal.tolerance and is_size and said.tolerance is None:
            return replace(said, left=model.left, tolerance=model.tolerance)
        is_model = self.goal.left == BEST_MODEL and said.left.text.strip() in ("m", "m_n")
        return replace(said, left=model.left) if is_model else said


def _is_condition(line: str) -> bool:
    """Whether a line makes no claim: it names no quantity, and no condition follows a clause."""
    joints = (joint for joint in wording.JOINT.finditer(outline(line)) if joint.start())
    has_claim = any(joint.lastgroup in ("when", "iff", "only", "then") for joint in joints)
    return not (has_claim or speaks_of_the_bound(line) or wording.RELATION.match(line))


def _predicate(goal: Link, bare: str, *, is_first: bool) -> str | None:
    """What a clause without a subject says. A formula alone fills the place of the key's own."""
    if not bare or wording.RELATION.match(bare):
        return None
    for verb in ("is", "is of"):
        if (found := wording.RELATION.match(f"{verb} {bare}")) and found.end() > len(verb) + 1:
            return f"{verb} {bare}"
    if wording.RELATION.search(outline(bare)):
        return f"= {bare}" if is_first and _CLASS.match(bare) else None
    order = kind(goal.right) if goal.relation == "=" and goal.right.op in CLASSES else None
    if _CLASS.search(bare):
        return f"= {bare}"
    if order in ("o", "omega") or (goal.is_negated and goal.relation != "->"):
        raise InputError(f"it is not said how '{bare.strip()}' relates to what was asked")
    if order:
        return f"= {order}({bare})"
    if goal.relation in wording.PROPERTIES:
        return f"= {bare}"
    return f"{'->' if goal.relation == '≈' else goal.relation} {bare}"
