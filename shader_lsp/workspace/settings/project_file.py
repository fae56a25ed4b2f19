"""Reads shader-lsp.toml, and describes it as a JSON schema. docs/settings.md describes the format."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from itertools import chain
from pathlib import Path
from typing import Any

from shader_lsp.semantics.model.options import Stage
from shader_lsp.source.phrases import closest, did_you_mean
from shader_lsp.source.problems import Diagnostic, Severity
from shader_lsp.source.text import Location, SourceFile
from shader_lsp.workspace.codes import INVALID_SETTING
from shader_lsp.workspace.files.paths import normal_path
from shader_lsp.workspace.files.store import joined
from shader_lsp.workspace.settings.model import Settings
from shader_lsp.workspace.settings.projects import PROJECT_FILE, Matcher, Project
from shader_lsp.workspace.settings.schema import Json, schema_of
from shader_lsp.workspace.settings.values import Complaint, Keys, Reader

FORMAT = 1
_OWN_KEYS = ("format", "overrides", "exclude", "pipelines", "build_lists")
_STRINGS = tuple[str, ...]


def read_project_file(file: SourceFile, folder: str) -> Project:
    try:
        data = tomllib.loads(file.text, parse_float=Decimal)  # shader model 6.10 is not 6.1
    except tomllib.TOMLDecodeError as error:
        return Project(file, normal_path(folder), problems=(_syntax_problem(file, str(error)),))
    return _ProjectReader(file, folder).project(data)


def _syntax_problem(file: SourceFile, error: str) -> Diagnostic:
    place = re.search(r" \(at line (\d+), column (\d+)\)", error)
    offset = file.offset(int(place[1]) - 1, int(place[2]) - 1) if place else len(file.text.rstrip())
    reason = error.rpartition(" (at ")[0] or error
    if not (found := file.text[offset : offset + 1]).isascii():  # as pasted from a web page, and hard to see
        reason += f", at U+{ord(found):04X} ({unicodedata.name(found, 'not UTF-8').lower()})"
    message = f"{PROJECT_FILE} is not valid TOML, so it is ignored: {reason[0].lower()}{reason[1:]}"
    return Diagnostic(INVALID_SETTING.name, Severity.ERROR, message, Location(file, offset, offset))


def _own_parts(name: str, known: set[str]) -> list[str]:
    """The parts of a variant's name that the file must declare."""
    return [name] if name in known else [each for each in name.split("+") if each not in tuple(Stage)]


class _ProjectReader(Reader):
    def __init__(self, file: SourceFile, folder: str) -> None:
        super().__init__(is_stored=True)
        self._file = file
        self._folder = folder
        self._named_folders: list[tuple[str, Location]] = []
        self._named_codes: list[tuple[str, Location]] = []
        self._variant_names: set[str] = set()
        self._active_variants: list[tuple[Keys, str]] = []

    def project(self, data: Mapping[str, Any]) -> Project:
        version = data.get("format", FORMAT)
        if type(version) is not int or version < 1:
            self.reject(("format",), version, str(FORMAT))
        settings = self._settings(data, (), _OWN_KEYS)
        overrides = tuple(self._overrides(data))
        excluded = self._matcher(data["exclude"], ("exclude",)) if "exclude" in data else None
        pipelines = tuple(self._pipelines(data))
        written = self.value(_STRINGS, data["build_lists"], ("build_lists",)) if "build_lists" in data else None
        build_lists = written and tuple(joined(self._folder, each) for each in written)
        for keys, name in self._active_variants:
            # With none of its own, it may mean one from a build list.
            if self._variant_names and not self._variant_names.issuperset(_own_parts(name, self._variant_names)):
                hint = did_you_mean(closest(name, self._variant_names))
                self.complaints.append(Complaint(keys, f"there is no variant '{name}'{hint}"))
        if type(version) is int and version > FORMAT:
            message = f"'format' is {version}, but this shader-lsp reads only up to {FORMAT}; upgrade it"
            self.complaints = [Complaint(("format",), message)]
        problems = tuple(
            Diagnostic(INVALID_SETTING.name, Severity.ERROR, message, self._locate(keys))
            for keys, message in self.complaints
        )
        listed = {"pipelines": chain.from_iterable(pipelines), "build_lists": build_lists or ()}
        named_files = tuple(
            (path, self._locate_text((key,), Path(path).name)) for key, paths in listed.items() for path in paths
        )
        named = tuple(self._named_codes), named_files, tuple(self._named_folders)
        home = normal_path(self._folder)
        project = Project(self._file, home, settings, problems, overrides, excluded, pipelines, *named)
        return replace(project, build_list_paths=build_lists)

    def _settings(self, data: Mapping[str, Any], keys: Keys, other_keys: tuple[str, ...]) -> Settings:
        settings = self.record(Settings, data, keys, other_keys)
        self._named_codes += [(code, self._locate((*keys, "severities", code))) for code in settings.severities]
        self._variant_names.update(settings.variants or ())
        for macro, values in settings.all_axes().items():
            self._variant_names.update(settings.name_part(macro, each) for each in values)
        if settings.variant:
            self._active_variants.append(((*keys, "variant"), settings.variant))
        based = settings.based_at(self._folder)
        for written, folder in zip(settings.include_dirs, based.include_dirs, strict=True):
            self._named_folders.append((folder, self._locate_text((*keys, "include_dirs"), written)))
        for start, folder in based.virtual_paths.items():
            self._named_folders.append((folder, self._locate((*keys, "virtual_paths", start))))
        return based

    def _list(self, data: Mapping[str, Any], key: str, element: type, wanted: str) -> list[Any]:
        value = data.get(key, [])
        if isinstance(value, list) and all(isinstance(each, element) for each in value):
            return value
        self.reject((key,), value, wanted)
        return []

    def _overrides(self, data: Mapping[str, Any]) -> Iterator[tuple[Matcher, Settings]]:
        for index, table in enumerate(self._list(data, "overrides", dict, "tables, each under [[overrides]]")):
            settings = self._settings(table, ("overrides", index), ("files",))
            if "files" not in table:
                self.complaints.append(Complaint(("overrides", index), "an override needs 'files', a list of patterns"))
            elif matcher := self._matcher(table["files"], ("overrides", index, "files")):
                yield matcher, settings

    def _pipelines(self, data: Mapping[str, Any]) -> Iterator[tuple[str, ...]]:
        for names in self._list(data, "pipelines", list, "a list of lists of files"):
            paths = self.value(_STRINGS, names, ("pipelines",)) or ()
            yield tuple(normal_path(Path(self._folder, each.replace("\\", "/"))) for each in paths)

    def _matcher(self, value: object, keys: Keys) -> Matcher | None:
        from pathspec import GitIgnoreSpec  # slow to import, and most files need none

        if (patterns := self.value(_STRINGS, value, keys)) is None:
            return None
        try:
            return GitIgnoreSpec.from_lines(re.sub(r"^\./", "/", each) for each in patterns).match_file
        except (ValueError, re.error):
            self.reject(keys, value, "a list of patterns, as in .gitignore")
            return None

    def _locate_text(self, keys: Keys, name: str) -> Location:
        key = self._locate(keys)
        start = self._file.text.find(name, key.end)
        return key if start < 0 else Location(self._file, start, start + len(name))

    def _locate(self, keys: Keys) -> Location:
        """tomllib gives no places, so each key is looked for after the one that holds it."""
        text, start, end = self._file.text, 0, 0
        for previous, key in zip(("", *keys), keys, strict=False):
            name, skipped = (key, 0) if isinstance(key, str) else (str(previous), key)
            pattern = rf"#.*|(?:^|(?<=[\[.{{,]))[ \t]*[\"']?({re.escape(name)})[\"']?[ \t]*(?=[=.\]])"
            matches = re.compile(pattern, re.MULTILINE).finditer(text, end if isinstance(key, str) else 0)
            if spans := [match.span(1) for match in matches if match[1] is not None][skipped:]:
                start, end = spans[0]
        return Location(self._file, start, end)


def project_schema() -> Json:
    settings, strings = schema_of(Settings), schema_of(_STRINGS)
    files = {"description": "The files that it applies to, as patterns like those of .gitignore.", **strings}
    override = {**settings, "properties": {"files": files, **settings["properties"]}, "required": ["files"]}
    own = {
        "format": {"description": "The version of this file's format.", "enum": [FORMAT]},
        "exclude": {"description": "Files to pass over in a folder, as patterns like those of .gitignore.", **strings},
        "pipelines": {"description": "Lists of files whose stages belong together.", "type": "array", "items": strings},
        "build_lists": {"description": "ShaderMake .cfg files and compile_commands.json files to read.", **strings},
        "overrides": {"description": "Settings for some files. Later ones win.", "type": "array", "items": override},
    }
    heading = {"$schema": "http://json-schema.org/draft-07/schema#", "title": PROJECT_FILE}
    return {**heading, **settings, "properties": {**settings["properties"], **own}}
