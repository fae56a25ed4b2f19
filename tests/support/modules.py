"""Small projects of WGSL modules, with a Bevy of our own making."""

import re

from tests.support.snippets import tidy

_MARKER = re.compile(r"//! ([\w -]+)")

WESL = {
    "wesl.toml": 'edition = "2026_pre"\n',
    "shaders/lights/sun.wesl": """
        import super::super::util::twice;

        /// A light far away.
        struct Sun {
            direction: vec3f,
            power: f32,
            @if(SHADOWS) bias: f32,
        }

        /// How much of it falls on a surface.
        fn shine(sun: Sun, normal: vec3f) -> f32 {
            return twice(dot(sun.direction, normal)) * sun.power;
        }
    """,
    "shaders/util.wgsl": """
        const SCALE = 2.0;

        fn twice(x: f32) -> f32 {
            return x * SCALE;
        }

        fn spare() {}
    """,
    "shaders/main.wesl": """
        import package::lights::sun::{Sun, shine as lit};
        import package::util;

        @group(0) @binding(0) var<uniform> sun: Sun;

        @fragment
        fn main(@location(0) normal: vec3f) -> @location(0) vec4f {
            var light = lit(sun, normal);
            @if(SHADOWS)
            light -= sun.bias;
            @elif(FOG) {
                let fog = vec2f(0.5);
                light *= fog.x;
            }
            @else
            light = package::util::twice(light);
            return vec4f(util::twice(light));
        }
    """,
}

CRATES = "cargo/registry/src/index-1"
OIL = {
    "game/Cargo.toml": '[package]\nname = "game"\n[dependencies]\nbevy = "0.19"\n',
    "game/Cargo.lock": "".join(
        f'[[package]]\nname = "{name}"\nversion = "0.19.1"\nsource = "registry+index"\n'
        for name in ("bevy_pbr", "bevy_render")
    ),
    **{
        f"{CRATES}/{name}-{version}/{file}": text
        for name, version in (("bevy_pbr", "0.18.0"), ("bevy_pbr", "0.19.1"), ("bevy_render", "0.19.1"))
        for file, text in ((".cargo-ok", ""), ("Cargo.toml", f'[package]\nname = "{name}"\n'))
    },
    f"{CRATES}/bevy_pbr-0.18.0/src/io.wgsl": "#define_import_path bevy_pbr::io\nstruct Older { at: f32 }\n",
    f"{CRATES}/bevy_pbr-0.19.1/src/render/io.wgsl": """
        #define_import_path bevy_pbr::io

        struct Surface {
            @builtin(position) position: vec4f,
        #ifdef VERTEX_UVS
            @location(0) uv: vec2f,
        #endif
        #ifdef VERTEX_COLORS
            @location(1) color: vec4f,
        #endif
        }
    """,
    f"{CRATES}/bevy_render-0.19.1/src/maths.wgsl": "#define_import_path bevy_render::maths\nconst TAU = 6.28;\n",
    "game/assets/shaders/waves.wgsl": """
        #import bevy_render::maths::TAU

        struct Waves {
            height: f32,
            wind: vec3f,
        }

        fn wave(x: f32) -> f32 {
            return sin(x * TAU);
        }
    """,
    "game/assets/shaders/main.wgsl": """
        #import bevy_pbr::io::Surface
        #import "shaders/waves.wgsl"::{
            Waves,
            wave,
        }

        @group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> waves: Waves;

        @fragment
        fn fragment(in: Surface) -> @location(0) vec4f {
            var color = vec4f(wave(in.uv.x) * waves.height);
        #ifdef VERTEX_COLORS
            let tint = in.color;
            color *= tint;
        #else if QUALITY >= 2
            color.a = 1.0;
        #endif
            return color;
        }
    """,
}
WESL_MAIN, OIL_MAIN = "shaders/main.wesl", "game/assets/shaders/main.wgsl"


def check_marked(folder, name, text, files=(), *arguments):
    """The file has just the diagnostics that `//! code` comments name, on their lines. Gives them."""
    folder.write({**dict(files), name: text})
    lines = enumerate(tidy(text).split("\n"), 1)
    wanted = [(number, code) for number, line in lines for each in _MARKER.findall(line) for code in each.split()]
    found = folder.check(name, *arguments)
    assert [(each["line"], each["code"]) for each in found] == wanted, [each["message"] for each in found]
    return found
