"""One column of a sheet, read a block at a time as numbers, dates or levels."""

from ..errors import DataError
from ..inputs.named import DAYS, SECONDS, flags, indicator_name, level_of
from ..runtime import Any
from . import dates
from .cells import MISSING_TEXT, OTHER_MARK, clean_numbers, is_missing, number, plain
from .sheet import Block, Sheet, advice

# The last three complete the sentence "Column x is left out: it holds ...".
NUMBERS = "numbers"
LEVELS = "categories"
DATES = "dates"
NAMES = "names"
NOTHING = "no values"
WHOLE_NINES = ["-9", *(sign + "9" * length for sign in "+-" for length in range(2, 11))]
NINES = {float(whole + "." + "9" * decimals) for whole in WHOLE_NINES for decimals in range(5)}


class Column:
    """`option` is --features, --target or --weights, whichever gives the column its role."""

    def __init__(self, sheet: Sheet, position: int, option: str = "--features") -> None:
        self.sheet = sheet
        self.position = position
        self.option = option
        self.name = sheet.names[position]
        self.kind = NUMBERS
        self.date_format = ""
        self.missing = MISSING_TEXT  # the cells that are not levels
        self.levels: list[str] = []
        self.by_value = False  # whether 1.0 and 1 are one level, as they are inside C(…)
        self.lines: dict[str, int] = {}  # where each distinct text first stands
        self.count = 0  # of the cells that are not missing
        self.known: tuple[float, ...] = ()  # values that a model has seen

    def feature_names(self) -> list[str]:
        if self.kind == DATES:
            return [self.name + (SECONDS if dates.is_clock(self.date_format) else DAYS)]
        if self.kind == LEVELS:
            return [indicator_name(self.name, level) for level in self.levels[1:]]
        return [self.name]

    def features(self, values: list[Any]) -> list[list[Any]]:
        """The values, or a column of 0 and 1 for each level but the reference."""
        return flags(values, self.levels) if self.kind == LEVELS else [values]

    def texts(self, block: Block) -> list[str]:
        texts = list(map(str.strip, block.cells[self.position]))
        if self.by_value:
            texts = list(map(numeric_level, texts))
        if "".join(texts).isascii():
            return texts
        from unicodedata import normalize

        return [normalize("NFC", text) for text in texts]  # é is one level however it was typed

    def tally(self, block: Block) -> None:
        texts = self.texts(block)
        distinct = set(texts)
        if not distinct.issubset(self.lines):
            self.lines = dict(zip(reversed(texts), reversed(block.lines))) | self.lines
        self.count += len(texts) - sum(map(texts.count, distinct & self.missing))
        self.levels = sorted(self.lines.keys() - self.missing)

    def read(self, block: Block) -> tuple[list[Any], bool]:
        """The values, with None for the missing ones, and whether there are any such."""
        if self.kind == LEVELS:
            texts = self.texts(block)
            if self.missing.isdisjoint(texts):
                return texts, False
            return [None if text in self.missing else text for text in texts], True
        if self not in block.values:
            values, has_gaps = self._parse(block)
            if self.kind != DATES and (codes := self._codes(block, values)):
                values = [None if value in codes else value for value in values]
                has_gaps = True
            for i, weight in enumerate(values if self.option == "--weights" else ()):
                if weight and weight < 0:
                    cell = block.cells[self.position][i]
                    raise self.refusal(block.lines[i], cell, "is negative, and a weight cannot be")
            block.values[self] = values, has_gaps
        return block.values[self]

    def _parse(self, block: Block) -> tuple[list[Any], bool]:
        cells = block.cells[self.position]
        mark = self.sheet.mark
        exact = self.sheet.exact
        if not (self.kind == DATES or exact):
            if clean := clean_numbers(cells, mark):
                return clean, False
            gaps = MISSING_TEXT.intersection(cells)
            if clean := clean_numbers([cell for cell in cells if cell not in gaps], mark):
                present = iter(clean)
                return [None if cell in gaps else next(present) for cell in cells], True
        values = []
        for line, cell in zip(block.lines, cells):
            is_date = self.kind == DATES and not is_missing(cell)
            try:
                read = dates.value if is_date else number
                values.append(read(cell, self.date_format if is_date else mark, exact))
            except ValueError as problem:
                if is_date:
                    raise self.sheet.error(line, self.position, cell, dates.UNKNOWN_FORM) from None
                raise self.refusal(line, cell, str(problem)) from None
        return values, None in values

    def _codes(self, block: Block, values: list[Any]) -> set[Any]:
        """The user's codes, as numbers. Any other number of all nines must look like data."""
        missing = self.sheet.missing
        codes = {number(c, ".", self.sheet.exact) for c in missing if clean_numbers([c], ".")}
        if self.sheet.exact or codes:
            values = [None if value is None or value in codes else float(value) for value in values]
        if "none" in missing or NINES.isdisjoint(values):
            return codes
        others = [*self.known, *(set(values) - NINES - {None})]
        low = min(others, default=0)
        high = max(others, default=0)
        for code in sorted(NINES.intersection(values)):
            is_far = low < high and not low - 2 * (high - low) <= code <= high + 2 * (high - low)
            if is_far or (code <= -99 and low >= 0):
                i = values.index(code)
                remedy = f"Pass --missing={code:.15g} if so, or --missing=none if it is a value."
                complaint = f"is far from the rest, and may stand for a missing value. {remedy}"
                raise self.sheet.error(block.lines[i], self.position, f"{code:.15g}", complaint)
        return codes

    def refusal(self, line: int, cell: str, problem: str) -> DataError:
        """An error about one cell, with the remedies that apply to it."""
        remedies = [f"--skip {line} to leave the row out"]
        mark = self.sheet.mark or "."
        if plain(cell, OTHER_MARK[mark]) and not plain(cell, mark):
            remedies.append(f"--decimal {OTHER_MARK[mark]} if that is the file's decimal mark")
        elif "," not in cell and len(cell) < 20:
            remedies.append(advice("--missing", cell.strip()) + " if it stands for no value")
        if self.option == "--features" and not self.sheet.keep_empty:
            remedies.append(advice("--categorical", self.name) + " if these are categories")
        complaint = f"{problem}. Correct it, or pass {', or '.join(remedies)}."
        return self.sheet.error(line, self.position, cell, complaint)


def numeric_level(text: str) -> str:
    number = clean_numbers([text], ".")
    return level_of(number[0]) if number else text
