"""Model formulas, such as `y ~ a * log(b)`.

`parser` reads the text, `expansion` applies R's operators, and `request` fits the result to a
table's columns. That gives a `formula`, whose terms become the columns of the design.
`expressions` computes what is inside them, to a precision that `rounding` judges. A board needs
only the last three.
"""
