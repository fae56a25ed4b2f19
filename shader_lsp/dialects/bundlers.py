"""What bundlers do to GLSL before it reaches a browser: glslify's modules, and vite-plugin-glsl's includes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import NamedTuple

from shader_lsp.dialects import npm
from shader_lsp.dialects.preludes import global_words
from shader_lsp.dialects.setup import Setup
from shader_lsp.source import codes
from shader_lsp.source.environment import Key
from shader_lsp.source.spans import Span
from shader_lsp.source.text import SourceFile
from shader_lsp.syntax.language import predefine
from shader_lsp.syntax.nodes import Token, spell
from shader_lsp.syntax.preprocessing.hooks import HostPreprocessor
from shader_lsp.syntax.preprocessing.macros import Macro
from shader_lsp.syntax.preprocessing.preprocessor import Preprocessor
from shader_lsp.syntax.segments import IncludeRequest

_REQUIRE = re.compile(r"""(?:(\w+) ?= ?require|import) ?\( ?['"]?([^'",() ]+)['"]? ?((?:,.*)?)\) ?;?""")
_EXPORT = re.compile(r"^[ \t]*#pragma[ \t]+glslify:[ \t]*export\([ \t]*([^)\s]+)", re.MULTILINE)
_SHARED = re.compile(r"\b(?:uniform|varying|attribute|in|out|precision)\b[^;{()]*;")
_DECLARED = re.compile(r"\b(?:struct\s+(\w+)|(?!return\b|else\b)\w+\s+(\w+)\s*[(=;\[])")
_LOOSE_INCLUDE = r"""#include[ \t]+(?:(?=[./\w])|['`]|"(?=[^"\n]*"[ \t]*;))([^'"`;\s]+)"""
_BARE_INCLUDE = r'#include[ \t]+"([./]*[^".]*)"'
_PRAGMA = r"""#pragma[ \t]+glslify:.*?\b(?:require|import)[ \t]*\([ \t]*['"]?([^'",()\s]+)"""
_PACKAGE = re.compile(r"(?:@[^/]+/)?[^/]+")
_INCLUDED = re.compile(rf"^[ \t]*(?:{_LOOSE_INCLUDE}|{_BARE_INCLUDE}|{_PRAGMA})", re.MULTILINE)
# What no compiler takes. `#include NAME` is left out, as the name may be a macro.
SIGN = re.compile(r"""\n[ \t]*+(#pragma[ \t]+glslify:|#include[ \t]+(?:[\w-]*[./][./\w-]+|['`].*|"[^"\n]*"[ \t]*;))""")


def included_names(text: str) -> Iterator[str]:
    """For the index: those that an ordinary `#include` does not show."""
    for match in _INCLUDED.finditer(text) if "#include" in text or "glslify" in text else ():
        name = match[match.lastindex or 0]
        if match.lastindex != 1 or "." in name or "/" in name:
            yield _with_extension(name)


def packages_setup(path: str, code: str) -> Setup:
    """Where glslify's modules are. It is no error to need a package that the project lists and has yet to install."""
    if "glslify" not in code:
        return Setup()
    packages = {match[0] for name in re.findall(_PRAGMA, code) if (match := _PACKAGE.match(name))}
    is_awaited = any(not npm.is_installed(path, each) for each in packages & npm.dependencies(path).keys())
    return Setup(include_dirs=npm.module_folders(path), harmless_codes=("missing-include",) if is_awaited else ())


def _with_extension(name: str) -> str:
    return name if PurePosixPath(name).suffix else f"{name}.glsl"


class _Frame(NamedTuple):
    """A module that is being read."""

    requirer: str
    after: tuple[tuple[str, Macro | None], ...]  # the macros that hold once it has ended


_FRAMES = Key[tuple[_Frame, ...]]("glslify frames")
_TAKEN = Key[frozenset[str]]("glslify names")  # that earlier modules declare


@dataclass(frozen=True, slots=True)
class Bundler(HostPreprocessor):
    is_lenient: bool = False

    def takes(self, line: list[Token], preprocessor: Preprocessor) -> bool:
        _leave_modules(preprocessor)
        if line[0].kind != "#" or len(line) < 3:
            return False
        if line[1].text == "include" and line[2].kind != "<":
            return _include(line[2:], preprocessor)
        if [token.text for token in line[1:4]] == ["pragma", "glslify", ":"] and line[4:]:
            _run_pragma(line[4:], preprocessor)
            return True
        return False


def _span(tokens: list[Token], preprocessor: Preprocessor) -> Span:
    return Span(preprocessor.anchor, tokens[0].start, tokens[-1].end)


def _include(arguments: list[Token], preprocessor: Preprocessor) -> bool:
    name = spell(arguments).rstrip("; ").strip("'\"`")
    if not name or (len(arguments) == 1 and preprocessor.expander.lookup(arguments[0].text)):
        return False
    preprocessor.include(IncludeRequest(_with_extension(name), False, _span(arguments, preprocessor)))
    return True


def _run_pragma(arguments: list[Token], preprocessor: Preprocessor) -> None:
    span = _span(arguments, preprocessor)
    if arguments[0].text == "export":
        return
    if (match := _REQUIRE.fullmatch(spell(arguments))) is None:
        preprocessor.report(codes.INVALID_DIRECTIVE, span, "glslify takes 'name = require(...)', 'export' or 'import'")
        preprocessor.lose_context()
        return
    alias, name, bindings = match.groups()
    requests = [
        IncludeRequest(each, False, span) for each in (_with_extension(name), f"{name}.glsl", f"{name}/index.glsl")
    ]
    request, module = next(
        ((each, file) for each in requests if (file := preprocessor.find(each).file)), (requests[0], None)
    )
    if not (module and alias) or _enter_module(alias, module, bindings, preprocessor, span):
        preprocessor.include(request)


def _enter_module(alias: str, module: SourceFile, bindings: str, preprocessor: Preprocessor, span: Span) -> bool:
    """A module's names are its own, so macros rename those that clash while it is read. False if it has been read."""
    environment, lexer = preprocessor.environment, preprocessor.syntax.lexer
    code = lexer.without_comments(module.text, lambda _: " ")
    if (export := _EXPORT.search(code)) is None:
        preprocessor.report(codes.INVALID_DIRECTIVE, span, "this module has no '#pragma glslify: export(...)'")
        preprocessor.lose_context()
        return False
    known = Key[str](f"glslify export {module.path} {bindings}")
    exported, frames = environment.state(known), environment.state(_FRAMES) or ()
    renames: dict[str, str] = {}
    if is_new := exported is None:
        taken, private = environment.state(_TAKEN) or frozenset(), _SHARED.sub(" ", code)
        declared = global_words(private) & {name or other for name, other in _DECLARED.findall(private)}
        # Only the requirer's own text is known so far; a nested one's names are among the taken.
        others = taken | set(re.findall(r"\w+", preprocessor.file.text)) - {alias}.intersection([export[1]])
        renames = {name: f"{name}_{len(taken)}" for name in declared & others}
        renames |= {key.strip(): value for key, _, value in (each.partition("=") for each in bindings.split(",")[1:])}
        exported = renames.get(export[1], export[1])
        environment.set_state(known, exported)
        environment.set_state(_TAKEN, taken | declared | set(re.findall(r"\w+", preprocessor.file.text)))
    after = {
        name: preprocessor.expander.lookup(name) for name in (*renames, *re.findall(r"(\w+)[ \t]*=[ \t]*require", code))
    }
    after[alias] = predefine(lexer, alias, exported or "") if alias != exported else None
    environment.set_state(_FRAMES, (*frames, _Frame(preprocessor.file.path, tuple(after.items()))))
    for name, value in renames.items():
        environment.set(name, predefine(lexer, name, value))
    return is_new


def _leave_modules(preprocessor: Preprocessor) -> None:
    frames = preprocessor.environment.state(_FRAMES) or ()
    first = next((at for at, frame in enumerate(frames) if frame.requirer == preprocessor.file.path), None)
    if first is not None:
        for name, macro in (each for frame in reversed(frames[first:]) for each in frame.after):
            preprocessor.environment.set(name, macro)
        preprocessor.environment.set_state(_FRAMES, frames[:first])
