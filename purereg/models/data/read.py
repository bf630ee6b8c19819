"""A caller's X, y and weights as a Dataset. Their types are narrowed here, once.

Lists, tuples, generators, dicts, NumPy arrays and data frames are recognised by what they can do,
so none of those packages is imported.
"""

from ...errors import DataError, as_list, as_rows, finite, is_sequence, listing
from ...exact import Vector
from ...runtime import FLOAT_BITS, TYPE_CHECKING, Any
from .dataset import Dataset
from .schema import Schema, unnamed_schema

if TYPE_CHECKING:
    from typing_extensions import TypeGuard

PLAIN_KINDS = ({float}, {int}, {float, int})


def read(
    X: object,
    y: object,
    weights: object = None,
    like: "Schema | None" = None,
    owner: str = "the model",
    for_stream: bool = False,
) -> Dataset:
    """Features, targets and weights. The last three arguments are those of `read_features`."""
    if y is None:
        raise DataError("this requires y to be passed, but the target y is None. Give one per row.")
    data = read_features(X, like, owner, for_stream)
    schema = data.schema
    count = len(data.rows)
    targets = read_vector(y, "y", count)
    if type(y) is not list:
        from .containers import named_as_target

        schema = named_as_target(y, schema, like is None)
    return Dataset(schema, data.rows, data.bits, targets, read_weights(weights, count))


def read_features(
    X: Any,
    like: "Schema | None" = None,
    owner: str = "the model",
    for_stream: bool = False,
    weights: object = None,
) -> Dataset:
    """The rows of X, with the columns of `like` if that is given. Errors call it `owner`.

    Rows that are `for_stream` are refused if they show that `like` left out a column that it needs.
    """
    if type(X) is list and X and is_plain_row(X[0]):
        data = Dataset(like or unnamed_schema(len(X[0])), as_rows(X, "X"), [FLOAT_BITS] * len(X[0]))
    else:
        from .frames import read_container

        data = read_container(X, like, for_stream)
    if like and data.rows and len(data.bits) != len(like.features):
        raise DataError(
            f"X has {len(data.bits)} features, but {owner} is expecting {len(like.features)} "
            f"features as input. Pass rows of: {listing(like.features)}."
        )
    if weights is None:
        return data
    return Dataset(data.schema, data.rows, data.bits, (), read_weights(weights, len(data.rows)))


def read_vector(
    values: object, name: str, length: "int | None" = None, partner: str = "X"
) -> Vector:
    """One value for each row. A table of one column will do."""
    if not isinstance(values, list):
        from .containers import as_array, only_column

        values = as_array(only_column(values, name)[1])
    vector = as_list(values, name)
    if vector and is_sequence(vector[0]) and len(as_rows(vector, name)[0]) == 1:
        vector = [row[0] for row in vector]
    if length not in (None, len(vector)):
        raise DataError(
            f"{partner} has {length} rows, but {name} has {len(vector)} values. "
            "Give one value for each row."
        )
    return vector


def read_weights(weights: object, length: int) -> "Vector | None":
    if weights is None:
        return None
    vector = read_vector(weights, "sample_weight", length)
    for i, weight in enumerate(vector):
        is_fine = type(weight) in (float, int) and 0 <= weight < 1e38
        if not is_fine and finite(weight, "sample_weight", f"row {i}").sign() < 0:
            raise DataError(f"sample_weight is {weight} in row {i}. Weights must be 0 or more.")
    return vector


def is_plain_row(row: Any) -> "TypeGuard[Vector]":
    """Whether it is a list or a tuple of built-in numbers."""
    return type(row) in (list, tuple) and set(map(type, row)) in PLAIN_KINDS
