"""Whole commands, in units of the time of `python -c "import sympy"`."""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from statistics import median

ROUNDS = 5
_PLAIN = "analyze -M n -K '<= exp(3 m log n)' -m 'floor(sqrt n)' -d n^-2"
_WAVE = "analyze -M n -K '2 + sin(m)' -d 0.05"
ANSWERS = {
    "a plain `analyze`": _PLAIN,
    "with `--steps`": f"{_PLAIN} --steps",
    "with two parameters": "analyze -M 'exp(n^a)' -K n^m -m 'floor(n^b)' -d 1/n",
    "with free letters": "analyze -M p -K 'binomial(p, m)' -m s -d 1/n --free p,s --assume 's <= p/2'",
    "with four exponents that all compete": "analyze -M 'exp(n^a)' -K 'exp(n^b + n^c)' -d 'exp(-n^d)'",
    "`balance` with symbolic exponents": "balance 'm^(-s/d)' -M n -K 2^m -d 1/n",
    "`sample-size`": "sample-size 0.01 -M n -K 'binomial(n, m)' -m 'floor(sqrt n)' -d 1/n",
    "`sample-size` for a cover": "sample-size 0.01 -M 'floor(sqrt n)' --log-cover m/eps -d 1/n",
    "`compare n 'n + sin(a)'`": "compare n 'n + sin(a)'",
    "an `unknown` sum": "order 'sum(n - k floor(n/k), (k, 1, n))'",
    "an `unknown` schedule": "analyze -M n -K 'binomial(poly(n), m)' -d 0.05",
    "the refusal of a tower of 40 powers": f"at 100 -M {'2^' * 40}n -K 1 -d 0.05",
}
PLOTS = {"a plot": _PLAIN, "a plot that is cut": _WAVE}
_EMPTY_FIGURE = "from matplotlib.figure import Figure; f = Figure(); f.add_subplot(); f.savefig('f.png')"


def _seconds(folder, *arguments):
    # An installed package has its bytecode, so the first run must be allowed to write it.
    settings = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, *arguments], cwd=folder, env=settings, capture_output=True, text=True
    )
    if done.returncode == 1:
        raise RuntimeError(done.stderr)
    return time.perf_counter() - start


def _units(*arguments):
    with tempfile.TemporaryDirectory() as folder:
        return median(
            _seconds(folder, *arguments) / _seconds(folder, "-c", "import sympy") for _ in range(ROUNDS)
        )


def _command(line):
    return _units("-m", "growthcheck", *shlex.split(line))


def all_units():
    for name, line in ANSWERS.items():
        yield name, f"{_command(line):.2f}"
    empty = _units("-c", _EMPTY_FIGURE)
    for name, line in PLOTS.items():
        yield f"{name}, less an empty figure", f"{_command(f'{line} --plot f.png') - empty:.1f}"
