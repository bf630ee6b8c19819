"""The kinds of column. Their features' names are made for display, and are never taken apart."""

# The units of a DateColumn: for dates, for clock times and for spans of time.
DAYS = "days since 1970"
SECONDS = "seconds since midnight"
SPAN = "in days"


class Column:
    """`features` names the numbers that a cell of this column is coded as."""

    def __init__(self, name: str, features: list[str]) -> None:
        self.name = name
        self.features = features

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and other.__dict__ == self.__dict__


class NumberColumn(Column):
    def __init__(self, name: str) -> None:
        super().__init__(name, [name])


class DateColumn(Column):
    def __init__(self, name: str, unit: str) -> None:
        super().__init__(name, [f"{name} ({unit})"])
        self.unit = unit


class CategoryColumn(Column):
    """The first of the `levels` is the reference, whose indicator is not among the features."""

    def __init__(self, name: str, levels: list[str]) -> None:
        self.levels = levels
        self.indicators = [f"{name}={level}" for level in levels]
        super().__init__(name, self.indicators[1:])


def features_of(columns: list[Column]) -> list[str]:
    return [name for column in columns for name in column.features]


class LeftOutColumn:
    """Text that names the rows, or never varies. A stream watches it, in case that changes.

    `texts` are the different ones among `count` cells. They are private, and so are never saved.
    """

    def __init__(self, name: str, texts: set[str], count: int) -> None:
        self.name = name
        self.texts = texts
        self.count = count
