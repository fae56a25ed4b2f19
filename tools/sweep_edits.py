"""Makes random renames and reorders through a real server, and has glslang judge every shader that they could affect.

    python tools/sweep_edits.py FOLDER RENAMES REORDERS [--seed N]

FOLDER is a set of GLSL shaders with a `cases.jsonl`, which gives each shader's `file` and `args`. It is copied first.
The headers that a shader includes are open as C++, with unsaved lines. After each edit, whatever compiled or linked
before must still do so, and after a rename, Vulkan's SPIR-V must be the same but for names. The status is 1 otherwise.
Real blocks seldom have a smaller order, so for the reorders each is first given a `float` at both ends.
"""

import argparse
import asyncio
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from lsprotocol import types
from pygls import uris
from pygls.exceptions import JsonRpcException
from pygls.lsp.client import LanguageClient

GRAPHICS = ("vert", "tesc", "tese", "geom", "task", "mesh", "frag")
UNSAVED = "// Not saved yet.\n\n/* Nor is this. */ "
INCLUDE = re.compile(r'^\s*#\s*include\s*"([^"]+)"', re.MULTILINE)
COMMENT = re.compile(r'//[^\r\n]*|/\*.*?\*/|"[^"\r\n]*"', re.DOTALL)
DECLARED = re.compile(r"\b(?!return|else)\w+[ \t]+([A-Za-z_]\w*)(?=\s*[;=({\[,)])|\.([A-Za-z_]\w{3,})|#define (\w+)")
STRUCT = re.compile(r"\b(?:struct|uniform|buffer)\s+(\w+)\s*\{")
LINE_BREAK = re.compile(r"\r\n?|\n")


class Shader(NamedTuple):
    path: Path
    stage: str
    target: str
    defines: tuple[str, ...]


def read_cases(root: Path) -> list[Shader]:
    parser = argparse.ArgumentParser()
    parser.add_argument("--target")
    parser.add_argument("--stage")
    parser.add_argument("-D", action="append", default=[])
    shaders = {}
    for case in map(json.loads, (root / "cases.jsonl").read_text("utf-8").splitlines()):
        given, path = parser.parse_known_args(case["args"])[0], root / case["file"]
        shaders[path] = Shader(path, given.stage or path.suffix[1:], given.target, tuple(given.D))
    return list(shaders.values())


def settings_for(root: Path, shaders: list[Shader]) -> str:
    def table(shader: Shader) -> str:
        defines = ", ".join(
            f'{name} = "{value}"' for name, _, value in (each.partition("=") for each in shader.defines)
        )
        head = f'[[overrides]]\nfiles = ["/{shader.path.relative_to(root).as_posix()}"]\n'
        return f'{head}target = "{shader.target}"\nstage = "{shader.stage}"\ndefines = {{ {defines} }}\n'

    return "".join(map(table, shaders))


@cache
def original(path: Path) -> str:
    return path.read_bytes().decode("utf-8-sig", "surrogateescape")


def files_read(path: Path) -> list[Path]:
    found = [path]
    for each in found:
        included = (Path(os.path.normpath(each.parent / name)) for name in INCLUDE.findall(original(each)))
        found += [other for other in dict.fromkeys(included) if other.is_file() and other not in found]
    return found


def glslang(shaders: tuple[Shader, ...]) -> bytes | None:
    """Compiles one shader, or links several. None if it fails; else the SPIR-V without names, if there is any."""
    first = shaders[0]
    # It takes each stage from the file's extension.
    names = [each.path.with_name(f"{each.path.name}.sweep.{each.stage}") for each in shaders]
    command = ["glslang", "-l", *(f"-D{each}" for each in first.defines), *map(str, names)]
    command += ["-V", "--target-env", "vulkan1.3", "-g0"] if first.target == "vulkan" else []
    try:
        for shader, name in zip(shaders, names, strict=True):
            shutil.copyfile(shader.path, name)
        with tempfile.TemporaryDirectory() as output:
            if subprocess.run(command, cwd=output, capture_output=True, check=False).returncode:
                return None
            return b"".join(each.read_bytes() for each in sorted(Path(output).iterdir()))
    finally:
        for name in names:
            name.unlink(missing_ok=True)


def loosen(path: Path) -> None:
    """Copies of a block stay alike, as all are padded in the same way."""

    def padded(match: re.Match[str]) -> str:
        head, name, body = match.groups()
        is_fixed = "[]" in body or "offset" in body
        return match[0] if is_fixed else f"{head} float head{name};{body} float tail{name}; }}"

    text = re.sub(rf"({STRUCT.pattern})([^{{}}]*)\}}", padded, original(path))
    path.write_bytes(text.encode("utf-8", "surrogateescape"))


def position(text: str, offset: int) -> types.Position:
    lines = LINE_BREAK.split(text[:offset])
    return types.Position(len(lines) - 1, len(lines[-1]))


def applied(text: str, edits: Any) -> str:
    starts = [0, *(each.end() for each in LINE_BREAK.finditer(text))]
    for edit in sorted(edits, key=lambda each: each.range.start, reverse=True):
        start, end = (starts[each.line] + each.character for each in (edit.range.start, edit.range.end))
        text = text[:start] + edit.new_text + text[end:]
    return text


def without_comments(text: str) -> str:
    return COMMENT.sub(lambda match: " " * len(match[0]), text)


class Sweep:
    def __init__(self, client: LanguageClient, shaders: list[Shader], seed: int) -> None:
        self.counts: Counter[str] = Counter()
        self._client = client
        self._shaders = shaders
        self._chance = random.Random(seed)
        self._reads = {each: files_read(each.path) for each in shaders}
        self._before = cache(glslang)
        self._buffers: dict[Path, str] = {}

    async def renames(self, count: int) -> None:
        for number in range(count):
            shader = self._chance.choice(self._shaders)
            self._open(shader)
            path = self._chance.choice(list(self._buffers))
            if names := list(DECLARED.finditer(without_comments(text := self._buffers[path]))):
                match = self._chance.choice(names)
                old, at = match[match.lastindex or 0], position(text, match.start(match.lastindex or 0))
                # Now and then a name that is likely to clash.
                other = self._chance.choice(names)
                new = self._chance.choice([other[other.lastindex or 0], "x", *[f"swept{number}"] * 6])
                params = types.RenameParams(types.TextDocumentIdentifier(path.as_uri()), at, new)
                await self._try("rename", f"{path}: {old} to {new}", self._client.text_document_rename_async(params))

    async def reorders(self, count: int) -> None:
        if not count:
            return
        done, seen = 0, set()
        for shader in self._chance.sample(self._shaders, len(self._shaders)):
            if not any(STRUCT.search(original(each)) for each in self._reads[shader] if each not in seen):
                continue
            self._open(shader)
            for path, text in [each for each in self._buffers.items() if each[0] not in seen]:
                seen.add(path)
                for match in STRUCT.finditer(without_comments(text)):
                    here = position(text, match.start(1))
                    document, context = types.TextDocumentIdentifier(path.as_uri()), types.CodeActionContext([])
                    params = types.CodeActionParams(document, types.Range(here, here), context)
                    for action in await self._client.text_document_code_action_async(params) or ():
                        if action.title.startswith("Reorder"):
                            if (done := done + 1) > count:
                                return
                            await self._try("reorder", f"{path}: {match[1]}", self._resolved(action))

    async def _resolved(self, action: Any) -> Any:
        if action.disabled:
            raise JsonRpcException(action.disabled.reason, types.LSPErrorCodes.RequestFailed)
        if edit := action.edit or (await self._client.code_action_resolve_async(action)).edit:
            return edit
        raise JsonRpcException("see the message above", types.LSPErrorCodes.RequestFailed)

    def _open(self, shader: Shader) -> None:
        for path in self._buffers:
            identifier = types.TextDocumentIdentifier(path.as_uri())
            self._client.text_document_did_close(types.DidCloseTextDocumentParams(identifier))
        headers = [each for each in self._reads[shader] if each.suffix == ".h"]
        self._buffers = {each: UNSAVED + original(each) for each in self._chance.sample(headers, min(len(headers), 2))}
        self._buffers[shader.path] = original(shader.path)
        for path, text in self._buffers.items():
            text = self._buffers[path] = re.sub("[\udc80-\udcff]", "?", text)
            item = types.TextDocumentItem(path.as_uri(), "cpp" if path.suffix == ".h" else "glsl", 1, text)
            self._client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    async def _try(self, kind: str, label: str, request: Any) -> None:
        try:
            edit = await request
        except JsonRpcException as error:
            outcome = "refused" if error.code == types.LSPErrorCodes.RequestFailed else "BROKEN"
            self.counts[f"{kind}s {outcome}"] += 1
            print(f"{outcome}: {label}: {error.message}", flush=True)
            return
        changes = {Path(uris.to_fs_path(each.text_document.uri) or ""): each.edits for each in _changes(edit)}
        texts = {path: applied(self._buffers.get(path, original(path)), edits) for path, edits in changes.items()}
        faults = list(self._faults(texts, keeps_code=kind == "rename"))
        self.counts[f"{kind}s {'BROKEN' if faults else 'applied' if texts else 'with no edit'}"] += 1
        self.counts[f"{kind}s over several files"] += len(texts) > 1
        self.counts[f"{kind}s in an unsaved header"] += any(it.suffix == ".h" and it in self._buffers for it in texts)
        for fault in faults:
            print(f"BROKEN: {label}: {fault}", flush=True)

    def _faults(self, texts: dict[Path, str], *, keeps_code: bool) -> Iterator[str]:
        affected = [each for each in self._shaders if not texts.keys().isdisjoint(self._reads[each])]
        groups = dict.fromkeys([*((each,) for each in affected), *filter(None, map(self._pipeline, affected))])
        before = {group: code for group in groups if (code := self._before(group)) is not None}
        saved = {path: path.read_bytes() for path in texts}
        for path, text in texts.items():
            path.write_bytes(text.encode("utf-8", "surrogateescape"))
        after = {group: glslang(group) for group in before}
        for path, data in saved.items():
            path.write_bytes(data)
        for group, code in after.items():
            self.counts["links" if len(group) > 1 else "compilations"] += 1
            if code is None or (keeps_code and code != before[group]):
                yield f"{' + '.join(each.path.name for each in group)} {'fails' if code is None else 'has changed'}"

    def _pipeline(self, shader: Shader) -> tuple[Shader, ...]:
        stem = shader.path.with_suffix("")
        stages = tuple(each for each in self._shaders if each.path.with_suffix("") == stem and each.stage in GRAPHICS)
        return stages if len(stages) > 1 and shader in stages else ()


def _changes(edit: types.WorkspaceEdit | None) -> list[types.TextDocumentEdit]:
    return [
        each for each in (edit.document_changes if edit else None) or () if isinstance(each, types.TextDocumentEdit)
    ]


async def echo_errors(client: LanguageClient) -> None:
    """pygls gives the server a pipe for them that nobody reads."""
    process = client._server
    while process and process.stderr and (data := await process.stderr.read(4096)):
        sys.stderr.buffer.write(data)
        sys.stderr.flush()


async def run(root: Path, renames: int, reorders: int, seed: int) -> Counter[str]:
    shaders = read_cases(root)
    (root / "shader-lsp.toml").write_text(settings_for(root, shaders), "utf-8")
    client = LanguageClient("sweep", "1")
    for method in (types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, types.WINDOW_LOG_MESSAGE):
        client.feature(method)(lambda params: None)
    client.feature(types.WINDOW_SHOW_MESSAGE)(lambda params: print(params.message, flush=True))
    await client.start_io(sys.executable, "-m", "shader_lsp", "serve")
    echo = asyncio.create_task(echo_errors(client))
    actions = types.CodeActionClientCapabilities(
        code_action_literal_support=types.ClientCodeActionLiteralOptions(types.ClientCodeActionKindOptions([])),
        disabled_support=True,
        data_support=True,
        resolve_support=types.ClientCodeActionResolveOptions(["edit"]),
    )
    capabilities = types.ClientCapabilities(
        types.WorkspaceClientCapabilities(workspace_edit=types.WorkspaceEditClientCapabilities(document_changes=True)),
        types.TextDocumentClientCapabilities(code_action=actions),
        general=types.GeneralClientCapabilities(position_encodings=["utf-32"]),
    )
    await client.initialize_async(types.InitializeParams(capabilities, root_uri=root.as_uri()))
    client.initialized(types.InitializedParams())
    sweep = Sweep(client, shaders, seed)
    try:
        await sweep.renames(renames)
        await sweep.reorders(reorders)
    finally:
        await client.shutdown_async(None)
        client.exit(None)
        await client.stop()
        echo.cancel()
    return sweep.counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("renames", type=int)
    parser.add_argument("reorders", type=int)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary).resolve() / given.folder.resolve().name
        for path in filter(Path.is_file, given.folder.rglob("*")):  # without the modes, which may forbid writing
            (copy := root / path.relative_to(given.folder)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
        counts = asyncio.run(run(root, given.renames, 0, given.seed)) if given.renames else Counter()
        if given.reorders:
            for path in {path for shader in read_cases(root) for path in files_read(shader.path)}:
                loosen(path)
            original.cache_clear()
            counts += asyncio.run(run(root, 0, given.reorders, given.seed))
    print(f"{given.folder.name}: " + ", ".join(f"{count} {what}" for what, count in sorted(counts.items()) if count))
    return any("BROKEN" in what for what in counts)


if __name__ == "__main__":
    sys.exit(main())
