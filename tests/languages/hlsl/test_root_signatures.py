"""Root signatures: their syntax, their own rules, and where a fault in one is marked."""

import os
import random

import pytest

from shader_lsp.languages.hlsl.root_signatures.parser import MOST_CHARACTERS, MOST_CLAUSES
from shader_lsp.semantics.model.options import Target
from tests.support.hlsl import NAME, check, check_line
from tests.support.snippets import open_shader

ROUNDS = int(os.environ.get("SHADER_LSP_FUZZ_ROUNDS", "150"))
MAIN = "float4 main() : SV_Target { return 1; }"
WHOLE = (
    "RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT | deny_hull_shader_root_access), "
    "CBV(b0, space = 1, flags = DATA_STATIC), SRV(t0, visibility = SHADER_VISIBILITY_VERTEX), "
    "srv(t0, VISIBILITY = SHADER_VISIBILITY_PIXEL, flags = 0), RootConstants(num32BitConstants = 4, b0), "
    "DescriptorTable(CBV(b1, numDescriptors = 2), UAV(u0, numDescriptors = unbounded, flags = DESCRIPTORS_VOLATILE), "
    "SRV(t1, offset = 8), SRV(t2, offset = DESCRIPTOR_RANGE_OFFSET_APPEND), visibility = SHADER_VISIBILITY_ALL), "
    "DescriptorTable(Sampler(s0, numDescriptors = 2)), "
    "StaticSampler(s2, filter = FILTER_COMPARISON_MIN_MAG_LINEAR_MIP_POINT, addressU = TEXTURE_ADDRESS_CLAMP, "
    "mipLODBias = -1.5f, maxAnisotropy = 8, comparisonFunc = COMPARISON_GREATER, minLOD = 0, maxLOD = 3.4e+38f),"
)


def faults(signature, **settings):
    found = open_shader(f'[RootSignature("{signature}")] {MAIN}', name=NAME, **settings).diagnostics
    return [(each.code, each.location.text, each.message) for each in found]


@pytest.mark.parametrize("signature", [WHOLE, "", "RootFlags(0)", "CBV(b0), \\\r\n SRV(t0)", "CBV(\\x620)"])
def test_sound_ones(signature):
    assert faults(signature) == []


@pytest.mark.parametrize(
    ("signature", "culprit", "message"),
    [
        ("CBV(b0, SRV(t0)", "SRV", "'CBV' needs its ')' before 'SRV'"),
        ("CBV(b0", "b0", "ends here; expected ',' or ')'"),
        ("CBV(b0) SRV(t0)", "SRV", "expected ','"),
        ("CBV(b0),\tSRV(t0)", "\t", "no tabs"),
        ("CBV(b0),\\nSRV(t0)", "\\", "no line breaks"),
        ("CBV(t3)", "t3", "needs a 'b' register"),
        ("CBV(B0)", "B0", "expected a register such as 'b0'"),
        ("CBV(b0, b1)", "b1", "already has a register"),
        ("CBV(space = 1)", "CBV", "needs a register"),
        ("CBV(b0, space = 1, SPACE = 2)", "SPACE", "given twice"),
        ("CBV(b0, space = -1)", "-1", "a whole number"),
        ("CBV(b0, space = 4294967296)", "4294967296", "32 bits"),
        ("CBV(b0, space = 4294967290)", "4294967290", "belong to the system"),
        ("CBV(b0, numDescriptors = 2)", "numDescriptors", "expected 'space', 'visibility' or 'flags'"),
        ("CBV(b0, visibility = SHADER_VISIBILITY_PIXLE)", "SHADER_VISIBILITY_PIXLE", "'SHADER_VISIBILITY_PIXEL'?"),
        ("CBV(b0, flags = DATA_STATIC | DATA_VOLATILE)", "DATA_VOLATILE", "cannot be combined"),
        ("RootConstants(b0)", "RootConstants", "needs 'num32BitConstants'"),
        ("RootFlags(0), RootFlags(0)", "RootFlags", "given twice"),
        ("RootFlags(1)", "1", "expected 0 or a word such as"),
        ("RootFlags(LOCAL_ROOT_SIGNATURE)", "LOCAL_ROOT_SIGNATURE", "only for a 'LocalRootSignature'"),
        ("Sampler(s0)", "Sampler", "inside a 'DescriptorTable'"),
        ("DescriptorTable(visibility = SHADER_VISIBILITY_ALL)", "DescriptorTable", "at least one range"),
        ("DescriptorTable(SRV(t0), Sampler(s0))", "Sampler", "a table of their own"),
        ("DescriptorTable(SRV(t0, numDescriptors = 0))", "0", "at least one descriptor"),
        ("DescriptorTable(SRV(t0, numDescriptors = unbounded), UAV(u0))", "UAV", "needs an 'offset'"),
        ("DescriptorTable(SRV(t4294967295, numDescriptors = 2))", "SRV", "goes past"),
        ("DescriptorTable(Sampler(s0, flags = DATA_STATIC))", "DATA_STATIC", "a sampler has no data"),
        ("DescriptorTable(SRV(t0, flags = DATA_STATIC | DESCRIPTORS_VOLATILE))", "DATA_STATIC", "cannot be combined"),
        ("StaticSampler(s0, maxAnisotropy = 17)", "17", "from 0 to 16"),
        ("StaticSampler(s0, mipLODBias = 16)", "16", "from -16 to 15.99"),
        ("StaticSampler(s0, maxLOD = 1e39)", "1e39", "too large"),
        ("SRV(t3), DescriptorTable(SRV(t1, numDescriptors = 4))", "t1", "gives 't3' twice"),
        ("CBV(b0, visibility = SHADER_VISIBILITY_PIXEL), RootConstants(b00, num32BitConstants = 1)", "b00", "twice"),
    ],
)
def test_a_fault_is_marked_on_its_word(signature, culprit, message):
    ((code, text, said),) = faults(signature)
    assert (code, text) == ("invalid-root-signature", culprit)
    assert message in said


def test_size():
    assert faults("RootConstants(b0, num32BitConstants = 61), SRV(t0), DescriptorTable(UAV(u0))") == []
    ((code, text, message),) = faults("RootConstants(b0, num32BitConstants = 63), SRV(t0)")
    assert (code, text) == ("large-root-signature", "SRV")
    assert "takes 65 words" in message


@pytest.mark.parametrize("line_break", ["\n", "\r\n"])
def test_through_macros_and_adjacent_literals(line_break):
    header = '#define TEXTURES "SRV(t0), " \\\n    "SRV(t1, spcae = 1)"\n'.replace("\n", line_break)
    source = f'#include "shared.hlsli"\n#define ALL "CBV(b0), " TEXTURES\n[RootSignature(ALL)] {MAIN}'
    shader = open_shader(source, name=NAME, files={"shared.hlsli": header})
    found = shader.diagnostics[0]
    assert (found.location.text, found.location.line, found.fix.text) == ("spcae", 1, "space")
    assert [each.location.text for each in found.related] == ["ALL"]


def test_an_edit_to_the_macro_moves_the_error():
    shader = open_shader(f'#define RS "CBV(t0)"\n[RootSignature(RS)] {MAIN}', name=NAME)
    shader.replace('"CBV', '"SRV(t1), CBV')
    assert [each.location.text for each in shader.diagnostics] == ["t0"]
    shader.replace("t0", "b0")
    assert shader.codes == []


def test_text_that_is_spelled_in_no_file_is_marked_where_it_is_used():
    check(f"""
        #define TEXT(x) #x
        [RootSignature("CBV(" TEXT(t0) ")")] {MAIN}
        //                    ^^^^^^^^ invalid-root-signature
    """)
    check_line(f"[RootSignature(RS)] {MAIN}", "invalid-root-signature", defines={"RS": '"CBV(t0)"'})


def test_only_where_dxc_reads_it():
    assert faults("CBV(", target=Target.VULKAN) == []
    check(f'[RootSignature("CBV(")] void other() {{}} {MAIN}', entry="main")


def test_subobjects():
    check('GlobalRootSignature a = {"CBV(b0)"}; LocalRootSignature b = {"RootFlags(LOCAL_ROOT_SIGNATURE)"};')
    check_line('GlobalRootSignature a = {"RootFlags(LOCAL_ROOT_SIGNATURE)"};', "invalid-root-signature", "only for")
    check_line('LocalRootSignature a = {"CBV(b0), " "CBV(b0)"};', "invalid-root-signature", "twice")
    check_line('LocalRootSignature a = {""};', "invalid-root-signature", "empty")
    check_line('[RootSignature("")] [shader("raygeneration")] void f() {}', "invalid-root-signature", "ray tracing")


def test_limits():
    most = [f"StaticSampler(s{number})" for number in range(MOST_CLAUSES)]
    assert faults(",".join(most)) == []
    assert [each[0] for each in faults(",".join([*most, "CBV(b0)"]))] == ["limit-exceeded"]
    assert [each[0] for each in faults(" " * (MOST_CHARACTERS + 1))] == ["limit-exceeded"]
    assert "32 bits" in faults(f"CBV(b{'9' * 5000})")[0][2]


def test_no_damage_to_one_makes_us_fail_or_mark_outside_it():
    chance, caught = random.Random(1), 0
    pieces = ["", "(", ")", ",", "|", "=", "0", "-", ".", "e", "9" * 12, "\\t", "\\\n", "é", "٣", '" "', "SRV(t0)"]
    for _ in range(ROUNDS):
        text = WHOLE
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(text))
            if "\\" not in text[max(at - 1, 0) : at + 8] and '"' not in text[max(at - 2, 0) : at + 8]:
                text = text[:at] + chance.choice(pieces) + text[at + chance.randint(0, 6) :]
        found = faults(text)
        caught += bool(found)
        assert all(code.endswith("root-signature") and word and word in text for code, word, _ in found), text
    assert caught > ROUNDS * 2 / 3


RESOURCES = """
    cbuffer Frame : register(b1) { float4 tint; }
    Texture2D picture : register(t0, space1);
    Texture2D layers[3] : register(t2);
    StructuredBuffer<float4> rows : register(t8);
    Buffer<float4> chosen : register(space2);
    AppendStructuredBuffer<float4> found : register(u1);
    float4 loose;
    RWStructuredBuffer<float4> counted : register(u2);
    tbuffer Late { float4 last; }
    Buffer<float4> first, second;
"""


def unbound(signature, value, marker="", **settings):
    main = f'{marker}[RootSignature("{signature}")] float4 main(uint2 at : AT) : SV_Target {{ return {value}; }}'
    found = open_shader(RESOURCES + main, name=NAME, target=Target.D3D, **settings).diagnostics
    assert all(each.code == "unbound-resource" and each.location.text == "RootSignature" for each in found)
    return [f"{each.severity}: {each.message}" for each in found]


@pytest.mark.parametrize(
    ("value", "good", "bad", "message"),
    [
        ("tint", "RootConstants(b1, num32BitConstants = 4)", "CBV(b0)", "'Frame' needs b1, which"),
        (
            "tint",
            "CBV(b1, visibility = SHADER_VISIBILITY_PIXEL)",
            "CBV(b1, visibility = SHADER_VISIBILITY_HULL)",
            "HULL",
        ),
        ("tint", "CBV(b1)", "CBV(b1), RootFlags(DENY_PIXEL_SHADER_ROOT_ACCESS)", "DENY_PIXEL"),
        ("picture[at]", "DescriptorTable(SRV(t0, space = 1))", "DescriptorTable(SRV(t0))", "t0 of space 1"),
        ("picture[at]", "DescriptorTable(SRV(t0, space = 1))", "SRV(t0, space = 1)", "needs a 'DescriptorTable'"),
        (
            "layers[at.x][at]",
            "DescriptorTable(SRV(t1, numDescriptors = unbounded))",
            "DescriptorTable(SRV(t2, numDescriptors = 2), SRV(t4))",
            "t2 to t4, which the root signature does not give in one range",
        ),
        ("rows[at.x]", "SRV(t8)", "UAV(u8)", "needs t8"),
        ("chosen[at.x]", "DescriptorTable(SRV(t0, space = 2))", "DescriptorTable(SRV(t1, space = 2))", "t0 of space 2"),
        ("found.Append(1), 1", "DescriptorTable(UAV(u1))", "UAV(u1)", "needs a 'DescriptorTable'"),
        ("counted.IncrementCounter()", "DescriptorTable(UAV(u2))", "UAV(u2)", "has no counter"),
        (
            "second[at.x] + first[at.x] + last",
            "DescriptorTable(SRV(t0, numDescriptors = 3))",
            "DescriptorTable(SRV(t0), SRV(t2))",
            "'second' needs t1",
        ),
        ("loose + tint", "CBV(b0), CBV(b1)", "CBV(b1), CBV(b2)", "'$Globals' needs b0"),
    ],
)
def test_each_resource_that_is_used_must_be_given(value, good, bad, message):
    assert unbound(good, value, entry="main") == []
    (said,) = unbound(bad, value, entry="main")
    assert said.startswith("error")
    assert message in said


def test_what_is_not_used_need_not_be_given():
    assert unbound("", "false ? tint : 1", entry="main") == []


def test_a_library_is_only_warned():
    (said,) = unbound("", "tint", '[shader("pixel")]')
    assert said.startswith("warning")
