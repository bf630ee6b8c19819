"""The levels of a text column, and whether they are categories at all. Files follow this too."""

from ...errors import DataError
from ...runtime import TYPE_CHECKING
from .columns import CategoryColumn, LeftOutColumn

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

MAX_LEVELS = 500
FEW_LEVELS = 10
UNITS = set("% mm cm m km in ft mg g kg lb ml l ms s min h v mv ma hz pa kpa k °c °f".split())  # noqa: SIM905


def level_of(cell: object) -> str:
    """The cell as a file would spell it. Equal numbers are one level."""
    if isinstance(cell, float) and not cell % 1:
        return str(int(cell))
    return str(cell).strip()


def are_booleans(levels: list[str]) -> bool:
    return [level.lower() for level in levels] == ["false", "true"]


def in_known_spelling(texts: list[str], booleans: list[str]) -> list[str]:
    """R writes TRUE, Python True and JSON true. Each becomes the one that is among `booleans`."""
    spellings = {level.lower(): level for level in booleans}
    return [spellings.get(text.lower(), text) for text in texts]


def by_value(levels: "Iterable[str]") -> list[str]:
    """The levels in R's order: numbers by their size, and other text by its spelling."""
    try:
        return sorted(levels, key=float)
    except ValueError:
        return sorted(levels)


def category(name: str, levels: list[str]) -> CategoryColumn:
    if not 1 < len(levels) <= MAX_LEVELS:
        raise DataError(f"{name} has {len(levels)} levels. Give it from 2 to {MAX_LEVELS}.")
    return CategoryColumn(name, levels)


def are_names(levels: int, cells: int) -> bool:
    """Whether so many different texts among so many cells name the rows, and are no categories."""
    return levels > max(1, (0.5 if levels > FEW_LEVELS else 0.8) * cells)


def are_categories(levels: int, cells: int, is_declared: bool = False) -> bool:
    if is_declared and levels <= MAX_LEVELS:
        return levels > 1
    return levels > 1 and not are_names(levels, cells)


def is_unit(word: str, number: str) -> bool:
    """Whether the word after a number makes it a measurement, as in 5 kg or 20.1C, but not 4wd."""
    return word.lower() in UNITS or not number.lstrip("+-−").isdigit()


def doubtful_levels(
    levels: list[str], cells: int, is_asked_for: bool, is_number: "Callable[[str], bool]"
) -> "tuple[list[str], str] | None":
    """The levels that look like mistakes, and a complaint that suits any of them.

    Of two spellings, the later in `levels` is blamed. Names may be anything, since they are left
    out, unless the user asked for the column.
    """
    numbers = [level for level in levels if is_number(level)]
    if are_names(len(levels), cells) and not is_asked_for and 2 * len(numbers) < len(levels):
        return None
    words = [level for level in levels if not is_number(level)]
    if numbers and words:
        return words, f"is not a number, but {numbers[0]} is"
    spellings: dict[str, str] = {}
    twins = []
    for word in words:
        if spellings.setdefault(_plainest(word), word) != word:
            twins.append(word)
    complaint = "differs from another level only in case, spacing or a final point"
    return (twins, complaint) if twins else None


def _plainest(level: str) -> str:
    """Without what people vary as they type. East Asian keyboards have a wide copy of ASCII."""
    narrow = [chr(ord(c) - 0xFEE0) if 0xFF01 <= ord(c) <= 0xFF5E else c for c in level]
    return "".join("".join(narrow).upper().lower().split()).rstrip(".")


def still_left_out(
    earlier: LeftOutColumn, texts: set[str], count: int, is_declared: bool = False
) -> LeftOutColumn:
    """The column after `count` more cells. One fit to all the rows must leave it out as well."""
    if len(earlier.texts) > MAX_LEVELS:
        return earlier
    column = LeftOutColumn(earlier.name, earlier.texts | texts, earlier.count + count)
    if are_categories(len(column.texts), column.count, is_declared):
        raise DataError(
            f"column {column.name} was left out of the first rows, but now proves to hold "
            "categories. Start again, and declare the levels: give two rows of each in the first "
            "batch, with a weight of 0 if they are made up."
        )
    return column


def left_out_of_both(
    first: list[LeftOutColumn], second: list[LeftOutColumn]
) -> list[LeftOutColumn]:
    """The columns that two sets of rows left out, as one pass over both would have seen them."""
    columns = {column.name: column for column in first}
    for column in second:
        earlier = columns.get(column.name)
        columns[column.name] = (
            still_left_out(earlier, column.texts, column.count) if earlier else column
        )
    return list(columns.values())
