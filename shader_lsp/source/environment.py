"""A table of names that remembers what each step read and wrote, so that the step can be replayed instead of run.

The preprocessor's macros and the checker's globals are each such a table. A step is pure apart from its table:
if every name that it read (misses included) has an equal value now, its old result still stands.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from collections.abc import Set as AbstractSet
from contextlib import contextmanager
from functools import cached_property
from itertools import filterfalse
from typing import Any, Generic

from typing_extensions import TypeVar

_T = TypeVar("_T")
Meaning = TypeVar("Meaning", default=Any)  # what a user's name can stand for in one table

_LISTINGS_KEPT = 8  # in one run, as each is as long as the table


class Key(Generic[_T]):
    """Names a piece of state that is kept in a table beside the user's names, and gives its type."""

    __slots__ = ("name",)

    def __init__(self, name: str) -> None:
        self.name = "#" + name

    def of(self, owner: object) -> Key[_T]:
        """For state that is kept for each of several things, such as each function's name."""
        key: Key[_T] = object.__new__(Key)
        key.name = f"{self.name} {owner}"
        return key

    def read(self, table: Mapping[str, object]) -> _T | None:
        """From a finished table. A step must go through its `Environment`, which records the read."""
        return table.get(self.name)  # type: ignore[return-value]


def is_key(name: str) -> bool:
    return name[0] == "#"


def without_keys(names: Iterable[str]) -> list[str]:
    return [name for name in names if name[0] != "#"]


class Stamp:
    """Names one exact content of a table. Equal writes from one stamp lead to the same next stamp."""

    __slots__ = ("identity", "next", "writes")

    def __init__(self) -> None:
        self.identity = object()  # what traces hold: holding the stamp would keep its outdated successors alive
        self.writes: dict[str, object] | None = None
        self.next: Stamp | None = None


class Trace:
    """What one step read and wrote. `names` is None if it looked through the whole table."""

    __slots__ = ("listing", "names", "removes", "stamp", "values", "writes")

    def __init__(
        self, names: tuple[str, ...] | None, values: list[object], writes: dict[str, object], stamp: object
    ) -> None:
        self.names = names
        self.values = values
        self.writes = writes
        self.removes = [name for name, value in writes.items() if value is None] if writes else ()
        self.stamp = stamp
        # If it looked through the table: the names that it read, and all that were there. Kept for only a few steps.
        self.listing: tuple[tuple[str, ...], list[str]] | None = None


class Leap:
    """Several steps in a row, replayed as one. It stands only where the table is exactly as it was before them."""

    def __init__(self, start: Stamp, steps: Sequence[Trace | Leap], end: Stamp) -> None:
        self.start = start.identity
        self.end = end
        self._steps = steps
        self.table: dict[str, object] | None = None  # all of it afterwards, if the run starts with this leap

    @cached_property
    def writes(self) -> dict[str, object]:
        writes: dict[str, object] = {}
        for step in self._steps:
            writes |= step.writes
        return writes

    @cached_property
    def removes(self) -> list[str]:
        return [name for name, value in self.writes.items() if value is None]


class History:
    """The stamps of the latest run from one initial table. Keep it between runs to make replays cheap."""

    def __init__(self, initial: Mapping[str, object]) -> None:
        self.initial = initial
        self.first = Stamp()
        self.stretches: Mapping[Any, Any] = {}  # what that run could replay in one leap, as its owner files it


class Environment(Generic[Meaning]):
    """One run over a table. A value of None means that the name is absent."""

    def __init__(self, history: History) -> None:
        self.table: dict[str, Any] = dict(history.initial)
        self.stamp = self._first = history.first
        self.reads: set[str] = set()  # by the present step; whoever looks into `table` adds the name here
        self._read_all = False
        self._listings_left = _LISTINGS_KEPT
        self.written: dict[str, Any] = {}  # by the present step, with the values before it
        self.writes_made = 0

    def get(self, name: str) -> Meaning | None:
        self.reads.add(name)
        return self.table.get(name)

    def state(self, key: Key[_T]) -> _T | None:
        self.reads.add(key.name)
        return self.table.get(key.name)

    def note_reads(self, names: Iterable[str]) -> None:
        self.reads.update(names)

    @contextmanager
    def reads_apart(self) -> Iterator[AbstractSet[str]]:
        """Gives the names that a part of the step reads."""
        outer, self.reads = self.reads, set()
        try:
            yield self.reads
        finally:
            outer |= self.reads
            self.reads = outer

    def all_names(self) -> Iterable[str]:
        """Makes the step depend on the whole table, so use it only to word an error."""
        self._read_all = True
        return self.table

    def set_state(self, key: Key[_T], value: _T | None) -> None:
        self.set(key.name, value)  # type: ignore[arg-type]

    def set(self, name: str, value: Meaning | None) -> None:
        self.written.setdefault(name, self.table.get(name))
        self.writes_made += 1
        if value is None:
            self.table.pop(name, None)
        else:
            self.table[name] = value

    def take_back_writes(self) -> dict[str, object]:
        """Undoes the step's writes so far, and returns them. What it has read still counts."""
        writes = {name: self.table.get(name) for name in self.written}
        for name, value in self.written.items():
            self.set(name, value)
        self.written = {}
        return writes

    def finish_step(self) -> Trace:
        table, before = self.table, self.written
        names = tuple(self.reads)
        now = map(table.get, names)
        values = list(map(before.get, names, now) if before else now)
        writes = {name: table.get(name) for name in before} if before else {}
        trace = Trace(None if self._read_all else names, values, writes, self.stamp.identity)
        if self._read_all and self._listings_left and None not in writes.values():
            added = {name for name, value in before.items() if value is None}
            listed = list(table)
            kept = len(listed) - len(added)  # new names come last, unless an old one was removed and put back
            is_in_order = added.issuperset(listed[kept:])
            trace.listing = names, listed[:kept] if is_in_order else list(filterfalse(added.__contains__, listed))
            self._listings_left -= 1
        self.reads, self._read_all, self.written = set(), False, {}
        if writes:
            self._advance(writes)
        return trace

    def replay(self, trace: Trace) -> bool:
        """Applies the step's writes and returns True, if all that it read is unchanged."""
        stamp = self.stamp
        if trace.stamp is not stamp.identity:
            if (names := trace.names) is None and trace.listing and trace.listing[1] == list(self.table):
                names = trace.listing[0]
            if names is None or list(map(self.table.get, names)) != trace.values:
                return False
            trace.stamp = stamp.identity
        if writes := trace.writes:
            self.table.update(writes)
            if trace.removes:
                for name in trace.removes:
                    del self.table[name]
            if stamp.writes is writes and stamp.next:  # the usual case, on a path that runs for every item
                self.stamp = stamp.next
            else:
                self._advance(writes)
        return True

    def is_as_for(self, trace: Trace) -> bool:
        """Whether each name that the step read has an equal value now. Names that it only listed do not count."""
        names = trace.listing[0] if trace.listing else trace.names
        return names is not None and list(map(self.table.get, names)) == trace.values

    def leap(self, leap: Leap) -> bool:
        """As `replay` for each of its steps."""
        if leap.start is not self.stamp.identity:
            return False
        if leap.table:
            self.table.clear()  # filling an empty table is a plain copy, and several times as fast
            self.table |= leap.table
        else:
            self.table |= leap.writes
            for name in leap.removes:
                del self.table[name]
            if self.stamp is self._first:
                leap.table = dict(self.table)
        self.stamp = leap.end
        return True

    def _advance(self, writes: dict[str, object]) -> None:
        stamp = self.stamp
        if stamp.next is None or stamp.writes != writes:
            stamp.next = Stamp()
        stamp.writes = writes
        self.stamp = stamp.next
