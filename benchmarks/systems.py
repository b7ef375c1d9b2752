"""Each system's answer to a schedule, as right, undecided or wrong, and the seconds that it took."""

import re
import shutil
import signal
import subprocess
import time

import sympy as sp

import growthcheck as gc
from benchmarks.schedules import Schedule, n

SECONDS_PER_LIMIT = 5


def _mark(got, want):
    """Only a definite number or an infinity can be wrong."""
    if got is None or not got.is_number or got.has(sp.nan, sp.Limit, sp.AccumBounds, sp.zoo):
        return "undecided"
    return "right" if got == want or (got.is_finite and abs(sp.N(got - want, 30)) < 1e-20) else "wrong"


def _worst(marks):
    return next(mark for mark in ("wrong", "undecided", "right") if mark in marks)


def growthcheck(schedule: Schedule):
    start = time.perf_counter()
    report = gc.analyze(**schedule.inputs)
    vanishes, leading, limit = report.vanishes, report.numerator.leading, report.delta.limit
    seconds = time.perf_counter() - start
    if leading is None or isinstance(limit, str) or vanishes not in ("yes", "no"):
        return "undecided", seconds
    ratio = leading.subs(gc.n, n) / schedule.numerator.order
    marks = [_mark(ratio.subs(n, k), schedule.numerator.c) for k in (100, 1000)]
    marks += [
        _mark(limit, schedule.delta_limit),
        "right" if bool(vanishes) == (schedule.ratio_limit == 0) else "wrong",
    ]
    return _worst(marks), seconds


def _limits(schedule: Schedule):
    """The three limits that a user of a general system needs, with their values."""
    parts = {name: sp.sympify(text, {"n": n}) for name, text in schedule.inputs.items()}
    K = parts["K"].subs("m", parts.get("m", 1))
    numerator = sp.log(2 * parts["M"] * K / parts["delta"])
    return [
        (numerator / n, schedule.ratio_limit),
        (parts["delta"], schedule.delta_limit),
        (numerator / schedule.numerator.order, schedule.numerator.c),
    ]


def _peer(limit):
    def run(schedule: Schedule):
        marks, seconds = [], 0
        for f, want in _limits(schedule):
            got, taken = limit(f)
            marks.append(_mark(got, want))
            seconds += taken
            if marks[-1] != "right":
                break
        return _worst(marks), seconds

    return run


class _TimeUp(BaseException):
    pass


def _time_up(*_):
    raise _TimeUp


def _sympy_limit(f):
    signal.signal(signal.SIGALRM, _time_up)
    start = time.perf_counter()
    try:
        signal.setitimer(signal.ITIMER_REAL, SECONDS_PER_LIMIT, 0.5)
        got = sp.limit(f, n, sp.oo)
    except (_TimeUp, Exception):
        got = None
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
    return got, time.perf_counter() - start


def _external(command, script, ours_to_theirs, theirs_to_ours):
    """A limit by a program that prints `@ value @ seconds @`, so that its start is not counted."""

    def translated(text, words):
        return re.sub(r"\*\*|%?[A-Za-z_]+", lambda word: words.get(word[0], word[0]), text)

    def limit(f):
        source = script.format(translated(str(f), {"**": "^", **ours_to_theirs}))
        try:
            done = subprocess.run(
                command, input=source, capture_output=True, text=True, timeout=SECONDS_PER_LIMIT + 1
            )
        except subprocess.TimeoutExpired:
            return None, SECONDS_PER_LIMIT
        found = re.search(r"@ *([^@\"]+?) *@ *([0-9.eE-]+) *@", done.stdout)
        if not found:
            return None, 0
        try:
            return sp.sympify(translated(found[1], theirs_to_ours)), float(found[2])
        except (sp.SympifyError, TypeError):
            return None, float(found[2])

    return limit


_MAXIMA = _external(
    ["maxima", "--very-quiet"],
    "display2d: false$ linel: 9999$ t: elapsed_real_time()$ v: limit({}, n, inf)$\n"
    'print("@", v, "@", elapsed_real_time() - t, "@")$\n',
    {"Min": "min", "E": "%e"},
    {"inf": "oo", "minf": "-oo", "%e": "E", "limit": "undecided"},
)
_GIAC = _external(
    ["giac"],
    "v:=limit({0}, n, +infinity); t:=time(limit({0}, n, +infinity));"
    '"@ "+string(v)+" @ "+string(t[1])+" @";\n',
    {"Min": "min", "log": "ln", "ceiling": "ceil", "binomial": "comb", "E": "e"},
    {"infinity": "oo", "ln": "log", "limit": "undecided"},
)


def peers(names):
    known = {"sympy": _sympy_limit, "maxima": _MAXIMA, "giac": _GIAC}
    return {name: _peer(known[name]) for name in names if name == "sympy" or shutil.which(name)}
