"""Text files in, tables of numbers out.

`source` turns bytes into records, `layout` finds the table among them, `sheet` streams its rows,
`cells` reads one value, `survey` decides what each column holds, and `reader` and `prediction`
build rows for a model.
"""

from purereg.tables.prediction import PredictionReader, open_for_prediction
from purereg.tables.reader import Table, TableReader, open_table, read_table

__all__ = [
    "PredictionReader",
    "Table",
    "TableReader",
    "open_for_prediction",
    "open_table",
    "read_table",
]
