"""What a check finds: the exact answer, and how another one compares with it."""

from __future__ import annotations

from collections import defaultdict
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
from .solving import Method, Solution, chosen, solve
from .spellings import columns_named
from .statistics import statistics, sure_digits
from .totals import Totals

if TYPE_CHECKING:
    from ..models.fits.fit import LinearFit

FLOAT_DIGITS = 12  # that are shown of a statistic, since Student's t is computed in floats
# Beside an exact 0, a value that would matter. A p value is 0 only where floats run out.
SIZES = {T_VALUE: Ratio(1), P_VALUE: Ratio(1, 10**294)}
UNSTATED: dict[str, dict[int, Decimal | None]] = {COEFFICIENT: {}}
SAVED_AGREES = "The saved model agrees: it is the fit of this file, bit for bit."
LASSO_AGREES = "The saved model agrees: it meets the optimality conditions on this file."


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

    def __init__(self, faults: list[str]) -> None:
        self.tables: dict[str, list[Entry]] = {COEFFICIENT: []}
        self.figures: dict[str, float] = {}
        self.notes: list[str] = []
        self.faults = faults
        self.agreement = ""


def exact_answer(totals: Totals, method: Method) -> Verdict:
    return _tabulated(totals, solve(totals, method, [0] * totals.size), UNSTATED, {})


def judge_saved(fit: LinearFit, totals: Totals, method: Method) -> Verdict:
    solution = solve(totals, method, claim_of(fit, method))
    verdict = _tabulated(totals, solution, UNSTATED, {})
    verdict.faults = fit_faults(fit, totals, solution)
    verdict.agreement = LASSO_AGREES if method.name == "lasso" else SAVED_AGREES
    return verdict


def judge_given(given: Given, totals: Totals, method: Method, bar: float | None) -> Verdict:
    """`bar` is the number of correct digits that each value needs, if not the default."""
    columns = _given_columns(given, totals, method.columns(totals.size))
    stated = {kind: dict(zip(columns, values)) for kind, values in given.columns.items()}
    claim = [stated[COEFFICIENT].get(j) for j in range(totals.size)]
    solution = solve(totals, method, claim)
    exact = statistics(totals, solution, given.quantiles) if len(stated) > 1 else {}
    verdict = _tabulated(totals, solution, stated, exact)
    w = [Ratio.of(value or 0) for value in claim]
    verdict.figures = figures(totals, solution, w)
    counts = []
    for kind, entries in verdict.tables.items():
        faults = _faults(kind, entries, given.enough, bar)
        if kind == COEFFICIENT and faults:
            order = [] if given.names else _other_order(entries, given.enough, bar)
            faults = order or (faults if bar else diagnosis(totals, solution, w, faults))
        elif kind == COEFFICIENT and bar is None:
            faults = coarseness(totals, solution, w)
        verdict.faults += faults
        counts.append(f"{len(entries)} {kind}" + "s" * (len(entries) > 1))
    notes = verdict.notes
    if given.others:
        notes.append(f"These columns of the answer are not checked: {listing(given.others)}.")
    if exact:
        notes.append(
            "The standard errors must be the usual ones, not robust ones, and p two-sided."
        )
    if bar != 0:  # any number has 0 correct digits, so that bar gives no verdict
        notes.append(f"Judged: {listing(counts)}, and nothing else.")
        rule = f"{bar:g}" if bar else f"its last digit, or to {given.enough}"
        verdict.agreement = f"Every judged number agrees to {rule} digits."
    return verdict


def _given_columns(given: Given, totals: Totals, columns: Integers) -> Integers:
    """Which of these columns of the design each value is for."""
    if given.names:
        return columns_named(given.names, totals.schema, columns)
    count = len(given.columns[COEFFICIENT])
    if count != len(columns):
        raise DataError(
            f"--coefficients needs {len(columns)} values, and has {count or 'no values'}. "
            f"Give one for each of {listing(chosen(totals.names, columns), totals.size)}."
        )
    return columns


def _tabulated(
    totals: Totals,
    solution: Solution,
    stated: dict[str, dict[int, Decimal | None]],
    exact: dict[str, dict[int, Ratio]],
) -> Verdict:
    """The coefficients, and any statistic that is both stated and known exactly, by column."""
    verdict = Verdict([])
    notes = verdict.notes
    columns = solution.method.columns(totals.size)
    sure = sure_digits(totals, solution)
    exact = {COEFFICIENT: {j: solution.values[j] for j in columns}, **exact}
    for kind, given in stated.items():
        known = exact.get(kind, {})
        for j, value in known.items():
            digits = sure[j] if kind == COEFFICIENT else min(sure[j], FLOAT_DIGITS)
            size = SIZES.get(kind) or sqrt(totals.spread / (totals.XtX[j][j] or totals.spread or 1))
            entry = Entry(totals.names[j], value, to_digits(value, digits), size, given.get(j))
            verdict.tables.setdefault(kind, []).append(entry)
        others = [totals.names[j] for j in given if given[j] is not None and j not in known]
        if others:
            notes.append(f"The {kind}s of {listing(others)} are not checked.")
    if solution.undetermined:
        names = listing(chosen(totals.names, solution.undetermined))
        notes.append(
            f"The data does not determine these terms, so their values are chosen: {names}."
        )
    if totals.rounded:
        notes.append(
            f"These are rounded to floats: {listing(sorted(totals.rounded))}. "
            "So only the digits that this leaves sure are shown."
        )
    return verdict


def _faults(kind: str, entries: list[Entry], enough: int, bar: float | None) -> list[str]:
    wrong = f"have fewer than {bar:g} correct digits" if bar else "are wrong"
    names = defaultdict(list)
    for name, exact, _, size, given in entries:
        if not agrees(given, exact, size, bar, enough):
            names["have no value" if given is None else wrong].append(name)
    return [f"The {kind}s {fault} for {listing(names[fault])}." for fault in names]


def _other_order(entries: list[Entry], enough: int, bar: float | None) -> list[str]:
    """Try them in the order in which the exact values rank as the given ones do."""
    by_given = sorted(entries, key=lambda entry: entry.given or 0)
    meant = dict(zip(by_given, sorted(entries, key=lambda entry: entry.exact)))
    if not all(agrees(a.given, b.exact, b.size, bar, enough) for a, b in meant.items()):
        return []
    names = ", ".join(meant[entry].name for entry in entries)
    return [
        f"The coefficients are right, but in another order: {names}. Reorder them, or name them. "
        "LINEST gives them in reverse."
    ]
