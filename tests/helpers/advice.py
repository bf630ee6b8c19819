"""Reading a file as a user would: try it, and then pass the options that the refusal offers."""

import re
import shlex

import pytest

from purereg import DataError, read_table


def read(folder, text, **options):
    """`text` is a file's content, or its path."""
    if not isinstance(text, str):
        return read_table(text, **options)
    (folder / "rows.csv").write_text(text, encoding="utf-8")
    return read_table(folder / "rows.csv", **options)


def keywords(remedy):
    words = shlex.split(remedy.replace("--missing=", "--missing "))
    options = {name[2:].replace("-", "_"): value for name, value in zip(words[::2], words[1::2])}
    if "header" in options:
        options["header"] = options["header"] == "yes"
    return options


def offers(folder, text, remedies, **options):
    """Each remedy, which the refusal must offer word for word, with the table that it gives."""
    with pytest.raises(DataError) as refusal:
        read(folder, text, **options)
    for remedy in remedies:
        assert re.search(re.escape(remedy) + r"([.,]? |\.?$)", str(refusal.value))
        yield remedy, read(folder, text, **options | keywords(remedy))
