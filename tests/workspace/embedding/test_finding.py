"""Which strings are shaders, and what text they have."""

import json

import pytest

from shader_lsp.semantics.model.options import Stage
from shader_lsp.source import limits
from tests.support.hosts import SAMPLES, check_host, marked_lines, programs
from tests.support.snippets import tidy

BROKEN = "#version 330\\nvoid main() { gl_Position = nothing; }"


@pytest.mark.parametrize("name", SAMPLES)
def test_errors_stand_at_the_hosts_lines(folder, name):
    check_host(folder, name, SAMPLES[name], "fully")


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it_gives_the_same(folder, name, encoding):
    folder.write({name: tidy(SAMPLES[name]).replace("\n", "\r\n").replace("FAULT", "défaut").encode(encoding)})
    assert [each["line"] for each in folder.check(name)] == marked_lines(SAMPLES[name])


@pytest.mark.parametrize("name", SAMPLES)
def test_so_does_one_whose_lines_end_in_carriage_returns(folder, name):
    folder.write({name: tidy(SAMPLES[name]).replace("\n", "\r").encode()})
    assert [each["line"] for each in folder.check(name)] == marked_lines(SAMPLES[name])


def test_columns_count_the_hosts_escapes(folder):
    line = f'auto s = "\\t{BROKEN}";'
    folder.write({"a.cpp": line})
    assert [each["column"] for each in folder.check("a.cpp")] == [line.index("nothing") + 1]


@pytest.mark.parametrize(
    ("name", "text", "language"),
    [
        ("a.js", "const a = /* glsl */ `x = 1;`", "glsl"),
        ("a.js", "const a = wgsl`x = 1;`", "wgsl"),
        ("a.js", "use({ code: /*wgsl*/`` })", "wgsl"),
        ("a.js", "// language=HLSL\nconst a = 'x = 1;'", "hlsl"),
        ("a.ts", "// language=glsl\nexport const a: string = 'x'", "glsl"),
        ("a.py", "# language=glsl\nsource = 'x = 1;'", "glsl"),
        ("a.py", "source = '''//wgsl\nx = 1;'''", "wgsl"),
        ("a.rs", 'const A: &str = /* wgsl */ "x = 1;";', "wgsl"),
        ("a.cpp", 'auto a = R"glsl(x = 1;)glsl";', "glsl"),
        ("a.html", '<script type="text/wgsl">const a = 1;</script>', "wgsl"),
        ("a.html", '<script type="notjs">void main() { gl_FragColor = vec4(1); }</script>', "glsl"),
        ("a.vue", "<script setup lang='ts'>const a = glsl`x = 1;`</script>", "glsl"),
        ("a.js", "const a = `vec3 tone(vec3 c) { return c; }`", "glsl"),
        ("a.js", "const a = `struct Lamp { colour: vec3f }`", "wgsl"),
        ("a.py", "a = '[numthreads(1, 1, 1)] void run() {}'", "hlsl"),
    ],
)
def test_a_tag_or_plain_code_makes_a_shader(name, text, language):
    assert [each.language for each in programs(name, text)] == [language]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.js", "const a = `SELECT uniform, vec3 FROM kits WHERE attribute = 1;`"),
        ("a.js", "const a = css`main { uniform vec3 a; }`"),
        ("a.js", "throw new Error('Write void main() { gl_FragColor = vec4(1); } first')"),
        ("a.js", "const a = `<pre>uniform vec3 a;</pre>`"),
        ("a.js", f"const a = /* text */ '{BROKEN}'"),
        ("a.py", f"# language=text\na = '{BROKEN}'"),
        ("a.js", f"// const a = '{BROKEN}'"),
        ("a.js", "const a = `#include <stdio.h>\nvoid main() { vec3 a; }`"),
        ("a.js", "const a = `const source = 'uniform vec3 a;';`"),
        ("a.py", f'def f():\n    """{BROKEN}"""'),
        ("a.py", "a = 'fn main() { let a: Vec<u8> = b(); } // wgsl'"),
        ("a.rs", f'/// "{BROKEN}"\nfn f() {{}}'),
        ("a.cpp", f'#if 0\nauto a = "{BROKEN}";\n#endif\n'),
        ("a.cpp", 'auto a = R"(using namespace metal; struct A { uniform vec3 a; };)";'),
        ("a.html", '<script type="application/json">{"a": "uniform vec3 a;"}</script>'),
    ],
)
def test_other_strings_are_none(name, text):
    assert programs(name, text) == []


@pytest.mark.parametrize(
    ("name", "text", "shader"),
    [
        ("a.js", r"glsl`a\`\x41\u{42}\$\{;`", "a`AB${;"),
        ("a.js", r"/* glsl */ String.raw`a\n;`", r"a\n;"),
        ("a.js", "/* glsl */ 'a' + \"b\" + `c;`", "abc;"),
        ("a.py", "# language=glsl\na = r'\\n' 'b\\101\\q;'", "\\nbA\\q;"),
        ("a.py", "# language=glsl\na = '\\n'.join(['a;', 'b;'])", "a;\nb;"),
        ("a.py", "# language=glsl\na = '{{{0}{n:.1f}}};'.format('x', n=2)", "{x2.0};"),
        ("a.py", "# language=glsl\na = '%(n)d %% 2;' % {'n': 5}", "5 % 2;"),
        ("a.rs", 'let a = /* glsl */ concat!("a\\\n   b", r"\\n;");', "ab\\n;"),
        ("a.rs", 'let a = format!(/* glsl */ "{}{b};", 1, b = 2u32);', "12;"),
        ("a.c", '#define N 3\nvoid f() { sprintf(to, /* glsl */ "a" "%d\\x3b", N); }', "a3;"),
        ("a.c", '#define A /* glsl */ "a" \\\n  "b;"\n', "ab;"),
    ],
)
def test_the_text_is_what_the_host_would_make(name, text, shader):
    (program,) = programs(name, text)
    assert shader in program.text.text()


def test_the_host_names_the_stage_and_the_code_overrules_a_mere_name():
    found = programs(
        "a.js",
        """
        const blurFs = `uniform vec3 a; void main() {}`;
        const vertices = `void main() { gl_FragColor = vec4(1); }`;
        const fragmentOfCode = `void main() { gl_Position = vec4(1); }`;
        const source = `uniform vec3 a; void main() {}`;
        make({ vertexShader: source });
        """,
    )
    assert [each.setup.stage for each in found] == [Stage.FRAGMENT, None, None, Stage.VERTEX]


def test_what_stands_beside_a_string_is_passed_on():
    first, second = programs(
        "a.jsx",
        """
        import * as THREE from 'three';
        const STEPS = 4, vertexShader = `void main() { gl_Position = vec4(1); }`;
        new THREE.RawShaderMaterial({ vertexShader, glslVersion: THREE.GLSL3, defines: { STEPS, ON: '', OFF: false } });
        const view = <shaderMaterial side={2} fragmentShader={`void main() { gl_FragColor = vec4(1); }`} />;
        """,
    )
    assert first.clues == {"host": "web", "callee": "RawShaderMaterial", "imports": "three", "glslVersion": "GLSL3"}
    assert first.setup.defines == {"STEPS": "4", "ON": ""}
    assert (second.clues["callee"], second.setup.stage) == ("shaderMaterial", Stage.FRAGMENT)


VERTEX = "#version 330\\nout vec2 uv; void main() { uv = vec2(0); gl_Position = vec4(0); }"
FRAGMENT = "#version 330\\nin vec3 uv; out vec4 c; void main() { c = uv.xyzz + gl_FragCoord; }"


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        (f"make(a='{VERTEX}',\n b='{FRAGMENT}')", ["interface-mismatch"] * 2),
        (f"a = '{VERTEX}'\nb = '{FRAGMENT}'\nmake(a, b)", ["interface-mismatch"] * 2),
        (f"SKY_VS = '{VERTEX}'\nSKY_FS = '{FRAGMENT}'", ["interface-mismatch"] * 2),
        (f"SKY_VS = '{VERTEX}'\nSEA_FS = '{FRAGMENT}'", []),
    ],
)
def test_stages_that_go_together_are_checked_against_each_other(folder, text, codes):
    folder.write({"a.py": text})
    assert set(folder.codes("a.py")) == set(codes)


def entries(folder, *arguments):
    found = json.loads(folder.run("check", "--format", "json", *arguments)[1])
    return {each["path"].replace("\\", "/").removeprefix("./"): each["checked"] for each in found}


def test_a_folder_check_takes_the_host_files_that_hold_shaders(folder):
    source = f"const a = '{BROKEN}';"
    folder.write({"a.js": source, "b.py": "print('vec3 a')", "c.h": "vec3 a;", "node_modules/d.js": source})
    folder.write({"venv/lib/site-packages/e.py": f"a = '{BROKEN}'", "venv/pyvenv.cfg": ""})
    assert entries(folder, ".") == {"a.js": "fully"}
    assert entries(folder, "b.py") == {"b.py": "fully"}


def test_a_setting_turns_it_off(folder):
    folder.write({"a.js": f"const a = '{BROKEN}';", "b.frag": "void main() {}", "shader-lsp.toml": "embedded = false"})
    assert entries(folder, ".") == {"b.frag": "fully"}
    assert entries(folder, "a.js") == {"a.js": "not"}
    assert folder.codes("a.js") == ["not-checked"]


def test_host_files_are_not_formatted(folder):
    folder.write({"a.js": "const a = glsl`void main(){int a=1;}`", "b.frag": "void main() {}\n"})
    before = (folder.root / "a.js").read_bytes()
    assert folder.run("format", ".")[0] == 0
    folder.run("format", "--language", "glsl", "a.js")
    assert (folder.root / "a.js").read_bytes() == before


@pytest.mark.parametrize(
    ("name", "rest", "reason"),
    [
        ("a.min.js", "", "minified"),
        ("a.js", "f(a);" * limits.MINIFIED_LINE, "minified"),
        ("a.js", "\n" * limits.HOST_CHARACTERS, "more than 1,000,000 characters"),
    ],
    ids=["name", "long line", "size"],
)
def test_bundles_and_huge_files_count_as_not_checked(folder, name, rest, reason):
    folder.write({name: f"const a = '{BROKEN}';{rest}".encode()})
    assert entries(folder, ".") == {name: "not"}
    assert reason in folder.check(name)[0]["message"]


def test_an_old_page_hides_its_script_in_a_comment(folder):
    check_host(folder, "a.html", f"<script>\n<!--\na = '{BROKEN}'; // FAULT\n//-->\n</script>")


def test_a_long_line_of_data_is_no_bundle(folder):
    check_host(folder, "a.js", f"const a = '{BROKEN}'; // FAULT\nconst data = [{'1, ' * limits.MINIFIED_LINE}];")


@pytest.mark.parametrize(
    ("name", "opener", "closer"),
    [
        ("a.js", "const a = `", "`;"),
        ("a.py", 'a = """', '"""'),
        ("a.rs", 'let a = "', '";'),
        ("a.rs", 'let a = r#"', '"#;'),
        ("a.cpp", 'auto a = R"(', ')";'),
        ("a.html", '<script type="x-shader/x-vertex">', "</script>"),
    ],
)
@pytest.mark.parametrize("is_last", [False, True])
def test_an_unclosed_string_affects_no_other(folder, name, opener, closer, is_last):
    body = "#version 330\nvoid main() { gl_Position = nothing; }"
    unclosed, sound = f"{opener}{body}\n", f"{opener}{body} // FAULT\n{closer}\n"
    entry = check_host(folder, name, sound + unclosed + sound * 2 * (not is_last), "partly")
    assert sum("never closed" in each["message"] for each in entry["diagnostics"]) == 1


@pytest.mark.parametrize("name", ["a.js", "a.py", "a.c"])
@pytest.mark.parametrize("slip", ["b = 'open", 'b = "open', "f(((", ")]}", "b = / 2"])
def test_a_syntax_error_of_the_host_affects_no_other_line(folder, name, slip):
    check_host(folder, name, f'{slip}\na = "{BROKEN}"; ' + ("# FAULT" if name == "a.py" else "// FAULT"))


@pytest.mark.parametrize(("output", "mark"), [("gl_FragColor", ""), ("gl_Position", "// FAULT")])
def test_webgl_reserves_a_function_only_in_the_stage_that_has_it(folder, output, mark):
    function = "vec4 texture2DLod(sampler2D s, vec2 uv, float lod) { return vec4(lod); }"
    check_host(folder, "a.js", f"a = `precision highp float; {function} void main() {{ {output}.x = 1.0; }}` {mark}")
