"""A hook through which long work says how far it has come. The command line listens to it."""

from ..runtime import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Protocol, TypeVar

    Item = TypeVar("Item")
    Result = TypeVar("Result")

    class Runner(Protocol):
        """`one_by_one`, or what the command line has in its place."""

        def __call__(
            self, task: str, function: Callable[[Item], Result], items: Sequence[Item]
        ) -> list[Result]: ...


listeners: "list[Callable[[str, int, int], object]]" = []


def show_progress(task: str, done: int, total: int) -> None:
    for listener in listeners:
        listener(task, done, total)


def one_by_one(
    task: str, function: "Callable[[Item], Result]", items: "Sequence[Item]"
) -> "list[Result]":
    """The function's result for each item, where none depends on another."""
    results = []
    for item in items:
        results.append(function(item))
        show_progress(task, len(results), len(items))
    return results
