"""A hook through which long work says how far it has come. The command line listens to it."""

from .runtime import Any

listeners: list[Any] = []


def report(task: str, done: int, total: int) -> None:
    for listener in listeners:
        listener(task, done, total)
