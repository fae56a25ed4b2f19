"""The server runs in this process, so that its work can be counted."""

import pytest

from shader_lsp.formatting import formatter
from tests.server.in_process import serving
from tests.server.raw_editor import about

FUNCTION = "float f{0}(float x) {{\n  return x*{0}.0;\n}}\n\n"
LARGE = "".join(map(FUNCTION.format, range(300)))


@pytest.fixture
async def served(folder, monkeypatch):
    async with serving(folder) as served:
        real, served.formatted = formatter.format_part, []
        monkeypatch.setattr(formatter, "format_part", lambda *given: served.formatted.append(given) or real(*given))
        yield served


async def _parts_formatted_for(served, uri, size):
    served.formatted.clear()
    assert await served.answer(about("formatting", uri, options={"tabSize": size, "insertSpaces": True}))
    return len(served.formatted)


async def test_the_first_request_finds_the_work_done(served):
    assert await _parts_formatted_for(served, await served.rest_after_opening("a.frag", LARGE), 2) == 0


async def test_an_editor_with_one_style_for_all_files_is_learnt(served):
    assert await _parts_formatted_for(served, await served.rest_after_opening("a.frag", LARGE), 8) == 300
    assert await _parts_formatted_for(served, await served.rest_after_opening("b.frag", LARGE), 8) == 0


@pytest.mark.parametrize("text", [FUNCTION.format(0), f"#if 1\n{LARGE * 3}#endif\n"], ids=["small", "one part"])
async def test_what_gains_nothing_is_not_formatted_ahead(served, text):
    await served.rest_after_opening("a.frag", text)
    assert not served.formatted
