"""The command line with which DXC compiles HLSL for the `compiler` view."""

from shader_lsp.languages.hlsl.version import version_of
from shader_lsp.semantics.language import ExternalCompiler
from shader_lsp.semantics.model.options import Options, Stage

_PROFILES = {
    Stage.VERTEX: "vs",
    Stage.TESS_CONTROL: "hs",
    Stage.TESS_EVALUATION: "ds",
    Stage.GEOMETRY: "gs",
    Stage.FRAGMENT: "ps",
    Stage.COMPUTE: "cs",
    Stage.TASK: "as",
    Stage.MESH: "ms",
}


def _arguments(options: Options, entry: str | None, code: str) -> list[list[str]]:
    profile = _PROFILES.get(options.stage, "lib") if options.stage and entry else "lib"
    model = str(options.switch("shader_model") or "6.6").replace(".", "_")
    arguments = ["-spirv", "-fspv-target-env=vulkan1.3", "-fspv-debug=line", "-T", f"{profile}_{model}"]
    arguments += [
        "-HV",
        str(version_of(options).year),
        *(["-E", entry] if entry and profile != "lib" else []),
    ]
    layout = options.switch("vulkan_layout")
    flags = {
        "-enable-16bit-types": options.switch("enable_16bit_types"),
        "-Zpr": options.switch("matrix_order") == "row",
        f"-fvk-use-{layout}-layout": layout in ("dx", "gl", "scalar"),
    }
    return [arguments + [flag for flag, is_set in flags.items() if is_set]]


DXC = ExternalCompiler(("dxc",), _arguments)
