"""What callers pass in, checked and brought into one shape.

Lists, tuples, generators, dicts, NumPy arrays and pandas objects are recognised by what they can
do, so none of those packages is imported.
"""

from purereg.columns import float_width
from purereg.errors import DataError
from purereg.exact import NOT_A_NUMBER, ratio
from purereg.runtime import BLOCK_ROWS, FLOAT_BITS, TYPE_CHECKING, Any, Integers

if TYPE_CHECKING:
    from collections.abc import Iterator


class Schema:
    """The columns' names. `categories` maps a text column to its levels, the reference first."""

    def __init__(
        self, names: list[str], named: bool, target: str, categories: dict[str, list[str]]
    ) -> None:
        self.names = names
        self.named = named
        self.target = target
        self.categories = categories
        self.reading: dict[str, Any] = {}  # how the file was read, for `purereg predict`

    def conflicts_with(self, other: "Schema") -> bool:
        if not (self.named and other.named):
            return False
        both_coded = bool(self.categories and other.categories)
        return self.names != other.names or (both_coded and self.categories != other.categories)


class Data:
    """Rows of equal length, with their targets and weights (either may be None).

    The values are checked when they are converted; `check` then finds the one at fault.
    """

    def __init__(self, rows: Any, y: Any, weights: Any, schema: Schema, widths: Integers) -> None:
        self.rows = rows
        self.y = y
        self.weights = weights
        self.schema = schema
        self.widths = widths  # of each feature's floats, in bits
        self.whole: Data | None = None  # errors give row numbers in the caller's table

    def take(self, positions: Any) -> "Data":
        return self._select(lambda values: [values[i] for i in positions])

    def between(self, start: int, stop: int) -> "Data":
        return self._select(lambda values: values[start:stop])

    def blocks(self) -> "Iterator[Data]":
        for start in range(0, len(self.rows), BLOCK_ROWS):
            yield self.between(start, start + BLOCK_ROWS)

    def counted(self) -> "Data":
        """Without the rows of weight zero, which count for nothing."""
        if self.weights is None or all(self.weights):
            return self
        self.take([i for i, weight in enumerate(self.weights) if not weight])._check_own()
        return self.take([i for i, weight in enumerate(self.weights) if weight])

    def check(self) -> None:
        """Raise an error that names the first value, if any, that is not a finite number."""
        data = self.whole or self
        for i, row in enumerate(data.rows):
            for value, name in zip(row, data.schema.names):
                check_number(value, "X", i, name)
            if data.y:
                check_number(data.y[i], "y", i)

    def _select(self, pick: Any) -> "Data":
        y, weights = self.y and pick(self.y), self.weights and pick(self.weights)
        part = Data(pick(self.rows), y, weights, self.schema, self.widths)
        part.whole = self.whole or self
        return part

    def _check_own(self) -> None:
        try:
            for row, target in zip(self.rows, self.y):
                for value in list(row) + [target]:
                    ratio(value)
        except NOT_A_NUMBER:
            self.check()


def join(parts: list[Data]) -> Data:
    """A copy of all the rows, one part after another."""
    rows = [tuple(row) for part in parts for row in part.rows]
    y = [target for part in parts for target in part.y]
    weights = None
    if any(part.weights for part in parts):
        weights = [weight for part in parts for weight in part.weights or [1] * len(part.rows)]
    widths = [min(each) for each in zip(*[part.widths for part in parts])]
    return Data(rows, y, weights, parts[0].schema, widths)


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
    data.y = read_vector(y, "y", len(data.rows))
    data.weights = read_weights(weights, len(data.rows))
    return data


def read_features(X: Any, like: "Schema | None" = None, owner: str = "the model") -> Data:
    if hasattr(X, "toarray"):
        raise DataError("X is sparse, which is not supported. Pass X.toarray().")
    if not (isinstance(X, dict) or hasattr(X, "columns")):
        width = float_width(X)
        X = as_list(X, "X")
        if not (X and (isinstance(X[0], dict) or is_named_row(X[0]))):
            count = row_length(X, "X")
            schema = Schema([f"x{j}" for j in range(count)], False, "y", {})
            widths = [min(width, float_width(X[0])) if X else width] * count
            return conform(Data(X, None, None, schema, widths), like, owner)
    from purereg.named import read_named

    return conform(read_named(X, like), like, owner)


def is_named_row(row: Any) -> bool:
    """Whether it is a pandas series, or another mapping, with names for keys."""
    return hasattr(row, "keys") and all(isinstance(key, str) for key in row.keys())  # noqa: SIM118


def conform(data: Data, like: "Schema | None", owner: str) -> Data:
    if like is not None:
        if data.rows and len(data.widths) != len(like.names):
            raise DataError(
                f"X has {len(data.widths)} features, but {owner} is expecting {len(like.names)} "
                f"features as input. Pass rows of: {listing(like.names)}."
            )
        data.schema = like
        data.widths = data.widths or [FLOAT_BITS] * len(like.names)
    return data


def row_length(rows: list[Any], name: str) -> int:
    """The length that all the rows share."""
    try:
        lengths = set(map(len, rows))
    except TypeError:
        lengths = set()
    if rows and (len(lengths) != 1 or 0 in lengths or isinstance(rows[0], (str, bytes, set))):
        for i, row in enumerate(rows):
            if not is_sequence(row):
                raise DataError(
                    f"{name} must be a list of rows, but row {i} is {brief(row)}. Reshape your "
                    f"data: [[x] for x in {name}] for one feature, or [{name}] for one row."
                )
            if len(row) != len(rows[0]):
                raise DataError(
                    f"row {i} of {name} has {len(row)} values, and row 0 has {len(rows[0])}. "
                    "Give every row one value for each column."
                )
        raise DataError(
            f"{name} has 0 feature(s) (shape=({len(rows)}, 0)) while a minimum of 1 is required. "
            "Add a column."
        )
    return lengths.pop() if rows else 0


def read_vector(values: Any, name: str, length: int, partner: str = "X") -> list[Any]:
    vector = as_list(getattr(values, "values", values) if hasattr(values, "iloc") else values, name)
    if vector and is_sequence(vector[0]) and row_length(vector, name) == 1:
        vector = [row[0] for row in vector]
    if len(vector) != length:
        raise DataError(
            f"{partner} has {length} rows, but {name} has {len(vector)} values. "
            "Give one value for each row."
        )
    return vector


def read_weights(weights: Any, length: int) -> "list[Any] | None":
    if weights is None:
        return None
    vector = read_vector(weights, "sample_weight", length)
    for i, weight in enumerate(vector):
        if check_number(weight, "sample_weight", i) < 0:
            raise DataError(f"sample_weight is {weight} in row {i}. Weights must be 0 or more.")
    return vector


def as_list(values: Any, name: str) -> list[Any]:
    if hasattr(values, "tolist"):
        values = values.tolist()
    elif hasattr(values, "__array__"):
        values = values.__array__().tolist()
    if isinstance(values, list):
        return values
    if not isinstance(values, (str, bytes, dict, set)):
        try:
            items = iter(values)
        except TypeError:
            pass
        else:
            return list(items)
    raise DataError(f"{name} is {brief(values)}. Pass a list, or any other sequence.")


def is_sequence(value: Any) -> bool:
    try:
        return len(value) >= 0 and not isinstance(value, (str, bytes, set))
    except TypeError:
        return False


def check_number(value: Any, name: str, row: int, column: "str | None" = None) -> int:
    """The value's numerator, or an error that says where the bad value is."""
    try:
        return ratio(value)[0]
    except NOT_A_NUMBER:
        place = f"row {row}" + (f", column {column}" if column else "")
    remedy = "Drop or fill rows that hold NaN, inf or None."
    if isinstance(value, complex):
        remedy = "Complex data not supported: fit the real and imaginary parts apart."
    elif isinstance(value, str):
        remedy = "Convert text with float(), or code categories as 0/1 columns."
    raise DataError(f"{name} has {brief(value)} in {place}, not a finite real number. {remedy}")


def brief(value: Any) -> str:
    text = repr(value)
    return text if len(text) <= 40 else text[:37] + "..."


def listing(names: list[str], most: int = 12) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
