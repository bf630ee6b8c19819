"""Whether the different texts of a column are its categories."""

from __future__ import annotations

from ..errors import DataError, brief
from ..inputs.named import are_names
from .cells import is_number, loose


class LevelError(DataError):
    """The `suspects` are no proper levels. `problem` says what is wrong with each."""

    def __init__(self, suspects: list[str], problem: str) -> None:
        super().__init__(f"{brief(suspects[0])} {problem}")
        self.suspects = suspects
        self.problem = problem


def are_categories(levels: list[str], count: int, is_asked_for: bool) -> bool:
    """False if the levels name the rows, and a LevelError if they hide numbers or a typo.

    They are the different texts among `count` cells, the commonest first.
    A column that the user asked for is never taken for names.
    """
    numbers = [level for level in levels if is_number(level)]
    if are_names(len(levels), count) and not is_asked_for and 2 * len(numbers) < len(levels):
        return False
    words = [level for level in levels if not is_number(level)]
    if numbers and words:
        raise LevelError(words, f"is not a number, but {numbers[0]} is")
    usual_spellings: dict[str, str] = {}
    twins = []
    for word in words:
        if usual_spellings.setdefault(loose(word).rstrip("."), word) != word:
            twins.append(word)
    if twins:
        raise LevelError(twins, "differs from another level only in case, spacing or a final point")
    return True
