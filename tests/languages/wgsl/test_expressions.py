import pytest

from tests.support.wgsl import BOUND, check, check_body, check_line

VALUES = """
    enable f16;
    struct S { a: i32, b: f32 }
    override o = 1;
    var<private> i: i32; var<private> u: u32; var<private> x: f32; var<private> t: bool;
    var<private> v2: vec2f; var<private> v3: vec3f; var<private> m: mat2x3f; var<private> list: array<f32, 2>;
"""


@pytest.mark.parametrize(
    ("expression", "type_"),
    [
        ("1 + 2.5", "f32"),
        ("1 + u", "u32"),
        ("2 * 1h", "f16"),
        ("1 << u", "i32"),
        ("2 * v3", "vec3f"),
        ("v2 < v2", "vec2<bool>"),
        ("t & t", "bool"),
        ("m * v2", "vec3f"),
        ("v3 * m", "vec2f"),
        ("m * transpose(m)", "mat3x3f"),
        ("m[i]", "vec3f"),
        ("v3.zxyx", "vec4f"),
        ("array(1, 2)[i]", "i32"),
        ("array(1, 2.5)", "array<f32, 2>"),
        ("vec3(v2, 1)", "vec3f"),
        ("vec2(true, t)", "vec2<bool>"),
        ("vec2u(v2)", "vec2u"),
        ("mat2x2(1, 2, 3, 4)", "mat2x2f"),
        ("mat2x3h(m)", "mat2x3h"),
        ("&list[o]", "ptr<private, f32>"),
        ("(&v3).y", "f32"),
        ("select(1, 2, t)", "i32"),
        ("max(u, 1)", "u32"),
        ("ldexp(1.0, i)", "f32"),
        ("frexp(v2).exp", "vec2i"),
        ("modf(1.5)", "__modf_result_f32"),
        ("bitcast<vec2h>(u)", "vec2h"),
    ],
)
def test_types(expression, type_):
    analysis = check_body(f"let result = {expression};", VALUES).analysis
    declared = analysis.module.items[-1].nodes[0].body.statements[0].variable
    assert analysis.language.printer.type(declared.type) == type_


@pytest.mark.parametrize(
    ("expression", "code", "message"),
    [
        ("i + u", "invalid-operands", "'i32' and 'u32'"),
        ("i * 0.5", "invalid-operands", "'AbstractFloat'"),
        ("v2 + v3", "invalid-operands", ""),
        ("v2 < x", "invalid-operands", ""),
        ("m * v3", "invalid-operands", ""),
        ("m / 2", "invalid-operands", ""),
        ("u << i", "invalid-operands", ""),
        ("t ^ t", "invalid-operands", ""),
        ("t && 1", "invalid-operands", ""),
        ("S() == S()", "invalid-operands", ""),
        ("-u", "invalid-operands", ""),
        ("*x", "invalid-operands", "needs a pointer"),
        ("&o", "invalid-operands", "only a 'var'"),
        ("&v2.x", "invalid-operands", "components of a vector"),
        ("v2.z", "invalid-swizzle", ""),
        ("v2.xg", "invalid-swizzle", ""),
        ("x.x", "unknown-member", ""),
        ("S().c", "unknown-member", ""),
        ("x[0]", "invalid-index", ""),
        ("v2[x]", "invalid-index", ""),
        ("list[2]", "index-out-of-range", "from 0 to 1"),
        ("m[-1]", "index-out-of-range", ""),
        ("f32", "not-a-value", "is a type"),
        ("sin", "not-a-value", "is a function"),
        ("workgroupBarrier()", "not-a-value", "returns no value"),
        ("vec3f(v2)", "invalid-constructor", "3 components, not 2"),
        ("vec2f(i, 1)", "invalid-constructor", "convert it with 'f32(...)'"),
        ("f32(v2)", "invalid-constructor", ""),
        ("mat2x2f(1.0)", "invalid-constructor", "2 columns of 'vec2f', or 4 scalars"),
        ("array(&i, &i)", "invalid-constructor", "element type"),
        ("array(i, u)", "invalid-constructor", "element type"),
        ("array<i32, 2>(1)", "invalid-constructor", "2 elements, not 1"),
        ("S(1)", "invalid-constructor", "2 members, not 1"),
        ("S(x, x)", "type-mismatch", "member 'a'"),
        ("atomic<i32>()", "invalid-constructor", "no constructor"),
        ("array<i32, 65536>()", "invalid-type", "cannot be a value"),
        ("max(v2, x)", "no-overload", "(vec2f, f32)"),
        ("pow(x)", "no-overload", "takes 2 arguments"),
        ("bitcast<vec2u>(x)", "no-overload", "of one size"),
        ("bitcast(x)", "invalid-template", "one type"),
        ("sin<f32>(x)", "invalid-template", "takes nothing"),
        ("arrayLength(&list)", "no-overload", ""),
        ("i / 0", "invalid-constant", "divides by zero"),
        ("vec2(i) % vec2(1, 0)", "invalid-constant", "divides by zero"),
        ("u >> 32", "invalid-constant", "32 bits"),
        ("u + -1", "invalid-constant", "-1 does not fit in 'u32'"),
        ("clamp(x, 1, 0)", "invalid-argument", "above the high limit"),
        ("smoothstep(1, 1, x)", "invalid-argument", "must differ"),
        ("extractBits(u, 30, 3)", "invalid-argument", "go past"),
        ("ldexp(x, 129)", "invalid-argument", "at most 128"),
    ],
)
def test_wrong_expressions(expression, code, message):
    check_body(f"let result = {expression};\n//^ {code}: {message}", VALUES)


def test_one_fault_is_reported_once():
    check_body("""
        let a = normalize(vec3(missing, 1, 2) * 2)[0] + missing;
        //                     ^^^^^^^ undeclared-name
        var b: u32 = a.x;
        b += select(a, 1, a);
    """)


def test_calls_of_the_users_functions():
    check_body(
        """
        var x = 1;
        g(&x, 1);
        g(x, 1);
        //^ type-mismatch: take the address with '&'
        g(&x);
        //^ no-overload: takes 2 arguments, not 1
        main();
        //^ not-callable: entry point
        wanted();
        //^ unused-result
        _ = wanted();
        sin(1.0);
        //^ unused-result
        vec2f();
        //^ unused-result: a constructor
        atomicAdd(&count, 1);
        """,
        """
        var<workgroup> count: atomic<u32>;
        fn g(p: ptr<function, i32>, y: f32) -> i32 { return *p; }
        @must_use fn wanted() -> i32 { return 1; }
        @fragment fn main() {}
        """,
    )


def test_textures():
    check("""
        fn f(t: texture_2d<f32>, d: texture_depth_2d_array, w: texture_storage_2d<r32uint, write>, s: sampler) {
            let uv = vec2f();
            let copy = t;
            let depth: f32 = textureSampleLevel(d, s, uv, 1u, 0, vec2(-8, 7));
            textureStore(w, textureDimensions(copy), vec4(1));
            textureStore(w, vec2(0), vec4f());
            //^ no-overload
            _ = textureLoad(w, vec2(0));
            //  ^^^^^^^^^^^ no-overload
            _ = textureSample(t, s, uv, vec2(8, 0));
            //                          ^^^^^^^^^^ invalid-argument: from -8 to 7, not 8
            _ = textureSample(t, s, uv, vec2i(uv));
            //                          ^^^^^^^^^ not-constant
            _ = textureGather(4, t, s, uv);
            //                ^ invalid-argument: from 0 to 3
            _ = &t;
            //  ^^ invalid-operands
        }
    """)


def test_subgroup_ids_are_in_range():
    check_line("enable subgroups; fn f() { _ = quadBroadcast(1, 4); }", "invalid-argument", "from 0 to 3")
    check_line("enable subgroups; fn f(i: u32) { _ = subgroupBroadcast(1, i); }", "not-constant")


def test_views_of_a_buffer():
    check_body(
        """
        let words: ptr<storage, array<u32>> = bufferArrayView<array<u32>>(&bytes, 4, 12);
        _ = bufferView<vec2u>(&bytes, 4);
        //^ invalid-argument: multiple of 8
        _ = bufferView<vec4u>(&bytes, 16);
        //^ invalid-argument: needs 32 bytes, but the buffer has 16
        _ = bufferArrayView<array<u32>>(&bytes, 0, 6);
        //^ invalid-argument: whole elements of 4 bytes
        _ = bufferArrayView<u32>(&bytes, 0, 4);
        //^ invalid-type: runtime-sized
        _ = bufferView<bool>(&bytes, 0);
        //^ invalid-type: share
        small(&bytes);
        far(&bytes);
        //  ^^^^^^ invalid-argument: views 36 bytes
        """,
        f"""
        {BOUND} var<storage> bytes: buffer<16>;
        fn small(p: ptr<storage, buffer<8>>) {{}}
        fn far(p: ptr<storage, buffer>) {{ farther(p); }}
        fn farther(p: ptr<storage, buffer>) {{ _ = bufferView<u32>(p, 32); }}
        """,
    )
