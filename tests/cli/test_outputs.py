"""Saving loses nothing, and unusual streams end in a result or a message."""

import os
import shlex
import sys

import pytest
from support import PUREREG, printed, program, run

import purereg as p
from purereg.cli.output import ERASE_LINE, Progress

ROWS = "x,y\n1,2\n2,5\n4,8\n"


@pytest.fixture
def shell(tmp_path):
    (tmp_path / "d.csv").write_text(ROWS)
    (tmp_path / "log.txt").write_text("earlier\n")

    def call(line):
        return run(program("sh"), "-c", line.replace("purereg", shlex.join(PUREREG)), cwd=tmp_path)

    printed("fit", tmp_path / "d.csv", "--save", tmp_path / "m.json")
    return call


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize(
    "redirection",
    ["/dev/stdout >> log.txt", "/dev/stderr 2>> log.txt", "/dev/fd/3 3>> log.txt"],
)
def test_a_log_is_added_to(shell, tmp_path, redirection):
    assert shell("purereg fit d.csv --save " + redirection).returncode == 0
    expected = "earlier\n" + (tmp_path / "m.json").read_text()
    assert (tmp_path / "log.txt").read_text().startswith(expected)


def test_the_summary_follows_a_model_on_standard_output(shell, tmp_path):
    shell("purereg fit d.csv --save /dev/stdout > out.txt")
    expected = (tmp_path / "m.json").read_text() + shell("purereg fit d.csv").stdout
    assert (tmp_path / "out.txt").read_text() == expected


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("cat d.csv | purereg fit - --save d.csv", "holds no purereg model"),
        ("purereg fit d.csv --save log.txt", "holds no purereg model"),
        ("purereg fit d.csv --report m.json", "holds no purereg report"),
        ("chmod a-w m.json; purereg fit d.csv --degree 2 --save m.json", "read-only"),
        ("purereg fit d.csv --degree 2 --save m.json --report /dev/full", "/dev/full"),
        ("purereg fit d.csv --degree 2 --save m.json --report " + "n" * 300, "nnn"),
        ("purereg fit d.csv --save ''", "cannot write"),
        ("purereg fit d.csv --save new/", "cannot write"),
        ("purereg fit d.csv --save /dev/stdout >> d.csv", "lose data"),
        ("purereg predict m.json d.csv >> d.csv", "separate files"),
        ("purereg fit d.csv --save new.json >&-", "output is closed"),
        ("purereg fit d.csv > /dev/full", "input or output"),
        ("purereg fit - <&-", "input is closed"),
        ("purereg export - <&-", "input is closed"),
        ("purereg fit d.csv --encoding idna", "--encoding"),
    ],
)
def test_refusals_change_no_file(shell, tmp_path, line, message):
    before = contents(tmp_path)
    result = shell(line)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert message in result.stderr
    assert contents(tmp_path) == before


def test_a_model_and_a_report_are_replaced(shell, tmp_path):
    shell("purereg fit d.csv --report page.html")
    page = (tmp_path / "page.html").read_bytes()
    assert shell("purereg fit d.csv --degree 2 --save m.json --report page.html").returncode == 0
    assert p.loads((tmp_path / "m.json").read_text()).degree == 2
    assert (tmp_path / "page.html").read_bytes() != page


@pytest.mark.parametrize(
    "line",
    [
        "cat m.json | purereg predict /dev/stdin d.csv",
        "cat m.json | purereg predict - d.csv",
        "purereg predict m.json d.csv 2>&- <&-",
    ],
)
def test_pipes_and_unused_streams(shell, line):
    expected = shell("purereg predict m.json d.csv").stdout
    assert shell(line).stdout == expected != ""


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_termination_while_saving_leaves_nothing_behind(shell, tmp_path):
    before = contents(tmp_path)
    script = "import os, signal; from purereg.cli.main import main; "
    script += "os.fsync = lambda _: signal.raise_signal(signal.SIGTERM); main()"
    arguments = ["fit", "d.csv", "--degree", "2", "--save", "m.json"]
    assert run(sys.executable, "-c", script, *arguments, cwd=tmp_path).returncode == 143
    assert contents(tmp_path) == before


def test_the_progress_of_a_comparison_keeps_its_method_in_view(capsys):
    progress = Progress()
    steps = [("comparing ridge", 2, 6), ("cross-validating", 3, 10), ("solving", 1, 4)]
    with progress:
        for step in [*steps, ("comparing lasso", 3, 6)]:
            progress.next_time = 0
            progress.show(*step)
    assert capsys.readouterr().err.split(ERASE_LINE)[1:] == [
        "comparing ridge (3 of 6)",
        "comparing ridge (3 of 6): 3 of 10 splits done",
        "comparing ridge (3 of 6): 3 of 10 splits done, solving 25%",
        "comparing lasso (4 of 6)",
    ]
