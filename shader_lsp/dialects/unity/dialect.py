"""How Unity compiles HLSL: with FXC, its own include paths, and keywords."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import PurePath

from shader_lsp.dialects.dialect import Dialect, Site
from shader_lsp.dialects.setup import Omitted, Setup
from shader_lsp.dialects.unity import codes as unity_codes
from shader_lsp.dialects.unity import macros
from shader_lsp.dialects.unity.absent_files import with_absence_note
from shader_lsp.dialects.unity.entry_points import pragma_diagnostics
from shader_lsp.dialects.unity.pragmas import ENTRY_STAGES, WITH_PRAGMAS, keywords_in, pragmas_in
from shader_lsp.dialects.unity.project import Project, project_of
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.detection import defines_function
from shader_lsp.semantics.model.options import Target
from shader_lsp.source import codes
from shader_lsp.source.problems import Diagnostic, Edit
from shader_lsp.source.source_map import ProgramFile
from shader_lsp.source.text import Location
from shader_lsp.syntax.preprocessing.hooks import HostPreprocessor

_PREPROCESSOR = HostPreprocessor(include_directives=(WITH_PRAGMAS,), entry_pragmas=tuple(ENTRY_STAGES.items()))
_CUSTOM_FUNCTION = re.compile(r"\bvoid\s+\w+_(?:float|half)\s*\(|SHADERGRAPH_PREVIEW")
_TEMPLATE = re.compile(r"^[ \t]*+\$(?:splice\(|include\(|features\.|\w++\.\w++:)", re.MULTILINE)
_TEMPLATE_NOTE = "this is a template that Shader Graph fills in, so it is not checked"
_CONDITION = re.compile(r"#[ \t]*(?:if|ifdef)\b")
_ALWAYS_INCLUDED = ("HLSLSupport", "UnityShaderVariables", "UnityShaderUtilities")
_CORE, _URP = "com.unity.render-pipelines.core", "com.unity.render-pipelines.universal"
# What a graph's pass includes before a custom function.
_GRAPH_INCLUDES = (
    (_CORE, "Color"),
    (_CORE, "Texture"),
    (_URP, "Core"),
    (_URP, "Lighting"),
    (_CORE, "TextureStack"),
    (_URP, "ShaderGraphFunctions"),
    ("com.unity.shadergraph", "Functions"),
)
_RENAMED = {
    "_Object2World": "unity_ObjectToWorld",
    "_World2Object": "unity_WorldToObject",
    "_World2Shadow": "unity_WorldToShadow",
    "_LightMatrix0": "unity_WorldToLight",
    "_CameraToWorld": "unity_CameraToWorld",
    "_WorldToCamera": "unity_WorldToCamera",
    "_Projector": "unity_Projector",
    "_ProjectorClip": "unity_ProjectorClip",
}


class Unity(Dialect):
    def setup(self, site: Site) -> Setup:
        project = project_of(site.path)
        paths = {f"Packages/{name}/": str(folder) for name, folder in project.packages.items()}
        paths |= {"Assets/": str(project.root / "Assets")} if project.root else {}
        setup = Setup(
            target=Target.D3D,
            defines=macros.editor_macros(project.version),
            include_dirs=tuple(str(each) for each in (project.root, project.built_in_includes) if each),
            # A slash at the start changes nothing.
            virtual_paths={**paths, **{f"/{start}": folder for start, folder in paths.items()}},
            switches={"hlsl_version": "fxc"},
            preprocessor=_PREPROCESSOR,
        )
        return setup if site.program else setup.overridden_by(_header_setup(site, project))

    def options(self, analysis: Analysis) -> Mapping[str, Iterable[str]]:
        return dict.fromkeys((*_keywords(analysis), *macros.PICKED_PLATFORMS), ("1",))

    def diagnostics(
        self, analysis: Analysis, found: list[Diagnostic], virtual_paths: Mapping[str, str]
    ) -> Iterator[Diagnostic]:
        is_program = isinstance(analysis.file, ProgramFile)
        if not is_program and "$" in analysis.file.text and _TEMPLATE.search(analysis.file.text):
            yield unity_codes.diagnostic(codes.NOT_CHECKED, Location(analysis.file, 0, 0), _TEMPLATE_NOTE)
            return
        # A keyword that is off can still be tested with `if`.
        is_asked = any(each.code == codes.UNDECLARED_NAME.name for each in found)
        keywords = set(_keywords(analysis) if is_asked else ())
        for each in with_absence_note(analysis, found, virtual_paths):
            if each.code != codes.UNDECLARED_NAME.name:
                yield each
            elif each.location.text not in keywords:
                yield _as_upgraded(each)
        if is_program:
            yield from pragma_diagnostics(analysis)


def _as_upgraded(undeclared: Diagnostic) -> Diagnostic:
    place = undeclared.location
    if (name := _RENAMED.get(place.text)) is None:
        return undeclared
    message = f"'{place.text}' is now '{name}'; Unity rewrites it when it imports the file"
    found = unity_codes.diagnostic(
        unity_codes.RENAMED_BUILT_IN, place, message, fix=Edit(f"Change to '{name}'", place, name)
    )
    return replace(found, included_at=undeclared.included_at)


def _keywords(analysis: Analysis) -> Iterator[str]:
    files = dict.fromkeys((analysis.unit.root, *(file for _, file in analysis.unit.includes if file)))
    return (word for each in files for word in keywords_in(pragmas_in(each.text)))


def _header_setup(site: Site, project: Project) -> Setup:
    """For a file that no program is known to include. It gets what its likely includer would have before it."""
    lines, file, is_custom = [], PurePath(site.path), _CUSTOM_FUNCTION.search(site.code)
    if is_custom and _URP in project.packages:
        names = (f"Packages/{package}/ShaderLibrary/{name}.hlsl" for package, name in _GRAPH_INCLUDES)
        lines = macros.includes(*(each for each in names if project.locate(each, project.packages[_URP])))
    elif file.suffix.lower() == ".cginc" and file.stem not in _ALWAYS_INCLUDED:
        lines = macros.cg_lines()
    own = macros.compiler_setup(pragmas_in(site.code), lines, version=project.version)
    omitted = Omitted.ANYTHING if _TEMPLATE.search(site.code) else Omitted.DECLARATIONS
    if not is_custom and _CONDITION.search(site.code):  # the includer's macros may decide what a struct has
        omitted |= Omitted.MEMBERS
    return own if defines_function(site.code, "main") else replace(own, omitted=omitted)


DIALECT = Unity()
