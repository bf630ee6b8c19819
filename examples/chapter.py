"""The regression chapter of Machine Learning in Action, on the abalone data, from one file.

    python -m purereg bundle all > examples/fit.py
    python examples/chapter.py

It imports nothing but that file, so it runs on MicroPython too. Give that `-X heapsize=16M`, since
its usual 2 MB hold neither the rows nor the longest path.
"""

from fit import locally_weighted, multiply, random_splits, ridge, ridge_cv, stagewise, summary

SEX = {"M": 1, "F": -1, "I": 0}  # the book's coding
E = 2.718281828459045


def read_abalone(path, rows):
    X = []
    y = []
    with open(path) as file:
        names = file.readline().strip().split(",")[:-1]
        for _, line in zip(range(rows), file):
            cells = line.split(",")
            X.append([SEX[cells[0]]] + [float(cell) for cell in cells[1:-1]])
            y.append(int(cells[-1]))
    return names, X, y


def show(label, values):
    print(label + ":", *[f"{value:.12g}" for value in values])


def rss(actual, predicted):
    return sum([(a - b) ** 2 for a, b in zip(actual, predicted)])


def variance(column):
    mean = sum(column) / len(column)
    return sum([(x - mean) ** 2 for x in column]) / len(column)


def least_squares_with_errors(names, X, y):
    print("Least squares: the estimate, its standard error, and p")
    found = summary(X, y, fit_intercept=True)
    for j, name in enumerate(["intercept"] + names):
        show("  " + name, [found[key][j] for key in ("estimates", "stderr", "p_values")])
    show("  R squared", [found["r_squared"]])


def local_fits(X, y):
    """As in the book, there is no intercept, and only the first 99 rows are fitted."""
    print("Local fits: the RSS on the 99 rows that were fitted, and on 99 others")
    for k in (0.1, 1, 10):
        errors = []
        for start in (0, 100):
            queries = X[start : start + 99]
            predicted = [locally_weighted(X[:99], y[:99], query, k) for query in queries]
            errors.append(rss(y[start : start + 99], predicted))
        show(f"  k = {k}", errors)
    w = summary(X[:99], y[:99])["estimates"]
    show("  least squares, on the others", [rss(y[100:199], multiply(X[100:199], w))])


def paths(X, y):
    """The book divides each column by its variance, and prints the coefficients of those."""
    variances = [variance([row[j] for row in X]) for j in range(len(X[0]))]

    def scaled(coefficients):
        return [w * s for w, s in zip(coefficients[1:], variances)]

    print("The ridge path, in scaled units")
    for power in range(-10, 20):
        w = ridge(X, y, E**power, fit_intercept=True, scale="variance")
        show(f"  alpha = e^{power}", scaled(w))
    print("The stagewise path, in scaled units")
    for step, count, shown in ((0.01, 200, (50, 100, 199, 200)), (0.001, 5000, (1000, 4999))):
        path = stagewise(X, y, step, count, fit_intercept=True, scale="variance")
        for number in shown:
            show(f"  step {number} of {step}", scaled(path[number - 1]))


def tuned_ridge(X, y):
    print("Ridge, chosen on ten random 90/10 splits, in the data's units")
    splits = random_splits(len(X))
    alpha, w = ridge_cv(X, y, splits=splits, fit_intercept=True, scale="variance")
    show("  alpha", [alpha])
    show("  intercept and slopes", w)


def main(path="data/abalone.csv", rows=4177):
    names, X, y = read_abalone(path, rows)
    least_squares_with_errors(names, X, y)
    local_fits(X, y)
    paths(X, y)
    tuned_ridge(X, y)


if __name__ == "__main__":
    main()
