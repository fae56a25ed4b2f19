"""Indexing and watching happen beside typing, never in its way."""

import asyncio
import os
import sys
import threading
from pathlib import Path

import pytest
from lsprotocol import types

from shader_lsp.api.views import VIEWS
from shader_lsp.ide.diagnostics.planned_diagnostics import planned_diagnostics
from shader_lsp.server import background_tasks
from shader_lsp.server.contexts import Contexts
from shader_lsp.server.documents import Document
from shader_lsp.server.scheduler import Scheduler
from shader_lsp.server.session import Session
from shader_lsp.source.interludes import interlude, interludes
from shader_lsp.source.text import SourceFile
from shader_lsp.workspace.planning import language_detection
from shader_lsp.workspace.settings.model import Settings
from shader_lsp.workspace.workspace import Workspace
from tests.support.snippets import Shader

HEADER = "float scaled(float x) { return x * SCALE; }\n"
USER = '#version 450\n#define SCALE 2.0\n#include "lib.glsl"\nvoid main() {}\n'


async def test_indexing_reports_progress(editor):
    await editor.start({f"s{number}/a.frag": USER for number in range(20)})
    async with asyncio.timeout(30):
        while not any(
            isinstance(each[-1], types.WorkDoneProgressEnd) for each in editor.client.progress_reports.values() if each
        ):
            await asyncio.sleep(0.01)
    (reports,) = editor.client.progress_reports.values()
    assert reports[0].title == "Indexing shaders"


def test_idle_work_gives_way_and_then_finishes():
    worker, started, order = Scheduler(), threading.Event(), []

    def bulk():
        started.set()
        while not order:
            worker.pause()
        order.append("bulk")

    finished = worker.when_idle(bulk)
    started.wait()
    worker.schedule("a.frag", lambda: order.append("edit"))
    finished.result(30)
    assert order == ["edit", "bulk"]


def test_a_view_serves_others_without_starting_again_and_can_be_cancelled():
    worker, started, order = Scheduler(), threading.Event(), []

    def view():
        order.append("view")
        started.set()
        while True:
            interlude()

    making = worker.request(lambda: worker.with_interludes(view), is_repeatable=True)
    started.wait()
    worker.schedule("a.frag", lambda: order.append("edit"))
    for _ in range(2):
        worker.request(lambda: order.append("hover")).result(30)
    making.cancel()
    worker.when_idle(lambda: order.append("idle")).result(30)
    assert (sorted(order), order[-1]) == (["edit", "hover", "hover", "idle", "view"], "idle")


@pytest.mark.parametrize("view", ["tree", "preprocessed", "ir", "spirv"])
def test_no_part_of_a_view_goes_long_without_an_interlude(view):
    """Counted in calls, for a function that takes many times as many."""
    shader = Shader("#version 450\nout float x;\nvoid main() {\n" + "x = x * x + 1.0;\n" * 400 + "}", name="a.frag")
    VIEWS[view](shader.analyzed)  # for its imports and tables
    calls = [0]

    def count(frame, event, argument):
        calls[-1] += event == "call"

    with interludes(lambda: calls.append(0)):
        sys.setprofile(count)
        try:
            VIEWS[view](shader.analyzed)
        finally:
            sys.setprofile(None)
    assert max(calls) < sum(calls) / 8


def test_a_header_gets_no_flood_while_the_index_is_not_ready(folder):
    folder.write({"lib.glsl": HEADER + "int i = true;\n", "a.frag": USER})
    workspace = Workspace()
    workspace.indexes.patience = 0
    file = workspace.files.read(str(folder.root / "lib.glsl"))
    plan = workspace.plan(file, Settings())
    found = [(each.code, each.severity) for each in planned_diagnostics(workspace.run(plan), plan)]
    assert found == [("not-checked", "hint"), ("type-mismatch", "error")]
    while workspace.indexes.of(file.path).step():
        pass
    assert (plan.root, workspace.plan(file, Settings()).root) == (file.path, str(folder.root / "a.frag"))


def test_a_keystroke_touches_no_disk_and_scans_no_text(folder, monkeypatch):
    folder.write(
        {"shader-lsp.toml": "preludes = ['host.glsl']", "host.glsl": "", "a.frag": USER, "far/lib.glsl": HEADER}
    )
    workspace = Workspace()
    contexts, chosen, path = Contexts(workspace), Settings(), str(folder.root / "far/lib.glsl")

    def type_(version, text):
        file = workspace.files.buffers[path] = SourceFile(path, text)
        return [each.code for each in contexts.diagnostics(Document("uri", version, file, "glsl", chosen))]

    assert type_(1, HEADER + "float y = nope;") == ["undeclared-name"]
    scans = language_detection.code_of.cache_info()
    with monkeypatch.context() as patched:
        for owner, name in ((os, "stat"), (os, "lstat"), (os, "scandir"), (Path, "read_bytes")):
            patched.setattr(owner, name, None)
        found = type_(2, HEADER.replace("x *", "y *"))
    assert (found, language_detection.code_of.cache_info()) == (["undeclared-name"], scans)


async def test_features_reach_every_unit_that_reads_a_file(folder):
    variants = "[[overrides]]\nfiles = ['b.*']\nvariants = { one = {}, two = {} }"
    folder.write({"lib.glsl": HEADER, "a.frag": USER, "b.vert": USER, "c.vert": "", "shader-lsp.toml": variants})
    session = Session()
    session.workspace.indexes.folders = (str(folder.root),)
    seen = await session.ask_units_with(str(folder.root / "lib.glsl"), lambda each: (each.unit.root, each.file))
    assert [Path(root.path).name for root, _ in seen] == ["lib.glsl", "a.frag", "b.vert", "b.vert"]
    assert {file.text for _, file in seen} == {HEADER}
    assert [Path(path).name for path in await session.shader_paths()] == ["a.frag", "b.vert", "c.vert", "lib.glsl"]


def test_a_search_for_a_name_passes_over_includers_that_cannot_have_it(folder):
    files = {f"idle{number:02}.frag": '#include "all.glsl"' for number in range(20)}
    files |= {"all.glsl": "float shared_value;", "inner.h": "float f() { return shared_value; }"}
    files["z_direct.frag"] = '#include "all.glsl"\nfloat g() { return shared_value; }'
    files["z_through.frag"] = '#include "all.glsl"\n#include "inner.h"'
    folder.write(files)
    found = Workspace().includers_naming(str(folder.root / "all.glsl"), "shared_value")
    assert {str(folder.root / name) for name in ("z_direct.frag", "z_through.frag")} <= set(found)
    assert len(found) <= 10


async def test_upkeep_ends_when_it_is_woken_and_cancelled_at_once():
    event = asyncio.Event()
    waiting = asyncio.create_task(background_tasks._wait(event))
    await asyncio.sleep(0.01)
    event.set()
    waiting.cancel()
    await asyncio.wait([waiting])
    assert waiting.cancelled()
