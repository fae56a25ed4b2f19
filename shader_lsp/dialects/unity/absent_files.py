"""Turns the includes that are missing because Unity or a package is not installed into one note."""

import re
from collections.abc import Mapping

from shader_lsp.dialects.unity import codes as unity_codes
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.source import codes
from shader_lsp.source.phrases import listed
from shader_lsp.source.problems import Diagnostic
from shader_lsp.source.text import Location

_BUILT_IN = re.compile(
    r"(?:AutoLight|HLSLSupport|Lighting|Tessellation|TextCore\w+|SpeedTree\w+|Terrain(?:Engine|Preview|Splatmap\w+|Tool)"
    r"|Unity[A-Z]\w+|EditorUIE|GraniteShaderLib\w*)\.cginc|UnityRayQuery\.hlsl",
    re.IGNORECASE,
)
_PACKAGE = re.compile(r"/?Packages/([\w-]+(?:\.[\w-]+)+)/.*")
_EDITOR = ""  # in place of a package's name


def with_absence_note(
    analysis: Analysis, found: list[Diagnostic], virtual_paths: Mapping[str, str]
) -> list[Diagnostic]:
    """A file that is missing from a package that is there is still an error."""
    if not any(each.code == codes.MISSING_INCLUDE.name for each in found):
        return found
    includes = analysis.unit.includes
    has_editor = any(file and request.name == "HLSLSupport.cginc" for request, file in includes)
    absent: dict[str, None] = {}
    kept: list[Diagnostic] = []
    first: Diagnostic | None = None
    for each in found:
        name = each.location.text[1:-1].replace("\\", "/") if each.code == codes.MISSING_INCLUDE.name else ""
        if (package := _PACKAGE.fullmatch(name)) and not _is_mapped(name.lstrip("/"), virtual_paths):
            absent[package[1]] = None
        elif _BUILT_IN.fullmatch(name) and not has_editor:
            absent[_EDITOR] = None
        else:
            kept.append(each)
            continue
        first = first or each
    if first is None:
        return found
    place = first.included_at or first.location
    place = place if place.end > place.start else Location(place.file, 0, min(len(place.file.text), 1))
    return [unity_codes.diagnostic(unity_codes.ABSENT_UNITY_FILES, place, _message(list(absent))), *kept]


def _is_mapped(name: str, virtual_paths: Mapping[str, str]) -> bool:
    return any(each.count("/") > 1 and name.startswith(each.lstrip("/")) for each in virtual_paths)


def _message(absent: list[str]) -> str:
    packages = [f"'{each}'" for each in absent if each != _EDITOR]
    things = [f"the package{'s' * (len(packages) > 1)} {listed(packages, 'and')}"] if packages else []
    mends = ["open the project in Unity once, which fills Library/PackageCache"] if packages else []
    if _EDITOR in absent:
        things.append("Unity's built-in includes")
        mends.append("install the project's Unity editor with the Hub, or add its CGIncludes folder to 'include_dirs'")
    return f"{' and '.join(things)} could not be found, so this file is only partly checked; {', and '.join(mends)}"
