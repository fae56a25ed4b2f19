"""Reads the include folders and defines of HLSL Tools' shadertoolsconfig.json."""

import json
import re

from shader_lsp.source.problems import Diagnostic, Severity
from shader_lsp.source.text import Location, SourceFile
from shader_lsp.workspace.codes import INVALID_SETTING
from shader_lsp.workspace.files.paths import normal_path
from shader_lsp.workspace.settings.model import Settings
from shader_lsp.workspace.settings.projects import SHADER_TOOLS_FILE, Project
from shader_lsp.workspace.settings.schema import typed_fields
from shader_lsp.workspace.settings.values import Reader

_FIELDS = {
    "hlsl.preprocessorDefinitions": "defines",
    "hlsl.additionalIncludeDirectories": "include_dirs",
    "hlsl.virtualDirectoryMappings": "virtual_paths",
}
_STRING = r'("(?:\\.|[^"\\])*")'
# That tool allows comments and trailing commas.
_NOT_JSON = (re.compile(rf"{_STRING}|//.*|/\*[\s\S]*?\*/"), re.compile(rf"{_STRING}|,(?=\s*[}}\]])"))


def read_shader_tools_file(file: SourceFile, folder: str) -> Project:
    """Its faults are only warnings, as the file is not ours."""

    def problem(message: str, start: int, length: int = 0) -> Diagnostic:
        return Diagnostic(INVALID_SETTING.name, Severity.WARNING, message, Location(file, start, start + length))

    text, home = file.text, normal_path(folder)
    for pattern in _NOT_JSON:
        text = pattern.sub(lambda match: match[1] or " " * len(match[0]), text)
    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        message = f"{SHADER_TOOLS_FILE} is not valid JSON, so it is ignored: {error.msg.lower()}"
        return Project(file, home, problems=(problem(message, error.pos),))
    if not isinstance(data, dict):
        return Project(file, home, problems=(problem(f"{SHADER_TOOLS_FILE} must hold an object, so it is ignored", 0),))
    reader, found = Reader(is_stored=True), {}
    for key, name in _FIELDS.items():
        each, type_ = typed_fields(Settings)[name]
        if key in data and (value := reader.value(type_, data[key], (key,), each.metadata)) is not None:
            found[name] = value
    keyed = ((str(each.keys[0]), each.message) for each in reader.complaints)
    problems = (problem(message, max(text.find(key), 0), len(key)) for key, message in keyed)
    settings = Settings(**found).based_at(folder)
    return Project(file, home, settings, tuple(problems), is_outermost=data.get("root") is True)
