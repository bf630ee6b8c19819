"""A Schema as JSON, and back."""

from ..data.columns import CategoryColumn, Column, DateColumn, LeftOutColumn, NumberColumn
from ..data.schema import Reading, Schema
from ..data.terms import checked_degree, make_terms
from .fields import Record, flag, items, record, text, texts


def write_schema(schema: Schema) -> Record:
    formula = None
    if schema.formula:
        from .expressions import write_formula

        formula = write_formula(schema.formula)
    terms = schema.terms
    lacks_reference = bool(schema.categories()) and schema.variables_are_features
    return {
        "columns": [_write_column(column) for column in schema.columns],
        "named": schema.named,
        "target": schema.target,
        "formula": formula,
        "reading": dict(schema.reading.__dict__),
        "left_out": [column.name for column in schema.left_out],
        "degree": terms.degree,
        "intercept": terms.intercept,
        "through_reference": lacks_reference and not terms.intercept and not schema.formula,
    }


def read_schema(item: object) -> Schema:
    saved = record(
        item, "columns named target formula reading left_out degree intercept through_reference"
    )
    columns = [_read_column(column) for column in items(saved["columns"])]
    formula = None
    if saved["formula"] is not None:
        from .expressions import read_formula

        formula = read_formula(saved["formula"])
    intercept = flag(saved["intercept"])
    degree = checked_degree(saved["degree"])
    terms = make_terms(columns, formula, degree, flag(saved["through_reference"]) or intercept)
    terms.intercept = intercept
    left_out = [LeftOutColumn(name, set(), 0) for name in texts(saved["left_out"])]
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
    if isinstance(item, dict) and "levels" in item:
        saved = record(item, "name levels")
        return CategoryColumn(text(saved["name"]), texts(saved["levels"]))
    if isinstance(item, dict) and "unit" in item:
        saved = record(item, "name unit")
        return DateColumn(text(saved["name"]), text(saved["unit"]))
    return NumberColumn(text(record(item, "name")["name"]))


def _read_reading(item: object) -> Reading:
    saved = record(item, "missing date_formats weights formula exact")
    return Reading(
        texts(saved["missing"]),
        texts(saved["date_formats"]),
        None if saved["weights"] is None else text(saved["weights"]),
        None if saved["formula"] is None else text(saved["formula"]),
        flag(saved["exact"]),
    )
