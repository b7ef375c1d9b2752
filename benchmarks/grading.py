"""How the time to grade grows with the class, when no two answers are equal."""

import csv
import tempfile
from pathlib import Path

from benchmarks.calls import process

EXERCISES = 10
FORMS = (
    "L <= {c} log n",
    "O({c} log n)",
    "L ~ {c} log n",
    "L = O(n^{c})",
    "L <= log({c} n^20) = O(log n)",
)


def _seconds(folder, students):
    with (folder / "answers.csv").open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["Name", *range(1, EXERCISES + 1)])
        for i in range(students):
            answers = (FORMS[(i + k) % len(FORMS)].format(c=20 + i * EXERCISES + k) for k in range(EXERCISES))
            rows.writerow([f"student-{i + 1:02}", *answers])
    return process("-m", "growthcheck", "grade", folder / "sheet.toml", folder / "answers.csv")


def scaling():
    exercise = "[[exercise]]\nM = 'n^{}'\nK = 'n'\ndelta = '1/n'\nclaims = 'numerator = O(log n)'\n"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "sheet.toml").write_text("".join(exercise.format(k + 1) for k in range(EXERCISES)))
        small, large = _seconds(folder, 30), _seconds(folder, 300)
    yield "`grade`, 300 students / 30", f"{large / small:.1f} ({large:.1f} s / {small:.1f} s)"


if __name__ == "__main__":
    print(*next(scaling()), sep=": ")
