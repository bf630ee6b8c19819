"""The errors, and the checks of arguments that raise them. A message gives a cause and a remedy."""

from .exact import NOT_A_NUMBER, Ratio, is_finite
from .runtime import MICROPYTHON, TYPE_CHECKING, Any, Integers

if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import TypeVar

    Option = TypeVar("Option")


class PureregError(ValueError):
    """The base of every error that purereg raises."""


class DataError(PureregError):
    """A value, an argument or a file cannot be used."""


class SingularMatrixError(PureregError):
    """The data does not determine the answer.

    `combination` has a multiplier for each leading column, such that the multiples add up to 0. Its
    last entry belongs to the first column that depends on the ones before it.
    """

    combination: Integers = []  # noqa: RUF012


if TYPE_CHECKING or not MICROPYTHON:

    class NotFittedError(PureregError, AttributeError):
        """The model has no result yet. As an AttributeError, it makes `hasattr` say so."""

else:

    class NotFittedError(PureregError):
        """MicroPython allows only one built-in base."""


def singular(combination: Integers, remedy: str = "") -> SingularMatrixError:
    """The error for a matrix in which these multiples of the leading columns add up to 0."""
    error = SingularMatrixError(
        f"the matrix is singular: column {len(combination) - 1} (counting from 0) is zero or a "
        f"combination of the columns before it. {remedy or 'Remove or change that column.'}"
    )
    error.combination = combination
    return error


def as_list(values: object, name: str) -> list[Any]:
    """Any sequence, array or generator as a list. Its items are not yet checked."""
    if hasattr(values, "tolist"):
        values = values.tolist()
    if isinstance(values, list):
        return values
    if not MICROPYTHON and hasattr(values, "columns"):  # its columns would pass for rows
        raise DataError(f"{name} is a data frame. Pass a list or an array.")
    try:
        if not isinstance(values, (str, bytes, dict, set)):
            return list(values)  # type: ignore[call-overload, no-any-return]
    except TypeError:
        pass
    raise DataError(f"{name} is {brief(values)}. Pass a list, or any other sequence.")


def as_rows(values: object, name: str) -> list[Any]:
    """A list of rows that all have the same length, and in which row[j] is the jth value."""
    rows = as_list(values, name)
    if rows and not is_sequence(rows[0]):
        raise DataError(
            f"{name} must be a list of rows, but row 0 is {brief(rows[0])}. Reshape your "
            f"data: [[x] for x in {name}] for one feature, or [{name}] for one row."
        )
    if set(map(type, rows)) - {list, tuple}:
        rows = rows[:]
        for i, row in enumerate(rows):
            # An array stays, to tell the width of its floats. A series is indexed by its keys.
            if hasattr(row, "keys") or not (hasattr(row, "tolist") and is_sequence(row)):
                rows[i] = as_list(row, f"row {i} of {name}")
    if len(set(map(len, rows))) > 1:
        i = 1
        while len(rows[i]) == len(rows[0]):
            i += 1
        raise DataError(
            f"row {i} of {name} has {len(rows[i])} values, and row 0 has {len(rows[0])}. "
            "Give every row a list with one value for each column."
        )
    return rows


def is_sequence(value: object) -> bool:
    try:
        return len(value) >= 0 and not isinstance(value, (str, bytes, set))  # type: ignore[arg-type]
    except TypeError:
        return False


def finite(value: object, name: str, place: str) -> Ratio:
    """The exact value of a datum that must be a finite real number."""
    if not is_finite(value):
        raise not_finite(value, name, place)
    return Ratio.of(value)


def not_finite(value: object, name: str, place: str) -> DataError:
    remedy = "Drop or fill rows that hold NaN, inf or None."
    if type(value).__name__.startswith("complex"):  # some boards have no such type
        remedy = "Complex data not supported: fit the real and imaginary parts apart."
    elif isinstance(value, str):
        remedy = "Convert text with float(), or code categories as 0/1 columns."
    elif is_sequence(value):
        remedy = "Give one number there, and fit each target on its own."
    return DataError(f"{name} has {brief(value)} in {place}, not a finite real number. {remedy}")


def check_entries(A: "Iterable[Iterable[object]]", name: str) -> None:
    """Refuse a matrix that holds anything but finite real numbers."""
    for i, row in enumerate(A):
        for j, entry in enumerate(row):
            if not is_finite(entry):
                raise not_finite(entry, name, f"row {i}, column {j}")


def positive(value: object, name: str, or_zero: bool = False) -> Ratio:
    """A setting as an exact Ratio. It is refused unless it is a positive number."""
    try:
        number = Ratio.of(value)
        if number.sign() > 0 or (or_zero and not number):
            return number
    except NOT_A_NUMBER:
        pass
    wanted = "0 or more" if or_zero else "above 0"
    raise DataError(f"{name} is {brief(value)}. Use a finite number, {wanted}.")


def whole(value: object, name: str, least: int, most: "int | None" = None) -> int:
    """A setting as an int. It is refused unless it is a whole number in this range."""
    if type(value) is int or (hasattr(value, "__index__") and not is_sequence(value)):
        in_range = least <= value and (most is None or value <= most)  # type: ignore[operator]
        if in_range and type(value) is not bool:
            return int(value)
    wanted = f"{least} or more" if most is None else f"from {least} to {most}"
    raise DataError(f"{name} is {brief(value)}. Use a whole number, {wanted}.")


def choice(value: object, name: str, options: "tuple[Option, ...]") -> "Option":
    """A setting that must be one of a few values."""
    if (isinstance(value, str) or not is_sequence(value)) and value in options:
        return options[options.index(value)]
    raise DataError(f"{name} is {brief(value)}. Use one of {listing([repr(o) for o in options])}.")


def brief(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 40 else text[:37] + "..."


def listing(names: list[str], most: int = 12) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
