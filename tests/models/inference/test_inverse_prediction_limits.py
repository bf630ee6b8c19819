"""Inverse prediction answers only where the curve and its noise allow."""

import csv
import math
import random
from decimal import Decimal

import mpmath
import pytest
from support import ROOT, close

import purereg as p
from purereg.cli.main import main
from purereg.models.inference import polynomials
from purereg.models.inference.polynomials import crossings, root, value_at

CASES = ROOT / "tests" / "cases"
INF = math.inf


@pytest.fixture
def inverse(tmp_path, capsys):
    def run(file, readings, *options, given=()):
        (tmp_path / "new.csv").write_text(readings)
        assert main(["fit", str(CASES / file), "--save", str(tmp_path / "m"), *options]) == 0
        capsys.readouterr()
        command = ["predict", str(tmp_path / "m"), str(tmp_path / "new.csv"), "--inverse"]
        assert main([*command, *given]) == 0
        printed = capsys.readouterr()
        _, *rows = csv.reader(printed.out.splitlines())
        return [[float(cell) for cell in row[-3:] if cell] for row in rows], printed.err

    return run


@pytest.mark.parametrize("readings", ["area\n40\n", "conc,area\n17,40\n"])
@pytest.mark.parametrize("given", [(), ("--weights", "1/Conc/Conc")])
def test_weights_that_come_from_x_are_taken_at_the_estimate(inverse, readings, given):
    rows, _ = inverse("standards.csv", readings, "--weights", "1/conc^2", given=given)
    assert rows == [close([3.9805135, 3.6015114, 4.3595156], 1e-7)]


def test_weights_may_come_from_x_and_other_columns(inverse):
    readings = "area,repeats\n40,1\n40,4\n40,0\n"
    given = ("--weights", "repeats/conc^2")
    rows, _ = inverse("standards.csv", readings, "--weights", "1/conc^2", given=given)
    assert rows[0] == close([3.9805135, 3.6015114, 4.3595156], 1e-7)
    assert rows[0][1] < rows[1][1] < rows[1][2] < rows[0][2]
    assert rows[2] == rows[0][:1]


@pytest.mark.parametrize(
    ("term", "reading"), [("sqrt(x)", -500), ("I(1/x)", 12), ("I(x^0.5)", -500), ("I(-3/x)", 12)]
)
def test_a_reading_that_no_x_gives_is_left_empty(inverse, term, reading):
    rows, notes = inverse("line.csv", f"y\n{reading}\n7\n", "--formula", f"y ~ {term}")
    assert rows[0] == []
    assert 2 < rows[1][0] < 4
    assert "1 of 2 rows could not be filled" in notes


def test_an_estimate_outside_the_standards_gets_a_note(inverse):
    rows, notes = inverse("line.csv", "y\n500\n7\n-5\n-6\n")
    assert [len(row) for row in rows] == [3, 3, 3, 3]
    assert "3 of 4 rows are outside the training range" in notes


def test_a_slope_that_is_not_significant_gives_no_bounds():
    table = p.read_table(CASES / "weak_slope.csv")
    model = p.LinearRegression().fit(table.X, table.y)
    significance = model.summary().p_values[1]
    assert model.inverse_predict([3.5])[0][1:] == (-INF, INF)
    assert model.inverse_predict([3.5], 1 - significance * 0.99)[0][1:] == (-INF, INF)
    assert all(map(math.isfinite, model.inverse_predict([3.5], 1 - significance * 1.01)[0]))
    table = p.read_table(CASES / "weak_slope.csv", formula="y ~ log(x)")
    assert p.LinearRegression().fit(table.X, table.y).inverse_predict([3.5])[0][1:] == (0, INF)


@pytest.mark.parametrize("seed", range(12))
def test_estimates_and_bounds_agree_with_mpmath(seed):
    rng, degree = random.Random(seed), 1 + seed % 3
    start = rng.choice([1, 1e6])
    x = [start + i + rng.random() for i in range(12)]
    y = [rng.choice([-1, 1]) * 0.01 + (v - x[0]) * (1 + (v - x[0]) / 50) for v in x]
    ((estimate, low, high),) = (
        p.LinearRegression(degree=degree).fit([[v] for v in x], y).inverse_predict([5.5], 0.5)
    )
    with mpmath.workdps(120):

        def powers(v):
            return mpmath.matrix([mpmath.mpf(v) ** k for k in range(degree + 1)])

        A = mpmath.matrix([list(powers(v)) for v in x])
        inverse = (A.T * A) ** -1
        w, df = inverse * A.T * mpmath.matrix(y), 12 - degree - 1
        at = mpmath.findroot(lambda v: (w.T * powers(v))[0] - 5.5, x[5])
        slope = sum(k * w[k] * at ** (k - 1) for k in range(1, degree + 1))
        share = 1 + (powers(at).T * inverse * powers(at))[0]
        noise = mpmath.norm(A * w - mpmath.matrix(y)) * mpmath.sqrt(share / df)
    t = mpmath.findroot(lambda t: mpmath.betainc(df / 2, 0.5, 0, df / (df + t * t), True) - 0.5, 1)
    assert estimate == close(float(at), 1e-13)
    assert [estimate - low, high - estimate] == close([float(t * noise / slope)] * 2, 1e-7)


@pytest.mark.parametrize("seed", range(10))
def test_every_crossing_of_a_polynomial_is_found(seed):
    rng = random.Random(seed)
    roots, polynomial = sorted(rng.sample(range(-40, 40), 1 + seed % 5)), [rng.choice([-1.0, 1.0])]
    for r in roots:
        polynomial = [a - r / 8 * b for a, b in zip([0, *polynomial], [*polynomial, 0])]
    assert crossings(polynomial, -1e6, 1e6) == close([r / 8 for r in roots], 1e-10, 1e-12)
    assert root(polynomial, 6, 7) is None


def curve(terms, x, y, weights=None):
    table = p.from_formula("y ~ " + terms, {"x": x, "y": y})
    return p.LinearRegression().fit(table.X, table.y, weights)


def estimates(model, readings):
    return [x for x, _, _ in model.inverse_predict(readings, 0.95, [1] * len(readings))]


def test_large_readings_that_vary_little_keep_their_digits():
    x = [1, 2, 3, 4, 5, 6]
    assert estimates(curve("x", x, [10**18 + 3 * v for v in x]), [10**18 + 9]) == [3]
    model = curve("x", x, [10**15 + Decimal(v) / 10 for v in x])
    assert estimates(model, [10**15 + Decimal("0.21"), 1e15 + 0.25]) == close([2.1, 2.5])


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(("terms", "power"), [("x", 1), ("0 + x", 1), ("I(1/x)", -1), ("x^2", 2)])
def test_standards_over_many_decades_are_all_found(terms, power, weighted):
    x = [2.0 ** (10 * k // abs(power)) for k in range(-3, 3)]
    y = [-3 * v**power for v in x]
    model = curve(terms, x, y, [v**-2 for v in y] if weighted else None)
    assert estimates(model, y) == close(x)
    assert estimates(model, [min(y) * 4]) == close([x[y.index(min(y))] * 4 ** (1 / power)])


@pytest.mark.parametrize("unit", [1, -1, 1e-200, -1e200])
def test_a_reciprocal_is_followed_up_to_its_pole(unit):
    x, y = [1, 2, 3, 4, 5, 6], [9.1, 4.3, 3.05, 2.35, 1.7, 1.53]
    ((u, low, high),) = curve("x", [1 / v for v in x], y).inverse_predict([0.3])
    assert low < 0
    model = curve("I(1/x)", [v * unit for v in x], y)
    expected = [unit / u, *sorted([unit / high, unit * INF])]
    assert model.inverse_predict([0.3]) == [close(tuple(expected))]
    with pytest.raises(p.DataError, match="no x gives"):
        model.inverse_predict([-1])


@pytest.mark.parametrize(
    ("x", "bounds"),
    [([1, 2, 3, 4], (0, INF)), ([-1, -2, -3, -4], (-INF, 0)), ([0.5, -1, 2, -4], (-INF, INF))],
)
def test_a_doubtful_reciprocal_keeps_to_the_side_of_its_standards(x, bounds):
    y = [1 / v + noise for v, noise in zip(x, [0.05, -0.05, -0.05, 0.05])]
    ((_, *found),) = curve("I(1/x)", x, y).inverse_predict([y[0]], 0.99999)
    assert tuple(found) == bounds


def test_a_reciprocal_with_standards_on_both_sides_answers_on_both():
    assert estimates(curve("I(1/x)", [-2, -1, 4], [-2, -4, 1]), [8, -8]) == close([0.5, -0.5])


@pytest.mark.parametrize("side", [1, -1])
def test_a_curve_may_turn_at_the_end_of_its_standards_but_not_within(side):
    x = [side * v for v in range(5)]
    model = curve("x + x^2", x, [v * v for v in x])
    assert estimates(model, [1e-9, 100]) == close([side * 1e-9**0.5, side * 10])
    assert estimates(curve("x + x^2", x, [(v - side * 1e-6) ** 2 for v in x]), [1]) == close(
        [side * 1.000001]
    )
    with pytest.raises(p.DataError, match="two x"):
        curve("x + x^2", x, [(v - side * 1e-5) ** 2 for v in x]).inverse_predict([1])


def test_x_is_followed_only_to_the_next_turn_on_each_side():
    x = [-1, -0.5, 0, 0.25, 1]
    model = curve("x + x^2 + x^3", x, [12 * v - v**3 for v in x])  # it turns at ±2, where y is ±16
    assert estimates(model, [-14.625, 14.625]) == close([-1.5, 1.5])
    for reading in (-17, 17):
        with pytest.raises(p.DataError, match="no x gives"):
            model.inverse_predict([reading])


@pytest.mark.parametrize("t", [1.9, 2.1])
def test_a_rise_must_be_two_standard_errors(t):
    # The residuals are ±1, so the slope's standard error is √(1/2).
    x = [-1, -1, 1, 1]
    model = curve("x", x, [t * 0.5**0.5 * v + noise for v, noise in zip(x, [1, -1] * 2)])
    if t > 2:
        assert model.inverse_predict([0.0]) == [(close(0, floor=1e-15), -INF, INF)]
    else:
        with pytest.raises(p.DataError, match="flat"):
            model.inverse_predict([0.0])


def test_roots_of_steep_and_flat_polynomials():
    assert root([-2.0] + [0.0] * 29 + [1.0], 0.0, 1e12) == close(2 ** (1 / 30), 1e-15)
    assert root([-1e-30, 0.0, 0.0, 1.0], -1e6, 1e6) == close(1e-10, 1e-15)
    assert root([3.0, 0.0, -1.0], -9.0, -1.0) == close(-(3**0.5), 1e-15)
    assert [root([-4.0, 2.0], *ends) for ends in ((2, 3), (1, 2), (3, 4))] == [2, 2, None]
    assert root([1.0, 0.0], -1.0, 1.0) is None


@pytest.mark.parametrize("reading", [INF, "7", None])
def test_a_reading_must_be_a_finite_number(reading):
    with pytest.raises(p.DataError, match=r"y has .* in row 1"):
        curve("x", [1, 2, 3], [2, 4, 6]).inverse_predict([3.0, reading])


@pytest.mark.parametrize("constant", [-0.3, -2.0, -7.0, 5.0, 11.0])
def test_newtons_method_needs_far_fewer_steps_than_bisection(constant, monkeypatch):
    assert value_at([1.0, 2.0, 3.0], 10.0) == 321
    points = []
    monkeypatch.setattr(polynomials, "value_at", lambda f, t: points.append(t) or value_at(f, t))
    cubic = [constant, 3.0, 0.1, 0.01]
    assert value_at(cubic, root(cubic, -1e6, 1e6)) == close(0, floor=1e-14)
    assert len(points) <= 20
