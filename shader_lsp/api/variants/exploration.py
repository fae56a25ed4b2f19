"""Decides which variants to analyse: all of them, or enough of them."""

from collections.abc import Callable, Iterator

from shader_lsp.api.variants.findings import Fault, faults_in
from shader_lsp.api.variants.runs import Run, VariantRuns
from shader_lsp.ide.diagnostics.planned_diagnostics import ranked
from shader_lsp.source.problems import Coverage, Diagnostic
from shader_lsp.source.text import Location
from shader_lsp.workspace import codes
from shader_lsp.workspace.planning.variants import Axes, Macros, are_sampled, count_of
from shader_lsp.workspace.settings.combinations import MOST_COMBINATIONS

_MOST_PROBES = MOST_COMBINATIONS  # further variants, each to avoid an `#error` or to find a fault's cause


class Exploration:
    def __init__(self, runs: VariantRuns) -> None:
        self._sampled = 0  # the number of combinations that were not all tried
        self._runs = runs
        self._probes = 0

    def run_all(self) -> list[Run]:
        """Without those that the author has ruled out."""
        variants, wanted = self._runs.variants, self._runs.given.variant
        bases = variants.bases_named(wanted) if self._runs.active.variant else [""]
        for base in bases:
            self._run_base(base, variants.axes_of(base, wanted), wanted if self._runs.active.variant else None)
        done = self._runs.done()
        # A named variant or a build is really compiled, so an `#error` that no combination avoids is a fault.
        viable = {(each.configuration.base, each.configuration.group) for each in done if not each.meets_error}
        return [
            each
            for each in done
            if not each.meets_error or (each.configuration.base, each.configuration.group) not in viable
        ]

    def notes(self) -> list[Diagnostic]:
        """Say what was left out."""
        runs, code = self._runs, codes.SAMPLED_VARIANTS
        if self._sampled:
            cause = f"the macros that it reads have {self._sampled:,} combinations, over {MOST_COMBINATIONS}"
        elif runs.variants.is_build_sampled:
            cause = f"its line in {runs.variants.build_list} has over {MOST_COMBINATIONS} combinations"
        else:
            return []
        message = f"{cause}; {len(runs.done()):,} variants were checked, which cover every pair of values"
        note = Diagnostic(code.name, code.severity, message, Location(runs.file, 0, 0), coverage=Coverage.PARTLY)
        return ranked([note], runs.active.settings.severities)

    def _run_base(self, base: str, axes: Axes, wanted: str | None) -> None:
        found = self._run_over(base, axes, axes, wanted)
        if not are_sampled(axes):
            return
        # Settings list the macros of many shaders, and this one may read few enough to try all their combinations.
        read: Axes | None = None
        while read != (read := {name: each for name, each in axes.items() if name in self._runs.read_macros}):
            if are_sampled(read):
                self._sampled += count_of(read)
                self._probe(found, axes)
                return
            self._run_over(base, axes, read, wanted)

    def _run_over(self, base: str, axes: Axes, varied: Axes, wanted: str | None) -> list[Run]:
        narrowed = {name: varied.get(name, each[:1]) for name, each in axes.items()}
        configurations = (each for each in self._runs.variants.over(base, narrowed) if each.is_named(wanted))
        return list(filter(None, map(self._runs.run, configurations)))

    def _probe(self, found: list[Run], axes: Axes) -> None:
        for run in (each for each in found if each.meets_error):  # `found` grows
            found += self._avoiding_error(run, axes, found)
        first: dict[Fault, Run] = {}
        for run in (each for each in found if not each.meets_error):
            first |= {fault: run for fault in faults_in(run.diagnostics) if fault not in first}
        for fault, run in first.items():
            self._find_cause(fault, run, axes)

    def _avoiding_error(self, run: Run, axes: Axes, known: list[Run]) -> list[Run]:
        """The pairs that it was to cover are still wanted. Each is in one of these, unless it is the cause."""
        smallest = self._smallest(run, axes, lambda other: other.meets_error)
        causes = [name for other, name in self._neighbours(smallest, axes) if not other.meets_error]
        names = {each.configuration.name for each in known}
        others = (other for other, name in self._neighbours(run, {name: axes[name] for name in causes}))
        return [each for each in others if each.configuration.name not in names]

    def _find_cause(self, fault: Fault, run: Run, axes: Axes) -> None:
        """Leaves the runs that show which macros matter."""
        smallest = self._smallest(
            run, axes, lambda other: not other.meets_error and fault in faults_in(other.diagnostics)
        )
        list(self._neighbours(smallest, axes))

    def _smallest(self, run: Run, axes: Axes, test: Callable[[Run], bool]) -> Run:
        """With as many macros at their first value as leave the test true."""
        unread = {name: each[0] for name, each in axes.items() if name not in self._runs.read_macros}
        for changes in (unread, *({name: each[0]} for name, each in axes.items())):
            if (other := self._changed(run, changes)) and test(other):
                run = other
        return run

    def _neighbours(self, run: Run, axes: Axes) -> Iterator[tuple[Run, str]]:
        """Each differs in one macro."""
        for name in (each for each in axes if each in self._runs.read_macros):
            values = [each for each in axes[name] if each != run.configuration.macros[name]]
            if values and (other := self._changed(run, {name: values[0]})):
                yield other, name

    def _changed(self, run: Run, changes: Macros) -> Run | None:
        own, runs = run.configuration, self._runs
        if self._probes >= _MOST_PROBES:
            return None
        others = runs.variants.at(own.base, {**own.macros, **changes})
        before, other = len(runs), next((each for each in others if each.group == own.group), None)
        found = runs.run(other) if other else None
        self._probes += len(runs) - before
        return found
