"""Reads a ShaderMake configuration: a line for each shader, in which `{a,b}` stands for each of its words."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from math import prod
from pathlib import PurePath

from shader_lsp.source.problems import Diagnostic, Severity
from shader_lsp.source.text import Location, SourceFile
from shader_lsp.workspace.codes import INVALID_SETTING
from shader_lsp.workspace.files.paths import in_any_case, normal_path
from shader_lsp.workspace.files.store import joined
from shader_lsp.workspace.settings.builds.build_list import Build, BuildList
from shader_lsp.workspace.settings.builds.compiler_options import SHADERMAKE, read_command
from shader_lsp.workspace.settings.combinations import MOST_VALUES, combinations, is_sampled

MOST_BUILDS = 50_000
_LONGEST_LINE = 8_192

_PROFILE = re.compile(r'[ \t](?:-T[ \t]*|--profile[ \t=]+)["{]?(?:[vhdgpcam]s|lib)(?![a-z])')
_CHOICES = re.compile(r"\{([^}]*)\}")
_WORD = re.compile(r'(?:[^\s"]|"[^"]*"?)+')


class _LineError(Exception):
    pass


def read_shadermake(file: SourceFile, folder: str) -> tuple[BuildList, list[Diagnostic]] | None:
    """None for one of the many other kinds of `.cfg` file."""
    if not _PROFILE.search(file.text):
        return None
    by_name: dict[str, list[Build]] = defaultdict(list)
    problems, count = [], 0
    for line, defines in _wanted_lines(file):
        try:
            if count > MOST_BUILDS:
                raise _LineError(f"the file lists over {MOST_BUILDS:,} compilations")
            for name, build in _builds(line.text, defines, PurePath(file.path).name):
                by_name[name].append(build)
                count += 1
        except _LineError as error:
            is_last = count > MOST_BUILDS
            message = f"{error}, so {'the rest' if is_last else 'this line'} is ignored"
            problems.append(Diagnostic(INVALID_SETTING.name, Severity.WARNING, message, line))
            if is_last:
                break
    by_path: dict[str, tuple[Build, ...]] = defaultdict(tuple)
    by_ending: dict[str, tuple[Build, ...]] = defaultdict(tuple)
    for name, builds in by_name.items():
        if os.path.isfile(path := in_any_case(joined(folder, name))):  # noqa: PTH113 - never raises
            by_path[normal_path(path)] += tuple(builds)
        else:
            by_ending[name.replace("\\", "/").lower().removeprefix("./")] += tuple(builds)
    return BuildList(dict(by_path), dict(by_ending), normal_path(folder)), problems


def _wanted_lines(file: SourceFile) -> Iterator[tuple[Location, dict[str, str]]]:
    """Both sides of an `#ifdef` are built by someone. It tests a macro that the compiler is then given too."""
    blocks: list[tuple[bool | str, bool]] = []  # what each tests, and whether this is its `#else`
    for number, start in enumerate(file.line_starts):
        text = file.line_text(number)
        match text.split(maxsplit=2):
            case []:
                pass
            case ["#ifdef", name, *_]:
                blocks.append((name, False))
            case ["#if", value, *_]:
                blocks.append((value != "0", False))
            case ["#else", *_] if blocks:
                blocks[-1] = blocks[-1][0], True
            case ["#endif", *_] if blocks:
                blocks.pop()
            case [first, *_] if not first.startswith(("//", "#")) and all(test != flips for test, flips in blocks):
                defines = {test: "1" for test, is_else in blocks if isinstance(test, str) and not is_else}
                yield Location(file, start, start + len(text)), defines


def _builds(line: str, defines: dict[str, str], list_name: str) -> list[tuple[str, Build]]:
    if len(line) > _LONGEST_LINE or "\0" in line:
        raise _LineError(f"a line must be text of at most {_LONGEST_LINE:,} characters")
    pieces = _CHOICES.split(line)
    choices = [each.split(",") for each in pieces[1::2]]
    sizes = tuple(map(len, choices))
    if any("{" in each for each in pieces):
        raise _LineError("a '{' has no '}'")
    if sum(sizes) > MOST_VALUES and prod(sizes) > MOST_VALUES:
        raise _LineError(f"its braces hold over {MOST_VALUES} values")
    found = []
    for row in combinations(sizes):
        pieces[1::2] = (values[index] for values, index in zip(choices, row, strict=True))
        name, *arguments = [each.replace('"', "") for each in _WORD.findall("".join(pieces))] or [""]
        command = read_command(SHADERMAKE, arguments)
        if not command.profile:
            raise _LineError("there is no profile, such as '-T ps'")
        settings = replace(command.settings, defines={**defines, **command.defines}, include_dirs=())
        found.append((name, Build(settings, list_name, is_sampled(sizes))))
    return found
