"""Files that are easy to misread give the right fit, or a refusal whose advice works."""

import csv
import json
import re
import shlex
from datetime import date

import pytest
from support import DATA, ROOT, close, outside

import purereg as p
from purereg.cli.main import main

CASES = ROOT / "tests" / "cases"


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs a command line in a scratch folder. Text with a line break becomes a file."""
    monkeypatch.chdir(tmp_path)

    def call(command, file, options="", code=0):
        if "\n" in str(file):
            (tmp_path / "rows.csv").write_text(file, encoding="utf-8")
            file = "rows.csv"
        elif isinstance(file, str):
            file = outside(file) if "/" in file else CASES / file
        assert main([*command.split(), str(file), *shlex.split(options)]) == code
        return capsys.readouterr()

    return call


def fit(cli, file, options=""):
    result = json.loads(cli("fit", file, options + " --json").out)
    return result | result["coefficients"]


def predict(cli, file, options=""):
    return list(csv.reader(cli("predict model.json", file, options).out.splitlines()))


def read(tmp_path, text, **options):
    (tmp_path / "rows.csv").write_text(text, encoding="utf-8")
    return p.read_table(tmp_path / "rows.csv", **options)


DAYS = " (days since 1970)"
# The figures are from R or statsmodels.
FITS = [
    ("year_header.csv", "--header yes", {"rows": 5, "2000": 0.510057, "2010": 0.713747}),
    ("real/airquality.csv", "--target Ozone", {"Month": -3.039957}),
    ("real/Auto.csv", "--target mpg", {"rows": 392, "r_squared": 0.821478}),
    ("real/GLB.csv", "--target J-D --features Year", {"rows": 137, "rows_left_out": 1}),
    ("real/airline-passengers.csv", "--features Month", {"rows": 144}),
    ("stars.csv", "", {"Year": 0.052}),
    ("year_month.csv", "--features month", {"month" + DAYS: 0.153760}),
    ("compact_date.csv", "--features date,size", {"date" + DAYS: 0.0864662}),
    ("dmy.csv", "--features day", {"day" + DAYS: -0.0628571}),
    ("clock.csv", "--features clock", {"clock (seconds since midnight)": -0.0346667}),
    ("logger.dat", "--features Temp --skip 1,3,4", {"intercept": 113.839, "Temp": -2.88761}),
    ("logger.dat", "--features Temp --skip 1 --skip 3-4", {"Temp": -2.88761}),
]


@pytest.mark.parametrize(("file", "options", "expected"), FITS)
def test_fits(cli, file, options, expected):
    result = fit(cli, file, options)
    assert {key: result[key] for key in expected} == close(expected, 5e-6)


LINE = "1,3\n2,5\n3,7\n4,9\n"
SWAPPABLE = "d,y\n01/02/2024,1\n01/03/2024,2\n01/05/2024,4\n"
# A file, options, each remedy that the message must offer, and the rows that it then fits.
ADVICE = [
    ("year_header.csv", "", {"--header yes": 5, "--header no": 6}),
    ("name,2020\na,1\nb,2\na,4\n", "", {"--header yes": 3}),
    ("k,2020,2010\na,1,5\nb,2,4\nc,4,4\n", "", {"--header yes": 3}),
    ("sample,450,520\na,470,530\nb,400,610\nc,480,500\n", "", {"--header yes": 3}),
    ("sentinel.csv", "", {"--missing=-999": 6, "--missing=none": 8}),
    ("x;y\n1;2,5\n2;-99,90\n3;4\n4;7\n", "", {"--missing=-99.9": 3}),
    ("x,y\n9999.0,3\n" + LINE, "--exact", {"--missing=9999": 4}),
    ("x,y\n1,50000\n2,-999\n3,900000\n4,700000\n", "", {"--missing=-999": 3}),
    ("x,y\n" + LINE + "5,n.d.\n", "", {"--missing n.d.": 4, "--skip 6": 4}),
    ("x,y\nerr,1\n" + LINE * 2, "", {"--categorical x": 9, "--missing err": 8}),
    ("logger.dat", "--features Temp", {"--skip 3-4": 4}),
    ("Site,North\nx,y\n" + LINE, "", {"--skip 2": 4}),
    ("Site,North\nkind,kg\na,1\nb,2\na,4\n", "", {"--skip 2": 3}),
    ("hash_ids.csv", "", {"--skip none": 7}),
    ("x,y\n#0,1\n" + LINE, "", {"--skip 2": 4}),
    ("#1,1,2\nA2,2,1\nA3,3,5\nA4,4,4\n", "--header no", {"--skip none": 4, "--skip 1": 3}),
    ('x,y\n1,"2"5\n' + LINE, "", {"--skip 2": 4}),
    ('x,y\n1,"25\n' + LINE, "", {"--skip 2": 4}),
    ("x,y\n1,2,3\n" + LINE, "", {"--skip 2": 4}),
    ("sparse.csv", "", {"--exclude pool": 4}),
    ("a,lot area,y\n1,,2\n2,,1\n3,7,5\n4,,4\n", "", {"--exclude 'lot area'": 4}),
    (SWAPPABLE, "--features d", {"--date-format %d/%m/%Y": 3, "--date-format %m/%d/%Y": 3}),
    ("k,y\na,1\nA,2\nb,4\na,2\nb,5\n", "", {"--categorical k": 5, "--skip 3": 4}),
    ("n,x,y\nA,1,2\nTotal,3,6\nB,2,4\nC,4,5\n", "", {"--skip 3": 3}),
]


@pytest.mark.parametrize(("file", "options", "remedies"), ADVICE)
def test_following_the_advice_works(cli, file, options, remedies):
    message = cli("fit", file, options, code=1).err
    for remedy, rows in remedies.items():
        assert re.search(re.escape(remedy) + r"[\s.,]", message)
        assert fit(cli, file, f"{options} {remedy}")["rows"] == rows


def test_the_slope_without_the_missing_value_code(cli):
    assert fit(cli, "sentinel.csv", "--missing=-999")["hour"] == close(0.998, 5e-4)


@pytest.mark.parametrize("values", ["95,97,99,96", "1,2,3,9", "-150,-99,20,4", "5,700,999,40"])
def test_nines_among_their_like_are_values(tmp_path, values):
    rows = "".join(f"{i},{value}\n" for i, value in enumerate(values.split(",")))
    assert read(tmp_path, "x,y\n" + rows).y == list(map(float, values.split(",")))


@pytest.mark.parametrize("name", ["id", "Index", "Unnamed: 0", "rownames", "PassengerId", "No."])
def test_row_labels_are_left_out_unless_asked_for(tmp_path, name):
    text = f"day,{name},y\n1,7,2\n2,8,1\n3,9,4\n"
    assert read(tmp_path, text).names == ["day"]
    assert read(tmp_path, text, features=["day", name]).names == ["day", name]
    must_count = name in ("Index", "No.")
    assert read(tmp_path, text + "4,12,1\n").names == (["day", name] if must_count else ["day"])
    with pytest.raises(p.DataError, match="--target"):
        read(tmp_path, f"x,y,{name}\n1,2,1\n2,1,2\n")


@pytest.mark.parametrize(
    ("cell", "pattern", "hours"),
    [
        ("2024/3/15", None, 0),
        ("20240315", None, 0),
        ("15.03.2024", None, 0),
        ("3/15/2024 6:00 PM", None, 18),
        ("15-Mar-2024 06:00:00.000", None, 6),
        ('"March 15, 2024"', None, 0),
        ("20240315T060000Z", None, 6),
        ("2024-03-15T08:00:00+0200", None, 6),
        ("2024-03-15 06:00:00 UTC", None, 6),
        ("15/03/24 12:00", "%d/%m/%y", 12),
        ("240315", "%y%m%d", 0),
        ("Fri 15 Mar 2024", "%a %d %b %Y", 0),
    ],
)
def test_dates(tmp_path, cell, pattern, hours):
    table = read(tmp_path, f"d,x,y\n{cell},1211,2\n", features="d,x", date_format=pattern)
    assert table.names == ["d" + DAYS, "x"]
    assert list(table.X) == [((date(2024, 3, 15) - date(1970, 1, 1)).days + hours / 24, 1211)]


@pytest.mark.parametrize("cell", ["2024-04", "04/2024", "April 2024", "2024Q2", "2024 Q2"])
def test_a_month_or_a_quarter_is_its_first_day(tmp_path, cell):
    table = read(tmp_path, f"d,y\n{cell},2\n", features="d")
    assert list(table.X) == [((date(2024, 4, 1) - date(1970, 1, 1)).days,)]


@pytest.mark.parametrize("pattern", ["%m/%d/%Y", "%Q", "%d%d", "%"])
def test_a_date_format_that_does_not_fit_is_refused(cli, pattern):
    assert "--date-format" in cli("fit", "dmy.csv", f"--features 1 --date-format {pattern}", 1).err


def test_a_hash_starts_a_comment_unless_it_is_quoted(cli, tmp_path):
    assert read(tmp_path, 'n,x,y\n"#1",1,2\n# 5" pipe\nb,2,3\nc,3,5\n').y == [2, 3, 5]
    text = "x,y\n1,3\n# 9,9\n2,5\n3,7\n"
    assert fit(cli, text, "--save model.json")["rows"] == 3
    assert [row[-1] for row in predict(cli, text)[1:]] == ["3.0", "5.0", "7.0"]


def test_skipped_lines_are_passed_over_anywhere(tmp_path):
    text = "y;z\nx,y\n" + "".join(f"{i},{i}\n" for i in range(3, 20_001)) + 'the "end\n'
    table = read(tmp_path, text, skip=[1, "5-19998", "20001-"])
    assert (table.y, table.skipped) == ([3, 4, 19_999, 20_000], 0)


def test_parts_of_a_table_keep_their_names():
    table = p.read_table(DATA / "abalone.csv")
    for X, y in (table.X[:200], table.y[:200]), (table.X[:9] + table.X[50:], table.y[41:].copy()):
        model = p.LinearRegression().fit(X, y)
        assert (model.feature_names_in_, model.summary().target) == (table.names, "rings")


def test_a_model_remembers_how_its_file_was_read(cli):
    text = "d,x,y\n01/01/1970,0.1,0.3\n13/01/1970,0.1,12.3\n02/01/1970,0.2,1.6\n03/01/1970,-9,2\n"
    result = fit(cli, text, "--features d,x --missing=-9 --exact --save model.json")
    assert result["coefficients"] == {"d" + DAYS: 1, "x": 3}
    rows = predict(cli, "d,x\n01/02/1970,0\n01/01/1970,-9.0\n")
    assert (float(rows[1][-1]), rows[2][-1]) == (close(31, 1e-14), "")
    rows = predict(cli, "d,x\n01/02/1970,0\n", "--date-format %m/%d/%Y")
    assert float(rows[1][-1]) == close(1, 1e-14)


def test_predict_reads_decimals_as_the_fit_did(cli):
    fit(cli, "x,y\n1000000000.1,1\n1000000000.2,2\n1000000000.4,4\n", "--exact --save model.json")
    assert float(predict(cli, "x\n1000000000.3\n")[1][-1]) == close(3, 1e-14)


def test_predict_judges_nines_by_the_training_range(cli):
    fit(cli, "x,y\n0,0\n100,200\n150,300\n", "--save model.json")
    assert predict(cli, "x\n1\n2\n99\n")[3] == ["99", "198.0"]
    assert "--missing=9999 " in cli("predict model.json", "x\n9999\n", code=1).err
    assert predict(cli, "x\n9999\n", "--missing=9999")[1] == ["9999", ""]


def test_predict_returns_cells_as_they_came(cli):
    fit(cli, "x,y\n" + LINE, "--save model.json")
    given = list(csv.reader((CASES / "unused_cells.csv").read_text().splitlines()))
    assert [row[:-1] for row in predict(cli, "unused_cells.csv")] == given
    assert predict(cli, ",n,x\n0,e\u0301,1\n") == [
        ["", "n", "x", "predicted_y"],
        ["0", "e\u0301", "1", "3.0"],
    ]
    assert predict(cli, "unused_cells.csv", "--exclude phone,items,y")[1] == ["1.5", "4.0"]


def test_weighted_prediction_intervals(cli, tmp_path):
    interval, expected = "--interval prediction", close([1.817284, 2.212529], 5e-7)
    fit(cli, "weighted.csv", "--weights w --save model.json")
    assert list(map(float, predict(cli, "weighted_new.csv", interval)[1][-2:])) == expected
    assert "--weights 'w'" in cli("predict model.json", "conc\n1\n", interval, code=1).err
    rows = predict(cli, "conc,v\n1,1000\n1,\n1,0\n", interval + " --weights v")[1:]
    assert list(map(float, rows[0][-2:])) == expected
    assert [row[2:] for row in rows[1:]] == [[rows[0][2], "", ""]] * 2
    assert len(predict(cli, "conc\n1\n", "--interval confidence")[1]) == 4

    table = p.read_table(CASES / "weighted.csv", weights="w")
    model = p.LinearRegression().fit([{"conc": x} for (x,) in table.X], table.y, table.weights)
    (tmp_path / "model.json").write_text(p.dumps(model))
    assert "--weights COLUMN" in cli("predict model.json", "weighted_new.csv", interval, 1).err
    row = predict(cli, "weighted_new.csv", interval + " --weights w")[1]
    assert list(map(float, row[-2:])) == expected


@pytest.mark.parametrize(
    "command",
    ["explain", "compare --cv 2", "fit --report page.html"]
    + [
        f"fit --save model.json --model {name}" for name in ("ridge", "lasso", "stagewise", "local")
    ],
)
def test_every_command_takes_the_reading_options(cli, command):
    rows = "".join(f"{i / 10},0{i % 3 + 1}/01/2024,{i * i / 10}\n" for i in range(12))
    clean = cli(command, "x,z,y\n" + rows, "--features x --exact").out
    options = "--exclude z --skip 1 --missing gone --exact --date-format %d/%m/%Y"
    printed = cli(command, "a,b,c\nx,z,y\n" + rows + "gone,01/01/2024,2\n", options).out
    assert printed.replace("Rows left out for missing values: 1.", "").split() == clean.split()
