"""WGSL's keywords, and its hooks into the shared parser."""

from shader_lsp.languages.wgsl.syntax.foreign_syntax import translated
from shader_lsp.languages.wgsl.syntax.item_dependencies import ItemDependencies
from shader_lsp.languages.wgsl.syntax.item_splitter import WgslItemSplitter
from shader_lsp.languages.wgsl.syntax.lexer import LEXER
from shader_lsp.languages.wgsl.syntax.templates import discover_templates
from shader_lsp.languages.wgsl.tables.words import words_of
from shader_lsp.source.environment import Environment
from shader_lsp.source.problems import Reporter
from shader_lsp.syntax.language import Syntax
from shader_lsp.syntax.nodes import Token
from shader_lsp.syntax.parsing.indentation import Lines
from shader_lsp.syntax.preprocessing.macros import Macro
from shader_lsp.syntax.segments import Item

BOOLEAN = "BOOLEAN"

_KINDS = {**{word: word for word in (*words_of("keyword"), "_")}, "true": BOOLEAN, "false": BOOLEAN}
_BEFORE_NAMES = frozenset(("@", ".", "let", "var", "const", "fn"))


def _classified(tokens: list[Token]) -> list[Token]:
    for index, token in enumerate(tokens):
        if token.text in _KINDS and not (index and tokens[index - 1].kind in _BEFORE_NAMES and _is_name(tokens, index)):
            token.kind = _KINDS[token.text]
    return discover_templates(tokens)


def _is_name(tokens: list[Token], index: int) -> bool:
    """A keyword used as a name is left a name, so that the checker can say what is wrong with it."""
    before, token = tokens[index - 1 : index + 1]
    if before.kind in ("@", "."):
        return before.end == token.start or (before.kind, token.text) == ("@", "diagnostic")
    return index + 1 < len(tokens) and tokens[index + 1].kind in ("=", ":", "(")


class WgslSyntax(Syntax[ItemDependencies]):
    grammar = "wgsl"
    keywords = _KINDS
    splitter = WgslItemSplitter
    has_preprocessor = False
    is_c_like = False
    lexer = LEXER
    statement_frame = "fn f() {}"

    def classify(self, tokens: list[Token], environment: Environment[Macro], reporter: Reporter) -> list[Token]:
        return _classified(tokens)

    def with_templates(self, tokens: list[Token]) -> list[Token] | None:
        return discover_templates(tokens)

    def translate(self, tokens: list[Token], lines: Lines, reporter: Reporter) -> list[Token]:
        return translated(tokens, lines, reporter)

    def annotate(self, item: Item[ItemDependencies], environment: Environment[Macro]) -> None:
        item.state = ItemDependencies(item)
