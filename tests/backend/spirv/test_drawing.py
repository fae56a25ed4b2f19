"""Vertex and fragment shaders draw on lavapipe. Each stage is compiled apart, through the command line.

The pixels that they should give are worked out here, by the rules of the source's own API.
"""

from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

import pytest

from shader_lsp.cli.main import main
from tests.backend.spirv.modules import validate
from tests.support.snippets import tidy

SIZE = 8
BLANK = [-1] * 4
COVER = [(-1, -1, 0.5, 1), (3, -1, 0.5, 1), (-1, 3, 0.5, 1)]  # counterclockwise where y points up
NUMBERS = list(range(20))
TEXELS = [10 * texel + channel for texel in range(4) for channel in range(4)]

# In each frame, `p` is the vertex's position and `vertex` and `instance` its indices. The fragment stage has what
# the vertex stage passes on, `coord` and `front`, and sets `first`, `second` and `depth`.
GLSL_VERTEX = """#version 450
    {0}in vec4 p;
    {1}out vec2 smoothed; {2}noperspective out vec2 linear; {3}flat out ivec2 ids; {4}out mat3x2 turn;
    layout(std140, binding = 0) uniform Scene {{ vec4 tint; mat4 transform; }};
    void main() {{
        gl_Position = p; smoothed = p.xy; linear = p.xy / p.w; ids = ivec2({vertex}, {instance});
        turn = mat3x2(1, 2, 3, 4, 5, 6) * tint.z;
    }}
"""
GLSL_FRAGMENT = """#version 450
    {4}in mat3x2 turn; {3}flat in ivec2 ids; {2}noperspective in vec2 linear; {1}in vec2 smoothed;
    layout(std140, binding = 0) uniform Scene {{ vec4 tint; mat4 transform; }};
    layout(binding = {unit}) uniform sampler2D picture;
    layout(location = 1) out vec4 second; layout(location = 0) out vec4 first;
    #define depth gl_FragDepth
    #define read(at) texture(picture, at)
    #define times(m, v) (m * v)
    void main() {{ vec4 coord = gl_FragCoord; bool front = gl_FrontFacing; second = vec4(0); BODY }}
"""
HLSL = """
    cbuffer Scene : register(b0) { float4 tint; float4x4 transform; };
    Texture2D picture : register(tTEXTURE); SamplerState nearest : register(sSAMPLER);
    struct Passed {
        float4 coord : SV_Position; float2 smoothed : A; noperspective float2 straight : B; int2 ids : C;
        float2x3 turn : D;
    };
    Passed place(float4 p : POSITION, uint vertex : SV_VertexID, uint instance : SV_InstanceID) {
        Passed passed = { p, p.xy, p.xy / p.w, vertex, instance, float2x3(1, 3, 5, 2, 4, 6) * tint.z };
        return passed;
    }
    #define vec2 float2
    #define vec3 float3
    #define vec4 float4
    #define linear passed.straight
    #define read(at) picture.Sample(nearest, at)
    #define times mul
    #define dFdy ddy
    float4 shade(Passed passed, bool front : SV_IsFrontFace, out float4 second : SV_Target1 DEPTH) : SV_Target0 {
        float4 coord = passed.coord, first; float2 smoothed = passed.smoothed; int2 ids = passed.ids;
        float2x3 turn = passed.turn; second = 0; BODY return first;
    }
"""
WGSL = """
    struct Scene { tint: vec4f, transform: mat4x4f }
    @group(0) @binding(0) var<uniform> scene: Scene;
    @group(0) @binding(1) var picture: texture_2d<f32>;
    @group(0) @binding(2) var nearest: sampler;
    struct Passed {
        @builtin(position) coord: vec4f, @location(1) smoothed: vec2f, @location(0) @interpolate(linear) linear: vec2f,
        @location(2) @interpolate(flat) ids: vec2i, @location(3) a: vec2f, @location(4) b: vec2f, @location(5) c: vec2f,
    }
    struct Shaded { @location(1) second: vec4f, @location(0) first: vec4f, @builtin(frag_depth) depth: f32 }
    @vertex fn place(
        @location(0) p: vec4f, @builtin(vertex_index) v: u32, @builtin(instance_index) i: u32
    ) -> Passed {
        let turn = mat3x2f(1, 2, 3, 4, 5, 6) * scene.tint.z;
        return Passed(p, p.xy, p.xy / p.w, vec2i(vec2(v, i)), turn[0], turn[1], turn[2]);
    }
    fn read(at: vec2f) -> vec4f { return textureSample(picture, nearest, at); }
    @fragment fn shade(passed: Passed, @builtin(front_facing) front: bool) -> Shaded {
        let coord = passed.coord; let smoothed = passed.smoothed; let linear = passed.linear; let ids = passed.ids;
        let turn = mat3x2(passed.a, passed.b, passed.c); let tint = scene.tint; let transform = scene.transform;
        var first: vec4f; var second: vec4f; var depth = coord.z;
        BODY
        return Shaded(second, first, depth);
    }
"""


@dataclass(frozen=True)
class Language:
    target: str
    files: dict
    resources: dict
    is_flipped: bool = False  # the host's viewport: Direct3D and WebGPU put y = 1 in row 0
    is_clockwise: bool = True  # the front face that Vulkan must be told, for COVER to be one


def glsl(target, places, resources, **words):
    files = {"a.vert": GLSL_VERTEX.format(*places, **words), "a.frag": GLSL_FRAGMENT.format(*places, **words)}
    return Language(target, files, {0: ("uniform", NUMBERS), resources: ("combined", TEXELS)})


def apart(target, files, texture=1, sampler=2):
    resources = {0: ("uniform", NUMBERS), texture: ("texture", TEXELS), sampler: ("sampler", ())}
    return Language(target, files, resources, is_flipped=True, is_clockwise=False)


LOCATIONS = [f"layout(location = {each}) " for each in (0, 5, 0, 1, 2)]
LANGUAGES = {
    "vulkan": glsl("vulkan", LOCATIONS, 1, vertex="gl_VertexIndex", instance="gl_InstanceIndex", unit=1),
    "opengl": glsl("opengl", [""] * 5, 100, vertex="gl_VertexID", instance="gl_InstanceID", unit=0),
    "dxc": apart("vulkan", {"a.hlsl": HLSL.replace("TEXTURE", "1").replace("SAMPLER", "2")}),
    "d3d": apart("d3d", {"a.hlsl": HLSL.replace("TEXTURE", "0").replace("SAMPLER", "0")}, 100, 200),
    "wgsl": apart("webgpu", {"a.wgsl": WGSL}),
}
OPENGL = LANGUAGES["opengl"]
in_every_language = pytest.mark.parametrize("language", LANGUAGES.values(), ids=LANGUAGES)


@pytest.fixture
def draw(lavapipe, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def drawn(language, body="", vertices=COVER, counts=(3, 1, 0, 0), overrides=None, are_points=False):
        if "a.wgsl" in language.files:
            body = body.replace("dFdy", "dpdy").replace("float(", "f32(").replace("times(turn, ", "(turn * ")
            body = body.replace("times(transform, ", "(transform * ")
        for name, text in language.files.items():
            depth = ", out float depth : SV_Depth" * ("depth" in body)
            Path(name).write_text(tidy(text).replace("BODY", body).replace(" DEPTH", depth))
        stages = {name[-4:]: compiled(language, name) for name in language.files if not name.endswith("sl")} or {
            stage: compiled(language, *language.files, "--entry", entry, "--stage", stage)
            for stage, entry in (("vert", "place"), ("frag", "shade"))
        }
        scene = {
            "stages": stages,
            "resources": language.resources,
            "vertices": [number for vertex in vertices for number in vertex],
            "counts": counts,
            "overrides": overrides or {},
            "is_flipped": language.is_flipped,
            "is_clockwise": language.is_clockwise,
            "are_points": are_points,
        }
        return lavapipe.draw(scene)

    return drawn


def compiled(language, name, *options):
    assert main(["spirv", name, *options, "--target", language.target, "-o", "out.spv"]) == 0
    validate(module := Path("out.spv").read_bytes())
    return module, options[1] if options else "main"


def picture(pixel):
    """`pixel` takes the centre of one, in the rows of memory."""
    centres = product([each + 0.5 for each in range(SIZE)], repeat=2)
    return pytest.approx([number for y, x in centres for number in pixel(x, y)], abs=1e-3)


def in_clip_space(language, x, y):
    return 2 * x / SIZE - 1, (2 * y / SIZE - 1) * (-1 if language.is_flipped else 1)


@in_every_language
def test_interpolation(draw, language):
    def pixel(x, y):
        u, v = in_clip_space(language, x, y)
        return u * w(u, v), v * w(u, v), u, v

    def w(u, v):
        return 1 / (1 + u / 4 + v / 2)

    corners = [(-1, -1), (1, -1), (-1, 1), (1, -1), (1, 1), (-1, 1)]  # none is clipped, which lavapipe does badly
    vertices = [(u * w(u, v), v * w(u, v), 0, w(u, v)) for u, v in corners]

    assert draw(language, "first = vec4(smoothed, linear);", vertices, (6, 1, 0, 0))[0] == picture(pixel)


@in_every_language
def test_flat_vertex_and_instance_indices(draw, language):
    """The second of two instances is drawn last. Some APIs count from the draw's first vertex or instance."""
    body = "first = vec4(float(ids.x), float(ids.y), 0, 0);"
    first, _, _ = draw(language, body, [(0, 0, 0, 1)] * 3 + COVER, counts=(3, 2, 3, 10))
    expected = {"opengl": (3, 1), "d3d": (0, 1)}.get(language.target, (3, 11))
    assert first == picture(lambda x, y: (*expected, 0, 0))


@in_every_language
def test_the_fragment_s_position(draw, language):
    first, second, depth = draw(
        language,
        "first = coord; second = vec4(dFdy(coord.y), 0, 0, 0);",
        [(2 * x, 2 * y, 1, 2) for x, y, _, _ in COVER],
    )
    z, w = {"opengl": (0.75, 0.5), "d3d": (0.5, 2)}.get(language.target, (0.5, 0.5))
    assert first == picture(lambda x, y: (x, y, z, w))
    assert second == picture(lambda x, y: (1, 0, 0, 0))
    assert depth == picture(lambda x, y: [z])


@in_every_language
@pytest.mark.parametrize(("vertices", "expected"), [(COVER, 1), (COVER[::-1], 0)])
def test_front_facing(draw, language, vertices, expected):
    first, _, _ = draw(language, "first = vec4(float(front), 0, 0, 0);", vertices)
    assert first == picture(lambda x, y: (expected, 0, 0, 0))


@in_every_language
def test_discard_depth_and_two_outputs(draw, language):
    body = (
        "if (coord.x > coord.y) { discard; } first = vec4(1, 2, 3, 4); second = vec4(5, 6, 7, 8); depth = coord.x / 8;"
    )
    first, second, depth = draw(language, body)
    assert first == picture(lambda x, y: BLANK if x > y else (1, 2, 3, 4))
    assert second == picture(lambda x, y: BLANK if x > y else (5, 6, 7, 8))
    assert depth == picture(lambda x, y: [1 if x > y else x / 8])


@in_every_language
def test_matrices_between_stages_and_in_uniforms(draw, language):
    body = "first = vec4(times(turn, vec3(1, 10, 100)), tint.yw); second = times(transform, vec4(1, 0, 10, 0));"
    first, second, _ = draw(language, body)
    assert first == picture(lambda x, y: (2 * 531, 2 * 642, 1, 3))
    assert second == picture(lambda x, y: (124, 135, 146, 157))


@in_every_language
def test_a_sampled_texture(draw, language):
    first, _, _ = draw(language, "first = read(coord.xy / 8) + tint;")
    assert first == picture(lambda x, y: [10 * (x // 4 + 2 * (y // 4)) + 2 * channel for channel in range(4)])


def test_wgsl_keeps_texels_inside(draw):
    wgsl = LANGUAGES["wgsl"]
    source = f"{WGSL}@group(0) @binding(3) var canvas: texture_storage_2d<r32float, write>;"
    language = replace(wgsl, files={"a.wgsl": source}, resources={**wgsl.resources, 3: ("image", TEXELS)})
    body = "first = textureLoad(picture, vec2i(coord.xy), i32(coord.x)); textureStore(canvas, vec2(-1, 9), first);"
    first, _, _ = draw(language, body)
    assert first == picture(lambda x, y: [10 * ((x > 1) + 2 * (y > 1)) + channel for channel in range(4)])


def with_fragment(old, new):
    assert old in OPENGL.files["a.frag"]
    return replace(OPENGL, files={**OPENGL.files, "a.frag": OPENGL.files["a.frag"].replace(old, new)})


@pytest.mark.parametrize("is_flipped", [False, True])
@pytest.mark.parametrize("words", ["", "origin_upper_left", "pixel_center_integer"])
def test_opengl_s_window_through_either_viewport(draw, is_flipped, words):
    redeclared = f"layout({words}) in vec4 gl_FragCoord;" * bool(words)
    language = replace(with_fragment("void main", f"{redeclared} void main"), is_flipped=is_flipped)
    height = {0: -SIZE if is_flipped else SIZE} if is_flipped or "origin" in words else {}
    first, _, _ = draw(language, "first = vec4(coord.xy, linear.y, dFdy(linear.y));", overrides=height)

    def pixel(x, row):
        up = in_clip_space(language, x, row)[1]
        y, shift = ((-up if "origin" in words else up) + 1) * SIZE / 2, 0.5 * ("integer" in words)
        return x - shift, y - shift, up, 2 / SIZE

    assert first == picture(pixel)


def test_opengl_s_points_start_at_the_top(draw):
    vertex = OPENGL.files["a.vert"].replace("gl_Position = p;", "gl_Position = p; gl_PointSize = 8.0;")
    language = replace(OPENGL, files={**OPENGL.files, "a.vert": vertex})
    first, _, _ = draw(language, "first = vec4(gl_PointCoord, 0, 0);", [(0, 0, 0, 1)], (1, 1, 0, 0), are_points=True)
    assert first == picture(lambda x, y: (x / SIZE, 1 - y / SIZE, 0, 0))


def test_opengl_s_stages_meet_by_name_and_keep_their_own_uniforms(draw):
    """The geometry stage sees the depth that was written, which Vulkan would have clipped."""
    files = {
        "a.vert": """#version 150
            in vec4 p; out float unread, zebra, apple; uniform float gain;
            void main() { gl_Position = vec4(p.xy, -0.5, 1); unread = 9.0; zebra = gain; apple = 2.0; }
        """,
        "a.geom": """#version 150
            layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
            in float zebra[], apple[]; out Data { vec3 seen; }; out float Alone;
            void main() {
                for (int i = 0; i < 3; i++) {
                    gl_Position = gl_in[i].gl_Position; seen = vec3(zebra[i], apple[i], gl_Position.z); EmitVertex();
                }
            }
        """,
        "a.frag": """#version 150
            in Data { vec3 seen; } data; out vec4 color; uniform float alpha;
            void main() { color = vec4(data.seen, alpha); }
        """,
    }
    resources = {400: ("uniform", [7]), 800: ("uniform", [8])}
    first, _, depth = draw(replace(OPENGL, files=files, resources=resources))
    assert first == picture(lambda x, y: (7, 2, -0.5, 8))
    assert depth == picture(lambda x, y: [0.25])


def test_opengl_s_kinds_of_resource_share_a_binding(draw):
    language = with_fragment("void main", "layout(binding = 0) readonly buffer B { float v[]; }; void main")
    language = replace(language, resources={**OPENGL.resources, 200: ("storage", [50, 51, 52, 53, 54])})
    first, _, _ = draw(language, "first = vec4(tint.w, read(vec2(0.75)).x, v[1], v.length());")
    assert first == picture(lambda x, y: (3, 30, 51, 5))


def test_old_opengl_s_own_varyings(draw):
    files = {
        "a.vert": """#version 120
            void main() {
                gl_Position = gl_Vertex; gl_TexCoord[2] = vec4(2); gl_TexCoord[1] = vec4(1); gl_FrontColor = vec4(0.5);
            }
        """,
        "a.frag": "#version 120\nvoid main() { gl_FragColor = gl_TexCoord[1] + gl_Color; }",
    }
    assert draw(replace(OPENGL, files=files))[0] == picture(lambda x, y: [1.5] * 4)
