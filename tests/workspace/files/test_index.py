"""Which file includes which, by identity and over all opened folders."""

from pathlib import Path

import pytest

from shader_lsp.ide.refactoring.affected_shaders import Readers
from shader_lsp.ide.refactoring.speculative_edits import RefusalError
from shader_lsp.workspace.files import listing
from shader_lsp.workspace.workspace import Workspace
from tests.support.steps import finished


def opened(folder, files, *roots):
    folder.write(files)
    workspace = Workspace()
    workspace.indexes.folders = tuple(str(folder.root / each) for each in roots)
    return workspace


def names(paths):
    return sorted(Path(each).name for each in paths)


def test_all_roots_are_one_workspace(folder):
    files = {"engine/lib/light.glsl": "", "game/a.frag": '#include "Lib\\Light.GLSL"', "game/inner/b.frag": ""}
    workspace = opened(folder, files, "engine", "game", "game/inner")
    [index] = workspace.indexes.of_opened_folders()
    header, shader = str(folder.root / "engine/lib/light.glsl"), str(folder.root / "game/a.frag")
    assert workspace.includers(header) == [shader]
    assert index.find("lib/light.glsl", shader) == [header]
    assert names(index.shaders()) == ["a.frag", "b.frag", "light.glsl"]
    workspace.indexes.folders = workspace.indexes.folders[:1]
    assert workspace.includers(header) == []
    assert index not in workspace.indexes.in_use()


def test_a_header_outside_has_its_includers_inside(folder):
    files = {"sdk/a.h": '#include "b.h"', "sdk/b.h": "", "app/a.frag": '#include "../sdk/a.h"'}
    workspace = opened(folder, files, "app")
    assert names(workspace.indexes.of_opened_folders()[0].included_files()) == ["a.h", "b.h"]
    assert names(workspace.includers(str(folder.root / "sdk/b.h"))) == ["a.frag"]


def test_included_files_are_only_those_that_a_shader_reaches(folder):
    files = {
        "gpu/a.frag": '#include "types.h"\n// #include "old.h"',
        "gpu/types.h": "",
        "gpu/old.h": "",
        "cpu/types.h": "",
    }
    index = opened(folder, {**files, "cpu/main.cpp": '#include "types.h"'}, "").indexes.of_opened_folders()[0]
    assert index.included_files() == [str(folder.root / "gpu/types.h")]


def test_an_edit_to_a_header_is_refused_if_the_workspace_is_too_large_to_list(folder, monkeypatch):
    monkeypatch.setattr(listing, "MOST_FILES", 2)
    workspace = opened(folder, {"a.glsl": "float f;", "b.frag": "void main() {}", "c.frag": ""}, "")
    assert len(finished(Readers(workspace).of(str(folder.root / "b.frag"), "main"))) == 1
    with pytest.raises(RefusalError, match="too many to find every includer"):
        finished(Readers(workspace).of(str(folder.root / "a.glsl"), "f"))
