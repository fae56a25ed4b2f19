"""Warns where a struct in a header that C++ also reads lies differently in the two languages."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from shader_lsp.ide.diagnostics.ignore_comments import is_ignored
from shader_lsp.ide.drift.comparison import HostLayouts, host_layouts
from shader_lsp.ide.drift.differences import Difference, Measure, Use, on_other_target, uses_of
from shader_lsp.ide.drift.host_files import HostFiles
from shader_lsp.ide.drift.padding import padding_edit
from shader_lsp.ide.drift.readings import Reading, Readings, Source, tests_cplusplus
from shader_lsp.ide.refactoring.speculative_edits import Replacement, after_edits, new_error
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.model.types import BOOL, Struct, contains, innermost
from shader_lsp.source.phrases import listed
from shader_lsp.source.problems import Code, Diagnostic, Edit, Related
from shader_lsp.source.text import Location, SourceFile
from shader_lsp.workspace import codes
from shader_lsp.workspace.files.names import is_header_name
from shader_lsp.workspace.workspace import Workspace

_KEPT = 4096
_MOST_FIXES = 8  # for one unit, as each is verified by another analysis


class _Finding(NamedTuple):
    use: Use
    difference: Difference
    host: HostLayouts
    is_exact: bool  # every layout that C++ may have gives these same numbers


class SharedHeaders:
    def __init__(self, workspace: Workspace, pause: Callable[[], None]) -> None:
        self.workspace = workspace
        self.hosts = HostFiles(workspace, pause)
        self.readings = Readings(workspace, pause)
        self.layouts: dict[object, HostLayouts | None] = {}
        self.fixes: dict[object, Edit | None] = {}

    def warnings(self, analysis: Analysis) -> list[Diagnostic]:
        return _Unit(self, analysis).warnings() if analysis.blocks else []

    def layouts_of(self, analysis: Analysis, struct: Struct) -> HostLayouts | None:
        """None unless C++ reads the struct too."""
        return _Unit(self, analysis).host_layouts(struct, lambda host: True)


class _Unit:
    """The work for one analysis."""

    def __init__(self, shared: SharedHeaders, analysis: Analysis) -> None:
        self._shared = shared
        self._analysis = analysis
        self._files = analysis.files()
        self._readings: dict[tuple[Source, bool], list[Reading]] = {}
        self._sources: dict[str, Source | None] = {}
        self._fixes_left = _MOST_FIXES
        for cache in (shared.layouts, shared.fixes):
            if len(cache) > _KEPT:
                cache.clear()

    # What C++ makes of a struct

    def _read(self, source: Source, *, in_every_build: bool = False) -> list[Reading]:
        if (key := (source, in_every_build)) not in self._readings:
            readings, files = self._shared.readings, self._files
            found = readings.all(source, self._analysis, files) if in_every_build else [readings.first(source, files)]
            self._readings[key] = found
        return self._readings[key]

    @cached_property
    def _testing(self) -> list[str]:
        return [path for path, file in self._files.items() if tests_cplusplus(file)]

    @cached_property
    def _includers(self) -> dict[str, str]:
        """By path: the file whose `#include` first asks for it."""
        unit = self._analysis.unit
        pairs = ((file, unit.locate(request.span)) for request, file in reversed(unit.includes))
        return {file.path: place.file.path for file, place in pairs if file and place}

    def _marked_source(self, path: str) -> Source | None:
        """The header itself if it tests `__cplusplus`, or else one that does and includes it for C++."""
        if path not in self._sources:
            chain = [path]
            while self._testing and chain[-1] not in self._testing:
                if (includer := self._includers.get(chain[-1])) is None or includer in chain:
                    break
                chain.append(includer)
            source = Source(chain[-1])
            is_marked = source.header in self._testing and path in self._read(source)[0].files
            self._sources[path] = source if is_marked else None
        return self._sources[path]

    def _layouts(self, struct: Struct, readings: list[Reading], *, trusts_glm: bool = True) -> HostLayouts | None:
        known = self._shared.layouts
        if (key := (struct, trusts_glm, *readings)) not in known:
            known[key] = host_layouts(struct, self._analysis, readings, trusts_glm=trusts_glm)
        return known[key]

    def host_layouts(self, struct: Struct, matters: Callable[[HostLayouts], bool]) -> HostLayouts | None:
        """The host's files, and its other builds, are read only while what is known is partial or `matters`."""
        place, hosts = self._analysis.declaration_of(struct), self._shared.hosts
        if place is None:
            return None
        marked = self._marked_source(path := place.file.path)
        is_header = path != self._analysis.unit.root.path or is_header_name(path)
        if not (marked or (is_header and hosts.are_near(path))):
            return None
        source = marked or Source(path)
        if (first := self._layouts(struct, self._read(source))) is None:
            return None
        if not matters(first) and all(each.layout.whole for each in first.choices):
            return first if marked else None
        host = hosts.host_of(source.header)
        if not (marked or host):
            return None
        trusts_glm = not hosts.may_align_glm(path)
        deep = Source(source.header, is_deep=True, host=host)
        # The host's `#include` may be inactive, or hidden from us by a macro.
        for each in (deep, source) if marked else (deep,):
            if likeliest := self._layouts(struct, self._read(each), trusts_glm=trusts_glm):
                if not matters(likeliest):
                    return likeliest
                return self._layouts(struct, self._read(each, in_every_build=True), trusts_glm=trusts_glm)
        return None

    def _finding(self, use: Use) -> _Finding | None:
        def may_differ(host: HostLayouts) -> bool:
            return any(host.differences(use))

        host = self.host_layouts(use.struct, may_differ)
        found = host.differences(use) if host else [None]
        if not (host and found[0] and all(found)):
            return None
        if not all(all(host.differences(each)) for each in on_other_target(use)):
            return None
        return _Finding(use, found[0], host, len(set(found)) == 1)

    # Diagnostics

    def warnings(self) -> list[Diagnostic]:
        root = self._analysis.unit.root.path
        has_header = len(self._files) > 1 or is_header_name(root)
        if not (self._testing or (has_header and self._shared.hosts.are_near(root))):
            return []
        found: dict[Struct, Diagnostic] = {}
        notes: dict[Struct, Diagnostic] = {}
        for use in uses_of(self._analysis):
            if use.struct in found:
                continue
            finding = self._finding(use)
            if finding and not _follows_from(finding, found):
                found[use.struct] = self._warning(finding)
            elif not finding and use.struct not in notes and (note := self._bool_note(use)):
                notes[use.struct] = note
        analysis, everything = self._analysis, (notes | found).values()
        is_header = analysis.unit.includer is not None
        shown = (each for each in everything if not is_header or each.location.file.path == analysis.file.path)
        # A comment at the member or at the buffer silences it, whichever it is shown on.
        lexer = analysis.language.syntax.lexer
        return [
            each
            for each in shown
            if not is_ignored(replace(each, location=each.related[0].location or each.location), lexer)
        ]

    def _warning(self, finding: _Finding) -> Diagnostic:
        use, difference, host, is_exact = finding
        notes = []
        if not is_exact:
            guess = (
                f"if C++ packs {listed(host.guessed, 'and')} tightly" if host.guessed else "for one build of the C++"
            )
            notes.append(f"that is {guess}; no other usual choice matches either")
        notes += [f"'{name}' is a 'bool', which takes 1 byte in C++" for name in _narrow_bools(use, host)][:1]
        name = None if difference.measure is Measure.ELEMENT else difference.name
        message = difference.words(self._analysis.language.name.upper(), "C++")
        warning = self._diagnostic(codes.HOST_LAYOUT_MISMATCH, message, use, name)
        related = (*warning.related, *(Related(each, None) for each in notes))
        return replace(warning, related=related, fix=self._fix(finding) if is_exact else None)

    def _bool_note(self, use: Use) -> Diagnostic | None:
        if not any(each.type is BOOL for each in use.struct.members):
            return None
        host = self.host_layouts(use.struct, lambda host: any(_narrow_bools(use, host)))
        if not (host and (name := next(_narrow_bools(use, host), None))):
            return None
        message = f"{self._analysis.language.name.upper()} reads 4 bytes for '{name}', but C++ writes only the first"
        return self._diagnostic(codes.HOST_BOOL_SIZE, message, use, name)

    def _diagnostic(self, code: Code, message: str, use: Use, name: str | None) -> Diagnostic:
        """On the member; but on the buffer, where only that is declared in the file in focus."""
        analysis, block = self._analysis, use.block
        symbol = (name and use.member(name)) or use.struct
        place = analysis.declaration_of(symbol) or Location(analysis.file, 0, 0)
        buffer = analysis.declaration_of(block.struct if block.struct.is_block else block.variable or block.struct)
        if buffer and buffer.file.path == analysis.file.path != place.file.path:
            note = Related(f"in '{use.struct.name}', which lies here as {block.rules.name}", place)
            return Diagnostic(code.name, code.severity, message, buffer, (note,))
        note = Related(f"'{block.name}' lays it out as {block.rules.name}", buffer)
        included_at = symbol.span and analysis.unit.including_line(symbol.span)
        included_at = None if place.file.path == analysis.file.path else included_at
        return Diagnostic(code.name, code.severity, message, place, (note,), included_at=included_at)

    # The fix

    def _fix(self, finding: _Finding) -> Edit | None:
        use, difference, host, _ = finding
        if difference.measure is Measure.STRIDE:  # the padding belongs to the element
            return None
        edit = padding_edit(difference, use, host.choices[0], self._analysis.language.printer)
        if edit is None or (file := self._files.get(edit.location.file.path)) is None:
            return None
        edit, known = replace(edit, location=replace(edit.location, file=file)), self._shared.fixes
        if (key := (edit, use.block.rules, host.choices[0].record)) not in known and self._fixes_left:
            self._fixes_left -= 1
            known[key] = edit if self._mends(edit, finding) else None
        return known.get(key)

    def _mends(self, edit: Edit, finding: _Finding) -> bool:
        use, difference, *_ = finding
        if difference.theirs > difference.ours and self._may_be_constructed(use.struct, edit.location.file):
            return False
        after = after_edits(self._analysis, [Replacement(edit.location, edit.text)])
        if new_error(self._analysis, after, same_lines=False):
            return False
        # With caches of its own, so that the trial's text displaces nothing.
        shared = SharedHeaders(self._shared.workspace, self._shared.readings.pause)
        shared.hosts = self._shared.hosts
        unit, names = _Unit(shared, after), [each.name for each in use.struct.members]
        settled = names[: names.index(difference.name) + 1] if difference.measure is Measure.OFFSET else None
        pairs = list(zip(uses_of(self._analysis), uses_of(after), strict=False))
        for old, new in (each for each in pairs if each[0].struct is use.struct):
            host = unit.host_layouts(new.struct, lambda host: True)
            was_fine = not any(finding.host.differences(old))
            if host is None or len(host.choices[0].layout.slots) < len(finding.host.choices[0].layout.slots):
                return False
            for left in filter(None, host.differences(new)):
                is_unmended = settled is None or (left.measure is Measure.OFFSET and left.name in settled)
                if was_fine or (old is use and is_unmended):  # another buffer may need the struct as it is
                    return False
        return any(old is use for old, _ in pairs)

    def _may_be_constructed(self, struct: Struct, header: SourceFile) -> bool:
        """In any shader that reads the header: a new member would break that code."""
        workspace, name = self._shared.workspace, re.escape(struct.name)
        pattern = re.compile(rf"\b{name}\s*[(\[]|\b{name}\s+\w+[^;=(){{]*=\s*\{{")
        others = map(workspace.files.get, workspace.includers(header.path))
        return any(file and pattern.search(file.text) for file in (*self._files.values(), *others))


def _narrow_bools(use: Use, host: HostLayouts) -> Iterator[str]:
    for member in use.struct.members:
        slots = (each.layout.slots.get(member.name) for each in host.choices)
        if member.type is BOOL and all(slot and slot.size == 1 for slot in slots):
            yield member.name


def _follows_from(finding: _Finding, found: dict[Struct, Diagnostic]) -> bool:
    """Whether a struct that has its own warning lies before the difference, and so may be its cause."""
    difference = finding.difference
    for member in finding.use.struct.members:
        is_last = member.name == difference.name and difference.measure is not Measure.ELEMENT
        if is_last and difference.measure is Measure.OFFSET:
            return False
        if isinstance(innermost(member.type), Struct) and contains(member.type, lambda part: part in found):
            return True
        if is_last:
            return False
    return False
