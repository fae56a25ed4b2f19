"""Work graph nodes, exported functions, and what the entry points of a library share."""

import pytest

from tests.support.hlsl_validation import check_verdict, shader

RECORDS = """
struct R { uint a; }; struct G { uint3 grid : SV_DispatchGrid; }; struct Nested { G inner; };
struct [NodeTrackRWInputSharing] Tracked { uint a; }; groupshared float sums[4];
"""
WIDE = "[numthreads(2, 2, 1)] [NodeDispatchGrid(1, 1, 1)]"
OPEN = "[numthreads(2, 2, 1)] [NodeMaxDispatchGrid(8, 1, 1)]"
GROUP = '[NodeLaunch("coalescing")] [numthreads(2, 2, 1)]'
THREAD = '[NodeLaunch("thread")]'
SAMPLES = "sink[0] = day.Sample(smooth, level).x;"
SHARES = "sums[count] = 1; sink[0] = sums[shift.x];"


def node(attributes, parameters="", body=""):
    return f'{RECORDS} [shader("node")] {attributes} void run({parameters}) {{ {body} }}'


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (node(WIDE, "DispatchNodeInputRecord<R> r, uint3 id : SV_GroupID", SAMPLES + SHARES), ""),
        (node(OPEN, "DispatchNodeInputRecord<Nested> r"), ""),
        (node(GROUP, "[MaxRecords(4)] GroupNodeInputRecords<R> r, uint i : SV_GroupIndex", SHARES), ""),
        (node(THREAD, "[MaxRecordsSharedWith(b)] NodeOutput<R> a, [MaxRecords(1)] EmptyNodeOutputArray b"), ""),
        (node(WIDE, "RWDispatchNodeInputRecord<Tracked> r", "r.FinishedCrossGroupSharing();"), ""),
        (node(""), "invalid-entry-point: 'numthreads'"),
        (node("[numthreads(1, 1, 1)]"), "invalid-entry-point: either 'NodeDispatchGrid'"),
        (node(WIDE + "[NodeMaxDispatchGrid(1, 1, 1)]"), "invalid-entry-point: not both"),
        (node(THREAD + "[numthreads(2, 1, 1)]"), "invalid-attribute: one thread"),
        (node(GROUP + "[NodeDispatchGrid(1, 1, 1)]"), "invalid-attribute: only for broadcasting"),
        (node("[numthreads(1, 1, 1)] [NodeDispatchGrid(4096, 4096, 1)]"), "invalid-attribute: 16,777,215"),
        (node("[numthreads(1, 1, 65)] [NodeDispatchGrid(1, 1, 1)]"), "invalid-attribute: along z"),
        (node(THREAD + "[NodeMaxRecursionDepth(33)]"), "invalid-attribute: 32 deep"),
        (node(OPEN, "DispatchNodeInputRecord<R> r"), "invalid-entry-point: 'SV_DispatchGrid'"),
        ("struct F { int g : SV_DispatchGrid; };" + node(THREAD, "NodeOutput<F> f"), "invalid-semantic: three 'uint'"),
        ("struct F { Texture2D t; };" + node(THREAD, "NodeOutput<F> f"), "invalid-entry-point: a resource"),
        ("struct F {};" + node(THREAD, "NodeOutput<F> f"), "invalid-entry-point: empty"),
        (node(WIDE, "ThreadNodeInputRecord<R> r"), "invalid-entry-point: 'DispatchNodeInputRecord'"),
        (node(GROUP, "EmptyNodeInput a, EmptyNodeInput b"), "invalid-entry-point: one input"),
        (node(GROUP, "uint3 id : SV_GroupID"), "invalid-semantic: no 'SV_GroupID'"),
        (node(WIDE, "float x"), "invalid-semantic: a record, an output"),
        (node(WIDE, "NodeOutput<R> a[2]"), "invalid-entry-point: in an array"),
        (node(WIDE, "[MaxRecords(2)] DispatchNodeInputRecord<R> r"), "invalid-attribute: coalescing"),
        (node(WIDE, "[NodeArraySize(2)] NodeOutput<R> a"), "invalid-attribute: array of outputs"),
        (node(WIDE, "[MaxRecordsSharedWith(a)] NodeOutput<R> a"), "invalid-attribute: another output"),
        (node(WIDE, "DispatchNodeInputRecord<Tracked> r"), "invalid-entry-point: 'RWDispatchNodeInputRecord'"),
        (node(WIDE, "RWDispatchNodeInputRecord<R> r", "r.FinishedCrossGroupSharing();"), "invalid-attribute: on 'R'"),
        (node(GROUP, body=SAMPLES), "wrong-stage: derivatives"),
        (node(THREAD, body="GroupMemoryBarrierWithGroupSync();"), "wrong-stage: needs a group"),
        (node(THREAD, body=SHARES), "wrong-stage: thread node has no group"),
        (f'[shader("compute")] {WIDE} void run() {{}}', "invalid-attribute: only for nodes"),
    ],
)
def test_nodes(source, expected):
    check_verdict("", source, expected)


TWINS = "RWBuffer<float> a : register(u4); RWBuffer<float> b : register(u4);"


@pytest.mark.parametrize(
    ("heading", "second", "expected"),
    [
        ('[shader("raygeneration")]', "b[0] = 1;", "overlapping-registers: u4"),
        ('[shader("raygeneration")]', "if (false) b[0] = 1;", ""),
        ('[shader("compute")] [numthreads(1, 1, 1)]', "b[0] = 1;", ""),
    ],
)
def test_shaders_that_are_compiled_together_share_their_registers(heading, second, expected):
    check_verdict("", f"{TWINS} {heading} void f() {{ a[0] = 1; }} {heading} void g() {{ {second} }}", expected)


def test_an_exported_function_gets_warnings_unless_an_entry_point_is_compiled():
    source = TWINS + "export void f() { a[0] = 1; } export void g() { b[0] = 1; }"
    assert shader("", source).codes == ["unsupported-use"]
    assert shader("comp", source + "MAIN { f(); }").codes == []
