"""Turns the includes that are missing because Unity or a package is not installed into one note."""

import re
from collections.abc import Mapping

from shader_lsp.dialects.unity import codes as unity_codes
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.source import codes
from shader_lsp.source.phrases import listed
from shader_lsp.source.problems import Diagnostic
from shader_lsp.source.text import Location
from shader_lsp.syntax.preprocessing.preprocessor import LACKS_CONTEXT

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
    """A header gets the note for what its includer lacks too. A file that a present package lacks is still an error."""
    if not LACKS_CONTEXT.read(analysis.unit.final_state):
        return found
    includes = analysis.unit.includes
    has_editor = any(file and request.name == "HLSLSupport.cginc" for request, file in includes)
    missing = (request.name for request, file in includes if file is None)
    owners = {name: _owner(name, virtual_paths, has_editor=has_editor) for name in missing}
    if not (absent := list(dict.fromkeys(each for each in owners.values() if each is not None))):
        return found
    errors = (each for each in found if each.code == codes.MISSING_INCLUDE.name)
    explained = [each for each in errors if owners.get(each.location.text[1:-1]) is not None]
    place = explained[0].included_at or explained[0].location if explained else Location(analysis.file, 0, 0)
    place = place if place.end > place.start else Location(place.file, 0, min(len(place.file.text), 1))
    # The other notes would only say again that the file is partly checked.
    kept = (each for each in found if each not in explained and each.code != codes.NOT_CHECKED.name)
    return [unity_codes.diagnostic(unity_codes.ABSENT_UNITY_FILES, place, _message(absent)), *kept]


def _owner(name: str, virtual_paths: Mapping[str, str], *, has_editor: bool) -> str | None:
    """The package or the editor whose absence explains why the file is missing."""
    name = name.replace("\\", "/")
    if (package := _PACKAGE.fullmatch(name)) and not _is_mapped(name.lstrip("/"), virtual_paths):
        return package[1]
    return _EDITOR if _BUILT_IN.fullmatch(name) and not has_editor else None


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
