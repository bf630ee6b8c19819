import html
import json
import os
import random
import re
from xml.etree import ElementTree

import oracles
import pytest
from support import MODELS, output, program

import purereg as p
from purereg import plots

NAME = "<script>document.title='run'</script>&"


def labels(svg):
    return [node.text for node in ElementTree.fromstring(svg).iter() if node.tag.endswith("text")]


def test_every_plot_is_well_formed_and_labelled():
    X, y = oracles.plain_problem(0, 30, 1)
    X = {"a<&>": [x for [x] in X]}
    line, ridge = p.LinearRegression().fit(X, y), p.RidgeCV().fit(X, y)
    for svg, expected in [
        (plots.fit(line, X, y), ["a<&>", "y", "95% confidence", "fitted"]),
        (plots.local(X, y, [0.3, 3]), ["k = 0.3", "k = 3"]),
        (plots.path(p.ridge_path(X, y)), ["Ridge path", "a<&>", "−10"]),
        (plots.path(p.ForwardStagewise().fit(X, y)), ["step", "a<&>"]),
        (plots.cv_error(ridge), ["natural log of alpha", "test error"]),
        (plots.cv_error(p.LocalRegression().fit(X, y)), ["natural log of bandwidth"]),
        (plots.residuals(ridge, X, y), ["fitted y", "actual − fitted"]),
        (
            plots.side_by_side(
                plots.fitted_against_actual(line, X, y), p.lasso_path(X, y)._repr_svg_()
            ),
            ["actual y", "Lasso path"],
        ),
    ]:
        assert set(expected) <= set(labels(svg._repr_svg_()))


def test_points_sit_at_their_ticks():
    X, y = [[0], [5], [10]], [0, 20, 40]
    svg = plots.fit(p.Ridge(0).fit(X, y), X, y)
    across = float(re.search(r'<text x="([\d.]+)"[^>]*middle">10<', svg)[1])
    up = float(re.search(r'y="([\d.]+)" text-anchor="end">40<', svg)[1]) - 4
    assert f"M{round(across)} {round(up)}h0" in svg


@pytest.mark.parametrize(
    ("offset", "unit"), [(0, 1e-300), (0, 4e307), (1750000000, 1), (10**18, 1), (0, 5e-324)]
)
def test_ticks_are_short_and_distinct_at_any_scale(offset, unit):
    X, y = [[offset + i * unit] for i in (-3, 0, 1, 4)], [offset + i * unit for i in (-1, 1, 0, 2)]
    svg = plots.fit(p.Ridge(0).fit(X, y), X, y)
    ticks = re.findall(r'y="343" text-anchor="middle">([^<]*)', svg)
    assert 3 <= len(set(ticks)) == len(ticks) <= 9
    assert max(map(len, ticks)) <= 10
    assert not re.search("nan|inf", svg)


def test_many_rows_make_a_small_file_that_keeps_its_outlier():
    rng = random.Random(0)
    X = [[rng.random()] for _ in range(100_000)]
    y = [1.3] + [rng.random() for _ in X[1:]]
    svg = plots.fit(p.LinearRegression().fit(X, y), X, y)
    assert len(svg) < 60_000
    assert min(int(top) for top in re.findall(r"M\d+ (\d+)h0", svg)) < 60


def test_plots_that_do_not_apply_say_so():
    X, y = oracles.plain_problem(0)
    model = p.Ridge().fit(X, y)
    for call in (
        lambda: plots.fit(model, X, y),
        lambda: plots.cv_error(model),
        lambda: plots.path(model),
    ):
        with pytest.raises(p.DataError):
            call()


@pytest.mark.parametrize("model", MODELS)
def test_the_report_is_self_contained_and_escaped(model):
    X, y = oracles.plain_problem(0, 20, 1)
    X = {NAME: [x for [x] in X]}
    fitted = model().fit(X, y)
    page = p.report(fitted, X, y)
    assert page.count("<svg") >= 3
    assert not re.search(r"<script|src=|href=|url\(", page + fitted.summary()._repr_html_())


@pytest.mark.parametrize(("width", "column"), [(1000, 896), (375, 343)])
def test_the_report_in_a_browser(tmp_path, width, column):
    chromium, X, y = program("chromium"), {NAME: [1, 2, 4, 5]}, [2, 3, 5, 5]
    model = p.RidgeCV([1, 2]).fit(X, y)
    (tmp_path / "report.html").write_text(p.report(model, X, y), encoding="utf-8")
    (tmp_path / "probe.html").write_text(
        f'<iframe src="report.html" width="{width}" '
        + """onload="
        const page = this.contentDocument, charts = [...page.querySelectorAll('svg')];
        const clipped = charts.flatMap(chart => [...chart.querySelectorAll('text')].filter(text => {
            const inner = text.getBoundingClientRect(), outer = chart.getBoundingClientRect();
            return inner.left < outer.left || inner.right > outer.right
                || inner.bottom > outer.bottom;
        }).map(text => text.textContent));
        document.body.textContent = JSON.stringify({title: page.title, clipped,
            widths: charts.map(chart => chart.getBoundingClientRect().width),
            overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
            stacked: [...page.querySelectorAll('mfrac')].map(({children: [top, bottom]}) =>
                top.getBoundingClientRect().bottom <= bottom.getBoundingClientRect().top),
            scripts: page.scripts.length, text: page.body.innerText})"></iframe>"""
    )
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    flags += " --disable-component-update --disable-sync --allow-file-access-from-files --dump-dom"
    flags += " --hide-scrollbars"
    flags += " --no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    dom = output(
        chromium,
        *flags.split(),
        f"--user-data-dir={tmp_path}/profile",
        (tmp_path / "probe.html").as_uri(),
    )
    seen = json.loads(html.unescape(re.search("<body>(.*)</body>", dom, re.S)[1]))
    assert (seen["title"], seen["scripts"], seen["clipped"]) == ("y: Ridge on 4 rows", 0, [])
    assert (seen["widths"], seen["overflow"]) == ([column] * 5, 0)
    assert set(seen["stacked"]) == {True}
    assert NAME in seen["text"]
    assert "Gauss-Jordan" in seen["text"]


@pytest.mark.parametrize("model", MODELS)
def test_a_weighted_models_report_needs_the_weights(model):
    X, y = oracles.plain_problem(0, 20, 1)
    fitted = model().fit(X, y, [0, 1, 2, 3] * 5)
    with pytest.raises(p.DataError, match="sample_weight"):
        p.report(fitted, X, y)
    assert "X has 15 rows" in p.report(fitted, X, y, [0, 1, 2, 3] * 5)


def test_reports_of_fits_that_leave_some_diagnostics_undefined():
    def page(X, y):
        return p.report(p.LinearRegression().fit(X, y), X, y)

    assert "leverage" not in page([[1], [2], [3]], [2, 4, 6])
    assert "leverage" not in page([[1], [2]], [2, 5])
    assert "<tr><td>4<td>undefined<td>1<td>0" in page([[1], [1], [1], [2]], [1, 2, 4, 9])
