"""A Schema as JSON, and back."""

from ..data.columns import (
    DAYS,
    SECONDS,
    SPAN,
    CategoryColumn,
    Column,
    DateColumn,
    LeftOutColumn,
    NumberColumn,
)
from ..data.schema import Reading, Schema, checked_degree, make_terms
from .fields import Record, flag, has, items, record, require, text, texts


def write_schema(schema: Schema) -> Record:
    formula = None
    if schema.formula:
        from .formulas import write_formula

        formula = write_formula(schema.formula)
    terms = schema.terms
    reading = schema.reading
    is_coded_plainly = bool(schema.categories()) and schema.variables_are_features and not formula
    return {
        "columns": [_write_column(column) for column in schema.columns],
        "named": schema.named,
        "target": schema.target,
        "formula": formula,
        "reading": {
            "missing": list(reading.missing),
            "date_formats": list(reading.date_formats),
            "weights": reading.weights,
            "formula": reading.formula,
            "exact": reading.exact,
        },
        "left_out": [column.name for column in schema.left_out],
        "degree": terms.degree,
        "intercept": terms.intercept,
        "omits_references": is_coded_plainly and not terms.intercept,
    }


def read_schema(item: object) -> Schema:
    keys = "columns named target formula reading left_out degree intercept omits_references"
    saved = record(item, keys)
    columns = [_read_column(column) for column in items(saved["columns"])]
    left_out = [LeftOutColumn(name, set(), 0) for name in texts(saved["left_out"])]
    _check_names(columns)
    formula = None
    if saved["formula"] is not None:
        from .formulas import read_formula

        formula = read_formula(saved["formula"], columns)
    intercept = flag(saved["intercept"])
    # Format 1 gave reference levels no term even without an intercept, and its sums cannot change.
    omits_references = flag(saved["omits_references"])
    require(not (formula and omits_references), "its formula's terms are coded in two ways")
    terms = make_terms(
        columns, formula, checked_degree(saved["degree"]), intercept or omits_references
    )
    terms.intercept = intercept
    reading = _read_reading(saved["reading"])
    named = flag(saved["named"])
    return Schema(columns, named, text(saved["target"]), formula, reading, left_out, terms)


def _write_column(column: Column) -> Record:
    if isinstance(column, CategoryColumn):
        return {"name": column.name, "levels": column.levels}
    if isinstance(column, DateColumn):
        return {"name": column.name, "unit": column.unit}
    return {"name": column.name}


def _read_column(item: object) -> Column:
    if has(item, "levels"):
        from ..data.coding import category

        saved = record(item, "name levels")
        return category(text(saved["name"]), texts(saved["levels"]))
    if has(item, "unit"):
        saved = record(item, "name unit")
        require(saved["unit"] in (DAYS, SECONDS, SPAN), "a column has an unknown unit")
        return DateColumn(text(saved["name"]), text(saved["unit"]))
    return NumberColumn(text(record(item, "name")["name"]))


def _check_names(columns: list[Column]) -> None:
    features = []
    for column in columns:
        features += column.indicators if isinstance(column, CategoryColumn) else column.features
    for names in ([column.name for column in columns], features):
        require(len(set(names)) == len(names), "two columns or levels have the same name")


def _read_reading(item: object) -> Reading:
    saved = record(item, "missing date_formats weights formula exact")
    return Reading(
        texts(saved["missing"]),
        texts(saved["date_formats"]),
        None if saved["weights"] is None else text(saved["weights"]),
        None if saved["formula"] is None else text(saved["formula"]),
        flag(saved["exact"]),
    )
