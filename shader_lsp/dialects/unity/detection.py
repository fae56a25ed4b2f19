"""Recognises Unity's shaders: by their names, by what they include, or by the project around them."""

import os
import re
from pathlib import Path, PurePath

from shader_lsp.dialects.dialect import Detected, Detector
from shader_lsp.dialects.programs import Cutter
from shader_lsp.dialects.unity import codes as unity_codes
from shader_lsp.dialects.unity.project import text_of

_SHADERLAB = re.compile(r'^[ \t\ufeff]*+(?:(?i:Shader)\s*+"|(?:CG|HLSL)(?:PROGRAM|INCLUDE)[ \t]*+$)', re.MULTILINE)
_KERNEL = re.compile(r"#[ \t]*pragma[ \t]+kernel\b")
_SIGN = re.compile(
    r'#[ \t]*(?:include[ \t]*"(?:Packages/com\.[\w.-]+/|[^"\n]{0,200}\.cginc")|include_with_pragmas'
    r"|pragma[ \t]+(?:kernel|multi_compile|shader_feature))|SHADERGRAPH_PREVIEW"
)
# Unity imports only these, and keeps a `.meta` file beside each.
_ASSET_FOLDERS = frozenset(("Assets", "Packages", "PackageCache"))


def _project_sign(path: str) -> str | None:
    file = PurePath(path)
    if os.path.lexists(f"{path}.meta") and "fileFormatVersion:" in text_of(Path(f"{path}.meta")):
        return f"{file.name}.meta"
    for folder in file.parents:
        root = folder.parents[1] if folder.name == "PackageCache" and len(folder.parents) > 1 else folder.parent
        if folder.name in _ASSET_FOLDERS and os.path.lexists(root / "ProjectSettings" / "ProjectVersion.txt"):
            return "ProjectVersion.txt"
    return None


class UnityDetector(Detector):
    language = "hlsl"
    codes = unity_codes.ALL

    def detect(self, path: str, code: str) -> Detected | None:
        suffix = PurePath(path).suffix.lower()
        if suffix == ".cginc":
            reason = "the file's name says so"
        elif suffix != ".fx" and (sign := _project_sign(path)):
            reason = f"'{sign}' shows that it belongs to a Unity project"
        elif found := _SIGN.search(code):
            reason = f"the code has '{found[0]}'"
        else:
            return None
        return Detected(str(PurePath(path).parent), reason)

    def cutter(self, path: str, code: str) -> Cutter | None:
        suffix = PurePath(path).suffix.lower()
        # A new file in a project is ShaderLab before anything has been typed in it.
        if _SHADERLAB.search(code) or (suffix == ".shader" and _project_sign(path)):
            from shader_lsp.dialects.unity.shaderlab.container import shaderlab_cutter

            return shaderlab_cutter(path, code)
        if suffix == ".compute" and (_KERNEL.search(code) or _project_sign(path)):
            from shader_lsp.dialects.unity.compute import compute_cutter

            return compute_cutter(path, code)
        return None


DETECTOR = UnityDetector()
