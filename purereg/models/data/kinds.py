"""The kind of column that a series becomes in a new model, or whether it is left out.

Text is never parsed. What a file would read as a number, a date or a gap is refused, so that a
frame and its file cannot give different models.
"""

from ...errors import DataError, brief
from .coding import MAX_LEVELS, category, check_distinct, level_of
from .columns import Column, DateColumn, LeftOutColumn, NumberColumn
from .containers import is_missing
from .guesses import (
    SAMPLE_CELLS,
    are_dates,
    are_names,
    doubtful_levels,
    is_compact_date,
    is_gap,
    is_number,
    is_row_label,
)
from .schema import Schema
from .series import Series


def schema_of(frame: list[Series], named: bool) -> Schema:
    """For the X of a fit. Its columns of numbers are all used, so one of labels is refused."""
    for series in frame:
        if not series.is_text and holds_row_labels(series):
            raise DataError(
                f"column {series.name} holds row labels. Drop it. If it is a quantity, rename it, "
                "or name it in a formula."
            )
    found = [column_of(series, False) for series in frame]
    columns = [column for column in found if isinstance(column, Column)]
    if not columns:
        raise DataError("X has only names, or text that never varies. Add a column.")
    check_distinct(columns)
    left_out = [column for column in found if isinstance(column, LeftOutColumn)]
    return Schema(columns, named, left_out=left_out)


def holds_row_labels(series: Series) -> bool:
    sample = (str(cell) for cell in series.values[:SAMPLE_CELLS] if not is_missing(cell))
    return not series.is_categorical and is_row_label(series.name, sample)


def column_of(series: Series, is_asked_for: bool) -> "Column | LeftOutColumn":
    """Names, and text that never varies, are of no use to a model."""
    if series.unit:
        return DateColumn(series.name, series.unit)
    if not series.is_text:
        _check_numbers(series)
        return NumberColumn(series.name)
    texts = series.texts()
    levels = sorted(set(texts))
    if not series.is_categorical:
        _check_text(series.name, levels, len(texts), is_asked_for)
    if is_asked_for or _are_categories(len(levels), len(texts), series.is_categorical):
        return category(series.name, levels)
    return LeftOutColumn(series.name, set(levels), len(texts))


def refuse_gaps(name: str, levels: list[str]) -> None:
    for level in filter(is_gap, levels):
        raise DataError(
            f"column {name} holds {brief(level)}, which may be a gap or a level. For a gap, write "
            "None. For a level, rename it or use a categorical type."
        )


def _check_numbers(series: Series) -> None:
    """20240131 may be a date. A float is a number, unless a gap is why pandas made it one."""
    if is_compact_date(level_of(series.first)):
        texts = series.texts()
        were_whole = not isinstance(series.first, float) or len(texts) < len(series.values)
        if were_whole and all(map(is_compact_date, texts)):
            raise DataError(
                f"column {series.name} may hold dates, such as {texts[0]}. Convert them to dates "
                "or, if they are numbers, to floats without gaps."
            )


def _check_text(name: str, levels: list[str], count: int, is_asked_for: bool) -> None:
    words = [level for level in levels if not is_gap(level)]
    if is_asked_for or not are_names(len(words), count):
        refuse_gaps(name, levels)
        if len(levels) > 1 and are_dates(levels):
            raise _refusal(name, f"it holds dates as text, such as {brief(levels[0])}")
    if words and all(map(is_number, words)):
        raise _refusal(name, f"it holds numbers as text, such as {brief(words[0])}")
    doubt = doubtful_levels(words, count, is_asked_for)
    if doubt:
        suspects, complaint = doubt
        raise _refusal(name, f"{brief(suspects[-1])} {complaint}")


def _refusal(name: str, complaint: str) -> DataError:
    return DataError(
        f"column {name}: {complaint}. Convert or correct it. If these are categories, use a "
        "categorical type, or C(…) in a formula."
    )


def _are_categories(levels: int, cells: int, is_declared: bool) -> bool:
    return levels > 1 and ((is_declared and levels <= MAX_LEVELS) or not are_names(levels, cells))


def left_out_of_both(
    first: list[LeftOutColumn], second: list[LeftOutColumn]
) -> list[LeftOutColumn]:
    """The columns that two sets of rows left out, as one pass over both would have seen them."""
    columns = {column.name: column for column in first}
    for column in second:
        earlier = columns.get(column.name)
        columns[column.name] = (
            still_left_out(earlier, column.texts, column.count) if earlier else column
        )
    return list(columns.values())


def still_left_out(
    earlier: LeftOutColumn, texts: set[str], count: int, is_declared: bool = False
) -> LeftOutColumn:
    """The column after `count` more cells. One fit to all the rows must leave it out as well."""
    if len(earlier.texts) > MAX_LEVELS:
        return earlier
    column = LeftOutColumn(earlier.name, earlier.texts | texts, earlier.count + count)
    if _are_categories(len(column.texts), column.count, is_declared):
        raise DataError(
            f"column {column.name} was left out of the first rows, but now proves to hold "
            "categories. Start again, and declare the levels: give two rows of each in the first "
            "batch, with a weight of 0 if they are made up."
        )
    return column
