import struct
from functools import partial

import pytest

from tests.backend.spirv.programs import WGSL, check_numbers


@pytest.fixture
def check(lavapipe):
    return partial(check_numbers, lavapipe, WGSL)


def test_operators(check):
    check("""
        var a = 7; var b = -2; var u = 0xFFFFFFF0u; var x = -5.5; var v = vec3(1, -8, 20); var t = true;
        vec4(a + b, a - b, a * b, a / b) => 5, 9, -14, -3
        vec2(-a % 4, a % b) => -3, 1
        x % 2 => -1.5
        vec3(u / 16, u % 7, u >> 28) => 0x0FFFFFFF, 2, 15
        vec4(a & 5, a | 8, a ^ b, ~a) => 5, 15, -7, -8
        100 / v => 100, -12, 5
        v % 3 => 1, -2, 2
        v > vec3(0) => true, false, true
        vec3(t & false, t | false, !t) => false, true, false
        a *= 3; a++; v.y -= a; v[b + 4] >>= 1;
        v => 1, -30, 10
    """)


def test_division_and_shifts_are_defined_for_all_operands(check):
    check(
        """
        @group(0) @binding(1) var<storage> given: vec4i;
        ---
        let zero = given.x; let lowest = given.y; let minus_one = given.z; let far = u32(given.w);
        vec4(7 / zero, 7 % zero, lowest / minus_one, lowest % minus_one) => 7, 0, -0x80000000, 0
        vec2(far / u32(zero), far % u32(zero)) => 33, 0
        vec3(8, 9, lowest) / vec3(2, zero, minus_one) => 4, 9, -0x80000000
        lowest / vec2(minus_one, 2) => -0x80000000, -0x40000000
        vec2(3 << far, lowest >> far) => 6, -0x40000000
        var n = 5;
        n /= zero; n <<= far;
        n => 10
        vec2(-lowest, abs(lowest)) => -0x80000000, -0x80000000
        """,
        data=struct.pack("4i", 0, -(1 << 31), -1, 33),
    )


def test_conversions_saturate(check):
    check("""
        enable f16;
        ---
        var x = -2.75; var huge = 1e20; var n = -1; var t = true; var h = 60000h;
        vec3(i32(x), i32(huge), i32(-huge)) => -2, 2147483520, -0x80000000
        vec2u(vec2(x, huge)) => 0, 4294967040
        vec2(u32(n), u32(t)) => 0xFFFFFFFF, 1
        vec3(f32(n), f32(u32(n)), f32(t)) => -1.0, 4294967296.0, 1.0
        vec2(bool(x), bool(n + 1)) => true, false
        vec2(u32(h), u32(-h)) => 60000, 0
        vec2(bitcast<u32>(x), bitcast<u32>(vec2(f16(x), 1h))) => 0xC0300000, 0x3C00C180
    """)


def test_variables_start_as_zero(check):
    snippet = """
        struct Mixed { flag: bool, m: mat2x2f, list: array<i32, 2> }
        var<private> kept: Mixed;
        var<workgroup> count: i32;
        var<workgroup> pair: vec2u;
        var<workgroup> cells: array<atomic<i32>, 64>;
        ---
        vec3(f32(kept.flag), kept.m[1].y, f32(kept.list[1])) => 0.0, 0.0, 0.0
        vec3(count, i32(pair.y), atomicLoad(&cells[63])) => 0, 0, 0
        count = 5; pair.y = 6; atomicStore(&cells[63], 7);
        var total = 0;
        for (var i = 0; i < 3; i++) { var fresh: i32; fresh += 2; total += fresh; }
        total => 6
    """
    check(snippet)
    check(snippet)  # over what the first run left


def test_matrices(check):
    check("""
        var m = mat2x3f(1, 2, 3, 4, 5, 6); var s = mat2x2(vec2(1f, 2), vec2(3, 4)); var v = vec2(1f, 10); var one = 1;
        m * v => 41.0, 52.0, 63.0
        vec3(1, 10, 100) * m => 321.0, 654.0
        (m * s)[one] => 19.0, 26.0, 33.0
        (2 * s - s * 0.5 + s)[0] => 2.5, 5.0
        transpose(m)[2] => 3.0, 6.0
        determinant(s) => -2.0
        v *= s; s *= s; m[one][one] = 9;
        vec4(v, s[1]) => 21.0, 43.0, 15.0, 22.0
        m[1] => 4.0, 9.0, 6.0
    """)


def test_control_flow(check):
    check("""
        fn pick(n: i32) -> i32 {
            var r = 0;
            switch n { case 0, 1: { r += 1; } case 2, default: { r += 10; } case 3: { r += 100; } }
            return r;
        }
        fn root(n: i32) -> i32 { var i = 0; loop { if i * i >= n { return i; } i++; } }
        ---
        vec4(pick(1), pick(2), pick(3), pick(4)) => 1, 10, 100, 10
        root(50) => 8
        var total = 0; var i = 0;
        loop { let step = i + 1; if i == 1 { continue; } total += i; continuing { i += step; break if i > 10; } }
        vec2(i, total) => 15, 10
        while i > 0 { i -= 5; switch i { case 5: { continue; } default: { break; } } total += 100; }
        total => 210
    """)


def test_short_circuits_and_the_order_of_evaluation(check):
    check("""
        var<private> trace: i32;
        fn mark(digit: i32) -> i32 { trace = trace * 10 + digit; return digit; }
        fn taken() -> i32 { let old = trace; trace = 0; return old; }
        ---
        (mark(1) > 5 && mark(2) > 0) || mark(3) > 0 || mark(4) > 0 => true
        taken() => 13
        (mark(1) > 5) & (mark(2) > 0) => false
        select(mark(3), mark(4), mark(5) > 0) => 4
        taken() => 12345
        var cells: array<i32, 4>;
        cells[mark(1)] = mark(2); cells[mark(3)] += mark(4); _ = mark(5);
        taken() => 12345
        trace = 1; trace += mark(2);
        trace => 3
        trace + mark(4) + trace => 41
    """)


def test_pointers(check):
    check("""
        struct Node { weights: array<i32, 3>, v: vec2f }
        var<private> global: i32;
        @group(0) @binding(3) var<storage, read_write> nodes: array<Node>;
        fn bump(p: ptr<function, i32>) -> i32 { *p += 1; return *p; }
        fn set_global(p: ptr<private, i32>) { *p = 4; }
        fn first_free(p: ptr<storage, array<Node>, read_write>) -> u32 {
            for (var i = 0u; i < arrayLength(p); i++) { if p[i].weights[0] == 0 { p[i].weights[0] = 1; return i; } }
            return 99;
        }
        ---
        var n = 1; var node: Node;
        let p = &node.weights[n];
        let snapshot = node;
        vec2(bump(&n), bump(p)) => 2, 1
        *p += 10; set_global(&global);
        vec4(node.weights[1], node.weights[2], snapshot.weights[n - 1], global) => 11, 0, 0, 4
        vec3(first_free(&nodes), first_free(&nodes), arrayLength(&nodes)) => 0, 1, 682
    """)


def test_buffers(check):
    written = check("""
        struct Inner { a: vec3f, b: f32 }
        struct Outer { f: f32, @align(32) inner: array<Inner, 2>, @size(32) m: mat3x2f, last: vec3f }
        @group(0) @binding(1) var<storage> given: Outer;
        @group(0) @binding(2) var<uniform> columns: array<mat2x3f, 2>;
        @group(0) @binding(3) var<storage, read_write> kept: array<vec3f, 2>;
        ---
        var one = 1;
        let whole = given;
        vec4(whole.inner[one].a, whole.inner[one].b) => 12.0, 13.0, 14.0, 15.0
        vec4(given.m[2], whole.m[one]) => 20.0, 21.0, 18.0, 19.0
        given.last.zyx => 26.0, 25.0, 24.0
        columns[one][1] => 12.0, 13.0, 14.0
        kept = array(given.last, given.inner[0].a);
    """)
    assert struct.unpack_from("8f", written) == (24, 25, 26, 0, 8, 9, 10, 0)


def test_built_ins(check):
    check("""
        var x = -1.25; var h = 0.5; var u = 0x00F00100u; var n = -20; var zero = 0u;
        vec4(round(h + 2), fract(x), saturate(x), inverseSqrt(h)) => 2.0, 0.75, 0.0, 1.4142
        vec4(atan2(h, x), ldexp(x, 3), mix(2, 4, h), smoothstep(1, 0, h / 2)) => 2.7611, -10.0, 3.0, 0.84375
        vec4(modf(x).fract, modf(x).whole, frexp(x).fract, f32(frexp(x).exp)) => -0.25, -1.0, -0.625, 1.0
        quantizeToF16(h + 2048) == 2048 => true
        vec3(clamp(n, 5, n + 21), sign(n), dot(vec2(n, 2), vec2(2, 3))) => 1, -1, -34
        vec4(countLeadingZeros(vec2(u, zero)), countTrailingZeros(vec2(u, zero))) => 8, 32, 8, 32
        vec3(firstLeadingBit(u), firstTrailingBit(zero), countOneBits(u)) => 23, 0xFFFFFFFF, 5
        vec2(firstLeadingBit(n), countLeadingZeros(n)) => 4, 0
        vec3(extractBits(n, 3, 3), extractBits(n, zero + 30, 9), extractBits(n, zero + 40, 1)) => -3, -1, 0
        insertBits(u, 0xFF, zero + 28, 8) => 0xF0F00100
        vec2(pack4xI8(vec4(n, 1, 2, 300)), pack4xI8Clamp(vec4(n * 10, 1, 2, 300))) => 0x2C0201EC, 0x7F020180
        unpack4xI8(u) => 0, 1, -16, 0
        vec2(dot4I8Packed(u, u), i32(dot4U8Packed(u, u))) => 257, 57601
        select(vec2(1, 2), vec2(3, 4), vec2(x < 0, h < 0)) => 3, 2
    """)


def test_atomics_and_barriers(check):
    check(
        """
        var<workgroup> total: atomic<i32>;
        var<workgroup> chosen: u32;
        ---
        atomicSub(&total, i32(lane));
        if lane == 2 { chosen = 42; }
        let seen_by_all = workgroupUniformLoad(&chosen);
        if lane != 0 { return; }
        vec2(atomicLoad(&total), i32(seen_by_all)) => -6, 42
        let missed = atomicCompareExchangeWeak(&total, 0, 1);
        vec3(missed.old_value, i32(missed.exchanged), atomicMax(&total, 3)) => -6, 0, -6
        atomicLoad(&total) => 3
        """,
        size=4,
    )


def test_overrides_follow_the_host(check):
    check(
        """
        @id(0) override count: u32 = 2;
        @id(1) override scale: f32;
        override derived = f32(count) * scale;
        var<workgroup> cells: array<i32, count * 2>;
        var<private> start = count + 1;
        ---
        cells[count * 2 - 1] = 8;
        vec3(derived, f32(start), f32(cells[9])) => 2.5, 6.0, 8.0
        """,
        overrides={0: struct.pack("i", 5), 1: struct.pack("f", 0.5)},
    )


def test_an_index_stays_inside(lavapipe):
    snippet = """
        struct Data { first: array<f32, 4>, rest: array<f32> }
        @group(0) @binding(1) var<storage> data: Data;
        @group(0) @binding(3) var<storage, read_write> written: array<u32>;
        override COUNT = 3;
        var<workgroup> common_room: array<i32, COUNT>;
        fn at(items: ptr<function, array<i32, 3>>, index: i32) -> i32 { return items[index]; }
        ---
        let far = i32(lane) + 9; let known = 7;
        var items = array(1, 2, 3); var v = vec3(4, 5, 6); var m = mat2x2f(1, 2, 3, 4);
        items[far] => 3
        items[-far] => 3
        items[known] => 3
        items[far - 8] => 2
        at(&items, far) => 3
        array(7, 8)[far] => 8
        v[far] => 6
        (v * 2)[far] => 12
        v.zy[far] => 5
        m[far][far] => 4.0
        data.first[far] => 3.0
        data.rest[far] => 13.0
        data.rest[far * 9999] => 4095.0
        items[far] = 30; common_room[far] = 5; written[far * 9999] = 1;
        items[2] => 30
        common_room[2] => 5
    """
    assert check_numbers(lavapipe, WGSL, snippet)[-4:] == bytes([1, 0, 0, 0])


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({}, ("4", "1.0", "false")),
        ({0: 5}, ("10", "2.5", "true")),
        ({0: 5, 1: 4, 2: 0, 3: 0}, ("4", "0.0", "false")),
    ],
)
def test_a_default_follows_other_overrides_until_it_is_set(lavapipe, given, expected):
    snippet = f"""
        @id(0) override base = 2;
        @id(1) override twice = base * 2;
        @id(2) override half = f32(base) / 2;
        @id(3) override is_large = base > 3;
        var<workgroup> room: array<i32, twice>;
        ---
        room[99] = 1;
        room[twice - 1] => 1
        twice => {expected[0]}
        half => {expected[1]}
        is_large => {expected[2]}
    """
    check_numbers(lavapipe, WGSL, snippet, overrides={id_: each.to_bytes(4, "little") for id_, each in given.items()})
