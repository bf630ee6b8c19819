"""A hook through which long work says how far it has come. The command line listens to it."""

from ..runtime import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Callable

listeners: "list[Callable[[str, int, int], object]]" = []


def show_progress(task: str, done: int, total: int) -> None:
    for listener in listeners:
        listener(task, done, total)
