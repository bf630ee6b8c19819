"""What a formula asks of a table, and its right side as a list of terms, by R's rules.

A term is a tuple of factors.
"""

from collections.abc import Callable

from purereg.errors import DataError, whole
from purereg.formulas.coding import MOST_FACTORS, Formula, check_size
from purereg.formulas.expressions import columns_in, spelled
from purereg.formulas.parser import arithmetic, parse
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
        terms = _terms(["+", 1, _renamed(self.right, found)], [], dot, categories)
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


def _terms(part: Any, before: list[Any], others: list[str], categories: Any) -> list[Any]:
    """The terms `before`, with those of this part added. The intercept has no factors."""

    def alone(inner: Any) -> list[Any]:
        return _terms(inner, [], others, categories)

    operation, *arguments = part if isinstance(part, list) else [""]
    if operation == "+":
        return _terms(part[2], _terms(part[1], before, others, categories), others, categories)
    if operation == "-":
        before, gone = _terms(part[1], before, others, categories), set(map(_key, alone(part[2])))
        return [term for term in before if _key(term) not in gone] + [()] * (part[2] == 0)
    if part in (0, -1):
        return [term for term in before if term]
    if operation in (":", "*"):
        left, right = map(alone, arguments)
        new = (left + right) * (operation == "*") + _products(left, right)
    elif operation == "^" and not _is_one_number(new := alone(part[1]), categories):
        for _ in range(min(whole(part[2], "the power of several terms", 1), MOST_FACTORS + 1) - 1):
            new = _distinct(new + _products(new, alone(part[1])))
    elif operation == "C" and isinstance(part[1], str):
        new = [(part[1],)]
    elif operation == "." or part == 1:
        new = [(name,) for name in others] if operation else [()]
    elif operation == "/" or not columns_in(part):
        raise DataError(f"{spelled(part)} is not a term. Put arithmetic on columns inside I(…).")
    else:
        new = [(arithmetic(part),)]
    return _distinct(before + new)


def _products(left: list[Any], right: list[Any]) -> list[Any]:
    check_size(len(left) * len(right) // MOST_FACTORS, 0)  # before any long work
    return [a + tuple(factor for factor in b if factor not in a) for a in left for b in right]


def _distinct(terms: list[Any]) -> list[Any]:
    distinct: dict[Any, Any] = {}
    for term in terms:
        distinct.setdefault(_key(term), term)
    check_size(len(distinct) - 1, max(map(len, terms), default=0))
    return list(distinct.values())


def _key(term: Any) -> frozenset[str]:
    """a:b and b:a are one term."""
    return frozenset(map(repr, term))


def _is_one_number(terms: list[Any], categories: Any) -> bool:
    return list(map(len, terms)) == [1] and not set(columns_in(terms[0][0])) & set(categories)
