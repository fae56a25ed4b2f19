"""Generated shaders of any size: a header, a macro, a struct that a tenth of the functions use, and an entry point."""

from pathlib import Path
from string import Template
from typing import NamedTuple


class Dialect(NamedTuple):
    suffix: str
    top: str
    function: str
    shade: str  # the line of a function that uses the struct, the macro and the header
    entry: str


_C_FUNCTION = """
float shade$n($vec3 normal, float depth) {
    $vec3 toward = normalize($vec3(depth, $n.0, 1.0) - normal);
    float facing = max(dot(normal, toward), 0.0);
    for (int i = 0; i < 4; i++) {
        facing += pow(facing, float(i)) * toward.y;
    }
    if (facing > 0.5) { facing = clamp(facing, 0.0, depth); }
    $more
    return facing;
}
"""
_C_TOP = '#include "common.h"\n#define GAIN 2.0\nstruct Light { $vec3 tint; float reach; };\n'
_C_SHADE = "Light light; light.reach = GAIN; facing *= falloff(light.reach);"
DIALECTS = {
    "GLSL": Dialect(
        ".frag",
        "#version 450\n#extension GL_GOOGLE_include_directive : enable\n" + _C_TOP.replace("$vec3", "vec3"),
        _C_FUNCTION.replace("$vec3", "vec3"),
        _C_SHADE,
        "layout(location = 0) out float color;\nvoid main() { color = shade0(vec3(1.0), 2.0); }\n",
    ),
    "HLSL": Dialect(
        ".hlsl",
        _C_TOP.replace("$vec3", "float3"),
        _C_FUNCTION.replace("$vec3", "float3"),
        _C_SHADE,
        "float main() : SV_Target { return shade0(float3(1, 1, 1), 2.0); }\n",
    ),
    "WGSL": Dialect(
        ".wgsl",
        "struct Light { tint: vec3f, reach: f32 }\n",
        """
fn shade$n(normal: vec3f, depth: f32) -> f32 {
    let toward = normalize(vec3f(depth, $n.0, 1.0) - normal);
    var facing = max(dot(normal, toward), 0.0);
    for (var i = 0; i < 4; i++) {
        facing += pow(facing, f32(i)) * toward.y;
    }
    if facing > 0.5 { facing = clamp(facing, 0.0, depth); }
    $more
    return facing;
}
""",
        "var light: Light; facing *= light.reach;",
        "@fragment fn main() -> @location(0) f32 { return shade0(vec3f(1), 2); }\n",
    ),
}
HEADER = "float falloff(float reach) {\n    return 1.0 / (1.0 + reach * reach);\n}\n"


def generated(dialect: Dialect, functions: int, statements: int = 1) -> str:
    """Each function has eleven lines, and `statements` - 1 more."""
    template, plain = Template(dialect.function), "\n    ".join(["facing += toward.x * depth;"] * statements)
    bodies = (template.substitute(n=n, more=dialect.shade if n % 10 == 9 else plain) for n in range(functions))
    return dialect.top + "".join(bodies) + dialect.entry


def write_shader(folder: Path, name: str, dialect: Dialect, functions: int, statements: int = 1) -> Path:
    """With its header beside it."""
    folder.mkdir(exist_ok=True)
    (folder / "common.h").write_text(HEADER)
    path = folder / f"{name}{dialect.suffix}"
    path.write_text(generated(dialect, functions, statements))
    return path


def lines_with(path: Path, text: str) -> list[int]:
    return [number for number, line in enumerate(path.read_text().split("\n")) if text in line]
