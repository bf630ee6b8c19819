"""What rows with categories leave undetermined, and whether a new row needs any of it.

Coding makes a column for every level and pair of levels, whether or not the rows can tell them
apart. With an empty cell, or with vials nested in lots, some combination Xv of the columns is then
zero. Call v an alias. Adding it to the coefficients changes no fitted value, so the data cannot say
how much of it they hold. The prediction for a row z is the same for any amount just if z·v = 0.
"""

from ..data.dataset import Dataset
from ..data.schema import Schema
from ..errors import DataError, listing
from ..exact import Ratio, over_one_denominator
from ..formulas.expressions import columns_in
from ..methods.dependence import SLACK_BITS
from ..runtime import FLOAT_BITS, TYPE_CHECKING, Integers
from ..sums.base import NARROW, Sums
from ..sums.design import Design
from ..sums.problem import Problem

if TYPE_CHECKING:
    Sparse = dict[int, Ratio]  # a vector over the design's columns, without its zeros
else:
    Sparse = object


class Coding:
    """For each column of the design: the `categories` in it, and its other variables."""

    def __init__(self, schema: Schema) -> None:
        source = {name: column.name for column in schema.categories() for name in column.features}
        sources = []
        for variable in schema.terms.variables:
            names = {source.get(name) for name in columns_in(variable)}
            sources.append(names.pop() if len(names) == 1 else None)
        self.categories: list[set[str]] = [set()]
        self.numbers: list[set[int]] = [set()]
        for term in schema.terms.products:
            self.categories.append({name for name in [sources[j] for j, _ in term] if name})
            self.numbers.append({j for j, _ in term if not sources[j]})

    def is_cause_of(self, alias: Integers) -> bool:
        """Not if these columns hold a number that no level multiplies: the user supplied that."""
        within_levels = {v for j in alias if self.categories[j] for v in self.numbers[j]}
        all_numbers = {v for j in alias for v in self.numbers[j]}
        return bool(self.categories[max(alias)]) and within_levels == all_numbers


def without_aliased(problem: Problem) -> Problem:
    """The problem without each column that coding made a combination of earlier ones."""
    coding = Coding(problem.schema)
    aliases = null_space(problem.sums, problem.columns)
    aliased = {max(alias) for alias in aliases if coding.is_cause_of(list(alias))}
    columns = [j for j in problem.columns if j not in aliased]
    return Problem(problem.sums, problem.intercept, problem.scale, columns)


def aliases_of_least_squares(problem: Problem) -> list[Sparse]:
    """The fitted columns are independent, so only one that was left out can bring an alias."""
    coding = Coding(problem.schema)
    fitted = set(problem.columns)
    left_out = [j for j in range(problem.size) if coding.categories[j] and j not in fitted]
    if any(problem.sums.entry(j, j) for j in left_out):
        return null_space(problem.sums, problem.columns + left_out)
    return [{j: Ratio(1)} for j in left_out]  # each is all zero


def aliases_of_empty_cells(problem: Problem) -> list[Sparse]:
    """Those within one category, or one interaction of categories, and the terms that it contains.

    A penalty settles other dependence, as it is meant to. With more terms than rows it settles all.
    """
    if problem.size - 1 > max(problem.sums.count, NARROW):
        return []
    coding = Coding(problem.schema)
    first = 0 if problem.intercept else 1
    indicators = [j for j in range(first, problem.size) if not coding.numbers[j]]
    groups = {tuple(sorted(coding.categories[j])) for j in indicators}
    aliases = []
    for group in map(set, sorted(groups)):
        if not any(group < set(other) for other in groups):
            columns = [j for j in indicators if coding.categories[j] <= group]
            aliases += null_space(problem.sums, columns)
    return aliases


def check_determined(aliases: list[Sparse], data: Dataset) -> None:
    """Refuse the first row z with z·v ≠ 0 for some alias v, beyond the rounding of z."""
    start = 0
    for block in data.blocks():
        design = Design(block)
        rows = [i for alias in aliases for i in _rows_that_need(alias, design)]
        if rows:
            raise _undetermined(data, start + min(rows))
        start += len(block.rows)


def null_space(sums: Sums, columns: Integers) -> list[Sparse]:
    """One alias for each of these columns that is exactly a combination of earlier ones.

    Xv = 0 just if XᵀXv = 0. Gaussian elimination turns a dependent row of XᵀX into zeros, and the
    combination of rows that did so is an alias. Taking the sparsest rows first keeps the many zeros
    that indicators bring.
    """
    table = sums.tabulated()
    rows = {i: {j: Ratio(table.entry(i, j)) for j in columns if table.entry(i, j)} for i in columns}
    combinations = {i: {i: Ratio(1)} for i in columns}
    aliases = []
    for _, k in sorted([(len(rows[i]), i) for i in columns]):
        pivot_row = rows.pop(k)
        if k not in pivot_row:  # in a matrix like XᵀX, the whole row is then zero
            aliases.append(combinations[k])
            continue
        for i in pivot_row:  # by symmetry, these are the rows that have column k
            if i != k:
                factor = (rows[i][k] / pivot_row[k]).reduced()
                _subtract(rows[i], factor, pivot_row)
                _subtract(combinations[i], factor, combinations[k])
    return _with_distinct_last_columns(aliases)


def _with_distinct_last_columns(aliases: list[Sparse]) -> list[Sparse]:
    """Combine the aliases until each ends in a column of its own, which R would give NA."""
    by_last: dict[int, Sparse] = {}
    for alias in aliases:
        last = max(alias)
        while last in by_last:
            _subtract(alias, alias[last] / by_last[last][last], by_last[last])
            last = max(alias)
        by_last[last] = {j: (entry / alias[last]).reduced() for j, entry in alias.items()}
    return [by_last[last] for last in sorted(by_last)]


def _subtract(vector: Sparse, factor: Ratio, other: Sparse) -> None:
    """vector ← vector − factor·other."""
    for j, entry in other.items():
        difference = vector.pop(j, Ratio(0)) - factor * entry
        if difference:
            vector[j] = difference.reduced()


def _rows_that_need(alias: Sparse, design: Design) -> Integers:
    weights, _ = over_one_denominator([entry / design.units[j] for j, entry in alias.items()])
    rows = []
    for i, z in enumerate(zip(*[design.columns[j] for j in alias])):
        if any(z):
            parts = [weight * value for weight, value in zip(weights, z)]
            if abs(sum(parts)) << (FLOAT_BITS - SLACK_BITS) > sum(map(abs, parts)):
                rows.append(i)
    return rows


def _undetermined(data: Dataset, row: int) -> DataError:
    from ..data.coding import decoded

    cells = decoded(data.schema.columns, [data.rows[row]])
    levels = [f"{column.name} = {cells[column.name][0]}" for column in data.schema.categories()]
    return DataError(
        f"the fitted rows do not determine a prediction for row {row}, which has "
        f"{listing(levels)}. Fit rows with those levels too, or use fewer interactions."
    )
