"""The warnings that a unit gets for a layout that has drifted from the host's, or from another shader's."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from shader_lsp.ide.drift.copies import Copies
from shader_lsp.ide.drift.declared_structs import structs_declared_in
from shader_lsp.ide.drift.differences import uses_of
from shader_lsp.ide.drift.readings import tests_cplusplus
from shader_lsp.ide.drift.shared_headers import SharedHeaders
from shader_lsp.ide.pipelines.neighbours import shared_settings
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.source.problems import Diagnostic
from shader_lsp.source.text import Location, SourceFile
from shader_lsp.workspace import codes
from shader_lsp.workspace.files.names import is_header_name
from shader_lsp.workspace.planning.plan import Plan
from shader_lsp.workspace.settings.model import Settings
from shader_lsp.workspace.workspace import Workspace

_INCLUDERS_SEARCHED = 200
_INCLUDERS_ANALYSED = 4


class Drift:
    """It takes the files that are not in the analysis to be unchanged, until `look_again`."""

    def __init__(self, workspace: Workspace, pause: Callable[[], None] = lambda: None) -> None:
        self.shared_headers = SharedHeaders(workspace, pause)
        self._workspace = workspace
        self._copies = Copies(workspace, pause)

    def look_again(self) -> None:
        self.shared_headers.hosts.look_again()
        self.shared_headers.readings.look_again()
        self._copies.look_again()

    def warnings(self, analysis: Analysis, plan: Plan, given: Settings, said: Sequence[Diagnostic]) -> list[Diagnostic]:
        """`said` are the pipeline's warnings."""
        if plan.foreign_dialect:
            return []
        found, levels = [], plan.settings.severities
        if any(levels.get(each.name) != "off" for each in (codes.HOST_LAYOUT_MISMATCH, codes.HOST_BOOL_SIZE)):
            found += self.shared_headers.warnings(analysis)
        if levels.get(codes.COPY_MISMATCH.name) != "off":
            found += self._copies.warnings(analysis, plan, given, said)
        return found

    def through_other_includers(self, analysis: Analysis, plan: Plan, given: Settings) -> list[Diagnostic]:
        """For a header: the warnings of the structs that the includer at hand puts in no buffer."""
        header, workspace, hosts = analysis.file, self._workspace, self.shared_headers.hosts
        if plan.foreign_dialect or (plan.path == plan.root and not is_header_name(header.path)):
            return []
        if not (tests_cplusplus(header) or (hosts.are_near(header.path) and hosts.host_of(header.path))):
            return []
        unseen, found = set(structs_declared_in(header)), dict[int, Diagnostic]()
        if analysis.unit.includer:
            unseen.difference_update(each.struct.name for each in uses_of(analysis))

        def naming() -> Iterator[str]:
            for path in workspace.includers(header.path)[:_INCLUDERS_SEARCHED] if unseen else ():
                file = workspace.files.get(path) if path != plan.root else None
                if file and any(name in file.text and re.search(rf"\b{name}\b", file.text) for name in unseen):
                    yield path

        for path in islice(naming(), _INCLUDERS_ANALYSED):
            plans = workspace.plans_of(path, shared_settings(given))[:1]
            for other in filter(None, (workspace.run(replace(each, path=header.path)) for each in plans)):
                found |= {each.location.start: each for each in self.shared_headers.warnings(other)}
                unseen.difference_update(each.struct.name for each in uses_of(other))
        return list(found.values())


def following_edits(found: Sequence[Diagnostic], analysis: Analysis) -> list[Diagnostic]:
    """Moved along with the text. Where that has changed, the fix is no longer verified, and is dropped."""
    files = analysis.files() if found else {}

    def moved(place: Location) -> Location | None:
        return _moved(place, files.get(place.file.path, place.file))

    def is_current(place: Location) -> bool:
        return files.get(place.file.path, place.file).text == place.file.text

    return [
        replace(
            each,
            location=place,
            included_at=each.included_at and moved(each.included_at),
            fix=each.fix if each.fix and is_current(each.fix.location) else None,
        )
        for each in found
        if (place := moved(each.location))
    ]


def _moved(place: Location, now: SourceFile) -> Location | None:
    """None if it lies within what was changed."""
    old, new = place.file.text, now.text
    if new.startswith(old[: place.end]):
        return Location(now, place.start, place.end)
    shift = len(new) - len(old)
    return Location(now, place.start + shift, place.end + shift) if new.endswith(old[place.start :]) else None
