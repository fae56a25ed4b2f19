"""Unreal's virtual paths, and what its C++ gives a shader that no file shows."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache

from shader_lsp.dialects.dialect import Dialect, Site
from shader_lsp.dialects.setup import Omitted, Setup
from shader_lsp.dialects.unreal.detection import ABSENT_UNREAL_FILES
from shader_lsp.dialects.unreal.project import project_of
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.source import codes
from shader_lsp.source.phrases import listed
from shader_lsp.source.problems import Coverage, Diagnostic, Severity

_BUILD = "build"  # as a cause: what exists only while the engine compiles
_GENERATED = re.compile(r"/Engine/Generated/|\.generated\.ush$", re.IGNORECASE)
_ROOT = re.compile(r"/(?:Plugin/)?[^/]+/")
_MACROS = dict.fromkeys(("COMPILER_HLSL", "SM5_PROFILE"), "1")  # as for Direct3D on a desktop
_FIRST_WITH_HLSL_2021 = (5, 4)
_STRUCTURE = re.compile(r"[{}]|\breturn\b")


class Unreal(Dialect):
    def setup(self, site: Site) -> Setup:
        project = project_of(site.path)
        is_new = project.version is not None and project.version >= _FIRST_WITH_HLSL_2021
        return Setup(
            defines=_MACROS,
            virtual_paths=project.virtual_paths,
            switches={"hlsl_version": 2021 if is_new or re.search(r"\btemplate\s*<", site.code) else 2018},
            # The C++ side sets macros, uniform buffers and compiler flags for each shader.
            harmless_codes=(codes.ERROR_DIRECTIVE.name, codes.UNAVAILABLE_FEATURE.name),
            omitted=Omitted.ANYTHING if _is_custom_node(site.code) else Omitted.FEW_NAMES,
        )

    def diagnostics(
        self, analysis: Analysis, found: list[Diagnostic], virtual_paths: Mapping[str, str]
    ) -> Iterable[Diagnostic]:
        # Even what looks like a slip may be a name of the engine's.
        found = [replace(it, severity=Severity.WARNING) if it.code in codes.UNKNOWN_NAMES else it for it in found]
        engine = next((folder for start, folder in virtual_paths.items() if start.strip("/") == "Engine"), None)
        causes = {id(each): _cause(each, engine, virtual_paths) for each in found}
        first = next((each for each in found if causes[id(each)]), None)
        if first is None:
            return found
        code, place = ABSENT_UNREAL_FILES, first.included_at or first.location
        message = _message(list(dict.fromkeys(filter(None, causes.values()))))
        note = Diagnostic(code.name, code.severity, message, place, coverage=Coverage.PARTLY)
        return [note, *(each for each in found if not causes[id(each)])]


def _is_custom_node(code: str) -> bool:
    """Whether it returns outside any function, as the text of a material's Custom node does."""
    depth = 0
    for match in _STRUCTURE.finditer(re.sub(r"#[ \t]*define(?:.*\\\n)*.*", "", code)):
        depth += (match[0] == "{") - (match[0] == "}")
        if match[0] == "return" and depth == 0:
            return True
    return False


def _cause(found: Diagnostic, engine: str | None, virtual_paths: Mapping[str, str]) -> str:
    """The virtual folder whose absence explains it, or else `_BUILD`, or nothing."""
    if found.code == codes.MISSING_INCLUDE.name:
        name = found.location.text[1:-1]
        if _GENERATED.search(name):
            return _BUILD
        is_mapped = any(name.lower().startswith(start.lower().rstrip("/") + "/") for start in virtual_paths)
        if not is_mapped and (root := _ROOT.match(name)):
            return root[0]
    is_in_engine = engine and os.path.normcase(found.location.file.path).startswith(_identity(engine))
    return _BUILD if is_in_engine and found.included_at else ""


@lru_cache(maxsize=8)
def _identity(folder: str) -> str:
    return os.path.normcase(os.path.realpath(folder)) + os.sep


def _message(causes: list[str]) -> str:
    roots = [f"'{each}'" for each in causes if each != _BUILD]
    if not roots:
        return "the engine's headers need what Unreal generates as it compiles, so this file is only partly checked"
    them = "its folder" if len(roots) == 1 else "their folders"
    return (
        f"{listed(roots, 'and')} cannot be found, so this file is only partly checked; give {them} in 'virtual_paths'"
    )


DIALECT = Unreal()
