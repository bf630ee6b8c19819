"""What a summary holds and prints. The figures of least squares are R's."""

import math
import statistics
from fractions import Fraction

import oracles
import pytest
from support import close

import purereg as p
from purereg.models.inference import local_summary

X = {"x": [1, 2, 3, 4, 5, 6, 7, 9], "z": [2, 7, 1, 8, 2, 8, 1, 8]}
Y = [1.1, 2.3, 3.9, 3.2, 7.4, 5.1, 9.6, 8.2]

PRINTED = """Least squares on 8 rows

y = 1.570296 + 1.1279197 * x - 0.36474047 * z

           estimate  std error       t         p  95% low  95% high   VIF
intercept    1.5703     0.7234   2.171    0.0821  -0.2893      3.43
x           1.12792     0.1289    8.75  0.000323   0.7966     1.459  1.08
z          -0.36474     0.1019  -3.581    0.0159  -0.6266   -0.1029  1.08

RSS                              3.84734
R-squared                        0.939923
correlation, fitted with actual  0.969496
adjusted R-squared               0.915892
residual standard deviation      0.877194
F                                39.1131 on 2 and 5 degrees of freedom, p 0.000885
AIC, BIC                         22.84655, 23.08487
condition number                 4.77"""


def cells(summary, start):
    """The words of the last line that starts so."""
    return [line for line in str(summary).splitlines() if line.startswith(start)][-1].split()


def test_the_printed_summary():
    summary = p.LinearRegression().fit(X, Y).summary()
    assert str(summary) == PRINTED
    assert summary.ss_model == close(7 * statistics.variance(Y) - 3.84734387672344)
    assert summary.rmse == close((3.84734387672344 / 8) ** 0.5)
    assert "<td>1.12792<td>0.1289" in summary._repr_html_()


def test_a_summary_without_an_intercept():
    summary = p.LinearRegression(False).fit(X, Y).summary()
    assert " ".join(cells(summary, "y")) == "y = 1.3097829 * x - 0.26947881 * z"
    assert " ".join(cells(summary, "z")) == "z -0.269479 0.1169 -2.304 0.0607 -0.5556 0.01667 2.76"
    assert cells(summary, "R-squared") == ["R-squared", "(uncentred)", "0.972539"]
    assert (summary.adjusted_r_squared, summary.f_p_value) == close(
        (0.963384957867, 2.07091562483e-5)
    )


def test_a_useless_feature_has_the_f_value_0():
    summary = p.LinearRegression().fit([[-1], [0], [1], [0]], [1, 2, 1, 5]).summary()
    assert (summary.f_statistic, summary.f_p_value, summary.p_values[1]) == (0, 1, 1)


def test_a_perfect_fit_prints_no_false_figure():
    summary = p.LinearRegression().fit([[1], [2], [4]], [-2, -4, -8]).summary()
    assert cells(summary, "x0") == ["x0", "-2", "0", "-inf", "<1e-300", "-2", "-2", "1"]
    assert (summary.aic, summary.f_statistic, summary.f_p_value) == (None, math.inf, 0)
    saturated = p.LinearRegression().fit([[1], [2]], [1, 3]).summary()
    assert (saturated.stderr, saturated.vif) == ([None, None], [None, 1])
    assert cells(saturated, "x0") == ["x0", "2", *["undefined"] * 5, "1"]


def test_narrow_intervals_and_shares_near_1_keep_their_digits():
    rows = [[-1], [-1], [1], [1]]
    summary = (
        p.LinearRegression()
        .fit(rows, [a / 3 + b * 1e-7 for (a,), b in zip(rows, [1, -1] * 2)])
        .summary()
    )
    # The slope is 1/3 ± 4.3027·√2e-7/2, and 1 − R² is 9e-14.
    assert cells(summary, "x0")[-3:-1] == ["0.333333", "0.3333336"]
    assert cells(summary, "x0")[1] == "0.3333333"
    assert cells(summary, "R-squared")[1] == "0.999999999999910"


@pytest.mark.parametrize("unit", [1, 2**40, Fraction(1, 2**40)])
@pytest.mark.parametrize("power", [0, 3, 6, 9, 12, 13, 14, 15])
def test_the_equation_has_the_digits_that_its_terms_cancel(power, unit):
    rows = [[10**power + x] for x in X["x"]]
    summary = p.LinearRegression().fit(rows, [y * unit for y in Y]).summary()
    assert summary.equation_digits == {0: 8, 3: 9, 6: 12, 9: 15}.get(power, 17)
    assert any("terms cancel" in note for note in summary.notes) == (power > 13)


def test_the_equation_keeps_the_digits_of_a_large_constant_or_of_cancelling_slopes():
    assert p.LinearRegression().fit(X, [y + 1e6 for y in Y]).summary().equation_digits == 12
    for unit in (1, 2**40):
        rows = [[unit * (x + 10**6 * z), unit * 10**6 * z] for x, z in zip(*X.values())]
        assert p.LinearRegression().fit(rows, Y).summary().equation_digits == 13


def test_features_are_ranked_by_their_standardised_size():
    data = {"z": X["x"], "c": X["z"], "a": [0] * 8}
    model = p.RidgeCV([1, 2], cv=2).fit(data, Y)
    summary = model.summary()
    x, z = (w * statistics.stdev(c) / statistics.stdev(Y) for w, c in zip(model.coef_, X.values()))
    assert summary.ranking == [("z", close(x)), ("c", close(z)), ("a", 0)]
    assert cells(summary, "z") == ["z", f"{model.coef_[0]:.6g}", f"{x:.4g}"]
    assert cells(summary, "cross")[-1] == f"{min(model.mean_errors_) ** 0.5:.6g}"
    assert (cells(summary, "alpha  "), cells(summary, "scale")) == (
        ["alpha", "1.0"],
        ["scale", "std"],
    )
    assert cells(summary, "RMSE")[1] == f"{(p.rss(Y, model.predict(data)) / 8) ** 0.5:.6g}"
    assert summary.notes[0].startswith("alpha was chosen on 2 splits")
    tied = p.Ridge().fit({"z": X["z"], "x": X["x"]}, [5] * 8).summary()
    assert tied.ranking == [("x", 0), ("z", 0)]


def test_notes_on_columns():
    data = {"c": [3] * 8, "name": list("abcdefgh")} | X
    assert p.LinearRegression().fit(data, Y).summary().notes == [
        "Constant, exactly or to within the rounding of floats, so given 0: c.",
        "Left out, as names or as text that never varies: name.",
    ]
    data = {"g": list("uvuvwwuv"), "c": [3] * 8, "h": list("pppprrpp")}
    assert p.LinearRegression().fit(data, Y).summary().notes == [
        "Constant, exactly or to within the rounding of floats, so given 0: c.",
        "Not determined apart from earlier columns, so given 0: h=r.",
        "The reference level of g is u.",
        "The reference level of h is p.",
    ]
    assert p.LinearRegression().fit({"g": data["g"]}, Y).summary().notes[0].endswith("is u.")
    assert p.LinearRegression(False).fit({"g": data["g"]}, Y).summary().notes == []


@pytest.mark.parametrize(
    ("terms", "named"),
    [
        ("z + x + copy", "x, copy"),
        ("0 + x + copy", "x, copy"),
        ("x + copy + twin + x^2", "copy, twin"),
        ("x + copy + twin + twin:z", "x, copy"),
        ("x + copy + x^2", None),
    ],
)
def test_near_copies_are_named_unless_they_enter_powers_or_products(terms, named):
    copies = {name: [x + (x % k) / 1e4 for x in X["x"]] for name, k in (("copy", 3), ("twin", 4))}
    table = p.from_formula("y ~ " + terms, X | copies | {"y": Y})
    notes = p.LinearRegression().fit(table.X, table.y).summary().notes
    assert [note.split(": ")[1].split(".")[0] for note in notes] == ([named] if named else [])


def test_a_local_summary():
    x = [i * i / 50 for i in range(9)]
    y = [math.exp(v) for v in x]
    model = p.LocalRegression(0.5).fit({"x": x}, y)
    summary = model.summary()
    weights = [math.exp(-((v - x[4]) ** 2) / 0.5) for v in x]
    median = (
        oracles.ridge([[v] for v in x], y, weights)[1] * statistics.stdev(x) / statistics.stdev(y)
    )
    assert summary.ranking == [("x", close(median))]
    assert (cells(summary, "x"), cells(summary, "bandwidth")[1]) == (["x", f"{median:.4g}"], "0.5")
    assert "y = a weighted least-squares fit" in str(summary)
    assert summary.notes == []


def test_a_chosen_bandwidth_is_in_the_datas_units_if_there_is_one_feature():
    model = p.LocalRegression().fit({"x": X["x"], "c": [1] * 8}, Y)
    summary = model.summary()
    assert summary.settings["bandwidth"] == close(model.bandwidth_ * statistics.pstdev(X["x"]))
    assert summary.notes[0].startswith("The bandwidth was chosen")
    assert cells(model.fit(X, Y).summary(), "bandwidth")[1] == f"{float(model.bandwidth_)}sd"


def test_a_local_summary_of_a_sample_speaks_for_all_the_rows(monkeypatch):
    monkeypatch.setattr(local_summary, "SCORED_PAIRS", 32)
    monkeypatch.setattr(local_summary, "FEWEST_SCORED", 2)
    summary = p.LocalRegression(1e6).fit([[0], [0], [1], [1]] * 2, [1, -1] * 4).summary()
    assert (summary.rss, summary.rmse) == close((8, 1))
    assert summary.notes == ["The scores are estimates, from 4 seeded rows."]
