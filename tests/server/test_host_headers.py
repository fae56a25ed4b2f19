"""Headers that the editor opens as C++."""

import pytest

from tests.server.raw_editor import CAPABLE, about, actions, at, change, closing, hover, lines

HEADER = """#ifdef __cplusplus
#include <glm/glm.hpp>
using vec3 = glm::aligned_vec3;
#endif
struct Lamp {
    float power;
    vec3 colour;
};
"""
SHADER = """#version 450
#extension GL_GOOGLE_include_directive : require
#include "shared/host_device.h"
layout(std140, binding = 0) uniform Scene { Lamp lamp; };
void main() { gl_FragDepth = lamp.power; }
"""
CPP = "#include <vector>\nstruct Lamp { std::vector<float> power; };\n"


@pytest.fixture
def header(write):
    write("main.frag", SHADER)
    return write("shared/host_device.h", HEADER)


def test_a_header_is_served_through_a_closed_includer(raw, tmp_path, header):
    raw.start(tmp_path, capabilities=CAPABLE)
    uri = raw.open(header, "cpp")
    assert "offset 16" in raw.result(hover(uri, 6, 10))["contents"]["value"]
    assert raw.result(about("inlayHint", uri, range=lines(0, 8)))[-1]["label"].startswith("offset 16")
    found = raw.result(at("references", uri, 5, 11, context={"includeDeclaration": False}))
    assert [each["uri"] for each in found] == [(tmp_path / "main.frag").as_uri()]
    assert "Show 'Scene' as Rust" in str(raw.result(actions(uri, 5)))
    raw.expect(uri)


def test_the_rest_is_left_to_the_server_for_cpp(raw, tmp_path, header):
    raw.start(tmp_path)
    uri = raw.open(header, "cpp")
    assert raw.result(hover(uri, 6, 10))
    for request in (
        hover(uri, 2, 7),
        at("definition", uri, 2, 7),
        at("completion", uri, 5, 11),
        at("signatureHelp", uri, 5, 11),
        at("documentHighlight", uri, 5, 11),
        about("semanticTokens/full", uri),
        about("semanticTokens/range", uri, range=lines(0, 8)),
        about("foldingRange", uri),
        about("documentSymbol", uri),
        about("documentLink", uri),
    ):
        assert not raw.result(request), request


def test_rename_edits_the_unsaved_text(raw, tmp_path, header):
    raw.start(tmp_path, capabilities=CAPABLE)
    shader, uri = raw.open(tmp_path / "main.frag"), raw.open(header, "cpp")
    raw.send(change(uri, 7, HEADER.replace("    float power;", "    float reach;\n    float power;")))
    for request in at("rename", shader, 4, 36, newName="watts"), at("rename", uri, 6, 11, newName="watts"):
        changes = {each["textDocument"]["uri"]: each for each in raw.result(request)["documentChanges"]}
        assert (changes.keys(), changes[uri]["textDocument"]["version"]) == ({shader, uri}, 7)
        assert [each["range"]["start"] for each in changes[uri]["edits"]] == [{"line": 6, "character": 10}]


def test_includers_follow_the_unsaved_text(raw, tmp_path, header):
    raw.start(tmp_path)
    shader, uri = raw.open(tmp_path / "main.frag"), raw.open(header, "cpp")
    raw.send(change(uri, 1, HEADER.replace("vec3 colour", "vec5 colour")))
    raw.expect(shader, "include-error")
    raw.send(closing(uri))
    raw.expect(shader)
    raw.expect(uri)


def test_cpp_that_a_shader_strays_into_gets_no_errors(raw, tmp_path, header):
    header.write_bytes(
        HEADER.replace("ifdef __cplusplus", "ifndef SET_BY_THE_BUILD").replace("#include", "//").encode()
    )
    raw.start(tmp_path)
    shader = raw.open(tmp_path / "main.frag")
    raw.expect(shader, "include-error")
    uri = raw.open(header, "cpp")
    assert raw.codes(uri) == []
    assert not any(each["diagnostics"] for each in raw.sent("textDocument/publishDiagnostics") if each["uri"] == uri)


@pytest.mark.parametrize(("name", "language"), [("app.h", "cpp"), ("app.cs", "csharp"), ("app.py", "python")])
def test_a_file_that_no_shader_includes_is_only_a_buffer(raw, tmp_path, write, name, language):
    raw.start(tmp_path, capabilities=CAPABLE)
    uri = raw.open(write(name, CPP), language)
    for request in hover(uri, 1, 8), actions(uri, 1), {"method": "workspace/symbol", "params": {"query": "Lamp"}}:
        assert not raw.result(request)
    raw.send(closing(uri))
    assert raw.serves((tmp_path / "a.frag").as_uri())
    assert uri not in str(raw.received)


@pytest.mark.parametrize(("name", "language"), [("a.frag", "cpp"), ("a.h", "glsl"), ("a.txt", "vert"), ("a.inc", "")])
def test_a_shader_under_another_id_is_still_one(raw, tmp_path, write, name, language):
    raw.start(tmp_path)
    raw.expect(raw.open(write(name, "float gain = nope;"), language), "undeclared-name")


def test_the_list_follows_what_shaders_include(raw, tmp_path, header, write):
    def listed():
        return raw.wait(lambda each: each.get("method") == "shaderLsp/includedFiles")["params"]["uris"]

    late = write("late.inc", "float late = nope;\n")
    write("app.h", CPP)
    raw.start(tmp_path, includedFiles=True)
    assert (listed() or listed()) == [header.as_uri()]
    uri, shader = raw.open(late, "pascal"), raw.open(tmp_path / "main.frag")
    assert raw.result(hover(uri)) is None
    raw.send(change(shader, 1, SHADER + '#include "late.inc"\n'))
    assert listed() == [late.as_uri(), header.as_uri()]
    raw.expect(uri, "undeclared-name")
    raw.send(change(shader, 2, SHADER))
    assert listed() == [header.as_uri()]
    raw.expect(uri)


def test_workspace_symbols_reach_a_closed_header(raw, tmp_path, header):
    raw.start(tmp_path)
    [found] = raw.result({"method": "workspace/symbol", "params": {"query": "colour"}})
    assert (found["location"]["uri"], found["containerName"]) == (header.as_uri(), "Lamp")
