"""The combinations Xv of some columns that are zero, found from the sums.

Xv = 0 just if XᵀXv = 0. Gaussian elimination turns a dependent row of XᵀX into zeros, and the
combination of rows that did so is such a v: an alias.
"""

from ...exact import Ratio
from ...methods.running.forgetting import LEAST_TRUSTED, eliminate
from ...methods.running.sums import FADED_PRECISION
from ...runtime import TYPE_CHECKING, IntegerMatrix, Integers, bit_length
from ..sums.base import Sums

if TYPE_CHECKING:
    from typing import TypeVar

    Key = TypeVar("Key")
    Sparse = dict[int, Ratio]  # a vector over the design's columns, without its zeros
else:
    Sparse = object

LOST_BITS = 2 * FADED_PRECISION + 20  # fading stops long before a part is so far below its sum


def null_space(sums: Sums, columns: Integers) -> list[Sparse]:
    """One alias for each of these columns that is a combination of earlier ones."""
    if sums.is_faded:
        return _faded_null_space(sums, columns)
    return _exact_null_space(sums, columns)


def is_lost(part: int, whole: int, sums: Sums) -> bool:
    """Whether this part of a sum of squares is 0, or is only what the cut of faded sums left."""
    if not sums.is_faded:
        return not part
    return part < LEAST_TRUSTED or part << LOST_BITS < whole


def _exact_null_space(sums: Sums, columns: Integers) -> list[Sparse]:
    """Taking the sparsest rows first keeps the many zeros that indicators bring."""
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
                subtract(rows[i], factor, pivot_row)
                subtract(combinations[i], factor, combinations[k])
    return _with_distinct_last_columns(aliases)


def _with_distinct_last_columns(aliases: list[Sparse]) -> list[Sparse]:
    """Combine the aliases until each ends in a column of its own, which R would give NA."""
    by_last: dict[int, Sparse] = {}
    for alias in aliases:
        last = max(alias)
        while last in by_last:
            subtract(alias, alias[last] / by_last[last][last], by_last[last])
            last = max(alias)
        by_last[last] = {j: (entry / alias[last]).reduced() for j, entry in alias.items()}
    return [by_last[last] for last in sorted(by_last)]


def subtract(vector: "dict[Key, Ratio]", factor: Ratio, other: "dict[Key, Ratio]") -> None:
    """vector ← vector − factor·other."""
    for j, entry in other.items():
        difference = vector.pop(j, Ratio(0)) - factor * entry
        if difference:
            vector[j] = difference.reduced()


def _faded_null_space(sums: Sums, columns: Integers) -> list[Sparse]:
    """Faded sums were cut, so no row turns into exact zeros. Eliminate as `forgetting` does."""
    triangle = [[sums.entry(i, j) for j in columns[: k + 1]] for k, i in enumerate(columns)]
    squares = [row[-1] for row in triangle]
    places = bit_length(max(squares))
    independent: Integers = []
    aliases = []
    for k, square in enumerate(squares):
        if not is_lost(triangle[k][k], square, sums):
            eliminate(triangle, k)
            independent.append(k)
            continue
        alias = {columns[k]: Ratio(1)}
        for i, weight in _back_substituted(triangle, independent, k, places).items():
            if (weight * weight * squares[i]) >> (2 * places) >= LEAST_TRUSTED:  # more than the cut
                alias[columns[i]] = Ratio(weight, 1 << places)
        aliases.append(alias)
    return aliases


def _back_substituted(
    triangle: IntegerMatrix, independent: Integers, k: int, places: int
) -> dict[int, int]:
    """The weights, with so many binary places, under which eliminated columns cancel column k."""
    weights = {k: 1 << places}
    for i in independent[::-1]:
        later = sum([triangle[j][i] * weight for j, weight in weights.items()])
        weights[i] = -later // triangle[i][i]
    return weights
