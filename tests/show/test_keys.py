"""Each answer key against the same work done here, with Fractions or mpmath."""

import random
import re
from fractions import Fraction

import mpmath
import pytest
from support import DATA, close, printed

import purereg as p
from purereg.matrix.algebra import gauss_jordan

X = [[1], [2], [3], [4]]
Y = [2, 3, 5, 4]
NUMBER = r"-?\d[\d./]*(?:e[-+]\d+)?"


def squeezed(*arguments, **options):
    return " ".join(p.explain(*arguments, **options).split())


def numbers(text):
    return [Fraction(cell.rstrip(".")) for cell in re.findall(NUMBER, text)]


def vector_after(words, text):
    return numbers(re.search(re.escape(words) + r"\((.*?)\)", text)[1])


def matrix_after(caption, text):
    """Its entries, row after row."""
    return numbers(re.search(re.escape(caption) + r"((?: \[ [^]]* \])+)", text)[1])


def shown(expected):
    """To the six digits of a key."""
    return close([float(value) for value in expected], 1e-5, 1e-12)


def flat(rows):
    return [value for row in rows for value in row]


def small_problem(seed):
    rng = random.Random(seed)
    unit = 10 if seed % 2 else 1
    columns = [rng.sample(range(-9, 20), 5) for _ in range(3)]
    *features, y = [[Fraction(value, unit) for value in column] for column in columns]
    return list(zip(*features)), y


def as_given(rows, y):
    return [list(map(float, row)) for row in rows], list(map(float, y))


def echelon(rows, unknowns):
    rows = [list(map(Fraction, row)) for row in rows]
    k = 0
    for j in range(unknowns):
        i = next((i for i in range(k, len(rows)) if rows[i][j]), None)
        if i is not None:
            rows[i], rows[k] = rows[k], rows[i]
            top = [value / rows[k][j] for value in rows[k]]
            rows = [[a - row[j] * b for a, b in zip(row, top)] for row in rows]
            rows[k] = top
            k += 1
    return rows, k


def equations(rows, y, weights=None, penalties=(0, 0, 0)):
    table = [[1, *row, target] for row, target in zip(rows, y)]
    weights = weights or [1] * len(y)
    A = [[sum(w * z[i] * z[j] for w, z in zip(weights, table)) for j in range(4)] for i in range(3)]
    for i, penalty in enumerate(penalties):
        A[i][i] += penalty
    return A


def solution(A):
    return [row[-1] for row in echelon(A, len(A))[0]]


def predicted(w, row):
    return w[0] + sum(a * b for a, b in zip(w[1:], row))


def centred(column):
    return [value - sum(column) / len(column) for value in column]


def variance(column):
    return sum(value**2 for value in centred(column)) / len(column)


def test_the_local_key_has_a_students_weights_and_determinant():
    text = squeezed(p.LocalRegression(1), X, Y, query=[2.5])
    assert "1 2.25 0.324652 2 0.25 0.882497 3 0.25 0.882497 4 2.25 0.324652" in text
    assert "= 4.592" in text
    assert "too small" not in text


def test_weights_are_rescaled_only_when_too_small_to_print():
    assert "4 256 2.57221e-56" in squeezed(p.LocalRegression(1), X, Y, query=[20])  # e⁻¹²⁸
    text = squeezed(p.LocalRegression(1), X, Y, query=[40])
    assert "too small to print" in text
    assert "3 1369 1.40686e-16 4 1296 1" in text  # e⁻³⁶·⁵
    text = squeezed(p.LocalRegression(0.01), X, Y, query=[2.25])
    assert text.endswith("count as 0 here, predicts 3.5.")


@pytest.mark.parametrize("seed", range(8))
def test_a_local_key(seed):
    rows, y = small_problem(seed)
    query = [Fraction(3, 10), 1]
    scale = "std" if seed < 4 else None
    own = [1, 2, 1, 3, 1] if seed % 3 else None
    units = [1, 1]
    if scale:
        repeated = [row for row, count in zip(rows, own or [1] * 5) for _ in range(count)]
        units = list(map(variance, zip(*repeated)))
    squares = [sum((x - q) ** 2 / u for x, q, u in zip(row, query, units)) for row in rows]
    kernel = [Fraction(str(mpmath.exp(-float(square) / 18))) for square in squares]
    A = equations(rows, y, [a * b for a, b in zip(kernel, own or [1] * 5)])
    model = p.LocalRegression(3, scale=scale)
    text = squeezed(model, *as_given(rows, y), own, [0.3, 1], brief=True)
    assert matrix_after("[d² | weight]", text) == shown(flat(zip(squares, kernel)))
    assert matrix_after("[XᵀWX | XᵀWy]", text) == shown(flat(A))
    assert numbers(text)[-1:] == shown([predicted(solution(A), query)])


def test_a_chosen_bandwidth_that_is_widened_says_so():
    rows = [[i] for i in range(9)]
    y = [i * i for i in range(9)]
    text = squeezed(p.LocalRegression(), rows, y, query=[20])
    assert re.search(r"\b7 \S+ 0.606531", text)  # the third nearest row is at d = k
    assert "widens" in text
    assert numbers(text)[-1:] == shown(p.LocalRegression().fit(rows, y).predict([[20]]))


def test_the_stagewise_key_shows_its_centring():
    text = squeezed(p.ForwardStagewise(0.5, 2, None), X, Y)
    assert matrix_after("[Z | y − ȳ]", text) == [-1.5, -1.5, -0.5, -0.5, 0.5, 1.5, 1.5, 0.5]
    assert text.index("ȳ = 3.5") < text.index("the RSS is 5.")


@pytest.mark.parametrize("seed", range(8))
def test_a_stagewise_key(seed):
    rows, y = small_problem(seed)
    scale = [None, "variance"][seed // 4]
    intercept = seed % 4 < 3
    scales = [variance(column) if scale else 1 for column in zip(*rows)]
    shift = centred if intercept else list
    Z = [[value / s for value in shift(column)] for column, s in zip(zip(*rows), scales)]

    def rss(v):
        return sum((t - v[0] * a - v[1] * b) ** 2 for a, b, t in zip(*Z, shift(y)))

    points = [(0, 0)]
    trials = []
    for _ in range(4):
        a, b = points[-1]
        step = Fraction(1, 10)
        tried = [(a - step, b), (a + step, b), (a, b - step), (a, b + step)]
        trials += map(rss, tried)
        points.append(min(tried, key=rss))
    w = [v / s for v, s in zip(min(points, key=rss), scales)]
    if intercept:
        w.insert(0, sum(t - predicted([0, *w], row) for row, t in zip(rows, y)) / 5)
    key = p.explain(p.ForwardStagewise(0.1, 4, scale, intercept), *as_given(rows, y), brief=True)
    lines = re.findall(r"^ +x\d (?:up|down) +(.*)$", key, re.M)
    assert flat(zip(*map(numbers, lines))) == shown(trials)
    if scale:
        assert vector_after("Z's coefficients, ", key) == shown(min(points, key=rss))
    assert vector_after("w = ", " ".join(key.split())) == shown(w)


@pytest.mark.parametrize("seed", range(8))
def test_a_ridge_key(seed):
    rows, y = small_problem(seed)
    scale = "std" if seed < 4 else None
    D = [0] + [variance(column) if scale else 1 for column in zip(*rows)]
    A = equations(rows, y, None, [Fraction(3, 10) * d for d in D])
    text = squeezed(p.Ridge(0.3, scale=scale), *as_given(rows, y), brief=True)
    assert matrix_after(" D", text)[::4] == D
    assert "α = 0.3. D is diagonal" in text
    assert matrix_after("[XᵀX + αD | Xᵀy]", text) == flat(A)
    assert vector_after("w = ", text) == shown(solution(A))
    assert "D is diagonal" in squeezed(p.Ridge(0.3, scale=scale), *as_given(rows, y))


@pytest.mark.parametrize("seed", range(8))
def test_a_lasso_key_solves_for_the_optimum(seed):
    rows, y = small_problem(seed)
    alpha = 0.1 if seed % 2 else 9
    text = squeezed(p.Lasso(alpha), *as_given(rows, y), brief=True)
    w = vector_after("w = ", text)
    Xtr = [row[-1] - sum(a * b for a, b in zip(row, w)) for row in equations(rows, y)]
    assert vector_after("Xᵀr = ", text) == close(Xtr, 0, 0.01)
    assert vector_after("λ = ", text) == [0, 5 * alpha, 5 * alpha]
    for value, product in zip(w[1:], vector_after("Xᵀr = ", text)[1:]):
        assert product == 5 * alpha * value / abs(value) if value else abs(product) <= 5 * alpha
    last_tableau = re.findall(r"(?: \[ [^]]* \])+", text)[-1]
    assert numbers(" ".join(re.findall(r"\| \S+", last_tableau))) == [w[0], *filter(None, w[1:])]


@pytest.mark.parametrize("seed", range(40))
def test_a_system_has_one_solution_none_or_infinitely_many(seed):
    rng = random.Random(seed)
    size = rng.randint(1, 4)
    A = [[rng.choice([0, 0, 0, 1, -2, 0.5]) for _ in range(size)] for _ in range(size)]
    b = [sum(row[::2]) + rng.choice([0, 0, 1]) for row in A]
    start = [[*row, value] for row, value in zip(A, b)]
    end, rank = echelon(start, size)
    key = p.explain(p.matrix.solve, A, b, brief=True)
    text = " ".join(key.split())

    rows = [list(map(Fraction, row)) for row in start]
    for caption, *lines in [block.splitlines() for block in key.split("\n\n")]:
        for i, sign, factor, k in re.findall(r"R(\d) (.) (?:\((\S+)\))?·?R?(\d)?", caption):
            i = int(i) - 1
            if sign == "↔":
                rows[i], rows[int(k) - 1] = rows[int(k) - 1], rows[i]
            elif sign == "÷":
                rows[i] = [a / Fraction(factor) for a in rows[i]]
            else:
                rows[i] = [a - Fraction(factor) * c for a, c in zip(rows[i], rows[int(k) - 1])]
        for k in re.findall(r"R(\d) .* clear its column", caption):
            top = rows[int(k) - 1]
            j = top.index(1)
            for i, row in enumerate(rows):
                if row is not top:
                    rows[i] = [a - row[j] * c for a, c in zip(row, top)]
        if re.match(r"R\d", caption):
            assert numbers(" ".join(lines)) == flat(rows)
    assert rows == end

    is_consistent = echelon(start, size + 1)[1] == rank
    assert ("no solution" in text) == (not is_consistent)
    assert ("infinitely many" in text) == (is_consistent and rank < size)
    if is_consistent:
        x = vector_after("x = ", text)
        directions = [vector_after(f"t{n + 1}·", text) for n in range(size - rank)]
        assert echelon(directions, size)[1] == size - rank
        for direction in [[0] * size, *directions]:
            point = [a + c for a, c in zip(x, direction)]
            assert [sum(Fraction(a) * c for a, c in zip(row, point)) for row in A] == b


@pytest.mark.parametrize("seed", range(20))
def test_a_large_system_shows_some_of_its_tableaux_and_the_last(seed):
    rng = random.Random(seed)
    A = [[rng.choice([0, 0, 0, 1, -2]) for _ in range(5)] for _ in range(5)]
    start = [[*row, sum(row)] for row in A]
    text = squeezed(p.matrix.solve, A, list(map(sum, A)))
    tableaux = [numbers(each) for each in re.findall(r"(?: \[ [^]]* \])+", text)]
    stages = [flat(echelon(start, k)[0]) for k in range(6)]
    assert tableaux[-1] == stages[-1]
    assert stages[1] in tableaux
    for caption, after in re.findall(r"down to R(\d)((?: \[ [^]]* \])+)", text):
        assert echelon(start, stages.index(numbers(after)))[1] == int(caption)


@pytest.mark.parametrize("seed", range(0, 10, 2))
def test_the_integer_tableau_is_the_classrooms_times_the_product_of_the_pivots(seed):
    A = [list(map(int, row)) for row in equations(*small_problem(seed))]
    tableau = list(A)
    after_pivot = {}
    gauss_jordan(tableau, observe=lambda k, i: after_pivot.update({k: list(tableau)}))
    product = 1
    for k in range(len(A)):
        product *= echelon(A, k)[0][k][k]
        classroom = echelon(A, k + 1)[0]
        assert [value * product for value in flat(classroom)] == flat(after_pivot[k])


def fold_by_hand(rows, y, held_out, alpha):
    train = [i for i in range(len(y)) if i not in held_out]
    w = solution(
        equations([rows[i] for i in train], [y[i] for i in train], None, (0, alpha, alpha))
    )
    return w, sum((y[i] - predicted(w, rows[i])) ** 2 for i in held_out) / len(held_out)


@pytest.mark.parametrize("brief", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_every_fold_of_a_cross_validation(seed, brief):
    rows, y = small_problem(seed)
    given = as_given(rows, y)
    model = p.Ridge(0.1) if seed < 2 else p.LinearRegression()
    text = squeezed(p.cross_validate, model, *given, cv=3, random_state=seed, brief=brief)
    folds = re.findall(r"Split \d holds out rows? (.*?)\. .*?w = \((.*?)\).*?of r² is (\S+)", text)
    errors = []
    for held_out, w, error in folds:
        positions = [int(n) - 1 for n in numbers(held_out)]
        expected = fold_by_hand(rows, y, positions, Fraction(1, 10) if seed < 2 else 0)
        assert numbers(f"{w} {error}") == shown([*expected[0], expected[1]])
        errors.append(expected[1])
    result = p.cross_validate(model, *given, cv=3, random_state=seed)
    assert result.errors == shown(errors)
    assert numbers(text)[-2:] == shown([sum(errors) / 3, result.rmse])


@pytest.mark.parametrize(
    "model", [p.Lasso(0.1), p.ForwardStagewise(0.1, 9), p.LocalRegression(2), p.RidgeCV(cv=2)]
)
def test_any_models_folds_have_the_errors_of_cross_validate(model):
    given = as_given(*small_problem(1))
    options = {"cv": p.KFold(5), "sample_weight": [1, 2, 1, 0.5, 3]}
    text = squeezed(p.cross_validate, model, *given, **options)
    errors = p.cross_validate(model, *given, **options).errors
    assert vector_after("errors are ", text) == shown(errors)


def test_too_many_folds_are_refused():
    with pytest.raises(p.DataError, match="at most 20"):
        p.explain(p.cross_validate, p.Ridge(), X * 9, Y * 9, cv=36)


@pytest.mark.parametrize("seed", range(4))
def test_a_tuned_models_table_of_penalties_by_folds(seed):
    rows, y = small_problem(seed)
    model = p.RidgeCV([1, 5, 20], cv=3, scale=None, random_state=seed)
    text = squeezed(model, *as_given(rows, y), brief=True)
    folds = re.findall(r"\((.*?)\)", re.search(r"hold out the rows (.*?)\.", text)[1])
    table = []
    for alpha in (1, 5, 20):
        errors = [fold_by_hand(rows, y, [int(n) - 1 for n in numbers(f)], alpha)[1] for f in folds]
        table.append([alpha, *errors, sum(errors) / 3])
    assert numbers(re.search(r"split 3 mean (.*?) The", text)[1]) == shown(flat(table))
    assert f"least for α = {min(table, key=lambda row: row[-1])[0]}," in text


def test_the_command_gives_a_brief_key():
    text = printed("explain", DATA / "longley.csv", "--features", "year", "--brief")
    assert "[XᵀX | Xᵀy]" in text
    assert "inverse" not in text


@pytest.mark.parametrize("seed", range(12))
def test_a_lasso_key_finds_its_signs_by_the_stated_rule(seed):
    rng = random.Random(seed)
    rows = [[rng.randint(0, 9) for _ in range(3)] for _ in range(5)]
    y = [rng.randint(0, 9) for _ in rows]
    text = squeezed(p.Lasso(0.1), rows, y, brief=True)
    rounds = re.findall(r"w is \((.*?)\), Xᵀr is \((.*?)\), so x(\d) enters with (.)", text)
    assert rounds
    signs = {}
    for w, products, entering, sign in rounds:
        r = [target - predicted(numbers(w), row) for row, target in zip(rows, y)]
        Xtr = [sum(a * b for a, b in zip(column, r)) for column in zip(*rows)]
        assert numbers(products)[1:] == close(Xtr, 0, 0.01)
        assert int(entering) == max(range(3), key=lambda j: abs(Xtr[j]))
        assert (sign == "+") == (Xtr[int(entering)] > 0)
        signs[int(entering)] = sign
    for j, slope in enumerate(vector_after("w = ", text)[1:]):
        assert text.count(f"x{j} enters") - text.count(f"x{j} reaches 0") == bool(slope)
        if slope:
            assert (signs[j] == "+") == (slope > 0)


@pytest.mark.parametrize("brief", [False, True])
@pytest.mark.parametrize("A", [[[1, 0], [0, 2]], [[1, 0, 0], [0, 1, 2], [0, 0, 3]]])
def test_every_step_changes_the_tableau(A, brief):
    text = squeezed(p.matrix.solve, A, [1] * len(A), brief=brief)
    tableaux = re.findall(r"(?: \[ [^]]* \])+", text)
    assert len(tableaux) == len(set(tableaux)) > 1


@pytest.mark.parametrize(
    "model", [p.Ridge(), p.Lasso(), p.ForwardStagewise(1, 2), p.LocalRegression(1)]
)
def test_a_brief_key_begins_with_the_data(model):
    assert p.explain(model, X, Y, brief=True).split("\n\n")[1].startswith("[X | y]")


def test_a_brief_key_has_the_determinant():
    assert "det(XᵀWX) = 4.592" in squeezed(p.LocalRegression(1), X, Y, query=[2.5], brief=True)


def test_a_refused_ridge_key_has_the_penalty_in_its_equations():
    text = squeezed(p.Ridge(1), [[2]] * 3, [1, 2, 6], brief=True)
    assert matrix_after("[XᵀX + αD | Xᵀy]", text) == [3, 6, 9, 6, 13, 18]
    assert vector_after("w = ", text) == [3, 0]
    assert "infinitely many" not in text


def test_a_tuned_penalty_is_taken_as_typed():
    model = p.RidgeCV([0.1], cv=[([0, 1, 2], [3])], scale=None)
    w, error = fold_by_hand([[x, 0] for [x] in X], Y, [3], Fraction(1, 10))
    text = squeezed(model, X, Y)
    assert f"at α = 0.1 has w = ({w[0]}, {w[1]})" in text
    assert f"r² is {error}. That is split 1's entry in the table, {float(error):.6g}." in text
