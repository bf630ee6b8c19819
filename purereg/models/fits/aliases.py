"""What rows with categories leave undetermined, and whether a new row needs any of it.

Coding makes a column for every level and pair of levels, whether or not the rows can tell them
apart. With an empty cell, or with vials nested in lots, some combination Xv of the columns is then
zero. Call v an alias. Adding it to the coefficients changes no fitted value, so the data cannot say
how much of it they hold. The prediction for a row z is the same for any amount just if z·v = 0.
"""

from ...errors import DataError, listing
from ...exact import SLACK_BITS, Ratio, Vector, over_one_denominator
from ...runtime import FLOAT_BITS, TYPE_CHECKING, Integers
from ..data.dataset import Dataset
from ..data.schema import Schema
from ..formulas.expressions import columns_in
from ..sums.base import NARROW
from ..sums.design import Design
from ..sums.problem import Problem
from .null_space import Sparse, is_lost, null_space

if TYPE_CHECKING:
    from ..data.schema import Term


class Coding:
    """For each column of the design: the `categories` in it, and the product of its `numbers`."""

    def __init__(self, schema: Schema) -> None:
        source = {name: column.name for column in schema.categories() for name in column.features}
        sources = []
        for variable in schema.terms.variables:
            names = {source.get(name) for name in columns_in(variable)}
            sources.append(names.pop() if len(names) == 1 else None)
        self.categories: list[set[str]] = [set()]
        self.numbers: list[Term] = [()]
        for term in schema.terms.products:
            self.categories.append({name for name in [sources[j] for j, _ in term] if name})
            self.numbers.append(tuple([(j, power) for j, power in term if not sources[j]]))

    def is_cause_of(self, alias: Integers) -> bool:
        """Not if these columns hold a number that no level multiplies: the user supplied that."""
        within_levels = {v for j in alias if self.categories[j] for v, _ in self.numbers[j]}
        all_numbers = {v for j in alias for v, _ in self.numbers[j]}
        return bool(self.categories[max(alias)]) and within_levels == all_numbers


def without_aliased(problem: Problem) -> tuple[Problem, list[Sparse]]:
    """The problem without each column that coding made dependent, and all the aliases."""
    coding = Coding(problem.schema)
    aliases = _all_aliases(problem, coding, False)
    aliased = {max(alias) for alias in aliases if coding.is_cause_of(list(alias))}
    columns = [j for j in problem.columns if j not in aliased]
    return Problem(problem.sums, problem.intercept, problem.scale, columns), aliases


def find_aliases(problem: Problem, shrinks: bool) -> list[Sparse]:
    """Those of a solved problem. A method that `shrinks` settles all but the ones of absent rows.

    With more terms than rows most cells are empty, and it is meant to settle those too.
    """
    if not shrinks:
        return _all_aliases(problem, Coding(problem.schema), True)
    if problem.size - 1 > max(problem.sums.count, NARROW):
        return _aliases_of_empty_levels(problem)
    return _aliases_of_empty_cells(problem)


def check_determined(aliases: list[Sparse], data: Dataset, weights: "Vector | None") -> None:
    """Refuse the first row z with z·v ≠ 0 for some alias v, beyond the rounding of z."""
    places = [i for i in range(len(data.rows)) if not weights or weights[i]]
    start = 0
    for block in data.take(places).blocks():
        design = Design(block)
        rows = [i for alias in aliases for i in _rows_that_need(alias, design)]
        if rows:
            raise _undetermined(data, places[start + min(rows)])
        start += len(block.rows)


def _all_aliases(problem: Problem, coding: Coding, is_solved: bool) -> list[Sparse]:
    """Among the fitted columns, and those with categories that were left out."""
    sums = problem.sums
    fitted = set(problem.columns)
    aliases = []
    dependent = []
    for j in range(problem.size):
        if j in fitted or not coding.categories[j]:
            continue
        # A column may look constant only because the levels that it lacks have faded.
        if sums.is_faded or not (problem.intercept and problem.is_constant(j)):
            dependent.append(j)
        elif sums.mean(j):
            aliases.append({0: -sums.mean(j), j: Ratio(1)})
        else:
            aliases.append({j: Ratio(1)})
    if dependent or not is_solved:  # columns that were solved for are independent
        aliases += null_space(sums, sorted(problem.columns + dependent))
    return aliases


def _aliases_of_empty_cells(problem: Problem) -> list[Sparse]:
    """Those within one category, or one interaction of categories, and the terms that it contains.

    Categories that stand only beside a number, as in x:g, show their empty cells in those columns.
    """
    coding = Coding(problem.schema)
    columns = range(0 if problem.intercept else 1, problem.size)
    groups = {(coding.numbers[j], tuple(sorted(coding.categories[j]))) for j in columns}
    aliases = []
    for numbers, names in sorted(groups):
        categories = set(names)
        is_part_of_another = any(
            own in (numbers, ()) and categories <= set(other)
            for own, other in groups - {(numbers, names)}
        )
        if categories and not is_part_of_another:
            alike = [j for j in columns if coding.numbers[j] == numbers]
            within = [j for j in alike if coding.categories[j] <= categories]
            aliases += null_space(problem.sums, within)
    return aliases


def _aliases_of_empty_levels(problem: Problem) -> list[Sparse]:
    """These need only each level's total weight, and so no table of sums."""
    sums = problem.sums
    terms = problem.schema.terms
    column_of = {name: j for j, name in enumerate(terms.names())}
    total = sums.entry(0, 0)
    aliases = []
    for category in problem.schema.categories():
        columns = [column_of[name] for name in category.indicators if name in column_of]
        aliases += [{j: Ratio(1)} for j in columns if not sums.entry(j, j)]
        lacks_only_reference = len(columns) == len(category.features)
        rest = total - sum([sums.entry(0, j) for j in columns])
        if lacks_only_reference and is_lost(rest, total, sums):
            alias = {j: Ratio(1) for j in columns}
            alias[0] = Ratio(-1)
            aliases.append(alias)
    return aliases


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
