"""A sheet in format 1, with every key and form of claim that the first release documents."""

import growthcheck as gc

SHEET = r"""
version = 1

# L = log(40 n²K) lies between 2 log n and 3 log n + log 40.
[[exercise]]
name = "Bounds"
M = 'n^2'
K = '\le n'
delta = 0.05
claims = [
    'remainder vanishes', 'numerator = \Theta(\log n)', 'numerator = O(n)', 'confidence -> 1',
    'numerator ~ 3 log n', '\lim_{n\to\infty} \max_m t_{n,m}(0.05) = 0', '1 - δ -> 95%',
]

# L = n/2 + log 20 + o(1), so t → 1/2.
[[exercise]]
M = 'floor(exp(n/2))'
K = 1
delta = 0.1
claims = [
    '2t -> 1', 'remainder does not vanish', '\frac{\log(2MK/\delta)}{n} -> 0.5', 'numerator = n/2 + O(1)',
    'penalty -> 1/4', 'ratio = omega(1/n)',
]

# L ~ 3 n^a.
[[exercise]]
let = { p = 'ceil(exp(n^a))' }
assume = 'a < 1'
M = 'n'
K = 'binomial(p, m)'
m = 3
delta = '1/n'
claims = ['numerator ~ 3 n^a', 'penalty = o(n^(-1/4))']

# Each penalty is of an order between n^(−1/2) and that times a power of log n.
[[exercise]]
weights = '2^-m'
vc = 'm + 1'
m = 'log n'
delta = '1/n'
claims = 't_{n,m_n} vanishes'

[[exercise]]
M = 1
rademacher = '1/sqrt(n)'
delta = 0.1
claims = 'remainder = Theta(n^(-1/2))'

[[exercise]]
M = 1
log_cover = 'log(1/eps)'
delta = 0.1
claims = 'remainder = Omega(1/n)'

[[exercise]]
M = 1
deviation = 'sqrt(log(1/eta)/n)'
delta = 0.1
claims = 'remainder ~ 2 sqrt(log(10)/n)'
"""


def test_it_verifies_as_it_did(tmp_path):
    (path := tmp_path / "sheet.toml").write_text(SHEET, "utf-8-sig")
    exercises = gc.verify(path).to_dict()["exercises"]
    assert [exercise["name"] for exercise in exercises[:2]] == ["Bounds", "Exercise 2"]
    assert [[claim["outcome"] for claim in exercise["claims"]] for exercise in exercises] == [
        ["right", "right", "loose", "wrong", "inconclusive", "right", "right"],
        ["right", "right", "right", "right", "wrong", "right"],
        ["right", "depends"],
        ["right"],
        ["right"],
        ["loose"],
        ["right"],
    ]
