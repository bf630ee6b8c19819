"""Sums, rows and streams as JSON, and back."""

from ..data.dataset import Dataset
from ..data.schema import Schema
from ..exact import EXACT
from ..memory import collect_garbage
from ..sums.arithmetic import in_lowest_terms
from ..sums.base import SummedRows, Sums, Tally
from ..sums.stream import Stream
from .encoding import read_ratio, read_value, write_ratio, write_value
from .fields import Record, integer, items, record, text


def write_stream(stream: Stream) -> Record:
    count = stream.count()
    parts = [[fold, write_sums(stream.parts[fold], count)] for fold in sorted(stream.parts)]
    return {"folds": write_value(stream.folds), "seed": write_value(stream.seed), "parts": parts}


def read_stream(item: object, schema: Schema) -> Stream:
    saved = record(item, "folds seed parts")
    folds = read_value(saved["folds"])
    parts = {}
    for part in items(saved["parts"]):
        fold, sums = items(part, 2)
        parts[integer(fold, 0, folds - 1)] = read_sums(sums, schema)
    return Stream(schema, folds, read_value(saved["seed"]), parts)


def write_sums(sums: Sums, count: int) -> Record:
    """Rows are private, so they are written only if the whole model has few: `count` of them."""
    collect_garbage()
    if not isinstance(sums, SummedRows) and len(sums.schema.terms) > 2 * count:
        from ..sums.rows import KeptRows

        assert isinstance(sums, KeptRows)
        return {"rows": write_rows(sums.data)}
    table = in_lowest_terms(sums)
    tally = table.tally
    return {
        "count": tally.count,
        "triangle": [[hex(entry) for entry in row] for row in table.triangle],
        "denominator": hex(table.denominator()),
        "log_weights": hex(tally.log_weights),
        "guard_bits": table.guard_bits,
        "precisions": tally.precisions,
        "ranges": tally.ranges and [[write_ratio(end) for end in ends] for ends in tally.ranges],
    }


def read_sums(item: object, schema: Schema) -> Sums:
    if isinstance(item, dict) and "rows" in item:
        from ..sums.rows import sums_of

        return sums_of(read_rows(record(item, "rows")["rows"], schema))
    saved = record(item, "count triangle denominator log_weights guard_bits precisions ranges")
    ranges = None
    if saved["ranges"] is not None:
        pairs = [items(pair, 2) for pair in items(saved["ranges"])]
        ranges = [(read_ratio(text(low)), read_ratio(text(high))) for low, high in pairs]
    tally = Tally(
        integer(saved["count"], 0, 1 << 64),
        int(text(saved["log_weights"]), 16),
        [integer(bits, 1, EXACT) for bits in items(saved["precisions"])],
        ranges,
    )
    triangle = [[int(text(entry), 16) for entry in items(row)] for row in items(saved["triangle"])]
    denominator = int(text(saved["denominator"]), 16)
    return SummedRows(schema, tally, triangle, denominator, integer(saved["guard_bits"], 0, 384))


def write_rows(data: Dataset) -> Record:
    return {
        "X": write_value(data.rows),
        "y": write_value(data.y),
        "weights": write_value(data.weights),
        "widths": data.bits,
    }


def read_rows(item: object, schema: Schema) -> Dataset:
    saved = record(item, "X y weights widths")
    bits = [integer(width, 1, 128) for width in items(saved["widths"])]
    X, y, weights = [read_value(saved[key]) for key in ("X", "y", "weights")]
    return Dataset(schema, X, bits, y, weights)
