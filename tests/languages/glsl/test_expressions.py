from tests.support.snippets import check_diagnostics


def test_operators_and_their_result_types():
    source = """
        #version 450
        void f(vec3 v, mat3x2 m, ivec2 i, bvec2 b, uint u) {
            vec2 product = m * v;
            vec3 row = product * m;
            ivec2 shifted = i << u;
            bool same = v == row ^^ m != m;
            v * m;
        //    ^ invalid-operands: cannot apply '*' to 'vec3' and 'mat3x2'
            v < v;
        //    ^ invalid-operands: use 'lessThan'
            v % 2.0;
        //    ^ invalid-operands: use 'mod'
            !b;
        //  ^^ invalid-operands: use 'not'
            b && b;
            //^ invalid-operands
            ~v;
            //^ invalid-operands
            u << i;
            //^ invalid-operands
            i *= 1.5;
            //^ invalid-operands
            same++;
            //^ invalid-operands
            u > 0 ? v : product;
            //^ type-mismatch: the results of '?:' differ
            u ? 1 : 2;
            //^ type-mismatch: a condition needs 'bool'
        }
    """
    check_diagnostics(source)


def test_parts_of_values():
    source = """
        #version 450
        struct S { float weight; };
        void f(vec2 v, mat2 m, S s, float a[3]) {
            v.z;
        //    ^ invalid-swizzle
            v.xg;
        //     ^ invalid-swizzle: cannot mix
            s.wieght;
        //    ^^^^^^ unknown-member: did you mean 'weight'
            m.x;
            //^ unknown-member
            a.length;
            //^ unknown-member: write 'length()'
            a[3];
        //    ^ index-out-of-range
            m[-1];
            //^ index-out-of-range
            a[1.0];
        //    ^^^ invalid-index
            s[0];
            //^ invalid-index
            float sized[a.length() + v.length()];
            sized[4] = s.weight.xx.y;
        }
    """
    check_diagnostics(source)


def test_one_fault_gives_one_diagnostic():
    source = """
        #version 450
        float f() {
            vec3 v = normalize(missing * 2.0).xyz + missing;
            //^ undeclared-name
            return v.x;
        }
    """
    check_diagnostics(source)


def test_literals():
    source = """
        #version 330
        int all_bits = 0xFFFFFFFF;
        int too_big = 4294967296;
        //            ^^^^^^^^^^ invalid-literal
        int octal = 09;
        //^ invalid-literal
        float no_point = 1f;
        //^ invalid-literal: needs a point
        float wide = float(1.0lf);
        //                 ^^^^^ unavailable-feature: '#version 400'
    """
    check_diagnostics(source)


def test_constructors():
    source = """
        #version 450
        struct S { int a; vec2 b; };
        void f(vec4 v, mat4 m) {
            vec3(v); vec4(v.xy, 0, true); mat2(m); mat2(v); float(m); S(1, vec2(0)); int[](1, 2)[1];
            vec3(1, 2);
            //^ invalid-constructor: needs 3 components, but gets 2
            vec2(v, 1);
            //^ invalid-constructor: too many arguments
            mat3(m, 1);
            //^ invalid-constructor
            vec2();
            //^ invalid-constructor
            S(1);
            //^ invalid-constructor: has 2 members, but gets 1
            S(1.5, vec2(0));
        //    ^^^ type-mismatch: member 'a' needs 'int'
            float[3](1, 2);
            //^ invalid-constructor
            vec2(S(1, vec2(0)));
            //^ invalid-constructor
        }
    """
    check_diagnostics(source)


def test_es_has_no_implicit_conversions():
    source = """
        #version 300 es
        float a = 1;
        //        ^ type-mismatch: GLSL ES does not convert it implicitly
        uint b = 1;
        //^ type-mismatch
    """
    check_diagnostics(source, name="test.vert")


def test_an_extension_brings_conversions_to_es():
    source = """
        #version 320 es
        #extension GL_EXT_shader_implicit_conversions : require
        float a = 1;
        uint b = 1;
    """
    check_diagnostics(source, name="test.vert")


def test_int_becomes_uint_only_from_400():
    source = """
        #version 330
        float a = 1;
        uint b = 1;
        //^ type-mismatch: GLSL 330 does not convert it implicitly
    """
    check_diagnostics(source)


def test_version_110_converts_nothing():
    source = """
        #version 110
        float a = 1;
        //^ type-mismatch
        int b = 5 % 2;
        //        ^ unavailable-feature: '#version 130'
        void f() { float c[2], d[2]; c = d; }
        //^ unavailable-feature: assigning an array
    """
    check_diagnostics(source)


def test_overloads():
    source = """
        #version 450
        int pick(int a, float b) { return 0; }
        bool pick(float a, int b) { return true; }
        vec2 widen(float x) { return vec2(x); }
        vec3 widen(double x) { return vec3(x); }
        void f() {
            int exact = pick(1, 1.0);
            vec2 nearest = widen(1);
            pick(1, 1);
        //  ^^^^ ambiguous-call
            pick(1);
            //^ no-overload: takes 2 arguments, not 1
            dot(vec2(0), vec3(0));
            //^ no-overload: no version of 'dot' takes (vec2, vec3)
            exact();
            //^ not-callable
            float g = widen;
            //^ not-a-value
        }
    """
    check_diagnostics(source)


def test_what_can_be_written():
    source = """
        #version 450
        uniform float tint;
        in vec2 uv;
        const int N = 1;
        layout(std430) buffer B { readonly int fixed_; int free; };
        void set(out float x) { x = 1.0; }
        void f(const int n, vec2 v) {
            free = 1; v.yx = uv;
            tint = 1.0;
        //  ^^^^ not-assignable: cannot assign to uniform 'tint'
            uv.x += 1.0;
            //^ not-assignable: input 'uv'
            N++;
            //^ not-assignable: cannot increment constant 'N'
            n = 2;
            //^ not-assignable
            v.xx = uv;
            //^ not-assignable: repeats a component
            fixed_ = 1;
            //^ not-assignable: readonly 'fixed_'
            set(v.x + 1.0);
            //^ not-assignable: it is a value
            gl_FragCoord.x = 0.0;
            //^ not-assignable
        }
    """
    check_diagnostics(source)


def test_what_can_only_be_written():
    source = """
        #version 450
        writeonly buffer B { vec4 values[]; } b;
        void set(out float x) { x = 1.0; }
        void f() {
            b.values[b.values.length() - 1].x = 1.0;
            set(b.values[0].y);
            vec4 v = b.values[0];
        //           ^^^^^^^^ not-readable
            b.values[0] += v;
            //^ not-readable
        }
    """
    check_diagnostics(source, name="test.comp")


def test_variable_indices_in_es():
    source = """
        #version 310 es
        precision mediump float;
        uniform sampler2D images[2];
        uniform U { vec4 a; } blocks[2];
        buffer B { vec4 a; } buffers[2];
        out vec4 colors[2];
        void f(int i) {
            texture(images[i], vec2(0));
        //                 ^ unavailable-feature: GL_EXT_gpu_shader5
            blocks[i].a;
            //^ unavailable-feature: uniform blocks
            buffers[i].a;
            //^ unavailable-feature: storage blocks
            colors[i] = blocks[1].a;
            //^ unavailable-feature: fragment outputs
        }
    """
    check_diagnostics(source)


def test_unsized_arrays():
    source = """
        #version 450
        float open[];
        uniform sampler2D images[];
        void f(int i) {
            open[5] = 1.0;
            open[i] = 1.0;
            //^ invalid-index: needs a size
            open.length();
            //^ invalid-array-size: 'open' has no size yet
            texture(images[i], vec2(0));
            //^ unavailable-feature: GL_EXT_nonuniform_qualifier
            gl_ClipDistance[8];
            //^ resource-limit: gl_MaxClipDistances
        }
        float open[5];
        //^ invalid-array-size: already used with the index 5
    """
    check_diagnostics(source)
