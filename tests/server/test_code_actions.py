"""The edits of code actions, as an editor is sent them."""

from copy import deepcopy

import pytest

from tests.server.raw_editor import CAPABLE, actions, change

BLOCK = "layout(std140) uniform Scene{0} {{ float near{0}; vec4 tint{0}[{0} + 1]; float far{0}; }};\n"
SHADER = "#version 450\n" + "".join(map(BLOCK.format, range(4))) + "void main() {}\n"
RESOLVING = deepcopy(CAPABLE)
RESOLVING["textDocument"]["codeAction"] |= {
    "dataSupport": True,
    "disabledSupport": True,
    "resolveSupport": {"properties": ["edit"]},
}


def reorderings(raw, uri, first, last=None, trigger=1):
    request = actions(uri, first, last)
    request["params"]["context"]["triggerKind"] = trigger
    return [each for each in raw.result(request) if each["title"].startswith("Reorder")]


def resolved(raw, action):
    return raw.result({"method": "codeAction/resolve", "params": action})


def test_only_an_edit_that_changes_nothing_needs_confirming(raw, tmp_path, write):
    raw.start(tmp_path, capabilities=RESOLVING)
    [action] = reorderings(raw, raw.open(write("a.frag", SHADER), version=5), 1)
    [changes], notes = action["edit"]["documentChanges"], action["edit"]["changeAnnotations"]
    warning, edit = changes["edits"]
    assert notes[warning["annotationId"]]["needsConfirmation"]
    assert "host" in notes[warning["annotationId"]]["label"]
    assert (warning["newText"], warning["range"]["start"]) == ("", warning["range"]["end"])
    assert not notes[edit["annotationId"]].get("needsConfirmation")
    assert ("tint0" in edit["newText"], changes["textDocument"]["version"]) == (True, 5)


def test_resolving_leaves_a_whole_action_as_it_is(raw, tmp_path, write):
    """Neovim resolves every action."""
    raw.start(tmp_path, capabilities=RESOLVING)
    found = raw.result(actions(raw.open(write("a.frag", SHADER.replace("{}", "{ float x = naer0; }"))), 4, 5))
    assert {each["kind"] for each in found} == {"quickfix", "refactor", "source"}
    assert [resolved(raw, each) for each in found] == found


def test_most_edits_are_made_on_demand(raw, tmp_path, write):
    raw.start(tmp_path, capabilities=RESOLVING)
    uri = raw.open(write("a.frag", SHADER))
    assert ["edit" in each for each in reorderings(raw, uri, 1, 4)] == [True, True, False, False]
    found = reorderings(raw, uri, 1, 4, trigger=2)
    assert ["edit" in each for each in found] == [False] * 4
    assert "tint3" in str(resolved(raw, found[3])["edit"])
    raw.send(change(uri, 1, "\n" + SHADER))
    assert "edit" not in resolved(raw, found[3])
    assert "edited meanwhile" in raw.sent("window/showMessage")[-1]["message"]


def test_a_client_that_cannot_resolve_gets_a_few_whole_actions(raw, tmp_path, write):
    raw.start(tmp_path, capabilities=CAPABLE)
    assert ["edit" in each for each in reorderings(raw, raw.open(write("a.frag", SHADER)), 1, 4, 2)] == [True, True]


@pytest.mark.parametrize("shows_disabled", [True, False])
def test_a_refusal_says_why(raw, tmp_path, write, shows_disabled):
    header = write("s.glsl", "struct S { float a; vec4 b; float c; };\nlayout(std140) uniform U { S s; };\n")
    write("a.frag", '#version 450\n#include "s.glsl"\nvoid main() { S t = S(1.0, vec4(0), 2.0); }\n')
    raw.start(tmp_path, capabilities=RESOLVING if shows_disabled else CAPABLE)
    found = reorderings(raw, raw.open(header), 0)
    assert [("edit" in each, "a.frag" in each["disabled"]["reason"]) for each in found] == [
        (False, True)
    ] * shows_disabled


@pytest.mark.parametrize("creates", [True, False])
def test_a_fix_that_makes_a_file_needs_a_client_that_can(raw, tmp_path, write, creates):
    capabilities = deepcopy(CAPABLE)
    capabilities["workspace"]["workspaceEdit"]["resourceOperations"] = ["create"] * creates
    write("far/away/lib.glsl", "float gain;\n")
    raw.start(tmp_path, capabilities=capabilities)
    uri = raw.open(write("src/a.frag", '#include "lib.glsl"\nfloat x = gain;\n'))
    raw.wait(lambda each: "guessed-include" in str(each))
    found = [each["edit"]["documentChanges"] for each in raw.result(actions(uri, 0)) if "toml" in str(each.get("edit"))]
    assert len(found) == creates
    for create, edit in found:
        assert create == {"kind": "create", "uri": (tmp_path / "shader-lsp.toml").as_uri()}
        assert (edit["textDocument"], "far/away" in str(edit)) == ({"uri": create["uri"], "version": None}, True)
