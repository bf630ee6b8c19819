"""What a formula and its weights ask of a table."""

from collections.abc import Callable

from purereg.errors import DataError
from purereg.formulas.coding import Formula
from purereg.formulas.expressions import columns_in
from purereg.formulas.parser import arithmetic, parse
from purereg.formulas.terms import terms_of
from purereg.inputs.named import source_columns, without_unit
from purereg.runtime import Any

NO_TERM = "the formula has no term but the intercept. Add a column after the ~."


class Request:
    """`inputs` are the columns named on the right, and `categorical` those inside C(…)."""

    def __init__(self, text: Any, find: Callable[[str], "str | None"], known: list[str]) -> None:
        parsed = parse(text, find, known)
        if not (isinstance(parsed, list) and parsed[0] == "~" and columns_in(parsed[1])):
            raise DataError("a formula has a target, a ~ and terms. Write it like y ~ a + log(b).")
        self.target, self.right = arithmetic(parsed[1]), parsed[2]
        self.inputs = columns_in(self.right)
        self.categorical = [name for call in _parts(self.right, "C") for name in columns_in(call)]
        self.wants_others = bool(_parts(self.right, "."))
        if not (self.inputs or self.wants_others):
            raise DataError(NO_TERM)
        if self.target in self.inputs:
            raise DataError(f"{self.target} is on both sides of the formula. Remove it from one.")

    def formula(self, names: list[str], categories: Any, others: list[str]) -> Formula:
        """The model on a table's features. A . stands for those that are among the `others`."""
        found = {without_unit(name): name for name in source_columns(names, categories)}
        found.update({name: name for name in names})  # a column may have a unit of its own
        for name in self.inputs:
            if name not in found:
                raise DataError(f"{name} has no values that vary. Remove it from the formula.")
        dot = [found[name] for name in others if name in found]
        terms = terms_of(["+", 1, _renamed(self.right, found)], [], dot, categories)
        if not any(terms):
            raise DataError(NO_TERM)
        mentioned = [factor for term in terms for factor in term]
        factors = [sorted(term, key=mentioned.index) for term in sorted(terms, key=len) if term]
        return Formula(self.target, factors, () in terms, categories)


def _parts(expression: Any, operation: str) -> list[Any]:
    if not isinstance(expression, list):
        return []
    inner = [part for argument in expression[1:] for part in _parts(argument, operation)]
    return [expression, *inner] if expression[0] == operation else inner


def _renamed(expression: Any, names: dict[str, str]) -> Any:
    if not isinstance(expression, list):
        return names.get(expression, expression)
    return [expression[0], *(_renamed(argument, names) for argument in expression[1:])]
