"""purereg check: solve again with the reference alone, and judge another answer by that."""

import os
from argparse import ArgumentParser, Namespace
from math import log

from .. import irrational, matrix
from ..errors import DataError, finite, listing
from ..estimators.prediction import centred
from ..estimators.ridge import Ridge
from ..exact import Ratio
from ..inputs.data import Schema, read, terms_of
from ..inputs.named import source_columns, without_unit
from ..runtime import Any
from ..show.document import to_decimal
from ..tables import cells, open_table
from ..text import printable, table
from . import arguments
from .output import as_json, note, result

QUICK_TERMS = 20
MOST_TERMS = 50  # the time of exact elimination grows as their fifth power
ALONE = "Solved by the reference alone (matrix and methods/), with no accelerator."
MOST_DIGITS = 17.0  # a float has no more


def add_arguments(parser: ArgumentParser) -> None:
    parser.description = f"Check least squares or ridge, for up to {MOST_TERMS} terms."
    arguments.add_table(parser)
    arguments.add_model(parser)
    add = parser.add_argument
    either = parser.add_mutually_exclusive_group().add_argument
    either("--coefficients", type=arguments.numbers, metavar="A,B", help="any intercept first")
    either("--saved", metavar="MODEL", help="confirm that this model is the fit of the file")
    add("--digits", type=float, metavar="N", help="fail if a coefficient has fewer correct digits")
    add("--json", action="store_true", help="print the result as data")


def run(options: Namespace) -> None:
    if options.digits is not None and not (options.coefficients and options.digits <= MOST_DIGITS):
        raise DataError("--digits needs --coefficients, and a number of digits up to 17.")
    before = os.getenv("PUREREG_PLAIN", "")
    os.environ["PUREREG_PLAIN"] = "1"  # no accelerators
    try:
        saved = options.saved and arguments.load_model(options.saved)
        model = _refitted(options, saved)
        fit = model._fitted()
        first = int(not model._fitted().problem.intercept)
    finally:
        os.environ["PUREREG_PLAIN"] = before
    names = model._sums().term_names()[first:]
    exact = fit.exact[first:]
    columns = [["", *names], ["exact", *(f"{to_decimal(value, 20):g}" for value in exact)]]
    reading = "typed" if model._schema().reading.get("exact") else "floats"
    subject = f"{saved or model!r} on {model._sums().count} rows, with decimals as {reading}."
    notes = [subject, ALONE]
    faults = []
    digits = None
    if saved:
        faults = _differences(saved._fitted(), fit)
        notes += [] if faults else ["The saved model is the fit of this file, bit for bit."]
    elif given := options.coefficients:
        if len(given) != len(names):
            raise DataError(f"--coefficients needs {len(names)} values: {listing(names, 60)}.")
        digits = list(map(correct_digits, given, exact))
        columns += [["given", *map(repr, given)], ["correct digits", *(f"{d:.1f}" for d in digits)]]
        if short := [name for name, count in zip(names, digits) if count < (options.digits or 0)]:
            faults = [f"Fewer than {options.digits:g} digits are correct in {listing(short)}."]
    found = {"names": names, "exact": fit.rounded[first:], "digits": digits, "notes": notes}
    text = "\n".join([*table(matrix.transpose(columns)), "", *notes, *map(printable, faults), ""])
    result(as_json({**found, "faults": faults}) if options.json else text)
    if faults:
        raise DataError("the check failed.")


def correct_digits(given: float, exact: Ratio) -> float:
    """−log₁₀ of the relative error, from 0 to 17. For an exact 0, the error is absolute."""
    error = (finite(given, "--coefficients", "its list") - exact) / (exact or 1)
    digits = -irrational.log(error * error.sign()) / log(10) if error else MOST_DIGITS
    return max(0.0, min(digits, MOST_DIGITS))


def _refitted(options: Namespace, saved: Any) -> Any:
    """The model that the options or the saved one describe, with the file's rows added."""
    model = saved or arguments.build_model(options)
    reading = arguments.table_options(options)
    if model.title not in ("Least squares", "Ridge") or (not saved and "cv" in model.parameters):
        raise DataError("check takes least squares, or ridge with --alpha or --saved.")
    reading["exact"] |= bool(options.coefficients)
    if saved:  # least squares is ridge with no penalty, and RidgeCV is ridge with the chosen one
        fit = saved._fitted()
        problem = saved._fitted().problem
        model = Ridge(getattr(fit, "alpha", 0), problem.intercept, problem.scale)
        as_fitted = _as_fitted(saved._schema())
        reading |= {k: v for k, v in as_fitted.items() if v and not reading.get(k)}
    with open_table(options.file, **reading) as reader:
        model.degree = saved.degree if saved else arguments.degrees(options.degree, reader)
        for block in reader.blocks():
            schema = model._coded(read(block.X[:1], block.y[:1])).schema
            size = len(terms_of(schema, model.degree))
            if size > MOST_TERMS:
                raise DataError(f"check takes {MOST_TERMS} terms, not {size}. Use fewer features.")
            model.partial_fit(block.X, block.y, block.weights)
    note(*reader.notes)
    if size > QUICK_TERMS:
        note(f"Solving for {size} terms by exact elimination, which can take a while.")
    return model


def _as_fitted(schema: Schema) -> dict[str, Any]:
    """The options that read a file as a saved model's own was read."""
    sources = source_columns(schema.names, schema.categories)
    features = [without_unit(name) for name in sources if name != schema.reading.get("weights")]
    # Numbers, and words such as NA, are levels only on request.
    coded = []
    for name, levels in schema.categories.items():
        if cells.MISSING_TEXT.intersection(levels) or all(cells.plain(v, ".") for v in levels):
            coded.append(name)
    target = None if "formula" in schema.reading else schema.target
    columns = {"target": target, "features": features, "categorical": coded, "left_out": None}
    date_format = next(iter(schema.reading.get("date_format", [])), None)
    return schema.reading | columns | {"date_format": date_format} if schema.named else {}


def _differences(saved: Any, fit: Any) -> list[str]:
    """The sums are compared too, since a small change of one cell may move no coefficient."""
    theirs = saved.problem.moments
    ours = fit.problem.moments
    names = [*ours.term_names(), ours.schema.target]
    if theirs.terms != ours.terms or theirs.schema.conflicts_with(ours.schema):
        return [f"The model has other terms: {listing(theirs.term_names())}."]
    moved = [f"{n} = {a!r}" for n, a, b in zip(names, saved.rounded, fit.rounded) if a != b]
    faults = [f"The model has other coefficients: {listing(moved)}."] if moved else []
    stored = saved.predictor
    if stored and _predicting_numbers(stored) != _predicting_numbers(centred(saved)):
        faults.append("The form that the model predicts with does not match its coefficients.")
    if theirs.count != ours.count:
        faults.append(f"The model has {theirs.count} rows, and the file has {ours.count}.")
    elif theirs != ours:
        changed = [name for j, name in enumerate(names) if theirs.mean(j) - ours.mean(j)]
        faults.append(f"The sums differ: {listing(changed) or 'those of products of columns'}.")
    return faults


def _predicting_numbers(form: Any) -> Any:
    curves = [(curve.float_centre, curve.exponent, curve.coefficients) for curve in form.curves]
    return form.constant, curves, form.products
