"""What a check finds: the exact answer, and how another one compares with it."""

from __future__ import annotations

from decimal import Decimal

from ..errors import DataError, listing
from ..exact import Ratio
from ..runtime import TYPE_CHECKING, Integers
from .digits import agrees, correct_digits, other_order
from .given import Given
from .saved import claim_of, fit_faults
from .solving import Method, Solution, natural_size, solve, standard_errors, unaffected_columns
from .spellings import columns_named
from .totals import ZERO, Totals

if TYPE_CHECKING:
    from ..models.fits.linear import LinearFit


class Comparison:
    """The `exact` values of one kind for the terms with these `names`, and any `given` ones.

    Each term's `sizes` entry is a value that would matter in the data's units.
    """

    def __init__(
        self,
        names: list[str],
        exact: list[Ratio],
        sizes: list[Ratio],
        given: list[Decimal | None] | None = None,
    ) -> None:
        self.names = names
        self.exact = exact
        self.sizes = sizes
        self.given = given

    def digits(self) -> list[float | None]:
        pairs = zip(self.given or [], self.exact)
        return [None if value is None else correct_digits(value, exact) for value, exact in pairs]

    def faults(self, kind: str, bar: float | None, are_named: bool) -> list[str]:
        """`kind` is what the values are, and `bar` the number of correct digits that they need."""
        given = self.given or []
        choices = [self._places_for(value, bar) for value in given]
        wrong = [i for i, places in enumerate(choices) if i not in places]
        if not wrong:
            return []
        order = None if are_named else other_order(choices)
        if order:
            is_reversed = order == sorted(order, reverse=True)
            how = "in reverse order, as LINEST gives them" if is_reversed else "in another order"
            names = listing([self.names[j] for j in order], len(order))
            return [f"The {kind} are right, but {how}: {names}. Reorder them, or name them."]
        absent = listing([self.names[i] for i in wrong if given[i] is None])
        inexact = listing([self.names[i] for i in wrong if given[i] is not None])
        faults = []
        if absent:
            faults.append(f"The {kind} have no value for {absent}.")
        if inexact and bar is None:
            faults.append(f"The {kind} are wrong for {inexact}.")
        elif inexact:
            faults.append(f"The {kind} have fewer than {bar:g} correct digits for {inexact}.")
        return faults

    def _places_for(self, value: Decimal | None, bar: float | None) -> Integers:
        pairs = enumerate(zip(self.exact, self.sizes))
        return [j for j, (exact, size) in pairs if agrees(value, exact, size, bar)]


class Verdict:
    """The answer agrees unless there are `faults`. Without an answer, the `agreement` is empty."""

    def __init__(
        self,
        coefficients: Comparison,
        errors: Comparison | None,
        notes: list[str],
        faults: list[str],
        agreement: str,
    ) -> None:
        self.coefficients = coefficients
        self.errors = errors
        self.notes = notes
        self.faults = faults
        self.agreement = agreement


def exact_answer(totals: Totals, method: Method) -> Verdict:
    solution = solve(totals, method, [ZERO] * totals.size)
    coefficients = _coefficients(totals, method, solution, None)
    return Verdict(coefficients, None, _notes(totals, solution), [], "")


def judge_saved(fit: LinearFit, totals: Totals, method: Method) -> Verdict:
    solution = solve(totals, method, claim_of(fit, method))
    agreement = "The saved model agrees: it is the fit of this file, bit for bit."
    if method.name == "lasso":
        agreement = "The saved model agrees: it meets the optimality conditions on this file."
    coefficients = _coefficients(totals, method, solution, None)
    faults = fit_faults(fit, method, totals, solution)
    return Verdict(coefficients, None, _notes(totals, solution), faults, agreement)


def judge_given(given: Given, totals: Totals, method: Method, bar: float | None) -> Verdict:
    """`bar` is the number of correct digits that each value needs, if not the default."""
    columns = _given_columns(given, totals, method.intercept)
    values = _by_column(given.values, columns, totals.size)
    solution = solve(totals, method, [None if v is None else Ratio.of(v) for v in values])
    coefficients = _coefficients(totals, method, solution, values)
    notes = _notes(totals, solution)
    faults = coefficients.faults("coefficients", bar, given.names is not None)
    subject = "Every coefficient"
    errors = None
    if given.errors:
        given_errors = _by_column(given.errors, columns, totals.size)
        errors = _errors(totals, method, solution, given_errors)
        checked = errors.names if errors else []
        stated = [name for name, value in zip(totals.names, given_errors) if value is not None]
        unchecked = [name for name in stated if name not in checked]
        if errors:
            faults += errors.faults("standard errors", bar, are_named=True)
            subject += " and checked standard error" if unchecked else " and standard error"
        if unchecked:
            notes.append(
                f"The standard errors of {listing(unchecked)} are not checked. That needs least "
                "squares, spare rows, and a coefficient that the data determines."
            )
    if given.others:
        notes.append(f"These columns of the answer are not checked: {listing(given.others)}.")
    return Verdict(coefficients, errors, notes, faults, _agreement(subject, bar))


def _agreement(subject: str, bar: float | None) -> str:
    """Any number has 0 correct digits, so that bar gives no verdict."""
    if bar is None:
        return f"{subject} agrees to its last digit, or to six digits."
    return f"{subject} agrees to {bar:g} digits." if bar else ""


def _given_columns(given: Given, totals: Totals, intercept: bool) -> Integers:
    """The column of the design that each value is for."""
    if given.names is not None:
        return columns_named(given.names, totals.schema, intercept)
    columns = list(range(0 if intercept else 1, totals.size))
    if len(given.values) != len(columns):
        names = listing([totals.names[j] for j in columns], totals.size)
        raise DataError(
            f"--coefficients needs {len(columns)} values, and has {len(given.values)}. "
            f"Give one for each of {names}."
        )
    return columns


def _by_column(values: list[Decimal | None], columns: Integers, size: int) -> list[Decimal | None]:
    found = dict(zip(columns, values))
    return [found.get(j) for j in range(size)]


def _coefficients(
    totals: Totals, method: Method, solution: Solution, given: list[Decimal | None] | None
) -> Comparison:
    first = 0 if method.intercept else 1
    sizes = [natural_size(totals, j) for j in range(first, totals.size)]
    return Comparison(totals.names[first:], solution.values[first:], sizes, given and given[first:])


def _errors(
    totals: Totals, method: Method, solution: Solution, given: list[Decimal | None]
) -> Comparison | None:
    """Only least squares has standard errors. It needs spare rows.

    Where dependent terms share an effect, their errors depend on how the other tool shared it.
    """
    if method.name != "ols" or not 0 < len(solution.solved) < totals.count:
        return None
    columns = unaffected_columns(totals, solution)
    if not columns:
        return None
    exact = dict(zip(solution.solved, standard_errors(totals, solution)))
    return Comparison(
        [totals.names[j] for j in columns],
        [exact[j] for j in columns],
        [natural_size(totals, j) for j in columns],
        [given[j] for j in columns],
    )


def _notes(totals: Totals, solution: Solution) -> list[str]:
    if not solution.undetermined:
        return []
    names = listing([totals.names[j] for j in solution.undetermined])
    is_chosen = any(solution.values[j] for j in solution.undetermined)
    value = "the given value" if is_chosen else "0"
    return [f"The data does not determine these terms, so each has {value}: {names}."]
