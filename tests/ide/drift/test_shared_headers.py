import pytest
from lsprotocol import types

from shader_lsp.ide.drift import readings
from tests.support.client import hover_at

CODE = "host-layout-mismatch"
DIRECTX = "using float2 = DirectX::XMFLOAT2; using float3 = DirectX::XMFLOAT3; using float4 = DirectX::XMFLOAT4;"
WIND = "struct Sky {\n    float2 wind;\n    float3 tint;\n};\n"
TINT = "HLSL puts 'tint' at 16, C++ at 8"


def shader(buffer="ConstantBuffer<Sky> sky : register(b0);", before=""):
    return f'{before}#include "sky.h"\n{buffer}\nfloat4 main() : SV_Target {{ return 1; }}\n'


def header(structs=WIND, cpp=DIRECTX, other=""):
    return f"#ifdef __cplusplus\n{cpp}\n#else\n{other}\n#endif\n{structs}"


def messages(folder, files, *arguments):
    folder.write({"sky_ps.hlsl": shader(), **{name: text.encode() for name, text in files.items()}})
    return [each["message"] for each in folder.check(*arguments or ["sky_ps.hlsl"])]


def test_it_is_on_the_buffer_in_a_shader_and_on_the_member_in_the_header(folder):
    assert messages(folder, {"sky.h": header()}) == [TINT]
    assert [(each["path"], each["line"], each["code"]) for each in folder.check("sky.h")] == [
        ("sky.h", 8, CODE),
        ("sky_ps.hlsl", 2, CODE),
    ]


def test_a_buffer_in_the_header_is_reported_once_for_all_its_includers(folder):
    text = header(
        "CBUFFER(Sky) { float2 wind; float3 tint; };",
        f"{DIRECTX}\n#define CBUFFER(name) struct alignas(16) name",
        "#define CBUFFER(name) cbuffer name",
    )
    folder.write({"sky.h": text, "a_ps.hlsl": shader(""), "b_ps.hlsl": shader("")})
    assert folder.run("check", ".")[1].count(TINT) == 1


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ("float3 tint; float gain; float2 wind;", None),
        ("float2 wind; ALIGNED float3 tint;", None),
        ("float gain; ALIGNED float2 wind;", "HLSL puts 'wind' at 4, C++ at 16"),
        ("bool a; bool b;", "HLSL puts 'b' at 4, C++ at 1"),
        ("bool a; float b;", "HLSL reads 4 bytes for 'a', but C++ writes only the first"),
        ("float weights[4];", "HLSL puts the elements of 'weights' 16 bytes apart, C++ 4"),
        ("float4 weights[4]; float last[1];", None),
        ("float3x3 turn;", "HLSL puts the columns of 'turn' 16 bytes apart, C++ 12"),
        ("float2 wind;\n#ifdef __cplusplus\nchar gap[8];\n#endif\nfloat3 tint;", None),
        ("uint a : 4; uint b : 28; float gain; float3 tint;", TINT),
        ("float2 wind; float sum() { return wind.x + wind.y; } static const int N = 2; float3 tint;", TINT),
        ("float2 wind; float padding[2];", None),
        ("float2 wind; float padding[2]; float4 tint;", "HLSL puts 'padding' at 16, C++ at 8"),
        ("half a; float b;", None),  # a flag of the compiler decides its size
    ],
)
def test_members(folder, members, message):
    cpp = f"{DIRECTX} typedef XMFLOAT3X3 float3x3; using half = uint16_t;\n#define ALIGNED alignas(16)"
    text = header(f"struct Sky {{ {members} }};", cpp, "#define ALIGNED")
    assert messages(folder, {"sky.h": text}) == [message] * bool(message)


@pytest.mark.parametrize(
    "cpp",
    [
        "#include <engine/math.h>",  # its float3 may well align to 16
        "using float2 = glm::vec2; using float3 = glm::aligned_vec3;",
        "#define GLM_FORCE_DEFAULT_ALIGNED_GENTYPES\nusing float2 = glm::vec2; using float3 = glm::vec3;",
        "using float2 = simd::float2; using float3 = simd_float3;",
        "using float2 = XMFLOAT2; using float3 = XMFLOAT3A;",
        "using float2 = XMFLOAT2;\n#define float3 ENGINE_ALIGN(16) XMFLOAT3",
        "using float2 = XMFLOAT2;\n#define float3 ALIGN16 XMFLOAT3",
        "using float2 = XMFLOAT2; struct float3 { float x, y, z; } ALIGN16;",
        "using float2 = XMFLOAT2;\n#ifdef _MSC_VER\nusing float3 = XMFLOAT3A;\n#else\nusing float3 = XMFLOAT3;\n#endif",
        "struct float2 { virtual ~float2(); float x, y; }; using float3 = XMFLOAT3;",
    ],
)
def test_it_is_quiet_where_cpp_may_agree(folder, cpp):
    assert messages(folder, {"sky.h": header(cpp=cpp)}) == []


def test_an_unknown_vector_is_reported_if_no_usual_choice_fits(folder):
    text = header("struct Sky { float4 tint; float a[2]; };", "#include <engine/math.h>")
    assert messages(folder, {"sky.h": text}) == ["HLSL puts the elements of 'a' 16 bytes apart, C++ 4"]


def test_the_build_can_realign_glm(folder):
    assert messages(folder, {"sky.h": header(cpp="using namespace glm; using float2 = vec2; using float3 = vec3;")})
    assert not messages(folder, {"CMakeLists.txt": "add_compile_definitions(GLM_FORCE_DEFAULT_ALIGNED_GENTYPES)"})


def test_the_size_counts_only_in_an_array(folder):
    files = {"sky.h": header("struct ALIGNED Sky { float3 a; };", f"{DIRECTX}\n#define ALIGNED alignas(16)")}
    files["sky.h"] = files["sky.h"].replace("#else", "#else\n#define ALIGNED")
    assert messages(folder, files) == []
    files["sky_ps.hlsl"] = shader("StructuredBuffer<Sky> skies;")
    message = "in an array, HLSL puts each 'Sky' 12 bytes after the last, C++ 16"
    assert messages(folder, files, "--target", "d3d", "sky_ps.hlsl") == [message]
    assert messages(folder, files) == []  # it fits on Vulkan, and no target is set


def test_a_struct_that_cpp_or_the_buffers_lack_is_left_alone(folder):
    assert messages(folder, {"sky.h": header("", other=WIND)}) == []
    assert messages(folder, {"sky.h": header(), "sky_ps.hlsl": shader("static Sky sky;")}) == []


def test_the_host_may_define_what_the_shader_does(folder):
    text = header("struct Sky {\n#ifdef FOG\nfloat4 fog;\n#endif\nfloat4 tint; };")
    assert messages(folder, {"sky.h": text, "sky_ps.hlsl": shader(before="#define FOG\n")}) == []


def test_a_header_is_shared_if_cpp_includes_it(folder):
    types_ = "struct float2 { float x, y; };\nstruct float3 { float x, y, z; };\n"
    assert messages(folder, {"sky.h": WIND, "src/main.cpp": '// #include "../sky.h"\n', "src/math.h": types_}) == []
    assert messages(folder, {"src/scene.h": '#include "math.h"\n#include "sky.h"\n'}) == []
    assert messages(folder, {"src/main.cpp": '#include <vector>\n#include "scene.h"\n'}) == [TINT]
    assert messages(folder, {"src/sky.h": "// another one\n"}) == []


def test_a_header_is_shared_if_a_shared_one_includes_it(folder):
    assert messages(folder, {"sky.h": header('#include "inner.h"\n'), "inner.h": WIND}) == [TINT]
    assert messages(folder, {"sky.h": header("", other='#include "inner.h"')}) == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_as_saved_on_windows(folder, encoding):
    folder.write({"sky.h": ("// é\n" + header()).replace("\n", "\r\n").encode(encoding)})
    assert messages(folder, {}) == [TINT]


def test_it_can_be_silenced(folder):
    assert messages(folder, {"sky.h": header(WIND.replace("tint;", f"tint; // shader-lsp: ignore {CODE}"))}) == []


@pytest.mark.parametrize("cpp", ["struct {" * 3000, "(" * 3000, "} ) ] enum", "int a[" + "(" * 9000 + "];", "using"])
def test_broken_cpp_is_no_failure(folder, cpp):
    assert messages(folder, {"sky.h": header(cpp=f"{DIRECTX}\n{cpp}")}) in ([], [TINT])


def test_a_header_is_read_once_for_many_shaders(folder, monkeypatch):
    calls, preprocess = [], readings.preprocess
    monkeypatch.setattr(readings, "preprocess", lambda *given: calls.append(given) or preprocess(*given))
    folder.write({"sky.h": header("struct Sky { float4 a; };"), **{f"s{n}_ps.hlsl": shader() for n in range(9)}})
    assert (folder.check("-j1", "."), len(calls)) == ([], 1)


async def fixes(editor, name, diagnostic):
    identifier, context = types.TextDocumentIdentifier(editor.uri(name)), types.CodeActionContext([], ["quickfix"])
    return await editor.client.text_document_code_action_async(
        types.CodeActionParams(identifier, diagnostic.range, context)
    )


async def test_in_an_open_header_with_its_hover_and_fix(editor):
    await editor.start({"sky.h": header(), "a_ps.hlsl": shader(""), "b_ps.hlsl": shader()})
    await editor.open("sky.h", "cpp")
    (warning,) = await editor.expect("sky.h", CODE)
    assert (warning.message, warning.range.start.line) == (TINT, 7)
    fix = (await fixes(editor, "sky.h", warning))[0]
    assert fix.title == "Add 8 bytes of padding before 'tint', for C++"
    (edit,) = fix.edit.document_changes[0].edits
    assert (edit.range.start, edit.range.end) == (types.Position(7, 0),) * 2
    editor.type("sky.h", header().replace("    float3 tint", edit.new_text + "    float3 tint"))
    await editor.expect("sky.h")


async def test_hover_shows_both(editor):
    await editor.start({"sky.h": header(), "sky_ps.hlsl": shader()})
    await editor.open("sky.h", "cpp")
    await editor.expect("sky.h", CODE)
    member, struct = [str(await hover_at(editor.client, editor.uri("sky.h"), *at)) for at in ((7, 12), (5, 8))]
    assert "**offset 16**" in member
    assert "In C++: **offset 8**" in member
    assert "In **C++**: 20 bytes" in struct
    assert ["tint", "16", "8"] in [line.split() for line in struct.replace("\\n", "\n").splitlines()]
