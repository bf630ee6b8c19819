"""A caller's X, y and weights as rows.

Lists, tuples, generators, dicts, NumPy arrays and data frames are recognised by what they can do,
so none of those packages is imported.
"""

from ..errors import DataError, as_list, as_rows, finite, is_sequence, listing, whole
from ..exact import NOT_A_NUMBER, over_one_denominator
from ..runtime import FLOAT_BITS, MICROPYTHON, TYPE_CHECKING, Any, Integers, Vector

if TYPE_CHECKING:
    from collections.abc import Iterator

    # A variable is a column of X, or a formula's function of some. A term is a product of powers of
    # variables, as (variable, power) pairs: a² is ((0, 2),), and a·b is ((0, 1), (1, 1)).
    Term = tuple[tuple[int, int], ...]
else:
    Term = object

MAX_DEGREE = 30
PLAIN_KINDS = ({float}, {int}, {float, int})
# Rows handled at a time: enough to spread the overhead, few enough for a board's heap.
BLOCK_ROWS = 16 if MICROPYTHON else 512
# Up to this many rows, an accelerator would cost more time or memory to load than it saves.
FEW_ROWS = 200 if MICROPYTHON else 32


class Schema:
    """What a model knows about its input columns.

    `names` are the columns of X; unless `named`, they were made up. `categories` maps a text column
    to its levels, the reference first. `reading` holds the options that its file was read with.
    With a `formula`, the model's terms are computed from the columns, and are not their powers.
    """

    def __init__(self, names: list[str], named: bool) -> None:
        self.names = names
        self.named = named
        self.target = "y"
        self.categories: dict[str, list[str]] = {}
        self.reading: dict[str, Any] = {}
        self.formula: Any = None

    def conflicts_with(self, other: "Schema") -> bool:
        if not (self.named and other.named):
            return False
        both_coded = bool(self.categories and other.categories)
        return self.names != other.names or (both_coded and self.categories != other.categories)


class Data:
    """Rows of equal length, with their targets and weights (either may be None).

    `widths` are the bits of each column's floats. The values are checked when they are converted
    to integers. If that fails, `check` finds the one at fault.
    """

    def __init__(self, rows: Any, y: Any, weights: Any, schema: Schema, widths: Integers) -> None:
        self.rows = rows
        self.y = y
        self.weights = weights
        self.schema = schema
        self.widths = widths
        self.source: Data | None = None  # the caller's whole table, whose rows errors count

    def take(self, positions: Any) -> "Data":
        return self._select(lambda values: [values[i] for i in positions])

    def between(self, start: int, stop: int) -> "Data":
        return self._select(lambda values: values[start:stop])

    def blocks(self) -> "Iterator[Data]":
        for start in range(0, len(self.rows), BLOCK_ROWS):
            yield self.between(start, start + BLOCK_ROWS) if len(self.rows) > BLOCK_ROWS else self

    def counted(self) -> "Data":
        """Without the rows of weight zero, which count for nothing but must still be numbers."""
        if self.weights is None or all(self.weights):
            return self
        try:
            for row, target, weight in zip(self.rows, self.y, self.weights):
                if not weight:
                    over_one_denominator(list(row) + [target])
        except NOT_A_NUMBER:
            self.check()
        return self.take([i for i, weight in enumerate(self.weights) if weight])

    def variables(self) -> Any:
        """The columns that the terms are made from, each with the width of its floats."""
        if self.schema.formula:
            return self.schema.formula.variables(self)
        return zip(zip(*self.rows), self.widths)

    def check(self) -> None:
        """Raise an error that names the first value, if any, that is not a finite number."""
        data = self.source or self
        for i, row in enumerate(data.rows):
            for value, name in zip(row, data.schema.names):
                finite(value, "X", f"row {i}, column {name}")
            if data.y:
                finite(data.y[i], "y", f"row {i}")
        list(data.variables())  # a formula may have no value in some row

    def _select(self, pick: Any) -> "Data":
        y = self.y and pick(self.y)
        weights = self.weights and pick(self.weights)
        part = Data(pick(self.rows), y, weights, self.schema, self.widths)
        part.source = self.source or self
        return part


def degrees_of(degree: Any, count: int) -> Integers:
    """Each column's highest power, from one degree for all or a list of them."""
    if not is_sequence(degree):
        return [whole(degree, "degree", 1, MAX_DEGREE)] * count
    if len(degree) != count:
        raise DataError(f"degree lists {len(degree)} values. Give one, or {count}: one a feature.")
    return [whole(each, "degree", 1, MAX_DEGREE) for each in degree]


def terms_of(schema: Schema, degree: Any) -> list[Term]:
    """The formula's terms, or else each column's powers up to its degree."""
    if schema.formula:
        return list(schema.formula.terms)
    degrees = enumerate(degrees_of(degree, len(schema.names)))
    return [((j, power),) for j, most in degrees for power in range(1, most + 1)]


def read(
    X: Any, y: Any, weights: Any = None, like: "Schema | None" = None, owner: str = "the model"
) -> Data:
    """Features, targets and weights. Named columns are put in the order of `like`."""
    if y is None:
        raise DataError("this requires y to be passed, but the target y is None. Give one per row.")
    data = read_features(X, like, owner)
    target = getattr(y, "name", None)
    if like is None and isinstance(target, str):
        data.schema.target = target
    elif like and target and isinstance(y, list) and target != like.target:  # y is a table's
        for formula in (like.formula, isinstance(X, list) and getattr(X, "formula", None)):
            if formula and not isinstance(formula.target, str):
                raise DataError(f"y holds {target}, but {owner} has {like.target}. Use one target.")
    data.y = read_vector(y, "y", len(data.rows))
    data.weights = read_weights(weights, len(data.rows))
    return data


def read_features(X: Any, like: "Schema | None" = None, owner: str = "the model") -> Data:
    if _is_plain(X):
        rows = as_rows(X, "X")
        schema = Schema([], False)
        widths = [FLOAT_BITS] * len(rows[0]) if rows else []
    else:
        from .containers import read_container

        schema = Schema([], False)
        rows, widths = read_container(X, schema, like)
    if like is None:
        schema.names = schema.names or [f"x{j}" for j in range(len(widths))]
    elif rows and len(widths) != len(like.names):
        raise DataError(
            f"X has {len(widths)} features, but {owner} is expecting {len(like.names)} "
            f"features as input. Pass rows of: {listing(like.names)}."
        )
    return Data(rows, None, None, like or schema, widths)


def read_vector(values: Any, name: str, length: int, partner: str = "X") -> Vector:
    """One value for each row. A table of one column will do."""
    if not isinstance(values, list):
        from .columns import as_array

        values = as_array(values)
    vector = as_list(values, name)
    if vector and is_sequence(vector[0]) and len(as_rows(vector, name)[0]) == 1:
        vector = [row[0] for row in vector]
    if len(vector) != length:
        raise DataError(
            f"{partner} has {length} rows, but {name} has {len(vector)} values. "
            "Give one value for each row."
        )
    return vector


def read_weights(weights: Any, length: int) -> "Vector | None":
    if weights is None:
        return None
    vector = read_vector(weights, "sample_weight", length)
    for i, weight in enumerate(vector):
        is_fine = type(weight) in (float, int) and 0 <= weight < 1e38
        if not is_fine and finite(weight, "sample_weight", f"row {i}").sign() < 0:
            raise DataError(f"sample_weight is {weight} in row {i}. Weights must be 0 or more.")
    return vector


def _is_plain(X: Any) -> bool:
    """Whether X is a list of lists of built-in numbers, to judge by its first row."""
    if type(X) is not list or not X or type(X[0]) not in (list, tuple):
        return False
    return set(map(type, X[0])) in PLAIN_KINDS
