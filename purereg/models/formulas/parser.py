"""A formula's text as a tree of parts, with R's precedence. The text is never run."""

from __future__ import annotations

import re
from collections.abc import Callable
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple

from ...errors import DataError, brief, listing
from .expressions import FUNCTIONS, OPERATORS, Call, Expression

MOST_CHARACTERS = 5000
MOST_OPERATORS = 250
MOST_NESTING = 20
NUMBER = r"(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?(?![\w.])"
NAME = r"`[^`]+`|[\w.]+"
TOKEN = rf"{NUMBER}|{NAME}|%\w*%|\*\*|[<>=!]=|\S"

COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
# The higher an operator's number, the tighter it binds.
PRECEDENCE = {"~": 1, "+": 3, "-": 3, "*": 4, "/": 4, "%in%": 5, ":": 6, "^": 8}
PRECEDENCE.update(dict.fromkeys(COMPARISONS, 2))
SIGN_PRECEDENCE = 7
SYNONYMS = {"**": "^", "C": "factor"}
KNOWN_FUNCTIONS = ["I", "factor", "C", *FUNCTIONS]
INSTEAD_OF = {
    "poly": "Write each power as a term, as in x + x^2.",
    "ln": "Write log, which is the natural logarithm.",
    "offset": "Subtract it from the target, as in y - z ~ x.",
    "scale": "Write the column itself, or arithmetic such as I((x - 50) / 10).",
}


class Part(NamedTuple):
    """A piece of a formula. Its `kind` is an operator, a function, "column", "number" or "."."""

    kind: str
    text: str  # as it was typed, for messages
    operands: tuple[Part, ...] = ()
    value: Expression = 0  # of a column or a number


def parse(text: object, find: Callable[[str], str | None], known: list[str]) -> Part:
    """The text as a tree. `find` gives the column for a name, which is one of `known`."""
    if not isinstance(text, str) or not 0 < len(text.strip()) <= MOST_CHARACTERS:
        raise DataError(f"a formula is text of 1 to {MOST_CHARACTERS} characters, such as y ~ x.")
    return _Parser(text, find, known).whole()


def arithmetic(part: Part) -> Expression:
    """The part with its operators read as arithmetic, as they are in I(…) and in a target."""
    if part.kind in ("column", "number"):
        return part.value
    if part.kind not in ("I", *OPERATORS, *FUNCTIONS):
        raise DataError(f"{part.text} has no meaning inside arithmetic or a target. Remove it.")
    arguments = tuple(map(arithmetic, part.operands))
    if part.kind == "I":
        return arguments[0]
    if part.kind == "-" and len(arguments) == 1:
        return -arguments[0] if isinstance(arguments[0], int) else Call("*", (-1, arguments[0]))
    return Call(part.kind, arguments)


class _Parser:
    """Reads the tokens from left to right, by precedence climbing."""

    def __init__(self, text: str, find: Callable[[str], str | None], known: list[str]) -> None:
        self.text = text
        self.find = find
        self.known = known
        self.tokens = list(re.finditer(TOKEN, text))
        self.words = [token[0] for token in self.tokens] + [""]  # "" stands for the end
        self.position = 0

    def whole(self) -> Part:
        _check_limits(self.words)
        part = self._operations(0)
        self._expect("")
        return part

    def _operations(self, loosest: int) -> Part:
        """An operand, and the operations after it that bind at least as tightly as `loosest`."""
        start = self.position
        left = self._operand()
        while True:
            operator = SYNONYMS.get(self._next_word(), self._next_word())
            precedence = PRECEDENCE.get(operator, -1)
            if precedence < loosest:
                return left
            self.position += 1
            # a^b^c is a^(b^c), but a - b - c is (a - b) - c.
            right = self._operations(precedence if operator == "^" else precedence + 1)
            left = Part(operator, self._text_from(start), (left, right))
            if operator in COMPARISONS:
                remedy = "Add a column of True and False to the data, and name that."
                raise self._refusal(start, f"{left.text} is a comparison. {remedy}")

    def _operand(self) -> Part:
        start = self.position
        word = self._next_word()
        if not word:
            raise self._refusal(start, f"nothing follows {self.words[start - 1]}. Add a column.")
        self.position += 1
        if word in ("+", "-"):
            signed = self._operations(SIGN_PRECEDENCE)
            return signed if word == "+" else Part("-", self._text_from(start), (signed,))
        if word == "(":
            inner = self._operations(0)
            self._expect(")")
            return inner
        if word == ".":
            return Part(".", word)
        if re.fullmatch(NUMBER, word):
            return Part("number", word, value=self._number(start))
        if not re.fullmatch(NAME, word):
            raise self._refusal(start, f"a column or a number is missing before {word}. Add one.")
        if self._next_word() == "(":
            return self._call(start)
        column = self.find(word.strip("`"))
        if column is None:
            remedy = f"Use one of: {listing(self.known, 40)}."
            raise self._refusal(start, f"{word} is not a column. {remedy}")
        return Part("column", word, value=column)

    def _number(self, position: int) -> Expression:
        """A decimal is kept exact, as a quotient of whole numbers."""
        if len(self.words[position]) > 400:
            raise self._refusal(position, "this number is over 400 digits long. Shorten it.")
        numerator, denominator = Fraction(self.words[position]).as_integer_ratio()
        return numerator if denominator == 1 else Call("/", (numerator, denominator))

    def _call(self, start: int) -> Part:
        name = self.words[start]
        if name not in KNOWN_FUNCTIONS:
            raise self._refusal(start, f"{name} is no function of a formula. {_instead_of(name)}")
        self.position += 1
        argument = self._operations(0)
        if self._next_word() == ",":
            remedy = "For a base, write log2 or log10." if name == "log" else "Remove the others."
            raise self._refusal(start, f"{name} takes one argument. {remedy}")
        self._expect(")")
        return Part(SYNONYMS.get(name, name), self._text_from(start), (argument,))

    def _expect(self, closing: str) -> None:
        """Step over the bracket, or the end, that must come next."""
        word = self._next_word()
        if word == closing:
            self.position += 1
        elif word in ("", ")"):
            raise self._refusal(self.position, "the brackets do not match. Add the one missing.")
        elif re.fullmatch(NAME, word) or word == "(":
            remedy = "Add one, or put a name with spaces in `back quotes`."
            raise self._refusal(self.position, f"an operator is missing before {word}. {remedy}")
        else:
            remedy = "Use + - * / : ^ or %in%, or put a name that holds it in `back quotes`."
            raise self._refusal(self.position, f"{word} is no operator of a formula. {remedy}")

    def _next_word(self) -> str:
        return self.words[self.position]

    def _text_from(self, start: int) -> str:
        return self.text[self.tokens[start].start() : self.tokens[self.position - 1].end()]

    def _refusal(self, position: int, complaint: str) -> DataError:
        token = self.tokens[min(position, len(self.tokens) - 1)]
        return DataError(f"{brief(self.text)}, character {token.start() + 1}: {complaint}")


def _instead_of(function: str) -> str:
    last_word = function.rpartition(".")[2]  # np.log, math.sqrt, as.factor
    if last_word in KNOWN_FUNCTIONS:
        return f"Write {last_word}."
    return INSTEAD_OF.get(function, f"Use one of: {listing(KNOWN_FUNCTIONS)}.")


def _check_limits(words: list[str]) -> None:
    """These keep every walk of the tree well inside Python's limit on recursion."""
    depths = accumulate((word == "(") - (word == ")") for word in words)
    operators = [word for word in words if SYNONYMS.get(word, word) in PRECEDENCE]
    if max(depths) > MOST_NESTING or len(operators) > MOST_OPERATORS:
        raise DataError(
            f"the formula is past the limit of {MOST_OPERATORS} operators, or of {MOST_NESTING} "
            "brackets within each other. Shorten it; a . stands for all the other columns."
        )
