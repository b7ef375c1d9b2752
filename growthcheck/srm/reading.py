"""A schedule's inputs as they are given, checked as far as can be done without asymptotics."""

import re
from collections.abc import Set
from dataclasses import replace

from growthcheck.errors import InputError
from growthcheck.formula.conditions import Domain
from growthcheck.formula.prose import Given
from growthcheck.formula.tree import FREE_COMPARATOR, MODEL, NATURALS, Formula, N, call, symbol
from growthcheck.language.names import Scope, refuse_infinity
from growthcheck.language.pieces import Lexicon, brief
from growthcheck.language.reader import read_text
from growthcheck.language.sides import ORDERS, skeleton, split
from growthcheck.language.subscripts import parts
from growthcheck.srm.inputs import KEYWORDS, SLOTS, Inputs
from growthcheck.srm.penalties import FINITE, PENALTIES, REPLACEMENTS
from growthcheck.srm.penalties.record import EPS, ETA, Penalty
from growthcheck.srm.slots import APPROXIMATION, COMPARATOR, DELTA, MODELS, WEIGHTS, Slot

_FREE = "free"
_FIXED = re.compile(r"((a|any)?fixed(deltan?)?|deltan?(is)?fixed)\.*", re.IGNORECASE)
_UNIT_RANGE = re.compile(r"(0<deltan?<1|(deltan?)?in01)\.?")
_NAMES = frozenset(slot.name for slot in SLOTS.values() if slot.name)
_ABSENT = {slot.name: slot.if_absent for slot in SLOTS.values() if slot.if_absent}


def read_inputs(
    *, let: object = None, assume: object = None, free: object = None, **offered: object
) -> Inputs:
    """The inputs with every name resolved. Whether their values are in range is not looked at."""
    for keyword in offered.keys() - SLOTS.keys():
        raise InputError(f"{keyword} is no input of a schedule; those are {', '.join(KEYWORDS)}")
    values = {SLOTS[keyword]: value for keyword, value in offered.items() if value is not None}
    penalty = _penalty(values.keys())
    scope = _scope(let, assume, free, penalty)
    slots = [slot for slot in (MODELS, penalty, COMPARATOR, DELTA, WEIGHTS) if slot in values]
    givens = {slot: _given(slot, values[slot], scope, slot.keyword) for slot in slots}
    lets = {parts(let.name)[0]: let.formula for let in scope.lets}
    for slot, given in givens.items():
        scope.define(_key(slot), slot.keyword, _bounded(slot, given))
        if slot.is_left_free(given):
            scope.leave_free(_key(slot), _letter(slot))
        elif slot.check_typed:
            slot.check_typed(slot.keyword, given.formula, lets)
    _check_free(scope)
    resolved = {slot: scope.meaning(_key(slot)) for slot in slots}
    scope.resolve_lets()
    for slot, f in resolved.items():
        _check(slot, f if givens[slot].relation == "=" else f.args[0], penalty, scope)
    eps = scope.meanings.get(EPS.value) if penalty.variable == EPS else None
    if eps is not None:
        refuse_infinity(eps, "let eps")
    return Inputs(
        delta=resolved[DELTA],
        kind=penalty.keyword if penalty in values else None,
        eps=eps,
        domain=scope.domain([*resolved.values(), *([eps] if eps else [])]),
        given=(*givens.values(), *scope.lets),
        meanings=tuple(item for item in scope.meanings.items() if not item[0].startswith("(")),
    ).refilled(resolved)


def _key(slot: Slot) -> str:
    """The name under which an input is defined. No formula can hold one in brackets."""
    return slot.name or f"({slot.keyword})"


def _letter(slot: Slot) -> Formula:
    """The free letter that an input is when it is left free."""
    return FREE_COMPARATOR if slot is COMPARATOR else symbol(slot.name)


def _check_free(scope: Scope) -> None:
    """Refuse a free letter that has the name of an input which is not free, or of a penalty's variable."""
    for key, name in scope.declared.items():
        if key in SLOTS and SLOTS[key].name:
            if scope.meanings.get(SLOTS[key].name) != _letter(SLOTS[key]):
                raise InputError(f"free: {key} names an input; to leave it free, give that input as 'free'")
        elif key in scope.variables:
            raise InputError(f"free: {name} is the penalty's own variable; choose another name")
    scope.free.discard(MODEL.value)


def _penalty(given: Set[Slot]) -> Penalty:
    """The penalty that is meant, once it is clear that nothing is missing."""
    chosen = [keyword for keyword, penalty in PENALTIES.items() if penalty in given]
    if len(chosen) > 1:
        raise InputError(
            f"{' and '.join(chosen)} are given together; give exactly one of {', '.join(PENALTIES)}"
        )
    if not chosen and given != {DELTA}:
        raise InputError(
            "K is missing: give the number of predictors in a model (K=1 for a single one), "
            f"or one of {', '.join(penalty.keyword for penalty in REPLACEMENTS)}"
        )
    if DELTA not in given:
        raise InputError("delta is missing: give the failure probability, such as 0.05, 1/n or fixed")
    if chosen and given.isdisjoint((MODELS, WEIGHTS)):
        raise InputError("M is missing: give the number of models (M=1 for a single one), or weights")
    return PENALTIES[chosen[0]] if chosen else FINITE


def _scope(let: object, assume: object, free: object, penalty: Penalty) -> Scope:
    scope = Scope(let, assume, free, variables=NATURALS)
    scope.absent.update(_ABSENT)
    defined = scope.lexicon.defined
    for key in defined & (_NAMES | MODEL.names):
        raise InputError(f"let: {key} names an input; give it as one, or choose another name")
    if penalty.variable == ETA and ETA.value in defined:
        raise InputError(
            "let: eta is the failure probability that each model is given, and cannot be defined"
        )
    if penalty.variable:
        scope.variables |= penalty.variable.names - defined
    return scope


def _given(slot: Slot, value: object, scope: Scope, name: str) -> Given:
    """An input as it was typed, which messages call by `name`."""
    if not isinstance(value, str):
        return Given(slot.keyword, "=", scope.read(value, name))
    text = _without_noun(slot, value)
    left, relation, start = split(text, name) or ("", "=", 0)
    if start:
        _check_sides(slot, name, left, relation, text[start:])
    if slot is DELTA and relation == "=" and _FIXED.fullmatch(skeleton(text[start:])):
        return Given(slot.keyword, "=", Formula("fixed"))
    if relation == "=" and text[start:].strip() == _FREE and _FREE not in scope.lexicon.known:
        if not slot.name:
            raise InputError(
                f"{name}: only M, K, delta and m can be given as 'free'; "
                "write a formula in letters that free (--free) names"
            )
        return Given(slot.keyword, "=", _letter(slot))
    formula = read_text(text, name, scope.lexicon, start)
    if relation in ORDERS:
        return Given(slot.keyword, "=", call(ORDERS[relation], formula))
    if relation == "in" and not formula.is_free:
        raise InputError(f"{name}: ∈ takes a class such as O(n); for a bound write <= or >=")
    return Given(slot.keyword, "=" if relation == "in" else relation, formula)


def _without_noun(slot: Slot, text: str) -> str:
    """The text up to what it counts, as in "at most 5 predictors each"."""
    noun = slot.counted and re.search(rf"\s({slot.counted})(\s+(each|per\s+model))?[\s.]*$", text)
    return text[: noun.start()] if noun else text


def _check_sides(slot: Slot, name: str, left: str, relation: str, right: str) -> None:
    """Refuse a left side that does not name the input, and a relation that gives it no value."""
    spelled = skeleton(left)
    if slot is DELTA and _UNIT_RANGE.fullmatch(spelled + relation + skeleton(right)):
        raise InputError("delta: every δ lies in (0, 1); for any constant write 'fixed', or give a formula")
    sides = f"{slot.left_sides}|{slot.upper_sides}" if relation == "<=" else slot.left_sides
    if left and not (spelled and re.fullmatch(sides, spelled)):
        raise InputError(
            f"{name}: the left side '{brief(left)}' does not name {name}; give the right side alone"
        )
    if relation not in ("=", "<=", ">=", "in", *ORDERS):
        hint = "; for ~ f write f·(1 + o(1))" if relation == "~" else ""
        raise InputError(f"{name}: an input is a formula or a bound with <= or >=, not with {relation}{hint}")


def _bounded(slot: Slot, given: Given) -> Formula:
    if given.relation == "=":
        return given.formula
    op, end = ("at_most", slot.least) if given.relation == "<=" else ("at_least", slot.most)
    return call(op, given.formula, end)


def _check(slot: Slot, f: Formula, penalty: Penalty, scope: Scope) -> None:
    """Refuse an input, or its bound, that is infinite or is in a variable that it cannot depend on."""
    name = slot.keyword
    if slot.check:
        slot.check(name, f)
    refuse_infinity(f, name)
    if slot.instead_of_m and f.holds(MODEL):
        raise InputError(f"{name} cannot depend on m, the number of a model; {slot.instead_of_m}")
    own = penalty.variable
    if slot is not penalty and own and f.holds(own) and own.value in scope.variables:
        raise InputError(f"{name} cannot depend on {own.value}, which is the variable of {penalty.keyword}")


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
    given = _given(APPROXIMATION, value, scope, name)
    if given.relation == ">=":
        raise InputError(f"{name} is a formula or an upper bound; for a lower bound on its order write ≳")
    f, domain = resolved_beside(inputs, scope, _bounded(APPROXIMATION, given), name, NATURALS)
    refuse_infinity(f, name)
    return f, domain


def later_scope(inputs: Inputs) -> Scope:
    domain = inputs.domain
    scope = Scope(free=[name for name in domain.free if name not in _NAMES], variables=NATURALS)
    scope.free.update(domain.free)
    scope.fixed = frozenset(domain.parameters)
    scope.adopt(*dict(inputs.domain.symbols).values())
    scope.absent.update(_ABSENT)
    scope.meanings.update(inputs.meanings)
    defined = frozenset(scope.meanings) - _NAMES
    scope.lexicon = Lexicon(defined.union(domain.parameters, domain.free), defined)
    scope.spell(inputs.domain.parameters)
    return scope


def resolved_beside(
    inputs: Inputs, scope: Scope, typed: Formula, name: str, variables: frozenset[str]
) -> tuple[Formula, Domain]:
    f = scope.resolve(typed, name, source=f"later {name}")
    for variable in sorted((f.names | {parts(used)[0] for used in f.names}) & inputs.variables - variables):
        hint = "; write m_n for the comparator" if variable == MODEL.value and N.value in variables else ""
        raise InputError(f"{name} cannot depend on {variable}{hint}")
    return f, extended(inputs, scope, f.names)


def extended(inputs: Inputs, scope: Scope, names: frozenset[str]) -> Domain:
    """The schedule's domain, with the new letters among the names that a later scope has resolved."""
    parameters = tuple(sorted({*inputs.domain.parameters, *(names - inputs.variables - scope.free)}))
    domain = replace(inputs.domain, parameters=parameters, free=tuple(sorted(scope.free)))
    return scope.with_symbols(domain, inputs.domain.parameters)
