"""The table is found below whatever an instrument writes first, or one message says how."""

import random

import pytest
from advice import offers, read
from support import ROOT, close, outside

from purereg import LinearRegression, read_table

CASES = ROOT / "tests" / "cases"
ROWS = "400,1.5\n401,1.25\n402,2.5\n403,3.5\n"
NIST = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley"]
NIST += [f"Wampler{i}" for i in range(1, 6)]
Y = [1.5, 1.25, 2.5, 3.5]


@pytest.mark.parametrize(
    ("name", "columns"),
    [("preamble.lvm", "In Out"), ("markers.txt", "x1 x2"), ("spare_name.lvm", "X_Value Volts")],
)
def test_instrument_files(name, columns):
    table = read_table(CASES / name)
    assert [*table.names, table.target] == columns.split()
    assert table.y == [1.0, 1.3, 1.5, 1.9, 2.1]
    assert table.notes


@pytest.mark.parametrize("name", NIST)
def test_nist_files(name):
    path = outside(f"nist/{name}.dat")
    lines = path.read_text().splitlines()[60:]  # each file says that its data starts on line 61
    expected = [tuple(map(float, line.split())) for line in lines if line.strip()]
    table = read_table(path, target="y")
    assert [(y, *row) for row, y in zip(table.X, table.y)] == expected


def preamble(rng, separator, width):
    lines = []
    for i in range(rng.choice([1, 3, 8, 150])):
        cells = rng.choice(
            [
                ["Bench Measurement"],
                [f"Setting{i}", str(rng.randrange(500))],
                ["Channels", "2", "", "", "", "", ""],
                [f"Date: 2024/05/{i % 20 + 10}"],
                ["***End_of_Header***"] + [""] * (width - 1),
                [">>>>>Begin<<<<<"],
                ["Operator", "lab", "run", "7"],
                ["# a remark"],
                [""],
            ]
        )
        lines.append(separator.join(cells))
    return lines


@pytest.mark.parametrize("seed", range(40))
def test_random_preambles(tmp_path, seed):
    rng = random.Random(seed)
    separator = rng.choice(",;\t")
    names = ["time", "volts", "amps", "load", "y"][-rng.randint(2, 5) :]
    count = rng.choice([3, 5, 40, 120])
    rows = [[round(rng.uniform(1, 90), 2) for _ in names] for _ in range(count)]
    lines = [*preamble(rng, separator, len(names)), separator.join(names)]
    lines += [separator.join(map(str, row)) for row in rows]
    table = read(tmp_path, "\n".join(lines))
    assert [*table.names, table.target] == names
    assert [[*row, y] for row, y in zip(table.X, table.y)] == rows


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Spectrum\nPoints,4,of,9\n" + ROWS, ["x1"]),
        ("Results,\n" + ROWS, ["x1"]),
        ("nm,y\n>>>Begin<<<\n" + ROWS, ["nm"]),
        ("nm,y\n-------\n" + ROWS, ["nm"]),
        ("#nm,y\n" + ROWS.replace("402", "#checked\n#by Al, Bo, Cy\n402"), ["nm"]),
        ("#nm1,y\n" + ROWS.replace("402", "#run 5\n402"), ["nm1"]),
        ("#Scan 3, lab 2\nnm,y\n#Scan 4, lab 2\n" + ROWS, ["nm"]),
        ("#Points=4\n#Gain: 2\n" + ROWS, ["x1"]),
        ("Rate,100\nnm,y\n" + ROWS + ">>>End<<<\n", ["nm"]),
        ("nm,y,Comment\n" + ROWS.replace("1.25", "1.25,lamp changed"), ["nm"]),
        ("nm,y,Comment\n" + ROWS.replace("1.5", "1.5,start"), ["nm"]),
        ("Run 4\nwave,y,Comment\n[nm],[V]\n" + ROWS, ["wave"]),
        ("Data: nm y\n" + ROWS.replace(",", " "), ["nm"]),
    ],
)
def test_no_row_is_lost(tmp_path, text, names):
    table = read(tmp_path, text)
    assert (table.names, table.y, table.skipped) == (names, Y, 0)


LABELLED = "a,1.5\nb,1.25\na,2.5\nb,3.5\n"
# A file, and for each option that its refusal offers, the targets that it then gives.
REFUSALS = [
    ("Site,North\nUser,lab\nnm,y\n" + ROWS, {"--skip 2-3": Y, "--skip 1-2": Y}),
    ("Gain,2\nRate,100\nPoints,4\n" + ROWS, {"--skip 1-3": Y}),
    ("Device,B\nGain,2\nRate,100\n" + ROWS, {"--skip 2-3": Y}),
    ("wave length (nm) counts\n" + ROWS.replace(",", " "), {"--header no": Y}),
    ("Rate,100\nkind,y\n" + LABELLED, {"--skip 1": Y}),
    ("a,b,c\n1,2,3\n4,5,9\nnm,y\n" + ROWS, {"--skip 1-3": Y, "--skip 4-": [3, 9]}),
    ("nm,y\n" + ROWS + "nm,y\n" + ROWS, {"--skip 1-5": Y, "--skip 6-": Y, "--skip 6": Y + Y}),
    ("nm,y\n1,2,3\n" + ROWS + "4\n5\n" + ROWS, {"--skip 2,7-8": Y + Y}),
    ("nm,y\n" + ROWS + "7,off\n8,err\n", {"--skip 6-7": Y, "--missing off,err": Y}),
    ("nm,y\n" + "off,off\n" * 30 + ROWS, {"--skip 2-31": Y}),
    ("nm,y,z\n" + ROWS + "404,4.5,7\n", {"--skip 6": Y}),
]


@pytest.mark.parametrize(("text", "remedies"), REFUSALS)
def test_one_message_reads_the_file(tmp_path, text, remedies):
    for remedy, table in offers(tmp_path, text, remedies):
        assert table.y == remedies[remedy]


def test_norris_has_the_certified_line():
    table = read_table(outside("nist/Norris.dat"), target="y")
    model = LinearRegression().fit(table.X, table.y)
    assert [model.intercept_, *model.coef_] == close([-0.262323073774029, 1.00211681802045], 1e-12)
