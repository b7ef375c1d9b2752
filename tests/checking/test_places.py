"""Each link is found where it was typed. In these texts, « and » show the places to be found."""

import pytest

from growthcheck.checking.places import places
from growthcheck.checking.setting import Setting

SETTING = Setting.given_by({"M": "n", "K": "n", "delta": "1/n"})


@pytest.mark.parametrize(
    "expected",
    [
        "«n < n^2» «= o(n^3)», so «t -> 0» as n -> oo",
        "«n < n^2»\n«n < n^2»; «n < n^2»",
        "«n &<\\, n^2» \\\\\n«n < n^2»",
        "1. «n <\n n^2» (since «1 < n»)\n2. «t vanishes»",
        "\\begin{align*} «L &\\le 4 \\log n» \\\\ &«= o(n)» \\end{align*}",
        "for all n >= 2, «1 < n» «<= n^2»",
        "if a < 1 then «n^a = o(n)»",
        "«t -> 0»\n«no idea, sorry»\n«1 < n < ?»\n«δ → 0»",
        "«𝑛 ≤ n²» by Stirling, and «the penalty tends to 0».",
    ],
)
def test_places(expected):
    text = marked = expected.replace("«", "").replace("»", "")
    for place in reversed(places(SETTING, text)):
        marked = f"{marked[: place.start]}«{marked[place]}»{marked[place.stop :]}"
    assert marked == expected


def test_a_place_that_is_not_sure_is_not_guessed():
    assert places(SETTING, "% t \\to 0\nt \\to 0") == [None]


def test_a_condition_on_free_letters_belongs_to_one_link():
    setting = Setting.given_by({"M": "p", "K": "2^m", "m": "s", "delta": "1/n", "free": "p, s"})
    text = "remainder vanishes if p <= n and s = o(n)"
    assert [text[place] for place in places(setting, text)] == ["remainder vanishes"]
