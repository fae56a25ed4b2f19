"""Parses the command line's arguments into commands and settings."""

import argparse
import glob
import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import fields
from typing import Any, get_args

from shader_lsp import __version__, languages
from shader_lsp.ide.diagnostics.codes import all_codes
from shader_lsp.semantics.model.options import Stage, Target
from shader_lsp.source.phrases import closest, did_you_mean, listed
from shader_lsp.workspace.files.paths import absolute_path
from shader_lsp.workspace.settings.model import DEFINE_OPTION, DIALECTS, SPIRV_VERSIONS, Level, Settings

# Not read from their table, which would import the writers for every command.
HOST_FORMATS = ("c", "cpp", "rust", "csharp", "numpy", "typescript", "cpp-asserts", "rust-asserts")
HOST_LIBRARIES = ("glm", "directxmath", "glam", "bytemuck", "unity")
_FORMAT_SUMMARY = "settle indentation, spacing and blank lines, in place"


def _define(text: str) -> tuple[str, str]:
    if not (match := DEFINE_OPTION.fullmatch(text)):
        raise argparse.ArgumentTypeError(f"'{text}' is not NAME or NAME=VALUE")
    return match[1], "1" if match[2] is None else match[2]


def _virtual_path(text: str) -> tuple[str, str]:
    start, _, folder = text.partition("=")
    if not (start and folder):
        raise argparse.ArgumentTypeError(f"'{text}' is not START=DIR")
    return start, folder


def _severity(text: str) -> tuple[str, str]:
    code, _, level = text.partition("=")
    if level not in get_args(Level):
        raise argparse.ArgumentTypeError(f"'{text}' is not CODE=LEVEL, where LEVEL is {listed(get_args(Level))}")
    if code not in all_codes():
        hint = did_you_mean(closest(code, all_codes()))
        raise argparse.ArgumentTypeError(f"there is no diagnostic code '{code}'{hint}")
    return code, level


def _mapping(text: str) -> tuple[str, str]:
    name, sign, yours = text.partition("=")
    if not (name and sign):
        raise argparse.ArgumentTypeError(f"'{text}' is not NAME=YOURS")
    return name, yours


def _namespace(text: str) -> tuple[str, ...]:
    names = tuple(re.split(r"::|\.", text))
    if not all(each.isidentifier() for each in names):
        raise argparse.ArgumentTypeError(f"'{text}' is not a namespace, such as gfx::shaders")
    return names


def _like(name: str) -> Callable[[str], str]:
    """Holds an option to the pattern of its setting."""
    rules = next(each.metadata for each in fields(Settings) if each.name == name)

    def checked(text: str) -> str:
        if not re.fullmatch(rules["pattern"], text):
            raise argparse.ArgumentTypeError(f"'{text}' is not {rules['like']}")
        return text

    return checked


def _hlsl_version(text: str) -> int | str:
    return int(text) if text.isdecimal() else text


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a number from 1 up")
    return int(text)


def _context_options() -> argparse.ArgumentParser:
    """Each is stored under the name of its field in `Settings`."""
    parser = argparse.ArgumentParser(add_help=False)
    add = parser.add_argument_group("context").add_argument

    def repeatable(flag: str, name: str, metavar: str, help_: str, type_: Callable[[str], object] = str) -> None:
        add(flag, dest=name, metavar=metavar, type=type_, action="append", help=help_)

    add("--language", choices=list(languages.NAMES), help="default: from the file's name and code")
    add("--dialect", choices=DIALECTS, help="default: from the folder and the code; none turns it off")
    add("--stage", type=Stage, choices=list(Stage), help="default: from the file's name and code")
    add("--target", type=Target, choices=list(Target), help="default: from what the code uses")
    add("--entry", metavar="NAME", help="the entry point")
    repeatable("-I", "include_dirs", "DIR", "an include folder")
    repeatable("-D", "defines", "NAME[=VALUE]", "define a macro", _define)
    repeatable("-U", "undefines", "NAME", "leave a macro undefined, whatever the settings say")
    repeatable("--virtual-path", "virtual_paths", "START=DIR", "where included names that start so are", _virtual_path)
    repeatable("--prelude", "preludes", "FILE", "read this first: a file, shadertoy or three.js")
    repeatable("--severity", "severities", "CODE=LEVEL", f"LEVEL is {listed(get_args(Level))}", _severity)
    add("--default-version", metavar="VERSION", type=_like("default_version"), help="for GLSL with no #version")
    add("--variant", metavar="NAME", help="default: all for check, and the active one for other commands")
    add("--program", metavar="NAME", help="one of the programs of a file that holds several; default: all")
    add("--includer", metavar="FILE", help="the file that a header is checked in, or none")
    add = parser.add_argument_group("HLSL").add_argument
    add("--hlsl-version", type=_hlsl_version, choices=["fxc", 2018, 2021], help="default: 2021, or fxc by the code")
    add("--enable-16bit-types", action="store_true", default=None, help="make half and min16 types 16 bits wide")
    add("--shader-model", metavar="M.N", type=_like("shader_model"), help="default: the newest")
    add("--matrix-order", choices=["column", "row"], help="of matrices that do not say; row is DXC's -Zpr")
    add("--vulkan-layout", choices=["relaxed", "dx", "gl", "scalar"], help="as DXC's -fvk-use-*-layout")
    return parser


def _add_format_options(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(takes_many=True)
    add = parser.add_argument
    add("paths", metavar="PATH", nargs="+", help="a file, a folder, or - for standard input")
    add("--check", action="store_true", help="write nothing; exit with 1 if a file would change")
    add("--diff", action="store_true", help="as --check, and print the changes")
    add("--language", choices=list(languages.NAMES), help="default: from the file's name and code")
    add("--dialect", choices=DIALECTS, help="default: from the folder and the code; none turns it off")
    add("--braces", choices=["keep", "same-line", "next-line"], help="where a block's { goes; default: keep")
    add("--stdin-filename", metavar="FILE", help="the file that standard input stands for")
    add("--jobs", "-j", metavar="N", type=_count, help="how many processes; default: one for each core")
    add("--force-exclude", action="store_true", help="apply 'exclude' to files that are named, too")


def _add_host_options(layout: argparse.ArgumentParser) -> None:
    add = layout.add_argument_group("with --emit").add_argument
    add("-o", dest="output", metavar="FILE", help="write the code here, in a stable order")
    add("--check", action="store_true", help="write nothing, and exit with 1 if FILE would change")
    add(
        "--with",
        dest="libraries",
        choices=HOST_LIBRARIES,
        action="append",
        default=[],
        help="its types; repeatable",
    )
    add("--namespace", metavar="NAME", type=_namespace, default=(), help="of the types, in C++, C# or assertions")
    what = "in assertions: your name for a Struct or Struct.member, or none to leave it out; repeatable"
    add("--map", dest="names", metavar="NAME=[YOURS]", type=_mapping, action="append", default=[], help=what)
    add("--member-case", choices=["snake", "camel", "pascal"], help="in assertions: how your members are spelt")


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="shader-lsp",
        description="Checks shaders and shows how their blocks lie in memory. With no command, serves an editor.",
        epilog="Exit status: 0 fine, 1 errors in a shader, 2 a wrong call or an unreadable input.",
    )
    parser.add_argument("--version", action="version", version=f"shader-lsp {__version__}")
    parser.add_argument("--stdio", action="store_true", help=argparse.SUPPRESS)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    serve = commands.add_parser("serve", help="run the language server on standard input and output")
    serve.add_argument(
        "--stdio", action="store_true", help="accepted because editors pass it; there is no other transport"
    )
    context = _context_options()

    def command(name: str, summary: str, *, many: bool) -> argparse.ArgumentParser:
        result = commands.add_parser(name, parents=[context], help=summary, description=summary)
        what = "a file, a folder, or - for standard input" if many else "a file, or - for standard input"
        result.add_argument("paths", metavar="PATH" if many else "FILE", nargs="+" if many else 1, help=what)
        result.set_defaults(takes_many=many)
        return result

    check = command("check", "report errors and warnings", many=True)
    check.add_argument("--format", choices=["text", "json", "sarif", "github"], default="text")
    check.add_argument("--warnings-as-errors", action="store_true")
    check.add_argument(
        "--strict", action="store_true", help="fail on files that are only partly checked, or not at all"
    )
    what = "also check inactive #if branches, under the defines that reach them"
    check.add_argument("--all-branches", action="store_true", help=what)
    check.add_argument("--hints", action="store_true", help="also report unused variables and the like")
    check.add_argument("--jobs", "-j", metavar="N", type=_count, help="how many processes; default: one for each core")
    check.add_argument("--force-exclude", action="store_true", help="apply 'exclude' to files that are named, too")
    _add_format_options(commands.add_parser("format", help=_FORMAT_SUMMARY, description=_FORMAT_SUMMARY))
    explain = command("context", "show each file's language, stage, target and includer, and why", many=True)
    explain.add_argument("--format", choices=["text", "json"], default="text")
    layout = command("layout", "show the offsets, sizes and strides of each block", many=True)
    output = layout.add_mutually_exclusive_group()
    output.add_argument("--format", choices=["text", "json"], default="text")
    output.add_argument("--emit", choices=HOST_FORMATS, help="write the host's code, or assertions about it")
    layout.add_argument("--rule", metavar="NAME", help="lay the blocks out by this rule, such as std430")
    what = "only this block, or with --rule this struct; repeatable"
    layout.add_argument("--block", metavar="NAME", action="append", default=[], help=what)
    _add_host_options(layout)
    command("tree", "print the typed tree, with conversions and folded constants", many=False)
    cost = command("cost", "count each function's samples, accesses, branches, loops and barriers", many=True)
    cost.add_argument("--format", choices=["text", "json"], default="text")
    command("ir", "print the intermediate representation", many=False)
    spirv = command("spirv", "print SPIR-V for Vulkan, or write it as a binary", many=True)
    spirv.add_argument("--spirv-version", choices=SPIRV_VERSIONS, help="default: 1.6")
    destination = spirv.add_mutually_exclusive_group()
    destination.add_argument("-o", dest="output", metavar="FILE", help="write the binary here; - is standard output")
    destination.add_argument(
        "--out-dir", metavar="DIR", help="write each binary as DIR/PATH.spv, and each variant as DIR/PATH.VARIANT.spv"
    )
    command("preprocessed", "print the code after includes and macros", many=False)
    summary = "write a shader-lsp.toml from what is inferred; it overwrites nothing"
    init = commands.add_parser("init", help=summary, description=summary)
    init.add_argument("folder", metavar="DIR", nargs="?", default=".", help="default: the working folder")
    summary = "print a script that completes these commands in your shell"
    completion = commands.add_parser("completion", help=summary, description=summary)
    completion.add_argument("shell", choices=["bash", "zsh", "fish", "tcsh", "powershell"])
    return parser


def parse_arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = build_parser()
    arguments = parser.parse_args(argv)
    if sys.platform == "win32" and "paths" in arguments:  # its shells leave wildcards to the program
        arguments.paths = [path for pattern in arguments.paths for path in _matches(pattern)]
        if len(arguments.paths) > 1 and not arguments.takes_many:
            parser.error(f"'{arguments.command}' takes one file, but {len(arguments.paths)} match")
    return arguments


def _matches(pattern: str) -> list[str]:
    """Brackets are letters of a name there. A pattern that matches nothing stays, to be reported."""
    if not any(wildcard in pattern.removeprefix("\\\\?\\") for wildcard in "*?"):
        return [pattern]
    return sorted(glob.glob(pattern.replace("[", "[[]"), recursive=True)) or [pattern]  # noqa: PTH207 - keeps the spelling


def settings_of(arguments: argparse.Namespace) -> Settings:
    given = {each.name: value for each in fields(Settings) if (value := getattr(arguments, each.name, None))}
    tables: dict[str, Any] = {
        name: dict(given[name]) for name in ("defines", "virtual_paths", "severities") if name in given
    }
    return Settings(**given | tables).based_at(absolute_path(""))
