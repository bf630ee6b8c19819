"""Model formulas, such as `y ~ a * log(b)`.

`parser` reads the text, and `request` says what it asks of a table and expands its operators.
`coding` turns the terms into columns of the design, and `expressions` computes what is inside them.
A board needs only the last two.
"""
