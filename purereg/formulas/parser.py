"""A formula's text as an expression.

Python's parser reads the text, but never runs it. Names are swapped for numbered stand-ins, and
each operator for one of Python's that binds as tightly as it does in R.
"""

import ast
import re
from collections.abc import Callable
from fractions import Fraction
from itertools import accumulate

from ..errors import DataError, brief, listing
from ..runtime import Any
from .expressions import FUNCTIONS

MOST_CHARACTERS = 5000
MOST_OPERATORS = 250
MOST_NESTING = 20
NUMBER = r"(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?(?![\w.])"
TOKEN = rf"`[^`]+`|{NUMBER}|[\w.]+|\*\*|\S"
# From the loosest to the tightest, with the class of each stand-in in Python's syntax tree.
STAND_INS = {"~": "|", "+": "<<", "-": ">>", "*": "+", "/": "-", ":": "*", "^": "**", "**": "**"}
OPERATORS = dict(zip(["BitOr", "LShift", "RShift", "Add", "Sub", "Mult", "Pow"], "~+-*/:^"))
EVERY_OTHER = ["."]


def parse(text: Any, find: Callable[[str], "str | None"], known: list[str]) -> Any:
    """The text as an expression. `find` gives the column for a name, which is one of `known`."""
    tokens = _tokens(text)
    source = ["("]
    for i, word in enumerate(token[0] for token in tokens):
        is_sign = word in ("+", "-") and not source[-1].startswith(("_", ")"))
        source.append(word if is_sign or word in "()" else STAND_INS.get(word, f"_{i}"))

    def refusal(column: int, complaint: str) -> DataError:
        token = tokens[min(max(" ".join(source)[:column].count(" ") - 1, 0), len(tokens) - 1)]
        return DataError(f"{brief(text)}, character {token.start() + 1}: {token[0]} {complaint}")

    def convert(node: Any) -> Any:
        if isinstance(node, ast.BinOp):
            return [OPERATORS[type(node.op).__name__], convert(node.left), convert(node.right)]
        if isinstance(node, ast.UnaryOp):
            inner = convert(node.operand)
            is_minus = isinstance(node.op, ast.USub)
            return inner if not is_minus else -inner if type(inner) is int else ["*", -1, inner]
        name = getattr(getattr(node, "func", node), "id", None)
        column = node.col_offset
        if name is None or len(getattr(node, "args", [0])) != 1:
            raise refusal(column, "starts a part that is incomplete. Correct it.")
        word = tokens[int(name[1:])][0]
        if isinstance(node, ast.Call):
            if word not in (*FUNCTIONS, "I", "C"):
                raise refusal(column, f"is no function. Use I, C, {listing([*FUNCTIONS])}.")
            return [word, convert(node.args[0])]
        if re.fullmatch(NUMBER, word):
            top, bottom = Fraction(word[:400]).as_integer_ratio()
            return top if bottom == 1 else ["/", top, bottom]
        if found := EVERY_OTHER if word == "." else find(word.strip("`")):
            return found
        raise refusal(column, f"is not a column. Use one of: {listing(known, 40)}.")

    try:
        return convert(ast.parse(" ".join([*source, ")"]), mode="eval").body)
    except SyntaxError as error:
        remedy = "Check the operators and brackets, and put names with spaces in `back quotes`."
        column = (error.offset or 1) - 1
        raise refusal(column, f"starts a part that cannot be read. {remedy}") from None


def arithmetic(expression: Any) -> Any:
    """The expression without any I(…), which only says that its operators are arithmetic."""
    if not isinstance(expression, list):
        return expression
    if expression[0] in (".", "C", ":", "~"):
        raise DataError(f"{expression[0]} has no meaning inside arithmetic or a target. Remove it.")
    arguments = [arithmetic(argument) for argument in expression[1:]]
    return arguments[0] if expression[0] == "I" else [expression[0], *arguments]


def _tokens(text: Any) -> list[Any]:
    if not isinstance(text, str) or not 0 < len(text.strip()) <= MOST_CHARACTERS:
        raise DataError(f"a formula is text of 1 to {MOST_CHARACTERS} characters, such as y ~ x.")
    tokens = list(re.finditer(TOKEN, text))
    depths = accumulate((token[0] == "(") - (token[0] == ")") for token in tokens)
    if max(depths) > MOST_NESTING or sum(t[0] in STAND_INS for t in tokens) > MOST_OPERATORS:
        raise DataError(
            f"the formula is past the limit of {MOST_OPERATORS} operators, or of {MOST_NESTING} "
            "brackets within each other. Shorten it; a . stands for all the other columns."
        )
    return tokens
