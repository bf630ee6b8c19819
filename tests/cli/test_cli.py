import csv
import json
import os
import random
import signal
import subprocess
import sys

import oracles
import pytest
from support import DATA, PUREREG, ROOT, close, output, run

import purereg as p
from purereg.cli.main import main

ABALONE, WAVE = DATA / "abalone.csv", DATA / "synthetic_wave.csv"


@pytest.fixture
def cli(capsys):
    def call(*arguments, code=0):
        assert main([str(argument) for argument in arguments]) == code
        return capsys.readouterr()

    return call


def first_rows(count, folder):
    """A file with the start of the abalone table."""
    path = folder / "abalone.csv"
    path.write_text("".join(ABALONE.read_text().splitlines(keepends=True)[: count + 1]))
    return path


def test_fit_prints_the_model_by_name():
    text = output(*PUREREG, "fit", "data/abalone.csv")
    for part in (
        "rings = 3.8946414 - 0.82487626 * sex=I",
        "RSS",
        "R-squared",
        "correlation",
        "level of sex is F",
    ):
        assert part in text


def test_json_holds_the_exact_fit_of_standard_input():
    text = (DATA / "longley.csv").read_text()
    header, *rows = [line.split(",") for line in text.splitlines()]
    exact = oracles.ridge([map(float, row[:-1]) for row in rows], [float(row[-1]) for row in rows])
    result = json.loads(output(*PUREREG, "fit", "-", "--json", stdin=text + "1,2,NA,4,5,6,7\n"))
    assert [result["intercept"], *result["coefficients"].values()] == oracles.rounded(exact)
    assert (list(result["coefficients"]), result["rows"], result["rows_left_out"]) == (
        header[:-1],
        16,
        1,
    )


@pytest.mark.parametrize(
    ("options", "model"),
    [
        ("--model ridge", p.RidgeCV()),
        ("--model ridge --alphas 1,9 --cv 3 --seed 4", p.RidgeCV([1, 9], 3, random_state=4)),
        ("--model ridge --alpha 2", p.Ridge(2, scale="std")),
        ("--model lasso --alpha 0.1 --scale none", p.Lasso(0.1)),
        ("--model lasso", p.LassoCV()),
        ("--model stagewise --step 0.01 --steps 90", p.ForwardStagewise(0.01, 90)),
        ("--degree 2 --no-intercept", p.LinearRegression(False, [1, 1] + [2] * 7)),
    ],
)
def test_the_command_equals_the_library(options, model, cli, tmp_path):
    path = first_rows(2100, tmp_path)  # more than one block
    table, saved = p.read_table(path), tmp_path / "model.json"
    result = json.loads(cli("fit", path, *options.split(), "--json", "--save", saved).out)
    assert list(result["coefficients"].values()) == model.fit(table.X, table.y).coef_
    lines = list(csv.DictReader(cli("predict", saved, path).out.splitlines()))
    assert [float(line["predicted_rings"]) for line in lines] == model.predict(table.X)
    assert cli("export", saved, "--to", "c").out == p.export(model, "c")


@pytest.mark.accelerated
def test_local_explain_compare_and_report(cli, tmp_path):
    text = cli("fit", WAVE, "--model", "local", "--report", tmp_path / "page.html").out
    assert "leave-one-out" in text
    assert "Cross-validation error" in (tmp_path / "page.html").read_text(encoding="utf-8")
    options = "--model", "local", "--bandwidth", 1, "--features", "height"
    assert "on 300 rows" in cli("fit", first_rows(300, tmp_path), *options).out
    assert (
        "the query (0.5)"
        in cli("explain", WAVE, "--model", "local", "--bandwidth", 0.1, "--query", 0.5).out
    )
    assert "$$" in cli("explain", ABALONE, "--format", "markdown").out
    methods = json.loads(cli("compare", WAVE, "--cv", 2, "--json").out)["methods"]
    assert min(methods, key=lambda row: row["rmse"])["method"] == "Local regression"


def test_predict_keeps_every_row_and_counts_the_doubtful(cli, tmp_path):
    train, new, saved = (tmp_path / name for name in ("train.csv", "new.csv", "model.json"))
    train.write_text("a,kind,=y\n1,u,3\n2,u,5\n3,v,17\n4,v,19\n5,u,11.5\n6,v,23\n")
    new.write_text("Kind;note;A\nv;=1+1;3,5\nw;-x;2\nu;@a;\nu;ok;-9\nu;far;1e308\n")
    cli("fit", train, "--save", saved)
    result = cli("predict", saved, new, "--interval", "prediction", "--missing", "none")
    header, *rows = csv.reader(result.out.splitlines())
    assert header == ["Kind", "note", "A", "predicted_=y", "lower", "upper"]
    assert [row[1:3] for row in rows[:4]] == [
        ["'=1+1", "3,5"],
        ["'-x", "2"],
        ["'@a", ""],
        ["ok", "-9"],
    ]
    assert [bool(row[3]) for row in rows] == [True, False, False, True, False]
    model, row = p.loads(saved.read_text()), [{"a": 3.5, "kind": "v"}]
    assert list(map(float, rows[0][3:])) == [
        *model.predict(row),
        *model.prediction_interval(row)[0],
    ]
    assert "3 of 5 rows could not" in result.err
    assert "2 of 5 rows are outside" in result.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("fit missing.csv", "missing.csv: No such file"),
        ("fit data", "data"),
        ("fit data/abalone.csv --target age", "shell_weight"),
        ("fit data/abalone.csv --alpha 1", "--alpha does not go with --model ols"),
        ("fit data/abalone.csv --model ridge --alpha -1", "alpha is -1"),
        ("fit data/abalone.csv --degree 999", "from 1 to 30"),
        ("compare data/abalone.csv --seed -1", "--seed is -1"),
        ("explain data/longley.csv --model local --query 1", "--query needs"),
        ("fit data/abalone.csv --level 95", "level"),
        ("fit data/abalone.csv --save data/abalone.csv", "would lose data"),
        ("fit data/abalone.csv --report nowhere/page.html", "folder"),
        ("predict data/abalone.csv data/abalone.csv", "no purereg model"),
        ("predict tests/saved/1/Ridge.json data/abalone.csv", "time"),
        (
            "predict tests/saved/1/Ridge.json data/abalone.csv --interval confidence",
            "only least squares",
        ),
        ("export tests/saved/1/LocalRegression.json", "local model"),
    ],
)
def test_errors_are_messages(arguments, message, cli, monkeypatch):
    monkeypatch.chdir(ROOT)
    result = cli(*arguments.split(), code=1)
    assert message in result.err
    assert not result.out


def test_a_failed_save_keeps_the_old_file(cli, tmp_path, monkeypatch):
    saved = tmp_path / "model.json"
    cli("fit", ABALONE, "--save", saved)
    old = saved.read_text()

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    assert "No space" in cli("fit", WAVE, "--save", saved, code=1).err
    assert (saved.read_text(), os.listdir(tmp_path)) == (old, ["model.json"])


def test_saving_never_overwrites_standard_input(tmp_path):
    path = tmp_path / "rows.csv"
    path.write_text("1,2\n3,5\n")
    with path.open() as file, start("fit", "-", "--save", path, stdin=file) as process:
        assert (process.wait(), path.read_text()) == (1, "1,2\n3,5\n")


def test_predict_keeps_spellings_and_says_where_it_stopped(cli, tmp_path):
    new, saved = tmp_path / "new.csv", tmp_path / "model.json"
    cli("fit", WAVE, "--save", saved)
    new.write_text("n;x\n1.200;2,5\n2;3,5\n3;4,5\n")
    assert cli("predict", saved, new).out.splitlines()[1].startswith('1.200,"2,5",')
    new.write_text("x\n" + "1\n" * 6000 + "1o\n")
    result = cli("predict", saved, new, code=1)
    assert f"stops after {len(result.out.splitlines()) - 1} rows" in result.err


def test_compare_on_three_rows(cli, tmp_path):
    (tmp_path / "rows.csv").write_text("x,y\n1,2\n3,7\n4,4\n")
    assert "Local regression" in cli("compare", tmp_path / "rows.csv", "--cv", 2).out


def start(*arguments, **streams):
    return subprocess.Popen(
        [*PUREREG, *map(str, arguments)], cwd=ROOT, stdout=subprocess.PIPE, **streams
    )


def test_a_closed_pipe_ends_quietly(cli, tmp_path):
    cli("fit", ABALONE, "--save", tmp_path / "model.json")
    with start("predict", tmp_path / "model.json", ABALONE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_long_work_shows_progress_and_ctrl_c_ends_it_quietly():
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    with start(
        "compare",
        ABALONE,
        stderr=theirs,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert b"comparing" in os.read(ours, 999)
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
    assert b"Traceback" not in os.read(ours, 9999)
    os.close(ours)
    os.close(theirs)


@pytest.mark.parametrize("model", ["ols", "ridge"])
def test_memory_does_not_grow_with_the_rows(model, tmp_path):
    rng, peaks = random.Random(0), []
    # Long lines make even the shorter file too large to be kept between passes.
    lines = "".join(f"{rng.random():.60f},{rng.random():.60f}\n" for _ in range(1000))
    script = "import sys, tracemalloc as t; from purereg.cli.main import main; t.start(); main(); "
    script += "print(t.get_traced_memory()[1], file=sys.stderr)"
    for repeats in (7, 21):
        (tmp_path / "rows.csv").write_text(lines * repeats)
        result = run(sys.executable, "-c", script, "fit", tmp_path / "rows.csv", "--model", model)
        assert f"on {repeats}000 rows" in result.stdout
        peaks.append(int(result.stderr.split()[-1]))
    assert peaks[1] == close(peaks[0], 0.15)
