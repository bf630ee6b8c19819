"""What Python's containers invite: lost names, mixed tables, rounded times and narrow floats."""

import pickle
import random
from array import array
from collections import namedtuple
from datetime import date, datetime, time, timedelta
from fractions import Fraction
from math import log

import oracles
import pytest
from support import PUREREG, close, output, run

import purereg as p

Y = [1, 2, 4, 3, 7, 5, 9, 8]
X = [1, 2, 3, 4, 5, 6, 7, 9]


def fit(rows, y=Y):
    return p.LinearRegression().fit(rows, y)


def written(path, columns):
    rows = [list(columns), *zip(*columns.values())]
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    return path


def test_a_dict_is_never_matched_by_position():
    rows = [[a, a * a % 5] for a in X]
    model = fit(rows, [10 * a + b for a, b in rows])
    for new in ([{"b": 1, "a": 9}], {"b": [1], "a": [9]}):
        with pytest.raises(p.DataError, match="a dict's order says nothing"):
            model.predict(new)
        with pytest.raises(p.DataError, match="a dict's order says nothing"):
            model.partial_fit(new, [91])
    assert model.predict([{"x1": 1, "x0": 9}]) == [91]
    assert fit([[a] for a in X], X).predict([{"any name": 3}]) == [3]


def test_levels_are_not_made_up_for_a_model_without_names():
    pd = pytest.importorskip("pandas")
    model = fit([[a, a % 3 == 1, a % 3 == 2] for a in X])
    with pytest.raises(p.DataError, match="expecting 3 features"):
        model.predict(pd.DataFrame({"x": X, "g": list("bcdbcdbc")}))


@pytest.mark.parametrize(
    "other",
    [
        {"x": X, "g": list("bc") * 4, "y": Y},
        {"g": list("ab") * 4, "x": X, "y": Y},
        {"z": X, "g": list("ab") * 4, "y": Y},
    ],
)
def test_tables_whose_rows_mean_different_things_are_not_joined(other, tmp_path):
    first = p.read_table(written(tmp_path / "a.csv", {"x": X, "g": list("ab") * 4, "y": Y}))
    second = p.read_table(written(tmp_path / "b.csv", other))
    rows = first.X.copy()
    for join in (rows.__add__, rows.__iadd__, rows.extend):
        with pytest.raises(p.DataError, match="mean different things"):
            join(second.X)
    assert rows == first.X
    assert (first.y + second.y).name == "y"
    rows += first.X
    assert (len(rows), fit(rows, Y * 2).feature_names_in_) == (16, ["x", "g=b"])


def test_formulas_are_joined_if_they_are_the_same():
    data = {"x": X, "g": list("abcabcab"), "y": Y}
    whole = p.from_formula("y ~ x + g", data)
    part = p.from_formula("y ~ x + g", data | {"g": list("bc") * 4})
    both = p.from_formula("y ~ x + g", {"x": X * 2, "g": list("abcabcabbcbcbcbc"), "y": Y * 2})
    assert fit(whole.X + part.X, whole.y + part.y).coef_ == fit(both.X, both.y).coef_
    logs = p.from_formula("log(y) ~ log(x) + g", data)
    for own, other in ((whole.X, logs.X), (whole.y, logs.y)):
        with pytest.raises(p.DataError, match="mean different things"):
            own + other


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_a_column_does_not_pass_for_its_logarithm(library):
    frame = pytest.importorskip(library).DataFrame({"x": X, "y": Y})
    table = p.from_formula("log(y) ~ x", frame)
    model = fit(table.X, table.y)
    for raw in (frame["y"], frame[["y"]], p.from_formula("y ~ x", frame).y):
        for call, rows in ((model.score, frame), (model.partial_fit, frame), (fit, table.X)):
            with pytest.raises(p.DataError, match=r"y holds y, but the model has log\(y\)"):
                call(rows, raw)
    logs = pytest.importorskip(library).DataFrame({"log_y": [log(v) for v in Y]})["log_y"]
    assert model.score(frame, logs) == model.score(table.X, table.y)
    assert p.dumps(fit(table.X, logs)) == p.dumps(model)


@pytest.mark.parametrize("library", ["pandas", "polars", "pyarrow"])
def test_a_frame_of_one_column_serves_as_y_or_as_weights(library):
    module = pytest.importorskip(library)
    make = getattr(module, "DataFrame", None) or module.table
    model = p.LinearRegression().fit({"x": X}, make({"price": Y}), make({"w": X}))
    assert model.coef_ == p.LinearRegression().fit({"x": X}, Y, X).coef_
    assert model.schema().target == "price"
    assert p.rss(make({"y": Y}), make({"y": Y})["y"]) == p.rss(make({"y": Y})["y"], Y) == 0
    with pytest.raises(p.DataError, match="y has the columns a, b"):
        fit({"x": X}, make({"a": Y, "b": Y}))


@pytest.mark.parametrize(
    "name",
    [
        "column_names",
        "columns",
        "to_list",
        "to_pylist",
        "tolist",
        "name",
        "dtype",
        "origin",
        "collect",
        "keys",
    ],
)
def test_a_pandas_column_may_be_named_as_an_attribute_is(name):
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame({name: X, "y": Y})
    table = p.from_formula("y ~ .", frame)
    assert fit(frame[[name]]).coef_ == fit(table.X).coef_ == fit({"x": X}).coef_
    assert fit({"x": Y}, frame[[name]]).coef_ == fit({"x": Y}, X).coef_


def narrow_copies():
    """Celsius and Fahrenheit, in each container of floats that are narrower than Python's."""
    np, pa, pd, pl = map(pytest.importorskip, ("numpy", "pyarrow", "pandas", "polars"))
    rows = np.array([[v / 0.7, v / 0.7 * 1.8 + 32] for v in X])
    for dtype in ("<f4", ">f4", "<f2", ">f2"):
        narrow = rows.astype(dtype)
        yield from (narrow, list(narrow), {"c": narrow[:, 0], "f": narrow[:, 1]})
    for dtype in ("f4", "f2"):
        columns = {"c": rows[:, 0].astype(dtype), "f": rows[:, 1].astype(dtype)}
        table = pa.table(columns)
        yield from (table, table.to_batches()[0], pd.DataFrame(columns), pl.DataFrame(columns))
        yield table.to_pandas(types_mapper=pd.ArrowDtype)
        yield p.from_formula("y ~ c + f", columns | {"y": Y}).X
    yield pd.DataFrame(rows).astype("Float32")
    yield pd.DataFrame(rows).astype(pd.SparseDtype("float32"))
    yield memoryview(rows.astype("f4"))
    yield [memoryview(array("f", row)) for row in rows]
    yield {name: memoryview(array("f", column)) for name, column in zip("cf", rows.T)}


def test_narrow_floats_are_seen_in_every_container():
    fitted = []
    for i, rows in enumerate(narrow_copies()):
        try:
            fitted.append((i, type(rows), fit(rows).coef_))
        except p.SingularMatrixError:
            continue
    assert not fitted


@pytest.mark.parametrize("microseconds", [1, 1000, 10**6, 3600 * 10**6])
def test_equal_steps_of_time_are_equal(microseconds, tmp_path):
    spans = [i * timedelta(microseconds=microseconds) for i in range(6)]
    moments = [datetime(2024, 3, 15, 10, 30) + span for span in spans]
    per_day = 86400 * 10**6 / microseconds
    file = p.read_table(written(tmp_path / "t.csv", {"t": moments, "y": range(6)}), features="t")
    assert "<td>19797.4375" in file._repr_html_()
    for rows, slope in [
        ({"t": moments}, per_day),
        ({"t": spans}, per_day),
        (file.X, per_day),
        ({"t": [moment.time() for moment in moments]}, 10**6 / microseconds),
    ]:
        model = fit(rows, range(6))
        assert model.coef_ == [slope]
        assert model.predict(rows) == close(list(range(6)), 1e-15, 1e-15)
        assert p.loads(p.dumps(model)).predict(rows) == model.predict(rows)


@pytest.mark.parametrize("seed", range(4))
def test_each_librarys_times_are_exact(seed):
    np, pa, pd, pl = map(pytest.importorskip, ("numpy", "pyarrow", "pandas", "polars"))
    rng = random.Random(seed)
    ticks = [1_700_000_000 * 10**6 + rng.randrange(10 ** (2 + 3 * seed)) for _ in Y]
    moments = np.array(ticks, "datetime64[us]")
    exact = oracles.ridge([[Fraction(tick, 86400 * 10**6)] for tick in ticks], Y)
    zoned = pd.Series(moments).dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo")
    for column in (moments, moments.astype("M8[ns]"), pa.array(moments), pl.Series(moments), zoned):
        assert oracles.coefficients(fit({"t": column})) == oracles.rounded(exact)


@pytest.mark.parametrize("model", [p.LinearRegression(), p.LocalRegression(1, scale="std")])
def test_a_model_that_was_saved_with_rounded_times_goes_on_rounding_them(model, tmp_path):
    moments = [datetime(2024, 3, 15, 10, 30, v) for v in X]
    days = [[(moment - datetime(1970, 1, 1)) / timedelta(1)] for moment in moments]
    path = written(tmp_path / "t.csv", {"t": moments, "y": Y})
    rows = p.read_table(path, features="t").X
    exact = list(rows)
    rows[:] = days
    expected = model.fit(rows, Y).predict(days)
    assert model.predict(exact) != expected
    for loaded in (p.loads(p.dumps(model)), pickle.loads(pickle.dumps(model))):
        assert loaded.predict({"t": moments}) == loaded.predict(exact) == expected
    (tmp_path / "m.json").write_text(p.dumps(model))
    lines = output(*PUREREG, "predict", tmp_path / "m.json", path).splitlines()
    assert [float(line.split(",")[-1]) for line in lines[1:]] == expected
    if isinstance(model, p.LinearRegression):
        assert run(*PUREREG, "check", path, "--saved", tmp_path / "m.json").returncode == 0


@pytest.mark.parametrize("cells", [[date(2020, 1, 1), time(1)], [timedelta(1), "1 day"]])
def test_a_column_holds_one_kind_of_time(cells):
    with pytest.raises(p.DataError, match="column t mixes"):
        fit({"t": cells * 4})


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("formula", [None, "y ~ x * b", "y ~ x + I(b * x)"])
def test_a_model_of_pythons_booleans_reads_a_file_of_rs(formula, intercept, tmp_path):
    flags = [v % 3 == 0 for v in X]
    frame = {"x": X, "b": flags}
    path = written(tmp_path / "t.csv", frame | {"b": [str(b).upper() for b in flags], "y": Y})
    rows = p.from_formula(formula, frame | {"y": Y}).X if formula else frame
    model = p.LinearRegression(intercept).fit(rows, Y)
    expected = model.predict(frame)
    assert model.predict(frame | {"b": list(map(int, flags))}) == expected
    assert model.predict(p.read_table(path).X) == expected
    (tmp_path / "m.json").write_text(p.dumps(model))
    lines = output(*PUREREG, "predict", tmp_path / "m.json", path).splitlines()
    assert [float(line.split(",")[-1]) for line in lines[1:]] == expected
    assert run(*PUREREG, "check", path, "--saved", tmp_path / "m.json").returncode == 0
    swapped = written(path, frame | {"b": [str(not b).upper() for b in flags], "y": Y})
    assert run(*PUREREG, "check", swapped, "--saved", tmp_path / "m.json").returncode == 1


def test_a_tables_computed_target_names_a_new_model_but_joins_no_other():
    logs = p.from_formula("log(y) ~ x", {"x": X, "y": Y})
    assert fit({"x": X}, logs.y).schema().target == "log(y)"
    with pytest.raises(p.DataError, match="Use one target"):
        fit({"x": X}).partial_fit({"x": X}, logs.y)
    assert fit({"x": X}).score({"x": X}, p.from_formula("z ~ x", {"x": X, "z": Y}).y) > 0


def test_named_tuples_and_structured_arrays_are_matched_by_name():
    model = fit({"a": [1, 2, 3, 4], "b": [2, 1, 5, 4]}, [12, 21, 35, 44])
    assert model.predict([namedtuple("Row", "b a")(1, 9)]) == [91]
    assert model.predict([namedtuple("Row", "u v")(1, 9)]) == [19]
    numpy = pytest.importorskip("numpy")
    assert model.predict(numpy.array([(1, 9)], dtype=[("b", "f8"), ("a", "f8")])) == [91]
