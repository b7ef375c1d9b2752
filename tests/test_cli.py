"""The command line: its arguments, formats and exit statuses, and its manners as a process."""

import contextlib
import json
import os
import shlex
import subprocess
import sys
from importlib.metadata import version

import pytest
from click.testing import CliRunner

import growthcheck as gc
from growthcheck.cli import main

POLYNOMIAL = "-M n^2 -K n^3 -d 1/n"
# Nobody knows how close e^n comes to the multiples of π.
UNDECIDED = "'1 / (n^3 sin(exp(n)))'"


def run(arguments, **settings):
    return CliRunner(**settings).invoke(main, shlex.split(arguments))


def as_json(arguments):
    return json.loads(run(f"{arguments} --format json").stdout)


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8")


def test_json_is_to_dict():
    assert as_json(f"analyze {POLYNOMIAL}") == gc.analyze(M="n^2", K="n^3", delta="1/n").to_dict()


def test_several_answers_are_a_json_list():
    assert [bound["n"] for bound in as_json(f"at 100 1e4 {POLYNOMIAL}")] == [100, 10_000]
    assert as_json(f"at 100 {POLYNOMIAL}")["n"] == 100


def test_steps_reach_json():
    assert "Stirling" in json.dumps(as_json("order n! --steps")["steps"])


@pytest.mark.parametrize(
    ("arguments", "leading"),
    [
        ("order -n^2", "-n**2"),
        ("order -harmonic(n)", "-log(n)"),
        ("order --let p=-n -p", "n"),
        ("order -p --let 'p = -n'", "n"),
        ("order 'a n' --assume 'a real' --assume 'a > 1'", "a*n"),
    ],
)
def test_formulas_and_options_mix(arguments, leading):
    assert as_json(arguments)["leading"] == leading


def test_a_formula_is_not_taken_for_short_options():
    # −log(1 − 1/(2m)) ~ 1/(2m) meets √(m/n) where m is of order n^(1/3).
    answer = as_json("balance '-log(1 - 1/(2m))' -Mn -K 2^m -d1/n")
    assert answer["comparator"]["order"] == "n**(1/3)"


def test_names_may_be_spelled_as_in_python():
    assert as_json("sample_size --log_cover 0 -M 1 1 -d 0.05 --let eps=1/8")["verdict"] == "yes"


def test_compare_ranks_three_or_more():
    assert as_json("compare n -n^2")["relation"] == "o"
    assert as_json("compare 2^n n 'log n'")["classes"] == [["log(n)"], ["n"], ["2**n"]]


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("analyze -M 2^n -K 1 -d 0.05", 0),
        ("analyze -M '<= 2^n' -K 1 -d 0.05", 0),
        (f"order {UNDECIDED}", 3),
        (f"verify {POLYNOMIAL} --claim 'remainder vanishes'", 0),
        (f"verify {POLYNOMIAL} --claim 'remainder vanishes' --claim 'ratio -> 1'", 1),
        (f"verify {POLYNOMIAL} --claim 'remainder = O(1)'", 0),
        (f"verify {POLYNOMIAL} --claim 'remainder = O(1)' --tight", 1),
        ("verify -M '<= 2^n' -K 1 -d 0.05 --claim 'remainder vanishes'", 1),
        ("verify -M 'exp(n^a)' -K 1 -d 0.05 --claim 'remainder vanishes'", 1),
        # Sharp at a = 1 and loose below it: the outcome depends on a, and the claim holds throughout.
        ("verify -M 'exp(n^a)' -K 1 -d 0.05 --assume 'a <= 1' --claim 'remainder = O(1)'", 0),
    ],
)
def test_exit_status(arguments, status):
    assert run(arguments).exit_code == status


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("analyze -M n -d 0.05", "K is missing"),
        ("analyze -M n -K 1 -d 2", "delta"),
        (f"analyze {POLYNOMIAL} -M n", "-M is given 2 times"),
        (f"analyze {POLYNOMIAL} --let p", "NAME=FORMULA"),
        (f"analyze {POLYNOMIAL} --let p=1 --let p=2", "twice"),
        (f"analyze {POLYNOMIAL} --plot picture.bmp", ".png"),
        (f"analyze {POLYNOMIAL} --plot no/such/folder.png", "cannot write"),
        (f"at -5 {POLYNOMIAL}", "positive"),
        ("at 5 -M", "requires an argument"),
        ("order 'n^(1/3'", "column 3"),
        ("compare n", "two formulas"),
        (f"verify {POLYNOMIAL}", "--claim"),
        ("verify sheet.toml -M n", "either files"),
        ("verify no-such-sheet.toml", "cannot be read"),
    ],
)
def test_bad_input_names_its_cause(arguments, cause):
    result = run(arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


def test_an_error_carries_no_terminal_escape():
    result = CliRunner().invoke(main, ["order", "n", "--let", "\x1b]0;title\x07"], color=True)
    assert result.exit_code == 2
    assert "\x1b" not in result.stderr


@pytest.mark.parametrize("format", ["text", "json", "markdown", "latex"])
def test_a_console_without_unicode(format):
    result = run(f"analyze {POLYNOMIAL} --steps --format {format}", charset="cp1252")
    assert result.exit_code == 0
    assert result.stdout_bytes.isascii()


@pytest.mark.parametrize(
    ("arguments", "name", "signature"),
    [
        (f"analyze {POLYNOMIAL}", "a.png", b"\x89PNG"),
        ("analyze -M 'exp(n^a)' -K 1 -d 1/n", "a.svg", b"<?xml"),
        (f"at 10 1e100 {POLYNOMIAL}", "a.pdf", b"%PDF"),
        (f"sample-size 0.1 {POLYNOMIAL}", "a.PNG", b"\x89PNG"),
        ("balance 1/m -M n -K 2^m -d 1/n --plot-at 1e6", "a.png", b"\x89PNG"),
    ],
)
def test_plot_files(arguments, name, signature, tmp_path):
    result = run(f"{arguments} --plot {shlex.quote(str(tmp_path / name))}")
    assert result.exit_code == 0
    assert (tmp_path / name).read_bytes().startswith(signature)


def test_plots_without_matplotlib():
    result = python(
        "import sys; sys.modules['matplotlib'] = None; from growthcheck.cli import main; "
        f"main('analyze {POLYNOMIAL} --plot unwritten.png'.split())"
    )
    assert result.returncode == 2
    assert "pip install matplotlib" in result.stderr


def loaded_by(*commands):
    calls = "; ".join(f"main({shlex.split(command)}, standalone_mode=False)" for command in commands)
    result = python(f"import sys; from growthcheck.cli import main; {calls}; print(*sys.modules)")
    assert result.returncode == 0, result.stderr
    return set(result.stdout.splitlines()[-1].split())


def test_help_and_version_load_no_engine():
    assert not loaded_by("--help", "--version", "analyze --help") & {
        "sympy",
        "numpy",
        "matplotlib",
        "flint",
        "lark",
    }


def test_no_command_loads_sympy():
    commands = [
        f"{name} {POLYNOMIAL}" for name in ("analyze --steps", "at 9", "sample-size 1", "balance 1/m")
    ]
    commands += [f"verify {POLYNOMIAL} --claim 'ratio -> 0'", "order n! --format json", "compare n n^a"]
    assert not loaded_by(*commands) & {"sympy", "numpy", "matplotlib"}


def test_plots_leave_pyplot_alone(tmp_path):
    loaded = loaded_by(f"analyze {POLYNOMIAL} --plot {shlex.quote(str(tmp_path / 'a.png'))}")
    assert "matplotlib" in loaded
    assert not loaded & {"matplotlib.pyplot", "sympy"}


def test_version():
    assert run("--version").output == f"growthcheck {version('growthcheck')}\n"


@pytest.mark.parametrize(("words", "offer"), [("sam", "sample-size"), ("order n --format l", "latex")])
def test_completion(words, offer):
    env = {
        "_GROWTHCHECK_COMPLETE": "bash_complete",
        "COMP_WORDS": f"growthcheck {words}",
        "COMP_CWORD": str(len(words.split())),
    }
    assert CliRunner().invoke(main, env=env, prog_name="growthcheck").output == f"plain,{offer}\n"


@pytest.mark.parametrize(
    ("fault", "status", "words"), [(KeyboardInterrupt, 130, ""), (KeyError, 3, "KeyError")]
)
def test_no_traceback(fault, status, words, monkeypatch):
    def fail(self):
        raise fault

    monkeypatch.setattr(gc.Schedule, "analyze", fail)
    result = run(f"analyze {POLYNOMIAL}")
    assert result.exit_code == status
    assert words in result.output if words else not result.output


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX pipes and terminals")
class TestAsAProcess:
    command = (sys.executable, "-m", "growthcheck")

    def test_a_closed_pipe_ends_quietly(self):
        reader, writer = os.pipe()
        os.close(reader)
        result = subprocess.run([*self.command, "order", "n"], stdout=writer, stderr=subprocess.PIPE)
        os.close(writer)
        assert (result.returncode, result.stderr) == (141, b"")

    def on_a_terminal(self, arguments, stream, **env):
        screen, terminal = os.openpty()
        streams = {"stdout": subprocess.DEVNULL, stream: terminal}
        process = subprocess.Popen([*self.command, *arguments], env=os.environ | env, **streams)
        os.close(terminal)
        shown = b""
        with contextlib.suppress(OSError):  # Linux ends a terminal with an error, others with nothing.
            while chunk := os.read(screen, 4096):
                shown += chunk
        os.close(screen)
        assert process.wait() == 0
        return shown

    def test_colour_only_on_a_terminal(self):
        arguments = ["analyze", *POLYNOMIAL.split()]
        assert b"\x1b[32mvanishes" in self.on_a_terminal(arguments, "stdout", NO_COLOR="")
        assert b"\x1b" not in self.on_a_terminal(arguments, "stdout", NO_COLOR="1")
        assert b"\x1b" not in subprocess.run([*self.command, *arguments], capture_output=True).stdout

    def test_progress_only_on_a_terminal(self, tmp_path):
        sheet = tmp_path / "long.toml"
        sheet.write_text("[[exercise]]\ndelta = '1/n'\nclaims = ['delta vanishes']\n" * 60)
        assert b"100%" in self.on_a_terminal(["verify", str(sheet)], "stderr")
        assert CliRunner().invoke(main, ["verify", str(sheet)]).stderr == ""
