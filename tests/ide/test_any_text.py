from collections import Counter
from pathlib import Path

import pytest

from shader_lsp.workspace.files.names import language_from_name
from tests.ide.every_request import ask_at, ask_of_file, sweep
from tests.ide.markers import FILE_NAMES, Marked

EXAMPLES = sorted(path for path in (Path(__file__).parents[2] / "examples").rglob("*") if language_from_name(path.name))


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.name)
def test_every_request_is_answered_in_whole_and_cut_files(path):
    tally = Counter()
    sweep(path, tally, places=20, cuts=10)
    assert tally["places"] > 20


@pytest.mark.parametrize("language", FILE_NAMES)
@pytest.mark.parametrize(
    "text",
    ["", "#", ".", ")(.", "a<b>(", "}{ ,", "#if\nx\n#else\n#else", "/* x", '"a', "é.é::", "#define a(\n#if 0\na(b"],
)
def test_every_request_is_answered_everywhere_in_odd_text(language, text):
    analysis, tally = Marked(language, text).analysis, Counter()
    ask_of_file(analysis, tally)
    for offset in range(len(text) + 1):
        ask_at(analysis, offset, tally)
    assert tally["places"] == len(text) + 1
