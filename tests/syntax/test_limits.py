"""Past a limit, the answer is a diagnostic that names it."""

import os

import pytest

from shader_lsp.semantics.model.options import Target
from shader_lsp.source import limits
from tests.support.snippets import Shader

DOUBLING = "#define M0 ;\n" + "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(8))


@pytest.mark.parametrize(
    ("limit", "text", "words"),
    [
        ("EXPANDED_TOKENS", DOUBLING + "M8", "more than 100 tokens here"),
        ("EXPANDED_TOKENS_PER_UNIT", DOUBLING + "M2\n" * 50, "more than 100 tokens; the rest"),
        ("MACRO_NESTING", "#define F(x) x\n" + "F(" * 101 + ")" * 101, "nested more than 100 deep"),
        ("RECOVERY_DEPTH", "void main() " + "{" * 101, "nested too deeply"),
    ],
    ids=lambda value: value if value.isupper() else "",
)
def test_a_limit(monkeypatch, limit, text, words):
    assert "limit-exceeded" not in Shader(text).codes
    monkeypatch.setattr(limits, limit, 100)
    (found,) = Shader(text).diagnostics
    assert (found.code, words in found.message) == ("limit-exceeded", True)


def test_checking_ends_after_too_many_faulty_declarations(monkeypatch):
    monkeypatch.setattr(limits, "ITEMS_WITH_ERRORS", 2)
    text = "#version 450\nvoid f();\nvoid main() { f(); }\n" + "".join(f"int a{n} = nope;\n" for n in range(9))
    codes = Shader(text + "void f() {}", target=Target.VULKAN).codes
    assert sorted(codes) == ["limit-exceeded", *["undeclared-name"] * 3]


@pytest.mark.parametrize(
    ("name", "struct"), [("a.frag", "struct S{} {{ {} a; }};\n"), ("a.wgsl", "struct S{} {{ a: {} }}\n")]
)
def test_structs_nest_only_so_deep(name, struct):
    lines = [struct.format(0, "bool"), *(struct.format(n + 1, f"S{n}") for n in range(limits.TYPE_NESTING))]
    assert Shader("".join(lines[:-1]), name).codes == []
    assert [each.message for each in Shader("".join(lines), name).diagnostics] == [
        "types are nested more than 255 deep here"
    ]


@pytest.mark.parametrize("name", ["a.frag", "a.hlsl"])
def test_long_chains_are_ordinary(name):
    branches = " else ".join(f"if (a == {n}) x = 1;" for n in range(2000))
    assert Shader(f"int f(int a) {{ int x = a{' + a' * 5000}; {branches} return x; }}", name).codes == []


def test_a_file_that_includes_itself():
    (found,) = Shader('#include "test.frag"\n#include "test.frag"\n').analysis.diagnostics
    assert (found.code, "more than 64 deep" in found.message) == ("limit-exceeded", True)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="this system has no named pipes")
def test_an_include_must_be_a_regular_file_of_a_sane_size(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 1 << 20)
    os.mkfifo(tmp_path / "pipe.h")
    (tmp_path / "folder.h").mkdir()
    (tmp_path / "large.h").write_text(" " * (limits.FILE_BYTES + 1))
    for name, reason in ("pipe", "not a regular file"), ("folder", "not a regular file"), ("large", "than 1 MiB"):
        (found,) = Shader(f'#include "{name}.h"', tmp_path / "a.frag").diagnostics
        assert (found.code, reason in found.message) == ("missing-include", True)


@pytest.mark.parametrize("name", ["a.frag", "a.hlsl", "a.wgsl"])
def test_an_open_document_that_is_too_large(monkeypatch, name):
    monkeypatch.setattr(limits, "FILE_BYTES", 1 << 20)
    (found,) = Shader("x" * (limits.FILE_BYTES + 1), name).diagnostics
    assert (found.code, "larger than 1 MiB" in found.message) == ("limit-exceeded", True)


def test_a_wgsl_function_that_is_too_deep_to_check_is_still_declared():
    deep = "(" * limits.CALL_DEPTH + "1" + ")" * limits.CALL_DEPTH
    assert Shader(f"fn f() {{ _ = {deep}; }}\nfn g() {{ f(); }}", "a.wgsl").codes == ["limit-exceeded"]


def test_nesting_past_the_call_depth_costs_only_its_own_declaration():
    deep = "(" * limits.CALL_DEPTH + "1" + ")" * limits.CALL_DEPTH
    assert Shader(f"int a = {deep};\nint b = nope;").codes == ["limit-exceeded", "undeclared-name"]


def test_a_constant_too_large_to_hold_has_no_value_but_is_no_error():
    levels = "".join(
        f"struct S{n + 1} {{ S{n} a, b; }}; const S{n + 1} c{n + 1} = S{n + 1}(c{n}, c{n});\n" for n in range(40)
    )
    shader = Shader("struct S0 { int a; }; const S0 c0 = S0(1);\n" + levels + "const bool same = c40 == c40;")
    assert (shader.codes, shader.analysis.module.items[-1].nodes[0].variable.value) == ([], None)
