"""The reference twice over: as the package has it, and as one bundled module."""

import functools
import importlib
import types

import pytest

from purereg import errors
from purereg.cli.bundler import CONTENTS, bundle


@functools.cache
def load(form):
    module = types.ModuleType(form)
    if form == "bundle":
        exec(bundle(["all"]), vars(module))
        return module
    module.DataError = errors.DataError
    module.SingularMatrixError = errors.SingularMatrixError
    for homes in CONTENTS.values():
        for name, home in homes.items():
            setattr(module, name, getattr(importlib.import_module("purereg." + home), name))
    return module


class Form:
    """Loads on first use, so that a fault in the bundler fails only the tests of the bundle."""

    def __init__(self, form):
        self.form = form

    def __getattr__(self, name):
        return getattr(load(self.form), name)


# Gives a test each of the two in turn, as its argument `reference`.
FORMS = ["package", "bundle"]
both_forms = pytest.mark.parametrize("reference", [Form(form) for form in FORMS], ids=FORMS)
