"""The course's examples run, its quotations are true, and its hand work and keys are right.

The numbers on the pages are read from the pages, and worked again here without purereg.
"""

import doctest
import io
import re
from contextlib import redirect_stdout
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from functools import cache
from itertools import accumulate, product
from math import sqrt
from operator import mul
from textwrap import indent

import mpmath
import pytest
from support import ROOT, close

from docs.draw import course_drawings
from purereg.methods import locally_weighted, ridge
from purereg.methods.cross_validation import k_folds

FRONT_PAGE = ROOT / "docs/lesson.md"
PAGES = sorted(ROOT.glob("docs/course/*.md"))
LAB = PAGES[-1]
LESSONS = PAGES[:-1]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)

THREE_X = [[1, 1], [1, 2], [1, 3]]
THREE_Y = [2, 3, 5]
FOUR_X = [[1, 1], [1, 2], [1, 3], [1, 4]]
FOUR_Y = [2, 3, 5, 4]
CENTRED_X = [[1, 0], [0, 1], [-1, -1]]


# Reading the pages


def read(page):
    return page.read_text(encoding="utf-8")


def prose(number):
    """A page on one line, so that a phrase is found wherever the lines break."""
    return " ".join(read(PAGES[number - 1]).split())


def numbers(text):
    return [Fraction(word) for word in re.findall(r"-?\d+(?:[./]\d+)?", text.replace("−", "-"))]


def table(number, heading):
    """The numbers in each row of the table with this first heading."""
    pattern = rf"^\| {heading} \|.*\n.*\n((?:\|.*\n)+)"
    rows = re.search(pattern, read(PAGES[number - 1]), re.M)[1]
    return [numbers(row) for row in rows.splitlines()]


def tableau_rows(number):
    """The rows of every tableau on a page, one after another."""
    rows = re.findall(r"\[ ([^\[\]\n]*\|[^\[\]\n]*) \]$", read(PAGES[number - 1]), re.M)
    return [numbers(row) for row in rows]


def written(values):
    """A vector as the pages write it."""
    return "(" + ", ".join(map(str, values)).replace("-", "−") + ")"


@cache
def key(number):
    """What the code in a page's key prints, on one line. It runs without the rest of the page."""
    code = re.findall(r"```python\n(.*?)```", read(PAGES[number - 1]), re.S)[-1]
    with redirect_stdout(io.StringIO()) as printed:
        exec(code, {})
    return " ".join(printed.getvalue().split())


def answers(number):
    """The two written answers in a page's key."""
    return re.search(r"</summary> 1\. (.*?) 2\. (.*?) ```", prose(number)).groups()


def after(label, text):
    """Each number or bracketed list of numbers that follows the label."""
    found = re.findall(re.escape(label) + r" (\([^)]*\)|[-−\d./]+)", text)
    return [numbers(each) for each in found]


# The mathematics, in Fractions


def dot(a, b):
    return sum(Fraction(p) * q for p, q in zip(a, b))


def residuals(X, y, w):
    return [actual - dot(row, w) for row, actual in zip(X, y)]


def rss(X, y, w):
    r = residuals(X, y, w)
    return dot(r, r)


def column_products(X, vector):
    return [dot(column, vector) for column in zip(*X)]


def normal_tableau(X, y, alpha=0, weights=None):
    """[XᵀWX + αD | XᵀWy], where the first column is the intercept's."""
    tableau = []
    for j, column in enumerate(zip(*X)):
        weighted = [value * weight for value, weight in zip(column, weights or [1] * len(X))]
        row = column_products(X, weighted) + [dot(weighted, y)]
        if j > 0:
            row[j] += alpha
        tableau.append(row)
    return tableau


def classroom_steps(tableau):
    """The tableau at the start and after each pivot, until one is 0."""
    steps = [tableau]
    for k in range(len(tableau)):
        if tableau[k][k] == 0:
            break
        pivot_row = [Fraction(entry) / tableau[k][k] for entry in tableau[k]]
        tableau = [[a - row[k] * b for a, b in zip(row, pivot_row)] for row in tableau]
        tableau[k] = pivot_row
        steps.append(tableau)
    return steps


def rows_of(tableaux):
    return [row for tableau in tableaux for row in tableau]


def solution(tableau):
    return [row[-1] for row in classroom_steps(tableau)[-1]]


def fit(X, y, alpha=0, weights=None):
    return solution(normal_tableau(X, y, alpha, weights))


def kernel(query, k):
    exponents = [-((mpmath.mpf(x) - query) ** 2) / (2 * k**2) for _, x in FOUR_X]
    return [Fraction(str(mpmath.exp(exponent))) for exponent in exponents]


def to_three_decimals(rows):
    return [[round(Fraction(value), 3) for value in row] for row in rows]


def hold_out(test, X, y, alpha=0):
    """The fit to the other rows, and its mean squared error on these."""
    train = [i for i in range(len(X)) if i not in test]
    w = fit([X[i] for i in train], [y[i] for i in train], alpha)
    return w, rss([X[i] for i in test], [y[i] for i in test], w) / len(test)


def moved(w, j, step):
    return [value + step if i == j else value for i, value in enumerate(w)]


def stagewise_path(y, step, count, X=CENTRED_X):
    """By trying every move."""
    path = [[0, 0]]
    for _ in range(count):
        moves = [moved(path[-1], j, move) for j in (0, 1) for move in (-step, step)]
        path.append(min(moves, key=lambda w: rss(X, y, w)))
    return path


def lasso_by_search(y, alpha):
    """The best w in quarters. Each example's optimum is one of those."""
    quarters = [Fraction(i, 4) for i in range(-1, 14)]

    def objective(w):
        return rss(CENTRED_X, y, w) / (2 * len(y)) + alpha * (abs(w[0]) + abs(w[1]))

    return list(min(product(quarters, repeat=2), key=objective))


# Every page


@each_page
def test_the_examples_run_in_order(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    for module, name in [(locally_weighted, "kernel"), (ridge, "ridge_penalties")]:
        monkeypatch.setattr(module, name, getattr(module, name))  # the lab replaces these
    names = {}
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
    for language, code in re.findall(r"```(python|pycon)\n(.*?)```", read(page), re.S):
        if language == "python":
            exec(code, names)
        else:
            examples = doctest.DocTestParser().get_doctest(code, names, page.name, "", 0)
            runner.run(examples, clear_globs=False)
            names = examples.globs
    assert runner.tries > 0
    assert runner.failures == 0


@each_page
def test_each_quotation_is_whole_lines_of_the_file_last_named(page):
    quotations = list(re.finditer(r"```py\n(.*?)```", read(page), re.S))
    assert quotations
    for quotation in quotations:
        path = re.findall(r"\]\((\S+\.py)\)", read(page)[: quotation.start()])[-1]
        source = read(page.parent / path)
        indented = ["\n" + indent(quotation[1], "    " * depth) for depth in range(5)]
        assert any(lines in source for lines in indented), f"{path} lacks\n{quotation[1]}"


@each_page
def test_the_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#]+)#?([^)]*)\)", read(page)):
        headings = re.findall(r"^#+ (.*)", read(page.parent / path), re.M)
        assert not anchor or anchor in [re.sub(r"\W+", "-", each.lower()) for each in headings]


def test_the_pages_are_linked_in_order():
    names = [page.name for page in PAGES]
    assert len(names) == 10
    assert re.findall(r"^\| \[.*\]\(course/(.*?)\)", read(FRONT_PAGE), re.M) == names
    ring = ["../lesson.md", *names, "../lesson.md"]
    for page, previous, following in zip(PAGES, ring, ring[2:]):
        assert re.findall(r"\]\((.*?)\)", read(page).splitlines()[-1]) == [previous, following]


@pytest.mark.parametrize("page", LESSONS, ids=lambda page: page.stem)
def test_a_page_ends_with_two_exercises_and_their_keys(page):
    exercises = read(page).split("\n## Exercises\n")[1]
    assert re.findall(r"^(\d)\. ", exercises, re.M) == ["1", "2", "1", "2"]
    assert "print(explain(" in exercises


def test_each_page_has_one_picture_and_it_is_current():
    drawings = course_drawings()
    assert len(drawings) == len(LESSONS)
    for page, (path, svg) in zip(LESSONS, drawings.items()):
        (shown,) = re.findall(r"!\[.+\]\((.*)\)", read(page))
        assert (page.parent / shown).resolve() == (ROOT / path).resolve()
        assert read(ROOT / path) == svg, "run python -m docs.draw"


# The hand work and the keys, page by page


def test_the_integer_tableau_is_the_classrooms_times_the_pivots():
    start, first, second = classroom_steps(normal_tableau(THREE_X, THREE_Y))
    determinant = start[0][0] * first[1][1]
    integers = [
        start,
        [[entry * start[0][0] for entry in row] for row in first],
        [[entry * determinant for entry in row] for row in second],
    ]
    inversion = classroom_steps([start[0][:2] + [1, 0], start[1][:2] + [0, 1]])
    assert tableau_rows(1) == rows_of([start, first, second] + inversion + integers)
    w = solution(start)
    r = residuals(THREE_X, THREE_Y, w)
    assert f"w = {written(w)}. The residuals are {written(r)}" in prose(1)
    assert f"{start[0][0]} × {first[1][1]} = {determinant}" in prose(1)


def test_the_keys_of_the_normal_equations():
    first, second = answers(1)
    w = fit(FOUR_X, FOUR_Y)
    assert after("w =", key(1)) == after("w =", first) == [w]
    assert after("residuals are", first) == [residuals(FOUR_X, FOUR_Y, w)]
    steps = classroom_steps([[2, 1, 1, 7], [1, 3, 2, 13], [1, 0, 2, 7]])
    x = solution(steps[0])
    assert after("that x =", key(1)) == after("c) =", second) == [x]
    pivots = [steps[k][k][k] for k in range(3)]
    products = list(accumulate(pivots, mul))
    assert after("pivots are", second) + after("products,", second) == [pivots, products]
    assert after("ends as", second) == [[value * products[-1] for value in x]]


def test_the_singular_lines_fit_equally_well():
    X = [[1, 2]] * 3
    y = [1, 2, 6]
    assert tableau_rows(2) == rows_of(classroom_steps(normal_tableau(X, y)))
    lines = [[3, 0], [1, 1], [5, -1]]
    assert table(2, "w₀") == [
        [*w, *residuals(X, y, w), rss(X, y, w), dot([1, 4], w)] for w in lines
    ]
    (v,) = after("Here v =", prose(2))
    assert any(v)
    assert dot(X[0], v) == 0


def test_the_temperatures_are_dependent_on_paper():
    rows = re.findall(r"\[1, (\d+\.\d+), (\d+\.\d+)\]", prose(2))
    assert len(rows) == 3
    for celsius, fahrenheit in rows:
        assert Fraction(9, 5) * Fraction(celsius) + 32 == Fraction(fahrenheit)


def test_the_keys_of_singular_systems():
    first, second = key(2).split("Ax = b")
    X = [[1, right, 4 - right] for right in (1, 2, 3, 4)]
    w, v = map(numbers, re.search(r"w = (\(.*?\)) \+ \w+·(\(.*?\))", first).groups())
    assert column_products(X, residuals(X, FOUR_Y, w)) == [0, 0, 0]
    assert any(v)
    assert [dot(row, v) for row in X] == [0, 0, 0, 0]
    assert "The pivot in R3 is 0" in first
    assert f"w = {written(w)} + t·{written(v)}" in answers(2)[0]
    assert "0 = 1. So there is no solution" in second


def calculator(x, digits):
    """The rows of page 3's table, on a calculator that keeps so many digits."""
    with localcontext(Context(prec=digits)):
        x = [Decimal(value) for value in x]
        squares = [value * value for value in x]
        determinant = 3 * sum(squares) - sum(x) ** 2
        above = 3 * sum(a * b for a, b in zip(x, THREE_Y)) - sum(x) * sum(THREE_Y)
        return [squares, [sum(squares)], [3 * sum(squares)], [sum(x) ** 2], [determinant], [above]]


def test_four_digits_turn_the_slope_around():
    exact = calculator([101, 102, 103], 28)
    rounded = calculator([101, 102, 103], 4)
    slopes = [rows[5][0] / rows[4][0] for rows in (exact, rounded)]
    assert table(3, "Quantity") == [a + b for a, b in zip(exact, rounded)] + [slopes]


def test_the_condition_numbers():
    found = []
    for middle in (2, 102):
        x = [middle - 1, middle, middle + 1]
        cosine = sum(x) / sqrt(3 * dot(x, x))  # the scaled XᵀX has the eigenvalues 1 ± this
        found.append([round(sqrt((1 + cosine) / (1 - cosine)))])
    assert after("page 1, κ is", prose(3)) + after("103 it is", prose(3)) == found


def test_the_keys_of_centring():
    fits = [fit([[1, middle + i] for i in (-1, 0, 1)], THREE_Y) for middle in (202, 0)]
    assert after("w =", key(3)) == after("w =", " ".join(answers(3))) == fits
    rounded = calculator([201, 202, 203], 4)
    assert after("both round to", answers(3)[0]) == [rounded[2]] == [rounded[3]]
    assert after("With four digits:", key(3)) == [calculator([201, 202, 203], 4)[4]]


def test_the_local_fit():
    query = Fraction(5, 2)
    weights = kernel(2.5, 1)
    terms = []
    rows = []
    for (_, x), y, weight in zip(FOUR_X, FOUR_Y, weights):
        terms.append([weight * value for value in (1, x, x * x, y, x * y)])
        rows.append([x, y, (x - query) ** 2, *terms[-1]])
    assert table(4, "x") == to_three_decimals([*rows, map(sum, zip(*terms))])
    steps = classroom_steps(normal_tableau(FOUR_X, FOUR_Y, weights=weights))
    assert tableau_rows(4) == to_three_decimals(rows_of(steps))
    assert after("The determinant is", prose(4)) == [[round(steps[0][0][0] * steps[1][1][1], 3)]]
    assert after("× 2.5 =", prose(4)) == [[round(dot([1, query], solution(steps[0])), 3)]]


def test_the_keys_of_local_fits():
    questions = [(4, 1), (Fraction(5, 2), 0.5)]
    predictions = after("q·w =", key(4))
    assert len(predictions) == len(questions)
    for (query, k), (prediction,) in zip(questions, predictions):
        w = fit(FOUR_X, FOUR_Y, weights=kernel(float(query), k))
        assert float(prediction) == close(float(dot([1, query], w)), 2e-6)  # six digits are shown
    assert after("predicts", " ".join(answers(4))) == to_three_decimals(predictions)
    line = fit(FOUR_X, FOUR_Y, weights=kernel(4, 1))
    assert after("w =", answers(4)[0]) == to_three_decimals([line])


def test_ridge():
    assert tableau_rows(5) == rows_of(classroom_steps(normal_tableau(THREE_X, THREE_Y, 1)))
    fits = {alpha: fit(THREE_X, THREE_Y, alpha) for alpha in (0, 1, 4)}
    assert table(5, "α") == [[alpha, *w, rss(THREE_X, THREE_Y, w)] for alpha, w in fits.items()]
    moves = [fit(THREE_X, [2, 3, 6], alpha)[1] - fits[alpha][1] for alpha in (0, 4)]
    assert f"moves by {moves[0]} without a penalty, but by only {moves[1]} with α = 4" in prose(5)


def test_the_keys_of_ridge():
    twice = [[1, x, x] for _, x in THREE_X]
    fits = [fit(FOUR_X, FOUR_Y, 3), fit(twice, THREE_Y, 2)]
    assert after("w =", key(5)) == after("w =", " ".join(answers(5))) == fits
    top, bottom = numbers(re.search(r"slope is (.*) \+ α", answers(5)[0])[1])
    for alpha in (0, 1, 7):
        assert fit(FOUR_X, FOUR_Y, alpha)[1] == top / (bottom + alpha)


def test_cross_validation():
    folds = [[0, 2], [1, 3]]
    splits = []
    for number, (test, train) in enumerate([folds, folds[::-1]], 1):
        w, error = hold_out(test, FOUR_X, FOUR_Y)
        points = [value for i in train for value in (FOUR_X[i][1], FOUR_Y[i])]
        x = [FOUR_X[i][1] for i in test]
        predicted = [dot(FOUR_X[i], w) for i in test]
        splits.append([number, *points, *w, *x, *predicted, *(FOUR_Y[i] for i in test), error])
    assert table(6, "Split") == splits
    penalties = []
    for alpha in (0, 2, 6, 18):
        fits, errors = zip(*(hold_out(test, FOUR_X, FOUR_Y, alpha) for test in folds))
        penalties.append([alpha, fits[0][1], fits[1][1], *errors, sum(errors) / 2])
    assert table(6, "α") == penalties


def test_the_keys_of_cross_validation():
    first, second = key(6).split("Ridge", 1)
    errors = [hold_out([i], THREE_X, THREE_Y)[1] for i in range(3)]
    for text in (first, answers(6)[0]):
        assert after("errors are", text) == [errors]
        assert after("mean is", text) == [[sum(errors) / 3]]
    assert after("of only", answers(6)[0]) == [[rss(THREE_X, THREE_Y, fit(THREE_X, THREE_Y)) / 3]]
    means = {}
    for alpha in (Fraction(1, 2), 2):
        errors = [hold_out(test, FOUR_X, FOUR_Y, alpha)[1] for test in ([0, 1], [2, 3])]
        means[alpha] = sum(errors) / 2
        assert " ".join(f"{float(value):g}" for value in (alpha, *errors, means[alpha])) in second
    assert after("errors are", answers(6)[1]) == [list(means.values())]
    w = fit(FOUR_X, FOUR_Y, min(means, key=means.get))
    assert after("w =", second) == after("w =", answers(6)[1]) == [w]


def test_stagewise():
    y = [3, 1, -4]
    rows = []
    for count, w in enumerate(stagewise_path(y, 1, 4)):
        r = residuals(CENTRED_X, y, w)
        best = [min(rss(CENTRED_X, y, moved(w, j, step)) for step in (-1, 1)) for j in (0, 1)]
        savings = [dot(r, r) - value for value in best]
        rows.append([count, *w, *r, dot(r, r), *column_products(CENTRED_X, r), *savings])
    assert table(7, "Steps taken") == rows


def test_the_lasso():
    y = [3, 1, -4]

    def products(w):
        return column_products(CENTRED_X, residuals(CENTRED_X, y, w))

    alpha = Fraction(1, 2)
    first_alone = [(products([0, 0])[0] - 3 * alpha) / 2, 0]
    rounds = [[0, 0], first_alone, lasso_by_search(y, alpha)]
    assert [row[-4:] for row in table(8, "Active columns")] == [w + products(w) for w in rounds]
    w = lasso_by_search(y, 2)
    assert after("alone gives w =", prose(8)) == [w]
    assert after("and Xᵀr =", prose(8))[0] == products(w)


def test_the_keys_of_stagewise():
    first, second = answers(7)
    y = [4, 5, -9]
    path = stagewise_path(y, 2, 3)
    assert after("RSS is", first) == [[rss(CENTRED_X, y, w) for w in path[1:]]]
    assert after("w =", first) == [path[-1]]
    X = [[1, 10], [1, 0], [1, 0]]
    y = [2, 1, 1]
    assert after("Xᵀr =", second) == [column_products(X, y)]
    assert after("save", second) == [[dot(y, y) - rss(X, y, w) for w in ([1, 0], [0, 1])]]
    assert after("w =", key(7)) == [path[-1], stagewise_path(y, 1, 1, X)[-1]]


def test_the_keys_of_the_lasso():
    y = [4, 5, -9]
    fits = [lasso_by_search(y, alpha) for alpha in (2, Fraction(9, 2))]
    assert after("w =", key(8)) == after("w =", " ".join(answers(8))) == fits
    first, second = answers(8)
    assert after("starts as", first) == [column_products(CENTRED_X, y)]
    assert after("Xᵀr =", first) == [column_products(CENTRED_X, residuals(CENTRED_X, y, fits[0]))]
    assert after("from α =", second) == [[max(column_products(CENTRED_X, y)) / 3]]


def goodness(X, y):
    """The TSS, the RSS, R², s, and the standard errors."""
    ones = [[1]] * len(y)
    total = rss(ones, y, fit(ones, y))
    least = rss(X, y, fit(X, y))
    variance = least / (len(y) - len(X[0]))
    XtX = [row[:-1] for row in normal_tableau(X, y)]
    errors = []
    for j in range(len(XtX)):
        inverse_column = solution([[*row, int(i == j)] for i, row in enumerate(XtX)])
        errors.append(sqrt(variance * inverse_column[j]))
    return total, least, 1 - least / total, sqrt(variance), errors


def test_the_goodness_of_fit():
    total, least, share, s, errors = goodness(THREE_X, THREE_Y)
    rounded = to_three_decimals([[s, *errors]])[0]
    values = [row[-1] for row in table(9, "Figure")]
    assert values == [Fraction(sum(THREE_Y), 3), total, least, share, *rounded]
    t = 1.5 / errors[1]
    chance = 1 - 2 * float(mpmath.atan(t) / mpmath.pi)  # Student's, for one degree of freedom
    assert f"t = {t:.1f} standard" in prose(9)
    assert f"a chance of {chance:.2f}." in prose(9)


def test_the_keys_of_the_goodness_of_fit():
    marked = [[*row, int(row[1] == 2)] for row in FOUR_X]
    for X, answer in zip([FOUR_X, marked], answers(9)):
        _, _, share, s, _ = goodness(X, FOUR_Y)
        figures = f"R² = {float(share):.3f} and s = {s:.3f}"
        assert figures in answer
        assert figures in key(9)
    error = goodness(FOUR_X, FOUR_Y)[-1][1]
    assert f"error of {error:.3f}. So no: t = {0.8 / error:.3f}." in answers(9)[0]
    assert after("RSS falls to", prose(9)) == [[goodness(marked, FOUR_Y)[1]]]


def test_the_labs_tricube():
    weights = [(1 - (abs(x - Fraction(5, 2)) / 2) ** 3) ** 3 for _, x in FOUR_X]
    prediction = dot([1, Fraction(5, 2)], fit(FOUR_X, FOUR_Y, weights=weights))
    assert f"\n{float(prediction):.3f}\n" in read(LAB)


def test_the_labs_abalone_against_scikit_learn():
    np = pytest.importorskip("numpy")
    models = pytest.importorskip("sklearn.linear_model")
    path = ROOT / "data/abalone.csv"
    names = read(path).split("\n", 1)[0].split(",")[1:-1]
    data = np.loadtxt(path, delimiter=",", skiprows=1, usecols=range(1, 9))
    X, y = data[:, :-1], data[:, -1]

    def errors(train, test):
        return models.LinearRegression().fit(X[train], y[train]).predict(X[test]) - y[test]

    least = sum(errors(slice(None), slice(None)) ** 2)
    share = 1 - least / (len(y) * y.var())
    assert f"({share:.2f}, {sqrt(least / (len(y) - 8)):.2f})" in read(LAB)
    mean = np.mean([np.mean(errors(*split) ** 2) for split in k_folds(len(y), 5)])
    assert f"\n{sqrt(mean):.2f}\n" in read(LAB)
    w = models.Lasso(0.2, tol=1e-10, max_iter=10**5).fit(X / X.std(0), y).coef_
    assert str(["intercept", *(name for name, value in zip(names, w) if value)]) in read(LAB)
