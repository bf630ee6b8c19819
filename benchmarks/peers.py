"""What a user would run instead. Each returns what purereg's side of the race returns."""

import math
from operator import mul

import flint
import mpmath
import numpy as np
import sympy
from sklearn import linear_model

# Python 3.12 added the quicker one.
sum_of_products = getattr(math, "sumprod", lambda a, b: sum(map(mul, a, b)))


def tuned_float_loop(X, y):
    """The normal equations in floats, as quickly as plain Python forms them: one triangle only."""
    columns = [[1.0] * len(y), *zip(*X)]
    lower = [[sum_of_products(a, b) for b in columns[: i + 1]] for i, a in enumerate(columns)]
    rows = [
        [*row, *(below[i] for below in lower[i + 1 :]), sum_of_products(columns[i], y)]
        for i, row in enumerate(lower)
    ]
    for k in range(len(rows)):
        rows[k] = [value / rows[k][k] for value in rows[k]]
        for i, row in enumerate(rows):
            if i != k:
                rows[i] = [a - row[k] * b for a, b in zip(row, rows[k])]
    return [row[-1] for row in rows]


def scikit_learn_ridge_cv(X, y, alphas, splits):
    """Ridge takes a penalty for each column of y, so one fit to a split tries them all.

    `RidgeCV(cv=splits)` gives the same answer, but fits once for each penalty and is far slower.
    """
    copies = np.tile(y[:, None], len(alphas))
    solver = "svd" if X.shape[1] > len(alphas) else "cholesky"  # one factoring serves every penalty
    errors = np.zeros(len(alphas))
    for train, test in splits:
        model = linear_model.Ridge(np.array(alphas), solver=solver).fit(X[train], copies[train])
        errors += np.mean((model.predict(X[test]) - copies[test]) ** 2, axis=0)
    model = linear_model.Ridge(alphas[errors.argmin()]).fit(X, y)
    return [model.intercept_, *model.coef_]


def flint_exact(X, y):
    """Exact rational least squares from floats: integer columns, one product, one solve."""
    columns, units = [[1] * len(y)], [1]
    for column in [*zip(*X), y]:
        ratios = [value.as_integer_ratio() for value in column]
        units.append(max(d for _, d in ratios))
        columns.append([n * (units[-1] // d) for n, d in ratios])
    A, b = flint.fmpz_mat(columns[:-1]), flint.fmpz_mat(columns[-1:]).transpose()
    solution = (A * A.transpose()).solve(A * b).entries()
    return [int(w.p) * unit / (int(w.q) * units[-1]) for w, unit in zip(solution, units)]


def mpmath_solve(X, y):
    """`lu_solve` forms the normal equations, and takes half as long as `qr_solve`."""
    with mpmath.workdps(50):
        solution = mpmath.lu_solve(mpmath.matrix([[1.0, *row] for row in X]), mpmath.matrix(y))
    return [float(w) for w in solution]


def sympy_exact(X, y):
    A = sympy.Matrix([[1, *map(sympy.Rational, row)] for row in X])
    return [float(w) for w in (A.T * A).solve(A.T * sympy.Matrix([*map(sympy.Rational, y)]))]


# The methods of Machine Learning in Action, chapter 8, doing the work that its programs do.


def _inverted(square):
    if np.linalg.det(square) == 0:
        raise ValueError("singular")
    return square.I


def _standardised(A, like):
    return (A - like.mean(0)) / like.var(0)


def book_least_squares(X, y):
    A = np.matrix([[1.0, *row] for row in X])
    return (_inverted(A.T * A) * (A.T * np.matrix(y).T)).A1.tolist()


def book_local(X, y, k):
    rows, predictions = [[1.0, *row] for row in X], []
    for query in rows:
        A, W = np.matrix(rows), np.matrix(np.eye(len(rows)))
        for i in range(len(rows)):
            gap = A[i] - query
            W[i, i] = np.exp((gap * gap.T).item() / (-2 * k * k))
        predictions.append(
            (query * (_inverted(A.T * (W * A)) * (A.T * (W * np.matrix(y).T)))).item()
        )
    return predictions


def book_ridge_errors(X, y, alphas, splits):
    errors = np.zeros(len(alphas))
    for train, test in splits:
        rows, targets, held = [X[i] for i in train], [y[i] for i in train], [X[i] for i in test]
        Z, centred = (
            _standardised(np.matrix(rows), np.matrix(rows)),
            np.matrix(targets).T - np.mean(targets),
        )
        for k, alpha in enumerate(alphas):
            w = _inverted(Z.T * Z + alpha * np.eye(Z.shape[1])) * (Z.T * centred)
            fitted = _standardised(np.matrix(held), np.matrix(rows)) * w + np.mean(targets)
            errors[k] += np.mean((fitted.A1 - [y[i] for i in test]) ** 2) / len(splits)
    return errors.tolist()


def book_stagewise(X, y, step, steps):
    Z, centred = _standardised(np.matrix(X), np.matrix(X)), np.matrix(y).T - np.mean(y)
    w, path = np.zeros((Z.shape[1], 1)), []
    for _ in range(steps):
        least, best = np.inf, w
        for j in range(len(w)):
            for move in (-step, step):
                trial = w.copy()
                trial[j] += move
                rss = ((centred - Z * trial).A ** 2).sum()
                if rss < least:
                    least, best = rss, trial
        w = best
        path.append(w[:, 0].tolist())
    return path[-1]


_LOAD = """
import sys, numpy as np
table = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1, converters={0: "FIM".index})
X = np.column_stack([np.ones(len(table)), table[:, 0] == 1, table[:, 0] == 2, table[:, 1:-1]])
"""
NUMPY_SCRIPT = _LOAD + "print(np.linalg.lstsq(X, table[:, -1], rcond=None)[0])"
STATSMODELS_SCRIPT = (
    _LOAD + "import statsmodels.api as sm; print(sm.OLS(table[:, -1], X).fit().summary())"
)
