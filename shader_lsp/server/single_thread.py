"""The server where there are no threads, as under Pyodide: the analysis and the event loop take turns.

The analysis runs outside the loop, just as on a thread of its own. Each `pause` lets the loop handle what has come in,
so edits and cancellations reach a long analysis at the same points as they do with threads.
"""

import asyncio
import gc
import time
from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

from shader_lsp.api.runtime import analysis_runtime
from shader_lsp.server.scheduler import Scheduler
from shader_lsp.server.server import build_server
from shader_lsp.server.session import Session
from shader_lsp.server.transport import converse

# Waits that many seconds at most, or for ever. Gives None if nothing came, and no bytes at the end of the input.
Receive = Callable[[float | None], bytes | None]

_T = TypeVar("_T")
_Ts = TypeVarTuple("_Ts")
_TURN = 0.002  # seconds of analysis between looks at the input


class _Loop(asyncio.BaseEventLoop):
    """Its one source of events is `receive`. It stops, in place of waiting, when the analysis has work to do."""

    def __init__(self, receive: Receive) -> None:
        super().__init__()
        self.reader = asyncio.StreamReader(loop=self)
        self.is_awaited: Callable[[], bool] = lambda: False
        self._receive = receive
        self._selector = self

    def select(self, timeout: float | None) -> bytes | None:
        should_stop = timeout != 0 and self.is_awaited()
        data = self._receive(0 if should_stop else timeout)
        if should_stop and data is None:
            self.stop()
        return data

    def run_in_executor(self, executor: object, func: Callable[[*_Ts], _T], *args: *_Ts) -> "asyncio.Future[_T]":
        async def run() -> _T:
            return func(*args)

        return self.create_task(run())

    def _process_events(self, data: bytes | None) -> None:
        if data:
            self.reader.feed_data(data)
        elif data is not None:
            self.reader.feed_eof()

    def _write_to_self(self) -> None:
        """No other thread can need to wake it."""


class _TakingTurns(Scheduler):
    def __init__(self, loop: _Loop, end: Callable[[], None]) -> None:
        super().__init__()
        self._loop = loop
        self._end_if_asked = end
        self._turn_ends = 0.0

    def pause(self) -> None:
        if time.monotonic() >= self._turn_ends:
            self._give_turn(until=lambda: True)
        super().pause()

    def run_next(self) -> None:
        self._give_turn(until=self.has_work)
        super().run_next()

    def _give_turn(self, until: Callable[[], bool]) -> None:
        self._loop.is_awaited = until
        self._loop.run_forever()
        self._end_if_asked()
        self._turn_ends = time.monotonic() + _TURN

    def _start(self) -> None:
        """`serve` calls `run_next` itself."""


def serve(receive: Receive, send: Callable[[bytes], object]) -> int:
    """Gives the exit status. It raises the recursion limit, so the caller's stack must be deep."""

    def end_if_asked() -> None:
        if conversation.done():
            raise SystemExit(conversation.result())

    loop = _Loop(receive)
    scheduler = _TakingTurns(loop, end_if_asked)
    conversation = loop.create_task(converse(build_server(Session(scheduler)), loop.reader, send))
    conversation.add_done_callback(lambda _: loop.stop())
    gc.freeze()
    try:
        with analysis_runtime():
            while True:
                scheduler.run_next()
    except SystemExit:
        return conversation.result()
