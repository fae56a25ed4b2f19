import pytest

from shader_lsp.ide.navigation.document_symbols import flattened, outline, query_pattern
from tests.ide.markers import Marked


def described(entries):
    return [(each.name, each.kind, *([described(each.children)] if each.children else [])) for each in entries]


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("glsl", "«struct S { int «a;» int «b;» }»;\n«const int N = 1;»\n«int f(int p) { int local; return p; }»"),
        (
            "hlsl",
            "«struct S { int «a;» int «b;» }»;\n«static const int N = 1;»\n«int f(int p) { int local; return p; }»",
        ),
        ("wgsl", "«struct S { «a: array<i32, 2>,» «b: i32» }»\n«const N = 1;»\n«fn f(p: i32) { let local = p; }»"),
    ],
)
def test_declarations_with_their_extents(language, source):
    shader = Marked(language, source)
    entries = outline(shader.analysis)
    members = [("a", "member"), ("b", "member")]
    assert described(entries) == [("S", "struct", members), ("N", "constant"), ("f", "function")]
    shader.assert_marks(each.whole for each, _ in flattened(entries))


def test_enumerators_lie_in_their_enum_and_template_parameters_are_left_out():
    shader = Marked("hlsl", "enum E { A, B = 2 }; template<typename T, int N> T twice(T v) { return v * N; }")
    expected = [("E", "type", [("A", "constant"), ("B", "constant")]), ("twice", "function")]
    assert described(outline(shader.analysis)) == expected


def test_namespaces_hold_their_declarations():
    source = "«namespace A { «namespace B { «void f() {}» }» «static int v;» }»\n«namespace Z { «static int w;»»"
    shader = Marked("hlsl", source)
    entries = outline(shader.analysis)
    inner = [("B", "namespace", [("f", "function")]), ("v", "variable")]
    assert described(entries) == [("A", "namespace", inner), ("Z", "namespace", [("w", "variable")])]
    shader.assert_marks(each.whole for each, _ in flattened(entries))


def test_blocks_and_macros_but_nothing_from_includes():
    source = '#include "a.h"\n#define M 1\nuniform U { float a; } u;\nvoid f() { broken( }'
    shader = Marked("glsl", source, files={"a.h": "float other;"})
    expected = [("M", "macro"), ("U", "block", [("a", "member")]), ("u", "variable"), ("f", "function")]
    assert described(outline(shader.analysis)) == expected


@pytest.mark.parametrize(
    ("query", "matches"), [("", True), ("lightdir", True), ("lD", True), ("l d", True), ("dl", False), ("l.*[", False)]
)
def test_a_query_matches_letters_in_order(query, matches):
    assert bool(query_pattern(query).search("light_Direction")) is matches
