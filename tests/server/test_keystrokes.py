"""Whatever holds on to an analysis keeps the next edit from reusing statements, so no feature may."""

import asyncio

from shader_lsp.server import scheduler
from shader_lsp.syntax.parsing.parser import Parser
from tests.server.in_process import serving
from tests.server.raw_editor import about, actions, at, change, hover, lines

TEXT = "#version 450\nvoid main() {\n    float x = 0.0;\n" + "    x += 1.0;\n" * 100 + "}\n"


async def test_an_edit_parses_only_its_statement_whatever_was_asked_before(folder, monkeypatch):
    async with serving(folder) as served:
        uri = await served.rest_after_opening("a.frag", TEXT)
        for request in (
            *(at(method, uri, 3, 4) for method in ("completion", "signatureHelp", "documentHighlight", "definition")),
            *(about(method, uri) for method in ("semanticTokens/full", "documentSymbol", "documentColor")),
            about("inlayHint", uri, range=lines(0, 9)),
            actions(uri, 2),
        ):
            await served.answer(request)
        counts, parse = [], Parser.parse
        monkeypatch.setattr(Parser, "parse", lambda self, tokens: counts.append(len(tokens)) or parse(self, tokens))
        served.send(change(uri, 1, TEXT.replace("float x = 0.0", "vec2 x = vec2(0.0)")))
        assert "vec2" in str(await served.answer(hover(uri, 3, 4)))
        assert 0 < sum(counts) < 40
        resolved = await served.answer({"method": "completionItem/resolve", "params": {"label": "x"}})
        assert "vec2" in str(resolved["documentation"])


async def test_idle_work_does_not_start_between_an_edit_and_the_requests_that_follow_it(monkeypatch):
    monkeypatch.setattr(scheduler, "_LULL", 3600)
    tasks, analysed, loop = scheduler.Scheduler(), asyncio.Event(), asyncio.get_running_loop()
    tasks.schedule("edit", lambda: loop.call_soon_threadsafe(analysed.set), urgent=True)
    await analysed.wait()
    idle = tasks.when_idle(lambda: None)
    for _ in range(20):
        await asyncio.wrap_future(tasks.request(lambda: None))
    assert not idle.done()


def test_a_closed_header_is_sent_its_diagnostics_only_when_they_change(raw, write, tmp_path):
    header = write("lib.hlsli", "float f() { return GAIN; }\n").as_uri()
    raw.start(tmp_path)
    uri = raw.open(write("a.hlsl", '#include "lib.hlsli"\n'), "hlsl")
    raw.codes(uri)
    for version, text in enumerate(["// a", "// ab", "#define GAIN 1"], 1):
        raw.send(change(uri, version, f'{text}\n#include "lib.hlsli"\n'))
        raw.codes(uri, version)
    raw.expect(header)
    sent = raw.sent("textDocument/publishDiagnostics")
    assert [len(each["diagnostics"]) for each in sent if each["uri"] == header] == [1, 0]
