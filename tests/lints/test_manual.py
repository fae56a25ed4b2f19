import json
import re
from pathlib import Path

import pytest
from pygls.uris import to_fs_path

from shader_lsp import languages
from shader_lsp.lints.runner import LINTS
from shader_lsp.semantics.model.options import Stage
from tests.support.snippets import open_shader

EXAMPLE = re.compile(r"^```(\w+) ?(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
SLIP = "#version 450\nvoid main() {\n    float third = 1 / 3;\n    gl_FragDepth = third;\n}\n"


@pytest.mark.parametrize("lint", LINTS, ids=lambda lint: lint.code.name)
def test_each_example_compiles_and_gives_its_lint(lint):
    name, examples = lint.code.name, EXAMPLE.findall(lint.doc)
    assert lint.doc.startswith("Finds ") and examples
    for language, stage, code in examples:
        version = "#version 450\n" * (language == "glsl" and "#version" not in code)
        where = {"stage": Stage(stage or "frag")} if stage or language == "glsl" else {}
        shader = open_shader(version + code, name=f"a.{language}", lints=True, severities={name: "warning"}, **where)
        assert name in shader.codes
        assert not [each.message for each in shader.diagnostics if each.severity == "error"]


def test_no_two_lints_share_a_code():
    assert len({lint.code.name for lint in LINTS}) == len(LINTS)
    errors = {code.name for name in languages.NAMES for code in languages.codes_for(name) if code.severity == "error"}
    assert errors.isdisjoint(lint.code.name for lint in LINTS)


def line_behind(link):
    uri, _, line = link.partition("#L")
    return Path(to_fs_path(uri)).read_text("utf-8").splitlines()[int(line) - 1]


async def test_an_editor_gets_the_link_to_the_entry(editor):
    await editor.start({"a.frag": SLIP})
    await editor.open("a.frag")
    (found,) = await editor.expect("a.frag", "integer-division")
    assert line_behind(found.code_description.href) == "## integer-division"


def test_json_links_to_the_entry_and_sarif_holds_it(folder):
    folder.write({"a.frag": SLIP})
    assert [line_behind(each["href"]) for each in folder.check("a.frag")] == ["## integer-division"]
    log = folder.run("check", "--format", "sarif", "a.frag")[1]
    (rule,) = json.loads(log)["runs"][0]["tool"]["driver"]["rules"]
    assert rule["help"]["markdown"].startswith("Finds a division of integers")
    assert "lints.md" not in log


def test_a_lint_is_silenced_by_a_comment_or_a_setting(folder):
    folder.write({"a.frag": SLIP.replace("3;", "3; // shader-lsp: ignore integer-division"), "b.frag": SLIP})
    assert (folder.codes("a.frag"), folder.codes("b.frag")) == ([], ["integer-division"])
    folder.write({"shader-lsp.toml": '[severities]\ninteger-division = "off"\n'})
    assert folder.codes("b.frag") == []
