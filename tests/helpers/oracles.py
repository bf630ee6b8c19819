"""Independent answers by the plainest methods, in Fractions or mpmath, with no purereg code."""

import random
from fractions import Fraction

import mpmath


def eliminate(A, b):
    """Forward elimination and back substitution in Fractions."""
    rows = [[*row, value] for row, value in zip(A, b)]
    for k in range(len(rows)):
        rows[k:] = sorted(rows[k:], key=lambda row: row[k] == 0)
        for row in rows[k + 1 :]:
            factor = Fraction(row[k]) / rows[k][k]
            row[:] = [a - factor * p for a, p in zip(row, rows[k])]
    x = []
    for k in reversed(range(len(rows))):
        x.insert(0, (rows[k][-1] - dot(rows[k][k + 1 : -1], x)) / Fraction(rows[k][k]))
    return x


def dot(*vectors):
    total = 0
    for product, *values in zip(*vectors):
        for value in values:
            product *= value
        total += product
    return total


def normal_equations(columns, y, w):
    """XᵀWX and XᵀWy. The first is symmetric, so half of it is copied."""
    weighted = [[x * weight for x, weight in zip(column, w)] for column in columns]
    A = []
    for i, a in enumerate(weighted):
        A.append([row[i] for row in A] + [dot(a, b) for b in columns[i:]])
    return A, [dot(a, y) for a in weighted]


def expand(row, degree=1):
    return [Fraction(x) ** p for x in row for p in range(1, degree + 1)]


def variance(column, w):
    mean = dot(column, w) / sum(w)
    return sum(weight * (x - mean) ** 2 for x, weight in zip(column, w)) / sum(w)


def ridge(X, y, w=None, alpha=0, scale=None, intercept=True, degree=1):
    """The exact coefficients, intercept first."""
    w, y = [Fraction(v) for v in w or [1] * len(y)], [Fraction(v) for v in y]
    columns = list(zip(*[[1] * intercept + expand(row, degree) for row in X]))
    A, b = normal_equations(columns, y, w)
    for j in range(intercept, len(columns)):
        power = {None: 0, "std": 1, "variance": 2}[scale]
        spread = variance(columns[j], w) if power else 1
        A[j][j] += Fraction(alpha) * (spread or 1) ** power
    return [Fraction(0)] * (not intercept) + eliminate(A, b)


def predict(coefficients, row, degree=1):
    return dot(coefficients, [1, *expand(row, degree)])


def rounded(values):
    return [float(value) for value in values]


def coefficients(model):
    return [model.intercept_, *model.coef_]


def local(X, y, query, k, intercept=True, w=None, scales=None, digits=120):
    with mpmath.workdps(digits):
        X, query = [[mpmath.mpf(v) for v in row] for row in X], [mpmath.mpf(v) for v in query]
        scales = scales or [1] * len(query)
        squares = [sum(((a - b) / s) ** 2 for a, b, s in zip(row, query, scales)) for row in X]
        weights = [mpmath.exp((min(squares) - d) / (2 * mpmath.mpf(k) ** 2)) for d in squares]
        weights = [a * b for a, b in zip(weights, w or [1] * len(y))]
        columns = list(zip(*[[1] * intercept + row for row in X]))
        A, b = normal_equations(columns, y, weights)
        solution = mpmath.lu_solve(mpmath.matrix(A), mpmath.matrix(b))
        return float(dot(solution, [1] * intercept + query))


def plain_problem(seed, rows=40, features=3):
    rng = random.Random(seed)
    X = [[rng.gauss(j, 1 + j) for j in range(features)] for _ in range(rows)]
    slopes = [rng.uniform(-2, 2) for _ in range(features)]
    return X, [3 + dot(row, slopes) + rng.gauss(0, 1) for row in X]


def hard_problem(seed, features=None):
    """Mixed units, large offsets, whole numbers, exact zeros, and weights half of the time."""
    rng = random.Random(seed)
    features = features or rng.randint(1, 9)
    rows = 2 * features + rng.randint(4, 20)

    def column():
        unit, offset = 10.0 ** rng.randint(-12, 12), rng.choice([0, 0, 1e3, -1e9])
        kind = rng.choice(["real", "real", "whole", "sparse"])
        if kind == "whole":
            return [int(offset) + rng.randint(-500, 500) for _ in range(rows)]
        values = [(offset + rng.gauss(0, 1)) * unit for _ in range(rows)]
        return [v if kind == "real" or rng.random() < 0.8 else 0.0 for v in values]

    X = [list(row) for row in zip(*[column() for _ in range(features)])]
    w = [0] + [rng.choice([1, 2, rng.random(), 1e-6]) for _ in range(rows - 1)]
    return X, column(), rng.choice([None, w])
