"""Merges the diagnostics of a file's variants: each fault once, with the smallest setting that shows it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from shader_lsp.api.variants.runs import Run
from shader_lsp.source.phrases import counted, listed
from shader_lsp.source.problems import Diagnostic, Related
from shader_lsp.workspace.planning.variants import Variants, described_macros

_NAMES_SHOWN = 6
_GROUP = "#group"  # stands among the macros


class Fault(NamedTuple):
    """Not by its message, which may quote a macro's value."""

    path: str
    start: int
    code: str
    number: int  # among those that agree in the rest


def faults_in(diagnostics: Iterable[Diagnostic]) -> dict[Fault, Diagnostic]:
    found, counts = {}, Counter[tuple[str, int, str]]()
    for each in diagnostics:
        counts[key := (each.location.file.path, each.location.start, each.code)] += 1
        found[Fault(*key, counts[key])] = each
    return found


def in_reading_order(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    return sorted(diagnostics, key=lambda each: (each.included_at or each.location).start)


def merged(runs: Sequence[Run], variants: Variants) -> list[Diagnostic]:
    if len(runs) == 1:
        return runs[0].diagnostics
    table = _Table(runs, variants)
    shown: dict[Fault, tuple[Diagnostic, list[int]]] = {}
    for number, run in enumerate(table.runs):
        for fault, diagnostic in faults_in(run.diagnostics).items():
            shown.setdefault(fault, (diagnostic, []))[1].append(number)
    return in_reading_order(
        each
        if len(numbers) == len(runs)
        else replace(each, related=(*each.related, Related(table.note(numbers), None)))
        for each, numbers in shown.values()
    )


class _Table:
    """The runs, those with the fewest macros set first. A set of them is the bits of a number."""

    def __init__(self, runs: Sequence[Run], variants: Variants) -> None:
        self._plain = variants.first.macros
        self.runs = sorted(runs, key=lambda run: sum(map(self._is_set, run.configuration.macros.items())))
        self._with: dict[tuple[str, str | None], int] = defaultdict(int)
        names = dict.fromkeys(name for run in runs for name in run.configuration.macros)
        for number, run in enumerate(self.runs):
            self._with[_GROUP, run.configuration.group] |= 1 << number
            for name in names:
                self._with[name, run.configuration.macros.get(name)] |= 1 << number
        self._valued = {name for name, value in self._with if value not in (None, "1")}
        self._has_macros = bool(names)

    def note(self, numbers: list[int]) -> str:
        first = self.runs[numbers[0]].configuration
        passing = (1 << len(self.runs)) - 1 - sum(1 << each for each in numbers)
        needed = [*sorted(first.macros.items(), key=self._is_set), (_GROUP, first.group)]
        if not self._has_macros or self._matching(needed) & passing:
            return _variants_named([self.runs[each].configuration.name for each in numbers])
        for label in list(needed):
            if not self._matching(rest := [each for each in needed if each != label]) & passing:
                needed = rest
        macros = {name: value for name, value in first.macros.items() if (name, value) in needed}
        words = [_variants_named([first.group])] if (_GROUP, first.group) in needed else []
        words += [f"with {listed(described_macros(macros, self._valued), 'and')}"] if macros else []
        others = len(numbers) - self._matching(needed).bit_count()
        return " ".join(words) + (f", and in {counted(others, 'other variant')}" if others else "")

    def _is_set(self, label: tuple[str, str | None]) -> bool:
        return label[1] != self._plain.get(label[0])

    def _matching(self, labels: Iterable[tuple[str, str | None]]) -> int:
        found = (1 << len(self.runs)) - 1
        for each in labels:
            found &= self._with[each]
        return found


def _variants_named(names: list[str]) -> str:
    words = [f"'{each}'" for each in names[:_NAMES_SHOWN]]
    words += [counted(len(names) - len(words), "other")] if len(names) > len(words) else []
    return f"in the variant{'s' * (len(names) > 1)} {listed(words, 'and')}"
