"""Which term another tool means by a name, such as `I(x ** 2):C(g)[T.b]` for x^2:g=b.

A name is read as a product of powers, and compared with each term as one. No name is ever run.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from ..errors import DataError, brief, listing
from ..models.data.columns import CategoryColumn, Column
from ..models.data.schema import Schema
from ..models.formulas.expressions import Call, Expression
from ..models.formulas.parser import MOST_CHARACTERS, arithmetic, parse
from ..runtime import Integers
from .solving import chosen, is_indicator

Powers = Counter[Expression]

INTERCEPT = ("intercept", "(intercept)", "const")
LEVEL_FORMS = ("={}", "{}", "[T.{}]", "[{}]", "_{}")  # ours, R's, statsmodels' two, and pandas'
MOST_NAMES = 100  # more than check has terms, so any more are refused
MOST_COLONS = 12  # a term has at most six factors, though a level may hold a colon too
REWRITES = (
    (r"""\bQ\((['"])(.+?)\1\)""", r"`\2`"),
    (r"\b(np|numpy|math)\.(?=\w+\()", ""),
    (r"\bpower\(([^:]+?), *([-\d.]+)\)", r"I((\1)^\2)"),
    (r"\bpoly\(([^:]+?), *(?:degree = )?\d+, *raw = T(?:RUE)?\)(\d+)", r"I((\1)^\2)"),
    (r"\b(?:C|as\.factor|factor)\((`.+?`|[\w.]+)(?:, *Treatment(?:\(.*?\))?)?\)", r"\1"),
)


def with_their_references(names: list[str], schema: Schema) -> Schema:
    """The schema, with each category measured against the level that the names leave out.

    Tools differ in which level comes first: R sorts by the locale, and its users may choose.
    The reference has no term of its own. If that does not settle it, it is in the fewest terms.
    """
    products = [product for name in names[:MOST_NAMES] for product in _products(name, schema)]
    columns = list(schema.columns)
    for column in schema.categories():
        counts = [
            (products.count(_powers(level)), sum(level in product for product in products))
            for level in column.indicators
        ]
        levels = list(column.levels)
        reference = levels.pop(counts.index(min(counts)))
        columns[columns.index(column)] = CategoryColumn(column.name, [reference, *levels])
    return Schema(columns, schema.named, schema.target, schema.formula, schema.reading)


def columns_named(names: list[str], schema: Schema, columns: Integers) -> Integers:
    """Which of these columns of the design each name stands for."""
    names = names[:MOST_NAMES]
    found = _matched(names, schema, columns)
    if None in found and _are_numbered(names):
        in_order = sorted(names, key=lambda name: name != "const") if 0 in columns else names
        places = dict(zip(in_order, columns))
        found = [places.get(name) for name in names]
    if None in found:
        terms = listing(chosen(schema.terms.names(), columns), 60)
        raise DataError(
            f"--coefficients names {brief(names[found.index(None)])}, which is no term or is "
            f"named twice. The terms are {terms}. Give the options of the model that was fitted. "
            "A table needs a row for each term, and a column headed Estimate or coef."
        )
    return [j for j in found if j is not None]


def _matched(names: list[str], schema: Schema, columns: Integers) -> list[int | None]:
    """R calls both a column g1 and level 1 of g by one name. Such names go last, in order."""
    choices = [_meanings(name, schema, columns) for name in names]
    found: list[int | None] = [None] * len(names)
    for i in sorted(range(len(names)), key=lambda i: len(choices[i])):
        found[i] = next((j for j in choices[i] if j not in found), None)
    return found


def _meanings(name: str, schema: Schema, columns: Integers) -> Integers:
    """Those of the columns that the name may stand for. The intercept is a product of nothing."""
    products = _products(name, schema)
    if name.lower() in INTERCEPT:
        products.append(Counter())
    own = schema.terms.names()
    terms = list(_terms(schema))
    return [j for j in columns if name == own[j] or terms[j] in products]


def _products(name: str, schema: Schema) -> list[Powers]:
    """The products that the name may stand for, whether or not they are terms."""
    if name.count(":") > MOST_COLONS or len(name) > MOST_CHARACTERS:
        return []
    for pattern, replacement in REWRITES:
        name = re.sub(pattern, replacement, name)
    return list(_readings(name, schema))


def _terms(schema: Schema) -> Iterator[Powers]:
    """A reference level's variable is arithmetic on the other levels, so it goes by its name."""
    terms = schema.terms
    for term in [(), *terms.products]:
        powers: Powers = Counter()
        for j, power in term:
            name = terms.variable_names[j]
            powers += _powers(name if is_indicator(name, schema) else terms.variables[j], power)
        yield powers


def _powers(expression: Expression, power: int = 1) -> Powers:
    """The factors of expression^power, so that x:I(x^2) and I(x*x*x) are both x³."""
    if isinstance(expression, Call) and expression.operation in ("*", "^"):
        left, right = expression.arguments
        if expression.operation == "*":
            return _powers(left, power) + _powers(right, power)
        if isinstance(right, int) and right > 0:
            return _powers(left, power * right)
    return Counter({expression: power})


def _readings(name: str, schema: Schema) -> Iterator[Powers]:
    """Each way to read the name as a product. A colon may join factors, or be part of a level."""
    yield from _factors(name, schema)
    for colon in re.finditer(":", name):
        for first in _factors(name[: colon.start()], schema):
            for rest in _readings(name[colon.end() :], schema):
                yield first + rest


def _factors(text: str, schema: Schema) -> list[Powers]:
    """The text as a column or a level, or else as arithmetic."""
    features = _features(text.replace("`", "").strip(), schema)
    if features:
        return [_powers(feature) for feature in features]
    try:
        part = parse(text, lambda word: next(iter(_features(word, schema)), None), [])
        return [_powers(arithmetic(part))]
    except DataError:
        return []


def _features(text: str, schema: Schema) -> list[str]:
    """Those that the text names. A level must be spelled in full: A+ is not A-."""
    found = [
        (text.removesuffix(ending), column.name, feature)
        for column in schema.columns
        for feature, ending in _endings(column)
        if text.endswith(ending)
    ]
    exact = [feature for start, name, feature in found if start == name]
    loose = [feature for start, name, feature in found if _is_renamed(name, start)]
    return list(dict.fromkeys(exact or loose))


def _endings(column: Column) -> Iterator[tuple[str, str]]:
    """Each of the column's features, with what may follow the column's name to mean it."""
    if not isinstance(column, CategoryColumn):
        levels = {column.features[0]: "True"}  # another tool may take 1 for the level True
    else:
        levels = dict(zip(column.indicators, column.levels))
    for feature, level in levels.items():
        if level.lower() == "true":
            yield feature, ""
        for spelling in _level_spellings(level):
            for form in LEVEL_FORMS:
                yield feature, form.format(spelling)


def _level_spellings(level: str) -> list[str]:
    """Other tools read numbers and booleans, and print them anew: 2.0 or 2, and TRUE or True."""
    if level.lower() in ("true", "false"):
        return [level, level.upper(), level.title()]
    try:
        return [level, repr(float(level)), f"{float(level):.15g}"]
    except ValueError:
        return [level]


def _is_renamed(name: str, text: str) -> bool:
    """R's read.csv turns marks into dots, and puts X before a name that starts with no letter."""
    if not re.fullmatch(r"[\w. ]+", text):
        return False
    if not name[0].isalpha():
        text = text.removeprefix("X")
    return re.sub(r"[\W_]", "", name).lower() == re.sub(r"[\W_]", "", text).lower()


def _are_numbered(names: list[str]) -> bool:
    """Whether they only count the columns, as statsmodels and pandas do for a plain array."""
    slopes = [name for name in names if name != "const"]
    positions = range(len(slopes))
    return len(names) - len(slopes) <= 1 and slopes in (
        [str(i) for i in positions],
        [f"x{i + 1}" for i in positions],
    )
