"""A server in the test's own process, so that its work can be counted."""

import asyncio
import json
from contextlib import asynccontextmanager

from shader_lsp.server.server import build_server
from shader_lsp.server.session import Session
from shader_lsp.server.transport import converse
from tests.server.raw_editor import framed, opening


class Served:
    def __init__(self, folder):
        self.folder = folder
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

    async def answer(self, request):
        self.send({"id": "asked", **request})
        while (answer := await self.sent.get()).get("id") != "asked":
            pass
        return answer["result"]


@asynccontextmanager
async def serving(folder, capabilities=None):
    served = Served(folder)
    others = asyncio.all_tasks()
    server = build_server(served.session)
    talk = asyncio.create_task(converse(server, served.reader, served.receive))
    served.send({"id": 0, "method": "initialize", "params": {"capabilities": capabilities or {}}})
    await served.sent.get()
    served.send({"method": "initialized", "params": {}})
    yield served
    for task in {talk, *asyncio.all_tasks()} - others - {asyncio.current_task()}:
        task.cancel()
