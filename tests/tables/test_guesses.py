"""Each guess about a file keeps to its bounds: it reads clean files, and picks no side."""

import csv
import random

import pytest
from advice import offers, read
from support import close

from purereg import DataError, LinearRegression, dumps
from purereg.cli.main import main


def coefficients(table):
    model = LinearRegression().fit(table.X, table.y)
    return [model.intercept_, *model.coef_]


def beside_numbers(name, cells):
    return f"{name},x,y\n" + "".join(f"{c},{i % 5},{i * i % 7}\n" for i, c in enumerate(cells))


def refusal(folder, text, **options):
    with pytest.raises(DataError) as caught:
        read(folder, text, **options)
    return str(caught.value)


@pytest.fixture
def predict(tmp_path, capsys):
    """The predictions for a file, or the message that refuses it."""

    def call(model, text):
        (tmp_path / "model.json").write_text(dumps(model))
        (tmp_path / "new.csv").write_text(text)
        code = main(["predict", str(tmp_path / "model.json"), str(tmp_path / "new.csv")])
        out, err = capsys.readouterr()
        return err if code else [float(row[-1]) for row in list(csv.reader(out.splitlines()))[1:]]

    return call


@pytest.mark.parametrize("name", ["x1", "X1", "x_1"])
def test_a_name_in_the_header_beats_a_made_up_one(tmp_path, name):
    text = f'"","{name}","y"\n"1",5,10\n"2",1,2\n"3",4,8\n"4",2,4\n'
    assert coefficients(read(tmp_path, text, formula="y ~ x1")) == [0, 2]
    assert read(tmp_path, text).names == [name]
    assert "x1" in refusal(tmp_path, text.replace(name, "x2"), formula="y ~ x1")


def test_other_made_up_names_give_way_too(tmp_path):
    assert read(tmp_path, "a,,X2,y\n1,2,3,4\n", features="x2").X == [(3,)]
    assert read(tmp_path, "a,a,a.2,y\n1,2,3,4\n", features="a.2").X == [(3,)]


@pytest.mark.parametrize(
    "text",
    [
        "Day,Number of cars\n01 Mar 2023,510\n02 Mar 2023,530\n03 Mar 2024,550\n",
        "Counts by day\nDay,Cars\n01 Mar 2023,510\n02 Mar 2023,530\n03 Mar 2024,550\n",
        "01 Mar 2023,510\n02 Mar 2023,530\n03 Mar 2024,550\n",
        "Flat and floor,Rent\n1 at 2023,510\n2 at 2023,530\n3 at 2024,550\n",
    ],
)
def test_commas_come_before_spaces(tmp_path, text):
    assert read(tmp_path, text, features=1).y == [510, 530, 550]


def test_spaces_still_part_numbers_with_decimal_commas(tmp_path):
    rows = "2024-03-01 a 1,5 2,5\n2024-03-02 b 2,5 4,5\n2024-03-03 a 4,5 1,5\n"
    for header in "", "d k x y\n", "Results of May, lab A, by Bo\nd k x y\n":
        assert read(tmp_path, header + rows).y == [2.5, 4.5, 1.5]


@pytest.mark.parametrize("labels", ["a b c", '"9.4" "9.5" "7"', "0 1 2", "1 2 3"])
@pytest.mark.parametrize("names", ["2545,2546,2547", "1940,1945,1950", "7.5,2,3"])
def test_an_empty_cell_above_labels_starts_a_header(tmp_path, labels, names):
    rows = zip(labels.split(), ["5100,5300,5200", "900,950,990", "70,90,80"])
    table = read(tmp_path, f",{names}\n" + "".join(f"{label},{row}\n" for label, row in rows))
    assert (",".join([*table.names, table.target]), table.y) == (names, [5200, 990, 80])


def test_a_first_row_with_a_gap_is_data(tmp_path):
    table = read(tmp_path, ",9,2\n1.5,3,4\n2.5,5,1\n")
    assert (table.names, table.skipped) == (["x1", "x2"], 1)


@pytest.mark.parametrize("separator", ", ")
def test_a_comment_with_numbers_may_be_the_header(tmp_path, separator):
    text = "# rooms,area,2021\n3,70,5\n4,95,8\n2,50,3\n".replace(",", separator)
    remedies = {"--header yes": "2021", "--header no": "x3"}
    for remedy, table in offers(tmp_path, text, remedies):
        assert (table.target, table.y) == (remedies[remedy], [5, 8, 3])


def test_a_padded_title_above_a_column_of_text(tmp_path):
    table = read(tmp_path, "Results,,\n# k,x,y\na,1,2\nb,2,5\na,4,3\n")
    assert (table.names, table.skipped) == (["k=b", "x"], 0)


def test_a_name_may_be_a_level_of_its_column(tmp_path):
    text = "y,grp,week\ny,a,0\nn,a,2\ny,b,4\nn,b,5\n"
    assert read(tmp_path, text).names == ["y=y", "grp=b"]


@pytest.mark.parametrize("end", ["", ","])
def test_the_upper_of_two_lines_becomes_the_header(tmp_path, end):
    text = "CH1,CH2,Start,Increment,\nVolt,Volt,-1e-3,1e-5\n"
    text += "0.1,2\n0.2,5\n0.4,6\n".replace("\n", end + "\n")
    for options in {"features": "CH1", "target": 2}, {"formula": "CH2 ~ CH1"}:
        ((_, table),) = offers(tmp_path, text, ["--skip 2"], **options)
        assert (table.names, table.target, table.y) == (["CH1"], "CH2", [2, 5, 6])


def test_one_column_never_serves_for_two(tmp_path, predict):
    text = "T,t,y\n1,2,5\n2,1,4\n3,5,13\n4,3,10\n"
    table = read(tmp_path, text)
    model = LinearRegression().fit(table.X, table.y)
    assert predict(model, "t,T\n1,10\n") == close([12], 1e-14)
    assert "no column named 't'" in predict(model, "T\n1\n")
    table = read(tmp_path, text, target="t", features="T")
    assert "no column named 'T'" in predict(LinearRegression().fit(table.X, table.y), "t\n1\n")


@pytest.mark.parametrize("weights", ["w", "1/w^2"])
def test_the_weights_never_serve_for_a_feature(tmp_path, predict, weights):
    table = read(tmp_path, "W,w,y\n1,5,2\n2,3,4\n3,8,6\n", features="W", weights=weights)
    model = LinearRegression().fit(table.X, table.y, table.weights)
    assert predict(model, "w,W\n1,5\n") == [10]
    assert "no column named 'W'" in predict(model, "w\n5\n")


def test_twins_may_differ_from_the_file_by_stray_spaces_alone(predict):
    model = LinearRegression().fit({" T": [1, 2, 3, 4], " t": [2, 1, 5, 3]}, [5, 4, 13, 10])
    assert predict(model, "t, T\n1,10\n") == close([12], 1e-14)
    assert "no column named ' t'" in predict(model, "T\n1\n")
    model = LinearRegression().fit({"x": [1, 2, 3, 4], " x": [2, 1, 5, 3]}, [5, 4, 13, 10])
    assert "no column named ' x'" in predict(model, "x\n1\n")


def test_row_labels_stand_in_for_no_feature(predict):
    model = LinearRegression().fit({"x1": [1, 2, 4], "age": [5, 3, 4]}, [1, 2, 3])
    assert "no column named 'x1'" in predict(model, ",age\n1,5\n2,6\n")


@pytest.mark.parametrize("words", ["TRUE FALSE", "True False", "true false"])
def test_a_model_of_booleans_reads_them_as_words(predict, words):
    model = LinearRegression().fit({"b": [True, False, True], "x": [1, 2, 3]}, [11, 2, 13])
    assert predict(model, "b,x\n{},5\n{},7\n".format(*words.split())) == close([15, 7], 1e-14)


def test_a_row_to_predict_is_never_totals(predict):
    model = LinearRegression().fit({"x": [1, 2]}, [2, 4])
    for label in "Average", "Mean", "Total":
        assert predict(model, f"name,x\nLow,1\nHigh,4\n{label},2.5\n") == [2, 8, 5]


@pytest.mark.parametrize(("a", "b", "gap"), [["a", "b", "NA"], ["1", "2", "."], ["1", "2", "-"]])
def test_a_gap_is_no_level_of_a_factor(tmp_path, a, b, gap):
    text = f"g,x,y\n{a},1,1\n{b},3,2\n{gap},2,3\n{b},7,4\n{a},4,4\n{gap},5,4\n{a},3,3\n"
    table = read(tmp_path, text, formula="y ~ x + factor(g)")
    assert (len(table.y), coefficients(table)[1]) == (5, close(13 / 19, 1e-14))  # R: 0.684


def test_marks_among_words(tmp_path):
    table = read(tmp_path, beside_numbers("k", ["yes", "no", "?"] * 3))
    assert (table.categories, table.skipped) == ({"k": ["no", "yes"]}, 3)
    remedies = {"--missing=-": 2, "--categorical k": 3}
    for remedy, table in offers(tmp_path, beside_numbers("k", ["yes", "no", "-"] * 3), remedies):
        assert len(table.categories["k"]) == remedies[remedy]
    assert read(tmp_path, beside_numbers("k", "+-+-")).categories == {"k": ["+", "-"]}


TOTALS = [
    ("k,x,y\nN,1,2\nN,2,3\nN Total,3,5\nS,4,1\nS,5,7\nS Total,9,8\nGrand Total,12,13\n", "4,7"),
    ("r,k,x,y\nN,a,1,2\nN,b,2,3\nN,Total,3,5\nS,a,4,1\nS,b,5,7\nS,Total,9,8\n", "4,7"),
    ("k,x,y\na,1,2\nb,2,3\nc,4,1\nd,5,7\nAll,3,3.25\n", "6"),
    ("k,x,y\na,1,2\nb,2,3\na,4,1\nb,5,7\nAverage,3,3.25\n", "6"),
    ("k,x,y\na,1,2\nb,2,3\na,4,1\nb,5,7\nMin,1,1\nMax,5,7\n", "6-7"),
    (",x,y\n1,1,2\n2,2,3\n3,4,1\n4,5,7\nAll,3,3.25\n", "6"),
]


@pytest.mark.parametrize(("text", "lines"), TOTALS)
def test_labelled_totals_are_refused(tmp_path, text, lines):
    ((_, table),) = offers(tmp_path, text, [f"--skip {lines}"])
    assert table.y == [2, 3, 1, 7]


@pytest.mark.parametrize("labels", ["ND NE SD", "poor average good poor good", "Max Al Bo"])
def test_such_a_word_may_name_a_row(tmp_path, labels):
    assert len(read(tmp_path, beside_numbers("k", labels.split())).y) == len(labels.split())


@pytest.mark.parametrize("name", ["NO2", "NO", "smoker_no", "index", "ID50", "rows", "Lipid"])
def test_a_name_alone_makes_no_row_labels(tmp_path, name):
    assert read(tmp_path, beside_numbers(name, [40, 35, 51, 60])).names == [name, "x"]


def test_a_count_that_starts_again_is_a_position(tmp_path):
    assert read(tmp_path, beside_numbers("row", [*range(1, 9)] * 2)).names == ["row", "x"]


@pytest.mark.parametrize("lost", range(6))
def test_pairs_are_categories_though_some_have_lost_a_row(tmp_path, lost):
    subjects = [f"s{i}" for i in range(12)] * 2
    assert len(read(tmp_path, beside_numbers("subj", subjects[lost:])).categories["subj"]) == 12


@pytest.mark.parametrize("options", [{}, {"formula": "y ~ season"}])
def test_seasons_may_be_months(tmp_path, options):
    seasons = ["2008-09", "2009-10", "2010-11"]
    remedies = ["--categorical season", "--date-format %Y-%m"]
    (_, levels), (_, dates) = offers(
        tmp_path, beside_numbers("season", seasons * 2), remedies, **options
    )
    assert (levels.categories, dates.categories) == ({"season": seasons}, {})
    seasons.append("2012-13")
    table = read(tmp_path, beside_numbers("season", seasons * 2), **options)
    assert table.categories == {"season": seasons}


@pytest.mark.parametrize("currency", ["Rs", "Rs. ", "₹", "USD ", "R$"])
def test_a_currency_is_no_name(tmp_path, currency):
    text = beside_numbers("price", [f"{currency}{i}00" for i in (13, 21, 8, 17)])
    assert f"'{currency.strip()}' stuck to it. Remove" in refusal(tmp_path, text)


@pytest.mark.parametrize("zone", ["+0100", "-0500"])
def test_a_time_zone_is_no_reading(tmp_path, zone):
    text = beside_numbers("t", [f"2024-01-0{i} 10:01:02 {zone}" for i in range(1, 5)])
    assert read(tmp_path, text, features="t").names == ["t (days since 1970)"]


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("code", ["9.9E+37", "+9.91000E+37", "-9.9e37"])
def test_an_overload_is_no_reading(tmp_path, code, exact):
    text = f"v,i\n1,1\n2,2\n3,{code}\n4,4\n5,5\n"
    ((_, table),) = offers(tmp_path, text, [f"--missing={float(code)}"], exact=exact)
    assert table.y == [1, 2, 4, 5]


def test_features_beside_a_formula_need_a_dot(tmp_path, capsys):
    text = "a,b,y\n1,5,2\n2,3,5\n4,4,6\n5,1,3\n7,2,9\n"
    assert "--features" in refusal(tmp_path, text, formula="y ~ a", features="b")
    assert read(tmp_path, text, formula="y ~ a + .", features="b").names == ["a", "b"]
    command = ["compare", str(tmp_path / "rows.csv"), "--features=b", "--formula=y ~ a", "--cv=2"]
    assert main([*command, "--formula=y ~ ."]) == 0
    assert main([*command, "--formula=y ~ b"]) == 1
    assert "--features" in capsys.readouterr().err


@pytest.mark.parametrize("levels", ["4 f r", "2bbl mpfi spdi", "100% enriched none"])
@pytest.mark.parametrize("run", [2, 150])
def test_a_column_of_mostly_words_is_text(tmp_path, levels, run):
    text = beside_numbers("k", [level for level in levels.split() for _ in range(run)])
    assert read(tmp_path, text).categories == {"k": levels.split()}


@pytest.mark.parametrize("odd", ["800", "Infinity"])
def test_a_name_may_be_a_number(tmp_path, odd):
    text = beside_numbers("k", ["Alto", odd, "Swift", "Zen"])
    assert read(tmp_path, text).names == ["x"]
    assert odd in read(tmp_path, text, features="k").categories["k"]


TICKETS = [f"A/5 {i}" if i % 4 == 0 else 3000 + i for i in range(301)]
FIRST_ADVICE = [
    (["placebo", "10mg", "20mg"] * 3, "--categorical"),
    ([0, 1, 2, "3+"] * 3, "--categorical"),
    (["AA", "Aa", "aa"] * 3, "--categorical"),
    ([*range(30), "29A"] * 2, "--categorical"),
    ([0, 1, 2, 0, 1, "3+", 1], "--categorical"),
    (TICKETS, "--exclude"),
    ([*range(30), "n.d.", "n.d."], "--missing"),
]


@pytest.mark.parametrize(("cells", "option"), FIRST_ADVICE)
def test_the_likeliest_remedy_comes_first(tmp_path, cells, option):
    message = refusal(tmp_path, beside_numbers("k", cells))
    assert message[message.index("--") :].startswith(option)


def test_no_advice_skips_most_of_the_rows(tmp_path):
    assert "--skip" not in refusal(tmp_path, beside_numbers("k", [1, 2, 3, *["high"] * 9]))


def clean_column(rng, count):
    """A column's cells, of a kind that real tables have."""
    scale = 10 ** rng.randint(0, 5)
    levels = rng.sample(["north", "south", "low", "high", "none", "other", "B12", "type 2"], 3)
    cell = rng.choice(
        [
            lambda: round(rng.gauss(0, scale), rng.randint(0, 3)),
            lambda: round(rng.gauss(2 * scale, scale)),  # profits, with a few losses
            lambda: round(rng.expovariate(1 / scale), 1),
            lambda: rng.choice([-100, 0, 100, 200]),
            lambda: rng.randint(1990, 2025),
            lambda: rng.randrange(2),
            lambda: rng.choice(levels),
        ]
    )
    return [cell() for _ in range(count)]


def clean_table(rng):
    count = rng.choice([8, 12, 30, 100])
    columns = [clean_column(rng, count) for _ in range(rng.randint(0, 4))]
    columns += [[round(rng.gauss(200, 100), 1) for _ in range(count)] for _ in "xy"]
    rows = [[f"c{j}" for j in range(len(columns))], *zip(*columns)]
    separator = rng.choice(",;\t")
    return "".join(separator.join(map(str, row)) + "\n" for row in rows), columns[-1]


def test_clean_tables_are_read(tmp_path):
    rng = random.Random(1)
    for _ in range(200):
        text, y = clean_table(rng)
        assert read(tmp_path, text).y == y


@pytest.mark.parametrize("form", ["Total {}", "Total ({})", "Total for {}", "{} Sum", "{} Average"])
def test_a_subtotal_is_known_by_its_group(tmp_path, form):
    text = f"region,x,y\nN,1,2\nN,2,5\n{form.format('N')},3,7\n"
    text += f"S,4,7\nS,6,13\n{form.format('S')},10,20\nGrand Average,3.25,6.75\n"
    assert "Pass --skip 4,7-8 if so" in refusal(tmp_path, text)
    assert read(tmp_path, text, skip="4,7-8").y == [2, 5, 7, 13]


def test_a_label_that_names_no_group_is_data(tmp_path):
    grades = ["Recall", "Above Average", "Total Recall", "Below Average"] * 2
    assert len(read(tmp_path, beside_numbers("grade", grades)).y) == 8


@pytest.mark.parametrize("names", ["4000,3998,3996", "650,450,550"])
@pytest.mark.parametrize("label", ["", "a,"])
def test_numbers_that_dwarf_the_rows_may_be_names_in_any_order(tmp_path, names, label):
    rows = [label + row for row in ("98.1,97,99", "96,98.2,95", "91,90,97.5", "93,99,92")]
    text = "\n".join([(label and "sample,") + names, *rows])
    assert "--header yes" in refusal(tmp_path, text)
    assert read(tmp_path, text, header=True).y == [99, 95, 97.5, 92]


@pytest.mark.parametrize("unit", ["m2", "m/s", "kg/m3"])
def test_any_text_after_three_numbers_is_a_unit(tmp_path, unit):
    text = beside_numbers("size", [f"{size} {unit}" for size in (1, 2, 5, 1, 2, 5)])
    assert f"'{unit}' stuck to it" in refusal(tmp_path, text)


@pytest.mark.parametrize("sign", ["#DIV/0!", "#NAME?", "\\N", "NaT", "n.a.", "na"])
def test_a_sign_for_no_value_is_no_level(tmp_path, sign):
    text = beside_numbers("answer", ["yes", "no", sign] * 3)
    assert "stand for no value" in refusal(tmp_path, text)
    assert read(tmp_path, text, missing=sign).categories == {"answer": ["no", "yes"]}


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize(
    "codes", ["9.99999e+37", "-3.4028234663852886e+38", "1e+99", "-9.9e+37,9.9e+37,9.91e+37"]
)
def test_one_refusal_names_every_huge_code(tmp_path, codes, exact):
    text = beside_numbers("volts", ["0.1", "0.4", *codes.split(","), "0.2", "0.7"])
    assert f"--missing={codes} if" in refusal(tmp_path, text, exact=exact)
    assert len(read(tmp_path, text, missing=codes, exact=exact).y) == 4


@pytest.mark.parametrize("count", [4, 50])
@pytest.mark.parametrize("first", ["0", "6e24", "9.9e37"])
def test_huge_numbers_among_their_like_are_values(tmp_path, first, count):
    masses = [first, *(f"{i}e36" for i in range(1, count))]
    assert len(read(tmp_path, beside_numbers("mass", masses)).y) == count


def test_a_model_that_knows_the_header_s_x1_by_a_later_name(predict):
    """Before the row labels were Unnamed: 0, they were x1, and a real x1 had to give way."""
    text = '"","x1","y"\n"1",5,10\n"2",1,2\n'
    alone = LinearRegression().fit({"x1.2": [1, 2, 3]}, [2, 4, 6])
    assert predict(alone, text) == [10, 2]
    both = LinearRegression().fit({"x1": [1, 0, 0], "x1.2": [0, 1, 0]}, [100, 2, 0])
    assert predict(both, text) == [110, 202]
    assert "no column named 'x1.2'" in predict(alone, "day,x1\n1,5\n")
