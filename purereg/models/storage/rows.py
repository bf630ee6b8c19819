"""A Dataset as JSON, and back. Only local models and very wide ones hold their rows."""

from ...exact import EXACT, Ratio, Vector, is_finite, precision_of
from ..data.dataset import Dataset
from ..data.schema import Schema
from ..sums.base import Sums
from ..sums.rows import KeptRows, sums_of
from .fields import (
    Record,
    has,
    items,
    read_bits,
    read_floats,
    read_number,
    record,
    require,
    write_value,
)


def write_rows(data: Dataset) -> Record:
    return {
        "X": write_value(data.rows),
        "y": write_value(data.y),
        "weights": write_value(data.weights),
        "widths": list(data.bits),
    }


def read_rows(item: object, schema: Schema) -> Dataset:
    saved = record(item, "X y weights widths")
    size = len(schema.features)
    rows = [_read_vector(row, size) for row in items(saved["X"])]
    require(rows, "it has no rows")
    bits = [read_bits(width) for width in items(saved["widths"], size)]
    y = _read_vector(saved["y"], len(rows))
    weights = None if saved["weights"] is None else _read_vector(saved["weights"], len(rows))
    require(all(Ratio(0) < weight for weight in weights or ()), "a weight is not positive")
    precisions = map(precision_of, zip(*rows), bits)
    schema.round_times([name for name, own in zip(schema.features, precisions) if own != EXACT])
    return Dataset(schema, rows, bits, y, weights)


def write_kept_rows(sums: Sums) -> Record:
    assert isinstance(sums, KeptRows)
    return {"rows": write_rows(sums.data)}


def read_kept_rows(item: object, schema: Schema) -> Sums:
    return sums_of(read_rows(record(item, "rows")["rows"], schema))


def _read_vector(item: object, length: int) -> Vector:
    values: Vector = (
        read_floats(item) if has(item, "floats") else list(map(read_number, items(item)))
    )
    require(len(values) == length, "its rows do not match its columns")
    require(all(map(is_finite, values)), "a value in its rows is not finite")
    return values
