"""The functions that are defined by others. An entry here is all that one needs."""

from growthcheck.formula.functions.record import Function
from growthcheck.formula.tree import TWO, call, exp, log

DEFINED = (
    Function("mod", "mod Mod", (2, 2), definition=lambda x, k: x - k * call("floor", x / k)),
    Function("log1p", "log1p", definition=lambda x: log(1 + x)),
    Function("expm1", "expm1", definition=lambda x: exp(x) - 1),
    Function("exp2", "exp2", definition=lambda x: TWO**x),
    Function("sinh", "sinh Sinh", definition=lambda x: (exp(x) - exp(-x)) / 2),
    Function("cosh", "cosh Cosh", definition=lambda x: (exp(x) + exp(-x)) / 2),
    Function("tanh", "tanh Tanh", definition=lambda x: 1 - 2 / (exp(2 * x) + 1)),
)  # fmt: skip
