"""The command line's grammar."""

import argparse
import re
from dataclasses import fields

from shader_lsp import __version__
from shader_lsp.semantics.options import Stage, Target
from shader_lsp.workspace.files import normal_path
from shader_lsp.workspace.settings import Settings

_DEFINE = re.compile(r"([A-Za-z_]\w*(?:\([\w\s,.]*\))?)(?:=(.*))?", re.DOTALL)


def _define(text: str) -> tuple[str, str]:
    if not (match := _DEFINE.fullmatch(text)):
        raise argparse.ArgumentTypeError(f"'{text}' is not NAME or NAME=VALUE")
    return match[1], "1" if match[2] is None else match[2]


def _context_options() -> argparse.ArgumentParser:
    """Each is stored under the name of its field in `Settings`."""
    parser = argparse.ArgumentParser(add_help=False)
    add = parser.add_argument_group("context").add_argument
    add("--language", choices=["glsl", "hlsl", "wgsl"], help="default: from the file's name")
    add("--stage", type=Stage, choices=list(Stage), help="default: from the file's name")
    add("--target", type=Target, choices=list(Target), help="default: from what the code uses")
    add("--entry", metavar="NAME", help="the entry point")
    add(
        "-I",
        dest="include_dirs",
        metavar="DIR",
        type=normal_path,
        action="append",
        default=[],
        help="an include folder",
    )
    add("-D", dest="defines", metavar="NAME[=VALUE]", type=_define, action="append", default=[], help="define a macro")
    add = parser.add_argument_group("HLSL").add_argument
    add("--hlsl-version", type=int, choices=[2018, 2021], help="default: 2021")
    add("--enable-16bit-types", action="store_true", default=None, help="make half and min16 types 16 bits wide")
    add("--shader-model", metavar="M.N", help="default: the newest")
    add("--matrix-order", choices=["column", "row"], help="of matrices that do not say; row is DXC's -Zpr")
    add("--vulkan-layout", choices=["relaxed", "dx", "gl", "scalar"], help="as DXC's -fvk-use-*-layout")
    return parser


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
        return result

    check = command("check", "report errors and warnings", many=True)
    check.add_argument("--format", choices=["text", "json", "sarif"], default="text")
    check.add_argument("--warnings-as-errors", action="store_true")
    layout = command("layout", "show the offsets, sizes and strides of each block", many=True)
    layout.add_argument("--format", choices=["text", "json"], default="text")
    command("tree", "print the typed tree, with conversions and folded constants", many=False)
    command("preprocessed", "print the code after includes and macros", many=False)
    return parser


def settings_of(arguments: argparse.Namespace) -> Settings:
    given = {each.name: getattr(arguments, each.name) for each in fields(Settings) if each.name in arguments}
    return Settings(**{**given, "include_dirs": tuple(arguments.include_dirs), "defines": dict(arguments.defines)})
