"""What WGSL's dialects share: how their code is told apart, and what Bevy and wgpu make of it."""

# This runs for every module of a project, where Path is slow.
# ruff: noqa: PTH112, PTH118, PTH119

import os
import re
from collections.abc import Iterable

from shader_lsp.dialects import cargo
from shader_lsp.dialects.project_files import ancestors, nearest, text_of
from shader_lsp.languages import detection_for

WESL_SYNTAX = re.compile(
    r"^[ \t]*import\s+(?:\w+\s*(?:::|;|as\b)|\{)|@(?:if|elif)\s*\(|\b(?:package|super)::\w", re.MULTILINE
)
DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*([a-z_]+)(.*)", re.MULTILINE)
_NAGA_OIL_SYNTAX = re.compile(rf"{DIRECTIVE.pattern}|#\{{\w+\}}", re.MULTILINE)
NAGA = {"wgsl_compiler": "naga"}

_BEVY = re.compile(r"bevy(?:_(?:internal|render|pbr|shader|sprite|sprite_render|core_pipeline))?")
_BEVY_PACKAGES = ("bevy_pbr", "bevy_render", "bevy_core_pipeline", "bevy_sprite", "bevy_sprite_render", "bevy_ui")
_NAGA_USERS = re.compile(rf"wgpu(?:_\w+)?|naga|naga_oil|{_BEVY.pattern}")
_NPM_WESL = re.compile(r'"wesl(?:-\w+)?"\s*:')
_PYTHON_MANIFESTS = ("pyproject.toml", "requirements.txt")
_PYTHON_WGPU = re.compile(r"""(?:^|["'])(wgpu|pygfx)[ \t]*(?:["'<>=~!\[;]|\r?$)""", re.MULTILINE)


def uses_bevy(folders: list[str]) -> bool:
    """`folders` are those of `cargo.manifest_folders`."""
    return bool(cargo.depends_on(folders, _BEVY)) or cargo.has_locked(folders, "bevy_render")


def naga_user(path: str) -> tuple[str, str] | None:
    """The folder of a project around the file that compiles with naga, and the dependency that shows it."""
    if folders := cargo.manifest_folders(path):
        name = cargo.depends_on(folders, _NAGA_USERS) or ("naga" if cargo.has_locked(folders, "naga") else None)
        return (folders[-1], name) if name else None
    folder = nearest(path, *_PYTHON_MANIFESTS, "package.json")
    texts = (text_of(os.path.join(folder, name)) for name in _PYTHON_MANIFESTS) if folder else ()
    found = next(filter(None, map(_PYTHON_WGPU.search, texts)), None)
    return (folder, found[1]) if folder and found else None


def is_wesl(path: str, code: str) -> bool:
    """A file of plain WGSL is WESL too, where a `wesl.toml` governs it."""
    if path.lower().endswith(".wesl") or _has_wesl(code):
        return True
    return "#" not in code and (nearest(path, "wesl.toml") is not None or ("::" in code and _links_wesl(path)))


def _links_wesl(path: str) -> bool:
    folder = nearest(path, "package.json")
    is_in_npm = folder and _NPM_WESL.search(text_of(os.path.join(folder, "package.json")))
    return bool(is_in_npm or cargo.depends_on(cargo.manifest_folders(path), re.compile("wesl")))


def _has_wesl(code: str) -> bool:
    is_possible = "::" in code or "@if" in code or "import" in code
    return is_possible and WESL_SYNTAX.search(code) is not None and not DIRECTIVE.search(code)


def assets_folder(path: str, folders: list[str]) -> str | None:
    """The one that Bevy loads the file from, or else the one of its crate or workspace."""
    around = (each for each in ancestors(path) if os.path.basename(each) == "assets")
    beside = (os.path.join(each, "assets") for each in folders)
    top = folders[-1] if folders else ""
    return next((each for each in (*around, *beside) if each.startswith(top) and os.path.isdir(each)), None)


def absent_crates(crates: cargo.Crates, *, is_bevy: bool) -> dict[str, str]:
    """With the reason. A manifest names only `bevy`, while its shaders go by the names of its parts."""
    has_bevy = any(each.name == "bevy_render" for each in crates.found)
    parts: Iterable[str] = _BEVY_PACKAGES if is_bevy and not has_bevy else ()
    return dict.fromkeys((*crates.absent, *parts), cargo.NOT_FETCHED)


def is_plain(code: str) -> bool:
    """Whether it is neither a template nor in the dialect of a preprocessor."""
    detection = detection_for("wgsl")
    return not (detection.has_holes(code) or any(pattern.search(code) for pattern in detection.dialects.values()))


def is_for_naga_oil(path: str, code: str) -> str | None:
    """The reason, if it is. Other preprocessors have `#import` and `#ifdef` too."""
    directives = DIRECTIVE.findall(code) if "#" in code else []
    for name, rest in directives:
        if name == "define_import_path" or (name == "import" and "::" in rest):
            return f"the code has '#{name}'"
    folders, names = cargo.manifest_folders(path), {name for name, _ in directives}
    if "include" in names or is_wesl(path, code) or not is_plain(_NAGA_OIL_SYNTAX.sub("", code)):
        return None
    if uses_bevy(folders) or cargo.depends_on(folders, re.compile("naga_oil")):
        return f"the project depends on {'Bevy' if uses_bevy(folders) else 'naga_oil'}"
    return None
