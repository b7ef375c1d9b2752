"""The page's one call. A form is answered in stages, the quick ones first.

Each stage is an update, which maps the id of an element to its new content in HTML. The caller may stop
between two stages, as it does when the form has changed.
"""

import json
from collections.abc import Iterator
from html import escape
from typing import TypeAlias

from growthcheck.answers.base import Answer
from growthcheck.answers.echo import derivation as working
from growthcheck.api import Schedule
from growthcheck.browser import derivation
from growthcheck.browser.chart import chart
from growthcheck.browser.faults import fault_beside, field_of, plainly
from growthcheck.browser.form import DERIVATION, FIELDS, FORMULAS, Form
from growthcheck.browser.readings import reading
from growthcheck.checking import derivations
from growthcheck.checking.places import places
from growthcheck.errors import InputError
from growthcheck.formula.notation import within
from growthcheck.present import html
from growthcheck.present.document import Page, page
from growthcheck.present.html import element
from growthcheck.present.text import Console

Update: TypeAlias = dict[str, str]

_NO_ANSWER = dict.fromkeys(("summary", "answer", "proof", "latex", "chart"), "")


def replies_in_json(values: str) -> Iterator[str]:
    """`replies`, for a caller in JavaScript."""
    return map(json.dumps, replies(Form(json.loads(values))))


def replies(form: Form) -> Iterator[Update]:
    """The reading of each field, then the answer or the refusal, then the chart if there is one."""
    yield {f"{field}-reading": reading(form, field) for field in FIELDS}
    try:
        yield from _checked(form) if form.is_check else _analysed(form)
    except InputError as error:
        yield _refused(form, str(error))


def _analysed(form: Form) -> Iterator[Update]:
    if not any(form[field] for field in FORMULAS):
        yield _prompt("Type a schedule, or choose an example.")
        return
    report = Schedule(**form.keywords).analyze()
    yield _answered(report, report.page(), has_proof=True)
    if report.remainder is not None:
        yield {"chart": (yield from chart(report))}


def _checked(form: Form) -> Iterator[Update]:
    setting, text = form.setting, form[DERIVATION]
    if not text:
        yield _prompt("Type a derivation, or choose an example.")
        return
    check = derivations.check(setting, text)
    check = check.as_hints() if form["hints"] else check
    marked = derivation.marked(text, check, places(setting, text))
    # The page of a chain ends in its verdict, which leads here.
    verdict, links = (check.page()[-1:], check.page()[:-1]) if check.parts else ((), check.page())
    with within(check.domain):
        lead = element("div", html.page(verdict), "lead") + marked
    yield _answered(check, links, lead, has_proof=_has_solution(check))


def _has_solution(check: Answer) -> bool:
    """A claim may be judged beside a schedule that has no analysis of its own. Hints have no steps."""
    try:
        return bool(check.steps)
    except InputError:
        return False


def _answered(answer: Answer, body: Page, lead: str = "", *, has_proof: bool) -> Update:
    proof = working(answer.steps) if has_proof else ()
    latex = answer.to_latex(steps=has_proof)
    with within(answer.domain):
        return _NO_ANSWER | {
            "summary": escape(Console().line(answer.summary())),
            "answer": lead + html.page(body) + element("div", html.page(page(answer.echo())), "echo"),
            "proof": html.page(proof),
            "latex": escape(latex),
        }


def _prompt(words: str) -> Update:
    return _NO_ANSWER | {"summary": escape(words), "answer": element("p", escape(words), "aside")}


def _refused(form: Form, message: str) -> Update:
    """No answer, and the reason: in full beside its field if it has one, and in short below."""
    field, cause = field_of(message, form), escape(plainly(message))
    beside = {f"{field}-reading": fault_beside(field, message)} if field and field != DERIVATION else {}
    answer = element("p", "There is no answer yet.", "lead") + element("p", cause)
    return _NO_ANSWER | beside | {"summary": cause, "answer": answer}
