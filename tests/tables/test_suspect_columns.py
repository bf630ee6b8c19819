"""Numbers that are no measurements, and columns whose role the file leaves open."""

import random
import re

import pytest
from advice import offers, read
from support import ROOT, close

from purereg import DataError, LinearRegression
from purereg.models.data.columns import NumberColumn
from purereg.tables import body
from purereg.tables.new_rows import open_for_prediction

CASES = ROOT / "tests" / "cases"


def slope(table):
    (value,) = LinearRegression().fit(table.X, table.y, table.weights).coef_
    return value


def column(values):
    return "x,y\n" + "".join(f"{i},{value}\n" for i, value in enumerate(values))


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(body, "LINES_PER_BLOCK", 8)
    monkeypatch.setattr(body, "SMALL_FILE", 50)


# The slopes are from R.
SLOPES = [
    ("code_200.csv", {}, "--missing=-200", 0.10346768),
    ("total.csv", {}, "--skip 8", 1.9657143),
    ("with_sd.csv", {"weights": "1/sd^2"}, "--exclude sd", 1.9578857),
    ("with_sd.csv", {"weights": "1/sd^2", "target": "y"}, "--exclude sd", 1.9578857),
    ("with_sd.csv", {"weights": "1/sd^2", "features": "x"}, "--exclude sd", 1.9578857),
]


@pytest.mark.parametrize(("name", "options", "remedy", "expected"), SLOPES)
def test_the_remedy_gives_the_right_slope(tmp_path, name, options, remedy, expected):
    ((_, table),) = offers(tmp_path, CASES / name, [remedy], **options)
    assert slope(table) == close(expected, 5e-8)


@pytest.mark.parametrize("seed", range(30))
def test_a_code_is_found_wherever_it_stands(tmp_path, small_blocks, seed):
    rng = random.Random(seed)
    code = rng.choice([9999, 999.9, -99, -200, -888, -127, -32768, -273.15, 9.9e37, 9.91e37])
    good = [round(rng.uniform(1, 30), 2) for _ in range(rng.randint(5, 40))]
    start = rng.choice([0, len(good), rng.randrange(len(good))])
    values = (
        good[:start] + [code] * rng.choice([1 if "9" in str(code) else 2, 3, 24]) + good[start:]
    )
    remedies = {f"--missing={code}": good, "--missing=none": values}
    for remedy, table in offers(tmp_path, column(values), remedies):
        assert table.y == remedies[remedy]


def test_far_is_beyond_twice_the_range(tmp_path):
    assert read(tmp_path, column([0, 33, 99, 20])).y == [0, 33, 99, 20]
    ((_, table),) = offers(tmp_path, column([0, 32, 99, 20]), ["--missing=99"])
    assert table.y == [0, 32, 20]


def test_a_long_run_of_codes_after_good_rows(tmp_path):
    text = column([2 * i % 700 for i in range(4096)] + [9999] * 2048)
    ((_, table),) = offers(tmp_path, text, ["--missing=9999"])
    assert (len(table.y), table.skipped) == (4096, 2048)


def test_one_message_names_the_codes_of_every_column(tmp_path):
    text = "x,y\n1,2\n-200,3\n3,9999\n4,6\n5,5\n-200,4\n"
    ((_, table),) = offers(tmp_path, text, ["--missing=9999,-200"])
    assert table.y == [2, 6, 5]


@pytest.mark.parametrize(
    "values",
    [
        [1, 2, 3, 99, 2, 1, 3, 2, *range(20, 200, 7)],  # far only from its neighbours
        [-200, *range(10, 400, 17), -35],  # a later value is negative too
        [-200, *range(10, 400, 17), -300],
        [500, 320, -127.35, 810, 40],  # a lone loss
        [5, 7, -20, 6, 8],
        [52, 61, -200, 47, 55],  # far, but only once
        [-100, -100, 0, 0, 100, 100, 200, 200],  # repeated, but not far
    ],
)
def test_values_that_the_whole_column_vouches_for(tmp_path, small_blocks, values):
    assert read(tmp_path, column(values)).y == values


@pytest.mark.parametrize("seed", range(20))
def test_a_row_of_totals_is_refused(tmp_path, seed):
    rng = random.Random(seed)
    rows = [[round(rng.uniform(1, 50), 2) for _ in range(3)] for _ in range(rng.randint(3, 30))]
    totals = [round(sum(cells), 2) for cells in zip(*rows)]
    labels = [f"{rng.choice('ab')}{i}" for i in range(len(rows))] + [rng.choice(["", "All"])]
    lines = [",".join(map(str, [label, *row])) for label, row in zip(labels, [*rows, totals])]
    options = rng.choice([{}, {"formula": "log(y) ~ x"}, {"exact": True}, {"weights": "z"}])
    remedies = {f"--skip {len(rows) + 2}": len(rows), "--skip none": len(rows) + 1}
    for remedy, table in offers(tmp_path, "\n".join(["n,x,z,y", *lines]), remedies, **options):
        assert table.lines == list(range(2, 2 + remedies[remedy]))


@pytest.mark.parametrize("values", [[0, 2, 4, 6], [1, 3, 4, 8], [2**i for i in range(25)]])
def test_a_sum_by_chance_is_data(tmp_path, values):
    assert read(tmp_path, column(values)).y == values


def test_labelled_totals_among_the_rows(tmp_path):
    text = "n,x,y\nA,1,2\nB,2,5\nSubtotal,3,7\nC,4,9\nD,5,8\nSubtotal,9,17\nE,1,1\n"
    remedies = {"--skip 4,7": [2, 5, 9, 8, 1], "--skip none": [2, 5, 7, 9, 8, 17, 1]}
    for remedy, table in offers(tmp_path, text, remedies):
        assert table.y == remedies[remedy]


def test_a_label_may_repeat(tmp_path):
    assert slope(read(tmp_path, CASES / "repeated_id.csv")) == close(3.04647092, 5e-9)
    for name, labels in ("subject_id", "111222333444"), ("No.", "162738495124"):
        text = f"{name},x,y\n" + "".join(f"{k},{i},{i % 5}\n" for i, k in enumerate(labels))
        is_label = name == "subject_id"  # nine numbers among twelve may be a count
        assert read(tmp_path, text).names == (["x"] if is_label else [name, "x"])


@pytest.mark.parametrize("features", ["month", None])
def test_a_date_format_must_fit_some_cell(tmp_path, features):
    with pytest.raises(DataError, match="--date-format %y-%m fits no cell"):
        read(tmp_path, CASES / "short_months.csv", features=features, date_format="%y-%m")


def test_a_date_format_that_fits_only_some_cells(tmp_path):
    text = "month,y\n9-11,1\n9-12,3\n10-01,4\n"
    with pytest.raises(DataError, match="line 2, column month: '9-11' is not a date"):
        read(tmp_path, text, features="month", date_format="%y-%m")


@pytest.mark.parametrize(("name", "text"), [("units.txt", "'C'"), ("serial.txt", "->'")])
def test_text_stuck_to_numbers_is_named(tmp_path, name, text):
    with pytest.raises(DataError, match=f"{text} stuck to it"):
        read(tmp_path, CASES / name)


@pytest.mark.parametrize(
    ("form", "text"),
    [
        ("{}.5rpm", "rpm"),
        ("{}ppm", "ppm"),
        ("{} °C", "°C"),
        ("{}.5 deg C", "deg C"),
        ("{}.5 m2", "m2"),
        ("1.5e-{}A", "A"),
        ("[10:01:02] {}", "[10:01:02]"),
        ("10:01:02.345 → {}", "10:01:02.345 →"),
        ("{}%", "%"),
        ("€{}", "€"),
        ("T={}", "T="),
        ("Temp: {}", "Temp:"),
        ("10:01:02 {}", "10:01:02"),
        ("2024-03-15 10:01:02.345 {}", "2024-03-15 10:01:02.345"),
    ],
)
def test_numbers_with_text_are_neither_names_nor_dates(tmp_path, form, text):
    rows = "a,x,y\n" + "".join(f"{form.format(20 + i)},{i},{i % 3}\n" for i in range(6))
    with pytest.raises(DataError, match=f"line 2, column a: .* has '{re.escape(text)}' stuck"):
        read(tmp_path, rows)
    remedies = {"--exclude a": 1, "--categorical a": 6}
    for remedy, table in offers(tmp_path, rows, remedies):
        assert len(table.names) == remedies[remedy]


@pytest.mark.parametrize("levels", ["2wd 4wd", "<=50K >50K", "A+ A-", "v1.2 v1.3", "4th 5th 6th"])
def test_levels_may_have_digits(tmp_path, levels):
    text = "k,y\n" + "".join(f"{level},{i}\n" for i, level in enumerate(levels.split() * 3))
    assert read(tmp_path, text).categories == {"k": sorted(levels.split())}


@pytest.mark.parametrize("twin", ["north east", "North East.", "North  East", "Ｎｏｒｔｈ East"])
def test_the_rarer_spelling_of_a_level_is_blamed(tmp_path, twin):
    text = f"k,y\n{twin},1\nNorth East,2\nWest,4\nNorth East,3\nWest,7\n"
    remedies = {"--skip 2": 2, "--categorical k": 3}
    for remedy, table in offers(tmp_path, text, remedies):
        assert len(table.categories["k"]) == remedies[remedy]


@pytest.mark.parametrize("separator", ";\t|")
def test_a_point_that_may_group_thousands(tmp_path, separator):
    text = "x,y\n1,1.234\n2,870\n".replace(",", separator)
    remedies = {"--decimal .": [1.234, 870], "--decimal ,": [1234, 870]}
    for remedy, table in offers(tmp_path, text, remedies):
        assert table.y == remedies[remedy]


def test_a_last_column_of_text(tmp_path):
    text = "x,y,who\n1,2,Al\n2,5,Bo\n3,4,Cy\n"
    with pytest.raises(DataError, match=r"who holds categories.*--target"):
        read(tmp_path, text)
    table = read(tmp_path, text, target="y")
    assert (table.names, table.y) == (["x"], [2, 5, 4])


THREE = "x,z,y\n1,5,2\n2,3,5\n4,4,6\n"


@pytest.mark.parametrize(("name", "others"), [("x", "z y"), ("y", "x z")])
def test_columns_in_the_weights_take_no_role_by_default(tmp_path, name, others):
    ((_, table),) = offers(tmp_path, THREE, [f"--exclude {name}"], weights=f"1/{name}")
    assert [*table.names, table.target] == others.split()
    table = read(tmp_path, THREE, weights=f"1/{name}", target="y", features="x,z")
    assert (table.names, table.target) == (["x", "z"], "y")


def test_a_dot_does_not_take_in_the_weights(tmp_path):
    path = CASES / "with_sd.csv"
    with pytest.raises(DataError, match=r"sd may be there only for --weights.*subtract"):
        read(tmp_path, path, formula="y ~ .", weights="1/sd^2")
    table = read(tmp_path, path, formula="y ~ . - sd", weights="1/sd^2")
    assert slope(table) == close(1.9578857, 5e-8)
    assert set(read(tmp_path, path, formula="y ~ . + sd", weights="1/sd^2").names) == {"x", "sd"}


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("x,y\n1,2\n2,5\n4,6\n", {"weights": "1/x^2"}),
        ("x,y\n1,2\n2,5\n4,6\n", {"weights": "1/y"}),
        ("id,x,y\n1,1,2\n2,2,5\n3,4,6\n", {"weights": "1/x"}),
        (THREE, {"weights": "1/x", "exclude": "z"}),
        (THREE, {"weights": "1/z", "exclude": "z"}),
        (THREE, {"weights": "1/x", "features": "x"}),
        (THREE, {"weights": "1/y", "target": "y", "features": "x"}),
    ],
)
def test_roles_that_need_no_asking(tmp_path, text, options):
    table = read(tmp_path, text, **options)
    assert (table.names, table.y) == (["x"], [2, 5, 6])


MANY_LEVELS = "k,x,y\n" + "".join(f"k{i // 3},{i},{i % 7}\n" for i in range(1503))
OTHER_REFUSALS = [
    ("x,w,y\n1,1,2\n2,-1,3\n3,-2,4\n4,1,5\n", {"weights": "w"}, "--skip 3-4", [2, 5]),
    ("x;y\n1;2,5\n2;3,5\n", {"decimal": "."}, "--decimal ,", [2.5, 3.5]),
    ("x;y\n1;2,5\n2;3,5\n3;4.5\n", {}, "--skip 4", [2.5, 3.5]),
    ("k,y\na,1\nb,2\na,4\nb,3\n", {"encoding": "utf-16"}, "--encoding cp1252", [1, 2, 4, 3]),
    ("x,2020\n1,2\n3,5\n", {}, "--header yes", [2, 5]),
    ("x,y\n1,5,2\n3,4,7\n", {}, "--header no", [2, 7]),
    (MANY_LEVELS, {}, "--exclude k", [i % 7 for i in range(1503)]),
]


@pytest.mark.parametrize(("text", "options", "remedy", "y"), OTHER_REFUSALS, ids=range(7))
def test_other_advice_works(tmp_path, text, options, remedy, y):
    ((_, table),) = offers(tmp_path, text, [remedy], **options)
    assert table.y == y


def test_a_last_label_is_data_on_request(tmp_path):
    text = "k,y\ngood,1\npoor,2\ngood,4\npoor,3\ngood,5\nmean,7\n"
    assert read(tmp_path, text).y == [1, 2, 4, 3, 5]
    assert read(tmp_path, text, skip="none").y == [1, 2, 4, 3, 5, 7]


def test_one_column_with_decimal_commas(tmp_path):
    path = tmp_path / "new.csv"
    path.write_text("x\n1,5\n2,5\n")
    columns = [NumberColumn("x")]
    with pytest.raises(DataError, match="--decimal ,"), open_for_prediction(path, columns):
        pass
    with open_for_prediction(path, columns, decimal=",") as reader:
        assert [row for _, row, _ in next(reader.blocks())] == [(1.5,), (2.5,)]


@pytest.mark.parametrize("form", ["1{} Mar 2024", "1{}-Mar-2024", "202{}Q1", "{}:30 PM"])
def test_dates_that_end_alike_have_no_unit(tmp_path, form):
    text = "d,y\n" + "".join(f"{form.format(i)},{i % 3}\n" for i in range(1, 5))
    assert " since " in read(tmp_path, text, features="d").names[0]
