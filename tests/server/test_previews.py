"""A file with large headers gets its own diagnostics first. One with small headers gets all at once."""

import threading

import pytest

from shader_lsp.server import slow_analyses
from shader_lsp.server.parts import Parts
from shader_lsp.syntax.parsing.parser import Parser
from tests.server.in_process import serving
from tests.server.raw_editor import about, at, change, hover, opening

BODY = "    x = x * 2.0 + 1.0;\n" * 50
BROKEN = "float broken() { return in_header; }\n"
MAIN = {
    "hlsl": '#include "lib.h"\nfloat4 main() : SV_Target { return helper0(own); }\n',
    "glsl": '#version 450\n#extension GL_GOOGLE_include_directive : require\n#include "lib.h"\n'
    "void main() { helper0(own); }\n",
}


def header(functions=30):
    return "".join(f"// Doubles.\nfloat helper{n}(float x) {{\n{BODY}    return x;\n}}\n" for n in range(functions))


@pytest.mark.parametrize(("language", "name"), [("hlsl", "a.hlsl"), ("glsl", "a.frag")])
def test_own_errors_come_first_and_those_of_headers_follow(raw, write, tmp_path, language, name):
    write("lib.h", header() + BROKEN)
    raw.start(tmp_path)
    uri = raw.open(write(name, MAIN[language]), language)
    assert raw.codes(uri) == ["undeclared-name"]
    assert raw.codes(uri) == ["include-error", "undeclared-name"]
    raw.send(change(uri, 1, MAIN[language].replace("own", "1.0")))
    assert raw.codes(uri, 1) == ["include-error"]
    other = raw.open(write("b" + name, MAIN[language]), language)
    assert raw.codes(other) == ["include-error", "undeclared-name"]


@pytest.mark.parametrize(
    "text",
    [
        header(2),
        header() + "#define KIND cbuffer\n#define NAMED(n) n\nKIND NAMED(Frame) { float time; }\n",
    ],
    ids=["small", "a block that looks like a function"],
)
def test_the_first_diagnostics_are_all_there_are(raw, write, tmp_path, text):
    write("lib.h", text + BROKEN)
    raw.start(tmp_path)
    assert raw.codes(raw.open(write("a.hlsl", MAIN["hlsl"]), "hlsl")) == ["include-error", "undeclared-name"]


def test_a_preview_does_not_miss_what_only_a_header_does(raw, write, tmp_path):
    write("lib.h", header() + BROKEN + "layout(location = 0) out vec4 color;\nvoid paint() { color = vec4(1.0); }\n")
    raw.start(tmp_path)
    uri = raw.open(write("a.frag", MAIN["glsl"].replace("helper0(own)", "paint()")))
    assert raw.codes(uri) == []
    assert raw.codes(uri) == ["include-error"]


def hold_up(session, monkeypatch):
    """Keeps the whole analysis at its first step, as if it were endless. The event lets it go on."""
    release, diagnostics = threading.Event(), Parts.diagnostics

    def held(parts, document):
        while parts is session.parts and document.uri not in session.contexts.stopped and not release.wait(0.001):
            session.scheduler.pause()
        return diagnostics(parts, document)

    monkeypatch.setattr(Parts, "diagnostics", held)
    return release


async def next_sent(served, method):
    while (message := await served.sent.get()).get("method") != method:
        if "id" in message and "method" in message:
            served.send({"id": message["id"], "result": None})
    return message["params"]


async def test_hover_completion_and_edits_are_served_before_any_body_is_parsed(folder, monkeypatch):
    folder.write({"lib.h": header(), "a.hlsl": MAIN["hlsl"]})
    uri, counts, parse = (folder.root / "a.hlsl").as_uri(), [], Parser.parse
    monkeypatch.setattr(Parser, "parse", lambda self, tokens: counts.append(len(tokens)) or parse(self, tokens))
    monkeypatch.setattr("shader_lsp.server.scheduler._LONG_REQUEST", 0)  # so the hover gives way, and must come back
    async with serving(folder) as served:
        release = hold_up(served.session, monkeypatch)
        served.send(opening(uri, MAIN["hlsl"], "hlsl"))
        shown = str(await served.answer(hover(uri, 1, 37)))
        assert "float helper0(float x)" in shown
        assert "Doubles" in shown
        assert "helper29" in str(await served.answer(at("completion", uri, 1, 35)))
        served.send(change(uri, 1, MAIN["hlsl"].replace("own", "1.0")))
        while (published := await next_sent(served, "textDocument/publishDiagnostics"))["version"] != 1:
            pass
        assert published["diagnostics"] == []
        assert max(counts) < 30
        release.set()


async def test_a_slow_analysis_shows_progress_and_can_be_stopped(folder, monkeypatch):
    monkeypatch.setattr(slow_analyses, "_QUIET", 0)
    uri, text = (folder.root / "a.frag").as_uri(), "float a = nope;\n"
    async with serving(folder, {"window": {"workDoneProgress": True}}) as served:
        release = hold_up(served.session, monkeypatch)
        served.send(opening(uri, text))
        while (begun := await next_sent(served, "$/progress"))["value"].get("title") != "Analysing a.frag":
            pass
        assert begun["value"]["cancellable"]
        served.send({"method": "window/workDoneProgress/cancel", "params": {"token": begun["token"]}})
        (note,) = (await next_sent(served, "textDocument/publishDiagnostics"))["diagnostics"]
        assert (note["code"], "stopped" in note["message"]) == ("not-checked", True)
        assert await served.answer(hover(uri)) is None
        assert not await served.answer(about("documentSymbol", uri))
        release.set()
        served.send(change(uri, 1, text))
        (error,) = (await next_sent(served, "textDocument/publishDiagnostics"))["diagnostics"]
        assert error["code"] == "undeclared-name"
