"""Workspace folders, and files that have more than one name."""

import os

import pytest

from tests.server.raw_editor import CAPABLE, at, change, closing, command, hover

USER = '#include "lib.glsl"\nfloat x = gain;\n'
with_links = pytest.mark.skipif(os.name == "nt", reason="making a link needs a privilege")


def test_each_folder_has_its_own_settings(raw, tmp_path, write):
    text = "#include <lib.glsl>\n#if LEVEL != WANTED\n#error wrong\n#endif\n"
    one, two = tmp_path / "one", tmp_path / "two"
    for level, folder, headers in (1, one, "far/inc"), (2, two, "${workspaceFolder}/far/inc"):
        write(folder / "far/inc/lib.glsl", f"#define WANTED {level}\n")
        write(folder / "near/lib.glsl", "#error not this one\n")
        raw.settings[folder.as_uri()] = {"defines": {"LEVEL": level}, "includeDirs": [headers]}
    raw.start(one, two, capabilities=CAPABLE)
    first, second = (raw.open(write(folder / "a.frag", text)) for folder in (one, two))
    raw.expect(first)
    raw.expect(second)
    assert raw.sent("window/showMessage") == []
    raw.settings[two.as_uri()] = {"defines": {"LEVEL": 1}, "includeDirs": ["far/inc", "gone"]}
    raw.send({"method": "workspace/didChangeConfiguration", "params": {"settings": {"shaderLsp": {}}}})
    raw.expect(second, "error-directive")
    raw.expect(first)
    [warning] = raw.sent("window/showMessage")
    assert os.path.join("two", "gone") in warning["message"]  # noqa: PTH118


def test_an_added_folder_is_asked_for_its_settings(raw, tmp_path, write):
    raw.start(capabilities=CAPABLE)
    uri = raw.open(write("a.frag", "float x = GAIN;"))
    raw.expect(uri, "undeclared-name")
    raw.settings[tmp_path.as_uri()] = {"defines": {"GAIN": "1.0"}}
    event = {"added": [{"uri": tmp_path.as_uri(), "name": "new"}], "removed": []}
    raw.send({"method": "workspace/didChangeWorkspaceFolders", "params": {"event": event}})
    raw.expect(uri)


@with_links
@pytest.mark.parametrize("is_opened", [True, False])
def test_answers_are_spelt_through_the_editors_link(raw, tmp_path, write, is_opened):
    write("real/my lib/lib.glsl", "float gain = nope;\n")
    write("real/src/a.frag", USER.replace("lib.glsl", "../my lib/lib.glsl"))
    (link := tmp_path / "link").symlink_to(tmp_path / "real")
    raw.start(*[link][:is_opened], capabilities=CAPABLE)
    uri, header = raw.open(link / "src/a.frag"), (link / "my lib/lib.glsl").as_uri()
    assert [each["uri"] for each in raw.result(at("definition", uri, 1, 11))] == [header]
    raw.expect(header, "undeclared-name")
    edit = raw.result(at("rename", uri, 1, 11, newName="loss"))
    assert {each["textDocument"]["uri"] for each in edit["documentChanges"]} == {uri, header}


@with_links
def test_a_second_tab_of_a_file_does_not_hide_what_is_unsaved(raw, tmp_path, write):
    header = write("lib.glsl", "float other;\n")
    (alias := tmp_path / "alias.glsl").symlink_to(header)
    raw.start(tmp_path, capabilities=CAPABLE)
    first = raw.open(alias)
    raw.send(change(first, 3, "\nfloat gain;\n"))
    second, user = raw.open(header), raw.open(write("a.frag", USER))
    [found] = raw.result(at("definition", user, 1, 11))
    assert (found["uri"], found["range"]["start"]["line"]) == (first, 1)
    assert "float other" in str(raw.result(hover(second)))
    raw.send(closing(second))
    assert raw.result(at("definition", user, 1, 11)) == [found]
    raw.send(closing(first))
    raw.expect(user, "undeclared-name")
    raw.open(header)
    raw.open(alias, text="float gain; // restored with the session\n")
    raw.expect(user)


@pytest.mark.parametrize(("name", "language"), [("lib.glsl", "glsl"), ("lib.h", "cpp")])
def test_the_unchanged_tab_of_a_removed_header_does_not_count(raw, tmp_path, write, name, language):
    header = write(name, "float gain;\r\n")
    raw.start(tmp_path)
    tab, user = raw.open(header, language), raw.open(write("a.frag", USER.replace("lib.glsl", name)))
    assert raw.codes(user) == []
    header.unlink()
    raw.expect(user, "missing-include")
    raw.send(change(tab, 1, "float gain; // wanted after all\n"))
    raw.wait(lambda each: each.get("params") == {"uri": user, "version": 0, "diagnostics": []})


def test_a_choice_outlasts_the_tab(raw, tmp_path, write):
    path = write("a.hlsl", "cbuffer B { float a; float3 b; };")
    raw.start(tmp_path)
    uri = raw.open(path, "hlsl")
    raw.result(command("context", uri=uri, choose={"target": "vulkan"}))
    raw.send(closing(uri))
    raw.open(path, "hlsl")
    context = raw.result(command("context", uri=uri))
    assert (context["target"], context["chosen"]) == ("vulkan", {"target": "vulkan"})
