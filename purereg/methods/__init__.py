"""The methods, written on `matrix.algebra`. They define every answer.

As in a textbook, X is used as given, unless you ask for `fit_intercept` or a `scale`. Everywhere,
w is the coefficients, r is the residuals y − Xw, and XtX stands for XᵀX.

Each file opens with its derivation. The chapter's methods are, in order:

    least_squares, summary, locally_weighted, ridge, cross_validation, ridge_cv, stagewise, lasso

and `running_fit` is least squares on rows that arrive one at a time.

A method first checks its arguments: `Design`, `positive` and `whole` each give back what they were
given, ready for exact arithmetic, or raise an error. It then computes with integers and exact
fractions (`Ratio`), and rounds last.

The other files each hold one idea that the methods use, and can wait until you meet it:

    design              the column of ones, and constant columns
    scaling             treating columns alike, whatever their units
    centring            taking the intercept out of a problem
    dependence          when the data does not determine w
    active_set          the search for the lasso's signs
    distributions       Student's t and Fisher's F
    local_precision     how finely a local fit's weights are rounded
    arguments, irrational, shuffling        checks, square roots and seeded samples
    running/            a running fit's sums, how they fade, and how they are saved
"""
