import struct
from functools import partial

import pytest

from tests.backend.spirv.programs import HLSL, check_numbers


@pytest.fixture
def check(lavapipe):
    return partial(check_numbers, lavapipe, HLSL)


def test_operators_and_promotion(check):
    check("""
        int a = 7, b = -2; uint u = 3; float x = -5.5; bool t = true; int3 v = int3(1, -8, 20);
        int4(a / b, a % 4, b >> 1, ~a) => -3, 3, -1, -8
        x % 2 => -1.5
        b / u => 0x55555554
        b < u => false
        t + t => 2
        -t => -1
        bool2(t > !t, t <= !t) => true, false
        a / 2 * 1.0 => 3.0
        a / 2.0 => 3.5
        v * x => -5.5, 44.0, -110.0
        v + int2(10, 20) => 11, 12
        v > 0 => true, false, true
        !v.xy => false, false
        u << (a + 26) => 6
        a *= 1.5 => 10
        u -= 4 => 0xFFFFFFFF
        v.yz /= 2.5 => -3, 8
        select(v > 0, v, 0.5) => 1.0, 0.5, 8.0
        or(v == 1, v == 8) => true, false, true
    """)


def test_casts_and_initializer_lists(check):
    check("""
        struct Part { int n; float2 v; };
        struct Whole : Part { bool flag; float2x2 m; };
        ---
        float x = 2.75; float4 v = float4(1, 2, 3, 4);
        int3 splat = x; float2 cut = v;
        splat => 2, 2, 2
        cut => 1.0, 2.0
        Whole w = { x, v, 5, 6, 7 };
        float4(w.n, w.v, w.flag) => 2.0, 1.0, 2.0, 1.0
        w.m[0] => 4.0, 5.0
        Part p = (Part)w;
        float3(p.n, p.v) => 2.0, 1.0, 2.0
        p = (Part)x;
        float3(p.n, p.v) => 2.0, 2.75, 2.75
        w = (Whole)0;
        w.m._22 + w.flag => 0.0
        float2 halves[2] = (float2[2])v;
        halves[1] => 3.0, 4.0
        int2(asint(x), asuint(-x)) => 0x40300000, 0xC0300000
    """)


def test_matrices_are_indexed_and_built_by_row(check):
    check("""
        float2x3 m = float2x3(1, 2, 3, 4, 5, 6); float2x2 s = { 1, 2, 3, 4 }; float2 v = float2(1, 10); int one = 1;
        m[one] => 4.0, 5.0, 6.0
        float4(m._12, m._m12, m._21_13) => 2.0, 6.0, 4.0, 3.0
        mul(m, float3(1, 10, 100)) => 321.0, 654.0
        mul(v, m) => 41.0, 52.0, 63.0
        mul(s, m)[1] => 19.0, 26.0, 33.0
        mul(v, v) => 101.0
        mul(2, s)[1] => 6.0, 8.0
        (s * s)[1] => 9.0, 16.0
        transpose(m)[2] => 3.0, 6.0
        determinant(s) => -2.0
        ((float2x2)m)[1] => 4.0, 5.0
        ((float2x2)v.y)[0] => 10.0, 10.0
        (float4)s => 1.0, 2.0, 3.0, 4.0
        float2x2(v, -v)[1] => -1.0, -10.0
        m[one].zx = v; m._m00_m11 = float2(-1, -2); m[0][one] += 5;
        m[0] => -1.0, 7.0, 3.0
        m[1] => 10.0, -2.0, 1.0
        sqrt(s)[1] => 1.732, 2.0
    """)


def test_matrices_that_spirv_does_not_have(check):
    check("""
        int2x3 m = int2x3(1, 2, 3, 4, 5, 6); float1x3 row = float1x3(1, 2, 3); float3x1 column = float3x1(4, 5, 6);
        mul(m, int3(1, 10, 100)) => 321, 654
        mul(int2(1, 10), m) => 41, 52, 63
        mul(m, transpose(m))[1] => 32, 77
        (m * 2 - 1)[1] => 7, 9, 11
        ((float2x3)m / 2)[0] => 0.5, 1.0, 1.5
        row[0] + column[2] => 7.0, 8.0, 9.0
        (float3)column => 4.0, 5.0, 6.0
        bool2x3 large = m > 2;
        large[0] => false, false, true
        bool2(any(large), all(large)) => true, false
    """)


def test_control_flow_and_short_circuits(check):
    check("""
        static int trace;
        int mark(int digit) { trace = trace * 10 + digit; return digit; }
        int taken() { int old = trace; trace = 0; return old; }
        int falls(uint n) {
            int r = 0;
            switch (n) { case 0: r += 1; case 1: r += 10; break; default: r += 100; }
            return r;
        }
        ---
        int3(falls(0), falls(1), falls(2)) => 11, 10, 100
        mark(1) > 5 && mark(2) || mark(3) || mark(4) => true
        taken() => 13
        mark(1) ? mark(2) : mark(3) => 2
        taken() => 12
        int total = 0;
        [unroll] for (int k = 10; k; k--) { if (k & 1) continue; if (k < 4) break; total += k; }
        do total++; while (total < 0);
        total => 29
    """)


def test_the_right_of_an_assignment_is_evaluated_first(check):
    check("""
        static int trace = 0;
        int mark(int digit) { trace = trace * 10 + digit; return digit; }
        ---
        int cells[4] = { 0, 0, 0, 0 };
        cells[mark(1)] = mark(2); cells[mark(3)] += mark(4);
        trace => 2143
        trace = 1; trace += mark(2);
        trace => 14
    """)


def test_before_2021_both_sides_are_evaluated(check):
    check(
        """
        static int trace = 0;
        int mark(int digit) { trace = trace * 10 + digit; return digit; }
        ---
        mark(1) > 5 && mark(2) > 0 => false
        trace => 12
        int2 v = int2(0, 3);
        v ? 10 : v - 1 => -1, 10
        """,
        hlsl_version=2018,
    )


def test_calls(check):
    check("""
        static int global = 1;
        int sees_the_old_value(inout int x) { x = 5; return global; }
        void halve(inout float x) { x /= 2; }
        void give(out float2 v, float scale = 3) { v = float2(1.5, 2.5) * scale; }
        int next() { static int count = 10; return count++; }
        int first_given(int n) { static int kept = n; return kept; }
        template<typename T> T twice(T x) { return x + x; }
        struct Counter {
            int n;
            void add(int more) { n += more; }
            int get() { return n; }
            Counter operator+(Counter other) { Counter sum = { n + other.n }; return sum; }
        };
        ---
        sees_the_old_value(global) => 1
        global => 5
        int n = 7; float4 v = 0;
        halve(n); give(v.wx);
        n => 3
        v => 7.5, 0.0, 0.0, 4.5
        next();
        next() => 11
        int2(first_given(4), first_given(5)) => 4, 4
        float2(twice(n), twice(v.w)) => 6.0, 9.0
        Counter counters[2] = { 1, 2 };
        counters[n - 2].add(5);
        (counters[0] + counters[1]).get() => 8
    """)


def test_resources_in_parameters_locals_and_structs(check):
    check("""
        StructuredBuffer<float> given : register(t1);
        struct View { StructuredBuffer<float> source; int start; float at(int i) { return source[start + i]; } };
        int find(StructuredBuffer<float> source, float wanted) {
            for (int i = 0; i < 4; i++)
                for (int j = 0; j < 4; j++)
                    if (source[4 * i + j] == wanted) return 10 * i + j;
            return -1;
        }
        View view_from(int start) { View view; view.source = given; view.start = start; return view; }
        ---
        StructuredBuffer<float> local = given;
        int total = 0;
        for (int k = 0; k < 3; k++) total += find(local, 6 + 5 * k);
        total => 34
        View view = view_from(20);
        view.at(3) => 23.0
    """)


def test_reading_buffers(check):
    check("""
        struct Item { float a; float3 b; float2x2 m; };
        cbuffer Constants : register(b2) {
            float f; float2 v; float list[2]; float2x3 by_column; row_major float2x3 by_row;
        };
        StructuredBuffer<Item> items : register(t1);
        ---
        int one = 1;
        float3(v, list[one]) => 1.0, 2.0, 8.0
        by_column[one] => 13.0, 17.0, 21.0
        by_row[one] => 28.0, 29.0, 30.0
        mul(by_column, float3(1, 0, 0)) + mul(by_row, float3(0, 0, 100)) => 2612.0, 3013.0
        Item item = items[one];
        float4(item.a, item.b.x, item.m[0]) => 8.0, 9.0, 12.0, 14.0
        uint count, stride;
        items.GetDimensions(count, stride);
        uint2(count, stride) => 512, 32
    """)


def test_booleans_and_integer_matrices_in_buffers(check):
    written = check(
        """
        struct Flags { bool one; bool2 two; int last; row_major int2x2 m; };
        ConstantBuffer<Flags> given : register(b2);
        RWStructuredBuffer<Flags> kept : register(u3);
        ---
        bool3(given.one, given.two) => true, false, true
        given.one + given.two.y => 2
        given.m[1] => 3, 4
        Flags flags = given;
        kept[0] = flags; kept[0].m._12 = 9;
        """,
        data=struct.pack("12i", 7, 0, -1, 5, 1, 2, 0, 0, 3, 4, 0, 0),
    )
    assert struct.unpack_from("8i", written) == (1, 0, 1, 5, 1, 9, 3, 4)


def test_byte_address_buffers(check):
    written = check("""
        struct Record { float a; float2 b[2]; };
        ByteAddressBuffer given : register(t1);
        RWByteAddressBuffer raw : register(u3);
        ---
        asfloat(given.Load3(8)) => 2.0, 3.0, 4.0
        Record record = given.Load<Record>(40);
        float3(record.a, record.b[1]) => 10.0, 13.0, 14.0
        raw.Store2(0, uint2(5, 6)); raw.Store(8, record);
        uint old;
        raw.InterlockedAdd(4, 10, old);
        old => 6
        raw.InterlockedCompareExchange(0, 5, 1, old);
        old => 5
    """)
    assert struct.unpack_from("2i5f", written) == (1, 16, 10, 11, 12, 13, 14)


def test_intrinsics(check):
    check("""
        float x = -1.25, h = 0.5; uint u = 0x00F00100; int n = -20; float4 v = float4(1, 2, 3, 4);
        float4(frac(x), fmod(x, 1), round(h + 2), saturate(x)) => 0.75, -0.25, 2.0, 0.0
        float4(rcp(h), rsqrt(h), log10(h), atan2(h, x)) => 2.0, 1.4142, -0.301, 2.7611
        float4(lerp(2, 4, h), mad(x, h, 1), ldexp(x, 3), step(h, x)) => 3.0, 0.375, -10.0, 0.0
        sign(x) / 2 => 0
        float s, c, part;
        sincos(h, s, c);
        float2(s, c) => 0.4794, 0.8776
        float2(modf(x, part), part) => -0.25, -1.0
        float2(frexp(-x, part), part) => 0.625, 1.0
        int4(firstbithigh(u), firstbithigh(n), firstbitlow(u), countbits(u)) => 23, 4, 8, 5
        reversebits(u) => 0x00800F00
        int3(dot(int2(n, 2), int2(2, 3)), abs(n), mad(n, 2, 1)) => -34, 20, -39
        f32tof16(x) => 0xBD00
        f16tof32(u + 0x3B00) => 1.0
        AddUint64(uint2(n, 1), uint2(21, 2)) => 1, 4
        msad4(u + 3, uint2(0x04030201, 0x08070605), 100) => 340, 339, 338, 339
        dst(v, v * 2) => 1.0, 8.0, 3.0, 8.0
        lit(h, h, 2) => 1.0, 0.5, 0.25, 1.0
        D3DCOLORtoUBYTE4(v / 4) => 191, 127, 63, 255
        bool3(any(v - 1), all(v - 1), isfinite(x)) => true, false, true
    """)


def test_group_shared_memory_atomics_and_waves(check):
    check(
        """
        groupshared int cells[4];
        groupshared int total;
        void add_to_total(int amount) { InterlockedAdd(total, amount); }
        ---
        if (lane == 0) total = 0;
        GroupMemoryBarrierWithGroupSync();
        cells[lane] = lane * lane; add_to_total(lane);
        uint3 wave = uint3(WavePrefixSum(lane + 1), WaveActiveCountBits(lane > 0), WaveReadLaneAt(lane * 7, 2));
        GroupMemoryBarrierWithGroupSync();
        if (lane != 3) return;
        int2(cells[2], total) => 4, 6
        wave => 6, 3, 14
        """,
        size=4,
    )


def test_bit_fields_and_base_structs(check):
    written = check("""
        struct Packed { uint low : 4; int middle : 8; uint high : 21; float after; };
        struct Derived : Packed { int own; };
        static const Packed known = { 1, -2, 3, 4.0 };
        RWStructuredBuffer<Packed> kept : register(u3);
        ---
        uint n = 0x1F; Derived d = { n, n * 8, n, 0.5, 7 };
        int4(d.low, d.middle, d.high, d.own) => 15, -8, 31, 7
        d.low++; d.middle -= 1;
        int2(d.low, d.middle) => 0, -9
        kept[0] = (Packed)d; kept[0].high = 2;
        (Packed)d = known;
        float4(d.middle, d.high, d.after, d.own) => -2.0, 3.0, 4.0, 7.0
    """)
    assert struct.unpack_from("3if", written) == (0, 0xF7, 2, 0.5)  # on Vulkan, only fields of one type share a word


def test_bit_fields_of_one_type_share_words(check):
    written = check("""
        struct Packed { uint low : 4; uint middle : 8; uint high : 21; uint top : 3; float after; };
        RWStructuredBuffer<Packed> kept : register(u3);
        ---
        Packed packed = { 1, 0xF7, 2, 1, 0.5 }; kept[0] = packed;
        kept[0].middle => 0xF7
    """)
    assert struct.unpack_from("2if", written) == (0xF71, 2 | 1 << 21, 0.5)


def test_16_bit_types(check):
    check(
        """
        int16_t n = -3; uint16_t u = 65535; half h = 2049.0;
        int3(n, (uint16_t)n, u + (uint16_t)2) => -3, 65533, 1
        (int)h => 2048
        asuint16(h) => 0x6800
        """,
        enable_16bit_types=True,
    )


def test_a_negative_constant_index_is_out_of_bounds(lavapipe):
    snippet = """
        StructuredBuffer<float> items : register(t1);
        float at(StructuredBuffer<float> from, int index) { return from[index]; }
        ---
        (lane > 0 ? items[-1] + at(items, -2) : items[5]) => 5.0
    """
    check_numbers(lavapipe, HLSL, snippet)
