"""Reads the commands of `compile_commands.json` that compile shaders."""

import json
import re
import shlex
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile
from pathlib import PurePath, PureWindowsPath
from typing import Any

from shader_lsp.workspace.files.names import language_from_name
from shader_lsp.workspace.files.paths import normal_path
from shader_lsp.workspace.files.store import joined
from shader_lsp.workspace.settings.builds.build_list import Build, BuildList
from shader_lsp.workspace.settings.builds.compiler_options import DXC, GLSLANG, GLSLC, Tool, read_command

_TOOLS = {"dxc": DXC, "glslc": GLSLC, "glslang": GLSLANG, "glslangvalidator": GLSLANG}
_MENTION = re.compile("dxc|glslc|glslang|DXC|GLSLC")
_SEPARATORS = ("&&", "||", ";", "|", ">")
_LONGEST_COMMAND = 1 << 16
_ON_WINDOWS = re.compile(r"[A-Za-z]:|\\\\")
_WINDOWS_WORD = re.compile(r'(?:\\"|[^\s"]|"(?:\\"|[^"])*+"?)+')
_WINDOWS_QUOTE = re.compile(r'\\(")|"')


def read_compile_commands(text: str, path: str) -> BuildList | None:
    """None if it compiles no shader. Raises ValueError if it might, but is no list in JSON."""
    if not _MENTION.search(text):
        return None
    try:
        entries = json.loads(text)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    if not isinstance(entries, list):
        raise ValueError("it must hold a list")
    by_path: dict[str, list[Build]] = defaultdict(list)
    for entry in entries:
        with suppress(ValueError):  # a quote that is never closed, or a NUL in a path
            for source, build in _builds(entry, PurePath(path)) if isinstance(entry, dict) else ():
                by_path[source].append(build)
    return BuildList({source: tuple(builds) for source, builds in by_path.items()}) if by_path else None


def _builds(entry: dict[str, Any], place: PurePath) -> Iterator[tuple[str, Build]]:
    directory, named = (each if isinstance(each := entry.get(key), str) else "" for key in ("directory", "file"))
    words = _words(entry, is_windows=bool(_ON_WINDOWS.match(directory)))
    folder = joined(str(place.parent), directory) if words else ""
    for tool, arguments in _commands(words):
        command = read_command(tool, arguments)
        settings = command.settings.based_at(folder)
        # A generator may give the file that it made, or the first of several, as the entry's own.
        for name in command.operands:
            if (source := joined(folder, name)) == joined(folder, named) or language_from_name(name):
                yield normal_path(source), Build(settings, place.name)


def _words(entry: dict[str, Any], *, is_windows: bool) -> list[str]:
    if isinstance(arguments := entry.get("arguments"), list):
        return [each for each in arguments if isinstance(each, str)]
    command = entry.get("command")
    if not isinstance(command, str) or len(command) > _LONGEST_COMMAND or not _MENTION.search(command):
        return []
    if is_windows:  # where a backslash is part of a path
        return [_WINDOWS_QUOTE.sub(r"\1", each) for each in _WINDOWS_WORD.findall(command)]
    return shlex.split(command)


def _commands(words: list[str]) -> Iterator[tuple[Tool, list[str]]]:
    """A launcher such as `cmake -E env` may come first. A folder named `glslang` is no command."""
    rest, previous = iter(words), ""
    for word in rest:
        is_named = _MENTION.search(word) and not word.startswith("-") and previous not in ("-I", "-isystem", "-o")
        if is_named and (tool := _TOOLS.get(PureWindowsPath(word).name.lower().removesuffix(".exe"))):
            yield tool, list(takewhile(lambda each: each not in _SEPARATORS, rest))
        previous = word
