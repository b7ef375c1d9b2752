"""Text to tokens.

The lexer folds spellings, pairs the brackets, and settles what the grammar cannot see: where a name
ends, whether a bar opens or closes, whether ∧ is a minimum or `and`, and that LaTeX takes one
character for an argument in \\frac12.
"""

import re
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise
from typing import Any

from growthcheck.formula.alphabet import SUBSCRIPTS, SUPERSCRIPTS
from growthcheck.formula.literals import scientific
from growthcheck.formula.tree import Formula, number, symbol
from growthcheck.language import limits
from growthcheck.language.ambiguity import ambiguous
from growthcheck.language.differentials import differentials, with_differentials_last
from growthcheck.language.pieces import Lexicon, Misread, Piece, brief
from growthcheck.language.spelling import (
    foreign_function,
    is_tex,
    lacking,
    run_together,
    undecorated,
    unknown,
)
from growthcheck.language.vocabulary import (
    ADVICE,
    ALSO_NAMES,
    ALSO_PARAMETERS,
    BINOMIAL,
    CONSTANTS,
    FUNCTIONS,
    LETTERS,
    PROPERTIES,
    SIGNS,
    soft_o,
)

__all__ = ["Lexicon", "has_soft_o", "tokens"]

_LOW, _HIGH = "".join(SUBSCRIPTS.values()), "".join(SUPERSCRIPTS.values())
_UNRAISED = str.maketrans({high: plain for plain, high in SUPERSCRIPTS.items()})
_SWITCH = r"\\(?:rm|it|sf)(?![A-Za-z])"
_FONT = rf"(?:\\(?:operatorname\*?|math(?:op|rm|it|sf)|text(?:rm|it|sf|up|normal)?|mbox)|{_SWITCH})"
_BLANK = (
    r"(?:[\s$`]|\\[,;:! ]|\\(?:q?quad|displaystyle|textstyle|(?:no)?limits|mathopen\{\})(?![A-Za-z])"
    rf"|(?:{_SWITCH}|\\mathrm\s)(?!\s*+\{{))*+"
)
_THOUSANDS = r"(?:\\,|[_\u2009\u202f])"
_SIZED = r"(?:\\(?:m?left|m?right|[bB]igg?[lr]?)(?![A-Za-z])\s*+)?"
# Elsewhere than before a bracket, \l and \r are an author's letters.
_SHORT = r"\\([lr])\s*+(?=[()\[\]|⌊⌋⌈⌉]|\\[{}]|\\[lr]?(?:floor|ceil|vert|brace|brack))"
_BIG_O = r"(?:\\math(?:cal|scr|rm)\s*+(?:\{\s*+O\s*+\}|O)|\\cal\s*+(?:\{O\}|O)|\{\s*+\\(?:cal|rm)\s++O\s*+\})"
_TILDE_O = rf"\\(?:(?:wide)?tilde|~)\s*+(?:O|{_BIG_O}|\{{\s*+(?:O|{_BIG_O})\s*+\}})"
_SOFT_O = rf"Õ|O\u0303|O~(?=\()|{_TILDE_O}|(?:\\math(?:cal|scr|rm)\s*+)?\{{\s*+{_TILDE_O}\s*+\}}"
_STAR = r"(?:[*⋆★]|\\(?:ast|star)(?![A-Za-z]))"
# A `mark` is a sign that starts nothing longer. It is tried first only because that is faster.
_TOKEN = re.compile(
    rf"""{_BLANK}(?P<token>
        (?P<mark>[+()}}\],]|[*/](?![*/])|-(?![->])|\^(?=[\w(]))
      | (?:∈|\\in|in\s)\s*+(?:ℝ|\\?R\b|\\mathbb\s*+(?:\{{R\}}|R))(?P<real>)
      | (?P<soft>{_SOFT_O})
      | (?:(?:is|are)\s++)?(?P<property>real|positive|(?:non-?)?negative)\b
      | (?:(?:math|np|numpy|sympy|sp|scipy\.special|gc)\.(?=[A-Za-z]))?(?P<word>[A-Za-z]+|[Α-Ωα-ωϵϑϕ])
      | (?P<number>(?:[0-9]+(?:{_THOUSANDS}[0-9]{{3}}(?![0-9]))*+(?:\.[0-9]*)?|\.[0-9]+)
                   (?:[eE][-+]?[0-9]+)?(?:\\?%(?![\w(])|(?:\s\\?|\\,\\)%(?!\s*+[\w(]))?)
      | (?P<outer>{_FONT}\s*+\{{\s*+)?(?:{_FONT}\s*+\{{(?:\s*+{_SWITCH})?|\{{\s*+{_SWITCH})
        \s*+(?P<upright>[A-Za-z]+)\s*+\}}(?(outer)\s*+\}})
      | {_BIG_O}
      | \\(?P<fence>abs|floor|ceil)(?:\*|\[\\[bB]igg?\])?\s*+\{{
      | (?P<star>\^\s*+(?:{_STAR}|\{{\s*+{_STAR}\s*+\}}))
      | (?P<raised>[{_HIGH}]+) | (?P<lowered>[{_LOW}]+)
      | (?:{_SHORT}|{_SIZED})(?P<sign>\\[A-Za-z]+|\\[(){{}}]|\*\*|!!(?!=)|//|[<>=!:]=|=<|<>|--?>|&&|.)
    )?""",
    re.VERBOSE | re.DOTALL,
)
_SUBSCRIPT = re.compile(
    rf"""_(?:\{{(?:[^{{}}]|\{{[^{{}}]*+\}})++\}}|[0-9]+|\\(?:text|mathrm)\{{[a-z]+\}}|\\[A-Za-z]+
           |[a-z]+|VC|[A-Zα-ω])
       | [{_LOW}]+(?:,[{_LOW}]+)*""",
    re.VERBOSE,
)
_ARGUMENTS = re.compile(rf"{_BLANK}{_SIZED}[(\[]\s*+([nm](?:\s*+,\s*+[nm])?|m_n)\s*+{_SIZED}[)\]]")
_BRACKET = re.compile(rf"{_BLANK}(?:{_SHORT}|{_SIZED})[(\[{{]")
_SHORT_BRACKET = re.compile(_SHORT)
_LEFT = re.compile(r"\\(?:m?left|l\b)")
_SPACED_PER_CENT = re.compile(r"([0-9.]++(?:[eE][-+]?[0-9]++)?)(?:\s|\\[,;:! ])++%\Z")
_SPAN = re.compile(r"_\{[^{}=≤≥>]*+[=≤≥>]")
_CAPITALS = {"Σ": "∑", "Π": "∏"}
_REST_OF_NAME = re.compile(r"[A-Za-z0-9_]*")
_FIGURES_AND_LETTERS = re.compile(r"[0-9][A-Za-z0-9]*")
_FIGURES = re.compile(r"[0-9]*")
_VARIABLES = ("n", "m")
_LOGICAL = frozenset({"WEDGE", "RELATION", "PROPERTY"})
_ENDS_OPERAND = ("ATOM", "CLOSE", "BANG")
_FOLLOWS_OPERAND = ("RELATION", "TIMES", "OVER", "COMMA", "CLOSE", "JOIN", "WEDGE")


def tokens(text: str, lexicon: Lexicon) -> list[Piece]:
    """The tokens of a tidied text, the last of which is its end."""
    lexer = _Lexer(text, lexicon)
    lexer.scan()
    if lexer.brackets:
        bracket = lexer.tokens[lexer.brackets[-1][0]]
        raise Misread(bracket.start, f"this bracket is never closed: a '{bracket.value[1]}' is missing")
    lexer.emit("$END", None, len(text), len(text))
    return lexer.tokens


def has_soft_o(text: str) -> bool:
    return bool(re.search(_SOFT_O, text))


class _Lexer:
    def __init__(self, source: str, lexicon: Lexicon) -> None:
        self.source = source
        self.lexicon = lexicon
        self.tokens: list[Piece] = []
        # `owed` counts the arguments that a \frac still lacks. An open bracket keeps its place
        # among the tokens, and what will be owed once it closes.
        self.owed = 0
        self.brackets: list[tuple[int, int]] = []
        # Each ∧ and ∨ outside all brackets that no statement has followed yet.
        self.wedges: list[Piece] = []

    def emit(self, type: str, value: Any, start: int, end: int) -> int:
        self.tokens.append(Piece(type, value, self.lexicon, self.source, start, end))
        if self.owed:
            self.owed -= 1
        if type in _LOGICAL and not self.brackets:
            self.notice_logic(self.tokens[-1])
        return end

    def notice_logic(self, token: Piece) -> None:
        """A relation or a property shows that each ∧ before it joins statements, and is no minimum."""
        if token.type == "WEDGE":
            self.wedges.append(token)
            return
        for wedge in self.wedges:
            if wedge.value == "max":
                raise Misread(wedge.start, f"{ADVICE['or']}; for a maximum write max(a, b)")
            wedge.type, wedge.value = SIGNS["and"]
        self.wedges.clear()

    def scan(self) -> None:
        spans, position = differentials(self.source), 0
        for (start, end), (following, _) in pairwise([*spans, (len(self.source), 0)]):
            self.scan_between(position, start)
            position = self.differential(start, end, following)
        self.scan_between(position, len(self.source))
        if spans and not self.brackets:
            self.tokens = with_differentials_last(self.tokens)

    def scan_between(self, position: int, end: int) -> None:
        while (match := _TOKEN.match(self.source, position, end)) and match["token"]:
            position = self.token(match, *match.span("token"))

    def differential(self, start: int, end: int, limit: int) -> int:
        """The d from start to end and the name after it, as one token."""
        letter, before = _TOKEN.match(self.source, end, limit), len(self.tokens)
        is_braced = self.source.count("{", start, end) > self.source.count("}", start, end)
        if letter and letter["token"] and not self.owed:
            end = self.token(letter, *letter.span("token"))
        if [token.type for token in self.tokens[before:]] != ["ATOM"]:
            raise Misread(start, "expected a letter after the d of the integral")
        self.tokens[-1].type, self.tokens[-1].start = "DIFFERENTIAL", start
        return end + is_braced

    def token(self, match: re.Match[str], start: int, end: int) -> int:
        """Emit what starts here, and say where it ends."""
        if sign := match["mark"] or match["sign"]:
            return self.sign(sign, start, end)
        if word := match["word"]:
            return self.word(word[0], start, start + 1) if self.owed else self.word(word, start, end)
        if figures := match["number"]:
            return self.number(figures, start)
        if raised := match["raised"]:
            self.emit("RAISED", None, start, start)
            self.script(raised.translate(_UNRAISED), start)
            return self.emit("CLOSE", None, end, end)
        if lowered := match["lowered"]:
            self.emit("UNDER", None, start, start)
            self.script(undecorated(lowered), start)
            return end
        if match["star"]:
            return self.emit("STAR", None, start, end)
        if match["soft"]:
            return self.emit("FUNCTION", soft_o(self.lexicon.variable), start, end)
        if fence := match["fence"]:
            return self.sign("{", self.word(fence, start, end - 1, is_whole=True), end)
        if match["real"] is not None:
            return self.emit("PROPERTY", "real", start, end)
        if quality := match["property"]:
            return self.emit("PROPERTY", PROPERTIES[quality], start, end)
        return self.word(match["upright"] or "O", start, end, is_whole=True)

    def script(self, plain: str, start: int) -> None:
        """A run of raised or lowered characters, which is read apart from what follows it."""
        try:
            inside = tokens(plain, self.lexicon)[:-1]
        except Misread as error:
            raise Misread(start + error.position, str(error)) from None
        for token in inside:
            self.emit(token.type, token.value, start + token.start, start + token.end)

    def number(self, figures: str, start: int) -> int:
        if self.owed:
            figures = figures[0]
        elif len(figures) > 4 and self.tokens and self.tokens[-1].type in ("UNDER", "POWER"):
            # In log_2\,100 and log^2_100 the separator ends the script; it does not part thousands.
            figures = re.split(_THOUSANDS, figures)[0]
        end = start + len(figures)
        limits.check_digits(len(figures))
        if self.source[-1] == "%" and (spaced := _SPACED_PER_CENT.match(self.source, start)):
            raise ambiguous(start, spaced[0], f"{spaced[1]}% for per cent", f"{spaced[1]} alone")
        if figures == "." or (figures[0] == "0" and figures[1:2].isdigit()):
            raise Misread(start, "write a number without separators or leading zeros, as in 10000 or 0.05")
        return self.emit("ATOM", _small(figures) if len(figures) < 12 else _literal(figures), start, end)

    def sign(self, sign: str, start: int, end: int) -> int:
        if sign in "*⋆" and self.follows_logarithm(start):
            return self.emit("STAR", None, start, end)
        if sign not in SIGNS:
            return self.command(sign, start, end)
        type, value = SIGNS[sign]
        if type == "BAR":
            is_open = self.brackets and self.tokens[self.brackets[-1][0]].value == "||"
            closes = is_open and self.tokens[-1].type in _ENDS_OPERAND
            type = "CLOSE" if closes and not _LEFT.match(self.source, start) else "FENCE"
        if type == "OPEN" and self.tokens and self.tokens[-1].type == "RELATION":
            type = "INTERVAL" if self.tokens[-1].value == "in" and value != "{}" else type
        if type in ("OPEN", "FENCE", "INTERVAL"):
            return self.open(type, value, start, end)
        if type == "CLOSE":
            return self.close(value, start, end)
        if type == "COMMA":
            self.notice_arguments()
        if sign == "choose" and not (self.tokens and self.tokens[-1].type in _ENDS_OPERAND):
            type, value = "FUNCTION", BINOMIAL
        self.emit(
            "ROOT" if sign == "\\sqrt" and self.source.startswith("[", end) else type, value, start, end
        )
        if type == "STACK":
            self.owed = 2
        return end

    def follows_logarithm(self, start: int) -> bool:
        """Whether a star here is that of log*. Not so in log2*n, which may be log(2)*n."""
        if not self.tokens or (last := self.tokens[-1]).type != "FUNCTION":
            return False
        return bool(last.value.name == "log" and last.end == start and not last.text[-1].isdigit())

    def command(self, sign: str, start: int, end: int) -> int:
        name = sign[1:]
        if name in FUNCTIONS or name in LETTERS or name in CONSTANTS or name == "ell":
            return self.word("l" if name == "ell" else name, start, end, is_whole=True)
        if name or sign in ADVICE:
            raise Misread(start, foreign_function(name) or unknown(sign, ()))
        raise Misread(start, f"the character {sign!r} is not in the formula language")

    def open(self, type: str, pair: str, start: int, end: int) -> int:
        if len(self.brackets) == limits.BRACKETS:
            raise Misread(start, f"brackets are nested more than {limits.BRACKETS} deep, which is the limit")
        self.emit(type, pair, start, end)
        self.brackets.append((len(self.tokens) - 1, self.owed))
        self.owed = 0
        return end

    def close(self, pair: str, start: int, end: int) -> int:
        if not self.brackets:
            raise Misread(start, f"this bracket closes nothing: a '{pair[0]}' is missing")
        place, owed = self.brackets.pop()
        opened = self.tokens[place]
        if opened.value != pair and not (opened.type == "INTERVAL" and pair in ("()", "[]")):
            wanted = f"'{opened.value[1]}' to close the bracket at column {opened.start + 1}"
            raise Misread(start, f"expected {wanted}")
        if "\\" in (self.source[opened.start], self.source[start]):
            self.check_short_brackets(opened.start, start)
        self.emit("CLOSE", pair, start, end)
        self.owed = owed
        return end

    def check_short_brackets(self, opening: int, closing: int) -> None:
        sides = [short[1] for at in (opening, closing) if (short := _SHORT_BRACKET.match(self.source, at))]
        if sides and sides != ["l", "r"]:
            raise Misread(opening, r"\l and \r are read only as a pair, as in \l(n + 1\r)")

    def notice_arguments(self) -> None:
        """A comma shows that the C or the beta before this bracket is a function."""
        if self.brackets and (place := self.brackets[-1][0]):
            before = self.tokens[place - 1]
            if before.type == "ATOM" and before.text == "C":
                before.type, before.value = "FUNCTION", BINOMIAL
            elif before.type == "ATOM" and before.value.value in ("beta", "Beta", "B"):
                raise Misread(before.start, lacking(before.text, "beta"))

    def word(self, word: str, start: int, end: int, *, is_whole: bool = False) -> int:
        after = self.source[end : end + 1]
        if after.isdigit() or (len(word) > 1 and word not in FUNCTIONS):
            self.refuse_foreign(word, start, end)
        if not is_whole and not self.owed and (after == "_" or after.isdigit()):
            word, end = self.longer(word, start, end)
        if len(word) > 1 and self.is_sign(word, end):
            return self.sign(word, start, end)
        name = LETTERS.get(word, word)
        if name in FUNCTIONS and self.is_function(name, start, end):
            return self.emit("FUNCTION", FUNCTIONS[name], start, end)
        if word in _CAPITALS and _SPAN.match(self.source, end):
            return self.sign(_CAPITALS[word], start, end)
        if word == "δ" and after == "n":
            raise Misread(start, "'δn' is ambiguous: write δ_n or δ*n")
        is_own = word in self.lexicon.known or (self.lexicon.is_open and word not in ADVICE)
        if len(word) == 1 or word in LETTERS or word in CONSTANTS or is_own:
            return self.name(name, start, end)
        is_called = bool(_BRACKET.match(self.source, end))
        is_plain = word.isalpha() and end - start == len(word)
        parts = is_plain and run_together(word, self.lexicon.known, is_called=is_called)
        if not parts and is_plain and len(word) == 2 and not is_called and self.is_tex_exponent(start):
            parts = list(word)
        if not parts:
            raise Misread(start, unknown(brief(word), self.lexicon.known))
        for part in parts:
            start = self.word(part, start, start + len(part))
        return start

    def is_tex_exponent(self, start: int) -> bool:
        """Whether TeX raises the letter here and not the next, as in \\frac{2^kk!}{n}."""
        return self.source.endswith("^", 0, start) and is_tex(self.source)

    def refuse_foreign(self, word: str, start: int, end: int) -> None:
        """Stop at a function that the language lacks, before its letters are taken for anything else."""
        rest = _matched(_FIGURES_AND_LETTERS, self.source, end, limit=10)
        for name in (word + rest, word) if rest else (word,):
            if len(name) > 1 and name not in self.lexicon.known and (cause := foreign_function(name)):
                is_called = _BRACKET.match(self.source, end + len(name) - len(word))
                # Without an argument, k1 is a misspelled k_1, ci a product, and any word may be declared.
                is_word = name.isalpha() and (len(name) > 2 or name.istitle())
                if is_called or (is_word and not self.lexicon.is_open):
                    raise Misread(start, cause)

    def longer(self, word: str, start: int, end: int) -> tuple[str, int]:
        """The word with the digits and underscores after it, where they belong to it."""
        rest = _matched(_REST_OF_NAME, self.source, end, limit=100)
        figures = _matched(_FIGURES, self.source, end)
        is_letter = len(word) == 1 or word in LETTERS
        if word + rest in FUNCTIONS or (word + rest in self.lexicon.known and (figures or not is_letter)):
            return word + rest, end + len(rest)
        if figures and word + figures in FUNCTIONS:
            if rest[len(figures) :][:1].isalpha():
                operand = rest[len(figures) :]
                readings = f"{word}{figures}({operand}) or {word}({figures}*{operand})"
                raise Misread(start, f"'{word}{rest}' is ambiguous: write {readings}")
            return word + figures, end + len(figures)
        is_reserved = word in FUNCTIONS and not (self.lexicon.is_open and word in ALSO_NAMES)
        if is_reserved or self.is_sign(word, end) or (is_letter and not figures):
            return word, end
        if self.lexicon.is_open:
            return word + rest, end + len(rest)
        if is_letter and not self.source.startswith(("^", "**"), end + len(figures)):
            raise Misread(start, unknown(brief(word + figures), ()))
        return word, end

    def is_sign(self, word: str, end: int) -> bool:
        """The words for a product and an integral give way to a name that the user declares."""
        if SIGNS.get(word, (None, None))[1] not in ("product", "integral"):
            return word in SIGNS
        is_used = _BRACKET.match(self.source, end) or _SPAN.match(self.source, end)
        return word not in self.lexicon.known and (bool(is_used) or not self.lexicon.is_open)

    def is_function(self, name: str, start: int, end: int) -> bool:
        """Whether the name of a function stands for it here. Γ is Euler's function, and γ is not."""
        if name in ALSO_NAMES:
            if self.source.endswith((f"\\{name}", f".{name}"), start, end):
                return True
            is_declared = self.lexicon.is_open and not self.may_have_argument(name, end)
            return not is_declared and name not in self.lexicon.known
        if name not in ALSO_PARAMETERS:
            return True
        if not _BRACKET.match(self.source, end) or self.source[start:end] in ("γ", "\\gamma"):
            return False
        if name in self.lexicon.known:
            raise Misread(
                start, f"'{name}(' is ambiguous: write {name}*(…), or give your {name} another name"
            )
        return True

    def may_have_argument(self, name: str, end: int) -> bool:
        """Whether what follows a word may be its argument: so in a < tan b, and not in tan < 1."""
        following = _TOKEN.match(self.source, end)
        if not FUNCTIONS[name].may_be_bare or not following or not following["token"]:
            return bool(_BRACKET.match(self.source, end))
        type, _ = SIGNS.get(following["sign"] or following["token"], ("ATOM", None))
        is_property = following["property"] or following["real"] is not None
        is_term = following["token"] == "+" or self.source.startswith("- ", following.start("token"))
        return not (type in _FOLLOWS_OPERAND or is_property or is_term)

    def name(self, name: str, start: int, end: int) -> int:
        """A name with its subscript, its primes, and the (n), (m) or (n, m) that makes it a sequence."""
        source = self.source
        if (subscript := _SUBSCRIPT.match(source, end)) and not self.awaits_lower_end():
            name, end = f"{name}_{self.subscript(subscript)}", subscript.end()
        while source.startswith("'", end) and name not in _VARIABLES:
            name, end = name + "_", end + 1
        if (called := _ARGUMENTS.match(source, end)) and self.may_be_sequence(name, called[1]):
            name, end = f"{name}({undecorated(called[1])})", called.end()
        # Spelled out, Pi is the constant; Π and \Pi are the capital letter.
        is_constant = (
            name in CONSTANTS and name not in self.lexicon.defined and source[start:end] not in ("Π", "\\Pi")
        )
        return self.emit("ATOM", CONSTANTS[name] if is_constant else symbol(name), start, end)

    def awaits_lower_end(self) -> bool:
        """Whether the name being read is an upper end that is written first, as in ∫^b_a."""
        return [token.type for token in self.tokens[-2:]] in (["BINDER", "POWER"], ["INTEGRAL", "POWER"])

    def subscript(self, match: re.Match[str]) -> str:
        subscript = undecorated(match[0]).removeprefix("_")
        if not re.fullmatch(r"[\w,+-]+", subscript, re.ASCII):
            raise Misread(match.start(), "a subscript may hold letters, digits and commas")
        after = self.source[match.end() : match.end() + 1]
        if after in _VARIABLES and re.fullmatch("_([2-9]|[0-9]{2,})", match[0]):
            readings = f"_{{{subscript}{after}}} or _{subscript}*{after}"
            raise Misread(match.start(), f"the subscript is ambiguous: write {readings}")
        return subscript if subscript.isalnum() else f"{{{subscript}}}"

    def may_be_sequence(self, name: str, arguments: str) -> bool:
        if name == "n" or (name == "m" and arguments != "n") or self.owed:
            return False
        if name == "C" and "," in arguments and name not in self.lexicon.defined:
            return False
        before = [token.type for token in self.tokens[-2:]]
        return before[-1:] != ["UNDER"] and before != ["FUNCTION", "POWER"]


def _matched(pattern: re.Pattern[str], text: str, start: int, limit: int = limits.CHARACTERS) -> str:
    match = pattern.match(text, start, start + limit)
    return match[0] if match else ""


def _literal(figures: str) -> Formula:
    if figures.isdigit():
        return number(int(Decimal(figures)))
    mantissa, _, exponent = re.sub(r"[^0-9.e+-]", "", figures.lower()).partition("e")
    whole, _, part = mantissa.partition(".")
    shift = int(Decimal(exponent or 0)) - len(part) - 2 * figures.endswith("%")
    return scientific(int(Decimal(whole + part)), shift)


_small = lru_cache(maxsize=256)(_literal)
