import math
import re
import subprocess

import pytest

from shader_lsp.ide.views.tree import tree_view
from tests.support.snippets import Shader, check_diagnostics

PRELUDE = """#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : enable
struct S { int i; vec2 v[2]; };
const S s = S(3, vec2[](vec2(1, 2), vec2(3, 4)));
const mat2 m = mat2(1, 2, 3, 4);
"""


def shown(type_name, expression):
    shader = Shader(f"{PRELUDE}const {type_name} it = {expression};")
    assert shader.codes == []
    variable = shader.analysis.module.items[-1].nodes[0].variable
    return shader.analysis.language.printer.value(variable.type, variable.value)


@pytest.mark.parametrize(
    ("type_name", "expression", "expected"),
    [
        ("int", "2147483647 + 1", "-2147483648"),
        ("int", "0xFFFFFFFF", "-1"),
        ("uint", "0u - 1u", "4294967295u"),
        ("int8_t", "int8_t(200)", "-56"),
        ("uint64_t", "1ul << 40", "1099511627776u"),
        ("ivec2", "ivec2(-7, 7) / 2", "ivec2(-3, 3)"),
        ("int", "-8 >> 1", "-4"),
        ("uint", "~0u >> 28", "15u"),
        ("int", "int(-2.9)", "-2"),
        ("float", "16777216.0 + 1.0", "16777216.0"),
        ("double", "16777216.0lf + 1.0", "16777217.0"),
        ("float16_t", "2048.0hf + 1.0hf", "2048.0"),
        ("float", "0.1 + 0.2", "0.3"),
        ("float16_t", "float16_t(2147483647)", "inf"),
        ("float", "1e30 * 1e30", "inf"),
        ("float", "1 / 2", "0.0"),
        ("bool", "s == s && !(m != m) ^^ false", "true"),
        ("bool", "vec2(0.0 / 0.0) == vec2(0.0 / 0.0)", "false"),
        ("float", "s.i > 2 ? s.v[1].y : 0", "4.0"),
        ("int", "s.v.length() * m.length()", "4"),
        ("vec3", "vec4(1, 2, 3, 4).wzx", "vec3(4.0, 3.0, 1.0)"),
        ("vec2", "m * vec2(1, 0)", "vec2(1.0, 2.0)"),
        ("vec2", "vec2(1, 0) * m", "vec2(1.0, 3.0)"),
        ("mat2", "m * m", "mat2(7.0, 10.0, 15.0, 22.0)"),
        ("mat2", "inverse(m)", "mat2(-2.0, 1.0, 1.5, -0.5)"),
        ("mat3", "mat3(m)", "mat3(1.0, 2.0, 0.0, 3.0, 4.0, 0.0, 0.0, 0.0, 1.0)"),
        ("mat2x3", "outerProduct(vec3(1, 2, 3), vec2(1, 10))", "mat2x3(1.0, 2.0, 3.0, 10.0, 20.0, 30.0)"),
        ("float", "determinant(mat3(2))", "8.0"),
        ("S", "{ 1, { vec2(2), { 3, 4 } } }", "S(1, vec2[2](vec2(2.0, 2.0), vec2(3.0, 4.0)))"),
        ("uint", "packHalf2x16(vec2(1, -2))", f"{0xC0003C00}u"),
        ("uint", "packUnorm4x8(vec4(0, 1, 2, 0.2))", f"{0x33FFFF00}u"),
        ("vec2", "unpackSnorm2x16(0x80007FFFu)", "vec2(1.0, -1.0)"),
        ("uvec2", "unpackDouble2x32(1.0lf)", f"uvec2(0u, {0x3FF00000}u)"),
        ("ivec3", "ivec3(findLSB(12), findMSB(-5), findMSB(0))", "ivec3(2, 2, -1)"),
        ("ivec2", "ivec2(bitfieldExtract(0xF0, 4, 4), bitCount(-1))", "ivec2(-1, 32)"),
        ("uvec2", "uvec2(bitfieldReverse(1u), bitfieldInsert(0u, 7u, 4, 2))", "uvec2(2147483648u, 48u)"),
        ("vec2", "vec2(ldexp(1.5, 3), fma(2.0, 3.0, 1.0))", "vec2(12.0, 7.0)"),
    ],
)
def test_value(type_name, expression, expected):
    assert shown(type_name, expression) == expected


def test_constants_size_arrays():
    check_diagnostics("""
        #version 450
        const ivec2 grid = ivec2(2, 3);
        float cells[int(length(vec2(3, 4))) + grid.y];
        float last = cells[8];
        //                 ^ index-out-of-range: 'float[8]'
    """)


def test_dividing_an_integer_by_zero_is_a_warning_and_has_no_value():
    check_diagnostics("""
        const int none = 1 / 0;
        //               ^^^^^ division-by-zero
        float a[none];
    """)


def calls(names, arguments):
    return [f"{name}({arguments})" for name in names.split()]


AS_GLSLANG_FOLDS = [
    *calls("sin cos tan asin acos atan sinh cosh tanh asinh atanh", "vec4(0.1, 0.25, 0.5, 0.9)"),
    *calls("radians degrees exp log exp2 log2 sqrt inversesqrt acosh", "vec4(1, 2.5, 7, 30)"),
    *calls("abs sign floor ceil trunc roundEven fract normalize", "vec4(-2.5, -0.3, 1.5, 2.7)"),
    *calls("pow atan min max mod step reflect", "vec4(1, 2, 3, 4), vec4(0.5, 3, -2, 1.5)"),
    "vec4(cross(vec3(1, 2, 3), vec3(4, 5, 7)), dot(vec2(1, 2), vec2(3, 4)))",
    "vec4(refract(vec2(0.6, -0.8), vec2(0, 1), 0.7), distance(1.0, 4.0), length(vec3(2, 3, 6)))",
    "faceforward(vec4(1), vec4(1, 0, 0, 0), vec4(2))",
    "smoothstep(1.0, 3.0, vec4(0, 1.5, 2, 4)) + mix(vec4(1), vec4(3), 0.25) + clamp(vec4(-1, 0.5, 2, 3), 0, 2)",
    "mat2x4(1, 2, 3, 4, 5, 6, 7, 8) * (mat3x2(2) * vec3(1, 2, 3))",
    "vec4(lessThan(ivec4(1, 2, 3, 4), ivec4(3))) + float(all(bvec2(true, false))) + float(7u % 4u)",
]


def folded_numbers(tree_text):
    body = tree_text.partition("Linker Objects")[0]
    return [float(number) for number in re.findall(r"^0:\d+ +(-?\d+\.\d+(?:e[+-]\d+)?)$", body, re.MULTILINE)]


def test_the_tree_has_glslangs_values(glslang, tmp_path):
    body = "".join(f"    o = {expression};\n" for expression in AS_GLSLANG_FOLDS)
    path = tmp_path / "fold.frag"
    path.write_text(f"#version 450\nout vec4 o;\nvoid main() {{\n{body}}}\n")
    theirs = folded_numbers(subprocess.run([glslang, "-i", path], capture_output=True, text=True, check=True).stdout)
    ours = folded_numbers(tree_view(Shader(path.read_text()).analysis).text)
    assert len(ours) == len(theirs) == 4 * len(AS_GLSLANG_FOLDS)
    for index, (mine, wanted) in enumerate(zip(ours, theirs, strict=True)):
        assert math.isclose(mine, wanted, rel_tol=1e-6, abs_tol=2e-6), AS_GLSLANG_FOLDS[index // 4]
