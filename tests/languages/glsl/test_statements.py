from shader_lsp.semantics.model.options import Target
from tests.support.snippets import check_diagnostics


def test_jumps():
    source = """
        #version 450
        int f(int n) {
            for (;;) { switch (n) { case 0: continue; default: break; } break; }
            break;
            //^ misplaced-statement
            switch (n) { default: continue; }
            //^ misplaced-statement: inside a loop
            discard;
            //^ wrong-stage: only in fragment shaders
            return;
            //^ invalid-return
        }
        void g() { return 1; }
        //                ^ invalid-return
        float h() {}
        //    ^ missing-return
        int i() { return 1.5; }
        //^ type-mismatch
    """
    check_diagnostics(source, name="test.vert")


def test_switches():
    source = """
        #version 460
        void f(int n, float x) {
            switch (x) { default: break; }
            //^ type-mismatch
            switch (n) { n++; default: break; }
            //^ invalid-switch: must start with
            switch (n) { case 1: case 3 - 2: break; }
            //^ invalid-switch: already has a 'case 1'
            switch (n) { default: default: break; }
            //^ invalid-switch
            switch (n) { case n: break; }
            //^ not-constant
            switch (n) { case 1: { case 2: break; } }
            //^ misplaced-statement
            switch (n) { case 1: break; default: }
            //^ invalid-switch: needs a statement
        }
    """
    check_diagnostics(source)


def test_scopes():
    source = """
        #version 450
        void f(int a) {
            int a;
            //^ redeclared-name
            { float a = float(a); }
            for (int i = 0; i < 2; i++) { int i; }
            //^ redeclared-name
            while (bool more = a > 0) { more = false; }
            if (a > 0) int inner = 1;
            inner = 2;
            //^ undeclared-name
            if (a) {}
            //^ type-mismatch
        }
    """
    check_diagnostics(source)


def test_version_110_keeps_functions_and_variables_apart():
    source = """
        #version 110
        float size(float x) { return x; }
        float size;
        void main() { float sin = size(size); gl_FragColor = vec4(sin(sin)); }
    """
    check_diagnostics(source)


def test_functions():
    source = """
        #version 450
        int a(int x);
        float a(int x);
        //^ conflicting-function: the result 'int'
        int a(out int x);
        //^ conflicting-function: 'in' for parameter 1
        int a(const int x);
        //^ conflicting-function: no 'const'
        int a(int x) { return x; }
        int a(int y) { return y; }
        //^ conflicting-function: already has a body
        void b(float x[]);
        //^ invalid-array-size
        void c(uniform float x);
        //^ invalid-qualifier
        void d(flat float x);
        //     ^^^^ invalid-qualifier: cannot stand on a parameter
        void e(out sampler2D s);
        //^ invalid-type
        const int g();
        //^ invalid-qualifier
        int main() { return 0; }
        //^ invalid-entry-point
    """
    check_diagnostics(source)


def test_recursion():
    source = """
        #version 450
        void b();
        void a() { b(); }
        //^ recursion: b -> a -> b
        void b() { a(); }
        void main() { a(); }
    """
    check_diagnostics(source)


def test_es_keeps_its_built_in_functions():
    source = """
        #version 300 es
        float sin(int x) { return 0.0; }
        //    ^^^ redeclared-name
        void f() { float cos = 1.0; }
    """
    check_diagnostics(source, name="test.vert")


def test_es_100_may_overload_but_not_redefine_them():
    source = """
        #version 100
        float sin(int x) { return 0.0; }
        float cos(float x) { return 0.0; }
        //^ conflicting-function
    """
    check_diagnostics(source, name="test.vert")


def test_vulkan_needs_a_body_for_what_main_reaches():
    source = """
        #version 450
        void lost();
        void unused() { lost(); }
        void main() { lost(); }
        //            ^^^^^^ undefined-function
    """
    check_diagnostics(source, target=Target.VULKAN)


def test_opengl_may_link_the_body_from_another_file():
    source = """
        #version 450
        void elsewhere();
        void main() { elsewhere(); }
    """
    check_diagnostics(source, target=Target.OPENGL, severities={"unlinked-function": "off"})


def test_attributes():
    source = """
        #version 450
        void f() { [[flatten]] if (true) {} }
        //^ unavailable-feature: GL_EXT_control_flow_attributes
        #extension GL_EXT_control_flow_attributes : enable
        void g() { [[dependency_length(0)]] for (;;) {} }
        //                             ^ invalid-argument
        #extension GL_EXT_function_control_attributes : enable
        [[inline]] void h();
        [[inline, noinline]] void i() {}
        //^ invalid-qualifier
    """
    check_diagnostics(source)


def test_a_stray_semicolon_needs_460():
    source = """
        #version 450
        void f() {};
        //         ^ unavailable-feature: '#version 460'
    """
    check_diagnostics(source)


def test_the_loops_and_indices_of_es_100():
    source = """
        #version 100
        precision mediump float;
        uniform float weights[4];
        uniform int count;
        void main() {
            float sum = 0.0;
            for (int i = 0; i < 3; i++) sum += weights[i + 1];
            for (int i = 0; i < count; i++) {}
        //                  ^^^^^^^^^ es100-limit: compare its counter with a constant
            for (int i = count; i < 3; i++) {}
            //^ es100-limit: start from a constant
            for (int i = 1; i < 9; i *= 2) {}
            //^ es100-limit: step its counter
            for (int i = 0; i < 3; i++) { i--; }
        //                                ^^^ es100-limit: cannot change its counter
            while (sum < 1.0) sum++;
            //^ es100-limit: must be a 'for'
            sum = weights[count];
        //                ^^^^^ es100-limit: an index
        }
    """
    check_diagnostics(source)


def test_subroutines():
    source = """
        #version 400
        subroutine vec3 Shade(float level);
        subroutine(Shade) vec3 grey(float level) { return vec3(level); }
        subroutine(Shade) vec3 wrong(int level) { return vec3(level); }
        //         ^^^^^ type-mismatch
        subroutine(Shed) vec3 lost(float level) { return vec3(level); }
        //^ unknown-type
        subroutine uniform Shade shade, shades[2];
        vec3 f() { return shade(1.0) + shades[1](2); }
        vec3 g() { return shade(vec2(0)); }
        //^ no-overload
    """
    check_diagnostics(source)
