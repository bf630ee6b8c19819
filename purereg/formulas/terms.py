"""The right side of a formula as a list of terms, by R's rules. A term is a tuple of factors."""

from purereg.errors import DataError, whole
from purereg.formulas.coding import MOST_FACTORS, check_size
from purereg.formulas.expressions import columns_in, spelled
from purereg.formulas.parser import arithmetic
from purereg.runtime import Any


def terms_of(part: Any, before: list[Any], others: list[str], categories: Any) -> list[Any]:
    """The terms `before`, with those of this part added. The intercept has no factors."""

    def alone(inner: Any) -> list[Any]:
        return terms_of(inner, [], others, categories)

    operation, *arguments = part if isinstance(part, list) else [""]
    if operation == "+":
        return terms_of(part[2], terms_of(part[1], before, others, categories), others, categories)
    if operation == "-":
        before, gone = terms_of(part[1], before, others, categories), set(map(_key, alone(part[2])))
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
