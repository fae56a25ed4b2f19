"""Holes, constants and fragments."""

import pytest

from tests.support.hosts import check_host

GLSL = "#version 330\nuniform vec3 tint; out vec4 colour;\n"


@pytest.mark.parametrize(
    "code",
    [
        "void main() { colour = vec4(${a}); }",
        "void main() { colour = vec4(tint, ${a}.0) * 1.${b} + ${c}e2; }",
        "void main() { colour = vec4(tint.${a}, 1); }",
        "void main() { colour = vec4(${a}(tint, 2), tint ${b} 2.0); }",
        "uniform vec${n} a; uniform ${type} b; void main() { colour = a + b; }",
        "uniform vec4 ${name}; void main() { colour = given; }",
        "uniform vec4 a[${n}]; void main() { colour = a[7]; }",
        "layout(${where}) in ${precision} vec4 a; void main() { colour = a; }",
        "${helpers}\nvoid main() { colour = shade(tint); }",
        "${helpers}uniform float a; void main() { colour = shade(a); }",
        "vec4 f() {\n${body}\n}\nvoid main() { float unused; ${more}\n colour = f(); }",
        "void main() { if (true) ${statement} colour = vec4(1); }",
        "struct Lamp {\n${members}\n};\nuniform Lamp lamp; void main() { colour = lamp.colour; }",
        "#define N ${n}\nvoid main() { colour = vec4(N); }",
        "#define N ${n}\n#if N\nvec4 a;\n#endif\nvoid main() { colour = a; }",
        "#if ${on}\nvec4 a;\n#else\n#error off\n#endif\nvoid main() { colour = a; }",
        "#include :library:/noise.glsl\nvoid main() { colour = shade(); }",
        "#include <${name}>\nvoid main() { colour = shade(); }",
        "void main() { colour = vec4({{ red }}, %GREEN%, $blue, {alpha}); }",
    ],
)
def test_a_hole_causes_no_error(folder, code):
    check_host(folder, "a.js", f"const source = `{GLSL}{code}`", "partly")


@pytest.mark.parametrize(
    "code",
    [
        "@compute @workgroup_size(${a}) fn run_${b}() { let x = ${c}u + 1u; }",
        "@compute @workgroup_size(1) fn run() { later(); }\n${helpers}",
        "struct A {\n a: f32,\n ${members}\n}\n@fragment fn run() { var a: A; a.b = 1; }",
        "@group(${g}) @binding(0) var t: texture_storage_2d<${format}, write>;\n@fragment fn run() {}",
        "var<${space}> ${name}: array<${type}, ${n}>;\n@fragment fn run() { given[0] = 1; }",
    ],
)
def test_nor_does_one_in_wgsl(folder, code):
    check_host(folder, "a.js", f"const source = wgsl`{code}`", "partly")


@pytest.mark.parametrize(
    "code",
    [
        "void main() { colour = vec4(${a});\n colour = tint; } // FAULT",
        "void main() { colour = vec4(${a}) * tinted; } // FAULT",
        "void main() { colour = vec4(${a}, 1) // FAULT\n colour.a = 1.0; }",
        "void main() { colour = vec4(shade(tint), 1); // FAULT\n ${more}\n colour = given; }",
        "void main() { colour = vec4(dot(tint, true)); // FAULT\n#include <${chunk}>\n}",
        "void main() { colour = tinted; // FAULT\n#include <absent>\n colour = given; }",
        "vec4 a = later; // FAULT\n${helpers}\nvoid main() {}",
        "${helpers}\nvoid main() { colour = vec4(1.0 + * 2.0); } // FAULT",
        "${helpers}\nvoid main() { colour = tint.xyzw; } // FAULT",
    ],
)
def test_a_hole_hides_nothing_that_it_cannot_explain(folder, code):
    check_host(folder, "a.js", f"const source = `{GLSL}{code}\n`", "partly")


def test_a_hole_in_a_comment_leaves_nothing_unchecked(folder):
    check_host(
        folder, "a.js", f"const source = `{GLSL}// ${{when}} costs $5\nvoid main() {{ colour = vec4(1); }}`", "fully"
    )


INDEXED = "`#version 330\nuniform float a[${N}];\nvoid main() { gl_FragDepth = a[4]; }`"


@pytest.mark.parametrize(
    ("before", "after", "is_known"),
    [
        ("const N = 4;", "", True),
        ("const M = 4\nconst N = M\nmake({ size: N })\nconst s =", "", True),
        ("export const N: number = 4;", "", True),
        ("const N = 9; function f() { const N = 4; return", "}", True),
        ("function g() { const N = 9; } const N = 4;", "", True),
        ("const N = 4; function f(N) { return", "}", False),
        ("const N = 4; const f = ({ N }) =>", "", False),
        ("const N = 4; for (const N of all) {", "}", False),
        ("let N = 4; function grow() { N += 1; }", "", False),
        ("let N = 4; if (big) { N = 8; }", "", False),
        ("const N = 4 * scale;", "", False),
        ("const N = N;", "", False),
    ],
)
def test_only_a_constant_gives_its_value(folder, before, after, is_known):
    text = f"{before} {INDEXED} {after} " + "// FAULT" * is_known
    check_host(folder, "a.ts", text, "fully" if is_known else "partly")


@pytest.mark.parametrize("change", ["N = 8", "def f(N): pass", "for i, N in x: pass", "N, M = x", "N += 1"])
def test_a_python_name_that_is_bound_again_is_no_constant(folder, change):
    source = 'f"#version 330\\nuniform float a[{N}]; void main() {{ gl_FragDepth = a[4]; }}"'
    check_host(folder, "a.py", f"N = 4\n{change}\ns = {source}", "partly")


def test_javascript_writes_a_whole_float_as_an_integer(folder):
    source = "const a = `#version 300 es\nconst highp float a = ${GAIN}; %s\nvoid main() { gl_Position = vec4(a); }`"
    check_host(folder, "a.js", "const GAIN = 2.0;" + source % "// FAULT")
    check_host(folder, "b.js", "const GAIN = 2.5;" + source % "")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.c", 'char *a = "#version %d\\nuniform %s a; void main() { gl_FragDepth = %f + float(7 %% 2); }";'),
        ("a.py", 'a = "#version 330\\nvoid main() {{ gl_FragDepth = {depth} + {}; }}"'),
        ("a.py", 'a = "#version 330\\nvoid main() { gl_FragDepth = DEPTH; }".replace("DEPTH", depth)'),
        ("a.cpp", 'auto a = "#version 330\\nvoid main() { gl_FragDepth = " + std::to_string(d) + "; }";'),
    ],
)
def test_each_hosts_holes(folder, name, text):
    check_host(folder, name, text, "partly")


def test_a_remainder_is_no_hole(folder):
    check_host(
        folder, "a.c", 'char *a = "#version 330\\nuniform int i, d; void main() { gl_FragDepth = i %d; }";', "fully"
    )


def test_a_piece_is_checked_in_the_shaders_that_take_it_and_its_fault_is_shown_once(folder):
    text = """
        const light = `vec3 lit() { return tint * gone; } // FAULT
        `;
        const a = `#version 330\\nuniform vec3 tint;${light}void main() { gl_Position = lit().xyzz; }`;
        const b = '#version 330\\nuniform vec3 tint;' + light + 'void main() { gl_FragDepth = lit().x; }';
    """
    assert len(check_host(folder, "a.js", text, "fully")["diagnostics"]) == 1


@pytest.mark.parametrize(
    "text",
    [
        "glsl`vec3 lit() { return tint * shade(normal); }`",
        "glsl`colour.rgb *= fog; if (colour.a < 0.1) discard; return colour;`",
        "glsl`uniform float fade;\nvoid main() {`",
        "glsl`  }\n  float after() { return 1.0; }`",
        "glsl`mix(a, b, 0.5)`",
        "wgsl`@location(0) uv: vec2f,`",
        "wgsl`let a = cells[id.x]; return a;`",
        "wgsl`fn heat(cell: Cell) -> f32 { return cell.heat * gain; }`",
        "header() + `void main() { gl_FragColor = shade(); }`",
        "parts.push(`void main() { gl_FragColor = shade(); }`)",
        "let s = `void main() { gl_FragColor = shade(); }`; s = prefix(s) + s",
        "source.replace('#include <a>', `uniform vec3 a; vec3 f() { return a + b; }`)",
        "export default `precision highp float; void main() { gl_FragColor = shade(); }`",
        "glsl`#version 330\n{% if a %}\nin vec3 p;\n{% else %}\nin vec2 p;\n{% endif %}\nvoid main() {}`",
    ],
)
def test_a_fragment_is_not_blamed_for_what_lies_outside_it(folder, text):
    check_host(folder, "a.js", text, "partly")


@pytest.mark.parametrize(
    "text",
    [
        "glsl`vec3 lit(vec2 uv) { return uv.xyz * tint; }` // FAULT",
        "glsl`vec2 a = vec3(1); colour.rg = a;` // FAULT",
        "wgsl`let a = 1.0 + * ; cell.heat = a;` // FAULT",
        "export default `uniform vec4 tint; void main() { gl_Position = tnit; }` // FAULT",
    ],
)
def test_but_for_its_own_faults(folder, text):
    check_host(folder, "a.js", text)


def test_native_code_with_no_version_gets_one_from_the_host(folder):
    check_host(folder, "a.c", 'char *body = "in vec4 p; void main() { gl_Position = MVP * p; }";', "partly")


def test_an_include_is_the_hosts_to_answer(folder):
    entry = check_host(folder, "a.py", "a = '#version 330\\n#include \"noise\"\\nvoid main() { f(); }'", "partly")
    assert [each["code"] for each in entry["diagnostics"]] == ["missing-include"]


def test_constants_that_double_each_other_are_refused(folder):
    chain = "".join(f"const a{n + 1} = a{n} + a{n};\n" for n in range(30))
    entry = check_host(folder, "a.js", f"const a0 = 'vec3 a;';\n{chain}", "partly")
    assert "expand too far" in str(entry)


@pytest.mark.parametrize(
    "call", ['sprintf(all, "%s%s", head, SOURCE)', "memcpy(end, SOURCE, 9)", "strcat(all, SOURCE)"]
)
def test_what_c_copies_into_a_buffer_is_a_piece(folder, call):
    source = '"@fragment fn shade(given: Inputs) { let d = 2; _ = 5 %d; }"'
    check_host(folder, "a.c", f"void f() {{ {call.replace('SOURCE', source)}; }}", "partly")
    check_host(folder, "b.c", f"char *body = {source}; void f() {{ {call.replace('SOURCE', 'body')}; }}", "partly")


@pytest.mark.parametrize(("value", "later"), [("count()", ""), ("1", "m.defines.N = 9"), ("1", "m.defines['N'] = 9")])
def test_a_define_of_the_host_may_be_unknown(folder, value, later):
    source = "`#version 330\nuniform float a[N]; void main() { gl_FragDepth = a[4]; }`"
    check_host(folder, "a.js", f"m = make({{ defines: {{ N: {value} }}, fs: {source} }});\n{later}", "partly")


def test_the_defines_of_an_object_that_is_given_to_nothing_are_only_defaults(folder):
    shader = "{ defines: { N: 1 }, fs: `#version 330\\nuniform float a[N]; void main() { gl_FragDepth = a[4]; }` }"
    check_host(folder, "a.js", f"export const Blur = {shader}", "partly")
    check_host(folder, "b.js", f"make({shader}) // FAULT", "fully")
