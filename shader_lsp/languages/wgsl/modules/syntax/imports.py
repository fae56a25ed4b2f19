"""The tree of paths in an import, which both dialects write as Rust does."""

from typing import NamedTuple

from shader_lsp.languages.wgsl.modules.flags.conditions import Guard
from shader_lsp.languages.wgsl.tables.words import words_of
from shader_lsp.source import codes, limits
from shader_lsp.source.problems import Reporter
from shader_lsp.syntax.nodes import NAME, STRING, Token

WILDCARD = "*"


class Import(NamedTuple):
    """One leaf of the tree."""

    path: tuple[Token, ...]
    alias: Token | None
    start: int  # of its own part, after the `{` or `,` before it

    @property
    def name(self) -> Token:
        return self.alias or self.path[-1]

    @property
    def segments(self) -> tuple[str, ...]:
        return tuple(token.text for token in self.path)


class ImportStatement(NamedTuple):
    tokens: list[Token]
    imports: list[Import]
    guard: Guard
    is_public: bool = False  # other modules can import the names from this one
    is_broken: bool = False


class _MalformedError(Exception):
    pass


class ImportParser:
    """`index` is that of the next token. After an error, the leaves that were read still count."""

    def __init__(self, tokens: list[Token], index: int, reporter: Reporter, *, takes_strings: bool = False) -> None:
        self.tokens = tokens
        self.index = index
        self.imports: list[Import] = []
        self._reporter = reporter
        self._first_kinds = (NAME, STRING) if takes_strings else (NAME,)

    def take(self, text: str) -> bool:
        found = self.index < len(self.tokens) and self.tokens[self.index].text == text
        self.index += found
        return found

    def tree(self, prefix: tuple[Token, ...] = ()) -> bool:
        """False after an error, which it has reported."""
        try:
            self._tree(prefix, 0)
        except _MalformedError:
            return False
        return True

    def report_expected(self, wanted: str) -> None:
        found = self.tokens[self.index] if self.index < len(self.tokens) else None
        # What follows may be the next declaration, which is not to blame.
        is_stray = found and found.text not in words_of("keyword") and found.text not in ("@", "import")
        if found and is_stray:
            self._reporter.report(codes.SYNTAX_ERROR, found, f"expected {wanted}, not '{found.text}'")
        else:
            last = self.tokens[self.index - 1]
            self._reporter.report(codes.SYNTAX_ERROR, last, f"expected {wanted} after '{last.text}'")

    def _tree(self, path: tuple[Token, ...], depth: int) -> None:
        start = self.tokens[min(self.index, len(self.tokens) - 1)].start
        while True:
            if self.take("{"):
                self._collection(path, depth + 1)
                return
            if path and self.take(WILDCARD):
                self.imports.append(Import((*path, self.tokens[self.index - 1]), None, start))
                return
            path = (*path, self._name((NAME,) if path else self._first_kinds))
            if len(path) > limits.IMPORT_NESTING:
                self._too_deep()
            if not self.take("::"):
                break
        self.imports.append(Import(path, self._name((NAME,)) if self.take("as") else None, start))

    def _collection(self, path: tuple[Token, ...], depth: int) -> None:
        if depth > limits.IMPORT_NESTING:
            self._too_deep()
        while not self.take("}"):
            self._tree(path, depth)
            if self.take("}"):
                return
            if not self.take(","):
                self.report_expected("',' or '}'")
                if self._next_name((NAME,)) is None:
                    raise _MalformedError

    def _too_deep(self) -> None:
        message = f"this import is nested more than {limits.IMPORT_NESTING} deep"
        self._reporter.report(codes.LIMIT_EXCEEDED, self.tokens[self.index - 1], message)
        raise _MalformedError

    def _next_name(self, kinds: tuple[str, ...]) -> Token | None:
        token = self.tokens[self.index] if self.index < len(self.tokens) else None
        if token is None or token.kind not in kinds or token.text in ("as", "import"):
            return None
        following = self.tokens[self.index + 1].text if self.index + 1 < len(self.tokens) else ";"
        return token if token.text not in words_of("keyword") or following in ("::", ";", ",", "}") else None

    def _name(self, kinds: tuple[str, ...]) -> Token:
        if (token := self._next_name(kinds)) is None:
            self.report_expected("a name")
            raise _MalformedError
        self.index += 1
        return token
