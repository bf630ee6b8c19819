"""Text files in, tables of numbers out.

`source` turns bytes into records. `shape` finds what the rows of data look like, `header` finds
where they start, and `sheet` knows the columns by name. `body` streams the rows as text.
`cells` and `date_formats` read one value, `fields` read a column of them, and `survey` decides
which field reads each column, by the rules in `models.data.guesses` that frames follow too.
`suspects` watches for numbers that are no measurements.
`reader` builds a `table` to fit from the columns' `roles`, and `new_rows` builds rows
for a fitted model.
"""

from .reader import open_table, read_table

__all__ = ["open_table", "read_table"]
