"""The methods, written on `matrix.algebra`. They define every answer.

As in a textbook, X is used as given: no column of ones is added, and nothing is scaled. Everywhere,
w is the coefficients, r is the residuals y − Xw, and XtX stands for XᵀX.

Each method has a file, which opens with its derivation. Read them in this order:

    least_squares, locally_weighted, ridge, cross_validation, stagewise, lasso, running_fit

A method first checks its arguments: `checked_data`, `positive` and `whole` each return what they
were given, ready for exact arithmetic, or raise an error. It then computes with integers and exact
fractions (`Ratio`), and calls `rounded` last.

The other files serve the methods, and a first reading can skip them:

    arguments           the checks of X, y and the weights
    dependence          when the data does not determine w
    local_precision     how finely a local fit's weights are rounded
    running_sums        the sums that a running fit keeps,
    forgetting          how they fade,
    running_text        and how they are saved
"""
