import ast
import json
import math
import random
import re
import struct
from pathlib import Path
from types import SimpleNamespace

import oracles
import pytest
from support import LINEAR_MODELS, close, output, program, run

import purereg as p
from purereg.models.formulas.expressions import FUNCTIONS
from purereg.models.storage.document import checksum

NAMES = ["*/ exit(1); /*", '"""\nimport os\n', "a\\", "??/", "\u2028é\x00"]


def in_python(model):
    namespace = {}
    exec(p.export(model), namespace)
    return namespace["predict"]


def on_short_floats(model):
    """The exported function, where `float` keeps 24 bits."""
    namespace = {"float": lambda text: struct.unpack("f", struct.pack("f", float(text)))[0]}
    exec(p.export(model), namespace)
    return namespace["predict"]


def fitted_formula(formula, columns):
    table = p.from_formula(formula, columns)
    return p.LinearRegression().fit(table.X, table.y), table


def in_c(model, rows, precision, folder):
    kind = "float" if precision == "float" else "double"
    calls = "".join(
        f'printf("%a\\n", (double)predict(({kind}[]){{{repr([float(v) for v in row])[1:-1]}}}));'
        for row in rows
    )
    source = p.export(model, "c", precision) + f"#include <stdio.h>\nint main(void) {{{calls}}}\n"
    (folder / "model.c").write_text(source, encoding="utf-8")
    flags = ("-std=c99", "-Wall", "-Wextra", "-Werror", "-Wdouble-promotion", "-ffp-contract=off")
    output(program("gcc"), *flags, "model.c", "-o", "model", "-lm", cwd=folder)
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
    for name in ("float", "lambda", "a b", "9", "", None, "f(){}", "t0"):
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


def test_a_quadratic_in_floats_links_to_under_300_bytes_for_a_cortex_m4f(tmp_path):
    X = [[raw] for raw in range(300, 4000, 450)]
    y = [3 + 0.02 * raw + 1e-6 * raw * raw for [raw] in X]
    model = p.LinearRegression(degree=2).fit(X, y)
    source = p.export(model, "c", "float")
    assert "double" not in source
    assert in_c(model, X, "float", tmp_path) == close(y, 1e-6)
    (tmp_path / "model.c").write_text(source)
    flags = "-Os -mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16 -nostdlib -e predict"
    output(program("arm-none-eabi-gcc"), *flags.split(), "model.c", "-lgcc", cwd=tmp_path)
    sizes = output(program("arm-none-eabi-size"), "a.out", cwd=tmp_path).splitlines()[1]
    assert 0 < int(sizes.split()[3]) < 300


# Each term, with the x that it is fitted around and whether 24 bits are then enough.
TERMS = [
    ("x", 100, True),
    ("x", 1.75e9, False),
    ("log(x)", 3, True),
    ("log10(x)", 1.75e9, False),
    ("log(x - 1000000)", 1e6 + 3, False),
    ("log(x / 50000)", 50000, False),
    ("sqrt(x)", 2, True),
    ("I(1 / (x + 27))", 20, True),
    ("I((x - 100000) / 3600)", 1e5, False),
    ("I((x - 100000)^2)", 1e5, False),
    ("exp(x / 2)", 5, True),
    ("I(log2(x)^3) + abs(x - 3)", 2, True),
]


@pytest.mark.parametrize(("term", "start", "is_enough"), TERMS)
def test_24_bits_are_right_or_refused_in_every_language(term, start, is_enough, tmp_path):
    x = [start + i / 3.7 for i in range(12)]
    model, table = fitted_formula(f"y ~ {term}", {"x": x, "y": [i + i % 2 for i in range(12)]})
    rows = [[value] for value in x]
    expected = model.predict(table.X)
    assert list(map(in_python(model), rows)) == close(expected, 1e-9, 1e-9)
    assert ("#error" not in p.export(model, "c")) == is_enough
    if is_enough:
        assert "double" not in p.export(model, "c", "float")
        assert in_c(model, rows, "float", tmp_path) == close(expected, 0, 3e-4)
        assert on_short_floats(model)(rows[0]) == in_python(model)(rows[0])
    else:
        with pytest.raises(p.DataError, match="24 bits"):
            p.export(model, "c", "float")
        with pytest.raises(ValueError, match="64-bit floats"):
            on_short_floats(model)


@pytest.mark.parametrize("term", ["sin(a) + cos(b)", "I(a - b)"])
def test_an_input_whose_size_the_fit_cannot_know_is_checked_in_each_row(term, tmp_path):
    rng = random.Random(0)
    model, _ = fitted_formula(
        f"y ~ {term}", {n: [rng.uniform(0, 9) for _ in range(9)] for n in "aby"}
    )
    rows = [[2.5, 1.25], [1750000002.5, 1750000001.25]]
    expected = model.predict([dict(zip("ab", row)) for row in rows])
    assert list(map(in_python(model), rows)) == close(expected)
    assert in_c(model, rows, "double", tmp_path) == close(expected)
    small, large = in_c(model, rows, "float", tmp_path)
    assert small == close(expected[0], 1e-5)
    assert math.isnan(large)
    assert on_short_floats(model)(rows[0]) == close(expected[0])
    with pytest.raises(ValueError, match="64-bit floats"):
        on_short_floats(model)(rows[1])


def test_exported_python_needs_neither_log2_nor_log10(tmp_path):
    columns = {"a": [1, 10, 100, 1000], "b": [2, 8, 4, 32], "y": [3, 9, 9, 17]}
    model, _ = fitted_formula("y ~ log10(a) + log2(b)", columns)  # y = 1 + 2·log₁₀ a + 2·log₂ b
    source = p.export(model)
    namespace = {"math": SimpleNamespace(log=math.log)}
    exec(source.replace("import math", ""), namespace)
    assert namespace["predict"]([1e4, 64]) == close(21)
    (tmp_path / "model.py").write_text(source + "print(predict([1e4, 64]))")
    assert float(output(program("micropython"), tmp_path / "model.py")) == close(21)


@pytest.mark.parametrize("precision", ["double", "single", "float"])
def test_every_function_links_for_an_arduino_uno(precision, tmp_path):
    rng = random.Random(0)
    columns = {name: [rng.uniform(2, 4) for _ in range(40)] for name in "abcdefghiy"}
    terms = [f"{function}({name})" for function, name in zip(FUNCTIONS, "abcdefgh")]
    model, _ = fitted_formula(f"log(y) ~ {' + '.join(terms)} + I(i^1.5)", columns)
    source = p.export(model, "c", precision)
    kind = "float" if precision == "float" else "double"
    # The compiler works out the log, and only a wrong one leaves a call that cannot be linked.
    result = "fabs(log2(10) - 3.321928) < 1e-6 ? predict_y(x) : wrong()"
    main = f"{kind} x[9];\nint wrong(void);\nint main(void) {{ return {result}; }}\n"
    (tmp_path / "model.c").write_text(source + main)
    flags = ["-mmcu=atmega328p", "-Os", "-Werror=implicit-function-declaration"]
    output(program("avr-gcc"), *flags, "model.c", "-lm", cwd=tmp_path)


def accepted_in_c(words):
    """The exported function under each of these names that is not refused."""
    model = p.LinearRegression().fit([[1], [2]], [1, 2])
    sources = {}
    for word in sorted(set(words)):
        try:
            sources[word] = p.export(model, "c", name=word)
        except p.DataError as error:
            assert "reserves" in str(error)
    return sources


@pytest.mark.parametrize("compiler", ["gcc", "avr-gcc", "arm-none-eabi-gcc"])
def test_every_word_in_cs_headers_is_refused_or_compiles(compiler, tmp_path):
    headers = "#define _GNU_SOURCE\n#include <math.h>\n#include <float.h>\n"
    (tmp_path / "all.c").write_text(headers)
    text = output(program(compiler), "-E", "-P", "-dD", "all.c", cwd=tmp_path)
    words = set(re.findall(r"\b[A-Za-z]\w*", text))
    binary = Path(output(program(compiler), "-print-prog-name=cc1").strip()).read_bytes()
    words.update(map(bytes.decode, re.findall(rb"__builtin_([a-z]+\d*[fl]?)\0", binary)))
    assert {"round", "DBL_MAX", "labs"} <= words
    (tmp_path / "all.c").write_text(headers + "".join(accepted_in_c(words).values()))
    output(program(compiler), "-fsyntax-only", "-Wall", "-Werror", "all.c", cwd=tmp_path)


def test_the_c_librarys_functions_are_refused_and_words_that_begin_like_them_are_not(tmp_path):
    headers = "complex ctype fenv inttypes locale signal stdio stdlib string time wchar wctype"
    (tmp_path / "all.c").write_text("".join(f"#include <{name}.h>\n" for name in headers.split()))
    text = output(program("gcc"), "-std=c11", "-E", "-P", "all.c", cwd=tmp_path)
    functions = re.findall(r"extern [^;(]*?\b([a-z]\w*) ?\(", text)
    assert {"labs", "time", "strlen"} <= set(functions)
    assert not list(accepted_in_c(functions))
    words = ["M_inlet", "cr_level", "isothermal", "lambda", "memory", "strain", "torque"]
    assert list(accepted_in_c(words)) == words


def test_the_second_functions_name_is_checked_too():
    for column, name in (("MAX", "FLT"), ("PI", "M"), ("t", "size")):
        model, _ = fitted_formula(f"log({column}) ~ x", {"x": [1, 2, 3], column: [1, 3, 8]})
        with pytest.raises(p.DataError, match=f"second function would be '{name}_{column}'"):
            p.export(model, "c", name=name)
        assert f"probe_{column}(" in p.export(model, "c", name="probe")
    for name in ("gamma", "y0", "round"):
        with pytest.raises(p.DataError, match="reserves"):
            p.export(model, "c", name=name)
        assert f"def {name}(" in p.export(model, name=name)


@pytest.mark.parametrize(
    "text", [*NAMES, "\\\nexit(1);", "#!\rcoding: utf-7", "log10(", "NAN pow("]
)
def test_names_and_levels_change_only_comments(text, tmp_path):
    def without_comments(label):
        columns = {label: [1, 2, 4, 5, 7], "g": [label + end for end in "ababa"]}
        model = p.LinearRegression().fit(columns, [1, 3, 2, 6, 7])
        (tmp_path / "model.c").write_text(p.export(model, "c"), encoding="utf-8")
        c = output(program("gcc"), "-std=c99", "-E", "-P", "model.c", cwd=tmp_path)
        return ast.dump(ast.parse(p.export(model).encode())), c

    assert without_comments(text) == without_comments("plain")


@pytest.mark.parametrize("formula", ["y ~ g * h + x", "y ~ g * h * x", "y ~ 0 + g:h"])
def test_a_row_that_no_data_determines_gets_nan(formula, tmp_path):
    rng = random.Random(0)
    cells = [(g, h) for g in "abc" for h in "uv"]
    for empty in (("a", "u"), ("c", "v")):
        g, h = zip(*[cell for cell in cells * 3 if cell != empty])
        x, y = ([rng.uniform(1, 9) for _ in g] for _ in "xy")
        model, table = fitted_formula(formula, {"g": g, "h": h, "x": x, "y": y})
        rows = []
        expected = []
        for g, h in cells:
            values = {"x": 2.3, f"g={g}": 1, f"h={h}": 1}
            rows.append([values.get(name, 0) for name in table.names])
            row = {"g": g, "h": h, "x": 2.3}
            expected.append(math.nan if (g, h) == empty else model.predict([row])[0])
        expected = pytest.approx(expected, rel=1e-4, nan_ok=True)
        assert list(map(in_python(model), rows)) == expected
        assert in_c(model, rows, "double" if empty[0] == "a" else "float", tmp_path) == expected


def test_a_model_of_no_features(tmp_path):
    model, _ = fitted_formula("y ~ 1", {"y": [1, 2, 6]})
    assert in_python(model)([]) == 3
    for precision in ("double", "single", "float"):
        (tmp_path / "model.c").write_text(p.export(model, "c", precision))
        flags = ("-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-fsyntax-only")
        output(program("gcc"), *flags, "model.c", cwd=tmp_path)


def edits(item, text):
    """Copies of a saved item, each with one value replaced by the text or holding it."""
    if isinstance(item, (dict, list)):
        for key in item if isinstance(item, dict) else range(len(item)):
            for edited in edits(item[key], text):
                copy = item.copy()
                copy[key] = edited
                yield copy
    else:
        yield f"{item}{text}" if isinstance(item, str) else text


def test_no_text_in_a_saved_file_becomes_code():
    columns = {"g": list("ababab"), "x": [1, 2, 4, 5, 7, 9], "y": [1, 3, 2, 6, 7, 8]}
    model, _ = fitted_formula("log(y) ~ g * log(x) + I(x / 2)", columns)
    saved = json.loads(p.dumps(model))
    del saved["checksum"]
    attack = '*/ attack(); /*\n"""\nattack()'
    renamed = [json.loads(json.dumps(saved).replace(f'"{n}"', json.dumps(attack))) for n in "gxy"]
    exported = 0
    for edited in [*renamed, *edits(saved, attack)]:
        try:
            loaded = p.loads(json.dumps({**edited, "checksum": checksum(edited)}))
        except p.DataError as error:
            assert "checksum" not in str(error)
            continue
        exported += 1
        assert not re.search(r"\battack\b", ast.dump(ast.parse(p.export(loaded))))
        assert not re.search(r"\battack\b", p.export(loaded, "c").split("*/", 1)[1])
    assert exported >= 3
