"""A schedule's inputs as they are given, checked as far as can be done without asymptotics."""

import re
from dataclasses import replace

from growthcheck.errors import InputError
from growthcheck.formula.conditions import Domain
from growthcheck.formula.prose import Given
from growthcheck.formula.tree import INFINITY, MODEL, NATURALS, ONE, ZERO, Formula, N, call
from growthcheck.language.names import Scope, refuse_infinity
from growthcheck.language.pieces import Lexicon, brief
from growthcheck.language.reader import read_text
from growthcheck.language.sides import skeleton, split
from growthcheck.language.subscripts import COMPARATOR, parts
from growthcheck.srm.inputs import Inputs

KINDS = ("K", "vc", "rademacher", "log_cover", "deviation")
# For each input: the key by which formulas name it, the ends of its range, and its left sides.
_INDICES = "(n|m|nm|mn|nmn)?"
_INPUTS = {
    "M": ("M", ONE, INFINITY, "Mn?"),
    "K": ("K", ONE, INFINITY, f"K{_INDICES}"),
    "vc": ("(vc)", ZERO, INFINITY, f"(vc|VC|d|dvc|dVC){_INDICES}"),
    "rademacher": ("(rademacher)", ZERO, INFINITY, f"([rR]ademacher|R){_INDICES}"),
    "log_cover": ("(log_cover)", ZERO, INFINITY, f"(logcover|H){_INDICES}(eps|epsilon|varepsilon)?"),
    "deviation": ("(deviation)", ZERO, INFINITY, f"(deviation|b){_INDICES}(eta)?"),
    "m": (COMPARATOR, ONE, INFINITY, "mn?"),
    "delta": ("delta", ZERO, ONE, "deltan?"),
    "weights": ("(weights)", ZERO, ONE, f"(weights|w){_INDICES}"),
}
_FIXED = re.compile(r"\s*(?:fixed|\\text\{fixed\})[\s.]*", re.IGNORECASE)
_UNIT_RANGE = re.compile(r"(0<deltan?<1|(deltan?)?in01)\.?")
_OWN_VARIABLE = {"log_cover": "eps", "deviation": "eta"}
_REPLACEMENTS = (
    "In place of K give the VC dimension (vc='m + 1', or --vc 'm + 1'), the Rademacher complexity "
    "(rademacher='sqrt(m/n)'), a log covering number (log_cover='m log(3/eps)') "
    "or your own bound (deviation=…)"
)
_IN_N_ALONE = {
    "M": "write m_n for the comparator",
    "m": "write the comparator in n",
    "delta": "use weights to vary it by model",
}
ABSENT = {
    COMPARATOR: "is the comparator, and none is given; give m, or write m for the number of the model",
    "M": "is the number of models, which is not given",
    "K": "is the number of predictors, which is not given",
}


def read_inputs(
    *,
    M: object = None,
    K: object = None,
    delta: object = None,
    m: object = None,
    let: object = None,
    assume: object = None,
    weights: object = None,
    vc: object = None,
    rademacher: object = None,
    log_cover: object = None,
    deviation: object = None,
) -> Inputs:
    """The inputs with every name resolved. Whether their values are in range is not looked at."""
    offered = zip(_INPUTS, (M, K, vc, rademacher, log_cover, deviation, m, delta, weights), strict=True)
    values = {name: value for name, value in offered if value is not None}
    kind = _kind(values)
    scope = _scope(let, assume, kind)
    givens = [_given(name, value, scope) for name, value in values.items()]
    for given in givens:
        scope.define(_INPUTS[given.name][0], given.name, _bounded(given))
        if given.name == "K":
            _refuse_growth_function(given.formula, scope)
        elif given.name in ("rademacher", "log_cover"):
            _refuse_bare_M(given, scope)
    resolved = {name: scope.meaning(_INPUTS[name][0]) for name in values}
    scope.resolve_lets()
    for given in givens:
        _check(given, resolved[given.name], scope)
    eps = scope.meanings.get("eps") if kind == "log_cover" else None
    if eps is not None:
        refuse_infinity(eps, "let eps")
    return Inputs(
        delta=resolved["delta"],
        M=resolved.get("M"),
        comparator=resolved.get("m"),
        weights=resolved.get("weights"),
        kind=kind,
        complexity=resolved[kind] if kind else None,
        eps=eps,
        domain=scope.domain([*resolved.values(), *([eps] if eps else [])]),
        given=(*givens, *scope.lets),
        meanings=tuple(item for item in scope.meanings.items() if not item[0].startswith("(")),
    )


def _kind(values: dict[str, object]) -> str | None:
    """Which of K and its replacements is given, once it is clear that nothing is missing."""
    kinds = [kind for kind in KINDS if kind in values]
    if len(kinds) > 1:
        raise InputError(f"{' and '.join(kinds)} are given together; give exactly one of {', '.join(KINDS)}")
    if not kinds and values.keys() != {"delta"}:
        raise InputError(
            "K is missing: give the number of predictors in a model (K=1 for a single one), "
            f"or one of {', '.join(KINDS[1:])}"
        )
    if "delta" not in values:
        raise InputError("delta is missing: give the failure probability, such as 0.05, 1/n or fixed")
    if kinds and "M" not in values and "weights" not in values:
        raise InputError("M is missing: give the number of models (M=1 for a single one), or weights")
    return kinds[0] if kinds else None


def _scope(let: object, assume: object, kind: str | None) -> Scope:
    scope = Scope(let, assume, variables="nm")
    scope.absent.update(ABSENT)
    defined = scope.lexicon.defined
    for key in defined & {"m", COMPARATOR, "M", "K", "delta"}:
        raise InputError(f"let: {key} names an input; give it as one, or choose another name")
    if kind == "deviation" and "eta" in defined:
        raise InputError(
            "let: eta is the failure probability that each model is given, and cannot be defined"
        )
    if kind in _OWN_VARIABLE and _OWN_VARIABLE[kind] not in defined:
        scope.variables |= {_OWN_VARIABLE[kind]}
    return scope


def _given(name: str, value: object, scope: Scope) -> Given:
    if not isinstance(value, str):
        return Given(name, "=", scope.read(value, name))
    left, relation, start = split(value, name) or ("", "=", 0)
    if left or relation not in ("=", "<=", ">="):
        _check_sides(name, left, relation, value[start:])
    if name == "delta" and relation == "=" and _FIXED.fullmatch(value, start):
        return Given(name, "=", Formula("fixed"))
    formula = read_text(value, name, scope.lexicon, start)
    if relation == "≍":
        return Given(name, "=", call("Theta", formula))
    if relation == "in" and not formula.is_free:
        raise InputError(f"{name}: ∈ takes a class such as O(n); for a bound write <= or >=")
    return Given(name, "=" if relation == "in" else relation, formula)


def _check_sides(name: str, left: str, relation: str, right: str) -> None:
    """Refuse a left side that does not name the input, and a relation that gives it no value."""
    spelled = skeleton(left)
    if name == "delta" and _UNIT_RANGE.fullmatch(spelled + relation + skeleton(right)):
        raise InputError("delta: every δ lies in (0, 1); for any constant write 'fixed', or give a formula")
    # A bound on the largest K is a bound on each.
    if name == "K" and relation == "<=":
        spelled = spelled.removesuffix("max")
    if left and not re.fullmatch(_INPUTS[name][3], spelled):
        raise InputError(
            f"{name}: the left side '{brief(left)}' does not name {name}; give the right side alone"
        )
    if relation not in ("=", "<=", ">=", "in", "≍"):
        hint = "; for ~ f write f·(1 + o(1))" if relation == "~" else ""
        raise InputError(f"{name}: an input is a formula or a bound with <= or >=, not with {relation}{hint}")


def _bounded(given: Given) -> Formula:
    _, least, most, _ = _INPUTS[given.name]
    if given.relation == "=":
        return given.formula
    op, end = ("at_most", least) if given.relation == "<=" else ("at_least", most)
    return Formula(op, (given.formula, end))


def _refuse_growth_function(K: Formula, scope: Scope) -> None:
    for name in sorted(K.names - scope.variables):
        key, arguments = parts(name)
        is_growth_function = key.partition("_")[0] in ("S", "Pi", "tau") or key == "m_H"
        if is_growth_function and "n" in arguments and key not in scope.lexicon.defined:
            raise InputError(
                f"K: {name} looks like a growth function, which cannot stand for K: the predictors that it "
                f"counts depend on the sample. {_REPLACEMENTS}. If {key} is a fixed count, define it with let"
            )


def _refuse_bare_M(given: Given, scope: Scope) -> None:
    """Books write M for a bound on the loss in these inputs, directly or by way of a definition."""
    definitions = {parts(let.name)[0]: let.formula for let in scope.lets}
    pending = list(given.formula.names)
    while pending:
        name = pending.pop()
        if name == "M":
            raise InputError(
                f"{given.name}: M is the number of models here, though books often use it for a bound on the "
                "loss. Write M_n for the number of models, or another letter, such as B, for the bound"
            )
        pending += definitions.pop(parts(name)[0], ONE).names


def _check(given: Given, f: Formula, scope: Scope) -> None:
    """Refuse an input that is infinite, or is in a variable that it cannot depend on."""
    name = given.name
    bound = f if given.relation == "=" else f.args[0]
    if name == "K" and bound == INFINITY:
        raise InputError(
            f"K is infinite, and a union bound over infinitely many predictors says nothing. {_REPLACEMENTS}"
        )
    refuse_infinity(bound, name)
    if name in _IN_N_ALONE and f.holds(MODEL):
        raise InputError(f"{name} cannot depend on m, the number of a model; {_IN_N_ALONE[name]}")
    for kind, variable in _OWN_VARIABLE.items():
        if name != kind and variable in f.names and variable in scope.variables:
            raise InputError(f"{name} cannot depend on {variable}, which is the variable of {kind}")
    if name in ("rademacher", "deviation") and f.holds(MODEL) and not f.holds(N):
        raise InputError(
            f"{name} holds m but no n. Here m is the number of a model and n is the sample size; "
            "if your source calls the sample size m, write n for it"
        )
    if name == "deviation" and "eta" not in f.names:
        raise InputError(
            "deviation must depend on eta, the failure probability that each model is given: without it the "
            "bound cannot pay for the search. An example is sqrt((m + log(2/eta))/n)"
        )


def read_beside(
    inputs: Inputs, value: object, name: str, variables: frozenset[str]
) -> tuple[Formula, Domain]:
    """A later formula in `variables`, resolved with the schedule's names, and the extended domain."""
    scope = later_scope(inputs)
    f, domain = resolved_beside(inputs, scope, scope.read(value, name), name, variables)
    refuse_infinity(f, name)
    return f, domain


def read_approximation_error(inputs: Inputs, value: object) -> tuple[Formula, Domain]:
    """The error of model m, which may be an upper bound, and the extended domain."""
    name, scope = "the approximation error", later_scope(inputs)
    sides = split(value, name) if isinstance(value, str) else None
    if not (isinstance(value, str) and sides and sides.relation == "<=" and not sides.left):
        return read_beside(inputs, value, name, NATURALS)
    bound = read_text(value, name, scope.lexicon, sides.start)
    refuse_infinity(bound, name)
    return resolved_beside(inputs, scope, Formula("at_most", (bound, ZERO)), name, NATURALS)


def later_scope(inputs: Inputs) -> Scope:
    scope = Scope(variables="nm")
    scope.adopt(*dict(inputs.domain.symbols).values())
    scope.absent.update(ABSENT)
    scope.meanings.update(inputs.meanings)
    defined = frozenset(scope.meanings) - {"M", "K", "delta", COMPARATOR}
    scope.lexicon = Lexicon(defined | set(inputs.domain.parameters), defined)
    scope.spell(inputs.domain.parameters)
    return scope


def resolved_beside(
    inputs: Inputs, scope: Scope, typed: Formula, name: str, variables: frozenset[str]
) -> tuple[Formula, Domain]:
    f = scope.resolve(typed, name, source=f"later {name}")
    reserved = {"n", "m", _OWN_VARIABLE.get(inputs.kind or "", "n")}
    for variable in sorted((f.names | {parts(used)[0] for used in f.names}) & reserved - variables):
        hint = "; write m_n for the comparator" if variable == "m" and "n" in variables else ""
        raise InputError(f"{name} cannot depend on {variable}{hint}")
    parameters = tuple(sorted({*inputs.domain.parameters, *(f.names - reserved)}))
    return f, scope.with_symbols(replace(inputs.domain, parameters=parameters), inputs.domain.parameters)
