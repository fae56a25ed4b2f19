"""Reads the commands of `compile_commands.json` that compile shaders."""

import json
import re
import shlex
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby, pairwise
from pathlib import PurePath, PureWindowsPath
from typing import Any

from shader_lsp.workspace.files.names import language_from_name
from shader_lsp.workspace.files.paths import normal_path
from shader_lsp.workspace.files.store import joined
from shader_lsp.workspace.settings.builds.build_list import Build, BuildList
from shader_lsp.workspace.settings.builds.compiler_options import DXC, GLSLANG, GLSLC, Tool, read_command

LONGEST_COMMAND = 1 << 16

_TOOLS = {"dxc": DXC, "glslc": GLSLC, "glslang": GLSLANG, "glslangvalidator": GLSLANG}
_MENTION = re.compile("dxc|glslc|glslang|DXC|GLSLC")
_SEPARATORS = ("&&", "||", ";", "|", ">")
_SHELLS = ("sh", "bash", "dash", "zsh", "cmd")
_IN_CMD = re.compile(r'(?i)(?:\S*[\\/])?cmd(?:\.exe)? /c "(.*)"', re.DOTALL)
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
    if not (words := _words(entry, is_windows=bool(_ON_WINDOWS.match(directory)))):
        return
    start = folder = joined(str(place.parent), directory)
    for is_separator, group in groupby(words, _SEPARATORS.__contains__):
        if is_separator:
            continue
        own = list(group)
        if own[0] in ("cd", "pushd") and own[1:]:  # as CMake begins each custom command
            folder = joined(folder, own[-1])
        elif call := _call(own):
            command = read_command(*call)
            settings = command.settings.based_at(folder)
            # A generator may give the file that it made, or the first of several, as the entry's own.
            for name in command.operands:
                if (source := joined(folder, name)) == joined(start, named) or language_from_name(name):
                    yield normal_path(source), Build(settings, place.name)


def _words(entry: dict[str, Any], *, is_windows: bool) -> list[str]:
    """Those of the script, if the command only hands one to a shell."""
    command = entry.get("command")
    if isinstance(arguments := entry.get("arguments"), list):
        words = [each for each in arguments if isinstance(each, str)]
    elif not isinstance(command, str) or not _MENTION.search(command):
        return []
    elif script := _IN_CMD.fullmatch(command):  # which takes off the outer quotes, and no others
        return _split(script[1], is_windows=True)
    else:
        words = _split(command, is_windows=is_windows)
    if len(words) == 3 and words[1].lower() in ("-c", "/c") and _program(words[0]) in _SHELLS:
        return _split(words[2], is_windows=is_windows)
    return words


def _split(command: str, *, is_windows: bool) -> list[str]:
    if len(command) > LONGEST_COMMAND:
        return []
    if is_windows:  # where a backslash is part of a path
        return [_WINDOWS_QUOTE.sub(r"\1", each) for each in _WINDOWS_WORD.findall(command)]
    lexer = shlex.shlex(command, posix=True, punctuation_chars=";&|")
    lexer.whitespace_split, lexer.commenters = True, ""
    return list(lexer)


def _program(word: str) -> str:
    return PureWindowsPath(word).name.lower().removesuffix(".exe")


def _call(words: list[str]) -> tuple[Tool, list[str]] | None:
    """A launcher such as `cmake -E env` may come first. A folder named `glslang` is no command."""
    for index, (previous, word) in enumerate(pairwise(["", *words])):
        is_named = _MENTION.search(word) and not word.startswith("-") and previous not in ("-I", "-isystem", "-o")
        if is_named and (tool := _TOOLS.get(_program(word))):
            return tool, words[index + 1 :]
    return None
