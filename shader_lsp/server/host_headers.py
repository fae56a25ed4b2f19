"""Included files that are not named as shaders, such as a `.h` that C++ shares. They are read only in an includer."""

import re
from collections.abc import Sequence
from dataclasses import replace

from shader_lsp.source.problems import Diagnostic, Severity
from shader_lsp.source.text import SourceFile
from shader_lsp.workspace.planning.language_detection import UnknownLanguageError, code_of
from shader_lsp.workspace.planning.plan import Plan
from shader_lsp.workspace.settings.model import NO_INCLUDER, Settings
from shader_lsp.workspace.workspace import Workspace

_CPP = re.compile(
    r"#\s*include\s*<|\w::\w|\b(?:alignas|class|constexpr|enum|extern|namespace|static_assert|template|typedef|using)\b"
)


class NotIncludedError(UnknownLanguageError):
    """No shader reads the file, so it is the host's code alone."""


def has_errors_in_cpp(found: Sequence[Diagnostic]) -> bool:
    """Whether the shader has strayed into the host's part, as when the build defines a macro that we do not know of."""
    places = (each.location for each in found if each.severity is Severity.ERROR)
    lines: dict[SourceFile, list[str]] = {}
    for place in places:
        if place.file not in lines:
            lines[place.file] = code_of(place.file).split("\n")
        if _CPP.search(lines[place.file][place.line]):
            return True
    return False


class HostHeaders:
    """It belongs to the analysis thread."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._versions: list[object] = []
        self._indexed: frozenset[str] = frozenset()

    def indexed(self) -> frozenset[str]:
        """Those that the shaders of the workspace may include."""
        indexes = self._workspace.indexes.in_use()
        if (versions := [(each, each.version) for each in indexes]) != self._versions:
            self._indexed = frozenset(path for index in indexes for path in index.included_files())
            self._versions = [*versions]
        return self._indexed

    def plan(self, file: SourceFile, given: Settings, readers: Sequence[str], last_root: str | None = None) -> Plan:
        """`readers` are shaders that are known to read it. Raises NotIncludedError."""
        workspace = self._workspace
        if given.includer == NO_INCLUDER:
            given = replace(given, includer=None)
        includers = [*readers, *workspace.includers(file.path)] if readers or file.path in self.indexed() else []
        # The second try is for a header that looks whole, or whose includer the index does not know.
        for includer in dict.fromkeys((given.includer, includers[0])) if includers else ():
            try:
                plan = workspace.plan(file, replace(given, includer=includer), None, last_root)
            except UnknownLanguageError:
                continue
            if plan.root != file.path:
                found = {} if includer == given.includer else {"includer": "it reads this file"}
                return replace(plan, reasons={**plan.reasons, **found})
        raise NotIncludedError
