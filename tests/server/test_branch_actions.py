from tests.server.raw_editor import CAPABLE, actions, command

SHADER = """#version 450
#if defined(HDR) || TAPS == 9
int a = typo;
#endif
#ifndef FAST
int b = 1.5;
#endif
"""


def actions_at(raw, uri, line):
    found = raw.result(actions(uri, line))
    return {each["title"]: each["command"] for each in found if each["title"].startswith("Check with")}


def run(raw, action):
    return raw.result(command(action["command"].removeprefix("shaderLsp."), **action["arguments"][0]))


def test_an_inactive_branch_offers_the_defines_that_reach_it(raw, tmp_path, write):
    write("shader-lsp.toml", "defines = { FAST = 1 }")
    raw.start(tmp_path, capabilities=CAPABLE)
    uri = raw.open(write("a.frag", SHADER))
    assert actions_at(raw, uri, 0) == actions_at(raw, uri, 3) == {}
    offered = actions_at(raw, uri, 2)
    assert [*offered] == [*actions_at(raw, uri, 1)] == ["Check with HDR defined", "Check with TAPS=9"]
    run(raw, offered["Check with HDR defined"])
    raw.expect(uri, "undeclared-name")
    context = run(raw, actions_at(raw, uri, 5)["Check with FAST undefined"])
    assert context["chosen"] == {"defines": {"HDR": "1"}, "undefines": ["FAST"]}
    raw.expect(uri, "undeclared-name", "type-mismatch")
    assert raw.result(command("context", uri=uri, macros=True))["macros"] == ["HDR", "TAPS", "FAST"]


async def test_a_chosen_define_keeps_the_rest_of_the_chosen_variant(editor):
    await editor.start({"a.frag": SHADER, "shader-lsp.toml": "axes = { TAPS = [1, 4] }\nflags = ['HDR', 'FAST']"})
    await editor.open("a.frag")
    context = await editor.context("a.frag", choose={"variant": "TAPS=4+no-HDR+FAST", "defines": {"HDR": 1}})
    assert context["variant"] == "TAPS=4+FAST"
    await editor.expect("a.frag", "undeclared-name")
