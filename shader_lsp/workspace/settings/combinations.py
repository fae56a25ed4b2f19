"""Multiplies axes out, or where that gives too many combinations, covers every pair of values."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from math import prod

MOST_COMBINATIONS = 256
MOST_VALUES = 256  # on the axes of one table or line

Row = tuple[int, ...]  # for each axis, the index of a value


def is_sampled(sizes: Sequence[int]) -> bool:
    """Whether `combinations` leaves some out. Of two axes, the pairs are all that there is."""
    return prod(sizes) > MOST_COMBINATIONS and sum(size > 1 for size in sizes) > 2


@lru_cache(maxsize=64)
def combinations(sizes: tuple[int, ...]) -> list[Row]:
    """`sizes` has the number of values on each axis. The first row has the first value of each."""
    if not is_sampled(sizes):
        return list(product(*map(range, sizes)))
    order = sorted(range(len(sizes)), key=lambda axis: -sizes[axis])
    places = [order.index(axis) for axis in range(len(sizes))]
    rows = _covering_pairs([sizes[axis] for axis in order])
    return sorted({(0,) * len(sizes), *(tuple(row[place] or 0 for place in places) for row in rows)})


def _covering_pairs(sizes: list[int]) -> list[list[int | None]]:
    """Adds one axis at a time: first to the rows that are there, then in new rows. None stands for any value."""
    rows: list[list[int | None]] = [list(each) for each in product(range(sizes[0]), range(sizes[1]))]
    for axis, size in enumerate(sizes[2:], 2):
        # For each value of an earlier axis, the values of this one that it has not met.
        unmet = {(other, value): set(range(size)) for other in range(axis) for value in range(sizes[other])}
        for number, row in enumerate(rows):
            lacking = [unmet[other, value] for other, value in enumerate(row) if value is not None]
            gains = Counter(each for values in lacking for each in values)
            best = max(gains, key=lambda each: (gains[each], -((each - number) % size)), default=None)
            row.append(best)
            for values in lacking:
                values.discard(best)
        open_rows = [row for row in rows if None in row]
        for (other, value), values in unmet.items():
            for own in sorted(values):
                fitting = (row for row in open_rows if row[other] in (None, value) and row[axis] in (None, own))
                if (found := next(fitting, None)) is None:
                    found = [None] * (axis + 1)
                    rows.append(found)
                    open_rows.append(found)
                found[other], found[axis] = value, own
    return rows
