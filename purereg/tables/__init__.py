"""Text files in, tables of numbers out.

`source` turns bytes into records, `layout` finds the table among them, and `sheet` streams its
rows. `cells` and `dates` read one value, `column` reads many, and `survey` decides what each column
holds. `reader` builds a `table` to fit, and `prediction` builds rows for a fitted model.
"""

from purereg.tables.prediction import open_for_prediction
from purereg.tables.reader import TableReader, open_table, read_table
from purereg.tables.table import Table

__all__ = ["Table", "TableReader", "open_for_prediction", "open_table", "read_table"]
