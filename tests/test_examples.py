"""The claims on the example sheets, each derived in a comment beside it, are sharp and right."""

from pathlib import Path

import pytest

import growthcheck as gc

SHEETS = sorted((Path(__file__).parents[1] / "examples").glob("*.toml"))


@pytest.mark.parametrize("sheet", SHEETS, ids=lambda sheet: sheet.name)
def test_every_claim_is_right(sheet):
    verified = gc.verify(sheet, tight=True)
    assert verified.holds, verified.to_text()
    assert len(verified.exercises) == sheet.read_text("utf-8").count("[[exercise]]")
