"""GLSL's part in lexing, preprocessing and parsing."""

from shader_lsp.languages.glsl import directives
from shader_lsp.languages.glsl.dialect import Dialect
from shader_lsp.languages.glsl.hints import VULKAN, uses_vulkan
from shader_lsp.languages.glsl.words import Word, keywords, keywords_of
from shader_lsp.source import codes
from shader_lsp.source.environment import Environment
from shader_lsp.source.problems import Reporter
from shader_lsp.syntax.language import Syntax
from shader_lsp.syntax.lexer import C_OPERATORS, Lexer
from shader_lsp.syntax.nodes import NAME, Token
from shader_lsp.syntax.preprocessor import Preprocessor
from shader_lsp.syntax.segments import Item

QUALIFIER = "QUALIFIER"
JUMP = "JUMP"

# Suffixes are taken as they come, and judged by the checker.
_NUMBER = r"(?:\d+\.\d*|\.\d+)(?:[eE][+-]?\d+)?\w*|\d+[eE][+-]?\d+\w*|\d\w*"


class GlslSyntax(Syntax):
    grammar = "glsl"
    lexer = Lexer(_NUMBER, f"{C_OPERATORS} ^^")

    def classify(self, tokens: list[Token], environment: Environment, reporter: Reporter) -> list[Token]:
        dialect, words = directives.current_dialect(environment), keywords()
        for index, token in enumerate(tokens):
            if token.text in words:
                token.kind = _keyword_kind(words[token.text], tokens, index, dialect)
        return tokens

    def annotate(self, item: Item, environment: Environment) -> None:
        item.dialect = directives.current_dialect(environment)
        if uses_vulkan(item.tokens):
            item.hints = frozenset([VULKAN])

    def directive(self, name: Token, arguments: list[Token], preprocessor: Preprocessor) -> bool:
        if name.text == "version":
            directives.version(name, arguments, preprocessor)
        elif name.text == "extension":
            directives.extension(name, arguments, preprocessor)
        return name.text in ("version", "extension", "pragma")

    def check_macro_name(self, name: Token, preprocessor: Preprocessor) -> bool:
        dialect = directives.current_dialect(preprocessor.environment)
        if name.text.startswith("GL_") and dialect.is_declared and "GL_EXT_spirv_intrinsics" not in dialect.extensions:
            preprocessor.report(codes.RESERVED_NAME, name, "macro names that start with 'GL_' are reserved")
        elif dialect.version == 100 and "__" in name.text:
            preprocessor.report(codes.RESERVED_NAME, name, "GLSL ES 100 reserves the macro names that hold '__'")
        return True

    def undefined_value(self, name: Token, preprocessor: Preprocessor) -> int:
        if directives.current_dialect(preprocessor.environment).is_es:
            message = f"'{name.text}' is not a macro, and GLSL ES does not take it for 0"
            preprocessor.report(codes.INVALID_CONDITION, name, message)
        return 0

    def line_after_directive(self, number: int, environment: Environment) -> int:
        return number if directives.current_dialect(environment).since(330, 100) else number + 1


def _keyword_kind(word: Word, tokens: list[Token], index: int, dialect: Dialect) -> str:
    """A keyword used as a name is left a name, so that the checker says so once instead of the parser at each use."""
    part = word.tags["is"]
    previous = tokens[index - 1].kind if index else ";"
    ahead = [token.kind for token in tokens[index + 1 : index + 3]]
    if part == "reserved" or previous == ".":
        return NAME
    is_available = word.text in keywords_of(dialect)
    if part == "jump":
        return JUMP if is_available else NAME
    if part == "qualifier":
        # In older versions `sample s;` may declare a variable of the user's type; two more words leave no doubt.
        is_certain = ahead in ([NAME, NAME], [NAME, "{"])
        is_likely = ahead[:1] == [NAME] or (ahead[:1] == [";"] and previous in (")", QUALIFIER))
        if not (is_certain or (is_available and is_likely)):
            return NAME
    elif word.text == "precision" and previous == NAME:
        return NAME
    elif word.text in ("layout", "subroutine"):
        if previous == NAME and not is_available:
            return NAME
        if ahead[:1] != ["("] and (word.text == "layout" or not is_available):
            return NAME
    return QUALIFIER if part == "qualifier" else word.text
