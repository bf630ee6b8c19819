"""Which term another tool means by a name, such as `I(x ** 2):C(g)[T.b]` for x^2:g=b.

Its names and ours are reduced to the same plain form and compared. No name is ever run.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable

from ..data.columns import DateColumn
from ..data.schema import Schema
from ..errors import DataError, brief, listing
from ..runtime import Integers

INTERCEPT = ["intercept", "(Intercept)", "Intercept", "const"]
REWRITES = (
    (r"\*\*", "^"),
    (r"\b(np|numpy|math)\.(?=\w+\()", ""),
    (r"\bpower\(([^:]+?), *(\d+)\)", r"\1^\2"),
    (r"\bpoly\(([^:]+?), *(?:degree = )?\d+, *raw = T(?:RUE)?\)(\d+)", r"\1^\2"),
    (r", *Treatment(\(.*?\))?(?=\))", ""),
    (r"\b(I|C|Q|as\.factor|factor)\(", "("),
    (r"\[T\.", "["),
)


def columns_named(names: list[str], schema: Schema, intercept: bool) -> Integers:
    """The column of the design that each name stands for. Column 0 is the intercept's."""
    terms = schema.terms
    spellings = _spellings(schema)
    if not intercept:
        del spellings[0]
    found = _matched(names, spellings)
    if None in found and _are_numbered(names):
        has_constant = intercept and "const" in names
        others = (j for j in spellings if j or not has_constant)
        found = [0 if has_constant and name == "const" else next(others, None) for name in names]
    if None in found:
        own = [terms.names()[j] for j in spellings]
        raise DataError(
            f"--coefficients names {brief(names[found.index(None)])}, which is no term or is "
            f"named twice. The terms are {listing(own, 60)}. Give the options of the model that "
            "was fitted, with the same reference levels."
        )
    return [j for j in found if j is not None]


def _spellings(schema: Schema) -> dict[int, list[str]]:
    """For each column: its name, and the same with each date called by its column's name."""
    names = schema.terms.names()
    spellings = {0: INTERCEPT}
    for j in range(1, len(names)):
        plain = names[j]
        for column in schema.columns:
            if isinstance(column, DateColumn):
                plain = plain.replace(column.features[0], column.name)
        spellings[j] = [names[j], plain]
    return spellings


def _matched(names: list[str], spellings: dict[int, list[str]]) -> list[int | None]:
    """Closer matches come first. Names that are then still alike are taken in order."""
    found: list[int | None] = [None] * len(names)
    forms: list[Callable[[str], object]] = [str, _factors, _loose_factors]
    for form in forms:
        ours = {j: list(map(form, own)) for j, own in spellings.items()}
        for i, name in enumerate(names):
            if found[i] is None:
                theirs = form(name)
                found[i] = next((j for j in ours if theirs in ours[j] and j not in found), None)
    return found


def _factors(name: str) -> Counter[str]:
    """The power of each factor, whatever their order, brackets and quotes."""
    for pattern, replacement in REWRITES:
        name = re.sub(pattern, replacement, name)
    powers: Counter[str] = Counter()
    for factor in re.split("[:*]", re.sub(r"""[\s`'"()\[\]=]""", "", name)):
        as_power = re.fullmatch(r"(.+)\^(\d\d?)", factor)
        if as_power:
            powers[as_power[1]] += int(as_power[2])
        else:
            powers[factor] += 1
    return powers


def _loose_factors(name: str) -> Counter[str]:
    """The same, by letters and digits alone.

    R's read.csv turns other marks into dots, and puts X before a name that starts with no letter.
    Levels vary too: pandas may have 2.0 for 2, and True may be a level or the number 1.
    """
    name = re.sub(r"(?<![^:(])X(?=[\d.])|(?<=\d)\.0+\b|TRUE\b|\bTrue\b", "", name)
    return Counter(re.sub(r"[\W_]", "", each).lower() for each in _factors(name).elements())


def _are_numbered(names: list[str]) -> bool:
    """Whether they only count the columns, as statsmodels and pandas do for a plain array."""
    slopes = [name for name in names if name != "const"]
    positions = range(len(slopes))
    return len(names) - len(slopes) <= 1 and slopes in (
        [str(i) for i in positions],
        [f"x{i + 1}" for i in positions],
    )
