"""Searches and renames where a header has many includers. Few of them may be analysed, and none may be damaged."""

import gc
import weakref

import pytest

from shader_lsp.ide import inactive_branches
from shader_lsp.ide.navigation.document_symbols import query_pattern
from shader_lsp.ide.navigation.references import ReferenceSearch
from shader_lsp.ide.navigation.workspace_symbols import RawSymbols
from shader_lsp.ide.refactoring.affected_shaders import Readers
from shader_lsp.ide.refactoring.candidates import FEW_INCLUDERS, macro_references
from shader_lsp.ide.refactoring.speculative_edits import RefusalError
from shader_lsp.ide.refactoring.workspace_rename import rename_everywhere
from shader_lsp.ide.symbol_target import target_at
from shader_lsp.semantics.ide_support import NameKind
from shader_lsp.source.text import SourceFile
from shader_lsp.workspace.settings.model import Settings
from shader_lsp.workspace.workspace import Workspace
from tests.server.raw_editor import at
from tests.support.steps import finished

HEADER = "#define CAMERA() 1.0\nfloat gain() { return CAMERA(); }\n#define LOUD gain()\n#define JOIN(a, b) a##b\n"
MANY = FEW_INCLUDERS + 8


@pytest.fixture
def workspace(tmp_path, write):
    def make(odd_one="", others="CAMERA()"):
        write("lib.hlsli", HEADER)
        for number in range(MANY):
            write(f"s{number}.hlsl", f'#include "lib.hlsli"\nfloat f() {{ return {others}; }}\n')
        write("z.hlsl", f'#include "lib.hlsli"\n{odd_one}\n')
        return tmp_path

    return make


def renamed(root, old, new):
    """The names of the edited files, and how many shaders were analysed."""
    workspace, roots = Workspace(), set()
    run, workspace.run = workspace.run, lambda plan, *rest: roots.add(plan.root) or run(plan, *rest)
    workspace.indexes.folders = (str(root),)
    analysis = workspace.analyze(workspace.files.read(str(root / "lib.hlsli")), Settings())
    steps = rename_everywhere(target_at(analysis, HEADER.index(old)), new, Readers(workspace))
    return {each.location.file.path.removeprefix(str(root))[1:] for each in finished(steps).replacements}, len(roots)


def test_a_macro_is_renamed_from_its_tokens(workspace):
    files, analysed = renamed(workspace("#if 0\nfloat x = CAMERA();\n#endif"), "CAMERA", "EYE")
    assert (len(files), analysed < 4) == (MANY + 2, True)


def test_pasting_and_unknown_includes_that_are_beside_the_point_cost_no_analysis(workspace, write):
    root = workspace()
    write("lib.hlsli", HEADER + '#ifdef CONSOLE\n#include "console.h"\n#endif\nstatic float JOIN(b, 0);\nfloat C;\n')
    for number in range(MANY):
        write(f"s{number}.hlsl", '#include "lib.hlsli"\nfloat JOIN(f, 1)() {\nreturn CAMERA(); }\n')
    files, analysed = renamed(root, "CAMERA", "EYE")
    assert (len(files), analysed < 4) == (MANY + 1, True)


@pytest.mark.parametrize("more", ["", '#ifdef CONSOLE\n#include "console.h"\n#endif\n'])
def test_only_the_shaders_that_name_a_function_are_analysed(workspace, write, more):
    root = workspace("float g() { return gain() + LOUD; }")
    write("lib.hlsli", HEADER + more)
    files, analysed = renamed(root, "gain", "volume")
    assert (files, analysed < 5) == ({"lib.hlsli", "z.hlsl"}, True)


@pytest.mark.parametrize(
    ("old", "odd_one"),
    [
        ("CAMERA", "float EYE;"),
        ("CAMERA", "float g() { return JOIN(CAM, ERA)(); }"),
        ("CAMERA", "#define HALF CAM\n#define GLUE(a, b) JOIN(a, b)\nfloat g() { return GLUE\n(HALF,\nERA)(); }"),
        ("CAMERA", "float myCAMERA() { return 1; }\nfloat g() { return JOIN(my, CAMERA()); }"),
        ("CAMERA", "float JOIN(E, YE)() { return 2; }"),
        ("CAMERA", "#if 0\nfloat EYE;\n#endif"),
        ("CAMERA", '#include "missing.h"'),
        ("gain", "float g(float EYE) { return LOUD; }"),
        ("gain", "float g() { return JOIN(ga, in)(); }"),
    ],
)
def test_one_odd_includer_among_many_is_not_passed_over(workspace, old, odd_one):
    with pytest.raises(RefusalError):
        renamed(workspace(odd_one), old, "EYE")


def test_a_namesake_of_a_macro_stays(workspace):
    assert "z.hlsl" not in renamed(workspace("float g() { float CAMERA = 1; return CAMERA; }"), "CAMERA", "EYE")[0]


def test_references_and_symbols(raw, workspace, write):
    root = workspace("#define VARIABLE(name) static float name;\nVARIABLE(gaining)")
    raw.start(root)
    found = raw.result(
        at("references", raw.open(root / "lib.hlsli", "hlsl"), 0, 9, context={"includeDeclaration": False})
    )
    assert len(found) == MANY + 1
    symbols = raw.result({"method": "workspace/symbol", "params": {"query": "gain"}})
    assert sorted(each["name"] for each in symbols) == ["gain", "gaining"]
    assert len(raw.result({"method": "workspace/symbol", "params": {"query": "f"}})) == MANY


def test_what_a_macro_declares_is_read_from_its_definitions():
    """None stands for an analysis."""
    header = SourceFile(
        "lib.hlsli",
        "#ifdef VULKAN\n#define PUSH(name, type) [[vk::push_constant]] type name\n#else\n"
        "#define PUSH(name, type) \\\n ConstantBuffer<type> name : register(b9)\n#endif\n"
        "#define BLOCK(name, slot) cbuffer name : register(JOIN(b, slot))\n"
        "#define PASTED(name) float name##Map;\n#define HANDED(name) PUSH(name, float)\n",
    )

    def found(text):
        entries = finished(RawSymbols([header], query_pattern("post")).of(SourceFile("a.hlsl", text)))
        return entries and [(each.name, each.kind) for each, _ in entries]

    assert found("PUSH(post, PostProcess);") == [("post", NameKind.VARIABLE)]
    assert found("BLOCK(Post, POST_SLOT) { float x; };") == [("Post", NameKind.BLOCK)]
    assert [found(f"{each}(post);") for each in ("PASTED", "HANDED", "UNKNOWN")] == [None] * 3


def test_references_to_a_macro_analyse_no_other_shader(workspace):
    root, space = workspace(), Workspace()
    space.indexes.folders = (str(root),)
    analysis = space.analyze(space.files.read(str(root / "lib.hlsli")), Settings())
    space.run = None
    assert len(finished(macro_references(target_at(analysis, HEADER.index("CAMERA")), Readers(space)))) == MANY + 2


def test_a_large_file_is_searched_in_steps_and_once():
    file = SourceFile("a.hlsl", "float x;\n" * 2000)
    assert [len([*RawSymbols([file], query_pattern("x")).of(file)]) for _ in range(2)] == [10, 0]


def test_a_search_keeps_only_the_units_that_hide_a_use(workspace):
    root, space = workspace("#if 0\nfloat g() { return gain(); }\n#endif", others="gain()"), Workspace()
    header = space.analyze(space.files.read(str(root / "lib.hlsli")), Settings())
    search, units = ReferenceSearch(target_at(header, HEADER.index("gain"))), []
    for name in ("s0.hlsl", "z.hlsl", "s1.hlsl"):
        analysis = space.analyze(space.files.read(str(root / name)), Settings())
        search.take(analysis)
        units.append(weakref.ref(analysis))
    del analysis
    gc.collect()
    assert [each() is not None for each in units] == [False, True, False]
    assert len(finished(search.finish())) == 4


def test_a_branch_is_not_tried_for_an_include_that_is_nowhere(tmp_path, write, monkeypatch):
    write("lib.hlsli", HEADER)
    write("user.hlsl", '#include "lib.hlsli"\nfloat f() { return gain() + LOUD; }\n')
    write("other.hlsl", '#ifdef CONSOLE\n#include "console.h"\n#endif\nfloat gain;\n')
    forced, force = [], inactive_branches.as_if_active
    monkeypatch.setattr(inactive_branches, "as_if_active", lambda *place: forced.append(place) or force(*place))
    assert renamed(tmp_path, "gain", "volume")[0] == {"lib.hlsli", "user.hlsl"}
    assert not forced


def test_a_branch_is_tried_for_an_include_from_outside_the_workspace(tmp_path, write):
    write("sdk/console.h", '#include "../game/lib.hlsli"\n')
    write("game/lib.hlsli", HEADER)
    write(
        "game/port.hlsl", '#ifdef CONSOLE\n#include "../sdk/console.h"\nfloat f() { return gain() + LOUD; }\n#endif\n'
    )
    assert renamed(tmp_path / "game", "gain", "volume")[0] == {"lib.hlsli", "port.hlsl"}
