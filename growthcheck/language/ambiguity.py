"""Text that careful people read in two ways. Each refusal spells out both readings.

The doubt always has one form: an operand with nothing to close it, as in 1/2, 2^2 or log 2, and after
it something that may or may not belong to that operand.
"""

import math
import re
from collections.abc import Iterable, Iterator, Sequence

from growthcheck.formula.functions import FUNCTIONS
from growthcheck.formula.notation import text
from growthcheck.formula.tree import INFINITY, ONE, Formula, is_whole
from growthcheck.language.pieces import Misread, Piece, brief
from growthcheck.language.spelling import is_tex

_USUALLY_FUNCTIONS = frozenset([*"fghwFGHSTNKM", "Pi", "Phi", "Psi", "phi", "psi", "tau", "theta", "delta"])
_OPENS_ARGUMENT = re.compile(r"\\left\(|(?:\\(?:l|mleft)\s*+)?[(\[]")
_TRIGONOMETRIC = frozenset(name for name, function in FUNCTIONS.items() if function.trigonometric)
_APPLICATIONS = ("call", "bare", "sigma")


def ambiguous(start: int, written: str, *readings: str) -> Misread:
    return Misread(start, f"'{brief(written)}' is ambiguous: write {' or '.join(map(brief, readings))}")


def reach(host: Piece, operand: Piece, following: Piece, sign: str) -> Misread:
    """The doubt whether the operand that ends `host` takes in what follows: 2^2n, 1/2n, 1/n log n."""
    source = host.source
    longer = f"{source[host.start : operand.start].rstrip()}({source[operand.start : following.end]})"
    shorter = f"({source[host.start : operand.end]}){sign}{following.text}"
    return ambiguous(host.start, source[host.start : following.end], longer, shorter)


def _endings(factor: Piece) -> Iterator[tuple[Piece, Piece]]:
    """Each construct that is still open at the end of the factor, with its operand."""
    while factor.tail is not None:
        yield factor, factor.tail
        factor = factor.tail


def _last(factor: Piece) -> Piece:
    while factor.tail is not None:
        factor = factor.tail
    return factor


def _unsigned(operand: Piece) -> Piece:
    while operand.type == "negated" and operand.tail is not None:
        operand = operand.tail
    return operand


def check_juxtaposition(left: Piece, right: Piece) -> None:
    """2^2n, log 2n, 2 3 and f(2n)."""
    is_glued = left.end == right.start
    for host, operand in _endings(left):
        if host.type == "^" and is_glued and not _ends_exponent(host, operand, right):
            raise reach(host, operand, right, "*")
        is_bare = host.type == "bare" and right.type not in _APPLICATIONS
        if is_bare and _may_go_on(host.head, operand, is_glued):
            raise reach(host, operand, right, "*")
    _check_numbers(left, right)


def _ends_exponent(power: Piece, exponent: Piece, following: Piece) -> bool:
    """Whether an exponent plainly stops though no space follows: 2^{n}m, n^2\\log n, n^2(n + 1)."""
    unsigned, has_letters = _unsigned(exponent), bool(power.head.value.names)
    if unsigned.type in ("group", "fence", "stack") or unsigned.text.endswith("}"):
        return True
    if _is_one_token(exponent) and (has_letters or _is_amid_tex(power, following)):
        return True
    if following.text[0] == "\\" and following.type != "ATOM":
        return unsigned is exponent or unsigned.is_number
    return unsigned.is_number and has_letters and following.text[0] == "("


def _is_one_token(exponent: Piece) -> bool:
    """Whether the text is TeX, in which this letter or number is all of an exponent."""
    is_token = exponent.is_number or re.fullmatch(r"\w|\\[A-Za-z]+", exponent.text)
    return exponent.type == "ATOM" and bool(is_token) and is_tex(exponent.source)


def _is_amid_tex(power: Piece, following: Piece) -> bool:
    """Whether the power is within braces or touches a command.

    2^2n and n^1/3 are slips so common that a command elsewhere in the text does not rule them out.
    """
    source, start = power.source, power.start
    is_braced = source.count("{", 0, start) > source.count("}", 0, start)
    return is_braced or "\\" in source[start : following.start + 1]


def _may_go_on(function: Piece, operand: Piece, is_glued: bool) -> bool:
    """Whether a factor that is no function may belong to a bare argument: log 2n, log 2 n, sin π n."""
    name = function.value.name
    if name == "√":
        return is_glued and operand.type != "fence"
    return is_glued or name in _TRIGONOMETRIC or not operand.value.names


def _check_numbers(left: Piece, right: Piece) -> None:
    is_fraction = right.type == "stack" and right.value.op == "number" and "frac" in right.text
    starts_with_figure = right.source[right.start] in "0123456789."
    if right.is_number or (left.is_number and (is_fraction or starts_with_figure)):
        written = left.source[left.start : right.end]
        other = "+" if left.is_number and right.value.op == "number" and not starts_with_figure else "^"
        raise Misread(
            right.start,
            f"an operator is missing in '{brief(written)}': write {brief(left.text)}*{brief(right.text)} "
            f"or {brief(left.text)}{other}{brief(right.text)}, or one number without spaces",
        )


def check_times_sign(left: Piece, middle: Piece, right: Piece) -> None:
    """2 x 10^3, where x may be a parameter or a sign."""
    if middle.type == "ATOM" and middle.text == "x" and (left.end < middle.start or right.text[0].isdigit()):
        written = left.source[left.start : right.end]
        raise ambiguous(left.start, written, f"{left.text}*{right.text}", f"{left.text}*x*{right.text}")


def check_unknown_function(left: Piece, right: Piece) -> None:
    """S(2n) and f(n + 1) are values of a function, whereas c(n + 1) and c(log n)^2 are products."""
    name = _last(left)
    if name.type != "ATOM" or not (name.value.op == "symbol" or name.text == "Pi") or name.varies:
        return
    if name.end < right.start or not _OPENS_ARGUMENT.match(right.source, right.start):
        return
    is_function = name.is_defined or (name.value.value or name.text).partition("_")[0] in _USUALLY_FUNCTIONS
    has_idle_brackets = right.type == "group" and right.value.op != "add"
    if has_idle_brackets or (is_function and right.varies):
        product = f"{brief(name.text)}*{brief(right.text)}"
        raise Misread(
            name.start,
            f"'{brief(name.text)}' is not a function. For a product write {product}; "
            "for a sequence, give its formula with `let` and use its name alone",
        )


def check_division(left: Piece, slash: Piece, divisor: Piece) -> None:
    """n^1/3 and log 1/x."""
    is_glued = left.end == slash.start
    for host, operand in _endings(left):
        if host.type == "negated" or not (literal := _unsigned(operand)).is_number:
            continue
        if host.type == "^" and is_glued and _may_be_fraction(host, operand, divisor):
            raise reach(host, operand, divisor, "/")
        is_doubtful = literal.value.value == 1 or (is_glued and divisor.type not in _APPLICATIONS)
        if host.type == "bare" and host.head.value.name != "√" and is_doubtful:
            raise reach(host, operand, divisor, "/")


def _may_be_fraction(power: Piece, exponent: Piece, bottom: Piece) -> bool:
    """Whether the exponent would be an idle 1, or, outside TeX, starts a fraction in lowest terms."""
    top: Formula = exponent.value
    if top.value == 1:
        return True
    if _is_one_token(exponent) and _is_amid_tex(power, bottom):
        return False
    if not (is_whole(top) and bottom.is_number and is_whole(bottom.value)):
        return False
    return math.gcd(top.value.numerator, bottom.value.value.numerator) == 1


def check_exponent(base: Piece, exponent: Piece) -> None:
    """n^2! and n^{k}!, which LaTeX sets as the factorial of a power."""
    if exponent.type == "factorial" and (exponent.head.is_number or exponent.head.text[0] == "{"):
        written = base.source[base.start : exponent.end]
        power, bang = (
            base.source[base.start : exponent.head.end],
            base.source[exponent.head.end : exponent.end],
        )
        raise ambiguous(base.start, written, f"({power}){bang.strip()}", f"{base.text}^({exponent.text})")


def check_postfix(operand: Piece, end: int) -> None:
    """log (2n)! and log (n + 1)^2, in which the space suggests that the bracket is not the function's."""
    if operand.type != "call" or operand.head.value.name not in ("log", "logstar", "lgstar"):
        return
    source, function = operand.source, operand.head
    argument = source[function.end : operand.end]
    is_simple = re.fullmatch(r"\s*\([A-Za-z]\)", argument) and source[end - 1] != "!"
    if argument[0].isspace() and argument.endswith(")") and not is_simple:
        after = source[operand.end : end]
        inside = f"{function.text}({argument.strip()}{after})"
        raise ambiguous(operand.start, source[operand.start : end], inside, f"({operand.text}){after}")


def check_after_sigma(last: Piece, term: Formula, end: int) -> None:
    """∑ k + k^2, where the index would turn into a parameter outside its sum."""
    if last.type == "sigma" and last.value.value in term.names - last.lexicon.variable.letters:
        written = last.source[last.start : end]
        raise ambiguous(last.start, written, "the whole summand in brackets", "another letter for the index")


def check_after_end(end: Piece, variable: Piece) -> None:
    """∫_0^2n and ∫_0^n-1, where the last end that is written may run on."""
    following = end.source[end.end : variable.start]
    if end.type != "ATOM" or not re.match(r"[-+\w]|\\pi", following):
        return
    starts_integrand = end.text == "1" or end.value == INFINITY
    is_variable = len(end.text) == 1 and following.startswith(variable.value.value or "")
    if following[0] in "+-" or not (starts_integrand or is_variable):
        raise Misread(end.start, "it is unclear where this end of the integral stops: put it in braces")


def check_after_differential(left: Piece, right: Piece) -> None:
    """∫ dx f and ∫ f dx g, where what follows the differential may be meant to stand under the integral."""
    for piece in (left, *(operand for _, operand in _endings(left))):
        if piece.type != "integral":
            continue
        is_open = piece.head is None or piece.tail is not None
        if is_open or piece.value.value in right.value.names:
            written = left.source[piece.start : right.end]
            raise ambiguous(
                piece.start, written, "the whole integrand before its d", "the integral in brackets"
            )


def check_variables(differentials: Iterable[Piece], formulas: Sequence[Formula]) -> None:
    """∫ f dx + x, where the variable would turn into a parameter outside its integral."""
    for piece in differentials:
        x, lexicon = piece.value.value, piece.lexicon
        if x not in lexicon.variable.letters | lexicon.known and any(x in f.names for f in formulas):
            way_out = "write the whole integrand before its d, or use another letter"
            raise Misread(piece.start, f"the variable {x} stands outside its integral too: {way_out}")


def unbracketed(start: int, middle: list[Piece], last: Piece) -> Misread:
    """a + b ∧ c and a ∧ b ∨ c, where the `middle` term may go with what is before it or after it."""
    source, inner, outer = last.source, middle[0].start, middle[-1].end
    leftward = f"({source[start:outer]}){source[outer : last.end]}"
    rightward = f"{source[start:inner]}({source[inner : last.end]})"
    return ambiguous(start, source[start : last.end], leftward, rightward)


def check_before_wedge(term: list[Piece], last: Piece, *, is_first: bool) -> None:
    """-a ∧ b and ∑ k ∧ b, where the minus or the ∑ may apply to the minimum."""
    if is_first and term[0].text[0] == "-" and term[0].tail is not None:
        raise unbracketed(term[0].start, [term[0].tail, *term[1:]], last)
    if (sigma := _last(term[-1])).type == "sigma":
        raise unbracketed(sigma.start, [sigma.head, sigma], last)


def check_flattened(before: list[Piece], minus: Piece, after: Piece, term: Formula) -> None:
    """O(n−1/2) and O(e−n), which is what copying from a PDF leaves of O(n^(−1/2)) and O(e^(−n)).

    `before` is the term that ends at the minus sign, and `after` the first factor of the `term` after it.
    """
    base = _last(before[-1])
    has_exponent = any(host.type in ("^", "**") for host, _ in _endings(before[-1]))
    is_divisor = len(before) > 1 and before[-2].type == "OVER"
    is_base = base.type in ("ATOM", "group") or (base.type == "call" and base.head.value.name == "log")
    if has_exponent or is_divisor or not is_base or base.value == ONE:
        return
    is_fraction = term.op == "number" and not is_whole(term)
    is_number = after.value.op == "number"
    if minus.end < after.start:
        is_doubtful = is_fraction and base.varies
    elif base.value.names:
        is_doubtful = is_number or (base.varies and not after.varies and not after.is_defined)
    else:
        is_doubtful = bool(term.names)
    if is_doubtful:
        power = f"{brief(base.text)}^({brief(text(-term))})"
        difference = "leave the constant out" if is_fraction else "put spaces around the minus sign"
        raise Misread(
            minus.start,
            f"this looks like an exponent that was flattened in copying: write {power}. "
            f"If a difference is meant, {difference}",
        )


def check_commas(commas: list[Piece]) -> None:
    """min(n, 1,500), where a comma may part thousands or arguments."""
    for comma in commas:
        before = re.search(r"(?<![\w.^])[0-9]{1,3}$", comma.source[max(comma.start - 4, 0) : comma.start])
        after = re.match(r"[0-9]{3}(?![0-9])", comma.source[comma.end : comma.end + 4])
        if before and after:
            left, right = before[0], after[0]
            raise ambiguous(comma.start, f"{left},{right}", left + right, f"{left}, {right}")
