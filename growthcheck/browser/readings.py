"""What stands below each field: how its text is read, or why it cannot be."""

from growthcheck.answers.echo import echo, equation
from growthcheck.answers.letters import taken_letters
from growthcheck.browser import derivation
from growthcheck.browser.faults import fault_beside, field_of
from growthcheck.browser.form import DERIVATION, FORMULAS, VARIABLE, Form
from growthcheck.checking.setting import Setting
from growthcheck.errors import InputError
from growthcheck.formula.conditions import ALWAYS, Domain
from growthcheck.formula.notation import within
from growthcheck.present import html
from growthcheck.present.document import Line, joined
from growthcheck.present.glyphs import GAP
from growthcheck.srm.answers.base import ScheduleAnswer
from growthcheck.srm.reading import read_inputs

# The rows of an answer's echo that say what each field has come to.
_ROWS = {"assume": ("Parameters", "Assumed"), "free": ("Free",), VARIABLE: ("Variable",)}


def reading(form: Form, field: str) -> str:
    """A field's reading or its own fault, in HTML. The fault of another field may leave it blank."""
    if not form[field] or (field in (DERIVATION, VARIABLE) and not form.is_check):
        return ""
    try:
        if field == DERIVATION:
            return derivation.reading(form.setting, form[field])
        return _formula(form, field) if field in FORMULAS else _names(form, field)
    except InputError as error:
        return fault_beside(field, str(error)) if field_of(str(error), form) == field else ""


def _formula(form: Form, field: str) -> str:
    try:
        inputs = read_inputs(**form.keywords)
    except InputError:
        inputs = read_inputs(**form.alone(field).keywords)
    given = next(given for given in inputs.given if given.name == form.keyword(field))
    return _set(ScheduleAnswer.as_read(given, taken_letters(inputs.given, inputs.domain)), inputs.domain)


def _names(form: Form, field: str) -> str:
    setting = form.setting
    domain = _domain(setting)
    if field == "let":
        lets = setting.given[sum(bool(form[name]) for name in FORMULAS) :]
        return _set(joined(GAP, (equation(let.name, let) for let in lets)), domain)
    roles = echo((), (), domain, ALWAYS, None)
    rows = roles.rows if roles else ()
    return _set(joined("; ", (row.detail for row in rows if row.label in _ROWS[field])), domain)


def _domain(setting: Setting) -> Domain:
    return setting.schedule.domain if setting.schedule else setting.new_scope().domain([])


def _set(words: Line, domain: Domain) -> str:
    with within(domain):
        return html.cell(words)
