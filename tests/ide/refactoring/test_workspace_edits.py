"""A rename or a reorder changes every file that it must, or is refused with the reason. All through a real server."""

import asyncio
from pathlib import Path

import pytest
from lsprotocol import types
from pygls import uris
from pygls.exceptions import JsonRpcException
from pytest_lsp import client_capabilities

from tests.support.client import open_document

VERSION = "#version 450\n"
LIBRARY = "float shade() { return 1.0; }\n"
USE = "float use() { return shade(); }\n"
MAIN = f'{VERSION}#include "lib.glsl"\n{USE}void main() {{}}\n'
BLOCK = "layout(std140, binding = 0) uniform Scene { float near; vec4 tint; float far; } scene;\n"
PARTICLE = "struct Particle { float mass; vec4 place; float age; };\n"
PARTICLES = "layout(std430, binding = 0) buffer All { Particle all_[]; };\n"


def shader(code):
    return f"{VERSION}{code}void main() {{}}\n"


class Project:
    """Applies edits to the files on disk, which is where the tests look."""

    def __init__(self, editor):
        self.editor, self.client, self.root = editor, editor.client, editor.folder.root
        self.texts = {}

    async def start(self, files, roots=("",)):
        self.editor.folder.write(files)
        folders = [types.WorkspaceFolder((self.root / each).as_uri(), each) for each in roots]
        capabilities = client_capabilities("visual-studio-code")
        await self.client.initialize_session(types.InitializeParams(capabilities, workspace_folders=folders))

    def text(self, name):
        return (self.root / name).read_text()

    async def at(self, name, word):
        if name not in self.texts:
            self.texts[name] = self.text(name)
            await open_document(self.client, self.editor.uri(name), self.texts[name], "glsl")
        lines = self.texts[name][: self.texts[name].index(word)].split("\n")
        return types.TextDocumentIdentifier(self.editor.uri(name)), types.Position(len(lines) - 1, len(lines[-1]))

    async def rename(self, name, word, new="fresh"):
        params = types.RenameParams(*await self.at(name, word), new)
        return self.apply(await self.client.text_document_rename_async(params))

    async def reorder(self, name, word):
        """The edited files, or the reason why there are none."""
        document, position = await self.at(name, word)
        params = types.CodeActionParams(document, types.Range(position, position), types.CodeActionContext([]))
        [action] = [each for each in await self.client.text_document_code_action_async(params) if "Reord" in each.title]
        try:
            if not (action.edit or action.disabled):
                action = await self.client.code_action_resolve_async(action)
        except JsonRpcException as error:
            return error.message
        return action.disabled.reason if action.disabled else self.apply(action.edit)

    def apply(self, edit):
        names = []
        for change in edit.document_changes:
            path = Path(uris.to_fs_path(change.text_document.uri))
            lines = path.read_text().split("\n")
            for each in sorted(change.edits, key=lambda each: each.range.start, reverse=True):
                start, end = each.range.start, each.range.end
                joined = lines[start.line][: start.character] + each.new_text + lines[end.line][end.character :]
                lines[start.line : end.line + 1] = joined.split("\n")
            path.write_text("\n".join(lines))
            names.append(path.name)
        return sorted(names)

    async def warning(self):
        await asyncio.sleep(0)
        return " ".join(each.message for each in self.client.messages)


@pytest.fixture
def project(editor):
    return Project(editor)


def link(path, target):
    try:
        path.symlink_to(target, target_is_directory=target.is_dir())
    except OSError:
        pytest.skip("this system does not let us make links")
    if not path.is_symlink():
        pytest.skip("this system does not let us make links")


async def test_rename_reaches_every_kind_of_includer(project):
    guarded = "#ifdef LIT\n" + USE + "#endif\n"
    users = {
        "one/conditional.frag": shader(f'#ifdef LIT\n#include "lib.glsl"\n#endif\n{guarded}'),
        "one/angled.frag": shader(f"#ifdef LIT\n#include <lib.glsl>\n#endif\n{guarded}"),
        "one/nested.frag": shader(f'#ifdef LIT\n#include "middle.h"\n#endif\n{guarded}'),
        "one/nested_too.frag": shader(f'#include "middle.h"\n{guarded}'),
        "one/macro.frag": shader(f'#define LIB "lib.glsl"\n#include LIB\n{USE}'),
        "one/switch.frag": shader(
            f'#ifdef LIT\n#define H "lib.glsl"\n#else\n#define H "no.h"\n#endif\n#include H\n{guarded}'
        ),
        "one/configured.frag": shader(f"#include CHOSEN\n{USE}"),
        "one/cased.frag": shader(f'#include "LIB.Glsl"\n{USE}'),
        "one/vendor/excluded.frag": shader(f'#include "../lib.glsl"\n{USE}'),
        "one/vendor/preluded.vert": shader(USE),
        "one/unversioned.fs": f'#include "lib.glsl"\n{USE}void main() {{}}\n',
        "two/other_root.frag": MAIN,
    }
    settings = (
        "exclude = ['vendor/**']\ndefines = { CHOSEN = '\"lib.glsl\"' }\n"
        "[[overrides]]\nfiles = ['vendor/*.vert']\npreludes = ['prelude.glsl']"
    )
    others = {
        "one/shader-lsp.toml": settings,
        "one/prelude.glsl": '#include "lib.glsl"\n',
        "one/middle.h": '#if DEEP\n#include "lib.glsl"\n#endif\n',
        "one/no.h": "",
        "one/own/lib.glsl": LIBRARY,
        "one/own/apart.frag": MAIN,
    }
    await project.start({"one/lib.glsl": LIBRARY, "one/a.frag": MAIN, **users, **others}, ["one", "two"])
    await project.at("one/a.frag", "shade")
    project.editor.folder.write({"one/just_made.frag": MAIN})
    edited = await project.rename("one/a.frag", "shade")
    assert edited == sorted(["a.frag", "lib.glsl", "just_made.frag", *(Path(name).name for name in users)])
    assert [name for name in users if "shade(" in project.text(name)] == []


async def test_rename_reaches_the_includers_of_a_header_outside_the_folder(project):
    files = {
        "sdk/detail/lib.glsl": LIBRARY,
        "sdk/all.glsl": '#include "detail/lib.glsl"\n',
        "app/shader-lsp.toml": "include_dirs = ['../sdk']",
        "app/a.frag": MAIN.replace("lib.glsl", "../sdk/detail/lib.glsl"),
        "app/relative.frag": MAIN.replace("lib.glsl", "../sdk/all.glsl"),
        "app/direct.frag": MAIN.replace("lib.glsl", "detail/lib.glsl"),
        "app/indirect.frag": MAIN.replace('"lib.glsl"', "<more.glsl>"),
        "sdk/more.glsl": '#include "all.glsl"\n',
    }
    await project.start(files, ["app"])
    edited = await project.rename("app/a.frag", "shade")
    assert edited == ["a.frag", "direct.frag", "indirect.frag", "lib.glsl", "relative.frag"]


async def test_rename_edits_a_linked_file_once(project):
    files = {"store/lib.glsl": LIBRARY, "store/behind.frag": MAIN, "app/a.frag": MAIN.replace("lib.", "linked/lib.")}
    project.editor.folder.write({**files, "app/b.frag": MAIN.replace("lib.", "alias.")})
    link(project.root / "app/linked", project.root / "store")
    link(project.root / "app/alias.glsl", project.root / "store/lib.glsl")
    link(project.root / "store/circle", project.root / "app")
    await project.start({}, ["app"])
    assert len(await project.rename("app/a.frag", "shade")) == 4
    assert project.text("store/lib.glsl") == LIBRARY.replace("shade", "fresh")
    assert "fresh" in project.text("app/b.frag")
    assert "fresh" in project.text("store/behind.frag")


@pytest.mark.parametrize(
    ("other", "reason"),
    [
        (MAIN.replace("float use", "/* 光源 */ float use").encode("shift_jis"), r"b\.frag is not UTF-8 \(line 3\)"),
        (shader(f"#include MATERIAL\n{USE}"), r"#include in b\.frag, line 2, whose file is not known"),
        (shader('#include "lib.glsl"\n#include "generated.h"\n'), r"'generated\.h' is missing in b\.frag"),
        (shader(f'#if A\n#include "lib.glsl"\n#else\n{LIBRARY}#endif\n{USE}'), r"in b\.frag"),
    ],
    ids=["encoding", "computed include", "missing include", "two meanings"],
)
async def test_rename_is_refused_for_what_another_includer_holds(project, other, reason):
    await project.start({"lib.glsl": LIBRARY, "a.frag": MAIN, "b.frag": other})
    with pytest.raises(JsonRpcException, match=reason):
        await project.rename("a.frag", "shade")


async def test_rename_says_where_host_code_names_the_symbol(project):
    header = "struct Light { float power; };\n#ifdef __cplusplus\ninline auto f(Light& l) { return l.power; }\n#endif\n"
    files = {
        "shared.h": header,
        "a.frag": shader('#include "shared.h"\nfloat f(Light lamp) { return lamp.power; }\n'),
        "src/main.rs": 'set("power");',
        "src/apart.cpp": "int powerful, horsepower;",
        "src/vast.js": "x" * (3 << 20),
    }
    await project.start(files)
    assert await project.rename("a.frag", "lamp", "lamb") == ["a.frag"]
    assert await project.warning() == ""
    assert await project.rename("a.frag", "power") == ["a.frag", "shared.h"]
    warning = await project.warning()
    assert "Host code names 'power' too, and is not changed: shared.h:3, main.rs:1." in warning
    assert "too large or unreadable: 1 host file" in warning


async def test_rename_follows_what_the_linker_ties_by_name(project):
    shared = "struct Lamp { vec4 glow; };\nuniform Lamp lamp;\nuniform Fog { float depth; };\n"
    files = {
        "ports.glsl": "out vec3 normal;\n",
        "a.vert": shader(f'#include "ports.glsl"\n{shared}out Data {{ vec2 uv; }} data;\nuniform int taken;\n'),
        "a.frag": shader(f"in vec3 normal;\n{shared}in Data {{ vec2 uv; }} data;\n"),
        "b.vert": shader('#include "ports.glsl"\n'),
        "b.frag": shader("in vec3 normal;\n"),
        "lone.frag": shader("in vec3 normal;\n"),
    }
    await project.start(files)
    for word in ("Lamp", "glow", "lamp", "Fog", "depth", "Data", "uv"):
        assert await project.rename("a.frag", word, word[::-1]) == ["a.frag", "a.vert"]
        project.editor.folder.write(files)
    assert await project.rename("a.frag", "data") == ["a.frag"]
    project.editor.folder.write(files)
    with pytest.raises(JsonRpcException, match=r"linked to the declaration in a\.vert"):
        await project.rename("a.frag", "lamp", "taken")
    assert await project.rename("a.frag", "normal") == ["a.frag", "b.frag", "ports.glsl"]
    assert "rename 'normal' there: lone.frag:2." in await project.warning()


async def test_rename_takes_an_open_file_as_the_editor_has_it(project):
    header = "struct Light { float power; float range; };\n"
    user = shader('#include "shared.h"\nfloat f(Light lamp) { return /* 光 */ lamp.power; }\n')
    await project.start({"shared.h": header, "a.frag": user.replace("光", ""), "b.frag": user.encode("shift_jis")})
    for name, text, language in (("shared.h", f"// Unsaved.\n{header}", "cpp"), ("b.frag", user, "glsl")):
        item = types.TextDocumentItem(project.editor.uri(name), language, 7, text)
        project.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
    edit = await project.client.text_document_rename_async(
        types.RenameParams(*await project.at("a.frag", "power"), "w")
    )
    found = [(each.text_document.version, each.edits[0].range.start) for each in edit.document_changes]
    assert found == [(1, types.Position(2, 41)), (7, types.Position(2, 42)), (7, types.Position(1, 21))]


async def test_reorder_changes_every_copy(project):
    files = {
        "a.vert": shader(BLOCK),
        "a.frag": shader(BLOCK.replace("Scene", "Other")),
        "far/b.comp": shader(f"#ifdef FOG\n{BLOCK}#endif\n"),
        "far/apart.frag": shader(BLOCK.replace("float near; vec4 tint", "mat4 view; vec2 size")),
    }
    await project.start(files)
    assert await project.reorder("a.vert", "Scene") == ["a.frag", "a.vert", "b.comp"]
    assert all("{ vec4 tint; float near; float far; }" in project.text(name) for name in list(files)[:3])


async def test_reorder_changes_the_struct_in_another_compute_shader_and_language(project):
    files = {
        "move.comp": shader(PARTICLE + PARTICLES),
        "emit/types.h": PARTICLE,
        "emit/emit.comp": shader(f'#include "types.h"\n{PARTICLES}'),
        "draw.wgsl": "struct Particle { mass: f32, place: vec4f, age: f32 }\n"
        "@group(0) @binding(0) var<storage> all_: array<Particle>;",
    }
    await project.start(files)
    assert await project.reorder("move.comp", "Particle") == ["draw.wgsl", "move.comp", "types.h"]
    assert "{ place: vec4f, mass: f32, age: f32, }" in project.text("draw.wgsl")


@pytest.mark.parametrize(
    ("own", "name", "other"),
    [
        (BLOCK, "far/b.frag", BLOCK.replace(" float far;", "")),
        (BLOCK, "far/b.frag", BLOCK.replace("far;", "far; int more;")),
        (BLOCK, "far/b.frag", BLOCK.replace("near", "n").replace("tint", "t").replace("far", "f")),
        (BLOCK, "far/b.frag", BLOCK.replace("vec4", "layout(offset = 16) vec4")),
        (BLOCK, "far/b.frag", BLOCK.replace("vec4 tint;", "\n#if 1\nvec4 tint;\n#endif\n")),
        (BLOCK, "a.frag", "layout(std140, binding = 0) uniform Raw { vec4 rows[3]; };\n"),
        (
            PARTICLE + PARTICLES,
            "b.comp",
            (PARTICLE + PARTICLES)
            .replace("Particle", "P")
            .replace("mass", "m")
            .replace("place", "p")
            .replace("age", "a"),
        ),
        (PARTICLE + PARTICLES, "far/b.comp", f"{PARTICLE}{PARTICLES}Particle p = Particle(1.0, vec4(0), 2.0);\n"),
    ],
    ids=["shorter", "longer", "other names", "offset", "directive", "same binding", "same types", "constructor"],
)
async def test_reorder_is_refused_where_a_copy_cannot_follow(project, own, name, other):
    await project.start({"a.vert": shader(own), name: shader(other)})
    assert f"in {Path(name).name}, line" in await project.reorder("a.vert", "Scene" if own is BLOCK else "Particle")
