"""What a formula asks of a table, and its right side as a list of terms, by R's rules.

A term is a tuple of factors.
"""

from collections.abc import Callable

from ..errors import DataError, whole
from ..inputs.named import source_columns, without_unit
from ..runtime import Any
from .coding import MOST_FACTORS, Formula, check_size
from .expressions import columns_in, spelled
from .parser import arithmetic, parse

NO_TERM = "the formula has no term but the intercept. Add a column after the ~."


class Request:
    """`inputs` are the columns named on the right, and `categorical` those inside C(…)."""

    def __init__(self, text: Any, find: Callable[[str], "str | None"], known: list[str]) -> None:
        parsed = parse(text, find, known)
        if not (isinstance(parsed, list) and parsed[0] == "~" and columns_in(parsed[1])):
            raise DataError("a formula has a target, a ~ and terms. Write it like y ~ a + log(b).")
        self.target = arithmetic(parsed[1])
        self.right = parsed[2]
        self.inputs = columns_in(self.right)
        self.categorical = _within_c(self.right)
        if self.target in self.inputs:
            raise DataError(f"{self.target} is on both sides of the formula. Remove it from one.")

    def columns_used(self, others: list[str]) -> list[str]:
        """The columns of the terms that are not subtracted. A . stands for the `others`."""
        factors = [f for term in self._expanded(self.right, others, {}) for f in term]
        plain = {name for f in factors if _bare(f) == f for name in columns_in(f)}
        if mixed := plain.intersection(self.categorical):
            name = min(mixed)
            remedy = f"Write C({name}) each time."
            raise DataError(f"{name} is used both with and without C(…). {remedy}")
        if not (used := {name for factor in factors for name in columns_in(factor)}):
            raise DataError(NO_TERM)
        self.inputs = [name for name in self.inputs if name in used]
        return [name for name in dict.fromkeys(self.inputs + others) if name in used]

    def formula(self, names: list[str], categories: Any, others: list[str]) -> Formula:
        """The model on a table's features. A . stands for those that are among the `others`."""
        found = {without_unit(name): name for name in source_columns(names, categories)}
        found.update({name: name for name in names})  # a column may have a unit of its own
        for name in self.inputs:
            if name not in found:
                raise DataError(f"{name} has no values that vary. Remove it from the formula.")
        dot = [found[name] for name in others if name in found]
        terms = self._expanded(_renamed(self.right, found), dot, categories)
        if not any(terms):
            raise DataError(NO_TERM)
        terms = [tuple(map(_bare, term)) for term in terms]
        mentioned = [factor for term in terms for factor in term]
        factors = [sorted(term, key=mentioned.index) for term in sorted(terms, key=len) if term]
        return Formula(self.target, factors, () in terms, categories)

    def _expanded(self, right: Any, others: list[str], categories: Any) -> list[Any]:
        dot = [["C", name] if name in self.categorical else name for name in others]
        return _terms(["+", 1, right], [], dot, categories)


def _within_c(expression: Any) -> list[str]:
    if not isinstance(expression, list):
        return []
    inner = [name for argument in expression[1:] for name in _within_c(argument)]
    return columns_in(expression) if expression[0] == "C" else inner


def _bare(factor: Any) -> Any:
    """The factor without any C(…) around it."""
    return factor[1] if isinstance(factor, list) and factor[0] == "C" else factor


def _renamed(expression: Any, names: dict[str, str]) -> Any:
    if not isinstance(expression, list):
        return names.get(expression, expression)
    return [expression[0], *(_renamed(argument, names) for argument in expression[1:])]


def _terms(part: Any, before: list[Any], others: list[Any], categories: Any) -> list[Any]:
    """The terms `before`, with those of this part added. The intercept has no factors."""

    def alone(inner: Any) -> list[Any]:
        return _terms(inner, [], others, categories)

    operation, *arguments = part if isinstance(part, list) else [""]
    if operation == "+":
        return _terms(part[2], _terms(part[1], before, others, categories), others, categories)
    if operation == "-":
        before = _terms(part[1], before, others, categories)
        gone = set(map(_key, alone(part[2])))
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
        new = [(part,)]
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
    if list(map(len, terms)) != [1] or _bare(factor := terms[0][0]) != factor:
        return False
    return not set(columns_in(factor)) & set(categories)
