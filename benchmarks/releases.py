"""The bare analysis of this checkout beside that of an earlier commit, in fresh processes taken in turn."""

import io
import json
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path
from statistics import median

CHECKOUT = Path(__file__).parent.parent
ROUNDS = 5
_TIMER = """
import json, sys, time
import growthcheck as gc

for inputs in json.load(sys.stdin):
    start = time.perf_counter()
    report = gc.analyze(**inputs)
    report.vanishes, report.numerator.leading, report.delta.limit
    print(time.perf_counter() - start)
"""


def _median_seconds(folder, schedules):
    inputs = json.dumps([schedule.inputs for schedule in schedules])
    done = subprocess.run(
        [sys.executable, "-c", _TIMER], cwd=folder, input=inputs, capture_output=True, text=True, check=True
    )
    return median(map(float, done.stdout.split()[1:]))


def speed_up(commit, schedules):
    """How many times faster this checkout is. The first schedule is a warm-up."""
    archive = subprocess.check_output(["git", "archive", commit, "growthcheck"], cwd=CHECKOUT)
    with tempfile.TemporaryDirectory() as earlier, tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(earlier, filter="data")
        return median(
            _median_seconds(earlier, schedules) / _median_seconds(CHECKOUT, schedules) for _ in range(ROUNDS)
        )
