"""What names mean. A name is a variable, a definition, a parameter or a free letter.

A sequence is never taken for a constant.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import Any

from growthcheck.errors import InputError
from growthcheck.formula.conditions import Comparison, Domain, Span
from growthcheck.formula.functions import FUNCTIONS
from growthcheck.formula.prose import Given
from growthcheck.formula.tree import (
    BINDERS,
    FREE,
    FREE_COMPARATOR,
    INFINITY,
    MINUS_ONE,
    MODEL,
    ONE,
    Formula,
    Tag,
    Unknown,
    nodes,
    replaced,
    substitute,
    symbol,
    transform,
)
from growthcheck.formula.variables import SAMPLE_SIZE, Variable
from growthcheck.language import limits
from growthcheck.language.assumptions import Assumptions, read_assumptions
from growthcheck.language.domains import assuming
from growthcheck.language.letters import each, read_free, written_name
from growthcheck.language.lexer import has_soft_o
from growthcheck.language.pieces import Lexicon, brief
from growthcheck.language.reader import naming, prepared, read, read_name, read_text, symbols_in
from growthcheck.language.sides import skeleton, split
from growthcheck.language.subscripts import COMPARATOR, INPUTS, is_letter, is_sequence, parts
from growthcheck.language.vocabulary import hidden_logarithms

_WRITTEN_WITH = {"M": {"n"}, "delta": {"n"}, COMPARATOR: {"n"}}
_TENDING = re.compile(
    r"""(?P<name>.*?)\s*(?:
        (?:--?>|→|⟶|\\to|\\(?:long)?rightarrow|\s(?:tends\s+)?to\s)\s*
        (?:\+?\s*(?:oo|∞|[Ii]nf(?:inity)?|\\?infty)|(?P<zero>0(?:\+|⁺|\^\+|\^\{\+\})?))
      | (?P<down>↓|↘|\\downarrow|\\searrow)\s*0
    )?""",
    re.VERBOSE | re.DOTALL,
)


def tagged(f: Formula, source: str) -> Formula:
    """f with a tag of its own on each sequence that is not given exactly."""
    serial = count(1)
    tags: dict[object, Tag] = {}

    def per_index(node: Formula) -> Formula:
        return Formula(node.op, node.args, node.value._replace(per_index=True)) if node.op in FREE else node

    def tag(node: Formula) -> Formula:
        if node.op == "mul" and len(node.args) == 2 and node.args[0] == MINUS_ONE:
            return node.args[1] if node.args[1].op.startswith("signed_") else node
        if node.op in BINDERS:
            return Formula(node.op, (transform(node.args[0], per_index), *node.args[1:]), node.value)
        if node.op not in FREE:
            return node
        fresh = Tag(source, next(serial))
        # A node that `gc.parse` made has a tag already, which its copies in f share.
        return Formula(node.op, node.args, tags.setdefault(node, fresh) if node.value else fresh)

    return transform(f, tag) if f.is_free else f


class Scope:
    """The names of one question: its definitions, its assumptions, and their meanings once resolved.

    `free` holds the free letters: those declared, and those met so far in the form p_n. `fixed` holds the
    parameters of an earlier question, which cannot turn free. The letters of the `spans` vary.
    """

    def __init__(
        self,
        let: object = None,
        assume: object = None,
        free: object = None,
        *,
        spans: Sequence[Span] = (),
        variables: Iterable[str] = "n",
        variable: Variable = SAMPLE_SIZE,
    ) -> None:
        self.variables, self.variable = frozenset(variables), variable
        self.assumed: Assumptions = read_assumptions(assume)
        self.symbols: dict[str, Any] = {}
        self.adopt(*each(assume), *each(free))
        self.meanings: dict[str, Formula] = {}
        self.absent = {"N": "is not defined. The sample size is n; for another N, use let N=…"}
        self._typed: dict[str, tuple[str, Formula]] = {}
        self._pending: list[str] = []
        self._spellings: dict[str, Formula] = {}
        self.spans = {span.name: span for span in spans}
        self.declared = read_free(free)
        self.free: set[str] = set(self.declared.values())
        self.fixed: frozenset[str] = frozenset()
        self.spell([*self.free, *self.spans, variable.name])
        entries = _entries(let, variable)
        self.adopt(*let if isinstance(let, Mapping) else ())
        defined = frozenset(entries)
        self._check_declared(defined)
        known = defined.union(self.assumed.names, self.free, self.spans, [variable.name])
        self.lexicon = Lexicon(known, defined, variable=variable)
        self.lets = tuple(Given(name, "=", self._read_let(name, value)) for name, value in entries.values())
        for key, given in zip(entries, self.lets, strict=True):
            self.define(key, f"let {given.name}", given.formula)

    def _check_declared(self, defined: frozenset[str]) -> None:
        """Refuse a letter that is given two roles."""
        varying = {parts(name)[0] for name in self.spans}
        for key in sorted(defined & varying):
            raise InputError(f"let: {key} is to vary, and cannot have a value as well")
        for key, name in self.declared.items():
            if key == parts(self.variable.name)[0]:
                raise InputError(f"free: {name} is the variable; a free letter is a sequence in it")
            if key in defined:
                raise InputError(f"free: {name} is defined with let, and cannot be free as well")
            if key in varying:
                raise InputError(f"free: {name} is to vary over its range, and cannot be free as well")

    def read(self, value: object, label: str) -> Formula:
        """A formula as it is typed. The SymPy symbols in it become the scope's."""
        f = read(value, label, self.lexicon)
        with naming(label):
            self.adopt(value)
        return f

    def adopt(self, *values: Any) -> None:
        """Note the free SymPy symbols of the values."""
        free = [own for value in values for own in getattr(value, "free_symbols", ())]
        if free:
            self.symbols = symbols_in(*self.symbols.values(), *free)

    def _read_let(self, name: str, value: object) -> Formula:
        label = f"let {name}"
        if not (isinstance(value, str) and (sides := split(value, label))):
            return self.read(value, label)
        if sides.relation != "=":
            raise InputError(f"{label}: a definition is a formula; write a bound with O(…), as in O(n^2)")
        if not re.fullmatch(f"({re.escape(skeleton(parts(name)[0]))}(n|m|nm)?)?", skeleton(sides.left)):
            raise InputError(f"{label}: the left side '{brief(sides.left)}' does not name {name}")
        return read_text(value, label, self.lexicon, sides.start)

    def define(self, key: str, label: str, typed: Formula) -> None:
        self._typed[key] = label, typed

    def spell(self, parameters: Iterable[str]) -> None:
        """Keep to the spelling of parameters that are in use: eps or epsilon."""
        self._spellings.update({parts(name)[0]: symbol(name) for name in parameters})

    def spelled(self, name: str) -> str:
        """A name in the spelling that is in use, which is its own from now on if there is none."""
        return str(self._spellings.setdefault(parts(name)[0], symbol(name)).value)

    def leave_free(self, key: str, letter: Formula) -> None:
        """Let a defined name stand for a free letter."""
        self.meanings[key] = letter
        self.free.add(letter.value)

    def meaning(self, key: str) -> Formula:
        """The resolved formula of a definition, which is the same sequence at every use."""
        if key not in self.meanings:
            label, typed = self._typed[key]
            if key in self._pending:
                cycle = " → ".join([*self._pending[self._pending.index(key) :], key])
                raise InputError(f"{label} is defined in terms of itself, a cycle: {cycle}")
            self._pending.append(key)
            self.meanings[key] = self.resolve(typed, label)
            self._pending.pop()
        return self.meanings[key]

    def resolve(self, typed: Formula, label: str, source: str = "") -> Formula:
        """The formula with every defined name replaced. `label` names it in messages, and in tags too
        unless a `source` is given."""
        f = self._expanded(tagged(typed, source or label), label)
        varying = self.variables.union(self.free, self.spans)
        for node in nodes(f):
            if node.op in FUNCTIONS and FUNCTIONS[node.op].orders and node.args[0].names & varying:
                raise InputError(f"{label}: the first argument of {node.op} must be a constant")
        return f

    def _expanded(self, f: Formula, label: str) -> Formula:
        if f.names <= self.variables:
            return f
        self._check_indices(f.names, label)
        meant = {name: self._lookup(name, label) for name in sorted(f.names - self.variables)}
        values = {name: value for name, value in meant.items() if value.op != "symbol" or value.value != name}
        self._check_binders(f, meant, label)
        if not values:
            return f
        with naming(label):
            limits.check_expansion(f, values)
            return limits.checked(substitute(f, values))

    def _check_binders(self, f: Formula, meant: Mapping[str, Formula], label: str) -> None:
        """In a sum over m, K_{n,m} is meant to follow the index, but its formula would keep the outer m."""
        for binder in (g for g in nodes(f) if g.op in BINDERS and g.value in self.variables):
            for name in sorted(binder.args[0].names & meant.keys()):
                if self._follows(name, meant[name], binder.value):
                    raise InputError(
                        f"{label}: {name} changes with {binder.value}, which is the index of a {binder.op} "
                        "here; write its formula out, or use another index"
                    )

    def _follows(self, name: str, meaning: Formula, variable: str) -> bool:
        """Whether a name may change with a variable. A quantity that is yet to be worked out may."""
        if variable in meaning.names or any(isinstance(held, Unknown) for held in meaning.names):
            return True
        is_open = variable == self.variable.name and not self.free.isdisjoint(meaning.names)
        return is_open or (meaning.is_free and variable in parts(name)[1])

    def _check_indices(self, names: frozenset[str], label: str) -> None:
        """In a_n − a, the bare letter may well be a limit."""
        for name in sorted(names):
            key = parts(name)[0]
            if key != name and key in names and self._is_free_by_index(name) and key not in self.declared:
                raise InputError(
                    f"{label} holds both {name} and {key}. If they are the same, write one of them "
                    f"or give free='{key}'; if not, use two letters"
                )

    def _is_free_by_index(self, name: str) -> bool:
        """Whether a name has the form p_n, and a letter that means nothing else."""
        key, arguments = parts(name)
        if arguments != ("n",) or "(" in name or self.variable != SAMPLE_SIZE or not is_letter(name):
            return False
        taken = self.variables.union(self._typed, self.meanings, self.absent, self.spans, [COMPARATOR, "H"])
        return key not in taken and read_name(key).op == "symbol"

    def _lookup(self, name: str, label: str) -> Formula:
        key = parts(name)[0]
        if key in self._typed or key in self.meanings:
            return self._at(name, self.meaning(key), label)
        if key in self.declared and key not in self.variables and parts(name)[1] in ((), ("n",)):
            return self._spellings[key]
        if key in self.absent:
            raise InputError(f"{label}: {name} {self.absent[key]}")
        if self._is_free_by_index(name):
            return self._freed(name, label)
        is_declared = name in self.lexicon.known
        if is_sequence(name, is_declared=is_declared, variable=self.variable.name):
            hint = ", or harmonic(n) for the harmonic numbers" if key == "H" else ""
            raise InputError(
                f"{label}: {name} is a sequence, not a constant, and nothing defines it; "
                f"write its formula out, or give it with let {key}=…{hint}. "
                "For any sequence at all, use a letter that free (--free) names"
            )
        if not is_letter(name) and not is_declared and name not in self.symbols:
            raise InputError(f"{label}: unknown name '{brief(name)}'. A longer name needs `let` or `assume`")
        return self._spellings.setdefault(key, symbol(key if key in self.variables else name))

    def _freed(self, name: str, label: str) -> Formula:
        letter = self.spelled(name.partition("_")[0])
        if letter in self.fixed:
            raise InputError(
                f"{label}: {name} is a sequence, but {letter} is held fixed; declare free='{letter}'"
            )
        self.free.add(letter)
        return symbol(letter)

    def _at(self, name: str, meaning: Formula, label: str) -> Formula:
        """A defined sequence at the arguments that its name is written with."""
        key, arguments = parts(name)
        if not arguments:
            return meaning
        written = {"m" if argument == COMPARATOR else argument for argument in arguments}
        held = meaning.names & self.variable.letters
        if not written <= _WRITTEN_WITH.get(key, {"n", "m"}) or (
            held and held.isdisjoint(written) and key != "K"
        ):
            raise InputError(
                f"{label}: {name} does not match the definition of {key}, which cannot be taken at another "
                "argument; use the name alone, or write the formula out"
            )
        return (
            substitute(meaning, {"m": self._lookup(COMPARATOR, label)})
            if COMPARATOR in arguments
            else meaning
        )

    def resolve_lets(self) -> None:
        """Check the definitions that nothing has used."""
        for key in self._typed:
            self.meaning(key)

    def domain(self, formulas: Iterable[Formula]) -> Domain:
        """The parameters and free letters of resolved formulas, with what is assumed of them."""
        comparisons = [self._assumption(c) for c in self.assumed.comparisons]
        orders = [self._assumption(c) for c in self.assumed.orders]
        meant = {name: self._side(symbol(name)) for name in sorted(self.assumed.names)}
        used = {name for f in formulas for name in f.names} - self.variables - self.free
        assumed = {name for f in meant.values() for name in f.names} - self.variables - self.free
        for word in sorted(assumed - used):
            if not is_letter(word) and (word not in self.assumed.subjects or set(word) <= used | assumed):
                raise InputError(f"assume: '{brief(word)}' occurs in no formula; a product is written with *")
        real = {meant[name].value for name in self.assumed.real if parts(name)[0] not in self._typed}
        letters = Domain(
            tuple(sorted(used | assumed)),
            frozenset(real),
            free=tuple(sorted(self.free)),
            variable=self.variable,
        )
        return self.with_symbols(assuming(letters, comparisons, orders, self.spans.keys() - self.variables))

    def with_symbols(self, domain: Domain, settled: Iterable[str] = ()) -> Domain:
        """The domain with the SymPy symbols that were read, and with what they assume.

        The `settled` parameters have their ranges from an earlier question.
        """
        if not self.symbols:
            return domain
        from growthcheck.language import symbols

        meant = {own: self.resolve(read_name(name), name) for name, own in self.symbols.items()}
        letters = {
            f.value: own for own, f in meant.items() if f.op == "symbol" and not self._is_defined(own.name)
        }
        domain = replace(domain, symbols=tuple((self.symbols | letters).items()))
        for name, own in letters.items():
            if name in self.variables:
                symbols.check_variable(own, is_whole=self.variable.is_whole and name in self.variable.letters)
            elif name in self.free or name in self.spans:
                symbols.check_variable(own, is_whole=name in self.spans and self.spans[name].whole)
        parameters = {
            name: letters[name] for name in domain.parameters if name in letters.keys() - self.spans
        }
        domain = symbols.restricted(domain, parameters, frozenset(settled))
        for own, f in meant.items():
            if own not in letters.values():
                symbols.check_value(own, f, domain)
        return domain

    def _is_defined(self, written: str) -> bool:
        return parts(read_name(written).value)[0] in self.meanings

    def _assumption(self, typed: Comparison) -> Comparison:
        return Comparison(self._side(typed.left), typed.relation, self._side(typed.right))

    def _side(self, typed: Formula) -> Formula:
        """One side of an assumption, in which m is the comparator."""
        f = self.resolve(
            typed.at(MODEL, symbol(COMPARATOR)) if COMPARATOR in self.meanings else typed, "assume"
        )
        if f.is_free:
            raise InputError(
                "assume: a condition may speak of parameters and free letters only, not of a sequence "
                "known by bounds. An O-term must be the whole right side, as in log p = O(log n)"
            )
        if others := sorted(f.names & self.variables - {self.variable.name}):
            raise InputError(
                f"assume: a condition may speak of parameters and free letters, not of {others[0]}"
            )
        return f


def _entries(let: object, variable: Variable) -> dict[str, tuple[str, object]]:
    """For the key of each definition, its name and what was given for it."""
    if let is None:
        return {}
    if not isinstance(let, Mapping) or not all(isinstance(written_name(name), str) for name in let):
        raise InputError("let: expected a mapping from names to formulas, such as {'p': 'n^2'}")
    if len(let) > limits.DEFINITIONS:
        raise InputError(f"let: too many definitions; the limit is {limits.DEFINITIONS}")
    entries: dict[str, tuple[str, object]] = {}
    for own, value in let.items():
        written = written_name(own)
        with naming("let"):
            name = read_name(written)
        if name.op != "symbol" or parts(name.value)[0] == parts(variable.name)[0]:
            raise InputError(f"let: {written} has a meaning already; choose another name")
        key, arguments = parts(name.value)
        if not set(arguments) <= {"n", "m"}:
            raise InputError(f"let: a sequence is defined at n and m, not as {written}; choose another name")
        if key in entries:
            raise InputError(f"let: {entries[key][0]} and {written} define the same name")
        entries[key] = name.value, value
    return entries


def refuse_infinity(f: Formula, label: str, variable: str = "n") -> None:
    if _holds_infinity(f):
        raise InputError(
            f"{label}: a formula cannot hold anything infinite; write how it grows with {variable}"
        )


def _holds_infinity(f: Formula) -> bool:
    """Whether infinity stands anywhere but at the open end of a lower bound or of a binder."""
    args = f.args[:1] if f.op == "at_least" else f.args
    if f.op in BINDERS and args[2] == INFINITY:
        args = args[:2]
    if f.op == "integral" and args[1] == -INFINITY:
        args = args[:1] + args[2:]
    return f == INFINITY or any(map(_holds_infinity, args))


def read_plain(text: object) -> Formula:
    """A formula that stands alone, in n, m and parameters.

    >>> read_plain("c n^alpha")
    mul(c, pow(n, alpha))
    """
    scope = Scope(variables="nm")
    f = scope.resolve(read(text), "the formula")
    for letter in sorted(scope.free):
        raise InputError(
            f"the formula: {letter}_n is a sequence, and as a SymPy symbol it would pass for a constant; "
            "write its formula out, or give the text itself to the call"
        )
    return f


def read_variable(var: Any) -> Variable:
    """The variable that a SymPy symbol or a text names.

    >>> read_variable("k").is_whole, read_variable(r"\\alpha \\to 0^+")
    (True, Variable(name='alpha', tends_to_zero=True))
    """
    if var is None:
        return SAMPLE_SIZE
    written = written_name(var)
    if isinstance(written, str) and (said := _TENDING.fullmatch(prepared(written, "var").strip())):
        with suppress(InputError):
            name = read_name(said["name"])
            if name.op == "symbol" and not parts(name.value)[1]:
                return Variable(name.value, tends_to_zero=bool(said["zero"] or said["down"]))
    raise InputError(
        f"var: expected a letter that tends to infinity or to 0, as in 'k' or 'eps -> 0', "
        f"not '{brief(str(var))}'. For x -> 1, write 1 + h in place of x, with 'h -> 0'"
    )


def read_formulas(
    values: Sequence[object],
    let: object = None,
    assume: object = None,
    var: object = None,
    free: object = None,
) -> tuple[tuple[Formula, ...], tuple[Given, ...], Domain]:
    """The formulas resolved; the same as typed, named f, g, …, with the lets; and the domain."""
    scope = bare_scope(let, assume, var, free)
    names = "fgh"[: len(values)] if len(values) <= 3 else [f"f_{i + 1}" for i in range(len(values))]
    labels = names if len(values) > 1 else ["the formula"]
    givens = [Given(n, "=", scope.read(v, label)) for n, label, v in zip(names, labels, values, strict=False)]
    formulas = tuple(
        scope.resolve(given.formula, label) for given, label in zip(givens, labels, strict=False)
    )
    scope.resolve_lets()
    for f, label in zip(formulas, labels, strict=False):
        refuse_infinity(f, label, scope.variable.name)
    domain = scope.domain(formulas)
    # The variable that Õ brings along does not show that the right one was named.
    written = [
        scope.resolve(replaced(given.formula, hidden_logarithms(scope.variable), ONE), given.name)
        if isinstance(value, str) and has_soft_o(value)
        else f
        for value, given, f in zip(values, givens, formulas, strict=True)
    ]
    holds = "the formula holds" if len(formulas) == 1 else "the formulas hold"
    require_variable(frozenset(name for f in written for name in f.names), domain, holds)
    return formulas, (*givens, *scope.lets), domain


def bare_scope(
    let: object = None,
    assume: object = None,
    var: object = None,
    free: object = None,
    spans: Sequence[Span] = (),
) -> Scope:
    """The scope of a question without a schedule, whose letters are refused where they may be misread."""
    variable = read_variable(var)
    scope = Scope(let, assume, free, spans=spans, variables=[variable.name], variable=variable)
    scope.adopt(var)
    if variable == SAMPLE_SIZE:
        scope.absent["m"] = "numbers the models of a schedule; here the variable is n. To fix m, use let m=…"
    else:
        scope.absent.clear()
    for key in INPUTS - scope.assumed.names - {variable.name}:
        scope.absent[key] = f"names an input of a schedule; here, use let {key}=… or assume '{key} > 0'"
    for name in scope.spans:
        scope.absent.pop(name, None)
    if variable == SAMPLE_SIZE and MODEL.value in scope.free:
        scope.free.remove(MODEL.value)
        for key in (MODEL.value, COMPARATOR):
            scope.leave_free(key, FREE_COMPARATOR)
    for key in scope.absent:
        scope.absent[key] += f"; if it is the variable, write var='{key}{' -> 0' * (key == 'delta')}'"
    return scope


def require_variable(letters: frozenset[str], domain: Domain, holds: str) -> None:
    """Refuse formulas in these letters, if they would be constants only because no variable was named."""
    if letters and letters.isdisjoint((domain.variable.name, *domain.free)):
        first, listed = min(letters), brief(", ".join(sorted(letters)))
        raise InputError(
            f"{holds} {listed} but not the variable {domain.variable.name}. Name it with "
            f"var (--var): var='{first}' if it tends to infinity, or var='{first} -> 0'. "
            f"For an answer that holds for all values at once, give free='{listed}' (--free)"
        )
