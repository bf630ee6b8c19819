"""The textbook local fit in 60-digit decimals, which is quick enough for thousands of rows."""

from decimal import Decimal, localcontext


def coefficients(X, y, query, k, weights=None, intercept=True):
    """The prediction at the query, and then each feature's slope."""
    with localcontext() as context:
        context.prec = 60
        point = list(map(Decimal, query))
        size = len(point) + intercept
        tableau = [[Decimal(0)] * (size + 1) for _ in range(size)]
        for row, target, weight in zip(X, y, weights or [1] * len(y)):
            values = list(map(Decimal, row))
            exponent = -sum((a - b) ** 2 for a, b in zip(values, point)) / 2 / Decimal(k) ** 2
            context.prec = 24
            kernel = exponent.exp() * Decimal(weight)
            context.prec = 60
            z = [1] * intercept + values + [Decimal(target)]
            for i in range(size):
                tableau[i] = [entry + kernel * z[i] * v for entry, v in zip(tableau[i], z)]
        for i in range(size):
            pivot = [entry / tableau[i][i] for entry in tableau[i]]
            tableau = [[a - row[i] * b for a, b in zip(row, pivot)] for row in tableau]
            tableau[i] = pivot
        w = [row[-1] for row in tableau]
        prediction = sum(a * b for a, b in zip(w, [1] * intercept + point))
        return [float(value) for value in [prediction, *w[intercept:]]]
