"""Refactorings in strings, ShaderLab, files with several stages and WGSL modules: right, or not offered."""

import pytest

from tests.server.raw_editor import RawEditor, about, closing, command
from tests.server.test_code_actions import RESOLVING
from tests.server.test_refactorings import edited, range_of

FUNCTION, VARIABLE, INLINE = "Extract into a function", "Extract into a variable", "Inline 'a'"
_LANGUAGES = {"js": "javascript", "py": "python", "shader": "shaderlab"}
_NEIGHBOURS = {
    "wesl.toml": '[package]\nedition = "2026_pre"\nroot = "."\n',
    "lib.wesl": "var<private> g: f32;\nfn bump() { g += 1.0; }\nfn maybe() { @if(X) { g = 1.0; } }\n",
    "noise.hlsli": "float noise1(float x) { return x; }\n",
    "clash.glsl": "float wobble() { return 1.0; }\nconst float p = 1.0;\n",
}


def script(body):
    shader = f"#version 300 es\nprecision highp float;\nuniform float u;\nout vec4 o;\nvoid main() {{\n{body}\n}}\n"
    return f"const K = 2.5;\nconst fs = `{shader}`;\ngl.shaderSource(gl.createShader(gl.FRAGMENT_SHADER), fs);\n"


def lab(shared, *bodies):
    vertex = "#pragma vertex v\n#pragma fragment f\nfloat4 v() : SV_POSITION { return 0; }\n"
    passes = (f"Pass {{\nHLSLPROGRAM\n{vertex}float4 f() : SV_Target {{ {each} }}\nENDHLSL\n}}\n" for each in bodies)
    return f'Shader "A" {{\nHLSLINCLUDE\n{shared}\nENDHLSL\nSubShader {{\n{"".join(passes)}}}\n}}\n'


def stages(shared, fragment):
    vertex = "in vec2 p;\nout vec2 uv;\nvoid main() { uv = p; gl_Position = p.xyxy; }"
    return (
        f"#version 330\n{shared}\n#ifdef VERTEX\n{vertex}\n#endif\n#ifdef FRAGMENT\nout vec4 o;\n{fragment}\n#endif\n"
    )


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hosts")
    for name, text in _NEIGHBOURS.items():
        (folder / name).write_text(text)
    with RawEditor() as raw:
        raw.start(folder, capabilities=RESOLVING)
        yield raw, folder


@pytest.fixture
def ask(session):
    """Gives the text without its marks, and the answer for the marked range."""
    raw, folder = session

    def answer(suffix, marked, method, **params):
        text, (start, end) = marked.replace("«", "").replace("»", ""), (marked.index("«"), marked.index("»") - 1)
        extent = {"start": range_of(text, text[:start])["end"], "end": range_of(text, text[:end])["end"]}
        uri = raw.open(folder / f"a.{suffix}", _LANGUAGES.get(suffix, suffix), text)
        if "#ifdef FRAGMENT" in text:
            raw.result(command("context", uri=uri, choose={"variant": "frag"}))
        found = raw.result(about(method, uri, range=extent, **params))
        raw.send(closing(uri))
        return text, found

    return answer


def action(ask, suffix, marked, title):
    text, found = ask(suffix, marked, "codeAction", context={"diagnostics": []})
    return text, next((each for each in found if each["title"].startswith(title)), None)


@pytest.mark.parametrize(
    ("suffix", "marked", "title", "expected"),
    [
        ("js", script("float «a» = u * 2.0;\no = vec4(a);"), INLINE, "void main() {\no = vec4(u * 2.0);\n}"),
        (
            "cpp",
            'auto fs = "#version 330\\n"\n"out vec4 o; void main() {\\n"\n"o = «o * 2.0»;\\n"\n"}\\n";\n',
            VARIABLE,
            '"vec4 value = o * 2.0;\\no = value;\\n"',
        ),
        (
            "py",
            'fs = f"""#version 330\nout vec4 o;\nvoid main() {{\n  «o = vec4(2.0);»\n}}\n"""\n',
            FUNCTION,
            "void extracted() {{\n  o = vec4(2.0);\n}}\n\nvoid main() {{\n  extracted();\n}}",
        ),
        (
            "shader",
            lab("float g(float x) { return «x * 2» + 1; }", "return g(1);", "return g(2);"),
            VARIABLE,
            "{ float value = x * 2; return value + 1; }",
        ),
        (
            "shader",
            lab("#pragma target 4.0", "return «noise1»(1);", "return 1; } float noise1(float y) { return 0;"),
            "Add #include",
            '#pragma fragment f\n#include "noise.hlsli"\n',
        ),
        (
            "glsl",
            stages("float half_of(float x) { return x / 2.0; }", "void main() { o = «uv».xyxy; }"),
            "Declare the input",
            "out vec4 o;\nin vec2 uv;\nvoid main()",
        ),
        (
            "glsl",
            stages("", "void main() { o.x = «wobble»(); }"),
            "Add #include",
            'out vec4 o;\n#include "clash.glsl"\nvoid main()',
        ),
        (
            "wesl",
            "import package::lib::g;\nfn f() {\n  «g += 2.0;»\n}\n",
            FUNCTION,
            "fn extracted() {\n  g += 2.0;\n}\n\nfn f() {\n  extracted();\n}",
        ),
    ],
)
def test_edits(ask, suffix, marked, title, expected):
    text, found = action(ask, suffix, marked, title)
    assert expected in edited(found["edit"], {f"a.{suffix}": text})[f"a.{suffix}"]


@pytest.mark.parametrize(
    ("suffix", "marked", "title", "reason"),
    [
        ("js", script("float «a» = u;\no = vec4(a);\n${more}"), INLINE, "the host puts text"),
        ("js", script("float «a» = u * ${K};\no = vec4(a);"), INLINE, "cannot be written"),
        ("js", script("const float k = ${K};\n«o = vec4(k);»"), FUNCTION, "the host writes"),
        ("js", script("float «a» = u;\no = vec4(a);\n#include <fog_fragment>"), INLINE, None),
        (
            "shader",
            lab('#include "AutoLight.cginc"', "float4 o = 0; «TRANSFER_SHADOW(o);» return o;"),
            FUNCTION,
            "function",
        ),
        (
            "glsl",
            stages(
                "#ifdef VERTEX\nuniform int k;\n#else\nuniform float k;\n#endif\nfloat f() { return «k / 2» + 1.0; }",
                "void main() { o = vec4(f()); }",
            ),
            VARIABLE,
            "another variant or program",
        ),
        ("wesl", "import package::lib;\nfn f() -> f32 { let «a» = lib::g; lib::bump(); return a; }", INLINE, "'g'"),
        (
            "wesl",
            "import package::lib;\nfn f() -> f32 { let «a» = lib::g; lib::maybe(); return a; }",
            INLINE,
            "globals",
        ),
        ("wesl", "var<private> g: f32;\nfn f() -> f32 { let «a» = g; @if(X) g = 2; return a; }", INLINE, "inactive"),
        ("wesl", "@if(!X) const k = 2.0;\nfn f(x: f32) { @if(!X) { _ = «x * k»; } }", FUNCTION, "'@if'"),
    ],
)
def test_refusals(ask, suffix, marked, title, reason):
    found = action(ask, suffix, marked, title)[1]
    assert reason in found["disabled"]["reason"] if reason else found is None


def test_a_colour_with_a_hole_in_it_has_no_swatch(ask):
    body = "vec3 tint = «vec3(1.0, 0.5, 0.0)»;\nvec3 red = vec3(${0.5}, 0.0, 0.0);"
    text, [swatch] = ask("js", script(body), "documentColor")
    assert swatch["range"] == range_of(text, "vec3(1.0, 0.5, 0.0)")
    [picked] = ask("js", script(body), "colorPresentation", color={**swatch["color"], "blue": 1})[1]
    assert picked["textEdit"] == {"range": swatch["range"], "newText": "vec3(1.0, 0.5, 1.0)"}
