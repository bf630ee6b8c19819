"""Inverse prediction answers only where the curve and its noise allow."""

import csv
import math
import random

import mpmath
import pytest
from support import ROOT, close

import purereg as p
from purereg.cli.main import main
from purereg.inference.polynomials import crossings, root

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
    rows, notes = inverse("line.csv", "y\n500\n7\n-5\n")
    assert [len(row) for row in rows] == [3, 3, 3]
    assert "2 of 3 rows are outside the training range" in notes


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
