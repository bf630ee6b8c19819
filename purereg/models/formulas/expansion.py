"""A formula's right side as a list of terms, by R's rules: one function for each operator.

A term is a set of factors, so a:b is b:a, and a:a is a. The intercept is no term. It is a switch
that 1 turns on and 0 turns off, wherever they stand; the last word on it holds.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from ...errors import DataError
from .expressions import OPERATORS, Call, Expression, columns_in
from .formula import MOST_FACTORS, check_size
from .parser import Part, arithmetic


class Factor(NamedTuple):
    """R tells x, I(x) and factor(x) apart, so the `wrapper` is kept: "", "I" or "factor"."""

    expression: Expression
    wrapper: str = ""


Factors = frozenset[Factor]


class Expansion(NamedTuple):
    terms: list[Factors]
    intercept: bool | None = None  # None if nothing is said of it


def expand(part: Part, others: list[str], categories: set[str]) -> Expansion:
    """The terms of this part. A . stands for the `others`."""
    if part.kind == ".":
        return Expansion([frozenset([Factor(name)]) for name in others])
    if part.kind == "number" and part.value in (0, 1):
        return Expansion([], intercept=part.value == 1)
    if _is_factor(part, categories):
        return Expansion([frozenset([_factor(part)])])
    if part.kind == "^":
        exponent = _exponent(part)
        return _power(expand(part.operands[0], others, categories), exponent)
    for operand in part.operands:
        if operand.kind == "number" and operand.value not in (0, 1):
            raise _not_a_term(operand, within=part)
    left = Expansion([])  # a leading minus removes from nothing
    if len(part.operands) == 2:
        left = expand(part.operands[0], others, categories)
    right = expand(part.operands[-1], others, categories)
    if part.kind == "+":
        return _add(left, right)
    if part.kind == "-":
        return _remove(left, right)
    # R reads 1/x, -x*z and x:1 as no terms at all, which their writer cannot have meant.
    if not left.terms or (part.kind == ":" and not right.terms):
        raise DataError(
            f"in {part.text}, one side of the {part.kind} has no terms, so R would drop the other. "
            "Put arithmetic inside I(…), and brackets around all that a minus removes."
        )
    terms = PRODUCTS[part.kind](left.terms, right.terms)
    return Expansion(terms, _last_word(left.intercept, right.intercept))


def factors_in(part: Part, categories: set[str]) -> list[Factor]:
    """The factors that the text names, from left to right, even if it then removes them."""
    if part.kind in (".", "number"):
        return []
    if _is_factor(part, categories):
        return [_factor(part)]
    operands = part.operands[:1] if part.kind == "^" else part.operands
    return [factor for operand in operands for factor in factors_in(operand, categories)]


def check_powers(part: Part, categories: set[str]) -> None:
    """Refuse (x - 1)^2 and its like, which R reads as x, but which look like arithmetic."""
    for power in _pieces(part):
        if power.kind != "^" or _is_factor(power, categories):
            continue
        pieces = _pieces(power.operands[0])
        kinds = {piece.kind for piece in pieces}
        has_category = any(_is_category(piece, categories) for piece in pieces)
        if kinds & {"number", "-"} and not (has_category or kinds & {".", ":", "%in%"}):
            raise DataError(
                f"{power.text} is ambiguous: in R it crosses terms, and is no power. For the "
                f"power, write I({power.text}). To cross terms, move any number or minus outside."
            )
        check_powers(power.operands[0], categories)


def _add(left: Expansion, right: Expansion) -> Expansion:
    """a + b: the terms of both."""
    terms = _distinct(left.terms + right.terms)
    return Expansion(terms, _last_word(left.intercept, right.intercept))


def _remove(left: Expansion, right: Expansion) -> Expansion:
    """a - b: the terms of a that b lacks. So - 1 turns the intercept off, and - 0 turns it on."""
    unwanted = set(right.terms)
    terms = [term for term in left.terms if term not in unwanted]
    opposite = None if right.intercept is None else not right.intercept
    return Expansion(terms, _last_word(left.intercept, opposite))


def _interact(left: list[Factors], right: list[Factors]) -> list[Factors]:
    """a:b: each term of a, times each term of b."""
    check_size(len(left) * len(right) // MOST_FACTORS, 0)  # before any long work
    return _distinct(a | b for a in left for b in right)


def _cross(left: list[Factors], right: list[Factors]) -> list[Factors]:
    """a * b is a + b + a:b."""
    return _distinct(left + right + _interact(left, right))


def _within(left: list[Factors], right: list[Factors]) -> list[Factors]:
    """a %in% (b + c) is a:b:c: each term of the left, times all the factors of the right."""
    return _interact(left, [frozenset().union(*right)])


def _nest(left: list[Factors], right: list[Factors]) -> list[Factors]:
    """a / b is a + b %in% a."""
    return _distinct(left + _within(right, left))


PRODUCTS = {":": _interact, "*": _cross, "%in%": _within, "/": _nest}
JOINING = ("+", "-", *PRODUCTS)


def _power(base: Expansion, exponent: int) -> Expansion:
    """(a + b + c)^2: the products of up to two of the terms."""
    terms = base.terms
    # Past MOST_FACTORS, one more round either adds nothing or is refused.
    for _ in range(min(exponent - 1, MOST_FACTORS)):
        terms = _interact(base.terms, terms)
    return Expansion(terms, base.intercept)


def _exponent(power: Part) -> int:
    exponent = power.operands[1]
    if exponent.kind != "number" or not isinstance(exponent.value, int) or exponent.value < 1:
        raise DataError(
            f"{power.text} crosses terms, so its exponent must be a whole number, 1 or more. "
            f"For arithmetic, write I({power.text})."
        )
    return exponent.value


def _pieces(part: Part) -> list[Part]:
    """The part and all that it joins, without a look inside functions and powers."""
    operands = part.operands if part.kind in JOINING else ()
    return [part] + [piece for operand in operands for piece in _pieces(operand)]


def _is_category(part: Part, categories: set[str]) -> bool:
    return part.kind == "factor" or (part.kind == "column" and part.value in categories)


def _is_factor(part: Part, categories: set[str]) -> bool:
    """Whether the part is no operation on terms. Unlike in R, a power of one number is a factor."""
    if part.kind != "^":
        return part.kind not in (".", *JOINING)
    base = part.operands[0]
    return not _is_category(base, categories) and _is_factor(base, categories)


def _factor(part: Part) -> Factor:
    if part.kind == "factor":
        if part.operands[0].kind != "column":
            raise DataError(f"{part.text} needs one column's name. Add that column to the data.")
        return Factor(part.operands[0].value, "factor")
    expression = arithmetic(part)
    if not columns_in(expression):
        raise _not_a_term(part, within=part)
    needs_wrapper = isinstance(expression, Call) and expression.operation in OPERATORS
    return Factor(expression, "I" if part.kind == "I" and not needs_wrapper else "")


def _not_a_term(constant: Part, within: Part) -> DataError:
    example = within.text if within.kind in OPERATORS and within is not constant else "x + 2"
    return DataError(
        f"{constant.text} is not a term. Put arithmetic on columns inside I(…), as in I({example})."
    )


def _last_word(first: bool | None, second: bool | None) -> bool | None:
    return first if second is None else second


def _distinct(terms: Iterable[Factors]) -> list[Factors]:
    distinct = list(dict.fromkeys(terms))
    check_size(len(distinct), max(map(len, distinct), default=0))
    return distinct
