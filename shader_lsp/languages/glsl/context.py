"""The state of the checker within one GLSL item, and how names are found and declared."""

from collections.abc import Mapping
from itertools import chain

from shader_lsp.languages.glsl import builtins
from shader_lsp.languages.glsl import codes as glsl_codes
from shader_lsp.languages.glsl.dialect import Gate
from shader_lsp.languages.glsl.directives import dialect_in
from shader_lsp.languages.glsl.spelling import SPELLING
from shader_lsp.languages.glsl.words import keywords, keywords_of, requirement
from shader_lsp.semantics.checker import Checker
from shader_lsp.semantics.options import Target
from shader_lsp.semantics.symbols import Alias, Function, Variable
from shader_lsp.semantics.types import ERROR, Type
from shader_lsp.source import codes
from shader_lsp.source.environment import Environment
from shader_lsp.source.problems import Code
from shader_lsp.source.spans import Extent
from shader_lsp.syntax.nodes import Node
from shader_lsp.syntax.segments import Item

Layout = Mapping[str, int | None]

MODES = "#modes"


class Context(Checker):
    spelling = SPELLING

    def __init__(self, item: Item, environment: Environment) -> None:
        super().__init__(item, environment)
        self.dialect = dialect_in(item.dialect)
        self.stage = self.options.stage
        self.target = self.options.target
        self.is_vulkan = self.target is Target.VULKAN
        self.loops = 0
        self.switches = 0
        self.returns_value = False

    def require(self, where: Extent, what: str, desktop: int | None, es: int | None, *extensions: str) -> bool:
        """Reports `what` unless the version is at least the given one, or one of the extensions is enabled."""
        if not self.dialect.is_declared or self.dialect.since(desktop, es, *extensions):
            return True
        needed = requirement(Gate(desktop, es, extensions, None, None, None, None), self.dialect)
        self.report(glsl_codes.UNAVAILABLE_FEATURE, where, f"{what} needs {needed}")
        return False

    def layout_state(self, key: str) -> Layout:
        """What declarations such as `layout(...) in;` have set so far."""
        return layout_in(self.environment.get(key))

    def builtin_variable(self, name: str) -> Variable | None:
        return builtins.variable_named(name, self.dialect, self.stage, self.target)

    def builtin_functions(self, name: str) -> tuple[Function, ...]:
        return builtins.functions_named(name, self.dialect, self.stage, self.target)

    def find_type(self, name: Node, meaning: object) -> Type | None:
        """The type that the name stands for, if it is one. `meaning` is what `lookup` gave."""
        if meaning is None:
            meaning = builtins.type_named(name.text, self.dialect, self.target)
        if not isinstance(meaning, Type | Alias):
            return None
        if meaning is not ERROR:
            self.mention(name, meaning)
        return meaning.type if isinstance(meaning, Alias) else meaning

    def report_undeclared(self, name: Node, code: Code, message: str) -> None:
        if self.may_be_lost(name.text) or self.lookup(f"#reported {name.text}"):
            return
        if self.scopes:
            self.scopes[0][f"#reported {name.text}"] = True
        if reason := builtins.why_unavailable(name.text, self.dialect, self.stage, self.target):
            self.report(codes.WRONG_STAGE if reason[1] else glsl_codes.UNAVAILABLE_FEATURE, name, reason[0])
            return
        built_in = builtins.visible_names(self.dialect, self.stage, self.target)
        self.report_unknown(code, name, message, chain(self.visible_names(), built_in, keywords()))

    def check_new_name(self, name: Node) -> None:
        """Reports a name that a user may not declare."""
        text = name.text
        if not text.isascii():
            self.report(codes.INVALID_CHARACTER, name, "a GLSL name may hold only ASCII letters, digits and '_'")
        elif text.startswith("gl_"):
            if not self.item.lacks_context:
                self.report(codes.RESERVED_NAME, name, "names that start with 'gl_' are reserved")
        elif not self.dialect.is_declared:
            return
        elif text in keywords_of(self.dialect):
            kind = "reserved word" if keywords()[text].tags["is"] == "reserved" else "keyword"
            self.report(codes.RESERVED_NAME, name, f"'{text}' is a {kind}, and cannot be a name")
        elif builtins.type_named(text, self.dialect, self.target):
            self.report(codes.RESERVED_NAME, name, f"'{text}' is a built-in type, and cannot be a name")


def layout_in(state: object) -> Layout:
    return state if isinstance(state, dict) else {}
