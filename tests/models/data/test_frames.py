"""How frames, dicts and tables' rows become features, and how they are matched to a model's."""

from array import array
from datetime import date, datetime, time, timedelta, timezone
from types import MappingProxyType

import pytest
from support import close

import purereg as p

Y = [1, 2, 4, 3, 7, 5, 9, 8]
DATA = {"x": [1, 2, 3, 4, 5, 6, 7, 9], "g": list("abcabcab"), "z": [2, 7, 1, 8, 2, 8, 1, 8]}


def fit(X, y=Y, **settings):
    return p.LinearRegression(**settings).fit(X, y)


def names(X, y=Y, **settings):
    return fit(X, y, **settings).summary().names


def table(tmp_path, columns, **options):
    rows = [list(columns), *zip(*columns.values())]
    (tmp_path / "t.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    return p.read_table(tmp_path / "t.csv", **options)


@pytest.mark.parametrize(
    ("cell", "number", "unit"),
    [
        (date(1970, 1, 11), 10, "days since 1970"),
        (datetime(1970, 1, 2, 6), 1.25, "days since 1970"),
        (datetime(1970, 1, 2, 9, tzinfo=timezone(timedelta(hours=3))), 1.25, "days since 1970"),
        (time(1, 1, 1, 500_000), 3661.5, "seconds since midnight"),
        (timedelta(hours=-36), -1.5, "in days"),
    ],
)
def test_dates_and_times_have_their_units(cell, number, unit):
    model = p.LinearRegression(False).fit({"t": [cell]}, [number])
    assert (model.coef_, model.summary().names) == ([1], [f"t ({unit})"])


def test_numpys_dates_and_single_floats():
    np = pytest.importorskip("numpy")
    days = np.array([[2 * 86400 * 10**9]], "datetime64[ns]")
    assert fit(days, [6], fit_intercept=False).coef_ == [3]
    assert fit({"t": days[:, 0]}, [6], fit_intercept=False).coef_ == [3]
    x = np.array(DATA["x"], "float32") / 7
    for X in ({"a": x, "b": x * 1.8 + 32}, [array("f", [a, a * 1.8 + 32]) for a in x]):
        with pytest.raises(p.SingularMatrixError):
            fit(X)


def test_an_arrow_table_gives_its_names_types_and_categories():
    pa = pytest.importorskip("pyarrow")
    assert fit(pa.table(DATA)).coef_ == fit(DATA).coef_
    assert names(pa.table({"k": pa.array([1, 2] * 4).dictionary_encode()})) == ["intercept", "k=2"]
    dates = pa.array([date(2020, 1, 1), date(2020, 1, 2)] * 4).dictionary_encode()
    assert names(pa.table({"d": dates})) == ["intercept", "d=2020-01-02"]
    x = [v / 7 for v in DATA["x"]]
    copies = {"a": x, "b": [v * 1.8 + 32 for v in x]}
    with pytest.raises(p.SingularMatrixError):
        fit(pa.table({name: pa.array(c, pa.float32()) for name, c in copies.items()}))


@pytest.mark.parametrize(
    ("levels", "cells", "is_category"),
    [(1, 8, False), (2, 2, False), (2, 3, True), (8, 10, True), (9, 10, False), (10, 13, True),
     (11, 16, False), (11, 17, True)],
)  # fmt: skip
def test_text_is_a_category_if_its_levels_repeat(levels, cells, is_category):
    X = {"x": range(cells), "g": ["abcdefghijk"[i % levels] for i in range(cells)]}
    assert len(p.Ridge().fit(X, range(cells)).coef_) == (levels if is_category else 1)


def test_levels_are_ordered_by_value_and_equal_numbers_are_one():
    data = {"k": [10, 2.0, 2, 2.5] * 2, "y": Y}
    assert p.from_formula("y ~ C(k)", data).term_names == ["k=2.5", "k=10"]
    model = fit(*[getattr(p.from_formula("y ~ C(k)", data), part) for part in "Xy"])
    assert model.predict({"k": [10.0, 2]}) == close([4, 5])
    assert p.from_formula("y ~ C(k)", data | {"k": [1, 3.0, 3, 1] * 2}).term_names == ["k=3"]
    with pytest.raises(p.DataError, match="has 1 levels"):
        p.from_formula("y ~ C(k)", {"k": [1] * 8, "y": Y})


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["\uff21\uff3a", "AZ"], "only in case"),
        (["a\uff01", "a!"], "only in case"),
        (["a\uff5e", "a~"], "only in case"),
        (["St. Ann", "st.ann."], "'st.ann.' differs"),
        (["1", "2", "a", "b"], "'b' is not a number"),
        (["1", "2", "3", "4", "a", "b", "c", "d"], "'d' is not a number"),
        (["$1,200", "$3"], r"numbers as text, such as '\$1,200'"),
        (["7"], "numbers as text"),
        (["a", "b", " ", "b"], "row 2, column g"),
        ([None, "a", "b", float("nan")], "None in row 0, column g. Drop or fill"),
        ([float("nan"), "a", "b", "a"], "nan in row 0, column g. Drop or fill"),
    ],
)
def test_doubtful_text_is_refused(cells, message):
    with pytest.raises(p.DataError, match=message):
        fit({"x": DATA["x"], "g": cells * (8 // len(cells))})


@pytest.mark.parametrize(
    ("cells", "count"),
    [
        (list("123abcde"), 1),
        (list("aAbcdefg"), 1),
        (["nano", "info"] * 4, 2),
        (["1_0", "2_0"] * 4, 2),
    ],
)
def test_names_may_be_anything_and_some_numerals_are_words(cells, count):
    assert len(fit({"x": DATA["x"], "g": cells}).coef_) == count


@pytest.mark.parametrize(
    ("X", "message"),
    [
        ({}, "name of its own"),
        ({"x": Y, "z": Y[1:]}, "z has 7 values"),
        ([{"x": 1}, {"z": 2}], "row 1 of X has other keys"),
        ({"g": list("ab") * 4, "g=a": Y}, "another column's indicator"),
        ({"g": ["a"] * 8}, "only names"),
        ([[]] * 8, "0 feature"),
    ],
)
def test_a_malformed_frame_is_refused(X, message):
    with pytest.raises(p.DataError, match=message):
        fit(X)


def test_columns_are_matched_by_name_or_else_in_order():
    model = fit(DATA)
    features = [[x, g == "b", g == "c", z] for x, g, z in zip(*DATA.values())]
    expected = model.predict(features)
    records = [MappingProxyType(dict(zip(DATA, row))) for row in zip(*DATA.values())]
    coded = dict(zip(["x", "g=b", "g=c", "z"], zip(*features)))
    for X in (
        dict(reversed(DATA.items())) | {"other": Y},
        dict(enumerate(DATA.values())),
        dict(enumerate(coded.values())),
        coded,
        records,
    ):
        assert model.predict(X) == expected
    assert (model.predict(records[:1]), model.predict([])) == (expected[:1], [])
    with pytest.raises(p.DataError, match="no column named 'g'"):
        model.predict({"x": Y, "z": Y})


def test_a_left_out_column_is_watched_only_in_a_stream():
    model = p.LinearRegression().partial_fit({"x": Y, "g": ["a"] * 8}, Y)
    assert model.predict({"x": [1, 2], "g": ["b", "b"]}) == [1, 2]
    assert model.partial_fit({"x": [3]}, [3]).coef_ == [1]


def test_degrees_give_each_feature_its_powers():
    X = {"x": DATA["x"], "z": DATA["z"]}
    assert names(X, degree=[1, 3]) == ["intercept", "x", "z", "z^2", "z^3"]
    assert names({"g": DATA["g"]}, fit_intercept=False) == ["g=a", "g=b", "g=c"]
    formula = p.from_formula("y ~ x:z", X | {"y": Y})
    assert names(formula.X, degree=[1, 1]) == ["intercept", "x:z"]
    for rows, degree in [(X, 0), (X, [1, 0]), (X, [1]), (formula.X, 2)]:
        with pytest.raises(p.DataError, match="degree"):
            fit(rows, degree=degree)
    mean = p.from_formula("y ~ 1", {"y": Y})
    assert (fit(mean.X).intercept_, fit(DATA).predict(formula.X[:0])) == (sum(Y) / 8, [])


def test_sums_add_only_if_their_terms_agree():
    first, second = (
        p.Moments(degree=degree).update(DATA, Y) for degree in ([1, 1, 1, 2], [2, 1, 1, 1])
    )
    with pytest.raises(p.DataError):
        first + second


@pytest.mark.parametrize("levels", ["abc", "bc", "ac", "cab"])
@pytest.mark.parametrize("order", ["xgz", "zgx", "gzx"])
def test_another_files_rows_are_coded_again(levels, order, tmp_path):
    trained = table(tmp_path, DATA | {"y": Y})
    model = fit(trained.X)
    new = DATA | {"g": list(levels * 4)[:8]}
    other = table(tmp_path, {name: new[name] for name in order} | {"y": Y})
    assert model.predict(other.X) == model.predict(new)


def test_another_reference_level_is_not_mistaken_for_the_models(tmp_path):
    model = fit(table(tmp_path, {"g": list("ac") * 4, "y": Y}).X)
    with pytest.raises(p.DataError, match="'b' in row 0"):
        model.predict(table(tmp_path, {"g": list("bc") * 4, "y": Y}).X)


def test_a_tables_rows_suit_a_model_without_names(tmp_path):
    rows = [[x, z] for x, z in zip(DATA["x"], DATA["z"])]
    model = fit(rows)
    assert model.predict(
        table(tmp_path, {"z": DATA["x"], "x": DATA["z"], "y": Y}).X
    ) == model.predict(rows)
    with pytest.raises(p.DataError, match="without names"):
        model.predict(p.from_formula("y ~ log(x) + z", DATA | {"y": Y}).X)


def test_sums_of_formulas_add_only_if_their_variables_agree():
    tables = [p.from_formula(f"y ~ {f}(x)", DATA | {"y": Y}) for f in ("log", "log", "sqrt")]
    first, same, other = (p.Moments().update(each.X, each.y) for each in tables)
    assert (first + same).count == 16
    with pytest.raises(p.DataError, match="cannot combine"):
        first + other


def test_sums_add_by_name_if_both_have_names_and_else_in_order():
    X = {"x": DATA["x"], "z": DATA["z"]}
    named, swapped = (p.Moments().update(each, Y) for each in (X, dict(reversed(X.items()))))
    assert (named + p.Moments().update(list(zip(*X.values())), Y)).count == 16
    with pytest.raises(p.DataError, match="cannot combine"):
        named + swapped
    coded = p.Moments().update({"g=b": [0, 1] * 4}, Y)
    assert (coded + p.Moments().update({"g": list("ab") * 4}, Y)).count == 16


def test_one_row_will_do_in_any_container():
    formula = p.from_formula("y ~ x + g", DATA | {"y": Y})
    assert fit(formula.X).predict(formula.X[:1]) == fit(formula.X).predict(formula.X)[:1]
    assert fit(iter([(2,)]), [6], fit_intercept=False).coef_ == [3]
