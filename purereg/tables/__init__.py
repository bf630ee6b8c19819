"""Text files in, tables of numbers out.

`source` turns bytes into records, `layout` finds the table among them, and `sheet` streams its
rows. `cells` and `dates` read one value, `column` reads many, and `survey` decides what each column
holds. `reader` builds a `table` to fit, and `prediction` builds rows for a fitted model.
"""

from .reader import open_table, read_table

__all__ = ["open_table", "read_table"]
