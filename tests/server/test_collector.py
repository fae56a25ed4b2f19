import asyncio
from types import SimpleNamespace

import pytest

from shader_lsp.server import collector
from shader_lsp.server.scheduler import Scheduler


@pytest.fixture
def process(monkeypatch):
    """A processor clock that the test sets, and the generations that were collected."""
    state = SimpleNamespace(seconds=0.0, collected=[])
    monkeypatch.setattr(collector, "time", SimpleNamespace(process_time=lambda: state.seconds))
    monkeypatch.setattr(collector, "gc", SimpleNamespace(freeze=list, disable=list, collect=state.collected.append))
    return state


async def test_long_work_has_short_pauses_and_leaves_the_long_one_for_a_rest(process):
    scheduler = Scheduler()
    scheduler.collector = collector.Collector()

    def work():
        for _ in range(80):
            process.seconds += 0.25
            scheduler.pause()

    await asyncio.wrap_future(scheduler.request(work))
    assert process.collected == [1] * 26
    scheduler.collector.at_rest(0.5)
    scheduler.collector.at_rest(60)
    scheduler.collector.at_rest(120)
    assert process.collected[26:] == [1, 2]


def test_work_that_never_rests_is_still_collected_in_full(process):
    own = collector.Collector()
    for _ in range(400):
        process.seconds += 1
        own.during_work()
    assert process.collected.count(2) == 1
