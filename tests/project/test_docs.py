"""The manual's examples run, and its references lead somewhere."""

import doctest
import importlib
import re
import shlex
import sys

import pytest
from support import DATA, ROOT, output, outside, printed

import purereg
from docs.draw import drawings

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.S)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
@pytest.mark.accelerated
def test_examples_run_and_links_resolve(page, tmp_path, monkeypatch):
    text = page.read_text(encoding="utf-8")
    (tmp_path / "data").symlink_to(DATA)
    if page.name == "book.md":
        (tmp_path / "book").symlink_to(outside("book"))
    monkeypatch.chdir(tmp_path)
    examples = doctest.DocTestParser().get_doctest(
        "\n".join(blocks(text, "pycon")), {}, page.name, "", 0
    )
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples).failed == 0
    reference = "".join(p.read_text(encoding="utf-8") for p in ROOT.glob("purereg/methods/*.py"))
    for code in blocks(text, "py"):  # quoted from the reference
        assert code in reference
    for code in blocks(text, "python"):
        exec(code, {})
    for arguments in re.findall(
        r"^(?:python3? -m )?purereg ([^#>\n]*)", "".join(blocks(text, "sh")), re.M
    ):
        assert printed(*shlex.split(arguments))
    for path, anchor in re.findall(r"\]\(([^)#]+)#?([^)]*)\)", text):
        headings = re.findall(r"^#+ (.*)", (page.parent / path).read_text(encoding="utf-8"), re.M)
        assert not anchor or anchor in [
            h.lower().replace(" ", "-").replace("'", "") for h in headings
        ]


def test_the_audit_page_names_real_functions_and_tests():
    tests = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("tests/**/test_*.py"))
    rows = re.findall(
        r"`([\w.]+)\.(\w+)` \| `(test_\w+)`", (ROOT / "docs/audit.md").read_text(encoding="utf-8")
    )
    assert len(rows) > 20
    for module, name, test in rows:
        assert hasattr(importlib.import_module("purereg." + module), name)
        assert f"def {test}(" in tests


FILES_RUN = """
import sys
from purereg.methods.{0} import {0}
seen = set()
sys.setprofile(lambda frame, *_: seen.add(frame.f_code.co_filename))
{0}([[i % 7 / 3, i * i % 11] for i in range(40)], list(range(40)), fit_intercept=True, **{1})
sys.setprofile(None)
print(*[name.rpartition("purereg")[2][1:-3] for name in seen if "purereg" in name])
"""


@pytest.mark.parametrize("call", ["least_squares", "summary", "ridge_cv"])
def test_the_audit_page_lists_the_files_that_a_call_runs(call):
    text = (ROOT / "docs/audit.md").read_text(encoding="utf-8")
    rows = re.findall(rf"^\| (?:Any of these \||[\w -]+ \| `{call}`) \| (.*)", text, re.M)
    script = FILES_RUN.format(call, {"scale": "std"} if call == "ridge_cv" else {})
    run = set(output(sys.executable, "-c", script).split())
    assert run | {"runtime"} == set(re.findall(r"`(.*?)`", "".join(rows)))


def test_every_public_name_exists_and_is_in_the_reference():
    reference = (ROOT / "docs/api.md").read_text(encoding="utf-8")
    for name in purereg.__all__:
        assert getattr(purereg, name)
        assert f"`{name}" in reference


def test_the_plots_are_current(monkeypatch):
    monkeypatch.chdir(ROOT)
    for path, svg in drawings().items():
        assert (ROOT / path).read_text(encoding="utf-8") == svg


def test_the_lego_example_runs_on_its_made_up_pages():
    text = output(sys.executable, "examples/lego.py")
    assert "MADE UP" in text
    assert "24 sales, 12 of them new" in text  # of six listings a set, one is cheap and one unsold
