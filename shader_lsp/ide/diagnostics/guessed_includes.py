"""Says which includes only a search of the workspace found, and offers to write their folder to the settings."""

import os
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import PurePath
from typing import NamedTuple

from shader_lsp.semantics.analysis import Analysis
from shader_lsp.source.phrases import counted
from shader_lsp.source.problems import Diagnostic, Edit, Related
from shader_lsp.source.text import Location, SourceFile
from shader_lsp.syntax.segments import IncludeRequest
from shader_lsp.workspace import codes
from shader_lsp.workspace.files.store import folder_of
from shader_lsp.workspace.planning.plan import Plan
from shader_lsp.workspace.settings.projects import PROJECT_FILE

_OTHERS_SHOWN = 10


class GuessedInclude(NamedTuple):
    request: IncludeRequest
    location: Location
    candidates: Sequence[str]  # the chosen one first


def guessed_includes(analysis: Analysis) -> Iterator[GuessedInclude]:
    guesses, unit, seen = analysis.guessed_includes, analysis.unit, set()
    names = {name for name, _ in guesses}
    for request, file in unit.includes if guesses else ():
        if file and request.name in names and (location := unit.locate(request.span)):
            candidates = guesses.get((request.name, folder_of(location.file.path)))
            if candidates and (place := (location.file.path, location.start)) not in seen:
                seen.add(place)
                yield GuessedInclude(request, location, candidates)


def guess_diagnostics(analysis: Analysis, plan: Plan, *, with_fixes: bool) -> Iterator[Diagnostic]:
    for request, location, (chosen, *others) in guessed_includes(analysis):
        included_at = analysis.unit.including_line(request.span)
        if analysis.unit.includer and (included_at or location).file.path != analysis.file.path:
            continue
        here, code = folder_of(location.file.path), codes.AMBIGUOUS_INCLUDE if others else codes.GUESSED_INCLUDE
        why = f"the nearest of {counted(len(others) + 1, 'file')}" if others else "the only file"
        message = f"'{request.name}' is in no include folder; guessed {_relative(chosen, here)}, {why} of that name"
        related = tuple(Related(f"also {_relative(each, here)}", None) for each in others[:_OTHERS_SHOWN])
        fix = _settings_edit(plan, request.name, chosen) if with_fixes else None
        yield Diagnostic(code.name, code.severity, message, location, related, fix, included_at)


def _relative(path: str, start: str) -> str:
    try:
        return PurePath(os.path.relpath(path, start)).as_posix()
    except ValueError:  # on another drive
        return PurePath(path).as_posix()


class SettingForGuess(NamedTuple):
    virtual_start: str  # empty for an include folder
    folder: str


def setting_for_guess(name: str, chosen: str, base: str) -> SettingForGuess | None:
    """Its folder counts from `base`. None where no folder leads from the name to the file, as after a `..`."""
    parts, path = [part for part in name.replace("\\", "/").split("/") if part not in ("", ".")], PurePath(chosen)
    start = f"/{parts.pop(0)}/" if name.startswith("/") and len(parts) > 1 else ""
    if [each.lower() for each in path.parts[-len(parts) :]] != [each.lower() for each in parts]:
        return None
    if name.startswith("/") and not start:
        return None
    return SettingForGuess(start, _relative(str(path.parents[len(parts) - 1]), base))


def _settings_edit(plan: Plan, name: str, chosen: str) -> Edit | None:
    if project := plan.settings_files.project:
        file = project.file
    elif plan.workspace_folder:
        file = SourceFile(str(PurePath(plan.workspace_folder, PROJECT_FILE)), "")
    else:
        return None
    setting = setting_for_guess(name, chosen, folder_of(file.path))
    if setting is None or (text := _with_folder(file.text, *setting)) is None:
        return None
    start, folder = setting
    title = f"Add '{folder}' to {'virtual_paths' if start else 'include_dirs'} in {PROJECT_FILE}"
    return Edit(title, Location(file, 0, len(file.text)), text)


@lru_cache(maxsize=64)
def _with_folder(text: str, virtual_start: str, folder: str) -> str | None:
    """None for a file that is malformed, or that an editor might not save as it is."""
    import tomlkit  # slow to import, and seldom needed
    from tomlkit.exceptions import TOMLKitError

    try:
        text.encode()
        document = tomlkit.parse(text.replace("\r\n", "\n"))
    except (TOMLKitError, UnicodeEncodeError):
        return None
    if virtual_start and isinstance(table := document.setdefault("virtual_paths", {}), dict):
        table[virtual_start] = folder
    elif not virtual_start and isinstance(folders := document.setdefault("include_dirs", []), list):
        folders.append(folder)
    else:
        return None
    return tomlkit.dumps(document).replace("\n", "\r\n" if "\r\n" in text else "\n")
