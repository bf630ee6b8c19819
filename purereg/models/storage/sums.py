"""Sums and streams as JSON, and back."""

from ...exact import EXACT, SLACK_BITS, Ratio
from ...runtime import IntegerMatrix, collect_garbage
from ..data.schema import Schema
from ..sums.base import SummedRows, Sums, Tally
from ..sums.canonical import could_be_real, in_lowest_terms
from ..sums.stream import Stream
from .fields import (
    Record,
    has,
    integer,
    items,
    read_denominator,
    read_integer,
    read_number,
    read_ratio,
    record,
    require,
    unexpected,
    write_ratio,
    write_value,
)

MOST_ROWS = 1 << 62
MOST_BITS = 128  # of a float
MOST_LOG = 1 << 90  # of a weight, in fixed point
# The format fixes these. They are those of `forgetting`, which a board may not have loaded.
GUARD_BITS = 384
MOST_GRACE = 1024


def write_stream(stream: Stream, with_rows: bool) -> Record:
    """Sums that keep their rows are written as a table, unless they may go `with_rows`."""
    parts = [[fold, write_sums(stream.parts[fold], with_rows)] for fold in sorted(stream.parts)]
    return {
        "folds": write_value(stream.folds),
        "seed": write_value(stream.seed),
        "parts": parts,
        "grace": stream.grace,
    }


def read_stream(item: object, schema: Schema) -> Stream:
    saved = record(item, "folds seed parts grace")
    folds = _read_whole(saved["folds"], 1)
    parts: dict[int, Sums] = {}
    for part in items(saved["parts"]):
        number, content = items(part, 2)
        fold = integer(number, 0, folds - 1)
        require(fold not in parts, "it has a fold twice")
        parts[fold] = read_sums(content, schema)
        require(parts[fold].count > 0 and parts[fold].entry(0, 0) > 0, "its sums are of no rows")
    seed = _read_whole(saved["seed"], 0)
    stream = Stream(schema, parts, folds, seed, integer(saved["grace"], 0, MOST_GRACE))
    # Rows go to the folds in rounds, so each row of an unfinished round is in a fold of its own.
    require(stream.count() % folds <= len(parts), "its rows do not match its folds")
    return stream


def check_real(stream: Stream) -> None:
    """On sums that no rows could have, a variance could be negative, and the lasso never end."""
    for part in stream.parts.values():
        if isinstance(part, SummedRows):
            collect_garbage()
            require(could_be_real(part), "no rows could have its sums")


def write_sums(sums: Sums, with_rows: bool) -> Record:
    if with_rows and not isinstance(sums, SummedRows):
        from .rows import write_kept_rows

        return write_kept_rows(sums)
    collect_garbage()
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
    if has(item, "rows"):
        from .rows import read_kept_rows

        return read_kept_rows(item, schema)
    saved = record(item, "count triangle denominator log_weights guard_bits precisions ranges")
    triangle: IntegerMatrix = []
    for row in items(saved["triangle"], len(schema.terms) + 2):
        triangle.append([read_integer(entry) for entry in items(row, len(triangle) + 1)])
    denominator = read_denominator(saved["denominator"])
    guard_bits = integer(saved["guard_bits"], 0, GUARD_BITS)
    is_guarded = guard_bits == GUARD_BITS and not denominator % (1 << GUARD_BITS)
    require(is_guarded or not guard_bits, "its faded sums lack their guard bits")
    tally = _read_tally(saved, schema)
    return SummedRows(schema, tally, triangle, denominator, guard_bits)


def _read_tally(saved: Record, schema: Schema) -> Tally:
    variables = len(schema.terms.variables)
    count = integer(saved["count"], 0, MOST_ROWS)
    log_weights = read_integer(saved["log_weights"])
    require(abs(log_weights) <= (count + 1) * MOST_LOG, "its weights are out of range")
    precisions = [
        EXACT if bits == EXACT else integer(bits, SLACK_BITS, MOST_BITS)
        for bits in items(saved["precisions"], variables)
    ]
    schema.round_times([v for v, bits in zip(schema.terms.variables, precisions) if bits != EXACT])
    if saved["ranges"] is None:
        return Tally(count, log_weights, precisions, None)
    ranges: list[tuple[Ratio, Ratio]] = []
    for ends in items(saved["ranges"], variables):
        low, high = map(read_ratio, items(ends, 2))
        require(low <= high, "a range ends before it starts")
        ranges.append((low, high))
    return Tally(count, log_weights, precisions, ranges)


def _read_whole(item: object, least: int) -> int:
    number = read_number(item)
    if type(number) is not int or number < least:
        raise unexpected(item, f"a whole number of {least} or more")
    return number
