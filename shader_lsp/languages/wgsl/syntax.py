"""WGSL's part in lexing and parsing."""

from shader_lsp.languages.wgsl.cutter import WgslCutter
from shader_lsp.languages.wgsl.outline import outline_of
from shader_lsp.languages.wgsl.templates import discover_templates
from shader_lsp.languages.wgsl.words import words_of
from shader_lsp.source.environment import Environment
from shader_lsp.source.problems import Reporter
from shader_lsp.syntax.language import Syntax
from shader_lsp.syntax.lexer import Lexer
from shader_lsp.syntax.nodes import Token
from shader_lsp.syntax.segments import Item

BOOLEAN = "BOOLEAN"

# Suffixes are taken as they come, and judged by the checker.
_NUMBER = (
    r"0[xX][0-9a-fA-F]*(?:\.[0-9a-fA-F]*)?(?:[pP][+-]?[0-9]+)?\w*"
    r"|(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?\w*"
)
# Python's \w lacks the combining marks that a name may hold, so take too much; declaring the name judges it.
_NAME = r"(?:[^\W\d]|[\u1885\u1886\u2118\u212e])\w*(?:[^\x00-\x7f\s\w\u200e\u200f\ufeff\ufffd]\w*)*"
_KINDS = {**{word: word for word in (*words_of("keyword"), "_")}, "true": BOOLEAN, "false": BOOLEAN}


class WgslSyntax(Syntax):
    grammar = "wgsl"
    cutter = WgslCutter
    has_preprocessor = False
    lexer = Lexer(
        _NUMBER,
        "<<= >>= ++ -- << >> <= >= == != && || += -= *= /= %= &= |= ^= ->",
        "(){}[].,;:=+-*/%<>!~&|^@",
        name=_NAME,
        blank=r"[ \t\f\v\x85\u200e\u200f\u2028\u2029\ufeff]",
        continuations=False,
        nested_comments=True,
    )

    def classify(self, tokens: list[Token], environment: Environment, reporter: Reporter) -> list[Token]:
        for index in [index for index, token in enumerate(tokens) if token.text in _KINDS]:
            token = tokens[index]
            before = tokens[index - 1] if index else token
            after = tokens[index + 1].kind if index + 1 < len(tokens) else ""
            # A keyword used as a name is left a name, so that the checker can say what is wrong with it.
            is_name = (before.kind in ("@", ".") and before.end == token.start) or (
                before.kind in ("let", "var", "const", "fn") and after in ("=", ":", "(") and index > 0
            )
            if not (is_name or (before.kind, token.text) == ("@", "diagnostic")):
                token.kind = _KINDS[token.text]
        return discover_templates(tokens)

    def annotate(self, item: Item, environment: Environment) -> None:
        item.dialect = outline_of(item)
