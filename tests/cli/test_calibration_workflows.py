"""A laboratory's files and formulas, from the fit through a saved model to new rows."""

import csv
import shlex

import pytest
from support import close

import purereg as p
from purereg.cli.main import main

STANDARDS = "conc,area\n1,10.3\n2,19.6\n5,51.2\n10,98.1\n20,204\n"
FLAGS = "b,x,y\nFALSE,1,3\nFALSE,2,3\nTRUE,1,5\nTRUE,3,9\nTRUE,4,11\n"  # y = 3 + 2·x·b
SAMPLES = "s,x,y\na,1,3\nb,2,5\nc,3,7\nd,4,9\ne,5,11\n"  # y = 1 + 2x


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Writes the files, and gives the exit code, the printed rows and the notes."""
    monkeypatch.chdir(tmp_path)

    def run(line, **files):
        for name, text in files.items():
            (tmp_path / name).write_text(text, encoding="utf-8")
        code = main(shlex.split(line))
        printed = capsys.readouterr()
        return code, list(csv.reader(printed.out.splitlines()))[1:], printed.err

    return run


@pytest.mark.parametrize("terms", ["I(x * b)", "b + I(x * b)", "I(2 * x * b + 1)"])
def test_a_model_with_arithmetic_on_booleans_opens_again(command, terms):
    assert command(f"fit data --formula 'y ~ {terms}' --save model", data=FLAGS)[0] == 0
    _, rows, _ = command("predict model new", new="b,x\nTRUE,10\nFALSE,10\n")
    assert [float(row[-1]) for row in rows] == close([23, 3])


@pytest.mark.parametrize("yes, no", [("True", "False"), ("true", "FALSE")])
def test_booleans_match_in_any_case(command, tmp_path, yes, no):
    command("fit data --formula 'y ~ b * x' --save model", data=FLAGS)
    _, rows, _ = command("predict model new", new=f"b,x\n{yes},10\n{no},10\nmaybe,10\n")
    assert [row[-1] for row in rows] == ["23.0", "3.0", ""]
    model = p.loads((tmp_path / "model").read_text())
    assert model.predict({"b": [True, False], "x": [10, 10]}) == close([23, 3])


@pytest.mark.parametrize("model", ["ols", "ridge", "lasso", "stagewise", "local"])
def test_a_model_of_nothing_is_refused(command, model):
    code, _, notes = command(f"fit data --formula y~1 --no-intercept --model {model}", data=FLAGS)
    assert code == 1
    assert "no term and no intercept" in notes


def test_a_bare_number_is_not_taken_for_a_column_of_weights(command):
    command("fit data --save model", data=STANDARDS)
    code, _, notes = command("predict model new --inverse --weights 1", new="area\n40\n")
    assert code == 1
    assert "--weights 'I(1)'" in notes
    assert command("predict model new --inverse --weights 'I(1)'") == command(
        "predict model new --inverse"
    )


def test_weights_that_the_model_never_got_do_not_widen_its_intervals(command, tmp_path):
    command("fit data --save plain", data=STANDARDS)
    table = p.read_table(tmp_path / "data", weights="1/conc^2")
    model = p.dumps(p.LinearRegression().fit(table.X, table.y))
    found = command("predict model data --interval prediction", model=model)
    assert found[0] == 0
    assert found == command("predict plain data --interval prediction")


def test_saved_weights_that_the_file_lacks_are_explained(command):
    command("fit data --formula area~conc --weights 1/area^2 --save model", data=STANDARDS)
    code, _, notes = command("predict model new --interval prediction", new="conc\n4\n")
    assert code == 1
    assert "each row's weight, but --weights '1/area^2'" in notes
    assert command("predict model new --interval prediction --weights 'I(0.5)'")[0] == 0


def test_inverse_refuses_a_target_that_holds_x(command):
    command("fit data --formula area*conc~conc --save model", data=STANDARDS)
    code, _, notes = command("predict model data --inverse")
    assert code == 1
    assert "computed from conc" in notes


def test_a_negative_root_gets_no_interval_of_zero_width(command):
    command("fit data --formula sqrt(y)~x --save model", data=SAMPLES)
    _, (below, within), _ = command("predict model new --interval prediction", new="x\n-20\n3\n")
    assert below[-3:] == ["0.0", "", ""]
    assert [float(cell) for cell in within[-3:]] == close([float(c) ** 2 for c in within[1:4]])


def test_a_faded_glitch_does_not_widen_the_training_range(command):
    model = p.LinearRegression().partial_fit([1000], 2000)
    for i in range(300):
        model.forget(0.9).partial_fit([i % 10], 2 * (i % 10))
    _, _, notes = command("predict model new", model=p.dumps(model), new="x0\n500\n5\n")
    assert "1 of 2 rows are outside" in notes


@pytest.mark.parametrize(
    "labels", [["Average", "SD", "%RSD"], ["Min", "Max"], ["Mean", "Std. Dev.", "CV (%)"]]
)
def test_one_skip_leaves_out_every_row_of_statistics(command, tmp_path, labels):
    text = SAMPLES + "".join(f"{label},3,{i}\n" for i, label in enumerate(labels))
    code, _, notes = command("fit data", data=text)
    skip = f"7-{6 + len(labels)}"
    assert code == 1
    assert f"--skip {skip} " in notes
    assert list(p.read_table(tmp_path / "data", skip=skip).y) == [3, 5, 7, 9, 11]


def test_one_such_label_alone_is_a_name(tmp_path):
    (tmp_path / "data").write_text(SAMPLES + "SD,6,13\n")
    assert len(p.read_table(tmp_path / "data").y) == 6


@pytest.mark.parametrize("levels", [3, 30])
def test_numbers_with_uncertainties_are_neither_levels_nor_names(command, levels):
    rows = [f"{i},{i % levels}.5 ± 0.1,{2 * i}\n" for i in range(30)]
    code, _, notes = command("fit data", data="x,z,y\n" + "".join(rows))
    assert code == 1
    assert "'± 0.1' stuck" in notes
