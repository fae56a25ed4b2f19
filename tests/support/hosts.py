"""Host code with shaders in it. `FAULT` in a line's comment marks the lines that must have an error."""

import json

from shader_lsp.source.text import SourceFile
from shader_lsp.workspace.embedding import HostCutter
from shader_lsp.workspace.embedding.hosts import host_of
from tests.support.snippets import tidy

SAMPLES = {
    "app.tsx": """
        const tick = /[`'"]/g, LAMPS = 4;
        const common = /* glsl */ `
          float half_of(float x) { return x * 0.5; }
        `;
        export const View = () => <p>Don't stop, <b>it's</b> {[{ a: 1 }].map((x) => `${{ x }.x}`)}</p>;
        const fs = `#version 300 es
          precision mediump float;
          uniform float power[${LAMPS}];
          out vec4 colour;
          ${common}
          void main() {
            colour = vec4(half_of(power[3]), power[4], 0, 1); // FAULT
          }`;
        const vs = ['#version 300 es', 'in vec4 p;',
          'void main() { gl_Position = p.xy; }', // FAULT
        ].join('\\n');
    """,
    "page.html": """
        <!-- <script type="x-shader/x-vertex">void main() { gl_Position = gone; }</script> -->
        <p>It's a page</p>
        <script id="fs" type="x-shader/x-fragment">
          #version 300 es
          precision mediump float;
          out vec4 colour;
          void main() { colour = color; } // FAULT
        </script>
        <script type="module">
          const size = [8, 8];
          device.createShaderModule({ code: `
            @compute @workgroup_size(${size}) fn run() {
              let n: u32 = 1.5; // FAULT
            }` });
        </script>
    """,
    "demo.py": """
        WIDTH = 3
        program = context.program(
            vertex_shader=f'''
                #version 330
                in vec{WIDTH} corner;
                void main() {{
                    gl_Position = corner; // FAULT
                }}
            ''',
            fragment_shader=(
                "#version 330\\n"
                "out vec4 colour;\\n"
                "void main() { colour = vec%d(1); }\\n"  # FAULT
            ) % WIDTH,
        )
    """,
    "main.rs": """
        const QUOTE: char = '"'; /* a /* nested */ " comment */
        const COUNT: usize = 2;
        fn source<'a>() -> String {
            format!(r#"
                @group(0) @binding(0) var<uniform> lamps: array<vec4f, {COUNT}>;
                @fragment fn shade() -> @location(0) vec4f {{
                    return lamps[2]; // FAULT
                }}"#)
        }
        const VERTEX: &str = "#version 330\\n\\
            void main() { gl_Position = 1.0; } // FAULT
        ";
    """,
    "main.cpp": """
        #define VERSION "#version 330 core\\n"
        const long big = 1'000; const char quote = '"';
        const char *vertex = VERSION
            "layout(location = 0) in vec3 corner;\\n"
            "void main() {\\tgl_Position = corner; }\\n"; // FAULT
        auto pixel = R"hlsl(
            float4 main(float2 uv : TEXCOORD) : SV_Target {
                return uv.xyz; // FAULT
            }
        )hlsl";
    """,
}


def cut(name, text):
    return HostCutter(host_of(name))(SourceFile(name, text))


def programs(name, text):
    return cut(name, tidy(text)).programs


def marked_lines(text):
    return [number for number, line in enumerate(tidy(text).splitlines(), 1) if "FAULT" in line]


def check_host(folder, name, text, checked=None):
    """The marked lines have errors, and no other line has an error or a warning. Returns the file's entry."""
    folder.write({name: text})
    (entry,) = json.loads(folder.run("check", "--format", "json", name)[1])
    found = [each for each in entry["diagnostics"] if each["severity"] in ("error", "warning")]
    assert sorted({each["line"] for each in found}) == marked_lines(text), found
    assert checked in (None, entry["checked"]), entry
    return entry
