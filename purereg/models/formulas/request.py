"""What a formula asks of a table, and the `Formula` that it comes to for that table's columns."""

from __future__ import annotations

from collections.abc import Callable

from ...errors import DataError
from .expansion import Expansion, Factor, Factors, check_powers, expand, factors_in
from .expressions import Call, Expression, columns_in, spelled
from .formula import Formula
from .parser import arithmetic, parse


class Request:
    """`inputs` are the columns named on the right, and `categorical` those inside factor(…).

    In each method, a . stands for the `others`: the columns that have no other role.
    """

    def __init__(self, text: object, find: Callable[[str], str | None], known: list[str]) -> None:
        whole = parse(text, find, known)
        if whole.kind != "~" or whole.operands[0].kind == "~":
            raise DataError("a formula has a target, a ~ and terms. Write it like y ~ a + log(b).")
        left, self._right = whole.operands
        self.target = arithmetic(left)
        if not columns_in(self.target):
            raise DataError(f"the target {left.text} has no column. Name one before the ~.")
        factors = factors_in(self._right, set())
        self.inputs = _columns_of(factors)
        self.categorical = _columns_of([each for each in factors if each.wrapper == "factor"])

    def columns_used(self, others: list[str]) -> list[str]:
        """The columns of the terms that are not subtracted."""
        terms = self._expanded(others, set()).terms
        used = set(_columns_of([factor for term in terms for factor in term]))
        if self.target in used:
            raise DataError(f"{self.target} is on both sides of the formula. Remove it from one.")
        return [name for name in dict.fromkeys(self.inputs + others) if name in used]

    def formula(self, features: dict[str, str], categories: set[str], others: list[str]) -> Formula:
        """The model for a table whose usable columns are the keys of `features`.

        Each maps to the name that expressions use for its number. One of the `categories` keeps its
        own name where it is a factor by itself.
        """
        check_powers(self._right, categories)
        unusable = [name for name in self.columns_used(others) if name not in features]
        for name in unusable:
            if name in self.inputs:
                raise DataError(f"{name} has no values that vary. Remove it from the formula.")
        others = [name for name in others if name not in unusable]
        expansion = self._expanded(others, categories)
        # As in R: simpler terms first, and within a term the named factors before those of a dot.
        order = factors_in(self._right, categories) + [Factor(name) for name in others]
        terms = []
        for term in sorted(expansion.terms, key=len):
            factors = [factor.expression for factor in sorted(term, key=order.index)]
            terms.append(tuple(f if f in categories else _renamed(f, features) for f in factors))
        return Formula(self.target, terms, intercept=expansion.intercept is not False)

    def _expanded(self, others: list[str], categories: set[str]) -> Expansion:
        terms, intercept = expand(self._right, others, categories)
        terms = _without_lines_within_levels(terms)
        self._check_one_spelling([factor for term in terms for factor in term])
        return Expansion(terms, intercept)

    def _check_one_spelling(self, factors: list[Factor]) -> None:
        """R would take two spellings for two variables, but a column is read in only one way."""
        as_numbers = _columns_of([factor for factor in factors if factor.wrapper != "factor"])
        for name in self.categorical:
            if name in as_numbers:
                raise DataError(
                    f"{name} is used both with and without factor(…) or C(…). Write "
                    f"factor({name}) each time, and (. - {name}) in place of any dot."
                )
        for factor in factors:
            if factor.wrapper == "I" and Factor(factor.expression) in factors:
                name = spelled(factor.expression)
                raise DataError(f"{name} is used both with and without I(…). Remove the I.")


def _without_lines_within_levels(terms: list[Factors]) -> list[Factors]:
    """In . + factor(k), the levels of k can fit any line in k, so they take that term's place."""
    present = set(terms)
    replaced = []
    for term in terms:
        as_levels = frozenset(Factor(factor.expression, "factor") for factor in term)
        replaced.append(as_levels if len(term) == 1 and as_levels in present else term)
    return list(dict.fromkeys(replaced))


def _columns_of(factors: list[Factor]) -> list[str]:
    return list(dict.fromkeys(name for f in factors for name in columns_in(f.expression)))


def _renamed(expression: Expression, names: dict[str, str]) -> Expression:
    if not isinstance(expression, Call):
        return names[expression] if isinstance(expression, str) else expression
    arguments = [_renamed(argument, names) for argument in expression.arguments]
    return Call(expression.operation, tuple(arguments))
