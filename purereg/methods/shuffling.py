"""Seeded samples of rows, the same on every interpreter."""

from ..runtime import Integers

MASK = (1 << 64) - 1


def sample(size: int, count: int, seed: int, stream: int = 0) -> Integers:
    """The first `count` of range(size) after a Fisher-Yates shuffle.

    The `random` module differs between interpreters, so the draws are SplitMix64's
    (Steele, Lea and Flood, 2014). Each `stream` is an independent shuffle for the same seed.
    """
    state = _mix(_mix(seed & MASK) + stream & MASK)
    moved: dict[int, int] = {}
    chosen = []
    for i in range(min(count, size)):
        state = state + 0x9E3779B97F4A7C15 & MASK
        j = i + _mix(state) % (size - i)
        chosen.append(moved.get(j, j))
        moved[j] = moved.get(i, i)
    return chosen


def assign_folds(count: int, folds: int, seed: int, earlier: int = 0) -> dict[int, Integers]:
    """The positions, among the next `count` rows, that fall to each fold.

    Each run of `folds` rows goes to the folds in a shuffled order. That needs no row count, so a
    stream that has had some `earlier` rows gets the same folds as a list.
    """
    positions: dict[int, Integers] = {}
    for start in range(-(earlier % folds), count, folds):
        order = sample(folds, count - start, seed, (earlier + start) // folds)
        for position, fold in enumerate(order, start):
            if position >= 0:
                positions.setdefault(fold, []).append(position)
    return positions


def _mix(state: int) -> int:
    state = (state ^ state >> 30) * 0xBF58476D1CE4E5B9 & MASK
    state = (state ^ state >> 27) * 0x94D049BB133111EB & MASK
    return state ^ state >> 31
