"""What Jupyter is given to show."""

import html
import re

import purereg as p

HOSTILE = "<img src=x onerror=alert(1)>"
X = {HOSTILE: [1, 2, 3, 4, 6, 9]}
Y = [2, 3, 5, 4, 8, 9]


def cells(markup):
    rows = re.search("<table>(.*)</table>", markup, re.S)[1].splitlines()
    return [list(map(html.unescape, re.split("<t[hd]>", row)[1:])) for row in rows]


def test_a_report_is_a_whole_page_inside_a_frame_that_runs_nothing():
    page = p.report(p.LinearRegression().fit(X, Y), X, Y)
    frame = re.fullmatch('<iframe sandbox [^<>]* srcdoc="([^"<>]*)"></iframe>', page._repr_html_())
    assert html.unescape(frame[1]) == page
    assert "<style>" in page


def test_a_table_shows_its_first_rows(tmp_path):
    rows = "".join(f"{i + 0.5},2,{i * i + 0.25}\n" for i in range(12))
    (tmp_path / "d.csv").write_text(f"{HOSTILE},w,y\n{rows}")
    markup = p.read_table(tmp_path / "d.csv", weights="w")._repr_html_()
    header, *shown = cells(markup)
    assert header == ["line", HOSTILE, "y", "weight"]
    assert [list(map(float, row)) for row in shown] == [
        [i + 2, i + 0.5, i * i + 0.25, 2] for i in range(10)
    ]
    assert "10 of 12 rows" in markup
    assert "<img" not in markup


def test_a_comparison_shows_each_method():
    comparison = p.compare(X, Y, cv=2)
    header, *rows = cells(comparison._repr_html_())
    assert header[:2] == ["method", "RMSE"]
    assert [row[:2] for row in rows] == [
        [row["method"], f"{row['rmse']:.5g}"] for row in comparison.rows
    ]
