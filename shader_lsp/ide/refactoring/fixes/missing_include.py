"""Adds the `#include` of a header that declares an unknown name."""

import re
from collections.abc import Iterator
from functools import partial

from shader_lsp.ide.cursor import Cursor
from shader_lsp.ide.navigation.declared_names import declared_names
from shader_lsp.ide.refactoring.affected_shaders import Readers
from shader_lsp.ide.refactoring.fixes.insertions import harmless_result, line_after, line_before, spares_others
from shader_lsp.ide.refactoring.include_paths import include_names
from shader_lsp.ide.refactoring.speculative_edits import Replacement, Steps, computed
from shader_lsp.ide.scope import Scope
from shader_lsp.ide.token_search import raw_lines
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.source.problems import Diagnostic, Edit
from shader_lsp.syntax.raw_tokens import directive_of, raw_tokens
from shader_lsp.workspace.files.index import distance
from shader_lsp.workspace.files.names import is_header_name, language_from_name

_HEADERS_TRIED = 4
_PREAMBLE = ("version", "extension", "pragma")


def include_fixes(analysis: Analysis, error: Diagnostic, readers: Readers) -> Steps[list[Edit]]:
    """The nearest header first."""
    if not analysis.language.syntax.has_preprocessor:
        return []
    fixes, includer = [], readers.workspace.files.spelling(analysis.file.path)
    for header in (yield from _headers_declaring(analysis, error.location.text, readers)):
        for plan in (yield from readers.plans(analysis.unit.root.path))[:1]:
            tried = (
                (name, edit)
                for name in include_names(plan, includer, header)
                for edit in _insertions(analysis, error, f'#include "{name}"')
            )
            for name, edit in tried:
                after = yield from computed(partial(harmless_result, analysis, [edit], error))
                if after and header in after.files() and (yield from spares_others(analysis, edit, readers)):
                    if len(after.module.entry_points) == len(analysis.module.entry_points):
                        fixes.append(Edit(f'Add #include "{name}"', *edit))
                    break
    return fixes


def _headers_declaring(analysis: Analysis, name: str, readers: Readers) -> Steps[list[str]]:
    workspace, lexer, found = readers.workspace, analysis.language.syntax.lexer, list[str]()
    own, word = workspace.files.programs.document_of(analysis.file.path), re.compile(rf"\b{re.escape(name)}\b")
    paths = {path for index in workspace.indexes.all_for(own) for path in index.paths()} - {own, *analysis.files()}
    for path in sorted(paths, key=lambda each: (not is_header_name(each), distance(own, each), each)):
        yield None
        file = workspace.files.get(path) if language_from_name(path) in (None, analysis.language.name) else None
        if file and name in file.text and word.search(file.text):
            names = {each.token.text for each in declared_names(raw_tokens(file, lexer).lines) if each.is_global}
            if name in names and "main" not in names:
                found.append(path)
        if len(found) == _HEADERS_TRIED:
            break
    return found


def _insertions(analysis: Analysis, error: Diagnostic, directive: str) -> Iterator[Replacement]:
    """With the other includes or else at the top; or, for a header that needs the code above, right before the use."""
    file, cursor = analysis.file, Cursor.at(analysis, error.location.start)
    if cursor is None:
        return
    scope = Scope(analysis, error.location.start)
    needed = scope.ide_support.include_preamble(scope.situation)
    directive = f"{needed}\n{directive}" if needed and "include" not in file.text else directive
    # For each conditional that is open at the use: the last line after which the directive may stand.
    anchors: list[int | None] = [None]
    has_code = False
    for line in (each for each in raw_lines(analysis, file) if each[0].start < cursor.base):
        word = directive_of(line)
        is_guard = word == "define" and len(line) == 3 and len(anchors) == 2 and anchors == [None, None]
        if word and word.startswith("if"):
            anchors.append(None)
        elif word in ("else", "elif"):
            anchors[-1] = None
        elif word == "endif" and len(anchors) > 1:
            anchors.pop()
        elif word == "include" or (not has_code and (word in _PREAMBLE or is_guard or line[0].text == "shader_type")):
            anchors[-1] = line[-1].end
        has_code |= word is None
    anchor = next((each for each in reversed(anchors) if each is not None), None)
    first = raw_lines(analysis, file)[0][0].start
    yield line_before(file, first, directive) if anchor is None else line_after(file, anchor, directive)
    yield line_before(file, cursor.base, directive)
