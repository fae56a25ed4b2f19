import re
import subprocess

from shader_lsp.ide.views.tree import tree_view
from tests.support.snippets import Shader, open_shader, tidy


def test_lines_conversions_constants_offsets_and_linker_objects():
    shader = open_shader("""
        #version 310 es
        precision mediump float;
        layout(std140) uniform U { lowp float a; highp int n; } u;
        void main() {
            float x = float(u.n) * (1.0 + 2.0);
        }
    """)
    block = "block{layout( offset=0) uniform lowp float a, layout( offset=4) uniform highp int n}"
    listing = tree_view(shader.analysis)
    assert listing.text + "\n" == tidy(f"""
        Shader version: 310
        0:?    Sequence
        0:4      Function Definition: main( ( global void)
        0:4        Function Parameters:
        0:4        Sequence
        0:5          Sequence
        0:5            move second child to first child ( temp mediump float)
        0:5              'x' ( temp mediump float)
        0:5              component-wise multiply ( temp highp float)
        0:5                Convert int to float ( temp highp float)
        0:5                  n: direct index for structure (layout( offset=4) uniform highp int)
        0:5                    'u' (layout( std140) uniform {block})
        0:5                    Constant:
        0:5                      1 (const int)
        0:5                Constant:
        0:5                  3.000000
        0:?      Linker Objects
        0:3        'u' (layout( std140) uniform {block})
    """)
    assert [place and place.line for place in listing.sources[:6]] == [None, None, 3, 3, 3, 4]


def test_a_file_with_errors_still_has_a_tree():
    text = tree_view(Shader("void main() { float x = nope + 1.0 }\nint later() { return 2; }").analysis).text
    assert "ERROR" in text
    assert "Function Definition: later(" in text


def test_an_error_is_given_with_its_file_and_its_message():
    source = '#include "lib.glsl"\nvoid main() { vec2 v; v.z + 1.0; }'
    listing = tree_view(Shader(source, files={"lib.glsl": "\nfloat f() { return nope; }"}).analysis)
    assert listing.lines[0] == "ERROR: lib.glsl:2: 'nope' is not declared"
    assert listing.sources[0].text == "nope"
    nodes = [line.partition("): ")[2] for line in listing.lines if "ERROR (" in line]
    assert [each for each in nodes if each] == ["'nope' is not declared", "'vec2' has no component 'z'"]


EVERY_KIND = """#version 450
in vec3 n; out vec4 color; uniform sampler2D image; uniform mat3 turn;
struct Pair { vec3 v; float w[2]; };
float scale(float a, out int b) { b = 1; return a * 2; }
void main() {
    int i;
    float x = scale(1, i) + i;
    for (int j = 0; j < 4; j++) { if (x > 1.0 && !(i == 2)) break; else continue; }
    do { --x; } while (x < 0);
    switch (i) { case 1: x = 1; break; default: discard; }
    vec3 v = i > 0 ? n.zyx : -n * 2.0;
    v = turn * v + v * turn; v *= x; i <<= 2; i = i % 2 ^ ~i;
    Pair pair = Pair(v, float[](1, x));
    color = texture(image, v.xy) + vec4(normalize(pair.v), sin(pair.w[i]) + dot(v, n));
}
"""


def node_names(text):
    lines = (re.match(r"0:\S+ +([^(]*)", line) for line in text.splitlines())
    return [name for line in lines if line and (name := line[1].strip()) != "Sequence"]


def test_the_nodes_are_glslangs_in_its_order(glslang, tmp_path):
    path = tmp_path / "all.frag"
    path.write_text(EVERY_KIND)
    theirs = subprocess.run([glslang, "-i", path], capture_output=True, text=True, check=True).stdout
    assert node_names(tree_view(Shader(EVERY_KIND).analysis).text) == node_names(theirs.partition("Linked ")[0])


def test_a_buffer_that_is_a_bare_array_shows_its_elements_offsets():
    source = "struct P { a: f32, b: vec3f }\n@group(0) @binding(0) var<storage> all: array<P>;\noverride o: nope = 1;"
    assert "offset=16" in tree_view(Shader(source, "a.wgsl").analysis).text
