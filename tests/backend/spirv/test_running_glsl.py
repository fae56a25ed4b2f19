import struct
from functools import partial

import pytest

from tests.backend.spirv.programs import GLSL, check_numbers


@pytest.fixture
def check(lavapipe):
    return partial(check_numbers, lavapipe, GLSL)


def test_operators(check):
    check("""
        int a = 7, b = -2; uint u = 0xFFFFFFF0u; float x = 1.5; ivec3 v = ivec3(1, -8, 20); bool t = true;
        ivec4(a + b, a - b, a * b, a / b) => 5, 9, -14, -3
        uvec3(u / 16u, u % 7u, u + 32u) => 0x0FFFFFFF, 2, 16
        ivec4(b >> 1, u >> 28, a << 2u, ~a) => -1, 15, 28, -8
        ivec3(a & 5, a | 8, a ^ b) => 5, 15, -7
        bvec4(b < a, u < 1u, x >= 1.5, a != 7) => true, false, true, false
        bvec3(t ^^ t, !t, t == (a > 0)) => false, false, true
        100 / v => 100, -12, 5
        v << ivec3(0, 1, 2) => 1, -16, 80
        v >> 1u => 0, -4, 10
        -vec2(x, 2) * x - 1.0 / vec2(x, 4) => -2.9167, -3.25
        bvec2(v == ivec3(1, -8, 20), v != ivec3(1, -8, 21)) => true, true
        a *= 3 => 21
        a %= 8 => 5
        v.zx += ivec2(1, 2) => 21, 3
        ivec4(a++, a, --b, b) => 5, 6, -3, -3
        ++x => 2.5
    """)


def test_conversions_and_constructors(check):
    check("""
        float x = -2.75; int n = -1; uint u = 0x80000000u; vec4 v = vec4(1, 2, 3, 4); bool t = true;
        ivec3(int(x), uint(-x), uint(n) >> 31) => -2, 2, 1
        vec3(n, u, t) => -1.0, 2147483648.0, 1.0
        bvec3(x, n + 1, u) => true, false, true
        n + 1u => 0
        n < 1u => false
        n * 0.5 => -0.5
        vec4(v.w, ivec2(v), t) => 4.0, 1.0, 2.0, 1.0
        vec3(x, v) => -2.75, 1.0, 2.0
        float(v.zw) => 3.0
        x.xx => -2.75, -2.75
        floatBitsToUint(x) => 0xC0300000
        double d = 16777217.0lf;
        ivec2(d, floatBitsToInt(float(d))) => 16777217, 0x4B800000
        unpackDouble2x32(d - 16777216.0) => 0, 0x3FF00000
    """)


def test_narrow_and_wide_integers(check):
    check("""
        #extension GL_EXT_shader_explicit_arithmetic_types : require
        ---
        int8_t small = int8_t(-3); uint16_t half_word = 65535us; int64_t big = -5000000000l; float16_t h = 0.1hf;
        ivec4(small, uint8_t(small), uint(small), int16_t(half_word)) => -3, 253, -3, -1
        half_word + 2us => 1
        uint64_t(small) >> 32 => 0xFFFFFFFF
        int64_t(uint(small)) >> 32 => 0
        ivec2(big / 1000l, big >> 32) => -5000000, -2
        unpack32(uint64_t(-big)) => 705032704, 1
        ivec3(findMSB(-big), findLSB(big << 30), bitCount(-big)) => 32, 39, 11
        float16BitsToUint16(h) => 0x2E66
    """)


def test_matrices(check):
    check("""
        mat2x3 m = mat2x3(1, 2, 3, 4, 5, 6); mat2 s = mat2(1, 2, 3, 4); vec2 v = vec2(1, 10); int one = 1;
        m * v => 41.0, 52.0, 63.0
        vec3(1, 10, 100) * m => 321.0, 654.0
        (m * s)[1] => 19.0, 26.0, 33.0
        transpose(m)[2] => 3.0, 6.0
        vec4(s + 1.0) => 2.0, 3.0, 4.0, 5.0
        vec4(12.0 / s - 2.0 * s) => 10.0, 2.0, -2.0, -5.0
        vec4(-matrixCompMult(s, s)) => -1.0, -4.0, -9.0, -16.0
        vec4(inverse(s)) => -2.0, 1.0, 1.5, -0.5
        determinant(s) => -2.0
        outerProduct(vec3(1, 2, 3), v)[1] => 10.0, 20.0, 30.0
        vec4(mat2(v.y)) => 10.0, 0.0, 0.0, 10.0
        mat4(m)[1] + mat4(m)[3] => 4.0, 5.0, 6.0, 1.0
        vec4(mat2(m)) => 1.0, 2.0, 4.0, 5.0
        vec4(mat2(v.y, v, 7)) => 10.0, 1.0, 10.0, 7.0
        v *= s => 21.0, 43.0
        vec4(s *= s) => 7.0, 10.0, 15.0, 22.0
        m[one][one + 1] = 9.0; m[0].yx = v; m++;
        vec4(m[0], m[1].z) => 44.0, 22.0, 4.0, 10.0
        bvec2(s == s, s == mat2(7, 10, 15, 0)) => true, false
    """)


def test_control_flow(check):
    check("""
        int falls(int n) {
            int r = 0;
            switch (n) { case 0: r += 1; case 1: r += 10; break; default: r += 100; case 5: case 6: r += 1000; }
            return r;
        }
        int search(int wanted) {
            for (int i = 0; i < 5; i++) for (int j = 0; j < 5; j++) if (i * j == wanted) return 10 * i + j;
            return -1;
        }
        int grade(int n) { if (n < 0) return 0; else if (n < 10) return 1; else return 2; }
        ---
        ivec4(falls(0), falls(1), falls(2), falls(6)) => 11, 10, 1100, 1000
        ivec2(search(6), search(7)) => 23, -1
        ivec3(grade(-4), grade(4), grade(40)) => 0, 1, 2
        int total = 0, i = 0;
        for (int k = 0; k < 10; k++) { if (k % 2 == 0) continue; if (k > 7) break; total += k; }
        total => 16
        do { if (++i < 3) continue; total++; } while (i < 5);
        ivec2(i, total) => 5, 19
        while (bool more = i-- > 0) switch (i) { case 1: continue; case 2: break; default: total += 100; }
        ivec2(i, total) => -1, 319
    """)


def test_short_circuits_and_the_order_of_evaluation(check):
    check("""
        int trace = 0;
        int mark(int digit) { trace = trace * 10 + digit; return digit; }
        int taken() { int old = trace; trace = 0; return old; }
        int sum(int a, int b, int c) { return a + b + c; }
        ---
        mark(1) > 5 && mark(2) > 0 || mark(3) > 0 || mark(4) > 0 => true
        taken() => 13
        mark(1) == 1 ? mark(2) : mark(3) => 2
        taken() => 12
        sum(mark(1), mark(2), mark(3)) + mark(4) * mark(5) => 26
        taken() => 12345
        int cells[4] = int[](0, 0, 0, 0);
        cells[mark(1)] = mark(2); cells[mark(3)] += mark(4); cells[mark(1)]++;
        ivec3(taken(), cells[1], cells[3]) => 12341, 3, 4
        mark(7), mark(8) => 8
        taken() => 78
        int n = 1;
        sum(n, n += 10, n) => 23
    """)


def test_arguments_are_copied_in_and_out(check):
    check("""
        int shared_value = 1;
        struct Pair { int a; vec2 b; };
        int sees_the_old_value(inout int x) { x = 5; return shared_value; }
        int apart(inout int a, inout int b) { a += 1; b += 10; return a; }
        void halves(vec2 v, out float low, out vec2 both) { low = v.x; both = v; }
        void whole(out int n) { n = 3; }
        int scribbles(int list[2], Pair p) { list[0] = 9; p.a = 9; return list[0] + list[1] + p.a; }
        Pair[2] make(int n) { return Pair[](Pair(n, vec2(1)), Pair(n + 1, vec2(2, 3))); }
        ---
        sees_the_old_value(shared_value) => 1
        shared_value => 5
        int n = 0, list[2] = int[](1, 2);
        apart(n, n) => 1
        vec4 v = vec4(0); float f; n = 0;
        halves(vec2(7, 8), v[n++], v.wy); whole(f);
        v => 7.0, 8.0, 0.0, 7.0
        vec2(n, f) => 1.0, 3.0
        Pair p = Pair(4, vec2(0));
        ivec3(scribbles(list, p), list[0], p.a) => 20, 1, 4
        vec3(make(5)[n].a, make(5)[n].b) => 6.0, 2.0, 3.0
        bvec2(make(1) == make(1), make(1) == make(2)) => true, false
    """)


def test_reading_blocks(check):
    check("""
        #extension GL_EXT_scalar_block_layout : require
        struct Inner { vec2 a; float b[2]; };
        layout(binding = 2) uniform U { float f; vec3 v; Inner inner[2]; mat2 m; layout(row_major) mat2x3 r; } u;
        layout(binding = 1) buffer B { float f; vec3 v; Inner inner[2]; mat2 m; float rest[]; } b;
        layout(binding = 1, scalar) buffer S { float f; vec3 v[2]; layout(offset = 40) mat3 m; } s;
        ---
        int one = 1;
        vec3(u.v.x, b.v.x, s.v[one].x) => 4.0, 4.0, 4.0
        Inner wide = u.inner[one], tight = b.inner[one];
        vec4(wide.a.y, wide.b[1], tight.a.y, tight.b[1]) => 21.0, 28.0, 13.0, 15.0
        vec4(u.m[1], b.m[1]) => 36.0, 37.0, 18.0, 19.0
        mat2x3 r = u.r;
        r[1] => 41.0, 45.0, 49.0
        vec4(u.r[one], u.r[0][2]) => 41.0, 45.0, 49.0, 48.0
        s.m[2] => 16.0, 17.0, 18.0
        ivec2(b.rest[3], b.rest.length()) => 23, 4076
    """)


@pytest.mark.parametrize("version", ["1.3", "1.6"])
def test_booleans_and_whole_structs_in_buffers(check, version):
    written = check(
        """
        struct Flags { bool one; bvec2 two; int counts[2]; };
        layout(binding = 2) uniform U { Flags given; };
        layout(binding = 3) buffer B { Flags kept; bool last; layout(row_major) mat2 m; };
        ---
        bvec3(given.one, given.two) => true, false, true
        given.one == given.two.y => true
        kept = given; last = !given.two.x; m = mat2(1, 2, 3, 4);
        """,
        data=struct.pack("12i", 7, 0, 0, -1, 5, 0, 0, 0, 6, 0, 0, 0),
        spirv_version=version,
    )
    assert struct.unpack_from("8i4f", written) == (1, 0, 0, 1, 5, 6, 1, 0, 1, 3, 2, 4)


def test_arithmetic_built_ins(check):
    check("""
        float x = -1.25, h = 0.5; vec3 v = vec3(3, 0, 4), up = vec3(0, 1, 0);
        vec4(floor(x), ceil(x), trunc(x), fract(x)) => -2.0, -1.0, -1.0, 0.75
        vec4(round(x), roundEven(h + 2.0), abs(x), sign(x)) => -1.0, 2.0, 1.25, -1.0
        vec2(mod(x, 1.0), mod(-x, -1.0)) => 0.75, -0.75
        vec4(sin(h), cos(h), tan(h), radians(90.0 * h)) => 0.4794, 0.8776, 0.5463, 0.7854
        vec4(asin(h), acos(h), atan(h), atan(h, x)) => 0.5236, 1.0472, 0.4636, 2.7611
        vec4(sinh(h), cosh(h), tanh(h), degrees(h)) => 0.5211, 1.1276, 0.4621, 28.648
        vec3(asinh(h), acosh(h + 1.0), atanh(h)) => 0.4812, 0.9624, 0.5493
        vec4(exp(h), log(h), exp2(h), log2(h)) => 1.6487, -0.6931, 1.4142, -1.0
        vec4(pow(h, 3.0), sqrt(h), inversesqrt(h), fma(x, h, 1.0)) => 0.125, 0.7071, 1.4142, 0.375
        clamp(v, h, 3.5) => 3.0, 0.5, 3.5
        mix(v, up, 0.25) => 2.25, 0.25, 3.0
        mix(v, up, bvec3(true, false, false)) => 0.0, 0.0, 4.0
        step(3.0, v) => 1.0, 0.0, 1.0
        smoothstep(0.0, 4.0, v) => 0.84375, 0.0, 1.0
        vec3(length(v), distance(v, up), dot(v, v)) => 5.0, 5.099, 25.0
        cross(normalize(v), up) => -0.8, 0.0, 0.6
        reflect(v - up, up) => 3.0, 1.0, 4.0
        refract(vec3(0.6, -0.8, 0), up, h) => 0.3, -0.9539, 0.0
        faceforward(v, up, up) => -3.0, 0.0, -4.0
        float whole; int exponent;
        vec2(modf(x, whole), whole) => -0.25, -1.0
        vec3(frexp(x, exponent), exponent, ldexp(x, 3)) => -0.625, 1.0, -10.0
        bvec2(isinf(uintBitsToFloat(0x7F800000u + uint(h))), isnan(x)) => true, false
    """)


def test_integer_built_ins(check):
    check("""
        int n = -20; uint u = 0xF0000100u, carry, high, low; vec4 v = vec4(0, 1, 0.2, -1);
        ivec4(abs(n), sign(n), min(n, 3), clamp(n, -5, 5)) => 20, -1, -20, -5
        uvec2(min(u, 3u), max(u, 3u)) => 3, 0xF0000100
        ivec4(findMSB(n), findMSB(u), findLSB(u), bitCount(u)) => 4, 31, 8, 5
        ivec2(bitfieldExtract(n, 2, 3), bitfieldExtract(n, 3, 3)) => 3, -3
        uvec3(bitfieldExtract(u, 28, 4), bitfieldInsert(u, 5u, 4, 8), bitfieldReverse(u)) => 15, 0xF0000050, 0x0080000F
        uvec2(uaddCarry(u, u, carry), carry) => 0xE0000200, 1
        uvec2(usubBorrow(0u, u, carry), carry) => 0x0FFFFF00, 1
        umulExtended(u, 32u, high, low);
        uvec2(high, low) => 30, 0x2000
        uvec3(packUnorm4x8(v), packSnorm2x16(v.yw), packHalf2x16(v.yw)) => 0x0033FF00, 0x80017FFF, 0xBC003C00
        unpackUnorm4x8(u) => 0.0, 0.0039, 0.0, 0.9412
        bvec3(any(lessThan(v, vec4(0))), all(equal(v, v)), not(bvec2(v)).x) => true, true, true
    """)


def test_shared_memory_atomics_and_subgroups(check):
    check(
        """
        #extension GL_KHR_shader_subgroup_arithmetic : require
        #extension GL_KHR_shader_subgroup_ballot : require
        shared int cells[4];
        layout(binding = 3) buffer B { int total; int least; uint most; int swapped; };
        ---
        int lane = int(gl_LocalInvocationIndex);
        cells[lane] = lane * lane;
        atomicAdd(total, lane); atomicMin(least, -lane); atomicMax(most, uint(-lane));
        int before = subgroupExclusiveAdd(lane + 1), sum = subgroupAdd(lane);
        uint odd = subgroupBallot(lane % 2 == 1).x;
        memoryBarrier(); barrier();
        if (lane != 3) return;
        ivec4(cells[2], total, least, most) => 4, 6, -3, 0xFFFFFFFF
        ivec3(before, sum, odd) => 6, 6, 10
        ivec3(atomicCompSwap(swapped, 1, 5), atomicCompSwap(swapped, 0, 7), atomicExchange(swapped, 2)) => 0, 0, 7
        """,
        size=4,
    )


def test_specialization_constants_follow_the_host(check):
    check(
        """
        layout(constant_id = 0) const int count = 2;
        layout(constant_id = 1) const float scale = 1.0;
        layout(constant_id = 2) const bool is_on = false;
        layout(constant_id = 3) const uint untouched = 9u;
        const int twice = count * 2;
        const ivec2 both = ivec2(count, twice);
        shared int cells[is_on ? twice + 1 : 1];
        ---
        int local[count];
        ivec4(both, cells.length(), local.length()) => 5, 10, 11, 5
        scale * untouched => 4.5
        """,
        overrides={0: struct.pack("i", 5), 1: struct.pack("f", 0.5), 2: struct.pack("i", 1)},
    )


def test_globals_are_set_in_order_before_main(check):
    check("""
        layout(binding = 2) uniform U { vec4 given; };
        float first = given.z;
        float second = first * 10.0;
        const int table[3] = int[](4, 5, 6);
        ---
        vec3(first, second, table[int(first)]) => 2.0, 20.0, 6.0
    """)
