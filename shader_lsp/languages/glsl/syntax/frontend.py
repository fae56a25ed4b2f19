"""GLSL's hooks into the shared preprocessor and parser: implements `Syntax`."""

from shader_lsp.languages.glsl.syntax import directives, token_kinds
from shader_lsp.languages.glsl.syntax.foreign_syntax import translated
from shader_lsp.languages.glsl.syntax.lexer import LEXER
from shader_lsp.languages.glsl.target_detection import VULKAN, may_use_vulkan, uses_vulkan
from shader_lsp.languages.glsl.version import LanguageVersion
from shader_lsp.source import codes
from shader_lsp.source.environment import Environment
from shader_lsp.source.problems import Reporter
from shader_lsp.syntax.language import Syntax
from shader_lsp.syntax.nodes import Token
from shader_lsp.syntax.parsing.indentation import Lines
from shader_lsp.syntax.preprocessing.macros import Macro
from shader_lsp.syntax.preprocessing.preprocessor import Preprocessor
from shader_lsp.syntax.segments import Item


class GlslSyntax(Syntax[LanguageVersion]):
    grammar = "glsl"
    keywords = token_kinds.keyword_kinds()
    lexer = LEXER
    statement_frame = "void f() {}"
    has_prototypes = True

    def classify(self, tokens: list[Token], environment: Environment[Macro], reporter: Reporter) -> list[Token]:
        token_kinds.classify(tokens, directives.current_version(environment))
        return tokens

    def translate(self, tokens: list[Token], lines: Lines, reporter: Reporter) -> list[Token]:
        return translated(tokens, lines, reporter)

    def annotate(self, item: Item[LanguageVersion], environment: Environment[Macro]) -> None:
        if item.tokens and item.tokens[0].text in ("precision", "varying", "attribute"):
            directives.note_es_sign(item.tokens[0].text, environment)
        item.state = directives.current_version(environment)
        if uses_vulkan(item.tokens):
            item.hints = frozenset([VULKAN])

    def needs_body(self, words: set[str]) -> bool:
        return may_use_vulkan(words)

    def directive(self, name: Token, arguments: list[Token], preprocessor: Preprocessor) -> bool:
        if name.text == "version":
            directives.read_version(name, arguments, preprocessor)
        elif name.text == "extension":
            directives.read_extension(name, arguments, preprocessor)
        elif name.text == "pragma" and [token.text for token in arguments] == ["STDGL", "invariant", "(", "all", ")"]:
            preprocessor.environment.set_state(directives.INVARIANT_ALL, True)
        return name.text in ("version", "extension", "pragma")

    def check_macro_name(self, name: Token, preprocessor: Preprocessor) -> bool:
        version = directives.current_version(preprocessor.environment)
        if name.text.startswith("GL_") and version.is_declared and "GL_EXT_spirv_intrinsics" not in version.extensions:
            preprocessor.report(codes.RESERVED_NAME, name, "macro names that start with 'GL_' are reserved")
        elif version.number == 100 and "__" in name.text:
            preprocessor.report(codes.RESERVED_NAME, name, "GLSL ES 100 reserves the macro names that hold '__'")
        return True

    def undefined_value(self, name: Token, preprocessor: Preprocessor) -> int:
        if directives.current_version(preprocessor.environment).is_es:
            message = f"'{name.text}' is not a macro, and GLSL ES does not take it for 0"
            preprocessor.report(codes.INVALID_CONDITION, name, message)
        return 0

    def line_after_directive(self, number: int, environment: Environment[Macro]) -> int:
        return number if directives.current_version(environment).since(330, 100) else number + 1
