import ast
import random

import oracles
import pytest
from support import LINEAR_MODELS, close, output, program, run

import purereg as p

NAMES = ["*/ exit(1); /*", '"""\nimport os\n', "a\\", "??/", "\u2028é\x00"]


def in_python(model):
    namespace = {}
    exec(p.export(model), namespace)
    return namespace["predict"]


def in_c(model, rows, precision, folder):
    calls = "".join(
        f'printf("%a\\n", predict((double[]){{{repr([float(v) for v in row])[1:-1]}}}));'
        for row in rows
    )
    source = p.export(model, "c", precision) + f"#include <stdio.h>\nint main(void) {{{calls}}}\n"
    (folder / "model.c").write_text(source, encoding="utf-8")
    flags = ("-std=c99", "-Wall", "-Wextra", "-Werror", "-Wdouble-promotion", "-ffp-contract=off")
    output(program("gcc"), *flags, "model.c", "-o", "model", cwd=folder)
    return [float.fromhex(line) for line in output(folder / "model").split()]


@pytest.mark.parametrize("model", LINEAR_MODELS)
@pytest.mark.accelerated
def test_exported_code_predicts_as_the_model_does(model, tmp_path):
    X, y = oracles.plain_problem(0, 20, 5)
    X = [[a * 1e-12, b + 1e9, round(c * 99), d * 1e20, e] for a, b, c, d, e in X]
    fitted = model(degree=2).fit(dict(zip(NAMES, zip(*X))), y)
    expected = fitted.predict(X)
    assert list(map(in_python(fitted), X)) == in_c(fitted, X, "double", tmp_path) == expected
    assert in_c(fitted, X, "single", tmp_path) == close(expected, 0, 1e-6 * max(map(abs, y)))
    assert not any(isinstance(node, ast.Import) for node in ast.walk(ast.parse(p.export(fitted))))


def test_a_polynomial_far_from_zero_holds_up_in_float32(tmp_path):
    model = p.LinearRegression(degree=2).fit([[x] for x in range(2020, 2025)], [9, 3, 1, 3, 9])
    assert in_c(model, [[2022.3]], "single", tmp_path) == close([1.18], 1e-6)


def test_timestamps_and_magnitudes_past_a_float32(tmp_path):
    rng = random.Random(0)
    X = [[1750000000 + 7 * i, rng.random() * 1e60] for i in range(9)]
    model = p.LinearRegression(degree=3).fit(X, [rng.random() * 1e-70 for _ in X])
    assert in_c(model, X, "single", tmp_path) == close(model.predict(X), 0, 1e-75)
    X = [[1750000000 * 10**9 + 7 * i] for i in range(5)]
    assert list(map(in_python(p.LinearRegression().fit(X, range(5))), X)) == pytest.approx(
        range(5), abs=1e-15
    )


def test_what_cannot_be_exported():
    twins = p.LinearRegression().fit([[1, 1], [2, 2.000001], [3, 3]], [1, 5, 2])
    with pytest.raises(p.DataError, match="cancel too much"):
        p.export(twins, "c", "single")
    with pytest.raises(p.DataError, match="cancel too much"):
        p.export(p.LinearRegression(degree=6).fit([[10**i] for i in range(7)], range(7)))
    with pytest.raises(p.DataError, match="local model"):
        p.export(p.LocalRegression(1).fit([[1], [2]], [1, 2]))
    with pytest.raises(p.DataError, match="'python', 'c'"):
        p.export(p.Ridge().fit([[1], [2]], [1, 2]), "rust")


def test_two_calibrations_link_into_one_program(tmp_path):
    for name, slope in (("inlet", 2), ("outlet", 3)):
        model = p.LinearRegression().fit([[1], [2]], [slope, 2 * slope])
        (tmp_path / f"{name}.c").write_text(p.export(model, "c", name=name))
    (tmp_path / "main.c").write_text(
        "double inlet(const double *), outlet(const double *);\n"
        "int main(void) { double x = 5; return inlet(&x) + outlet(&x) != 25; }\n"
    )
    output(program("gcc"), "main.c", "inlet.c", "outlet.c", cwd=tmp_path)
    assert run(tmp_path / "a.out").returncode == 0
    for name in ("int", "lambda", "a b", "9", "", None, "f(){}", "t0"):
        with pytest.raises(p.DataError, match="name"):
            p.export(model, name=name)


def test_values_near_the_largest_float_are_refused():
    model = p.LinearRegression().fit([[0], [1], [2]], [-1.7e308, 0, 1.7e308])
    with pytest.raises(p.DataError, match="range"):
        p.export(model, "c", "single")


@pytest.mark.parametrize("precision", ["double", "single"])
@pytest.mark.parametrize(
    ("offset", "unit", "compiles"),
    [(0, 1, True), (500, 1, True), (1750000000, 1, False), (0, 1e40, False), (0, 1e-42, False)],
)
def test_c_is_right_or_refuses_where_a_double_has_24_bits(
    offset, unit, compiles, precision, tmp_path
):
    X, y = [[(offset + i) * unit] for i in (0, 10, 20, 30)], [1, 3, 4, 8]
    model = p.LinearRegression(degree=2).fit(X, y)
    checks = [
        f"fabs(predict((double[]){{{x}}}) - {v}) < 1e-4" for [x], v in zip(X, model.predict(X))
    ]
    main = "#include <math.h>\nint main(void) { return !(" + " && ".join(checks) + "); }\n"
    (tmp_path / "model.c").write_text(p.export(model, "c", precision) + main)
    # The AVR compiler applies the guard and folds the constants at its own 24 bits.
    result = run(program("avr-gcc"), "-O2", "-S", "-o", "-", "model.c", cwd=tmp_path)
    if compiles:
        assert "main:" in result.stdout
        assert "ldi r24,0" in result.stdout.split("main:")[1]
        assert "call" not in result.stdout.split("main:")[1]
    else:
        assert result.returncode and "needs a 64-bit double" in result.stderr
