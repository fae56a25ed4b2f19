"""`shader-lsp init`: writes a first settings file, from what is inferred of a folder's shaders."""

import os
import sys
from argparse import Namespace
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from shader_lsp.api.analyzed_file import AnalyzedFile
from shader_lsp.api.inputs import FINE, UNREADABLE, is_folder, outcomes, workspace_for
from shader_lsp.cli.text_report import printable
from shader_lsp.ide.diagnostics.guessed_includes import SettingForGuess, guessed_includes, setting_for_guess
from shader_lsp.semantics.model.options import Target
from shader_lsp.source.phrases import counted
from shader_lsp.source.problems import Coverage
from shader_lsp.source.text import well_formed
from shader_lsp.workspace.files.paths import normal_path
from shader_lsp.workspace.files.store import Files
from shader_lsp.workspace.settings.model import Settings
from shader_lsp.workspace.settings.projects import PROJECT_FILE


@dataclass
class _Survey:
    kinds: Counter[str] = field(default_factory=Counter)
    targets: set[Target | None] = field(default_factory=set)
    wanted: dict[SettingForGuess, None] = field(default_factory=dict)
    found: set[tuple[str, str]] = field(default_factory=set)  # the includes that a new folder could take over

    def add(self, file: AnalyzedFile, folder: str) -> None:
        analysis, options = file.analysis, file.analysis.options
        self.kinds[" ".join(filter(None, (options.language, options.dialect, options.target)))] += 1
        self.targets.add(None if options.dialect else options.target)
        for request, _, (chosen, *others) in guessed_includes(analysis):
            self.found.add((request.name, chosen))
            if not others and (setting := setting_for_guess(request.name, chosen, folder)):
                self.wanted[setting] = None
        self.found.update((each.name, file.path) for each, file in analysis.unit.includes if file and each.is_system)

    def is_harmless(self, setting: SettingForGuess, folder: str, files: Files) -> bool:
        """Whether every include still leads to the file that it leads to now."""
        place = [str(Path(folder, setting.folder))]
        within = ((name, path) for name, path in self.found if name.startswith(setting.virtual_start))
        others = ((files.find(name.removeprefix(setting.virtual_start), place), path) for name, path in within)
        return all(other is None or other.path == path for other, path in others)


def init(arguments: Namespace) -> int:
    given = arguments.folder
    if not is_folder(given):
        return _refuse(f"there is no folder '{given}'")
    workspace, folder, path = workspace_for([given]), normal_path(given), Path(given, PROJECT_FILE)
    if os.path.lexists(path):
        return _refuse(f"{path} exists already, and was left as it is")
    if above := workspace.projects.of(str(Path(folder, PROJECT_FILE))).project:
        return _refuse(f"{above.file.path} applies here, and a new file would hide it")
    survey = _Survey()
    for outcome in outcomes([given], Settings(), workspace):
        for _, file in outcome.analyses:
            if file.plan.settings_files.project is None and file.coverage()[0] != Coverage.NOT:
                survey.add(file, folder)
    if not survey.kinds:
        return _refuse(f"there are no shaders in '{given}' that such a file would apply to")
    settings = sorted(each for each in survey.wanted if survey.is_harmless(each, folder, workspace.files))
    text = _text(survey, settings)
    with path.open("x", encoding="utf-8", newline="\n") as output:
        output.write(text)
    print(printable(f"wrote {path}:\n\n{text}"), end="")
    return FINE


def _text(survey: _Survey, settings: list[SettingForGuess]) -> str:
    import tomlkit  # slow to import

    document = tomlkit.document()
    document.add(tomlkit.comment("What is not set here is inferred. `shader-lsp context FILE` shows what, and why."))
    for kind, count in survey.kinds.most_common():
        document.add(tomlkit.comment(f"Found {counted(count, 'shader')}: {kind}"))
    document["format"] = 1
    if survey.targets == {Target.VULKAN}:  # any other is what a shader gets if it shows none
        document["target"] = Target.VULKAN.value
    settings = [each for each in settings if well_formed(each.folder) == each.folder]  # TOML holds only text
    if folders := [each.folder for each in settings if not each.virtual_start]:
        document["include_dirs"] = tomlkit.item(folders).multiline(len(folders) > 2)
    if virtual := {each.virtual_start: each.folder for each in settings if each.virtual_start}:
        document["virtual_paths"] = virtual
    return tomlkit.dumps(document)


def _refuse(reason: str) -> int:
    print(printable(f"shader-lsp: {reason}"), file=sys.stderr)
    return UNREADABLE
