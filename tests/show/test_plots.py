import html
import json
import os
import random
import re
import string
from itertools import combinations, cycle
from xml.etree import ElementTree

import oracles
import pytest
from support import MODELS, output, program

import purereg as p
from purereg import plots
from purereg.models.drawing.svg import Chart, coefficient_chart
from purereg.show.report import STYLE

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
    X = [[rng.random()] for _ in range(20_000)]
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


PROBE = """
function measure(frame) {
    const page = frame.contentDocument, charts = [...page.querySelectorAll('svg')];
    const texts = [...page.querySelectorAll('svg text')];
    const isClipped = text => {
        const inner = text.getBoundingClientRect();
        const outer = text.ownerSVGElement.getBoundingClientRect();
        return inner.left < outer.left || inner.right > outer.right
            || inner.top < outer.top || inner.bottom > outer.bottom;
    };
    const clipped = {};
    for (const font of ['sans-serif', 'DejaVu Sans', 'Verdana']) {
        charts.forEach(chart => chart.style.fontFamily = font + ', sans-serif');
        clipped[font] = texts.filter(isClipped).map(text => text.textContent);
    }
    return {title: page.title, clipped,
        widths: charts.map(chart => chart.getBoundingClientRect().width),
        overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
        stacked: [...page.querySelectorAll('mfrac')].map(({children: [top, bottom]}) =>
            top.getBoundingClientRect().bottom <= bottom.getBoundingClientRect().top),
        scripts: page.scripts.length, text: page.body.innerText};
}
onload = () => document.body.textContent = JSON.stringify(Object.fromEntries(
    [...document.querySelectorAll('iframe')].map(frame => [frame.name, measure(frame)])));
"""
NONE_CLIPPED = {"sans-serif": [], "DejaVu Sans": [], "Verdana": []}  # each where it is installed


def charts_with_long_labels():
    rng = random.Random(0)
    names = ["W" * 90, "m" * 90, "0" * 90, "<=>" * 30, "Щ" * 90, "BODY MASS INDEX " * 6]
    names += ["".join(rng.choices(string.printable[:95], k=90)) for _ in range(6)]
    ranges = [[-1.5e-300, 1e-300], [-0.00035, -0.00005], [10**18, 10**18 + 1024]]
    for name, values in zip(names, cycle(ranges)):
        chart = Chart(name, name, name, values, values)
        yield chart.svg()
        chart.line(values, values, name)
        yield chart.svg()


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    """What Chromium measures in each page, at a desktop's width and at a phone's."""
    chromium = program("chromium")
    folder = tmp_path_factory.mktemp("pages")
    X, y = {NAME: [1, 2, 4, 5]}, [2, 3, 5, 5]
    charts = "".join(charts_with_long_labels())
    pages = {
        "report": p.report(p.RidgeCV([1, 2]).fit(X, y), X, y),
        "labels": f"<meta charset=utf-8><style>{STYLE}</style>{charts}",
    }
    probe = f"<script>{PROBE}</script>"
    for name, page in pages.items():
        (folder / f"{name}.html").write_text(page, encoding="utf-8")
        for width in (1000, 375):
            probe += f'<iframe name="{name} {width}" src="{name}.html" width="{width}"></iframe>'
    (folder / "probe.html").write_text(probe)
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    flags += " --disable-component-update --disable-sync --allow-file-access-from-files --dump-dom"
    flags += " --hide-scrollbars"
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags += " --no-sandbox"
    profile = f"--user-data-dir={folder}/profile"
    dom = output(chromium, *flags.split(), profile, (folder / "probe.html").as_uri())
    return json.loads(html.unescape(re.search("<body>(.*)</body>", dom, re.S)[1]))


def test_the_report_in_a_browser(browser):
    for width, column in [(1000, 896), (375, 343)]:
        seen = browser[f"report {width}"]
        assert (seen["title"], seen["scripts"]) == ("y: Ridge on 4 rows", 0)
        assert seen["clipped"] == NONE_CLIPPED
        assert (seen["widths"], seen["overflow"]) == ([column] * 5, 0)
        assert set(seen["stacked"]) == {True}
        assert NAME in seen["text"]
        assert "Gauss-Jordan" in seen["text"]


def test_no_label_is_clipped_in_a_wide_font(browser):
    for width in (1000, 375):
        assert len(browser[f"labels {width}"]["widths"]) == 24
        assert browser[f"labels {width}"]["clipped"] == NONE_CLIPPED


def pens(svg):
    """The colour and dashes beside each name in the legend."""
    nodes = list(ElementTree.fromstring(svg))
    return {
        name.text: (sample.get("stroke"), sample.get("stroke-dasharray"))
        for sample, name in zip(nodes, nodes[1:])
        if name.get("class") == "key"
    }


def test_a_column_keeps_its_colour_and_dashes():
    X, y = oracles.plain_problem(1, 25, 16)
    ridge = pens(plots.path(p.ridge_path(X, y, [30, 300])))
    lasso = pens(plots.path(p.lasso_path(X, y, [0.1, 1])))
    stagewise = pens(plots.path(p.ForwardStagewise(n_steps=20).fit(X, y)))
    assert list(ridge) != list(lasso) != list(stagewise)
    for one, other in combinations([ridge, lasso, stagewise], 2):
        assert all(one[name] == other[name] for name in one.keys() & other.keys())


@pytest.mark.parametrize("columns", [5, 42, 43, 500])
def test_named_lines_never_look_alike(columns):
    rng = random.Random(columns)
    names = [f"x{j}" for j in range(columns)]
    first_seen = {}
    for _ in range(10):
        points = [(x, [rng.random() for _ in names]) for x in (0, 1)]
        legend = pens(coefficient_chart("Any", names, None, "step", points).svg())
        assert len(set(legend.values())) == len(legend) == min(columns, 12)
        for name in legend.keys() & names[:42]:
            assert first_seen.setdefault(name, legend[name]) == legend[name]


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
    assert "<tr><th>4<td>undefined<td>1<td>0" in page([[1], [1], [1], [2]], [1, 2, 4, 9])


def test_a_report_leaves_a_penalty_of_0_out_of_its_path():
    X, y = [[1, 0, 2], [0, 3, 1], [4, 1, 1]], [1, 2, 4]  # too few rows for least squares
    assert "Ridge path" in p.report(p.RidgeCV([0, 1, 1000], cv=3).fit(X, y), X, y)


def test_a_report_of_a_loaded_tuned_model_has_its_mean_errors():
    X, y = [[1], [2], [3], [4]], [2, 3, 5, 4]
    model = p.RidgeCV([1, 2], cv=2).fit(X, y)
    assert f"<td>{model.mean_errors_[0]:.6g}" in p.report(p.loads(p.dumps(model)), X, y)
