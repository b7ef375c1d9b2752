"""What the package answers outside a browser: forms as JSON on standard input, answers on standard output."""

import json
import sys
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parents[2]))

import growthcheck as gc
from growthcheck.browser.form import Form


def answer(form: Form) -> dict[str, Any]:
    """The LaTeX and the outcomes, by way of the public calls."""
    if not form.is_check:
        return {"latex": gc.analyze(**form.keywords).to_latex(steps=True), "outcomes": []}
    text = form["derivation"]
    check = gc.Schedule(**form.keywords).check(text) if form["delta"] else gc.check(text, **form.keywords)
    return {"latex": check.to_latex(steps=True), "outcomes": [link.outcome for link in check.links]}


if __name__ == "__main__":
    json.dump([answer(Form(values)) for values in json.load(sys.stdin)], sys.stdout)
