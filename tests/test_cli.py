"""The command line: its arguments, formats and exit statuses, and its manners as a process."""

import contextlib
import json
import math
import os
import shlex
import subprocess
import sys
from importlib.metadata import version
from types import SimpleNamespace

import click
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


@pytest.mark.parametrize("joined", ["-Mn -K1 -d.05", "'-M(n)' '-K<=1' -d=.05", "-M-n+2n '-K⌊1⌋' '-d .05'"])
def test_a_value_may_be_joined_to_its_option(joined):
    expected = 2 * math.sqrt(math.log(2 * 100 / 0.05) / 200)
    assert float(as_json(f"at 100 {joined}")["remainder"]) == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("approx", ["-m/n + 1", "-min(1, m/n) + 1"])
def test_a_formula_may_start_like_an_option(approx):
    assert as_json(f"balance -Mn -K1 -d.05 '{approx}'") == as_json(f"balance -M n -K 1 -d .05 '({approx})'")


def test_a_prime_is_no_quote():
    assert as_json("""order "-d'*n + 1" """)["leading"] == "-d_*n"


def test_windows_takes_no_formula_for_a_file_pattern(tmp_path, monkeypatch, capsys):
    (tmp_path / "2+n").touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(sys, "argv", ["growthcheck", "order", "2*n", "--format", "json"])
    main(standalone_mode=False)
    assert json.loads(capsys.readouterr().out)["leading"] == "2*n"


def test_verify_expands_the_patterns_that_the_shell_has_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a.toml", "[a].toml"):
        (tmp_path / name).write_text("[[exercise]]\ndelta = '1/n'\nclaims = ['delta vanishes']\n")
    assert [x["file"] for x in as_json("verify *.toml")["exercises"]] == ["[a].toml", "a.toml"]
    assert [x["file"] for x in as_json("verify [a].toml")["exercises"]] == ["[a].toml"]
    assert "cannot be read" in run("verify *.none").stderr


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
        ("""order "'n^2'" """, "double quotes"),
        ("""order "'n" log "n'" """, "double quotes"),
        ("""analyze -M n -K 1 "--delta='1/n'" """, "double quotes"),
        ("""analyze "-M'n'" -K 1 -d 0.05""", "double quotes"),
        ("""order p --let "p='n'" """, "double quotes"),
        ("""verify "'sheet.toml'" """, "double quotes"),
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


@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        (f"analyze {POLYNOMIAL}", "no/such/folder.png"),
        ("analyze -M n -K 1 -d fixed", "a.png"),
        ("at 10 -M n --vc 3 -d 0.05", "a.png"),
        (f"sample-size 0.1 {POLYNOMIAL}", "no/such/folder.png"),
        ("balance m^-s -M n -K 2^m -d 1/n", "a.png"),
    ],
)
def test_a_plot_that_fails_leaves_the_answer(arguments, name, tmp_path):
    result = run(f"{arguments} --plot {shlex.quote(str(tmp_path / name))}")
    assert (result.exit_code, result.stdout) == (2, run(arguments).stdout)
    assert result.stderr.startswith("Error: --plot: ")


def test_a_backend_that_matplotlib_lacks(tmp_path, monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "absent")
    arguments = ["analyze", *POLYNOMIAL.split(), "--plot", str(tmp_path / "a.png")]
    assert python(f"from growthcheck.cli import main; main({arguments})").returncode == 0
    assert (tmp_path / "a.png").exists()
    last = python("import growthcheck as gc; gc.Schedule(M=1, K=1, delta=0.1).plot()").stderr.splitlines()[-1]
    assert "InputError" in last and "MPLBACKEND" in last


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

    @pytest.mark.parametrize("arguments", [["order", "n"], ["--help"]])
    def test_a_closed_pipe_ends_quietly(self, arguments):
        reader, writer = os.pipe()
        os.close(reader)
        result = subprocess.run([*self.command, *arguments], stdout=writer, stderr=subprocess.PIPE)
        os.close(writer)
        assert (result.returncode, result.stderr) == (141, b"")

    @pytest.mark.parametrize(
        ("arguments", "status"),
        [
            ("order n >&-", 0),
            ("verify -d 1/n --claim 'delta -> 1' >&- 2>&-", 1),
            ("order n^ 2>&-", 2),
            # A stream that is open for reading fails at each write.
            ("order n^ 2</dev/null", 2),
            ("order 2</dev/null", 2),
            ("order n 1</dev/null", 2),
            ("--help 1</dev/null", 2),
        ],
    )
    def test_a_useless_stream_leaves_the_status_true(self, arguments, status):
        line = f"PYTHONUNBUFFERED= {shlex.join(self.command)} {arguments}"
        result = subprocess.run(line, shell=True, capture_output=True, text=True)
        assert result.returncode == status
        assert not result.stdout and len(result.stderr.splitlines()) <= 1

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
