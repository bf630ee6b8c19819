"""Keys as pdflatex sets them: inside the page, with nothing touching and nothing parted."""

import random
import re
from fractions import Fraction

import pytest
from support import output, program

import purereg as p
from purereg.show.document import Document
from purereg.show.formats import FORMATS


def compiled(folder, body, size=10):
    """The log, which lists every box of every page."""
    preamble = rf"\documentclass[{size}pt]{{article}}\showoutput"
    source = f"{preamble}\\begin{{document}}\n{body}\n\\end{{document}}"
    (folder / "key.tex").write_text(source, encoding="utf-8")
    options = ["-halt-on-error", "-interaction=batchmode", "-draftmode"]
    output(program("pdflatex"), *options, "key.tex", cwd=folder)
    return (folder / "key.log").read_text(encoding="latin-1")


def pages(log):
    return log.split("Completed box being shipped out")[1:]


def key(unknowns):
    rng = random.Random(unknowns)
    X = [[rng.randint(-99, 99) for _ in range(unknowns - 1)] for _ in range(unknowns + 2)]
    y = [rng.randint(-99, 99) for _ in X]
    return p.explain(p.LinearRegression(), X, y, format="latex")


def awkward_document(brief):
    rng = random.Random(0)
    kinds = [
        lambda: rng.randint(-(10 ** rng.randint(1, 19)), 9),
        lambda: Fraction(-rng.randint(1, 10 ** rng.randint(1, 17)), rng.randint(2, 99)),
        lambda: -rng.random() * 10.0 ** rng.randint(-300, 300),
    ]
    document = Document([], brief)
    for name in ["W" * 80, "温度" * 9, "a_long_name_" * 9, "several short words " * 6]:
        document.heading(name)
        document.say(f"The target is {name}.")
        document.table([name, name, "w"], [[name, name, 1]])
        document.matrix(name, [1, 2])
        document.say(name)
        document.matrix("Narrow", [[1] * rng.randint(6, 10)], [10**9])
        document.say(name)
    document.table(["fold"] * 12, [[kinds[2]() for _ in range(12)]])
    for kind in kinds * 8:
        parts = [[[kind() for _ in range(rng.randint(1, 6))]] * 2 for _ in range(rng.randint(1, 3))]
        document.matrix("A matrix", *parts)
        document.say("Each is set alone, so that a wide one does not decide for the others.")
    return FORMATS["latex"].document(document)


@pytest.mark.parametrize("size", [10, 11, 12])
def test_no_box_is_overfull(tmp_path, size):
    keys = [key(unknowns) for unknowns in (2, 4, 8, 16)] if size == 10 else []
    keys += [awkward_document(brief) for brief in (False, True)]
    log = compiled(tmp_path, "\n".join(keys), size)
    assert re.findall("Overfull.*", log) == []


def test_a_tableau_that_is_cut_keeps_every_entry_in_order():
    row = [10**15 + j for j in range(11)]
    document = Document([])
    document.matrix("Wide", [row[:5]], [row[5:10]], [row[10:]])
    latex = FORMATS["latex"].document(document)
    assert "continued" in latex
    assert list(map(int, re.findall(r"\d{16}", latex))) == row
    assert (latex.count(r"\left["), latex.count(r"\right]"), latex.count("|r")) == (1, 1, 2)


def test_stacked_fractions_leave_a_gap(tmp_path):
    document = Document([])
    document.matrix("Thirds", [Fraction(1, 3), Fraction(2, 3)])
    document.say("A caption too long for a box comes next.")
    document.matrix("Thirds " * 20, [Fraction(1, 3), Fraction(2, 3)])
    log = compiled(tmp_path, FORMATS["latex"].document(document))
    struts = re.findall(
        r"\\rule\(([\d.]+)\+([\d.]+)\)x0.0\n(?=(?:(?!x0.0\n).)*?cmr/m/n/[67] )", log, re.S
    )
    fractions = re.findall(r"\\vbox\(([\d.]+)\+([\d.]+)\)x[\d.]+\n.*\n.*cmr/m/n/[67] ", log)
    assert len(struts) == len(fractions) == 4
    for row, fraction in zip(struts, fractions):
        assert sum(map(float, row)) >= sum(map(float, fraction)) + 2  # points


def test_a_caption_stays_on_the_page_of_its_matrix(tmp_path):
    rng = random.Random(0)
    document = Document([])
    for _ in range(40):
        document.say("Next:")
        padding = [10**15] * rng.choice([0, 5])  # a wide tableau is not set as a box
        rows = [[0, *padding]] * rng.randint(4, 11) + [[777, *padding]]
        document.matrix("Q", rows)
    sheets = pages(compiled(tmp_path, FORMATS["latex"].document(document)))
    assert len(sheets) > 5
    for sheet in sheets:
        captions = len(re.findall(r"cmr/m/n/\d+ Q", sheet))
        assert captions == len(re.findall(r"(?:.*cmr/m/n/\d+ 7\n){3}", sheet)) > 0


@pytest.mark.parametrize(
    "models",
    [
        [p.LinearRegression()] * 3,
        [p.Ridge(1)] * 3,
        [p.Lasso(0.1)] * 3,
        [p.LocalRegression(3)] * 3,
        [p.ForwardStagewise(0.5, 3)] * 3,
        [p.LinearRegression(), p.Lasso(1), p.LocalRegression(3)],
    ],
)
def test_nine_brief_keys_fit_on_four_pages(tmp_path, models):
    rng = random.Random(0)
    keys = []
    for model in models * 3:  # each with 5 rows and 3 unknowns
        X = [[rng.randint(0, 9), rng.randint(0, 9)] for _ in range(5)]
        keys.append(p.explain(model, X, [rng.randint(0, 9) for _ in X], format="latex", brief=True))
    log = compiled(tmp_path, "\n".join(keys))
    assert 1 <= len(pages(log)) <= 4
    assert "Overfull" not in log
