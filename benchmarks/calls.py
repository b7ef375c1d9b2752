"""The other calls, each against the yardstick that its target names."""

import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import median

import numpy as np

import growthcheck as gc
from benchmarks.schedules import distinct
from benchmarks.theorems import free_schedules, pairs


def timed(call, *args, **keywords):
    start = time.perf_counter()
    result = call(*args, **keywords)
    return time.perf_counter() - start, result


def process(*arguments):
    return timed(subprocess.run, [sys.executable, *arguments], capture_output=True, check=True)[0]


def per_schedule(schedules):
    ratios, outcomes = {"report": [], "at": [], "sample_size": [], "balance": []}, Counter()
    for schedule in schedules:
        inputs = schedule.inputs
        analysis, report = timed(gc.analyze, **inputs)
        ratios["report"].append(1 + timed(report.to_text)[0] / analysis)
        for name, argument in (("at", 10**12), ("sample_size", "0.1"), ("balance", "m^-2")):
            try:
                seconds, answer = timed(lambda i=inputs, c=name, a=argument: getattr(gc.Schedule(**i), c)(a))
            except gc.InputError:
                continue
            if name != "sample_size" or report.vanishes == "yes":
                ratios[name].append(seconds / analysis)
                outcomes[name] += not answer.is_unknown
    yield "`analyze` and its whole text / `analyze`, median", f"{median(ratios.pop('report')):.2f}"
    for name, found in ratios.items():
        yield (
            f"`{name}` / `analyze`, median ({outcomes[name]} of {len(found)} decided)",
            f"{median(found):.2f}",
        )


def theorems(unit, seed):
    """The first 100 of each kind, against the median time of the first 100 plain schedules."""
    runs = {
        "`balance` of a textbook pair": [
            timed(lambda i=inputs, a=error: gc.Schedule(**i).balance(a)) for inputs, error in pairs(seed, 100)
        ],
        "`analyze` with free letters": [timed(gc.analyze, **inputs) for inputs in free_schedules(seed, 100)],
    }
    for name, found in runs.items():
        ratios, decided = [seconds / unit for seconds, _ in found], sum(not a.is_unknown for _, a in found)
        yield (
            f"{name} / `analyze`, median and worst ({decided} decided)",
            f"{median(ratios):.1f}, {max(ratios):.0f}",
        )


def scaling(schedules):
    def seconds(count):
        return min(
            timed(gc.order, "+".join(f"n^({k}/{count + j})" for k in range(count)))[0] for j in range(3)
        )

    yield "`order` of 1,000 terms / of 100", f"{seconds(1000) / seconds(100):.1f}"
    with tempfile.TemporaryDirectory() as folder:
        times = []
        for count in (100, 1000):
            sheet = Path(folder, f"{count}.toml")
            sheet.write_text("".join(_exercise(k, schedules[k % len(schedules)]) for k in range(count)))
            times.append(process("-m", "growthcheck", "verify", str(sheet)))
    yield "`verify` of 1,000 exercises / of 100", f"{times[1] / times[0]:.1f}"


def _exercise(number, schedule):
    claim = "remainder vanishes" if schedule.ratio_limit == 0 else "remainder does not vanish"
    inputs = "".join(f"{name} = '{text}'\n" for name, text in schedule.inputs.items())
    return f"[[exercise]]\nname = '{number}'\n{inputs}claims = ['{claim}']\n"


def selector():
    losses = [np.random.default_rng(k).random((1000, 10_000)) for k in range(10)]
    ours = min(timed(gc.select, losses, 0.05)[0] for _ in range(3))
    theirs = min(timed(lambda: [model.mean(axis=1) for model in losses])[0] for _ in range(3))
    yield "`select` on 10^8 losses / NumPy's `mean`", f"{ours / theirs:.2f}"


def all_ratios(schedules, unit, seed):
    for rows in (
        per_schedule(distinct(seed + 1, len(schedules))),
        theorems(unit, seed),
        scaling(schedules),
        selector(),
    ):
        yield from rows
