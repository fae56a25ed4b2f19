"""The state of the checker within one GLSL item, and how names are found and declared."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import chain

from shader_lsp.languages.glsl.checking.summary import Summary
from shader_lsp.languages.glsl.syntax.directives import dialect_in
from shader_lsp.languages.glsl.tables import builtins
from shader_lsp.languages.glsl.tables.unavailable_messages import Refusal, extension_fix, refusal
from shader_lsp.languages.glsl.tables.words import constructs, keywords, keywords_of
from shader_lsp.languages.glsl.types.printer import PRINTER
from shader_lsp.languages.glsl.version import Dialect, Gate
from shader_lsp.semantics.checker import Checker
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.options import Stage, Target
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Alias
from shader_lsp.semantics.model.types import ERROR, Member, Type
from shader_lsp.source import codes
from shader_lsp.source.environment import Environment
from shader_lsp.source.problems import Code
from shader_lsp.source.spans import Extent
from shader_lsp.syntax.nodes import Node
from shader_lsp.syntax.segments import Item

Layout = Mapping[str, int | None]

MODES = "#modes"


class Context(Checker):
    printer = PRINTER

    def __init__(self, item: Item, environment: Environment) -> None:
        super().__init__(item, environment)
        self.dialect = dialect_in(item.state)
        self.stage = self.options.stage
        self.target = self.options.target
        self.is_vulkan = self.target is Target.VULKAN
        self.keywords = keywords_of(self.dialect)
        self.builtin_type, self.builtin_functions, self.builtin_variable = builtins.finders(
            self.dialect, self.stage, self.target
        )
        self.loops = 0
        self.switches = 0
        self.branches = 0  # the `if`s and `?:`s around
        self.has_returned = False
        self.noted: Summary | None = None  # most items have nothing for the summary
        # Uses of `writeonly` members that have not turned out to be writes so far.
        self.unwritten: dict[tree.Field, Member] = {}
        self.once_only_calls: list[str] = []

    @property
    def summary(self) -> Summary:
        self.noted = self.noted or Summary()
        return self.noted

    def allows(self, construct: str) -> bool:
        """`construct` is a key of tables/constructs.txt."""
        return _allows(construct, self.dialect, self.stage, self.target)

    def require(self, where: Extent, construct: str, word: str = "") -> bool:
        if self.allows(construct):
            return True
        description, gates = constructs()[construct]
        return self.require_gates(where, description.format(word), gates)

    def require_gates(self, where: Extent, subject: str, gates: Sequence[Gate]) -> bool:
        if _admits(gates, self.dialect, self.stage, self.target):
            return True
        self.refuse(where, refusal(subject, gates, self.dialect, self.stage, self.target))
        return False

    def require_keyword(self, where: Extent, word: str) -> bool:
        return self.require_gates(where, f"'{word}'", [keywords()[word].gate])

    def refuse(self, where: Extent, reason: Refusal) -> None:
        code = codes.WRONG_STAGE if reason.is_about_stage else codes.UNAVAILABLE_FEATURE
        self.report(code, where, reason.message, fix=extension_fix(reason.extension))

    def has_extension(self, name: str) -> bool:
        return f"GL_{name}" in self.dialect.extensions

    @property
    def is_whole_shader(self) -> bool:
        """Otherwise it may be a header, or get more text from its host, so what it lacks is no fault."""
        return self.dialect.is_declared and self.stage is not None

    @property
    def is_in_main(self) -> bool:
        return self.function is not None and self.function.name == (self.options.entry or "main")

    def function_key(self, name: str) -> str:
        """GLSL 110 keeps the names of functions apart from the others."""
        return f"#function {name}" if self.dialect.version == 110 else name

    def layout_state(self, key: str) -> Layout:
        """What declarations such as `layout(...) in;` have set so far."""
        return layout_in(self.environment.get(key))

    def add_mode(self, key: str, value: int | None = None) -> None:
        self.environment.set(MODES, {**self.layout_state(MODES), key: value})

    def find_type(self, name: Node, meaning: object) -> Type | None:
        """The type that the name stands for, if it is one. `meaning` is what `lookup` gave."""
        if meaning is None:
            meaning = self.builtin_type(name.text)
        if not isinstance(meaning, (Type, Alias)):
            return None
        if meaning is not ERROR:
            self.add_reference(name, meaning)
        return meaning.type if isinstance(meaning, Alias) else meaning

    def report_undeclared(self, name: Node, code: Code, message: str) -> None:
        if self.may_be_skipped(name.text):
            return
        if reason := builtins.why_unavailable(name.text, self.dialect, self.stage, self.target):
            self.refuse(name, reason)
            return
        if self.lookup(f"#reported {name.text}"):
            return
        if self.scopes:
            self.scopes[0][f"#reported {name.text}"] = True
        built_in = builtins.visible_names(self.dialect, self.stage, self.target)
        self.report_unknown(code, name, message, chain(self.visible_names(), built_in, keywords()))


def _admits(gates: Sequence[Gate], dialect: Dialect, stage: Stage | None, target: Target | None) -> bool:
    """With no `#version`, the host may add extensions too."""
    for gate in gates:
        is_here = gate.admits_stage(stage) and gate.admits_target(target)
        if is_here and (not dialect.is_declared or gate.admits_dialect(dialect)):
            return True
    return False


@lru_cache(maxsize=1024)
def _allows(construct: str, dialect: Dialect, stage: Stage | None, target: Target | None) -> bool:
    return _admits(constructs()[construct].gates, dialect, stage, target)


def layout_in(state: object) -> Layout:
    return state if isinstance(state, dict) else {}


def defaults_key(storage: Storage) -> str:
    """Holds what declarations such as `layout(std140) uniform;` have set."""
    return f"#defaults {storage.value}"
