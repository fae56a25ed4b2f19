import pytest

from shader_lsp.ide.refactoring.offer import EXTRACT_FUNCTION
from tests.ide.refactoring.code_motion.checks import check_refusal, refactored
from tests.support.snippets import tidy

EDITS = [
    (
        "glsl",
        """
        // Lights it.
        float f(vec3 n, float sum)
        {
          const float gain = 2.0;
          float shadow;
          «// Facing.
          float d = n.z * gain;
          shadow = 1.0;
          sum += d;»
          return sum * shadow + d;
        }""",
        """
        float extracted(vec3 n, inout float sum, out float shadow)
        {
          const float gain = 2.0;
          // Facing.
          float d = n.z * gain;
          shadow = 1.0;
          sum += d;
          return d;
        }

        // Lights it.
        float f(vec3 n, float sum)
        {
          const float gain = 2.0;
          float shadow;
          float d = extracted(n, sum, shadow);
          return sum * shadow + d;
        }""",
    ),
    (
        "hlsl",
        """
        float f(Texture2D t, float2 p) {
            «float a = t[p].x;
            float b = a * 2;
            if (a > 0) p.x = 1;»
            return a + b + p.x;
        }""",
        """
        void extracted(Texture2D<float4> t, inout float2 p, out float a, out float b) {
            a = t[p].x;
            b = a * 2;
            if (a > 0) p.x = 1;
        }

        float f(Texture2D t, float2 p) {
            float a;
            float b;
            extracted(t, p, a, b);
            return a + b + p.x;
        }""".replace("<float4>", ""),
    ),
    (
        "wgsl",
        """
        fn f(k: f32) -> f32 {
          var v = vec2f();
          var n = 1.0;
          «v.x = k/n;
          n += 1;
          let a = v.y;»
          return a + v.x + n;
        }""",
        """
        fn extracted(k: f32, v: ptr<function, vec2f>, n: ptr<function, f32>) -> f32 {
          (*v).x = k/(*n);
          *n += 1;
          let a = (*v).y;
          return a;
        }

        fn f(k: f32) -> f32 {
          var v = vec2f();
          var n = 1.0;
          let a = extracted(k, &v, &n);
          return a + v.x + n;
        }""",
    ),
    (
        "es",
        "float f(lowp float a) {\n  return «time * a»;\n}",
        "highp float extracted(lowp float a) {\n  return time * a;\n}\n\nfloat f(lowp float a) {\n"
        "  return extracted(a);\n}",
    ),
    (
        "glsl",
        "int f(int a) {\n  «if (a > 0) return 1;\n  return g;»\n}",
        "int extracted(int a) {\n  if (a > 0) return 1;\n  return g;\n}\n\nint f(int a) {\n  return extracted(a);\n}",
    ),
    (
        "hlsl",
        "struct S {\n  int n;\n  void f(int a) {\n    «n += a;»\n  }\n};",
        "struct S {\n  int n;\n  void extracted(int a) {\n    n += a;\n  }\n\n  void f(int a) {\n"
        "    extracted(a);\n  }\n};",
    ),
    (
        "godot",
        "void fragment() {\n\tfloat a = UV.x;\n\tALPHA = «a * a»;\n}",
        "float extracted(float a) {\n\treturn a * a;\n}\n\nvoid fragment() {\n\tfloat a = UV.x;\n"
        "\tALPHA = extracted(a);\n}",
    ),
]


@pytest.mark.parametrize(("language", "before", "after"), EDITS)
def test_edits(language, before, after):
    assert refactored(EXTRACT_FUNCTION, language, tidy(before)) == tidy(after)


def test_code_from_a_branch_stays_under_its_condition():
    branches = "#if A\n#elif !defined(B)\n#ifndef C\n"
    before = f"void f() {{\n#ifdef D\n#endif\n{branches}    «g++;»\n#endif\n#endif\n}}"
    function = f"{branches}void extracted() {{\n    g++;\n}}\n#endif\n#endif\n\n"
    assert refactored(EXTRACT_FUNCTION, "glsl", before) == function + before.replace("«g++;»", "extracted();")


@pytest.mark.parametrize(
    ("source", "heading"),
    [
        ("void f(int a) { «a++; g = a;» }", "(int a)"),
        ("void f(int a) { for (;;) { «a++; g = a;» } }", "(inout int a)"),
        ("void f(inout int a) { «a++;» }", "(inout int a)"),
        ("void f(int a) { «if (g > 0) a = 1;» g = a; }", "(inout int a)"),
        ("void f(int a) { «if (g > 0) a = 1; else a = 2;» g = a; }", "(out int a)"),
        ("void f(ivec2 a) { «a.x = 1;» g = a.y; }", "(inout ivec2 a)"),
        ("void f(inout int a) { «if (g > 0) return; a = 1;» }", "(inout int a)"),
        ("void f(int a) { «a++;»\n#ifdef X\ng = a;\n#endif\n}", "(inout int a)"),
    ],
)
def test_directions(source, heading):
    assert f"void extracted{heading}" in refactored(EXTRACT_FUNCTION, "glsl", source)


@pytest.mark.parametrize(
    ("language", "source", "reason"),
    [
        ("glsl", "void f() { for (;;) { «if (g > 0) break;» } }", "'break' leads out"),
        ("glsl", "void f() { «if (g > 0) return;» g++; }", "some paths"),
        ("glsl", "int f(int a) { return «a++ * 2» + a; }", "middle of a statement"),
        ("glsl", "void f() { «g++;\n#ifdef X\ng--;\n#endif\ng++;» }", "directive"),
        ("glsl", "void f() {\n#define N 2\n«g = N;» }", "cause an error"),
        ("glsl", "#define N 1\nvoid f() {\n#undef N\n#define N 2\n«g = N;» }", "change its meaning"),
        ("glsl", "float f(float a) { «float b = a * a;» precise float c = b + a; return c; }", "precise"),
        ("hlsl", "void f() { static int n; «n++;» }", "one call to the next"),
        ("hlsl", "void f() { RayQuery<0> q; «q.Proceed();» }", "cannot be passed"),
        ("hlsl", "#ifdef X\n[numthreads(1, 1, 1)]\n#endif\nvoid f() { «g++;» }", "another variant"),
        ("wgsl", "fn f() { var a = 1; let p = &a; «*p = 2; g = a;» }", "cause an error"),
        ("godot", "void fragment() { «ALPHA = 0.5;» }", "cause an error"),
    ],
)
def test_refusals(language, source, reason):
    check_refusal(EXTRACT_FUNCTION, language, source, reason)
