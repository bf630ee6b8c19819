"""From a formula's text to its terms, and the arithmetic inside them. No model is fitted here."""

import json
import math
from fractions import Fraction

import pytest

from purereg import DataError
from purereg.models.data.columns import NumberColumn
from purereg.models.formulas.expressions import (
    Call,
    evaluate,
    evaluate_or_none,
    solved_for_column,
    spelled,
)
from purereg.models.formulas.formula import Formula, code_terms
from purereg.models.formulas.parser import arithmetic, parse
from purereg.models.formulas.request import Request
from purereg.models.storage.formulas import read_formula, write_formula

OTHERS = ["x", "z", "w", "g", "h"]
NAMES = {name: name for name in [*OTHERS, "y"]}
INDICATORS = {"g": ["g=a", "g=b"], "h": ["h=p", "h=q"]}


def request(text):
    return Request(text, NAMES.get, list(NAMES))


def formula(text):
    return request(text).formula(NAMES, set(INDICATORS), OTHERS)


def expression(text):
    return arithmetic(parse(text, NAMES.get, list(NAMES)))


def design(text):
    """The names of the design's columns, with 1 for the intercept."""
    model = formula(text)
    _, names, terms = code_terms(model.terms, model.intercept, INDICATORS)
    columns = [{names[j] if p == 1 else f"{names[j]}^{p}" for j, p in term} for term in terms]
    return [{"1"}, *columns] if model.intercept else columns


# The columns of R 4.2's model.matrix, respelled from `gb` to `g=b`, and from I(x^2) to x^2.
R_COLUMNS = {
    "1": "1",
    "x * z - x": "1 z x:z",
    "x * z:w": "1 x z:w x:z:w",
    "x + (z - x)": "1 x z",
    "-z + x": "1 x",
    "+x": "1 x",
    "(x - 1) * z": "x z x:z",
    "x * (z + 0)": "x z x:z",
    "0 + x - 0": "1 x",
    "x - 1 + 1": "1 x",
    "0 + x - (z - 1)": "1 x",
    "x - (z + 1)": "x",
    "x / z": "1 x x:z",
    "(x + z) / w": "1 x z x:z:w",
    "x / (z + w)": "1 x x:z x:w",
    "(x + z) %in% (w + g)": "1 x:w:g=a x:w:g=b z:w:g=a z:w:g=b",
    "x * z %in% w": "1 x z:w x:z:w",
    "(x + z + w)^2": "1 x z w x:z x:w z:w",
    "(x + z + w)**3": "1 x z w x:z x:w z:w x:z:w",
    "(g + h - 1)^2": "g=a g=b h=q g=b:h=q",
    "(. - x - g - h)^2": "1 z w z:w",
    "g^2": "1 g=b",
    "x + x^2 + x:I(z^2 * x)": "1 x x^2 x^2:z^2",
    "x * g": "1 x g=b x:g=b",
    "x:g": "1 x:g=a x:g=b",
    "g / x": "1 g=b x:g=a x:g=b",
    "g:h": "1 g=a:h=p g=b:h=p g=a:h=q g=b:h=q",
    "h + g:h": "1 h=q h=p:g=b h=q:g=b",
    "x:z + x:g": "1 x:z x:g=b",
    "0 + x + g + h": "x g=a g=b h=q",
    "0 + x:w + x:g": "x:w x:g=a x:g=b",
    "0 + h:x + g:h": "h=p:x h=q:x h=p:g=b h=q:g=b",
    "0 + z:.": "z z:x z:w z:g=a z:g=b z:h=q",
    ". - y - g - h": "1 x z w",
}


@pytest.mark.parametrize("right", R_COLUMNS)
def test_the_design_has_the_columns_of_r(right):
    assert design("y ~ " + right) == [set(name.split(":")) for name in R_COLUMNS[right].split()]


def test_a_first_power_of_terms_changes_nothing():
    assert design("y ~ (x + z)^1") == design("y ~ x + z")


REFUSALS = [
    ("y ~ x + bb", "character 9: bb is not a column"),
    ("y ~ tan(x)", "character 5: tan is no function"),
    ("y ~ z + poly(x, 2)", "character 9: poly is no function of a formula. Write each power"),
    ("y ~ np.log(x)", "np.log is no function of a formula. Write log."),
    ("y ~ z + I(x > 10)", "character 11: x > 10 is a comparison. Add a column"),
    ("y ~ log(x, 2)", "log takes one argument. For a base, write log2"),
    ("y ~ C(x, Sum)", "C takes one argument. Remove"),
    ("y ~ __import__('os')", "__import__ is no function"),
    ("y ~ x +", "character 7: nothing follows +"),
    ("y ~ x z", "character 7: an operator is missing before z"),
    ("y ~ x | g", "| is no operator"),
    ("y ~ log()", "missing before )"),
    ("y ~ (x", "brackets do not match"),
    ("y ~ x)", "brackets do not match"),
    ("x + z", "a ~"),
    ("y ~ x ~ z", "a ~"),
    ("2 ~ x", "the target 2 has no column"),
    ("y ~ 0", "no term and no intercept"),
    ("y ~ x / 2", "2 is not a term. Put arithmetic on columns inside I(…), as in I(x / 2)"),
    ("y ~ 2", "as in I(x + 2)"),
    ("y ~ 2^3", "2^3 is not a term. Put arithmetic on columns inside I(…), as in I(x + 2)"),
    ("y ~ 1/x", "in 1/x, one side"),
    ("y ~ -x * z", "in -x * z, one side"),
    ("y ~ x:1", "in x:1, one side"),
    ("y ~ (x - 1)^2", "write I((x - 1)^2)"),
    ("y ~ (x + 1)^2", "write I((x + 1)^2)"),
    ("y ~ g * (g + (x - z)^3)^2", "write I((x - z)^3)"),
    ("y ~ (x + z)^1.5", "whole number"),
    ("y ~ (x + z)^0", "whole number"),
    ("y ~ y + x", "both sides"),
    ("y ~ log(g)", "g holds categories"),
    ("y ~ I(C(x))", "C(x) has no meaning"),
    ("y ~ factor(log(x))", "needs one column"),
    ("y ~ factor(x) + x:z", "both with and without factor"),
    ("y ~ x + z:factor(x)", "both with and without factor"),
    ("y ~ x:I(x)", "both with and without I"),
    ("y ~ x^30:z", "degree 30"),
    ("y ~ x:z:w:g:h:log(x):log(z)", "6 factors"),
    ("y ~ x:z:w:g:h:I(log(x) * log(z))", "6 factors"),
    ("y ~ (x + z + w + g + h + log(x) + log(z))^9", "6 factors"),
    ("y ~ " + "x + " * 2000 + "x", "5000 characters"),
    ("y ~ " + "x+" * 250 + "x", "250 operators"),
    ("y ~ " + "(" * 21 + "x" + ")" * 21, "20 brackets"),
    ("y ~ I(x * " + "1" * 401 + ")", "400 digits"),
    ("y ~ (" + "+".join(f"I(x^{i}.5)" for i in range(70)) + ")^2", "2000 terms"),
    (" ", "text"),
    (None, "text"),
]


@pytest.mark.parametrize(("text", "message"), REFUSALS, ids=lambda value: str(value)[:24])
def test_a_refusal_names_the_part_at_fault(text, message):
    with pytest.raises(DataError) as refusal:
        design(text)
    assert message in str(refusal.value)


def test_levels_count_toward_the_limit_on_terms():
    def terms(levels):
        indicators = {"g": [f"g={i}" for i in range(levels)], "h": [f"h={i}" for i in range(40)]}
        return code_terms([("x",), ("g", "h")], True, indicators)[2]

    assert len(terms(3)) == 121
    with pytest.raises(DataError, match="2000 terms"):
        terms(50)


@pytest.mark.parametrize("inside", ["+".join("x" * 250), "-" * 249 + "x", "x" + "^1" * 249, "x"])
def test_a_formula_at_the_limits_is_read_and_saved(inside):
    model = formula("y ~ " + "abs(" * 20 + inside + ")" * 20)
    saved = json.loads(json.dumps(write_formula(model)))
    assert read_formula(saved, [NumberColumn("x")]) == model


def test_a_request_tells_how_its_columns_are_used():
    asked = request("log(y) ~ z^2 + factor(w) + I(x * h) + g - g")
    assert asked.inputs == ["z", "w", "x", "h", "g"]
    assert asked.categorical == ["w"]
    assert asked.columns_used(OTHERS) == ["z", "w", "x", "h"]


def test_only_a_category_by_itself_keeps_its_columns_name():
    features = {"g": "g=True", "x": "x (in days)"}
    model = request("y ~ . + I(g * x)").formula(features, {"g"}, OTHERS)
    product = Call("*", ("g=True", "x (in days)"))
    assert model == Formula("y", [("x (in days)",), ("g",), (product,)], True)
    with pytest.raises(DataError, match="z has no values that vary"):
        request("y ~ x + z").formula(features, {"g"}, OTHERS)


@pytest.mark.parametrize(
    ("text", "value", "spelling"),
    [
        ("x - z - 1", 4, "(x-z)-1"),
        ("x + z + 1", 12, "x+z+1"),
        ("x / z * 3", 8, "(x/z)*3"),
        ("-z^2", -9, "-1*z^2"),
        ("2^z^2", 512, "2^(z^2)"),
        ("x^-1 * 2.5e-1", 1 / 32, "x^-1*(1/4)"),
        ("log2(x) + log10(1000)", 6, "log2(x)+log10(1000)"),
        ("abs(z - x) / 3", 5 / 3, "abs(z-x)/3"),
        ("x * 1e30 + z", 8 * 10**30 + 3, "(x*1e30)+z"),
    ],
)
def test_arithmetic(text, value, spelling):
    assert evaluate(expression(text), {"x": [8], "z": [Fraction(3)]}, [1], "line") == [value]
    assert spelled(expression(text)) == spelling


def test_boards_without_log2_and_log10(monkeypatch):
    monkeypatch.delattr(math, "log2")
    monkeypatch.delattr(math, "log10")
    assert evaluate_or_none(expression("log2(x) * log10(z)"), {"x": [8], "z": [100]}, 1) == [6]


@pytest.mark.parametrize("text", ["1/(x - 2)", "log(3 - 2*x)", "x * 1e308", "(1 - x)^0.5"])
def test_a_row_without_a_value(text):
    values = evaluate_or_none(expression(text), {"x": [1, 2, None]}, 3)
    assert [value is None for value in values] == [False, True, True]
    with pytest.raises(DataError, match=r"line 7: .* has no finite value for x = 2\."):
        evaluate(expression(text), {"x": [1, 2]}, [6, 7], "line")


@pytest.mark.parametrize(
    "text", ["log(y)", "log2(y)", "log10(y)", "sqrt(y)", "y^0.5", "y^-1", "1/y", "1000/y"]
)
def test_a_target_is_undone(text):
    targets = evaluate_or_none(expression(text), {"y": [0.3, 7]}, 2)
    undone = evaluate_or_none(solved_for_column(expression(text), "v"), {"v": targets}, 2)
    assert undone == pytest.approx([0.3, 7], rel=1e-14)


def test_what_is_not_undone():
    for text in ("y", "y/y", "y/2", "log(y + 1)", "x/y", "y^2"):
        assert solved_for_column(expression(text), "v") is None
    assert evaluate_or_none(solved_for_column(expression("sqrt(y)"), "v"), {"v": [-2]}, 1) == [0]
