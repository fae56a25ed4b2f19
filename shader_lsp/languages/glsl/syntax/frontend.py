"""GLSL's part in lexing, preprocessing and parsing."""

from shader_lsp.languages.glsl.syntax import directives, token_kinds
from shader_lsp.languages.glsl.syntax.lexer import LEXER
from shader_lsp.languages.glsl.target_detection import VULKAN, uses_vulkan
from shader_lsp.source import codes
from shader_lsp.source.environment import Environment
from shader_lsp.source.problems import Reporter
from shader_lsp.syntax.language import Syntax
from shader_lsp.syntax.nodes import Token
from shader_lsp.syntax.preprocessing.preprocessor import Preprocessor
from shader_lsp.syntax.segments import Item


class GlslSyntax(Syntax):
    grammar = "glsl"
    keywords = token_kinds.keyword_kinds()
    lexer = LEXER

    def classify(self, tokens: list[Token], environment: Environment, reporter: Reporter) -> list[Token]:
        token_kinds.classify(tokens, directives.current_dialect(environment))
        return tokens

    def annotate(self, item: Item, environment: Environment) -> None:
        item.state = directives.current_dialect(environment)
        if uses_vulkan(item.tokens):
            item.hints = frozenset([VULKAN])

    def directive(self, name: Token, arguments: list[Token], preprocessor: Preprocessor) -> bool:
        if name.text == "version":
            directives.version(name, arguments, preprocessor)
        elif name.text == "extension":
            directives.extension(name, arguments, preprocessor)
        elif name.text == "pragma" and [token.text for token in arguments] == ["STDGL", "invariant", "(", "all", ")"]:
            preprocessor.environment.set(directives.INVARIANT_ALL, True)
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
