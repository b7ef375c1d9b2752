"""One answer of each kind and shape, by name."""

from pathlib import Path

import growthcheck as gc

EXAMPLES = Path(__file__).parents[2] / "examples"
GROWING = gc.Schedule(M="n", K="<= exp(3 m log n)", m="floor(sqrt n)", delta="n^-2")
CONSTANT = gc.Schedule(M="floor(exp(n/4))", K=1, delta=0.05)
FAMILY = gc.Schedule(M="exp(n^a)", K="exp(c m log n)", m="floor(n^b)", delta="1/n")
DYADIC = gc.Schedule(M="n", K="2^m", delta="1/n")
NASTY = "50% & $x_1$ #{a} ~^\\input{b} <b>|*c*[d](e) `Gödel` δ² 中\x1b[31m"
LONG = " + ".join(f"n^({k}/97) log(n + {k})" for k in range(1, 13))

SAMPLES = {
    "report": GROWING.analyze,
    "constant": CONSTANT.analyze,
    "parameters": FAMILY.analyze,
    "one case": lambda: FAMILY.analyze().cases[0],
    "vc": lambda: gc.analyze(weights="2^-m", vc="m + 1", m="log n", delta="fixed"),
    "cover": lambda: gc.analyze(M=1, log_cover="1/eps", delta=0.05),
    "rademacher": lambda: gc.analyze(M="n", rademacher="sqrt(m/n)", delta="<= 1/n"),
    "deviation": lambda: gc.analyze(M="n", deviation="sqrt((m + log(2/eta))/n)", m="log n", delta="1/n"),
    "confidence alone": lambda: gc.analyze(delta="n^-a / 2"),
    "oscillating": lambda: gc.analyze(M="exp(n (1 + (-1)^n))", K=1, delta="1/n"),
    "long": lambda: gc.analyze(M=f"exp({LONG})", K=1, delta="1/n"),
    "growth": lambda: gc.order("n!"),
    "nested growth": lambda: GROWING.analyze().remainder,
    "growth in cases": lambda: gc.order("n^a / (1 + n)", assume="a real"),
    "relation": lambda: gc.compare("n^log(n)", "2^sqrt(n)"),
    "relation in cases": lambda: gc.compare("n^a", "n"),
    "ranking": lambda: gc.rank("n!", "n log n", "log(n!)", "n^(1 + (-1)^n)"),
    "ranking in cases": lambda: gc.rank("n^a", "n", "n log n"),
    "balance": lambda: DYADIC.balance("m^-s"),
    "balance in cases": lambda: DYADIC.replace(M="n^a").balance("1/m"),
    "check": lambda: GROWING.check("remainder ~ 1/n"),
    "check in cases": lambda: FAMILY.check("remainder vanishes"),
    "bound": lambda: GROWING.at(100),
    "sample size": lambda: GROWING.sample_size(1),
    "long sample size": lambda: GROWING.sample_size("1e-30"),
    "no sample size": lambda: CONSTANT.sample_size(0.1),
    "selection": lambda: gc.select({NASTY: [[0, 1, 0]], "plain": [[1, 1, 0], [1, 0, 1]]}, 0.1),
    "sheet": lambda: gc.verify(EXAMPLES / "basics.toml"),
}
