"""Which conditions could mend a problem: those on the declarations that its statement depends on."""

from collections import deque

from shader_lsp.languages.wgsl import codes as wgsl_codes
from shader_lsp.languages.wgsl.modules.flags.conditions import Guard
from shader_lsp.languages.wgsl.modules.linking import Finding
from shader_lsp.languages.wgsl.modules.project import ModuleFile
from shader_lsp.languages.wgsl.modules.resolution import Global, Modules
from shader_lsp.languages.wgsl.modules.syntax.chunks import Chunk
from shader_lsp.source import codes
from shader_lsp.syntax.nodes import NAME

SYNTAX_CODES = frozenset(
    code.name for code in (codes.SYNTAX_ERROR, codes.MISSING_SEMICOLON, codes.UNBALANCED_BRACE, codes.INVALID_CHARACTER)
)
# Those that only the declarations of one name decide.
NAME_CODES = frozenset(
    code.name
    for code in (
        *(codes.UNDECLARED_NAME, codes.UNKNOWN_TYPE, codes.REDECLARED_NAME, codes.RESERVED_NAME),
        *(wgsl_codes.MISSING_ITEM, wgsl_codes.MISSING_MODULE, wgsl_codes.UNKNOWN_VALUE),
    )
)
_FLOW_CODES = frozenset(
    code.name
    for code in (
        *(codes.MISSING_RETURN, codes.MISPLACED_STATEMENT, codes.INVALID_SWITCH),
        *(wgsl_codes.INFINITE_LOOP, wgsl_codes.UNREACHABLE_CODE),
    )
)
_BOUNDS = (";", "{", "}")


def statement_at(chunk: Chunk, site: int) -> range:
    """The indices of its tokens."""
    tokens, index = chunk.tokens, chunk.index_at(site)
    first = next((at + 1 for at in range(index - 1, -1, -1) if tokens[at].kind in _BOUNDS), 0)
    return range(first, next((at for at in range(index, len(tokens)) if tokens[at].kind in _BOUNDS), len(tokens)))


def relevant_guards(modules: Modules, module: ModuleFile, chunk: Chunk, finding: Finding) -> list[Guard]:
    """The nearest first. With none, the problem is there under every setting that keeps its code."""
    code, found = finding.problem.code.name, _Slice(modules)
    if code in SYNTAX_CODES or not chunk.tokens:
        return chunk.fragments
    index, statement = chunk.index_at(finding.site), statement_at(chunk, finding.site)
    word = chunk.tokens[index].text
    if code in NAME_CODES:
        found.add_word(module, chunk, word, is_called=False, with_members=True)
        found.guards |= dict.fromkeys(chunk.fragments if word in chunk.declarations else ())
    elif code == wgsl_codes.MISSING_ENABLE.name:
        source = modules.source(module)
        found.guards |= dict.fromkeys(guard for each in (source.nameless if source else ()) for guard in each.guards)
    else:
        heading = len(chunk.outline.tokens)
        if chunk.outline is chunk or index < heading - 1:  # it may be about a whole struct or signature
            found.takes_whole_structs, statement = True, range(heading)
        found.pending.append((module, chunk, statement))
        if any(chunk.tokens[at].text == "return" for at in statement):
            arrow = next((at for at in range(heading) if chunk.tokens[at].kind == "->"), heading)
            found.pending.append((module, chunk, range(arrow, heading - 1)))
        found.follow()
        if code == codes.UNKNOWN_MEMBER.name and word not in found.members and word.strip("xyzwrgba"):
            return []
        found.guards |= dict.fromkeys(chunk.guards if code in _FLOW_CODES else chunk.fragments)
    return [guard for guard in found.guards if guard]


class _Slice:
    """It goes by names alone, whatever their scopes, so it may find too much but never too little."""

    def __init__(self, modules: Modules) -> None:
        self.guards: dict[Guard, None] = {}
        self.pending: deque[tuple[ModuleFile, Chunk, range]] = deque()
        self.members: set[str] = set()  # of the structs that were met
        self.takes_whole_structs = False
        self._modules = modules
        self._fields: set[str] = set()
        self._structs: dict[Chunk, tuple[ModuleFile, bool]] = {}
        self._seen: set[tuple[object, ...]] = set()

    def follow(self) -> None:
        while self.pending:
            while self.pending:
                self._add_range(*self.pending.popleft())
            for chunk, (module, is_whole) in self._structs.items():
                for name, found in chunk.declarations.items():
                    for each in (each for each in found if each.keyword == "member"):
                        self.members.add(name)
                        if (is_whole or name in self._fields) and self._is_new(chunk, each.at):
                            self.pending.append((module, chunk, range(each.first, each.end)))

    def add_word(self, module: ModuleFile, chunk: Chunk, word: str, *, is_called: bool, with_members: bool) -> None:
        if not self._is_new(chunk, word, is_called):
            return
        for each in chunk.declarations.get(word, ()):
            if not each.is_global and (with_members or each.keyword != "member"):
                self.guards[chunk.token_guards[each.at]] = None
                self.pending.append((module, chunk, range(each.at + 1, each.end)))
        for guard, target, _ in self._modules.meanings(module, word):
            self.guards[guard] = None
            if isinstance(target, Global):
                self._add_global(target, is_called=is_called)

    def _add_global(self, target: Global, *, is_called: bool) -> None:
        source = self._modules.source(target.module)
        for chunk in (each.outline for each in source.exports[target.name]) if source else ():
            for each in (each for each in chunk.declarations[target.name] if each.is_global):
                self.guards[chunk.token_guards[each.at]] = None
                if each.keyword == "struct":
                    was_whole = self._structs.get(chunk, (None, False))[1]
                    self._structs[chunk] = target.module, was_whole or is_called or self.takes_whole_structs
                elif self._is_new(chunk, each.at):
                    self.pending.append((target.module, chunk, range(each.first, each.end)))

    def _add_range(self, module: ModuleFile, chunk: Chunk, indices: range) -> None:
        tokens = chunk.tokens
        for index in indices:
            self.guards[chunk.token_guards[index]] = None
            if tokens[index].kind != NAME:
                continue
            following = tokens[index + 1].kind if index + 1 < len(tokens) else ""
            if tokens[index - 1].kind == ".":
                self._fields.add(tokens[index].text)
            elif following != ":" and tokens[index - 1].kind != "@":
                self.add_word(module, chunk, tokens[index].text, is_called=following == "(", with_members=False)

    def _is_new(self, *key: object) -> bool:
        count = len(self._seen)
        self._seen.add(key)
        return len(self._seen) > count
