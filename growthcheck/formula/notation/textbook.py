"""What the two notations for people share: log n, log₂ n, n!, 0.05, 10⁹ and chains of inequalities."""

from abc import abstractmethod
from collections.abc import Mapping
from fractions import Fraction
from typing import ClassVar

from growthcheck.formula.conditions import Comparison, Condition
from growthcheck.formula.functions import FUNCTIONS
from growthcheck.formula.functions.record import Function
from growthcheck.formula.literals import digits
from growthcheck.formula.notation.layout import ATOM, LOGARITHM, POWER, PRODUCT, Box, Notation
from growthcheck.formula.tree import Formula, is_whole, number

DECIMAL_PLACES = 9
_ASCENDING = {"<": "<", "<=": "<=", ">": "<", ">=": "<="}
Chain = list[Formula | str]


class Textbook(Notation):
    relations: ClassVar[Mapping[str, str]]
    words: ClassVar[str] = "{}"
    log: ClassVar[str] = "log"

    def rational(self, value: Fraction) -> Box:
        written = _decimal(value, least_denominator=5)
        return self.signed(value.numerator < 0, (written, ATOM)) if written else super().rational(value)

    def coefficient(self, value: Fraction, above: list[Box], below: list[Box]) -> None:
        if abs(value.numerator) != 1 and (written := _decimal(value, least_denominator=50)):
            above.append((written, ATOM))
        else:
            super().coefficient(value, above, below)

    def exponent(self, f: Formula) -> Box:
        """An exponent, in which a simple fraction stays a fraction on one line."""
        if f.op != "number" or is_whole(f) or _decimal(f.value, least_denominator=50):
            return self.box(f)
        p, q = f.value.as_integer_ratio()
        return self.signed(p < 0, (f"{self.integer(abs(p))[0]}/{self.integer(q)[0]}", PRODUCT))

    def integer(self, k: int) -> Box:
        if k.bit_length() > 64 and k.bit_count() == 1:
            return self.raised("2", number(k.bit_length() - 1)), POWER
        written = digits(k)
        if len(written) > 7 and written.rstrip("0") == "1":
            return self.raised("10", number(len(written) - 1)), POWER
        return written, ATOM

    def function(self, f: Formula) -> Box:
        if f.op == "log":
            return self._logarithm(f, self.log)
        if f.op in FUNCTIONS and (mark := FUNCTIONS[f.op].postfix):
            return self.fit(self.box(f.args[0]), ATOM) + mark, POWER
        return super().function(f)

    def tightness(self, function: Function) -> int:
        """A word before its argument may seem to take in a power or a factor that follows."""
        is_word = function.may_be_bare and not function.text
        return LOGARITHM if function.text.startswith("log ") else POWER if is_word else ATOM

    def product(self, factors: tuple[Formula, ...]) -> tuple[bool, Box]:
        return super().product(_with_bases(factors))

    def power(self, base: Formula, exponent: Formula) -> Box:
        is_plain_log = base.op == "log" and base.names and base.args[0].op != "log"
        if is_plain_log and is_whole(exponent) and 2 <= exponent.value <= 9:
            return self._logarithm(base, self.raised(self.log, exponent))
        return super().power(base, exponent)

    def _logarithm(self, f: Formula, word: str) -> Box:
        head = word + self.subscript(digits(f.value)) if f.value else word
        argument = f.args[0]
        written, tightness = self.box(argument)
        is_simple = tightness == ATOM and argument.op in ("symbol", "number", "pi") and written != "1"
        if is_simple or (tightness == LOGARITHM and argument.op != "pow"):
            return f"{head} {written}", LOGARITHM
        return head + self.brackets.format(written), LOGARITHM

    def separated(self, factors: list[Box]) -> list[str]:
        """The factors, bracketed so that a bare logarithm does not seem to take in the next one."""
        written = [self.fit(factor, PRODUCT) for factor in factors]
        for i, (_, tightness) in enumerate(factors[:-1]):
            if tightness == LOGARITHM and factors[i + 1][1] != LOGARITHM and not written[i].endswith(")"):
                written[i] = self.brackets.format(written[i])
        return written

    def condition(self, condition: Condition) -> str:
        if not condition.regions or not all(condition.regions):
            return self.words.format("always" if condition.regions else "never")
        regions = []
        for region in condition.regions:
            chains = [self._chain(chain) for chain in _chains(region)]
            joined = self.words.format(" and ").join(chains)
            is_clear = len(chains) == 1 or len(condition.regions) == 1
            regions.append(joined if is_clear else self.brackets.format(joined))
        return self.words.format(" or ").join(regions)

    def _chain(self, chain: Chain) -> str:
        return " ".join(self.relations[x] if isinstance(x, str) else self.write(x) for x in chain)

    @abstractmethod
    def subscript(self, subscript: str) -> str: ...


def name_parts(name: str) -> tuple[str, str, int, str]:
    """The letter, subscript, number of primes and arguments of a name, which keeps a prime as a final _.

    >>> name_parts("c_1__(n)")
    ('c', '1', 2, '(n)')
    """
    stem, bracket, arguments = name.partition("(")
    unprimed = stem.rstrip("_")
    letter, _, subscript = unprimed.partition("_")
    return letter, subscript, len(stem) - len(unprimed), bracket + arguments


def _decimal(value: Fraction, least_denominator: int) -> str | None:
    """|value| as a short decimal, where that is how people write it: 0.05 and 0.2, but 1/2 and 3/8."""
    p, q = value.as_integer_ratio()
    if q < least_denominator or q % 5 or 10**DECIMAL_PLACES % q:
        return None
    whole, part = divmod(abs(p) * 10**DECIMAL_PLACES // q, 10**DECIMAL_PLACES)
    return f"{digits(whole)}.{part:0{DECIMAL_PLACES}}".rstrip("0")


def _with_bases(factors: tuple[Formula, ...]) -> tuple[Formula, ...]:
    """The factors with log x·(log b)⁻¹ as one logarithm, whose value is the base, for b = 2 or 10."""
    joined = [factors[0]]
    for factor in factors[1:]:
        last = joined[-1]
        if last.op == "log" and last.names and not last.value and factor in _BASES:
            joined[-1] = Formula("log", last.args, _BASES[factor])
        else:
            joined.append(factor)
    return tuple(joined)


_BASES = {Formula("log", (number(base),)) ** -1: base for base in (2, 10)}


def _chains(region: tuple[Comparison, ...]) -> list[Chain]:
    """The comparisons, with inequalities that share a middle term joined: 0 < a < 1."""
    chains: list[Chain] = []
    for comparison in region:
        link: Chain = [comparison.left, comparison.relation, comparison.right]
        for i, chain in enumerate(chains):
            if longer := _join(chain, link) or _join(link, chain):
                chains[i] = longer
                break
        else:
            chains.append(link)
    return chains


def _join(first: Chain, second: Chain) -> Chain | None:
    if first[1] not in _ASCENDING or second[1] not in _ASCENDING:
        return None
    lower, upper = _ascending(first), _ascending(second)
    middle = upper[0]
    return lower + upper[1:] if middle == lower[-1] and isinstance(middle, Formula) and middle.names else None


def _ascending(chain: Chain) -> Chain:
    if chain[1] in ("<", "<="):
        return chain
    return [_ASCENDING[x] if isinstance(x, str) else x for x in reversed(chain)]
