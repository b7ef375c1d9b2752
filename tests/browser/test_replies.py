"""What the page is told to show, without a browser."""

import json
import re
import subprocess
import sys
from html import unescape

import pytest

import growthcheck as gc
from growthcheck.browser.form import Form
from growthcheck.browser.replies import replies

SCHEDULE = {"M": "n^3", "K": "<= n", "delta": "1/n"}
CHAIN = "L <= log(2 n^5) = 5 log n, so t -> 0"


def shown(**values):
    return {id: html for update in replies(Form(values)) for id, html in update.items()}


def checked(derivation, **values):
    return shown(task="check", derivation=derivation, **values)


def words(html):
    return unescape(re.sub(r"<[^>]*>", "", html))


def faulty(page):
    return [id.removesuffix("-reading") for id, html in page.items() if 'class="fault"' in html]


def test_the_verdict_leads_and_the_latex_is_the_reports():
    page = shown(**SCHEDULE)
    assert page["answer"].startswith('<dl><dt>Remainder</dt><dd><strong class="verdict good">vanishes<')
    assert unescape(page["latex"]) == gc.analyze(**SCHEDULE).to_latex(steps=True)
    assert "<ol" in page["proof"]


def test_readings_come_before_the_answer():
    first = next(replies(Form(SCHEDULE | {"M": "n^p", "let": "p = max(a, 2)", "assume": "a < 3"})))
    assert "answer" not in first
    assert words(first["K-reading"]) == r"K_{n,m} \le n"
    assert words(first["let-reading"]).startswith(r"p = \max")
    assert "a < 3" in words(first["assume-reading"])


def test_a_fault_hides_no_other_formula():
    page = shown(M="n + * 2", K="2^m", delta="log(")
    assert faulty(page) == ["M", "delta"]
    assert "<code>n + <mark>*</mark> 2</code>Column 5: " in page["M-reading"]
    assert words(page["K-reading"]) == "K_{n,m} = 2^{m}"
    assert not page["proof"] and not page["latex"] and not page["chart"]


def test_the_mark_is_at_its_column_in_a_long_text():
    page = shown(**SCHEDULE | {"M": "n + " * 30 + "? + n"})
    assert "<mark>?</mark> + n</code>Column 121: " in page["M-reading"]


@pytest.mark.parametrize(
    ("changes", "field"),
    [
        ({"delta": "2"}, "delta"),
        ({"delta": ""}, "delta"),
        ({"m": "n^4"}, "m"),
        ({"M": "1/n"}, "M"),
        ({"kind": "vc", "K": "m +"}, "K"),
        ({"weights": "1/2"}, "weights"),
        ({"let": "p"}, "let"),
        ({"let": "p = 1; p = 2"}, "let"),
        ({"let": "p = n +"}, "let"),
        ({"assume": "a <"}, "assume"),
        ({"free": "2"}, "free"),
        ({"task": "check", "derivation": "t -> 0", "var": "k"}, "var"),
        ({"task": "check", "derivation": "t -> 0\nt = ("}, "derivation"),
    ],
)
def test_a_refusal_stands_beside_its_field(changes, field):
    assert faulty(shown(**SCHEDULE | changes)) == [field]


def test_another_measure_replaces_K():
    expected = gc.analyze(M="n", vc="m", delta="1/n").to_latex(steps=True)
    assert unescape(shown(M="n", kind="vc", K="m", delta="1/n")["latex"]) == expected
    assert "no answer" in shown(**SCHEDULE, kind="delta")["answer"]


@pytest.mark.parametrize("field", ["M", "K", "let", "assume", "free", "kind", "derivation"])
def test_markup_stays_text(field):
    text = "1 < n\n<img>" if field == "derivation" else "= n + <img>"
    page = shown(**SCHEDULE | {"task": "check", "derivation": "t -> 0", field: text})
    assert "<img" not in "".join(page.values())
    assert "<img" in words("".join(page.values()))


def test_each_link_is_marked_where_it_stands():
    answer = checked(CHAIN, **SCHEDULE)["answer"]
    assert words(answer).startswith("Link 2 of 3 is the first that is wrong.")
    marks = re.findall(r'<mark>(.*?)</mark><span class="tag">(.*?)<', unescape(answer))
    assert marks == [("L <= log(2 n^5)", "1 right"), ("= 5 log n", "2 wrong"), ("t -> 0", "3 right")]


def test_hints_keep_the_answer_back_everywhere():
    assert "in fact" in checked(CHAIN, **SCHEDULE)["answer"]
    page = checked(CHAIN, hints="on", **SCHEDULE)
    assert "2 wrong" in page["answer"]
    assert "in fact" not in "".join(page.values())
    assert not page["proof"] and "enumerate" not in page["latex"]


def test_a_claim_is_judged_though_its_schedule_has_no_solution_to_show():
    page = checked("delta -> 0", K="2^m", weights="2^-m", delta="1/n")
    assert "verdict good" in page["answer"] and not page["proof"]


def test_a_derivation_needs_no_schedule():
    page = checked("k^p = o(2^k)", var="k", let="p = 3")
    assert "verdict good" in page["answer"]
    assert words(page["let-reading"]) == "p = 3"


def test_the_points_are_the_certified_bounds_with_gaps_where_the_schedule_is_not_valid():
    inputs = {"M": "n", "K": "2", "delta": "50/n"}
    sizes, heights = json.loads(re.search('data-points="(.*?)"', shown(**inputs)["chart"])[1])
    schedule = gc.Schedule(**inputs)
    assert heights == [float(schedule.at(int(n)).remainder) if n > 50 else None for n in sizes]


@pytest.mark.parametrize(("M", "reason"), [("n^a", "a has no value"), ("free", "M is free")])
def test_a_missing_chart_is_explained(M, reason):
    assert reason in shown(**SCHEDULE | {"M": M})["chart"]


def test_the_page_needs_no_library_that_it_does_not_bundle():
    forms = [SCHEDULE, SCHEDULE | {"task": "check", "derivation": CHAIN}]
    program = (
        "import sys; sys.modules.update(dict.fromkeys(['sympy', 'mpmath', 'numpy', 'matplotlib', 'click']));"
        "from growthcheck.browser.replies import replies_in_json;"
        "[list(replies_in_json(form)) for form in sys.argv[1:]]"
    )
    subprocess.run([sys.executable, "-c", program, *map(json.dumps, forms)], check=True)
