"""The server runs in this process, so that its work can be counted."""

import asyncio
import json

import pytest

from shader_lsp.formatting import formatter
from shader_lsp.server.server import build_server
from shader_lsp.server.session import Session
from shader_lsp.server.transport import converse
from tests.server.raw_editor import about, framed, opening

FUNCTION = "float f{0}(float x) {{\n  return x*{0}.0;\n}}\n\n"
LARGE = "".join(map(FUNCTION.format, range(300)))


class Served:
    def __init__(self, folder, formatted):
        self.folder, self.formatted = folder, formatted
        self.session, self.reader, self.sent = Session(), asyncio.StreamReader(), asyncio.Queue()

    def send(self, *messages):
        self.reader.feed_data(b"".join(map(framed, messages)))

    def receive(self, data):
        self.sent.put_nowait(json.loads(data.partition(b"\r\n\r\n")[2]))

    async def rest_after_opening(self, name, text):
        loop, rested = asyncio.get_running_loop(), asyncio.Event()
        self.folder.write({name: text})
        uri = (self.folder.root / name).as_uri()
        self.session.work_ahead.append(lambda each: each == uri and loop.call_soon_threadsafe(rested.set))
        self.send(opening(uri, text))
        await rested.wait()
        self.session.work_ahead.pop()
        return uri

    async def parts_formatted_for(self, uri, size):
        self.formatted.clear()
        self.send({"id": uri, **about("formatting", uri, options={"tabSize": size, "insertSpaces": True})})
        while (answer := await self.sent.get()).get("id") != uri:
            pass
        assert answer["result"]
        return len(self.formatted)


@pytest.fixture
async def served(folder, monkeypatch):
    real, served = formatter.format_part, Served(folder, [])
    monkeypatch.setattr(formatter, "format_part", lambda *given: served.formatted.append(given) or real(*given))
    others = asyncio.all_tasks()
    server = build_server(served.session)
    talk = asyncio.create_task(converse(server, served.reader, served.receive))
    served.send({"id": 0, "method": "initialize", "params": {"capabilities": {}}})
    await served.sent.get()
    served.send({"method": "initialized", "params": {}})
    yield served
    for task in {talk, *asyncio.all_tasks()} - others - {asyncio.current_task()}:
        task.cancel()


async def test_the_first_request_finds_the_work_done(served):
    assert await served.parts_formatted_for(await served.rest_after_opening("a.frag", LARGE), 2) == 0


async def test_an_editor_with_one_style_for_all_files_is_learnt(served):
    assert await served.parts_formatted_for(await served.rest_after_opening("a.frag", LARGE), 8) == 300
    assert await served.parts_formatted_for(await served.rest_after_opening("b.frag", LARGE), 8) == 0


@pytest.mark.parametrize("text", [FUNCTION.format(0), f"#if 1\n{LARGE * 3}#endif\n"], ids=["small", "one part"])
async def test_what_gains_nothing_is_not_formatted_ahead(served, text):
    await served.rest_after_opening("a.frag", text)
    assert not served.formatted
