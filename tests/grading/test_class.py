"""From the files of a teacher to the gradebook, the feedback pages and the hand-out."""

import csv
import io
import json
from pathlib import Path

import pytest
from click.testing import CliRunner

import growthcheck as gc
from growthcheck.cli import main
from growthcheck.grading import gradebook

# L = 5 log n + log 2 in the first. In the second, t → √(log(2)/2) = 0.5887 and 1 − δ = 0.9.
SHEET = """
title = "Week 3"
[[exercise]]
name = "Few"
question = 'Does $t \\to 0$? Give the order of L.'
M = 'n^3'
K = 'n'
delta = '1/n'
claims = ['penalty vanishes', 'numerator = Theta(log n)']
[[exercise]]
name = "Many"
question = "Find the limits."
points = 0.5
M = '2^n'
K = 1
delta = 0.1
claims = ['penalty -> sqrt(log(2)/2)', 'confidence -> 0.9']
"""
ANSWERS = [["yes, log n", "t -> 0.589\nconfidence -> 0.9"], ["t -> 0", "-"], ["who knows", "t -> 1.18"]]
POINTS = [["2", "1", "3", ""], ["1", "0", "1", ""], ["0", "0", "0", "Few"]]
ROWS = [[f"student-0{i}", *answers] for i, answers in enumerate(ANSWERS, 1)]


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("sheet.toml").write_text(SHEET, "utf-8")


def run(*arguments):
    return CliRunner().invoke(main, arguments)


def graded(content, *options):
    Path("answers.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return run("grade", "sheet.toml", "answers.csv", *options)


def book(content):
    result = graded(content)
    assert result.exit_code == 0, result.output
    return list(csv.reader(io.StringIO(result.stdout)))


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("above", ["", "\ufeff", "Week 3, group 2\r\n\r\n"])
@pytest.mark.parametrize("titles", [["Few", "Many"], [" FEW ", "q2"], ["1", "2"], ["2. Few", "1. Many"]])
def test_the_file_as_people_save_it(delimiter, above, titles):
    rows = [["Name", *titles], ROWS[0], [], ["", "", ""], *ROWS[1:]]
    header, *found = book(above + as_csv(rows, delimiter=delimiter))
    assert header == ["Name", "Few", "Many", "total", "review"]
    assert found == [[row[0], *points] for row, points in zip(ROWS, POINTS, strict=True)]


@pytest.mark.parametrize(
    "header",
    [
        ["Surname", "Response 1", "Question 1", "Response 2", "Question 2"],
        ["name", "40717: Few", "2", "40718: Find the limits.", "1"],
        ["Username", "1. The first", "1. The first [Score]", "2. The second", "2. The second [Score]"],
    ],
    ids=["Moodle", "Canvas", "Google Forms"],
)
def test_exports(header):
    found = book(as_csv([header, *([name, first, "x", second, "y"] for name, first, second in ROWS)]))
    assert [row[1:] for row in found[1:]] == [["x", "y", *points] for points in POINTS]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Name,Q1\na,yes\n", "'Many', has no column"),
        ("Name,Q1,Few,Q2\na,yes,no,0\n", "'Few', has more than one column"),
        ("Name,Q1,Q2\n", "no row of answers"),
        ("", "has no column"),
        ("Name,Q1,Q2\na,yes,0\nb,yes,0\nc,yes, log n,\n", "line 4 has 4 cells"),
        ('Name,Q1,Q2\na,"yes,0\nb,yes,0\n', "line 2 is not valid CSV"),
        ("Name,Q1,Q2\na,yes,0\n".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_file_that_cannot_be_graded_names_the_cause(content, cause):
    result = graded(content)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in " ".join(result.stderr.split())


def test_a_false_key_stops_everything():
    Path("sheet.toml").write_text(SHEET.replace("-> 0.9", "-> 1"), "utf-8")
    for result in (graded("Name,1,2\na,yes,0\n"), run("sheet", "sheet.toml")):
        assert (result.exit_code, result.stdout) == (1, "")
        assert "Many" in result.stderr and "does not hold" in result.stderr


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("No. L ~ 5 log n", "0.589, 0.9", ["1", "1", "2", ""]),
        ("yes", "t -> 0.589", ["1", "0.5", "1.5", ""]),
        ("log n, yes", "0.9, 0.589", ["0", "0", "0", "Few; Many"]),
        ("t -> 0. Theta(log n)", "0.5, 0.5", ["1", "0", "1", "Few"]),
    ],
)
def test_parts_go_to_their_claims_or_to_a_human(first, second, expected):
    assert book(as_csv([["1", "2"], [first, second]]))[1] == expected


def test_no_row_is_dropped_or_merged_and_equal_answers_are_graded_once(monkeypatch):
    calls, marked = [], gradebook.marked
    monkeypatch.setattr(gradebook, "marked", lambda keys, text: calls.append(text) or marked(keys, text))
    result = graded("Name,total,1,2\n" + "student-01,7,yes,\n" * 3 + "student-02\n")
    assert result.stdout.splitlines() == [
        "Name,total (as given),Few,Many,total,review",
        *["student-01,7,1,0,1,"] * 3,
        "student-02,,0,0,0,",
    ]
    assert calls.count("yes") == 1
    assert "line 5" in result.stderr and "0.75 of 2" in result.stderr


def test_text_stays_text():
    names = ["=1+1", " @SUM(A1)", "a;-b()", "../../up", "../../up", "<img src=x>"]
    result = graded(as_csv([["Name", "1", "2"], *([x, "<b>[x](y)", ""] for x in names)]), "--feedback", "out")
    cells = [row[0] for row in csv.reader(io.StringIO(result.stdout))][1:]
    assert cells == ["'=1+1", "' @SUM(A1)", "a;'-b()", *names[3:]]
    pages = list(Path().rglob("*.md"))
    assert len(pages) == len(names) and {page.parent for page in pages} == {Path("out")}
    assert not any(markup in page.read_text("utf-8") for page in pages for markup in ("<b>", "<img", "[x]"))


def test_feedback_holds_neither_the_key_nor_another_student_and_overwrites_nothing():
    rows = [["Name", "Name of partner", "1", "2"], *([name, "student-01", *rest] for name, *rest in ROWS)]
    assert graded(as_csv(rows), "--feedback", "out").exit_code == 0
    page = Path("out/003-student-03.md")
    text = page.read_text("utf-8")
    assert "the remainder was given for the penalty" in text and "review" in text
    assert not any(secret in text for secret in ("student-01", "0.58", r"\log 2"))
    page.write_text("edited by hand", "utf-8")
    assert graded(as_csv(rows), "--feedback", "out").exit_code == 2
    assert page.read_text("utf-8") == "edited by hand"


@pytest.mark.parametrize("format", ["text", "markdown", "latex", "json"])
def test_only_the_key_holds_the_claims(format):
    handout, key = (run("sheet", "sheet.toml", "--format", format, *more).stdout for more in ((), ("--key",)))
    assert all("Week 3" in text and "Find the limits." in text for text in (handout, key))
    assert "0.9" in key and "0.9" not in handout
    assert "vanishes" in key and "vanishes" not in handout


def test_mathematics_in_a_question_is_typeset():
    assert "Does t → 0? Give" in gc.sheet("sheet.toml").to_text()


def test_python_gives_the_same_gradebook():
    result = graded(as_csv([["Name", "1", "2"], *ROWS]))
    found = gc.grade("sheet.toml", Path("answers.csv"))
    assert found.to_csv() == result.stdout
    assert [student["total"] for student in json.loads(json.dumps(found.to_dict()))["students"]] == [3, 1, 0]


@pytest.mark.parametrize("points", ["-1", "true", "[1, 2]", "nan"])
def test_points_are_one_number(points):
    Path("sheet.toml").write_text(SHEET.replace("0.5", points), "utf-8")
    with pytest.raises(gc.InputError, match="points must be one number"):
        gc.sheet("sheet.toml")


def test_hints_keep_the_exit_status():
    claim = ("verify", "-M", "n", "-K", "1", "-d", "1/n", "--claim", "L ~ 7 log n")
    full, hints = run(*claim), run(*claim, "--hints")
    assert full.exit_code == hints.exit_code == 1
    assert "2 log n" in full.stdout and "2 log n" not in hints.stdout
    assert run(*claim, "--hints", "--steps").exit_code == 2


def test_a_definition_makes_a_version_of_the_sheet(tmp_path):
    sheet, answers = tmp_path / "sheet.toml", tmp_path / "answers.csv"
    sheet.write_text("[[exercise]]\nM = 'n^k'\nK = 1\ndelta = '1/n'\nclaims = 'L ~ (k + 1) log n'\n")
    answers.write_text("Name,1\nfirst,L ~ 4 log n\nsecond,L ~ 5 log n\n")
    for k, totals in ((3, [1, 0]), (4, [0, 1])):
        assert [student.total for student in gc.grade(sheet, answers, let={"k": k}).students] == totals


def test_a_name_is_not_defined_twice(tmp_path):
    sheet = tmp_path / "sheet.toml"
    sheet.write_text("[[exercise]]\nlet = { k = 2 }\nclaims = 'n^k = o(n^3)'\n")
    with pytest.raises(gc.InputError, match="k is defined both"):
        gc.sheet(sheet, let={"k": 3})
