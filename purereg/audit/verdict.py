"""What a check finds: the exact answer, and how another one compares with it."""

from __future__ import annotations

from decimal import Decimal

from ..errors import DataError, listing
from ..exact import Ratio
from ..runtime import TYPE_CHECKING, Integers
from .digits import agrees, correct_digits, other_order
from .given import Given
from .saved import claim_of, fit_faults
from .solving import Method, Solution, solve, standard_errors
from .spellings import columns_named
from .totals import ZERO, Totals

if TYPE_CHECKING:
    from ..fits.linear import LinearFit


class Comparison:
    """The `exact` values of one kind for the terms with these `names`, and any `given` ones."""

    def __init__(
        self, names: list[str], exact: list[Ratio], given: list[Decimal | None] | None = None
    ) -> None:
        self.names = names
        self.exact = exact
        self.given = given

    def digits(self) -> list[float | None]:
        pairs = zip(self.given or [], self.exact)
        return [None if value is None else correct_digits(value, exact) for value, exact in pairs]

    def faults(self, kind: str, bar: float | None) -> list[str]:
        """`kind` is what the values are, and `bar` the number of correct digits that they need."""
        given = self.given or []
        wrong = [i for i, value in enumerate(given) if not agrees(value, self.exact[i], bar)]
        if not wrong:
            return []
        order = other_order(given, self.exact, bar)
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
    faults = coefficients.faults("coefficients", bar)
    errors = None
    if given.errors:
        errors = _errors(totals, method, solution, _by_column(given.errors, columns, totals.size))
        if errors:
            faults += errors.faults("standard errors", bar)
        else:
            notes.append("The standard errors are not checked, since this fit has none.")
    subject = "Every coefficient and standard error" if errors else "Every coefficient"
    measure = "its last digit, or to six digits" if bar is None else f"{bar:g} digits"
    return Verdict(coefficients, errors, notes, faults, f"{subject} agrees to {measure}.")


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
    return Comparison(totals.names[first:], solution.values[first:], given and given[first:])


def _errors(
    totals: Totals, method: Method, solution: Solution, given: list[Decimal | None]
) -> Comparison | None:
    """Only least squares has standard errors. It needs spare rows, and no weight shared out."""
    columns = solution.solved
    is_shared = any(solution.values[j] for j in solution.undetermined if totals.XtX[j][j])
    if method.name != "ols" or is_shared or totals.count <= len(columns) or not columns:
        return None
    names = [totals.names[j] for j in columns]
    return Comparison(names, standard_errors(totals, solution), [given[j] for j in columns])


def _notes(totals: Totals, solution: Solution) -> list[str]:
    if not solution.undetermined:
        return []
    names = listing([totals.names[j] for j in solution.undetermined])
    is_chosen = any(solution.values[j] for j in solution.undetermined)
    value = "the given value" if is_chosen else "0"
    return [f"The data does not determine these terms, so each has {value}: {names}."]
