"""Completion of paths, imported names and flags; the modules that paths name; and the edits that add an import."""

import re
from collections.abc import Iterable, Iterator

from shader_lsp.languages.wgsl.modules.flags.conditions import Guard, choices_in, satisfying, spelled
from shader_lsp.languages.wgsl.modules.program import Program
from shader_lsp.languages.wgsl.modules.project import ModuleFile, ModulePath
from shader_lsp.languages.wgsl.modules.resolution import CONSTANTS, ROOT, Global
from shader_lsp.languages.wgsl.modules.syntax.chunks import Chunk
from shader_lsp.languages.wgsl.modules.syntax.declarations import Declaration
from shader_lsp.languages.wgsl.modules.syntax.imports import WILDCARD
from shader_lsp.semantics.ide_support import CompletionCandidate, NameKind, candidates_named
from shader_lsp.semantics.model.types import Struct
from shader_lsp.source.problems import Edit
from shader_lsp.source.text import Location, SourceFile, line_break_of
from shader_lsp.syntax.nodes import NAME, STRING, Token, spell
from shader_lsp.syntax.raw_tokens import lines_in

_KINDS = {"fn": NameKind.FUNCTION, "struct": NameKind.STRUCT, "alias": NameKind.TYPE, "var": NameKind.VARIABLE}
_MARK = "x"  # put at the cursor, so that the word being typed is a token even if it is empty
_IN_QUOTES = re.compile(r'[ \t]*#[ \t]*import\b[^"]*"([^"]*/)?([^"/]*)')
_IMPORTS_OFFERED = 8


def completions(program: Program, offset: int) -> tuple[int, list[CompletionCandidate]] | None:
    file, syntax = program.root.file, program.modules.syntax
    if quoted := _IN_QUOTES.fullmatch(file.text, file.line_starts[file.line_of(offset)], offset):
        return quoted.start(2), list(_asset_names(program, quoted[1] or ""))
    chunk, within = program.root.chunk_at(offset) or (None, 0)
    lines = lines_in(syntax.lexer, (chunk.text[:within] if chunk else "") + _MARK, offset - within)
    if not lines or (word := lines[-1][-1]).end <= offset or word.kind != NAME:
        return None
    before = [token for line in lines for token in line][:-1]
    if (opened := syntax.open_import(lines)) is not None:
        path = _path_so_far(opened)
        return word.start, [] if path is None else _inside(program, path, is_imported=True)
    if before and before[-1].kind == "::":
        return word.start, _inside(program, _path_before(before), is_imported=False)
    if syntax.expects_flag(lines):
        return word.start, candidates_named(_flags(program), NameKind.CONSTANT)
    words = syntax.words_after(lines[-1][:-1])
    return (word.start, words) if words else None


def _asset_names(program: Program, folder: str) -> Iterator[CompletionCandidate]:
    for name in program.modules.project.children.get((), ()):
        if name.startswith(f'"{folder}'):
            first, is_folder, _ = name[len(folder) + 1 : -1].partition("/")
            yield CompletionCandidate(first, NameKind.FOLDER if is_folder else NameKind.FILE)


def _path_so_far(tokens: list[Token]) -> ModulePath | None:
    """Of the tokens after `import`. None where a new name comes."""
    stack: list[ModulePath] = [()]
    path: ModulePath = ()
    for token in tokens:
        if token.kind == "{":
            stack.append(path)
        elif token.kind in ("}", ","):
            path = stack.pop() if token.kind == "}" and len(stack) > 1 else stack[-1]
        elif token.kind in (NAME, STRING):
            path = (*path, token.text)
    return path if not tokens or tokens[-1].kind in ("::", "{", ",") else None


def _path_before(tokens: list[Token]) -> ModulePath:
    index = len(tokens)
    while index > 1 and tokens[index - 1].kind == "::" and tokens[index - 2].kind in (NAME, STRING):
        index -= 2
    return tuple(token.text for token in tokens[index::2])


def _inside(program: Program, written: ModulePath, *, is_imported: bool) -> list[CompletionCandidate]:
    modules, project = program.modules, program.modules.project
    if not written:
        return candidates_named(project.first_segments() if is_imported else (), NameKind.NAMESPACE)
    found: list[CompletionCandidate] = []
    for path in _absolute(program, written, is_imported=is_imported):
        module = modules.module_at(path)
        found += _exported(program, module) if module else ()
        found += candidates_named(project.children.get(path, ()), NameKind.NAMESPACE)
    return found


def _absolute(program: Program, written: ModulePath, *, is_imported: bool) -> Iterator[ModulePath]:
    """Outside an import, a path can start with an imported name."""
    project = program.modules.project
    aliases = () if is_imported else program.root.imports.get(written[0], ())
    paths = [via.leaf.segments + written[1:] for via in aliases] or [written]
    return filter(None, (project.absolute(project.own, each) for each in paths))


def module_named(program: Program, offset: int) -> SourceFile | None:
    chunk, within = program.root.chunk_at(offset) or (None, 0)
    token = chunk.tokens[chunk.index_at(within)] if chunk and chunk.tokens else None
    if not (chunk and token and token.start <= within <= token.end):
        return None
    *segments, _ = token.text.split("::")
    count = chunk.text.count("::", token.start, within) + 1
    paths = _absolute(program, tuple(segments[:count]), is_imported=False) if count <= len(segments) else ()
    modules = (each for each in map(program.modules.module_at, paths) if each and each is not CONSTANTS)
    return next((source.file for source in map(program.modules.source, modules) if source), None)


def _exported(
    program: Program, module: ModuleFile, names: Iterable[str] | None = None
) -> Iterator[CompletionCandidate]:
    if (source := program.modules.source(module)) is None:
        return
    for name in source.exports if names is None else names:
        for chunk in (each.outline for each in source.exports[name]):
            for each in chunk.declarations[name]:
                guard = chunk.token_guards[each.at]
                if each.is_global and satisfying(guard, program.known) is not None:
                    yield _candidate(chunk, each, _KINDS.get(each.keyword, NameKind.CONSTANT), guard)


def _candidate(chunk: Chunk, declared: Declaration, kind: NameKind, guard: Guard) -> CompletionCandidate:
    texts = [token.text for token in chunk.tokens[: declared.end]]
    end = texts.index("=", declared.at) if "=" in texts[declared.at :] else declared.end
    detail = spell(chunk.tokens[declared.at - 1 if declared.keyword == "fn" else declared.at + 2 : end])
    condition = f"Only if `{spelled(guard)}`." if guard else ""
    return CompletionCandidate(texts[declared.at], kind, detail, condition)


def _flags(program: Program) -> list[str]:
    sources = (program.root, *filter(None, program.modules.loaded.sources.values()))
    guards = (guard for source in sources for chunk in source.chunks for guard in chunk.guards)
    return [*program.known, *sorted(choices_in(guards, program.known))]


def names_in_scope(program: Program) -> Iterator[CompletionCandidate]:
    """The root's globals and imports under any setting, and the packages."""
    modules = program.modules
    yield from _exported(program, ROOT)
    for name, found in program.root.imports.items():
        for via in found:
            path = modules.namespace_of(ROOT, via)
            if name == WILDCARD:
                yield from _exported(program, module) if path and (module := modules.module_at(path)) else ()
                continue
            for target in (each.target for each in modules.imported(ROOT, via)):
                if isinstance(target, Global):
                    yield from (each._replace(name=name) for each in _exported(program, target.module, [target.name]))
            yield CompletionCandidate(name, NameKind.NAMESPACE if path else NameKind.VARIABLE)
    yield from candidates_named(modules.project.first_segments(), NameKind.NAMESPACE)


def members_of(program: Program, struct: Struct) -> Iterator[CompletionCandidate]:
    for source in (program.root, *filter(None, program.modules.loaded.sources.values())):
        chunk, _ = source.placed.get(struct.span.anchor, (None, 0)) if struct.span else (None, 0)
        if chunk is None or sum(token.text == "struct" for token in chunk.tokens) != 1:
            continue
        for each in (each for found in chunk.declarations.values() for each in found if each.keyword == "member"):
            guard = chunk.token_guards[each.at]
            if satisfying(guard, program.known) is not None:
                yield _candidate(chunk, each, NameKind.MEMBER, guard)


def import_edits(program: Program, offset: int) -> Iterator[Edit]:
    root, project = program.root, program.modules.project
    chunk, within = root.chunk_at(offset) or (None, 0)
    token = chunk.tokens[chunk.index_at(within)] if chunk and chunk.tokens else None
    if token is None or token.kind != NAME or not token.start <= within <= token.end:
        return
    name, _, rest = token.text.partition("::")
    if rest:
        paths = [path for path in project.children if path[-1:] == (name,)]
    else:
        paths = [(*path, name) for path in project.declarers(name) if path != project.own]
    place, line_break = _import_place(program), line_break_of(root.file)
    lead = line_break if place.start and root.file.text[place.start - 1] not in "\r\n" else ""
    gap = "" if root.imports or root.file.text.startswith(line_break, place.start) else line_break
    # The user's own modules first, and then those that the file imports from already.
    imported = {project.absolute(project.own, via.leaf.segments[:-1]) for each in root.imports.values() for via in each}
    paths.sort(key=lambda path: (path[:-1] not in imported, path[0] != project.own[0], path))
    for path in paths[:_IMPORTS_OFFERED]:
        line = project.import_line(path)
        yield Edit(f"Add '{line}'", place, lead + line + line_break + gap)


def _import_place(program: Program) -> Location:
    """After the imports that the file starts with, but not in a conditional."""
    root, end = program.root, 0
    for chunk, offset in zip(root.chunks, root.offsets, strict=True):
        if chunk.globals or not program.modules.syntax.may_precede_import(chunk):
            break
        if chunk.after == program.modules.syntax.first_state and (
            chunk.statements or chunk.tokens or "#" in chunk.text
        ):
            end = offset + chunk.length
    return Location(root.file, end, end)
