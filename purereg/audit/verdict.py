"""What a check finds: the exact answer, and how another one compares with it."""

from __future__ import annotations

from decimal import Decimal
from typing import NamedTuple

from ..errors import DataError, listing
from ..exact import Ratio
from ..methods.irrational import sqrt
from ..runtime import TYPE_CHECKING, Integers
from .digits import agrees, to_digits
from .effects import coarseness, diagnosis, figures
from .given import COEFFICIENT, P_VALUE, T_VALUE, Given
from .saved import claim_of, fit_faults
from .solving import Method, Solution, solve
from .spellings import columns_named
from .statistics import statistics, sure_digits
from .totals import ZERO, Totals

if TYPE_CHECKING:
    from ..models.fits.fit import LinearFit

FLOAT_DIGITS = 12  # that are shown of a statistic, since Student's t is computed in floats
# Beside an exact 0, a value that would matter. A p value is 0 only where floats run out.
SIZES = {T_VALUE: Ratio(1), P_VALUE: Ratio(1, 10**294)}


class Entry(NamedTuple):
    """One number of one term. `shown` is the `exact` value, to the digits that are sure."""

    name: str
    exact: Ratio
    shown: Decimal
    size: Ratio
    given: Decimal | None


class Verdict:
    """The answer agrees unless there are `faults`. Without an answer, the `agreement` is empty.

    `tables` has the entries of each kind of number that was solved for, and `figures` what the
    answer's equation does.
    """

    def __init__(self) -> None:
        self.tables: dict[str, list[Entry]] = {COEFFICIENT: []}
        self.figures: dict[str, float] = {}
        self.notes: list[str] = []
        self.faults: list[str] = []
        self.agreement = ""


def exact_answer(totals: Totals, method: Method) -> Verdict:
    return _tabulated(totals, solve(totals, method, [ZERO] * totals.size), {}, {})


def judge_saved(fit: LinearFit, totals: Totals, method: Method) -> Verdict:
    solution = solve(totals, method, claim_of(fit, method))
    verdict = _tabulated(totals, solution, {}, {})
    verdict.faults = fit_faults(fit, method, totals, solution)
    verdict.agreement = "The saved model agrees: it is the fit of this file, bit for bit."
    if method.name == "lasso":
        verdict.agreement = (
            "The saved model agrees: it meets the optimality conditions on this file."
        )
    return verdict


def judge_given(given: Given, totals: Totals, method: Method, bar: float | None) -> Verdict:
    """`bar` is the number of correct digits that each value needs, if not the default."""
    columns = _given_columns(given, totals, method.intercept)
    stated = {kind: dict(zip(columns, values)) for kind, values in given.columns.items()}
    values = [stated[COEFFICIENT].get(j) for j in range(totals.size)]
    solution = solve(totals, method, [None if v is None else Ratio.of(v) for v in values])
    exact = statistics(totals, solution, given.quantiles) if len(stated) > 1 else {}
    verdict = _tabulated(totals, solution, exact, stated)
    w = [Ratio.of(value or 0) for value in values]
    verdict.figures = figures(totals, solution, w)
    for kind, entries in verdict.tables.items():
        faults = _faults(kind, entries, given.enough, bar)
        if kind == COEFFICIENT and faults:
            order = [] if given.names else _other_order(entries, given.enough, bar)
            faults = order or (faults if bar else diagnosis(totals, solution, w, faults))
        elif kind == COEFFICIENT and bar is None:
            faults = coarseness(totals, solution, w)
        verdict.faults += faults
    for kind, column in stated.items():
        known = exact.get(kind, {})
        others = [totals.names[j] for j in column if column[j] is not None and j not in known]
        if others and kind != COEFFICIENT:
            verdict.notes.append(f"The {kind}s of {listing(others)} are not checked.")
    if given.others:
        verdict.notes.append(
            f"These columns of the answer are not checked: {listing(given.others)}."
        )
    if exact:
        verdict.notes.append(
            "The exact standard errors are the usual ones, not robust ones, with two-sided t tests."
        )
    if bar != 0:  # any number has 0 correct digits, so that bar gives no verdict
        counts = [_count(len(entries), kind) for kind, entries in verdict.tables.items()]
        verdict.notes.append(f"Judged: {listing(counts)}, and nothing else.")
        subject = "judged number" if len(counts) > 1 else COEFFICIENT
        rule = f"{bar:g}" if bar else f"its last digit, or to {given.enough}"
        verdict.agreement = f"Every {subject} agrees to {rule} digits."
    return verdict


def _count(count: int, kind: str) -> str:
    return f"{count} {kind}" + "s" * (count > 1)


def _given_columns(given: Given, totals: Totals, intercept: bool) -> Integers:
    """The column of the design that each value is for."""
    if given.names:
        return columns_named(given.names, totals.schema, intercept)
    columns = list(range(0 if intercept else 1, totals.size))
    count = len(given.columns[COEFFICIENT])
    if count != len(columns):
        names = listing([totals.names[j] for j in columns], totals.size)
        raise DataError(
            f"--coefficients needs {len(columns)} values, and has {count or 'no values'}. "
            f"Give one for each of {names}."
        )
    return columns


def _tabulated(
    totals: Totals,
    solution: Solution,
    exact: dict[str, dict[int, Ratio]],
    stated: dict[str, dict[int, Decimal | None]],
) -> Verdict:
    """The coefficients, and any statistic that is both stated and known exactly, by column."""
    verdict = Verdict()
    sure = sure_digits(totals, solution)

    def entry(kind: str, j: int, value: Ratio) -> Entry:
        digits = sure[j] if kind == COEFFICIENT else min(sure[j], FLOAT_DIGITS)
        size = SIZES.get(kind) or sqrt(totals.spread() / (totals.XtX[j][j] or totals.spread() or 1))
        return Entry(
            totals.names[j], value, to_digits(value, digits), size, stated.get(kind, {}).get(j)
        )

    first = 0 if solution.method.intercept else 1
    exact = {COEFFICIENT: dict(enumerate(solution.values[first:], first)), **exact}
    for kind in stated or exact:
        if exact.get(kind):
            verdict.tables[kind] = [entry(kind, j, value) for j, value in exact[kind].items()]
    if solution.undetermined:
        names = listing([totals.names[j] for j in solution.undetermined])
        is_chosen = any(solution.values[j] for j in solution.undetermined)
        value = "the given value" if is_chosen else "0"
        verdict.notes.append(
            f"The data does not determine these terms, so each has {value}: {names}."
        )
    if totals.rounded:
        verdict.notes.append(
            f"These are rounded to floats: {listing(sorted(totals.rounded))}. "
            "So only the digits that this leaves sure are shown."
        )
    return verdict


def _faults(kind: str, entries: list[Entry], enough: int, bar: float | None) -> list[str]:
    wrong = [e for e in entries if not agrees(e.given, e.exact, e.size, bar, enough)]
    absent = listing([entry.name for entry in wrong if entry.given is None])
    inexact = listing([entry.name for entry in wrong if entry.given is not None])
    how = f"have fewer than {bar:g} correct digits" if bar else "are wrong"
    faults = [f"The {kind}s have no value for {absent}."] if absent else []
    return [*faults, f"The {kind}s {how} for {inexact}."] if inexact else faults


def _other_order(entries: list[Entry], enough: int, bar: float | None) -> list[str]:
    """Try them backwards, and in the order in which the exact values rank as the given ones do."""
    ranked = sorted(range(len(entries)), key=lambda i: entries[i].given or 0)
    matched = dict(zip(ranked, sorted(entries, key=lambda entry: entry.exact)))
    for how, order in (
        ("in reverse order, as LINEST gives them", entries[::-1]),
        ("in another order", [matched[i] for i in sorted(matched)]),
    ):
        if all(agrees(a.given, b.exact, b.size, bar, enough) for a, b in zip(entries, order)):
            names = listing([entry.name for entry in order], len(order))
            return [f"The coefficients are right, but {how}: {names}. Reorder them, or name them."]
    return []
